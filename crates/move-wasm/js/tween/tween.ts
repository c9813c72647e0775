/** Cocos Creator's chained style. */

/* eslint-disable @typescript-eslint/no-explicit-any, @typescript-eslint/prefer-return-this-type -- As in Creator. */

import { removeStep, showStep } from "./nodes.js";
import type { ITweenOption, TweenProperties } from "./options.js";
import { changeStep, setStep } from "./properties.js";
import type { Run } from "./run.js";
import { backwards, delay, find, instant, reverse, secondsOf, type Step } from "./steps.js";
import { retime, running, start, stop } from "./timeline.js";

function checked(name: string, value: number): number {
  if (!(value >= 0 && value < Infinity)) throw new RangeError(`\`${name}\` is ${value}, and must be 0 or more`);
  return value;
}

function setPaused(run: Run, isPaused: boolean): void {
  run.isPaused = isPaused;
  retime(run);
}

/** Steps to play on a node, or on any object. Times are in seconds. No time is lost between two steps. */
export class Tween<T extends object = any> {
  private steps: Step[] = [];
  private label: number | undefined;
  private scale = 1;
  private followsNode = true;
  private run: Run | undefined;

  constructor(private subject: T | null = null) {}

  /** Changes properties to these values. It takes each over from any tween that is changing it. */
  to(duration: number, properties: TweenProperties<T>, options?: ITweenOption<T>): Tween<T> {
    return this.add(changeStep(checked("duration", duration), properties, (options ?? {}) as ITweenOption<object>, 0));
  }

  /** Changes them by these amounts. */
  by(duration: number, properties: TweenProperties<T>, options?: ITweenOption<T>): Tween<T> {
    return this.add(changeStep(checked("duration", duration), properties, (options ?? {}) as ITweenOption<object>, 1));
  }

  /** Sets them at once. */
  set(properties: TweenProperties<T>): Tween<T> {
    return this.add(setStep(properties));
  }

  delay(duration: number): Tween<T> {
    return this.add(delay(checked("duration", duration)));
  }

  /** Calls a function at its exact instant. A tween that it starts gets the rest of the frame. */
  call<Data>(callback: (target: T, data: Data) => unknown, callbackThis?: unknown, data?: Data): Tween<T> {
    return this.add(instant((target) => callback.call(callbackThis, target as T, data as Data)));
  }

  /** Calls a function in each frame, with the share of the duration that has passed. */
  update<Args extends unknown[]>(
    duration: number,
    callback: (target: T, ratio: number, ...args: Args) => unknown,
    ...args: Args
  ): Tween<T> {
    return this.add({
      kind: "leaf",
      seconds: checked("duration", duration),
      begin: (target) => ({ update: (ratio) => callback(target as T, ratio, ...args) }),
    });
  }

  /** Calls a function in each frame, with the seconds since the last call, until it returns true. */
  updateUntil<Args extends unknown[]>(
    callback: (target: T, seconds: number, ...args: Args) => boolean,
    ...args: Args
  ): Tween<T> {
    return this.add({
      kind: "leaf",
      seconds: Infinity,
      begin: (target) => ({ update: (_, seconds) => callback(target as T, seconds, ...args) }),
    });
  }

  /** Turns off the renderers of a node and its children. */
  hide(): Tween<T> {
    return this.add(showStep(false));
  }

  show(): Tween<T> {
    return this.add(showStep(true));
  }

  removeSelf(): Tween<T> {
    return this.add(removeStep(false));
  }

  destroySelf(): Tween<T> {
    return this.add(removeStep(true));
  }

  /** Plays another tween as it is now: on its own target if it has one, and otherwise on this one's. */
  then(other: Tween): Tween<T> {
    if (!(other instanceof Tween)) throw new TypeError("`then` takes a tween, and a tween cannot be awaited");
    return this.add(other.embedded());
  }

  /** Plays tweens one after another, as one step. */
  sequence(...tweens: Tween[]): Tween<T> {
    return this.add({ kind: "sequence", steps: tweens.map((inner) => inner.embedded()) });
  }

  /** Plays tweens together, as one step. */
  parallel(...tweens: Tween[]): Tween<T> {
    return this.add({ kind: "parallel", steps: tweens.map((inner) => inner.embedded()) });
  }

  /** Makes one step of all so far, or of those from the one with this id. */
  union(fromId?: number): Tween<T> {
    const from = fromId === undefined ? 0 : this.steps.findIndex((step) => step.id === fromId);
    if (from < 0) throw new Error(`no step has the id ${String(fromId)}`);
    return this.add({ kind: "sequence", steps: this.steps.splice(from) });
  }

  /** Plays the last step, or another tween, this many times in all. */
  repeat(times: number, other?: Tween): Tween<T> {
    if (times !== Infinity) checked("times", times);
    return this.wrap("repeat", other, (step) => {
      if (times === Infinity && secondsOf(step) === 0)
        throw new Error("a step that takes no time cannot repeat for ever");
      return { kind: "repeat", times: Math.floor(times), step };
    });
  }

