// The catalog file of one of ACK's service controllers, from its source at each release.

import { Table, camel, merged } from "./actions.mjs";
import { callsFrom, functions } from "./go.mjs";
import { Repository, runs, wrapped } from "./repository.mjs";

/** ACK's name for each service, the name in messages, and its prefix in IAM where that is another. @type {Record<string, [string, string?]>} */
export const SERVICES = {
  acm: ["ACM"],
  cloudwatchlogs: ["CloudWatch Logs", "logs"],
  dynamodb: ["DynamoDB"],
  ec2: ["EC2"],
  ecr: ["ECR"],
  efs: ["EFS", "elasticfilesystem"],
  eks: ["EKS"],
  elasticache: ["ElastiCache"],
  eventbridge: ["EventBridge", "events"],
  iam: ["IAM"],
  kms: ["KMS"],
  lambda: ["Lambda"],
  rds: ["RDS"],
  route53: ["Route 53"],
  s3: ["S3"],
  secretsmanager: ["Secrets Manager"],
  sns: ["SNS"],
  sqs: ["SQS"],
};

/** The day of the oldest release that is kept. */
const SINCE = "2024-08-01";
const ROOTS = /** @type {const} */ ([["read", "sdkFind"], ["create", "sdkCreate"], ["update", "sdkUpdate"], ["delete", "sdkDelete"]]);
const NO_CALLS = /(_test|\/(delta|descriptor|identifiers|manager|manager_factory|references|resource))\.go$/;

/** @typedef {import("./actions.mjs").Use} Use */

/**
 * A kind's calls at a tag. It has none before it is added.
 * @param {Repository} repository @param {string} tag @param {string} folder @param {Map<string, string>} keys the YAML key of each Go field
 */
