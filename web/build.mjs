// Leaves the site in dist/, and its copy for the npm package in pkg/site. `--quick` skips optimising.
// The package must have been built: scripts/build.mjs does both.

import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/lib/run.mjs";
import { compileToWasm } from "../scripts/lib/wasm.mjs";
import { PRELUDE } from "./site/address.mjs";
import { bundleApp, bundleEntries, CORE } from "./site/bundle.mjs";
import { isPackaged, writeControllers } from "./site/controllers.mjs";
import { writeManual } from "./site/manual.mjs";
import { writeRules } from "./site/rules.mjs";

const site = join(root, "dist");
const packaged = join(root, "pkg/site");

function writeApp() {
  const profile = process.argv.includes("--quick") ? "quick" : "release";
  const flags = { bindgen: ["--no-typescript"], opt: ["--low-memory-unused", "--reorder-functions-by-name"] };
  const { glue, module } = compileToWasm("rolefit-web", profile, site, flags);
  mkdirSync(join(site, "app"));
  renameSync(module, join(site, "app/ui.wasm"));
  copyFileSync(join(root, "pkg/dist/rolefit.wasm"), join(site, CORE));
  bundleApp(site, glue);
  rmSync(glue);
}

function writePages() {
  copyFileSync(join(root, "web/favicon.svg"), join(site, "favicon.svg"));
  writeFileSync(join(site, "index.html"), readFileSync(join(root, "index.html"), "utf8").replace(/<!-- prelude.*-->/, () => PRELUDE));
  const searchable = [...writeManual(site), ...writeRules(site), ...writeControllers(site)];
  writeFileSync(join(site, "app/search.json"), JSON.stringify(searchable));
}

function copyIntoPackage() {
  // The package holds one copy of the module, in pkg/dist.
  cpSync(site, packaged, { recursive: true, filter: (path) => path !== join(site, CORE) && isPackaged(path) });
  bundleEntries(packaged, "../dist/rolefit.wasm");
  // The package is CommonJS, and these scripts are modules.
  writeFileSync(join(packaged, "package.json"), `${JSON.stringify({ type: "module" })}\n`);
}

for (const folder of [site, packaged]) rmSync(folder, { recursive: true, force: true });
writeApp();
writePages();
bundleEntries(site, CORE);
copyIntoPackage();
