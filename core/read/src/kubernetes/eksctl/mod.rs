//! eksctl's ClusterConfig, read as the cluster, roles and service accounts that eksctl makes of it.

mod addons;
mod roles;

use rolefit_model::{
    AccessEntry, Cluster, Inventory, Listed, Listing, NodeGroup, NodeKind, Object, ROLE_ANNOTATION, Setting,
};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Kind, Syntax, Value, parse_yaml};

use super::manifest::kind;
use crate::resources::types::{ACCESS_ENTRY, ASSOCIATION, FARGATE_PROFILE, OIDC_PROVIDER, Type};
use crate::resources::{add_made, add_node_role};
use crate::tree::{is_on, map, non_empty, text_value, value_at};

thread_local! {
    static FACTS: Value = parse_yaml(&include_str!("../../../../data/eksctl.yaml").into()).documents.pop().unwrap_or_default();
}

struct Eksctl<'a> {
    config: &'a Value,
    cluster: &'a str,
    facts: Value,
    inventory: &'a mut Inventory,
}

pub fn is_cluster_config(manifest: &Value) -> bool {
    kind(manifest) == "ClusterConfig"
        && manifest.text_at(&["apiVersion"]).is_none_or(|version| version.starts_with("eksctl.io/"))
}

pub fn read(config: &Value, inventory: &mut Inventory) {
    let facts = FACTS.with(Value::clone);
    let mut eksctl = Eksctl { config, cluster: config.str_at(&["metadata", "name"]), facts, inventory };
    eksctl.cluster();
    eksctl.access();
    eksctl.identity_mappings();
    eksctl.installed_chart();
    for (key, kind) in [("nodeGroups", NodeKind::SelfManaged), ("managedNodeGroups", NodeKind::ManagedGroup)] {
        for group in config.items_at(&[key]) {
            eksctl.node_group(group, kind);
        }
    }
    for service_account in config.items_at(&["iam", "serviceAccounts"]) {
        eksctl.service_account(service_account);
    }
    for association in config.items_at(&["iam", "podIdentityAssociations"]) {
        eksctl.association(association, &value_at(association, &["namespace"]));
    }
    for addon in config.items_at(&["addons"]) {
        eksctl.addon(addon);
    }
}

fn object(kind: &str, metadata: &Value, data: &Value) -> Object {
    let span = metadata.span;
    let (version, kind) = (text_value("v1", span), text_value(kind, span));
    Object { value: map(span, &[("apiVersion", &version), ("kind", &kind), ("metadata", metadata), ("data", data)]) }
}

