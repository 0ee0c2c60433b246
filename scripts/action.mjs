// The GitHub Action: annotations in the log, the report in the job's summary and in a pull request's comment, and SARIF
// on request.

import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { baseOf, keepComment, pullRequest } from "./action/pull-request.mjs";

const input = (/** @type {string} */ name) => process.env[`INPUT_${name.toUpperCase()}`]?.trim() ?? "";

/** Ends a run that has no report, with its reason where a report would be. @param {string} reason @returns {never} */
function giveUp(reason) {
  console.log(`::error title=rolefit::${reason.trim().replace(/[%\r\n]/g, encodeURIComponent)}`);
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, "**rolefit could not check.** The step's log says why.\n");
  process.exit(2);
}

function install() {
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const prefix = mkdtempSync(join(process.env.RUNNER_TEMP ?? tmpdir(), "rolefit-"));
  const args = ["install", "--prefix", prefix, "--no-audit", "--no-fund", "--", input("package") || `rolefit@${version}`];
  const { status } = spawnSync("npm", args, { stdio: "inherit", shell: process.platform === "win32" });
  if (status !== 0) giveUp("npm could not install rolefit. Set `package` to a tarball or a git URL.");
  return join(prefix, "node_modules/rolefit/pkg/dist/cli.js");
}

const words = input("args").match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? ["."];
const program = install();
const args = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
const endOfOptions = args.includes("--") ? args.indexOf("--") : args.length;
const options = args.slice(0, endOfOptions);

const checkAs = (/** @type {string} */ format, /** @type {string[]} */ more = []) =>
  spawnSync(process.execPath, [program, "check", ...args.toSpliced(endOfOptions, 0, "--format", format, ...more)], { encoding: "utf8", maxBuffer: Infinity });
const notice = (/** @type {string} */ message) => console.log(`::notice title=rolefit::${message}`);

const request = pullRequest();
const isCompared = request && input("only-changes") !== "false" && !options.some((word) => /^--(since|update-baseline)\b/.test(word));
const base = isCompared ? baseOf(request) : undefined;
if (isCompared && !base) notice("The pull request's base could not be fetched, so every finding counts. Check out with `fetch-depth: 2`.");
const since = base ? ["--since", base] : [];

const { status, stdout, stderr } = checkAs("github", since);
if (!stdout) giveUp(stderr);
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status ?? 2;
const summary = checkAs("markdown", since).stdout;
if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, summary);
if (request && input("token") && input("comment") !== "false") {
  // The summary lists each finding and each fault that was fixed.
  const hasNews = status !== 0 || /^- /m.test(summary);
  await keepComment(request, { token: input("token"), key: args.join(" "), text: summary, hasNews }).catch((/** @type {Error} */ error) =>
    notice(`No comment was written: ${error.message}. It needs \`pull-requests: write\`, which a fork's run never has.`),
  );
}
// Code scanning takes a finding that is left out for fixed, and compares with the base by itself.
const sarif = input("sarif-file") && checkAs("sarif").stdout;
if (sarif) {
  mkdirSync(dirname(input("sarif-file")), { recursive: true });
  writeFileSync(input("sarif-file"), sarif);
}
