/** Steers the hero while a finger drags on this node, which needs a `UITransform`. */

import { _decorator, Component, type EventTouch, Game, game, Node } from "cc";
import { Surefoot } from "../Surefoot";

const { ccclass, property } = _decorator;

/** The share of the radius within which the stick counts as centred. */
const DEAD_ZONE = 0.2;

@ccclass("Joystick")
export class Joystick extends Component {
  @property(Surefoot)
  surefoot: Surefoot | null = null;

  @property({ type: Node, tooltip: "A child that follows the finger." })
  knob: Node | null = null;

  @property({ type: Node, tooltip: "In 3D, the camera's node: up on the stick leads away from it." })
  view: Node | null = null;

  @property
  radius = 60;

  private heading: number | undefined;

  protected onEnable(): void {
    this.node.on(Node.EventType.TOUCH_MOVE, this.drag);
    this.node.on(Node.EventType.TOUCH_END, this.release);
    this.node.on(Node.EventType.TOUCH_CANCEL, this.release);
    game.on(Game.EVENT_HIDE, this.release);
  }

  protected onDisable(): void {
    this.node.off(Node.EventType.TOUCH_MOVE, this.drag);
    this.node.off(Node.EventType.TOUCH_END, this.release);
    this.node.off(Node.EventType.TOUCH_CANCEL, this.release);
    game.off(Game.EVENT_HIDE, this.release);
    this.release();
  }

  /** In each frame, since the camera may turn, and the hero may come later than the finger. */
  protected update(): void {
    if (this.heading === undefined) return;
    const right = this.view?.right;
    this.surefoot?.steer(this.heading + (right ? Math.atan2(-right.z, right.x) : 0));
  }

  private readonly drag = (touch: EventTouch): void => {
    const { x, y } = touch.getUILocation().subtract(touch.getUIStartLocation());
    const length = Math.hypot(x, y);
    if (length < DEAD_ZONE * this.radius) {
      this.release();
      return;
    }
    const shown = Math.min(1, this.radius / length);
    this.knob?.setPosition(x * shown, y * shown, 0);
    this.heading = Math.atan2(x, -y);
  };

  private readonly release = (): void => {
    this.heading = undefined;
    if (this.knob?.isValid) this.knob.setPosition(0, 0, 0);
    this.surefoot?.steer();
  };
}
