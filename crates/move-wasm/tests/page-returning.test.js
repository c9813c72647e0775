// The playground, when its player joins, or comes back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY, on, open, PHONE, play, position, sees, serve, shoot, travel, walksFrom } from "./page.js";

test("tabs see each other, a cut link resumes, and a restarted server is joined again", async (t) => {
  const { port, stop } = await serve(t, 0, ...EMPTY);
  const page = await play(t, port);
  const other = await play(t, port, PHONE);
  await sees(page, "#in-view", /^1 /);
  await other.close();

  const start = await position(page);
  await page.mouse.click(...(await on(page, "#world", 0.6, 0.5)));
  const before = await walksFrom(page, start);
  await page.click("#drop");
  await sees(page, "#banner", "Connection lost");
  await sees(page, "#connection", "Connected");
  await page.mouse.click(...(await on(page, "#world", 0.6, 0.5)));
  const [x] = await walksFrom(page, before);
  assert.ok(x > before[0] + 300, `went from ${before[0]} to ${x}, so it did not set off from where it was`);
  assert.ok(await page.isHidden("#notice"));

  await stop();
  await sees(page, "#banner", "Connection lost");
  await shoot(page, "lost");
  await serve(t, port);
  await sees(page, "#position", new RegExp(`^${start.join(", ")}$`));
  await sees(page, "#notice", /new hero.*restarted/);
  await page.click("#dismiss");
  assert.ok(await page.isHidden("#notice"));
});

test("a server with a token turns away a page without it", async (t) => {
  const { port } = await serve(t, 0, "--token", "open sesame");
  await sees(await open(t, port), "#banner", /token(?!.*Reconnecting)/);
  await play(t, port, PHONE, "#token=open%20sesame");
  await sees(await open(t, port, PHONE, "#token=100%"), "#banner", /token(?!.*Reconnecting)/);
  await play(t, (await serve(t, 0, "--token", "a+b&100%")).port, PHONE, "#token=a+b&100%");
});

test("a frozen server keeps the hero, and does not pull it back", async (t) => {
  const { port, freeze } = await serve(t, 0, ...EMPTY);
  const page = await play(t, port);
  await page.click("#gaits >> text=Gallop");
  await page.locator("#ride[aria-pressed=true]").waitFor();
  await travel(page, 125, 100);
  await sees(page, "#ghost-speed", /^1200$/);
  // Longer than the page waits for a silent socket.
  await Promise.all([freeze(17_000), sees(page, "#connection", "Offline")]);
  await sees(page, "#connection", "Connected");
  await sees(page, "#position", /^12[45]\d\d, /);
  assert.equal(await page.getAttribute("#ride", "aria-pressed"), "true");
  assert.deepEqual([await page.isHidden("#notice"), await page.textContent("#pull-backs")], [true, "0"]);
});

test("a reload keeps the hero, the settings and the view", async (t) => {
  const page = await play(t, (await serve(t, 0, ...EMPTY)).port);
  const start = await position(page);
  await page.click("#presets >> text=Classic");
  await page.click("#gaits >> text=Sprint");
  await page.fill("#delay", "120");
  await page.mouse.click(...(await on(page, "#world", 0.75, 0.5)));
  const away = await walksFrom(page, start);
  await page.click("#show-gallery");
  await page.fill("#rate", "13");

  await page.reload();
  await page.waitForSelector("#gallery");
  assert.equal(await page.textContent("#rate-value"), "13 fps");
  await page.click("#show-play");
  await sees(page, "#position", /\d/);
  assert.deepEqual(await position(page), away);
  assert.deepEqual(await page.locator(".segments [aria-pressed=true]").allTextContents(), ["Sprint", "Classic"]);
  assert.deepEqual([await page.textContent("#delay-value"), await page.isHidden("#notice")], ["120 ms", true]);
  assert.equal(await page.evaluate(() => sessionStorage.getItem("surefoot.key")), null);
});
