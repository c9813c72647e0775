/** One playing of a tween: its clock, and the leaves that it is in. */

import { delay, type Effect, type Leaf, type Step } from "./steps.js";

/** A leaf that is about to begin, or has begun. Times are on its run's clock. */
export interface Playing {
  readonly run: Run;
  readonly leaf: Leaf;
  readonly target: object;
  readonly start: number;
  end: number;
  /** Missing until it has begun. */
  effect: Effect | undefined;
  /** Queues what follows it. */
  readonly next: (at: number) => void;
}

const EMPTY = delay(0);

export class Run {
  readonly leaves: Playing[] = [];
  isOver = false;
  isPaused = false;
  /** Its node is not active. */
  isAsleep = false;
  scale = 1;
  /** Changes whenever its next instant may have. */
  version = 0;
  /** The steps that it has taken in one advance, shared with the tweens that it starts there. */
  budget = { advance: -1, steps: 0 };
  private rate = 1;
  private anchorInstant: number;
  /** Where new leaves go, so that at one instant a branch of a `parallel` is done before the next. */
  private gap = 0;

  constructor(
    readonly serial: number,
    readonly target: object,
    readonly tag: number | undefined,
    readonly followsNode: boolean,
    step: Step,
    now: number,
    private anchorTime: number,
  ) {
    this.anchorInstant = now;
    this.queue(step, target, 0, 1, () => undefined);
  }

  get isHeld(): boolean {
    return this.rate === 0;
  }

  timeAt(instant: number): number {
    return this.anchorTime + (instant - this.anchorInstant) * this.rate;
  }

  instantOf(time: number): number {
    return this.rate === 0 ? Infinity : this.anchorInstant + (time - this.anchorTime) / this.rate;
  }

  /** Takes up a change of `scale`, `isPaused` or `isAsleep`. */
  retime(now: number): void {
    const rate = this.isPaused || this.isAsleep ? 0 : this.scale;
    if (rate !== this.rate) [this.anchorTime, this.anchorInstant, this.rate] = [this.timeAt(now), now, rate];
  }

  /** The leaf that begins or ends first. */
  first(): Playing | undefined {
    let first = this.leaves[0];
    for (let index = 1; index < this.leaves.length; index++) {
      const playing = this.leaves[index] as Playing;
      if (dueTime(playing) < dueTime(first as Playing)) first = playing;
    }
    return first;
  }

  /** Puts what follows a leaf in its place. */
  moveOn(playing: Playing): void {
    this.gap = this.leaves.indexOf(playing);
    this.leaves.splice(this.gap, 1);
    playing.next(playing.end);
  }

  private queue(step: Step, target: object, start: number, scale: number, next: (at: number) => void): void {
    const inTurn = (stepAt: (index: number) => Step | undefined): void => {
      let index = 0;
      const proceed = (at: number): void => {
        const inner = stepAt(index++);
        if (inner) this.queue(inner, target, at, scale, proceed);
        else next(at);
      };
      // Through a leaf, so that a long loop of empty steps never recurses.
      if (stepAt(0)) proceed(start);
      else this.queue(EMPTY, target, start, scale, next);
    };
    if (step.kind === "leaf") {
      const end = start + (step.seconds && step.seconds / scale);
      this.leaves.splice(this.gap++, 0, { run: this, leaf: step, target, start, end, effect: undefined, next });
    } else if (step.kind === "embedded") {
      this.queue(step.step, step.target ?? target, start, scale * step.scale, next);
    } else if (step.kind === "repeat") {
      inTurn((index) => (index < step.times ? step.step : undefined));
    } else if (step.kind === "sequence" || step.steps.length === 0) {
      inTurn((index) => step.steps[index]);
    } else {
      let left = step.steps.length;
      const join = (at: number): void => {
        if (--left === 0) next(at);
      };
      for (const inner of step.steps) this.queue(inner, target, start, scale, join);
    }
  }
}

export function dueTime(playing: Playing): number {
  return playing.effect ? playing.end : playing.start;
}

export function ratioAt(playing: Playing, time: number): number {
  return time >= playing.end ? 1 : Math.max(time - playing.start, 0) / (playing.end - playing.start);
}
