import assert from "node:assert/strict";
import { test } from "node:test";
import { alarms, FAILS, FIXED, folder, POLICY, rulesOf, WORKS } from "./support/command.mjs";
import { dns, LISTS } from "./support/dns.mjs";

const RULE = "missing-permission";

test("a comment silences what it stands over, and is reported once it matches nothing", () => {
  const terraform = (comment, policy) => `${comment}\nresource "aws_iam_policy" "karpenter" {\n  policy = jsonencode(${policy.trim().replaceAll("\n", "\n  ")})\n}\n`;
  const found = (comment, policy = POLICY) => rulesOf(folder({ "main.tf": terraform(comment, policy) }).report(FAILS, "."));
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- no spot nodes here`), []);
  assert.deepEqual(found(`// rolefit-ignore ${RULE} ec2:CreateTags -- no spot nodes here`), []);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} ec2:RunInstances -- another action`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- another block\nlocals {}`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE}`), [RULE, "unused-silence"]);
  assert.deepEqual(found(`# rolefit-ignore ${RULE} -- no spot nodes here`, FIXED), ["unused-silence"]);
});

test("a silence in the config keeps its reason, and is stale only in a run that covers it", () => {
  const silences = [{ rule: RULE, path: "a", controller: "karpenter", reason: "No spot nodes." }];
  const here = folder({ "rolefit.json": { version: 1, silences }, "a/p.json": POLICY, "b/p.json": POLICY });
  assert.deepEqual(here.report(FAILS, "a").silenced.map(({ reason }) => reason), ["No spot nodes."]);
  assert.deepEqual(rulesOf(here.report(FAILS, "b")), [RULE]);
  assert.deepEqual(alarms(here.report(WORKS, "a")).map(({ rule, locations }) => [rule, locations[0].input]), [["unused-silence", "rolefit.json"]]);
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
