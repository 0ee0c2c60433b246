//! eksctl's ClusterConfig, read as the cluster, roles and service accounts that eksctl makes of it.

mod addons;
mod roles;

use super::manifest::kind;
use super::tree::{is_on, made, map, part, stated};
use crate::resources::types::{ACCESS_ENTRY, ASSOCIATION, FARGATE_PROFILE, OIDC_PROVIDER, Type};
use crate::resources::{add_made, add_node_role};
use rolefit_model::{
    AccessEntry, Cluster, Inventory, Listed, Listing, NodeGroup, NodeKind, Object, ROLE_ANNOTATION, Setting,
};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Kind, Syntax, Value, parse_yaml};

const FACTS: &str = include_str!("../../../../data/eksctl.yaml");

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
    let facts = parse_yaml(&FACTS.into()).documents.pop().unwrap_or_default();
    let mut eksctl = Eksctl { config, cluster: config.str_at(&["metadata", "name"]), facts, inventory };
    eksctl.cluster();
    eksctl.access();
    eksctl.identity_mappings();
    eksctl.installed_chart();
    for (key, kind) in [("nodeGroups", NodeKind::SelfManaged), ("managedNodeGroups", NodeKind::ManagedGroup)] {
        config.items_at(&[key]).iter().for_each(|group| eksctl.node_group(group, kind));
    }
    for account in config.items_at(&["iam", "serviceAccounts"]) {
        eksctl.service_account(account);
    }
    for association in config.items_at(&["iam", "podIdentityAssociations"]) {
        eksctl.association(association, &part(association, &["namespace"]));
    }
    for addon in config.items_at(&["addons"]) {
        eksctl.addon(addon);
    }
}

fn object(kind: &str, metadata: &Value, data: &Value) -> Object {
    let span = metadata.span;
    let (version, kind) = (made("v1", span), made(kind, span));
    Object { value: map(span, &[("apiVersion", &version), ("kind", &kind), ("metadata", metadata), ("data", data)]) }
}

