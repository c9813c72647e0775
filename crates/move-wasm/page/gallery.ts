/** The second view: actions and curves, played at a frame rate of the visitor's choice. */

import { type ActionNode, Animation, type Vec2 } from "move-wasm";
import { box, COLOURS, element, freshPen, oval, type Pen, polyline, setText, watchSlider } from "./dom";
import { ACTIONS, curveExhibit, CURVES, type Exhibit } from "./exhibits";

const LOOP_MS = 2800;
const PATH_STEP_MS = 10;
const BOX_WIDTH = 240;
const RADIANS_PER_DEGREE = Math.PI / 180;

class Card {
  private readonly canvas = document.createElement("canvas");
  private readonly path: Vec2[] = [];
  private animation: Animation;
  /** Where each frame of this loop fell. */
  private frames: Vec2[] = [];

  constructor(
    parent: HTMLElement,
    private readonly exhibit: Exhibit,
    private readonly isCurve: boolean,
  ) {
    const [figure, caption] = [document.createElement("figure"), document.createElement("figcaption")];
    caption.textContent = exhibit.name;
    figure.append(this.canvas, caption);
    parent.append(figure);
    this.animation = this.start();
    for (let elapsed = 0; elapsed < LOOP_MS; elapsed += PATH_STEP_MS) {
      this.animation.advanceTo(elapsed);
      this.path.push(this.animation.node().position);
    }
  }

  rewind(): void {
    this.animation.free();
    [this.animation, this.frames] = [this.start(), []];
  }

  show(elapsed: number): void {
    this.animation.advanceTo(elapsed);
    const node = this.animation.node();
    this.frames.push(node.position);
    const { top, bottom } = this.canvas.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return;

    const { pen, width, height } = freshPen(this.canvas);
    pen.translate(width / 2, height / 2);
    pen.scale(width / BOX_WIDTH, -width / BOX_WIDTH);
    if (this.isCurve)
      for (const y of [-40, 40])
        polyline(pen, COLOURS.line, 1.5, [
          [-85, y],
          [85, y],
        ]);
    polyline(pen, "#46556e", this.isCurve ? 3 : 1.5, this.path);
    for (const [x, y] of this.frames) oval(pen, COLOURS.ghost, x, y, this.isCurve ? 2.2 : 1.5);
    if (this.isCurve) oval(pen, COLOURS.you, ...node.position, 7);
    else if (node.visible) drawNode(pen, node);
  }

  /** Whether the node that was stepped frame by frame is the one that a single step gives. */
  matchesOneLeap(elapsed: number): boolean {
    const leap = this.start();
    leap.advanceTo(elapsed);
    const isSame = JSON.stringify(leap.node()) === JSON.stringify(this.animation.node());
    leap.free();
    return isSame;
  }

  private start(): Animation {
    return new Animation(this.exhibit.action, { position: this.exhibit.from, color: [255, 181, 71] });
  }
}

function drawNode(pen: Pen, { position, rotation, skew, scale, color, opacity }: ActionNode): void {
  pen.save();
  pen.translate(...position);
  pen.rotate(-rotation * RADIANS_PER_DEGREE);
  pen.transform(1, Math.tan(skew[1] * RADIANS_PER_DEGREE), Math.tan(skew[0] * RADIANS_PER_DEGREE), 1, 0, 0);
  pen.scale(...scale);
  pen.globalAlpha = opacity / 255;
  box(pen, `rgb(${color.join(" ")})`, -11, -11, 22, 22, 6);
  for (const x of [-4, 4]) oval(pen, COLOURS.ink, x, 2, 1.7, 2.6);
  pen.restore();
}

export class Gallery {
  private readonly cards = [
    ...ACTIONS.map((exhibit) => new Card(element("actions", HTMLElement), exhibit, false)),
    ...CURVES.map((curve) => new Card(element("curves", HTMLElement), curveExhibit(curve), true)),
  ];
  private frameMs = 0;
  private loop = -1;
  private elapsed = 0;
  private compared = 0;
  private differed = 0;

  constructor() {
    watchSlider("rate", "fps", (rate) => (this.frameMs = 1000 / rate));
  }

  draw(now: number): void {
    const [loop, elapsed] = [Math.floor(now / LOOP_MS), Math.floor((now % LOOP_MS) / this.frameMs) * this.frameMs];
    if (loop === this.loop && elapsed <= this.elapsed) return;
    if (loop !== this.loop) for (const card of this.cards) card.rewind();
    [this.loop, this.elapsed] = [loop, elapsed];
    for (const card of this.cards) card.show(elapsed);

    if (!this.cards[this.compared++ % this.cards.length]?.matchesOneLeap(elapsed)) this.differed++;
    setText("compared", this.compared);
    setText("differed", this.differed);
  }
}
