//! What text and Markdown both say of the targets, and of the report as a whole.

use rolefit_types::{
    ContextValue, Decision, Identity, LinkKind, Location, Origin, RenderOptions, Report, Request, Severity, Status,
    Target, TargetValue, Verdict, Wiring,
};

use super::at_most;
use super::table::unverified;
use crate::grade::target_verdict;
use crate::rules::wording::distinct;

/// Of the values or features on one line, those past this many are counted. The JSON report has them all.
const MOST_IDS: usize = 16;

/// Such as `karpenter 1.7.0 in envs/prod`.
pub fn title(target: &Target) -> String {
    let mut title = target.controller.clone();
    for (joint, part) in [(" ", &target.release), (" in ", &target.scope)] {
        if let Some(part) = part {
            title = title + joint + part;
        }
    }
    title
}

/// What keeps a target from being checked fully, as a sentence by itself.
pub fn shortfall(target: &Target) -> Option<String> {
    Some(format!("{} was not checked fully. To complete: {}", title(target), target.missing.as_ref()?))
}

pub fn place(location: &Location) -> String {
    format!("{}:{}:{}", location.input, location.line, location.column)
}

fn origin(origin: Origin, location: Option<&Location>) -> String {
    let word = match (origin, location) {
        (Origin::Input, Some(location)) => return place(location),
        (Origin::Input, None) => "from the inputs",
        (Origin::Caller, _) => "given",
        (Origin::Assumed, _) => "assumed from the policy",
        (Origin::Default, _) => "default",
        (Origin::Unknown, _) => "not known",
    };
    location.map_or_else(|| word.into(), |location| format!("{word}, {}", place(location)))
}

/// What a target's verdict rests on: a heading and its lines, for each topic that has any.
pub fn details(report: &Report, target: &Target, verbose: bool) -> Vec<(&'static str, Vec<String>)> {
    let installed = |release: &TargetValue| {
        format!("the inputs install {} ({})", release.value, origin(release.origin, release.location.as_ref()))
    };
    let mut topics = vec![
        ("release", target.installed.iter().map(installed).collect()),
        ("policies", target.policies.iter().cloned().collect()),
        ("requests", request_counts(report, target).into_iter().collect()),
        ("values", value_lines(report, target, verbose)),
        ("features", feature_lines(target, verbose)),
    ];
    topics.retain(|(_, lines)| !lines.is_empty());
    topics
}

