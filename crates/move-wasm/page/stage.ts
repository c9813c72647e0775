/** The view of the world: a camera that follows the hero, and a small map. */

import type { Point, Pose } from "move-wasm";
import type { Backdrop } from "./backdrop";
import type { Den } from "./den";
import { box, COLOURS, element, freshPen, oval, type Pen, pixelRatio, polyline, ring } from "./dom";
import { coatOf, drawGhost, drawUnit } from "./figures";
import type { Stick } from "./input";

const CAMERA_LAG_MS = 140;
const TRAIL_MS = 1600;
/** A longer step than this, in cells, is a correction and not a walk. */
const TRAIL_STEP_MAX = 3;
const MARK_MS = 1500;
const FIGURE_SCALE = 1.2;
const COVERED_ALPHA = 0.4;
const STICK_RADIUS = 44;

/** What there is to draw in one frame. */
export interface Frame {
  now: number;
  hero: Pose | undefined;
  ghost: Pose | undefined;
  others: Pose[];
  goal: Point | undefined;
  stick: Stick | undefined;
}

export class Stage {
  readonly canvas = element("world", HTMLCanvasElement);
  readonly minimap = element("minimap", HTMLCanvasElement);
  private readonly cellSize: number;
  /** The middle of the view, in cells. */
  private camera: [number, number] | undefined;
  /** CSS pixels in a cell. */
  private scale = 1;
  private lastFrame = 0;
  private trail: { at: number; cell: [number, number] }[] = [];
  private lastMark: { at: number; from: [number, number]; cell: [number, number]; text: string } | undefined;

  constructor(
    private readonly backdrop: Backdrop,
    private readonly den: Den,
  ) {
    this.cellSize = backdrop.cellSize;
  }

  /** The world's x and z under a pixel of the view. */
  pointAt(x: number, y: number): [number, number] {
    const [column, row] = this.camera ?? [0, 0];
    return [
      (column + (x - this.canvas.clientWidth / 2) / this.scale) * this.cellSize,
      (row + (y - this.canvas.clientHeight / 2) / this.scale) * this.cellSize,
    ];
  }

  /** The same for the small map. */
  pointOnMinimap(x: number, y: number): [number, number] {
    const { extent } = this.backdrop;
    return [
      (extent.x + (x / this.minimap.clientWidth) * extent.across) * this.cellSize,
      (extent.y + (y / this.minimap.clientHeight) * extent.down) * this.cellSize,
    ];
  }

  /** Shows for a moment where the server has put the hero, and why. */
  mark(point: Point, text: string): void {
    const cell = this.cellOf(point);
    this.lastMark = { at: performance.now(), from: this.trail.at(-1)?.cell ?? cell, cell, text };
  }

  draw(frame: Frame): void {
    const { pen, width, height } = freshPen(this.canvas);
    const ratio = pixelRatio();
    // Whole device pixels, so that the squares of ground meet with no seam.
    const cellPixels = Math.round(Math.max(22, Math.max(width, height) / 42) * ratio);
    this.scale = cellPixels / ratio;
    const [column, row] = this.follow(frame);
    const left = Math.round(column * cellPixels - this.canvas.width / 2);
    const top = Math.round(row * cellPixels - this.canvas.height / 2);
    pen.save();
    this.backdrop.draw(
      pen,
      { left, top, cellPixels, across: width / this.scale, down: height / this.scale },
      frame.now,
    );
    this.den.draw(pen, this.cellSize, frame.now);
    this.drawWay(pen, frame);
    this.drawUnits(pen, frame);
    this.drawMark(pen, frame.now);
    pen.restore();
    if (frame.stick) drawStick(pen, frame.stick);
    this.drawMinimap(frame);
  }

  private cellOf({ x, z }: Point): [number, number] {
    return [x / this.cellSize, z / this.cellSize];
  }

  private follow({ hero, now }: Frame): [number, number] {
    const kept = Math.exp((this.lastFrame - now) / CAMERA_LAG_MS);
    this.lastFrame = now;
    if (hero) {
      const [x, y] = this.cellOf(hero.position);
      const [fromX, fromY] = this.camera ?? [x, y];
      this.camera = [x + (fromX - x) * kept, y + (fromY - y) * kept];
    }
    const { x, y, across, down } = this.backdrop.extent;
    return this.camera ?? [x + across / 2, y + down / 2];
  }

