// What the cluster runs, through kubectl, which pages long lists by itself.

import type { CommandWanted } from "../../js/types.js";
import { redactObject, denialsIn, matches, type Manifest, templateOf } from "./redact.js";
import type { Session } from "./session.js";

export interface Pod {
  namespace: string;
  name: string;
}

export interface EksCluster {
  name?: string;
  region?: string;
}

interface KubeConfig {
  clusters?: { name: string }[];
  users?: { user: { exec?: { args?: string[] } } }[];
}

const CLUSTER_ARN = /^arn:[\w-]+:eks:(?<region>[\w-]+):\d+:cluster\/(?<name>.+)/;
const EKSCTL_NAME = /^(?<name>.+)\.(?<region>[\w-]+)\.eksctl\.io$/;
const WORKLOADS = ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "cronjobs.batch"];
/** Whatever a catalog asks for, these are never listed. The workloads are listed anyway. */
const NEVER_LISTED = ["secrets", "configmaps", "pods", "serviceaccounts", "replicasets.apps", "jobs.batch", ...WORKLOADS];

export const serviceAccountOf = (workload: Manifest) => `${workload.metadata.namespace}/${templateOf(workload)?.spec.serviceAccountName ?? "default"}`;
export const idOf = ({ metadata }: Manifest) => `${metadata.namespace}/${metadata.name}`;

export class Kubernetes {
  constructor(
    readonly session: Session,
    readonly wanted: CommandWanted,
    readonly context?: string,
  ) {}

  #command(...args: string[]): [string, ...string[]] {
    return ["kubectl", ...args, ...(this.context === undefined ? [] : [`--context=${this.context}`])];
  }

  async #list(resource: string, ...scope: string[]): Promise<Manifest[]> {
    const list = await this.session.json<{ items: Manifest[] }>(this.#command("get", resource, ...(scope.length > 0 ? scope : ["--all-namespaces"]), "--output=json"));
    return list?.items ?? [];
  }

  /** Saves objects, and gives them as they were saved. */
  #save(name: string, objects: Manifest[]): Manifest[] {
    const items = objects.map((object) => redactObject(object, this.wanted));
    if (items.length > 0) this.session.save(`${name}.json`, `${JSON.stringify({ apiVersion: "v1", kind: "List", items }, null, 2)}\n`);
    return items;
  }

  /** The context's cluster, by the name that `aws eks update-kubeconfig` or eksctl gave it, or else by the command that gets its token. */
  async cluster(): Promise<EksCluster> {
    const config = await this.session.json<KubeConfig>(this.#command("config", "view", "--minify", "--output=json"));
    const label = config?.clusters?.[0]?.name ?? "";
    const named = (CLUSTER_ARN.exec(label) ?? EKSCTL_NAME.exec(label))?.groups;
    const args = config?.users?.[0]?.user.exec?.args ?? [];
    const option = (flag: string) => args.find((_, index) => args[index - 1] === flag);
    return { name: named?.name ?? option("--cluster-name"), region: named?.region ?? option("--region") };
  }

  /** Every workload, or else one pod: that of this name, or the first of the workload with this name. */
  async workloads(pod?: Pod): Promise<Manifest[]> {
    if (!pod) return (await Promise.all(WORKLOADS.map(async (resource) => this.#save(resource, await this.#list(resource))))).flat();
    const pods = await this.#list("pods", `--namespace=${pod.namespace}`);
    const found = pods.find(({ metadata }) => metadata.name === pod.name) ?? pods.find((other) => isOwnedBy(other, pod.name));
    if (found || this.session.isDry) return this.#save("pod", found ? [found] : []);
    const failure = this.session.failures.find(({ command }) => command.startsWith("kubectl get pods"));
    throw new Error(failure ? `${failure.command}: ${failure.reason}` : `the namespace ${pod.namespace} has no pod ${pod.name}, and none of a workload with that name`);
  }

  /** The objects of each kind that the catalog reads and the cluster serves, and `aws-auth`. */
  async objects(): Promise<Manifest[]> {
    const table = await this.session.text(this.#command("api-resources", "--verbs=list", "--no-headers"));
    const resources = table?.split("\n").flatMap((row) => {
      const [name, ...rest] = row.trim().split(/\s+/);
      const [version = "", , kind = ""] = rest.slice(-3);
      const group = version.includes("/") ? version.split("/")[0] : undefined;
      const isWanted = this.wanted.kinds.some((wanted) => matches([wanted.kind], kind) && matches([wanted.group], group ?? ""));
      return name && isWanted ? [group ? `${name}.${group}` : name] : [];
    });
    const listed = this.session.orPlaceholder(resources?.filter((resource) => !NEVER_LISTED.includes(resource)), "RESOURCE");
    const all = listed.map(async (resource) => this.#save(resource, await this.#list(resource)));
    const mappings = this.#list("configmaps", "--namespace=kube-system", "--field-selector=metadata.name=aws-auth");
    return [...(await Promise.all(all)).flat(), ...this.#save("aws-auth", await mappings)];
  }

  async serviceAccounts(isWanted: (serviceAccount: Manifest) => boolean): Promise<Manifest[]> {
    return this.#save("serviceaccounts", (await this.#list("serviceaccounts")).filter(isWanted));
  }

  /** The denials in the last hour of these workloads' logs. */
  async logs(workloads: Manifest[]): Promise<void> {
    const names = workloads.filter(({ kind }) => kind !== "CronJob").map(({ kind, metadata }) => `${metadata.namespace} ${kind.toLowerCase()}/${metadata.name}`);
    const save = async (name: string) => {
      const [namespace = "", workload = ""] = name.split(" ");
      const log = await this.session.text(this.#command("logs", workload, `--namespace=${namespace}`, "--all-containers", "--since=1h", "--tail=5000", "--pod-running-timeout=2s"));
      this.#saveDenials(`${namespace}.${workload.replace("/", ".")}`, log ?? "");
    };
    await Promise.all(this.session.orPlaceholder(names, "NAMESPACE KIND/NAME").map(save));
  }

  async events(): Promise<void> {
    const events = await this.#list("events", "--all-namespaces", "--field-selector=type=Warning");
    this.#saveDenials("events", events.map(({ message }) => message).join("\n"));
  }

  #saveDenials(name: string, log: string): void {
    const denials = denialsIn(log);
    if (denials.length > 0) this.session.save(`${name}.log`, `${denials.join("\n")}\n`);
  }
}

/** A Deployment owns its pods through a ReplicaSet, whose name ends in the hash of the pods' template. */
function isOwnedBy({ metadata }: Manifest, workload: string): boolean {
  const { ownerReferences = [], labels = {} } = metadata as { ownerReferences?: { name: string }[]; labels?: Record<string, string> };
  return ownerReferences.some(({ name }) => name === workload || name === `${workload}-${labels["pod-template-hash"]}`);
}
