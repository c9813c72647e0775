import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Animation, Client, Grid, initSync, Mesh, sampleCurve } from "move-wasm";
import { file, required, startServer, temporaryFolder } from "./harness.js";

const field = () => Grid.fromCells(2, 2, Uint8Array.of(0, 1, 2, 0));
initSync({ module: readFileSync(file("../dist/move_wasm_bg.wasm")) });

test("a new project installs the archive, type-checks the docs, and walks on the real server", async (t) => {
  const cwd = temporaryFolder(t);
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", required("SUREFOOT_PACKAGE"));

  const examples = [
    ...readFileSync(join(cwd, "node_modules/move-wasm/README.md"), "utf8").matchAll(/```ts\n(.*?)```/gs),
  ];
  assert.ok(examples.length > 0);
  examples.forEach(([, code], index) => writeFileSync(join(cwd, `${index}.ts`), code));
  const flags = "--noEmit --strict --module nodenext --target esnext".split(" ");
  run(
    process.execPath,
    file("../node_modules/typescript/bin/tsc"),
    ...flags,
    ...examples.map((_, index) => `${index}.ts`),
  );

  // As Creator resolves modules, with the scripts where its users put them.
  cpSync(join(cwd, "node_modules/move-wasm/cocos"), join(cwd, "assets"), { recursive: true });
  const guide = [...readFileSync(file("../../../docs/cocos.md"), "utf8").matchAll(/```ts\n(.*?)```/gs)];
  guide.forEach(([, code], index) => writeFileSync(join(cwd, `assets/${index}.ts`), code));
  const creator = "--noEmit --strict --target es2017 --moduleResolution node --experimentalDecorators --skipLibCheck";
  const types = ["--types", file("../node_modules/@cocos/creator-types/engine")];
  run(
    process.execPath,
    file("../node_modules/typescript/bin/tsc"),
    ...creator.split(" "),
    ...types,
    "assets/sample/Sample.ts",
    ...guide.map((_, index) => `assets/${index}.ts`),
  );

  const { port } = await startServer(t, "serve", "--listen", "127.0.0.1:0", "--npcs", "50");
  copyFileSync(join(cwd, "node_modules/move-wasm/examples/walk.js"), join(cwd, "walk.js"));
  const output = run(process.execPath, "walk.js", port, file("../../server-harness/assets/town.map"));
  const [from, to] = [/from (\d+), (\d+)/.exec(output), /arrived at (\d+), (\d+), and the server agrees/.exec(output)];
  assert.ok(Math.abs(Math.hypot(to[1] - from[1], to[2] - from[2]) - 600) < 2, output);
});

test("a grid has the cells that it was given, and walls around them", () => {
  const grid = field();
  const cells = [
    [0, 0],
    [1, 0],
    [0, 1],
    [2, 0],
    [-1, 0],
  ];
  assert.deepEqual(
    cells.map((cell) => grid.surface(...cell)),
    ["ground", "wall", "water", "wall", "wall"],
  );
});

test("bad input throws an error that names it, and the client stays usable", () => {
  const client = new Client(field());
  const cases = [
    [() => Grid.parse("type octile\nheight two"), /line 2/],
    [() => Grid.fromCells(2, 2, Uint8Array.of(0)), /`cells` has 1 bytes for 2 × 2/],
    [() => Grid.fromCells(1, 1, Uint8Array.of(9)), /`cells\[0\]` is 9/],
    [() => Grid.fromCells(-1, 1, Uint8Array.of(0)), /`columns` is -1/],
    [() => new Client(field(), { blendMS: 1 }), /`options`: unknown field `blendMS`/],
    [() => new Client(field(), { blendOwnMs: -1 }), /`blendOwnMs` is -1/],
    [() => new Client(field(), { token: "x".repeat(2049) }), /`token` has 2049 bytes/],
    [() => new Client(field(), { sessionKey: "abc" }), /`sessionKey` is not 32 hex digits/],
    [() => client.setToken("é".repeat(1025)), /`token` has 2050 bytes/],
    [() => client.setOpen(1, true), /no area 1/],
    [() => client.jumpOnto({ x: 0 }, 500, 100), /`goal`: missing field `y`/],
    [() => client.predictedPosition(-1), /`atMs` is -1/],
    [() => client.advanceTo(NaN), /`nowMs` is NaN/],
    [() => client.travel(0, 2e9), /`z` is 2000000000/],
    [() => client.travel(50, 50), /controls no hero/],
    [() => client.steer(Infinity), /`heading` is inf/],
    [() => client.keepFacing(1), /controls no hero/],
    [() => client.keepFacing("7"), /unit 7 is not in view/],
    [() => client.keepFacing({}), /`target` must be a heading or a unit/],
    [() => client.stopFacing(), /controls no hero/],
    [() => new Client(field(), { travelNear: 1 }), /`options`: .*expected a boolean/],
    [() => client.stop("dragon"), /`role`: unknown variant `dragon`/],
    [() => client.setGait(), /`parts` is not plain data/],
    [() => client.setSurface(5, 5, "wall"), /\(5, 5\)/],
    [() => client.sendGame(Uint8Array.of(1)), /before the welcome/],
    [() => client.handleBytes(Uint8Array.of(255, 255, 255, 255, 255, 255)), /length of a frame/],
    [() => new Animation({ sequence: [{ delay: -1 }] }), /sequence\[0\]/],
    [() => sampleCurve("linear", 1), /`count` is 1/],
  ];
  for (const [act, message] of cases) assert.throws(act, { message });
  client.join();
  assert.ok(client.pollBytes().length > 0);
  client.handleBytes(Uint8Array.of(0));
  assert.deepEqual([client.pollBytes(), client.poses(), client.ownPose()], [undefined, [], undefined]);
});

test("an animation is in the same place at any frame rate", () => {
  const start = { ease: { curve: "quad_in", action: { move_by: { duration: 1, delta: [50, 0] } } } };
  const action = { sequence: [start, { signal: 7 }, { move_by: { duration: 2, delta: [200, 0] } }] };
  for (const step of [1, 7, 333, 1500]) {
    const [animation, signals] = [new Animation(action, { position: [0, 5] }), []];
    for (let at = 0; at < 1500 + step; at += step) signals.push(...animation.advanceTo(Math.min(at, 1500)));
    assert.deepEqual([animation.node().position, signals, animation.durationMs], [[100, 5], [7], 3000]);
  }
  assert.deepEqual([...sampleCurve("quad_in", 3)], [0, 0.25, 1]);
});

test("bytes that are no mesh are refused, and a grid takes an origin and a slope limit that are in range", () => {
  assert.equal(Mesh.isMesh(Uint8Array.of(1, 2, 3)), false);
  assert.throws(() => Mesh.fromBytes(Uint8Array.of(1, 2, 3)), /mesh/);
  const grid = field();
  grid.setOrigin(-500, -500);
  grid.setSlopeLimit(100);
  assert.throws(() => grid.setOrigin(0.5, 0), /`x` is 0.5/);
  const client = new Client(grid);
  assert.equal(client.surface(1, 0), "wall");
  assert.throws(() => client.isOpen(2), /no area 2/);
  assert.throws(() => client.travelTo({ x: 0, z: 0 }), /`goal`: missing field `y`/);
});
