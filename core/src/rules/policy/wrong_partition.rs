use rolefit_model::Change;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, TextBuilder, symbol};

use super::{Linted, condition_entries, entries};
use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "wrong-partition",
    summary: "Finds ARNs of another partition than the cluster's, such as `arn:aws:` in GovCloud or China.",
    why: "No resource there has such an ARN. Published policies are mostly written for the `aws` partition.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "sqs:ReceiveMessage",
    "Resource": "arn:aws:sqs:cn-north-1:111122223333:events"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "sqs:ReceiveMessage",
    "Resource": "arn:aws-cn:sqs:cn-north-1:111122223333:events"
  }
}"#,
    controller: "",
    limits: "Where nothing states the partition, only an ARN's own region can show it. A list that also has an ARN \
             of the right partition is passed over.",
};

const MOST_LABELS: usize = 12;

/// An ARN whose partition is known, and the partition that it should have.
struct Partitioned<'a> {
    arn: &'a Value,
    written: &'a str,
    right: &'a str,
}

pub fn check(linted: &Linted<'_>, stated: Option<&Text>) -> Option<Diagnostic> {
    let stated = stated.and_then(Text::literal);
    let mut wrong = Vec::new();
    for list in arn_lists(linted) {
        let arns = list.items().iter().filter_map(|arn| partitioned(arn, stated));
        let (matching, others): (Vec<_>, Vec<_>) = arns.partition(|it| it.written == it.right);
        // A list with ARNs of several partitions is written to work in each.
        if stated.is_none() || matching.is_empty() {
            wrong.extend(others);
        }
    }
    let Partitioned { written, right, .. } = wrong.first()?;
    let arns = if wrong.len() == 1 { "An ARN is".into() } else { format!("{} ARNs are", wrong.len()) };
    let mut diagnostic = match stated {
        Some(_) => RULE.failure(format!(
            "{arns} in the partition `{written}`, but the cluster is in `{right}`, where no resource has such an ARN."
        )),
        None => RULE.risk(format!("{arns} in the partition `{written}`, with a region that belongs to `{right}`.")),
    };
    for Partitioned { arn, .. } in wrong.iter().take(MOST_LABELS) {
        diagnostic = diagnostic.at(arn.span, "");
    }
    let changes = wrong.iter().filter_map(correction).collect();
    Some(
        diagnostic
            .help(format!("Start each with `arn:{right}:`."))
            .fix(format!("Use the partition `{right}`"), changes),
    )
}

/// Every value that may be an ARN or a list of ARNs.
fn arn_lists<'a>(linted: &Linted<'a>) -> Vec<&'a Value> {
    let mut lists: Vec<_> = linted.managed_arns().collect();
    for statement in linted.documents.iter().flat_map(|(document, _)| &document.compiled.statements) {
        lists.extend(["Resource", "NotResource"].iter().filter_map(|key| statement.value.get(key)));
        lists.extend(entries(&statement.value, "Principal").flat_map(Value::entries).map(|entry| &entry.value));
        lists.extend(condition_entries(statement).map(|(_, test)| &test.value));
    }
    lists
}

/// Replaces the partition alone, so that the rest of the ARN keeps its expressions.
fn correction(wrong: &Partitioned<'_>) -> Option<Change> {
    let text = wrong.arn.text()?;
    let rest = "arn:".len() + wrong.written.len()..text.len();
    let corrected = TextBuilder::default().push_str("arn:").push_str(wrong.right).push_slice(text, rest).finish();
    Some(Change::replace(wrong.arn, corrected))
}

fn partitioned<'a>(arn: &'a Value, stated: Option<&'a str>) -> Option<Partitioned<'a>> {
    let mut fields = arn.as_str()?.strip_prefix("arn:")?.split(':');
    let written = fields.next().filter(|it| !it.contains(['*', '?', '$']) && !symbol::occurs_in(it))?;
    let right = stated.or_else(|| match fields.nth(1)? {
        region if region.starts_with("cn-") => Some("aws-cn"),
        region if region.starts_with("us-gov-") => Some("aws-us-gov"),
        _ => None,
    })?;
    Some(Partitioned { arn, written, right })
}
