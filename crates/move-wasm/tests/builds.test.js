// The two builds against each other, and the ways to load the first.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import * as wasm from "move-wasm";
import * as plain from "move-wasm/plain";
import { file, startServer, town } from "./harness.js";
import { Player } from "./tape.js";

const bytes = readFileSync(file("../dist/move_wasm_bg.wasm"));
wasm.initSync({ module: bytes });

test("with no JIT the plain build plays on the real server, and WebAssembly gives the same hash", async (t) => {
  const { port } = await startServer(t, "serve", "--listen", "127.0.0.1:0", "--npcs", "100", "--log", "off");
  const args = ["--jitless", "--no-expose-wasm", file("tape.js"), port, file("../../server-harness/assets/town.map")];
  const live = JSON.parse((await promisify(execFile)(process.execPath, args, { maxBuffer: 1 << 26 })).stdout);
  assert.equal(live.hasWebAssembly, false);
  assert.deepEqual(
    live.events.filter((type) => type === "refused"),
    [],
  );
  const [mine, servers] = [live.pose.position, live.observed.position];
  assert.ok(Math.hypot(mine.x - servers.x, mine.z - servers.z) < 1, JSON.stringify([mine, servers]));

  const hashOf = (tape) => {
    const player = new Player(wasm, town);
    for (const call of tape) player.call(...call);
    return player.hash.digest("hex");
  };
  assert.equal(hashOf(live.tape), live.hash);
  const nudged = live.tape.map(([name, ...args]) => (name === "steer" ? [name, args[0] + 0.001] : [name, ...args]));
  assert.notEqual(hashOf(nudged), live.hash);
});

test("both builds have the same exports, and treat odd numbers and texts alike", () => {
  assert.deepEqual(Object.keys(plain), Object.keys(wasm));
  const outcomes = ({ Animation, Client, Grid, sampleCurve }) =>
    [NaN, Infinity, -Infinity, 1e30, -1e30, 2 ** 31, 2 ** 32, 2 ** 63, -0.5, 0.5, 7, "é中😀\ud800"].flatMap((value) =>
      [
        () => Grid.fromCells(value, 1, new Uint8Array(7)).columns,
        () => new Client(Grid.fromCells(1, 1, Uint8Array.of(0)), { [value]: 1 }),
        () => [...sampleCurve({ elastic_out: value }, 9)],
        () => {
          const steps = [{ fade_to: { duration: 1, to: 0 } }, { move_by: { duration: 1, delta: [value, 1] } }];
          const animation = new Animation({ ease: { curve: "back_in", action: { spawn: steps } } });
          return [animation.advanceTo(300), animation.node()];
        },
      ].map((act) => {
        try {
          return act();
        } catch (error) {
          return error.message;
        }
      }),
    );
  assert.deepEqual(outcomes(plain), outcomes(wasm));
  assert.match(outcomes(plain).at(-3), /`options`/);
});

test("the plain build still works after its memory has grown", () => {
  const { memory } = plain.initSync();
  const [small, before] = [plain.Grid.fromCells(2, 1, Uint8Array.of(0, 2)), memory.buffer];
  const large = plain.Grid.fromCells(2000, 2000, new Uint8Array(4e6).fill(1));
  assert.notEqual(memory.buffer, before);
  assert.deepEqual([small.surface(1, 0), large.surface(1999, 1999)], ["water", "wall"]);
  assert.deepEqual([...plain.sampleCurve("quad_in", 3)], [0, 0.25, 1]);
});

test("the module exports no global, which WeChat on iOS refuses", () => {
  const kinds = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).map(({ kind }) => kind);
  assert.deepEqual([...new Set(kinds)].sort(), ["function", "memory"]);
});

test("it loads from each kind of input, and says why it cannot", async () => {
  let copies = 0;
  const fresh = () => import(`${import.meta.resolve("move-wasm")}?${copies++}`);
  const address = `data:application/wasm;base64,${bytes.toString("base64")}`;
  const inputs = () => [bytes, new WebAssembly.Module(bytes), address, new URL(address), fetch(address)];
  const ways = [
    ...inputs().map((input) => (copy) => copy.default({ module_or_path: input })),
    ...inputs().map((input) => (copy) => copy.default(input)),
    (copy) => copy.initSync(bytes),
    (copy) => copy.initSync({ module: new WebAssembly.Module(bytes) }),
    (copy) => copy.default({ instantiate: (imports) => WebAssembly.instantiate(bytes, imports) }),
    (copy) =>
      copy.default({ instantiate: (imports) => new WebAssembly.Instance(new WebAssembly.Module(bytes), imports) }),
  ];
  for (const load of ways) {
    const copy = await fresh();
    const output = await load(copy);
    assert.equal(await copy.default(), output);
    assert.equal(copy.sampleCurve("linear", 3)[1], 0.5);
  }
  const { default: init } = await fresh();
  await assert.rejects(init({ module_or_path: new Response("", { status: 404 }) }), /status 404/);
  await assert.rejects(init({ instantiate: () => undefined }), /gave no instance/);
});
