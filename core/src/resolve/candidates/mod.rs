//! Whose policies a controller's requests are held against, and how that is known.
//!
//! A candidate is the role that a link leads to, a role whose trust could admit the pod, the policies of no role
//! together, or a node role. Several are never settled here: each is judged.

mod handed;
mod loose;
mod nodes;
mod pool;
mod roles;

use std::collections::BTreeSet;

use rolefit_iam::{Truth, like};
use rolefit_model::{Document, Gap, Inventory, MayGrant, NodeKind, PolicyKind, Role, role_name};
use rolefit_read::paths::parent;
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::Evidence;

pub use self::nodes::worker_roles;
pub use self::pool::{documents, has_candidates, loose_documents, loose_policies};
use self::pool::{is_for_nodes, reference};
use super::credentials::RoleUse;
use super::credentials::service_account::ServiceAccount;
use super::podless::trusted_service_accounts;
use super::policies::{managed, may_allow};
use super::{AttachedPolicy, Detection, Installation, RolePolicies, likeness};
use crate::diagnostic::Premise;

#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub policies: RolePolicies<'a>,
    pub evidence: Evidence,
    /// Why it was taken, where that is a guess.
    pub guess: Option<Premise>,
    /// The pod has no role of its own, and this is that of nodes that it can run on.
    pub is_of_node: bool,
    /// Some of the policies are of no role, and stand in for this one's.
    pub has_loose: bool,
}

/// A search for one role of one installation.
pub struct Finder<'f, 'a> {
    pub detection: &'f Detection<'f, 'a>,
    pub installation: &'f Installation<'a>,
    pub installations: &'f [Installation<'a>],
    pub role_use: &'f RoleUse,
}

impl<'a> Candidate<'a> {
    fn new(policies: RolePolicies<'a>, evidence: Evidence) -> Self {
        Self { policies, evidence, guess: None, is_of_node: false, has_loose: false }
    }

    fn guessed(self, guess: Premise) -> Self {
        Self { evidence: Evidence::Guessed, guess: self.guess.or(Some(guess)), ..self }
    }
}

