/** Decides what each cell of a map looks like. It is only decoration: the client has the real grid. */

import type { Grid } from "move-wasm";

export type Kind = "grass" | "paving" | "bridge" | "water" | "tree" | "forest" | "wall" | "house";

export interface Area {
  x: number;
  y: number;
  across: number;
  down: number;
}

const PAVING_REACH = 2;
const BRIDGE_WIDTH_MAX = 4;
const HOUSE_SIDE_MAX = 16;

export class Scenery {
  readonly columns: number;
  readonly rows: number;
  readonly houses: Area[] = [];
  private readonly kinds: Kind[] = [];

  /** `text` is the Moving AI map that `grid` was read from, where `T` is a tree. */
  constructor(grid: Grid, text: string) {
    [this.columns, this.rows] = [grid.columns, grid.rows];
    const lines = text.trimEnd().split("\n").slice(-this.rows);
    for (let y = 0; y < this.rows; y++) {
      for (let x = 0; x < this.columns; x++) {
        const surface = grid.surface(x, y);
        this.kinds.push(surface === "ground" ? "grass" : lines[y]?.[x] === "T" ? "tree" : surface);
      }
    }
    const seen = new Set<number>();
    this.kinds.forEach((kind, index) => {
      if (kind === "wall" && !seen.has(index)) this.dress(this.wallsJoinedTo(index, seen));
    });
  }

  /** Beyond the map there is forest. */
  at(x: number, y: number): Kind {
    return x < 0 || x >= this.columns ? "forest" : (this.kinds[y * this.columns + x] ?? "forest");
  }

  private set(x: number, y: number, from: Kind, to: Kind): void {
    if (this.at(x, y) === from) this.kinds[y * this.columns + x] = to;
  }

  private wallsJoinedTo(first: number, seen: Set<number>): [number, number][] {
    const cells: [number, number][] = [[first % this.columns, Math.floor(first / this.columns)]];
    seen.add(first);
    for (const [x, y] of cells) {
      for (const next of [
        [x + 1, y],
        [x - 1, y],
        [x, y + 1],
        [x, y - 1],
      ] satisfies [number, number][]) {
        const index = next[1] * this.columns + next[0];
        if (this.at(...next) !== "wall" || seen.has(index)) continue;
        seen.add(index);
        cells.push(next);
      }
    }
    return cells;
  }

  /** A group of walls is forest at the map's edge, a house if it is a block, and a bridge's rail beside water. */
  private dress(cells: [number, number][]): void {
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (const [x, y] of cells) {
      [left, top, right, bottom] = [
        Math.min(left, x),
        Math.min(top, y),
        Math.max(right, x + 1),
        Math.max(bottom, y + 1),
      ];
    }
    const [across, down] = [right - left, bottom - top];
    if (left === 0 || top === 0 || right === this.columns || bottom === this.rows) {
      for (const [x, y] of cells) this.set(x, y, "wall", "forest");
    } else if (down === 1 && cells.some(([x, y]) => this.at(x, y - 1) === "water")) {
      for (const [x, y] of cells) this.layDeck(x, y + 1);
    } else if (down > 1) {
      const isHouse =
        cells.length === across * down && Math.min(across, down) >= 3 && Math.max(across, down) <= HOUSE_SIDE_MAX;
      if (isHouse) this.houses.push({ x: left, y: top, across, down });
      for (const [x, y] of cells) {
        if (isHouse) this.set(x, y, "wall", "house");
        for (let dy = -PAVING_REACH; dy <= PAVING_REACH; dy++) {
          for (let dx = -PAVING_REACH; dx <= PAVING_REACH; dx++) this.set(x + dx, y + dy, "grass", "paving");
        }
      }
    }
  }

  private layDeck(x: number, top: number): void {
    for (let y = top; y < top + BRIDGE_WIDTH_MAX && this.at(x, y) === "grass"; y++) this.set(x, y, "grass", "bridge");
  }
}

/** A number from 0 up to 1 that is always the same for a cell. */
export function noise(x: number, y: number, salt = 0): number {
  let mixed = Math.imul(x, 374761393) ^ Math.imul(y, 668265263) ^ Math.imul(salt, 1442695041);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 1274126177);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}
