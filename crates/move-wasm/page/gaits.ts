/** The bar of gaits. Only a horse gallops, and only a person sprints. */

import type { Client, Gait } from "move-wasm";
import { buttonsOf, element, markChosen, onClick } from "./dom";
import { recallChoice, remember } from "./memory";

type State = Gait["state"];

const STATES: State[] = ["walk", "run", "sprint", "gallop"];
/** Asked for each time, as the opposite wish may still be on its way. */
const WISHES: Partial<Record<State, string>> = { gallop: "mount", sprint: "dismount" };

export class GaitBar {
  private wanted = recallChoice("gait", STATES, "run");

  /** `wish` asks the server for something, and says whether that was sent. */
  constructor(
    private readonly client: Client,
    wish: (text: string) => boolean,
  ) {
    for (const button of buttonsOf("gaits")) {
      const state = STATES.find((known) => known === button.value) ?? "run";
      const needed = WISHES[state];
      button.addEventListener("click", () => {
        if (needed === undefined || wish(needed)) this.want(state);
      });
    }
    onClick("ride", () => {
      if (wish(this.isMounted ? "dismount" : "mount") && this.wanted !== "walk") this.want("run");
    });
  }

  get isMounted(): boolean {
    return typeof this.client.ownPose()?.mount === "number";
  }

  want(state: State): void {
    this.wanted = state;
    remember("gait", state);
  }

  /** Called at every step, so that the choice also holds after the server has set a gait. */
  apply(): void {
    this.client.setGait({ state: this.wanted });
  }

  /** Shows the gait that the hero has, or at rest the one in which it would set off. */
  draw(): void {
    const [hero, status] = [this.client.ownPose(), this.client.status()];
    if (!hero || !status) return;
    const isGranted = status.gaits.some(
      ({ gait }) => gait.state === this.wanted && gait.attitude === hero.gait.attitude,
    );
    const atRest = isGranted ? this.wanted : "run";
    markChosen("gaits", hero.speed > 0 ? hero.gait.state : atRest);
    element("ride", HTMLElement).setAttribute("aria-pressed", String(this.isMounted));
  }
}
