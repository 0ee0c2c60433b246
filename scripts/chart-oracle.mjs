// Asks `helm template` which service account each catalogued chart gives the role to, and writes the answers for the tests.
// Usage: node scripts/chart-oracle.mjs FOLDER, where FOLDER holds a clone of each repository as OWNER+NAME.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { CHARTS } from "./chart-oracle/charts.mjs";
import { root, stop } from "./lib/run.mjs";

const [clones = stop("name the folder that holds the clones")] = process.argv.slice(2);
const ROLE = "arn:aws:iam::111122223333:role/own";

/** A release's name, where `CHART` is the chart's, its values, and those of its service account. @type {[string, object, object?][]} */
const PROBES = [
  ["shop", {}],
  ["CHART", { nameOverride: null }],
  ["my-CHART", {}],
  ["my-own", { nameOverride: "own" }],
  ["shop", { fullnameOverride: "whole" }],
  ["shop", { fullnameOverride: "whole" }, { name: "named" }],
  ["a-release-with-a-name-of-fifty-characters-or-so-01", {}],
  ["shop", { namespaceOverride: "moved" }],
  ["shop", { namespace: "moved" }],
  ["shop", { forceNamespace: "moved" }],
];

/** @param {any} under @param {any} over @returns {any} */
function merged(under, over) {
  const areMaps = [under, over].every((value) => value?.constructor === Object);
  return areMaps ? { ...under, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(under[key], value)])) } : over;
}

/** @param {import("./chart-oracle/charts.mjs").Chart} chart @param {string} folder */
function casesOf({ controller, repository, path, key = "serviceAccount", needs = {}, library, probes }, folder) {
  const run = (/** @type {string} */ program, /** @type {string[]} */ args, /** @type {string | Buffer} */ input = "") =>
    execFileSync(program, args, { cwd: folder, input, maxBuffer: 1 << 28, stdio: "pipe" });
  const git = (/** @type {string[]} */ ...args) => run("git", ["-C", join(clones, repository), ...args]);
  run("tar", ["-x", "--exclude=crds", "--exclude=values.schema.json"], git("archive", `HEAD:${path}`));
  if (library) {
    mkdirSync(join(folder, "charts/library"), { recursive: true });
    run("tar", ["-x", "-C", "charts/library"], git("archive", `HEAD:${library}`));
  }
  // Without its other dependencies, and with a version where the repository leaves that to its build.
  const chart = /^name: "?([\w-]+)/m.exec(String(git("show", `HEAD:${path}/Chart.yaml`)))?.[1] ?? "";
  writeFileSync(join(folder, "Chart.yaml"), `apiVersion: v2\nname: ${chart}\nversion: 1.0.0\nappVersion: 1.0.0\n`);
  // Velero has a map under `namespace`.
  const fitting = PROBES.slice(0, probes).filter(([, own]) => chart !== "velero" || !("namespace" in own));
  return fitting.map(([name, own, ofServiceAccount]) => {
    const section = { ...ofServiceAccount, annotations: { "eks.amazonaws.com/role-arn": ROLE } };
    const annotated = key.split(".").reduceRight((inner, step) => ({ [step]: inner }), /** @type {object} */ (section));
    const release = name.replace("CHART", chart);
    const values = { ...merged(needs, annotated), ...own };
    const printed = String(run("helm", ["template", release, ".", "-n", "apps", "-f", "-"], JSON.stringify(values)));
    const serviceAccount = printed.split(/^---/m).find((text) => /^kind: ServiceAccount/m.test(text) && text.includes(ROLE));
    if (!serviceAccount) throw new Error(`no service account gets the role under ${JSON.stringify(values)}`);
    const field = (/** @type {string} */ wanted) => new RegExp(`^  ${wanted}: "?([\\w.-]+)`, "m").exec(serviceAccount)?.[1];
    return { controller, chart, release, values, account: `${field("namespace") ?? "apps"}/${field("name")}` };
  });
}

const cases = CHARTS.flatMap((chart) => {
  const folder = mkdtempSync(join(tmpdir(), "rolefit-oracle-"));
  try {
    return casesOf(chart, folder);
  } catch (error) {
    console.error(`${chart.controller}: ${String(Object(error).stderr ?? error).slice(0, 300)}`);
    process.exitCode = 1;
    return [];
  } finally {
    rmSync(folder, { recursive: true });
  }
});
writeFileSync(join(root, "core/tests/suite/kubernetes/oracle/charts.jsonl"), cases.map((made) => `${JSON.stringify(made)}\n`).join(""));
