/** What the gallery shows. Actions play in a box of 240 by 120, from the left of its middle line. */

import type { Action, Curve, Vec2 } from "move-wasm";

export interface Exhibit {
  name: string;
  action: Action;
  from: Vec2;
}

const LEFT: Vec2 = [-85, 0];
const MIDDLE: Vec2 = [0, 0];

const move = (duration: number, ...delta: Vec2): Action => ({ move_by: { duration, delta } });
const ease = (curve: Curve, action: Action): Action => ({ ease: { curve, action } });

export const ACTIONS: Exhibit[] = [
  {
    name: "sequence",
    from: LEFT,
    action: { sequence: [ease("quad_in", move(0.6, 34, 0)), move(0.9, 102, 0), ease("quad_out", move(0.6, 34, 0))] },
  },
  { name: "jump_by", from: [-85, -28], action: { jump_by: { duration: 2.1, delta: [170, 0], height: 58, jumps: 3 } } },
  {
    name: "bezier_by",
    from: LEFT,
    action: { bezier_by: { duration: 2.1, control1: [60, 120], control2: [110, -120], delta: [170, 0] } },
  },
  {
    name: "catmull_rom_by",
    from: [-85, -25],
    action: {
      catmull_rom_by: {
        duration: 2.1,
        points: [
          [0, 0],
          [50, 55],
          [115, 40],
          [85, 0],
          [60, 25],
          [170, 40],
        ],
      },
    },
  },
  {
    name: "spawn",
    from: LEFT,
    action: {
      spawn: [
        ease("sine_in_out", move(2.1, 170, 0)),
        { rotate_by: { duration: 2.1, delta: 720 } },
        { tint_to: { duration: 2.1, to: [111, 227, 255] } },
      ],
    },
  },
  {
    name: "repeat",
    from: [-85, -30],
    action: { repeat: { times: 5, action: { sequence: [move(0.28, 34, 0), move(0.14, 0, 12)] } } },
  },
  { name: "yoyo", from: LEFT, action: { yoyo: ease("cubic_in_out", move(1.05, 170, 0)) } },
  {
    name: "scale_to",
    from: MIDDLE,
    action: {
      sequence: [
        ease({ elastic_out: 0.3 }, { scale_to: { duration: 1.4, to: [2.4, 2.4] } }),
        ease("back_in", { scale_to: { duration: 0.7, to: [1, 1] } }),
      ],
    },
  },
  {
    name: "skew_by",
    from: MIDDLE,
    action: {
      yoyo: ease("sine_in_out", {
        spawn: [{ skew_by: { duration: 1.05, delta: [45, 0] } }, { scale_to: { duration: 1.05, to: [2, 2] } }],
      }),
    },
  },
  {
    name: "fade_out, blink",
    from: MIDDLE,
    action: { sequence: [{ yoyo: { fade_out: { duration: 0.6 } } }, { blink: { duration: 0.9, times: 3 } }] },
  },
  { name: "shake", from: MIDDLE, action: { shake: { duration: 2.1, strength: [55, 32], shakes: 16, seed: 7 } } },
  { name: "punch", from: MIDDLE, action: { punch: { duration: 2.1, strength: [85, 0], swings: 6 } } },
];

const FAMILIES = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "bounce"] as const;
const SIDES = ["in", "out", "in_out"] as const;

export const CURVES: Curve[] = [
  ...FAMILIES.flatMap((family) => SIDES.map((side) => `${family}_${side}` as const)),
  { elastic_in: 0.3 },
  { elastic_out: 0.3 },
  { elastic_in_out: 0.45 },
  { in: 2.5 },
  { out: 2.5 },
  { in_out: 2.5 },
  "linear",
  { bezier: [0, 1.2, -0.2, 1] },
  { css_bezier: [0.25, 0.1, 0.25, 1] },
];

/** Time goes to the right at an even pace, and the curve lifts the node, so that it draws the curve's graph. */
export function curveExhibit(curve: Curve): Exhibit {
  const name = typeof curve === "string" ? curve : Object.keys(curve).join();
  return { name, from: [-85, -40], action: { spawn: [move(2.1, 170, 0), ease(curve, move(2.1, 0, 80))] } };
}
