/** The wolves' den: what the server tells of it, and its marks on the ground. */

import { oval, type Pen, polyline, ring, TAU } from "./dom";

const SWIPE_MS = 450;
const TRAP_TEETH = 8;

type Place = [x: number, y: number, z: number];

interface Layout {
  type: "den";
  at: Place;
  leash: number;
  traps: Place[];
  trapRadius: number;
}

interface Swipe {
  type: "swipe";
  text: string;
  at: Place;
  facing: number;
  reach: number;
  degrees: number;
}

export type DenMessage = Layout | Swipe | { type: "news"; text: string };

export class Den {
  private layout: Layout | undefined;
  private swipe: (Swipe & { since: number }) | undefined;

  hear(message: DenMessage): void {
    if (message.type === "den") this.layout = message;
    if (message.type === "swipe") this.swipe = { ...message, since: performance.now() };
  }

  /** The pen's unit is a cell of this size. */
  draw(pen: Pen, cellSize: number, now: number): void {
    pen.save();
    pen.scale(1 / cellSize, 1 / cellSize);
    if (this.layout) drawLayout(pen, this.layout);
    if (this.swipe) drawSwipe(pen, this.swipe, (now - this.swipe.since) / SWIPE_MS);
    pen.restore();
  }
}

function drawLayout(pen: Pen, { at: [x, , z], leash, traps, trapRadius }: Layout): void {
  pen.setLineDash([30, 45]);
  ring(pen, "#b3283c88", 7, x, z, leash);
  pen.setLineDash([]);
  for (const [trapX, , trapZ] of traps) {
    oval(pen, "#3a302a55", trapX, trapZ, trapRadius);
    ring(pen, "#4a5160", 9, trapX, trapZ, trapRadius);
    for (let tooth = 0; tooth < TRAP_TEETH; tooth++) {
      const turn = (tooth * TAU) / TRAP_TEETH;
      const along = (share: number): [number, number] => [
        trapX + Math.cos(turn) * trapRadius * share,
        trapZ + Math.sin(turn) * trapRadius * share,
      ];
      polyline(pen, "#e8ecf2", 9, [along(0.95), along(0.6)]);
    }
  }
}

function drawSwipe(pen: Pen, { at: [x, , z], facing, reach, degrees }: Swipe, age: number): void {
  if (age >= 1) return;
  // A heading counts from +z towards +x, and a canvas's angle from +x towards +z.
  const middle = TAU / 4 - facing;
  const half = (degrees / 720) * TAU;
  pen.beginPath();
  pen.moveTo(x, z);
  pen.arc(x, z, reach, middle - half, middle + half);
  pen.fillStyle = `rgb(214 51 74 / ${0.6 * (1 - Math.max(0, age))})`;
  pen.fill();
}
