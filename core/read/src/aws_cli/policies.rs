//! Managed policies. `get-policy-version` prints no name, so the outputs around it must say whose document it is.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::{Document, Gap, Inventory, Policy, PolicyKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::record::{Kind, Record, unseen};
use crate::{Files, policy_document, problems};

pub fn read<'a>(records: &[Record<'a>], files: &'a Files<'a>, inventory: &mut Inventory) {
    // The ARNs that are in use, each with whether its document was seen.
    let mut is_seen = BTreeMap::new();
    let boundaries = inventory.roles.iter().filter_map(|role| role.boundary.as_ref());
    for arn in inventory.attachments.iter().map(|attachment| &attachment.policy).chain(boundaries) {
        is_seen.insert(arn.str().to_owned(), false);
    }
    let mut nameless = Vec::new();
    let mut above: Option<&Record<'a>> = None;
    // The index of each policy whose ARN is known, by that ARN.
    let mut by_arn = BTreeMap::<String, usize>::new();
    for record in records {
        let described =
            above.replace(record).filter(|above| above.kind == Kind::Policy && above.file.id == record.file.id);
        let (arn, name) = match record.kind {
            Kind::Policy => (record.text("Arn").or_else(|| arn_of_new(record)), record.get("PolicyName")),
            Kind::PolicyVersion => {
                let arn = record.text("PolicyArn").filter(|arn| arn.starts_with("arn:"));
                (arn.or_else(|| described?.text("Arn")), described.and_then(|policy| policy.get("PolicyName")))
            }
            _ => continue,
        };
        let is_unused = arn.as_ref().is_some_and(|arn| !is_seen.contains_key(arn.as_str()));
        if is_unused && record.value.get("PolicyVersionList").is_some() && !inventory.roles.is_empty() {
            continue;
        }
        let Some(document) = version_in_force(record, files, inventory) else { continue };
        let kind = match (record.file.used_as, arn) {
            (Some(usage), _) => usage.into(),
            (None, Some(arn)) => {
                is_seen.insert(arn.to_string(), true);
                PolicyKind::Managed { arn }
            }
            (None, None) => {
                nameless.push(inventory.policies.len());
                PolicyKind::Loose
            }
        };
        let earlier = match &kind {
            PolicyKind::Managed { arn } => *by_arn.entry(arn.to_string()).or_insert(inventory.policies.len()),
            _ => inventory.policies.len(),
        };
        let policy = Policy { kind, name, document, span: record.value.span };
        // Of several versions of one policy, the default is in force.
        match inventory.policies.get_mut(earlier) {
            Some(other) if is_default(&record.value) == Some(true) => {
                *other = Policy { name: policy.name.or(other.name.take()), ..policy }
            }
            Some(_) if is_default(&record.value) == Some(false) => {}
            _ => inventory.policies.push(policy),
        }
    }
    name_by_elimination(&nameless, &is_seen, inventory);
}

fn arn_of_new(record: &Record<'_>) -> Option<Text> {
    let name = record.text("PolicyName").filter(|_| record.command.operation == "create-policy")?;
    let path = record.text("Path").unwrap_or_else(|| "/".into());
    Some(format!("arn:{}:iam::{}:policy{path}{name}", symbol::partition(), symbol::account()).into())
}

fn is_default(version: &Value) -> Option<bool> {
    version.get("IsDefaultVersion").and_then(Value::as_bool)
}

fn version_in_force<'a>(record: &Record<'a>, files: &'a Files<'a>, inventory: &mut Inventory) -> Option<Rc<Document>> {
    if let Some(version) =
        record.value.items_at(&["PolicyVersionList"]).iter().find(|version| is_default(version) == Some(true))
    {
        return Some(policy_document(version.get("Document")?, inventory));
    }
    if is_default(&record.value) == Some(false) {
        inventory.problems.push(problems::inactive_policy_version(&record.value));
    }
    document(record, "Document", files, inventory).or_else(|| document(record, "PolicyDocument", files, inventory))
}

/// If one role lacks exactly as many policies as there are documents without a name, those documents are its policies,
/// in any order.
fn name_by_elimination(nameless: &[usize], is_seen: &BTreeMap<String, bool>, inventory: &mut Inventory) {
    let is_lacking = |arn: &&Text| !arn.contains(":aws:policy/") && is_seen.get(arn.as_str()) == Some(&false);
    let lacking: Vec<(&Text, &Text)> = (inventory.attachments.iter())
        .filter_map(|attachment| Some((&attachment.role, attachment.policy.text().filter(is_lacking)?)))
        .collect();
    if lacking.len() == nameless.len() && lacking.chunk_by(|one, other| one.0 == other.0).count() <= 1 {
        for (index, (_, arn)) in nameless.iter().zip(lacking) {
            if let Some(policy) = inventory.policies.get_mut(*index) {
                policy.kind = PolicyKind::Managed { arn: arn.clone() };
            }
        }
    }
}

/// A document in the output, or one that the command takes: in quotes, or from a file or a heredoc above it.
pub fn document<'a>(
    record: &Record<'a>,
    key: &str,
    files: &'a Files<'a>,
    inventory: &mut Inventory,
) -> Option<Rc<Document>> {
    let value = record.written(key)?;
    let source = match value.as_str().filter(|_| record.value.get(key).is_none()) {
        None => return Some(policy_document(value, inventory)),
        Some(quoted) if quoted.trim_start().starts_with('{') && record.file.documents().is_empty() => {
            return Some(policy_document(value, inventory));
        }
        Some(quoted) if quoted.trim_start().starts_with('{') => Some(record.file),
        Some(option) => option.strip_prefix("file://").and_then(|path| files.written_to(record.file, path)),
    };
    if let Some(file) = source
        && let [document] = file.documents()
    {
        files.claim(file);
        return Some(policy_document(document, inventory));
    }
    inventory.gaps.push(Gap::new(format!("the policy `{}`", value.str()), "Give that file too.", value.span));
    Some(Document::new(unseen("<policy>", value.span)))
}
