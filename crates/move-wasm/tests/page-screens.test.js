// The playground under fingers, and on small screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { EMPTY, fingers, on, PHONE, play, position, sees, serve, shoot, travel, walksFrom } from "./page.js";

const phone = (width, height) => ({ ...PHONE, viewport: { width, height } });

test("a phone taps to walk and drags to steer", async (t) => {
  const page = await play(t, (await serve(t)).port, PHONE);
  const start = await position(page);
  await page.touchscreen.tap(...(await on(page, "#world", 0.9, 0.5)));
  const tapped = await walksFrom(page, start);
  assert.ok(tapped[0] > start[0] + 500);

  const [[x, y], touch] = [await on(page, "#world", 0.3, 0.7), await fingers(page)];
  await touch("touchStart", [x, y]);
  await touch("touchMove", [x + 50, y]);
  await sees(page, "#speed", /^600$/);
  await shoot(page, "phone");
  await touch("touchEnd");
  assert.ok((await walksFrom(page, tapped))[0] > tapped[0]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("one finger steers, and another presses Sprint", async (t) => {
  const page = await play(t, (await serve(t, 0, ...EMPTY)).port, PHONE);
  const [[x, y], touch] = [await on(page, "#world", 0.3, 0.5), await fingers(page)];
  const sprint = [...(await on(page, "#gaits >> text=Sprint", 0.5, 0.5)), 1];
  await touch("touchStart", [x, y]);
  await touch("touchMove", [x + 50, y]);
  await touch("touchStart", [x + 50, y], sprint);
  await touch("touchEnd", sprint);
  await sees(page, "#speed", /^800$/);
});

test("a swipe that begins on a slider only scrolls, and a tap or a drag along it still sets it", async (t) => {
  const page = await play(t, (await serve(t, 0, ...EMPTY)).port, PHONE);
  const touch = await fingers(page);
  const swipe = async (share, right, down) => {
    await page.locator("#delay").scrollIntoViewIfNeeded();
    const [x, y] = await on(page, "#delay", share, 0.5);
    await touch("touchStart", [x, y]);
    for (let step = 1; step <= 10; step++) await touch("touchMove", [x + (right * step) / 10, y + (down * step) / 10]);
    // A finger that rests before it lifts does not fling the panel on.
    await page.waitForTimeout(200);
    await touch("touchEnd");
  };
  await swipe(0.5, 0, 0);
  await sees(page, "#delay-value", /^2[456]0 ms$/);
  await swipe(0.5, -120, 4);
  await sees(page, "#delay-value", /^0 ms$/);

  const before = (await page.locator("#delay").boundingBox()).y;
  await swipe(0.8, 6, -100);
  assert.ok((await page.locator("#delay").boundingBox()).y < before - 40, "the panel did not scroll");
  assert.deepEqual([await page.inputValue("#delay"), await page.textContent("#delay-value")], ["0", "0 ms"]);
});

async function assertOnMap(page, selector) {
  const [box, map] = [await page.locator(selector).boundingBox(), await page.locator("#world").boundingBox()];
  const fits = (start, size) => box[start] >= map[start] && box[start] + box[size] <= map[start] + map[size];
  assert.ok(fits("x", "width") && fits("y", "height"), `${selector} is at ${JSON.stringify(box)}`);
}

test("the reason for a refusal shows on the map, in plain words", async (t) => {
  const { port } = await serve(t, 0, ...EMPTY);
  const small = await play(t, port, PHONE);
  await small.touchscreen.tap(...(await on(small, "#minimap", 0.3, 0.015)));
  await sees(small, "#toast", "The goal is on blocked ground.");
  await assertOnMap(small, "#toast");
  await small.close();

  const laptop = await play(t, port, { viewport: { width: 1366, height: 640 } });
  await laptop.check("#hack");
  await travel(laptop, 125, 100);
  await sees(laptop, "#toast", /^Pulled back: [a-z ]+\.$/);
  await assertOnMap(laptop, "#toast");
  await shoot(laptop, "laptop");
});

/** Runs in the page: what is too wide for its place, or has type under 12 pixels. */
function misfits() {
  const hasText = (part) => [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const isMisfit = (part) => {
    const { left, right } = part.getBoundingClientRect();
    const isTiny = hasText(part) && parseFloat(getComputedStyle(part).fontSize) < 12;
    const spills = part.clientWidth > 0 && part.scrollWidth > part.clientWidth + 1;
    return isTiny || spills || left < 0 || right > screen.width;
  };
  const shown = [...document.querySelectorAll("body, body *")].filter((part) => part.checkVisibility());
  return shown.filter(isMisfit).map((part) => part.id || `${part.localName} ${part.textContent.trim().slice(0, 20)}`);
}

for (const [width, height] of [
  [320, 568],
  [667, 331],
  [568, 320],
  [844, 390],
]) {
  test(`at ${width} by ${height}, all fits and can be read`, async (t) => {
    const page = await play(t, (await serve(t, 0, ...EMPTY)).port, phone(width, height));
    await shoot(page, `${width}x${height}`);
    const [map, hint] = [await page.locator("#world").boundingBox(), await page.locator("#hint").boundingBox()];
    assert.ok(hint.y > map.y + map.height / 2 + 20, "the hint covers the hero");
    await page.tap("#presets >> text=Classic");
    await page.tap("#hack");
    for (const part of ["#moves", "#notice", "#minimap"]) await assertOnMap(page, part);
    await shoot(page, `${width}x${height}-notice`);
    assert.deepEqual(await page.evaluate(misfits), []);

    await page.tap("#show-gallery");
    await sees(page, "#compared", /[1-9]/);
    await shoot(page, `${width}x${height}-gallery`);
    assert.deepEqual(await page.evaluate(misfits), []);
  });
}
