// The commands that answer from the catalog alone.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as rolefit from "../../js/api.js";
import { readInput } from "../disk.js";
import type { Command, Options } from "../options.js";
import { columns, Exit, inert, print, printJson, warn } from "../terminal.js";

const catalogsOf = (options: Options) => options.all("catalog").map(readInput);

const GUIDE_FORMATS = ["markdown", "json"] as const;
const LIST_FORMATS = ["text", "json"] as const;
const POLICY_FORMATS = ["json", "terraform", "cloudformation"] as const;

function printGuide(options: Options, { markdown, ...facts }: { markdown: string }): Exit {
  if (options.format(GUIDE_FORMATS) === "json") printJson(facts);
  else print(inert(markdown));
  return Exit.Passed;
}

function writeAll(folder: string, files: rolefit.GeneratedFile[]): void {
  const existing = files.map(({ name }) => join(folder, name)).find(existsSync);
  if (existing) throw new Error(`${existing} exists already: remove it, or name another folder`);
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of files) {
    writeFileSync(join(folder, name), text, { flag: "wx" });
    warn(`Wrote ${join(folder, name)}`);
  }
}

export const policy: Command = {
  name: "policy",
  usage: "[OPTIONS] ID[@RELEASE]",
  summary: "Write a least-privilege policy for a release",
  options: ["set", "feature", "catalog", "out"],
  formats: [...POLICY_FORMATS],
  examples: [
    "rolefit policy karpenter@1.7.0 --format terraform",
    "rolefit policy karpenter@1.7.0 --set clusterName=prod --feature spot=off --out policies",
  ],
  run(options) {
    const [controller] = options.exactly("ID@RELEASE");
    const choices = { values: options.values(), features: options.features(), catalogs: catalogsOf(options) };
    const files = rolefit.generate({ controller, format: options.format(POLICY_FORMATS), ...choices });
    if (files.length === 0) warn(`With these features it sends no request. \`rolefit controllers ${controller.split("@")[0]}\` lists those that \`--feature\` turns on.`);
    const folder = options.one("out");
    if (folder !== undefined) writeAll(folder, files);
    else for (const { text } of files) print(inert(text));
    const off = files[0]?.leavesOut ?? [];
    if (off.length > 0) warn(`It grants nothing for these features, which \`--feature ID=on\` turns on: ${off.join(", ")}.`);
    if (folder === undefined && files.length > 1) {
      warn(`These are ${files.length} files: ${files.map(({ name }) => name).join(", ")}. \`--out FOLDER\` writes each by itself.`);
    }
    return Exit.Passed;
  },
};

const releaseRange = ({ releases }: rolefit.ControllerInfo) =>
  releases.length > 1 ? `${releases[0]} to ${releases.at(-1)} (${releases.length})` : releases.join("");

function describe(controller: rolefit.ControllerInfo): string {
  const section = (title: string, rows: string[][]) => (rows.length > 0 ? `\n${title}\n${columns(rows, "  ")}` : "");
  return (
    inert(`${controller.id}: ${controller.name}\n\nReleases: ${controller.releases.join(", ")}\n`) +
    section("Features (--feature ID=on|off):", controller.features.map((feature) => [feature.id, feature.default ? "on" : "off", feature.title])) +
    section("Values (--set KEY=VALUE):", controller.values.map(({ id, title }) => [id, title]))
  );
}

export const controllers: Command = {
  name: "controllers",
  usage: "[OPTIONS] [ID]",
  summary: "List the known controllers, or the releases, features and values of one",
  options: ["catalog"],
  formats: [...LIST_FORMATS],
  examples: ["rolefit controllers", "rolefit controllers karpenter"],
  run(options) {
    const all = rolefit.controllers({ catalogs: catalogsOf(options) });
    const one = options.positionals.length > 0 ? pick("controller", all, ({ id }) => id, options.exactly("ID")[0]) : undefined;
    if (options.format(LIST_FORMATS) === "json") printJson(one ?? all);
    else print(one ? describe(one) : columns([["ID", "Releases", "Name"], ...all.map((known) => [known.id, releaseRange(known), known.name])]));
    return Exit.Passed;
  },
};

function pick<T>(what: string, all: T[], nameOf: (item: T) => string, name: string): T {
  const found = all.find((item) => nameOf(item) === name);
  if (!found) throw new Error(`there is no ${what} \`${name}\`; the ${what}s are ${all.map(nameOf).join(", ")}`);
  return found;
}

export const needs: Command = {
  name: "needs",
  usage: "[OPTIONS] ID[@RELEASE]",
  summary: "List the requests that a release sends, and why",
  options: ["catalog"],
  formats: [...GUIDE_FORMATS],
  examples: ["rolefit needs karpenter@1.7.0"],
  run(options) {
    const [controller] = options.exactly("ID@RELEASE");
    return printGuide(options, rolefit.needs({ controller, catalogs: catalogsOf(options) }));
  },
};

export const changes: Command = {
  name: "changes",
  usage: "ID --from RELEASE --to RELEASE [OPTIONS]",
  summary: "List how a controller's requests changed between two releases",
  options: ["from", "to", "catalog"],
  formats: [...GUIDE_FORMATS],
  examples: ["rolefit changes karpenter --from 0.32.0 --to 0.33.0"],
  run(options) {
    const [controller] = options.exactly("ID");
    const releases = { from: options.required("from"), to: options.required("to") };
    return printGuide(options, rolefit.changes({ controller, ...releases, catalogs: catalogsOf(options) }));
  },
};

export const explain: Command = {
  name: "explain",
  usage: "[RULE]",
  summary: "Print a rule's page, or list the rules",
  options: [],
  examples: ["rolefit explain", "rolefit explain syntax"],
  run(options) {
    const rules = rolefit.rules();
    if (options.positionals.length === 0) print(columns(rules.map(({ name, summary }) => [name, summary])));
    else print(pick("rule", rules, ({ name }) => name, options.exactly("RULE")[0]).markdown);
    return Exit.Passed;
  },
};
