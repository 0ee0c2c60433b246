//! The promises of fixes, over generated policies in several syntaxes.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rolefit_core::types::{CheckCall, Decision};

use crate::demo;
use crate::support::{for_all, run};

const ACTIONS: [&str; 7] = [
    "ec2:CreateTags",
    "ec2:DeleteTags",
    "ec2:DescribeImages",
    "ec2:DescribeSubnets",
    "ec2:DescribeVpcs",
    "iam:PassRole",
    "sqs:ReceiveMessage",
];
const RESOURCES: [&str; 4] = [
    "*",
    "arn:aws:ec2:eu-west-1:*:volume/*",
    "arn:aws:iam::111122223333:role/other",
    "arn:aws:sqs:eu-west-1:111122223333:jobs",
];

type Statement = (Vec<&'static str>, Vec<&'static str>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Syntax {
    Json,
    Yaml,
    Jsonencode,
    PolicyDocument,
}

const SYNTAXES: [Syntax; 4] = [Syntax::Json, Syntax::Yaml, Syntax::Jsonencode, Syntax::PolicyDocument];

/// A file's name and text. With `is_spread`, each item of a list has a line of its own.
fn write(statements: &[Statement], syntax: Syntax, is_spread: bool) -> (&'static str, String) {
    let list = |items: &[&str], indent: &str| {
        let quoted: Vec<_> = items.iter().map(|item| format!("\"{item}\"")).collect();
        match &quoted[..] {
            [only] if syntax != Syntax::PolicyDocument => format!(" {only}"),
            _ if is_spread && syntax == Syntax::Yaml => {
                quoted.iter().map(|item| format!("\n{indent}  - {item} # why")).collect()
            }
            _ if is_spread => format!(" [\n{indent}  {}\n{indent}]", quoted.join(&format!(",\n{indent}  "))),
            _ => format!(" [{}]", quoted.join(", ")),
        }
    };
    let each = |write: &dyn Fn(String, String) -> String, separator| {
        let written =
            statements.iter().map(|(actions, resources)| write(list(actions, "    "), list(resources, "    ")));
        written.collect::<Vec<_>>().join(separator)
    };
    match syntax {
        Syntax::Json => {
            let all = each(
                &|a, r| format!("  {{\n    \"Effect\": \"Allow\",\n    \"Action\":{a},\n    \"Resource\":{r}\n  }}"),
                ",\n",
            );
            ("p.json", format!("{{ \"Id\": \"😀\", \"Version\": \"2012-10-17\", \"Statement\": [\n{all}\n] }}"))
        }
        Syntax::Yaml => {
            let all = each(&|a, r| format!("  - Effect: Allow\n    Resource:{r}\n    Action:{a}"), "\n");
            ("p.yaml", format!("Version: \"2012-10-17\"\nStatement:\n{all}"))
        }
        Syntax::Jsonencode => {
            let all =
                each(&|a, r| format!("  {{\n    Effect = \"Allow\"\n    Action ={a}\n    Resource ={r}\n  }},"), "\n");
            let policy = format!("jsonencode({{ Version = \"2012-10-17\", Statement = [\n{all}\n] }})");
            ("p.tf", format!("resource \"aws_iam_policy\" \"p\" {{\npolicy = {policy}\n}}\n"))
        }
        Syntax::PolicyDocument => {
            let all = each(&|a, r| format!("  statement {{\n    actions ={a}\n    resources ={r}\n  }}"), "\n");
            let policy = "resource \"aws_iam_policy\" \"p\" { policy = data.aws_iam_policy_document.p.json }";
            ("p.tf", format!("data \"aws_iam_policy_document\" \"p\" {{\n{all}\n}}\n{policy}\n"))
        }
    }
}

fn is_subsequence(old: &str, new: &str) -> bool {
    let mut new = new.chars();
    old.chars().filter(|character| !character.is_whitespace()).all(|wanted| new.any(|character| character == wanted))
}

#[test]
fn fixes_allow_every_request_and_take_nothing_away() {
    let statement = (subsequence(&ACTIONS[..], 1..4), subsequence(&RESOURCES[..], 1..3));
    let cases = (prop::collection::vec(statement, 1..4), select(&SYNTAXES[..]), any::<bool>(), any::<bool>());
    for_all(150, cases, |(statements, syntax, is_spread, has_crlf)| {
        let (name, text) = write(&statements, syntax, is_spread);
        let text = if has_crlf { text.replace('\n', "\r\n") } else { text };
        let mut call = demo::call("2.0.0", &[(name, &text)]);
        let values = [
            ("account", "111122223333"),
            ("region", "eu-west-1"),
            ("clusterName", "shop"),
            ("nodeRole", "nodes"),
            ("queueName", "jobs"),
        ];
        call.values = values.map(|(id, value)| (id.to_owned(), value.to_owned())).into();

        let inputs = super::fixed(&call);
        let new = inputs[0].text.clone();
        let report = run(&CheckCall { inputs, ..call });
        prop_assert!(report.requests.iter().all(|request| request.decision == Decision::Allow), "{new}");
        prop_assert_eq!(has_crlf, !new.replace("\r\n", "").contains('\n'), "{}", new);
        // An ARN on an action that takes none is the one thing that a fix replaces.
        let kept = RESOURCES.iter().rfold(text, |text, resource| text.replace(resource, ""));
        prop_assert!(is_subsequence(&kept, &new), "{new}");
        prop_assert!(!new.contains(":*\"") && !new.contains("role/*"), "{new}");
        Ok(())
    });
}
