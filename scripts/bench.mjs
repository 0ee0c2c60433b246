// Measures the built package, and prints the table of docs/performance.md.
// `npm run bench -- peers matrix` runs some parts alone, and `--policy FILE` measures on that Karpenter policy.
// `--terraform DIR` and `--checkov DIR` add the command on a repository, beside the tool of that name on the PATH.

import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { run, stop } from "./lib/run.mjs";
import { setUpBrowsers } from "./lib/setup.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { policy: { type: "string" }, terraform: { type: "string" }, checkov: { type: "string" } } });
const hasSite = positionals.length === 0 || positionals.includes("site");
run(process.execPath, ["scripts/build.mjs", ...(hasSite ? [] : ["--no-site"])]);

const { karpenter } = await import("./bench/karpenter.mjs");
const library = await import("./bench/library.mjs");
const command = await import("./bench/command.mjs");
const subject = karpenter(values.policy);

/** @type {Record<string, () => import("./bench/measure.mjs").Row[] | Promise<import("./bench/measure.mjs").Row[]>>} */
const parts = {
  peers: () => library.peers(subject),
  matrix: () => library.matrix(subject),
  memory: () => library.memory(subject),
  cold: () => command.cold(subject),
  plans: () => command.plans(subject),
  repository: () => command.repository(subject),
  terraform: () => (values.terraform ? command.terraform(values.terraform) : []),
  checkov: () => (values.checkov ? command.checkov(values.checkov) : []),
  size: library.size,
  async site() {
    setUpBrowsers();
    return (await import(new URL("../web/bench.mjs", import.meta.url).href)).default();
  },
};

const stray = positionals.find((name) => !Object.hasOwn(parts, name));
if (stray) stop(`there is no part \`${stray}\`; the parts are ${Object.keys(parts).join(", ")}`);

const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.versions.node} on ${process.platform}, ${machine}. ${subject.description}\n`);
console.log("| Measure | Result | Goal | Met |\n|---|---|---|---|");
for (const [name, part] of Object.entries(parts)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const { measure, result, goal, met } of await part()) {
    console.log(`| ${measure} | ${result} | ${goal ?? ""} | ${met === undefined ? "" : met ? "yes" : "**no**"} |`);
  }
}