  private drawWay(pen: Pen, { hero, goal, now }: Frame): void {
    this.trail = this.trail.filter(({ at }) => now - at < TRAIL_MS);
    if (hero) this.trail.push({ at: now, cell: this.cellOf(hero.position) });
    pen.save();
    pen.lineCap = "butt";
    this.trail.forEach(({ at, cell }, index) => {
      const [before, youth] = [this.trail[index - 1], 1 - (now - at) / TRAIL_MS];
      if (!before || Math.hypot(cell[0] - before.cell[0], cell[1] - before.cell[1]) > TRAIL_STEP_MAX) return;
      polyline(pen, `rgb(255 150 30 / ${youth * 0.9})`, 0.06 + youth * 0.16, [before.cell, cell]);
    });
    pen.restore();
    if (!goal) return;
    const [[x, y], pulse] = [this.cellOf(goal), 0.45 + Math.sin(now / 160) * 0.06];
    ring(pen, "#ffffff", 0.18, x, y, pulse, pulse * 0.65);
    ring(pen, "#ff961e", 0.09, x, y, pulse, pulse * 0.65);
    oval(pen, "#ff961e", x, y, 0.12, 0.08);
  }

  private drawUnits(pen: Pen, { hero, ghost, others, now }: Frame): void {
    const place = (pose: Pose, draw: (lift: number) => void): void => {
      pen.save();
      pen.translate(...this.cellOf(pose.position));
      pen.scale(FIGURE_SCALE, FIGURE_SCALE);
      const { ground, isCovered } = this.backdrop.standing(pose.position);
      // It is seen through the floor above it.
      if (isCovered) pen.globalAlpha = COVERED_ALPHA;
      draw((pose.position.y - ground) / this.cellSize);
      pen.restore();
    };
    if (ghost)
      place(ghost, (lift) => {
        drawGhost(pen, lift);
      });
    for (const pose of [...others, ...(hero ? [hero] : [])].sort((a, b) => a.position.z - b.position.z)) {
      place(pose, (lift) => {
        drawUnit(pen, pose, pose === hero ? COLOURS.you : coatOf(pose), lift, now);
      });
    }
  }

  private drawMark(pen: Pen, now: number): void {
    if (!this.lastMark || now - this.lastMark.at >= MARK_MS) return;
    const { at, from, cell, text } = this.lastMark;
    const age = Math.max(0, now - at) / MARK_MS;
    pen.save();
    pen.globalAlpha = 1 - age ** 4;
    pen.setLineDash([0.25, 0.3]);
    polyline(pen, "#d6334a", 0.12, [from, cell]);
    pen.setLineDash([]);
    pen.translate(...cell);
    ring(pen, COLOURS.bad, 0.1, 0, 0, 0.4 + age, 0.26 + age * 0.65);
    pen.scale(1 / this.scale, 1 / this.scale);
    [pen.font, pen.textAlign] = ["600 12px system-ui, sans-serif", "center"];
    const [width, y] = [pen.measureText(text).width + 16, -2 * this.scale - age * 14];
    box(pen, "#b3283c", -width / 2, y - 15, width, 22, 11);
    pen.fillStyle = "#fff";
    pen.fillText(text, 0, y);
    pen.restore();
  }

  private drawMinimap({ hero, others }: Frame): void {
    const { pen, width, height } = freshPen(this.minimap);
    const { extent, overview } = this.backdrop;
    pen.drawImage(overview, 0, 0, width, height);
    const dot = (pose: Pose, colour: string, radius: number): void => {
      const [x, y] = this.cellOf(pose.position);
      oval(pen, colour, ((x - extent.x) / extent.across) * width, ((y - extent.y) / extent.down) * height, radius);
    };
    for (const pose of others) dot(pose, coatOf(pose), 1.4);
    if (!hero) return;
    dot(hero, COLOURS.ink, 4.5);
    dot(hero, COLOURS.you, 3);
  }
}

function drawStick(pen: Pen, { x, y, dx, dy }: Stick): void {
  const reach = Math.min(1, STICK_RADIUS / Math.hypot(dx, dy));
  oval(pen, "#141a2455", x, y, STICK_RADIUS);
  ring(pen, "#ffffffaa", 2, x, y, STICK_RADIUS);
  oval(pen, "#ffffffdd", x + dx * reach, y + dy * reach, 20);
}
