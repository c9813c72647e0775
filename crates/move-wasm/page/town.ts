/** A grid as the stage shows it. */

import { Client, Grid, type Options } from "move-wasm";
import type { Backdrop, Window } from "./backdrop";
import { blankCanvas, box, type Pen, polyline } from "./dom";
import { FLAT_COLOURS, Ground } from "./ground";
import { noise, Scenery } from "./scenery";

export class Town implements Backdrop {
  readonly cellSize: number;
  readonly extent: Backdrop["extent"];
  readonly overview: HTMLCanvasElement;
  readonly hasDoor = false;
  private readonly grid: Grid;
  private readonly scenery: Scenery;
  private readonly ground: Ground;

  constructor(text: string) {
    this.grid = Grid.parse(text);
    this.cellSize = this.grid.cellSize;
    this.scenery = new Scenery(this.grid, text);
    this.ground = new Ground(this.scenery);
    const { columns, rows } = this.scenery;
    this.extent = { x: 0, y: 0, across: columns, down: rows };
    const pen = blankCanvas(columns, rows);
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++) box(pen, FLAT_COLOURS[this.scenery.at(x, y)], x, y, 1, 1);
    }
    this.overview = pen.canvas;
  }

  newClient(options?: Options): Client {
    return new Client(this.grid, options);
  }

  draw(pen: Pen, { left, top, cellPixels, across, down }: Window, now: number): void {
    pen.resetTransform();
    this.ground.draw(pen, left, top, cellPixels);
    pen.setTransform(cellPixels, 0, 0, cellPixels, -left, -top);
    this.drawRipples(pen, Math.floor(left / cellPixels), Math.floor(top / cellPixels), across, down, now);
  }

  readDoors(): void {
    // The playground's server changes no grid.
  }

  isWater(x: number, z: number): boolean {
    return this.grid.surface(Math.floor(x / this.cellSize), Math.floor(z / this.cellSize)) === "water";
  }

  standing(): { ground: number; isCovered: boolean } {
    return { ground: 0, isCovered: false };
  }

  private drawRipples(pen: Pen, left: number, top: number, across: number, down: number, now: number): void {
    for (let y = top; y <= top + down; y++) {
      for (let x = left; x <= left + across; x++) {
        if (this.scenery.at(x, y) !== "water" || noise(x, y, 6) > 0.16) continue;
        const age = (now / 2600 + noise(x, y, 7)) % 1;
        const [middle, glint] = [y + 0.3 + age * 0.4, Math.sin(age * Math.PI)];
        polyline(pen, `rgb(255 255 255 / ${glint * 0.6})`, 0.07, [
          [x + 0.5 - glint * 0.25, middle],
          [x + 0.5 + glint * 0.25, middle],
        ]);
      }
    }
  }
}
