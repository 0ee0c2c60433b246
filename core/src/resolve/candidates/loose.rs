//! Policies that belong to no role, and when they stand in for those of a controller's role.

use std::collections::BTreeSet;

use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::Controller;
use rolefit_model::{Gap, Policy, PolicyKind, Role, role_name};
use rolefit_read::paths::parent;
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;
use rolefit_types::Evidence;

use super::{Candidate, CandidateSearch, nodes};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::policies::is_aws_managed;
use crate::resolve::{AttachedPolicy, likeness};

/// Lets the policies of no role stand in for those of the candidate that the inputs do not show.
pub fn add_policies<'a>(search: &CandidateSearch<'_, 'a>, mut candidate: Candidate<'a>) -> Candidate<'a> {
    let CandidateSearch { detection, installation, role_use, .. } = search;
    let own = &mut candidate.policies;
    let lacks_none = own.are_complete() && !own.identity.is_empty() && own.gaps.iter().all(is_aws_managed);
    if lacks_none || role_use.spec.is_some() || (role_use.has_keys && !installation.is_stated) {
        return candidate;
    }
    let mut loose: Vec<_> = detection.loose_policies().filter(|policy| may_fill(policy, &own.gaps)).collect();
    // A pod that lacks no role gives no reason to take a policy for its own because of the actions alone.
    if own.name.is_none() && !installation.settings.is_named && nodes::is_usual_for_pod(search) {
        let is_named_after_it = |name: &Value| likeness::is_named_after(name.str(), &installation.controller);
        loose.retain(|policy| search.is_stated(policy.span) || policy.name.as_ref().is_some_and(is_named_after_it));
    }
    let is_picked_by_name = drop_objects_of_others(&mut loose, &installation.controller);
    let taken = select(search, loose);
    let Some(first) = taken.first() else { return candidate };

    let unattached_to =
        own.role.filter(|role| Role::is_in_source(role) && own.gaps.is_empty() && are_resources(&taken));
    // Each policy can stand in for only one that is missing.
    if own.gaps.len() <= taken.len() {
        own.gaps.retain(is_aws_managed);
    }
    own.identity.extend(taken.iter().copied().map(AttachedPolicy::from));
    candidate.has_loose_policies = true;
    candidate.evidence = candidate.evidence.max(Evidence::Stated);
    if let Some(role) = unattached_to {
        let text = format!("Nothing in the inputs attaches the policy to the role `{}`.", role.name());
        let settle = "Attach the policy to the role, or add the file that does.";
        candidate.guessed(Premise::new(Basis::GuessedLink, text, settle).at(first.span))
    } else if !is_picked_by_name && taken.iter().any(|policy| search.is_stated(policy.span)) {
        candidate
    } else {
        candidate.guessed(guess_from_actions(search, first.span))
    }
}

pub fn guess_from_actions(search: &CandidateSearch<'_, '_>, policy: Span) -> Premise {
    let (name, file) = (&search.installation.controller.name, search.detection.options.path_of(policy));
    let text = format!("rolefit guessed from its actions that the policy in `{file}` belongs to {name}.");
    let settle = "To confirm the guess, add what attaches the policy to the role, or name both files in the check.";
    Premise::new(Basis::GuessedLink, text, settle)
}

/// A policy that has a name of its own is not the one that an attachment names otherwise.
fn may_fill(policy: &Policy, gaps: &[Gap]) -> bool {
    let Some(name) = policy.name.as_ref().filter(|_| !gaps.is_empty()) else { return true };
    gaps.iter().flat_map(|gap| &gap.mentions).any(|arn| equals(role_name(arn), name.str()) != Truth::False)
}

/// Where Kubernetes objects hold policies and one is named after the controller, drops the others. True if it drops any.
fn drop_objects_of_others(policies: &mut Vec<&Policy>, controller: &Controller) -> bool {
    let is_named_after_it = |policy: &Policy| {
        let name = policy.name.as_ref().filter(|_| policy.kind == PolicyKind::Loose)?;
        Some(likeness::is_named_after(name.str(), controller))
    };
    let before = policies.len();
    if policies.iter().any(|policy| is_named_after_it(policy) == Some(true)) {
        policies.retain(|policy| is_named_after_it(policy) != Some(false));
    }
    policies.len() < before
}

/// Whether all are declared as resources, and none is a document by itself.
fn are_resources(policies: &[&Policy]) -> bool {
    policies.iter().all(|policy| policy.kind != PolicyKind::Loose)
}

/// The policies that the caller states to be the controller's, or that look like its own.
fn select<'a>(search: &CandidateSearch<'_, 'a>, loose: Vec<&'a Policy>) -> Vec<&'a Policy> {
    let options = search.detection.options;
    let installation = search.installation;
    let is_alike = |policy: &Policy| {
        (installation.settings.is_named || likeness::stays_within(&[&policy.document], &installation.controller))
            && search.resembles(&[&policy.document])
    };
    let loose: Vec<_> = loose.into_iter().map(|policy| (policy, is_alike(policy))).collect();
    let alike = || loose.iter().filter(|(_, is_alike)| *is_alike).map(|(policy, _)| *policy);

    // A policy may come in parts. In a walked folder, one that looks like nobody's goes with an alike one beside it.
    let folder = |policy: &Policy| parent(&options.path_of(policy.span)).to_owned();
    let folders: BTreeSet<_> = alike().map(folder).collect();
    let is_part = |policy: &Policy| {
        policy.kind == PolicyKind::Loose && folders.contains(&folder(policy)) && !looks_like_any(search, policy)
    };
    let is_stated = |it: &Policy| search.is_stated(it.span) && (options.is_chosen(it.span) || folders.is_empty());
    let taken = loose.iter().filter(|(policy, is_alike)| *is_alike || is_stated(policy) || is_part(policy));
    let taken: Vec<_> = taken.map(|(policy, _)| *policy).collect();

    let are_likely = |policies: &[&Policy]| {
        let documents: Vec<_> = policies.iter().map(|policy| &*policy.document).collect();
        policies.iter().any(|policy| search.is_stated(policy.span)) || search.fits(&documents, are_resources(policies))
    };
    if taken.is_empty() || are_likely(&taken) {
        return taken;
    }
    // Unrelated policies in the same folder must not hide the controller's.
    let by_themselves: Vec<_> = alike().filter(|policy| search.fits(&[&policy.document], true)).collect();
    if are_likely(&by_themselves) { by_themselves } else { Vec::new() }
}

/// Whether a policy looks like that of some controller, installed or not.
fn looks_like_any(search: &CandidateSearch<'_, '_>, policy: &Policy) -> bool {
    let catalog = &search.detection.options.catalog;
    let documents = [&*policy.document];
    search.installations.iter().any(|it| likeness::resembles(&documents, &it.controller, None, catalog))
        || likeness::recognise(&documents, catalog).is_some()
}
