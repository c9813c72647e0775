/** Small helpers for elements and canvases. */

import { recall, remember } from "./memory";
import { onSlide } from "./touch";

export type Pen = CanvasRenderingContext2D;

export const TAU = Math.PI * 2;
export const COLOURS = {
  you: "#ffb547",
  ghost: "#6fe3ff",
  bad: "#ff6b7a",
  ink: "#141a24",
  quiet: "#93a1b7",
  line: "#2b3546",
};

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} named ${id}`);
  return found;
}

export function setText(id: string, text: string | number): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== String(text)) target.textContent = String(text);
}

export function onClick(id: string, act: () => void): void {
  element(id, HTMLButtonElement).addEventListener("click", act);
}

export function buttonsOf(id: string): HTMLButtonElement[] {
  return [...element(id, HTMLElement).querySelectorAll("button")];
}

/** Marks the button of this value as the chosen one of its group. */
export function markChosen(id: string, value: string): void {
  for (const button of buttonsOf(id)) button.setAttribute("aria-pressed", String(button.value === value));
}

/** Shows a slider's value beside it, and reports it now and on each change. It keeps its value across a reload. */
export function watchSlider(id: string, unit: string, take: (value: number) => void): void {
  const slider = element(id, HTMLInputElement);
  slider.value = recall(id) ?? slider.value;
  const report = (): void => {
    remember(id, slider.value);
    setText(`${id}-value`, `${slider.value} ${unit}`);
    take(slider.valueAsNumber);
  };
  onSlide(slider, report);
  report();
}

export function penOf(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

export function blankCanvas(width: number, height: number): Pen {
  return penOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/** Denser screens than this cost more than they show. */
export function pixelRatio(): number {
  return Math.min(devicePixelRatio, 2);
}

/** Matches a canvas to its size on the screen and clears it. The pen then draws in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement): { pen: Pen; width: number; height: number } {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, pixelRatio()];
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = penOf(canvas);
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

export function oval(pen: Pen, colour: string, x: number, y: number, across: number, down = across, turn = 0): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, across, down, turn, 0, TAU);
  pen.fill();
}

export function ring(
  pen: Pen,
  colour: string,
  width: number,
  x: number,
  y: number,
  across: number,
  down = across,
): void {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, TAU);
  pen.stroke();
}

export function box(pen: Pen, colour: string, x: number, y: number, across: number, down: number, corner = 0): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, across, down, corner);
  pen.fill();
}

export function polyline(pen: Pen, colour: string, width: number, points: Iterable<readonly [number, number]>): void {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}
