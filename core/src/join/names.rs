//! The names that a part of a set-up declares, and those that it uses.

use super::Scope;
use super::group::Group;
use rolefit_model::{PolicyKind, role_name};
use rolefit_read::kubernetes::walk;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, symbol};

pub const OUTPUTS: &str = "outputs of";
pub const ROLE: &str = "role";
pub const MANAGED: &str = "policy";
const CLUSTER: &str = "cluster";
pub const ACCOUNT: &str = "role for the service account";
pub const POLICY: &str = "policy file for";
/// Strongest first.
pub const KINDS: [&str; 6] = [OUTPUTS, ROLE, MANAGED, CLUSTER, ACCOUNT, POLICY];

pub struct Name {
    pub kind: &'static str,
    pub name: String,
    pub span: Span,
}

impl Name {
    pub fn key(&self) -> String {
        format!("{} `{}`", self.kind, self.name)
    }
}

#[derive(Default)]
pub struct Names(pub Vec<Name>);

impl Names {
    fn add(&mut self, kind: &'static str, name: &str, span: Span) {
        // A role's name that AWS makes up is a symbol that only its own references have.
        if !name.is_empty() && (kind == ROLE || !symbol::occurs_in(name)) {
            self.0.push(Name { kind, name: name.into(), span });
        }
    }

    fn add_value(&mut self, kind: &'static str, value: &Value) {
        let name = value.as_str().unwrap_or_default();
        self.add(
            kind,
            if kind == ROLE { role_name(name) } else { name.rsplit('/').next().unwrap_or(name) },
            value.span,
        );
    }
}

pub fn declared(group: &Group) -> Names {
    let (inventory, mut names) = (&group.scope.inventory, Names::default());
    group.members.iter().for_each(|member| names.add(OUTPUTS, member, Span::NOWHERE));
    inventory.clusters.iter().for_each(|cluster| names.add_value(CLUSTER, &cluster.name));
    inventory.associations.iter().for_each(|association| names.add_value(ACCOUNT, &association.service_account));
    for policy in &inventory.policies {
        if let PolicyKind::Managed { arn } = &policy.kind {
            names.add(MANAGED, role_name(arn), policy.span);
        }
    }
    for role in &inventory.roles {
        names.add_value(ROLE, &role.name);
        walk("", &role.trust.as_ref().map(|trust| trust.value.clone()).unwrap_or_default(), &mut |_, value| {
            let subject = value.as_str().filter(|text| text.starts_with("system:serviceaccount:"));
            names.add(ACCOUNT, subject.and_then(|subject| subject.rsplit(':').next()).unwrap_or_default(), value.span);
            true
        });
    }
    // eksctl makes service accounts, and Terraform often does.
    for account in
        inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount" && !inventory.roles.is_empty())
    {
        names.add(ACCOUNT, account.name().map_or("", |name| name), account.value.span);
    }
    names
}

pub fn used(scope: &Scope) -> Names {
    let (inventory, mut names) = (&scope.inventory, Names::default());
    scope.uses.iter().for_each(|root| names.add(OUTPUTS, root, Span::NOWHERE));
    let trees = inventory
        .helm_releases
        .iter()
        .map(|release| &release.values)
        .chain(inventory.objects.iter().map(|object| &object.value));
    for tree in trees {
        walk("", tree, &mut |key, value| {
            let text = value.as_str().unwrap_or_default();
            match key {
                "serviceAccount" => value.get("name").into_iter().for_each(|name| names.add_value(ACCOUNT, name)),
                "serviceAccountName" => names.add_value(ACCOUNT, value),
                "clusterName" | "karpenter.sh/discovery" => names.add_value(CLUSTER, value),
                _ if text.starts_with("arn:") && text.contains(":role/") => names.add_value(ROLE, value),
                _ => {}
            }
            true
        });
    }
    for release in &inventory.helm_releases {
        release.name.iter().chain(&release.chart).for_each(|name| names.add_value(ACCOUNT, name));
        release.chart.iter().for_each(|chart| names.add_value(POLICY, chart));
    }
    for node_class in inventory.objects.iter().filter(|object| object.kind().ends_with("NodeClass")) {
        node_class.value.at(&["spec", "role"]).into_iter().for_each(|role| names.add_value(ROLE, role));
    }
    let assigned = inventory.associations.iter().map(|association| &association.role_arn);
    assigned
        .chain(inventory.addons.iter().flat_map(|addon| &addon.role_arn))
        .for_each(|role| names.add_value(ROLE, role));
    inventory
        .attachments
        .iter()
        .for_each(|attachment| names.add(ROLE, role_name(&attachment.role), attachment.policy.span));
    inventory.attachments.iter().for_each(|attachment| names.add_value(MANAGED, &attachment.policy));
    for denial in &inventory.denials {
        names.add(ROLE, role_name(denial.principal.as_deref().unwrap_or_default()), denial.span);
    }
    names
}
