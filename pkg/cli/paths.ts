import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, normalize, relative, sep } from "node:path";
import { errorCode } from "./terminal.js";

export const STDIN = "<stdin>";

export const withSlashes = (path: string) => path.replaceAll(sep, "/");

/** Whether a path is a folder, or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** The current folder as the path spells it: the shell may have reached it through a link. */
function currentFolderIn(path: string): string | undefined {
  const pwd = process.env.PWD ?? "";
  if (isWithin(".", path)) return ".";
  return isAbsolute(pwd) && isWithin(pwd, path) && existsSync(pwd) && realpathSync(pwd) === process.cwd() ? pwd : undefined;
}

/** A path as the module takes it: with `/` between folders, and relative if it lies in the current folder. */
export function nameOf(path: string): string {
  if (path === "") throw new Error("one of the paths is empty");
  const here = isAbsolute(path) && currentFolderIn(path);
  return withSlashes(normalize(here ? relative(here, path) : path));
}

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EACCES: "permission is denied",
  EISDIR: "it is a folder",
  ELOOP: "its symbolic links form a loop",
};

/** Why a file could not be read or written. */
export function reasonOf(error: unknown): string {
  return REASONS[errorCode(error) ?? ""] ?? (error as Error).message;
}
