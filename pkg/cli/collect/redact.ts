// What is saved of an object or a log. Only what a check reads is kept, since anything else may be a secret.

import type { CommandWanted } from "../../js/types.js";

type Variable = { name: string; value?: string };
type Container = { name: string; image: string; env?: Variable[]; command?: string[]; args?: string[]; [other: string]: unknown };
type Metadata = { name: string; namespace?: string; labels?: object; annotations?: Record<string, string> };
type PodSpec = { serviceAccountName?: string; containers: Container[]; initContainers?: Container[]; [other: string]: unknown };
type Template = { metadata?: Metadata; spec: PodSpec };

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: { template?: Template; jobTemplate?: { spec: { template: Template } }; [other: string]: unknown };
  [other: string]: unknown;
}

/** It reads as an unknown value. */
const LEFT_OUT = "***";

/** The settings with which AWS's SDKs choose their credentials. None holds a key. */
const SDK_SETTINGS = [
  "AWS_REGION|AWS_DEFAULT_REGION|AWS_PROFILE|AWS_ROLE_ARN|AWS_STS_REGIONAL_ENDPOINTS|AWS_EC2_METADATA_DISABLED",
  "AWS_WEB_IDENTITY_TOKEN_FILE|AWS_SHARED_CREDENTIALS_FILE|AWS_CONFIG_FILE",
  "AWS_CONTAINER_CREDENTIALS_FULL_URI|AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
];

/** Whether a name matches one of the catalog's patterns, which have `*` and `|`. */
export function matches(patterns: string[], name: string): boolean {
  return patterns.some((pattern) => new RegExp(`^(?:${pattern.replace(/[^\w*|]/g, "\\$&").replaceAll("*", ".*")})$`).test(name));
}

function pick<T extends object>(object: T, ...keys: (keyof T)[]): T {
  return Object.fromEntries(keys.map((key) => [key, object[key]])) as T;
}

/** The flags that the catalog asks about, each with its value. */
function wantedFlags(words: string[] | undefined, { flags }: CommandWanted): string[] | undefined {
  const isWanted = (word = "") => /^--?\w/.test(word) && matches(flags, word.replace(/^--?|=[^]*/g, ""));
  const isValue = (word: string, before?: string) => !word.startsWith("-") && isWanted(before) && !before?.includes("=");
  return words?.filter((word, index) => isWanted(word) || isValue(word, words[index - 1]));
}

function redactContainer(container: Container, wanted: CommandWanted): Container {
  const redact = (variable: Variable) =>
    variable.value && !matches([...SDK_SETTINGS, ...wanted.variables], variable.name) ? { ...variable, value: LEFT_OUT } : variable;
  const args = wantedFlags([...(container.command ?? []), ...(container.args ?? [])], wanted);
  return { ...pick(container, "name", "image", "envFrom", "volumeMounts", "securityContext"), env: container.env?.map(redact), args };
}

/** The copy that `kubectl apply` leaves has the whole object, and a pod's annotations may configure other agents. */
function redactMetadata(metadata: Metadata, isOfPod: boolean): Metadata {
  const isKept = ([key]: [string, string]) => (isOfPod ? /\bamazonaws\.com\//.test(key) : !key.endsWith("/last-applied-configuration"));
  const annotations = metadata.annotations && Object.fromEntries(Object.entries(metadata.annotations).filter(isKept));
  return { ...pick(metadata, "name", "namespace", "labels"), annotations };
}

export function templateOf(object: Manifest): Template | undefined {
  const template = object.kind === "Pod" ? (object as unknown as Template) : (object.spec?.jobTemplate?.spec.template ?? object.spec?.template);
  return template?.spec?.containers ? template : undefined;
}

export function redactObject(object: Manifest, wanted: CommandWanted): Manifest {
  const pod = templateOf(object);
  if (!pod) return { ...object, metadata: redactMetadata(object.metadata, false) };
  const spec = {
    ...pick(pod.spec, "serviceAccountName", "automountServiceAccountToken", "hostNetwork", "nodeSelector", "affinity", "tolerations", "securityContext", "volumes"),
    containers: pod.spec.containers.map((container) => redactContainer(container, wanted)),
  };
  const head = { ...pick(object, "apiVersion", "kind"), metadata: redactMetadata(object.metadata, true) };
  if (object.kind === "Pod") return { ...head, spec };
  const template = { metadata: pod.metadata && redactMetadata(pod.metadata, true), spec };
  return { ...head, spec: object.spec?.jobTemplate ? { jobTemplate: { spec: { template } } } : { template } };
}

/** AWS's error codes and sentences for a denial, and the SDKs' for having no credentials. */
const DENIAL = /AccessDenied|Access Denied|UnauthorizedOperation|not authorized to perform|AssumeRoleWithWebIdentity|InvalidIdentityToken|NoCredentialProviders|failed to refresh cached credentials/;

/** The distinct denials of a log, each without the other fields of its line. */
export function denialsIn(log: string): string[] {
  const fields = log.split("\n").filter((line) => DENIAL.test(line)).flatMap((line) => line.split(/(?<!\\)"/));
  const cut = (field: string) => field.replace(/(^|\s)[\w.-]+=\S*/g, "").replace(/\\(["n])/g, (_, mark: string) => (mark === "n" ? " " : mark)).trim();
  return [...new Set(fields.filter((field) => DENIAL.test(field)).map(cut))];
}
