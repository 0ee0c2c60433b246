import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { alarms, CLI, folder, root } from "./support/command.mjs";
import { breakDns, environment, platform, repository } from "./support/platform.mjs";

const actionsOf = (findings) => findings.flatMap(({ requests = [] }) => requests.map(({ action }) => action));
const since = (here) => here.report("--since", "main", ".");

function withOldFault() {
  const here = repository(platform());
  breakDns(here);
  here.commit();
  return here;
}

test("--since shows what a bump breaks, at the changed line and with its fix, and nothing older", () => {
  const here = withOldFault();
  assert.deepEqual([here.rolefit("check", ".").status, here.rolefit("check", "--since", "main", ".").status], [1, 0]);

  here.write("envs/dev/main.tf", environment("dev", "0.33.0"));
  const found = alarms(since(here));
  assert.deepEqual(actionsOf(found), ["ec2:CreateTags"]);
  assert.deepEqual([found[0].locations[0].input, found[0].locations[0].line], ["envs/dev/main.tf", 8]);
  assert.match(found[0].fix.edits[0].text, /spot-instances-request/);
});

test("--since lists what is fixed, and follows a file that has moved", () => {
  const here = withOldFault();
  here.git("mv", "modules/cluster/dns.tf", "modules/cluster/records.tf");
  assert.deepEqual([alarms(since(here)), since(here).resolved], [[], undefined]);
  here.write("modules/cluster/records.tf", platform()["modules/cluster/dns.tf"]);
  assert.match(here.rolefit("check", "--since", "main", ".").stdout, /^fixed\[missing-permission\]: .*ChangeResourceRecordSets/m);
});

test("--since counts a new cluster's faults, though another has them too", () => {
  const here = withOldFault();
  here.write("envs/test/main.tf", environment("test"));
  assert.deepEqual(actionsOf(alarms(since(here))), ["route53:ChangeResourceRecordSets"]);
});

test("--since leaves out what happened on the other branch, and refuses a revision that is not there", () => {
  const here = withOldFault();
  here.git("branch", "topic");
  here.write("modules/cluster/dns.tf", platform()["modules/cluster/dns.tf"]);
  here.commit();
  here.git("switch", "--quiet", "topic");
  assert.deepEqual(alarms(since(here)), []);
  assert.match(here.rolefit("check", "--since=--output=x", ".").stderr, /no revision `--output=x`/);
  assert.match(folder().rolefit("check", "--since", "main", ".").stderr, /needs Git/);
});

test("upgrade plans each controller from each cluster's own release, and its commands run as printed", () => {
  const files = Object.entries({ ...platform(), "envs/dev/main.tf": environment("dev", "0.32.10") });
  const here = repository(Object.fromEntries(files.map(([name, text]) => [`it's here/${name}`, text])));
  const plans = JSON.parse(here.rolefit("upgrade", "--format", "json", "it's here").stdout);
  const rows = plans.map(({ controller, from, clusters }) => `${controller} ${from} ${clusters.length}`);
  assert.deepEqual(rows, ["external-dns 0.16.1 2", "karpenter 0.32.0 1", "karpenter 0.32.10 1"]);

  const { status, stdout } = here.rolefit("upgrade", "karpenter", "--to", "0.33.0", "it's here");
  assert.equal(status, 1);
  const [line] = stdout.match(/rolefit fix .*/);
  const fixed = here.run("sh", ["-c", `rolefit() { "$NODE" "$CLI" "$@"; }; ${line} --write`], { env: { NODE: process.execPath, CLI } });
  assert.equal(fixed.status, 0, fixed.shown);
  assert.equal(here.rolefit("upgrade", "karpenter", "--to", "0.33.0", "it's here").status, 0);
});

test("Markdown and annotations keep to GitHub's limits, worst first", () => {
  const faulty = (index) => ({ Version: "2012-10-17", Statement: { Effect: index % 2 ? "Permit" : "Allow", Action: `s3:Get${"x".repeat(400)}${index}`, Resource: "*" } });
  const here = folder(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`p${index}.json`, faulty(index)])));
  const shown = (format) => here.rolefit("check", "--lint-all", "--verbose", "--format", format, ".").stdout;
  const markdown = shown("markdown");
  assert.ok(markdown.length < 65_536 && here.report("--lint-all", ".").findings.length >= 300);
  assert.match(markdown, /\n\n- \*\*error\*\*[^]*And \d+ more[^]*<details>/);
  assert.equal(shown("github").match(/^::error /gm).length, 10);
});

test("a SARIF fingerprint outlasts lines that are added above", () => {
  const here = withOldFault();
  const prints = () => JSON.parse(here.rolefit("check", "--format", "sarif", ".").stdout).runs[0].results.map(({ partialFingerprints }) => partialFingerprints);
  const before = prints();
  here.edit("modules/cluster/dns.tf", /^/, "# Records.\n\n");
  assert.deepEqual([prints(), before.length > 0], [before, true]);
});

/** Stands in for GitHub's comments on one pull request. */
async function commentServer(comments, status = 200) {
  const server = createServer(async (request, response) => {
    if (request.method === "POST") comments.push({ ...(await json(request)), id: comments.length, user: { type: "Bot" } });
    if (request.method === "PATCH") Object.assign(comments[Number(request.url.split("/").at(-1))], await json(request));
    response.writeHead(status).end(JSON.stringify(comments));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

test("on a pull request the Action compares with the base, and keeps one comment", async () => {
  const here = withOldFault();
  const runner = folder({ "event.json": { pull_request: { number: 7, base: { sha: here.git("rev-parse", "HEAD") }, head: { sha: "0" } } } });
  const tarball = runner.run("npm", ["pack", "--ignore-scripts", "--silent", root]).stdout.trim().split("\n").at(-1);
  const comments = [];
  const run = (api) => {
    const github = { GITHUB_EVENT_NAME: "pull_request", GITHUB_EVENT_PATH: join(runner.path, "event.json"), GITHUB_REPOSITORY: "o/r", GITHUB_API_URL: api, GITHUB_STEP_SUMMARY: "" };
    const env = { ...process.env, ...github, RUNNER_TEMP: runner.path, INPUT_TOKEN: "token", INPUT_PACKAGE: join(runner.path, tarball) };
    return new Promise((resolve) => {
      execFile(process.execPath, [join(root, "scripts/action.mjs")], { cwd: here.path, env }, (error, stdout) => resolve({ status: error?.code ?? 0, stdout }));
    });
  };
  const api = await commentServer(comments);
  assert.deepEqual([(await run(api)).status, comments], [0, []]);

  here.write("envs/dev/main.tf", environment("dev", "0.33.0"));
  assert.equal((await run(api)).status, 1);
  assert.match(comments[0].body, /ec2:CreateTags/);
  assert.doesNotMatch(comments[0].body, /\*\*error\*\*.*route53/);

  here.write("envs/dev/main.tf", environment("dev"));
  await run(api);
  assert.deepEqual(comments.map(({ body }) => body.includes("**error**")), [false]);

  const refused = await run(await commentServer([], 403));
  assert.equal(refused.status, 0);
  assert.match(refused.stdout, /^::notice .*No comment was written: GitHub answered 403/m);
});