impl<'a> Finder<'_, 'a> {
    /// At least one, which has no policies where nothing in the inputs may be the controller's.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        let inventory = self.inventory();
        let linked = self.role_use.role.as_ref().map(|name| RolePolicies::of_role(inventory, name));
        let is_open = |it: &RolePolicies<'_>| {
            let is_unknown = it.name.as_ref().is_some_and(|name| name.part(role_name(name)).is_symbol());
            is_unknown && it.role.is_none() && it.identity.is_empty() && it.gaps.is_empty()
        };
        let mut found = match (linked.as_ref().and_then(|policies| self.with_handed(policies)), linked) {
            (Some(candidate), _) => vec![candidate],
            (_, Some(policies)) if !is_open(&policies) => {
                vec![self.with_loose(Candidate::new(policies, Evidence::Declared))]
            }
            _ => self.unlinked(),
        };
        if found.is_empty() {
            let policies = RolePolicies { name: self.role_use.role.clone(), ..RolePolicies::default() };
            found.push(Candidate::new(policies, Evidence::Declared));
        }
        found.into_iter().map(|candidate| self.completed(candidate)).collect()
    }

    fn inventory(&self) -> &'a Inventory {
        self.installation.inventory
    }

    fn spec(&self) -> Option<&str> {
        self.role_use.spec.as_deref()
    }

    fn resembles(&self, documents: &[&Document]) -> bool {
        likeness::resembles(documents, &self.installation.controller, self.spec(), &self.detection.statements.catalog)
    }

    /// As `resembles`, with the stricter test that holds where nobody named the controller.
    fn fits(&self, documents: &[&Document], is_of_a_role: bool) -> bool {
        let controller = &self.installation.controller;
        let is_plain = || {
            likeness::has_its_services(documents, controller)
                && (!is_of_a_role || likeness::has_its_mark(documents, controller))
        };
        self.resembles(documents) && (self.installation.settings.is_named || is_plain())
    }

    /// Whether the caller's word makes what stands at this place the controller's.
    fn is_stated(&self, place: Span) -> bool {
        let (statements, installation) = (self.detection.statements, self.installation);
        let is_beside = || parent(&statements.path_of(place)) == parent(&statements.path_of(installation.place()));
        match installation.settings.is_named {
            true => !installation.has_pod() || statements.is_chosen(place) || is_beside() || self.is_pinned(place),
            false => installation.is_stated && statements.is_chosen(place) && self.is_only_controller(),
        }
    }

    fn is_pinned(&self, place: Span) -> bool {
        let statements = self.detection.statements;
        let pin = self.installation.settings.pin.and_then(|index| statements.pins.get(index));
        pin.is_some_and(|it| {
            it.pin.paths.iter().any(|path| rolefit_read::paths::normalized(path) == statements.path_of(place))
        })
    }

    fn is_only_controller(&self) -> bool {
        let others = self.installations.iter().filter(|it| it.controller.id != self.installation.controller.id);
        others.into_iter().all(|other| !other.has_pod() && other.guess.is_none() && self.installation.guess.is_some())
    }

    fn unlinked(&self) -> Vec<Candidate<'a>> {
        let (inventory, account) = (self.inventory(), self.role_use.service_account.as_ref());
        let of_role =
            |name: &Text, evidence| self.with_loose(Candidate::new(RolePolicies::of_role(inventory, name), evidence));
        if self.spec().is_some() {
            let made =
                inventory.node_roles.iter().filter(|it| it.kind == NodeKind::Karpenter).filter_map(|it| it.role.text());
            let takes_them =
                self.installation.controller.facts().nodes.as_ref().is_some_and(|nodes| nodes.takes_aws_auth);
            let names: BTreeSet<_> = made.filter(|_| takes_them).map(|name| role_name(name)).collect();
            return names.into_iter().take(1).map(|name| of_role(&name.into(), Evidence::Declared)).collect();
        }
        if !self.role_use.has_keys {
            let trusts_it = |role: &&Role| account.is_some_and(|account| names(role, account));
            let trusting =
                inventory.roles.iter().filter(trusts_it).map(|role| of_role(&reference(role), Evidence::Declared));
            let stated = self.detection.links().filter(|link| self.is_linked(link));
            let mut sure: Vec<_> = stated.map(|link| of_role(&self.spelled(&link.role), Evidence::Stated)).collect();
            if sure.is_empty() {
                sure.extend(trusting);
            }
            if !sure.is_empty() {
                return sure;
            }
        }
        let mut found = self.possible_roles();
        let loose = self.with_loose(Candidate::new(RolePolicies::default(), Evidence::Stated));
        // Policies that stand in for a role's are no second candidate.
        if loose.has_loose && found.iter().all(|candidate| !candidate.has_loose) {
            let policies = RolePolicies { name: self.role_use.role.clone(), ..loose.policies };
            found.push(Candidate { policies, ..loose });
        }
        let mut found = self.narrowed(found);
        found.retain(|candidate| !self.role_use.has_keys || candidate.evidence == Evidence::Stated);
        // A role that is meant for the pod comes first, though it is not bound. Without one, the pod has its node's.
        let is_for_it =
            |it: &Candidate<'a>| it.evidence != Evidence::Guessed || !it.policies.role.is_some_and(is_for_nodes);
        let mut of_nodes = self.node_roles();
        // A node role that the caller states gives way only to the certainty that the pod has its node's.
        let is_sure = of_nodes.iter().all(|it| it.evidence != Evidence::Guessed);
        let gives_way = |it: &Candidate<'a>| is_sure && !it.has_loose && it.policies.role.is_some_and(is_for_nodes);
        if found.iter().any(|it| is_for_it(it) && !gives_way(it)) {
            of_nodes.clear();
        }
        found.retain(|it| is_for_it(it) || self.installation.settings.is_named);
        if of_nodes.is_empty() { found } else { of_nodes }
    }

    fn is_linked(&self, link: &rolefit_types::StatedLink) -> bool {
        let account = self.role_use.service_account.as_ref();
        let is_account = |it: &String| account.is_some_and(|own| *it == own.title() || it == own.name.str());
        link.controller.as_ref().is_none_or(|id| *id == self.installation.controller.id)
            && link.service_account.as_ref().map_or(link.controller.is_some(), is_account)
    }

    /// The role that the caller names as a report shows it, with its unknown parts spelled out.
    fn spelled(&self, name: &str) -> Text {
        let mut roles = self.inventory().roles.iter();
        roles.find(|role| symbol::spell_out(role.name()) == name).map_or_else(|| name.into(), reference)
    }

    fn completed(&self, mut candidate: Candidate<'a>) -> Candidate<'a> {
        let mut policies = candidate.policies.completed(self.inventory());
        let session = self.role_use.session_policy.iter().map(|document| AttachedPolicy {
            document: document.clone(),
            span: document.value.span,
            link: Span::NOWHERE,
            upstream_name: None,
        });
        policies.guardrails.session.extend(session);
        let needs = &self.installation.controller.facts().needs;
        policies.gaps.retain(|gap| needs.iter().any(|need| may_allow(gap, &need.action) != Some(false)));
        let is_word = policies.identity.iter().any(|policy| self.is_stated(policy.link.or(policy.span)));
        if !policies.are_complete() && !policies.identity.is_empty() && !candidate.has_loose && !is_word {
            let name = role_name(policies.name.as_deref().unwrap_or_default());
            let instead =
                "Add the output of `aws iam get-account-authorization-details --filter Role LocalManagedPolicy`.";
            policies.gaps.push(Gap::new(format!("the other policies of the role `{name}`"), instead, Span::NOWHERE));
        }
        if policies.role.is_some() && policies.gaps.is_empty() {
            self.add_strays(&mut policies);
        }
        candidate.policies = policies;
        candidate
    }

    /// A policy that goes to a role whose name is not known may go to this one.
    fn add_strays(&self, policies: &mut RolePolicies<'a>) {
        let inventory = self.inventory();
        let is_open = |role: &Text| {
            let is_made_elsewhere = symbol::name_of(role).is_none_or(|name| name.starts_with("${module."));
            !is_made_elsewhere && inventory.role(role).is_none()
        };
        let inline = inventory.policies.iter().filter_map(|policy| match &policy.kind {
            PolicyKind::Inline { role } if is_open(role) => Some((role, AttachedPolicy::from(policy))),
            _ => None,
        });
        let attachments = inventory.attachments.iter().filter(|attachment| is_open(&attachment.role));
        for (role, stray) in
            inline.chain(attachments.filter_map(|it| Some((&it.role, managed(inventory, &it.policy)?))))
        {
            let instead = "Give the value that names that role, or a plan.";
            let gap = Gap::new(format!("a policy that is attached to `{role}`"), instead, stray.link.or(stray.span));
            if self.resembles(&[&stray.document]) {
                policies.gaps.push(gap);
            } else if stray.document.compiled.statements.iter().any(|statement| !statement.allows) {
                policies.conditions.push(Gap { grants: MayGrant::NoOne, ..gap });
            }
        }
    }
}

/// Whether the role's trust policy has this service account's very name among its subjects.
fn names(role: &Role, account: &ServiceAccount) -> bool {
    trusted_service_accounts(role).iter().any(|theirs| {
        let is_in_namespace = like(theirs.namespace.str(), account.namespace.str()) != Truth::False;
        is_in_namespace && account.is_likely(account.namespace.str(), theirs.name.str())
    })
}
