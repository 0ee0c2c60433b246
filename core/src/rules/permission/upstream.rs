//! What to do about a request that a module's policy, or a fetched one, does not allow.

use crate::resolve::likeness;
use rolefit_types::{Decision, Severity};

use super::TargetContext;
use super::denial::Denial;
use crate::diagnostic::Diagnostic;
use crate::fix::MANAGED_POLICY_SIZE;
use crate::resolve::AttachedPolicy;
use crate::rules::wording::quoted;
use rolefit_iam::managed_policy;
use rolefit_model::{Alternative, Document};

impl<'a> TargetContext<'_, 'a> {
    /// Names the version that lacks the requests, and puts another version or an argument before a new statement.
    pub(super) fn with_upstream_fix(&self, mut diagnostic: Diagnostic, group: &[Denial<'_, 'a>]) -> Diagnostic {
        let identity = &self.evaluation.policies.identity;
        // A module that grants nothing here is not at fault where the user brings the policy.
        let grants = |attached: &AttachedPolicy| !attached.document.compiled.statements.is_empty();
        let attached = identity.iter().enumerate().filter(|(_, attached)| grants(attached) || identity.len() == 1);
        let mut upstreams =
            attached.filter_map(|(place, attached)| Some((place, attached.document.upstream.as_ref()?)));
        let advice = upstreams.clone().find_map(|(place, upstream)| {
            // The last of equals wins, and the smallest step comes first.
            let scored = upstream.alternatives.iter().rev().filter_map(|it| Some((self.worth(it, place, group)?, it)));
            Some((upstream, scored.max_by_key(|(worth, _)| *worth)?.1))
        });
        let (help, them) = (diagnostic.help.take().unwrap_or_default(), if group.len() > 1 { "them" } else { "it" });
        if let Some((upstream, alternative)) = advice {
            // Where the module has an argument for it, a second policy beside the module is the wrong place.
            diagnostic.fix = alternative.fix.clone().or(diagnostic.fix.filter(|_| !alternative.is_argument));
            let advice = format!(
                "The policy of {} lacks {them}. Use {}, which grants {them}.",
                upstream.title, alternative.how_to_get
            );
            let help =
                if alternative.fix.is_some() || alternative.is_argument { advice } else { format!("{advice} {help}") };
            let newer =
                format!("{} is the newest that rolefit knows, and a later one may allow {them}.", upstream.title);
            let diagnostic = diagnostic.unless_shown(!upstream.may_be_newer, newer);
            return diagnostic.at(upstream.span, format!("this brings in {}", upstream.title)).help(help);
        }
        match upstreams.find(|(place, upstream)| upstream.may_be_newer && identity.get(*place).is_some_and(grants)) {
            Some((_, upstream)) => {
                let text =
                    format!("{} is the newest that rolefit knows, and a later one may allow {them}.", upstream.title);
                diagnostic.help(help).unless_shown(false, text)
            }
            None => diagnostic.help(help),
        }
    }

    /// The managed policies that AWS tells users to attach, and that would allow the requests.
    pub(super) fn managed_policy_advice(&self, group: &[Denial<'_, 'a>]) -> Option<String> {
        let names = &self.installation.controller.facts().managed_policies;
        let context = self.evaluation.context(group.first()?.evaluated);
        let partition = context.value("partition").map_or("aws".into(), |value| context.bind(value.text()));
        let (mut left, mut wanted): (Vec<_>, Vec<_>) = (group.iter().collect(), Vec::new());
        for name in names.iter().map(String::as_str).filter(|_| !self.evaluation.policies.identity.is_empty()) {
            let (document, before) =
                (Document::new(managed_policy(&format!("arn:{partition}:iam::aws:policy/{name}"))?), left.len());
            left.retain(|denial| !self.evaluation.would_allow(denial.evaluated, 0, &document));
            wanted.extend((left.len() < before).then_some(name));
        }
        left.is_empty().then(|| format!("Attach AWS's {}.", quoted(wanted.into_iter())))
    }

    /// How good an alternative is, if it fixes `group`. One that fixes other findings too spares a second edit.
    fn worth(&self, alternative: &Alternative, place: usize, group: &[Denial<'_, 'a>]) -> Option<(bool, usize)> {
        alternative.least_size.is_none_or(|size| size <= MANAGED_POLICY_SIZE).then_some(())?;
        let allows = |evaluated| self.evaluation.would_allow(evaluated, place, &alternative.document);
        group.iter().all(|denial| allows(denial.evaluated)).then_some(())?;
        let needed = || self.evaluation.requests.iter().filter(|it| it.is_sent() && it.need.severity != Severity::Info);
        let allowed = needed().filter(|evaluated| allows(evaluated)).count();
        let keeps_all = needed().all(|it| it.decision != Decision::Allow || allows(it));
        // Another controller's policy may happen to hold the action too.
        let (controller, spec) = (&self.installation.controller, group.first()?.evaluated.need.role.as_deref());
        let is_its = likeness::resembles(&[&alternative.document], controller, spec, self.catalog);
        (is_its && (keeps_all || alternative.fix.is_none())).then_some((alternative.fix.is_some(), allowed))
    }
}
