// Times a frame with 50 moving units in view: `cargo xtask npm --bench`.
// It records what a real server sends to a player who steers, and plays that to each build in a process of its own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Grid } from "move-wasm/plain";

const HARNESS = process.env.SUREFOOT_HARNESS ?? "server-harness";
const FOLDER = "build/bench";
const FRAMES = 900;
/** Small enough for every unit to be in view. */
const SIDE = 22;
const CROWDS = [
  // Each wanderer rests for part of the time.
  { name: "wanderers", npcs: 110, bots: 0 },
  { name: "players", npcs: 12, bots: 60 },
];

/** @param {number} row */
function mapRow(row) {
  return Array.from({ length: SIDE }, (_, column) => (row % 6 === 3 && column % 6 === 3 ? "@" : ".")).join("");
}

/**
 * @param {string} map
 * @param {{ npcs: number, bots: number }} crowd
 * @returns {Promise<import("./replay.js").Frame[]>}
 */
async function record(map, { npcs, bots }) {
  const common = ["--map", `${FOLDER}/yard.map`, "--seconds", "60", "--log", "off"];
  const server = spawn(HARNESS, ["serve", "--listen", "127.0.0.1:0", "--npcs", String(npcs), ...common]);
  const address = String((await once(createInterface(server.stdout), "line"))[0]).replace("listening on ", "");
  const players = bots ? spawn(HARNESS, ["bots", "--server", address, "--bots", String(bots), ...common]) : undefined;
  const client = new Client(Grid.parse(map));
  const socket = connect({ host: "127.0.0.1", port: Number(address.split(":")[1]), noDelay: true });
  /** @type {number[]} */
  const received = [];
  socket.on("data", (bytes) => received.push(...bytes));
  client.join();
  const [frames, start] = [/** @type {import("./replay.js").Frame[]} */ ([]), performance.now()];
  for (let frame = 0; frame < FRAMES; frame++) {
    await sleep(Math.max(0, start + (frame * 1000) / 60 - performance.now()));
    const [nowMs, bytes] = [performance.now(), received.splice(0)];
    client.advanceTo(nowMs);
    client.handleBytes(Uint8Array.from(bytes));
    const heading = frame % 30 === 0 && client.ownPose() ? frame : undefined;
    if (heading !== undefined) client.steer(heading);
    socket.write(client.pollBytes() ?? "");
    frames.push({ nowMs, bytes, heading });
  }
  socket.destroy();
  for (const child of [players, server]) child?.kill();
  return frames;
}

const map = `type octile\nheight ${SIDE}\nwidth ${SIDE}\nmap\n${Array.from({ length: SIDE }, (_, row) => mapRow(row)).join("\n")}\n`;
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/yard.map`, map);
for (const crowd of CROWDS) {
  const tape = `${FOLDER}/${crowd.name}.json`;
  writeFileSync(tape, JSON.stringify({ map, frames: await record(map, crowd) }));
  console.log(crowd.name);
  execFileSync(process.execPath, ["bench/replay.js", "wasm", tape], { stdio: "inherit" });
  for (const flags of [[], ["--jitless", "--no-expose-wasm"]]) {
    execFileSync(process.execPath, [...flags, "bench/replay.js", "plain", tape], { stdio: "inherit" });
  }
}
