// The scripts for Cocos Creator, on stand-in nodes and against the real server.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import WebSocket from "ws";
import * as cc from "./cc.js";
import { file, startWebServer, temporaryFolder, until, yard } from "./harness.js";

const SCRIPTS = ["Surefoot", "tween", "engine", "sample/Sample", "sample/Joystick", "sample/ClickToMove"];
buildSync({
  stdin: { contents: SCRIPTS.map((name) => `export * from "./${name}";`).join(""), resolveDir: file("../cocos") },
  outfile: file("../build/cocos.js"),
  bundle: true,
  format: "esm",
  alias: { cc: new URL("cc.js", import.meta.url).href },
  external: ["move-wasm/plain", "file:*"],
});
const { ClickToMove, Joystick, Sample, Surefoot } = await import("../build/cocos.js");
const { Grid } = await import("move-wasm/plain");

const sockets = [];
globalThis.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    sockets.push(this);
  }
};

const MAP = yard(20).replace(/\.{20}\n$/, "@@@WW...............\n");
const text = (content) => Object.assign(new cc.TextAsset(), { text: content });
const drag = (x, y) => ({
  getUILocation: () => new cc.Vec3(100 + x, 100 + y),
  getUIStartLocation: () => new cc.Vec3(100, 100),
});
const tap = (x, y) => cc.input.emit("touch-end", { getLocation: () => ({ x, y }) });
const find = (node, Kind) =>
  node.components.find((part) => part instanceof Kind) ?? node.children.map((child) => find(child, Kind)).find(Boolean);

async function stage(t, ...flags) {
  const [folder, root] = [temporaryFolder(t), new cc.Node()];
  t.after(() => root.destroy());
  writeFileSync(join(folder, "yard.map"), MAP);
  writeFileSync(join(folder, "cave.map"), yard(6));
  const url = await startWebServer(
    t,
    "--map",
    join(folder, "yard.map"),
    "--dungeon",
    join(folder, "cave.map"),
    ...flags,
  );
  const play = (check) => until(check, () => cc.frame(root));
  const join3D = () => {
    const node = new cc.Node();
    root.addChild(node);
    const settings = { url, maps: [text(MAP)], prefabs: [new cc.Prefab()], is3D: true, unitScale: 0.01 };
    return listen(Object.assign(node.addComponent(Surefoot), settings));
  };
  return { root, url, play, join3D };
}

function listen(surefoot) {
  const events = [];
  surefoot.node.on(Surefoot.EVENT, (event) => events.push(event));
  return Object.assign(surefoot, { of: (type) => events.filter((event) => event.type === type) });
}

test("the 2D sample draws the map, walks to a tap, and steers", async (t) => {
  const { root, url, play } = await stage(t, "--npcs", "5");
  root.addComponent(cc.Canvas);
  Object.assign(root.addComponent(Sample), { url, map: text(MAP) });
  await play(() => find(root, Surefoot)?.heroNode);
  const surefoot = listen(find(root, Surefoot));
  const { client, heroNode: hero } = surefoot;
  assert.deepEqual(find(root, cc.Graphics).rectangles, [
    [0, -600, 90, 30],
    [90, -600, 60, 30],
  ]);
  assert.equal(surefoot.node.children.length, 1 + 6);

  const origin = surefoot.node.worldPosition;
  tap(origin.x + 300, origin.y - 240);
  await play(() => hero.scale.x > 1);
  assert.deepEqual([client.ownPose().position, hero.position], [{ x: 1000, y: 0, z: 800 }, new cc.Vec3(300, -240, 0)]);
  assert.deepEqual(hero.worldPosition, new cc.Vec3());

  const stick = find(root, Joystick);
  stick.node.emit("touch-move", drag(0, 200));
  await play(() => client.ownPose().position.z < 600);
  assert.deepEqual([Math.round(hero.position.x), Math.round(hero.angle), stick.knob.position.y], [300, 90, 70]);
  stick.node.emit("touch-end");
  await play(() => client.observedPose().speed === 0 && hero.scale.x === 1);
  assert.deepEqual([surefoot.of("refused"), cc.errors], [[], []]);
});

