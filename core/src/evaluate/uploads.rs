//! The encryption that a workload's uploads to S3 ask for.

use rolefit_iam::KeyValue;
use rolefit_model::catalog::Upload;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::{Inputs, settings};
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
    pub fn keys(&self) -> [(Text, KeyValue); 2] {
        let value = |text: &Option<Text>| text.clone().map_or(KeyValue::Many(Vec::new()), KeyValue::One);
        [(ALGORITHM.into(), value(&self.algorithm)), (KEY.into(), value(&self.key))]
    }
}

impl Inputs<'_, '_> {
    /// Nothing where the inputs do not show the settings, or show several that differ.
    pub(super) fn encryption(&self) -> Option<Encryption> {
        let shown = self.facts.uploads.iter().flat_map(|upload| {
            let clients = upload.at.iter().flat_map(|query| self.query(query));
            clients.map(move |client| self.asked_by(upload, &client))
        });
        let mut asked = shown.collect::<Option<Vec<_>>>()?;
        let is_whole = self.installation.helm.is_none_or(|release| release.has_all_values);
        let none = asked.first().filter(|_| is_whole).map(|_| Encryption::default());
        asked.retain(|it| it.algorithm.is_some());
        asked.dedup();
        if asked.len() > 1 { None } else { asked.pop().or(none) }
    }

    fn asked_by(&self, upload: &Upload, client: &Value) -> Option<Encryption> {
        let first = |values: Vec<Value>| settings::names(None, values.first()?.text()?).pop();
        let key = upload.key.as_ref().and_then(|path| first(path.values(client)));
        let algorithm = match first(upload.encryption.values(client)) {
            None if upload.encryption.unknown_in(client).is_some() => return None,
            None => key.as_ref().map(|_| "aws:kms".into()),
            Some(written) => Some(match written.as_str() {
                "SSE-S3" => "AES256".into(),
                "true" => if key.is_some() { "aws:kms" } else { "AES256" }.into(),
                "SSE-KMS" => "aws:kms".into(),
                _ => written,
            }),
        };
        let key = key.filter(|_| algorithm.as_deref() != Some("AES256"));
        Some(Encryption { algorithm, key: key.and_then(|key| key_arn(self.installation.inventory, &key)) })
    }
}
