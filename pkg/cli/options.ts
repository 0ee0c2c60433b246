// The command line: every option once, with its help.

import { parseArgs } from "node:util";
import type { RenderOptions } from "../js/api.js";
import { type Exit, isTerminal, widthOf } from "./terminal.js";

interface Option {
  /** What stands for its value in the help. A switch has none. */
  value?: string;
  short?: string;
  help: string;
}

const options = {
  controller: { value: "ID[@RELEASE]", short: "c", help: "the controller; left out, controllers are detected" },
  pod: { value: "NAMESPACE/NAME", help: "only this pod, or the pods of this workload" },
  role: { value: "NAME", help: "only the workloads that run under this IAM role" },
  since: { value: "REVISION", help: "only what has broken or been fixed since this Git revision" },
  set: { value: "KEY=VALUE", help: "a value, such as clusterName=prod or region=eu-west-1" },
  feature: { value: "ID[=on|off]", help: "turn one of the controller's features on or off" },
  boundary: { value: "FILE", help: "the role's permissions boundary" },
  scp: { value: "FILE", help: "a service control policy" },
  catalog: { value: "FILE", help: "a controller of your own, or a newer file for a built-in one" },
  cluster: { value: "NAME=PATH,PATH", help: "the files and folders that make up one cluster" },
  "var-file": { value: "[NAME=]FILE", help: "Terraform variables, for every root or for one --cluster" },
  "lint-all": { help: "in a folder, also lint policies that no controller uses" },
  config: { value: "FILE", help: "the config file; left out, the nearest rolefit.json" },
  "no-config": { help: "use no config file" },
  "fail-on": { value: "warning|unchecked", help: "also fail on warnings, or on a controller not checked fully" },
  baseline: { value: "FILE", help: "fail only on findings that this file does not list" },
  "update-baseline": { help: "write today's findings to the baseline" },
  write: { help: "change the files, in place of printing a diff" },
  from: { value: "RELEASE", help: "the release that runs now" },
  to: { value: "RELEASE", help: "the release to move to" },
  out: { value: "FOLDER", help: "write files there, in place of printing them" },
  "dry-run": { help: "print the commands, and run none" },
  context: { value: "NAME", help: "kubectl's context; left out, the current one" },
  format: { value: "FORMAT", short: "f", help: "" },
  color: { value: "auto|always|never", help: "auto: on a terminal, unless NO_COLOR is set" },
  verbose: { short: "v", help: "also show notes, every request and how it was decided" },
  help: { short: "h", help: "show this help" },
} satisfies Record<string, Option>;

export type OptionName = keyof typeof options;
export const OPTIONS: Record<OptionName, Option> = options;

export interface Command {
  name: string;
  /** Its arguments, as the help shows them. */
  usage: string;
  summary: string;
  options: OptionName[];
  /** The values of `--format`, the default first. */
  formats?: string[];
  examples: string[];
  exits?: string;
  run(options: Options): Exit | Promise<Exit>;
}

export function optionsOf(command: Command): OptionName[] {
  return [...command.options, ...(command.formats ? (["format"] as const) : []), "help"];
}

export function choose<Word extends string>(option: OptionName, given: string, words: readonly Word[]): Word {
  const word = words.find((word) => word === given);
  if (word === undefined) throw new Error(`--${option} takes one of ${words.join(", ")}, not \`${given}\``);
  return word;
}

/** The two sides of `KEY=VALUE`. */
export function pair(option: OptionName, given: string): [string, string] {
  const equals = given.indexOf("=");
  if (equals < 1) throw new Error(`--${option} takes ${OPTIONS[option].value}, not \`${given}\``);
  return [given.slice(0, equals), given.slice(equals + 1)];
}

/** A mistake on the command line, with lines that show the right usage. */
export class Misuse extends Error {
  constructor(
    fault: string,
    readonly advice: string[],
  ) {
    super(fault);
  }
}

export class Options {
  readonly positionals: string[] = [];
  readonly #given: [OptionName, string][] = [];
  readonly #command: Command;

  constructor(command: Command, args: string[]) {
    this.#command = command;
    const known = optionsOf(command);
    const config = known.map((name) => {
      const { value, short } = OPTIONS[name];
      return [name, { type: value ? "string" : "boolean", ...(short && { short }) }] as const;
    });
    for (const token of parseArgs({ args, options: Object.fromEntries(config), strict: false, tokens: true }).tokens) {
      if (token.kind === "positional") this.positionals.push(token.value);
      if (token.kind !== "option") continue;
      const name = known.find((name) => name === token.name);
      if (!name) throw new Error(`rolefit ${command.name} has no option ${token.rawName}; it has --${known.join(", --")}`);
      const wanted = OPTIONS[name].value;
      const lacksValue = token.value === undefined || (!token.inlineValue && token.value.startsWith("--"));
      if (wanted && lacksValue) throw new Error(`--${name} needs a value: --${name} ${wanted}`);
      if (!wanted && !lacksValue) throw new Error(`--${name} takes no value`);
      this.#given.push([name, token.value ?? ""]);
    }
  }

  all(name: OptionName): string[] {
    return this.#given.flatMap(([given, value]) => (given === name ? [value] : []));
  }

  /** The last one given wins, so that a script's defaults can be overridden. */
  one(name: OptionName): string | undefined {
    return this.all(name).at(-1);
  }

  has(name: OptionName): boolean {
    return this.one(name) !== undefined;
  }

  /** These options as they were given, for another command. */
  spelled(names: OptionName[]): string[] {
    return this.#given.flatMap(([name, value]) => (names.includes(name) ? `--${name}${OPTIONS[name].value ? `=${value}` : ""}` : []));
  }

  misuse(fault: string): Error {
    const { name, usage, examples } = this.#command;
    return new Misuse(fault, [`usage: rolefit ${name} ${usage}`, `for example: ${examples[0]}`]);
  }

  /** The arguments, of which there must be one for each name. */
  exactly<const Names extends string[]>(...names: Names): { [Index in keyof Names]: string } {
    const missing = names[this.positionals.length];
    const extra = this.positionals[names.length];
    if (missing !== undefined) throw this.misuse(`${missing} is missing`);
    if (extra !== undefined) throw this.misuse(`\`${extra}\` is one argument too many`);
    return this.positionals as { [Index in keyof Names]: string };
  }

  required(name: OptionName): string {
    const value = this.one(name);
    if (value === undefined) throw this.misuse(`--${name} is missing`);
    return value;
  }

  format<Word extends string>(formats: readonly [Word, ...Word[]]): Word {
    return choose("format", this.one("format") ?? formats[0], formats);
  }

  /** How a report looks on standard output, or standard error. */
  rendering(descriptor: 1 | 2 = 1): RenderOptions {
    return { color: this.#hasColor(descriptor), width: widthOf(descriptor), verbose: this.has("verbose") };
  }

  #hasColor(descriptor: 1 | 2): boolean {
    const when = choose("color", this.one("color") ?? "auto", ["auto", "always", "never"]);
    if (when !== "auto") return when === "always";
    return !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor);
  }

  values(): Record<string, string> {
    return Object.fromEntries(this.all("set").map((given) => pair("set", given)));
  }

  features(): Record<string, boolean> {
    const states = this.all("feature").map((given) => (given.includes("=") ? pair("feature", given) : [given, "on"] as const));
    const isOn = (state: string) => ["on", "true"].includes(choose("feature", state, ["on", "off", "true", "false"]));
    return Object.fromEntries(states.map(([id, state]) => [id, isOn(state)]));
  }
}
