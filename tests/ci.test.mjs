import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { CLI, FAILS, FIXED, folder, POLICY, root } from "./support/command.mjs";

const tool = createRequire(`${root}/tests/tools/`);
const without = (action) => FIXED.replace(`"${action}", `, "");

test("--fail-on fails on a warning, or on what was not checked fully", () => {
  const here = folder({ "warns.json": without("pricing:GetProducts"), "clean.json": FIXED });
  const exits = (...args) => [[], ["--fail-on", "warning"], ["--fail-on", "unchecked"]].map((level) => here.rolefit("check", level, ...args).status);
  assert.deepEqual(exits(FAILS, "clean.json"), [0, 0, 0]);
  assert.deepEqual(exits(FAILS, "warns.json"), [0, 1, 0]);
  assert.deepEqual(exits("-c", "karpenter", "clean.json"), [0, 1, 1]);
});

test("SARIF is valid against the 2.1.0 schema, with rule help and a fix that works", () => {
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

test("the conclusion of a run that --fail-on fails is not a pass", () => {
  const here = folder({ "p.json": without("pricing:GetProducts") });
  for (const format of ["text", "markdown", "github"]) {
    const { stdout } = here.rolefit("check", FAILS, "--fail-on", "warning", "--format", format, ".");
    assert.match(stdout, /Failed because of `--fail-on warning`/);
    assert.doesNotMatch(stdout, /Passed/);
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
