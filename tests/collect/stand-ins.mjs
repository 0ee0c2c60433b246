import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * Puts stand-ins for kubectl and aws into a folder. Gives the environment that finds them, and the calls so far.
 * @param {string} folder
 */
export function standIns(folder) {
  const bin = join(folder, "bin");
  const CALLS = join(folder, "calls.jsonl");
  mkdirSync(bin);
  writeFileSync(CALLS, "");
  const tool = fileURLToPath(new URL("tool.mjs", import.meta.url));
  for (const name of ["kubectl", "aws"]) writeFileSync(join(bin, name), `#!/bin/sh\nexec "${process.execPath}" "${tool}" ${name} "$@"\n`, { mode: 0o755 });
  const calls = () => readFileSync(CALLS, "utf8").split("\n").filter(Boolean).map((line) => JSON.parse(line));
  return { env: { PATH: `${bin}${delimiter}${process.env.PATH}`, CALLS }, calls };
}
