import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { ask } from "../../js/instance.js";
import type { CommandCall, CommandChecked } from "../../js/types.js";
import { callFor, SET_UP_OPTIONS } from "../call.js";
import { Disk } from "../disk.js";
import { Base } from "../git.js";
import { choose, type Command, type OptionName, type Options } from "../options.js";
import { createFile, replaceFiles } from "../replace.js";
import { type Exit, EXITS, inert, print, printJson, warn } from "../terminal.js";

const FORMATS = ["text", "json", "sarif", "markdown", "github"] as const;
const FAIL_ON = ["error", "warning", "unchecked"] as const;
const OPTIONS: OptionName[] = ["controller", "pod", "role", "since", ...SET_UP_OPTIONS, "fail-on", "baseline", "update-baseline", "verbose", "color"];

function folderOf(path = "."): string {
  if (!existsSync(path)) return ".";
  return statSync(path).isDirectory() ? path : dirname(path);
}

function run(options: Options, isAudit = false): Exit {
  const format = options.format(FORMATS);
  const call: CommandCall = {
    ...callFor(options, options.positionals),
    audit: isAudit,
    failOn: options.all("fail-on").flatMap((levels) => levels.split(",").map((level) => choose("fail-on", level, FAIL_ON))),
    updateBaseline: options.has("update-baseline"),
    pod: options.one("pod"),
    role: options.one("role"),
    render: format === "json" ? undefined : { format, ...options.rendering() },
  };
  const narrowing = (["since", "pod", "role"] as const).find((name) => options.has(name));
  if (call.updateBaseline && narrowing) throw new Error(`--update-baseline needs every finding, so it does not go with --${narrowing}`);
  const revision = options.one("since");
  const disk = new Disk(revision === undefined ? undefined : new Base(folderOf(options.positionals[0]), revision));
  if (disk.base && revision !== undefined) call.since = { revision, changes: disk.base.changes() };

  const { outcome, report, output, messages, baseline } = ask<CommandChecked>((module) => module.commandCheck(disk, call));
  if (baseline && existsSync(baseline.name)) replaceFiles([{ name: baseline.name, before: disk.read(baseline.name), after: Buffer.from(baseline.text) }]);
  else if (baseline) createFile(baseline.name, baseline.text);
  if (report) printJson(report);
  else print(format === "sarif" ? inert(output) : output);
  for (const message of messages) warn(message);
  return EXITS[outcome];
}

export const check: Command = {
  name: "check",
  usage: "[OPTIONS] PATH...",
  summary: "Check whether the workloads work with the IAM set-up in these files and folders",
  options: OPTIONS,
  formats: [...FORMATS],
  examples: [
    "rolefit check .",
    "rolefit check --since origin/main .",
    "rolefit check --controller karpenter@0.33.0 --set clusterName=prod policy.json",
    "terraform show -json plan.out | rolefit check -",
    "rolefit check --cluster prod=infra/prod,gitops/prod --var-file prod=prod.tfvars",
  ],
  exits: "0 without errors, 1 with errors, 2 when it could not check.",
  run,
};

export const audit: Command = {
  name: "audit",
  usage: "[OPTIONS] PATH...",
  summary: "Find what the roles allow beyond their workloads' needs, and who else can get them",
  options: OPTIONS,
  formats: [...FORMATS],
  examples: ["rolefit audit .", "rolefit audit --role karpenter --format markdown ."],
  exits: check.exits,
  run: (options) => run(options, true),
};
