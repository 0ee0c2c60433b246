// Files in, and what the user sees out.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../../scripts/lib/run.mjs";

export { root };
export const CLI = join(root, "pkg/dist/cli.js");

/** It serves Karpenter 0.32.0. From 0.33.0 it lacks one resource, in the statement at line 16. */
export const POLICY = readFileSync(join(root, "examples/spot-tags/policy.json"), "utf8");
export const FIXED = POLICY.replace(/.*:volume\/\*"/, (line) => `${line.replace("volume", "spot-instances-request")},\n${line}`);
export const WORKS = ["-c", "karpenter@0.32.0"];
export const FAILS = ["-c", "karpenter@0.33.0"];

const GIT_SETTINGS = ["user.name=Test", "user.email=test@example.com", "commit.gpgSign=false", "tag.gpgSign=false"].flatMap((setting) => ["-c", setting]);

const scratch = mkdtempSync(join(tmpdir(), "rolefit-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files. An object is written as JSON. */
export function folder(files = {}) {
  const path = mkdtempSync(join(scratch, "f"));
  const write = (name, content) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** `shown` is both streams, for a failed assertion's message. */
  const run = (program, args, { env, ...options } = {}) => {
    // A `node --test` that inherits NODE_TEST_CONTEXT reports to its parent, and exits 0.
    const clean = { ...process.env, NO_COLOR: undefined, NODE_TEST_CONTEXT: undefined, ...env };
    const result = spawnSync(program, args, { cwd: path, encoding: "utf8", maxBuffer: Infinity, env: clean, ...options });
    return { ...result, shown: `${result.stdout}${result.stderr}${result.error ?? ""}` };
  };
  const rolefit = (...args) => run(process.execPath, [CLI, ...args.flat()]);
  const report = (...args) => {
    const { stdout, shown } = rolefit("check", "--format", "json", ...args);
    if (!stdout.startsWith("{")) throw new Error(shown);
    return JSON.parse(stdout);
  };
  const git = (...args) => {
    const { status, stdout, shown } = run("git", [...GIT_SETTINGS, ...args]);
    if (status !== 0) throw new Error(shown);
    return stdout.trim();
  };
  return { path, write, run, rolefit, report, git, read: (name, encoding = "utf8") => readFileSync(join(path, name), { encoding }) };
}

/** The errors and warnings. */
export const alarms = ({ findings }) => findings.filter(({ severity }) => severity !== "info");
export const rulesOf = (report) => alarms(report).map(({ rule }) => rule);
