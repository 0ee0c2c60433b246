// A git clone of an upstream project, read at its tags.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

export class Repository {
  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  /** The clone at `folder/owner/name`. A missing one is made, and one that is there is read as it is. @param {string} folder @param {string} name */
  static in(folder, name) {
    const path = join(folder, name);
    if (!existsSync(path)) execFileSync("git", ["clone", "--quiet", "--bare", `https://github.com/${name}`, path]);
    return new Repository(path);
  }

  /** @param {string[]} args */
  git(...args) {
    return execFileSync("git", ["-C", this.path, ...args], { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
  }

  /** @param {string} revision @param {string} path */
  read(revision, path) {
    return this.git("show", `${revision}:${path}`);
  }

  /** The paths in these folders, but not below them. @param {string} revision @param {string[]} folders */
  list(revision, ...folders) {
    return this.git("ls-tree", "--name-only", revision, ...folders.map((folder) => `${folder}/`)).split("\n").filter(Boolean);
  }

  /** The texts of many files, by one call of git. @param {string} revision @param {string[]} paths */
  readAll(revision, paths) {
    return paths.length === 0 ? "" : this.git("show", ...paths.map((path) => `${revision}:${path}`));
  }

  /** The files that hold a text. @param {string} revision @param {string[]} pathspecs @param {string} text */
  holding(revision, pathspecs, text) {
    try {
      return this.git("grep", "-lzF", text, revision, "--", ...pathspecs).split("\0").filter(Boolean).map((name) => name.slice(revision.length + 1));
    } catch (error) {
      if (/** @type {{ status?: number }} */ (error).status === 1) return [];
      throw error;
    }
  }

  /** The releases whose tag is one of the prefixes and three numbers, oldest first. @param {string[]} prefixes */
  releases(prefixes = ["v"]) {
    const lines = this.git("for-each-ref", "--format=%(refname:lstrip=2) %(creatordate:short)", "refs/tags");
    const tags = [...lines.matchAll(/^((\S*?)(\d+\.\d+\.\d+)) (\S+)$/gm)].filter(([, , prefix = ""]) => prefixes.includes(prefix));
    return tags.map(([, tag = "", , version = "", date = ""]) => ({ tag, version, date })).toSorted((a, b) => compare(a.version, b.version));
  }
}

/** @param {string} left @param {string} right */
export const compare = (left, right) => left.localeCompare(right, "en", { numeric: true });

/** Versions in the catalog's notation, where `1.2.0..4` is five patches. @param {string[]} versions */
export function runs(versions) {
  /** @type {{ minor: string, first: number, last: number }[]} */
  const found = [];
  for (const version of [...new Set(versions)].toSorted(compare)) {
    const minor = version.slice(0, version.lastIndexOf("."));
    const patch = Number(version.split(".")[2]);
    const open = found.at(-1);
    if (open?.minor === minor && open.last + 1 === patch) open.last = patch;
    else found.push({ minor, first: patch, last: patch });
  }
  return found.map(({ minor, first, last }) => `${minor}.${first}${last > first ? `..${last}` : ""}`);
}

/** A flow list or map of YAML, in lines of a readable length. @param {string} start @param {string[]} items @param {string} end */
export function wrapped(start, items, end) {
  const indent = " ".repeat(start.trim() === "" ? start.length : start.search(/\S/) + 2);
  const lines = [start];
  items.forEach((item, index) => {
    const line = lines.pop() ?? "";
    const word = item + (index < items.length - 1 ? "," : "");
    lines.push(...(index > 0 && line.length + word.length > 125 ? [line, indent + word] : [line + (index > 0 ? " " : "") + word]));
  });
  return lines.join("\n") + end;
}
