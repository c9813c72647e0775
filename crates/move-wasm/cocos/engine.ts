/** Chooses the build for all of these scripts. This one runs on every platform; `docs/cocos.md` shows the other. */

import init from "move-wasm/plain";

export * from "move-wasm/plain";

export function load(): Promise<unknown> {
  return init();
}
