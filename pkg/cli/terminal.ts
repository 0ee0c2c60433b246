// Output. It goes straight to the descriptors: setting up `process.stdout` takes a tenth of a short run.

import { fstatSync, statSync, writeSync } from "node:fs";

export enum Exit {
  Passed = 0,
  Failed = 1,
  CouldNotCheck = 2,
}

export const EXITS = { passed: Exit.Passed, failed: Exit.Failed, "could-not-check": Exit.CouldNotCheck };

type Descriptor = 1 | 2;

const stream = (descriptor: Descriptor) => (descriptor === 1 ? process.stdout : process.stderr);

export function isTerminal(descriptor: Descriptor): boolean {
  if (process.platform !== "win32") {
    const target = fstatSync(descriptor);
    if (!target.isCharacterDevice() || target.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev) return false;
  }
  return stream(descriptor).isTTY === true;
}

/** The columns to wrap prose at. In a pipe a message stays on one line, for grep. */
export function widthOf(descriptor: Descriptor): number | undefined {
  const columns = isTerminal(descriptor) ? stream(descriptor).columns : 0;
  return columns > 0 ? Math.min(columns, 120) : undefined;
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Waits for a pipe that another process has made non-blocking. */
export function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
}

let isProgressShown = false;

export function print(content: string | Buffer, descriptor: Descriptor = 1): void {
  if (isProgressShown) process.stderr.write("\r\x1b[K");
  isProgressShown = false;
  if (isTerminal(descriptor)) return void stream(descriptor).write(content);
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // A reader that has gone, as `head` does, wants no more. The exit code still tells the verdict.
      if (errorCode(error) === "EPIPE" || errorCode(error) === "EOF") return;
      if (errorCode(error) !== "EAGAIN") throw error;
      pause();
    }
  }
}

/** Spells out each control character but the line feed and the tab, as JSON would. */
export function inert(text: string): string {
  // oxlint-disable-next-line no-control-regex -- they are what it looks for
  const controls = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
  return text.replace(controls, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function printJson(value: unknown): void {
  print(`${inert(JSON.stringify(value, null, 2))}\n`);
}

/** A name stays on its line, and no CI runner takes a part of it for a command. */
export function oneLine(text: string): string {
  return inert(text).replaceAll("\n", "\\n").replace(/##(?=(vso)?\[)/g, "## ");
}

export function warn(message: string): void {
  print(`${oneLine(message)}\n`, 2);
}

/** A command as a POSIX shell takes it. */
export function shellLine(words: string[]): string {
  const quoted = (word: string) => {
    if (/^[\w%+,./:=@-]+$/.test(word)) return word;
    return word.includes("\n") ? `$'${word.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'` : `'${word.replaceAll("'", "'\\''")}'`;
  };
  return words.map(quoted).join(" ");
}

let nextProgress = 1;

/** Shows a temporary line on a terminal, once the run has taken a second or is known to be a long one. */
export function progress(message: string, isLong = false): void {
  if (!isLong && process.uptime() < nextProgress) return;
  nextProgress = Math.max(nextProgress, process.uptime() + 0.1);
  if (!isTerminal(2)) return;
  print(message, 2);
  isProgressShown = true;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Lines with their cells in columns. */
export function columns(rows: string[][], indent = ""): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => row.map((cell, column) => oneLine(cell).padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => `${(indent + line(row)).trimEnd()}\n`).join("");
}
