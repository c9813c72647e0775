/** Paints the scenery, in squares that are kept while they are on the screen. The unit of drawing is a cell. */

import { blankCanvas, box, oval, type Pen, polyline } from "./dom";
import { type Area, type Kind, noise, type Scenery } from "./scenery";

const SQUARE_CELLS = 12;
const SQUARES_KEPT_MAX = 96;
/** How far a cell's paint may reach into its neighbours. */
const OVERHANG_CELLS = 3;
const SHADOW = "#1d33402e";
const ROOFS = [
  ["#e2795b", "#c75f47"],
  ["#d9985c", "#bd7b45"],
  ["#7590b3", "#5d7699"],
  ["#cf6660", "#b04f4e"],
] as const;

export const FLAT_COLOURS: Record<Kind, string> = {
  grass: "#9ccb78",
  paving: "#e3d7b8",
  bridge: "#c99a62",
  water: "#58b4dc",
  tree: "#4c9a5d",
  forest: "#2f6f50",
  wall: "#9aa3b0",
  house: "#d9704f",
};

type Cell = readonly [number, number];

export class Ground {
  private readonly squares = new Map<string, HTMLCanvasElement>();

  constructor(private readonly scenery: Scenery) {}

  /** Fills a canvas whose corner is at `left` and `top` of the map. All three numbers are whole device pixels. */
  draw(pen: Pen, left: number, top: number, cellPixels: number): void {
    const side = SQUARE_CELLS * cellPixels;
    for (let row = Math.floor(top / side); row * side < top + pen.canvas.height; row++) {
      for (let column = Math.floor(left / side); column * side < left + pen.canvas.width; column++) {
        const key = `${column} ${row} ${cellPixels}`;
        const square = this.squares.get(key) ?? this.paint(column * SQUARE_CELLS, row * SQUARE_CELLS, cellPixels);
        // Moves it to the end, so that the one unused for longest comes first.
        this.squares.delete(key);
        this.squares.set(key, square);
        pen.drawImage(square, column * side - left, row * side - top);
      }
    }
    for (const key of this.squares.keys()) if (this.squares.size > SQUARES_KEPT_MAX) this.squares.delete(key);
  }

  private paint(left: number, top: number, cellPixels: number): HTMLCanvasElement {
    const pen = blankCanvas(SQUARE_CELLS * cellPixels, SQUARE_CELLS * cellPixels);
    pen.setTransform(cellPixels, 0, 0, cellPixels, -left * cellPixels, -top * cellPixels);
    pen.lineCap = pen.lineJoin = "round";
    const all: Cell[] = [];
    for (let y = top - OVERHANG_CELLS; y < top + SQUARE_CELLS + OVERHANG_CELLS; y++) {
      for (let x = left - OVERHANG_CELLS; x < left + SQUARE_CELLS + OVERHANG_CELLS; x++) all.push([x, y]);
    }
    const cells = (...kinds: Kind[]): Cell[] => all.filter(([x, y]) => kinds.includes(this.scenery.at(x, y)));

    box(pen, FLAT_COLOURS.grass, left, top, SQUARE_CELLS, SQUARE_CELLS);
    blob(
      pen,
      "#a4d180",
      1.7,
      all.filter(([x, y]) => noise(x >> 1, y >> 1, 9) < 0.3 && noise(x, y, 8) < 0.8),
    );
    for (const cell of cells("grass")) paintGrass(pen, cell);
    blob(pen, "#cfc79c", 1.4, cells("paving", "house"));
    blob(pen, FLAT_COLOURS.paving, 1.2, cells("paving", "house"));
    for (const cell of cells("paving")) paintCobbles(pen, cell);
    this.paintWater(pen, cells("water"));
    for (const cell of cells("bridge")) paintPlanks(pen, cell);
    this.paintWalls(pen, cells("wall"));
    const isNear = (from: number, length: number, corner: number): boolean =>
      from < corner + SQUARE_CELLS + 1 && from + length + 1 > corner;
    for (const house of this.scenery.houses) {
      if (isNear(house.x, house.across, left) && isNear(house.y, house.down, top)) paintHouse(pen, house);
    }
    blob(pen, "#255a44", 1.05, cells("forest"));
    for (const [x, y] of cells("tree")) oval(pen, SHADOW, x + 0.75, y + 0.85, 0.68, 0.55);
    for (const cell of cells("tree", "forest")) paintTree(pen, cell, this.scenery.at(...cell) === "forest");
    return pen.canvas;
  }

  private paintWater(pen: Pen, water: Cell[]): void {
    const isDeep = ([x, y]: Cell): boolean =>
      [-1, 1].every((step) => this.scenery.at(x + step, y) === "water" && this.scenery.at(x, y + step) === "water");
    blob(pen, "#eadfb0", 2.1, water);
    blob(pen, "#d9f3f2", 1.34, water);
    blob(pen, "#7fd0e6", 1.14, water);
    blob(pen, FLAT_COLOURS.water, 1.5, water.filter(isDeep));
  }

