/** Turns keys, clicks and touches into what the player wants. */

/** A press that moves further than this is a joystick, not a click. */
const DRAG_MIN_PIXELS = 14;
const KEYS: Partial<Record<string, [number, number]>> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** In CSS pixels of the canvas. */
export interface Stick {
  x: number;
  y: number;
  dx: number;
  dy: number;
}

/** A control that has the focus keeps the keys that work it: a slider its arrows, and the others Space. */
function isForControl({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("[type=range]")) return code.startsWith("Arrow");
  return code === "Space" && target.matches("button, input");
}

export class Input {
  private readonly held = new Set<string>();
  private press: (Stick & { pointer: number; isDrag: boolean }) | undefined;

  constructor(canvas: HTMLCanvasElement, click: (x: number, y: number) => void, jump: () => void) {
    addEventListener("keydown", (event) => {
      if (!canvas.offsetParent || event.ctrlKey || event.metaKey || event.altKey) return;
      if (isForControl(event)) return;
      if (KEYS[event.code]) this.held.add(event.code);
      else if (event.code !== "Space") return;
      else if (!event.repeat) jump();
      event.preventDefault();
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => {
      this.held.clear();
    });
    addEventListener("click", ({ detail }) => {
      if (detail > 0 && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });

    canvas.addEventListener("pointerdown", (event) => {
      if (this.press || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.press = { pointer: event.pointerId, x: event.offsetX, y: event.offsetY, dx: 0, dy: 0, isDrag: false };
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.press?.pointer !== event.pointerId) return;
      [this.press.dx, this.press.dy] = [event.offsetX - this.press.x, event.offsetY - this.press.y];
      this.press.isDrag ||= Math.hypot(this.press.dx, this.press.dy) > DRAG_MIN_PIXELS;
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.press?.pointer === event.pointerId && !this.press.isDrag) click(event.offsetX, event.offsetY);
    });
    canvas.addEventListener("lostpointercapture", (event) => {
      if (this.press?.pointer === event.pointerId) this.press = undefined;
    });
  }

  get stick(): Stick | undefined {
    return this.press?.isDrag ? this.press : undefined;
  }

  /** The way to steer, if any. On the screen, x goes right and z goes down. */
  get heading(): number | undefined {
    let [x, z] = [this.stick?.dx ?? 0, this.stick?.dy ?? 0];
    for (const code of this.held) {
      const [right, down] = KEYS[code] ?? [0, 0];
      [x, z] = [x + right, z + down];
    }
    return x === 0 && z === 0 ? undefined : Math.atan2(x, z);
  }
}
