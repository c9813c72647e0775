/** Mends two things that browsers do with fingers. */

/** A finger that has moved this far has shown which way it goes. */
const SWIPE_MIN_PIXELS = 8;
const TAP_MAX_PIXELS = 16;

/** A browser makes no click while two fingers are down, as when one of them steers. */
export function clickWithAnyFinger(): void {
  let hasSeveral = false;
  const starts = new Map<number, [x: number, y: number]>();
  addEventListener("touchstart", ({ touches, changedTouches }) => {
    hasSeveral = touches.length > 1;
    if (!hasSeveral) starts.clear();
    for (const { identifier, screenX, screenY } of changedTouches) starts.set(identifier, [screenX, screenY]);
  });
  addEventListener("touchend", (event) => {
    if (!hasSeveral) return;
    // In case this browser would click after all.
    if (event.cancelable) event.preventDefault();
    for (const { identifier, target, screenX, screenY, clientX, clientY } of event.changedTouches) {
      const [x, y] = starts.get(identifier) ?? [Infinity, Infinity];
      starts.delete(identifier);
      if (Math.hypot(screenX - x, screenY - y) > TAP_MAX_PIXELS) continue;
      target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY }));
    }
  });
}

/** Reports a slider's changes. Under a finger it keeps still until that is known to slide or tap, and not to scroll. */
export function onSlide(slider: HTMLInputElement, report: () => void): void {
  let hold: { x: number; y: number; before: string; wanted: string; isScroll: boolean } | undefined;
  const release = (): void => {
    if (hold && !hold.isScroll) slider.value = hold.wanted;
    hold = undefined;
    report();
  };
  slider.addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
    hold = pointerType === "touch" ? { x, y, before: slider.value, wanted: slider.value, isScroll: false } : undefined;
  });
  slider.addEventListener("input", () => {
    if (hold) [hold.wanted, slider.value] = [slider.value, hold.before];
    else report();
  });
  slider.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!hold) return;
    const across = Math.abs(clientX - hold.x);
    if (across > SWIPE_MIN_PIXELS && across > Math.abs(clientY - hold.y)) release();
  });
  // The browser has taken the finger for scrolling.
  slider.addEventListener("pointercancel", () => {
    if (hold) hold.isScroll = true;
  });
  slider.addEventListener("touchend", release);
  slider.addEventListener("touchcancel", release);
}
