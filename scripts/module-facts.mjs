// Writes the tables in core/data/modules by running rolefit's own reader on each tag of the well-known modules.
// Usage: node scripts/module-facts.mjs FOLDER [ID...], where FOLDER holds a clone of each repository under its own name.
// With ids, the facts of the other modules stay as they are. core/data/modules/README.md describes the format.

import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { SOURCES } from "./modules/samples.mjs";
import { buildReader, clonesIn, read, sizeOf } from "./modules/sources.mjs";
import { root, stop } from "./lib/run.mjs";

/** @typedef {import("./modules/samples.mjs").Source} Source */
/** @typedef {import("./modules/samples.mjs").Sample} Sample */
/** @typedef {{ sample: Sample, on: string[], role: string }} Trial */
/** @typedef {import("./modules/sources.mjs").Granted} Granted */

const [clones = stop("name the folder that holds the clones"), ...only] = process.argv.slice(2);
const { git, tagsOf, filesAt, inputsOf } = clonesIn(clones);
const target = join(root, "core/data/modules/facts.txt");
const catalogFiles = readdirSync(join(root, "core/catalog")).filter((name) => name.endsWith(".yaml"));
const catalog = catalogFiles.map((name) => readFileSync(join(root, "core/catalog", name), "utf8"));
/** Grants in a service that no controller calls are left out. @type {Set<string | undefined>} */
const services = new Set(catalog.join().match(/[a-z\d-]+(?=:[A-Z][a-z]+[A-Z]|:Decrypt)/g));

/** Every combination of a sample's choices. @param {Sample} sample @returns {string[][]} */
function combinations(sample) {
  const names = Object.keys(sample.choices ?? {});
  return Array.from({ length: 2 ** names.length }, (_, bits) => names.filter((_name, place) => (bits >> place) & 1));
}

/** A root that calls the module once. @param {Source} source @param {Trial} trial */
function rootOf(source, { sample, on, role }) {
  const chosen = Object.entries(sample.choices ?? {}).map(([name, [off, set]]) => (on.includes(name) ? set : off));
  const call = Object.assign({ source: `../../module/${source.folder}` }, sample.fixed, ...chosen);
  const provider = on.includes("china") ? { aws: { region: "cn-north-1" } } : {};
  const text = JSON.stringify({ provider, module: { sample: call } }).replaceAll("ROLE", role);
  return { name: `roots/${role}/main.tf.json`, text };
}

/** One `actions|resource|conditions` for each action and resource. @param {Granted} granted @returns {string[]} */
function atomsOf({ arn, chart, document }) {
  if (chart) return [`chart|${chart}|`];
  if (!document) return arn?.includes("::aws:policy/") ? [`attach|${arn}|`] : [];
  return [document.Statement].flat().flatMap((statement) => {
    const actions = [statement.Action].flat().filter((action) => services.has(action.split(":")[0]));
    if (actions.length > 0 && statement.Effect !== "Allow") stop(`only Allow is expected: ${JSON.stringify(statement)}`);
    const tests = Object.entries(statement.Condition ?? {}).flatMap(([operator, keys]) =>
      Object.entries(keys).map(([key, values]) => [operator, key, ...[values].flat().toSorted()].join(" ")),
    );
    const resources = [statement.Resource ?? []].flat();
    return actions.flatMap((action) => resources.map((resource) => `${action}|${resource}|${tests.toSorted().join(";")}`));
  });
}

/** A policy's size as a sum, such as `5000 12*<cluster_name>`. @param {NonNullable<Granted["document"]>} document */
function sizeAtom(document) {
  const marks = JSON.stringify(document).match(/<\w+>/g) ?? [];
  const terms = [...groupBy(marks.toSorted(), String)].map(([mark, all]) => `${all.length}*${mark}`);
  return `size|${[sizeOf(document) - marks.join("").length, ...terms].join(" ")}|`;
}

/**
 * The choices under which something is granted, as few alternatives as merging neighbours gives.
 * @param {string[]} names @param {string[][]} granting
 */
function conditionsFor(names, granting) {
  let rows = new Set(granting.map((on) => names.map((name) => (on.includes(name) ? "1" : "0")).join("")));
  for (let place = 0; place < names.length; place++) {
    const put = (/** @type {string} */ row, /** @type {string} */ mark) => row.slice(0, place) + mark + row.slice(place + 1);
    const before = rows;
    rows = new Set([...before].map((row) => (before.has(put(row, "0")) && before.has(put(row, "1")) ? put(row, "-") : row)));
  }
  return [...rows].map((row) => names.flatMap((name, place) => (row[place] === "-" ? [] : `${row[place] === "0" ? "!" : ""}${name}`)));
}

