use rolefit_types::Severity;

use crate::finding::{Finding, Rule};
use crate::target::{Certainty, Installation};
use rolefit_model::catalog::Version;

pub static RULE: Rule = Rule {
    name: "release-not-given",
    summary: "Says which releases work, where the release is neither given nor found in the inputs.",
    why: "The release is never guessed: a policy that serves one may break the next.",
    bad: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" } }"#,
    good: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: external-dns }
spec: { template: { spec: { containers: [{ name: dns, image: external-dns/external-dns:v0.16.1 }] } } }"#,
    controller: "external-dns",
    limits: "A fault is an error only if no release works. Otherwise the newest release's faults are warnings.",
};

/// `works` has an entry for each of the controller's releases, and `shown` is the one that the other findings are for.
pub fn finding(installation: &Installation<'_>, works: &[bool], shown: Version) -> Finding {
    let controller = &installation.controller;
    let mut runs: Vec<String> = Vec::new();
    let mut start = 0;
    for run in works.chunk_by(|left, right| left == right) {
        let (first, last) = (controller.releases[start], controller.releases[start + run.len() - 1]);
        runs.extend(run[0].then(|| if first == last { first.to_string() } else { format!("{first} to {last}") }));
        start += run.len();
    }
    let is_unpinned = installation.certainty == Certainty::Detected;
    let (severity, verdict) = match (runs.is_empty(), works.contains(&false)) {
        (true, _) => (
            Severity::Warning,
            format!("No release works with this set-up; the findings are for {shown}, which comes closest."),
        ),
        // An installation that pins no release gets the newest, or stays at one that it has been working with.
        (_, true) => (
            if is_unpinned && works.last() == Some(&true) { Severity::Info } else { Severity::Warning },
            format!("The set-up works with {} only. The newest release, {shown}, is shown.", runs.join(", ")),
        ),
        (_, false) => (Severity::Info, format!("No known release, {}, has an error.", runs.concat())),
    };
    let pinned = installation.release_values.first().and_then(|value| Version::parse(value.str()));
    let severity = if pinned.is_some() { Severity::Warning } else { severity };
    let unknown = match (pinned, installation.certainty) {
        (Some(chart), _) => {
            format!("The catalog does not say which release of {} the chart {chart} installs.", controller.name)
        }
        (_, Certainty::Guessed) => {
            format!("The policy looks like one for {}, whose release is not given.", controller.name)
        }
        _ => format!("The release of {} is not given.", controller.name),
    };
    let help = format!("Name the release that you run, as in `{}@{shown}`.", controller.id);
    RULE.finding(severity, format!("{unknown} {verdict}")).at(installation.place(), "").help(help)
}
