// Stands in for kubectl and aws: `node tool.mjs PROGRAM ARGS...`. It notes each call in the file CALLS, and answers from
// the file ANSWERS. With REAL_PATH it runs the real program, and notes its answer too.

import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";

const [program, ...args] = process.argv.slice(2);
const { ANSWERS, CALLS, REAL_PATH } = process.env;
const command = [program, ...args].join(" ");

const { status = 0, stdout = "", stderr = "" } = REAL_PATH
  ? spawnSync(program, args, { encoding: "utf8", env: { ...process.env, PATH: REAL_PATH } })
  : (JSON.parse(readFileSync(ANSWERS, "utf8"))[command] ?? { status: 1, stderr: "It was not recorded." });
appendFileSync(CALLS, `${JSON.stringify({ command, status, stdout, stderr })}\n`);
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status;
