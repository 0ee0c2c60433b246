//! Auto Scaling launches a node group's instances, so its service-linked role uses the keys of their volumes.

use rolefit_iam::Principal;
use rolefit_model::{Inventory, NodeGroup, NodeKind, Resource, kinds, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::call::{Call, bound};
use crate::diagnostic::Diagnostic;
use crate::resolve::ClusterContext;
use crate::resolve::resources::declared_key;

const ROLE: &str = "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling";
const VIA: &str = "kms:ViaService";
/// No instance launches without these.
const NEEDED: [&str; 2] = ["kms:GenerateDataKeyWithoutPlaintext", "kms:CreateGrant"];
/// AWS's guide lists them all, so a fix allows them.
const LISTED: [&str; 5] = [NEEDED[0], NEEDED[1], "kms:Decrypt", "kms:ReEncryptFrom", "kms:ReEncryptTo"];

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let inventory = cluster.inventory;
    let groups =
        inventory.node_groups.iter().filter(|it| matches!(it.kind, NodeKind::ManagedGroup | NodeKind::SelfManaged));
    groups
        .flat_map(|group| keys(group, inventory).into_iter().filter_map(move |key| refused(cluster, group, key)))
        .collect()
}

/// The KMS keys of a node group's volumes: its own, those of its images and snapshots, or the account's default.
fn keys<'i>(group: &'i NodeGroup, inventory: &'i Inventory) -> Vec<&'i Value> {
    let source =
        |id: &Value| [kinds::IMAGE, kinds::SNAPSHOT].iter().find_map(|kind| inventory.resource(kind, id.str()));
    let of_sources = group.volume_sources.iter().filter_map(source).filter_map(|it| inventory.key_of(it));
    let named: Vec<_> = group.volume_keys.iter().chain(of_sources).collect();
    let is_enabled = |it: &Resource| it.properties.get("Enabled").and_then(Value::as_bool) != Some(false);
    let by_default = named.is_empty() && inventory.resources_of(kinds::EBS_ENCRYPTION).any(is_enabled);
    let default = inventory.resources_of(kinds::EBS_DEFAULT_KEY).find_map(Resource::key);
    named.into_iter().chain(default.filter(|_| by_default || group.default_key_encryption.is_some())).collect()
}

fn refused(cluster: &ClusterContext<'_>, group: &NodeGroup, reference: &Value) -> Option<Diagnostic> {
    let key = declared_key(cluster.inventory, reference)?;
    let usual = format!("arn:{}:iam::{}:{ROLE}", symbol::partition(), symbol::account());
    let role = bound(group.scaling_role.as_ref().map_or(usual.as_str(), |it| it.str()), cluster);
    let context =
        vec![(VIA, format!("ec2.{}.amazonaws.com", symbol::region())), ("kms:GrantIsForAWSResource", "true".into())];
    let call = Call { context, ..Call::new(cluster, Principal::Role(role.as_str().into()), key, &LISTED) };
    Call { actions: &NEEDED, ..call.clone() }.denial()?;
    let denial = call.denial()?;
    let who = format!("Auto Scaling's role `{}`", role_name(&role));
    let diagnostic = call.diagnostic(&denial, &who, "The group's instances are terminated as they launch.");
    Some(call.admitted(diagnostic.at(reference.span, "the nodes' volumes use it"), &denial, &[VIA]))
}
