// The shape of each call.

import { type Fields, flag, isObject, list, map, offset, oneOf, optional, record, refuse, type Shape, text } from "./shape.js";
import type * as T from "./types.js";

/** The fields of `check`, with the two ends of the upgrade. */
export type UpgradeOptions = T.CheckCall & Omit<T.UpgradeCall, "check">;

// `hidden` and `leavesOut` are let through, so that what maskSecrets() and generate() give can be checked.
const input = record<T.Input & { hidden?: number; leavesOut?: string[] }>({
  name: text,
  text,
  as: optional(oneOf("boundary", "scp")),
  discovered: optional(flag),
  hidden: optional(offset),
  leavesOut: optional(list(text)),
});
export const inputs: Shape<T.Input[]> = list(input);
export const catalogs = optional(inputs);

const encoder = new TextEncoder();

/** Inputs with their texts as bytes, which the module takes too: wasm-bindgen copies a string by one character at a time. */
export function asBytes(checked: T.Input[]): T.Input[] {
  return checked.map((input) => {
    const bytes = encoder.encode(input.text);
    // Under jsdom the encoder's arrays are of another realm, and the module would not know them.
    return bytes instanceof Uint8Array ? { ...input, text: bytes as unknown as string } : input;
  });
}

const choices = { values: optional(map(text)), features: optional(map(flag)), catalogs };

const pin = record<T.Pin>({
  name: optional(text),
  paths: list(text),
  varFiles: optional(list(text)),
  controller: optional(text),
  values: choices.values,
  features: choices.features,
  guardrails: optional(list(text)),
});
const link = record<T.StatedLink>({ role: text, controller: optional(text), serviceAccount: optional(text), cluster: optional(text) });

const checkFields: Fields<T.CheckCall> = {
  inputs: (value, path) => asBytes(inputs(value, path)),
  controller: optional(text),
  ...choices,
  clusters: optional(list(record<T.ClusterPaths>({ name: text, paths: list(text), varFiles: optional(list(text)) }))),
  controllers: optional(list(text)),
  pins: optional(list(pin)),
  links: optional(list(link)),
  lintAll: optional(flag),
  except: optional(list(text)),
  workspace: optional(flag),
};

export const check = record<T.CheckCall>(checkFields);
export const upgrade = record<UpgradeOptions>({ ...checkFields, from: optional(text), to: optional(text), scopes: optional(list(text)) });
export const compare = record<T.CompareCall>({ before: inputs, after: inputs, controller: text, ...choices });
export const controllers = record<{ catalogs?: T.Input[] }>({ catalogs });
export const needs = record<T.NeedsCall>({ controller: text, catalogs });
export const changes = record<T.ChangesCall>({ controller: text, from: text, to: text, catalogs });

export const generate = record<T.GenerateCall>({
  controller: text,
  format: optional(oneOf("json", "terraform", "cloudformation")),
  ...choices,
});

export const compile = record<T.CompileCall>({
  identity: list(text),
  boundary: optional(text),
  scps: optional(list(list(text))),
  session: optional(list(text)),
  principal: optional(text),
  resourcePolicy: optional(text),
  resourceAccount: optional(text),
  endpointPolicy: optional(text),
});

const fix = record<T.Fix>({
  title: text,
  allows: optional(list(text)),
  edits: list(record<T.Edit>({ input: text, start: offset, end: offset, old: text, text })),
});

/** A finding of which only the fix matters. */
export const fixable: Shape<T.Finding> = (value, path) => {
  if (!isObject(value)) refuse(path, "a finding", value);
  return { rule: "", severity: "info", message: "", locations: [], fix: optional(fix)(value.fix, `${path}.fix`) };
};

export const renderOptions = record<T.RenderOptions>({
  format: optional(oneOf("text", "findings", "markdown", "sarif", "github")),
  color: optional(flag),
  verbose: optional(flag),
  width: optional(offset),
  failedBy: optional(text),
});

/** A report as `check` gave it. The requests lose their context, which is most of a report and is never shown. */
export const report: Shape<T.Report> = (value, path) => {
  if (!isObject(value) || !Array.isArray(value.requests) || !Array.isArray(value.findings)) refuse(path, "what check() returned", value);
  return { ...(value as unknown as T.Report), requests: value.requests.map((request) => ({ ...request, context: {} })) };
};
