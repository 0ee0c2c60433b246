import { ask } from "../../js/instance.js";
import type { Decision, Difference } from "../../js/types.js";
import { callFor } from "../call.js";
import { Disk } from "../disk.js";
import type { Command, Options } from "../options.js";
import { columns, count, Exit, inert, print, printJson, warn } from "../terminal.js";

const FORMATS = ["text", "json"] as const;

const WORDS: Record<Decision, string> = {
  allow: "allowed",
  "implicit-deny": "not allowed",
  "explicit-deny": "denied by a Deny",
  unknown: "undecided",
};

function describe(differences: Difference[]): string {
  const groups = new Map<string, string[][]>();
  // What was allowed and no longer is comes first: it is what breaks.
  const lossesFirst = differences.toSorted((left, right) => Number(right.before === "allow") - Number(left.before === "allow"));
  for (const { action, resource, before, after, feature } of lossesFirst) {
    const title = `Was ${WORDS[before]}, is now ${WORDS[after]}:`;
    const sign = before === "allow" ? "-" : after === "allow" ? "+" : "~";
    groups.set(title, [...(groups.get(title) ?? []), [sign, action, resource, feature ? `(${feature})` : ""]]);
  }
  return Array.from(groups, ([title, rows]) => `${title}\n${columns(rows, "  ")}\n`).join("");
}

function run(options: Options): Exit {
  const format = options.format(FORMATS);
  const [before, after] = options.exactly("OLD", "NEW");
  const controller = options.required("controller");
  const side = (path: string) => ({ ...callFor(options, [path], [controller]), noConfig: true });
  const sides = [side(before), side(after)] as const;
  const [differences, messages] = ask<[Difference[], string[]]>((module) => module.commandDiff(new Disk(), ...sides));
  for (const message of messages) warn(message);
  if (format === "json") printJson(differences);
  else if (differences.length === 0) print(inert(`No difference: both decide every request of ${controller} alike.\n`));
  else print(describe(differences) + inert(`They differ on ${count(differences.length, "request")} of ${controller}.\n`));
  return differences.length > 0 ? Exit.Failed : Exit.Passed;
}

export const diff: Command = {
  name: "diff",
  usage: "--controller ID[@RELEASE] [OPTIONS] OLD NEW",
  summary: "Compare two copies of a policy by what they let a controller do",
  options: ["controller", "set", "feature", "catalog"],
  formats: [...FORMATS],
  examples: ["rolefit diff --controller karpenter@0.33.0 upstream.yaml ours.tf"],
  exits: "0 when they are alike, 1 when they differ, 2 when it could not compare.",
  run,
};
