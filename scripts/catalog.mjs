// Brings the catalog up to upstream's newest tags. CONTRIBUTING.md says what it does, and what it leaves to a person.

import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { SERVICES, ackFile } from "./catalog/ack.mjs";
import { crossplaneFile } from "./catalog/crossplane.mjs";
import { withNewReleases } from "./catalog/releases.mjs";
import { root, stop } from "./lib/run.mjs";

const USAGE = "usage: npm run catalog -- [--clones FOLDER] [--folder CATALOG] [ID]...";
const DATE = "date.txt";

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { clones: { type: "string" }, folder: { type: "string" } } });
  } catch {
    return stop(USAGE);
  }
}

const { values, positionals } = readArguments();
const clones = values.clones ?? mkdtempSync(join(tmpdir(), "rolefit-upstream-"));
if (!values.clones) process.on("exit", () => rmSync(clones, { recursive: true }));
const folder = values.folder ?? join(root, "core/catalog");
const written = readdirSync(folder).filter((name) => name.endsWith(".yaml")).map((name) => name.replace(".yaml", ""));
const known = [...new Set([...written, ...(values.folder ? [] : Object.keys(SERVICES).map((name) => `ack-${name}`))])];
const unknown = positionals.find((id) => !known.includes(id));
if (unknown) stop(`the catalog has no \`${unknown}\``);

/** @param {string} id @param {string} before */
async function refreshed(id, before) {
  if (id.startsWith("ack-")) return { ...(await ackFile(clones, id.slice("ack-".length))), added: [], open: [], date: "" };
  const result = await withNewReleases(clones, id, before);
  return id === "crossplane-provider-aws" ? { ...result, ...(await crossplaneFile(clones, result.text)) } : result;
}

/** @type {string[]} */
const changed = [];
/** @type {string[]} */
const open = [];
/** @type {string[]} */
const dates = [];
for (const id of positionals.length > 0 ? positionals : known) {
  const path = join(folder, `${id}.yaml`);
  const before = existsSync(path) ? readFileSync(path, "utf8") : "";
  try {
    const result = await refreshed(id, before);
    if (result.text !== before) changed.push(result.added.length > 0 ? `${id} ${result.added.join(", ")}` : id);
    writeFileSync(path, result.text);
    open.push(...result.open);
    dates.push(result.date);
  } catch (error) {
    open.push(`${id} could not be read: ${/** @type {Error} */ (error).message.split("\n")[0]}`);
    process.exitCode = 1;
  }
}

const newest = dates.toSorted().at(-1);
if (newest && positionals.length === 0) {
  writeFileSync(join(folder, DATE), `${new Date(newest).toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" })}\n`);
}
for (const [title, lines] of /** @type {const} */ ([["Updated", changed], ["To be read by a person", open]])) {
  console.log(`## ${title}\n\n${lines.map((line) => `- ${line}`).join("\n") || "Nothing."}\n`);
}
