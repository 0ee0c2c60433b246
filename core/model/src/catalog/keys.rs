//! The requests to KMS that a service makes in the caller's name, where a resource is under a customer managed key.

use super::{ContextEntry, Need, Segment, Template};

/// The values that such a request is filled with: the key's ARN, its region, and the ARN in the encryption context.
pub const KEY_VALUES: [&str; 3] = ["encryptionKey", "encryptionKeyRegion", "encryptedResource"];

const DECRYPT: &str = "kms:Decrypt";
const GENERATE: &str = "kms:GenerateDataKey";
const GRANT: &str = "kms:CreateGrant";
const EVIDENCE: &str = "https://docs.aws.amazon.com/kms/latest/developerguide/service-integration.html";

struct KeyActions {
    certain: &'static [&'static str],
    /// AWS's guides list these, but do not say when they are sent.
    unverified: &'static [&'static str],
}

fn key_actions(need: &Need) -> KeyActions {
    let certain = |certain| KeyActions { certain, unverified: &[] };
    // Only an AMI, a snapshot or a volume that the user names can be a declared one.
    let is_named = matches!(&need.resource.0[..], [.., Segment::Literal(kind), Segment::Value(_)]
        if [":image/", ":snapshot/", ":volume/"].iter().any(|it| kind.ends_with(it)));
    match need.action.as_str() {
        "secretsmanager:GetSecretValue" | "s3:GetObject" | "sqs:ReceiveMessage" => certain(&[DECRYPT]),
        "ssm:GetParameter" | "ssm:GetParameters" | "ssm:GetParametersByPath" => certain(&[DECRYPT]),
        "ssm:PutParameter" => certain(&["kms:Encrypt"]),
        "s3:PutObject" if !need.is_multipart => certain(&[GENERATE]),
        "s3:PutObject" | "secretsmanager:PutSecretValue" | "sqs:SendMessage" => certain(&[GENERATE, DECRYPT]),
        "ec2:AttachVolume" if is_named => certain(&[GRANT]),
        "ec2:RunInstances" | "ec2:CreateVolume" if is_named => KeyActions {
            certain: &[GRANT],
            unverified: &["kms:GenerateDataKeyWithoutPlaintext", "kms:ReEncryptFrom", "kms:ReEncryptTo"],
        },
        _ => certain(&[]),
    }
}

fn entry(key: &str, value: Vec<Segment>) -> ContextEntry {
    ContextEntry { key: Template(vec![Segment::Literal(key.into())]), values: vec![Template(value)], is_set: false }
}

/// The KMS requests that a need implies, if a customer managed key turns out to encrypt its resource.
pub fn key_needs(need: &Need) -> impl Iterator<Item = Need> {
    let KeyActions { certain, unverified } = key_actions(need);
    certain.iter().chain(unverified).map(move |action| {
        let [key, region, _] = KEY_VALUES.map(|id| Segment::Value(id.into()));
        let literal = |text: &str| Segment::Literal(text.into());
        let service = need.action.split(':').next().unwrap_or_default();
        let via = entry("kms:ViaService", vec![literal(&format!("{service}.")), region, literal(".amazonaws.com")]);
        let for_resource = (*action == GRANT).then(|| entry("kms:GrantIsForAWSResource", vec![literal("true")]));
        Need {
            action: (*action).into(),
            resource: Template(vec![key]),
            context: std::iter::once(via).chain(for_resource).collect(),
            implied_by: Some(need.action.clone()),
            gate: need.gate.clone(),
            role: need.role.clone(),
            severity: need.severity,
            is_unverified: need.is_unverified || unverified.contains(action),
            denied: need.denied.clone(),
            evidence: EVIDENCE.into(),
            ..Need::default()
        }
    })
}
