/** Loads the client and the map, and draws whichever view is chosen. */

import init, { Mesh } from "move-wasm";
import wasm from "move-wasm/move_wasm_bg.wasm";
import { element, onClick, setText } from "./dom";
import { Floors } from "./floors";
import { Gallery } from "./gallery";
import { recallChoice, remember } from "./memory";
import { Play } from "./play";
import { clickWithAnyFinger } from "./touch";
import { Town } from "./town";

const VIEWS = ["play", "gallery"];

/** It comes after the #, so that it is in no request and no log. A + or a & is part of it. */
function tokenOfAddress(): string {
  return new URLSearchParams(location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("token") ?? "";
}

function show(chosen: string): void {
  remember("view", chosen);
  for (const view of VIEWS) {
    element(view, HTMLElement).hidden = view !== chosen;
    element(`show-${view}`, HTMLElement).setAttribute("aria-pressed", String(view === chosen));
  }
}

async function start(): Promise<void> {
  const [map] = await Promise.all([fetch("world.map"), init({ module_or_path: wasm })]);
  if (!map.ok) throw new Error(`the server answered ${map.status} for the map`);
  const bytes = new Uint8Array(await map.arrayBuffer());
  const backdrop = Mesh.isMesh(bytes) ? new Floors(bytes) : new Town(new TextDecoder().decode(bytes));
  const [play, gallery] = [new Play(backdrop, tokenOfAddress()), new Gallery()];
  for (const view of VIEWS)
    onClick(`show-${view}`, () => {
      show(view);
    });
  show(recallChoice("view", VIEWS, "play"));
  clickWithAnyFinger();
  addEventListener("hashchange", () => {
    location.reload();
  });

  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    if (element("play", HTMLElement).hidden) gallery.draw(now);
    else play.draw();
  };
  requestAnimationFrame(frame);
}

start().catch((error: unknown) => {
  setText("banner", `The playground cannot start. ${String(error)}`);
  element("banner", HTMLElement).hidden = false;
});
