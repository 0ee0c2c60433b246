// The only command that reaches anything. It runs `get`, `list`, `describe` and `logs`, and nothing else.

import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { maskSecrets } from "../../js/api.js";
import { ask } from "../../js/instance.js";
import type { CommandWanted } from "../../js/types.js";
import { Aws } from "../collect/aws.js";
import { matches, type Manifest, templateOf } from "../collect/redact.js";
import { idOf, Kubernetes, type Pod, serviceAccountOf } from "../collect/kubernetes.js";
import { Session } from "../collect/session.js";
import { readInput } from "../disk.js";
import type { Command, Options } from "../options.js";
import { createFile } from "../replace.js";
import { count, Exit, shellLine, warn } from "../terminal.js";

/** The workspace reads it: see `core/src/workspace/collected.rs`. */
const GAPS_FILE = "rolefit-gaps.json";

function podOf(options: Options): Pod | undefined {
  const given = options.one("pod");
  if (given === undefined) return undefined;
  const [, namespace, name] = /^([a-z0-9][a-z0-9-]*)\/([a-z0-9][a-z0-9.-]*)$/.exec(given) ?? [];
  if (!namespace || !name) throw options.misuse(`--pod takes NAMESPACE/NAME, not \`${given}\``);
  return { namespace, name };
}

/** A node class names its role without an ARN. */
const nodeRoleOf = ({ kind, spec }: Manifest) => (kind.endsWith("NodeClass") && typeof spec?.role === "string" ? [spec.role] : []);

async function gather(session: Session, options: Options): Promise<void> {
  const pod = podOf(options);
  const { clusterName, region, ...others } = options.values();
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw options.misuse(`--set takes clusterName and region here, not \`${unknown}\``);
  const wanted = ask<CommandWanted>((module) => module.commandWanted(options.all("catalog").map(readInput)));
  const kubernetes = new Kubernetes(session, wanted, options.one("context"));
  const current = await kubernetes.cluster();
  const aws = new Aws(session, { name: clusterName ?? (session.isDry ? "CLUSTER" : current.name || undefined), region: region ?? current.region });

  const workloads = await kubernetes.workloads(pod);
  const objects = await kubernetes.objects();
  const ofWorkloads = new Set(workloads.map(serviceAccountOf));
  // A store or an issuer may run under a service account of its own.
  const specs = JSON.stringify(objects.map(({ spec }) => spec));
  const isWanted = (id: string) => !pod || ofWorkloads.has(id) || specs.includes(`"name":"${id.split("/")[1]}"`);
  const [serviceAccounts] = await Promise.all([kubernetes.serviceAccounts((it) => isWanted(idOf(it))), aws.eks(isWanted), kubernetes.events()]);

  const annotated = serviceAccounts.filter((serviceAccount) => JSON.stringify(serviceAccount).includes(":role/"));
  const withRole = new Set([...aws.associated, ...annotated.map(idOf)]);
  const isInCatalog = (workload: Manifest) => templateOf(workload)?.spec.containers.some(({ image }) => matches(wanted.images, image));
  const logs = kubernetes.logs(workloads.filter((workload) => pod || withRole.has(serviceAccountOf(workload)) || isInCatalog(workload)));
  const collected = [JSON.stringify([workloads, serviceAccounts, objects]), ...aws.described].join("\n");
  const roles = [...aws.rolesIn(collected), ...objects.flatMap(nodeRoleOf)];
  await Promise.all([logs, ...session.orPlaceholder(roles, "ROLE").map((role) => aws.role(role))]);
}

async function run(options: Options): Promise<Exit> {
  options.exactly();
  const session = new Session(options.has("dry-run"));
  if (session.isDry) {
    await gather(session, options);
    return Exit.Passed;
  }
  const folder = options.required("out");
  if (existsSync(folder) && readdirSync(folder).length > 0) throw new Error(`${folder} is not empty: remove it, or name another folder`);
  await gather(session, options);

  const [first] = session.failures;
  const refused = session.failures.toSorted((one, other) => (one.command < other.command ? -1 : 1));
  if (session.files.size === 0) throw new Error(`nothing could be collected: ${first?.command}: ${first?.reason}`);
  if (refused.length > 0) session.save(GAPS_FILE, `${JSON.stringify({ version: 1, refused }, null, 2)}\n`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const { name, text } of maskSecrets(Array.from(session.files, ([name, text]) => ({ name, text })))) createFile(join(folder, name), text);
  for (const { command, reason } of refused) warn(`warning: ${command}: ${reason}`);
  const gaps = refused.length > 0 ? ` Not answered: ${count(refused.length, "call")}, which the check shows as gaps.` : "";
  warn(`Wrote ${count(session.files.size, "file")} to ${folder}.${gaps} Next:`);
  warn(`  ${shellLine(["rolefit", "check", ...options.spelled(["pod", "catalog"]), folder.replace(/^-/, "./-")])}`);
  return Exit.Passed;
}

export const collect: Command = {
  name: "collect",
  usage: "[--pod NAMESPACE/NAME] --out FOLDER [OPTIONS]",
  summary: "Save what check needs from a live cluster, with your own kubectl and aws",
  options: ["pod", "out", "dry-run", "context", "set", "catalog"],
  examples: ["rolefit collect --pod kube-system/karpenter --out incident", "rolefit collect --dry-run"],
  exits: "0 when it saved something, 2 when it could not.",
  run,
};
