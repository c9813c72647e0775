/** Import `tween` and `Tween` from here in place of "cc". They are advanced when Creator's own are. */

import { director, error, System } from "cc";
import { advanceTweens } from "./engine";

export { tween, Tween } from "./engine";
export type { ITweenCustomProperty, ITweenOption, TweenEasing } from "./engine";

class Tweens extends System {
  update(seconds: number): void {
    try {
      advanceTweens(seconds);
    } catch (thrown) {
      // One faulty callback must not cost the whole frame.
      error(thrown);
    }
  }
}

director.registerSystem("SUREFOOT_TWEENS", new Tweens(), System.Priority.MEDIUM);
