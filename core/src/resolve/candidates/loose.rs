//! Policies that say nothing of their role, and when they stand in for those of a controller's.

use std::collections::BTreeSet;

use rolefit_iam::Truth;
use rolefit_model::{Policy, PolicyKind, Role, role_name};
use rolefit_read::paths::parent;
use rolefit_syntax::text::Span;
use rolefit_types::Evidence;

use super::{Candidate, Finder};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::policies::may_allow;
use crate::resolve::{AttachedPolicy, Installation, likeness};

impl<'a> Finder<'_, 'a> {
    pub(super) fn guess_at_policy(&self, place: Span) -> Premise {
        let (name, file) = (&self.installation.controller.name, self.detection.statements.path_of(place));
        let text = format!("rolefit guessed from its actions that the policy in `{file}` belongs to {name}.");
        let settle = "To confirm the guess, add what attaches the policy to the role, or name both files in the check.";
        Premise::new(Basis::GuessedLink, text, settle)
    }

    /// Lets the policies of no role stand in for those of a role that the inputs do not show.
    pub(super) fn with_loose(&self, mut candidate: Candidate<'a>) -> Candidate<'a> {
        let found = &mut candidate.policies;
        let is_whole = found.are_complete() && found.gaps.iter().all(|gap| may_allow(gap, "").is_some());
        if (is_whole && !found.identity.is_empty())
            || self.spec().is_some()
            || (self.role_use.has_keys && !self.installation.is_stated)
        {
            return candidate;
        }
        let may_be_attached = |policy: &&Policy| {
            // A policy that has a name of its own is not the one that an attachment names otherwise.
            let Some(name) = policy.name.as_ref().filter(|_| !found.gaps.is_empty()) else { return true };
            let mut wanted = found.gaps.iter().flat_map(|gap| &gap.mentions);
            wanted.any(|arn| rolefit_iam::equals(role_name(arn), name.str()) != Truth::False)
        };
        let mut loose: Vec<_> = self.detection.loose_policies().filter(may_be_attached).collect();
        let is_named_for_it = |policy: &&Policy| {
            policy.name.as_ref().is_some_and(|name| likeness::is_named_after(name.str(), &self.installation.controller))
        };
        let is_of_an_object = |policy: &&Policy| policy.kind == PolicyKind::Loose && policy.name.is_some();
        let is_picked = loose.iter().filter(|it| is_of_an_object(it)).any(is_named_for_it)
            && loose.extract_if(.., |it| is_of_an_object(&&**it) && !is_named_for_it(&&**it)).count() > 0;
        let is_alike = |policy: &Policy| {
            let is_named = self.installation.settings.is_named;
            (is_named || likeness::stays_within(&[&policy.document], &self.installation.controller))
                && self.resembles(&[&policy.document])
        };
        let is_word = |policy: &Policy| self.is_stated(policy.span);
        // In a walked folder, a policy that looks like nobody's goes with one beside it that looks like the controller's.
        let statements = self.detection.statements;
        let folder = |policy: &Policy| parent(&statements.path_of(policy.span)).to_owned();
        let folders: BTreeSet<_> =
            loose.iter().filter(|policy| is_alike(policy)).map(|policy| folder(policy)).collect();
        let is_anothers = |policy: &Policy| {
            let resembles = |it: &Installation<'_>| {
                likeness::resembles(&[&policy.document], &it.controller, None, &statements.catalog)
            };
            self.installations.iter().any(resembles)
                || likeness::recognise(&[&policy.document], &statements.catalog).is_some()
        };
        let is_taken = |policy: &&Policy| {
            let is_part = policy.kind == PolicyKind::Loose && folders.contains(&folder(policy));
            is_alike(policy)
                || (is_word(policy) && (statements.is_chosen(policy.span) || folders.is_empty()))
                || (is_part && !is_anothers(policy))
        };
        let are_declared = |policies: &[&Policy]| policies.iter().all(|policy| policy.kind != PolicyKind::Loose);
        let are_likely = |policies: &[&Policy]| {
            let documents: Vec<_> = policies.iter().map(|policy| &*policy.document).collect();
            policies.iter().any(|policy| is_word(policy)) || self.fits(&documents, are_declared(policies))
        };
        let mut taken: Vec<_> = loose.into_iter().filter(is_taken).collect();
        // What only lies beside its policy does not hide that.
        if !are_likely(&taken) {
            taken.retain(|policy| is_alike(policy) && self.fits(&[&policy.document], true));
        }
        let Some(first) = taken.first().filter(|_| are_likely(&taken)) else { return candidate };

        let is_unattached = found.role.is_some_and(Role::is_in_source) && found.gaps.is_empty() && are_declared(&taken);
        if found.gaps.len() <= taken.len() {
            found.gaps.retain(|gap| may_allow(gap, "").is_some());
        }
        found.identity.extend(taken.iter().copied().map(AttachedPolicy::from));
        candidate.has_loose = true;
        candidate.evidence = candidate.evidence.max(Evidence::Stated);
        if let Some(role) = candidate.policies.role.filter(|_| is_unattached) {
            let text = format!("Nothing in the inputs attaches the policy to the role `{}`.", role.name());
            let settle = "Attach the policy to the role, or add the file that does.";
            return candidate.guessed(Premise::new(Basis::GuessedLink, text, settle).at(first.span));
        }
        if !is_picked && taken.iter().any(|policy| is_word(policy)) {
            candidate
        } else {
            candidate.guessed(self.guess_at_policy(first.span))
        }
    }
}
