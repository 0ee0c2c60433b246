import { existsSync } from "node:fs";
import { controllers } from "../../js/api.js";
import { ask } from "../../js/instance.js";
import type { CommandPlan, CommandPlanned, ReleaseCounts, RequestName, UpgradePlan } from "../../js/types.js";
import { callFor, SET_UP_OPTIONS } from "../call.js";
import { Disk, readInput } from "../disk.js";
import type { Command, Options } from "../options.js";
import { columns, count, Exit, inert, oneLine, print, printJson, shellLine, warn } from "../terminal.js";

const FORMATS = ["text", "json"] as const;

/** One row for each run of releases with the same counts. */
function ranges(releases: ReleaseCounts[]): string[][] {
  const runs: { first: ReleaseCounts; last: ReleaseCounts }[] = [];
  for (const counts of releases) {
    const run = runs.at(-1);
    if (run && run.first.errors === counts.errors && run.first.warnings === counts.warnings) run.last = counts;
    else runs.push({ first: counts, last: counts });
  }
  return runs.map(({ first, last }) => [
    first === last ? first.release : `${first.release} to ${last.release}`,
    first.errors > 0 ? "FAILS" : "works",
    [first.errors > 0 && count(first.errors, "error"), first.warnings > 0 && count(first.warnings, "warning")].filter(Boolean).join(", "),
  ]);
}

const listed = (requests: RequestName[]) => columns(requests.map(({ action, resource }) => [action, resource]), "     ");

/** The actions, indented and wrapped at 90 columns. */
function actionsOf(requests: RequestName[]): string {
  const actions = [...new Set(requests.map(({ action }) => action))].toSorted().join(", ");
  return actions.replace(/(.{1,90}(?:,|$)) ?/g, "     $1\n");
}

const fails = ({ findings }: UpgradePlan) => findings.some(({ severity }) => severity === "error");

/** `setUp` is the part of the command line that says what to read. */
function steps(upgrade: UpgradePlan, setUp: string[]): string {
  const { controller, from, to, order, keepUntilUpgraded, removable } = upgrade;
  const unchanged = fails(upgrade) ? `: it adds no fault, but the errors above hold for ${from} too` : ": the set-up needs no change";
  const command = shellLine(["rolefit", "fix", "--controller", `${controller}@${to}`, ...setUp]);
  const fix = `Fix the set-up first. The fixes only add, so the result serves both releases. This shows them, and \`--write\` makes them:\n     ${command}\n`;
  const keep = `   Do not swap in a policy written for ${to} before then: it would deny ${from} some of its calls to\n${actionsOf(keepUntilUpgraded)}`;
  const all = [
    ...(order === "policy-first" ? [fix] : []),
    `Upgrade to ${to}${order === "no-change" ? unchanged : ""}.\n${keepUntilUpgraded.length > 0 ? keep : ""}`,
    ...(removable.length > 0 ? [`Afterwards, these can be removed:\n${listed(removable)}`] : []),
  ];
  return inert(all.map((step, index) => `${index + 1}. ${step}`).join(""));
}

function describe({ clusters, plan, atBreak, atEnd }: CommandPlan, setUp: string[]): string {
  const { controller, from, to, firstBreak } = plan;
  const where = clusters.length > 0 ? ` in ${clusters.join(", ")}` : "";
  const title = oneLine(`${controller}${where}`);
  if (from === to && !atEnd) return `${title} is at ${to} already.\n`;
  const section = (heading: string, findings: string) => findings && `${inert(heading)}\n\n${findings}`;
  return [
    `${title}, from ${from} to ${to}\n\n${columns(ranges(plan.releases), "  ")}\n`,
    section(`It first breaks at ${firstBreak}:`, atBreak),
    section(`${atBreak ? "Also at" : "At"} ${to}:`, atEnd),
    steps(plan, setUp),
  ].join("");
}

/** The table over several plans. */
function overview(plans: CommandPlan[]): string {
  const row = ({ clusters, plan }: CommandPlan) => {
    const result = plan.firstBreak ? `BREAKS at ${plan.firstBreak}` : fails(plan) ? "FAILS already" : "works";
    return [plan.controller, plan.from, plan.to, result, clusters.join(", ")];
  };
  return plans.length > 1 ? `${columns([["Controller", "From", "To", "Result", "Clusters"], ...plans.map(row)])}\n` : "";
}

/** Whether a plan's row in the overview says all that there is to say. */
const isPlain = ({ plan, atBreak, atEnd }: CommandPlan) => !atBreak && !atEnd && plan.order === "no-change" && plan.keepUntilUpgraded.length + plan.removable.length === 0;

/** A folder may have a controller's name, and then `./` tells it apart. */
function namesController(word: string | undefined, options: Options): word is string {
  if (word === undefined || word === "-") return false;
  if (!existsSync(word)) return !word.includes("/");
  return /^[\w-]+$/.test(word) && controllers({ catalogs: options.all("catalog").map(readInput) }).some(({ id }) => id === word);
}

function run(options: Options): Exit {
  const format = options.format(FORMATS);
  const [first] = options.positionals;
  const named = namesController(first, options) ? [first] : [];
  const paths = options.positionals.slice(named.length);
  const call = { ...callFor(options, paths, named), from: options.one("from"), to: options.one("to"), render: format === "json" ? undefined : options.rendering() };
  const { plans, messages } = ask<CommandPlanned>((module) => module.commandUpgrade(new Disk(), call));
  const setUp = [...options.spelled(SET_UP_OPTIONS), ...paths.map((path) => (/^-./.test(path) ? `./${path}` : path))];
  if (format === "text") {
    const detailed = plans.length === 1 ? plans : plans.filter((plan) => !isPlain(plan));
    print(overview(plans) + detailed.map((plan) => describe(plan, setUp)).join("\n"));
  } else if (named.length > 0 && plans.length === 1) {
    printJson(plans[0]?.plan);
  } else {
    printJson(plans.map(({ clusters, plan }) => ({ check: clusters.join(", ") || undefined, clusters, ...plan })));
  }
  for (const message of messages) warn(message);
  if (plans.length === 0) return Exit.CouldNotCheck;
  return plans.some(({ plan }) => fails(plan)) ? Exit.Failed : Exit.Passed;
}

export const upgrade: Command = {
  name: "upgrade",
  usage: "[ID [--from RELEASE] [--to RELEASE]] [OPTIONS] PATH...",
  summary: "Show which releases work, where an upgrade first breaks, and the steps to take",
  options: ["from", "to", ...SET_UP_OPTIONS, "verbose", "color"],
  formats: [...FORMATS],
  examples: [
    "rolefit upgrade .    # each controller, from its release in each cluster to the newest",
    "rolefit upgrade karpenter --from 0.32.0 --to 1.7.0 policy.json",
  ],
  exits: "0 when the last release works as it is, 1 when it does not, 2 when it could not check.",
  run,
};
