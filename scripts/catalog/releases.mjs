// Adds a workload's new releases and charts to its catalog file, where they ask nothing new of AWS.

import { LAYOUTS, filesAt, grants, sdkCalls } from "./calls.mjs";
import { Repository, compare, runs, wrapped } from "./repository.mjs";

/** What stands before the numbers of a release's tag, where that is not `v`. @type {Record<string, string[]>} */
const PREFIXES = {
  "cluster-autoscaler": ["cluster-autoscaler-"],
  "amazon-cloudwatch-observability": ["amazon-cloudwatch-observability-"],
  "secrets-store-csi-provider-aws": ["", "secrets-store-csi-driver-provider-aws-"],
};

/** The repository and the folder of each chart that is numbered apart from its releases, by the chart's name. @type {Record<string, [string, string]>} */
const CHARTS = {
  "argo-cd": ["argoproj/argo-helm", "charts/argo-cd"],
  "argo-events": ["argoproj/argo-helm", "charts/argo-events"],
  "argo-workflows": ["argoproj/argo-helm", "charts/argo-workflows"],
  "aws-ebs-csi-driver": ["kubernetes-sigs/aws-ebs-csi-driver", "charts/aws-ebs-csi-driver"],
  "aws-efs-csi-driver": ["kubernetes-sigs/aws-efs-csi-driver", "charts/aws-efs-csi-driver"],
  "aws-fsx-csi-driver": ["kubernetes-sigs/aws-fsx-csi-driver", "charts/aws-fsx-csi-driver"],
  "aws-node-termination-handler": ["aws/aws-node-termination-handler", "config/helm/aws-node-termination-handler"],
  "cloudnative-pg": ["cloudnative-pg/charts", "charts/cloudnative-pg"],
  "cluster-autoscaler": ["kubernetes/autoscaler", "cluster-autoscaler/charts/cluster-autoscaler"],
  "external-dns": ["kubernetes-sigs/external-dns", "charts/external-dns"],
  "fluent-bit": ["fluent/helm-charts", "charts/fluent-bit"],
  keda: ["kedacore/charts", "keda"],
  loki: ["grafana-community/helm-charts", "charts/loki"],
  prometheus: ["prometheus-community/helm-charts", "charts/prometheus"],
  thanos: ["bitnami/charts", "bitnami/thanos"],
};

const RELEASES = /^releases: \[([^\]]*)\]/m;
const CHART_VERSIONS = /(^ {2}chartVersions: \{[^}]*?) \}/m;

/** The versions in a list of runs, such as `1.2.0..4` and `1.2..4.0`. @param {string} text */
export function expanded(text) {
  return (text.match(/\d[\d.]*/g) ?? []).flatMap((run) => {
    const [, before, first, last, after] = /^((?:\d+\.)*)(\d+)\.\.(\d+)(.*)$/.exec(run) ?? [];
    return first === undefined ? [run] : Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => `${before}${Number(first) + step}${after}`);
  });
}

/**
 * What a release asks of AWS: its SDK calls and its published policy or, for a workload without such calls, the files
 * that the catalog cites.
 * @param {Repository} repository @param {string} tag @param {string} id @param {string} file
 */
async function fingerprint(repository, tag, id, file) {
  const layout = LAYOUTS[id];
  if (!layout) {
    const cited = [...new Set(file.match(/[\w./-]+(?=@[\w-]*\d+\.\d+\.\d+)/g))].filter((path) => path !== "go.mod");
    const blobs = cited.length === 0 ? "" : repository.git("ls-tree", "--format=%(path) at %(objectname)", "--abbrev=8", tag, "--", ...cited);
    return blobs.split("\n").filter(Boolean);
  }
  const policies = filesAt(repository, tag, layout.policy, "Statement");
  // A policy in a file of its own also counts with its resources and conditions.
  const whole = policies.filter(({ path }) => path.endsWith(".json")).map(({ path }) => `${path} at ${repository.git("rev-parse", "--short", `${tag}:${path}`).trim()}`);
  const granted = [...(await grants(policies)).keys()].map((action) => `the grant of ${action}`);
  return [...sdkCalls(filesAt(repository, tag, layout.code, "aws-sdk-go")).keys(), ...granted, ...whole];
}

