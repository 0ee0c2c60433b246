// A queue of questions in front of one worker.

import type { Job } from "./jobs.ts";
import { type Runner, startRunner } from "./runner.ts";

/** How long a job that nobody waits for may keep its worker before the worker is replaced. */
const PATIENCE_MS = 400;

interface Question {
  channel: number;
  job: Job;
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

export class Lane {
  #start: () => Promise<Runner>;
  #runner: Promise<Runner> | undefined;
  #waiting = new Map<number, Question>();
  #running: Question | undefined;

  constructor(core: WebAssembly.Module, script: URL) {
    this.#start = () =>
      startRunner(core, script).catch((error: Error) => {
        this.#runner = undefined;
        throw new Error(`The checker could not load (${error.message}).`);
      });
  }

  ask(channel: number, job: Job): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(channel, { channel, job, resolve, reject });
      void this.#advance();
    });
  }

  forget(channel: number): void {
    this.#waiting.get(channel)?.resolve(undefined);
    this.#waiting.delete(channel);
    const running = this.#running;
    if (running?.channel !== channel) return;
    running.resolve(undefined);
    setTimeout(async () => {
      const runner = await this.#runner?.catch(() => undefined);
      if (this.#running === running) runner?.stop();
    }, PATIENCE_MS);
  }

  async #advance(): Promise<void> {
    // There is a preview for each finding, and nothing else should wait for them all.
    const waiting = [...this.#waiting.values()];
    const question = waiting.find(({ job }) => job.name !== "preview") ?? waiting[0];
    if (this.#running || !question) return;
    this.#waiting.delete(question.channel);
    this.#running = question;
    try {
      this.#runner ??= this.#start();
      const runner = await this.#runner;
      const outcome = await runner.run(question.job);
      if ("answer" in outcome) {
        question.resolve(outcome.answer);
      } else {
        question.reject(new Error(outcome.error));
        if (outcome.fatal) {
          runner.stop();
          this.#runner = undefined;
        }
      }
    } catch (error) {
      question.reject(error as Error);
    }
    this.#running = undefined;
    void this.#advance();
  }
}
