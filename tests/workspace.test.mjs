import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { check, isWorthReading } from "rolefit";
import { alarms, CLI, FAILS, folder, POLICY, root } from "./support/command.mjs";
import { allowing, breakDns, environment, platform, repository } from "./support/platform.mjs";

const FORMATS = ["text", "json", "sarif", "markdown", "github"];

test("the command and the library give one answer for one folder", () => {
  const base = platform();
  const silences = [{ rule: "missing-permission", path: "modules/cluster/dns.tf", reason: "It only reads." }];
  const changes = [
    { "envs/dev/main.tf": environment("dev", "0.33.0") },
    { "modules/cluster/dns.tf": base["modules/cluster/dns.tf"].replace('"route53:ChangeResourceRecordSets",', "") },
    { ".gitignore": "envs/dev/\n" },
    { "rolefit.json": JSON.stringify({ version: 1, silences, lintAll: true, checks: [{ name: "live", paths: ["envs/prod"], controller: "karpenter@1.0.0" }] }) },
    { "node_modules/x/p.json": allowing("s3:Nothing"), "README.md": allowing("s3:Nothing"), "loose.policy": allowing("s3:Nothing") },
    { "k8s/a.yaml": "# rolefit-ignore syntax -- It is generated.\nreplicas: 2\n", "k8s/cut.json": "{" },
    { "envs/rolefit.json": '{ "version": 1 }', "envs/test/main.tf": environment("test") },
  ];
  // 37 is odd, so these are sixteen different subsets.
  for (let round = 0; round < 16; round++) {
    const files = Object.assign({ ...base }, ...changes.filter((_, index) => ((round * 37) >> index) & 1));
    const wanted = Object.entries(files).filter(([name]) => isWorthReading(name));
    const inputs = wanted.map(([name, text]) => ({ name, text, discovered: true }));
    assert.deepEqual(check({ inputs: round % 2 ? inputs.toReversed() : inputs, workspace: true }), folder(files).report("."), `round ${round}`);
  }
});

test("a baseline that the first release wrote still matches", () => {
  const files = { ...platform(), "envs/dev/main.tf": environment("dev", "0.33.0"), "envs/prod/main.tf": environment("prod", "0.34.0") };
  const here = repository({ ...files, "known.json": readFileSync(join(root, "tests/stored/baseline-v1.json")) });
  here.edit("modules/cluster/dns.tf", "ListHostedZones", "ListHostedZone");
  here.edit("modules/cluster/dns.tf", "kube-system:external-dns", "dns:external-dns");
  const run = (path) => here.rolefit("check", "--fail-on", "warning", "--baseline", "known.json", path);
  assert.ok(alarms(here.report(".")).length >= 3);
  for (const { status, stderr, stdout } of [".", "envs/dev"].map(run)) assert.deepEqual([status, stderr], [0, ""], stdout + stderr);
  here.write("envs/test/main.tf", environment("test", "0.33.0"));
  assert.equal(run(".").status, 1);
});

test("nothing outside the repository is read, however a file asks for it", () => {
  const policy = (expression) => `resource "aws_iam_policy" "p" {\n  policy = ${expression}\n}\n`;
  const secret = allowing("s3:Hunter2");
  const outside = { "outside/p.json": secret, "outside/main.tf": policy(JSON.stringify(secret)), "repo/.git/token.json": secret };
  const ways = [
    { "main.tf": policy('file("../outside/p.json")') },
    { "main.tf": policy('file("${path.module}/.git/token.json")') },
    { "main.tf": 'module "m" {\n  source = "../outside"\n}\n' },
    { "rolefit.json": { version: 1, checks: [{ paths: [".", "../outside"] }] } },
    { "rolefit.json": { version: 1, checks: [{ paths: ["."], boundary: "../outside/p.json" }] } },
    { "rolefit.json": { version: 1, catalogs: ["../outside/p.json"] } },
    { link: "../outside" },
    { link: "../outside/p.json" },
  ];
  for (const { link, ...files } of ways) {
    const here = folder({ ...outside, ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`repo/${name}`, text])) });
    if (link) symlinkSync(link, join(here.path, "repo/linked.json"));
    const shown = (...paths) => here.run(process.execPath, [CLI, "check", "--verbose", "--lint-all", ...paths], { cwd: join(here.path, "repo") }).shown;
    assert.doesNotMatch(shown("."), /Hunter2/);
    assert.match(shown("."), /outside the checked paths and their repository/);
    if (link) assert.match(shown(".", "../outside"), /Hunter2/);
  }
});

