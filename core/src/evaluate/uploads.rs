//! The encryption that a workload's uploads to S3 ask for.

use rolefit_iam::KeyValue;
use rolefit_model::Inventory;
use rolefit_model::catalog::Upload;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::inputs::VisibleInputs;
use super::settings;
use crate::resolve::resources::key_arn;

pub const ACTION: &str = "s3:PutObject";
const ALGORITHM: &str = "s3:x-amz-server-side-encryption";
const KEY: &str = "s3:x-amz-server-side-encryption-aws-kms-key-id";

/// With an algorithm, the bucket's own key is not used.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encryption {
    pub algorithm: Option<Text>,
    /// The ARN of a customer managed key.
    pub key: Option<Text>,
}

impl Encryption {
    /// The request's context keys. An empty set stands for a key that is absent.
    pub fn keys(&self) -> [(Text, KeyValue); 2] {
        let value = |text: &Option<Text>| text.clone().map_or(KeyValue::Many(Vec::new()), KeyValue::One);
        [(ALGORITHM.into(), value(&self.algorithm)), (KEY.into(), value(&self.key))]
    }
}

/// `None` where the inputs do not show the settings, or show several that differ.
pub fn encryption(inputs: &VisibleInputs<'_, '_>) -> Option<Encryption> {
    let installation = inputs.installation;
    let mut asked = Vec::new();
    for upload in &inputs.facts.uploads {
        for client in upload.at.iter().flat_map(|query| inputs.query(query)) {
            asked.push(asked_by(&client, upload, installation.inventory)?);
        }
    }
    let shows_all_clients = !asked.is_empty() && installation.helm.is_none_or(|release| release.has_all_values);
    asked.retain(|encryption| encryption.algorithm.is_some());
    asked.dedup();
    match asked.len() {
        0 if shows_all_clients => Some(Encryption::default()),
        1 => asked.pop(),
        _ => None,
    }
}

/// `None` where an unknown value may hide the client's setting.
fn asked_by(client: &Value, upload: &Upload, inventory: &Inventory) -> Option<Encryption> {
    let first = |values: Vec<Value>| settings::names(None, values.first()?.text()?).pop();
    let key = upload.key.as_ref().and_then(|path| first(path.values(client)));
    let algorithm = match first(upload.encryption.values(client)) {
        None if upload.encryption.unknown_in(client).is_some() => return None,
        None => key.as_ref().map(|_| "aws:kms".into()),
        Some(written) => Some(match written.as_str() {
            "true" if key.is_some() => "aws:kms".into(),
            "SSE-KMS" => "aws:kms".into(),
            "SSE-S3" | "true" => "AES256".into(),
            _ => written,
        }),
    };
    let key = key.filter(|_| algorithm.as_deref() != Some("AES256"));
    Some(Encryption { algorithm, key: key.and_then(|key| key_arn(inventory, &key)) })
}
