//! What eksctl installs: EKS add-ons with their roles, and the one chart that it knows.

use super::roles::subject;
use super::{Eksctl, ROLE_ANNOTATION};
use crate::kubernetes::tree::{entries_at, is_on, made, map, part, stated, with, with_entries};
use crate::resources::addon_namespace;
use crate::resources::types::{ADDON, ASSOCIATION, INSTANCE_PROFILE, QUEUE};
use rolefit_model::catalog::Version;
use rolefit_model::{HelmRelease, NodeKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

impl Eksctl<'_> {
    pub(super) fn addon(&mut self, addon: &Value) {
        let (name, span) = (addon.str_at(&["name"]), addon.span);
        let known = part(&self.facts, &["addons", &name.to_ascii_lowercase()]);
        let is_ipv6 = self.config.str_at(&["kubernetesNetworkConfig", "ipFamily"]).eq_ignore_ascii_case("ipv6");
        let default_policy = |route| known.get("ipv6").filter(|_| is_ipv6).or(known.get(route)).and_then(Value::as_str);
        let system = made(addon_namespace(name), span);
        let namespace = stated(addon, &["namespaceConfig", "namespace"]).unwrap_or(&system);
        let account = made(known.str_at(&["account"]), span);
        let role_name = self.made_up_name(name, span);
        let associations = addon.items_at(&["podIdentityAssociations"]);
        let source = policy_source(addon);
        let wants_pod_identity = is_on(addon, &["useDefaultPodIdentityAssociations"])
            || is_on(self.config, &["addonsConfig", "autoApplyPodIdentityAssociations"]);
        let (trust, subject) = if is_on(&known, &["subject"]) {
            ("irsa", subject(namespace, &account))
        } else {
            ("irsaAny", Text::default())
        };

        let mut role_arn = stated(addon, &["serviceAccountRoleARN"]).cloned();
        if !associations.is_empty() {
            role_arn = None;
            for association in associations {
                // EKS, not the file, decides the namespace of an add-on's association.
                let own = stated(association, &["namespace"]).filter(|_| known.is_null());
                self.association(association, own.unwrap_or(namespace));
            }
        } else if role_arn.is_none() && source.is_some() {
            let is_in_force = |key: &str| Some(key) == source || !SOURCES.contains(&key);
            let entries = addon.entries().iter().filter(|entry| is_in_force(&entry.key)).cloned().collect();
            role_arn = Some(self.role(&role_name, &with_entries(addon, entries), trust, &subject));
        } else if let Some(policy) = default_policy("podIdentity").filter(|_| role_arn.is_none() && wants_pod_identity)
        {
            let role_arn = self.role(&role_name, addon, "pods", &subject);
            self.attach(&role_arn, policy, span);
            self.add(
                &ASSOCIATION,
                addon,
                &[("Namespace", namespace), ("ServiceAccount", &account), ("RoleArn", &role_arn)],
            );
        } else if let Some(policy) = default_policy("irsa").filter(|_| role_arn.is_none() && self.has_oidc()) {
            let arn = self.role(&role_name, addon, trust, &subject);
            self.attach(&arn, policy, span);
            role_arn = Some(arn);
        }

        let version = stated(addon, &["version"]).filter(|version| version.str() != "latest").cloned();
        let given = [
            ("AddonName", &part(addon, &["name"])),
            ("AddonVersion", &version.unwrap_or_default()),
            ("ServiceAccountRoleArn", &role_arn.unwrap_or_default()),
            // These were read above, with the roles that eksctl makes for them.
            ("PodIdentityAssociations", &Value::default()),
        ];
        self.add(&ADDON, addon, &given);
    }

    pub(super) fn installed_chart(&mut self) {
        let facts = self.fact(&["installs"], &Text::default());
        let Some(entry) = self.config.entry(facts.str_at(&["chart"])).filter(|entry| entry.value.is_map()) else {
            return;
        };
        let (section, span) = (&entry.value, entry.span());
        let fact = |key| made(facts.str_at(&[key]), span);
        let (chart, cluster) = (fact("chart"), part(self.config, &["metadata", "name"]));
        let role = self.role(&fact("role"), section, "irsa", &subject(&chart, &chart));
        self.attach(&role, "installed", span);
        let node_role = self.role(&fact("nodeRole"), section, "node", &Text::default());
        self.attach(&node_role, "node", span);
        self.admit_nodes(&node_role, NodeKind::Karpenter);
        let name = stated(section, &["defaultInstanceProfile"]).cloned().unwrap_or_else(|| fact("instanceProfile"));
        let mut nested = map(span, &[("clusterName", &cluster), ("defaultInstanceProfile", &name)]);
        self.add(&INSTANCE_PROFILE, section, &[("InstanceProfileName", &name), ("Roles", &fact("nodeRole"))]);
        if is_on(section, &["withSpotInterruptionQueue"]) {
            self.attach(&role, "installedQueue", span);
            self.add(&QUEUE, section, &[("QueueName", &cluster)]);
            nested = with(&nested, &["interruptionQueueName"], &cluster);
        }
        let release = Version::parse(section.str_at(&["version"]));
        let is_nested = release.is_some() && release < Version::parse(facts.str_at(&["nestedBefore"]));
        let settings = map(span, &[if is_nested { ("aws", &nested) } else { ("clusterName", &cluster) }]);
        let account = map(span, &[("name", &chart), ("annotations", &map(span, &[(ROLE_ANNOTATION, &role)]))]);
        self.inventory.helm_releases.push(HelmRelease {
            chart: Some(chart.clone()),
            version: stated(section, &["version"]).cloned(),
            name: Some(chart.clone()),
            namespace: Some(chart),
            values: map(span, &[("settings", &settings), ("serviceAccount", &account)]),
            has_all_values: true,
            unknown_values: None,
            declaration: section.clone(),
        });
    }
}

const SOURCES: [&str; 3] = ["attachPolicyARNs", "wellKnownPolicies", "attachPolicy"];

/// An add-on's role gets only the first of [`SOURCES`] that is set.
fn policy_source(addon: &Value) -> Option<&'static str> {
    SOURCES.into_iter().find(|key| match *key {
        "wellKnownPolicies" => entries_at(addon, &[key]).iter().any(|entry| is_on(&entry.value, &[])),
        _ => !addon.items_at(&[key]).is_empty(),
    })
}
