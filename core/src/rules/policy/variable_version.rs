use rolefit_iam::VERSION;
use rolefit_model::{Change, Document};
use rolefit_syntax::Value;

use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "variable-version",
    summary: "Finds a policy variable in a policy whose `Version` is not `2012-10-17`.",
    why: "Without that version, `${aws:username}` is plain text, which no request has.",
    bad: r#"{
  "Statement": {
    "Effect": "Allow",
    "Action": "s3:GetObject",
    "Resource": "arn:aws:s3:::home/${aws:userid}/*"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "s3:GetObject",
    "Resource": "arn:aws:s3:::home/${aws:userid}/*"
  }
}"#,
    controller: "",
    limits: "Only the first variable of a policy is reported.",
};

pub fn check(document: &Document) -> Option<Diagnostic> {
    let version = document.value.get("Version");
    if version.is_some_and(|version| version.as_str() != Some("2008-10-17")) {
        return None;
    }
    let mut texts = document.compiled.statements.iter().flat_map(|statement| {
        statement.resources.iter().chain(statement.conditions.iter().flat_map(|condition| &condition.values))
    });
    let text = texts.find(|text| text.split_once("${").is_some_and(|(_, rest)| rest.contains(':')))?;
    let insert = || Change::Insert {
        map: document.value.clone(),
        path: vec!["Version".into()],
        value: Value::from_text(VERSION),
    };
    let diagnostic =
        RULE.risk(format!("The variable in `{text}` is plain text, as the policy's `Version` is not `{VERSION}`."));
    let diagnostic =
        diagnostic.at(text.span().unwrap_or(document.value.span), "").help(format!("Set `Version` to `{VERSION}`."));
    Some(
        diagnostic
            .fix("Set the version", vec![version.map_or_else(insert, |version| Change::replace(version, VERSION))]),
    )
}
