import assert from "node:assert/strict";
import { chmodSync, chownSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { alarms, CLI, FAILS, folder, POLICY } from "./support/command.mjs";
import { breakDns, environment, platform, repository } from "./support/platform.mjs";

test("fix prints a patch that Git applies, and writes nothing", () => {
  const here = folder({ "iam/policy.json": POLICY.replaceAll("\n", "\r\n") });
  const { status, stdout, stderr } = here.rolefit("fix", FAILS, "iam");
  assert.equal(status, 0);
  assert.match(stderr, /newly allows .*ec2:CreateTags/);
  assert.equal(here.report(FAILS, "iam").verdict, "fail");
  assert.equal(here.run("git", ["apply"], { input: stdout }).status, 0);
  assert.equal(here.report(FAILS, "iam").verdict, "pass");
});

test("the patch names a linked file by its own name", () => {
  const here = folder({ ".git/HEAD": "", "common/p.json": POLICY, "env/README.md": "" });
  symlinkSync("../common", join(here.path, "env/iam"));
  assert.equal(here.run("git", ["apply"], { input: here.rolefit("fix", FAILS, "env").stdout }).status, 0);
  assert.equal(here.report(FAILS, "common").verdict, "pass");
});

test("--write keeps the encoding, the mode and a link, and a second run changes nothing", () => {
  const here = folder({ "real.json": Buffer.from(`\ufeff${POLICY}`, "utf16le") });
  chmodSync(join(here.path, "real.json"), 0o640);
  symlinkSync("real.json", join(here.path, "link.json"));
  assert.equal(here.rolefit("fix", "--write", FAILS, "link.json").status, 0);
  const written = here.read("real.json", "utf16le");
  assert.match(written, /^\ufeff\{[^]*spot-instances-request/);
  assert.equal(statSync(join(here.path, "real.json")).mode & 0o777, 0o640);
  assert.ok(lstatSync(join(here.path, "link.json")).isSymbolicLink());
  assert.deepEqual(readdirSync(here.path), ["link.json", "real.json"]);

  assert.match(here.rolefit("fix", "--write", FAILS, "link.json").stderr, /nothing that rolefit can fix/);
  assert.equal(here.read("real.json", "utf16le"), written);
});

test("--write refuses a file that has changed since it was read", () => {
  // Another program saves the file just after rolefit has read it.
  const editor = `const fs = require("node:fs"), read = fs.readFileSync;
    fs.readFileSync = (path, ...more) => {
      const bytes = read(path, ...more);
      if (String(path).endsWith("policy.json") && bytes.at(-2) !== 10) fs.appendFileSync(path, "\\n");
      return bytes;
    };`;
  const here = folder({ "policy.json": POLICY, "editor.cjs": editor });
  const { status, stderr } = here.run(process.execPath, ["-r", "./editor.cjs", CLI, "fix", "--write", ...FAILS, "policy.json"]);
  assert.equal(status, 2);
  assert.match(stderr, /policy\.json: it has changed since it was read/);
  assert.equal(here.read("policy.json"), `${POLICY}\n`);
  assert.deepEqual(readdirSync(here.path), ["editor.cjs", "policy.json"]);
});

test("a silenced finding is not fixed", () => {
  const here = folder({ "policy.json": POLICY });
  const [{ rule }] = here.report(FAILS, ".").findings;
  here.write("rolefit.json", { version: 1, silences: [{ rule, reason: "We run no spot nodes." }] });
  assert.equal(here.rolefit("fix", "--write", FAILS, ".").status, 0);
  assert.equal(here.read("policy.json"), POLICY);
});

/** ExternalDNS and Karpenter each lack something, in files of their own. */
function twoFaults() {
  const here = repository({ ...platform(["dev"]), "envs/dev/main.tf": environment("dev", "0.33.0") });
  breakDns(here);
  here.commit();
  return here;
}

const withHook = (here, script, ...args) => here.run(process.execPath, ["-r", join(folder({ "hook.cjs": script }).path, "hook.cjs"), CLI, ...args]);
/** Does something before the second file is put in place. */
const atSecondRename = (act) => `const fs = require("node:fs"), rename = fs.renameSync; let calls = 0;
  fs.renameSync = (...args) => { if (++calls === 2) { ${act} } rename(...args); };`;

test("--write changes all files or none", () => {
  const name = "modules/cluster/karpenter.tf";
  const spoilers = {
    "it is read-only": (here) => chmodSync(join(here.path, name), 0o444),
    "does not encode back": (here) => here.write(name, Buffer.concat([Buffer.from(`\ufeff${here.read(name)}#`, "utf16le"), Buffer.from("\n")])),
    "the disk is full": () => {},
  };
  for (const [reason, spoil] of Object.entries(spoilers)) {
    const here = twoFaults();
    spoil(here);
    here.commit();
    const { status, stderr } = withHook(here, atSecondRename('throw new Error("the disk is full");'), "fix", "--write", ".");
    assert.deepEqual([status, here.git("status", "--porcelain")], [2, ""], stderr);
    assert.match(stderr, new RegExp(`${reason}.*No file was changed`));
  }
});

test("an interrupt leaves every file fixed, and no temporary one", () => {
  const here = twoFaults();
  withHook(here, atSecondRename('process.kill(process.pid, "SIGINT");'), "fix", "--write", ".");
  assert.deepEqual(here.git("status", "--porcelain").match(/\S+$/gm), ["modules/cluster/dns.tf", "modules/cluster/karpenter.tf"]);
});

const otherGroup = process.getuid?.() === 0 ? 54321 : process.getgroups?.().find((group) => group !== process.getgid());

test("--write keeps the group", { skip: otherGroup === undefined }, () => {
  const here = folder({ "p.json": POLICY });
  chownSync(join(here.path, "p.json"), -1, otherGroup);
  assert.match(here.rolefit("fix", "--write", FAILS, "p.json").stderr, /Fixed 1 finding/);
  assert.equal(statSync(join(here.path, "p.json")).gid, otherGroup);
});

test("a Latin-1 file keeps its bytes, in a patch and under --write", () => {
  const original = Buffer.from(POLICY.replace(/^ +(?=.*volume)/m, '"arn:aws:ec2:eu-west-1:111122223333:key-pair/caf\xe9",\n$&'), "latin1");
  const patched = folder({ "p.json": original });
  const written = folder({ "p.json": original });
  patched.run("git", ["apply"], { input: patched.run(process.execPath, [CLI, "fix", ...FAILS, "p.json"], { encoding: "buffer" }).stdout });
  written.rolefit("fix", "--write", FAILS, "p.json");
  assert.ok(["caf\xe9", "spot-instances-request"].every((word) => written.read("p.json", "latin1").includes(word)));
  assert.equal(patched.read("p.json", "latin1"), written.read("p.json", "latin1"));
});

test("a patch shows no secret that stands near the change", () => {
  const secret = '"Condition": { "StringNotEquals": { "sts:ExternalId": "Hunter2Hunter2" }, "StringEquals"';
  const text = POLICY.replace('"Condition": { "StringEquals"', secret);
  for (const content of [text, JSON.stringify(JSON.parse(text))]) {
    const { shown } = folder({ "p.json": content }).rolefit("fix", FAILS, "p.json");
    assert.doesNotMatch(shown, /Hunter2/);
    assert.match(shown, content === text ? /^\+.*spot-instances-request/m : /is left out, because it would show a secret/);
  }
});

test("a fix is tried on the clusters that were not asked for", () => {
  const here = repository(platform());
  here.edit("modules/cluster/variables.tf", /$/, 'variable "namespace" { default = "kube-system" }\n');
  here.edit("modules/cluster/dns.tf", 'namespace = "kube-system"', "namespace = var.namespace");
  here.edit("envs/prod/main.tf", "  name ", '  namespace = "dns"\n  name ');
  here.commit();
  const [finding] = alarms(here.report("envs/prod"));
  assert.deepEqual([finding.rule, finding.fix], ["irsa-trust", undefined]);
  assert.match(finding.help, /rolefit has no fix for this/);
  here.rolefit("fix", "--write", "envs/prod");
  assert.equal(here.git("status", "--porcelain"), "");
});

test("a grant in a shared module has the module's own expression, and says whom else it reaches", () => {
  const here = repository(platform());
  here.edit("modules/cluster/karpenter.tf", '"eks:DescribeCluster", ', "");
  const { stdout, stderr } = here.rolefit("fix", "envs/prod");
  assert.match(stdout, /^\+.*:cluster\/\$\{var\.name\}/m);
  assert.match(stderr, /newly allows the same.*dev.*prod/);
});
