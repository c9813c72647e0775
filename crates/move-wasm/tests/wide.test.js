import assert from "node:assert/strict";
import { test } from "node:test";
import * as wide from "../scripts/wide.js";
import { seeded } from "./seeded.js";

const random = seeded(1);
const limbs = (value, count) =>
  Array.from({ length: count }, (_, index) => Number(BigInt.asIntN(32, value >> BigInt(32 * index))));

/** Of any length, and often next to a power of two. */
function number(bits) {
  const length = BigInt(1 + Math.floor(random() * bits));
  const noise = [0, 1, 2, 3].reduce((sum) => (sum << 32n) + BigInt(Math.floor(random() * 2 ** 32)), 0n);
  const near = (1n << length) + BigInt(Math.floor(random() * 5) - 2);
  return BigInt.asUintN(bits, random() < 0.3 ? near : noise % (1n << length));
}

test("the plain build's wide arithmetic is exact", () => {
  for (let round = 0; round < 100_000; round++) {
    const [a, b] = [number(64), number(64) || 1n];
    const low = wide.multiply64(...limbs(a, 2), ...limbs(b, 2));
    assert.deepEqual([low, wide.i64toi32_i32$HIGH_BITS], limbs(a * b, 2), `${a} * ${b}`);

    for (const dividend of [a, (a / b) * b, BigInt.asUintN(64, (a / b) * b - 1n)]) {
      const quotient = [wide.divide64(...limbs(dividend, 2), ...limbs(b, 2)), wide.i64toi32_i32$HIGH_BITS];
      const remainder = [wide.__wasm_intrinsics_temp_i64, wide.__wasm_intrinsics_temp_i64$hi];
      assert.deepEqual([quotient, remainder], [limbs(dividend / b, 2), limbs(dividend % b, 2)], `${dividend} / ${b}`);
    }

    const [c, d] = [number(128), number(128)];
    wide.multiply128(0, ...limbs(c, 4), ...limbs(d, 4));
    assert.deepEqual([...wide.HEAP32], limbs(c * d, 4), `${c} * ${d}`);
  }
});
