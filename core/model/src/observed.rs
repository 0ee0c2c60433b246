//! What logs, CloudTrail and the AWS CLI show of a live account.

use rolefit_syntax::text::{Span, Text};

#[derive(Debug, Clone, Default)]
pub struct LoggedDenial {
    pub action: Text,
    /// The message names only the call that failed. What IAM refused may be another action that the call needs.
    pub is_inferred: bool,
    /// An ARN or `*`.
    pub resource: Option<Text>,
    /// The caller's ARN, usually a session's, or the subject of a service account's token.
    pub principal: Option<Text>,
    /// The AWS service that made the call, such as `eks.amazonaws.com`, where CloudTrail names one.
    pub service: Option<Text>,
    /// The type of policy that the message cites, such as `service control policy`.
    pub policy_type: Option<Text>,
    pub is_explicit: bool,
    /// The condition keys of a decoded authorization message.
    pub context: Vec<(Text, Vec<Text>)>,
    pub span: Span,
}

/// A complete list of one kind of resource, such as the AWS CLI prints. A resource that it lacks does not exist.
#[derive(Debug, Clone)]
pub struct Listing {
    pub of: Listed,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    OidcProviders,
    AccessEntries,
    Associations,
    Addons,
}
