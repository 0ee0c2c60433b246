//! A route as the report draws it: each link sound, broken or not seen.

use rolefit_types::{LinkKind, LinkState};

use super::Link;
use super::account::Account;
use super::hop::{Caller, Hop};
use super::route::Route;
use super::trial::Verdict;
use crate::target::{Installation, Stated};
use rolefit_iam::Part;
use rolefit_model::{Inventory, role_name};
use rolefit_syntax::text::Span;

impl Link {
    fn sound(kind: LinkKind, name: &str, span: Span) -> Self {
        Self { kind, name: name.into(), state: LinkState::Sound, note: None, span }
    }

    fn not_seen(self, note: String) -> Self {
        Self { state: LinkState::NotSeen, note: Some(note), ..self }
    }

    fn broken(self, note: String) -> Self {
        Self { state: LinkState::Broken, note: Some(note), ..self }
    }
}

pub fn of_route(route: &Route<'_>, installation: &Installation<'_>, stated: &Stated) -> Vec<Link> {
    let mut links = Vec::new();
    if let Some(account) = &route.account {
        let pod = Link::sound(LinkKind::Pod, &installation.controller.id, installation.place());
        links.push(match pod.span.is_somewhere() {
            true => pod,
            false => pod.not_seen("Add its Helm values, or the output of `kubectl get deployment -A -o yaml`.".into()),
        });
        let link = Link::sound(LinkKind::ServiceAccount, &account.title(), account.name.span);
        links.push(if account.is_seen { link } else { link.not_seen(how_to_see(account)) });
        links.push(binding(route, account));
    }
    links.extend(route.hops.iter().flat_map(|hop| of_hop(hop, installation.inventory, stated)));
    links
}

fn how_to_see(account: &Account) -> String {
    let name = account.name.text().and_then(|name| name.literal()).unwrap_or("NAME");
    let namespace = account.namespace.text().and_then(|namespace| namespace.literal()).unwrap_or("NAMESPACE");
    format!("Add the output of `kubectl get serviceaccount {name} -n {namespace} -o yaml`.")
}

fn binding(route: &Route<'_>, account: &Account) -> Link {
    if let Some((name, first)) = route.binding.zip(route.hops.first()) {
        return Link::sound(LinkKind::Binding, name, first.role.span);
    }
    Link::sound(LinkKind::Binding, "annotation or association", account.name.span).not_seen(match account.annotations {
        Some(_) => "The account has no role annotation. If it has an association, add the output of `aws eks describe-pod-identity-association`.".into(),
        None => how_to_see(account),
    })
}

pub fn of_hop(hop: &Hop, inventory: &Inventory, stated: &Stated) -> [Link; 2] {
    let name = role_name(hop.role.str());
    let caller = match &hop.caller {
        Caller::Token(_) => "trust in the cluster's token".into(),
        Caller::PodIdentity => "trust in EKS Pod Identity".into(),
        Caller::Service { name, .. } => format!("trust in {name}"),
        Caller::Role(caller) => format!("trust in {}", role_name(caller.str())),
        Caller::Node => "trust in the node's role".into(),
        Caller::Unknown => "trust in the caller".to_owned(),
    };
    let get_role = || format!("Add the output of `aws iam get-role --role-name {name}`.");
    let trial = hop.trial(inventory, stated);
    let trust = Link::sound(LinkKind::Trust, &caller, trial.as_ref().map(|it| it.trust.value.span).unwrap_or_default());
    let trust = match trial.map(|trial| trial.verdict) {
        None => trust.not_seen(get_role()),
        Some(Verdict::Allowed) => trust,
        Some(Verdict::Undecided(parts)) => {
            let mut open: Vec<String> = Vec::new();
            for failure in parts {
                let name = match failure.part {
                    Part::Condition { key, .. } => format!("`{key}`"),
                    Part::Principal => "the principal".into(),
                    _ => continue,
                };
                if !open.contains(&name) {
                    open.push(name);
                }
            }
            let open = if open.is_empty() { "a value".into() } else { open.join(" and ") };
            trust.not_seen(format!("The policy may allow it: that hangs on {open}, which the inputs leave open."))
        }
        Some(Verdict::Refused(refusal)) => trust.broken(match refusal.failures.first().map(|failure| &failure.part) {
            Some(Part::Condition { key, .. }) => format!("Its test of `{key}` fails."),
            Some(Part::Action) => format!("It does not allow `{}`.", refusal.request.action),
            _ => "It does not admit this caller.".into(),
        }),
    };
    let role = match inventory.role(hop.role.str()) {
        Some(role) => Link::sound(LinkKind::Role, name, role.name.span),
        None => Link::sound(LinkKind::Role, name, hop.role.span).not_seen(get_role()),
    };
    [trust, role]
}
