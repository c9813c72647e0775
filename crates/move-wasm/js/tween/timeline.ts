/**
 * Plays all tweens by action-system's rule: each step happens at its own instant, in order of time, whatever the frames.
 *
 * It is not action-system's runner. Every step here ends in the game's JavaScript, and without a JIT the runner's
 * 64-bit clock costs more than the step.
 */

import { dueTime, type Playing, ratioAt, Run } from "./run.js";
import type { Step } from "./steps.js";

/** For one tween and those that it starts, in one advance. */
const STEPS_MAX = 100_000;
/** Sixty frames of 1/60 s must end a step of 1 s, however their sum is rounded. */
const SLACK_SECONDS = 1e-9;

/** What Creator's nodes and components say of themselves. */
interface EngineObject {
  isValid?: boolean;
  active?: boolean;
  activeInHierarchy?: boolean;
}

interface Turn {
  readonly run: Run;
  readonly instant: number;
  readonly version: number;
}

/** In the order in which they were started. Those that are over stay until the next advance. */
const runs: Run[] = [];
const runsByTarget = new WeakMap<object, Set<Run>>();
/** The leaves that are writing values. */
const writers = new WeakMap<object, Set<Playing>>();
/** What is due in this advance. The earliest is last. */
const agenda: Turn[] = [];
const errors: unknown[] = [];
let now = 0;
/** Where the advance that is under way ends. */
let horizon: number | undefined;
let advances = 0;
let started = 0;
let stepping: Run | undefined;

export function start(step: Step, target: object, tag: number | undefined, followsNode: boolean, time: number): Run {
  const run = new Run(started++, target, tag, followsNode, step, now, time);
  if (stepping) run.budget = stepping.budget;
  runs.push(run);
  addTo(runsByTarget, target, run);
  retime(run);
  return run;
}

/** All that have not ended, or those of one target. */
export function running(target?: object): Run[] {
  return target ? Array.from(runsByTarget.get(target) ?? []) : runs.filter((run) => !run.isOver);
}

/** Call it after changing a run's pace. */
export function retime(run: Run): void {
  const node = run.target as EngineObject;
  run.isAsleep = run.followsNode && node.activeInHierarchy !== undefined && node.active === false;
  run.retime(now);
  schedule(run);
}

export function stop(run: Run): void {
  if (run.isOver) return;
  run.isOver = true;
  runsByTarget.get(run.target)?.delete(run);
  for (const playing of run.leaves.splice(0)) {
    if (!playing.effect) continue;
    // A stop from a callback leaves the values as they are at that instant.
    if (horizon !== undefined) attempt(write, playing, run.timeAt(now));
    writers.get(playing.target)?.delete(playing);
    playing.effect.stop?.();
  }
}

/**
 * Moves every tween on by a frame's time. The scripts for Cocos Creator call it for you.
 *
 * A tween whose step or callback throws is stopped. The others play the whole frame, and then the first error is thrown.
 */
export function advanceTweens(seconds: number): void {
  if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError(`\`seconds\` is ${seconds}, and must be 0 or more`);
  if (horizon !== undefined) throw new Error("`advanceTweens` cannot be called from a tween");
  const before = now;
  horizon = now + seconds;
  advances++;
  let kept = 0;
  for (let index = 0; index < runs.length; index++) {
    const run = runs[index] as Run;
    if (isGone(run.target)) attempt(stop, run, 0);
    if (run.isOver) continue;
    runs[kept++] = run;
    retime(run);
  }
  runs.length = kept;
  takeSteps();
  now = horizon;
  for (let index = 0, count = runs.length; index < count; index++) attempt(show, runs[index] as Run, before);
  // Those that an `updateUntil` has let go on, and those that were started from an `onUpdate`.
  takeSteps();
  horizon = undefined;
  if (errors.length > 0) throw errors.splice(0)[0];
}

function addTo<Item>(sets: WeakMap<object, Set<Item>>, key: object, item: Item): void {
  sets.set(key, (sets.get(key) ?? new Set<Item>()).add(item));
}

function isGone(target: EngineObject): boolean {
  return target.isValid === false;
}

function attempt<Subject extends Run | Playing>(
  work: (on: Subject, time: number) => void,
  on: Subject,
  time: number,
): void {
  try {
    work(on, time);
  } catch (error) {
    errors.push(error);
    attempt(stop, on instanceof Run ? on : on.run, 0);
  }
}

function schedule(run: Run): void {
  run.version++;
  const first = run.first();
  if (!first || horizon === undefined) return;
  const instant = Math.max(run.instantOf(dueTime(first)), now);
  if (instant > horizon + SLACK_SECONDS) return;
  let [low, high] = [0, agenda.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const other = agenda[middle] as Turn;
    if ((other.instant - instant || other.run.serial - run.serial) > 0) low = middle + 1;
    else high = middle;
  }
  agenda.splice(low, 0, { run, instant, version: run.version });
}

function takeSteps(): void {
  for (let turn = agenda.pop(); turn; turn = agenda.pop()) {
    const { run } = turn;
    if (run.isOver || run.version !== turn.version) continue;
    now = Math.min(turn.instant, horizon ?? now);
    stepping = run;
    attempt(takeStep, run, 0);
    stepping = undefined;
    if (run.leaves.length === 0) stop(run);
    else retime(run);
  }
}

function takeStep(run: Run): void {
  if (run.budget.advance !== advances) run.budget = { advance: advances, steps: 0 };
  if (++run.budget.steps > STEPS_MAX) throw new Error(`a tween took over ${STEPS_MAX} steps in one frame`);
  const playing = run.first() as Playing;
  const { target, effect } = playing;
  const time = dueTime(playing);
  // So that the step, and its callbacks, find the target as it is at this instant.
  writers.get(target)?.forEach((other) => {
    attempt(write, other, other.run === run ? time : other.run.timeAt(now));
  });
  if (run.isOver) return;
  if (!effect) {
    begin(playing);
    return;
  }
  writers.get(target)?.delete(playing);
  run.moveOn(playing);
  if (run.leaves.length === 0) stop(run);
  if (isGone(target)) return;
  if (playing.leaf.seconds < Infinity) effect.update?.(1, 0);
  effect.complete?.();
}

function begin(playing: Playing): void {
  const effect = isGone(playing.target) ? {} : playing.leaf.begin(playing.target);
  playing.effect = effect;
  if (playing.run.isOver) effect.stop?.();
  else if (effect.write) addTo(writers, playing.target, playing);
}

function write(playing: Playing, time: number): void {
  if (!playing.run.isHeld && !isGone(playing.target)) playing.effect?.write?.(ratioAt(playing, time));
}

function show(run: Run, frameStart: number): void {
  const time = run.timeAt(now);
  for (let index = 0; index < run.leaves.length && !run.isHeld; index++) {
    const playing = run.leaves[index] as Playing;
    if (!playing.effect) continue;
    write(playing, time);
    const seconds = time - Math.max(playing.start, run.timeAt(frameStart));
    const isDone = isGone(playing.target) || playing.effect.update?.(ratioAt(playing, time), seconds);
    if (isDone && playing.leaf.seconds === Infinity) {
      playing.end = time;
      schedule(run);
    }
  }
}
