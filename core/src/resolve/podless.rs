//! Controllers whose pods are deployed from somewhere else, and that only a role or a service account shows.

use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Inventory, NameIndex, Policy, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::credentials::hop::{EC2, Hop};
use super::credentials::path::CredentialPath;
use super::credentials::service_account::{ServiceAccount, implied};
use super::credentials::{declared_service_accounts, is_for_pods, is_same_role, token, trusts_service};
use super::detect::Detection;
use super::{ClusterFacts, KnownRole, RolePolicies, likeness};
use crate::diagnostic::{Basis, Premise};

/// Each role that the inputs give a service account, or that trusts pods, whatever the workload.
pub fn known_roles(inventory: &Inventory, stated: &ClusterFacts) -> Vec<KnownRole> {
    let of_associations = inventory.associations.iter().map(|it| CredentialPath::of_association(it, stated));
    let annotated = declared_service_accounts(inventory).into_iter().filter(|it| it.role.is_some());
    let annotated = annotated.filter(|account| account.association(inventory).is_none());
    let bound =
        of_associations.chain(annotated.map(|account| CredentialPath::of_service_account(&account, inventory, stated)));
    let mut known: Vec<_> = bound.filter_map(KnownRole::of).collect();
    let mut by_role = NameIndex::default();
    for (position, hop) in known.iter().enumerate().filter_map(|(at, it)| Some((at, it.path.hops.first()?))) {
        by_role.add(role_name(hop.role.str()), None, position);
    }
    for role in inventory.roles.iter().filter(|role| is_for_pods(role)) {
        let is_its = |it: &&KnownRole| it.path.hops.first().is_some_and(|hop| role.is_named_by(hop.role.str()));
        let names = role.aliases.iter().map(|alias| alias.as_str()).chain([role.name()]);
        let namesakes = names.flat_map(|name| by_role.get(name, None)).filter_map(|position| known.get(position));
        let users: Vec<_> = namesakes.filter(is_its).filter_map(|it| it.path.service_account.clone()).collect();
        let mut trusted = trusted_service_accounts(role);
        if users.is_empty() && trusted.is_empty() {
            known.push(KnownRole { path: CredentialPath::default(), role: role.arn(), span: role.name.span });
        }
        trusted.retain(|it| {
            users.iter().all(|user| user.is(it.namespace.str(), it.name.str()) == rolefit_iam::Truth::False)
        });
        for account in trusted {
            // A manifest of it shows that it lacks the annotation, unless that has another role.
            let account = Some(account.clone().completed(inventory)).filter(|it| it.role.is_none()).unwrap_or(account);
            let hops = vec![Hop::by_token(&account, &implied(&role.arn(), role.name.span))];
            known.extend(KnownRole::of(CredentialPath {
                service_account: Some(account),
                hops,
                ..CredentialPath::default()
            }));
        }
    }
    known
}

/// The service accounts that a role's trust policy names.
pub fn trusted_service_accounts(role: &Role) -> Vec<ServiceAccount> {
    let statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements).filter(|it| it.allows);
    let mut accounts: Vec<ServiceAccount> = Vec::new();
    for subject in statements.flat_map(token::subjects) {
        let (Some((namespace, name)), place) = (token::split_subject(subject), subject.span()) else { continue };
        let value = |text| implied(text, place.unwrap_or(role.name.span));
        if !accounts.iter().any(|known| known.namespace.str() == namespace && known.name.str() == name) {
            accounts
                .push(ServiceAccount { is_seen: false, ..ServiceAccount::new(Some(&value(namespace)), value(name)) });
        }
    }
    accounts
}

impl KnownRole {
    fn of(path: CredentialPath<'static>) -> Option<Self> {
        let role = &path.hops.last()?.role;
        Some(Self { role: role.text()?.clone(), span: role.span, path })
    }

    pub fn account_name(&self) -> Option<&str> {
        self.path.service_account.as_ref().map(|account| account.name.str())
    }

    /// Whether its service account has the name that the controller's guide or chart gives it.
    pub fn is_of(&self, controller: &Controller) -> bool {
        let Some((name, usual)) = self.account_name().zip(controller.service_account.as_ref()) else { return false };
        if usual.is_exact {
            return self.path.service_account.as_ref().is_some_and(|it| it.is_likely(&usual.namespace, &usual.name));
        }
        let by_chart = usual.chart_name.replace("{fullname}", usual.chart_base.as_deref().unwrap_or(&controller.id));
        name == usual.name || name == by_chart
    }
}

