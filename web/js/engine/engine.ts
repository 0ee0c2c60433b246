// Asks the core questions off the main thread. Every checker on a page shares these two lanes.

import { Lane } from "./lane.ts";
import type { JobName } from "./jobs.ts";

/** These take many checks each, so they get a worker of their own and never delay the answer to a key press. */
const SLOW_JOBS: JobName[] = ["matrix", "mend"];

let lanes: { quick: Lane; slow: Lane };

let announceVerdict: () => void;
/** Resolves when the first check has ended, however it did. */
export const firstVerdict = new Promise<void>((resolve) => (announceVerdict = resolve));

export function startEngine(core: WebAssembly.Module, script: URL): void {
  lanes = { quick: new Lane(core, script), slow: new Lane(core, script) };
}

/** Drops the open question of `channel`, whose promise then gives `undefined`. */
export function forget(channel: number): void {
  lanes.quick.forget(channel);
  lanes.slow.forget(channel);
}

/** A question replaces the one before it on its channel, so a stale answer never arrives. */
export function ask(channel: number, name: JobName, args: unknown[]): Promise<unknown> {
  forget(channel);
  const answer = (SLOW_JOBS.includes(name) ? lanes.slow : lanes.quick).ask(channel, { name, args });
  if (name === "check") answer.then(announceVerdict, announceVerdict);
  return answer;
}

let lastChannel = 0;

/** A question that nothing replaces. The Rust side's channels count up from 0, and these count down. */
export function askOnce<Answer>(name: JobName, ...args: unknown[]): Promise<Answer> {
  return ask(--lastChannel, name, args) as Promise<Answer>;
}
