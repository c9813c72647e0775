/** The types of a tween's arguments. They have Cocos Creator's names, so that its users' code still compiles. */

/* eslint-disable @typescript-eslint/no-explicit-any -- Creator's own types have `any` in these places. */

type Family = "quad" | "cubic" | "quart" | "quint" | "sine" | "expo" | "circ" | "elastic" | "back" | "bounce";

/** Creator's 44 easings. */
export type TweenEasing = "linear" | "smooth" | "fade" | "constant" | `${Family}${"In" | "Out" | "InOut" | "OutIn"}`;

export interface ITweenOption<T extends object = any> {
  easing?: TweenEasing | ((share: number) => number);
  /** Replaces the straight line from `start` to `end`. `ratio` has been eased. */
  progress?: (start: number, end: number, current: number, ratio: number) => number;
  onStart?: (target: T) => void;
  /** Called once in each frame, and at the end. `ratio` has not been eased. */
  onUpdate?: (target: T, ratio: number) => void;
  onComplete?: (target: T) => void;
}

/** A value with options of its own, such as Creator's `tweenProgress.bezier` makes. */
export interface ITweenCustomProperty<Value> {
  value: Goal<Value> | (() => Goal<Value>);
  easing?: ITweenOption["easing"];
  progress?: (start: any, end: any, current: any, ratio: number) => any;
  /** False gives `progress` whole objects, and needs `clone`; for `by`, also `add` and `sub`. */
  legacyProgress?: boolean;
  clone?: (value: Value) => Value;
  add?: (a: Value, b: Value) => Value;
  sub?: (a: Value, b: Value) => Value;
  /** Reads the number in a text. */
  convert?: (text: string) => number | string;
  /** The decimals of a text. Default 0. */
  toFixed?: number;
  onStart?: (ends: { start: Value; end: Value; relative: boolean; reversed: boolean }) => void;
  onStop?: () => void;
  onComplete?: () => void;
}

type Goal<Value> = Value extends string ? string | number : Value extends object ? Partial<Value> : Value;

/** Some of a target's properties, each with its goal. */
export type TweenProperties<T> = {
  [Name in keyof T as T[Name] extends (...args: never[]) => unknown ? never : Name]?:
    Goal<T[Name]> | (() => Goal<T[Name]>) | ITweenCustomProperty<T[Name]>;
};
