// Asks `helm template` and `kustomize build` about generated cases, and writes the cases with their answers for the tests.
// Usage: node scripts/kubernetes-oracle.mjs, with `helm` and `kustomize` on the PATH.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { seeded } from "./lib/random.mjs";
import { root } from "./lib/run.mjs";

const oracle = join(root, "core/tests/suite/kubernetes/oracle");
const ROLE = "eks.amazonaws.com/role-arn";
const { pick, some } = seeded(16);

/** What the tool prints for these files, or nothing if it refuses them. @param {Record<string, object>} files @param {string[]} command */
function answer(files, [program = "", ...args]) {
  const folder = mkdtempSync(join(tmpdir(), "rolefit-oracle-"));
  try {
    cpSync(join(oracle, "chart"), join(folder, "chart"), { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), JSON.stringify(content));
    }
    return execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    if (Object(error).code === "ENOENT") throw error;
    return undefined;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const values = () =>
  some({
    nameOverride: ["shop", "a-name-that-is-much-too-long", null],
    fullnameOverride: ["whole", "", null],
    namespaceOverride: ["moved", null],
    serviceAccount: [{ create: false }, { name: "own" }, { name: null }, { annotations: null }, { annotations: { team: null, release: "{{ .Release.Name }}" } }],
    env: [{ A: null }, { C: true }],
    zones: [[], ["c"]],
    extra: [{ deep: "down" }],
    tag: ["6"],
  });

function helmCase() {
  const release = pick(["shop", "orders", "my-orders-v2"]);
  const files = { "one.yaml": values(), "two.yaml": values() };
  return { release, files, answer: answer(files, ["helm", "template", release, "chart", "-n", "apps", "-f", "one.yaml", "-f", "two.yaml"]) };
}

/** @param {string} layer */
function kustomization(layer) {
  const name = () => pick(["dns", "dns", "base-dns", "d.*", "other"]);
  const serviceAccount = (/** @type {object} */ metadata) => JSON.stringify({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "dns", ...metadata } });
  const operation = (/** @type {object} */ change) => ({ target: { version: "v1", kind: "ServiceAccount", name: name() }, patch: JSON.stringify([change]) });
  const path = `/metadata/annotations/${ROLE.replace("/", "~1")}`;
  const operations = () => [[operation({ op: "add", path, value: `${layer}-json` })], [operation({ op: "remove", path })]];
  const strategic = (/** @type {object} */ target) => [{ target, patch: serviceAccount({ annotations: { targeted: layer } }) }];
  const builtIn = (/** @type {string} */ kind, /** @type {object} */ rest) => [`${JSON.stringify({ apiVersion: "builtin", kind, metadata: { name: kind, namespace: `${layer}-moved` }, ...rest })}\n`];
  const everywhere = (/** @type {string} */ path) => [{ path, create: true }];
  const owner = (/** @type {object} */ options) => [{ select: { kind: "ServiceAccount" }, fieldPaths: ["metadata.annotations.owner"], options }];
  const source = { kind: "Deployment", fieldPath: "spec.template.spec.containers.[name=app].image" };
  return some({
    namespace: [layer],
    namePrefix: [`${layer}-`],
    nameSuffix: [`-${layer}`],
    commonAnnotations: [{ [ROLE]: `${layer}-common` }, { owner: layer }],
    images: [[{ name: "dns", newTag: layer }], [{ name: "dns", newName: "mirror/dns" }]],
    patchesJson6902: operations(),
    patches: [
      ...operations(),
      [{ patch: serviceAccount({ annotations: { [ROLE]: `${layer}-merged` } }) }],
      [{ patch: serviceAccount({ annotations: { [ROLE]: null } }) }],
      [{ target: { labelSelector: "tier=dns" }, patch: serviceAccount({ annotations: { selected: layer } }) }],
      strategic({ kind: "ServiceAccount", namespace: pick(["base", "default", "other"]) }),
      strategic({ kind: "ServiceAccount", version: pick(["v1", "v2"]), name: "d.s" }),
      [{ patch: serviceAccount({ annotations: { $patch: "delete" } }) }],
    ],
    replacements: [
      [{ source, targets: owner({}) }],
      [{ source: { kind: "Deployment" }, targets: owner({ delimiter: "/", index: pick([-1, 0, 3]) }) }],
      [{ sourceValue: layer, targets: owner({}) }],
    ],
    transformers: [
      builtIn("PatchTransformer", strategic({ kind: "ServiceAccount" })[0] ?? {}),
      builtIn("AnnotationsTransformer", { annotations: { [ROLE]: `${layer}-transformed` }, fieldSpecs: everywhere("metadata/annotations") }),
      builtIn("NamespaceTransformer", { fieldSpecs: everywhere("metadata/namespace") }),
      builtIn("ImageTagTransformer", { imageTag: { name: "dns", newTag: "transformed" } }),
    ],
  });
}

function kustomizeCase() {
  const pod = { serviceAccountName: pick(["dns", "dns", "elsewhere"]), containers: [{ name: "app", image: "dns:1" }] };
  const files = {
    "base/account.yaml": { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "dns", labels: { tier: "dns" }, annotations: { [ROLE]: "first", owner: "none" } } },
    "base/pod.yaml": { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "dns" }, spec: { template: { spec: pod } } },
    "base/kustomization.yaml": { resources: ["account.yaml", "pod.yaml"], ...kustomization("base") },
    "top/kustomization.yaml": { resources: ["../base"], ...kustomization("top") },
  };
  return { files, answer: answer(files, ["kustomize", "build", "top"]) };
}

for (const [name, count, make] of /** @type {const} */ ([["helm", 30, helmCase], ["kustomize", 120, kustomizeCase]])) {
  const cases = Array.from({ length: count }, () => make()).filter((made) => made.answer);
  writeFileSync(join(oracle, `${name}.jsonl`), cases.map((made) => `${JSON.stringify(made)}\n`).join(""));
}
