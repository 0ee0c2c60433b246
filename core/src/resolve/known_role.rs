//! The roles that the inputs give to a service account, or that trust pods, whatever the workload.

use rolefit_iam::Truth;
use rolefit_model::catalog::Controller;
use rolefit_model::{Inventory, NameIndex, Role, role_name};
use rolefit_syntax::text::{Span, Text};

use super::ClusterFacts;
use super::credentials::hop::Hop;
use super::credentials::path::CredentialPath;
use super::credentials::service_account::ServiceAccount;
use super::credentials::{declared_service_accounts, is_for_pods, token, trust_statements};
use crate::resolve::tree::implied;

#[derive(Debug, Clone)]
pub struct KnownRole {
    /// Empty where nothing shows which service account has the role.
    pub path: CredentialPath<'static>,
    /// The role at the end of the path.
    pub role: Text,
    pub span: Span,
}

impl KnownRole {
    pub fn all(inventory: &Inventory, stated: &ClusterFacts) -> Vec<Self> {
        let associated = inventory.associations.iter().map(|it| CredentialPath::of_association(it, stated));
        let annotated = declared_service_accounts(inventory)
            .into_iter()
            .filter(|it| it.role.is_some() && it.association(inventory).is_none())
            .map(|it| CredentialPath::of_service_account(&it, inventory, stated));
        let mut bound: Vec<_> = associated.chain(annotated).filter_map(Self::at_end_of).collect();

        let mut by_first_role = NameIndex::default();
        for (position, known) in bound.iter().enumerate() {
            by_first_role.add(role_name(known.first_role()), None, position);
        }
        let mut unbound = Vec::new();
        for role in inventory.roles.iter().filter(|role| is_for_pods(role)) {
            let names = role.aliases.iter().map(Text::as_str).chain([role.name()]);
            let bindings = names.flat_map(|name| by_first_role.get(name, None)).filter_map(|at| bound.get(at));
            let bindings = bindings.filter(|known| role.is_named_by(known.first_role()));
            let users: Vec<_> = bindings.filter_map(|known| known.path.service_account.as_ref()).collect();
            unbound.extend(Self::by_trust(role, &users, inventory));
        }
        bound.append(&mut unbound);
        bound
    }

    /// One for each service account that the role trusts and that is not among its `users`.
    fn by_trust(role: &Role, users: &[&ServiceAccount], inventory: &Inventory) -> Vec<Self> {
        let mut trusted = trusted_service_accounts(role);
        if users.is_empty() && trusted.is_empty() {
            return vec![Self::without_path(role)];
        }
        trusted.retain(|it| users.iter().all(|user| user.is(it.namespace.str(), it.name.str()) == Truth::False));
        let path = |trusted: ServiceAccount| {
            // A manifest shows that the service account lacks the annotation, unless it has another role there.
            let service_account =
                Some(trusted.clone().completed(inventory)).filter(|it| it.role.is_none()).unwrap_or(trusted);
            let hops = vec![Hop::by_token(&service_account, &implied(&role.arn(), role.name.span))];
            CredentialPath { service_account: Some(service_account), hops, ..CredentialPath::default() }
        };
        trusted.into_iter().map(path).filter_map(Self::at_end_of).collect()
    }

    pub fn without_path(role: &Role) -> Self {
        Self { path: CredentialPath::default(), role: role.arn(), span: role.name.span }
    }

    fn at_end_of(path: CredentialPath<'static>) -> Option<Self> {
        let role = &path.hops.last()?.role;
        Some(Self { role: role.text()?.clone(), span: role.span, path })
    }

    /// The role that the pod gets first, which may go on to assume [`Self::role`].
    pub fn first_role(&self) -> &str {
        self.path.hops.first().map_or(&self.role, |hop| hop.role.str())
    }

    pub fn service_account_name(&self) -> Option<&str> {
        self.path.service_account.as_ref().map(|service_account| service_account.name.str())
    }

    /// Whether the service account has the name that the controller's guide or chart gives it.
    pub fn is_of(&self, controller: &Controller) -> bool {
        let (Some(own), Some(usual)) = (&self.path.service_account, &controller.service_account) else { return false };
        if usual.is_exact {
            return own.is_likely(&usual.namespace, &usual.name);
        }
        let by_chart = || usual.chart_name.replace("{fullname}", usual.chart_base.as_deref().unwrap_or(&controller.id));
        own.name.str() == usual.name || own.name.str() == by_chart()
    }
}

/// The service accounts that a role's trust policy names.
pub fn trusted_service_accounts(role: &Role) -> Vec<ServiceAccount> {
    let mut found: Vec<ServiceAccount> = Vec::new();
    for subject in trust_statements(role).filter(|statement| statement.allows).flat_map(token::subjects) {
        let Some((namespace, name)) = token::split_subject(subject) else { continue };
        let value = |text| implied(text, subject.span().unwrap_or(role.name.span));
        if !found.iter().any(|known| known.namespace.str() == namespace && known.name.str() == name) {
            found.push(ServiceAccount { is_seen: false, ..ServiceAccount::new(Some(&value(namespace)), value(name)) });
        }
    }
    found
}
