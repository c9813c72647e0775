// `node replay.js wasm|plain TAPE`: plays a recording of frame.js, and compares a whole frame with one call of `poses`.

import { readFileSync } from "node:fs";

/** @typedef {{ nowMs: number, bytes: number[], heading?: number }} Frame */

/** The crowd gathers meanwhile. */
const UNTIMED_FRAMES = 300;
/** `poses` is slow enough that a sample serves. */
const POSES_EVERY = 5;

const [build, tape = ""] = process.argv.slice(2);
const isJitless = process.execArgv.includes("--jitless");
const { Client, Grid, initSync, PoseTable } = await (build === "plain"
  ? import("move-wasm/plain")
  : import("move-wasm"));
initSync({ module: readFileSync("dist/move_wasm_bg.wasm") });
/** @type {unknown} */
const recording = JSON.parse(readFileSync(tape, "utf8"));
const { map, frames } = /** @type {{ map: string, frames: Frame[] }} */ (recording);

function play() {
  const [client, table] = [new Client(Grid.parse(map)), new PoseTable()];
  const [whole, reads, poses] = /** @type {[number[], number[], number[]]} */ ([[], [], []]);
  let [moving, seen] = [0, 0];
  client.join();
  for (const [index, { nowMs, bytes, heading }] of frames.entries()) {
    const received = Uint8Array.from(bytes);
    if (index === UNTIMED_FRAMES) [whole.length, reads.length, poses.length, moving, seen] = [0, 0, 0, 0, 0];
    const start = performance.now();
    client.advanceTo(nowMs);
    if (received.length > 0) client.handleBytes(received);
    if (heading !== undefined) client.steer(heading);
    while (client.pollEvent());
    client.pollBytes();
    const beforeRead = performance.now();
    table.read(client);
    for (let row = 0; row < table.count; row++) {
      const pose = table.at(row);
      if (pose.speed > 0 && Number.isFinite(pose.x + pose.y + pose.z + pose.facing)) moving++;
    }
    const end = performance.now();
    seen += table.count;
    whole.push(end - start);
    reads.push(end - beforeRead);
    if (index % POSES_EVERY === 0 && client.poses().length > 0) poses.push(performance.now() - end);
  }
  client.free();
  return { whole, reads, poses, moving: moving / whole.length, seen: seen / whole.length };
}

/** @param {number[]} spans */
function mean(spans) {
  return spans.reduce((sum, span) => sum + span, 0) / spans.length;
}

// A JIT needs time to warm up.
for (let round = 0; round < (isJitless ? 0 : 3); round++) play();
const { whole, reads, poses, moving, seen } = play();
const slow = whole.slice().sort((a, b) => a - b)[Math.floor(whole.length * 0.99)] ?? NaN;
console.log(
  `  ${String(build)}${isJitless ? ", no JIT" : ""}: ${moving.toFixed(0)} of ${seen.toFixed(0)} moving;`,
  `frame ${mean(whole).toFixed(3)} ms (p99 ${slow.toFixed(3)}), of which the table ${mean(reads).toFixed(3)};`,
  `poses() ${mean(poses).toFixed(3)} ms; ratio ${(mean(poses) / mean(whole)).toFixed(1)}`,
);
