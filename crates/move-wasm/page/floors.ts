/** A navigation mesh as the stage shows it: from above, with higher floors lighter and casting shadows. */

import { Client, Mesh, type MeshLink, type MeshPolygon, type Options, type Point } from "move-wasm";
import type { Backdrop, Window } from "./backdrop";
import { blankCanvas, oval, type Pen, polyline } from "./dom";

const CELL_SIZE = 100;
const OVERVIEW_PIXELS = 256;
/** A floor that is this much higher is over a unit's head, and no step. */
const HEADROOM = 150;
/** How far a shadow falls, for each unit of height. */
const SHADOW_SLANT = 0.12;
const VOID = "#2c3442";
const WATER = "#58b4dc";
const SHUT = "#7a4a2a";
const OPEN = "#d9c9a0";
const LOW = [156, 203, 120];
const HIGH = [227, 205, 160];

const middle = ({ corners }: MeshPolygon): number => corners.reduce((sum, { y }) => sum + y, 0) / corners.length;
const cellOf = ({ x, z }: Point): [number, number] => [x / CELL_SIZE, z / CELL_SIZE];

export class Floors implements Backdrop {
  readonly cellSize = CELL_SIZE;
  readonly extent: Backdrop["extent"];
  readonly overview: HTMLCanvasElement;
  readonly hasDoor: boolean;
  private readonly mesh: Mesh;
  /** Lowest first. */
  private readonly polygons: MeshPolygon[];
  private readonly links: MeshLink[];
  private readonly heights: [number, number];
  private shut = new Set<number>();

  constructor(bytes: Uint8Array) {
    this.mesh = Mesh.fromBytes(bytes);
    this.polygons = this.mesh.polygons().sort((a, b) => middle(a) - middle(b));
    this.links = this.mesh.links();
    this.hasDoor = this.polygons.some(({ area, water }) => area !== 0 && !water);
    const [low, high] = this.mesh.bounds();
    this.heights = [low.y, high.y];
    const [x, y] = cellOf(low);
    this.extent = { x, y, across: (high.x - low.x) / CELL_SIZE, down: (high.z - low.z) / CELL_SIZE };

    const pen = blankCanvas(OVERVIEW_PIXELS, OVERVIEW_PIXELS);
    pen.scale(OVERVIEW_PIXELS / this.extent.across, OVERVIEW_PIXELS / this.extent.down);
    pen.translate(-x, -y);
    for (const polygon of this.polygons) this.fill(pen, polygon);
    this.overview = pen.canvas;
  }

  newClient(options?: Options): Client {
    return Client.onMesh(this.mesh, options);
  }

  readDoors(client: Client): void {
    const areas = new Set(this.polygons.map(({ area }) => area));
    this.shut = new Set([...areas].filter((area) => !client.isOpen(area)));
  }

  isWater(x: number, z: number): boolean {
    return this.polygons.some(({ water, corners }) => water && surrounds(corners, x, z));
  }

  standing(at: Point): { ground: number; isCovered: boolean } {
    const top = this.mesh.groundHeight({ ...at, y: this.heights[1] }) ?? at.y;
    return { ground: Math.min(at.y, this.mesh.groundHeight(at) ?? at.y), isCovered: top - at.y > HEADROOM };
  }

  draw(pen: Pen, { left, top, cellPixels, across, down }: Window): void {
    pen.setTransform(cellPixels, 0, 0, cellPixels, -left, -top);
    const [x, y] = [left / cellPixels, top / cellPixels];
    pen.fillStyle = VOID;
    pen.fillRect(x, y, across + 1, down + 1);
    const isInView = ({ corners }: MeshPolygon): boolean => {
      const cells = corners.map(cellOf);
      const spans = (axis: 0 | 1, from: number, length: number): boolean =>
        cells.some((cell) => cell[axis] >= from - 2) && cells.some((cell) => cell[axis] <= from + length);
      return spans(0, x, across) && spans(1, y, down);
    };
    const shown = this.polygons.filter(isInView);
    const raised = shown.filter((polygon) => middle(polygon) - this.heights[0] > HEADROOM);
    this.drawLevel(
      pen,
      shown.filter((polygon) => !raised.includes(polygon)),
    );
    this.drawShadows(pen, raised);
    this.drawLevel(pen, raised);
    for (const { from, to } of this.links) {
      polyline(pen, "#b3283c", 0.12, [cellOf(from), cellOf(to)]);
      oval(pen, "#b3283c", ...cellOf(to), 0.25);
    }
  }

  private drawLevel(pen: Pen, polygons: MeshPolygon[]): void {
    for (const polygon of polygons) this.fill(pen, polygon);
    for (const { corners, borders } of polygons) {
      corners.forEach((corner, index) => {
        const next = corners[(index + 1) % corners.length];
        if (next && borders[index]) polyline(pen, "#3d4656", 0.1, [cellOf(corner), cellOf(next)]);
      });
    }
  }

  /** As one shape, so that they are no darker where they meet. */
  private drawShadows(pen: Pen, polygons: MeshPolygon[]): void {
    pen.beginPath();
    for (const { corners } of polygons) {
      const fallen = corners.map(({ x, y, z }) => {
        const reach = Math.min((y - this.heights[0]) * SHADOW_SLANT, CELL_SIZE);
        return { x: x + reach, y, z: z + reach };
      });
      trace(pen, fallen);
    }
    pen.fillStyle = "#1d334050";
    pen.fill();
  }

  private fill(pen: Pen, polygon: MeshPolygon): void {
    pen.beginPath();
    trace(pen, polygon.corners);
    pen.fillStyle = pen.strokeStyle = this.colourOf(polygon);
    pen.fill();
    // Closes the hairline between two neighbours.
    pen.lineWidth = 0.04;
    pen.stroke();
  }

  private colourOf(polygon: MeshPolygon): string {
    if (this.shut.has(polygon.area)) return SHUT;
    if (polygon.water) return WATER;
    if (polygon.area !== 0) return OPEN;
    const [low, high] = this.heights;
    const share = (middle(polygon) - low) / Math.max(1, high - low);
    return `rgb(${LOW.map((value, channel) => value + ((HIGH[channel] ?? value) - value) * share).join(" ")})`;
  }
}

/** A point is in a convex polygon if it is on the same side of every edge. */
function surrounds(corners: Point[], x: number, z: number): boolean {
  const sides = corners.map((from, index) => {
    const to = corners[(index + 1) % corners.length] ?? from;
    return (to.x - from.x) * (z - from.z) - (to.z - from.z) * (x - from.x);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

function trace(pen: Pen, corners: Point[]): void {
  corners.forEach((corner, index) => {
    if (index === 0) pen.moveTo(...cellOf(corner));
    else pen.lineTo(...cellOf(corner));
  });
  pen.closePath();
}