/// Unless `verbose`, the unknown values are left out, and the assumed ones share a line.
fn value_lines(report: &Report, target: &Target, verbose: bool) -> Vec<String> {
    let (mut lines, mut assumed, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for (id, value) in &target.values {
        match value.origin {
            Origin::Unknown if verbose && is_in_sent_request(report, target, &value.value) => unknown.push(id.clone()),
            Origin::Unknown => {}
            Origin::Assumed if !verbose => assumed.push(format!("{id}={}", value.value)),
            known => lines.push(format!("{id}={} ({})", value.value, origin(known, value.location.as_ref()))),
        }
    }
    lines.extend(listed("assumed from the policy", assumed));
    lines.extend(listed("not known", unknown));
    lines
}

/// Unless `verbose`, the features that nothing sets are left out.
fn feature_lines(target: &Target, verbose: bool) -> Vec<String> {
    let (mut lines, mut on, mut off) = (Vec::new(), Vec::new(), Vec::new());
    for (id, feature) in &target.features {
        let (state, by_default) = if feature.on { ("on", &mut on) } else { ("off", &mut off) };
        match feature.origin {
            Origin::Default => by_default.push(id.clone()),
            other => lines.push(format!("{id} is {state} ({})", origin(other, feature.location.as_ref()))),
        }
    }
    if verbose {
        lines.extend(listed("on by default", on));
        lines.extend(listed("off by default", off));
    }
    lines
}

fn listed(lead: &str, ids: Vec<String>) -> Option<String> {
    (!ids.is_empty()).then(|| format!("{lead}: {}", at_most(ids, MOST_IDS).join(", ")))
}

/// Such as "3 allowed, 1 denied". Zeros are left out.
fn tally(counts: &[(usize, &str)]) -> Option<String> {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = counts.map(|(count, word)| format!("{count} {word}")).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// A controller may have a hundred values, most of them for features that are off.
fn is_in_sent_request(report: &Report, target: &Target, text: &str) -> bool {
    let has_text = |value: &ContextValue| match value {
        ContextValue::One(one) => one.contains(text),
        ContextValue::Many(many) => many.iter().any(|one| one.contains(text)),
    };
    sent_requests(report, target).any(|request| {
        request.resource.contains(text)
            || request.context.iter().any(|(key, value)| key.contains(text) || has_text(value))
    })
}

fn sent_requests<'r>(report: &'r Report, target: &'r Target) -> impl Iterator<Item = &'r Request> {
    report.requests.iter().filter(|request| request.sent && request.target == target.id)
}

fn request_counts(report: &Report, target: &Target) -> Option<String> {
    let mut allowed = 0;
    let mut denied = 0;
    let mut unknown = 0;
    for request in sent_requests(report, target) {
        match request.decision {
            Decision::Allow => allowed += 1,
            Decision::Unknown => unknown += 1,
            Decision::ImplicitDeny | Decision::ExplicitDeny => denied += 1,
        }
    }
    tally(&[(allowed, "allowed"), (denied, "denied"), (unknown, "undecided")])
}

pub fn link_name(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Pod => "pod",
        LinkKind::ServiceAccount => "service account",
        LinkKind::Binding => "binding",
        LinkKind::Trust => "trust",
        LinkKind::Role => "role",
        LinkKind::Policies => "policies",
    }
}

/// What stands for the rows that need no attention: a heading and its line.
pub fn in_brief(report: &Report) -> Vec<(&'static str, String)> {
    let (passed, others): (Vec<_>, Vec<_>) =
        report.targets.iter().partition(|target| target_verdict(report, target) == Verdict::Pass);
    let mut controllers = distinct(passed.iter().map(|target| target.controller.as_str()));
    controllers.retain(|id| others.iter().all(|target| target.controller != *id));
    let count = |test: fn(&Identity) -> bool| report.identities.iter().filter(|it| test(it)).count();
    let wirings = [
        (count(|it| it.wiring == Wiring::Ok), "ok"),
        (count(|it| it.wiring == Wiring::Broken), "broken"),
        (count(|it| it.wiring == Wiring::Unknown && it.has_pod), "not verified"),
        (count(|it| it.wiring == Wiring::Unknown && !it.has_pod), "with no pod shown"),
    ];

    let uncatalogued = match count(|it| it.target.is_none()) {
        0 => String::new(),
        count => format!(" {count} of them checked as wiring only."),
    };
    let lines = [
        (!controllers.is_empty()).then(|| ("Controllers that pass everywhere", controllers.join(", "))),
        tally(&wirings).map(|counts| ("Service accounts", format!("{counts}.{uncatalogued} `--verbose` lists them."))),
    ];
    lines.into_iter().flatten().collect()
}

/// The last word on a report. It never reads as a full pass where something went unchecked.
pub fn conclusion(report: &Report, options: &RenderOptions) -> String {
    let counted = |severity: Severity| {
        let word = super::severity_word(severity);
        match report.findings.iter().filter(|finding| finding.severity == severity).count() {
            0 => format!("no {word}s"),
            1 => format!("1 {word}"),
            count => format!("{count} {word}s"),
        }
    };
    let counts = format!("{}, {}, {}", counted(Severity::Error), counted(Severity::Warning), counted(Severity::Info));
    let open = report.targets.iter().filter(|target| target.status != Status::Checked).count();
    let unverified = report.identities.iter().filter(|it| unverified(it).is_some()).count();
    let mut caveat = match (open, report.targets.len()) {
        (_, 0) => " No controller was found or named, so no permission was checked.".into(),
        (0, _) => String::new(),
        (_, 1) => " The controller was not checked fully.".into(),
        (open, all) => format!(" Not checked fully: {open} of {all} controllers."),
    };
    caveat += &match unverified {
        0 => String::new(),
        1 => " The wiring of 1 other service account was not verified.".into(),
        count => format!(" The wiring of {count} other service accounts was not verified."),
    };
    match (report.verdict, &options.failed_by) {
        (Verdict::Unchecked, _) => format!("Nothing could be checked: {counts}."),
        (Verdict::Fail, _) => format!("Failed: {counts}.{caveat}"),
        (_, Some(cause)) => format!("Failed because of {cause}: {counts}.{caveat}"),
        (Verdict::Warn, _) => format!("Passed with warnings: {counts}.{caveat}"),
        _ if open + unverified > 0 => format!("Passed in part: {counts}.{caveat}"),
        _ => format!("Passed: {counts}.{caveat}"),
    }
}
