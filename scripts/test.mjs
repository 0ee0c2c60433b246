// Every linter and every test. A failure does not stop the later steps, so that one run shows all that is wrong.

import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { attempt, root, run, stop } from "./lib/run.mjs";
import { setUpBrowsers, setUpLinters, setUpPackages, setUpWasmBindgen, WASM } from "./lib/setup.mjs";

setUpPackages(".");
setUpPackages("tests/tools");
setUpWasmBindgen();
setUpLinters();
setUpBrowsers();
run(process.execPath, ["scripts/build.mjs"]);

const node = process.execPath;
const tsc = "node_modules/typescript/bin/tsc";

/** @param {string} folder @param {number} coresForEach */
function testFilesIn(folder, coresForEach) {
  const files = readdirSync(join(root, folder)).flatMap((name) => (name.endsWith(".test.mjs") ? [`${folder}/${name}`] : []));
  const atOnce = Math.ceil(availableParallelism() / coresForEach);
  return attempt(node, ["--test", "--test-reporter=spec", `--test-concurrency=${atOnce}`, ...files]);
}

const inChromium = {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(root, "pkg/tests/webdriver.json"),
  WASM_BINDGEN_TEST_TIMEOUT: "120",
};

const steps = {
  rustfmt: () => ["Cargo.toml", "fuzz/Cargo.toml"].every((manifest) => attempt("cargo", ["fmt", "--all", "--check", "--manifest-path", manifest])),
  clippy: () => attempt("cargo", ["clippy", "--locked", "--all-targets", "--workspace", "--exclude", "rolefit", "--exclude", "rolefit-web", "--", "-D", "warnings"]),
  "clippy for WebAssembly": () =>
    attempt("cargo", ["clippy", "--all-targets", "--package", "rolefit", "--package", "rolefit-web", "--target", WASM, "--", "-D", "warnings"]),
  // Nothing is linked, so naming a libFuzzer that is not there saves compiling one.
  "clippy for the fuzz targets": () =>
    attempt("cargo", ["clippy", "--manifest-path", "fuzz/Cargo.toml", "--target-dir", "target", "--", "-D", "warnings"], { CUSTOM_LIBFUZZER_PATH: "./libnone.a" }),
  oxlint: () => attempt(node, ["node_modules/oxlint/bin/oxlint", "--deny-warnings"]),
  types: () => attempt(node, [tsc, "--project", "."]),
  "types of the site": () => attempt(node, [tsc, "--project", "web"]),
  core: () => attempt("cargo", ["test", "--package", "rolefit-core"]),
  "catalog schema": () => attempt("cargo", ["test", "--package", "rolefit-model", "--features", "schema"]),
  bindings: () => attempt("cargo", ["test", "--package", "rolefit", "--target", WASM], inChromium),
  "package and command": () => testFilesIn("tests", 1),
  site: () => testFilesIn("tests/web", 2),
};

const failed = Object.entries(steps).flatMap(([name, step]) => (step() ? [] : [name]));
if (failed.length > 0) stop(`these steps failed: ${failed.join(", ")}`);
console.error("Every step passed.");
