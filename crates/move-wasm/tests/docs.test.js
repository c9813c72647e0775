// Runs the TypeScript in the README and in the guide for Cocos. package.test.js type-checks it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { buildSync } from "esbuild";
import WebSocket from "ws";
import * as cc from "./cc.js";
import { file, startWebServer, town, until } from "./harness.js";

const examples = (page) => [...readFileSync(file(page), "utf8").matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
const [walk, ...printing] = examples("../README.md");
const [engine, patrol, ...unrun] = examples("../../../docs/cocos.md");
assert.deepEqual(unrun, []);

let built = 0;
/** Each gets a copy of the package, so that it must load that itself. */
function run(contents) {
  const outfile = file(`../build/example-${built++}.js`);
  const stdin = { contents, loader: "ts", resolveDir: file("../cocos") };
  const alias = { cc: new URL("cc.js", import.meta.url).href };
  buildSync({ stdin, outfile, alias, bundle: true, format: "esm", external: ["move-wasm/plain", "file:*"] });
  return import(outfile);
}

const wasm = readFileSync(file("../dist/move_wasm_bg.wasm"));
globalThis.fetch = async (address) =>
  address === "town.map" ? new Response(town) : new Response(wasm, { headers: { "Content-Type": "application/wasm" } });

test("the README's client walks to its goal on the real server", async (t) => {
  const [url, sockets] = [await startWebServer(t), []];
  let frame, drawn;
  t.after(() => sockets.forEach((socket) => socket.terminate()));
  globalThis.requestAnimationFrame = (next) => (frame = next);
  globalThis.draw = ({ x, z }) => (drawn = `${x}, ${z}`);
  globalThis.WebSocket = class extends WebSocket {
    constructor(named) {
      assert.equal(named, "ws://127.0.0.1:7601/ws");
      sockets.push(super(url));
    }
  };
  await run(walk);
  await until(
    () => drawn === "6650, 3650",
    () => frame(),
  );
});

test("the README's other examples print what their comments say", async (t) => {
  assert.ok(printing.length > 0);
  for (const code of printing) {
    const log = t.mock.method(console, "log", () => {});
    await run(code);
    log.mock.restore();
    assert.deepEqual(log.mock.calls[0].arguments, [JSON.parse(/console\.log.*\/\/ (.*)/.exec(code)[1])]);
  }
});

test("the guide's engine.ts loads the package as WeChat does", async () => {
  const paths = [];
  globalThis.WXWebAssembly = {
    instantiate: (path, imports) => (paths.push(path), WebAssembly.instantiate(wasm, imports)),
  };
  const { load, sampleCurve } = await run(engine);
  await load();
  assert.deepEqual([paths, [...sampleCurve("quad_in", 3)]], [["move_wasm_bg.wasm"], [0, 0.25, 1]]);
});

test("the guide's guard patrols", async () => {
  const guard = new cc.Node();
  let turns = 0;
  guard.on("turned", () => turns++);
  (await run(patrol)).patrol(guard);
  for (let frame = 0; frame < 13; frame++) cc.frame(guard, 0.5);
  assert.deepEqual([turns, guard.eulerAngles.y, cc.errors], [2, 360, []]);
  assert.ok(guard.position.z > 10 && guard.position.z < 11);
});
