// The file system, as the module's workspace asks for it. Which files are read is decided there.

import { type Dirent, readdirSync, readFileSync, readSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { decode, type Input } from "../js/api.js";
import { type Base, trackedThoughIgnored } from "./git.js";
import { nameOf, reasonOf, STDIN, withSlashes } from "./paths.js";
import { count, errorCode, pause, progress } from "./terminal.js";

/** The core's limit on an input, in UTF-16. Up to here the core does the refusing, with a finding. */
const MOST_BYTES = 2 * 64 * 1024 * 1024;
const TOO_LARGE = "it is past the limit of 64 MiB for an input";
/** A check of more than this may take a second. */
const LONG_CHECK = { bytes: 2_000_000, files: 200 };

/** Waits for bytes on standard input, and gives how many it read: none at the end. */
function readChunk(into: Buffer): number {
  for (;;) {
    try {
      return readSync(0, into);
    } catch (error) {
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      pause();
    }
  }
}

function readStandardInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MOST_BYTES; ) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    const size = readChunk(chunk);
    if (size === 0) return Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, size));
    total += size;
  }
  throw new Error(TOO_LARGE);
}

function readFile(path: string): Buffer {
  if (statSync(path).size > MOST_BYTES) throw new Error(TOO_LARGE);
  return readFileSync(path);
}

function kindOf(entry: Dirent | Stats): string {
  if (entry.isSymbolicLink()) return "link";
  return entry.isDirectory() ? "folder" : entry.isFile() ? "file" : "other";
}

/** The module takes the reason for a failure as a string. */
function withReason<T>(act: () => T): T {
  try {
    return act();
  } catch (error) {
    throw reasonOf(error);
  }
}

function ifPossible<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** Its methods are those that `pkg/src/command.rs` imports. */
export class Disk {
  /** Each file is read once: a pipe gives its bytes only once, and `--write` must know what was checked. */
  readonly #bytes = new Map<string, Buffer>();

  constructor(readonly base?: Base) {}

  currentFolder(): string {
    return withSlashes(process.cwd());
  }

  kind(path: string): string | undefined {
    const stats = isAbsolute(path) && ifPossible(() => statSync(path, { throwIfNoEntry: false }));
    return stats ? kindOf(stats) : undefined;
  }

  list(folder: string): [string, string][] {
    return withReason(() => readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, kindOf(entry)]));
  }

  read(path: string): Buffer {
    progress(`Reading: ${count(this.#bytes.size, "file")}`);
    const key = path === STDIN ? path : resolve(path);
    const bytes = this.#bytes.get(key) ?? withReason(() => (path === STDIN ? readStandardInput() : readFile(path)));
    this.#bytes.set(key, bytes);
    return bytes;
  }

  readBefore(path: string): Buffer | undefined {
    return withReason(() => this.base?.read(path));
  }

  realPath(path: string): string | undefined {
    return isAbsolute(path) ? ifPossible(() => withSlashes(realpathSync.native(path))) : undefined;
  }

  trackedThoughIgnored(repository: string): string[] {
    return trackedThoughIgnored(repository);
  }

  /** The module cannot report while it works, so a long check is announced beforehand. */
  opened(files: number, bytes: number): void {
    progress(`Checking ${count(files, "file")}`, bytes > LONG_CHECK.bytes || files > LONG_CHECK.files);
  }
}

/** A file that is named for a command that opens no workspace. */
export function readInput(path: string): Input {
  const name = path === "-" ? STDIN : nameOf(path);
  try {
    return { name, text: decode(new Disk().read(name)) };
  } catch (cause) {
    throw new Error(`cannot read ${name}: ${String(cause)}`, { cause });
  }
}
