/** Keeps one node for each unit in view, where its pose is. */

import type { Node } from "cc";
import type { PoseRow, PoseTable } from "./engine";

const DEGREES = 180 / Math.PI;

export interface Stage {
  readonly node: Node;
  readonly is3D: boolean;
  readonly unitScale: number;
  readonly turnsNodes: boolean;
  readonly facingOffset: number;
  makeNode(pose: PoseRow): Node | null;
  dropNode(node: Node): void;
  readonly onPose: ((node: Node, pose: PoseRow) => void) | null;
}

interface Figure {
  readonly node: Node | null;
  readonly generation: number;
  readonly tag: number;
  /** The last frame in which it had a pose. */
  frame: number;
  x: number;
  y: number;
  z: number;
  facing: number;
}

export class Figures {
  hero: Node | null = null;
  private readonly bySlot = new Map<number, Figure>();
  private frame = 0;

  constructor(private readonly stage: Stage) {}

  /** By the `unit` of a pose or an event. */
  nodeOf(unit: string): Node | null {
    const [slot, generation] = unit.split("v").map(Number);
    const figure = this.bySlot.get(slot);
    return figure?.generation === generation ? figure.node : null;
  }

  draw(poses: PoseTable): void {
    this.frame++;
    this.hero = null;
    for (let index = 0; index < poses.count; index++) {
      const pose = poses.at(index);
      const figure = this.figureOf(pose);
      figure.frame = this.frame;
      if (!figure.node?.isValid) continue;
      if (pose.role === "hero") this.hero = figure.node;
      this.place(figure, figure.node, pose);
      this.stage.onPose?.(figure.node, pose);
    }
    if (this.bySlot.size > poses.count) this.dropUnseen();
  }

  clear(): void {
    this.frame++;
    this.hero = null;
    this.dropUnseen();
  }

  private dropUnseen(): void {
    this.bySlot.forEach((figure, slot) => {
      if (figure.frame === this.frame) return;
      this.bySlot.delete(slot);
      if (figure.node?.isValid) this.stage.dropNode(figure.node);
    });
  }

  private figureOf(pose: PoseRow): Figure {
    const known = this.bySlot.get(pose.slot);
    if (known?.generation === pose.generation && known.tag === pose.tag) return known;
    if (known?.node?.isValid) this.stage.dropNode(known.node);
    const node = this.stage.makeNode(pose);
    if (node && !node.parent) this.stage.node.addChild(node);
    const made = { node, generation: pose.generation, tag: pose.tag, frame: 0, x: NaN, y: NaN, z: NaN, facing: NaN };
    this.bySlot.set(pose.slot, made);
    return made;
  }

  /** A node that is left alone costs the engine nothing, so only changes are written. */
  private place(figure: Figure, node: Node, pose: PoseRow): void {
    const { x, y, z, facing } = pose;
    const { is3D, unitScale: scale, turnsNodes, facingOffset } = this.stage;
    if (x !== figure.x || y !== figure.y || z !== figure.z) {
      if (is3D) node.setPosition(x * scale, y * scale, z * scale);
      else node.setPosition(x * scale, (y - z) * scale, 0);
      figure.x = x;
      figure.y = y;
      figure.z = z;
    }
    if (turnsNodes && facing !== figure.facing) {
      if (is3D) node.setRotationFromEuler(0, facing * DEGREES + facingOffset, 0);
      else node.angle = facing * DEGREES - 90 + facingOffset;
      figure.facing = facing;
    }
  }
}
