// A sandbox with the language's own globals, and those that WeChat's typings declare for a mini-game.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { transformSync } from "esbuild";
import WebSocket from "ws";
import { file, startWebServer, town, until } from "./harness.js";

const TYPINGS = "../node_modules/minigame-api-typings/types";
/** V8 has these, and the JavaScriptCore of older iPhones does not. */
const NEWER = [
  "WebAssembly",
  "BigInt",
  "BigInt64Array",
  "FinalizationRegistry",
  "WeakRef",
  "SharedArrayBuffer",
  "Intl",
];

function documentedGlobals() {
  const files = readdirSync(file(TYPINGS), { recursive: true }).filter((name) => name.endsWith(".d.ts"));
  const text = files.map((name) => readFileSync(file(`${TYPINGS}/${name}`), "utf8")).join("\n");
  return [...text.matchAll(/^declare (?:const|let|function|namespace) (\w+)/gm)].map(([, name]) => name);
}

function sandbox(t, source) {
  const intoRealm = (bytes) => runInContext("Uint8Array", context).from(bytes).buffer;
  const connectSocket = ({ url }) => {
    const socket = new WebSocket(url);
    t.after(() => socket.terminate());
    return {
      onOpen: (listener) => socket.on("open", listener),
      onMessage: (listener) => socket.on("message", (bytes) => listener({ data: intoRealm(bytes) })),
      onError: (listener) => socket.on("error", listener),
      onClose: (listener) => socket.on("close", listener),
      send({ data }) {
        assert.equal(Object.prototype.toString.call(data), "[object ArrayBuffer]");
        socket.send(new Uint8Array(data));
      },
      close: () => socket.close(),
    };
  };
  const instantiate = (path, imports) => WebAssembly.instantiate(readFileSync(file(`../dist/wechat/${path}`)), imports);
  const globals = { wx: { connectSocket }, WXWebAssembly: { instantiate }, module: { exports: {} }, GameGlobal: {} };
  assert.deepEqual(
    Object.keys(globals).filter((name) => !documentedGlobals().includes(name)),
    [],
  );
  // WeChat forbids `eval` too.
  const context = createContext(globals, { codeGeneration: { strings: false, wasm: false } });
  runInContext(NEWER.map((name) => `delete globalThis.${name};`).join(""), context);
  assert.equal(runInContext("[typeof TextDecoder, typeof WebAssembly] + ''", context), "undefined,undefined");
  runInContext(`(function () {${source}\n})()`, context);
  return context;
}

/** Runs in the sandbox. */
async function game(url, map) {
  const { default: init, Client, Connection, fromSocketTask, Grid, PoseTable, tween, advanceTweens } = module.exports;
  await init({ instantiate: (imports) => WXWebAssembly.instantiate("move_wasm_bg.wasm", imports) });
  const client = new Client(Grid.parse(map), { travelNear: true, token: "芝麻开门😀" });
  const [poses, camera, seen] = [new PoseTable(), { zoom: 0 }, {}];
  const connection = new Connection(client, {
    open: () => fromSocketTask(wx.connectSocket({ url })),
    now: () => Date.now(),
    onEvent(event) {
      seen[event.type] = event;
      if (event.type === "spawned") client.travel(client.ownPose().position.x + 300, client.ownPose().position.z);
    },
  });
  tween(camera).to(0.1, { zoom: 2 }, { easing: "backOut" }).start();
  return () => {
    connection.update();
    poses.read(client);
    advanceTweens(0.016);
    for (let row = 0; row < poses.count; row++) {
      const { role, x } = poses.at(row);
      if (role === "hero" && x === seen.arrived?.position.x && camera.zoom === 2) return true;
    }
    return false;
  };
}

const builds = {
  WebAssembly: () => readFileSync(file("../dist/wechat/index.js"), "utf8"),
  plain: () => transformSync(readFileSync(file("../dist/plain.js"), "utf8"), { format: "cjs" }).code,
};
for (const [name, source] of Object.entries(builds)) {
  test(`the ${name} build walks on the real server with only WeChat's globals`, async (t) => {
    const url = await startWebServer(t, "--npcs", "20", "--token", "芝麻开门😀");
    await until(await runInContext(`(${game})`, sandbox(t, source()))(url, town));
  });
}

test("with no WebAssembly, init says what to do", async (t) => {
  await assert.rejects(runInContext("module.exports.default()", sandbox(t, builds.WebAssembly())), /move-wasm\/plain/);
});
