/** `move-wasm/plain`: the same module, translated to JavaScript. It is ready once it is imported. */

import * as translated from "./generated/translated.js";
import { attach, type InitInput, type InitOptions, type InitOutput, type SyncInitInput } from "./module.js";

export * from "./api.js";

const output = attach({ ...translated });

/** Loads nothing. It is here so that one program suits both builds. */
const init: (given?: InitOptions | InitInput | Promise<InitInput>) => Promise<InitOutput> = () =>
  Promise.resolve(output);
export default init;

/** The same at once. */
export const initSync: (given?: { module: SyncInitInput } | SyncInitInput) => InitOutput = () => output;
