// The derived parts of the catalog file of Crossplane's AWS provider, from the Terraform resource behind each kind.

import { Table, camel, merged } from "./actions.mjs";
import { callsFrom, functions } from "./go.mjs";
import { Repository } from "./repository.mjs";

/** The provider's fork of Terraform's AWS provider, and the commit that is read. */
const FORK = "upbound/terraform-provider-aws";
const COMMIT = "ba227957595c";

/** The kinds of each API group, besides those that the file describes itself. */
const KINDS = {
  acm: "Certificate CertificateValidation",
  autoscaling: "AutoscalingGroup",
  cloudfront: "CachePolicy Distribution Function OriginAccessControl OriginAccessIdentity",
  cloudwatch: "Dashboard MetricAlarm",
  cloudwatchevents: "Bus Rule Target",
  cloudwatchlogs: "Group MetricFilter ResourcePolicy SubscriptionFilter",
  dynamodb: "Table",
  ec2: `EBSVolume EIP FlowLog Instance InternetGateway KeyPair LaunchTemplate MainRouteTableAssociation ManagedPrefixList NATGateway
    NetworkACL NetworkACLRule NetworkInterface RouteTableAssociation SecurityGroupRule Tag TransitGateway TransitGatewayRoute
    TransitGatewayRouteTable TransitGatewayVPCAttachment VPCEndpoint VPCEndpointService VPCIPv4CidrBlockAssociation`,
  ecr: "LifecyclePolicy PullThroughCacheRule Repository RepositoryPolicy",
  ecs: "Cluster Service TaskDefinition",
  efs: "AccessPoint BackupPolicy FileSystem FileSystemPolicy MountTarget",
  eks: "Addon Cluster FargateProfile IdentityProviderConfig NodeGroup PodIdentityAssociation",
  elasticache: "Cluster ParameterGroup ReplicationGroup SubnetGroup User UserGroup",
  elbv2: "LB LBListener LBListenerRule LBTargetGroup LBTargetGroupAttachment",
  firehose: "DeliveryStream",
  iam: `AccessKey Group GroupPolicyAttachment InstanceProfile OpenIDConnectProvider RolePolicy ServiceLinkedRole User
    UserGroupMembership UserPolicyAttachment`,
  kafka: "Cluster Configuration",
  kinesis: "Stream",
  kms: "Alias Grant Key",
  lambda: "Alias EventSourceMapping Function FunctionURL LayerVersion Permission",
  opensearch: "Domain",
  rds: "Cluster ClusterInstance ClusterParameterGroup Instance OptionGroup ParameterGroup Proxy SubnetGroup",
  route53: "HealthCheck Record Zone ZoneAssociation",
  s3: `BucketACL BucketCorsConfiguration BucketLifecycleConfiguration BucketLogging BucketNotification BucketOwnershipControls
    BucketPolicy BucketPublicAccessBlock BucketReplicationConfiguration BucketServerSideEncryptionConfiguration BucketVersioning
    BucketWebsiteConfiguration`,
  secretsmanager: "Secret SecretPolicy SecretRotation SecretVersion",
  sfn: "StateMachine",
  sns: "Topic TopicPolicy TopicSubscription",
  sqs: "QueuePolicy QueueRedrivePolicy",
  ssm: "Parameter",
};

/** Terraform's package and IAM's prefix, where they differ from the group. @type {Record<string, [string, string]>} */
const OTHER_NAMES = {
  cloudwatchevents: ["events", "events"],
  cloudwatchlogs: ["logs", "logs"],
  efs: ["efs", "elasticfilesystem"],
  elbv2: ["elbv2", "elasticloadbalancing"],
  opensearch: ["opensearch", "es"],
  sfn: ["sfn", "states"],
};

