//! The answer for one pod or one role.

use std::collections::BTreeSet;

use rolefit_model::role_name;
use rolefit_types::{CommandCall, Finding, Link, LinkKind, Location, Report};

use crate::CallError;

/// Kubernetes names a pod after its workload, with up to two generated suffixes.
fn is_pod_of(pod: &str, workload: &str) -> bool {
    let suffix = pod.strip_prefix(workload).and_then(|rest| rest.strip_prefix('-'));
    let is_generated = |part: &str| part.bytes().all(|byte| b"0123456789bcdfghjklmnpqrstvwxz".contains(&byte));
    pod == workload
        || suffix.is_some_and(|suffix| suffix.split('-').count() <= 2 && suffix.split('-').all(is_generated))
}

/// The names of a chain's links of one kind, each with its namespace if it has one.
fn names(chain: &[Link], kind: LinkKind) -> impl Iterator<Item = (Option<&str>, &str)> {
    let last_words = chain.iter().filter(move |link| link.kind == kind).filter_map(|link| link.name.rsplit(' ').next());
    last_words.map(|name| name.split_once('/').map_or((None, name), |(namespace, name)| (Some(namespace), name)))
}

fn has_pod(chain: &[Link], pod: &str) -> bool {
    let (namespace, name) = pod.split_once('/').map_or((None, pod), |(namespace, name)| (Some(namespace), name));
    let all = || names(chain, LinkKind::Pod).chain(names(chain, LinkKind::ServiceAccount));
    let known = all().find_map(|(namespace, _)| namespace);
    namespace.zip(known).is_none_or(|(asked, known)| asked == known)
        && all().any(|(_, own)| is_pod_of(name, own) || is_pod_of(own, name))
}

fn has_role(chain: &[Link], own: Option<&String>, role: &str) -> bool {
    let links = chain.iter().filter(|link| link.kind == LinkKind::Role).map(|link| &link.name);
    links.chain(own).any(|name| role_name(name).eq_ignore_ascii_case(role_name(role)))
}

/// Whether a finding points at one of the links, or names one.
fn is_about(finding: &Finding, links: &[Link]) -> bool {
    let touches = |one: &Location, other: &Location| {
        one.input == other.input && one.line <= other.end_line && other.line <= one.end_line
    };
    let mut places = links.iter().filter_map(|link| link.location.as_ref());
    places.any(|link| finding.locations.iter().any(|place| touches(place, link)))
        || links.iter().any(|link| finding.message.contains(&format!("`{}`", link.name)))
}

/// Leaves the targets and identities that `--pod` and `--role` ask for, and the findings that may be theirs.
pub fn narrow(report: &mut Report, command: &CommandCall) -> Result<(), CallError> {
    if command.pod.is_none() && command.role.is_none() {
        return Ok(());
    }
    let is_asked = |chain: &[Link], role: Option<&String>| {
        command.pod.as_ref().is_none_or(|pod| has_pod(chain, pod))
            && command.role.as_ref().is_none_or(|asked| has_role(chain, role, asked))
    };
    let mut others = Vec::new();
    others
        .extend(report.identities.extract_if(.., |it| !is_asked(&it.chain, it.role.as_ref())).flat_map(|it| it.chain));
    others.extend(report.targets.extract_if(.., |it| !is_asked(&it.chain, it.role.as_ref())).flat_map(|it| it.chain));
    if report.identities.is_empty() && report.targets.is_empty() {
        let (what, kind) = if command.pod.is_some() { ("pod", LinkKind::Pod) } else { ("role", LinkKind::Role) };
        let known: BTreeSet<_> =
            others.iter().filter(|link| link.kind == kind).map(|link| link.name.as_str()).collect();
        let known = if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") };
        return Err(CallError(format!("the inputs show no such {what}; they show {known}")));
    }

    let own: Vec<_> = report.chains().flatten().cloned().collect();
    // A finding with no target stays unless it is plainly another's: it may be the whole cluster's.
    let is_kept = |finding: &Finding| match finding.target {
        Some(_) => report.targets.iter().any(|target| finding.is_for(target)),
        None => is_about(finding, &own) || !is_about(finding, &others),
    };
    report.findings.retain(is_kept);
    report.silenced.retain(is_kept);
    report.resolved.retain(is_kept);

    drop_other_targets(report);
    Ok(())
}

/// Takes out the requests of the targets that the report no longer has, and what refers to either.
fn drop_other_targets(report: &mut Report) {
    let is_own = |target: &String| report.targets.iter().any(|own| own.id == *target);
    let kept: Vec<_> =
        (0..).zip(&report.requests).filter(|(_, request)| is_own(&request.target)).map(|(at, _)| at).collect();
    report.requests.retain(|request| is_own(&request.target));
    for finding in report.findings.iter_mut().chain(&mut report.silenced) {
        finding.targets.retain(is_own);
        finding.target = finding.target.take().filter(is_own).or(finding.targets.first().cloned());
        if let Some(why) = &mut finding.why {
            why.request = why.request.and_then(|old| kept.binary_search(&old).ok()).map(|new| new as u32);
        }
    }
}
