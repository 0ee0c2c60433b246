//! IAM's resources.

use rolefit_model::{Attachment, Policy, PolicyKind, Role};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::resource::Resource;
use crate::{policy_document, with_symbols};

pub fn role(resource: &mut Resource<'_, '_>) {
    let name = resource.attribute("");
    let role = name.text().cloned().unwrap_or_default();
    embedded_policies(resource, &PolicyKind::Inline { role: role.clone() });
    for policy in resource.value(&["ManagedPolicyArns"]).items() {
        resource.inventory().attachments.push(Attachment { role: role.clone(), policy: policy.clone() });
    }
    let trust = Some(resource.verbatim(&["AssumeRolePolicyDocument"])).filter(|trust| !trust.is_null());
    let role = Role {
        name,
        path: resource.value(&["Path"]),
        trust: trust.map(|trust| policy_document(&trust, resource.inventory())),
        boundary: resource.get(&["PermissionsBoundary"]),
        has_all_policies: true,
        declaration: resource.declaration.clone(),
        ..Role::default()
    };
    resource.inventory().roles.push(role);
}

/// A controller may run with a user's access keys, and nothing in a template says whether one does.
pub fn user(resource: &mut Resource<'_, '_>) {
    embedded_policies(resource, &PolicyKind::Loose);
}

fn embedded_policies(resource: &mut Resource<'_, '_>, kind: &PolicyKind) {
    for policy in resource.verbatim(&["Policies"]).items() {
        let Some(document) = policy.get("PolicyDocument").or(Some(policy).filter(|it| it.is_unknown())) else {
            continue;
        };
        let name = policy.get("PolicyName").map(with_symbols);
        let document = policy_document(document, resource.inventory());
        resource.inventory().policies.push(Policy { kind: kind.clone(), name, document, span: policy.span });
    }
}

fn roles(resource: &mut Resource<'_, '_>) -> Vec<Text> {
    let roles = resource.get(&["Roles"]).unwrap_or_else(|| resource.value(&["RoleName"]));
    resource.inventory().policy_role_names.extend_from_slice(roles.items());
    roles.items().iter().filter_map(Value::text).cloned().collect()
}

fn add_policy(resource: &mut Resource<'_, '_>, name: Option<Value>, kinds: Vec<PolicyKind>) {
    let written = resource.verbatim(&["PolicyDocument"]);
    if written.is_null() {
        return;
    }
    let (document, span) = (policy_document(&written, resource.inventory()), resource.declaration.span);
    for kind in kinds {
        resource.inventory().policies.push(Policy { kind, name: name.clone(), document: document.clone(), span });
    }
}

pub fn inline_policy(resource: &mut Resource<'_, '_>) {
    let kinds: Vec<_> = roles(resource).into_iter().map(|role| PolicyKind::Inline { role }).collect();
    let name = resource.get(&["PolicyName"]);
    add_policy(resource, name, if kinds.is_empty() { vec![PolicyKind::Loose] } else { kinds });
}

pub fn managed_policy(resource: &mut Resource<'_, '_>) {
    let name = resource.attribute("ManagedPolicyName");
    let arn = resource.attribute("");
    add_policy(resource, Some(name), vec![PolicyKind::Managed { arn: arn.text().cloned().unwrap_or_default() }]);
    for role in roles(resource) {
        resource.inventory().attachments.push(Attachment { role, policy: arn.clone() });
    }
}
