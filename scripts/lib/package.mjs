// Builds the npm package: the module and its glue in pkg/build, and from those and the TypeScript, pkg/dist.

import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { configSchema } from "./config-schema.mjs";
import { root, run } from "./run.mjs";
import { compileToWasm, SMALL_FUNCTIONS } from "./wasm.mjs";

const require = createRequire(import.meta.url);
const build = join(root, "pkg/build");
const dist = join(root, "pkg/dist");

const MODULE_SOURCES = ["Cargo.toml", "Cargo.lock", "core/Cargo.toml", "core/src", "core/catalog", "core/data", ...["iam", "model", "read", "syntax", "types"].map((name) => `core/${name}`), "pkg/src", "scripts/lib/wasm.mjs"];
const BUNDLED = ["diff"];

/** @param {string} path @returns {string[]} */
function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).toSorted().flatMap((name) => filesUnder(join(path, name)));
}

/**
 * Makes a folder anew, unless it was made from these very sources.
 * @param {string} folder @param {string} variant @param {string[]} sources @param {() => void} make
 */
function refresh(folder, variant, sources, make) {
  const hash = createHash("sha256").update(variant);
  for (const file of [...sources, "scripts/lib/package.mjs"].flatMap((source) => filesUnder(join(root, source)))) {
    hash.update(file.slice(root.length)).update(readFileSync(file));
  }
  const stamp = join(folder, ".sources");
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  make();
  writeFileSync(stamp, digest);
}

/** @param {"release" | "quick"} profile */
export function buildModule(profile) {
  const bindgen = ["--omit-default-module-path", "--experimental-reset-state-function", "--remove-producers-section"];
  refresh(build, profile, MODULE_SOURCES, () => compileToWasm("rolefit", profile, build, { bindgen, ...SMALL_FUNCTIONS }));
}

function bundle() {
  const { buildSync } = require("esbuild");
  /** @type {import("esbuild").BuildOptions} */
  const shared = { absWorkingDir: root, bundle: true, target: "es2022", logLevel: "warning" };
  buildSync({ ...shared, entryPoints: ["pkg/js/browser.ts"], format: "esm", outfile: join(dist, "browser.mjs") });
  // CommonJS serves `require` on every Node 20, and starts faster than Node's ES module loader.
  /** @type {import("esbuild").BuildOptions} */
  const node = { ...shared, platform: "node", mainFields: ["module", "main"], outdir: dist };
  buildSync({ ...node, entryPoints: ["pkg/js/node.ts"] });
  buildSync({ ...node, entryPoints: { cli: "pkg/cli/main.ts" }, minify: true, charset: "ascii" });
  const licence = (/** @type {string} */ name) => {
    const folder = join(root, "node_modules", name);
    const file = readdirSync(folder).find((file) => file.startsWith("LICENSE")) ?? "LICENSE";
    return `cli.js includes the package ${name}:\n\n${readFileSync(join(folder, file), "utf8")}`;
  };
  writeFileSync(join(dist, "THIRD-PARTY.txt"), BUNDLED.map(licence).join("\n\n"));
  writeFileSync(join(dist, "node.mjs"), 'export * from "./node.js";\n');
  chmodSync(join(dist, "cli.js"), 0o755);
  copyFileSync(join(build, "rolefit_bg.wasm"), join(dist, "rolefit.wasm"));
}

/** The built-in ids, as the module that was just bundled has them. */
function builtInIds() {
  const rolefit = require(join(dist, "node.js"));
  /** @type {{ id: string, features: { id: string }[] }[]} */
  const controllers = rolefit.controllers();
  const features = new Set(controllers.flatMap((controller) => controller.features.map(({ id }) => id)));
  const rules = rolefit.rules().map((/** @type {{ name: string }} */ { name }) => name);
  return { rules, controllers: controllers.map(({ id }) => id), features: [...features].toSorted() };
}

/** @param {ReturnType<typeof builtInIds>} ids */
function declareTypes({ rules, controllers, features }) {
  run(process.execPath, [require.resolve("typescript/bin/tsc"), "--project", "pkg/js"]);
  writeFileSync(join(dist, "index.d.mts"), 'export * from "./types/node.js";\n');
  writeFileSync(join(dist, "types/asset.d.ts"), "/** The file's URL, as a bundler's file loader gives it. */\ndeclare const url: string;\nexport = url;\n");
  // The generated declarations hold the glue's own functions too, which would tie users to the DOM's types, and what
  // only the command uses.
  const ts = require("typescript");
  const generated = ts.createSourceFile("", readFileSync(join(build, "rolefit.d.ts"), "utf8"), ts.ScriptTarget.Latest);
  const types = generated.statements.filter(
    (node) => (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) && !/Init(In|Out)put|^Command/.test(node.name.text),
  );
  /** @type {Record<string, string[] | undefined>} */
  const known = { RuleName: rules, ControllerId: controllers, FeatureId: features };
  const declaration = (/** @type {import("typescript").Statement} */ node) => {
    const ids = ts.isTypeAliasDeclaration(node) && known[node.name.text];
    // With `string & {}` an editor still offers the built-in ids, and those of a user's catalog are taken too.
    return ids ? `\n\nexport type ${node.name.text} = ${ids.map((id) => JSON.stringify(id)).join(" | ")} | (string & {});` : node.getFullText(generated);
  };
  writeFileSync(join(dist, "types/types.d.ts"), `${types.map(declaration).join("")}\n`);
}

export function buildJavaScript() {
  refresh(dist, "", ["package.json", "package-lock.json", "pkg/build", "pkg/js", "pkg/cli", "scripts/lib/config-schema.mjs"], () => {
    bundle();
    const ids = builtInIds();
    declareTypes(ids);
    writeFileSync(join(dist, "rolefit.schema.json"), `${JSON.stringify(configSchema(ids), null, 2)}\n`);
  });
}
