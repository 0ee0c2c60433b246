import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { check } from "rolefit";
import { alarms, CLI, FAILS, folder, FIXED, POLICY, root, WORKS } from "./support/command.mjs";
import { ALL, dns } from "./support/dns.mjs";

const here = folder({ "policy.json": POLICY, "fixed.json": FIXED, "notes.txt": "Ask the platform team." });
const { rolefit } = here;
const ESCAPE = "\x1b";

/** Runs the command on a real terminal, which util-linux's `script` provides. */
const onTerminal = (where, line, env) =>
  where.run("script", ["-qec", `"$NODE" ${line}`, "/dev/null"], { env: { NODE: process.execPath, CLI, TERM: "xterm", ...env } }).stdout;
const needsScript = { skip: process.platform !== "linux" };

test("check exits 0 without errors, 1 with errors, and 2 when it could not check", () => {
  const runs = [[WORKS, "policy.json"], [FAILS, "policy.json"], [FAILS, "notes.txt"], [FAILS, "absent.json"], ["-c", "carpenter", "policy.json"], []];
  assert.deepEqual(runs.map((args) => rolefit("check", ...args).status), [0, 1, 2, 2, 2, 2]);
});

test("a finding is shown as a compiler shows it", () => {
  const { stdout } = rolefit("check", FAILS, "policy.json");
  assert.match(stdout, /^error\[[a-z-]+\]: .*ec2:CreateTags/m);
  assert.match(stdout, /^ +--> policy\.json:\d+:\d+\n *\d+ \| .*"/m);
  assert.match(stdout, /spot-instances-request/);
  assert.match(stdout, /^Failed: 1 error/m);
});

test("--format json prints the library's report", () => {
  assert.deepEqual(here.report(FAILS, "policy.json"), check({ inputs: [{ name: "policy.json", text: POLICY }], controller: FAILS[1] }));
});

test("- reads standard input", () => {
  const { status, stdout } = here.run(process.execPath, [CLI, "check", ...FAILS, "-"], { input: POLICY });
  assert.equal(status, 1);
  assert.match(stdout, /--> <stdin>:\d+/);
});

test("--set, --feature, --boundary and --scp reach the check", () => {
  const allowing = (Action) => ({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action, Resource: "*" }] });
  here.write("limit.json", allowing(["ec2:*", "iam:*", "pricing:*", "ssm:*"]));
  const denied = (...args) => alarms(here.report(WORKS, ...args, "policy.json")).flatMap(({ requests = [] }) => requests.map(({ action }) => action));
  assert.deepEqual(denied("--boundary", "limit.json"), ["eks:DescribeCluster"]);
  assert.deepEqual(denied("--scp", "limit.json"), ["eks:DescribeCluster"]);
  assert.ok(denied("--set", "clusterName=staging").includes("ec2:TerminateInstances"));
  assert.equal(rolefit("check", FAILS, "--feature", "spot=off", "policy.json").status, 0);
});

