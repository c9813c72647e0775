// A browser plays over wss, and sees each connection close cleanly. It needs `openssl`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browser } from "./browser.js";
import { startServer } from "./harness.js";

function certificateFlags(t) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout key.pem -out chain.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  return ["--certificate", join(folder, "chain.pem"), "--key", join(folder, "key.pem")];
}

/** Runs in the page. */
function noteSockets() {
  const Plain = WebSocket;
  globalThis.sockets = [];
  globalThis.closes = [];
  globalThis.WebSocket = class extends Plain {
    constructor(address) {
      super(address);
      sockets.push(this);
      this.addEventListener("close", ({ code, wasClean }) => closes.push([new URL(address).protocol, code, wasClean]));
    }
  };
}

test("the playground plays over wss, and both ends close cleanly", async (t) => {
  const built = fileURLToPath(new URL("../build/page", import.meta.url));
  const server = await startServer(t, "playground", "--page", built, "--web", "127.0.0.1:0", ...certificateFlags(t));
  const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  await page.addInitScript(noteSockets);
  await page.goto(`https://127.0.0.1:${server.port}/`);
  await page.locator("#position").filter({ hasText: /\d/ }).waitFor();
  await page.keyboard.down("ArrowLeft");
  await page.locator("#ghost-speed").filter({ hasText: /[1-9]/ }).waitFor();
  await page.keyboard.up("ArrowLeft");

  const until = async (check) => {
    for (let tries = 0; !(await page.evaluate(check)); tries++) {
      assert.ok(tries < 600, `waited a minute for ${check}`);
      await page.waitForTimeout(100);
    }
  };
  await page.evaluate(() => sockets[0].close(1000));
  await until(() => sockets[1]?.readyState === WebSocket.OPEN);
  await server.stop();
  await until(() => closes.length >= 2);
  assert.deepEqual((await page.evaluate(() => closes)).slice(0, 2), [
    ["wss:", 1000, true],
    ["wss:", 1001, true],
  ]);
});
