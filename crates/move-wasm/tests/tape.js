// Plays a list of calls on a client of either build, and hashes all that comes out.
// As a program, it plays live with the plain build, and prints its tape: `node --jitless tape.js PORT MAP`.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { seeded } from "./seeded.js";

export class Player {
  hash = createHash("sha256");
  tape = [];
  events = [];

  constructor({ Client, Grid }, map) {
    this.client = new Client(Grid.parse(map), { travelNear: true, brake: true });
  }

  call(name, ...args) {
    this.tape.push([name, ...args]);
    let result;
    try {
      result = this.client[name](...args.map((arg) => (Array.isArray(arg) ? Uint8Array.from(arg) : arg)));
    } catch (error) {
      result = error.message;
    }
    if (name === "drainEvents") this.events.push(...result.map((event) => event.type));
    this.hash.update(JSON.stringify([name, result]));
    return result;
  }
}

async function playLive(port, map) {
  const player = new Player(await import("move-wasm/plain"), map);
  const [socket, random] = [connect({ host: "127.0.0.1", port, noDelay: true }), seeded(7)];
  socket.on("data", (bytes) => {
    player.call("advanceTo", performance.now());
    player.call("handleBytes", [...bytes]);
  });
  player.call("join");
  const near = (at) => at + 1600 * (random() - 0.5);
  const inputs = [
    ({ x, z }) => player.call("travel", near(x), near(z)),
    () => player.call("steer", 7 * random()),
    () => player.call("jump"),
    () => player.call("keepFacing", 7 * random()),
    () => player.call("steer", 7 * random()),
    () => player.call("stopFacing"),
  ];
  let pose;
  for (let frame = 0, played = 0; frame < 3000 && played < 500; frame++) {
    await sleep(16);
    player.call("advanceTo", performance.now());
    pose = player.call("ownPose");
    if (pose && played++ % 20 === 0) {
      if (played < 400) inputs[((played - 1) / 20) % inputs.length](pose.position);
      else player.call("stop");
    }
    if (frame % 50 === 0) player.call("poses");
    player.call("drainEvents");
    socket.write(player.call("pollBytes") ?? "");
  }
  const observed = player.call("observedPose");
  socket.destroy();
  const { tape, events, hash } = player;
  return { tape, events, hash: hash.digest("hex"), pose, observed, hasWebAssembly: "WebAssembly" in globalThis };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(JSON.stringify(await playLive(Number(process.argv[2]), readFileSync(process.argv[3], "utf8"))));
}
