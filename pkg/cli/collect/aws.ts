// The cluster and its roles, through the AWS CLI, which pages long lists by itself.

import { shellLine } from "../terminal.js";
import type { EksCluster } from "./kubernetes.js";
import type { Session } from "./session.js";

type Association = { associationId: string; namespace: string; serviceAccount: string };
type Cluster = { arn: string; identity?: { oidc?: { issuer?: string } }; accessConfig?: { authenticationMode?: string } };
type Role = { PermissionsBoundary?: { PermissionsBoundaryArn: string } };

/** An ARN's account and resource. */
const fileNameOf = (arn: string) => arn.split(":").slice(4).join(".");

/** Each answer is saved under its command, which names what the answer often does not. */
export class Aws {
  /** All that EKS answered, for the roles that it names. */
  readonly described: string[] = [];
  /** The service accounts that have an association. */
  readonly associated = new Set<string>();
  account?: string;
  readonly #policies = new Set<string>();

  constructor(
    readonly session: Session,
    readonly cluster: EksCluster,
  ) {}

  get #inCluster(): Record<string, string> {
    return { "cluster-name": this.cluster.name ?? "" };
  }

  async #call<T>(file: string, service: "eks" | "iam", operation: string, options: Record<string, string> = {}): Promise<T | undefined> {
    const { region } = this.cluster;
    const given = Object.entries({ ...options, ...(region && { region }), output: "json" });
    const words: [string, ...string[]] = ["aws", service, operation, ...given.map(([name, value]) => `--${name}=${value}`)];
    const answer = await this.session.json<T>(words);
    if (answer === undefined) return undefined;
    const text = JSON.stringify(answer, (key, value: unknown) => (key === "certificateAuthority" ? undefined : value), 2);
    this.session.save(`${file.replace(/[^\w.-]/g, "_")}.txt`, `$ ${shellLine(words)}\n${text}\n`);
    if (service === "eks" && !operation.includes("access")) this.described.push(text);
    return answer;
  }

  /** Lists one kind of the cluster's parts, and describes each. */
  async #parts(kind: string, key: string): Promise<void> {
    const list = await this.#call<Record<string, string[]>>(`eks.${kind}s`, "eks", `list-${kind}s`, this.#inCluster);
    const describe = (name: string) => this.#call(`eks.${kind}.${name}`, "eks", `describe-${kind}`, { ...this.#inCluster, [`${kind}-name`]: name });
    await Promise.all(this.session.orPlaceholder(list?.[key], kind.toUpperCase()).map(describe));
  }

  async #associations(isWanted: (serviceAccount: string) => boolean): Promise<void> {
    const list = await this.#call<{ associations: Association[] }>("eks.associations", "eks", "list-pod-identity-associations", this.#inCluster);
    const wanted = list?.associations.filter(({ namespace, serviceAccount }) => isWanted(`${namespace}/${serviceAccount}`));
    for (const { namespace, serviceAccount } of wanted ?? []) this.associated.add(`${namespace}/${serviceAccount}`);
    const describe = (id: string) => this.#call(`eks.association.${id}`, "eks", "describe-pod-identity-association", { ...this.#inCluster, "association-id": id });
    await Promise.all(this.session.orPlaceholder(wanted?.map(({ associationId }) => associationId), "ASSOCIATION").map(describe));
  }

  async #accessEntries(): Promise<void> {
    const list = await this.#call<{ accessEntries: string[] }>("eks.access-entries", "eks", "list-access-entries", this.#inCluster);
    const describe = async (arn: string) => {
      const file = `eks.access-entry.${fileNameOf(arn)}`;
      const entry = { ...this.#inCluster, "principal-arn": arn };
      await this.#call(file, "eks", "describe-access-entry", entry);
      await this.#call(`${file}.policies`, "eks", "list-associated-access-policies", entry);
    };
    await Promise.all(this.session.orPlaceholder(list?.accessEntries.filter((arn) => arn.includes(":role/")), "PRINCIPAL").map(describe));
  }

  async #oidcProvider(issuer?: string): Promise<void> {
    const list = await this.#call<{ OpenIDConnectProviderList: { Arn: string }[] }>("iam.oidc-providers", "iam", "list-open-id-connect-providers");
    const own = list?.OpenIDConnectProviderList.map(({ Arn }) => Arn).filter((arn) => `https://${arn.split(":oidc-provider/")[1]}` === issuer);
    const describe = (arn: string) => this.#call("iam.oidc-provider", "iam", "get-open-id-connect-provider", { "open-id-connect-provider-arn": arn });
    await Promise.all(this.session.orPlaceholder(own, "PROVIDER").map(describe));
  }

  async eks(isWanted: (serviceAccount: string) => boolean): Promise<void> {
    const { name } = this.cluster;
    if (name === undefined) {
      this.session.failures.push({ command: "aws eks describe-cluster", reason: "kubectl's context names no EKS cluster, so give `--set clusterName=NAME`" });
      return;
    }
    const { cluster } = (await this.#call<{ cluster: Cluster }>("eks.cluster", "eks", "describe-cluster", { name })) ?? {};
    if (!cluster && !this.session.isDry) return;
    this.account = cluster?.arn.split(":")[4];
    await Promise.all([
      this.#parts("addon", "addons"),
      this.#parts("nodegroup", "nodegroups"),
      this.#parts("fargate-profile", "fargateProfileNames"),
      this.#associations(isWanted),
      this.#oidcProvider(cluster?.identity?.oidc?.issuer),
      // In this mode EKS refuses to list them.
      cluster?.accessConfig?.authenticationMode === "CONFIG_MAP" || this.#accessEntries(),
    ]);
  }

  /** The names of this account's roles whose ARNs a text has. Another account's role may share a name with one here. */
  rolesIn(text: string): string[] {
    const arns = [...text.matchAll(/arn:[\w-]+:iam::(\d{12}):role\/([\w+=,.@/-]+)/g)];
    const own = arns.filter(([, account, path]) => account === (this.account ?? account) && !path?.startsWith("aws-service-role/"));
    return own.flatMap(([, , path = ""]) => path.split("/").at(-1) || []);
  }

  async role(name: string): Promise<void> {
    const file = `iam.role.${name}`;
    const role = { "role-name": name };
    const described = await this.#call<{ Role: Role }>(file, "iam", "get-role", role);
    if (!described && !this.session.isDry) return;
    const attached = await this.#call<{ AttachedPolicies: { PolicyArn: string }[] }>(`${file}.attached`, "iam", "list-attached-role-policies", role);
    const inline = await this.#call<{ PolicyNames: string[] }>(`${file}.inline`, "iam", "list-role-policies", role);
    const boundary = described?.Role.PermissionsBoundary?.PermissionsBoundaryArn ?? [];
    const managed = (attached?.AttachedPolicies ?? []).map(({ PolicyArn }) => PolicyArn).concat(boundary);
    await Promise.all([
      ...this.session.orPlaceholder(inline?.PolicyNames, "POLICY").map((policy) => this.#call(`${file}.inline.${policy}`, "iam", "get-role-policy", { ...role, "policy-name": policy })),
      ...this.session.orPlaceholder(managed, "POLICY_ARN").map((arn) => this.#policy(arn)),
    ]);
  }

  async #policy(arn: string): Promise<void> {
    if (this.#policies.has(arn)) return;
    this.#policies.add(arn);
    const file = `iam.policy.${fileNameOf(arn).replace("policy/", "")}`;
    const described = await this.#call<{ Policy: { DefaultVersionId: string } }>(file, "iam", "get-policy", { "policy-arn": arn });
    for (const version of this.session.orPlaceholder(described && [described.Policy.DefaultVersionId], "VERSION")) {
      await this.#call(`${file}.document`, "iam", "get-policy-version", { "policy-arn": arn, "version-id": version });
    }
  }
}
