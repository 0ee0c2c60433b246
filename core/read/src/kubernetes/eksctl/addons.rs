//! What eksctl installs: EKS add-ons with their roles, and the one chart that it knows.

use rolefit_model::catalog::Version;
use rolefit_model::{HelmRelease, NodeKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::roles::subject;
use super::{Eksctl, ROLE_ANNOTATION};
use crate::resources::addon_namespace;
use crate::resources::types::{ADDON, ASSOCIATION, INSTANCE_PROFILE, QUEUE};
use crate::tree::{entries_at, is_on, map, non_empty, text_value, value_at, with, with_entries};

impl Eksctl<'_> {
    pub(super) fn addon(&mut self, addon: &Value) {
        let name = addon.str_at(&["name"]);
        let span = addon.span;
        let known = value_at(&self.facts, &["addons", &name.to_ascii_lowercase()]);
        let is_ipv6 = self.config.str_at(&["kubernetesNetworkConfig", "ipFamily"]).eq_ignore_ascii_case("ipv6");
        let default_policy =
            |method| known.get("ipv6").filter(|_| is_ipv6).or(known.get(method)).and_then(Value::as_str);
        let system = text_value(addon_namespace(name), span);
        let namespace = non_empty(addon, &["namespaceConfig", "namespace"]).unwrap_or(&system);
        let service_account = text_value(known.str_at(&["account"]), span);
        let role_name = self.made_up_name(name, span);
        let associations = addon.items_at(&["podIdentityAssociations"]);
        let source = policy_source(addon);
        let wants_pod_identity = is_on(addon, &["useDefaultPodIdentityAssociations"])
            || is_on(self.config, &["addonsConfig", "autoApplyPodIdentityAssociations"]);
        let (trust, subject) = if is_on(&known, &["subject"]) {
            ("irsa", subject(namespace, &service_account))
        } else {
            ("irsaAny", Text::default())
        };

        let mut role_arn = non_empty(addon, &["serviceAccountRoleARN"]).cloned();
        if !associations.is_empty() {
            role_arn = None;
            for association in associations {
                // EKS, not the file, decides the namespace of an add-on's association.
                let own = non_empty(association, &["namespace"]).filter(|_| known.is_null());
                self.association(association, own.unwrap_or(namespace));
            }
        } else if role_arn.is_none() && source.is_some() {
            let is_in_force = |key: &str| Some(key) == source || !POLICY_SOURCES.contains(&key);
            let entries = addon.entries().iter().filter(|entry| is_in_force(&entry.key)).cloned().collect();
            role_arn = Some(self.role(&role_name, &with_entries(addon, entries), trust, &subject));
        } else if let Some(policy) = default_policy("podIdentity").filter(|_| role_arn.is_none() && wants_pod_identity)
        {
            let role_arn = self.role(&role_name, addon, "pods", &subject);
            self.attach(&role_arn, policy, span);
            self.add(
                &ASSOCIATION,
                addon,
                &[("Namespace", namespace), ("ServiceAccount", &service_account), ("RoleArn", &role_arn)],
            );
        } else if let Some(policy) = default_policy("irsa").filter(|_| role_arn.is_none() && self.has_oidc()) {
            let arn = self.role(&role_name, addon, trust, &subject);
            self.attach(&arn, policy, span);
            role_arn = Some(arn);
        }

        let version = non_empty(addon, &["version"]).filter(|version| version.str() != "latest").cloned();
        let given = [
            ("AddonName", &value_at(addon, &["name"])),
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
        let section = &entry.value;
        let span = entry.span();
        let fact = |key| text_value(facts.str_at(&[key]), span);
        let chart = fact("chart");
        let cluster = value_at(self.config, &["metadata", "name"]);
        let role = self.role(&fact("role"), section, "irsa", &subject(&chart, &chart));
        self.attach(&role, "installed", span);
        let node_role = self.role(&fact("nodeRole"), section, "node", &Text::default());
        self.attach(&node_role, "node", span);
        self.admit_nodes(&node_role, NodeKind::Karpenter);
        let name = non_empty(section, &["defaultInstanceProfile"]).cloned().unwrap_or_else(|| fact("instanceProfile"));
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
        let service_account = map(span, &[("name", &chart), ("annotations", &map(span, &[(ROLE_ANNOTATION, &role)]))]);
        self.inventory.helm_releases.push(HelmRelease {
            chart: Some(chart.clone()),
            version: non_empty(section, &["version"]).cloned(),
            name: Some(chart.clone()),
            namespace: Some(chart),
            values: map(span, &[("settings", &settings), ("serviceAccount", &service_account)]),
            has_all_values: true,
            unknown_values: None,
            declaration: section.clone(),
        });
    }
}

const POLICY_SOURCES: [&str; 3] = ["attachPolicyARNs", "wellKnownPolicies", "attachPolicy"];

/// An add-on's role gets only the first of [`POLICY_SOURCES`] that is set.
fn policy_source(addon: &Value) -> Option<&'static str> {
    POLICY_SOURCES.into_iter().find(|key| match *key {
        "wellKnownPolicies" => entries_at(addon, &[key]).iter().any(|entry| is_on(&entry.value, &[])),
        _ => !addon.items_at(&[key]).is_empty(),
    })
}
