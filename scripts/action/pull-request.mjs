// What the action does on a pull request: find what it is compared with, and keep one comment up to date.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** @typedef {{ number: number, base: { sha: string }, head: { sha: string } }} PullRequest */

const git = (/** @type {string[]} */ ...args) => spawnSync("git", args, { encoding: "utf8" });

/** @returns {PullRequest | undefined} */
export function pullRequest() {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path } = process.env;
  return name === "pull_request" && path ? JSON.parse(readFileSync(path, "utf8")).pull_request : undefined;
}

/**
 * The commit to compare with, fetched if the clone is shallow. The usual checkout is a merge, whose first parent may be
 * newer than the base that the event names.
 * @param {PullRequest} request
 */
export function baseOf({ base, head }) {
  const [first, second] = git("cat-file", "commit", "HEAD").stdout?.match(/(?<=^parent )\w+/gm) ?? [];
  const commit = first && second === head.sha ? first : base.sha;
  const isThere = git("cat-file", "-e", commit).status === 0 || git("fetch", "--no-tags", "--depth=1", "origin", commit).status === 0;
  return isThere ? commit : undefined;
}

/**
 * Rewrites this step's comment, or adds one if there is news. Throws what GitHub answered, as it does for a fork.
 * @param {PullRequest} request @param {{ token: string, key: string, text: string, hasNews: boolean }} comment
 */
export async function keepComment({ number }, { token, key, text, hasNews }) {
  const issues = `${process.env.GITHUB_API_URL}/repos/${process.env.GITHUB_REPOSITORY}/issues`;
  /** @param {string} method @param {string} path @param {object} [content] */
  const call = async (method, path, content) => {
    const headers = { Authorization: `Bearer ${token}`, Accept: "application/vnd.github+json" };
    const response = await fetch(`${issues}/${path}`, { method, headers, body: JSON.stringify(content), signal: AbortSignal.timeout(30_000) });
    if (!response.ok) throw new Error(`GitHub answered ${response.status}`);
    return response.json();
  };
  const mark = `<!-- rolefit ${createHash("sha256").update(key).digest("hex").slice(0, 12)} -->\n`;
  const body = mark + text;
  for (let page = 1; ; page++) {
    /** @type {{ id: number, body?: string, user?: { type: string }, author_association: string }[]} */
    const comments = await call("GET", `${number}/comments?per_page=100&page=${page}`);
    // Anyone can write the mark, and could then rewrite the report under it.
    const own = comments.find((it) => it.body?.startsWith(mark) && (it.user?.type === "Bot" || ["OWNER", "MEMBER", "COLLABORATOR"].includes(it.author_association)));
    if (own) {
      if (own.body !== body) await call("PATCH", `comments/${own.id}`, { body });
      return;
    }
    if (comments.length < 100) break;
  }
  if (hasNews) await call("POST", `${number}/comments`, { body });
}
