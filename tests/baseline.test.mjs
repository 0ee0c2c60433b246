import assert from "node:assert/strict";
import { test } from "node:test";
import { alarms, CLI, FAILS, FIXED, folder, POLICY, WORKS } from "./support/command.mjs";
import { ALL, dns, LISTS } from "./support/dns.mjs";

test("a baseline outlasts edits around a finding, and lets a new one through", () => {
  const here = folder({ "policy.json": POLICY });
  const args = [...FAILS, "--baseline", "known.json", "policy.json"];
  assert.match(here.rolefit("check", args).stderr, /no baseline at known\.json.*--update-baseline/);
  assert.equal(here.rolefit("check", args, "--update-baseline").status, 0);
  assert.equal(JSON.parse(here.read("known.json")).version, 1);

  here.write("policy.json", `\n\n${POLICY}`);
  assert.match(here.rolefit("check", args).stdout, /^Passed[^]*Not counted: 1 finding/m);
  here.write("policy.json", POLICY.replace('"eks:DescribeCluster", ', ""));
  assert.deepEqual(alarms(here.report(args)).flatMap(({ requests }) => requests.map(({ action }) => action)), ["eks:DescribeCluster"]);
});

test("a baseline tells clusters apart, and says what is fixed", () => {
  const config = (dev, prod) => ({ version: 1, baseline: "known.json", checks: Object.entries({ prod, dev }).map(([name, controller]) => ({ name, paths: ["iam"], controller })) });
  const here = folder({ "rolefit.json": config(FAILS[1], WORKS[1]), "iam/p.json": POLICY });
  assert.equal(here.rolefit("check", "--update-baseline").status, 0);
  here.write("rolefit.json", config(FAILS[1], FAILS[1]));
  const report = here.report();
  assert.deepEqual(alarms(report).map(({ target }) => report.targets.find(({ id }) => id === target).scope), ["prod"]);
  here.write("rolefit.json", config(WORKS[1], FAILS[1]));
  const { status, stderr } = here.rolefit("check");
  assert.equal(status, 1);
  assert.match(stderr, /known\.json has 1 line that no finding matches/);
});

test("--update-baseline keeps what the run did not look at, and overwrites nothing else", () => {
  const here = folder({ "dev/p.json": POLICY, "prod/p.json": POLICY });
  const update = (path, baseline = "known.json") => here.rolefit("check", FAILS, "--baseline", baseline, "--update-baseline", path);
  const files = () => JSON.parse(here.read("known.json")).findings.map(({ file }) => file);
  for (const path of ["dev", "prod", "dev"]) update(path);
  assert.deepEqual(files(), ["dev/p.json", "prod/p.json"]);
  here.write("dev/p.json", FIXED);
  update("dev");
  assert.deepEqual(files(), ["prod/p.json"]);
  assert.deepEqual([update("prod", "dev/p.json").status, here.read("dev/p.json")], [2, FIXED]);
});

test("one cluster's baseline serves no other, and serves it from any folder", () => {
  const root = 'provider "aws" {}\nmodule "dns" {\n  source = "../../dns"\n  actions = ACTIONS\n}\n';
  const module = `variable "actions" {}\n${dns("var.actions").replace('provider "aws" {}', "")}`;
  const here = folder({ ".git/HEAD": "", "dns/main.tf": module, "envs/dev/main.tf": root.replace("ACTIONS", LISTS), "envs/prod/main.tf": root.replace("ACTIONS", ALL) });
  here.rolefit("check", "--baseline", "known.json", "--update-baseline", ".");
  const within = (cwd, ...args) => here.run(process.execPath, [CLI, "check", ...args], { cwd: `${here.path}/${cwd}` }).status;
  assert.equal(within("envs", "--baseline", "../known.json", "."), 0);
  here.write("envs/prod/main.tf", root.replace("ACTIONS", LISTS));
  assert.deepEqual(["envs/dev", "envs/prod"].map((path) => within(".", "--baseline", "known.json", path)), [0, 1]);
});