/** A field may also be set by `…Ref` or `…Selector`. @param {string} condition */
function fieldsIn(condition) {
  if (/Except\(|!ok|!d\.|== ""|== 0/.test(condition)) return [];
  const lists = [...condition.matchAll(/d\.(?:GetOk\w*|Get|HasChanges?)\(([^)]*)/g)].flatMap(([, list = ""]) => list.match(/(?<=")[a-z]\w*/g) ?? []);
  return [...new Set(lists)].map((name) => `${camel(name)}*`);
}

/** The calls of a resource type, and its settings that name a role. @param {string} source @param {Map<string, string[]>} bodies @param {string} type */
function usesOf(source, bodies, type) {
  const [, factory = "", registration = ""] = new RegExp(`Factory: +(?![dD]ataSource)(\\w+),\\s+TypeName: "${type}",([^]*?)^\\t\\t\\}`, "m").exec(source) ?? [];
  const schema = bodies.get(factory)?.join("\n") ?? "";
  // The plugin framework's resources have methods, whose names are not unique.
  const receiver = new RegExp(`TypeName = "${type}"`).test(source) && new RegExp(`^func \\(r \\*(\\w+)\\) Metadata.*\\n.*"${type}"`, "m").exec(source)?.[1];
  /** @type {import("./actions.mjs").Use[]} */
  const uses = [];
  for (const [phase, word] of /** @type {const} */ ([["read", "Read"], ["create", "Create"], ["update", "Update"], ["delete", "Delete"]])) {
    const method = receiver && new RegExp(`^func \\(r \\*${receiver}\\) ${word}\\([^]*?^\\}$`, "m").exec(source)?.[0];
    if (method) bodies.set(word, method.split("\n").slice(1));
    const root = method ? word : new RegExp(`^\\t\\t${word}(?:WithoutTimeout|Context)?: +(?:\\w+\\.)?(\\w+)`, "m").exec(schema)?.[1];
    if (root) uses.push(...callsFrom(bodies, root, fieldsIn).map((call) => ({ ...call, phase })));
    // The provider reads and changes tags for each resource that is registered with them, unless its own Read has them.
    const ofTags = { read: !bodies.get(root ?? "")?.join().includes("setTagsOut") && "listTags", update: "updateTags", create: "", delete: "" }[phase];
    if (ofTags && registration.includes("IdentifierAttribute")) {
      uses.push(...callsFrom(bodies, ofTags, fieldsIn).map((call) => ({ ...call, phase, certain: false })));
    }
  }
  if (!uses.some((use) => use.phase === "read")) throw new Error(`found no call that reads ${type}`);
  const roleFields = [...schema.matchAll(/^\t{3}"(\w*role(?:_arn)?)": \{/gm)].map(([, name = ""]) => `${camel(name)}*`);
  return { uses: merged(uses), roleFields };
}

/** @param {string} clones @param {string} text the file as it is */
export async function crossplaneFile(clones, text) {
  const provider = Repository.in(clones, "crossplane-contrib/provider-upjet-aws");
  const fork = Repository.in(clones, FORK);
  const tag = provider.releases().at(-1)?.tag ?? "";
  const table = new Table({ region: "resourceRegion", tags: "derived", writes: "writes" });
  /** @type {string[]} */
  const features = [];
  /** @type {string[]} */
  const requests = [];
  for (const [group, kinds] of Object.entries(KINDS)) {
    const [folder, service] = OTHER_NAMES[group] ?? [group, group];
    const paths = fork.list(COMMIT, `internal/service/${folder}`).filter((path) => path.endsWith(".go") && !/(_test|_data_source|sweep)\.go$/.test(path));
    const source = fork.readAll(COMMIT, paths);
    const bodies = functions(source);
    const generated = provider.git("grep", "-h", "-A1", "GetTerraformResourceType() string", tag, "--", `apis/cluster/${group}`);
    const types = new Map([...generated.matchAll(/\*(\w+)\) GetTerraformResourceType.*\n\s*return "(\w+)"/g)].map(([, kind, type]) => [kind, type]));
    for (const kind of kinds.split(/\s+/)) {
      const type = types.get(kind);
      const object = `${kind}.${group}.aws.*upbound.io`;
      const id = group + kind;
      if (!type) throw new Error(`${tag} has no kind ${kind} in ${group}`);
      const lines = await table.requests({ service, ...usesOf(source, bodies, type), spec: `${object}:spec.forProvider` });
      features.push(`  ${id}: { title: the kind ${kind} of ${group}, kind: true, on: ${object}:kind }`);
      const isGlobal = ["iam", "route53", "cloudfront"].includes(service);
      requests.push(
        `  - feature: ${id}`,
        ...(isGlobal ? [] : ['    context: { aws:RequestedRegion: "{resourceRegion}" }']),
        `    denied: The ${kind} never becomes ready.`,
        `    evidence: https://github.com/${FORK}/tree/${COMMIT}/internal/service/${folder}`,
        "    requests:",
        ...lines.map((line) => `      ${line}`),
      );
    }
  }
  const parts = [table.valueLines(), features, requests];
  const marked = /(?<=^ {2}# Derived by `npm run catalog`.*\n)[^]*?(?=^ {2}# End of what is derived)/gm;
  return { text: text.replaceAll(marked, () => `${parts.shift()?.join("\n")}\n`) };
}
