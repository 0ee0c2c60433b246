// The packed package, installed outside the checkout.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { serve } from "../web/site/server.mjs";
import { launchChromium } from "./support/browser.mjs";
import { FAILS, folder, POLICY, root } from "./support/command.mjs";

const tools = join(root, "tests/tools/node_modules");
const tool = createRequire(`${tools}/`);
const CALL = JSON.stringify({ inputs: [{ name: "policy.json", text: POLICY }], controller: FAILS[1] });

const app = folder({ "package.json": { private: true }, "policy.json": POLICY });
const installed = join(app.path, "node_modules/rolefit");

function succeed(program, ...args) {
  const { status, stdout, shown } = app.run(program, args);
  assert.equal(status, 0, shown);
  return stdout.trim();
}

const tarball = join(app.path, succeed("npm", "pack", "--ignore-scripts", "--silent", root).split("\n").at(-1));
succeed("npm", "install", "--offline", "--no-audit", "--no-fund", tarball);

test("it holds one copy of the module, and has no dependency and no install script", () => {
  const modules = readdirSync(installed, { recursive: true }).filter((name) => name.endsWith(".wasm"));
  const module = readFileSync(join(installed, "pkg/dist/rolefit.wasm"));
  assert.equal(modules.filter((name) => readFileSync(join(installed, name)).equals(module)).length, 1);
  assert.ok(existsSync(createRequire(`${app.path}/`).resolve("rolefit/embed.js")));
  const { packages } = JSON.parse(app.read("package-lock.json"));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/rolefit"]);
  assert.equal(packages["node_modules/rolefit"].hasInstallScript, undefined);
});

test("the module is within its budget of 2 MB gzipped", () => {
  const { length } = gzipSync(readFileSync(join(installed, "pkg/dist/rolefit.wasm")), { level: 9 });
  assert.ok(length < 2_000_000, `it is ${length} bytes`);
});

test("import, require and npx run a check", () => {
  app.write("main.mjs", `import { check } from "rolefit"; console.log(check(${CALL}).verdict);`);
  app.write("main.cjs", `console.log(require("rolefit").check(${CALL}).verdict);`);
  assert.equal(succeed(process.execPath, "main.mjs"), "fail");
  assert.equal(succeed(process.execPath, "--no-experimental-require-module", "main.cjs"), "fail");
  assert.match(app.run("npx", ["--offline", "rolefit", "check", ...FAILS, "policy.json"]).stdout, /^Failed: 1 error/m);
});

test("strict TypeScript takes it, without the DOM's or Node's types", () => {
  const source = `import { check, compile, type ControllerId, type Decision, type FeatureId, type Report, type RuleName } from "rolefit";
    const report: Report = check(${CALL});
    const line: number | undefined = report.findings[0]?.locations[0]?.line;
    const decision: Decision = compile({ identity: [] }).decide({ action: "s3:GetObject", resource: "*", context: { "aws:TagKeys": ["a"] } });
    type BuiltIn<Id> = Id extends string ? (string extends Id ? never : Id) : never;
    const ids: [BuiltIn<RuleName>, BuiltIn<ControllerId>, BuiltIn<FeatureId>, ControllerId] = ["syntax", "karpenter", "spot", "my-own"];
    // @ts-expect-error
    const misspelt: BuiltIn<RuleName> = "sintax";
    // @ts-expect-error
    const mistyped = () => check({ inputs: "policy.json" });
    declare const console: { log(...values: unknown[]): void };
    console.log(report.verdict, typeof line, decision);`;
  for (const name of ["typed.mts", "typed.cts"]) app.write(name, source);
  const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--strict", "--lib", "es2022", "--target", "es2022"];
  succeed(process.execPath, ...tsc, "--module", "node16", "typed.mts", "typed.cts");
  succeed(process.execPath, ...tsc, "--module", "esnext", "--moduleResolution", "bundler", "--noEmit", "typed.mts");
  for (const name of ["typed.mjs", "typed.cjs"]) assert.equal(succeed(process.execPath, name), "fail number implicit-deny");
});

test("publint and are-the-types-wrong pass", () => {
  succeed(join(tools, ".bin/publint"), "--strict", tarball);
  succeed(join(tools, ".bin/attw"), tarball);
});

const PAGE = '<!doctype html><script type="module" src="./main.js"></script>';
const main = (start) => `import { check, init } from "rolefit"; ${start}; document.title = check(${CALL}).verdict;`;

