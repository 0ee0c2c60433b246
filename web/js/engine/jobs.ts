// What the page can ask of the module that npm ships.

import type { Input, PolicyFormat, Report } from "rolefit";
import { about, audit, check, compare, controllers, decode, generate, isWorthReading, maskSecrets, matrix, mend, render } from "rolefit";
import { checkCall, idOf, inputsOf, type PageCall, settingsFor } from "./call.ts";
import { withLink } from "./config.ts";
import { preview } from "./preview.ts";

type Named = PageCall & { controller: string };

function checkPage(page: PageCall, judge = check): Report {
  const report = judge(checkCall(page));
  return page.isProvisional && report.verdict === "pass" ? { ...report, verdict: "partial" } : report;
}

/** Text that cannot be read grants nothing, which must not pass for a difference between the policies. */
function compareSides(page: Named, beforeFiles: Input[]) {
  const settings = { controller: page.controller, ...settingsFor(page, [idOf(page.controller)]) };
  const before = inputsOf(beforeFiles);
  const after = inputsOf(page.files);
  const reports = [before, after].map((inputs) => check({ ...settings, inputs }));
  const unreadable = reports.map(({ findings }) => findings.find(({ rule, severity }) => rule === "syntax" && severity === "error"));
  const [had, has] = reports.map(({ targets }) => targets.flatMap(({ beyond = [] }) => beyond));
  return { differences: unreadable.some(Boolean) ? [] : compare({ ...settings, before, after }), unreadable, had, has };
}

const jobs = {
  about,
  audit: (page: PageCall) => checkPage(page, audit),
  check: checkPage,
  compare: compareSides,
  controllers,
  decode: (contents: Uint8Array[]) => contents.map((bytes) => decode(bytes)),
  generate: (page: Named, format: PolicyFormat) =>
    generate({ controller: page.controller, format, ...settingsFor(page, [idOf(page.controller)]) }),
  markdown: (page: PageCall) => render(checkPage(page), inputsOf(page.files), { format: "markdown" }),
  matrix: (page: PageCall) => matrix(checkCall(page)),
  mend: (page: PageCall) => mend(checkCall(page)),
  preview,
  withLink,
  withoutSecrets: (...sides: Input[][]) => maskSecrets(inputsOf(sides.flat())).map(({ text }) => text),
  worthReading: (entries: [path: string, isFolder: boolean][]) => entries.map((entry) => isWorthReading(...entry)),
};

export type JobName = keyof typeof jobs;

export interface Job {
  name: JobName;
  args: unknown[];
}

/** After a fatal outcome the worker is of no more use. */
export type Outcome = { answer: unknown } | { error: string; fatal?: true };

export function run({ name, args }: Job): Outcome {
  try {
    return { answer: Reflect.apply(jobs[name], undefined, args) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}
