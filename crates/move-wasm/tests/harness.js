// Starts the real server for a test. `cargo xtask npm --test` builds it and names it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export function required(name) {
  assert.ok(process.env[name], `${name} is not set; run these tests with \`cargo xtask npm --test\``);
  return process.env[name];
}

/** Returns the port that the server printed, and a way to stop it sooner than the test ends. */
export async function startServer(t, ...args) {
  const env = { ...process.env, SUREFOOT_TOKEN: undefined };
  const server = spawn(required("SUREFOOT_HARNESS"), [...args, "--seconds", "300"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const stop = () => (server.kill(), exited);
  t.after(stop);
  for await (const line of createInterface(server.stdout)) return { port: /:(\d+)/.exec(line)[1], stop };
  assert.fail("the server did not start");
}