test("a mistake on the command line says what is valid", () => {
  const mistakes = [
    [["chekc"], /the commands are check, fix/],
    [["check", "--formt", "json"], /no option --formt; it has .*--format/],
    [["check", "--format", "xml", "policy.json"], /one of text, json, sarif, markdown, github/],
    [["check", "--set", "region", "policy.json"], /--set takes KEY=VALUE/],
    [["check", "policy.json", "--controller"], /--controller needs a value/],
    [["check", "absent.json"], /cannot read absent\.json: there is no such file/],
    [["diff", "policy.json"], /NEW is missing\nusage: rolefit diff/],
    [["explain", "sintax"], /the rules are .*syntax/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stdout, stderr } = rolefit(args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});

test("every command's help has an example, and --version has the catalog's date", () => {
  const names = rolefit("--help").stdout.match(/(?<=^ {2})\w+(?= {2})/gm);
  assert.deepEqual(names, ["check", "fix", "upgrade", "audit", "collect", "diff", "policy", "controllers", "needs", "changes", "explain"]);
  for (const name of names) assert.match(rolefit(name, "--help").stdout, new RegExp(`Examples:\n  rolefit ${name}`));
  const { version } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
  assert.match(rolefit("--version").stdout, new RegExp(`^rolefit ${version} \\(catalog of .*20\\d\\d.*\\)\n$`));
});

test("colour is for a terminal, unless NO_COLOR is set", needsScript, () => {
  const line = `"$CLI" check ${FAILS.join(" ")} policy.json`;
  const outputs = [
    onTerminal(here, line),
    onTerminal(here, line, { NO_COLOR: "1" }),
    rolefit("check", FAILS, "policy.json").stdout,
    rolefit("check", FAILS, "--color", "always", "policy.json").stdout,
  ];
  assert.deepEqual(outputs.map((output) => [output.includes("Failed"), output.includes(ESCAPE)]), [[true, true], [true, false], [true, false], [true, true]]);
});

test("progress shows on a terminal once a run has taken a second", needsScript, () => {
  const slow = folder({ "policy.json": POLICY, "later.cjs": "process.uptime = () => 5;", "sooner.cjs": "process.uptime = () => 0;" });
  const line = (clock) => `-r ./${clock} "$CLI" check ${WORKS.join(" ")} .`;
  assert.match(onTerminal(slow, line("later.cjs")), /^Reading/);
  assert.doesNotMatch(onTerminal(slow, line("sooner.cjs")), /Reading/);
  assert.equal(slow.run(process.execPath, ["-r", "./later.cjs", CLI, "check", ...WORKS, "."]).stderr, "");
});

test("control characters in a file or its name never reach the output", () => {
  const name = `p${ESCAPE}[2J.json`;
  const hostile = folder({ [name]: POLICY.replace("TagAtLaunch", "\\u001b]0;title\\u0007").replace("fleet/*", `fleet/*\x9b\u202e`) });
  const formats = ["text", "json", "sarif", "markdown", "github"].map((format) => ["check", "-v", "--format", format, ...FAILS, name]);
  for (const args of [...formats, ["check", `absent${ESCAPE}[2J`], ["upgrade", "karpenter", "--from", "0.32.0", name]]) {
    const { shown } = hostile.rolefit(args);
    assert.match(shown, /2J/);
    assert.doesNotMatch(shown.replaceAll("\n", ""), /[\p{Cc}\u202e]/u, args.join(" "));
  }
});

test("a closed pipe ends the output quietly, and the exit code still tells", async () => {
  const child = spawn(process.execPath, [CLI, "check", "--format", "json", ...FAILS, "policy.json"], { cwd: here.path });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.deepEqual([stderr, status], ["", 1]);
});

test("upgrade shows where it first breaks, and the order of the steps", () => {
  const { status, stdout } = rolefit("upgrade", "karpenter", "--from", "0.32.0", "--to", "0.34.0", "policy.json");
  assert.equal(status, 1);
  assert.match(stdout, /0\.32\.0 to 0\.32\.10 +works\n +0\.33\.0 to 0\.34\.0 +FAILS +1 error/);
  assert.match(stdout, /first breaks at 0\.33\.0[^]*spot-instances-request[^]*1\. Fix[^]*2\. Upgrade to 0\.34\.0/);
  assert.equal(rolefit("upgrade", "karpenter", "--from", "0.32.0", "--to", "0.34.0", "fixed.json").status, 0);
});

test("diff shows what is decided differently, and not what is only written differently", () => {
  const lost = rolefit("diff", FAILS, "fixed.json", "policy.json");
  assert.equal(lost.status, 1);
  assert.match(lost.stdout, /Was allowed, is now not allowed:\n +- +ec2:CreateTags +\S+spot-instances-request/);
  here.write("reversed.json", { ...JSON.parse(POLICY), Statement: JSON.parse(POLICY).Statement.toReversed() });
  assert.equal(rolefit("diff", FAILS, "policy.json", "reversed.json").status, 0);
});

test("diff refuses a side that it cannot read", () => {
  here.write("cut.json", POLICY.slice(0, 300));
  for (const sides of [["policy.json", "cut.json"], ["notes.txt", "notes.txt"]]) assert.equal(rolefit("diff", FAILS, sides).status, 2);
});

test("policy writes files that check clean, and overwrites none", () => {
  for (const format of ["json", "terraform", "cloudformation"]) {
    const args = ["policy", "karpenter@1.7.0", "--format", format, "--out", format];
    assert.equal(rolefit(args).status, 0);
    assert.deepEqual(alarms(here.report("-c", "karpenter@1.7.0", format)), []);
    assert.match(rolefit(args).stderr, /exists already/);
  }
});

test("controllers, needs, changes and explain answer from the catalog", () => {
  assert.match(rolefit("controllers").stdout, /^karpenter +0\.27\.0 to /m);
  assert.match(rolefit("controllers", "karpenter").stdout, /^ +spot +on /m);
  assert.match(rolefit("needs", "karpenter@1.7.0").stdout, /iam:ListInstanceProfiles/);
  assert.doesNotMatch(rolefit("needs", "karpenter@1.6.0").stdout, /iam:ListInstanceProfiles/);
  assert.match(rolefit("changes", "karpenter", "--from", "0.32.0", "--to", "0.33.0").stdout, /spot-instances-request/);
  assert.match(rolefit("explain", "syntax").stdout, /^# syntax\n[^]*## Limits/);
});

test("upgrade and diff do not mix up clusters", () => {
  const here = folder({ "envs/dev/main.tf": dns(ALL), "envs/prod/main.tf": dns(ALL).replace("1.16.1", "1.15.0") });
  assert.match(here.rolefit("upgrade", "external-dns", ".").stdout, /^external-dns +0\.15\.0 .*prod\nexternal-dns +0\.16\.1 .*dev$/m);
  assert.equal(here.rolefit("upgrade", "external-dns", "--from", "0.15.0", ".").status, 0);
  assert.match(here.rolefit("diff", "-c", "external-dns@0.16.1", "envs/dev", "envs").stderr, /`after` holds several clusters/);
});
