// What the command asks of Git. Each call only reads.

import type { CommandChangedFile } from "../js/types.js";

function git(folder: string, ...args: string[]): Buffer | undefined {
  // Loading this module would slow every start.
  const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
  const { status, stdout } = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], { cwd: folder, maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}

const line = (folder: string, ...args: string[]) => git(folder, ...args)?.toString().replace(/\n$/, "");
const fields = (output: Buffer | undefined) => output?.toString().split("\0").filter(Boolean) ?? [];

/** The tracked files of a repository that a pattern matches. Without Git there are none. */
export const trackedThoughIgnored = (repository: string) => fields(git(repository, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"));

/** The commit at which the working tree's branch left a revision, so that later commits there do not count as its changes. */
export class Base {
  readonly #root: string;
  readonly #commit: string;

  constructor(folder: string, revision: string) {
    const root = line(folder, "rev-parse", "--show-toplevel");
    if (root === undefined) throw new Error(`--since needs Git, and a repository around ${folder}`);
    const commit = line(root, "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
    if (commit === undefined) throw new Error(`the repository has no revision \`${revision}\`: in a shallow clone, fetch it first`);
    this.#root = root;
    // A shallow clone has no history to find the fork in.
    this.#commit = line(root, "merge-base", commit, "HEAD") ?? commit;
  }

  /** With absolute paths. A file that is not committed yet counts too. */
  changes(): CommandChangedFile[] {
    const listed = git(this.#root, "diff", "--raw", "-z", "--find-renames", "--no-ext-diff", "--ignore-submodules", this.#commit, "--");
    if (!listed) throw new Error(`Git could not list the changes since ${this.#commit}`);
    const changes: CommandChangedFile[] = [];
    const rest = fields(listed).values();
    const nextPath = () => `${this.#root}/${rest.next().value}`;
    // Each change is `:OLD_MODE NEW_MODE OLD_HASH NEW_HASH STATUS`, a path, and a second path if it is a rename.
    for (const heading of rest) {
      const [oldMode, newMode, , , status] = heading.split(" ");
      const before = nextPath();
      const now = status?.startsWith("R") ? nextPath() : before;
      changes.push({ before: oldMode?.startsWith(":100") ? before : undefined, now: newMode === "000000" ? undefined : now });
    }
    const untracked = fields(git(this.#root, "ls-files", "-z", "--others", "--exclude-standard"));
    return [...changes, ...untracked.map((name) => ({ now: `${this.#root}/${name.replace(/\/$/, "")}` }))];
  }

  read(path: string): Buffer {
    const bytes = git(this.#root, "cat-file", "blob", `${this.#commit}:${path.slice(this.#root.length + 1)}`);
    if (!bytes) throw new Error("Git does not have it");
    return bytes;
  }
}
