// Fills `dist` from what xtask/bindgen has written to `js/generated`. `cargo xtask npm` runs it.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { divide64, multiply128, multiply64, upperProduct } from "./wide.js";

const GENERATED = "js/generated";
const FLAGS = [
  "--debuginfo",
  "--mvp-features",
  "--enable-sign-ext",
  "--enable-bulk-memory",
  "--enable-bulk-memory-opt",
];
/** For profiling: the plain build's functions keep their Rust names. */
const KEEPS_NAMES = process.env.SUREFOOT_KEEP_NAMES !== undefined;

/**
 * @param {string} script
 * @param {string[]} args
 */
function run(script, ...args) {
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: "inherit" });
}

/**
 * Fails if there is nothing to replace, since a tool's output has then changed.
 * @param {string} file
 * @param {[RegExp, string][]} changes
 */
function patch(file, ...changes) {
  let text = readFileSync(file, "utf8");
  for (const [pattern, replacement] of changes) {
    if (text.search(pattern) < 0) throw new Error(`${file} has no ${String(pattern)}`);
    text = text.replace(pattern, replacement);
  }
  writeFileSync(file, text);
}

/**
 * @param {string} entry
 * @param {string} outfile
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(entry, outfile, options = {}) {
  buildSync({
    entryPoints: [`js/${entry}.ts`],
    outfile,
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2017",
    supported: { "import-meta": true },
    logLevel: "warning",
    ...options,
  });
}

/**
 * The change that gives a function of the translated module another's parameters and body.
 * @param {string} name
 * @param {{ toString(): string }} by
 * @returns {[RegExp, string]}
 */
function replacing(name, by) {
  const text = by.toString().replace(/^function \w+/, "");
  return [new RegExp(`^ function (${name})\\([^]*?^ }$`, "m"), ` function $1${text.replaceAll("$", "$$$$")}`];
}

function translate() {
  const [lowered, translated] = [`${GENERATED}/lowered.wasm`, `${GENERATED}/translated.js`];
  run("binaryen/bin/wasm-opt", lowered, "-o", lowered, "--signext-lowering", ...FLAGS);
  // With no shrink level, it leaves each shift of a 64-bit number by a constant as a branch.
  run("binaryen/bin/wasm2js", lowered, "-o", translated, "-O1", "--shrink-level", "1", ...FLAGS);
  patch(
    translated,
    [/from '\.\/move_wasm_bg\.js';/, `from './bindings.js';\n${upperProduct.toString()}`],
    replacing("__wasm_i64_mul", multiply64),
    replacing("__multi3", multiply128),
    replacing("\\w+divmod_u64\\w+", divide64),
  );
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/types/generated", { recursive: true });
patch(
  `${GENERATED}/bindings.js`,
  [/^/, 'import { TextDecoder, TextEncoder } from "../text.js";\n'],
  // JavaScript's memory grows by a copy, which leaves the old views whole where WebAssembly empties them.
  [/(cached\w+)\.byteLength === 0/g, "$1.buffer !== wasm.memory.buffer"],
  [/\(cachedDataViewMemory0\.buffer\.detached === undefined && /, "("],
);
writeFileSync(`${GENERATED}/translated.d.ts`, "export const memory: WebAssembly.Memory;\n");
if (!process.argv.includes("--wasm-only")) {
  translate();
  bundle("plain", "dist/plain.js", { minify: !KEEPS_NAMES });
}
bundle("wasm", "dist/move_wasm.js");
bundle("wasm", "dist/wechat/index.js", { format: "cjs", define: { "import.meta.url": "undefined" } });
for (const folder of ["dist", "dist/wechat"]) copyFileSync(`${GENERATED}/module.wasm`, `${folder}/move_wasm_bg.wasm`);

run("typescript/bin/tsc", "--project", "js", "--outDir", "dist/types");
copyFileSync(`${GENERATED}/bindings.d.ts`, "dist/types/generated/bindings.d.ts");
writeFileSync("dist/move_wasm.d.ts", 'export * from "./types/wasm.js";\nexport { default } from "./types/wasm.js";\n');
copyFileSync("node_modules/@exodus/bytes/LICENSE", "dist/LICENSE-exodus-bytes");
