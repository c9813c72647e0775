// Joins a real server over TCP, walks to a free cell nearby, and leaves: `node walk.js PORT MAP`.

import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { Client, Grid, initSync } from "move-wasm";

const FRAME_MS = 16;
const PATIENCE_MS = 60_000;

const [port, mapFile] = process.argv.slice(2);
if (!port || !mapFile) fail("usage: node walk.js PORT MAP, where MAP is the server's Moving AI map");

initSync({ module: readFileSync(new URL(import.meta.resolve("move-wasm/move_wasm_bg.wasm"))) });
const grid = Grid.parse(readFileSync(mapFile, "utf8"));
const client = new Client(grid, { token: process.env.SUREFOOT_TOKEN ?? "" });
let hasArrived = false;

const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
socket.on("connect", () => {
  client.join();
});
socket.on("data", (bytes) => {
  client.advanceTo(performance.now());
  client.handleBytes(bytes);
});
socket.on("error", (error) => fail(error.message));
const frames = setInterval(frame, FRAME_MS);

function frame() {
  client.advanceTo(performance.now());
  for (const event of client.drainEvents()) {
    if (event.type === "spawned") setOff();
    if (event.type === "arrived") hasArrived = true;
    if (event.type === "refused") fail(`refused: ${event.reason}`);
    if (event.type === "goodbye") fail(`the server said goodbye: ${event.text}`);
  }
  const [mine, servers] = [client.ownPose()?.position, client.observedPose()?.position];
  const isDone = hasArrived && mine && servers && Math.hypot(mine.x - servers.x, mine.z - servers.z) < 1;
  if (isDone) {
    console.log(`arrived at ${mine.x}, ${mine.z}, and the server agrees`);
    client.leave();
    clearInterval(frames);
  }
  const bytes = client.pollBytes();
  if (bytes) socket.write(bytes);
  if (isDone) socket.end();
  else if (performance.now() > PATIENCE_MS) fail("the walk did not end within a minute");
}

/** Tries points on a ring around the hero until one has a route. */
function setOff() {
  const { x, z } = client.ownPose()?.position ?? fail("there is no hero");
  for (let angle = 0; angle < 2 * Math.PI; angle += 0.1) {
    try {
      client.travel(x + 6 * grid.cellSize * Math.sin(angle), z + 6 * grid.cellSize * Math.cos(angle));
      console.log(`walking from ${x}, ${z}`);
      return;
    } catch {
      // A wall, or no way there.
    }
  }
  fail("the hero is walled in");
}

/**
 * @param {string} reason
 * @returns {never}
 */
function fail(reason) {
  console.error(reason);
  process.exit(1);
}