test("a config cannot have the baseline written outside the repository", () => {
  for (const baseline of ["../known.json", "link.json"]) {
    const here = folder({ "repo/.git/HEAD": "", "repo/p.json": POLICY, "repo/rolefit.json": { version: 1, baseline } });
    symlinkSync("../known.json", join(here.path, "repo/link.json"));
    assert.deepEqual([here.rolefit("check", FAILS, "--update-baseline", "repo").status, existsSync(join(here.path, "known.json"))], [2, false]);
  }
});

test("a name starts no line of its own, and mentions no one", () => {
  const name = "a\n::error::b @team ##[c].json";
  const here = folder({ [name]: POLICY.replace("ec2:CreateFleet", "ec2:\\n::error::b @team") });
  const markdown = here.rolefit("check", "-f", "markdown", FAILS, name).stdout;
  assert.match(markdown, /@team/);
  assert.doesNotMatch(markdown.replace(/^(`{3,})[^]*?^\1$/gm, "").replace(/`[^`\n]*`/g, ""), /@team/);
  for (const args of [...FORMATS.map((format) => ["check", "-v", "-f", format, FAILS, name]), ["fix", FAILS, name], ["check", `x${name}`]]) {
    assert.doesNotMatch(here.rolefit(...args).shown, /^\s*::error::b/m, args.join(" "));
  }
  assert.doesNotMatch(here.rolefit("check", FAILS, name).shown, /##\[/);
});

test("the config's schema takes what the command takes", () => {
  const tool = createRequire(`${root}/tests/tools/`);
  const Ajv = createRequire(tool.resolve("@microsoft/jest-sarif"))("ajv");
  const schema = createRequire(import.meta.url)("rolefit/rolefit.schema.json");
  const validate = new Ajv().compile(schema);
  const refusal = (config) => folder({ "p.json": POLICY, "rolefit.json": { version: 1, ...config } }).rolefit("check", FAILS, ".").stderr;
  for (const list of [undefined, "checks", "links", "silences"]) {
    const fields = refusal(list ? { [list]: [{ stray: 1 }] } : { stray: 1 }).match(/(?<=expected one of .*`)[$\w]+(?=`)/g);
    assert.deepEqual(Object.keys((list ? schema.properties[list].items : schema).properties).toSorted(), fields.toSorted());
  }
  const configs = [{ $schema: "x", rules: { syntax: "off" } }, { rules: { syntax: "loud" } }, { rules: { sintax: "off" } }, { links: [{ role: "a" }] }, { failOn: ["warning"] }, { checks: [{ paths: [] }] }];
  for (const config of configs) assert.equal(validate({ version: 1, ...config }), refusal(config) === "", JSON.stringify(config));
});

test("--pod and --role answer for that one", () => {
  const here = repository(platform(["dev"]));
  breakDns(here);
  const answer = (...args) => [here.rolefit("check", ...args, ".").status, ...here.report(...args, ".").targets.map(({ controller }) => controller)];
  assert.deepEqual(answer("--pod", "kube-system/external-dns-5d8c7b9f4-x2v7q"), [1, "external-dns"]);
  assert.deepEqual(answer("--pod", "kube-system/karpenter"), [0, "karpenter"]);
  assert.deepEqual(answer("--role", "arn:aws:iam::111122223333:role/dev-karpenter"), [0, "karpenter"]);
  assert.match(here.rolefit("check", "--pod", "default/karpenter", ".").stderr, /no such pod; they show .*karpenter/);
});
