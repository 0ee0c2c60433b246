// Writes files: all of them or none.

import { accessSync, closeSync, constants, fchmodSync, fchownSync, fsyncSync, openSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { reasonOf } from "./paths.js";

export interface Change {
  name: string;
  before: Buffer;
  after: Buffer;
}

const temporaryOf = (target: string) => `${target}.rolefit-${process.pid}`;

/** Writes a file beside the target that has its mode, owner and group, and is on the disk when this returns. */
function stage(target: string, bytes: Buffer): void {
  const { mode, uid, gid } = statSync(target);
  // To root, every file is writable.
  if ((mode & 0o222) === 0) throw new Error("it is read-only");
  accessSync(target, constants.W_OK);
  const descriptor = openSync(temporaryOf(target), "wx", 0o600);
  try {
    writeFileSync(descriptor, bytes);
    fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
    fchmodSync(descriptor, mode);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A fix may span files, so none is replaced until all are ready and unchanged, and a failure puts the others back. */
export function replaceFiles(changes: Change[]): void {
  // With a listener, Node holds a signal back until this synchronous work is done.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.once(signal, () => process.kill(process.pid, signal));
  const staged = new Map<string, Change>();
  const replaced = new Map<string, Change>();
  const each = (step: (change: Change, target: string) => void) => {
    for (const change of changes) {
      try {
        step(change, realpathSync(change.name));
      } catch (error) {
        for (const [target, { before }] of replaced) writeFileSync(target, before);
        throw new Error(`cannot write ${change.name}: ${reasonOf(error)}. No file was changed.`, { cause: error });
      }
    }
  };
  try {
    each((change, target) => {
      const earlier = staged.get(target);
      if (earlier && !earlier.after.equals(change.after)) throw new Error("it is linked under two names, which need different fixes");
      staged.set(target, change);
      if (!earlier) stage(target, change.after);
    });
    each(({ before }, target) => {
      if (!readFileSync(target).equals(before)) throw new Error("it has changed since it was read");
    });
    each((change, target) => {
      if (!replaced.has(target)) renameSync(temporaryOf(target), target);
      replaced.set(target, change);
    });
  } finally {
    for (const target of staged.keys()) rmSync(temporaryOf(target), { force: true });
  }
}

/** Makes a file, and never writes through a link that leads nowhere. */
export function createFile(name: string, text: string): void {
  try {
    writeFileSync(name, text, { flag: "wx" });
  } catch (error) {
    throw new Error(`cannot write ${name}: ${reasonOf(error)}`, { cause: error });
  }
}