/** Each leaves a page in the folder of its name. */
const bundlers = {
  async vite() {
    app.write("source/index.html", PAGE);
    app.write("source/main.js", main("await init()"));
    const { build } = await import(pathToFileURL(tool.resolve("vite")));
    await build({ root: join(app.path, "source"), base: "./", logLevel: "warn", build: { outDir: "../vite", emptyOutDir: true } });
  },
  async webpack() {
    app.write("webpack/index.html", PAGE);
    app.write("webpack.mjs", main("await init()"));
    const output = { path: join(app.path, "webpack"), publicPath: "./" };
    const stats = await promisify(tool("webpack"))({ mode: "production", context: app.path, entry: "./webpack.mjs", output });
    assert.deepEqual(stats.compilation.errors, []);
  },
  async esbuild() {
    app.write("esbuild/index.html", PAGE);
    app.write("esbuild.mjs", main('import url from "rolefit/rolefit.wasm"; await init(new URL(url, import.meta.url))'));
    const { build } = await import("esbuild");
    const options = { bundle: true, format: "esm", loader: { ".wasm": "file" }, outfile: "esbuild/main.js" };
    await build({ ...options, absWorkingDir: app.path, entryPoints: ["esbuild.mjs"] });
  },
};

test("a bundle runs a check in a browser", async (context) => {
  const server = await serve({ "/": app.path });
  context.after(() => server.close());
  const browser = await launchChromium();
  context.after(() => browser.close());
  for (const [name, bundle] of Object.entries(bundlers)) {
    await context.test(name, async () => {
      await bundle();
      const page = await browser.newPage();
      const crash = new Promise((_, reject) => page.on("pageerror", reject));
      await Promise.race([crash, page.goto(`${server.url}${name}/index.html`).then(() => page.waitForFunction("document.title"))]);
      assert.equal(await page.title(), "fail");
    });
  }
});

test("the CDK example passes, and fails once the pinned release needs more", () => {
  const cdk = folder();
  cpSync(join(root, "examples"), cdk.path, { recursive: true });
  cpSync(installed, join(cdk.path, "node_modules/rolefit"), { recursive: true });
  symlinkSync(join(tools, "aws-cdk-lib"), join(cdk.path, "node_modules/aws-cdk-lib"), "junction");
  const run = () => cdk.run(process.execPath, ["--test", "cdk/stack.test.mjs"]);
  const passing = run();
  assert.equal(passing.status, 0, passing.shown);
  cdk.write("cdk/stack.mjs", cdk.read("cdk/stack.mjs").replace("0.32.0", "0.33.0"));
  const failing = run();
  assert.equal(failing.status, 1);
  assert.match(failing.stdout, /spot-instances-request/);
});

test("the GitHub Action annotates, summarises, writes SARIF and fails the job", () => {
  const job = folder({ "my iam/policy.json": POLICY });
  const script = /main: (.*)/.exec(readFileSync(join(root, "action.yml"), "utf8"))[1];
  const inputs = { INPUT_ARGS: `${FAILS.join(" ")}\n-- "my iam"`, "INPUT_SARIF-FILE": "reports/out.sarif", INPUT_PACKAGE: tarball };
  const { status, stdout } = job.run(process.execPath, [join(root, script)], { env: { ...inputs, RUNNER_TEMP: job.path, GITHUB_STEP_SUMMARY: "summary.md" } });
  assert.equal(status, 1);
  assert.match(stdout, /^::error title=.*,file=my iam\/policy\.json,line=\d+/m);
  assert.match(job.read("summary.md"), /\*\*Failed: 1 error/);
  assert.equal(JSON.parse(job.read("reports/out.sarif")).runs[0].results[0].level, "error");
});

test("the GitHub Action says why it could not check", () => {
  const job = folder();
  const env = { INPUT_ARGS: "absent", INPUT_PACKAGE: tarball, RUNNER_TEMP: job.path, GITHUB_STEP_SUMMARY: "summary.md" };
  const { status, stdout } = job.run(process.execPath, [join(root, "scripts/action.mjs")], { env });
  assert.equal(status, 2);
  assert.match(stdout, /^::error title=rolefit::.*cannot read absent/m);
  assert.match(job.read("summary.md"), /could not check/);
});

test("it runs where the encoder's arrays are of another realm, as under jsdom", () => {
  app.write("realm.cjs", `globalThis.Uint8Array = require("node:vm").runInNewContext("Uint8Array"); console.log(require("rolefit").check(${CALL}).verdict);`);
  assert.equal(succeed(process.execPath, "realm.cjs"), "fail");
});

test("the pre-commit hook's entry runs the installed command", () => {
  const [program, ...args] = /entry: (.*)/.exec(readFileSync(join(root, ".pre-commit-hooks.yaml"), "utf8"))[1].split(" ");
  assert.match(app.run(program, [...args, ...FAILS, "policy.json"]).stdout, /^Failed: 1 error/m);
});
