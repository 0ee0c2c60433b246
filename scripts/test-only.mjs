// Runs some tests on a quick build, and no linter. An argument is a test file, or a part of the names of the core's tests.

import { resolve, sep } from "node:path";
import { root, run, stop } from "./lib/run.mjs";
import { setUpBrowsers, setUpPackages, setUpRust } from "./lib/setup.mjs";

const wanted = process.argv.slice(2);
if (wanted.length === 0) stop("name a test, as in `npm run test:only irsa` or `npm run test:only tests/web/share.test.mjs`");
const files = wanted.filter((name) => name.endsWith(".test.mjs"));
const names = wanted.filter((name) => !files.includes(name));

setUpRust();
if (names.length > 0) run("cargo", ["test", "--package", "rolefit-core", "--test", "suite", "--", ...names]);
if (files.length > 0) {
  const needsSite = files.some((file) => resolve(root, file).startsWith(resolve(root, "tests/web") + sep));
  if (needsSite) setUpBrowsers();
  else setUpPackages("tests/tools");
  run(process.execPath, ["scripts/build.mjs", "--quick", ...(needsSite ? [] : ["--no-site"])]);
  run(process.execPath, ["--test", "--test-reporter=spec", ...files]);
}
