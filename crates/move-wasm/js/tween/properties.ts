/** The steps that change properties: `to`, `by` and `set`. Of two that change one, the newest takes over. */

import * as bindings from "../generated/bindings.js";
import { loaded } from "../module.js";
import type { ITweenOption } from "./options.js";
import { type Effect, instant, type Leaf } from "./steps.js";
import { type Custom, track, type Track } from "./tracks.js";

type Fields = Record<string, unknown>;
type Ease = (share: number) => number;

interface Claim {
  readonly name: string;
  readonly track: Track;
  readonly custom: Custom;
  readonly ease: Ease | undefined;
  isOwner: boolean;
}

const claims = new WeakMap<object, Map<string, Claim>>();
const namedEasings = new Map<string, Ease>();

function easeOf(easing: ITweenOption["easing"]): Ease | undefined {
  if (typeof easing !== "string") return easing;
  let ease = namedEasings.get(easing);
  if (!ease) {
    if (!loaded) throw new Error(`call \`init\` before you use the easing \`${easing}\``);
    const curve = new (bindings as unknown as { Easing: new (name: string) => { at: Ease } }).Easing(easing);
    namedEasings.set(easing, (ease = (share) => curve.at(share)));
  }
  return ease;
}

function release(target: object, name: string): void {
  const owners = claims.get(target);
  const claim = owners?.get(name);
  if (claim) claim.isOwner = false;
  owners?.delete(name);
}

function evaluate(given: unknown): unknown {
  return typeof given === "function" ? (given as () => unknown)() : given;
}

function customOf(given: unknown): Custom {
  const value = evaluate(given);
  return (value as Partial<Custom> | null | undefined)?.value === undefined ? { value } : (value as Custom);
}

export function setStep(properties: object): Leaf {
  const entries = Object.entries(properties);
  return instant((target) => {
    for (const [name, value] of entries) {
      release(target, name);
      (target as Fields)[name] = value;
    }
  });
}

/** `sign` is 0 for `to`, 1 for `by`, and -1 for the reverse of `by`. */
export function changeStep(seconds: number, properties: object, options: ITweenOption<object>, sign: number): Leaf {
  const entries: [string, unknown][] = Object.entries(properties);
  // Here and not at the start, so that a wrong name throws where it is written.
  const ease = easeOf(options.easing);
  const claim = (target: object, name: string, given: unknown): Claim[] => {
    const custom = customOf(given);
    const goal = evaluate(custom.value);
    if (goal === undefined || goal === null) return [];
    const way = { name, custom, sign, progress: custom.progress ?? options.progress };
    const made = track((target as Fields)[name], goal, way);
    return [{ name, track: made, custom, ease: easeOf(custom.easing), isOwner: true }];
  };
  return {
    kind: "leaf",
    seconds,
    begin: (target) => {
      const own = ([] as Claim[]).concat(...entries.map(([name, given]) => claim(target, name, given)));
      return new Change(target, own, ease, options).begin(sign);
    },
    reversed: () => {
      if (!sign) throw new Error("a `to` has no reverse, since its start is not known: use `by`");
      return changeStep(seconds, properties, options, -sign);
    },
  };
}

class Change implements Effect {
  constructor(
    private readonly target: object,
    private readonly own: readonly Claim[],
    private readonly ease: Ease | undefined,
    private readonly options: ITweenOption<object>,
  ) {}

  begin(sign: number): this {
    const owners = claims.get(this.target) ?? new Map<string, Claim>();
    claims.set(this.target, owners);
    for (const claim of this.own) {
      release(this.target, claim.name);
      owners.set(claim.name, claim);
      claim.custom.onStart?.({
        start: claim.track.start,
        end: claim.track.end,
        relative: sign !== 0,
        reversed: sign < 0,
      });
    }
    this.options.onStart?.(this.target);
    return this;
  }

  write(ratio: number): void {
    const eased = this.ease ? this.ease(ratio) : ratio;
    for (let index = 0; index < this.own.length; index++) {
      const claim = this.own[index] as Claim;
      if (claim.isOwner) (this.target as Fields)[claim.name] = claim.track.at(claim.ease ? claim.ease(ratio) : eased);
    }
  }

  update(ratio: number): void {
    this.options.onUpdate?.(this.target, ratio);
  }

  complete(): void {
    for (const claim of this.own) claim.custom.onComplete?.();
    this.stop();
    this.options.onComplete?.(this.target);
  }

  stop(): void {
    for (const claim of this.own) {
      if (claim.isOwner) release(this.target, claim.name);
      claim.custom.onStop?.();
    }
  }
}
