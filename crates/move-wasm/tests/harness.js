// Starts the real server for a test. `cargo xtask npm --test` builds it and names it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const file = (path) => fileURLToPath(new URL(path, import.meta.url));
export const town = readFileSync(file("../../server-harness/assets/town.map"), "utf8");

/** A map with no wall. */
export const yard = (side) =>
  `type octile\nheight ${side}\nwidth ${side}\nmap\n${`${".".repeat(side)}\n`.repeat(side)}`;

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "move-wasm-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs frames until something holds, for a minute at most. */
export async function until(check, frame = () => {}) {
  for (const start = Date.now(); frame(), !check(); await sleep(16)) {
    assert.ok(Date.now() - start < 60_000, `waited a minute for ${check}`);
  }
}

export function required(name) {
  assert.ok(process.env[name], `${name} is not set; run these tests with \`cargo xtask npm --test\``);
  return process.env[name];
}

/** Returns the port that the server printed, a way to stop it sooner than the test ends, and one to freeze it. */
export async function startServer(t, ...args) {
  const env = { ...process.env, SUREFOOT_TOKEN: undefined };
  const server = spawn(required("SUREFOOT_HARNESS"), [...args, "--seconds", "300"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const stop = () => (server.kill("SIGCONT"), server.kill(), exited);
  const freeze = (ms) => (server.kill("SIGSTOP"), sleep(ms).then(() => server.kill("SIGCONT")));
  t.after(stop);
  const isWeb = args[0] === "serve" && args.includes("--web");
  for await (const line of createInterface(server.stdout)) {
    if (!isWeb || line.includes("ws://")) return { port: /:(\d+)/.exec(line)[1], stop, freeze };
  }
  assert.fail("the server did not start");
}

/** Returns its WebSocket address. */
export async function startWebServer(t, ...args) {
  const { port } = await startServer(
    t,
    "serve",
    "--listen",
    "127.0.0.1:0",
    "--web",
    "127.0.0.1:0",
    "--log",
    "off",
    ...args,
  );
  return `ws://127.0.0.1:${port}/ws`;
}
