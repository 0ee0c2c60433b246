import { realpathSync } from "node:fs";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyFixes, check, type Finding, type Input, mend, render } from "../../js/api.js";
import { matches, type Silence, silencesOf } from "../ci/silences.js";
import { BYTE_ORDER_MARK } from "../files/encoding.js";
import { isWithin, nameFrom, STDIN } from "../files/paths.js";
import { type Change, replaceFiles } from "../files/replace.js";
import { busyJobs, checkAll, labelOf, runJob, withFindings } from "../merge.js";
import type { Command, Options } from "../options.js";
import { type Job, plan, PLAN_OPTIONS } from "../plan.js";
import { withUnread } from "../unread.js";
import { count, Exit, inert, isTerminal, print, warn } from "../terminal.js";

/** Mends a job's inputs, but for findings that are silenced: someone chose not to grant those. */
function mendJob(job: Job, silences: Silence[]): { inputs: Input[]; fixed: Finding[] } {
  const mended = runJob(job, mend);
  if (silences.length === 0 && !job.isBeside) return mended;
  const report = runJob(job, check);
  const isOwn = ({ target }: Finding) => !job.isBeside || target !== undefined;
  const fixed = mended.fixed.filter((finding) => isOwn(finding) && !silences.some((silence) => matches(silence, finding, report)));
  return fixed.length === mended.fixed.length ? mended : { inputs: applyFixes(job.call.inputs, fixed), fixed };
}

/** Whether a job that shares the changed files would be denied a request that it was not denied before. */
function isHarmedBy(changed: Map<string, string>, job: Job): boolean {
  if (!job.call.inputs.some(({ name }) => changed.has(name))) return false;
  const denied = (inputs: Input[]) => {
    const errors = runJob({ ...job, call: { ...job.call, inputs } }, check).findings.filter(({ severity }) => severity === "error");
    return errors.flatMap(({ rule, requests }) => requests?.map(({ action, resource }) => `${action} ${resource}`) ?? rule);
  };
  const before = new Set(denied(job.call.inputs));
  return denied(job.call.inputs.map((input) => ({ ...input, text: changed.get(input.name) ?? input.text }))).some((key) => !before.has(key));
}

/** Each change once, under the file's real name: `git apply` does not go through a link. */
function withoutTwins(changes: Change[]): Change[] {
  const realName = (name: string) => (name !== STDIN && isWithin(".", realpathSync(name)) ? realpathSync(name) : name);
  const real = changes.map(({ file, text }) => ({ file: { ...file, name: realName(file.name) }, text }));
  return real.filter(({ file, text }, index) => real.findIndex((other) => other.file.name === file.name && other.text === text) === index);
}

function printPatch({ file, text }: Change, hasColor: boolean): void {
  const { charset, hasMark } = file.encoding;
  const [name, mark] = [nameFrom(".", file.name), hasMark && charset === "utf8" ? BYTE_ORDER_MARK : ""];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, mark + file.text, mark + text, undefined, undefined, options);
  // In a pipe or a file the patch keeps the input's own bytes, so that `git apply` takes it.
  if (!hasColor && !isTerminal(1)) return print(Buffer.from(patch, charset === "latin1" ? charset : "utf8"));
  const colors: Record<string, number> = { "+": 32, "-": 31, "@": 36 };
  const shown = inert(patch.replaceAll("\r\n", "\n"));
  print(hasColor ? shown.replace(/^([-+@]).*/gm, (line, sign: string) => `\x1b[${colors[sign]}m${line}\x1b[0m`) : shown);
}

function run(options: Options): Exit {
  const [isWriting, hasColor] = [options.has("write"), options.look().color === true];
  const planned = plan(options, options.positionals, options.all("controller"));
  const texts = new Map(planned.inputs.map(({ name, text }) => [name, text]));
  const current = (inputs: Input[]) => inputs.map((input) => ({ ...input, text: texts.get(input.name) ?? input.text }));
  const updated = (job: Job) => ({ ...job, call: { ...job.call, inputs: current(job.call.inputs) } });
  const silences = () => silencesOf({ ...planned, inputs: current(planned.inputs) }, options);

  const jobs = planned.jobs.length > 1 ? busyJobs(planned.jobs) : planned.jobs;
  const fixed = jobs.flatMap((job) => {
    const mended = mendJob(updated(job), silences());
    const changed = new Map(mended.inputs.flatMap(({ name, text }) => (text === texts.get(name) ? [] : [[name, text]])));
    const harmed = jobs.find((other) => other !== job && isHarmedBy(changed, updated(other)));
    if (harmed) {
      warn(`The fixes for ${labelOf(job) ?? "the other files"} are left out: they would break ${labelOf(harmed) ?? "the other files"}.`);
      return [];
    }
    for (const [name, text] of changed) texts.set(name, text);
    return mended.fixed;
  });
  const changes = [...texts]
    .map(([name, text]) => ({ file: planned.workspace.file(name), text }))
    .filter(({ file, text }) => file.text.toWellFormed() !== text);
  if (isWriting && changes.some(({ file }) => file.name === STDIN)) throw new Error("--write cannot change standard input");
  if (isWriting) replaceFiles(changes);
  else for (const change of withoutTwins(changes)) printPatch(change, hasColor);

  for (const { fix, message } of fixed) {
    warn(`${isWriting ? "fixed" : "fix"}: ${fix?.title ?? message}`);
    for (const grant of fix?.allows ?? []) warn(`  newly allows ${grant}`);
  }
  const report = withUnread(checkAll(planned.jobs.map(updated)).report, planned, options);
  const accepted = silences();
  const isOpen = (finding: Finding) =>
    finding.severity !== "info" && !accepted.some((silence) => matches(silence, finding, report));
  const remaining = withFindings(report, report.findings.filter(isOpen));
  if (remaining.verdict !== "pass") {
    if (fixed.length > 0) warn("\nAfter these fixes:\n");
    print(render(remaining, current(planned.inputs), options.look(2)), 2);
  }
  const done = `${count(fixed.length, "finding")} in ${count(changes.length, "file")}`;
  if (changes.length === 0) warn("There is nothing that rolefit can fix.");
  else warn(isWriting ? `Fixed ${done}.` : `\`--write\` fixes ${done}.`);
  return { pass: Exit.Passed, partial: Exit.Passed, warn: Exit.Passed, fail: Exit.Failed, unchecked: Exit.CouldNotCheck }[remaining.verdict];
}

export const fix: Command = {
  name: "fix",
  usage: "[OPTIONS] PATH...",
  summary: "Print the fixes as a unified diff, or write them",
  options: ["write", "controller", ...PLAN_OPTIONS, "color"],
  examples: ["rolefit fix --controller karpenter@1.7.0 infra/", "rolefit fix --write ."],
  exits: "0 when the fixes leave no error, 1 when they do, 2 when it could not check.",
  run,
};
