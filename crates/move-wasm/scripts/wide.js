// Wide arithmetic for the plain build. What wasm2js supplies divides bit by bit, and took a third of a frame.
//
// build.js puts these functions' text into the translated module, whose variables these four are.
// Each argument is 32 bits of a number, with the lowest first.

export let i64toi32_i32$HIGH_BITS = 0;
export let __wasm_intrinsics_temp_i64 = 0;
export let __wasm_intrinsics_temp_i64$hi = 0;
export const HEAP32 = new Int32Array(4);

/**
 * The upper half of a product. The double is off by 1,024 at most, which the rounding removes.
 * @type {(a: number, b: number) => number}
 */
export function upperProduct(a, b) {
  return (((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) / 4294967296 + 0.5) >>> 0;
}

/** @type {(a0: number, a1: number, b0: number, b1: number) => number} */
export function multiply64(a0, a1, b0, b1) {
  i64toi32_i32$HIGH_BITS = (upperProduct(a0, b0) + Math.imul(a0, b1) + Math.imul(a1, b0)) | 0;
  return Math.imul(a0, b0);
}

/** @type {(result: number, ...limbs: [number, number, number, number, number, number, number, number]) => void} */
export function multiply128(result, a0, a1, a2, a3, b0, b1, b2, b3) {
  const imul = Math.imul;
  const second = upperProduct(a0, b0) + (imul(a0, b1) >>> 0) + (imul(a1, b0) >>> 0);
  let third = ((second / 4294967296) | 0) + upperProduct(a0, b1) + upperProduct(a1, b0) + (imul(a1, b1) >>> 0);
  let fourth = upperProduct(a1, b1);
  if (a2 | a3 | b2 | b3) {
    third += (imul(a0, b2) >>> 0) + (imul(a2, b0) >>> 0);
    fourth += upperProduct(a0, b2) + upperProduct(a2, b0) + imul(a0, b3) + imul(a1, b2) + imul(a2, b1) + imul(a3, b0);
  }
  const at = result >> 2;
  HEAP32[at] = imul(a0, b0);
  HEAP32[at + 1] = second;
  HEAP32[at + 2] = third;
  HEAP32[at + 3] = fourth + ((third / 4294967296) | 0);
}

/**
 * Unsigned. Each round takes off a quotient that is a little too small, so at most four are needed.
 * Rust has checked that the divisor is not zero.
 * @type {(a0: number, a1: number, b0: number, b1: number) => number}
 */
export function divide64(a0, a1, b0, b1) {
  const divisor = (b1 >>> 0) * 4294967296 + (b0 >>> 0);
  let low = 0;
  let high = 0;
  while (a1 >>> 0 > b1 >>> 0 || (a1 >>> 0 === b1 >>> 0 && a0 >>> 0 >= b0 >>> 0)) {
    const part = Math.floor((((a1 >>> 0) * 4294967296 + (a0 >>> 0)) / divisor) * 0.999999999999999) || 1;
    const part0 = part >>> 0;
    const part1 = (part / 4294967296) >>> 0;
    const left = (a0 >>> 0) - (Math.imul(part0, b0) >>> 0);
    a1 = (a1 - upperProduct(part0, b0) - Math.imul(part0, b1) - Math.imul(part1, b0) - (left < 0 ? 1 : 0)) | 0;
    a0 = left | 0;
    low += part0;
    high += part1;
  }
  __wasm_intrinsics_temp_i64 = a0;
  __wasm_intrinsics_temp_i64$hi = a1;
  i64toi32_i32$HIGH_BITS = (high + ((low / 4294967296) | 0)) | 0;
  return low | 0;
}
