/** `move-wasm`: the build that loads WebAssembly. Importing it touches no global of a browser. */

import * as bindings from "./generated/bindings.js";
import { attach, type InitInput, type InitOptions, type InitOutput, loaded, type SyncInitInput } from "./module.js";

export * from "./api.js";

function imports(): WebAssembly.Imports {
  return { "./move_wasm_bg.js": { ...bindings } };
}

/** The older way, with the input not wrapped in an object, still works. */
function isOptions(given: unknown): given is Record<string, unknown> {
  return Object.prototype.toString.call(given) === "[object Object]" && !("then" in (given as object));
}

/** Loads the WebAssembly: by default, `move_wasm_bg.wasm` from beside this module. A second call does nothing. */
export default async function init(given?: InitOptions | InitInput | Promise<InitInput>): Promise<InitOutput> {
  if (loaded) return loaded;
  const options = isOptions(given) ? given : { module_or_path: given };
  const { instantiate, module_or_path: input } = options as {
    instantiate?: (imports: WebAssembly.Imports) => unknown;
    module_or_path?: InitInput | Promise<InitInput>;
  };
  if (!instantiate) requireWebAssembly();
  const made = instantiate ? instantiate(imports()) : WebAssembly.instantiate(await read(await input), imports());
  const result = (await made) as { instance?: { exports?: object }; exports?: object } | undefined;
  const exports = (result?.instance ?? result)?.exports;
  if (!exports) throw new Error("`instantiate` gave no instance");
  return attach(exports);
}

/** The same at once, from the file's bytes. */
export function initSync(given: { module: SyncInitInput } | SyncInitInput): InitOutput {
  if (loaded) return loaded;
  requireWebAssembly();
  const input = isOptions(given) ? given.module : given;
  const module = input instanceof WebAssembly.Module ? input : new WebAssembly.Module(input as BufferSource);
  return attach(new WebAssembly.Instance(module, imports()).exports);
}

function requireWebAssembly(): void {
  if (typeof WebAssembly === "object") return;
  throw new Error('there is no `WebAssembly` here: give `init` an `instantiate`, or import "move-wasm/plain"');
}

async function read(input: InitInput = new URL("move_wasm_bg.wasm", import.meta.url)): Promise<BufferSource> {
  const kind = Object.prototype.toString.call(input).slice("[object ".length, -1);
  if (!["String", "URL", "Request", "Response"].includes(kind)) return input as BufferSource;
  const response = kind === "Response" ? (input as Response) : await fetch(input as RequestInfo);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return response.arrayBuffer();
}
