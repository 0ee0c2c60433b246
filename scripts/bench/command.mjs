// The command, in a new process each time.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../lib/run.mjs";
import { figure, race } from "./measure.mjs";
import { plan, repositoryFiles } from "./workloads.mjs";

/** @import { Subject } from "./karpenter.mjs" */
/** @import { Row } from "./measure.mjs" */

const CHECK = [join(root, "pkg/dist/cli.js"), "check"];

/**
 * Hands `measure` a way to run Node among these files.
 * @param {Record<string, string>} files
 * @param {(node: (...args: string[]) => { stdout: string, stderr: string }) => Row[]} measure
 */
function among(files, measure) {
  const cwd = mkdtempSync(join(tmpdir(), "rolefit-bench-"));
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    }
    return measure((...args) => {
      // Node would read the extra certificates at every start.
      const result = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: Infinity, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } });
      if (result.status !== 0) throw new Error(`the measured command did not pass:\n${result.stdout}${result.stderr}`);
      return result;
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** @param {Subject} subject */
export function cold({ controller, text }) {
  const peer = `const { runUnsafeSimulation } = require(${JSON.stringify(createRequire(import.meta.url).resolve("@cloud-copilot/iam-simulate"))});
const identityPolicies = [{ name: "karpenter", policy: require("./policy.json") }];
const request = { principal: "arn:aws:iam::111122223333:role/karpenter", action: "ec2:DescribeImages", resource: { resource: "*", accountId: "111122223333" }, contextVariables: {} };
console.log(runUnsafeSimulation({ request, identityPolicies, serviceControlPolicies: [], resourceControlPolicies: [] }, {}));`;
  return among({ "policy.json": text, "peer.cjs": peer }, (node) => {
    const [theirs, time] = race([() => node("peer.cjs"), () => node(...CHECK, "-c", controller, "policy.json")], { rounds: 21, turn: 0 });
    const goal = `under a cold iam-simulate's first answer, ${figure(theirs)} ms`;
    return [{ measure: "The command, cold, on one policy", result: `${figure(time)} ms`, goal, met: time < theirs }];
  });
}

/** @param {Subject} subject */
export function plans({ controller, text }) {
  const peak = 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));';
  return [5, 50].flatMap((megabytes) =>
    among({ "plan.json": plan(text, megabytes * 1e6), "peak.cjs": peak }, (node) => {
      let bytes = 0;
      const check = () => (bytes = Math.max(bytes, 1024 * Number(node("-r", "./peak.cjs", ...CHECK, "-c", controller, "plan.json").stderr)));
      const [time] = race([check], { rounds: 3, warmUp: 0, turn: 0 });
      const goal = megabytes === 50 && { goal: "under 3 s and 1 GB", met: time < 3000 && bytes < 1e9 };
      return [{ measure: `The command on a ${megabytes} MB Terraform plan`, result: `${figure(time / 1000)} s, ${figure(bytes / 1e6)} MB`, ...goal }];
    }),
  );
}

/** @param {Subject} subject */
export function repository({ controller, policy }) {
  const files = repositoryFiles(policy, controller.split("@")[1] ?? "");
  return among(files, (node) => {
    /** @type {import("rolefit").Report} */
    const { targets } = JSON.parse(node(...CHECK, "--format", "json", ".").stdout);
    const clusters = new Set(targets.filter(({ status }) => status === "checked").map(({ scope }) => scope)).size;
    const [time] = race([() => node(...CHECK, ".")], { rounds: 5, warmUp: 0, turn: 0 });
    const megabytes = Object.values(files).join("").length / 1e6;
    const measure = `The command on a repository of ${figure(Object.keys(files).length)} files, ${figure(megabytes)} MB`;
    return [{ measure, result: `${figure(time / 1000)} s, ${clusters} clusters checked fully`, goal: "under 2 s", met: time < 2000 && clusters > 0 }];
  });
}

/**
 * The milliseconds of another tool and of the command on a folder. Each may exit with 1, 2 or 3 for what it finds.
 * @param {string} cwd @param {string} program @param {string[]} args @param {number} rounds
 */
function beside(cwd, program, args, rounds) {
  const timed = (/** @type {string} */ program, /** @type {string[]} */ args) => () => {
    const env = { ...process.env, CHECKPOINT_DISABLE: "1", NODE_EXTRA_CA_CERTS: undefined };
    const { error, signal } = spawnSync(program, args, { cwd, stdio: "ignore", env });
    if (error || signal) throw new Error(`${program} did not run to its end: ${error?.message ?? signal}`);
  };
  const [theirs, ours] = race([timed(program, args), timed(process.execPath, [...CHECK, "."])], { rounds, warmUp: 0, turn: 0 });
  const count = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".tf")).length;
  return { theirs, ours, measure: `The command on a repository of ${count.toLocaleString("en")} Terraform files` };
}

/** `terraform fmt` parses every file and evaluates nothing, which makes it a yardstick. @param {string} folder @returns {Row[]} */
export function terraform(folder) {
  const { theirs, ours, measure } = beside(folder, "terraform", ["fmt", "-check", "-recursive"], 5);
  const result = `${figure(ours / 1000)} s, ${figure(ours / theirs)} times \`terraform fmt -check -recursive\` (${figure(theirs / 1000)} s)`;
  return [{ measure, result, goal: "0.25 times at most", met: ours <= theirs / 4 }];
}

/** Checkov evaluates Terraform too, for other checks. @param {string} folder @returns {Row[]} */
export function checkov(folder) {
  const { theirs, ours, measure } = beside(folder, "checkov", ["--directory", ".", "--framework", "terraform", "--skip-download", "--quiet", "--compact"], 3);
  const result = `${figure(ours / 1000)} s, ${figure(theirs / ours)} times as fast as \`checkov\` (${figure(theirs / 1000)} s)`;
  return [{ measure, result, goal: "100 times", met: theirs >= 100 * ours }];
}
