//! From an API call to the IAM action of the same name.

use rolefit_iam::aws::{action_behind, prefix_behind};
use rolefit_syntax::text::Text;

/// The services whose names in the Go SDK or in CloudTrail, in lower case and without spaces, are not their prefixes.
const PREFIXES: &[(&str, &str)] = &[
    ("tagging", "tag"),
    ("wafregional", "waf-regional"),
    ("cognitoidentityprovider", "cognito-idp"),
    ("arczonalshift", "arc-zonal-shift"),
    ("eksauth", "eks-auth"),
    ("monitoring", "cloudwatch"),
];

pub fn action_of_call(service: &str, operation: &str) -> Option<Text> {
    let service = service.to_ascii_lowercase();
    let prefix = PREFIXES.iter().find(|(name, _)| *name == service).map(|(_, prefix)| *prefix);
    let call = format!("{}:{operation}", prefix.or_else(|| prefix_behind(&service)).unwrap_or(&service));
    let is_name = operation.starts_with(char::is_uppercase) && operation.chars().all(char::is_alphanumeric);
    (is_name && !service.is_empty()).then(|| action_behind(&call).unwrap_or(&call).into())
}