impl<'a> Detection<'_, 'a> {
    /// The roles that are the controller's by their service account's name or by the caller's word.
    pub(super) fn declared_roles(&self, controller: &Controller) -> Vec<KnownRole> {
        let is_linked = |known: &KnownRole| {
            let mut links = self.links().filter(|link| link.controller.as_ref() == Some(&controller.id));
            links.any(|link| symbol::spell_out(role_name(&known.role)) == role_name(&link.role))
        };
        once_each(self.free_roles().filter(|known| known.is_of(controller) || is_linked(known)).cloned().collect())
    }

    /// The roles that only a name or a policy suggests, each with that reason.
    pub(super) fn suggested_roles(&self, controller: &Controller) -> Vec<(KnownRole, Premise)> {
        let Some(usual) = controller.service_account.as_ref().filter(|it| !it.is_exact) else { return Vec::new() };
        let is_taken = |known: &&KnownRole| {
            let same = self.known_roles().iter().filter(|other| is_same_role(Some(&other.role), Some(&known.role)));
            same.into_iter().any(|other| self.has_workload(other) || self.all().iter().any(|it| other.is_of(it)))
        };
        let is_open = |name: &str| symbol::occurs_in(name) || name.contains('*');
        let reason = |known: &KnownRole| match known.account_name() {
            Some(name) if is_sibling(name, controller) => None,
            Some(name) if likeness::is_named_after(name, controller) => Some("its service account's name"),
            Some(name) if !is_open(name) && self.tests_its_tag(known, controller) => {
                Some("the tag that its policy tests")
            }
            // Otherwise a role for one named workload is never taken for another's.
            Some(name) if !is_open(name) && !is_in_its_namespace(known, &usual.namespace, controller) => None,
            _ if likeness::is_named_after(role_name(&known.role), controller) => Some("its name"),
            Some(name) if !is_open(name) => None,
            _ => self.has_its_policy(known, controller).then_some("its policy"),
        };
        let suggested = self.free_roles().filter(|known| reason(known).is_some() && !is_taken(known));
        let guess = |known: KnownRole| {
            let (role, name) = (role_name(&known.role), &controller.name);
            let text = format!("rolefit guessed from {} that the role `{role}` belongs to {name}.", reason(&known)?);
            let premise = Premise::new(Basis::GuessedLink, text, settle(role, controller)).at(known.span);
            Some((known, premise))
        };
        once_each(suggested.cloned().collect()).into_iter().filter_map(guess).collect()
    }

    /// A policy that is named after the controller and looks like its own, and that a node role has, or no role.
    pub(super) fn suggested_policies(&self, controller: &Controller) -> Vec<(Option<KnownRole>, Premise)> {
        let inventory = self.inventory;
        let is_its = |policy: &&Policy| {
            let documents = [&*policy.document];
            policy.name.as_ref().is_some_and(|name| likeness::is_named_after(name.str(), controller))
                && policy.document.upstream.is_none()
                && likeness::has_its_services(&documents, controller)
                && likeness::has_its_mark(&documents, controller)
        };
        let mut found = Vec::new();
        for policy in inventory.policies.iter().filter(|_| controller.service_account.is_some()).filter(is_its) {
            let name = policy.name.as_ref().map_or("", Value::str);
            let text =
                format!("rolefit guessed from its name that the policy `{name}` belongs to {}.", controller.name);
            let settle = "To confirm the guess, add the controller's Helm values or manifests.";
            let guess = Premise::new(Basis::GuessedLink, text, settle).at(policy.span);
            let has_it = |role: &&Role| {
                let mut attached = RolePolicies::of_role(inventory, &role.arn()).identity.into_iter();
                attached.any(|it| Rc::ptr_eq(&it.document, &policy.document))
            };
            for role in inventory.roles.iter().filter(|role| trusts_service(role, EC2)).filter(has_it) {
                let known = KnownRole { path: CredentialPath::default(), role: role.arn(), span: role.name.span };
                found.push((Some(known), guess.clone()));
            }
            let is_loose = self.loose_policies().any(|loose| std::ptr::eq(loose, policy));
            found.extend((is_loose && found.is_empty()).then_some((None, guess)));
        }
        found
    }

    fn free_roles(&self) -> impl Iterator<Item = &KnownRole> {
        let is_free = |known: &&KnownRole| {
            known.path.binding.is_some()
                || !self.roles_used_elsewhere.contains(&role_name(&known.role).to_ascii_lowercase())
        };
        self.known_roles().iter().filter(is_free)
    }

    /// Whether the inputs show the pod that runs as its service account, which is then known by its image.
    pub(super) fn has_workload(&self, known: &KnownRole) -> bool {
        let Some(account) = &known.path.service_account else { return false };
        let mut running = self.inventory.objects.iter().filter_map(ServiceAccount::of_workload);
        running.any(|theirs| theirs.is_likely(account.namespace.str(), account.name.str()))
    }

    fn tests_its_tag(&self, known: &KnownRole, controller: &Controller) -> bool {
        self.has_its_policy(known, controller)
            && likeness::tests_its_tag(&RolePolicies::of_role(self.inventory, &known.role).documents(), controller)
    }

    fn has_its_policy(&self, known: &KnownRole, controller: &Controller) -> bool {
        let mut recognised = self.recognised.borrow_mut();
        let owner = recognised.entry(known.role.to_string()).or_insert_with(|| {
            let policies = RolePolicies::of_role(self.inventory, &known.role);
            Some(likeness::recognise(&policies.documents(), &self.statements.catalog)?.id.clone())
        });
        owner.as_ref() == Some(&controller.id)
    }
}

/// Another service account of the controller's chart, whose pods call no AWS API.
fn is_sibling(name: &str, controller: &Controller) -> bool {
    likeness::is_named_after(name, controller) && controller.credentials().idle_service_account.as_deref() == Some(name)
}

fn is_in_its_namespace(known: &KnownRole, usual: &str, controller: &Controller) -> bool {
    let namespace = known.path.service_account.as_ref().map_or("", |account| account.namespace.str());
    namespace == usual && likeness::is_named_after(namespace, controller)
}

/// How to settle a guess at a controller's role.
pub fn settle(role: &str, controller: &Controller) -> String {
    let link = format!(r#"{{ "controller": "{}", "role": "{role}" }}"#, controller.id);
    format!("To confirm the guess, add the files that give the pod its role, or `{link}` to `links` in `rolefit.json`.")
}

/// A role that trusts several service accounts is checked once.
fn once_each(all: Vec<KnownRole>) -> Vec<KnownRole> {
    let mut kept: Vec<KnownRole> = Vec::new();
    for known in all {
        let first = |it: &KnownRole| it.path.hops.first().map(|hop| &hop.role).and_then(Value::text).cloned();
        let is_same = |other: &KnownRole| {
            is_same_role(Some(&other.role), Some(&known.role))
                || is_same_role(first(other).as_deref(), Some(&known.role))
        };
        if !kept.iter().any(is_same) {
            kept.push(known);
        }
    }
    kept
}
