// Starts the Leptos binary, which serves both the playground and the element.

import initUi from "rolefit-ui";
import { loadEditorAfter } from "./editor/deferred.ts";
import { firstVerdict, startEngine } from "./engine/engine.ts";

export { mountChecker, mountPlayground } from "rolefit-ui";
export { handOver } from "./zones.ts";

interface Files {
  addressOf: (path: string) => URL;
  core: WebAssembly.Module;
  ui: WebAssembly.Module;
}

export async function start({ addressOf, core, ui }: Files): Promise<void> {
  startEngine(core, addressOf("app/worker.js"));
  loadEditorAfter(firstVerdict, addressOf("app/editor.js"));
  await initUi({ module_or_path: ui });
}
