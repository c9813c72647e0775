/** Poses through a typed array. `src/table.rs` writes the rows, and has the same columns. */

import type { Client, Gait, Hold, Pose, Role } from "./generated/bindings.js";
import { loaded } from "./module.js";

const STRIDE = 19;
const ROLES = ["hero", "pet", "puppet", "cart"] as const;
const ATTITUDES = ["stand", "swim", "ride", "vehicle"] as const;
const STATES = ["stop", "walk", "run", "gallop", "sprint"] as const;
const SPEED_TYPES = ["general", "combat"] as const;
const FLIGHTS = ["jump", "knockback", "dash", "pull", "leap", "blink"] as const;
const HOLDS = [null, "death", "carried", "stun", "root", "fear", "confusion"] as const;
const FIRST_CUSTOM_HOLD = 256;

interface Rows {
  fillRows(): number;
  rowsAddress(): number;
}

/** One row of a `PoseTable`. Its fields mean what a `Pose`'s do. */
export interface PoseRow extends Readonly<Omit<Pose, "position" | "gait" | "faces">>, Readonly<Gait> {
  /** No two units in a table have the same. A later unit may have it, with another generation. */
  readonly slot: number;
  readonly generation: number;
  /** Which of the client's own units it is, if any. */
  readonly role: Role | null;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

class Cursor implements PoseRow {
  numbers = new Float64Array(0);
  start = 0;

  get unit(): string {
    return `${this.slot}v${this.generation}`;
  }
  get slot(): number {
    return this.numbers[this.start] ?? NaN;
  }
  get generation(): number {
    return this.numbers[this.start + 1] ?? NaN;
  }
  get tag(): number {
    return this.numbers[this.start + 2] ?? NaN;
  }
  get x(): number {
    return this.numbers[this.start + 3] ?? NaN;
  }
  get y(): number {
    return this.numbers[this.start + 4] ?? NaN;
  }
  get z(): number {
    return this.numbers[this.start + 5] ?? NaN;
  }
  get facing(): number {
    return this.numbers[this.start + 6] ?? NaN;
  }
  get speed(): number {
    return this.numbers[this.start + 7] ?? NaN;
  }
  get role(): Role | null {
    return this.named(8, ROLES);
  }
  get attitude(): Gait["attitude"] {
    return this.named(9, ATTITUDES) ?? "stand";
  }
  get state(): Gait["state"] {
    return this.named(10, STATES) as Gait["state"];
  }
  get speedType(): Gait["speedType"] {
    return this.named(11, SPEED_TYPES) ?? "general";
  }
  get flight(): Pose["flight"] {
    return this.named(12, FLIGHTS);
  }
  get hold(): Hold | null {
    const number = this.optional(13) ?? 0;
    return number < FIRST_CUSTOM_HOLD ? (HOLDS[number] ?? null) : number - FIRST_CUSTOM_HOLD;
  }
  get mount(): number | null {
    return this.optional(14);
  }
  get nearBlock(): boolean {
    return this.optional(15) === 1;
  }
  get wandering(): boolean {
    return this.optional(16) === 1;
  }
  get passThrough(): number | null {
    return this.optional(17);
  }
  get carrierSlot(): number | null {
    return this.optional(18);
  }

  private optional(column: number): number | null {
    const number = this.numbers[this.start + column] ?? NaN;
    return Number.isNaN(number) ? null : number;
  }

  private named<Name>(column: number, names: readonly Name[]): Name | null {
    const number = this.optional(column);
    return number === null ? null : (names[number] ?? null);
  }
}

/** The module's whole memory, until that grows. */
let memory = new Float64Array(0);

/**
 * Every unit that a client controls or sees, in order of slot, with no JSON and no garbage.
 * The client's own units are exact, and the others are within one unit of `poses()`.
 */
export class PoseTable {
  /** The numbers in a row. Later versions may add some. */
  readonly stride: number = STRIDE;
  private rows = 0;
  private readonly cursor = new Cursor();

  /** How many units there were at the last `read`. */
  get count(): number {
    return this.rows;
  }

  /** The rows. Each begins with slot, generation, tag, x, y, z, facing and speed. `read` may replace the array. */
  get numbers(): Float64Array {
    return this.cursor.numbers;
  }

  /** Takes the poses at the client's present time. */
  read(client: Client): void {
    const source = client as unknown as Rows;
    this.rows = source.fillRows();
    const length = this.rows * STRIDE;
    if (this.cursor.numbers.length < length) this.cursor.numbers = new Float64Array(2 * length);
    if (loaded && memory.buffer !== loaded.memory.buffer) memory = new Float64Array(loaded.memory.buffer);
    const from = memory;
    const to = this.cursor.numbers;
    const start = source.rowsAddress() / Float64Array.BYTES_PER_ELEMENT;
    // `set` would need a new `subarray` in each frame.
    for (let index = 0; index < length; index++) to[index] = from[start + index] as number;
  }

  /** A row by its fields' names. It is the same object each time, so it is good until the next `at` or `read`. */
  at(index: number): PoseRow {
    if (!(index >= 0 && index < this.rows && Number.isInteger(index))) {
      throw new RangeError(`there is no row ${index} among ${this.rows}`);
    }
    this.cursor.start = index * STRIDE;
    return this.cursor;
  }
}
