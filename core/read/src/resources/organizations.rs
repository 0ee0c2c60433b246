//! Service control policies, and where they are attached.

use rolefit_model::{Gap, GapKind, Inventory, MayGrant, OrgTarget, OrgTargetKind, Resource, Scp};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, symbol};

use crate::policy_document;

pub fn policy(Resource { properties, declaration, .. }: &Resource, inventory: &mut Inventory) {
    let (Some(name), Some(content)) = (properties.get("Name"), properties.get("Content")) else { return };
    if !matches!(properties.str_at(&["Type"]), "" | "SERVICE_CONTROL_POLICY") {
        return;
    }
    let target = |id: &Value| OrgTarget { kind: kind_of(id.str()), id: id.clone() };
    let targets = properties.items_at(&["TargetIds"]).iter().map(target).collect();
    // Problems in the text are dropped, because the policy is not known to bind a cluster's account.
    let document = policy_document(content, &mut Inventory::default());
    inventory.scps.push(Scp { name: name.clone(), document, targets, span: declaration.span });
    let what = format!("which accounts the service control policy `{}` binds", name.str());
    let gap = Gap::new(what, "If it binds the cluster's account, give its document with `--scp`.", name.span);
    inventory.gaps.push(Gap { kind: GapKind::Scp, grants: MayGrant::Decides(Span::NOWHERE), ..gap });
}

/// The kind of a target, from the form of its id or from the resource that an unknown id comes from.
fn kind_of(id: &str) -> OrgTargetKind {
    let source = symbol::name_of(id).unwrap_or_default();
    let is_account_id = id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit());
    if id.starts_with("r-") || source.contains(".roots[") || source.ends_with(".RootId}") {
        OrgTargetKind::Root
    } else if id.starts_with("ou-") || source.contains("aws_organizations_organizational_unit.") {
        OrgTargetKind::OrganizationalUnit
    } else if is_account_id || source == symbol::ACCOUNT || source.contains("aws_organizations_account.") {
        OrgTargetKind::Account
    } else {
        OrgTargetKind::Unknown
    }
}
