use rolefit_model::catalog::{Controller, Version};

use crate::diagnostic::{Basis, Diagnostic, Premise, Rule};
use crate::resolve::Installation;

pub static RULE: Rule = Rule {
    name: "release-not-given",
    summary: "Says which releases work, where the release is neither given nor found in the inputs.",
    why: "The release is never guessed: a policy that serves one may break the next.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" }
}"#,
    good: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: external-dns }
spec: { template: { spec: { containers: [{ name: dns, image: external-dns/external-dns:v0.16.1 }] } } }"#,
    controller: "external-dns",
    limits: "The findings are those of the newest release. One is an error only if every release has it.",
};

/// `works` has an entry for each of the controller's releases.
pub fn diagnostic(installation: &Installation<'_>, works: &[(Version, bool)]) -> Diagnostic {
    let controller = &installation.controller;
    let newest = installation.controller.newest();
    let runs = works.chunk_by(|left, right| left.1 == right.1).filter_map(|run| match run {
        [(only, true)] => Some(only.to_string()),
        [(first, true), .., (last, _)] => Some(format!("{first} to {last}")),
        _ => None,
    });
    let runs = runs.collect::<Vec<_>>().join(", ");
    let verdict = match (runs.is_empty(), works.iter().all(|(_, works)| *works)) {
        (true, _) => format!("No release works with this set-up. The findings are for the newest, {newest}."),
        (_, false) => format!("The set-up works with {runs} only. The findings are for the newest, {newest}."),
        (_, true) => format!("No known release, {runs}, has an error."),
    };
    let unknown = match installation.release_values.first().and_then(|value| Version::parse(value.str())) {
        Some(chart) => {
            format!("The catalog does not say which release of {} the chart {chart} installs.", controller.name)
        }
        None => format!("The release of {} is not given.", controller.name),
    };
    let place = installation.place().or(installation.known_role.as_ref().map(|it| it.span).unwrap_or_default());
    RULE.advice(format!("{unknown} {verdict}")).at(place, "").help(settle(controller))
}

fn settle(controller: &Controller) -> String {
    format!("Name the release that you run, as in `--controller {}@{}`.", controller.id, controller.newest())
}

/// The premise of a fault that the newest release has, and some other release does not.
pub fn premise(controller: &Controller) -> Premise {
    let text = "The inputs do not give the release, and only some releases have this fault.";
    Premise::new(Basis::GuessedSetting, text, settle(controller))
}
