/** Sends the hero to where the player taps. A tap that a button or the joystick takes does not come here. */

import { _decorator, Camera, Component, type EventTouch, Input, input, Vec3 } from "cc";
import { Surefoot } from "../Surefoot";

const { ccclass, property } = _decorator;

@ccclass("ClickToMove")
export class ClickToMove extends Component {
  @property(Surefoot)
  surefoot: Surefoot | null = null;

  @property(Camera)
  camera: Camera | null = null;

  protected onEnable(): void {
    input.on(Input.EventType.TOUCH_END, this.tap);
  }

  protected onDisable(): void {
    input.off(Input.EventType.TOUCH_END, this.tap);
  }

  private readonly tap = (touch: EventTouch): void => {
    const { surefoot, camera } = this;
    if (!surefoot?.heroNode || !camera) return;
    const { x, y } = touch.getLocation();
    if (!surefoot.is3D) {
      surefoot.travelTo(camera.screenToWorld(new Vec3(x, y, 0)));
      return;
    }
    // The ground counts as level with the hero. On hills or floors, use the hit of a physics ray.
    const ray = camera.screenPointToRay(x, y);
    const distance = (surefoot.heroNode.worldPosition.y - ray.o.y) / ray.d.y;
    if (distance > 0 && distance < camera.far) surefoot.travelTo(Vec3.scaleAndAdd(new Vec3(), ray.o, ray.d, distance));
  };
}
