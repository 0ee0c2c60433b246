import assert from "node:assert/strict";
import { realpathSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { applyFixes } from "rolefit";
import { alarms, CLI, FAILS, folder, POLICY, WORKS } from "./support/command.mjs";
import { controller } from "./support/platform.mjs";

/** Gives a finding wherever it is read. */
const REFUSED = { Version: "2012-10-17", Statement: [{ Effect: "Permit", Action: "s3:GetObject", Resource: "*" }] };
const refusedAt = (names) => Object.fromEntries(names.map((name) => [name, REFUSED]));
const filesRead = (where, path) => [...new Set(alarms(where.report("--lint-all", path)).flatMap(({ locations }) => locations.map(({ input }) => input)))].toSorted();

test("a folder is read as Git sees it, but for what CDK has built", () => {
  const read = ["a.json", "cdk.out/b.json", "sub/kept.tmp.json"];
  const skipped = [".git/a.json", "node_modules/x/a.json", "build/a.json", "a.tmp.json", "sub/local.json", "cdk.out/asset.1/a.json", "vendor/a.json"];
  const repository = folder({
    ...refusedAt([...read, ...skipped]),
    ".gitignore": "build/\n*.tmp.json\ncdk.out\n",
    "sub/.gitignore": "local.json\n!kept.tmp.json\n",
    "sub/other.tmp.json": REFUSED,
    "rolefit.json": { version: 1, exclude: ["vendor/"] },
  });
  assert.deepEqual(filesRead(repository, "."), read);
  assert.deepEqual(filesRead(repository, "sub"), ["sub/kept.tmp.json"]);
  assert.deepEqual(filesRead(repository, realpathSync(join(repository.path, "sub"))), ["sub/kept.tmp.json"]);
  assert.deepEqual(filesRead(repository, "build"), ["build/a.json"]);
});

test("a file that Git tracks is read, though a pattern matches it", () => {
  const repository = folder({ ...refusedAt(["charts/own/a.json", "charts/own/b.json", "charts/fetched/a.json"]), ".gitignore": "charts/\n" });
  for (const args of [["init", "-q"], ["add", "-f", "charts/own/a.json"]]) assert.equal(repository.run("git", args).status, 0);
  assert.deepEqual(filesRead(repository, "."), ["charts/own/a.json"]);
});

test("each link to a shared folder is read, and links that lead round in a ring end", () => {
  const repository = folder({ ".git/HEAD": "", "common/a.json": REFUSED, "other/README.md": "", "envs/dev/README.md": "", "envs/prod/README.md": "" });
  const links = { "envs/dev/iam": "../../common", "envs/prod/iam": "../../common", "common/on": "../other", "other/back": "../common" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repository.path, name));
  assert.deepEqual(filesRead(repository, "envs"), ["envs/dev/iam/a.json", "envs/prod/iam/a.json"]);
  assert.deepEqual(filesRead(repository, "."), ["common/a.json"]);
});

test("a checkout that the shell reached through a link has its files named as in the real one", () => {
  const here = folder({ "real/a.json": REFUSED });
  const link = join(here.path, "link");
  symlinkSync("real", link);
  const { stdout } = here.run(process.execPath, [CLI, "check", "--lint-all", link], { cwd: link, env: { PWD: link } });
  assert.match(stdout, /--> a\.json:/);
});

const POLICY_MODULE = `resource "aws_iam_policy" "karpenter" {\n  name   = "karpenter"\n  policy = file("\${path.module}/policy.json")\n}\n`;

test("a module that terraform init has fetched is read, though it is ignored", () => {
  const repository = folder({
    ".gitignore": ".terraform\n",
    "main.tf": 'module "iam" {\n  source = "example/iam/aws"\n}\n',
    ".terraform/modules/modules.json": { Modules: [{ Key: "iam", Source: "registry.terraform.io/example/iam/aws", Dir: ".terraform/modules/iam" }] },
    ".terraform/modules/iam/main.tf": POLICY_MODULE,
    ".terraform/modules/iam/policy.json": POLICY,
  });
  assert.deepEqual(alarms(repository.report(FAILS, ".")).map(({ severity }) => severity), ["error"]);
  assert.equal(repository.report(WORKS, ".").verdict, "pass");
});

