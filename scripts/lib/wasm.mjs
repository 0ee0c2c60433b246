// Compiles a crate to a WebAssembly module and its JavaScript glue.

import { join } from "node:path";
import { output, run } from "./run.mjs";
import { setUpWasmBindgen, setUpWasmOpt, WASM } from "./setup.mjs";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];

/**
 * LLVM inlines every function that has one caller, at nearly any size. V8 compiles a function whole before its first call,
 * and cannot optimise one while it runs, so such giants slow both the start and the work. LLVM has no flag for that
 * rule. These multiply every other cost and threshold by 20, which leaves it a twentieth of its weight.
 */
export const SMALL_FUNCTIONS = {
  llvm: ["-inline-instr-cost=100", "-inline-call-penalty=500", "-inline-threshold=500", "-inlinehint-threshold=6500"],
  opt: ["--one-caller-inline-max-function-size", "50"],
};

/**
 * Leaves `NAME.js` and `NAME_bg.wasm` in a folder, and returns their paths. Only a release is optimised.
 * @param {string} crate @param {"release" | "quick"} profile @param {string} folder
 * @param {{ bindgen: string[], llvm?: string[], opt?: string[] }} flags Further flags for wasm-bindgen, and in a release for
 * LLVM and wasm-opt.
 */
export function compileToWasm(crate, profile, folder, { bindgen, llvm = [], opt = [] }) {
  setUpWasmBindgen();
  if (profile === "release") setUpWasmOpt();
  const rustflags = profile === "release" ? llvm.map((flag) => `-Cllvm-args=${flag}`) : [];
  const config = `target.${WASM}.rustflags=${JSON.stringify(rustflags)}`;
  run("cargo", ["rustc", "--package", crate, "--lib", "--crate-type", "cdylib", "--profile", profile, "--target", WASM, "--config", config]);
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
