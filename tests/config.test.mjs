import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "rolefit";
import { alarms, FAILS, folder, POLICY, rulesOf, WORKS } from "./support/command.mjs";
import { ALL, dns, LISTS } from "./support/dns.mjs";

const RULE = "missing-permission";
const chart = (name, version) => `resource "helm_release" "${name}" {\n  name = "${name}"\n  chart = "${name}"\n  version = "${version}"\n}\n`;
const rows = ({ targets }) => targets.map(({ controller, release, status }) => `${controller} ${release} ${status}`);

test("the config pins a release, values and features for each path", () => {
  const checks = [
    { name: "old", paths: ["old"], controller: "karpenter@0.32.0" },
    { name: "new", paths: ["new"], controller: "karpenter@0.33.0" },
    { name: "steady", paths: ["steady"], controller: "karpenter@0.33.0", features: { spot: false }, values: { clusterName: "prod" } },
  ];
  const here = folder({ "rolefit.json": { version: 1, checks }, "old/p.json": POLICY, "new/p.json": POLICY, "steady/p.json": POLICY });
  const report = here.report();
  assert.deepEqual(report.targets.map(({ scope, release }) => `${scope} ${release}`), ["old 0.32.0", "new 0.33.0", "steady 0.33.0"]);
  assert.deepEqual(alarms(report).map(({ target, locations }) => [target, locations[0].input]), [[report.targets[1].id, "new/p.json"]]);
  assert.equal(report.targets[2].values.clusterName.origin, "caller");
  assert.equal(here.rolefit("check", "old").status, 0);
  assert.equal(here.rolefit("check", FAILS, "old").status, 1);
});

test("a pinned path with nothing in it is not a pass", () => {
  const checks = ["full", "empty"].map((path) => ({ paths: [path], controller: WORKS[1] }));
  const { status, stderr } = folder({ "rolefit.json": { version: 1, checks }, "full/p.json": POLICY, "empty/README.md": "" }).rolefit("check");
  assert.equal(status, 2);
  assert.match(stderr, /nothing to check in empty/);
});

