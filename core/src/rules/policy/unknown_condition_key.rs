use rolefit_iam::Statement;
use rolefit_iam::aws::{self, CONDITION_KEYS, SERVICES};
use rolefit_syntax::text::symbol;

use super::{condition_entries, key_span};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::spelling::{nearest, suggest_key};

pub static RULE: Rule = Rule {
    name: "unknown-condition-key",
    summary: "Finds misspelt condition keys.",
    why: "No request has a key that does not exist, so its test always comes out the same: an Allow never applies, \
          or a guard never guards.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:TerminateInstances",
    "Resource": "*",
    "Condition": { "StringEquals": { "aws:ResourceTags/team": "web" } }
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:TerminateInstances",
    "Resource": "*",
    "Condition": { "StringEquals": { "aws:ResourceTag/team": "web" } }
  }
}"#,
    controller: "",
    limits: "Only keys that resemble a known one are reported. Tag names and identity providers' keys are not checked.",
};

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    for (block, test) in condition_entries(statement) {
        if diagnostics.len() < super::MOST_DIAGNOSTICS
            && let Some(meant) = meant_key(&test.key)
        {
            let diagnostic = RULE.risk(format!(
                "`{}` is not a condition key that rolefit knows, so no request would have it.",
                test.key
            ));
            diagnostics.push(suggest_key(diagnostic.at(key_span(test), ""), &block.value, &test.key, &meant));
        }
    }
}

fn meant_key(key: &str) -> Option<String> {
    let (service, name) = key.split_once(':').filter(|_| aws::is_multivalued(key).is_none())?;
    let (stem, tag) = key.split_at(name.find(['/', ':']).map_or(key.len(), |at| service.len() + at + 2));
    let has_known_keys = CONDITION_KEYS.names_starting(&format!("{service}:")).next().is_some();
    let is_of_another_service = SERVICES.get(service).is_some() && !has_known_keys;
    if is_of_another_service || service.contains('.') || symbol::occurs_in(stem) {
        return None;
    }
    let under =
        |service: &str| CONDITION_KEYS.get(&format!("{service}:{}", stem.split_once(':')?.1)).map(|(key, _)| key);
    let meant = aws::prefix_behind(service)
        .and_then(under)
        .or_else(|| under("aws").filter(|_| has_known_keys))
        .or_else(|| nearest(stem, &mut CONDITION_KEYS.names_starting("")))?;
    (meant.ends_with(['/', ':']) != tag.is_empty()).then(|| format!("{meant}{tag}"))
}
