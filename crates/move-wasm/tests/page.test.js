// The playground, as a player at a desk uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY, on, open, play, position, sees, serve, shoot, travel, walksFrom } from "./page.js";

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
  await sees(page, "#notice", /Classic checks only.*one long click/);
  await travel(page, 125, 100);
  await sees(page, "#log .refusal", /too_far/);
  await page.uncheck("#hack");
  assert.ok(await page.isHidden("#notice"));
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
  await sees(page, "#log", "Slowed");
  await page.click("#effects >> text=Haste");
  await sees(page, "#log", "Hastened");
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

test("the gallery's frame rate changes no position", async (t) => {
  const page = await play(t, (await serve(t)).port);
  await page.click("#show-gallery");
  await sees(page, "#compared", /^([5-9]\d|\d{3,})$/);
  await page.fill("#rate", "13");
  await sees(page, "#compared", /\d{3,}/);
  await shoot(page, "gallery");
  assert.equal(await page.textContent("#differed"), "0");
});

test("the bar shows the gait that the hero has", async (t) => {
  const { port, stop } = await serve(t, 0, ...EMPTY);
  const page = await play(t, port);
  const chosen = "#gaits [aria-pressed=true]";
  await page.click("#gaits >> text=Walk");
  await sees(page, chosen, "Walk");

  await page.fill("#delay", "300");
  await page.click("#gaits >> text=Gallop");
  await page.click("#gaits >> text=Sprint");
  // Its answer comes after those to the two before it.
  await page.click("#effects >> text=Haste");
  await sees(page, "#log", "Hastened");
  await travel(page, 125, 100);
  await sees(page, "#speed", /^800$/);
  assert.deepEqual(
    [await page.textContent(chosen), await page.getAttribute("#ride", "aria-pressed")],
    ["Sprint", "false"],
  );

  await stop();
  await sees(page, "#connection", "Offline");
  await page.click("#gaits >> text=Gallop");
  await sees(page, "#toast", "There is no connection.");
  assert.equal(await page.textContent(chosen), "Sprint");
});

test("a rider who clicks water is told to dismount, on a grid and on a mesh", async (t) => {
  for (const [flags, water] of [
    [[], [68 / 128, 55 / 128]],
    [
      ["--map", "courtyard"],
      [28 / 60, 47 / 60],
    ],
  ]) {
    const page = await play(t, (await serve(t, 0, ...flags, ...EMPTY)).port);
    await page.click("#ride");
    await page.locator("#ride[aria-pressed=true]").waitFor();
    await page.mouse.click(...(await on(page, "#minimap", ...water)));
    await sees(page, "#toast", /dismount/);
    await page.close();
  }
});

test("the keyboard reaches the map, and steers wherever the focus is but on a slider", async (t) => {
  const page = await play(t, (await serve(t, 0, ...EMPTY)).port);
  const focused = [];
  for (const key of ["ArrowRight", "ArrowLeft", "ArrowRight", "ArrowLeft"]) {
    await page.keyboard.press("Tab");
    focused.push(await page.evaluate(() => document.activeElement.id));
    await page.keyboard.down(key);
    await sees(page, "#speed", /^600$/);
    await page.keyboard.up(key);
    await sees(page, "#speed", /^0$/);
  }
  assert.ok(focused.includes("world"), `the focus went to ${focused}`);

  await page.focus("#delay");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.textContent("#delay-value"), "50 ms");
});
