// Installs what is missing, into a cache that every checkout of this user shares.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, output, root, run, stop, which } from "./run.mjs";

export const WASM = "wasm32-unknown-unknown";
const MKDOCS_MATERIAL = "9.8.3";
const DOCUSAURUS = "3.10.2";
const CONDA_RUST = "1.96.0";

export const cache = process.env.ROLEFIT_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "rolefit");
const conda = join(cache, "conda");
const cargo = join(cache, "cargo");
const binaryen = join(cache, "binaryen");
const node = join(cache, "node");
const installed = [join(conda, "bin"), join(cargo, "bin"), join(binaryen, "bin"), join(node, "node_modules/.bin")];
process.env.PATH = [...installed, process.env.PATH].join(delimiter);

/** Installs from conda-forge if micromamba is at hand. @param {string} prefix @param {string[]} packages */
function tryConda(prefix, packages) {
  if (which("micromamba")) attempt("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
}

function hasWasmTarget() {
  return existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM]));
}

/** Rust with its WebAssembly target. conda-forge's comes before rustup's, because its version is pinned. */
export function setUpRust() {
  if (!hasWasmTarget()) tryConda(conda, [`rust=${CONDA_RUST}`, `rust-std-${WASM}=${CONDA_RUST}`]);
  if (!hasWasmTarget() && which("rustup")) attempt("rustup", ["target", "add", WASM]);
  if (hasWasmTarget()) return;
  stop(`rolefit is built with Rust's ${WASM} target. Install rustup, then run \`rustup target add ${WASM}\`.`);
}

/** The packages of the lock file in a folder of the project. @param {string} folder */
export function setUpPackages(folder) {
  const lock = createHash("sha256").update(readFileSync(join(root, folder, "package-lock.json"))).digest("hex");
  const stamp = join(root, folder, "node_modules/.installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  // The last two undo what `npm pack --dry-run` and `NODE_ENV=production` would hand down.
  run("npm", ["ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--include=dev", "--no-dry-run"]);
  writeFileSync(stamp, lock);
}

/** Rust, and wasm-bindgen in the version of its crate. */
export function setUpWasmBindgen() {
  setUpRust();
  const wanted = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))?.[1];
  if (!wanted) stop("Cargo.lock does not name wasm-bindgen");
  if (output("wasm-bindgen", ["--version"]).split(" ")[1] === wanted) return;
  // Optimising the tool would take longer than it saves.
  const install = ["install", "wasm-bindgen-cli", "--version", wanted, "--locked", "--debug", "--force", "--root", cargo];
  run("cargo", install, { CARGO_PROFILE_DEV_DEBUG: "false" });
}

/** Older ones, such as Debian's, break the tables that wasm-bindgen uses. */
function hasWasmOpt() {
  return Number(/version (\d+)/.exec(output("wasm-opt", ["--version"]))?.[1]) >= 121;
}

/** conda-forge's wasm-opt comes first, because npm's is itself WebAssembly and much slower. */
export function setUpWasmOpt() {
  if (!hasWasmOpt()) tryConda(binaryen, ["binaryen"]);
  if (!hasWasmOpt()) run("npm", ["install", "--prefix", node, "--no-audit", "--no-fund", "--no-dry-run", "binaryen@121"]);
}

/** MkDocs with its Material theme, in which the tests embed the checker. Returns the Python that has them. */
export function setUpMkDocs() {
  const environment = join(cache, "mkdocs");
  const python = join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  if (output(python, ["-c", "import material; print(material.__version__)"]) === MKDOCS_MATERIAL) return python;
  if (!attempt("python3", ["-m", "venv", environment])) stop("the tests build a MkDocs site: install Python 3 with venv");
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", `mkdocs-material==${MKDOCS_MATERIAL}`]);
  return python;
}

/** Docusaurus, in which the tests embed the checker too. Returns the node_modules that has it. */
export function setUpDocusaurus() {
  const folder = join(cache, `docusaurus-${DOCUSAURUS}`);
  const packages = [`@docusaurus/core@${DOCUSAURUS}`, `@docusaurus/preset-classic@${DOCUSAURUS}`, "@mdx-js/react@3", "react@19", "react-dom@19"];
  // npm writes its lock file last.
  if (!existsSync(join(folder, "package-lock.json"))) {
    run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--no-dry-run", ...packages]);
  }
  return join(folder, "node_modules");
}

export function setUpLinters() {
  if (output("cargo", ["clippy", "--version"]) && output("cargo", ["fmt", "--version"])) return;
  run("rustup", ["component", "add", "clippy", "rustfmt"]);
}

const BROWSERS = [
  { setting: "CHROMIUM", programs: ["chromium", "chromium-browser", "google-chrome"], debian: "chromium" },
  { setting: "CHROMEDRIVER", programs: ["chromedriver"], debian: "chromium-driver" },
  { setting: "FIREFOX", programs: ["firefox-esr", "firefox"], debian: "firefox-esr" },
];

/** Finds or installs the browsers, and leaves their paths in the environment for the tests. */
export function setUpBrowsers() {
  const findMissing = () =>
    BROWSERS.filter(({ setting, programs }) => {
      const path = process.env[setting] ?? programs.map(which).find(Boolean);
      if (path) process.env[setting] = path;
      return !path;
    });
  const packages = findMissing().map(({ debian }) => debian);
  if (packages.length > 0 && process.getuid?.() === 0 && which("apt-get")) {
    attempt("apt-get", ["update", "-qq"]);
    attempt("apt-get", ["install", "-qq", "--no-install-recommends", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
  }
  const advice = findMissing().map(({ setting, debian }) => `install ${debian}, or set ${setting} to its program`);
  if (advice.length > 0) stop(`the tests run in real browsers: ${advice.join("; ")}`);
}
