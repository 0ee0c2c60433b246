#!/usr/bin/env node
import { about } from "../js/api.js";
import { type Command, Misuse, Options } from "./options.js";
import { changes, controllers, explain, needs, policy } from "./commands/catalog.js";
import { audit, check } from "./commands/check.js";
import { collect } from "./commands/collect.js";
import { diff } from "./commands/diff.js";
import { fix } from "./commands/fix.js";
import { upgrade } from "./commands/upgrade.js";
import { commandHelp, generalHelp } from "./help.js";
import { Exit, print, warn } from "./terminal.js";

const COMMANDS: Command[] = [check, fix, upgrade, audit, collect, diff, policy, controllers, needs, changes, explain];

function find(name: string): Command {
  const command = COMMANDS.find((command) => command.name === name);
  if (command) return command;
  throw new Error(`there is no command \`${name}\`; the commands are ${COMMANDS.map(({ name }) => name).join(", ")}`);
}

async function run([name, ...args]: string[]): Promise<Exit> {
  if (name === "--version" || name === "-V") {
    const { version, catalogDate } = about();
    print(`rolefit ${version} (catalog of ${catalogDate})\n`);
    return Exit.Passed;
  }
  if (name === undefined || ["help", "--help", "-h"].includes(name)) {
    print(args[0] ? commandHelp(find(args[0])) : generalHelp(COMMANDS));
    return name === undefined ? Exit.CouldNotCheck : Exit.Passed;
  }
  const command = find(name);
  const options = new Options(command, args);
  if (!options.has("help")) return command.run(options);
  print(commandHelp(command));
  return Exit.Passed;
}

function fail(error: unknown): Exit {
  warn(`error: ${error instanceof Error ? error.message : String(error)}`);
  if (error instanceof Misuse) error.advice.forEach(warn);
  return Exit.CouldNotCheck;
}

void run(process.argv.slice(2)).catch(fail).then((exit) => (process.exitCode = exit));
