// Drives the playground in a headless browser, against the real server. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browser } from "./browser.js";
import { startServer } from "./harness.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));

const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 390, height: 800 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

const serve = (t, port = 0, ...flags) =>
  startServer(t, "playground", "--page", file("../build/page"), "--web", `127.0.0.1:${port}`, ...flags);
const sees = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();
const position = async (page) => (await page.textContent("#position")).split(", ").map(Number);
const shoot = (page, name) => page.screenshot({ path: file(`../build/screenshots/${name}.png`) });

/** Waits until the hero has left a place, and both it and the server's ghost have stopped. Returns where. */
async function walksFrom(page, place) {
  await page
    .locator("#position")
    .filter({ hasNotText: place.join(", ") })
    .waitFor();
  await sees(page, "#speed", /^0$/);
  await sees(page, "#ghost-speed", /^0$/);
  return position(page);
}

/** Opens the page. The test fails if it throws, breaks its content policy, or asks any other host for anything. */
async function open(t, port, device = DESKTOP, hash = "") {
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

async function play(t, port, device, hash) {
  const page = await open(t, port, device, hash);
  await sees(page, "#position", /\d/);
  return page;
}

/** The place on an element that is this share of its width and height from its corner. */
async function on(page, selector, across, down) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width * across, y + height * down];
}

/** Clicks the small map, where the town is 128 cells wide. */
const travel = async (page, column, row) => page.mouse.click(...(await on(page, "#minimap", column / 128, row / 128)));

test("a click arrives with no correction, and the speed hack is pulled back", async (t) => {
  const page = await play(t, (await serve(t)).port);
  await page.fill("#jitter", "60");
  const [x, z] = await position(page);
  // A quarter of a view of 42 cells.
  await page.mouse.click(...(await on(page, "#world", 0.75, 0.5)));
  const [endX, endZ] = await walksFrom(page, [x, z]);
  assert.ok(Math.abs(endX - x - 1050) < 25 && Math.abs(endZ - z) < 10, `went from ${x}, ${z} to ${endX}, ${endZ}`);
  assert.deepEqual([await page.textContent("#pull-backs"), await page.textContent("#log")], ["0", ""]);
  await shoot(page, "arrived");

  await page.check("#hack");
  await travel(page, 5, 70);
  await sees(page, "#pull-backs", /[1-9]/);
  await sees(page, "#log .refusal", /too_fast.*too early/);
  await shoot(page, "pulled-back");

  await page.click("#presets >> text=Classic");
  await travel(page, 125, 100);
  await sees(page, "#log .refusal", /too_far/);
});

test("under the adaptive rule, a long stall is shown and forgiven", async (t) => {
  const page = await play(t, (await serve(t)).port);
  await page.click("#presets >> text=Adaptive");
  await travel(page, 125, 100);
  await sees(page, "#ghost-speed", /^600$/);
  await page.fill("#stall", "5000");
  await sees(page, "#banner", /stalled/);
  await travel(page, 5, 70);
  await shoot(page, "stalled");
  await page.waitForSelector("#banner", { state: "hidden" });
  await page.fill("#stall", "0");
  assert.equal(await page.textContent("#pull-backs"), "0");
});

test("a hero steers, swims, gallops, and takes the server's effects, and is never refused", async (t) => {
  const page = await play(t, (await serve(t)).port);
  const [x] = await position(page);
  await page.keyboard.down("KeyA");
  await sees(page, "#speed", /^600$/);
  await page.keyboard.press("Space");
  await page.keyboard.up("KeyA");
  await sees(page, "#speed", /^0$/);
  assert.ok((await position(page))[0] < x);

  await travel(page, 68, 55);
  await sees(page, "#speed", /^400$/);
  await shoot(page, "swimming");
  await travel(page, 60, 36);
  await sees(page, "#speed", /^0$/);
  await page.click("text=Gallop");
  await page.locator("#ride[aria-pressed=true]").waitFor();
  await travel(page, 125, 100);
  await sees(page, "#speed", /^1200$/);
  await page.click("#effects >> text=Slow");
  await sees(page, "#ghost-speed", /^600$/);
  await page.click("#effects >> text=Root");
  await sees(page, "#log", "Rooted");
  await page.click("#effects >> text=Knockback");
  await sees(page, "#log", "Knocked back");
  assert.equal(await page.textContent("#pull-backs"), "0");
});

