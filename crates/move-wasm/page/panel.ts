/** The controls beside the map: the link, the rules, the hack and the effects. */

import type { Connection } from "./connection";
import { buttonsOf, element, markChosen, onClick, setText, watchSlider } from "./dom";
import { recall, recallChoice, remember } from "./memory";
import type { Notices } from "./notices";
import { HACK_UNDER_CLASSIC, type Preset, PRESETS } from "./words";

const PRESET_NAMES = Object.keys(PRESETS) as Preset[];

export class Panel {
  private preset = recallChoice("preset", PRESET_NAMES, "default");

  constructor(
    private readonly connection: Connection,
    private readonly notices: Notices,
    wish: (text: string) => void,
  ) {
    watchSlider("delay", "ms", (value) => (connection.conditions.delayMs = value));
    watchSlider("jitter", "ms", (value) => (connection.conditions.jitterMs = value));
    watchSlider("stall", "ms", (value) => (connection.conditions.stallMs = value));
    onClick("drop", () => {
      connection.cut("Connection lost.");
    });
    const hack = element("hack", HTMLInputElement);
    hack.checked = connection.isHacked = recall("hack") === "true";
    hack.addEventListener("change", () => {
      connection.isHacked = hack.checked;
      remember("hack", String(hack.checked));
      this.showRules();
    });
    for (const button of buttonsOf("presets")) {
      button.addEventListener("click", () => {
        this.preset = PRESET_NAMES.find((name) => name === button.value) ?? "default";
        remember("preset", this.preset);
        this.showRules();
        this.sendPreset();
      });
    }
    for (const button of buttonsOf("effects")) {
      button.addEventListener("click", () => {
        wish(button.value);
      });
    }
    this.showRules();
  }

  /** Also for each new connection, whose server may know nothing of the choice. */
  sendPreset(): void {
    if (this.connection.state === "connected") this.connection.wish(`preset ${this.preset}`);
  }

  private showRules(): void {
    markChosen("presets", this.preset);
    setText("preset-help", PRESETS[this.preset]);
    if (this.preset === "classic" && this.connection.isHacked) this.notices.post(HACK_UNDER_CLASSIC);
    else this.notices.withdraw(HACK_UNDER_CLASSIC);
  }
}
