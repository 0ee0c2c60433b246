// The library. Bad input text gives findings; a bad call throws an Error that names the valid choices.

import * as calls from "./calls.js";
import { ask, enter } from "./instance.js";
import { flag, list, refuse, text } from "./shape.js";
import type * as T from "./types.js";

export type { UpgradeOptions } from "./calls.js";
export { compile, type Compiled } from "./compile.js";
export type * from "./types.js";

/** Decides whether each controller, at its release, works with the set-up in the inputs. */
export function check(call: T.CheckCall): T.Report {
  const checked = calls.check(call, "check()");
  return ask((module) => module.check(checked));
}

/** Finds what each role allows beyond its workloads' needs, and who else can get it. */
export function audit(call: T.CheckCall): T.Report {
  const checked = calls.check(call, "audit()");
  return ask((module) => module.audit(checked));
}

/** Counts the errors and warnings that each release of a controller would give, oldest release first. */
export function matrix(call: T.CheckCall): T.ReleaseCounts[] {
  const checked = calls.check(call, "matrix()");
  return ask((module) => module.matrix(checked));
}

/** Finds where an upgrade first breaks, and the change that serves both releases. */
export function upgrade(call: calls.UpgradeOptions): T.UpgradePlan {
  const { from, to, scopes, ...check } = calls.upgrade(call, "upgrade()");
  return ask((module) => module.upgrade({ check, from, to, scopes } satisfies T.UpgradeCall));
}

/** Lists the controller's requests that two copies of a policy decide differently. */
export function compare(call: T.CompareCall): T.Difference[] {
  const checked = calls.compare(call, "compare()");
  return ask((module) => module.compare(checked));
}

/** Applies each finding's fix whole, or skips it where the text has changed since the check. */
export function applyFixes(inputs: readonly T.Input[], findings: readonly T.Finding[]): T.Input[] {
  const checked = [calls.inputs(inputs, "inputs"), list(calls.fixable)(findings, "findings")] as const;
  return ask((module) => module.applyFixes(...checked));
}

/** Checks, and keeps each proposed fix that makes its finding go away and brings no new error. */
export function mend(call: T.CheckCall): T.Mended {
  const checked = calls.check(call, "mend()");
  return ask((module) => module.mend(checked));
}

/** Shows a report as text, Markdown, SARIF or GitHub annotations. The inputs supply the excerpts. */
export function render(report: T.Report, inputs: readonly T.Input[], options?: T.RenderOptions): string {
  const [checked, look] = [calls.report(report, "report"), calls.renderOptions(options ?? {}, "options")];
  // Every input is needed: one may declare the secret that another holds.
  const sources = calls.asBytes(calls.inputs(inputs, "inputs"));
  return enter((module) => module.render(checked, sources, look));
}

/** A file's text, as the command reads it. */
export function decode(bytes: Uint8Array): string {
  if (!ArrayBuffer.isView(bytes)) refuse("bytes", "a Uint8Array", bytes);
  return enter((module) => module.decode(bytes));
}

/** Whether a workspace may want this file of a folder, or anything in this folder. */
export function isWorthReading(path: string, isFolder = false): boolean {
  const checked = [text(path, "path"), flag(isFolder, "isFolder")] as const;
  return enter((module) => module.isWorthReading(...checked));
}

/** Where the inputs hold a sensitive variable, a Secret's data, an access key or an external id. */
export function findSecrets(inputs: readonly T.Input[]): T.Secret[] {
  const checked = calls.asBytes(calls.inputs(inputs, "inputs"));
  return ask((module) => module.findSecrets(checked));
}

/** The inputs with a stand-in for each secret, and how many each had. */
export function maskSecrets(inputs: readonly T.Input[]): T.MaskedInput[] {
  const checked = calls.asBytes(calls.inputs(inputs, "inputs"));
  return ask((module) => module.maskSecrets(checked));
}

/** Every rule, with its page in Markdown. */
export function rules(): T.RuleInfo[] {
  return ask((module) => module.rules());
}

/** Writes a least-privilege policy for a release, in as many files as IAM's size limits call for. */
export function generate(call: T.GenerateCall): T.GeneratedFile[] {
  const checked = calls.generate(call, "generate()");
  return ask((module) => module.generate(checked));
}

/** The built-in controllers, and those of the caller's catalog files. */
export function controllers(call?: { catalogs?: T.Input[] }): T.ControllerInfo[] {
  const { catalogs = [] } = calls.controllers(call ?? {}, "controllers()");
  return ask((module) => module.controllers(catalogs));
}

/** What a release sends, and why. */
export function needs(call: T.NeedsCall): T.Needs {
  const checked = calls.needs(call, "needs()");
  return ask((module) => module.needs(checked));
}

/** How a controller's requests changed between two releases. */
export function changes(call: T.ChangesCall): T.Changes {
  const checked = calls.changes(call, "changes()");
  return ask((module) => module.changes(checked));
}

/** The package's version and the catalog's date. */
export function about(): T.About {
  return ask((module) => module.about());
}
