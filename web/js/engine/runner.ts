// Runs jobs in a Web Worker, or on the main thread where the page may not start one.

import type { Job, Outcome } from "./jobs.ts";

export interface Runner {
  run(job: Job): Promise<Outcome>;
  /** Ends the running job with a fatal outcome, where that can be done. */
  stop(): void;
}

function spawn(script: URL): Worker {
  if (script.origin === location.origin) return new Worker(script, { type: "module" });
  // A worker's own address must be of this origin, but what it imports need not be.
  const loader = new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(loader), { type: "module" });
}

async function inWorker(core: WebAssembly.Module, script: URL): Promise<Runner> {
  const worker = spawn(script);
  let settle: ((outcome: Outcome) => void) | undefined;
  let ended: Outcome | undefined;
  const stop = () => {
    worker.terminate();
    ended = { error: "The checker stopped before it had an answer.", fatal: true };
    settle?.(ended);
  };
  const send = (message: Job | WebAssembly.Module) =>
    new Promise<Outcome>((resolve) => {
      settle = resolve;
      if (ended) resolve(ended);
      else worker.postMessage(message);
    });
  worker.addEventListener("message", ({ data }) => settle?.(data));
  worker.addEventListener("error", stop);
  const started = await send(core).catch(() => undefined);
  if (started && "answer" in started) return { run: send, stop };
  stop();
  throw new Error("no worker");
}

async function onMainThread(core: WebAssembly.Module, script: URL): Promise<Runner> {
  const { run, start }: typeof import("./worker.ts") = await import(script.href);
  const started = await start(core);
  if ("error" in started) throw new Error(started.error);
  // Each job waits for a task of its own, so that the page is drawn between them.
  return { run: (job) => new Promise((resolve) => setTimeout(() => resolve(run(job)))), stop() {} };
}

export function startRunner(core: WebAssembly.Module, script: URL): Promise<Runner> {
  return inWorker(core, script).catch(() => onMainThread(core, script));
}
