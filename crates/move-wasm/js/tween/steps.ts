/** A tween's steps. They never change, so tweens share them. */

/** One playing of a leaf on one target. Ratios are shares of its time. */
export interface Effect {
  /** Sets values, and calls no listener. */
  write?(ratio: number): void;
  /** Called once in each frame, after `write`. True ends a leaf that has no length. */
  update?(ratio: number, seconds: number): unknown;
  complete?(): void;
  stop?(): void;
}

export interface Leaf {
  readonly kind: "leaf";
  /** Infinite if the effect says when it ends. */
  readonly seconds: number;
  readonly begin: (target: object) => Effect;
  /** If this is missing, it is its own reverse. */
  readonly reversed?: () => Step;
}

export type Step = { readonly id?: number } & (
  | Leaf
  | { readonly kind: "sequence" | "parallel"; readonly steps: readonly Step[] }
  | { readonly kind: "repeat"; readonly times: number; readonly step: Step }
  | { readonly kind: "embedded"; readonly target: object | null; readonly scale: number; readonly step: Step }
);

const NOTHING: Effect = {};

export function delay(seconds: number): Leaf {
  return { kind: "leaf", seconds, begin: () => NOTHING };
}

export function instant(act: (target: object) => void, reversed?: () => Step): Leaf {
  return { kind: "leaf", seconds: 0, begin: (target) => (act(target), NOTHING), reversed };
}

/** Infinite if it never ends, or if that is not known beforehand. */
export function secondsOf(step: Step): number {
  switch (step.kind) {
    case "leaf":
      return step.seconds;
    case "sequence":
      return step.steps.reduce((sum, inner) => sum + secondsOf(inner), 0);
    case "parallel":
      return step.steps.reduce((longest, inner) => Math.max(longest, secondsOf(inner)), 0);
    case "repeat":
      return step.times * secondsOf(step.step) || 0;
    case "embedded":
      return secondsOf(step.step) / step.scale || 0;
  }
}

/** What undoes a step. */
export function reverse(step: Step): Step {
  switch (step.kind) {
    case "leaf":
      return step.reversed ? { ...step.reversed(), id: step.id } : step;
    case "sequence":
      return { ...step, steps: step.steps.map(reverse).reverse() };
    case "parallel": {
      const whole = secondsOf(step);
      const wait = (inner: Step): Step => delay(whole < Infinity ? whole - secondsOf(inner) : 0);
      return {
        ...step,
        steps: step.steps.map((inner) => ({ kind: "sequence", steps: [wait(inner), reverse(inner)] })),
      };
    }
    default:
      return { ...step, step: reverse(step.step) };
  }
}

/** A step whose ratio runs from 1 to 0. */
export function backwards(step: Step): Step {
  if (step.kind === "embedded") return { ...step, step: backwards(step.step) };
  if (step.kind === "sequence" && step.steps[0] && step.steps.length === 1) return backwards(step.steps[0]);
  if (step.kind !== "leaf" || step.seconds === Infinity)
    throw new Error("`reverseTime` takes one step with a duration");
  const begin = (target: object): Effect => {
    const effect = step.begin(target);
    return {
      write: (ratio) => effect.write?.(1 - ratio),
      update: (ratio, seconds) => effect.update?.(1 - ratio, seconds),
      complete: () => effect.complete?.(),
      stop: () => effect.stop?.(),
    };
  };
  return { ...step, begin, reversed: () => step };
}

export function find(step: Step, id: number): Step | undefined {
  if (step.id === id) return step;
  if (step.kind === "leaf") return undefined;
  if ("step" in step) {
    const found = find(step.step, id);
    return found && step.kind === "embedded" ? { ...step, step: found } : found;
  }
  for (const inner of step.steps) {
    const found = find(inner, id);
    if (found) return found;
  }
  return undefined;
}
