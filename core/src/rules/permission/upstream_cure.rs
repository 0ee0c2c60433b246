//! What to do about a request that a module's policy, or a fetched one, does not allow.

use rolefit_types::Severity;

use super::Decided;
use super::refusal::Refusal;
use crate::finding::Finding;
use crate::rules::wording::quoted;
use crate::target::Held;
use rolefit_iam::managed_policy;
use rolefit_model::{Alternative, Document};

impl<'a> Decided<'_, 'a> {
    /// Names the version that lacks the requests, and puts another version or an argument before a new statement.
    pub(super) fn with_upstream_cure(&self, mut finding: Finding, group: &[Refusal<'_, 'a>]) -> Finding {
        let identity = &self.plan.policies.identity;
        // A module that grants nothing here is not at fault where the user brings the policy.
        let grants = |held: &Held| !held.document.compiled.statements.is_empty();
        let held = identity.iter().enumerate().filter(|(_, held)| grants(held) || identity.len() == 1);
        let mut upstreams = held.filter_map(|(place, held)| Some((place, held.document.upstream.as_ref()?)));
        let cure = upstreams.clone().find_map(|(place, upstream)| {
            // The last of equals wins, and the smallest step comes first.
            let scored = upstream.alternatives.iter().rev().filter_map(|it| Some((self.worth(it, place, group)?, it)));
            Some((upstream, scored.max_by_key(|(worth, _)| *worth)?.1))
        });
        let (help, them) = (finding.help.take().unwrap_or_default(), if group.len() > 1 { "them" } else { "it" });
        if let Some((upstream, alternative)) = cure {
            finding.fix = alternative.fix.clone().or(finding.fix);
            let cure =
                format!("The policy of {} lacks {them}. Use {}, which grants {them}.", upstream.title, alternative.way);
            let help = if alternative.fix.is_some() { cure } else { format!("{cure} {help}") };
            return finding.at(upstream.span, format!("this brings in {}", upstream.title)).help(help);
        }
        match upstreams.find(|(place, upstream)| upstream.may_be_newer && grants(&identity[*place])) {
            Some((_, upstream)) => {
                finding.severity = finding.severity.max(Severity::Warning);
                finding.help(format!(
                    "{help} {} is the newest that rolefit knows, and a later one may allow {them}.",
                    upstream.title
                ))
            }
            None => finding.help(help),
        }
    }

    /// The managed policies that AWS tells users to attach, and that would allow the requests.
    pub(super) fn managed_cure(&self, group: &[Refusal<'_, 'a>]) -> Option<String> {
        let names = &self.installation.controller.facts().managed_policies;
        let unit = self.plan.unit(group.first()?.planned);
        let partition = unit.value("partition").map_or("aws".into(), |value| unit.bind(&value.texts[0]));
        let (mut left, mut wanted): (Vec<_>, Vec<_>) = (group.iter().collect(), Vec::new());
        for name in names.iter().map(String::as_str).filter(|_| !self.plan.policies.identity.is_empty()) {
            let (document, before) =
                (Document::new(managed_policy(&format!("arn:{partition}:iam::aws:policy/{name}"))?), left.len());
            left.retain(|refusal| !self.plan.would_allow(refusal.planned, 0, &document));
            wanted.extend((left.len() < before).then_some(name));
        }
        left.is_empty().then(|| format!("Attach AWS's {}.", quoted(wanted.into_iter())))
    }

    /// How good an alternative is, if it mends `group`. One that mends other findings too spares a second edit.
    fn worth(&self, alternative: &Alternative, place: usize, group: &[Refusal<'_, 'a>]) -> Option<(bool, usize)> {
        let allows = |planned| self.plan.would_allow(planned, place, &alternative.document);
        group.iter().all(|refusal| allows(refusal.planned)).then_some(())?;
        let needed = || self.plan.requests.iter().filter(|it| it.is_sent() && it.need.severity != Severity::Info);
        let allowed = needed().filter(|planned| allows(planned)).count();
        // Another controller's policy may happen to hold the action too.
        (2 * allowed > needed().count()).then_some((alternative.fix.is_some(), allowed))
    }
}