impl Eksctl<'_> {
    fn has_oidc(&self) -> bool {
        is_on(self.config, &["iam", "withOIDC"])
    }

    fn cluster_name(&self) -> Value {
        part(self.config, &["metadata", "name"])
    }

    /// Adds a resource in this cluster.
    fn add(&mut self, kind: &Type, declaration: &Value, given: &[(&str, &Value)]) {
        let cluster = self.cluster_name();
        add_made(kind, declaration, &[given, &[("ClusterName", &cluster)]].concat(), self.inventory);
    }

    fn cluster(&mut self) {
        let (config, name) = (self.config, part(self.config, &["metadata", "name"]));
        let get = |path: &[&str]| stated(config, path).cloned();
        if let Some(region) = config.text_at(&["metadata", "region"]).filter(|region| !region.is_empty()) {
            self.inventory.settings.push(Setting { id: "region", value: region.clone() });
        }
        let issuer = made(&format!("https://{}", self.issuer()), name.span);
        if self.has_oidc() {
            let client_ids = Value::from_items(vec![made("sts.amazonaws.com", name.span)], name.span);
            self.add(&OIDC_PROVIDER, &name, &[("Url", &issuer), ("ClientIdList", &client_ids)]);
        } else if let Some(accounts) = config.get("iam").and_then(|iam| iam.entry("serviceAccounts")) {
            // eksctl refuses service accounts without `withOIDC`, whatever providers the account has.
            let span = get(&["iam", "withOIDC"]).map_or(accounts.key.span().unwrap_or_default(), |off| off.span);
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
                .or_else(|| Some(made("API_AND_CONFIG_MAP", name.span))),
            ip_family: get(&["kubernetesNetworkConfig", "ipFamily"])
                .map(|family| made(&family.str().to_ascii_lowercase(), family.span)),
            issuer: Some(issuer),
            is_whole: compute.iter().any(|key| config.get(key).is_some()),
            declaration: config.clone(),
            name,
            ..Cluster::default()
        };
        if cluster.auto_mode.is_some() {
            self.auto_mode(&part(config, &["autoModeConfig"]), &mut cluster);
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
        let built_in = || Value::from_items(vec![made("general-purpose", span), made("system", span)], span);
        let pools = section.get("nodePools").cloned().unwrap_or_else(built_in);
        cluster
            .role_arn
            .get_or_insert_with(|| default_role("the cluster", &map(span, &[]), "cluster", "autoModeCluster"));
        if !pools.items().is_empty() {
            let own = stated(section, &["nodeRoleARN"]).cloned();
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
            let (username, groups) = (part(mapping, &["username"]), part(mapping, &["groups"]));
            Some(map(mapping.span, &[("rolearn", arn), ("username", &username), ("groups", &groups)]))
        };
        let roles = Value::from_items(mappings.items().iter().filter_map(role).collect(), span);
        let roles = Value::new(Kind::Encoded(roles.into()), span, Syntax::Computed);
        let metadata = map(span, &[("name", &made("aws-auth", span)), ("namespace", &made("kube-system", span))]);
        self.inventory.objects.push(object("ConfigMap", &metadata, &map(span, &[("mapRoles", &roles)])));
    }

    /// Lets the nodes of a role join, as eksctl does by itself in whichever way the cluster allows.
    fn admit_nodes(&mut self, role: &Value, kind: NodeKind) {
        add_node_role(role.clone(), Some(self.cluster_name()), kind, self.inventory);
        if self.config.str_at(&["accessConfig", "authenticationMode"]) != "CONFIG_MAP" {
            let (principal_arn, kind) = (role.clone(), Some(made("EC2_LINUX", role.span)));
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
        let (iam, span) = (part(group, &["iam"]), group.span);
        if let Some(existing) = stated(&iam, &["instanceRoleARN"]) {
            return self.add_nodes(group, existing, kind);
        }
        let own_name = stated(&iam, &["instanceRoleName"]);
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
            hop_limit: closed.map(|switch| made("1", switch.span)),
            volume_keys: Vec::from_iter(stated(group, &["volumeKmsKeyID"]).cloned()),
            volume_sources: Vec::from_iter(stated(group, &["ami"]).cloned()),
            default_key_encryption: group
                .get("volumeEncrypted")
                .filter(|it| is_on(it, &[]) && group.get("volumeKmsKeyID").is_none())
                .cloned(),
            scaling_role: None,
            declaration: group.clone(),
        });
    }

    fn service_account(&mut self, account: &Value) {
        let (metadata, span) = (part(account, &["metadata"]), account.span);
        let name = part(&metadata, &["name"]);
        let namespace = stated(&metadata, &["namespace"]).cloned().unwrap_or_else(|| made("default", name.span));
        let role = stated(account, &["attachRoleARN"]).cloned().unwrap_or_else(|| {
            let (trust, pattern) =
                stated(account, &["subjectPattern"]).map_or(("irsa", &name), |own| ("irsaPattern", own));
            let role_name = self.role_name(account, &name);
            self.role(&role_name, account, trust, &roles::subject(&namespace, pattern))
        });
        if !is_on(account, &["roleOnly"]) {
            let annotations = map(span, &[(ROLE_ANNOTATION, &role)]);
            let metadata =
                map(metadata.span, &[("name", &name), ("namespace", &namespace), ("annotations", &annotations)]);
            self.inventory.objects.push(object("ServiceAccount", &metadata, &Value::default()));
        }
    }

    fn role_name(&self, spec: &Value, account: &Value) -> Value {
        stated(spec, &["roleName"]).cloned().unwrap_or_else(|| self.made_up_name(account.str(), spec.span))
    }

    fn association(&mut self, spec: &Value, namespace: &Value) {
        let service_account = part(spec, &["serviceAccountName"]);
        let role_arn = stated(spec, &["roleARN"])
            .cloned()
            .unwrap_or_else(|| self.role(&self.role_name(spec, &service_account), spec, "pods", &Text::default()));
        if is_on(spec, &["createServiceAccount"]) {
            let metadata = map(spec.span, &[("name", &service_account), ("namespace", namespace)]);
            self.inventory.objects.push(object("ServiceAccount", &metadata, &Value::default()));
        }
        self.add(&ASSOCIATION, spec, &[("Namespace", namespace), ("RoleArn", &role_arn)]);
    }
}
