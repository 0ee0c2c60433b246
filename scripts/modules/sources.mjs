// The real source of the well-known modules at each tag, and rolefit's reader to run on it.

import { execFileSync } from "node:child_process";
import { basename, dirname, join } from "node:path";

import { root, run } from "../lib/run.mjs";

/** @typedef {import("./samples.mjs").Source} Source */
/** @typedef {{ Effect: string, Action: string[], Resource?: string[], Condition?: Record<string, Record<string, string[]>> }} Statement */
/** @typedef {{ Statement: Statement | Statement[] }} Policy */
/** @typedef {{ role: string, arn?: string, chart?: string, document?: Policy }} Granted */

/** @typedef {{ grants: Granted[], digest: string[], faults: string[], size: number | null }} Answer */

const big = { encoding: /** @type {const} */ ("utf8"), maxBuffer: 1 << 30 };

export const buildReader = () => run("cargo", ["build", "--quiet", "--package", "rolefit-read", "--example", "roles"]);

/** What each call's roles are and are granted, with `@name@` as `<name>`. @param {object[]} calls @returns {Answer[]} */
export function read(calls) {
  const input = calls.map((call) => JSON.stringify(call)).join("\n");
  const printed = execFileSync(join(root, "target/debug/examples/roles"), { ...big, input });
  return printed.trim().split("\n").map((line) => JSON.parse(line.replaceAll(/@(\w+)@/g, "<$1>")));
}

/** The characters that IAM counts of what `aws_iam_policy_document` writes, where a list of one is its item. @param {Policy} policy */
export function sizeOf(policy) {
  const written = JSON.stringify(policy, (key, value) => (Array.isArray(value) && value.length === 1 && key !== "Statement" ? value[0] : value));
  return written.replaceAll(/\s/g, "").length;
}

/** @param {string} folder holds a clone of each repository under its own name */
export function clonesIn(folder) {
  /** @param {Source} source @param {string[]} args */
  const git = (source, ...args) => execFileSync("git", ["-C", join(folder, basename(source.repository)), ...args], big);
  /** @type {Map<string, string>} */
  const blobs = new Map();
  return {
    git,
    /** @param {Source} source */
    tagsOf: (source) =>
      git(source, "tag", "--sort=v:refname").split("\n").filter((tag) => source.majors.includes(Number(/^v?(\d+)\.\d+\.\d+$/.exec(tag)?.[1]))),
    /** The files of a tag that make up the module, each as its id and its path. @param {Source} source @param {string} tag */
    filesAt(source, tag) {
      const folders = [source.folder, ...(source.calls ?? [])].map((path) => (path === "" ? "." : path));
      const isRead = (/** @type {string} */ path) =>
        path === source.file || (/(?<!versions|migrations)\.tf$/.test(path) && folders.includes(dirname(path)));
      const rows = git(source, "ls-tree", "-r", tag).trim().split("\n").map((line) => line.split(/\s+/).slice(2));
      return rows.filter(([, path = ""]) => isRead(path));
    },
    /** Those files as inputs, under `module/`. @param {Source} source @param {string[][]} files */
    inputsOf: (source, files) =>
      files.map(([id = "", path]) => {
        if (!blobs.has(id)) blobs.set(id, git(source, "cat-file", "blob", id));
        return { name: `module/${path}`, text: blobs.get(id), discovered: !source.file };
      }),
  };
}
