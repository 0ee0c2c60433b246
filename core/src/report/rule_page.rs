//! A rule's page, for the site, `rolefit explain` and SARIF.

use rolefit_types::RuleInfo;

use super::escape::fenced;
use crate::diagnostic::Rule;
use crate::rules;

/// The workspace's own rule: only it reads silences.
static UNUSED_SILENCE: Rule = Rule {
    name: "unused-silence",
    summary: "Finds a silence, in a comment or in the config, that matches no finding or gives no reason.",
    why: "A silence that has outlived its finding would hide the next fault in that place.",
    bad: "# rolefit-ignore syntax -- the old generator left a tab here\nreplicas: 2",
    good: "replicas: 2",
    controller: "",
    limits: "The library reads silences only with `workspace: true`. A silence in the config is judged only by a run \
             that covers its path.",
};

pub fn all() -> impl Iterator<Item = &'static Rule> {
    rules::all().chain(rules::audit::RULES.iter().copied()).chain([&UNUSED_SILENCE])
}

pub fn is_rule(name: &str) -> bool {
    all().any(|rule| rule.name == name)
}

pub fn rules() -> Vec<RuleInfo> {
    let info =
        |rule: &Rule| RuleInfo { name: rule.name.into(), summary: rule.summary.into(), markdown: markdown(rule) };
    all().map(info).collect()
}

pub fn markdown(rule: &Rule) -> String {
    let Rule { name, summary, why, bad, good, controller, limits } = rule;
    let checked_as =
        if controller.is_empty() { String::new() } else { format!("With `--controller {controller}`:\n\n") };
    let bad = fenced("", bad);
    let good = fenced("", good);
    format!(
        "# {name}\n\n{summary}\n\n## Why it matters\n\n{why}\n\n## Bad\n\n{checked_as}{bad}\n## Good\n\n{good}\n## \
         Limits\n\n{limits}\n"
    )
}
