// Tunes V8 for a process that lives for one run. The library leaves its host's flags alone.

import { existsSync, statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { readModule } from "../js/file.js";
import { loadOnDemand } from "../js/instance.js";

/** Below this many bytes of input, optimising the module takes longer than the check, and holds up the exit. */
const WORTH_OPTIMISING = 300_000;
/** How much of a function runs before V8 optimises it. Node 20's own budget is lower, and optimises much that is soon done. */
const BUDGETS = { small: 1_000_000_000, large: 13_000_000 };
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
    setFlagsFromString(`--wasm-tiering-budget=${bytes < WORTH_OPTIMISING ? BUDGETS.small : BUDGETS.large}`);
  }
  return readModule();
});