impl Eksctl<'_> {
    fn has_oidc(&self) -> bool {
        is_on(self.config, &["iam", "withOIDC"])
    }

    fn cluster_name(&self) -> Value {
        value_at(self.config, &["metadata", "name"])
    }

    /// Adds a resource in this cluster.
    fn add(&mut self, kind: &Type, declaration: &Value, given: &[(&str, &Value)]) {
        let cluster = self.cluster_name();
        add_made(kind, declaration, &[given, &[("ClusterName", &cluster)]].concat(), self.inventory);
    }

    fn cluster(&mut self) {
        let config = self.config;
        let name = self.cluster_name();
        let get = |path: &[&str]| non_empty(config, path).cloned();
        if let Some(region) = config.text_at(&["metadata", "region"]).filter(|region| !region.is_empty()) {
            self.inventory.settings.push(Setting { id: "region", value: region.clone() });
        }
        let issuer = text_value(&format!("https://{}", self.issuer()), name.span);
        if self.has_oidc() {
            let client_ids = Value::from_items(vec![text_value("sts.amazonaws.com", name.span)], name.span);
            self.add(&OIDC_PROVIDER, &name, &[("Url", &issuer), ("ClientIdList", &client_ids)]);
        } else if let Some(service_accounts) = config.get("iam").and_then(|iam| iam.entry("serviceAccounts")) {
            // eksctl refuses service accounts without `withOIDC`, whatever providers the AWS account has.
            let span =
                get(&["iam", "withOIDC"]).map_or(service_accounts.key.span().unwrap_or_default(), |off| off.span);
            self.inventory.listings.push(Listing { of: Listed::OidcProviders, span });
        }
        if let Some(addons) = config.entry("addons") {
            self.inventory.listings.push(Listing { of: Listed::Addons, span: addons.span() });
        }
        for profile in config.items_at(&["fargateProfiles"]) {
            self.add(&FARGATE_PROFILE, profile, &[]);
        }
        // A file with no compute is one for `eksctl create iamserviceaccount` or the like, beside others.
        let compute = ["nodeGroups", "managedNodeGroups", "fargateProfiles", "autoModeConfig"];
        let mut cluster = Cluster {
            role_arn: get(&["iam", "serviceRoleARN"]),
            auto_mode: get(&["autoModeConfig", "enabled"]).filter(|enabled| is_on(enabled, &[])),
            authentication_mode: get(&["accessConfig", "authenticationMode"])
                .or_else(|| Some(text_value("API_AND_CONFIG_MAP", name.span))),
            ip_family: get(&["kubernetesNetworkConfig", "ipFamily"])
                .map(|family| text_value(&family.str().to_ascii_lowercase(), family.span)),
            issuer: Some(issuer),
            is_whole: compute.iter().any(|key| config.get(key).is_some()),
            declaration: config.clone(),
            name,
            ..Cluster::default()
        };
        if cluster.auto_mode.is_some() {
            self.auto_mode(&value_at(config, &["autoModeConfig"]), &mut cluster);
        }
        self.inventory.clusters.push(cluster);
    }

    fn auto_mode(&mut self, section: &Value, cluster: &mut Cluster) {
        let span = section.span;
        let mut default_role = |purpose, spec: &Value, trust, policy| {
            let arn = self.role(&self.made_up_name(purpose, span), spec, trust, &Text::default());
            self.attach(&arn, policy, span);
            arn
        };
        let built_in =
            || Value::from_items(vec![text_value("general-purpose", span), text_value("system", span)], span);
        let pools = section.get("nodePools").cloned().unwrap_or_else(built_in);
        cluster
            .role_arn
            .get_or_insert_with(|| default_role("the cluster", &map(span, &[]), "cluster", "autoModeCluster"));
        if !pools.items().is_empty() {
            let own = non_empty(section, &["nodeRoleARN"]).cloned();
            cluster.node_role_arn = own.or_else(|| Some(default_role("nodes", section, "node", "autoModeNode")));
        }
        if let Some(role) = cluster.node_role_arn.clone() {
            add_node_role(role, Some(cluster.name.clone()), NodeKind::AutoMode, self.inventory);
        }
        cluster.node_pools = Some(pools);
    }

    fn access(&mut self) {
        for entry in self.config.items_at(&["accessConfig", "accessEntries"]) {
            let policies = Value::from_items(entry.items_at(&["accessPolicies"]).to_vec(), entry.span);
            self.add(&ACCESS_ENTRY, entry, &[("AccessPolicies", &policies)]);
        }
    }

    /// eksctl copies each ARN into `aws-auth` as it is, path included.
    fn identity_mappings(&mut self) {
        let Some(mappings) = self.config.get("iamIdentityMappings") else { return };
        let span = mappings.span;
        let role = |mapping: &Value| {
            let arn = mapping.get("arn").filter(|arn| !arn.str().contains(":user/"))?;
            let (username, groups) = (value_at(mapping, &["username"]), value_at(mapping, &["groups"]));
            Some(map(mapping.span, &[("rolearn", arn), ("username", &username), ("groups", &groups)]))
        };
        let roles = Value::from_items(mappings.items().iter().filter_map(role).collect(), span);
        let roles = Value::new(Kind::Encoded(roles.into()), span, Syntax::Computed);
        let metadata =
            map(span, &[("name", &text_value("aws-auth", span)), ("namespace", &text_value("kube-system", span))]);
        self.inventory.objects.push(object("ConfigMap", &metadata, &map(span, &[("mapRoles", &roles)])));
    }

    /// Lets the nodes of a role join, as eksctl does by itself by whichever means the cluster allows.
    fn admit_nodes(&mut self, role: &Value, kind: NodeKind) {
        add_node_role(role.clone(), Some(self.cluster_name()), kind, self.inventory);
        if self.config.str_at(&["accessConfig", "authenticationMode"]) != "CONFIG_MAP" {
            let (principal_arn, kind) = (role.clone(), Some(text_value("EC2_LINUX", role.span)));
            let declaration = map(role.span, &[]);
            self.inventory.access_entries.push(AccessEntry {
                principal_arn,
                kind,
                declaration,
                ..AccessEntry::default()
            });
        }
    }

    fn node_group(&mut self, group: &Value, kind: NodeKind) {
        let iam = value_at(group, &["iam"]);
        let span = group.span;
        if let Some(existing) = non_empty(&iam, &["instanceRoleARN"]) {
            return self.add_nodes(group, existing, kind);
        }
        let own_name = non_empty(&iam, &["instanceRoleName"]);
        let name = own_name.cloned().unwrap_or_else(|| self.made_up_name(group.str_at(&["name"]), span));
        let arn = self.role(&name, &iam.used_at(iam.span.or(span)), "node", &Text::default());
        if iam.items_at(&["attachPolicyARNs"]).is_empty() {
            self.attach(&arn, "node", iam.span.or(span));
        }
        self.add_nodes(group, &arn, kind);
    }

    fn add_nodes(&mut self, group: &Value, role: &Value, kind: NodeKind) {
        self.admit_nodes(role, kind);
        let closed = group.get("disablePodIMDS").filter(|switch| is_on(switch, &[]));
        self.inventory.node_groups.push(NodeGroup {
            role: role.clone(),
            cluster: Some(self.cluster_name()),
            kind,
            hop_limit: closed.map(|switch| text_value("1", switch.span)),
            volume_keys: Vec::from_iter(non_empty(group, &["volumeKmsKeyID"]).cloned()),
            volume_sources: Vec::from_iter(non_empty(group, &["ami"]).cloned()),
            default_key_encryption: group
                .get("volumeEncrypted")
                .filter(|it| is_on(it, &[]) && group.get("volumeKmsKeyID").is_none())
                .cloned(),
            scaling_role: None,
            declaration: group.clone(),
        });
    }

    fn service_account(&mut self, service_account: &Value) {
        let metadata = value_at(service_account, &["metadata"]);
        let span = service_account.span;
        let name = value_at(&metadata, &["name"]);
        let namespace =
            non_empty(&metadata, &["namespace"]).cloned().unwrap_or_else(|| text_value("default", name.span));
        let role = non_empty(service_account, &["attachRoleARN"]).cloned().unwrap_or_else(|| {
            let (trust, pattern) =
                non_empty(service_account, &["subjectPattern"]).map_or(("irsa", &name), |own| ("irsaPattern", own));
            let role_name = self.role_name(service_account, &name);
            self.role(&role_name, service_account, trust, &roles::subject(&namespace, pattern))
        });
        if !is_on(service_account, &["roleOnly"]) {
            let annotations = map(span, &[(ROLE_ANNOTATION, &role)]);
            let metadata =
                map(metadata.span, &[("name", &name), ("namespace", &namespace), ("annotations", &annotations)]);
            self.inventory.objects.push(object("ServiceAccount", &metadata, &Value::default()));
        }
    }

    fn role_name(&self, spec: &Value, service_account: &Value) -> Value {
        non_empty(spec, &["roleName"]).cloned().unwrap_or_else(|| self.made_up_name(service_account.str(), spec.span))
    }

    fn association(&mut self, spec: &Value, namespace: &Value) {
        let service_account = value_at(spec, &["serviceAccountName"]);
        let role_arn = non_empty(spec, &["roleARN"])
            .cloned()
            .unwrap_or_else(|| self.role(&self.role_name(spec, &service_account), spec, "pods", &Text::default()));
        if is_on(spec, &["createServiceAccount"]) {
            let metadata = map(spec.span, &[("name", &service_account), ("namespace", namespace)]);
            self.inventory.objects.push(object("ServiceAccount", &metadata, &Value::default()));
        }
        self.add(&ASSOCIATION, spec, &[("Namespace", namespace), ("RoleArn", &role_arn)]);
    }
}
