// Runs the user's own kubectl and AWS CLI, a few calls at a time, and records the calls that fail.

import { count, errorCode, shellLine, print, progress, warn } from "../terminal.js";

/** The AWS CLI takes about a second to start. More at once would run into IAM's rate limit. */
const AT_ONCE = 6;
const MOST_MILLISECONDS = 300_000;

export interface Failure {
  command: string;
  reason: string;
}

export class Session {
  readonly failures: Failure[] = [];
  /** What is to be saved, by file name. */
  readonly files = new Map<string, string>();
  answered = 0;
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  constructor(readonly isDry: boolean) {}

  /** The distinct items of an answer. A dry run has no answers, so one placeholder stands for them. */
  orPlaceholder(items: string[] | undefined, placeholder: string): string[] {
    return this.isDry ? [placeholder] : [...new Set(items)];
  }

  save(name: string, text: string): void {
    this.files.set(name, text);
  }

  /** The standard output of a command, or nothing where it failed. */
  async text(words: [string, ...string[]]): Promise<string | undefined> {
    const command = shellLine(words);
    if (this.isDry) {
      print(`${command}\n`);
      return undefined;
    }
    if (this.#running >= AT_ONCE) await new Promise<void>((resume) => this.#waiting.push(resume));
    else this.#running += 1;
    warn(`$ ${command}`);
    progress(`Collecting: ${count(this.answered, "answer")}, ${this.#waiting.length} waiting`);
    try {
      const output = await run(words);
      this.answered += 1;
      return output;
    } catch (error) {
      this.failures.push({ command, reason: (error as Error).message });
      return undefined;
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running -= 1;
    }
  }

  async json<T>(words: [string, ...string[]]): Promise<T | undefined> {
    const output = await this.text(words);
    try {
      return output === undefined ? undefined : (JSON.parse(output) as T);
    } catch {
      this.failures.push({ command: shellLine(words), reason: "its output is not JSON" });
      return undefined;
    }
  }
}

function run([program, ...args]: [string, ...string[]]): Promise<string> {
  // Loading this module would slow every start.
  const { execFile } = require("node:child_process") as typeof import("node:child_process");
  const settings = { env: { ...process.env, AWS_PAGER: "", AWS_CLI_AUTO_PROMPT: "off" }, maxBuffer: Infinity, timeout: MOST_MILLISECONDS };
  return new Promise((resolve, reject) => {
    execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (errorCode(error) === "ENOENT") reject(new Error(`${program} is not installed`));
      else reject(new Error(error.killed ? "it gave no answer in five minutes" : stderr.trim().split("\n").at(-1) || `it exited with ${error.code}`));
    });
  });
}
