// From the catalog, a page for each controller and one for each of its minor lines: policies, changes and requests.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";
import { about as aboutBuild, changes, controllers, generate, needs } from "./library.mjs";
import { escape } from "./markdown.mjs";
import { table, write, writeSection } from "./page.mjs";

/** @typedef {import("rolefit").ControllerInfo} Controller */
/** @typedef {{ release: string, text: string, paths: string[], changes: string | undefined }} Release */

/** A line's page lists requests up to about this length, and leaves the rarer features to its form. */
const MAX_LISTED_LENGTH = 30_000;

const CATALOG = join(root, "core/catalog");

const lineOf = (/** @type {string} */ release) => release.replace(/\.[^.]*$/, "");
/** Hosts with clean URLs take a last part with a dot for a file. */
const lineFolder = (/** @type {string} */ line) => `v${line.replaceAll(".", "-")}`;

/** Puts the module's Markdown under a heading of the page, in place of its own title. @param {string} markdown @param {number} depth */
function under(markdown, depth) {
  const body = markdown.replace(/^#+ .*\n/, "");
  const top = Math.min(...Array.from(body.matchAll(/^#+(?= )/gm), ([marks]) => marks.length));
  return body.replace(/^#+(?= )/gm, (marks) => "#".repeat(marks.length - top + depth + 1));
}

/** Writes each release's policy, and finds what it changed. @param {string} site @param {Controller} controller @returns {Release[]} */
function writeReleases(site, { id, releases }) {
  return releases.map((release, index) => {
    const files = generate({ controller: `${id}@${release}` });
    for (const { name, text } of files) write(join(site, "controllers", id, release, name), text);
    const { added, removed, changed, markdown } = changes({ controller: id, from: releases[index - 1] ?? release, to: release });
    return {
      release,
      text: files.map((file) => file.text).join(""),
      paths: files.map(({ name }) => `/controllers/${id}/${release}/${name}`),
      changes: added.length + removed.length + changed.length > 0 ? `### ${release}\n\n${under(markdown, 3)}` : undefined,
    };
  });
}

/** The runs of releases that share a policy. @param {Controller} controller @param {Release[]} releases */
function policies({ id, name }, releases) {
  const playground = (/** @type {string | undefined} */ release) => `/#controller=${id}@${release}`;
  const depends = `What ${name} needs depends on what you use it for`;
  if (releases.every(({ paths }) => paths.length === 0)) {
    return `${depends}, so there is no one policy. [Open the playground](${playground(releases.at(-1)?.release)}), choose Generate, and turn on your features.`;
  }
  /** @type {Release[][]} */
  const runs = [];
  for (const release of releases) {
    if (runs.at(-1)?.[0]?.text === release.text) runs.at(-1)?.push(release);
    else runs.push([release]);
  }
  const rows = runs.toReversed().map((run) => {
    const first = run[0]?.release;
    const last = run.at(-1)?.release;
    const links = run.at(-1)?.paths.map((path) => `[${basename(path)}](${path})`).join(", ");
    return [run.length > 1 ? `${first} – ${last}` : `${first}`, links || depends, `[Check yours against ${last}](${playground(last)})`];
  });
  const about = [
    "Each allows what its releases send with the default features. Where a row has several files, attach them all.",
    "Fill in the placeholders, or let the playground's Generate do it, with your features.",
  ];
  return `${about.join(" ")}\n\n${table(["Releases", "Policy", "Playground"], rows)}`;
}

/** @param {Release[]} releases */
const history = (releases) => releases.flatMap((release) => release.changes ?? []).toReversed().join("\n\n");

/** `web/js/pages/releases.ts` answers it. @param {Controller} controller @param {string} from @param {string} to */
function form({ id, releases }, from, to) {
  const select = (/** @type {string} */ name, /** @type {string} */ chosen) =>
    `<select name="${name}">${releases.toReversed().map((it) => `<option${it === chosen ? " selected" : ""}>${escape(it)}`).join("")}</select>`;
  const formats = '<option value="json">JSON<option value="terraform">Terraform<option value="cloudformation">CloudFormation';
  return `<form class="releases"><input type="hidden" name="controller" value="${escape(id)}">
<div><label>Release ${select("to", to)}</label><button value="requests">Show its requests</button></div>
<div><label>Since ${select("from", from)}</label><button value="changes">Show the changes</button></div>
<div><label>Format <select name="format">${formats}</select></label><button value="policy">Download its policy</button></div>
</form><div id="release-answer" aria-live="polite"></div>`;
}

/** @param {Controller} controller @param {string} release */
function tryIt({ id }, release) {
  return `[Check your set-up in the playground](/#controller=${id}@${release}), or run:\n\n\`\`\`\nrolefit check --controller ${id}@${release} .\n\`\`\``;
}

/** @param {Controller} controller @param {string} release @param {number} maxLength */
function requests({ id }, release, maxLength) {
  const all = under(needs({ controller: `${id}@${release}` }).markdown, 2);
  const cut = all.indexOf("\n### ", maxLength);
  return `What ${release} sends.\n\n${cut < 0 ? all : `${all.slice(0, cut)}\n[The form above](#any-release) lists the other features' requests.`}`;
}

/** @param {Controller} controller @param {Release[]} releases @param {string} line @returns {import("./page.mjs").Page} */
function linePage(controller, releases, line) {
  const own = releases.filter(({ release }) => lineOf(release) === line);
  const first = own[0]?.release ?? "";
  const newest = own.at(-1)?.release ?? "";
  const previous = controller.releases[controller.releases.indexOf(first) - 1];
  const title = `${controller.name} ${line} IAM permissions`;
  const description = `The AWS IAM permissions that ${controller.name} ${line} needs: every request that it sends, its least-privilege policy, and what changed${previous ? ` since ${previous}` : ""}.`;
  const markdown = [
    `# ${title}`,
    `${description} [Other releases](/controllers/${controller.id}/) have their own pages.`,
    tryIt(controller, newest),
    "## Policies",
    policies(controller, own),
    "## Changes",
    history(own) || `It sends the same requests ${previous ? `as ${previous}` : "in each release"}.`,
    "## Any release",
    "<!-- form -->",
    "## Requests",
    requests(controller, newest, MAX_LISTED_LENGTH),
  ];
  const parts = { form: form(controller, previous ?? first, newest) };
  return { name: `${controller.id}/${lineFolder(line)}`, title, description, markdown: markdown.join("\n\n"), parts, isReference: true };
}

/** @param {Controller} controller */
function example({ id }) {
  const file = join(CATALOG, "examples", `${id}.yaml`);
  if (!existsSync(file)) return [];
  const about = "Paste this into [the playground](/). The statement in the comment fixes it.";
  return ["## A typical fault", about, `\`\`\`yaml\n${readFileSync(file, "utf8")}\`\`\``];
}

/** @param {string} site @param {Controller} controller @returns {import("./page.mjs").Page[]} */
function controllerPages(site, controller) {
  const { id, name, features } = controller;
  const releases = writeReleases(site, controller);
  const oldest = controller.releases[0] ?? "";
  const newest = controller.releases.at(-1) ?? "";
  const lines = releases.length > 1 ? [...new Set(controller.releases.map(lineOf))].toReversed() : [];
  const switches = features.map((feature) => [`\`${feature.id}\``, feature.title, feature.default ? "on" : "off"]);
  const title = `${name} IAM permissions`;
  const description = `The AWS IAM permissions that ${name} needs, for ${range(controller)}: every request, least-privilege policies, and what changed between releases.`;
  const markdown = [
    `# ${title}`,
    description,
    tryIt(controller, newest),
    ...(lines.length > 0 ? [`By release: ${lines.map((line) => `[${line}](/controllers/${id}/${lineFolder(line)}/)`).join(" · ")}`] : []),
    "## Policies",
    policies(controller, releases),
    ...example(controller),
    "## Any release",
    "<!-- form -->",
    "## Changes by release",
    history(releases) || "Every known release sends the same requests.",
    ...(switches.length > 0 ? ["## Features", table(["Feature", "What it is", "Default"], switches)] : []),
    "## Requests",
    requests(controller, newest, Infinity),
  ];
  const parts = { form: form(controller, controller.releases.findLast((it) => lineOf(it) !== lineOf(newest)) ?? oldest, newest) };
  const page = { name: id, title, label: name, description, markdown: markdown.join("\n\n"), parts, isReference: true };
  return [page, ...lines.map((line) => linePage(controller, releases, line))];
}

/** @param {Controller} controller */
function range({ releases }) {
  return releases.length === 1 ? `release ${releases[0]}` : `${releases.length} releases (${releases[0]} to ${releases.at(-1)})`;
}

/** @param {string} site */
export function writeControllers(site) {
  const all = controllers();
  const rows = all.map((controller) => [`[${controller.name}](${controller.id}/)`, `\`${controller.id}\``, range(controller)]);
  const about = "Each page has a controller's IAM permissions for every release, and what changed from one release to the next.";
  const files = readdirSync(CATALOG).filter((name) => name.endsWith(".yaml"));
  write(join(site, "catalog.yaml"), files.map((name) => readFileSync(join(CATALOG, name), "utf8")).join("\n---\n"));
  const whole = `The catalog is of ${aboutBuild().catalogDate}. [\`catalog.yaml\`](/catalog.yaml) has all of it, for \`--catalog\`.`;
  const markdown = `# Controllers\n\n${about} ${whole}\n\n${table(["Controller", "Id", "Known"], rows)}`;
  const pages = all.flatMap((controller) => controllerPages(site, controller));
  return writeSection(site, "controllers", [{ name: "", title: "All controllers", markdown }, ...pages]);
}

/** Of the releases' folders of policies, the npm package takes only those that a page links to. @param {string} path */
export function isPackaged(path) {
  const folder = dirname(path);
  const release = basename(path);
  if (basename(dirname(folder)) !== "controllers" || !/^\d/.test(release)) return true;
  const pages = [folder, join(folder, lineFolder(lineOf(release)))].map((page) => join(page, "index.html"));
  return pages.some((page) => existsSync(page) && readFileSync(page, "utf8").includes(`/${basename(folder)}/${release}/`));
}
