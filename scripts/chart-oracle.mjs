// Asks `helm template` which service account each catalogued chart gives the role to, and writes the answers for the tests.
// Usage: node scripts/chart-oracle.mjs FOLDER, where FOLDER holds a clone of each repository as OWNER+NAME.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { root, stop } from "./lib/run.mjs";

const [clones = stop("name the folder that holds the clones")] = process.argv.slice(2);
const ROLE = "arn:aws:iam::111122223333:role/own";

/** The repository, the chart's folder, the key of its service account, and what it cannot render without. @type {[string, string, string, object?][]} */
const CHARTS = [
  ["aws+amazon-vpc-cni-k8s", "charts/aws-vpc-cni", "serviceAccount"],
  ["aws+aws-node-termination-handler", "config/helm/aws-node-termination-handler", "serviceAccount", { enableSqsTerminationDraining: true, queueURL: "https://sqs" }],
  ["aws+eks-charts", "stable/aws-for-fluent-bit", "serviceAccount"],
  ["aws+karpenter-provider-aws", "charts/karpenter", "serviceAccount", { settings: { clusterName: "shop" } }],
  ["aws-controllers-k8s+s3-controller", "helm", "serviceAccount"],
  ["awslabs+mountpoint-s3-csi-driver", "charts/aws-mountpoint-s3-csi-driver", "node.serviceAccount", { unsupportedDevInstall: true }],
  ["cert-manager+cert-manager", "deploy/charts/cert-manager", "serviceAccount"],
  ["external-secrets+external-secrets", "deploy/charts/external-secrets", "serviceAccount", { installCRDs: false }],
  ["fluent+helm-charts", "charts/fluent-bit", "serviceAccount"],
  ["kedacore+charts", "keda", "serviceAccount.operator"],
  ["kubernetes+autoscaler", "cluster-autoscaler/charts/cluster-autoscaler", "rbac.serviceAccount", { autoDiscovery: { clusterName: "shop" } }],
  ["kubernetes-sigs+aws-ebs-csi-driver", "charts/aws-ebs-csi-driver", "controller.serviceAccount"],
  ["kubernetes-sigs+aws-efs-csi-driver", "charts/aws-efs-csi-driver", "controller.serviceAccount"],
  ["kubernetes-sigs+aws-fsx-csi-driver", "charts/aws-fsx-csi-driver", "controller.serviceAccount"],
  ["kubernetes-sigs+aws-load-balancer-controller", "helm/aws-load-balancer-controller", "serviceAccount", { clusterName: "shop", webhookTLS: { caCert: "a", cert: "b", key: "c" } }],
  ["kubernetes-sigs+external-dns", "charts/external-dns", "serviceAccount"],
  ["prometheus-community+helm-charts", "charts/prometheus", "serviceAccounts.server"],
  ["vmware-tanzu+helm-charts", "charts/velero", "serviceAccount.server"],
];
/** A release's name, where `CHART` is the chart's, and its values. @type {[string, object][]} */
const PROBES = [
  ["shop", {}],
  ["CHART", { nameOverride: null }],
  ["my-CHART", {}],
  ["my-own", { nameOverride: "own" }],
  ["shop", { fullnameOverride: "whole" }],
  ["shop", { namespaceOverride: "moved" }],
  ["shop", { namespace: "moved" }],
  ["shop", { forceNamespace: "moved" }],
];

const cases = CHARTS.flatMap(([repository, path, key, needed]) => {
  const folder = mkdtempSync(join(tmpdir(), "rolefit-oracle-"));
  try {
    const run = (/** @type {string} */ program, /** @type {string[]} */ args, /** @type {string | Buffer} */ input = "") =>
      execFileSync(program, args, { cwd: folder, input, maxBuffer: 1 << 28, stdio: "pipe" });
    const git = (/** @type {string[]} */ ...args) => run("git", ["-C", join(clones, repository), ...args]);
    run("tar", ["-x", "--exclude=crds", "--exclude=values.schema.json"], git("archive", `HEAD:${path}`));
    // Without its dependencies, and with a version where the repository leaves that to its build.
    const written = String(git("show", `HEAD:${path}/Chart.yaml`));
    const chart = /^name: "?([\w-]+)/m.exec(written)?.[1] ?? "";
    writeFileSync(join(folder, "Chart.yaml"), `apiVersion: v2\nname: ${chart}\nversion: 1.0.0\nappVersion: 1.0.0\n`);
    const annotated = key.split(".").reduceRight((inner, step) => ({ [step]: inner }), /** @type {object} */ ({ annotations: { "eks.amazonaws.com/role-arn": ROLE } }));
    // Velero has a map under `namespace`.
    return PROBES.filter(([, own]) => chart !== "velero" || !("namespace" in own)).flatMap(([name, own]) => {
      const [release, values] = [name.replace("CHART", chart), { ...needed, ...annotated, ...own }];
      const printed = String(run("helm", ["template", release, ".", "-n", "apps", "-f", "-"], JSON.stringify(values)));
      const account = printed.split(/^---/m).find((text) => /^kind: ServiceAccount/m.test(text) && text.includes(ROLE)) ?? "";
      const field = (/** @type {string} */ wanted) => new RegExp(`^  ${wanted}: "?([\\w.-]+)`, "m").exec(account)?.[1];
      return account ? [{ chart, release, values, account: `${field("namespace") ?? "apps"}/${field("name")}` }] : [];
    });
  } catch (error) {
    console.error(`${repository}: ${String(Object(error).stderr ?? error).slice(0, 200)}`);
    process.exitCode = 1;
    return [];
  } finally {
    rmSync(folder, { recursive: true });
  }
});
writeFileSync(join(root, "core/tests/suite/kubernetes/oracle/charts.jsonl"), cases.map((made) => `${JSON.stringify(made)}\n`).join(""));
