/** The graph of speed: the hero's as it is shown, and the server's. */

import { box, COLOURS, element, freshPen, polyline } from "./dom";

const SPAN_MS = 10_000;
const GRID_STEP = 600;

interface Sample {
  at: number;
  you: number;
  ghost: number;
  isStalled: boolean;
}

export class Graph {
  private readonly canvas = element("graph", HTMLCanvasElement);
  private samples: Sample[] = [];

  draw(latest: Sample): void {
    this.samples = [...this.samples.filter(({ at }) => latest.at - at < SPAN_MS), latest];
    const { pen, width, height } = freshPen(this.canvas);
    const fastest = this.samples.reduce((most, { you, ghost }) => Math.max(most, you, ghost), 2 * GRID_STEP);
    const xOf = (at: number): number => (width - 4) * (1 - (latest.at - at) / SPAN_MS);
    const yOf = (speed: number): number => height - 6 - (speed / fastest) * (height - 20);

    this.samples.forEach(({ at, isStalled }, index) => {
      const [from, to] = [Math.round(xOf(this.samples[index - 1]?.at ?? at)), Math.round(xOf(at))];
      if (isStalled) box(pen, "#ff6b7a26", from, 0, to - from, height);
    });
    pen.font = "12px system-ui, sans-serif";
    pen.fillStyle = COLOURS.quiet;
    const step = GRID_STEP * Math.ceil(fastest / GRID_STEP / 4);
    for (let speed = step; speed <= fastest; speed += step) {
      polyline(pen, COLOURS.line, 1, [
        [0, yOf(speed)],
        [width, yOf(speed)],
      ]);
      pen.fillText(String(speed), 5, yOf(speed) - 3);
    }
    for (const who of ["ghost", "you"] as const) {
      polyline(
        pen,
        COLOURS[who],
        1.75,
        this.samples.map((sample) => [xOf(sample.at), yOf(sample[who])] as const),
      );
    }
  }
}
