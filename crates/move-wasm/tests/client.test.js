// The table, the connection, and changes of scene, against the real server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Client, Connection, Grid, initSync, Mesh, PoseTable } from "move-wasm";
import WebSocket from "ws";
import { file, required, startServer, startWebServer, temporaryFolder, town, until, yard } from "./harness.js";

initSync({ module: readFileSync(file("../dist/move_wasm_bg.wasm")) });

function player(t, url, client = new Client(Grid.parse(town), { travelNear: true })) {
  const [sockets, events] = [[], []];
  const connection = new Connection(client, {
    open: () => sockets[sockets.push(new WebSocket(url)) - 1],
    now: () => performance.now(),
    onEvent: (event) => events.push(event),
    retryFirstMs: 20,
  });
  t.after(() => connection.leave());
  const of = (type) => events.filter((event) => event.type === type);
  return { client, connection, sockets, of, until: (check) => until(check, () => connection.update()) };
}

test("the table agrees with poses() in every field, and a steady frame makes no garbage", async (t) => {
  const { port } = await startServer(t, "playground", "--page", file("../build/page"), "--web", "127.0.0.1:0");
  const me = player(t, `ws://127.0.0.1:${port}/ws`);
  const [{ client }, table, variety] = [me, new PoseTable(), new Set()];
  await me.until(() => client.ownPose());
  const wishes = ["mount", "knockback", "root"];
  let frame = 0;
  await me.until(() => {
    if (frame % 60 === 30) client.sendGame(new TextEncoder().encode(wishes[((frame - 30) / 60) % 3]));
    if (frame === 0) client.passThrough(-5);
    table.read(client);
    assert.equal(table.count, client.poses().length);
    for (let index = 0; index < table.count; index++) {
      const row = table.at(index);
      const { position, facing, speed, gait, faces, ...rest } = client.pose(row.unit);
      assert.ok(Math.hypot(row.x - position.x, row.y - position.y, row.z - position.z) < 1);
      assert.ok(Math.abs(row.speed - speed) < 1 && (faces || Math.cos(row.facing - facing) > 0.999));
      for (const [name, value] of Object.entries({ ...rest, ...gait })) {
        assert.equal(row[name], value, name);
        if (value) variety.add(name);
      }
      assert.equal(row.role, row.unit === client.ownPose().unit ? "hero" : null);
      const first = [row.slot, row.generation, row.tag, row.x, row.y, row.z, row.facing, row.speed];
      assert.deepEqual([...table.numbers.subarray(index * table.stride, index * table.stride + 8)], first);
    }
    return ++frame > 240 && ["flight", "hold", "mount", "passThrough", "wandering"].every((name) => variety.has(name));
  });
  assert.throws(() => table.at(table.count), /there is no row/);
  assert.equal(client.pose("nobody"), undefined);

  setFlagsFromString("--expose-gc");
  const bytesPerFrame = (draw) => {
    let least = Infinity;
    // The least of many rounds, since the JIT needs some, and a collection spoils one.
    for (let round = 0; round < 40; round++) {
      runInNewContext("gc")();
      const before = process.memoryUsage().heapUsed;
      for (let count = 0; count < 100; count++) {
        client.advanceTo(Math.ceil(client.nowMs) + 1);
        while (client.pollEvent());
        client.pollBytes();
        draw();
      }
      const grown = process.memoryUsage().heapUsed - before;
      if (grown >= 0) least = Math.min(least, grown / 100);
    }
    return least;
  };
  const [lean, wasteful] = [bytesPerFrame(() => table.read(client)), bytesPerFrame(() => client.poses())];
  t.diagnostic(`bytes a frame with ${table.count} units: ${lean}, and ${wasteful} with poses()`);
  assert.ok(lean < 64 && wasteful > 1000, `${lean} and ${wasteful}`);
});

