// Compiles a crate to a WebAssembly module and its JavaScript glue.

import { join } from "node:path";
import { output, run } from "./run.mjs";
import { setUpWasmBindgen, setUpWasmOpt, WASM } from "./setup.mjs";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];

/**
 * Leaves `NAME.js` and `NAME_bg.wasm` in a folder, and returns their paths. Only a release is optimised.
 * @param {string} crate @param {"release" | "quick"} profile @param {string} folder
 * @param {{ bindgen: string[], opt?: string[] }} flags Further flags for wasm-bindgen and wasm-opt.
 */
export function compileToWasm(crate, profile, folder, { bindgen, opt = [] }) {
  setUpWasmBindgen();
  if (profile === "release") setUpWasmOpt();
  run("cargo", ["rustc", "--package", crate, "--lib", "--crate-type", "cdylib", "--profile", profile, "--target", WASM]);
  const { target_directory: target } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const name = crate.replaceAll("-", "_");
  run("wasm-bindgen", [join(target, WASM, profile, `${name}.wasm`), "--target", "web", "--out-dir", folder, ...bindgen]);
  const module = join(folder, `${name}_bg.wasm`);
  if (profile === "release") {
    // By name, the copies of a generic function stand together, and gzip finds what they share.
    run("wasm-opt", ["-Oz", "--reorder-functions-by-name", "--strip-debug", ...opt, ...FEATURES.map((feature) => `--enable-${feature}`), module, "-o", module]);
  }
  return { glue: join(folder, `${name}.js`), module };
}
