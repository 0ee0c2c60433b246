//! The requests to KMS that a service makes in the caller's name, where a resource is under a customer managed key.

use super::{ContextEntry, Need, Segment, Template};

/// The values that such a request is filled with: the key's ARN, and its region.
pub const KEY_VALUES: [&str; 2] = ["encryptionKey", "encryptionKeyRegion"];

const DECRYPT: &[&str] = &["kms:Decrypt"];
const BOTH: &[&str] = &["kms:GenerateDataKey", "kms:Decrypt"];

fn key_actions(action: &str) -> &'static [&'static str] {
    match action {
        "secretsmanager:GetSecretValue" | "ssm:GetParameter" | "ssm:GetParameters" => DECRYPT,
        "s3:GetObject" | "sqs:ReceiveMessage" => DECRYPT,
        "s3:PutObject" => &["kms:GenerateDataKey"],
        "secretsmanager:PutSecretValue" | "sqs:SendMessage" => BOTH,
        _ => &[],
    }
}

/// The needs that follow from one, if its resource turns out to be under such a key.
pub fn key_needs(need: &Need) -> impl Iterator<Item = Need> {
    let [key, region] = KEY_VALUES.map(|id| Segment::Value(id.into()));
    let literal = |text: &str| Segment::Literal(text.into());
    let service = need.action.split(':').next().unwrap_or_default();
    let via = ContextEntry {
        key: Template(vec![literal("kms:ViaService")]),
        values: vec![Template(vec![literal(&format!("{service}.")), region, literal(".amazonaws.com")])],
        is_set: false,
    };
    key_actions(&need.action).iter().map(move |action| Need {
        action: (*action).into(),
        resource: Template(vec![key.clone()]),
        context: vec![via.clone()],
        implied_by: Some(need.action.clone()),
        gate: need.gate.clone(),
        role: need.role.clone(),
        severity: need.severity,
        is_unverified: need.is_unverified,
        denied: need.denied.clone(),
        evidence: "https://docs.aws.amazon.com/kms/latest/developerguide/conditions-kms.html".into(),
        ..Need::default()
    })
}
