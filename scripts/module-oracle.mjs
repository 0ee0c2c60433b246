// Compares rolefit's outline and facts of each well-known module with the real module, at every tag and for generated
// arguments. It prints each difference, and writes some of the real module's answers for the tests.
// Usage: node scripts/module-oracle.mjs FOLDER [ID...], where FOLDER holds a clone of each repository under its own name.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { SUBJECTS } from "./modules/arguments.mjs";
import { buildReader, clonesIn, read, sizeOf } from "./modules/sources.mjs";
import { seeded } from "./lib/random.mjs";
import { root, stop } from "./lib/run.mjs";

const [clones = stop("name the folder that holds the clones"), ...only] = process.argv.slice(2);
const { tagsOf, filesAt, inputsOf } = clonesIn(clones);
const CALLS_PER_TAG = 3;
const FIXTURES = 4;
const facts = readFileSync(join(root, "core/data/modules/facts.txt"), "utf8");
/** The facts leave out the services that no controller calls. */
const isKept = (/** @type {string} */ line) => !line.includes(" may ") || facts.includes(`${/ may \w+ ([\w-]+):/.exec(line)?.[1]}:`);

/** rolefit takes the least that a policy's size can be. @param {import("./modules/sources.mjs").Answer} real @param {number} size */
function sizeDifference({ grants }, size) {
  /** @type {Record<string, string>} */
  const known = { partition: "aws", account: "111122223333", region: "eu-west-1", suffix: "0".repeat(26) };
  const filled = (/** @type {string} */ text) => text.replaceAll(/<(\w+)>/g, (symbol, name) => known[name] ?? symbol);
  const theirs = Math.max(...grants.map(({ document }) => (document ? sizeOf(JSON.parse(filled(JSON.stringify(document)))) : 0)));
  return size > theirs || size < 0.98 * theirs ? [`- ${theirs} characters`, `+ ${size} characters`] : [];
}

/** @param {import("./modules/arguments.mjs").Subject} subject */
function compare(subject) {
  const { pick, some } = seeded(16);
  /** @type {{ call: unknown, digest: unknown }[]} */
  const cases = [];
  let differences = 0;
  for (const tag of tagsOf(subject).filter((tag) => !subject.except?.includes(tag))) {
    const module = inputsOf(subject, filesAt(subject, tag));
    // Terraform refuses an argument that this version does not declare.
    const own = module.filter(({ name }) => name === join("module", subject.folder ?? "", "variables.tf"));
    const isDeclared = (/** @type {[string, unknown]} */ [name]) => own.some(({ text }) => text?.includes(`variable "${name}"`));
    const switches = own.flatMap(({ text = "" }) => Array.from(text.matchAll(/variable "(\w+)"/g), ([, name = ""]) => name)).filter((name) => subject.switches?.test(name));
    for (let count = 0; count < CALLS_PER_TAG && own.length > 0 && (!subject.needs || isDeclared([subject.needs, null])); count++) {
      const switched = switches.length > 0 ? { [pick(switches)]: true } : {};
      const given = Object.fromEntries(Object.entries({ ...subject.fixed, ...some(subject.choices), ...switched }).filter(isDeclared));
      const callOf = (/** @type {string} */ source) => JSON.stringify({ provider: { aws: { region: "eu-west-1" } }, module: { m: { source, ...given } } });
      const remote = callOf(`github.com/${subject.repository}${subject.folder ? `//${subject.folder}` : ""}?ref=${tag}`);
      const [source, outline] = read([
        { inputs: [...module, { name: "root/main.tf.json", text: callOf(`../module/${subject.folder}`) }] },
        { inputs: [{ name: "root/main.tf.json", text: remote }] },
      ]);
      if (!source || !outline) continue;
      const named = (/** @type {string} */ line) => (subject.isUnnamed ? line.replace(/^.*?( (trusts|has|may) |$)/, "ROLE$1") : line);
      const [real = [], ours = []] = [source, outline].map(({ digest }) => digest.filter(isKept).map(named));
      // Terraform would refuse to compute that, so no one deploys the module in this way.
      if (real.some((line) => line.includes("${..."))) continue;
      const lines = [...real.filter((line) => !ours.includes(line)).map((line) => `- ${line}`), ...ours.filter((line) => !real.includes(line)).map((line) => `+ ${line}`)];
      if (outline.size) lines.push(...sizeDifference(source, outline.size));
      if (lines.length > 0) console.log(`${subject.id} ${tag} ${JSON.stringify(given)}\n  ${lines.join("\n  ")}`);
      differences += Number(lines.length > 0);
      cases.push({ call: remote, digest: subject.isUnnamed && lines.length === 0 ? outline.digest : real });
    }
  }
  console.error(`${subject.id}: ${differences} of ${cases.length} calls differ`);
  if (differences > 0) process.exitCode = 1;
  return Array.from({ length: FIXTURES }, (_, index) => cases[Math.floor(((index + 1) * (cases.length - 1)) / FIXTURES)]);
}

buildReader();
for (const subject of SUBJECTS.filter(({ id }) => only.length === 0 || only.includes(id))) {
  const lines = compare(subject).map((kept) => `${JSON.stringify(kept)}\n`);
  writeFileSync(join(root, `core/tests/suite/modules/oracle/${subject.id}.jsonl`), lines.join(""));
}
