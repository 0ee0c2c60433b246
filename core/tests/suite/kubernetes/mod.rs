//! Manifests, GitOps tools and joins, each from a small repository to the report.

mod argo;
mod compositions;
mod eksctl;
mod flux;
mod helm;
mod joins;
mod kustomize;
mod limits;
mod manifests;
mod oracle;

use rolefit_core::types::{CheckCall, Decision, Report};

use crate::support::{call, run};

/// A call on the files of a listing, in which each begins with a line `# path`, given one by one.
fn given(listing: &str) -> CheckCall {
    let files: Vec<_> = listing.split("\n# ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
    call("", &files)
}

/// The same files, found in a folder.
fn folder(listing: &str) -> CheckCall {
    let mut call = given(listing);
    call.inputs.iter_mut().for_each(|input| input.discovered = true);
    call
}

fn check_folder(listing: &str) -> Report {
    run(&folder(listing))
}

/// Each target as `controller@release as role for cluster name in scope`, less what it lacks.
fn targets(report: &Report) -> Vec<String> {
    let part = |word: &str, value: Option<&String>| value.map(|value| format!("{word}{value}")).unwrap_or_default();
    let rows = report.targets.iter().map(|target| {
        let cluster = target.values.get("clusterName").filter(|name| name.location.is_some()).map(|name| &name.value);
        let parts = [
            ("@", target.release.as_ref()),
            (" as ", target.role.as_ref()),
            (" for ", cluster),
            (" in ", target.scope.as_ref()),
        ];
        parts.iter().fold(target.controller.clone(), |row, (word, value)| row + &part(word, *value))
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort();
    rows
}

/// What the report says could not be read.
fn gaps(report: &Report) -> Vec<&str> {
    let notes = report.findings.iter().filter(|finding| finding.rule == "unread-input");
    notes.map(|note| note.message.trim_start_matches("rolefit could not read ").trim_end_matches('.')).collect()
}

/// Whether the targets whose id holds `target` send the action, and are allowed to each time.
fn allows(report: &Report, target: &str, action: &str) -> bool {
    let sent = report.requests.iter().filter(|request| request.target.contains(target) && request.action == action);
    let decisions: Vec<_> = sent.map(|request| request.decision).collect();
    !decisions.is_empty() && decisions.iter().all(|decision| *decision == Decision::Allow)
}

/// Where the first target's value is written, as `file:line`.
fn place_of(report: &Report, value: &str) -> String {
    let place = report.targets[0].values[value].location.as_ref().unwrap();
    format!("{}:{}", place.input, place.line)
}

/// A Flux HelmRelease of Karpenter 1.6.0, with more lines under `spec`.
fn release(more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{ name: karpenter, namespace: kube-system }}
spec:
  chart: {{ spec: {{ chart: karpenter, version: 1.6.0 }} }}
  {more}"
    )
}

/// Helm values, on one line, that give a chart's service account a role.
fn service_account_values(role: &str) -> String {
    format!(
        "serviceAccount: {{ annotations: {{ eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/{role}' }} }}"
    )
}

const DEPLOYMENT: &str = "apiVersion: apps/v1
kind: Deployment
metadata: { name: karpenter, labels: { tier: system } }
spec:
  template:
    spec:
      serviceAccountName: karpenter
      containers:
        - name: controller
          image: public.ecr.aws/karpenter/controller:1.5.0
          env: [{ name: CLUSTER_NAME, value: base }, { name: INTERRUPTION_QUEUE, value: events }]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karpenter
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/base' }";
