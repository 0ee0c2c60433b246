import assert from "node:assert/strict";
import { test } from "node:test";
import * as rolefit from "rolefit";
import { alarms, folder, FIXED, POLICY, root } from "./support/command.mjs";

const inputs = [{ name: "policy.json", text: POLICY }];
const call = { inputs, controller: "karpenter@0.33.0" };
const policyOf = (...Statement) => JSON.stringify({ Version: "2012-10-17", Statement });
const allow = (Action, more) => ({ Effect: "Allow", Action, Resource: "*", ...more });

/** Runs a script that has `rolefit` and `call`, in a Node with these flags, and gives what it prints as JSON. */
function inOwnProcess(flags, script) {
  const start = `const rolefit = require(${JSON.stringify(root)}); const call = ${JSON.stringify(call)};`;
  const { status, stdout, shown } = folder({ "main.cjs": start + script }).run(process.execPath, [...flags, "main.cjs"]);
  assert.equal(status, 0, shown);
  return JSON.parse(stdout);
}

test("a report is plain data", () => {
  const report = rolefit.check(call);
  assert.deepEqual(JSON.parse(JSON.stringify(report)), report);
  assert.deepEqual([report.schema, report.verdict], [1, "fail"]);
  assert.deepEqual(alarms(report).flatMap(({ requests }) => requests.map(({ action }) => action)), ["ec2:CreateTags"]);
});

test("places and edits count UTF-16 units", () => {
  const text = JSON.stringify({ Id: "🚀é", ...JSON.parse(POLICY) });
  const [{ locations, fix }] = alarms(rolefit.check({ ...call, inputs: [{ name: "one line", text }] }));
  assert.equal(text.slice(locations[0].column - 1, locations[0].endColumn - 1), "Resource");
  for (const { start, end, old } of fix.edits) assert.equal(text.slice(start, end), old);
});

test("a fix works, and applies once", () => {
  const { findings } = rolefit.check(call);
  const fixed = rolefit.applyFixes(inputs, findings);
  assert.equal(rolefit.check({ ...call, inputs: fixed }).verdict, "pass");
  assert.deepEqual(rolefit.applyFixes(fixed, findings), fixed);
});

test("matrix, compare and generate agree with check", () => {
  const counts = new Map(rolefit.matrix({ inputs, controller: "karpenter" }).map(({ release, errors }) => [release, errors]));
  assert.deepEqual([...counts.keys()], rolefit.controllers().find(({ id }) => id === "karpenter").releases);
  assert.deepEqual([counts.get("0.32.0"), counts.get("0.33.0")], [0, 1]);

  const differences = rolefit.compare({ before: inputs, after: [{ name: "new.json", text: FIXED }], controller: call.controller });
  assert.deepEqual(differences.map(({ action, before, after }) => [action, before, after]), [["ec2:CreateTags", "implicit-deny", "allow"]]);

  assert.equal(rolefit.check({ ...call, inputs: rolefit.generate({ controller: call.controller }) }).verdict, "pass");
});

test("a bad call names the valid choices, and the next call works", () => {
  const refusals = [
    [() => rolefit.check(), /check\(\) is missing: it must be an object with the fields inputs, controller/],
    [() => rolefit.check({ inputs, controler: "karpenter" }), /no field `controler`; its fields are inputs, controller/],
    [() => rolefit.check({ inputs: [{ name: "a", text: Buffer.from("{}") }] }), /inputs\[0\]\.text must be a string, but is of type Buffer/],
    [() => rolefit.check({ inputs: [{ name: "a", text: "", as: "trust" }] }), /one of "boundary", "scp"/],
    [() => rolefit.check({ inputs, controller: "carpenter" }), /carpenter.*karpenter/],
    [() => rolefit.check({ ...call, features: { spot: "no" } }), /features\.spot must be true or false/],
    [() => rolefit.generate({ controller: "karpenter", format: "yaml" }), /one of "json", "terraform", "cloudformation"/],
    [() => rolefit.render({}, inputs), /what check\(\) returned/],
    [() => rolefit.compile({ identity: [policyOf({ ...allow("s3:*"), Effect: "Permit" })] }), /identity\[0\], line 1, column \d+/],
    [() => rolefit.compile({ identity: [] }).decide({ action: "s3:GetObject" }), /resource is missing/],
    [() => rolefit.compile({ identity: [] }).decide({ action: "s3:GetObject", resource: "*\0=a\0b" }), /NUL/],
  ];
  for (const [bad, message] of refusals) assert.throws(bad, (error) => error instanceof Error && assert.match(error.message, message) === undefined);
  assert.equal(rolefit.check(call).verdict, "fail");
});

