// `npm run record-cluster` records the answers, from the real kubectl and AWS CLI.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { standIns } from "./collect/stand-ins.mjs";
import { alarms, CLI, folder, root } from "./support/command.mjs";

const RECORDED = JSON.parse(readFileSync(join(root, "tests/collect/answers.json"), "utf8"));
const eks = (operation) => `aws eks ${operation} --cluster-name=shop --region=eu-west-1 --output=json`;
/** moto lacks these calls. */
const EMPTY_LISTS = Object.fromEntries(
  Object.entries({ addons: "addons", "pod-identity-associations": "associations", "access-entries": "accessEntries" }).map(([kind, key]) => [
    eks(`list-${kind}`),
    { stdout: JSON.stringify({ [key]: [] }) },
  ]),
);
const commandWith = (...words) => Object.keys(RECORDED).find((command) => words.every((word) => command.includes(word)));

function collect(args = [], answers = {}) {
  const here = folder({ "answers.json": { ...RECORDED, ...EMPTY_LISTS, ...answers } });
  const { env, calls } = standIns(here.path);
  const result = here.run(process.execPath, [CLI, "collect", "--out", "out", ...args], { env: { ...env, ANSWERS: join(here.path, "answers.json") } });
  const saved = () => readdirSync(join(here.path, "out")).map((name) => here.read(`out/${name}`)).join("");
  return { ...here, ...result, saved, commands: calls().map(({ command }) => command) };
}

const denied = (report) => alarms(report).flatMap(({ severity, requests = [] }) => requests.map(({ action }) => `${severity} ${action}`));
const whole = collect();

test("what is collected gives the answer, with no other input", () => {
  assert.equal(whole.status, 0, whole.shown);
  const report = whole.report("out");
  assert.deepEqual(denied(report), ["error route53:ChangeResourceRecordSets"]);
  assert.deepEqual([alarms(report).length, report.targets[0].release, report.targets[0].role], [1, "0.16.1", "external-dns"]);
});

test("each command is shown, and only reads", () => {
  assert.deepEqual(whole.stderr.match(/(?<=^\$ ).*/gm).toSorted(), whole.commands.toSorted());
  for (const command of whole.commands) assert.match(command, /^(kubectl (get (?!secrets)|logs |api-resources |config view --minify )|aws (eks|iam) (get|list|describe)-)/);
});

test("no secret is saved, nor a log's other fields", () => {
  const line = { token: "Hunter2h", msg: "AccessDenied: User: arn:aws:sts::123456789012:assumed-role/orders/1 is not authorized to perform: sqs:SendMessage on resource: arn:aws:sqs:eu-west-1:123456789012:jobs" };
  const here = collect([], { [commandWith("logs deployment/orders")]: { stdout: `Hunter2i\n${JSON.stringify(line)}\nkey=Hunter2j ${line.msg}\n` } });
  assert.match(JSON.stringify(RECORDED), /Hunter2e/);
  assert.doesNotMatch(here.saved(), /Hunter2/);
  assert.match(here.saved(), /"value": "eu-west-1"[^]*--provider=aws/);
  assert.ok(denied(here.report("out")).some((entry) => entry.endsWith("sqs:SendMessage")));
});

test("--pod collects one pod's role, and the check that it prints answers for that pod", () => {
  const here = collect(["--pod", "kube-system/external-dns"]);
  assert.ok(here.commands.some((command) => command.includes("role-name=external-dns")) && !here.commands.join().includes("orders"));
  const [, ...args] = here.stderr.match(/(?<=^ {2}rolefit ).*/m)[0].split(" ");
  assert.deepEqual(denied(here.report(args)), ["error route53:ChangeResourceRecordSets"]);
  assert.match(collect(["--pod", "kube-system/absent"]).stderr, /has no pod absent/);
});

test("a role that only a Pod Identity association names is collected and judged", () => {
  const association = { clusterName: "shop", namespace: "kube-system", serviceAccount: "external-dns", associationId: "a-1" };
  const accounts = JSON.parse(RECORDED[commandWith("get serviceaccounts")].stdout);
  for (const account of accounts.items) delete account.metadata.annotations;
  const described = { association: { ...association, roleArn: "arn:aws:iam::123456789012:role/external-dns" } };
  const here = collect([], {
    [commandWith("get serviceaccounts")]: { stdout: JSON.stringify(accounts) },
    [eks("list-pod-identity-associations")]: { stdout: JSON.stringify({ associations: [association] }) },
    [eks("describe-pod-identity-association").replace(" --region", " --association-id=a-1 --region")]: { stdout: JSON.stringify(described) },
  });
  const errors = alarms(here.report("out")).filter(({ severity }) => severity === "error");
  assert.deepEqual(errors.map(({ rule }) => rule).toSorted(), ["missing-permission", "pod-identity-support", "pod-identity-trust"]);
});

test("a call that is refused is a gap, and gives no error of its own making", () => {
  const refusal = { status: 254, stderr: "An error occurred (AccessDenied) when calling the operation" };
  for (const command of [commandWith("get-policy-version"), commandWith("get serviceaccounts"), commandWith("list-attached-role-policies", "external-dns")]) {
    const here = collect([], { [command]: refusal });
    const report = here.report("out");
    assert.deepEqual([here.status, ...new Set(alarms(report).map(({ severity }) => severity))], [0, "warning"], command);
    assert.ok(alarms(report).some(({ rule, message }) => rule === "unread-input" && message.includes(command)));
  }
});

test("--dry-run prints the commands, and runs and writes nothing", () => {
  const { stdout, commands, path } = collect(["--dry-run"]);
  assert.match(stdout, /^kubectl get serviceaccounts[^]*^aws iam get-role --role-name=ROLE/m);
  assert.deepEqual([commands, existsSync(join(path, "out"))], [[], false]);
});

test("it overwrites nothing, and says when nothing answered", () => {
  assert.match(whole.run(process.execPath, [CLI, "collect", "--out", "out"], { env: { PATH: "" } }).stderr, /out is not empty/);
  const here = folder();
  const { status, stderr } = here.run(process.execPath, [CLI, "collect", "--out", "out"], { env: { PATH: here.path } });
  assert.deepEqual([status, readdirSync(here.path)], [2, []]);
  assert.match(stderr, /kubectl is not installed/);
});