  private paintWalls(pen: Pen, walls: Cell[]): void {
    const isWall = (x: number, y: number): boolean => this.scenery.at(x, y) === "wall";
    pen.beginPath();
    for (const [x, y] of walls) pen.rect(x + 0.22, y + 0.2, 1, 1);
    pen.fillStyle = SHADOW;
    pen.fill();
    for (const [x, y] of walls) {
      box(pen, "#b9c0ca", x, y, 1, 1);
      if (noise(x, y) < 0.5) box(pen, "#adb5c1", x + 0.15 + noise(x, y, 1) * 0.3, y + 0.2, 0.38, 0.22, 0.05);
      if (!isWall(x, y - 1)) box(pen, "#d8dde3", x, y, 1, 0.1);
      if (!isWall(x - 1, y)) box(pen, "#d8dde3", x, y, 0.08, 1);
      if (!isWall(x + 1, y)) box(pen, "#9aa3b0", x + 0.92, y, 0.08, 1);
      if (!isWall(x, y + 1)) {
        box(pen, "#7f899a", x, y + 0.58, 1, 0.42);
        box(pen, "#8f99a8", x + 0.08, y + 0.65, 0.5, 0.12, 0.03);
        box(pen, "#737d8e", x + 0.42, y + 0.82, 0.5, 0.12, 0.03);
      }
    }
  }
}

/** Joins neighbouring cells with thick round strokes, which turns a staircase into a smooth shore. */
function blob(pen: Pen, colour: string, width: number, cells: Cell[]): void {
  const members = new Set(cells.map(([x, y]) => `${x} ${y}`));
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  for (const [x, y] of cells) {
    oval(pen, colour, x + 0.5, y + 0.5, width / 2);
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
      [1, 1],
      [-1, 1],
    ] as const) {
      if (members.has(`${x + dx} ${y + dy}`))
        polyline(pen, colour, width, [
          [x + 0.5, y + 0.5],
          [x + dx + 0.5, y + dy + 0.5],
        ]);
    }
  }
}

function paintGrass(pen: Pen, [column, row]: Cell): void {
  const [luck, x, y] = [noise(column, row), column + noise(column, row, 1), row + noise(column, row, 2)];
  if (luck < 0.16) {
    polyline(pen, "#82b765", 0.05, [
      [x - 0.12, y - 0.14],
      [x - 0.04, y],
      [x, y - 0.2],
      [x + 0.04, y],
      [x + 0.13, y - 0.13],
    ]);
  } else if (luck > 0.965) {
    for (const [dx, dy] of [
      [0, 0],
      [0.22, 0.1],
      [0.05, 0.24],
    ] as const)
      oval(pen, luck > 0.985 ? "#ffe58a" : "#fffaf0", x + dx, y + dy, 0.055);
  }
}

function paintCobbles(pen: Pen, [x, y]: Cell): void {
  if (noise(x, y, 3) > 0.3) return;
  box(pen, "#d6c8a5", x + 0.15, y + 0.25, 0.36, 0.2, 0.08);
  box(pen, "#ece2c8", x + 0.25 + noise(x, y, 4) * 0.25, y + 0.52, 0.34, 0.2, 0.08);
}

function paintPlanks(pen: Pen, [x, y]: Cell): void {
  box(pen, "#9c7141", x, y, 1, 1);
  for (const half of [0, 1])
    box(pen, noise(x, half, 5) < 0.5 ? "#cfa068" : "#c4935b", x + half / 2 + 0.025, y, 0.45, 1);
}

function paintTree(pen: Pen, [column, row]: Cell, isForest: boolean): void {
  const [x, y] = [column + 0.35 + noise(column, row, 1) * 0.3, row + 0.3 + noise(column, row, 2) * 0.3];
  const size = 0.6 + noise(column, row) * 0.16;
  const [dark, middle, light] = isForest ? ["#255a44", "#2f6f50", "#3a7f59"] : ["#37794f", "#4c9a5d", "#68b26b"];
  oval(pen, dark, x, y + 0.08, size);
  oval(pen, middle, x - 0.04, y - 0.05, size * 0.88);
  oval(pen, light, x - 0.16, y - 0.2, size * 0.46, size * 0.4);
}

function paintHouse(pen: Pen, { x, y, across, down }: Area): void {
  const [light, dark] = ROOFS[Math.floor(noise(x, y) * ROOFS.length)] ?? ROOFS[0];
  const roof = down - 0.95;
  box(pen, SHADOW, x + 0.35, y + 0.3, across, down, 0.15);
  box(pen, "#f8efdc", x, y + 0.5, across, down - 0.5, 0.08);
  box(pen, "#00000022", x, y + roof, across, 0.2);
  for (let bay = 0; bay < across; bay++) {
    if (bay === across >> 1) box(pen, "#7d5336", x + bay + 0.25, y + down - 0.66, 0.5, 0.66, 0.06);
    else box(pen, "#6d93b5", x + bay + 0.32, y + down - 0.62, 0.36, 0.34, 0.05);
  }
  box(pen, dark, x - 0.12, y - 0.08, across + 0.24, roof + 0.08, 0.12);
  box(pen, light, x - 0.12, y - 0.08, across + 0.24, roof * 0.45, 0.12);
  for (let course = 0.3; course < roof - 0.1; course += 0.36)
    box(pen, "#00000014", x - 0.12, y + course, across + 0.24, 0.05);
  box(pen, "#ffffff55", x - 0.12, y + roof * 0.45 - 0.14, across + 0.24, 0.12, 0.06);
  box(pen, "#8a8f9b", x + across - 1.1, y + 0.2, 0.46, 0.56, 0.05);
  box(pen, "#4b505c", x + across - 1.02, y + 0.27, 0.3, 0.18, 0.04);
}
