//! Resources that bear on a role's policies in ways that are not followed, and so are named as unread.

use std::collections::BTreeMap;

use rolefit_iam::{Truth, equals};
use rolefit_model::{Gap, Inventory, MayGrant, PolicyKind, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;

use super::{Fields, OfKind};

const EXCLUSIVE: &str = "aws_iam_role_policies_exclusive";
const CLOUD_CONTROL: [&str; 2] = ["awscc_iam_role_policy", "awscc_iam_managed_policy"];
pub const KINDS: [&str; 3] = [EXCLUSIVE, CLOUD_CONTROL[0], CLOUD_CONTROL[1]];

pub fn read(of_kind: OfKind<'_, '_>, inventory: &mut Inventory) {
    for kind in CLOUD_CONTROL {
        for policy in of_kind(kind) {
            for role in [policy.list("role_name"), policy.list("roles")].concat() {
                let (what, instead) = (format!("this `{kind}`"), "Give its document as a file of its own.".to_owned());
                inventory.gaps.push(Gap {
                    what,
                    instead,
                    span: policy.0.span,
                    grants: MayGrant::Role(role.str().into()),
                    ..Gap::default()
                });
            }
        }
    }
    let mut first_places = BTreeMap::new();
    for policy in of_kind("aws_iam_role_policy") {
        let Some(name) = policy.raw("name").and_then(Value::as_str) else { continue };
        let first = *first_places.entry(format!("{} {name}", policy.text("role"))).or_insert(policy.0.span);
        inventory.gaps.extend((first != policy.0.span).then(|| Gap {
            what: format!("which of two inline policies named `{name}` stays on the role"),
            instead: "Give each a name of its own, or one overwrites the other at every apply.".into(),
            span: policy.0.span,
            grants: MayGrant::Decides(policy.0.span),
            ..Gap::default()
        }));
    }
    for list in of_kind(EXCLUSIVE) {
        let kind = PolicyKind::Inline { role: list.text("role_name") };
        for policy in inventory.policies.iter().filter(|policy| policy.kind == kind) {
            inventory
                .gaps
                .extend(policy.name.as_ref().and_then(|name| left_out(list, "policy_names", name, policy.span)));
        }
    }
    for list in of_kind("aws_iam_role_policy_attachments_exclusive") {
        let role = list.text("role_name");
        for attachment in inventory.attachments.iter().filter(|attachment| attachment.role == role) {
            inventory.gaps.extend(left_out(list, "policy_arns", &attachment.policy, attachment.policy.span));
        }
    }
}

/// Terraform takes away what an exclusive list leaves out, and the other resource puts it back at the next apply.
fn left_out(list: Fields<'_>, key: &str, name: &Value, place: Span) -> Option<Gap> {
    let is_left_out = list.list(key).iter().all(|kept| equals(kept.str(), name.str()) == Truth::False);
    (is_left_out && place.is_somewhere()).then(|| Gap {
        what: format!("whether `{}` stays on the role, since an exclusive list leaves it out", role_name(name.str())),
        instead: format!("List it under `{key}`, or Terraform removes it at every other apply."),
        span: list.0.span,
        grants: MayGrant::Decides(place),
        ..Gap::default()
    })
}
