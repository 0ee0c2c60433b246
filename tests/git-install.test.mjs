import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { FAILS, folder, POLICY, root } from "./support/command.mjs";

test("installing from a git URL builds the package", () => {
  const origin = folder();
  const app = folder({ "package.json": { private: true }, "policy.json": POLICY });
  const isBuilt = (path) => basename(path) === "target" && existsSync(join(path, "../Cargo.toml"));
  cpSync(root, origin.path, { recursive: true, filter: (path) => ![".git", "node_modules"].includes(basename(path)) && !isBuilt(path) });
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Test"]]) origin.git(...args);

  // The dependencies that the checkout has compiled are reused. The project's own crates are built anew.
  const env = { CARGO_TARGET_DIR: resolve(root, process.env.CARGO_TARGET_DIR ?? "target") };
  const install = app.run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `git+${pathToFileURL(origin.path)}`], { env });
  assert.equal(install.status, 0, install.shown);
  assert.match(app.run(join(app.path, "node_modules/.bin/rolefit"), ["check", ...FAILS, "policy.json"]).stdout, /^Failed: 1 error/m);
});
