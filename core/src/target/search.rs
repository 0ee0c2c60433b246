//! Whose policies are judged: those of the linked role, or else of the role or the loose policies that fit best.

use std::cell::Cell;

use super::fit::Fit;
use super::mentions::MentionsByName;
use super::policies::is_same_policy;
use super::{Certainty, Held, Installation, RolePolicies, Subject, is_discovered};
use crate::chain::hop::POD_IDENTITY;
use crate::chain::token;
use rolefit_iam as iam;
use rolefit_model::{Gap, MayGrant, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, symbol};

/// Finding a policy's name takes a search of them all.
const MOST_COMPARED: usize = 100;

pub(super) struct Search<'s, 'a> {
    pub subject: &'s Subject<'a>,
    pub installation: &'s Installation<'a>,
    /// The role in question, where it is not the controller's own.
    pub spec: Option<&'s str>,
    /// A loose policy that was taken to be another's, though it has what this controller's own lack.
    pub passed_over: Cell<Option<Span>>,
}

impl<'a> Search<'_, 'a> {
    fn fit(&self, policies: &[Held]) -> Fit {
        let documents: Vec<_> = policies.iter().map(|held| &*held.document).collect();
        Fit::of(&documents, self.installation.controller.facts(), self.spec)
    }

    fn is_named(&self) -> bool {
        self.installation.certainty == Certainty::Named && self.spec.is_none()
    }

    /// The policies that belong to no role and may be this controller's.
    fn loose(&self) -> Vec<Held> {
        let inventory = self.subject.inventory;
        let is_used = |arn: &str| {
            let boundaries = inventory.roles.iter().filter_map(|role| role.boundary.as_ref());
            let mut uses = inventory.attachments.iter().map(|attachment| &attachment.policy).chain(boundaries);
            uses.any(|used| used.as_str().is_some_and(|used| is_same_policy(used, arn)))
        };
        let is_loose = |policy: &&Policy| match &policy.kind {
            PolicyKind::Managed { arn } => !is_used(arn),
            kind => *kind == PolicyKind::Loose,
        };
        let mut loose: Vec<Held> = inventory.policies.iter().filter(is_loose).map(Held::from).collect();
        let is_alone = self.spec.is_none() && self.subject.installations.len() == 1;
        let is_chosen = |held: &Held| is_alone && !is_discovered(self.subject.sources, held.span);
        let takes_all = self.is_named() && loose.iter().all(is_chosen);
        loose.retain(|held| takes_all || is_chosen(held) || self.fit(std::slice::from_ref(held)).used >= 50);
        if self.spec.is_none() && loose.len() <= MOST_COMPARED {
            self.drop_those_of_others(&mut loose);
        }
        if takes_all {
            return loose;
        }
        let covered = self.fit(&loose).covered;
        if self.is_named() || covered >= if loose.iter().all(is_chosen) { 25 } else { 50 } { loose } else { Vec::new() }
    }

    /// A policy with grants that this controller never uses is another's if a second controller uses them all, or if
    /// its object stands beside one that is named after this controller.
    fn drop_those_of_others(&self, loose: &mut Vec<Held>) {
        if loose.len() < 2 && self.subject.installations.len() < 2 {
            return;
        }
        let is_named_for_it = |held: &Held| {
            let policy = self
                .subject
                .inventory
                .policies
                .iter()
                .find(|it| it.span == held.span && it.kind == PolicyKind::Loose)?;
            Some(policy.name.as_ref()?.str().contains(&self.installation.controller.id))
        };
        let has_own_object = loose.iter().any(|held| is_named_for_it(held) == Some(true));
        let is_anothers = |held: &mut Held| {
            let uses_all = |it: &Installation<'_>| Fit::of(&[&held.document], it.controller.facts(), None).used == 100;
            let is_in_other_object = has_own_object && is_named_for_it(held) == Some(false);
            !uses_all(self.installation) && (is_in_other_object || self.subject.installations.iter().any(uses_all))
        };
        let others: Vec<_> = loose.extract_if(.., is_anothers).collect();
        let adds = |other: &&Held| {
            self.fit(&[&loose[..], std::slice::from_ref(other)].concat()).covered > self.fit(loose).covered
        };
        self.passed_over.set(others.iter().find(adds).map(|other| other.span));
    }

    pub fn gap(&self) -> Option<Gap> {
        self.passed_over.get().map(|span| Gap {
            what: "the role of a policy that looks like another controller's".into(),
            instead: "Add what ties each policy to its role.".into(),
            span,
            grants: MayGrant::NoOne,
            ..Gap::default()
        })
    }

    /// Where nothing is known of the role's name, a declared role for pods comes before a policy that lies in the folder.
    pub fn linked(&self, name: &Text) -> RolePolicies<'a> {
        let found = self.complete(RolePolicies::of_role(self.subject.inventory, name));
        let is_found = |held: &Held| self.subject.sources.input(held.span.input).is_some_and(|it| it.discovered);
        let is_guess = name.part(role_name(name)).is_symbol()
            && found.role.is_none()
            && found.is_assumed
            && found.identity.iter().all(is_found);
        is_guess.then(|| self.best_fit()).filter(|best| best.role.is_some_and(is_for_pods)).unwrap_or(found)
    }

    /// Lets loose policies stand in for those of a role that the inputs do not show.
    fn complete(&self, mut found: RolePolicies<'a>) -> RolePolicies<'a> {
        let is_whole = found.role.is_some_and(|role| role.has_all_policies);
        if is_whole && found.gaps.is_empty() && !found.identity.is_empty() {
            return found;
        }
        let mut loose = self.loose();
        let declared =
            |held: &Held| self.subject.inventory.policies.iter().find(|it| it.span == held.span && it.name.is_some());
        if !found.gaps.is_empty() {
            // A policy that has a name of its own is not the one that an attachment names otherwise.
            loose.retain(|held| declared(held).is_none_or(|policy| self.may_be_attached(policy, &found)));
            if loose.iter().any(|held| declared(held).is_some()) {
                let doubt = |held: &Held| Gap { grants: MayGrant::Decides(held.span), ..found.gaps[0].clone() };
                found.doubts = loose.iter().map(doubt).collect();
            } else if loose.len() >= found.gaps.len() {
                found.gaps.clear();
            }
        } else if let Some(role) = found.role.filter(|role| found.identity.is_empty() && role.is_in_source()) {
            let is_beside = |held: &Held| declared(held).is_some() || held.span.input == role.declaration.span.input;
            found.unattached = loose.first().filter(|_| loose.iter().all(is_beside)).map(|held| held.span);
        }
        found.is_assumed |= !loose.is_empty();
        // A few extra statements on a role that is made elsewhere say nothing of its main policy.
        if !is_whole && loose.is_empty() && !found.identity.is_empty() && self.fit(&found.identity).covered < 50 {
            let name = role_name(found.name.as_deref().unwrap_or_default());
            found.gaps.push(Gap {
                what: format!("the other policies of the role `{name}`"),
                instead:
                    "Add the output of `aws iam get-account-authorization-details --filter Role LocalManagedPolicy`."
                        .into(),
                span: Span::NOWHERE,
                grants: MayGrant::NoOne,
                ..Gap::default()
            });
        }
        found.identity.extend(loose);
        found
    }

    /// A second role that is as plainly the controller's, as in a root with two clusters.
    fn rival(&self, fit: Fit, other: &RolePolicies<'a>) -> Option<Gap> {
        let (name, controller) = (role_name(other.name.as_deref()?), &self.installation.controller);
        let is_named_for_it = self.spec.is_none() && name.contains(&controller.id) && fit.used >= 50;
        (is_named_for_it || fit.is_unmistakable()).then(|| Gap {
            what: format!("which role {} runs under: `{name}` fits too, and was not checked", controller.name),
            ..unknown_link(&controller.name, name)
        })
    }

    fn may_be_attached(&self, policy: &Policy, found: &RolePolicies<'a>) -> bool {
        let name = policy.name.as_ref().map_or("", Value::str);
        let mut open = self
            .subject
            .inventory
            .attachments
            .iter()
            .filter(|it| found.gaps.iter().any(|gap| gap.span == it.policy.span));
        open.any(|attachment| iam::equals(role_name(attachment.policy.str()), name) != iam::Truth::False)
    }

    pub fn best_fit(&self) -> RolePolicies<'a> {
        let inventory = self.subject.inventory;
        let reference = |role: &Role| if symbol::occurs_in(role.path()) { role.name().into() } else { role.arn() };
        let mut names: Vec<Text> = inventory.roles.iter().map(reference).collect();
        let inline = inventory.policies.iter().filter_map(|policy| match &policy.kind {
            PolicyKind::Inline { role } => Some(role),
            _ => None,
        });
        let mut mentions = MentionsByName::new(inventory);
        for name in inline.chain(inventory.attachments.iter().map(|attachment| &attachment.role)) {
            if mentions.of(name).role(name).is_none() && !names.contains(name) {
                names.push(name.clone());
            }
        }
        let loose = RolePolicies { identity: self.loose(), is_assumed: true, ..RolePolicies::default() };
        // A controller that needs no role of its own may run under the node's, which is mostly for other things.
        let may_use_node =
            self.installation.controller.service_account.as_ref().is_some_and(|account| account.is_role_optional);
        let is_only = self.is_named() && names.len() == 1 && loose.identity.is_empty();
        let roles = names
            .iter()
            .map(|name| RolePolicies::mentioned(inventory, mentions.of(name), name))
            .map(|role| (self.fit(&role.identity), role));
        let fitting = roles.filter(|(fit, role)| {
            fit.is_likely()
                || (may_use_node && fit.covered >= 80)
                || (self.is_named() && fit.covered > 0)
                || (is_only && !role.identity.is_empty())
        });
        let mut fitting: Vec<_> = fitting.collect();
        let best = (0..fitting.len()).max_by_key(|index| fitting[*index].0.score());
        match best.map(|index| fitting.swap_remove(index)) {
            Some((fit, role)) if loose.identity.is_empty() || fit.score() >= self.fit(&loose.identity).score() => {
                let mut found = self.complete(RolePolicies { is_assumed: true, ..role });
                if self.installation.certainty != Certainty::Named && !fit.is_unmistakable() && names.len() > 1 {
                    found.gaps.push(unknown_link(
                        &self.installation.controller.name,
                        found.name.as_deref().unwrap_or_default(),
                    ));
                }
                found.doubts.extend(fitting.iter().find_map(|(fit, other)| self.rival(*fit, other)));
                found
            }
            _ => loose,
        }
    }
}

fn is_for_pods(role: &Role) -> bool {
    let mut statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements);
    statements
        .any(|it| it.principals.iter().any(|who| who.name == POD_IDENTITY) || token::subjects(it).next().is_some())
}

fn unknown_link(controller: &str, guess: &str) -> Gap {
    Gap {
        what: format!("the role of {controller}, if that is not `{}`", role_name(guess)),
        instead: "Add the service account's annotation or the association that gives it its role.".into(),
        span: Span::NOWHERE,
        grants: MayGrant::NoOne,
        ..Gap::default()
    }
}
