/** What the stage needs of a map, whether that is a grid or a mesh. */

import type { Client, Options, Point } from "move-wasm";
import type { Pen } from "./dom";

/** A part of the map in cells, and where it is on the canvas in device pixels. */
export interface Window {
  left: number;
  top: number;
  cellPixels: number;
  across: number;
  down: number;
}

export interface Backdrop {
  /** World units in a cell, which is the unit of drawing. */
  readonly cellSize: number;
  /** The whole map, in cells. */
  readonly extent: { x: number; y: number; across: number; down: number };
  /** The whole map as a small picture. */
  readonly overview: HTMLCanvasElement;
  readonly hasDoor: boolean;

  newClient(options?: Options): Client;
  /** Paints the ground, and leaves the pen with a cell as its unit. */
  draw(pen: Pen, window: Window, now: number): void;
  /** Takes the state of the doors from a client. */
  readDoors(client: Client): void;
  isWater(x: number, z: number): boolean;
  /** The height of the ground under a unit, and whether there is a floor over its head. */
  standing(at: Point): { ground: number; isCovered: boolean };
}
