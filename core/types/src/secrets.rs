//! What must not be shown or shared.

use crate::PolicyUse;

/// A value with fewer bytes cannot be told from the text around it, so it is hidden only where it is declared.
pub const SHORTEST_SECRET: usize = 4;

words! {
    pub enum SecretKind {
        /// A Terraform variable that is `sensitive`, or a CloudFormation parameter with `NoEcho`.
        SensitiveVariable,
        /// A value of a Kubernetes Secret, or of Helm's `set_sensitive`.
        SecretData,
        /// An access key's id, its secret or a session token.
        AccessKey,
        ExternalId,
    }
}

records! {
    /// A value in an input, between two UTF-16 offsets.
    pub struct Secret {
        pub input: String,
        pub start: u32,
        pub end: u32,
        pub kind: SecretKind,
    }

    /// An input with a stand-in for each secret.
    pub struct MaskedInput {
        pub name: String,
        pub text: String,
        #[serde(rename = "as", default, skip_serializing_if = "Option::is_none")]
        pub used_as: Option<PolicyUse>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub discovered: bool,
        /// How many were replaced.
        pub hidden: u32,
    }
}
