//! What to do about a request that a module's policy, or a fetched one, does not allow.

use rolefit_iam::managed_policy;
use rolefit_model::{Alternative, Document, Upstream};
use rolefit_types::{Decision, Severity};

use super::TargetContext;
use super::denial::Denial;
use crate::diagnostic::Diagnostic;
use crate::fix::MANAGED_POLICY_SIZE;
use crate::resolve::{AttachedPolicy, likeness};
use crate::rules::wording::quoted;

/// Names the module's version that lacks the requests. Another version or an argument is a better fix than a new
/// statement.
pub fn with_upstream_fix<'a>(
    target: &TargetContext<'_, 'a>,
    mut diagnostic: Diagnostic,
    group: &[Denial<'_, 'a>],
) -> Diagnostic {
    let identity = &target.evaluation.policies.identity;
    let has_statements = |attached: &AttachedPolicy| !attached.document.compiled.statements.is_empty();
    let them = if group.len() > 1 { "them" } else { "it" };
    let may_be_newer = |upstream: &Upstream| {
        format!("{} is the newest that rolefit knows, and a later one may allow {them}.", upstream.title)
    };
    // A module that grants nothing here is not at fault where the user brings the policy.
    let mut candidates = identity.iter().enumerate().filter(|(_, it)| has_statements(it) || identity.len() == 1);
    let best = candidates.find_map(|(index, attached)| {
        let upstream = attached.document.upstream.as_ref()?;
        // `max_by_key` takes the last of equals, and the smallest step comes first.
        let ranked = upstream.alternatives.iter().rev().filter_map(|it| Some((merit(target, it, index, group)?, it)));
        Some((upstream, ranked.max_by_key(|(merit, _)| *merit)?.1))
    });
    let Some((upstream, alternative)) = best else {
        let mut upstreams = identity.iter().filter(|it| has_statements(it)).flat_map(|it| &it.document.upstream);
        return match upstreams.find(|upstream| upstream.may_be_newer) {
            Some(upstream) => diagnostic.uncertain(may_be_newer(upstream)),
            None => diagnostic,
        };
    };
    let mut help =
        format!("The policy of {} lacks {them}. Use {}, which grants {them}.", upstream.title, alternative.how_to_get);
    // Where the module has an argument for the requests, a second policy beside the module is the wrong place.
    if alternative.fix.is_some() || alternative.is_argument {
        diagnostic.fix.clone_from(&alternative.fix);
    } else {
        help.extend(diagnostic.help.iter().map(|grant| format!(" {grant}")));
    }
    diagnostic
        .unless_shown(!upstream.may_be_newer, may_be_newer(upstream))
        .at(upstream.span, format!("this brings in {}", upstream.title))
        .help(help)
}

/// A sentence that names the AWS managed policies for this controller which together would allow the requests.
pub fn managed_policy_advice<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Option<String> {
    let evaluation = target.evaluation;
    if evaluation.policies.identity.is_empty() {
        return None;
    }
    let context = evaluation.context(group.first()?.evaluated);
    let partition = context.value("partition").map_or("aws".into(), |value| context.bind(value.text()));
    let mut denied: Vec<_> = group.iter().collect();
    let mut wanted = Vec::new();
    for name in &target.installation.controller.facts().managed_policies {
        let document = Document::new(managed_policy(&format!("arn:{partition}:iam::aws:policy/{name}"))?);
        let before = denied.len();
        denied.retain(|denial| !evaluation.would_allow(denial.evaluated, 0, &document));
        if denied.len() < before {
            wanted.push(name.as_str());
        }
    }
    denied.is_empty().then(|| format!("Attach AWS's {}.", quoted(wanted.into_iter())))
}

/// Ranks the alternatives. One that fixes other findings too spares a second edit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_fix: bool,
    allowed_requests: usize,
}

/// Returns `None` unless the alternative, in place of the policy at `index`, allows the whole group.
fn merit<'a>(
    target: &TargetContext<'_, 'a>,
    alternative: &Alternative,
    index: usize,
    group: &[Denial<'_, 'a>],
) -> Option<Merit> {
    let evaluation = target.evaluation;
    let allows = |evaluated| evaluation.would_allow(evaluated, index, &alternative.document);
    let is_too_large = alternative.least_size.is_some_and(|size| size > MANAGED_POLICY_SIZE);
    if is_too_large || !group.iter().all(|denial| allows(denial.evaluated)) {
        return None;
    }
    let needed = || evaluation.requests.iter().filter(|it| it.is_sent() && it.need.severity != Severity::Info);
    let keeps_all = needed().all(|it| it.decision != Decision::Allow || allows(it));
    // Another controller's policy may happen to hold the action too.
    let role = group.first()?.evaluated.need.role.as_deref();
    let is_for_controller =
        likeness::resembles(&[&alternative.document], &target.installation.controller, role, target.catalog);
    let has_fix = alternative.fix.is_some();
    (is_for_controller && (keeps_all || !has_fix))
        .then(|| Merit { has_fix, allowed_requests: needed().filter(|evaluated| allows(evaluated)).count() })
}
