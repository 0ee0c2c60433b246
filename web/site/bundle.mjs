// Bundles the site's TypeScript and CSS.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../../scripts/lib/run.mjs";
import { readExamples } from "./examples.mjs";

export const CORE = "app/rolefit.wasm";

const web = join(root, "web");
/** The oldest browsers with `light-dark()`, which the styles rest on. */
const BROWSERS = ["chrome123", "firefox120", "safari17.5"];

/** @param {import("esbuild").BuildOptions} options */
function bundle(options) {
  const shared = { absWorkingDir: web, bundle: true, minify: true, target: BROWSERS };
  return buildSync({ ...shared, format: "esm", logLevel: "warning", ...options, metafile: true });
}

/** @param {string[]} sources The bundled files. */
function licences(sources) {
  const packages = new Set(sources.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notice = (/** @type {string} */ folder) => {
    const file = readdirSync(join(web, folder)).find((name) => /^licen[sc]e/i.test(name));
    const { name, license } = JSON.parse(readFileSync(join(web, folder, "package.json"), "utf8"));
    return `The scripts include the package ${name} (${license}).\n\n${file ? readFileSync(join(web, folder, file), "utf8") : ""}`;
  };
  return Array.from(packages, notice).join("\n\n");
}

/** All that is in app/. @param {string} site @param {string} glue wasm-bindgen's script for the Leptos binary. */
export function bundleApp(site, glue) {
  const outdir = join(site, "app");
  const { metafile } = bundle({
    entryPoints: {
      app: "js/app.ts",
      editor: "js/editor/editor.ts",
      worker: "js/engine/worker.ts",
      releases: "js/pages/releases.ts",
      search: "js/pages/search.ts",
    },
    alias: { rolefit: join(root, "pkg/dist/browser.mjs"), "rolefit-host": "./js/host.ts", "rolefit-ui": glue },
    // wasm-bindgen lists the host's module once for each function that it imports.
    logOverride: { "duplicate-object-key": "silent" },
    outdir,
  });
  bundle({ entryPoints: ["js/entries/theme.ts"], format: "iife", outdir });
  bundle({ entryPoints: ["css/playground.css", "css/checker.css", "css/pages.css"], outdir });
  writeFileSync(join(outdir, "THIRD-PARTY.txt"), licences(Object.keys(metafile.inputs)));
}

/** The scripts that pages name. @param {string} site @param {string} core The core module's path from there. */
export function bundleEntries(site, core) {
  const hash = createHash("sha256");
  const loaded = readdirSync(join(site, "app")).map((name) => `app/${name}`);
  for (const file of new Set([core, ...loaded])) hash.update(readFileSync(join(site, file)));
  const constants = {
    // It ends an address like an extension, by which `docusaurus serve` tells a file from a page that wants a slash.
    BUILD: hash.digest("hex").replace(/(.{8})(.{3}).*/, "$1.$2"),
    CORE_PATH: core,
    EXAMPLES: JSON.stringify(readExamples()),
    MODULE_BYTES: statSync(join(site, core)).size + statSync(join(site, "app/ui.wasm")).size,
  };
  bundle({
    entryPoints: ["js/entries/embed.ts", "js/entries/pages.ts", "js/entries/playground.ts"],
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    outdir: site,
  });
}