/** What one tag grants, as `policy|when|action|resource|conditions`. @param {Source} source @param {string[][]} files */
function factsOf(source, files) {
  const trials = source.samples
    .flatMap((sample) => combinations(sample).map((on) => ({ sample, on })))
    .map(({ sample, on }, index) => ({ sample, on, role: `role${index}x` }));
  const call = { inputs: [...inputsOf(source, files), ...trials.map((trial) => rootOf(source, trial))] };
  const [{ grants = [], faults = [] } = {}] = read([call]);
  if (faults.length > 0) stop(`${source.id}: ${faults[0]}`);
  if (source.file) return grants.flatMap(atomsOf).map((atom) => `role||${atom}`);
  return source.samples.flatMap((sample) => {
    const found = trials.filter((trial) => trial.sample === sample).flatMap(({ on, role }) => {
      const own = grants.filter((granted) => granted.role.startsWith(role));
      const sizes = own.flatMap(({ document }) => (sample.isSized && document ? [sizeAtom(document)] : []));
      const atoms = new Set([...own.flatMap(atomsOf), ...sizes].map((atom) => atom.replaceAll(role, "")));
      // `${...}` is a value that Terraform would refuse to compute, so no one deploys the module in that way.
      return [...atoms].filter((atom) => !atom.includes("${...")).map((atom) => ({ atom, on }));
    });
    return [...groupBy(found, ({ atom }) => atom)].flatMap(([atom, cases]) =>
      conditionsFor(Object.keys(sample.choices ?? {}), cases.map(({ on }) => on)).map(
        (when) => `${sample.policy}|${[sample.flag ?? [], when].flat().join(" ")}|${atom}`,
      ),
    );
  });
}

/** @template T @param {Iterable<T>} items @param {(item: T) => string} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** Joins the rows that differ in one field only. @param {string[][]} rows @param {number} field */
function merged(rows, field) {
  const groups = [...groupBy(rows, (row) => row.with(field, "").join("|")).values()];
  return groups.map(([first = [], ...rest]) => first.with(field, [first, ...rest].map((row) => row[field]).toSorted().join(" ")));
}

/** @param {Source} source */
function sectionOf(source) {
  const tags = tagsOf(source);
  /** For each fact that holds, the version since which it has. @type {Map<string, string>} */
  const since = new Map();
  /** @type {string[][]} */
  const rows = [];
  /** @type {string[]} */
  const versions = [];
  let previous = "";
  for (const tag of [...tags, ""]) {
    const files = tag ? filesAt(source, tag) : [];
    if (tag && files.length === 0) continue;
    const version = tag.slice(1);
    if (tag) versions.push(version);
    if (files.join() === previous) continue;
    previous = files.join();
    const facts = new Set(tag ? factsOf(source, files) : []);
    for (const [fact, first] of [...since].filter(([fact]) => !facts.has(fact))) {
      rows.push(fact.split("|").toSpliced(1, 0, `${first}-${version}`));
      since.delete(fact);
    }
    for (const fact of facts) since.set(fact, since.get(fact) ?? version);
  }
  const unknown = rows.find((row) => /\$\{(?!aws:|\*)/.test(row.join()));
  if (unknown) stop(`${source.id}: something was not evaluated in ${unknown.join("|")}`);
  const minor = (/** @type {string} */ version) => version.replace(/\d+$/, "");
  const listed = versions.filter((version, index) => index === 0 || minor(version) !== minor(versions[index + 1] ?? ""));
  const lines = merged(merged(rows, 3), 4).map((row) => row.join("|"));
  console.error(`${source.id}: ${versions.length} versions, ${lines.length} lines`);
  // Only a switch can be turned on by a fix.
  const isSwitch = (/** @type {[string, [object, object]]} */ [name, [, on]]) => Object(on)[name] === true;
  const switches = source.samples.flatMap((sample) => [sample.flag ?? [], Object.entries(sample.choices ?? {}).filter(isSwitch).map(([name]) => name)].flat());
  return `# ${source.id}\n${listed.join(" ")}\n${switches.join(" ")}\n${lines.toSorted().join("\n")}\n`;
}

buildReader();
const kept = existsSync(target) ? readFileSync(target, "utf8").split(/^(?=# )/m) : [];
const sections = SOURCES.map((source) =>
  only.length === 0 || only.includes(source.id) ? sectionOf(source) : kept.find((text) => text.startsWith(`# ${source.id}\n`)),
);
writeFileSync(target, sections.join(""));

const modules = SOURCES.filter((source) => !source.file);
const commits = modules.flatMap((source) => {
  const tags = tagsOf(source);
  const hashes = git(source, "rev-parse", ...tags.map((tag) => `${tag}^{commit}`)).split("\n");
  return tags.map((tag, index) => `${hashes[index]?.slice(0, 10)} ${tag.slice(1)}\n`);
});
writeFileSync(join(root, "core/data/modules/commits.txt"), [...new Set(commits)].toSorted().join(""));

/** For each major version but the last, a line with the arguments that no later one takes. @param {Source[]} eras */
function removedArguments(eras) {
  const majors = eras.flatMap((source) =>
    [...groupBy(tagsOf(source), (tag) => String(Number.parseInt(tag.replace("v", ""))))].map(([major, tags]) => {
      const files = tags.flatMap((tag) => filesAt({ ...source, calls: [] }, tag));
      const declared = inputsOf(source, files).flatMap(({ text = "" }) => text.match(/(?<=^variable ")[\w-]+/gm) ?? []);
      return { source, major, names: new Set(declared) };
    }),
  );
  return majors.slice(0, -1).flatMap(({ source, major, names }, index) => {
    const removed = [...names].filter((name) => majors.slice(index + 1).every((later) => !later.names.has(name)));
    const module = `${source.repository.replace("/terraform-aws-", "/")}/${source.folder?.replace("modules/", "")}`;
    return removed.length > 0 ? [`${module} ${major} ${removed.toSorted().join(" ")}\n`] : [];
  });
}

const byModule = groupBy(modules, (source) => `${source.repository}/${source.folder}`);
writeFileSync(join(root, "core/data/modules/removed-arguments.txt"), [...byModule.values()].flatMap(removedArguments).join(""));
