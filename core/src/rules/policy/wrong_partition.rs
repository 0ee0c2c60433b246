use super::spelling::replace;
use super::{Linted, entries, tests};
use crate::diagnostic::{Diagnostic, Rule};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, TextBuilder, symbol};

pub static RULE: Rule = Rule {
    name: "wrong-partition",
    summary: "Finds ARNs of another partition than the cluster's, such as `arn:aws:` in GovCloud or China.",
    why: "No resource there has such an ARN. Published policies are mostly written for the `aws` partition.",
    bad: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "sqs:ReceiveMessage",
  "Resource": "arn:aws:sqs:cn-north-1:111122223333:events" } }"#,
    good: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "sqs:ReceiveMessage",
  "Resource": "arn:aws-cn:sqs:cn-north-1:111122223333:events" } }"#,
    controller: "",
    limits: "Where nothing states the partition, only an ARN's own region can show it. A list that also has an ARN of the \
             right partition is passed over.",
};

const MOST_LABELS: usize = 12;

pub fn check(linted: &Linted<'_>, stated: Option<&Text>) -> Option<Diagnostic> {
    let stated = stated.and_then(Text::literal);
    let mut wrong: Vec<(&Value, &str, &str)> = Vec::new();
    let mut lists: Vec<&Value> = linted.managed_arns().collect();
    for statement in linted.documents.iter().flat_map(|(document, _)| &document.compiled.statements) {
        lists.extend(["Resource", "NotResource"].iter().filter_map(|key| statement.value.get(key)));
        lists.extend(entries(&statement.value, "Principal").flat_map(Value::entries).map(|entry| &entry.value));
        lists.extend(tests(statement).map(|(_, test)| &test.value));
    }
    for list in lists {
        let arns = || list.items().iter().filter_map(|value| Some((value, partitions(value.as_str()?, stated)?)));
        if stated.is_none() || arns().all(|(_, (written, right))| written != right) {
            wrong.extend(
                arns()
                    .filter(|(_, (written, right))| written != right)
                    .map(|(it, (written, right))| (it, written, right)),
            );
        }
    }
    let &(_, written, right) = wrong.first()?;
    let arns = if wrong.len() == 1 { "An ARN is".into() } else { format!("{} ARNs are", wrong.len()) };
    let mut diagnostic = match stated {
        Some(_) => RULE.failure(format!(
            "{arns} in the partition `{written}`, but the cluster is in `{right}`, where no resource has such an ARN."
        )),
        None => RULE.risk(format!("{arns} in the partition `{written}`, with a region that belongs to `{right}`.")),
    };
    for (value, ..) in wrong.iter().take(MOST_LABELS) {
        diagnostic = diagnostic.at(value.span, "");
    }
    let changes = wrong.iter().filter_map(|&(value, written, right)| {
        let text = value.text()?;
        let mended = TextBuilder::default()
            .push_str("arn:")
            .push_str(right)
            .push_slice(text, 4 + written.len()..text.len())
            .finish();
        Some(replace(value, mended))
    });
    Some(
        diagnostic
            .help(format!("Start each with `arn:{right}:`."))
            .fix(format!("Use the partition `{right}`"), changes.collect()),
    )
}

/// The partition that an ARN has, and the one that it should have.
fn partitions<'a>(arn: &'a str, stated: Option<&'a str>) -> Option<(&'a str, &'a str)> {
    let mut fields = arn.strip_prefix("arn:")?.split(':');
    let written = fields.next().filter(|it| !it.contains(['*', '?', '$']) && !symbol::occurs_in(it))?;
    let by_region = |region: &str| {
        [("cn-", "aws-cn"), ("us-gov-", "aws-us-gov")]
            .iter()
            .find(|(start, _)| region.starts_with(start))
            .map(|(_, it)| *it)
    };
    Some((written, stated.or_else(|| by_region(fields.nth(1)?))?))
}
