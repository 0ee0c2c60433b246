// Leaves the package in pkg/ and the site in dist/. `--quick` skips optimising, and `--no-site` the site.

import { parseArgs } from "node:util";
import { buildJavaScript, buildModule } from "./lib/package.mjs";
import { run } from "./lib/run.mjs";
import { setUpPackages } from "./lib/setup.mjs";

const { values } = parseArgs({ options: { quick: { type: "boolean" }, "no-site": { type: "boolean" } } });

setUpPackages(".");
buildModule(values.quick ? "quick" : "release");
buildJavaScript();
if (!values["no-site"]) {
  setUpPackages("web");
  run(process.execPath, ["web/build.mjs", ...(values.quick ? ["--quick"] : [])]);
}
