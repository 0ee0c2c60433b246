import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { generate } from "rolefit";
import { alarms, CLI, FAILS, folder, MENDED, POLICY, root, WORKS } from "./support/command.mjs";

const tool = createRequire(`${root}/tests/tools/`);
const [{ rule: RULE }] = folder({ "policy.json": POLICY }).report(FAILS, ".").findings;
const rulesOf = (report) => alarms(report).map(({ rule }) => rule);
const without = (action) => MENDED.replace(`"${action}", `, "");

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

test("--fail-on fails on a warning, or on what was not checked fully", () => {
  const here = folder({ "warns.json": without("pricing:GetProducts"), "clean.json": MENDED });
  const exits = (...args) => [[], ["--fail-on", "warning"], ["--fail-on", "unchecked"]].map((level) => here.rolefit("check", level, ...args).status);
  assert.deepEqual(exits(FAILS, "clean.json"), [0, 0, 0]);
  assert.deepEqual(exits(FAILS, "warns.json"), [0, 1, 0]);
  assert.deepEqual(exits("-c", "karpenter", "clean.json"), [0, 1, 1]);
});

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

test("a comment silences what it stands over, and is reported once it matches nothing", () => {
  const terraform = (comment, policy) => `${comment}\nresource "aws_iam_policy" "karpenter" {\n  policy = jsonencode(${policy.trim().replaceAll("\n", "\n  ")})\n}\n`;
  const found = (comment, policy = POLICY) => rulesOf(folder({ "main.tf": terraform(comment, policy) }).report(FAILS, "."));
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- no spot nodes here`), []);
  assert.deepEqual(found(`// rolefit-ignore ${RULE} ec2:CreateTags -- no spot nodes here`), []);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} ec2:RunInstances -- another action`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- another block\nlocals {}`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE}`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- no spot nodes here`, MENDED), ["unused-silence"]);
});

test("a silence in the config keeps its reason, and is stale only in a run that covers it", () => {
  const silences = [{ rule: RULE, path: "a", controller: "karpenter", reason: "No spot nodes." }];
  const here = folder({ "rolefit.json": { version: 1, silences }, "a/p.json": POLICY, "b/p.json": POLICY });
  assert.deepEqual(here.report(FAILS, "a").silenced.map(({ reason }) => reason), ["No spot nodes."]);
  assert.deepEqual(rulesOf(here.report(FAILS, "b")), [RULE]);
  assert.deepEqual(alarms(here.report(WORKS, "a")).map(({ rule, locations }) => [rule, locations[0].input]), [["unused-silence", "rolefit.json"]]);
});

