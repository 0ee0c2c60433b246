// Shows what a fix would change.

import { structuredPatch } from "diff";
import { applyFixes, type Finding, type Input } from "rolefit";
import { inputsOf } from "./call.ts";

/** Takes off the indentation that a hunk's lines share. Each starts with its sign. */
function dedent(lines: string[]): string[] {
  const indents = lines.map((line) => line.slice(1).search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(0, 1) + line.slice(1 + shared));
}

/** The lines of a unified diff, each hunk under the number of its first line. */
function diffLines(before: string, after: string): string[] {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
  return hunks.flatMap(({ oldStart, lines }) => [`@${oldStart}`, ...dedent(lines.filter((line) => line[0] !== "\\"))]);
}

/** The files that the finding's fix changes, each with its new text and its diff. */
export function preview(files: Input[], finding: Finding): { input: string; text: string; lines: string[] }[] {
  const before = new Map(files.map(({ name, text }) => [name, text]));
  return applyFixes(inputsOf(files), [finding])
    .filter(({ name, text }) => text !== before.get(name))
    .map(({ name, text }) => ({ input: name, text, lines: diffLines(before.get(name) ?? "", text) }));
}