test("a lost connection resumes, and so does a new client with the session key", async (t) => {
  const url = await startWebServer(t);
  const first = player(t, url);
  await first.until(() => first.client.ownPose());
  const { unit, position } = first.client.ownPose();
  first.client.travel(position.x + 900, position.z);
  assert.notDeepEqual(first.client.predictedPosition(first.client.nowMs + 300), position);
  first.sockets[0].terminate();
  await first.until(() => first.of("arrived").length > 0 && first.of("spawned").length > 1);
  assert.deepEqual([first.of("welcome")[1].resumed, first.client.ownPose().unit], [true, unit]);
  assert.ok(first.client.isJoined && first.client.serverNowMs > 0);

  const second = player(t, url, new Client(Grid.parse(town), { sessionKey: first.client.sessionKey }));
  await second.until(() => second.client.ownPose()?.unit === unit);
  await first.until(() => first.connection.state === "ended");
  assert.match(first.connection.trouble, /^replaced/);
  second.sockets[0].terminate();
  await second.until(() => second.of("spawned").length > 1);
  assert.equal(second.client.ownPose().unit, unit);
});

test("a wrong token ends it, until there is a new one", async (t) => {
  const me = player(t, await startWebServer(t, "--token", "sesame"));
  await me.until(() => me.connection.state === "ended");
  assert.match(me.connection.trouble, /^wrong_token/);
  me.client.setToken("sesame");
  me.connection.reconnect();
  await me.until(() => me.connection.state === "joined");
  assert.equal(me.sockets.length, 2);
});

test("it backs off, and gives up a socket that is silent or talks nonsense", () => {
  let now = 0;
  const sockets = [];
  const open = () => sockets[sockets.push({ at: now, send() {}, close() {} }) - 1];
  const connection = new Connection(new Client(Grid.parse(yard(2))), { open, now: () => now });
  const nextSocket = () => {
    for (const count = sockets.length; sockets.length === count; now += 10) connection.update();
    return sockets.at(-1);
  };
  const silent = nextSocket();
  const wait = nextSocket().at - silent.at;
  assert.ok(wait > 15_000 && wait < 15_600 && connection.trouble === "the server is silent", `${wait}`);
  silent.onclose();
  connection.update();
  assert.equal(connection.state, "connecting");

  for (const [longest, data] of [1000, 2000, 4000, 8000, 8000].map((span, index) => [span, index ? "hi" : null])) {
    const socket = sockets.at(-1);
    socket.onopen();
    socket.onmessage({ data: data ?? Uint8Array.of(255, 255, 255, 255, 255, 255).buffer });
    const waited = nextSocket().at - socket.at;
    assert.ok(waited >= longest / 2 && waited <= longest + 30, `${waited} of ${longest}`);
    assert.match(connection.trouble, data ? /it is text/ : /length of a frame/);
  }
  assert.throws(
    () => new Connection(connection.client, { open, now: () => now, silenceMs: NaN }),
    /`silenceMs` is NaN/,
  );
});

test("from a mesh to a scene with a grid and back, it waits for each map", async (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, "cave.map"), yard(8));
  const url = await startWebServer(t, "--map", "courtyard", "--dungeon", join(folder, "cave.map"));
  const mesh = Mesh.fromBytes(execFileSync(required("SUREFOOT_HARNESS"), ["map", "courtyard"]));
  const me = player(t, url, Client.onMesh(mesh, { awaitMaps: true, travelNear: true }));
  const { client } = me;
  const ways = [
    ["dungeon", () => client.setGrid(Grid.parse(yard(8)))],
    ["scene 0", () => client.setMesh(mesh)],
  ];
  await me.until(() => client.ownPose());
  const { area } = mesh.polygons()[0];
  client.setOpen(area, false);
  assert.equal(client.isOpen(area), false);
  client.setOpen(area, true);
  for (const [index, [wish, setMap]] of ways.entries()) {
    client.sendGame(new TextEncoder().encode(wish));
    await me.until(() => client.awaitedScene !== undefined);
    // The first time, the connection is lost too while the map loads.
    if (index === 0) me.sockets[0].terminate();
    const end = performance.now() + 400;
    await me.until(() => performance.now() > end && me.connection.state === "joined");
    assert.equal(me.of("spawned").length, index + 1);
    setMap();
    await me.until(() => me.of("spawned").length === index + 2);
    const { x, y, z } = client.ownPose().position;
    client.travelTo({ x: x + 150, y, z: z + 150 });
    await me.until(() => me.of("arrived").length === index + 1);
  }
  assert.deepEqual([...me.of("wrong_map"), ...me.of("refused")], []);
});