test("a local module outside the folder is followed", () => {
  const repository = folder({
    ".git/HEAD": "",
    "envs/prod/main.tf": 'module "iam" {\n  source = "../../modules/iam"\n}\n',
    "modules/iam/main.tf": POLICY_MODULE,
    "modules/iam/policy.json": POLICY,
  });
  const [finding] = alarms(repository.report(FAILS, "envs/prod"));
  assert.ok(finding.locations.some(({ input }) => input === "modules/iam/policy.json"));
});

test("files that are none of its business, and loops of links, pass quietly", () => {
  const repository = folder({
    "policy.json": POLICY,
    "tsconfig.json": "{ // broken\n",
    "image.json": Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2]),
    "chart/templates/service.yaml": "{{- if .Values.service }}\nkind: Service\n{{- end }}\n",
  });
  symlinkSync(".", join(repository.path, "loop"));
  symlinkSync("absent.json", join(repository.path, "dangling.json"));
  assert.match(repository.rolefit("check", "-v", WORKS, ".").stdout, /^note\[unread-input\]: The link `dangling\.json` leads nowhere/m);
  assert.deepEqual(alarms(repository.report(WORKS, ".")), []);
  assert.equal(repository.rolefit("check", WORKS, ".").stderr, "");
});

test("an empty folder is not a pass", () => {
  assert.equal(folder().rolefit("check", ".").status, 2);
});

test("every encoding gives the same places", () => {
  const wide = Buffer.from(`\ufeff${POLICY}`, "utf16le");
  const copies = [`\ufeff${POLICY}`, POLICY.replaceAll("\n", "\r\n"), wide, wide.subarray(2), Buffer.from(wide).swap16()];
  const places = (content) => alarms(folder({ "policy.json": content }).report(FAILS, ".")).map(({ locations }) => locations);
  const plain = places(POLICY);
  assert.equal(plain.length, 1);
  for (const copy of copies) assert.deepEqual(places(copy), plain);
});

test("clusters that share a faulty module each fail, and the finding is shown and fixed once", () => {
  const cluster = 'provider "aws" {}\nmodule "iam" {\n  source = "../iam"\n}\n';
  const module = `variable "name" { default = "prod" }\n${controller("karpenter", '"0.33.0"', POLICY)}`;
  const here = folder({ "dev/main.tf": cluster, "prod/main.tf": cluster, "iam/main.tf": module });
  const report = here.report(".");
  assert.deepEqual(alarms(report).map(({ targets }) => targets), [report.targets.map(({ id }) => id)]);
  const { stdout } = here.rolefit("check", ".");
  assert.deepEqual(stdout.match(/^dev, prod(?= .* FAIL)|^error|^Failed:/gm), ["error", "dev, prod", "Failed:"]);
  assert.match(stdout, /for: karpenter 0\.33\.0 in dev\n +karpenter 0\.33\.0 in prod\n[^]*Failed: 1 error/);
  const [{ text }] = applyFixes([{ name: "iam/main.tf", text: module }], report.findings);
  assert.equal(text.match(/spot-instances-request/g).length, 1);
});

test("a file that cannot be read leaves the check partial", () => {
  const here = folder({ "p.json": POLICY, "deny.json": "", "notes.md": "" });
  for (const name of ["deny.json", "notes.md"]) truncateSync(`${here.path}/${name}`, 200_000_000);
  const report = here.report(WORKS, ".");
  assert.deepEqual(report.targets.map(({ status }) => status), ["partial"]);
  assert.deepEqual(alarms(report).map(({ message }) => message), ["rolefit could not read `deny.json`: it is past the limit of 64 MiB for an input."]);
});

test("UTF-16 with a stray byte is still read", () => {
  const deny = Buffer.from('\ufeff{ "Statement": { "Effect": "Deny", "Action": "ec2:*", "Resource": "*" } }', "utf16le");
  assert.equal(folder({ "p.json": POLICY, "deny.json": Buffer.concat([deny, Buffer.from("\n")]) }).report(WORKS, ".").verdict, "fail");
});
