// Compares a controller's source at a tag with the catalog. CONTRIBUTING.md says how to read the result.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { controllers, needs } from "rolefit";

import { LAYOUTS, filesAt, grants, sdkCalls } from "./catalog/calls.mjs";
import { Repository } from "./catalog/repository.mjs";
import { stop } from "./lib/run.mjs";

const USAGE = "usage: npm run drift -- ID CHECKOUT TAG [--code PATH]... [--policy PATH]... [--catalog FILE]...";

/** @param {string} title @param {string[]} lines */
function section(title, lines) {
  if (lines.length > 0) console.log(`\n${title}\n${lines.toSorted().map((line) => `  ${line}`).join("\n")}`);
}

function readArguments() {
  const paths = /** @type {const} */ ({ type: "string", multiple: true });
  try {
    return parseArgs({ allowPositionals: true, options: { code: paths, policy: paths, catalog: paths } });
  } catch {
    return stop(USAGE);
  }
}

const { values, positionals } = readArguments();
const [id = "", checkout = "", tag = ""] = positionals;
if (positionals.length !== 3 || tag.startsWith("-")) stop(USAGE);
const catalogs = (values.catalog ?? []).map((name) => ({ name, text: readFileSync(name, "utf8") }));
const known = controllers({ catalogs });
const controller = known.find((it) => it.id === id) ?? stop(`unknown controller \`${id}\`; choose from ${known.map((it) => it.id).join(", ")}`);
const tagged = /\d+\.\d+\.\d+/.exec(tag)?.[0] ?? "";
const isListed = controller.releases.includes(tagged);
const release = isListed ? tagged : controller.releases.at(-1);

/** @param {string[]} paths @param {string} holding */
function read(paths, holding) {
  try {
    return filesAt(new Repository(checkout), tag, paths, holding);
  } catch (error) {
    const { stderr, message } = /** @type {{ stderr?: string, message: string }} */ (error);
    return stop(`git could not read ${tag} in ${checkout}: ${stderr?.trim() || message}`);
  }
}

const calls = sdkCalls(read(values.code ?? LAYOUTS[id]?.code ?? ["."], "aws-sdk-go"));
if (calls.size === 0) stop(`found no call of the AWS SDK for Go at ${tag}; name the folders with --code`);
const granted = await grants(read(values.policy ?? LAYOUTS[id]?.policy ?? [], "Statement"));
const sent = needs({ controller: `${id}@${release}`, catalogs }).needs.filter((need) => need.role === undefined);

/** Calls to STS get the credentials, and are the wiring rules' business. @param {string} action */
const matters = (action) => !action.startsWith("sts:") && !LAYOUTS[id]?.idle?.includes(action);
/** @param {Map<string, string>} found */
const unlisted = (found) => [...found].filter(([action]) => matters(action) && !sent.some((need) => need.action === action));
/** @param {typeof sent} some */
const actions = (some) => [...new Set(some.map((need) => need.action).filter(matters))];
const lacking = unlisted(calls).map(([action, place]) => `${action}  ${place}`);
const unseen = actions(sent.filter((need) => !need.impliedBy && !calls.has(need.action)));

console.log(`${tag} builds ${calls.size} kinds of request, and its policies name ${granted.size} actions. Compared with ${id}@${release}.`);
if (!isListed) console.log(`The catalog does not list ${tagged || tag}.`);
section("In the code, but not in the catalog:", lacking);
section("In the catalog, but not seen in the code:", unseen);
const spare = unlisted(granted).filter(([action]) => !calls.has(action));
section("In a published policy, but in neither:", spare.map(([action, path]) => `${action}  ${path}`));
section("In the catalog, but in no published policy:", granted.size > 0 ? actions(sent.filter((need) => !granted.has(need.action))) : []);
process.exitCode = lacking.length > 0 || !isListed ? 1 : 0;