test("wolves come for a visitor, strike, frighten it, and go home, and it is never pulled back", async (t) => {
  const page = await play(t, (await serve(t, 0, "--npcs", "0", "--bots", "0")).port);
  await page.click("#effects >> text=Wolves");
  await sees(page, "#log", "The wolves come for you");
  await sees(page, "#log", "A swipe hits you");
  await shoot(page, "wolves");
  await sees(page, "#log", "A howl frightens you");
  await page.click("#gaits >> text=Sprint");
  const goneHome = page.locator("#log").filter({ hasText: "The wolves go home" });
  // A trap or another blow ends a walk, so it is asked for again.
  for (let tries = 0; tries < 100 && (await goneHome.count()) === 0; tries++) {
    await travel(page, 60, 36);
    await page.waitForTimeout(500);
  }
  assert.deepEqual([await goneHome.count(), await page.textContent("#pull-backs")], [1, "0"]);
});

test("on the courtyard, a hero goes under the bridge, over it and down the drop, and a door stops it", async (t) => {
  const { port } = await serve(t, 0, "--map", "courtyard", "--npcs", "10", "--bots", "0", "--wolves", "0");
  const page = await play(t, port);
  // The courtyard is 60 metres wide.
  const goTo = async (x, z) => {
    const from = await position(page);
    await page.mouse.click(...(await on(page, "#minimap", x / 60, z / 60)));
    await walksFrom(page, from);
    return Number(await page.getAttribute("#position", "data-height"));
  };
  assert.equal(await goTo(27, 16), 0);
  await shoot(page, "under-the-bridge");
  assert.deepEqual([await goTo(10, 16), await goTo(27, 16), await goTo(44, 20)], [400, 400, 400]);
  await shoot(page, "over-the-bridge");
  assert.equal(await goTo(44, 30), 0);
  await sees(page, "#log", "Link");

  await page.click("#door");
  await sees(page, "#log", "Door");
  await sees(await play(t, port), "#log", "Door");
  await page.mouse.click(...(await on(page, "#minimap", 48 / 60, 46 / 60)));
  await sees(page, "#log .refusal", /Not sent.*cannot be reached/);
  assert.equal(await page.textContent("#pull-backs"), "0");
});

test("tabs see each other, a cut link resumes, and a restarted server is joined again", async (t) => {
  const { port, stop } = await serve(t, 0, "--npcs", "0", "--bots", "0", "--wolves", "0");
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

  await stop();
  await sees(page, "#banner", "Connection lost");
  await shoot(page, "lost");
  await serve(t, port);
  await sees(page, "#position", new RegExp(`^${start.join(", ")}$`));
});

test("a server with a token turns away a page without it", async (t) => {
  const { port } = await serve(t, 0, "--token", "open sesame");
  await sees(await open(t, port), "#banner", /token(?!.*Reconnecting)/);
  await play(t, port, PHONE, "#token=open%20sesame");
});

test("text from the network stays text", async (t) => {
  const page = await open(t, (await serve(t)).port);
  const text = Buffer.from("wish: <img src=icon.svg>");
  // A frame with field 5 of ServerMessage, the game's own bytes.
  await page.routeWebSocket("**/ws", (socket) =>
    socket.send(Buffer.from([text.length + 2, (5 << 3) | 2, text.length, ...text])),
  );
  await page.reload();
  await sees(page, "#log", "<img src=icon.svg>");
  assert.equal(await page.locator("#log img").count(), 0);
});

test("a phone taps to walk and drags to steer", async (t) => {
  const page = await play(t, (await serve(t)).port, PHONE);
  const start = await position(page);
  await page.touchscreen.tap(...(await on(page, "#world", 0.9, 0.5)));
  const tapped = await walksFrom(page, start);
  assert.ok(tapped[0] > start[0] + 500);

  const [[x, y], device] = [await on(page, "#world", 0.3, 0.7), await page.context().newCDPSession(page)];
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 50, y }] });
  await sees(page, "#speed", /^600$/);
  await shoot(page, "phone");
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.ok((await walksFrom(page, tapped))[0] > tapped[0]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("the gallery's frame rate changes no position", async (t) => {
  const page = await play(t, (await serve(t)).port);
  await page.click("#show-gallery");
  await sees(page, "#compared", /^([5-9]\d|\d{3,})$/);
  await page.fill("#rate", "13");
  await sees(page, "#compared", /\d{3,}/);
  await shoot(page, "gallery");
  assert.equal(await page.textContent("#differed"), "0");
});
