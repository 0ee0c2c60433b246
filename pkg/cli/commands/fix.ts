import { ask, enter } from "../../js/instance.js";
import type { CommandFixed, CommandFixedFile } from "../../js/types.js";
import { callFor, SET_UP_OPTIONS } from "../call.js";
import { Disk } from "../disk.js";
import type { Command, Options } from "../options.js";
import { printPatches } from "../patch.js";
import { STDIN } from "../paths.js";
import { type Change, replaceFiles } from "../replace.js";
import { count, type Exit, EXITS, print, warn } from "../terminal.js";

/** `isExact` refuses a file whose other bytes would not stay as they are. */
function changeOf({ name, after }: CommandFixedFile, disk: Disk, isExact: boolean): Change {
  const before = disk.read(name);
  const encoded = enter((module) => module.encodeLike(before, after));
  if (!encoded && isExact) throw new Error(`cannot write ${name}: its text does not encode back to the same bytes. Save it as UTF-8. No file was changed.`);
  return { name, before, after: Buffer.from(encoded ?? Buffer.from(after)) };
}

function run(options: Options): Exit {
  const isWriting = options.has("write");
  const disk = new Disk();
  const call = { ...callFor(options, options.positionals), render: options.rendering(2) };
  const { outcome, files, fixed, remaining } = ask<CommandFixed>((module) => module.commandFix(disk, call));
  if (isWriting && files.some(({ name }) => name === STDIN)) throw new Error("--write cannot change standard input");
  const changes = files.map((file) => ({ file, change: changeOf(file, disk, isWriting) }));
  if (isWriting) replaceFiles(changes.map(({ change }) => change));
  else printPatches(changes, options.rendering().color === true);

  for (const { fix, message } of fixed) {
    warn(`${isWriting ? "fixed" : "fix"}: ${fix?.title ?? message}`);
    for (const grant of fix?.allows ?? []) warn(`  newly allows ${grant}`);
  }
  if (remaining) print(`${fixed.length > 0 ? "\nAfter these fixes:\n\n" : ""}${remaining}`, 2);
  const done = `${count(fixed.length, "finding")} in ${count(files.length, "file")}`;
  if (files.length === 0) warn("There is nothing that rolefit can fix.");
  else warn(isWriting ? `Fixed ${done}.` : `\`--write\` fixes ${done}.`);
  return EXITS[outcome];
}

export const fix: Command = {
  name: "fix",
  usage: "[OPTIONS] PATH...",
  summary: "Print the fixes as a unified diff, or write them",
  options: ["write", "controller", ...SET_UP_OPTIONS, "color"],
  examples: ["rolefit fix --controller karpenter@1.7.0 infra/", "rolefit fix --write ."],
  exits: "0 when the fixes leave no error, 1 when they do, 2 when it could not check.",
  run,
};
