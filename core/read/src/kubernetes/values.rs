//! Helm values files that nothing refers to.

use rolefit_model::HelmRelease;
use rolefit_syntax::{Entry, Value};

use super::manifest::objects_in;
use super::repository::{Repository, Source};
use crate::File;
use crate::paths::joined;

/// Top-level keys of the controllers' own charts.
const CHART_KEYS: &str = "serviceAccount settings rbac controller clusterName autoDiscovery provider configuration";

/// Top-level keys of IAM policies, CloudTrail events, templates, plans and logs, which other readers take.
const FOREIGN_KEYS: &str = "eventName eventSource errorCode errorMessage userIdentity format_version terraform_version \
    accessEntry association addon fargateProfile associatedAccessPolicies explicitDeny msg message level";

/// Top-level keys of workflows, package manifests, schemas and other tools' settings.
const TOOL_KEYS: &str = "jobs on stages steps workflows repos updates lockfileVersion packages dependencies \
    devDependencies compilerOptions openapi swagger $schema panels site_name tasks linters services apiVersion entries";

/// The documents of a file that look like a chart's values.
pub fn values_in<'s>(source: &'s Source<'_>) -> impl Iterator<Item = &'s Value> {
    source.parts.iter().flat_map(values_in_part)
}

pub fn values_in_part<'s>(part: &'s File<'_>) -> impl Iterator<Item = &'s Value> {
    let is_own =
        |document: &&Value| !part.is_output.get() && is_values(part, document) && objects_in(document).is_empty();
    part.documents().iter().filter(is_own)
}

/// The `values.yaml` that a discovered `values-prod.yaml` or `prod.values.yaml` beside it is laid over.
pub fn base_of<'r>(source: &Source<'_>, repository: &'r Repository<'r>) -> Option<&'r Source<'r>> {
    let stem = source.name().rsplit_once('.')?.0;
    let other = stem.strip_prefix("values").or(stem.strip_suffix("values"))?.trim_matches(['-', '_', '.']);
    let is_variant = source.file.is_discovered && !matches!(other, "" | "schema" | "example" | "sample");
    let is_chart = repository.chart(source.folder()).is_some();
    // Outside a chart, `karpenter-values.yaml` and `values.yaml` are more likely for two charts.
    let is_layer = is_variant && (is_chart || crate::paths::environment_of(other).is_some());
    repository.file(&joined(source.folder(), "values.yaml")).filter(|_| is_layer)
}

fn is_values(file: &File<'_>, document: &Value) -> bool {
    let has_any = |keys: &str| keys.split(' ').any(|key| document.entry(key).is_some());
    // AWS starts its keys with a capital, and Helm's convention forbids one.
    let is_helm_style = document.entries().iter().any(|entry| entry.key.starts_with(char::is_lowercase))
        && !has_any("Statement Resources Effect");
    let is_cluster = document.at(&["cluster", "arn"]).or(document.at(&["cluster", "roleArn"])).is_some();
    let is_unrelated = || {
        let is_hidden = file.name.split('/').any(|part| part.starts_with('.') && !matches!(part, "." | ".."));
        !file.name.contains("values") && (is_hidden || file.name.ends_with(".json") || has_any(TOOL_KEYS))
    };
    let is_policy = document.entries().len() == 1 && has_any("policy");
    let is_foreign = is_policy || is_cluster || file.command.contains("aws ") || has_any(FOREIGN_KEYS);
    is_helm_style && !is_foreign && (!file.is_discovered || !is_unrelated())
}

/// The releases that a values file stands for: itself or, if it is a wrapper chart's, each known chart that it has a key for.
pub fn releases_of(release: HelmRelease, repository: &Repository<'_>) -> Vec<HelmRelease> {
    let is_chart = |entry: &&Entry| {
        let has_settings = CHART_KEYS.split(' ').any(|key| entry.value.get(key).is_some());
        has_settings && entry.key != "controller" && repository.is_known_chart(&entry.key)
    };
    let charts: Vec<&Entry> = release.values.entries().iter().filter(is_chart).collect();
    if charts.is_empty() {
        return vec![release];
    }
    let wrapped = |entry: &Entry| {
        let wrappers = repository.sources.iter().filter(|source| source.name() == "Chart.yaml");
        let dependencies =
            wrappers.flat_map(|source| &source.documents).flat_map(|chart| chart.items_at(&["dependencies"]));
        let mut own = dependencies.filter(|dependency| entry.key == dependency.str_at(&["name"]));
        let version = own.next().filter(|_| own.next().is_none()).and_then(|only| only.get("version")).cloned();
        let chart = Some(Value::from_text(entry.key.clone()));
        let values = entry.value.clone();
        // The wrapper chart's defaults were not read, so the release does not have all its values.
        HelmRelease { chart, version, declaration: values.clone(), values, ..HelmRelease::default() }
    };
    charts.into_iter().filter(|entry| entry.value.str_at(&["enabled"]) != "false").map(wrapped).collect()
}
