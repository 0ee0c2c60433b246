//! The resources of the table of types, with what Terraform keeps in resources of their own put back on them.

use std::collections::HashMap;

use rolefit_model::{Inventory, NodeKind, role_name};
use rolefit_syntax::Value;

use super::{Fields, OfKind};
use crate::eval::terraform::unknown;
use crate::resources::types::{self, CLUSTER, Form, Property, Type};
use crate::resources::{self, add_node_role};

const FOUND_CLUSTER: &str = "data.aws_eks_cluster";
const ACCESS_POLICY: &str = "aws_eks_access_policy_association";
const SCP_ATTACHMENT: &str = "aws_organizations_policy_attachment";

/// Only outlines have this type: nodes that no `aws_eks_node_group` makes.
const NODES: &str = "outline_nodes";

pub fn is_wanted(kind: &str) -> bool {
    [FOUND_CLUSTER, ACCESS_POLICY, SCP_ATTACHMENT, NODES].contains(&kind)
        || types::all().any(|known| known.terraform.contains(&kind))
}

pub fn read(of_kind: OfKind<'_, '_>, inventory: &mut Inventory) {
    let access_policies = grouped(of_kind(ACCESS_POLICY), "principal_arn");
    let attachments = grouped(of_kind(SCP_ATTACHMENT), "policy_id");
    let add = |kind: &Type, fields: Fields<'_>, inventory: &mut Inventory| {
        let list = |items| Some(Value::from_items(items, fields.0.span));
        let id = unknown::attribute(fields.0, "id");
        let find = &mut |property: &Property| match property.path {
            "AccessPolicies" => {
                let own = access_policies.get(role_name(fields.0.str_at(&["principal_arn"]))).into_iter().flatten();
                list(own.map(|grant| grant.0.clone()).collect())
            }
            "TargetIds" => {
                list(attachments.get(id.str()).into_iter().flatten().map(|it| it.required("target_id")).collect())
            }
            // The provider takes a resource that says nothing to turn it on.
            "Enabled" if fields.raw("enabled").is_none() => Some(Value::from_bool(true).used_at(fields.0.span)),
            _ if property.form == Form::Id => Some(id.clone()),
            _ => resources::spelled(fields.0, property)
                .filter(|it| property.is_required || Fields::is_given(it))
                .cloned(),
        };
        resources::add(resources::resource(kind, fields.0, find), inventory);
    };
    for kind in types::all() {
        kind.terraform.iter().flat_map(|name| of_kind(name)).for_each(|fields| add(kind, fields, inventory));
    }
    inventory.clusters.iter_mut().for_each(|cluster| cluster.is_whole = true);
    if let (true, Some(found)) = (inventory.clusters.is_empty(), of_kind(FOUND_CLUSTER).first()) {
        add(&CLUSTER, *found, inventory);
    }
    for nodes in of_kind(NODES) {
        let kind = if nodes.is_on("karpenter") { NodeKind::Karpenter } else { NodeKind::SelfManaged };
        let role = nodes.optional("role").unwrap_or_default();
        let cluster = nodes.optional("cluster_name");
        if kind == NodeKind::SelfManaged {
            inventory.node_groups.push(resources::node_group(role.clone(), cluster.clone(), kind, nodes.0, nodes.0));
        }
        add_node_role(role, cluster, kind, inventory);
    }
}

/// By the last part of the id or the ARN in an attribute.
fn grouped<'a>(resources: Vec<Fields<'a>>, key: &str) -> HashMap<&'a str, Vec<Fields<'a>>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for fields in resources {
        groups.entry(role_name(fields.0.str_at(&[key]))).or_default().push(fields);
    }
    groups
}