test("a bad config is refused at the fault", () => {
  const faults = [
    ['{\n  "version": 1\n  "checks": []\n}', /rolefit\.json:2:15: the config is not valid JSON: expected comma/],
    [{ version: 2 }, /has version 2.*upgrade rolefit/],
    [{}, /version is missing/],
    ['{ "version": 1, "checks": [],\n  "checks": [] }', /rolefit\.json:2:3: the config has the key `checks` twice/],
    [{ version: 1, checks: [{ paths: [] }] }, /checks\[0\]\.paths is empty/],
    [{ version: 1, checks: [{ path: "." }] }, /checks\[0\].*unknown field `path`, expected one of `name`, `paths`/],
    [{ version: 1, silences: [{ rule: RULE, reason: " " }] }, /reason must be a sentence that says why/],
    [{ version: 1, checks: [{ paths: ["."], controller: "carpenter" }] }, /the config's check of \.: .*karpenter/],
  ];
  for (const [config, message] of faults) {
    const { status, stderr } = folder({ "rolefit.json": config, "policy.json": POLICY }).rolefit("check", ".");
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a pin leaves the other controllers of its paths checked", () => {
  const checks = [{ paths: ["infra"], controller: "karpenter@0.32.0" }];
  const here = folder({ "rolefit.json": { version: 1, checks }, "infra/p.json": POLICY, "infra/main.tf": chart("external-dns", "1.16.1") });
  assert.deepEqual(rows(here.report()), ["karpenter 0.32.0 checked", "external-dns 0.16.1 unchecked"]);
  assert.deepEqual([here.rolefit("check").status, here.rolefit("check", "--fail-on", "unchecked").status], [0, 1]);
  assert.deepEqual(rows(here.report("-c", "karpenter")), ["karpenter 0.32.0 checked"]);
  assert.deepEqual(rows(here.report("-c", "karpenter", "-c", "external-dns")).length, 2);
});

test("a controller that was asked for has a row, though no pin names it", () => {
  const here = folder({ "rolefit.json": { version: 1, checks: [{ paths: ["a"], controller: WORKS[1] }] }, "a/p.json": POLICY, "b/notes.txt": "" });
  assert.deepEqual(here.report("-c", "karpenter", "-c", "velero").targets.map(({ controller }) => controller), ["karpenter", "velero"]);
  assert.equal(here.report("-c", "karpenter").targets.length, 1);
});

test("a pin that the inputs have left behind is a warning", () => {
  const found = (installed, ...args) => {
    const checks = [{ paths: ["."], controller: WORKS[1] }];
    const report = folder({ "rolefit.json": { version: 1, checks }, "p.json": POLICY, "main.tf": chart("karpenter", installed) }).report(...args);
    return alarms(report).flatMap(({ rule, message, locations }) => (rule === "conflicting-values" ? [message, locations[0].line] : []));
  };
  assert.deepEqual(found("0.33.0"), ["The config pins Karpenter 0.32.0, but the inputs install 0.33.0.", 4]);
  assert.deepEqual(found("0.32.0"), []);
  assert.deepEqual(found("0.33.0", "-c", "karpenter@1.0.0"), []);
});

test("a config that the run passes over is a warning", () => {
  const here = folder({ "infra/rolefit.json": { version: 1 }, "infra/p.json": POLICY });
  assert.deepEqual([["."], ["infra"], ["--no-config", "."]].map((args) => rulesOf(here.report(WORKS, args))), [["unread-input"], [], []]);
});

test("a pin in one cluster leaves its controller checked in the others", () => {
  const files = { "envs/dev/main.tf": dns(ALL), "envs/prod/main.tf": dns(LISTS) };
  for (const path of ["envs/prod", "envs"]) {
    const checks = [{ paths: ["envs/dev"], controller: "external-dns" }, { paths: [path], controller: "velero" }];
    const here = folder({ ...files, "rolefit.json": { version: 1, checks } });
    assert.deepEqual([[], ["-c", "external-dns"]].map((args) => here.report(args).verdict), ["fail", "fail"]);
  }
  const here = folder({ ...files, "rolefit.json": { version: 1, checks: [{ paths: ["envs/dev"], controller: "external-dns" }] } });
  const { status, stdout } = here.rolefit("upgrade", "external-dns", ".");
  assert.equal(status, 1);
  assert.match(stdout, /^external-dns in .*dev.*prod[^]*ChangeResourceRecordSets[^]*it adds no fault, but the errors above hold for 0\.16\.1 too/m);
});

test("entries that differ in their var-files each have their other controllers checked", () => {
  const checks = ["dev", "prod"].map((name) => ({ name, paths: ["infra"], varFiles: [`${name}.tfvars`], controller: "velero" }));
  const files = { "infra/main.tf": `variable "actions" {}\n${dns("var.actions")}`, "dev.tfvars": `actions = ${ALL}`, "prod.tfvars": `actions = ${LISTS}` };
  const report = folder({ ...files, "rolefit.json": { version: 1, checks } }).report();
  const errors = report.findings.filter(({ severity, message }) => severity === "error" && message.startsWith("ExternalDNS"));
  assert.deepEqual(errors.map(({ target }) => report.targets.find(({ id }) => id === target).scope), ["prod"]);
});

test("a fix for one entry of the config that would break another is left out", () => {
  const [{ text }] = generate({ controller: "velero@1.13.2", values: { bucket: "dev", partition: "aws" } });
  const checks = ["dev", "prod"].map((name) => ({ name, paths: ["p.json"], controller: "velero@1.13.2", values: { bucket: name } }));
  const here = folder({ "rolefit.json": { version: 1, checks }, "p.json": text });
  here.rolefit("fix", "--write");
  const report = here.report();
  assert.ok(report.findings.every(({ severity, target }) => severity !== "error" || target !== report.targets[0].id), here.read("p.json"));
});

test("a pin does not separate another controller's pod from its role", () => {
  const trust = '{ Statement = { Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity", Principal = { Federated = var.provider_arn } } }';
  const role = (actions) => `resource "aws_iam_role" "dns" {\n  name = "dns"\n  assume_role_policy = jsonencode(${trust})
  inline_policy { policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ${actions}, Resource = "*" }] }) }\n}\n`;
  const release = `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: external-dns }
spec:\n  chart: { spec: { chart: external-dns, version: 1.16.1 } }
  values: { serviceAccount: { annotations: { eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/dns" } } }\n`;
  const outcome = (actions, scps) => {
    const config = { version: 1, checks: [{ paths: ["iam"], controller: WORKS[1], scps }] };
    const scp = scps && { "scp.txt": { Statement: { Effect: "Deny", Action: "route53:Change*", Resource: "*" } } };
    const here = folder({ "rolefit.json": config, ...scp, "iam/p.json": POLICY, "iam/main.tf": role(actions), "k8s/dns.yaml": release });
    return [here.rolefit("check").status, ...rows(here.report())];
  };
  assert.deepEqual(outcome(LISTS), [1, "karpenter 0.32.0 checked", "external-dns 0.16.1 checked"]);
  assert.deepEqual([outcome(ALL)[0], outcome(ALL, ["scp.txt"])[0]], [0, 1]);
});
