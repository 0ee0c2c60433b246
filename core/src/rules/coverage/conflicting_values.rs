use rolefit_types::Origin;

use crate::diagnostic::{Diagnostic, Rule};
use crate::evaluate::{Evaluation, ResolvedValue};
use crate::resolve::{Installation, Release, stated_release};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "conflicting-values",
    summary: "Finds two inputs, or an input and the caller, that give a cluster's name, region, queue or role \
              differently.",
    why: "One of them is a leftover from another cluster, and the controller will use its own setting.",
    bad: r#"apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: shop, region: eu-west-1 }
---
settings: { clusterName: shop-old }"#,
    good: r#"apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: shop, region: eu-west-1 }
---
settings: { clusterName: shop }"#,
    controller: "karpenter@1.7.0",
    limits: "Values that are not known yet never conflict. A value that the caller gives and that no controller \
             takes is reported here too.",
};

pub fn check(evaluation: &Evaluation<'_>) -> Vec<Diagnostic> {
    evaluation.contexts.iter().flat_map(|context| &context.values).filter_map(conflict).collect()
}

fn conflict(value: &ResolvedValue<'_>) -> Option<Diagnostic> {
    let (other, place) = value.conflict.as_ref()?;
    let used = value.text();
    let source = if value.origin == Origin::Caller { "is given as" } else { "is set to" };
    let diagnostic = RULE
        .risk(format!("The {} {source} `{used}`, but an input says `{other}`.", value.title))
        .about(value.id)
        .at(*place, format!("says `{other}`"))
        .at(value.span, format!("says `{used}`"))
        .help(format!("Correct the one that is wrong. rolefit checked with `{used}`."));
    Some(diagnostic)
}

/// Reports a release in the config that differs from the one that the files install.
pub fn stale_pin(installation: &Installation<'_>) -> Option<Diagnostic> {
    let pinned = installation.settings.release.filter(|_| installation.settings.is_release_pinned)?.stated();
    let installed = stated_release(installation).map(Release::stated).filter(|installed| *installed != pinned)?;
    let name = &installation.controller.name;
    let diagnostic = RULE.risk(format!("The config pins {name} {pinned}, but the inputs install {installed}."));
    let help =
        format!("rolefit checked {pinned}. Remove the release from the config, so that the check follows the files.");
    Some(diagnostic.at(installation.place(), "").help(help))
}

pub fn unknown_value(id: &str, known: &[String]) -> Diagnostic {
    let nearest =
        known.iter().min_by_key(|other| strsim::osa_distance(&other.to_ascii_lowercase(), &id.to_ascii_lowercase()));
    let help = format!(
        "The nearest is {}. `rolefit controllers` lists them all.",
        quoted(nearest.map(String::as_str).into_iter())
    );
    RULE.risk(format!("No controller takes a value named `{id}`, so it is not used.")).help(help)
}