test("decide weighs context, the boundary and service control policies", () => {
  const tagged = { Condition: { StringEquals: { "aws:RequestTag/team": "a" }, "ForAllValues:StringEquals": { "aws:TagKeys": ["team"] } } };
  const { decide } = rolefit.compile({
    identity: [policyOf(allow("ec2:CreateTags", tagged), allow(["s3:*", "sqs:*"]))],
    boundary: policyOf(allow(["ec2:*", "s3:*"])),
    scps: [[policyOf(allow("*"), { ...allow("s3:DeleteBucket"), Effect: "Deny" })]],
  });
  const tag = (keys) => decide({ action: "ec2:CreateTags", resource: "*", context: { "aws:RequestTag/team": "a", "aws:TagKeys": keys } });
  assert.deepEqual([tag(["team"]), tag(["team", "cost"])], ["allow", "implicit-deny"]);
  const decisions = ["ec2:CreateTags", "s3:GetObject", "s3:DeleteBucket", "sqs:SendMessage"].map((action) => decide({ action, resource: "*" }));
  assert.deepEqual(decisions, ["implicit-deny", "allow", "explicit-deny", "implicit-deny"]);
});

test("more compiled policies than the module holds each keep their own answer", () => {
  const all = Array.from({ length: 600 }, (_, index) =>
    rolefit.compile({ identity: [policyOf(allow("s3:GetObject", { Resource: `arn:aws:s3:::b/${index}` }))] }),
  );
  all.forEach(({ decide }, index) => {
    const decisions = [index, index + 256].map((key) => decide({ action: "s3:GetObject", resource: `arn:aws:s3:::b/${key}` }));
    assert.deepEqual(decisions, ["allow", "implicit-deny"]);
  });
});

test("after the module runs out of memory, a fresh one takes over", () => {
  const [message, verdict, decision] = inOwnProcess(
    ["--wasm-max-mem-pages=160"],
    `const compiled = rolefit.compile({ identity: [call.inputs[0].text] });
     let message;
     try { rolefit.check({ inputs: [{ name: "large", text: " ".repeat(2e7) }] }); } catch (error) { message = error.message; }
     console.log(JSON.stringify([message, rolefit.check(call).verdict, compiled.decide({ action: "ec2:DescribeImages", resource: "*" })]));`,
  );
  assert.match(message, /failed inside its module.*fresh instance/);
  assert.deepEqual([verdict, decision], ["fail", "allow"]);
});

test("a call that finds the caller's stack full leaves the module usable", () => {
  const [failures, isSame] = inOwnProcess(
    ["--stack-size=200"],
    `const before = JSON.stringify(rolefit.check(call));
     let failures = 0;
     (function descend() {
       try { descend(); } catch { try { rolefit.check(call); } catch (error) { failures += 1; throw error; } }
     })();
     console.log(JSON.stringify([failures, JSON.stringify(rolefit.check(call)) === before]));`,
  );
  assert.ok(failures > 0);
  assert.ok(isSame);
});

test("the module's memory stays flat, with nothing to free", () => {
  const [early, late, instances] = inOwnProcess(
    [],
    `const instances = [];
     WebAssembly.Instance = class extends WebAssembly.Instance {
       constructor(...args) { super(...args); instances.push(this); }
     };
     const bytesAfter = (from, to) => {
       for (let serial = from; serial < to; serial++) {
         const text = call.inputs[0].text.replaceAll("prod", "\${name" + serial + "}");
         rolefit.check({ ...call, inputs: [{ name: serial + ".json", text }] });
         rolefit.compile({ identity: [call.inputs[0].text] });
         try { rolefit.check({ ...call, controller: "unknown" }); } catch {}
       }
       return instances[0].exports.memory.buffer.byteLength;
     };
     // The heap settles only once the 256 slots for compiled policies have been reused a few times.
     console.log(JSON.stringify([bytesAfter(1000, 2500), bytesAfter(2500, 4500), instances.length]));`,
  );
  assert.equal(instances, 1);
  assert.ok(late - early <= 2 ** 16, `it grew from ${early} to ${late} bytes`);
});
