//! Prints what each role of some inputs is granted, and each chart's version, for the scripts about modules. Each line
//! of input is a `check` call, and each line of output its answer.

#[path = "../../tests/suite/modules/digest.rs"]
mod digest;

use rolefit_model::{Inventory, PolicyKind};
use rolefit_syntax::text::symbol::spell_out;
use rolefit_syntax::{Value, to_json};
use serde_json::json;

fn plain(value: &Value) -> serde_json::Value {
    serde_json::from_str(&spell_out(&to_json(value))).unwrap_or_default()
}

fn grants(inventory: &Inventory) -> Vec<serde_json::Value> {
    let mut grants = Vec::new();
    for policy in &inventory.policies {
        let role = match &policy.kind {
            PolicyKind::Inline { role } => spell_out(role),
            PolicyKind::Loose => "".into(),
            _ => continue,
        };
        grants.push(json!({ "role": role, "document": plain(&policy.document.value) }));
    }
    for attachment in &inventory.attachments {
        let is_it =
            |kind: &PolicyKind| matches!(kind, PolicyKind::Managed { arn } if attachment.policy.text() == Some(arn));
        let document =
            inventory.policies.iter().find(|policy| is_it(&policy.kind)).map(|policy| plain(&policy.document.value));
        grants.push(
            json!({ "role": spell_out(&attachment.role), "arn": plain(&attachment.policy), "document": document }),
        );
    }
    for release in &inventory.helm_releases {
        grants.push(json!({ "role": release.name.as_ref().map(plain), "chart": release.version.as_ref().map(plain) }));
    }
    grants
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let scopes = rolefit_read::read(&serde_json::from_str(&line?)?, &|_| false);
        let faults: Vec<_> =
            scopes.iter().flat_map(|scope| &scope.inventory.problems).map(|finding| &finding.message).collect();
        let grants: Vec<_> = scopes.iter().flat_map(|scope| grants(&scope.inventory)).collect();
        let digest: Vec<_> = scopes.iter().flat_map(|scope| digest::digest(&scope.inventory)).collect();
        let policies = scopes.iter().flat_map(|scope| &scope.inventory.policies);
        let size = policies.filter_map(|policy| policy.document.upstream.as_ref()?.least_size).max();
        println!("{}", json!({ "digest": digest, "grants": grants, "faults": faults, "size": size }));
    }
    Ok(())
}