  repeatForever(other?: Tween): Tween<T> {
    return this.repeat(Infinity, other);
  }

  /** Plays the last step, or another tween of one step, from its end to its start. */
  reverseTime(other?: Tween): Tween<T> {
    return this.wrap("reverseTime", other, backwards);
  }

  /**
   * With no argument, makes a new tween that undoes this one. Otherwise adds the step that undoes another tween, or
   * the step with this id. Throws if that has a `to`.
   */
  reverse(otherOrId?: Tween | number, id?: number): Tween<T> {
    if (otherOrId === undefined) {
      const reversed = this.clone();
      reversed.steps = this.steps.map(reverse).reverse();
      return reversed;
    }
    const [whole, wanted] = typeof otherOrId === "number" ? [this.whole(), otherOrId] : [otherOrId.embedded(), id];
    const step = wanted === undefined ? whole : find(whole, wanted);
    if (!step) throw new Error(`no step has the id ${String(wanted)}`);
    return this.add({ ...reverse(step), id: undefined });
  }

  /** Names the last step, for `union` and `reverse`. */
  id(id: number): Tween<T> {
    return this.wrap("id", undefined, (step) => ({ ...step, id }));
  }

  /** Labels it for `stopAllByTag`, from its next start. */
  tag(tag: number): Tween<T> {
    this.label = tag;
    return this;
  }

  /** Whether it waits while its node is not active. Default true. */
  bindNodeState(followsNode: boolean): Tween<T> {
    this.followsNode = followsNode;
    return this;
  }

  target<U extends object = any>(target: U): Tween<U> {
    const retargeted = this as unknown as Tween<U>;
    retargeted.subject = target;
    return retargeted;
  }

  getTarget(): T | null {
    return this.subject;
  }

  clone(): Tween<T>;
  clone<U extends object = any>(target: U): Tween<U>;
  clone(target?: object): Tween {
    const copy = new Tween(target ?? this.subject);
    [copy.steps, copy.scale, copy.followsNode] = [this.steps.slice(), this.scale, this.followsNode];
    return copy;
  }

  /** Sets its pace, also while it plays. */
  timeScale(scale: number): Tween<T> {
    this.scale = checked("scale", scale);
    if (this.run) this.run.scale = scale;
    if (this.run) retime(this.run);
    return this;
  }

  getTimeScale(): number {
    return this.scale;
  }

  /** At a time scale of 1. Infinite if it never ends, or has an `updateUntil`. */
  get duration(): number {
    return secondsOf(this.whole());
  }

  /** Whether it has started and not ended, and is not paused. */
  get running(): boolean {
    return this.run !== undefined && !this.run.isOver && !this.run.isPaused;
  }

  /** Starts it anew, this many seconds in. It ends by itself if its target is destroyed. */
  start(time = 0): Tween<T> {
    if (!this.subject) throw new Error("a tween needs a target to start");
    checked("time", time);
    this.stop();
    this.run = start(this.whole(), this.subject, this.label, this.followsNode, time);
    return this.timeScale(this.scale);
  }

  stop(): Tween<T> {
    if (this.run) stop(this.run);
    return this;
  }

  pause(): Tween<T> {
    if (this.run) setPaused(this.run, true);
    return this;
  }

  resume(): Tween<T> {
    if (this.run) setPaused(this.run, false);
    return this;
  }

  /** How many tweens of a target have started and not ended. */
  static getRunningCount(target: object): number {
    return running(target).length;
  }

  static stopAll(): void {
    running().forEach(stop);
  }

  static stopAllByTag(tag: number, target?: object): void {
    for (const run of running(target)) if (run.tag === tag) stop(run);
  }

  static stopAllByTarget(target?: object | null): void {
    if (target) running(target).forEach(stop);
  }

  static pauseAllByTarget(target?: object | null): void {
    if (target) for (const run of running(target)) setPaused(run, true);
  }

  static resumeAllByTarget(target?: object | null): void {
    if (target) for (const run of running(target)) setPaused(run, false);
  }

  private add(step: Step): Tween<T> {
    this.steps.push(step);
    return this;
  }

  private wrap(name: string, other: Tween | undefined, wrap: (step: Step) => Step): Tween<T> {
    const step = other ? other.embedded() : this.steps[this.steps.length - 1];
    if (!step) throw new Error(`\`${name}\` needs a step before it`);
    const wrapped = wrap(step);
    if (!other) this.steps.pop();
    return this.add(wrapped);
  }

  private whole(): Step {
    return { kind: "sequence", steps: this.steps.slice() };
  }

  private embedded(): Step {
    return { kind: "embedded", target: this.subject, scale: this.scale, step: this.whole() };
  }
}

/** A tween with no steps yet. One with no target serves as a part of others. */
export function tween<T extends object = any>(target?: T | null): Tween<T> {
  return new Tween(target);
}
