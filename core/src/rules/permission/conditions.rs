//! Words for a condition that a request fails.

use rolefit_iam::{Failure, Part, Truth, like};
use rolefit_syntax::text::Text;

use crate::rules::wording::{either, quoted};

/// Two clauses on a condition.
pub struct ConditionWords {
    /// What the condition asks for, such as "`aws:RequestedRegion` is `eu-west-1`".
    pub wanted: String,
    /// What the request has instead, such as "the request has `us-east-1`".
    pub found: String,
}

/// Returns `None` if the part that fails is not a condition.
pub fn condition_words(failure: &Failure) -> Option<ConditionWords> {
    let Part::Condition { operator, key } = &failure.part else { return None };
    let listed = || failure.policy_has.iter().map(Text::as_str);
    let sent = failure.request_has.iter().map(Text::as_str);
    if operator.starts_with("ForAllValues:") && !operator.contains("Not") {
        let unlisted = sent.filter(|value| listed().all(|entry| like(entry, value) != Truth::True));
        return Some(ConditionWords {
            wanted: format!("every value of `{key}` is on its list"),
            found: format!("the request has {}", quoted(unlisted)),
        });
    }
    let values = either(listed());
    let wanted = match (operator.as_str(), listed().next()) {
        ("Null", Some("true")) => format!("`{key}` is absent"),
        ("Null", _) | ("StringLike", Some("*")) => format!("`{key}` is present"),
        ("StringEquals" | "StringEqualsIfExists" | "Bool", _) => format!("`{key}` is {values}"),
        ("StringLike" | "ArnLike" | "ArnEquals", _) => format!("`{key}` matches {values}"),
        ("StringNotEquals" | "StringNotEqualsIfExists", _) => format!("`{key}` is not {values}"),
        ("StringNotLike" | "StringNotLikeIfExists" | "ArnNotLike" | "ArnNotEquals", _) => {
            format!("`{key}` does not match {values}")
        }
        // Not even the operator is known.
        (_, None) => format!("`{key}` holds"),
        _ => format!("`{key}` passes `{operator}` {values}"),
    };
    let found = match failure.request_has.len() {
        0 if key.contains("ResourceTag/") => "the resource has no such tag".into(),
        0 if key.contains("RequestTag/") => "the request has no such tag".into(),
        0 => "the request has no such key".into(),
        _ if key.contains("ResourceTag/") => format!("the resource's tag is {}", quoted(sent)),
        _ => format!("the request has {}", quoted(sent)),
    };
    Some(ConditionWords { wanted, found })
}