test("SARIF is valid against the 2.1.0 schema, with rule help and a fix that mends", () => {
  const Ajv = createRequire(tool.resolve("@microsoft/jest-sarif"))("ajv");
  const ajv = new Ajv({ schemaId: "auto", validateSchema: false, meta: false });
  const validate = ajv.compile(tool("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
  const here = folder({ "my iam/policy.json": POLICY, "cut.json": "{", "notes.txt": "Nothing." });
  const [run] = ["my iam", "cut.json", "notes.txt"].map((path) => {
    const log = JSON.parse(here.rolefit("check", "--format", "sarif", FAILS, path).stdout);
    assert.ok(validate(log), ajv.errorsText(validate.errors));
    assert.equal(validate({ ...log, runs: [{}] }), false);
    return log.runs[0];
  });
  const [{ ruleId, level, fixes }] = run.results;
  assert.equal(level, "error");
  assert.match(run.tool.driver.rules.find(({ id }) => id === ruleId).help.markdown, /## Why it matters/);

  const [{ artifactLocation, replacements }] = fixes[0].artifactChanges;
  assert.equal(artifactLocation.uri, "my%20iam/policy.json");
  const apply = (text, { deletedRegion: { charOffset, charLength }, insertedContent }) =>
    text.slice(0, charOffset) + insertedContent.text + text.slice(charOffset + charLength);
  here.write("my iam/policy.json", replacements.reduceRight(apply, POLICY));
  assert.equal(here.report(FAILS, "my iam").verdict, "pass");
});

const chart = (name, version) => `resource "helm_release" "${name}" {\n  name = "${name}"\n  chart = "${name}"\n  version = "${version}"\n}\n`;
const rows = ({ targets }) => targets.map(({ controller, release, status }) => `${controller} ${release} ${status}`);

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

test("a file that cannot be read leaves the check partial", () => {
  const here = folder({ "p.json": POLICY, "deny.json": "", "notes.md": "" });
  for (const name of ["deny.json", "notes.md"]) truncateSync(`${here.path}/${name}`, 200_000_000);
  const report = here.report(WORKS, ".");
  assert.deepEqual(rows(report), ["karpenter 0.32.0 partial"]);
  assert.deepEqual(alarms(report).map(({ message }) => message), ["rolefit could not read `deny.json`: it is past the limit of 64 MiB for an input."]);
});

test("UTF-16 with a stray byte is still read", () => {
  const deny = Buffer.from('\ufeff{ "Statement": { "Effect": "Deny", "Action": "ec2:*", "Resource": "*" } }', "utf16le");
  assert.equal(folder({ "p.json": POLICY, "deny.json": Buffer.concat([deny, Buffer.from("\n")]) }).report(WORKS, ".").verdict, "fail");
});

test("the last word of a run that --fail-on fails is not a pass", () => {
  const here = folder({ "p.json": without("pricing:GetProducts") });
  for (const format of ["text", "markdown", "github"]) {
    const { stdout } = here.rolefit("check", FAILS, "--fail-on", "warning", "--format", format, ".");
    assert.match(stdout, /Failed because of `--fail-on warning`/);
    assert.doesNotMatch(stdout, /Passed/);
  }
});

test("a baseline tells clusters apart, and says what is mended", () => {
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
  here.write("dev/p.json", MENDED);
  update("dev");
  assert.deepEqual(files(), ["prod/p.json"]);
  assert.deepEqual([update("prod", "dev/p.json").status, here.read("dev/p.json")], [2, MENDED]);
});

test("a comment covers a heredoc at any indent, and one that misses says where the finding is", () => {
  const resource = `resource "aws_iam_policy" "karpenter" {\n  policy = <<EOF\n${POLICY.replaceAll(/^ +/gm, "")}EOF\n}\n`;
  const found = (between) => alarms(folder({ "main.tf": `# rolefit-ignore ${RULE} -- no spot nodes\n${between}${resource}` }).report(FAILS, "."));
  assert.deepEqual(found(""), []);
  assert.match(found("locals {}\n")[1].help, /^It does not cover main\.tf:\d+/);
});

test("a silence for another controller is not stale in a run that leaves it out", () => {
  const checks = [{ paths: ["a"], controller: FAILS[1] }, { paths: ["b"], controller: "velero@1.13.2" }];
  const allowsAll = { Version: "2012-10-17", Statement: { Effect: "Allow", Action: "*", Resource: "*" } };
  for (const silence of [{ controller: "karpenter" }, {}]) {
    const silences = [{ rule: RULE, reason: "No spot nodes.", ...silence }];
    assert.deepEqual(rulesOf(folder({ "rolefit.json": { version: 1, checks, silences }, "a/p.json": POLICY, "b/p.json": allowsAll }).report("-c", "velero")), []);
  }
});

const dns = (actions) => `provider "aws" {}
resource "helm_release" "dns" {
  name = "external-dns"
  chart = "external-dns"
  version = "1.16.1"
  values = [yamlencode({ serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.dns.arn } } })]
}
resource "aws_iam_role" "dns" {}
resource "aws_iam_role_policy" "dns" {
  role = aws_iam_role.dns.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ${actions}, Resource = "*" }] })\n}\n`;
const [ALL, LISTS] = ['["route53:List*", "route53:Change*"]', '["route53:List*"]'];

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

test("a fix for one entry of the config that would break another is left out", () => {
  const [{ text }] = generate({ controller: "velero@1.13.2", values: { bucket: "dev", partition: "aws" } });
  const checks = ["dev", "prod"].map((name) => ({ name, paths: ["p.json"], controller: "velero@1.13.2", values: { bucket: name } }));
  const here = folder({ "rolefit.json": { version: 1, checks }, "p.json": text });
  here.rolefit("fix", "--write");
  const report = here.report();
  assert.ok(report.findings.every(({ severity, target }) => severity !== "error" || target !== report.targets[0].id), here.read("p.json"));
});

test("upgrade and diff do not mix up clusters", () => {
  const here = folder({ "envs/dev/main.tf": dns(ALL), "envs/prod/main.tf": dns(ALL).replace("1.16.1", "1.15.0") });
  assert.match(here.rolefit("upgrade", "external-dns", ".").stdout, /^external-dns +0\.15\.0 .*prod\nexternal-dns +0\.16\.1 .*dev$/m);
  assert.equal(here.rolefit("upgrade", "external-dns", "--from", "0.15.0", ".").status, 0);
  assert.match(here.rolefit("diff", "-c", "external-dns@0.16.1", "envs/dev", "envs").stderr, /`after` holds several clusters/);
});

test("a pin does not part another controller's pod from its role", () => {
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

test("one folder's config silences nothing in the folder beside it", () => {
  const config = { version: 1, silences: [{ rule: RULE, reason: "No spot nodes in dev." }] };
  const here = folder({ "dev/rolefit.json": config, "dev/main.tf": dns(LISTS), "prod/main.tf": dns(LISTS) });
  const places = (...args) => alarms(here.report(args)).map(({ locations }) => locations[0].input);
  assert.deepEqual(places("dev", "prod"), ["prod/main.tf"]);
  assert.deepEqual(places("--config", "dev/rolefit.json", "prod"), []);
});

test("a silence that nearly matches says where it misses", () => {
  const help = (silence) => {
    const config = { version: 1, silences: [{ rule: RULE, reason: "No spot nodes.", ...silence }] };
    return alarms(folder({ "rolefit.json": config, "p.json": POLICY }).report(FAILS, "."))[1]?.help;
  };
  assert.equal(help({ controller: FAILS[1] }), undefined);
  assert.match(help({ controller: WORKS[1] }), /^The one at p\.json:20 is not for `karpenter@0\.32\.0`/);
  assert.match(help({ actions: ["ec2:*"] }), /^The one at p\.json:20 lists `ec2:CreateTags`\. Name each/);
  for (const comment of [`# rolefit-ignore: ${RULE} -- read-only`, `/* rolefit-ignore ${RULE} -- read-only */`]) {
    const text = dns(LISTS).replace('resource "aws_iam_role_policy"', `${comment}\n$&`);
    assert.deepEqual(rulesOf(folder({ "main.tf": text }).report(".")), [], comment);
  }
});

test("SARIF and annotations name files from the repository's root, and SARIF has no result without a place", () => {
  const here = folder({ ".git/HEAD": "", "infra/iam/p.json": POLICY, "infra/k8s/README.md": "" });
  const within = (format, ...args) => here.run(process.execPath, [CLI, "check", ...FAILS, "-f", format, ...args], { cwd: `${here.path}/infra/k8s` }).stdout;
  const sarif = (...args) => JSON.parse(within("sarif", ...args)).runs[0];
  assert.match(within("github", ".."), /,file=infra\/iam\/p\.json,/);
  assert.deepEqual(sarif("..").results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri), ["infra/iam/p.json"]);
  assert.ok(sarif("..", "--verbose").results.some(({ level }) => level === "note"));
  const { results, invocations } = sarif(".");
  assert.deepEqual([results, invocations[0].toolExecutionNotifications.length > 0], [[], true]);
});
