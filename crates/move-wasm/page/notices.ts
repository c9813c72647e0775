/** Lines over the map, where a player is looking. */

import { element, onClick, setText } from "./dom";

const TOAST_MS = 4000;

export class Notices {
  private toastTimer: number | undefined;

  constructor() {
    onClick("dismiss", () => {
      element("notice", HTMLElement).hidden = true;
    });
  }

  /** For a moment. */
  toast(text: string): void {
    setText("toast", text);
    element("toast", HTMLElement).hidden = false;
    clearTimeout(this.toastTimer);
    this.toastTimer = window.setTimeout(() => (element("toast", HTMLElement).hidden = true), TOAST_MS);
  }

  /** Until the player dismisses it. */
  post(text: string): void {
    setText("notice-text", text);
    element("notice", HTMLElement).hidden = false;
  }

  /** Takes a posted line down if it is still this one. */
  withdraw(text: string): void {
    if (element("notice-text", HTMLElement).textContent === text) element("notice", HTMLElement).hidden = true;
  }
}
