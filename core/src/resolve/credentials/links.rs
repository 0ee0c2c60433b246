//! A credential path as the report draws it: each link OK, broken or not seen.

use rolefit_iam::{Failure, Part};
use rolefit_model::{Inventory, role_name};
use rolefit_syntax::text::{Span, shell_word};
use rolefit_types::{Evidence, LinkKind, LinkState};

use super::hop::{Caller, Hop};
use super::path::CredentialPath;
use super::service_account::ServiceAccount;
use super::trust::{TrustDecision, TrustDenial};
use crate::resolve::{ClusterFacts, Installation};

#[derive(Debug, Clone)]
pub struct Link {
    pub kind: LinkKind,
    pub name: String,
    pub state: LinkState,
    pub evidence: Evidence,
    pub note: Option<String>,
    pub span: Span,
}

impl Link {
    pub fn ok(kind: LinkKind, name: &str, span: Span) -> Self {
        Self { kind, name: name.into(), state: LinkState::Sound, evidence: Evidence::Declared, note: None, span }
    }

    pub fn not_seen(self, note: String) -> Self {
        Self { state: LinkState::NotSeen, note: Some(note), ..self }
    }

    pub fn is_verified_role(&self) -> bool {
        self.kind == LinkKind::Role && self.state == LinkState::Sound
    }

    pub fn broken(self, note: String) -> Self {
        Self { state: LinkState::Broken, note: Some(note), ..self }
    }
}

pub fn of_path(
    path: &CredentialPath<'_>,
    owner: Option<&Installation<'_>>,
    inventory: &Inventory,
    stated: &ClusterFacts,
) -> Vec<Link> {
    let mut links = Vec::new();
    if let Some(service_account) = &path.service_account {
        if let Some(owner) = owner {
            let pod = Link::ok(LinkKind::Pod, &owner.controller.id, owner.place());
            let how = "Add its Helm values, or the output of `kubectl get deployment -A -o yaml`.";
            links.push(if owner.has_pod() { pod } else { pod.not_seen(how.into()) });
        }
        let link = Link::ok(LinkKind::ServiceAccount, &service_account.title(), service_account.name.span);
        links.push(if service_account.is_seen { link } else { link.not_seen(how_to_see(service_account)) });
        links.push(binding(path, service_account));
    }
    links.extend(path.hops.iter().flat_map(|hop| of_hop(hop, inventory, stated)));
    links
}

fn how_to_see(service_account: &ServiceAccount) -> String {
    let name = service_account.name.text().and_then(|name| name.literal()).unwrap_or("NAME");
    let namespace = service_account.namespace.text().and_then(|namespace| namespace.literal()).unwrap_or("NAMESPACE");
    format!("Add the output of `kubectl get serviceaccount {} -n {} -o yaml`.", shell_word(name), shell_word(namespace))
}

fn binding(path: &CredentialPath<'_>, service_account: &ServiceAccount) -> Link {
    if let Some((name, first)) = path.binding.zip(path.hops.first()) {
        return Link::ok(LinkKind::Binding, name, first.role.span);
    }
    let note = match service_account.annotations {
        Some(_) => "The service account has no role annotation. If it has an association, add the output of \
                    `aws eks describe-pod-identity-association`."
            .into(),
        None => how_to_see(service_account),
    };
    Link::ok(LinkKind::Binding, "annotation or association", service_account.name.span).not_seen(note)
}

/// The link for the role's trust policy, and the link for the role.
pub fn of_hop(hop: &Hop, inventory: &Inventory, stated: &ClusterFacts) -> [Link; 2] {
    let name = role_name(hop.role.str());
    let caller = match &hop.caller {
        Caller::Token(_) => "trust in the cluster's OIDC provider".into(),
        Caller::PodIdentity => "trust in EKS Pod Identity".into(),
        Caller::Service { name, .. } => format!("trust in {name}"),
        Caller::Role(caller) => format!("trust in {}", role_name(caller.str())),
        Caller::Node => "trust in the node's role".into(),
        Caller::Unknown => "trust in the caller".to_owned(),
    };
    let get_role = || format!("Add the output of `aws iam get-role --role-name {}`.", shell_word(name));
    let evaluation = hop.evaluate(inventory, stated);
    let trust =
        Link::ok(LinkKind::Trust, &caller, evaluation.as_ref().map(|it| it.trust.value.span).unwrap_or_default());
    let trust = match evaluation.map(|evaluation| evaluation.decision) {
        None => trust.not_seen(get_role()),
        Some(TrustDecision::Allowed) => trust,
        Some(TrustDecision::Undecided(parts)) => trust.not_seen(undecided_note(&parts)),
        Some(TrustDecision::Denied(denial)) => trust.broken(denial_note(&denial)),
    };
    let role = match inventory.role(hop.role.str()) {
        Some(role) => Link::ok(LinkKind::Role, name, role.name.span),
        None => Link::ok(LinkKind::Role, name, hop.role.span).not_seen(get_role()),
    };
    [trust, role]
}

fn undecided_note(parts: &[Failure]) -> String {
    let mut open: Vec<String> = Vec::new();
    for failure in parts {
        let name = match &failure.part {
            Part::Condition { key, .. } => format!("`{key}`"),
            Part::Principal => "the principal".into(),
            _ => continue,
        };
        if !open.contains(&name) {
            open.push(name);
        }
    }
    let open = if open.is_empty() { "the final text of its conditions".into() } else { open.join(" and ") };
    format!("Cannot verify the trust policy: the inputs do not give {open}.")
}

fn denial_note(denial: &TrustDenial) -> String {
    match denial.failures.first().map(|failure| &failure.part) {
        Some(Part::Condition { key, .. }) => format!("The trust policy's test of `{key}` fails."),
        Some(Part::Action) => format!("The trust policy does not allow `{}`.", denial.request.action),
        _ => "The trust policy does not admit this caller.".into(),
    }
}