test("in 3D, two players see each other come, move and go", async (t) => {
  const { root, play, join3D } = await stage(t);
  const [me, you] = [join3D(), join3D()];
  Object.assign(root.addComponent(ClickToMove), { surefoot: me, camera: new cc.Camera() });
  const states = new Set();
  you.onPose = (_, pose) => states.add(`${pose.role} ${pose.speed > 0}`);
  await play(() => me.heroNode && you.node.children.length === 2);
  const seen = you.nodeOf(me.client.ownPose().unit);
  tap(4, 12);
  await play(() => Math.hypot(seen.position.x - 4, seen.position.z - 12) < 0.01 && me.of("arrived").length > 0);

  // The camera has turned to look along +x, so that is up.
  const stick = Object.assign(root.addComponent(Joystick), { surefoot: me, view: { right: new cc.Vec3(0, 0, 1) } });
  root.emit("touch-move", drag(0, 50));
  await play(() => seen.position.x > 6);
  assert.deepEqual([Math.round(seen.position.z), Math.round(seen.eulerAngles.y)], [12, 90]);
  assert.ok(states.has("null true") && states.has("hero false"));

  stick.surefoot = null;
  me.node.destroy();
  await play(() => you.node.children.length === 1);
  assert.deepEqual([seen.isValid, me.client, cc.errors], [false, null, []]);
});

test("in the background it lets go of the stick, stays alive with no frames, and resumes on a new socket", async (t) => {
  const settings = join(temporaryFolder(t), "server.toml");
  writeFileSync(settings, "[server.limits]\nsilence_ms = 5000");
  const { root, play, join3D } = await stage(t, "--settings", settings);
  const me = join3D();
  Object.assign(root.addComponent(Joystick), { surefoot: me });
  await play(() => me.heroNode);
  const [hero, count] = [me.heroNode, sockets.length];
  root.emit("touch-move", drag(hero.position.x < 10 ? 50 : -50, 0));
  await play(() => me.client.ownPose().speed > 0);

  cc.game.emit(cc.Game.EVENT_HIDE);
  const [hiddenAt, from] = [Date.now(), me.client.ownPose().position.x];
  await until(() => Date.now() > hiddenAt + 6500);
  assert.deepEqual([me.state, sockets.length], ["joined", count]);
  assert.ok(Math.abs(me.client.observedPose().position.x - from) < 300);

  sockets.at(-1).terminate();
  await until(() => me.state === "waiting");
  cc.game.emit(cc.Game.EVENT_SHOW);
  cc.frame(root);
  assert.equal(sockets.length, count + 1);
  await play(() => me.of("spawned").length === 2);
  assert.deepEqual([me.of("welcome")[1].resumed, me.heroNode === hero, me.client.ownPose().speed], [true, true, 0]);
});

test("another scene's map is loaded on the way in, and one that cannot be is reported", async (t) => {
  const { play, join3D } = await stage(t);
  const me = join3D();
  const wish = (words) => me.client.sendGame(new TextEncoder().encode(words));
  await play(() => me.heroNode);
  me.loadMap = () => new Promise((resolve) => setTimeout(resolve, 200, Grid.parse(yard(6))));
  wish("dungeon");
  await play(() => me.of("spawned").length === 2);
  me.travelTo(new cc.Vec3(50, 0, 50));
  await play(() => me.of("arrived").length > 0);
  assert.ok(me.heroNode.position.x < 6 && me.of("wrong_map").length === 0);

  me.loadMap = () => Promise.reject(new Error("no such bundle"));
  wish("scene 0");
  await play(() => me.state === "ended");
  assert.deepEqual([cc.errors.splice(0).map(String), me.node.children], [["Error: no such bundle"], []]);

  Object.assign(join3D(), { maps: [] });
  await play(() => cc.errors.length > 0);
  assert.match(cc.errors.pop().message, /`maps` needs a grid/);
});

test("a wrong map is warned of, and leaving is not", async (t) => {
  const { play, join3D } = await stage(t);
  cc.warnings.length = 0;
  const me = join3D();
  await play(() => me.heroNode);
  me.disconnect();
  join3D().cellSize = 50;
  await play(() => cc.warnings.length > 0);
  assert.match(cc.warnings.join("\n"), /^Surefoot has no connection to ws:\S+ the server has another map$/);
});

test("a listener may disconnect", async (t) => {
  const { play, join3D } = await stage(t);
  const me = join3D();
  me.node.on(Surefoot.EVENT, ({ type }) => type === "spawned" && me.disconnect());
  await play(() => me.of("spawned").length > 0);
  await play(() => me.state === "ended");
  assert.deepEqual([me.node.children, cc.errors], [[], []]);
});
