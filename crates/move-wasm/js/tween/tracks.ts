/** The way of one property from the value that it has to its goal, for each kind of value. */

import type { ITweenCustomProperty } from "./options.js";

type Fields = Record<string, number>;
export type Custom = ITweenCustomProperty<unknown>;
export type Progress = NonNullable<Custom["progress"]>;

export interface Track {
  readonly start: unknown;
  readonly end: unknown;
  /** The value at an eased ratio. An object is the same one each time. */
  at(ratio: number): unknown;
}

export interface Way {
  readonly name: string;
  readonly custom: Custom;
  readonly progress: Progress | undefined;
  /** 0 for `to`, 1 for `by`, and -1 for the reverse of `by`. */
  readonly sign: number;
}

export function track(present: unknown, goal: unknown, way: Way): Track {
  if (present === undefined) throw new Error(`the target of a tween has no \`${way.name}\``);
  if (typeof present === "number") return ofNumber(present, goal, way);
  if (typeof present === "string") return ofText(present, goal, way);
  if (typeof present !== "object" || !present) {
    return { start: present, end: goal, at: (ratio) => (ratio < 1 ? present : goal) };
  }
  return way.custom.legacyProgress === false ? ofWhole(present, goal, way) : ofFields(present, goal, way);
}

function line(start: number, end: number, _: number, ratio: number): number {
  return ratio === 1 ? end : start + (end - start) * ratio;
}

function endOf(start: number, goal: unknown, { name, sign }: Way): number {
  if (typeof goal !== "number" || !Number.isFinite(start + goal)) {
    throw new Error(`\`${name}\` cannot be tweened from ${start} with ${String(goal)}`);
  }
  return sign ? start + sign * goal : goal;
}

function ofNumber(start: number, goal: unknown, way: Way): Track {
  const [end, progress] = [endOf(start, goal, way), way.progress ?? line];
  let current: unknown = start;
  return { start, end, at: (ratio) => (current = progress(start, end, current as number, ratio) as unknown) };
}

function ofText(present: string, goal: unknown, way: Way): Track {
  const { convert = Number, toFixed = 0 } = way.custom;
  const numbers = ofNumber(Number(convert(present)), typeof goal === "string" ? Number(convert(goal)) : goal, way);
  const at = (ratio: number): unknown => {
    const value = numbers.at(ratio);
    return typeof value === "number" ? value.toFixed(toFixed) : value;
  };
  return { ...numbers, at };
}

/** A vector, a colour, or any object of numbers. Fields that the goal lacks keep their values. */
function ofFields(present: object, goal: unknown, way: Way): Track {
  if (typeof goal !== "object" || !goal) throw new Error(`\`${way.name}\` is an object, and its goal is not`);
  // Creator's `Color` keeps its channels behind accessors, and lists them.
  const listed = (goal as { getModifiableProperties?: () => string[] }).getModifiableProperties?.();
  const [start, end, current] = [copy(present), copy(present), copy(present)];
  const names = (listed ?? Object.keys(goal)).filter((name) => typeof start[name] === "number");
  const starts = names.map((name) => start[name] as number);
  // Apart from `end`, since a colour would clamp them before the line is drawn.
  const ends = names.map((name) => (end[name] = endOf(start[name] as number, (goal as Fields)[name], way)));
  const progress = way.progress ?? line;
  const at = (ratio: number): Fields => {
    for (let index = 0; index < names.length; index++) {
      const name = names[index] as string;
      current[name] = progress(
        starts[index] as number,
        ends[index] as number,
        current[name] as number,
        ratio,
      ) as number;
    }
    return current;
  };
  return { start, end, at };
}

function copy(value: object): Fields {
  const { clone } = value as { clone?: unknown };
  if (typeof clone === "function") return clone.call(value) as Fields;
  const blank = (Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value) as object)) as Fields;
  return Object.assign(blank, value);
}

function ofWhole(present: object, goal: unknown, { name, custom, progress, sign }: Way): Track {
  const need = <Given>(option: string, given: Given | undefined): Given => {
    if (!given) throw new Error(`\`${name}\` has \`legacyProgress: false\`, and needs \`${option}\``);
    return given;
  };
  const [clone, between] = [need("clone", custom.clone), need("progress", progress)];
  const start = clone(present);
  const combine = sign > 0 ? "add" : "sub";
  const end = sign ? need(combine, custom[combine])(clone(present), goal) : clone(goal);
  let current = clone(present);
  return { start, end, at: (ratio) => (current = between(start, end, current, ratio) as unknown) };
}
