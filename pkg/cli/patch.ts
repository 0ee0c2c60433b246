// A change as a unified diff.

import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatchHunk } from "diff";
import type { CommandFixedFile } from "../js/types.js";
import { isWithin, STDIN, withSlashes } from "./paths.js";
import type { Change } from "./replace.js";
import { inert, isTerminal, print, warn } from "./terminal.js";

/** `git apply` does not go through a link. */
function realName(name: string): string {
  if (name === STDIN) return name;
  const real = realpathSync(name);
  return withSlashes(relative(".", isWithin(".", real) ? real : name));
}

/** With as much context as shows no secret. `git apply` needs one line of it. */
function patchOf(name: string, before: string, after: string, secretLines: number[]): string | undefined {
  const showsSecret = ({ oldStart, oldLines }: StructuredPatchHunk) => secretLines.some((line) => oldStart <= line && line < oldStart + oldLines);
  for (const context of [3, 2, 1]) {
    const patch = structuredPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, { context });
    if (!patch.hunks.some(showsSecret)) return formatPatch(patch, FILE_HEADERS_ONLY);
  }
  return undefined;
}

function painted(patch: string, hasColor: boolean): string {
  const colors: Record<string, number> = { "+": 32, "-": 31, "@": 36 };
  const shown = inert(patch.replaceAll("\r\n", "\n"));
  return hasColor ? shown.replace(/^([-+@]).*/gm, (line, sign: string) => `\x1b[${colors[sign]}m${line}\x1b[0m`) : shown;
}

export function printPatches(files: { file: CommandFixedFile; change: Change }[], hasColor: boolean): void {
  const isForReading = hasColor || isTerminal(1);
  // A file that is linked under two names has the same patch twice.
  const printed = new Set<string>();
  for (const { file, change } of files) {
    // In a pipe or a file the patch keeps the input's own bytes, so that `git apply` takes it. Git takes no UTF-16.
    const isRaw = !isForReading && !change.before.includes(0);
    const [before, after] = isRaw ? [change.before.toString("latin1"), change.after.toString("latin1")] : [file.before, file.after];
    const patch = patchOf(realName(file.name), before, after, file.secretLines);
    if (patch === undefined) {
      warn(`The diff of ${file.name} is left out, because it would show a secret. \`--write\` makes the change.`);
    } else if (!printed.has(patch)) {
      printed.add(patch);
      print(isForReading ? painted(patch, hasColor) : Buffer.from(patch, isRaw ? "latin1" : "utf8"));
    }
  }
}