/**
 * The file with each new release that is like the one before it, and a line for each of the others.
 * @param {string} clones @param {string} id @param {string} file
 */
export async function withNewReleases(clones, id, file) {
  const name = /^repository: (\S+)/m.exec(file)?.[1];
  const listed = expanded(RELEASES.exec(file)?.[1] ?? "");
  /** @type {{ text: string, added: string[], open: string[], date: string }} */
  const result = { text: file, added: [], open: [], date: "" };
  if (!name || listed.length === 0) return result;
  const repository = Repository.in(clones, name);
  const tags = repository.releases(PREFIXES[id]);
  const newestDate = tags.filter(({ version }) => listed.includes(version)).map(({ date }) => date).toSorted().at(-1) ?? "";
  for (const { tag, version, date } of tags) {
    // A tag that is older than all that are listed after it was left out on purpose.
    const isPassedOver = date < newestDate && listed.some((known) => known.startsWith(version.replace(/\d+$/, "")) && compare(known, version) > 0);
    const before = tags.findLast((it) => compare(it.version, version) < 0 && [...listed, ...result.added].includes(it.version));
    if (listed.includes(version) || !before || isPassedOver) continue;
    const old = await fingerprint(repository, before.tag, id, file);
    const now = await fingerprint(repository, tag, id, file);
    const changes = [...now.filter((it) => !old.includes(it)).map((it) => `has ${it}`), ...old.filter((it) => !now.includes(it)).map((it) => `lacks ${it}`)];
    if (now.length > 0 && changes.length === 0) result.added.push(version);
    else result.open.push(`${id} ${version}, against ${before.version}: ${changes.join(", ") || "nothing to compare was found"}`);
  }
  const all = [...listed, ...result.added];
  if (result.added.length > 0) result.text = file.replace(RELEASES, wrapped("releases: [", runs(all), "]"));
  result.date = tags.filter(({ version }) => all.includes(version)).map(({ date }) => date).toSorted().at(-1) ?? "";
  return { ...result, text: withNewCharts(clones, result.text, all) };
}

/** @param {string} clones @param {string} file @param {string[]} releases */
function withNewCharts(clones, file, releases) {
  const source = CHARTS[/^ {2}charts: \[([\w-]+)\]/m.exec(file)?.[1] ?? ""];
  const entries = CHART_VERSIONS.exec(file)?.[1];
  if (!source || !entries) return file;
  const newest = expanded(entries.replaceAll(/[\d.]+:/g, "")).toSorted(compare).at(-1) ?? "";
  const repository = Repository.in(clones, source[0]);
  const path = `${source[1]}/Chart.yaml`;
  /** @type {Map<string, string>} */
  const found = new Map();
  for (const commit of repository.git("log", "--first-parent", "--format=%H", "HEAD", "--", path).split("\n").filter(Boolean)) {
    const chart = repository.holding(commit, [path], "version").map(() => repository.read(commit, path)).join();
    const [version, release] = ["version", "appVersion"].map((key) => new RegExp(`^${key}: *["']?v?(\\d+\\.\\d+\\.\\d+)["']?\\s*$`, "m").exec(chart)?.[1]);
    if (version && compare(version, newest) <= 0) break;
    if (version && release && releases.includes(release) && !found.has(version)) found.set(version, release);
  }
  return found.size === 0 ? file : file.replace(CHART_VERSIONS, () => chartVersions(entries, found));
}

/** The map with more charts, each under its release's key, which may be there already. @param {string} entries @param {Map<string, string>} added */
export function chartVersions(entries, added) {
  const listed = [...entries.matchAll(/([\d.]+): (\[[^\]]*\]|[\d.]+)/g)];
  const byKey = new Map(listed.map(([, key = "", charts = ""]) => [key, [...(charts.match(/\d[\d.]*/g) ?? [])]]));
  for (const [chart, release] of [...added].toSorted(([a], [b]) => compare(a, b))) {
    byKey.set(release, runs([...expanded(byKey.get(release)?.join() ?? ""), chart]));
  }
  // Each run is an item of its own, so that a long list wraps.
  const items = [...byKey].flatMap(([key, charts]) => (charts.length === 1 ? `${key}: ${charts[0]}` : `${key}: [${charts.join(", ")}]`.split(", ")));
  return wrapped("  chartVersions: { ", items, " }");
}
