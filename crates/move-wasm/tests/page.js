// Drives the playground in a headless browser, against the real server. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { browser } from "./browser.js";
import { file, startServer } from "./harness.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 800 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export const serve = (t, port = 0, ...flags) =>
  startServer(t, "playground", "--page", file("../build/page"), "--web", `127.0.0.1:${port}`, ...flags);
export const sees = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();
export const position = async (page) => (await page.textContent("#position")).split(", ").map(Number);
export const shoot = (page, name) => page.screenshot({ path: file(`../build/screenshots/${name}.png`) });

/** Waits until the hero has left a place, and both it and the server's ghost have stopped. Returns where. */
export async function walksFrom(page, place) {
  await page
    .locator("#position")
    .filter({ hasNotText: place.join(", ") })
    .waitFor();
  await sees(page, "#speed", /^0$/);
  await sees(page, "#ghost-speed", /^0$/);
  return position(page);
}

/** Opens the page. The test fails if it throws, breaks its content policy, or asks any other host for anything. */
export async function open(t, port, device = DESKTOP, hash = "") {
  const [page, faults] = [await browser.newPage(device), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).host === `127.0.0.1:${port}` || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`http://127.0.0.1:${port}/${hash}`);
  return page;
}

export async function play(t, port, device, hash) {
  const page = await open(t, port, device, hash);
  await sees(page, "#position", /\d/);
  return page;
}

/** The place on an element that is this share of its width and height from its corner. */
export async function on(page, selector, across, down) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width * across, y + height * down];
}

/** Clicks the small map, where the town is 128 cells wide. */
export const travel = async (page, column, row) =>
  page.mouse.click(...(await on(page, "#minimap", column / 128, row / 128)));

/** No other unit, so nothing but the test moves the hero. */
export const EMPTY = ["--npcs", "0", "--bots", "0", "--wolves", "0"];

/** Returns a function that puts fingers down, moves them or lifts them. Each is `[x, y, id]`. */
export async function fingers(page) {
  const device = await page.context().newCDPSession(page);
  return (type, ...points) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y, id = 0]) => ({ x, y, id })) });
}
