/** The loaded module, whether it is WebAssembly or JavaScript. */

import * as bindings from "./generated/bindings.js";

/** The module's raw exports. Only `memory` is the same in every release. */
export interface InitOutput {
  readonly memory: WebAssembly.Memory;
}

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;
export type SyncInitInput = BufferSource | WebAssembly.Module;

/** Loads `move_wasm_bg.wasm` with these imports, as `WXWebAssembly.instantiate(path, imports)` does. */
export type Instantiate = (imports: WebAssembly.Imports) => unknown;

/** Where the WebAssembly is, or how the platform loads it. */
export type InitOptions = { module_or_path: InitInput | Promise<InitInput> } | { instantiate: Instantiate };

export let loaded: InitOutput | undefined;

/** Of two loads that overlap, the first to end counts, since objects may live in its memory by then. */
export function attach(exports: object): InitOutput {
  if (!loaded) (bindings as unknown as { __wbg_set_wasm(exports: object): void }).__wbg_set_wasm(exports);
  return (loaded ??= exports as InitOutput);
}