function usesAt(repository, tag, folder, keys) {
  const paths = repository.list(tag, "pkg/tags", "pkg/sync", "pkg/util", "pkg/resource/tags", folder).filter((path) => path.endsWith(".go") && !NO_CALLS.test(path));
  // The kind's own functions come last, and so replace shared ones of the same name.
  const bodies = functions(repository.readAll(tag, paths.toSorted((a, b) => Number(a.startsWith(folder)) - Number(b.startsWith(folder)))));
  const fieldsIn = (/** @type {string} */ condition) =>
    /== nil|== 0|Except\(|!delta/.test(condition) ? [] : [...new Set([...condition.matchAll(/Spec\.(\w+)/g)].flatMap(([, name = ""]) => keys.get(name) ?? []))];
  const uses = ROOTS.flatMap(([phase, root]) => callsFrom(bodies, root, fieldsIn).map((call) => ({ ...call, phase })));
  // The controller's own tags change with each release.
  return merged(uses.map((use) => (use.fields.includes("tags") ? { ...use, fields: [] } : use)));
}

/**
 * Each call as the newest release that makes it does, with the range of those that do. Releases between two that make the
 * same calls are taken to make them too.
 * @param {{ tag: string, version: string }[]} releases @param {(tag: string) => Use[]} read
 */
function withRanges(releases, read) {
  /** @type {Use[][]} */
  const found = [];
  const at = (/** @type {number} */ index) => (found[index] ??= read(releases[index]?.tag ?? ""));
  const names = (/** @type {number} */ index) => at(index).map((use) => use.operation).toSorted().join();
  /** @param {number} low @param {number} high */
  const fill = (low, high) => {
    const middle = (low + high) >> 1;
    if (names(low) === names(high)) found.fill(at(low), low, high);
    else if (middle > low) {
      fill(low, middle);
      fill(middle, high);
    }
  };
  fill(0, releases.length - 1);
  const newest = new Map(found.flat().map((use) => [use.operation, use]));
  const isCurrent = (/** @type {Use} */ use) => at(releases.length - 1).includes(use);
  return [...newest.values()].toSorted((a, b) => Number(isCurrent(b)) - Number(isCurrent(a))).map((use) => {
    const makes = found.map((uses) => uses.some((it) => it.operation === use.operation));
    const first = makes.indexOf(true);
    const end = releases[makes.lastIndexOf(true) + 1];
    return { ...use, releases: [first > 0 && `>=${releases[first]?.version}`, end && `<${end.version}`].filter(Boolean).join(" ") };
  });
}

/** @param {string} clones @param {string} name */
export async function ackFile(clones, name) {
  const [title, service = name] = SERVICES[name] ?? [];
  const repository = Repository.in(clones, `aws-controllers-k8s/${name}-controller`);
  const all = repository.releases();
  const releases = all.slice(Math.max(0, all.findIndex((release) => release.date >= SINCE) - 1));
  const tag = releases.at(-1)?.tag ?? "";
  const group = `${name}.services.k8s.aws`;
  const table = new Table({ region: "region", tags: "managed", writes: "writes" });
  /** @type {string[]} */
  const features = [];
  /** @type {string[]} */
  const requests = [];

  for (const path of repository.holding(tag, [":(glob)pkg/resource/*/descriptor.go"], "GroupKind")) {
    const folder = path.replace("/descriptor.go", "");
    const kind = /Kind: +"(\w+)"/.exec(repository.read(tag, path))?.[1];
    const types = repository.read(tag, `apis/v1alpha1/${folder.split("/").at(-1)}.go`);
    const fields = new RegExp(`^type ${kind}Spec struct \\{[^]*?^\\}`, "m").exec(types)?.[0] ?? "";
    const keys = new Map([...fields.matchAll(/^\t(\w+) .*json:"(\w+)/gm)].map(([, field = "", key = ""]) => [field, key]));
    const spec = `${kind}.${group}:spec`;
    const nameFrom = (/** @type {string} */ variable) => {
      const key = /Name(WithPath)?$/.test(variable) && (keys.get(variable.replace("WithPath", "")) ?? keys.get("Name"));
      // A path or an event bus stands before the name in the ARN.
      const before = ["path", "eventBusName"].find((it) => [...keys.values()].includes(it));
      return key && service !== "kms" ? `${spec}${before ? `[!${before}]` : ""}.${key}` : undefined;
    };
    const uses = withRanges(releases, (at) => usesAt(repository, at, folder, keys));
    const lines = await table.requests({ service, uses, spec, roleFields: [...keys.values()].filter((key) => /[rR]ole(ARN|Ref)?$/.test(key)), nameFrom });
    const id = camel(folder.split("/").at(-1) ?? "");
    const off = features.length === 0 ? `&shown ["*.${group}:kind", "chart:", "workload:", "values:"]` : "*shown";
    features.push(`  ${id}: { title: the kind ${kind}, kind: true, default: true, on: ${kind}.${group}:kind, off: ${off} }`);
    requests.push(`  - feature: ${id}`, `    denied: The ${kind} never syncs.`, `    evidence: ${folder}/sdk.go@${tag}`, "    requests:", ...lines.map((line) => `      ${line}`));
  }

  const arns = repository.holding(tag, ["config/iam/recommended-policy-arn"], "arn:").map((path) => repository.read(tag, path));
  const managed = arns.flatMap((text) => text.match(/(?<=policy\/)\S+/g) ?? []);
  const text = `# Written by \`npm run catalog\` from the controller's source. Do not edit.
schema: 1
id: ack-${name}
name: ACK's ${title} controller
repository: aws-controllers-k8s/${name}-controller
${wrapped("releases: [", runs(releases.map((release) => release.version)), "]")}
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only \`iam:PassRole\` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/${name}-controller]
  charts: [${name}-chart]
  values: [serviceAccount.name=ack-${name}-controller]
  signs: ["*.${group}:kind"]
  requires: ["*.${group}:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-${name}-controller, chartName: ack-${name}-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [${group}]
managedPolicies: [${managed.join(", ")}]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
${table.valueLines().join("\n")}

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation \`services.k8s.aws/read-only\`
    on: '*.${group}:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.${group}:metadata.annotations."services.k8s.aws/read-only"=true'
${features.join("\n")}

tags:
  managed:
    setting: "\`spec.tags\`"
    from: [values:resourceTags, "*.${group}:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <${name}-${tag.slice(1)}> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
${requests.join("\n")}
`;
  return { text };
}
