/** Draws units. The pen's origin is at the unit's feet, and its unit is a cell. */

import type { Pose } from "move-wasm";
import { box, COLOURS, oval, type Pen, polyline, ring, TAU } from "./dom";

/** The tags that the playground's server gives. */
const PET_TAG = 2;
const WOLF_TAG = 4;
const COATS = ["#ff6fae", "#f1ead9", "#a8744a", "#8b7bff", "#d6334a"];
const OUTLINE = "#232b3a";

export function coatOf(pose: Pose): string {
  return COATS[pose.tag] ?? COLOURS.quiet;
}

/** `lift` is the height above the ground. */
export function drawUnit(pen: Pen, pose: Pose, coat: string, lift: number, now: number): void {
  const isMoving = (pose.speed > 1 || pose.nearBlock) && !pose.flight;
  const stride = isMoving ? Math.sin(now / (pose.gait.state === "walk" ? 120 : 65)) : 0;
  if (pose.gait.attitude === "swim") {
    const spread = (now / 900) % 1;
    ring(pen, `rgb(255 255 255 / ${1 - spread})`, 0.06, 0, 0, 0.35 + spread * 0.4, 0.22 + spread * 0.26);
    oval(pen, coat, 0, -lift, 0.36, 0.2);
    drawHead(pen, pose, coat, -0.2 - lift + stride * 0.02);
    return;
  }
  oval(pen, "#1d334040", 0, 0.04, pose.mount === null ? 0.33 : 0.55, 0.17);
  if (pose.hold !== null && pose.hold !== "fear") drawRoots(pen);
  pen.translate(0, -lift - Math.abs(stride) * 0.06);
  if (pose.tag === PET_TAG || pose.tag === WOLF_TAG) {
    const size = pose.tag === PET_TAG ? 0.55 : 0.7;
    pen.scale(size, size);
    drawBeast(pen, pose.facing, coat, stride);
    return;
  }
  if (pose.mount === null) {
    for (const side of [-1, 1]) {
      const step = side * stride * 0.14;
      oval(
        pen,
        OUTLINE,
        side * 0.12 + step * Math.sin(pose.facing),
        -0.03 + step * Math.cos(pose.facing) * 0.6,
        0.1,
        0.08,
      );
    }
  } else {
    drawBeast(pen, pose.facing, "#96603b", stride);
    pen.translate(0, -0.45);
  }
  box(pen, OUTLINE, -0.28, -0.66, 0.56, 0.6, 0.22);
  box(pen, coat, -0.23, -0.61, 0.46, 0.5, 0.18);
  drawHead(pen, pose, coat, -0.8);
}

function drawHead(pen: Pen, pose: Pose, coat: string, y: number): void {
  const [right, forward] = [Math.sin(pose.facing), Math.cos(pose.facing)];
  oval(pen, OUTLINE, 0, y, 0.31);
  oval(pen, coat, 0, y, 0.26);
  if (forward < -0.75) return;
  oval(pen, "#ffdfc0", right * 0.08, y + 0.05, 0.19 - Math.abs(right) * 0.03, 0.17);
  for (const side of [-1, 1])
    oval(pen, OUTLINE, right * 0.12 + side * (0.08 - Math.abs(right) * 0.03), y + 0.04, 0.028, 0.04);
}

/** A horse or a dog. */
function drawBeast(pen: Pen, facing: number, hide: string, stride: number): void {
  const along = (distance: number, up: number, aside = 0): [number, number] => [
    Math.sin(facing) * distance + Math.cos(facing) * aside,
    Math.cos(facing) * distance * 0.7 - up,
  ];
  for (const end of [-1, 1]) {
    for (const side of [-1, 1]) {
      polyline(pen, OUTLINE, 0.11, [
        along(end * 0.32, 0.35, side * 0.13),
        along(end * 0.32 + side * end * stride * 0.16, 0, side * 0.13),
      ]);
    }
  }
  polyline(pen, OUTLINE, 0.13, [along(-0.5, 0.5), along(-0.78, 0.34 + stride * 0.08)]);
  for (const [colour, extra] of [
    [OUTLINE, 0.1],
    [hide, 0],
  ] as const) {
    polyline(pen, colour, 0.44 + extra, [along(-0.3, 0.45), along(0.3, 0.45)]);
    polyline(pen, colour, 0.25 + extra, [along(0.35, 0.5), along(0.58, 0.9), along(0.82, 0.78)]);
  }
}

function drawRoots(pen: Pen): void {
  ring(pen, "#5b3d22", 0.1, 0, 0, 0.46, 0.26);
  for (let turn = 0; turn < TAU; turn += TAU / 7) {
    const [x, y] = [Math.cos(turn) * 0.46, Math.sin(turn) * 0.26];
    polyline(pen, "#2f7a3c", 0.08, [
      [x, y],
      [x * 1.1, y - 0.2],
      [x * 0.75, y - 0.38],
    ]);
  }
}

export function drawGhost(pen: Pen, lift: number): void {
  ring(pen, "#0b7fa3", 0.13, 0, 0.02, 0.46, 0.26);
  ring(pen, COLOURS.ghost, 0.07, 0, 0.02, 0.46, 0.26);
  pen.translate(0, -lift);
  pen.beginPath();
  pen.arc(0, -0.8, 0.31, Math.PI, 0);
  for (const [index, x] of [0.31, 0.16, 0, -0.16, -0.31].entries()) pen.lineTo(x, index % 2 ? -0.24 : -0.12);
  pen.closePath();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = ["#9becffb8", "#0b7fa3", 0.05];
  pen.fill();
  pen.stroke();
  for (const side of [-1, 1]) oval(pen, "#0b7fa3", side * 0.1, -0.76, 0.04, 0.06);
}
