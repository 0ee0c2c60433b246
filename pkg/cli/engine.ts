// Tunes V8 for a process that lives for one run. The library leaves its host's flags alone.

import { existsSync, statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { readModule } from "../js/file.js";
import { loadOnDemand } from "../js/instance.js";

/** Below this many bytes of input, optimising the module takes longer than the check, and holds up the exit. */
const WORTH_OPTIMISING = 300_000;
/** V8 complains on standard error of a flag that it does not know. */
const NEWEST_KNOWN_V8 = 14;

let bytes = 0;

/** The module walks the folders itself, so only the size of named files is known before it starts. */
export function expectInputs(paths: string[]): void {
  for (const path of paths.length > 0 ? paths : ["."]) {
    const stats = existsSync(path) ? statSync(path) : undefined;
    bytes += stats?.isFile() ? stats.size : WORTH_OPTIMISING;
  }
}

loadOnDemand(() => {
  if (Number.parseInt(process.versions.v8) <= NEWEST_KNOWN_V8) {
    setFlagsFromString("--wasm-lazy-validation");
    if (bytes < WORTH_OPTIMISING) setFlagsFromString("--wasm-tiering-budget=1000000000");
  }
  return readModule();
});
