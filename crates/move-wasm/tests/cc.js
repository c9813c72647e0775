// A stand-in for the little of Cocos Creator that the scripts use. Nodes have no rotation or scale in world space.

class Emitter {
  listeners = [];

  on(type, listener) {
    this.listeners.push([type, listener]);
  }
  off(type, listener) {
    this.listeners = this.listeners.filter((known) => known[0] !== type || known[1] !== listener);
  }
  emit(type, ...args) {
    for (const [known, listener] of this.listeners) if (known === type) listener(...args);
  }
}

export class Vec3 {
  constructor(x = 0, y = 0, z = 0) {
    Object.assign(this, { x, y, z });
  }
  static scaleAndAdd(out, a, b, scale) {
    return Object.assign(out, { x: a.x + b.x * scale, y: a.y + b.y * scale, z: a.z + b.z * scale });
  }
  clone() {
    return new Vec3(this.x, this.y, this.z);
  }
  subtract(other) {
    return Vec3.scaleAndAdd(this, this, other, -1);
  }
  multiplyScalar(scale) {
    return Vec3.scaleAndAdd(this, new Vec3(), this, scale);
  }
}

/** As in Creator, its channels are accessors over clamped bytes. */
export class Color {
  constructor(r = 0, g = 0, b = 0, a = 255) {
    this._data = Uint8ClampedArray.of(r, g, b, a);
  }
  clone() {
    return new Color(...this._data);
  }
  getModifiableProperties() {
    return [..."rgba"];
  }
}
for (const [index, name] of [..."rgba"].entries()) {
  Object.defineProperty(Color.prototype, name, {
    get() {
      return this._data[index];
    },
    set(value) {
      this._data[index] = value;
    },
  });
}

export class Node extends Emitter {
  static EventType = { TOUCH_MOVE: "touch-move", TOUCH_END: "touch-end", TOUCH_CANCEL: "touch-cancel" };
  #position = new Vec3();
  eulerAngles = new Vec3();
  scale = new Vec3(1, 1, 1);
  angle = 0;
  parent = null;
  children = [];
  components = [];
  isValid = true;
  active = true;
  activeInHierarchy = true;

  /** The getter gives the node's own vector, and the setter copies. */
  get position() {
    return this.#position;
  }
  set position({ x, y, z }) {
    this.setPosition(x, y, z);
  }
  get worldPosition() {
    return Vec3.scaleAndAdd(new Vec3(), this.position, this.parent?.worldPosition ?? new Vec3(), 1);
  }
  setPosition(x, y, z) {
    Object.assign(this.#position, { x, y, z });
  }
  setRotationFromEuler(x, y, z) {
    this.eulerAngles = new Vec3(x, y, z);
  }
  inverseTransformPoint(out, point) {
    return Vec3.scaleAndAdd(out, point, this.worldPosition, -1);
  }
  addChild(child) {
    this.children.push(Object.assign(child, { parent: this }));
  }
  removeFromParent() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = null;
  }
  addComponent(Kind) {
    const component = Object.assign(new Kind(), { node: this });
    this.components.push(component);
    component.onLoad?.();
    component.onEnable?.();
    return component;
  }
  destroy() {
    for (const component of this.components.splice(0)) (component.onDisable?.(), component.onDestroy?.());
    for (const child of [...this.children]) child.destroy();
    this.removeFromParent();
    this.isValid = false;
  }
}

export class Component {
  getComponent(Kind) {
    return this.node.components.find((component) => component instanceof Kind) ?? null;
  }
}

/** Looks straight down. */
export class Camera extends Component {
  far = 1000;
  screenToWorld = (point) => point;
  screenPointToRay = (x, y) => ({ o: new Vec3(x, 50, y), d: new Vec3(0, -1, 0) });
}
export class Canvas extends Component {
  cameraComponent = new Camera();
}
export class Graphics extends Component {
  rectangles = [];
  fillRect = (...rectangle) => this.rectangles.push(rectangle);
  clear() {}
  circle() {}
  fill() {}
}
export class UITransform extends Component {
  setContentSize() {}
}

export class Asset {}
export class TextAsset extends Asset {}
export class BufferAsset extends Asset {}
export class Prefab extends Asset {}
export const instantiate = (prefab) => Object.assign(new Node(), { prefab });

export class System {
  static Priority = { MEDIUM: 100 };
}
const systems = [];
export const director = { registerSystem: (_, system) => systems.push(system) };
export const Game = { EVENT_HIDE: "game_on_hide", EVENT_SHOW: "game_on_show" };
export const game = Object.defineProperty(new Emitter(), "totalTime", { get: () => performance.now() });
export const Input = { EventType: Node.EventType };
export const input = new Emitter();
export const view = { getVisibleSize: () => ({ width: 960, height: 640 }) };
export const CCInteger = Number;
export const _decorator = { ccclass: () => () => {}, property: (...args) => (args.length > 1 ? undefined : () => {}) };
export const errors = [];
export const error = (thrown) => errors.push(thrown);
export const warnings = [];
export const warn = (text) => warnings.push(text);
export const log = () => {};

/** One frame, in Creator's order. */
export function frame(root, seconds = 1 / 60) {
  const all = (node) => [...node.components, ...node.children.flatMap(all)];
  for (const component of all(root).filter(({ hasStarted }) => !hasStarted)) {
    component.hasStarted = true;
    component.start?.();
  }
  const started = () => all(root).filter(({ hasStarted }) => hasStarted);
  for (const component of started()) component.update?.(seconds);
  for (const system of systems) system.update(seconds);
  for (const component of started()) component.lateUpdate?.(seconds);
}
