// The one instance of the module: started on first use, and replaced after a trap.

import * as glue from "../build/rolefit.js";

/** WebAssembly memory never shrinks, so an instance that a huge input has grown past this is replaced. */
const MOST_KEPT_BYTES = 256 * 1024 * 1024;

let load: (() => WebAssembly.Module) | undefined;
let exports: glue.InitOutput | undefined;
let isDiscarded = false;

/** Counts the instances. What was stored in an earlier one is gone. */
export let generation = 0;

/** Says how to get the module when the first call needs it. */
export function loadOnDemand(loader: () => WebAssembly.Module): void {
  load = loader;
}

/** Chromium's main thread makes an instance of a module over 8 MB only in this way. */
export async function start(module: WebAssembly.Module): Promise<void> {
  exports ??= await glue.default({ module_or_path: module });
}

function discard(): void {
  isDiscarded = true;
  generation += 1;
}

function replace(): void {
  glue.__wbg_reset_state();
  exports = glue.initSync(undefined as never);
  isDiscarded = false;
}

/** Calls into the module, which throws a string for a bad call. */
export function enter<T>(call: (module: typeof glue) => T): T {
  if (!exports) {
    if (!load) throw new Error("rolefit is not loaded yet: in a browser, `await init()` before the first call");
    exports = glue.initSync({ module: load() });
  }
  // Not at the trap itself: where that was a full stack, there is no room to start an instance.
  if (isDiscarded) replace();
  try {
    return call(glue);
  } catch (cause) {
    // oxlint-disable-next-line preserve-caught-error -- the string is the whole message
    if (typeof cause === "string") throw new Error(cause);
    discard();
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`rolefit failed inside its module (${reason}). This is a bug in rolefit; later calls get a fresh instance.`, { cause });
  }
}

/** Calls a function that answers in JSON. */
export function ask<T>(call: (module: typeof glue) => string): T {
  const answer = enter(call);
  if (exports && exports.memory.buffer.byteLength > MOST_KEPT_BYTES) {
    discard();
    replace();
  }
  return JSON.parse(answer) as T;
}
