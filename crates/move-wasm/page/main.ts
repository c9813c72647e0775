/** Loads the client and the map, and draws whichever view is chosen. */

import init, { Mesh } from "move-wasm";
import wasm from "move-wasm/move_wasm_bg.wasm";
import { element, onClick, setText } from "./dom";
import { Floors } from "./floors";
import { Gallery } from "./gallery";
import { Play } from "./play";
import { Town } from "./town";

const VIEWS = ["play", "gallery"];

function show(chosen: string): void {
  for (const view of VIEWS) {
    element(view, HTMLElement).hidden = view !== chosen;
    element(`show-${view}`, HTMLElement).setAttribute("aria-pressed", String(view === chosen));
  }
}

async function start(): Promise<void> {
  const [map] = await Promise.all([fetch("world.map"), init({ module_or_path: wasm })]);
  if (!map.ok) throw new Error(`the server answered ${map.status} for the map`);
  // After the #, so that the token is in no request and no log.
  const token = decodeURIComponent(/^#token=(.*)/.exec(location.hash)?.[1] ?? "");
  const bytes = new Uint8Array(await map.arrayBuffer());
  const backdrop = Mesh.isMesh(bytes) ? new Floors(bytes) : new Town(new TextDecoder().decode(bytes));
  const [play, gallery] = [new Play(backdrop, token), new Gallery()];
  for (const view of VIEWS)
    onClick(`show-${view}`, () => {
      show(view);
    });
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
