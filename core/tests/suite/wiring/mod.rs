//! Each scenario is a set-up with a fault and its nearest miss, written as `«faulty¦sound»`.
//!
//! `=== title [| controller]` starts a scenario and `--- name` a file. The snapshot shows the findings on the faulty
//! side and the lines that their fixes change. The sound side, and the faulty one once fixed, must have none.

mod chain;

use std::fmt::Write;

use rolefit_core::rules::wiring::RULES;
use rolefit_core::types::{CheckCall, Input, Report, Severity};

use crate::scenarios::choose;
use crate::support::{alarms, call, run};

const SHORTHANDS: [(&str, &str); 4] = [
    ("@PROVIDER", "arn:aws:iam::111122223333:oidc-provider/@ISSUER"),
    ("@ISSUER", "oidc.eks.eu-west-1.amazonaws.com/id/AB12"),
    ("@ROLE", "arn:aws:iam::111122223333:role"),
    ("@SA", "system:serviceaccount"),
];

/// The call for one side of a scenario, which is given without its `===`.
fn side(scenario: &str, is_faulty: bool) -> CheckCall {
    let text = SHORTHANDS.iter().fold(choose(scenario, is_faulty), |text, (short, long)| text.replace(short, long));
    let mut parts = text.split("\n--- ");
    let controller = parts.next().unwrap().split_once(" | ").map(|(_, controller)| controller.trim().to_owned());
    let files = parts.map(|file| file.split_once('\n').unwrap());
    let inputs = files.map(|(name, text)| Input::new(name, format!("{}\n", text.trim_end()))).collect();
    let values = [("account".to_owned(), "111122223333".to_owned())];
    let partition = (!text.contains("aws-us-gov")).then(|| ("partition".to_owned(), "aws".to_owned()));
    CheckCall { inputs, controller, values: values.into_iter().chain(partition).collect(), ..CheckCall::default() }
}

fn wiring_findings(call: &CheckCall) -> Report {
    let mut report = run(call);
    let is_ours = |rule: &str| rule == "syntax" || RULES.iter().any(|ours| ours.name == rule);
    report.findings.retain(|finding| finding.severity != Severity::Info && is_ours(&finding.rule));
    report
}

fn changed_lines(before: &[Input], after: &[Input]) -> String {
    let mut shown = String::new();
    for (old, new) in before.iter().zip(after) {
        for (mark, text, other) in [('-', &old.text, &new.text), ('+', &new.text, &old.text)] {
            let mut unmatched: Vec<_> = other.lines().collect();
            for line in text.lines().filter(|line| !line.is_empty()) {
                match unmatched.iter().position(|theirs| *theirs == line) {
                    Some(index) => _ = unmatched.remove(index),
                    None => writeln!(shown, "  {mark} {line}").unwrap(),
                }
            }
        }
    }
    shown
}

fn play(name: &str, scenarios: &str) {
    let (mut shown, mut faults) = (String::new(), String::new());
    for scenario in scenarios.split("=== ").skip(1) {
        let title = scenario.lines().next().unwrap();
        let faulty = side(scenario, true);
        let report = wiring_findings(&faulty);
        let fixed = CheckCall { inputs: rolefit_core::apply_fixes(&faulty.inputs, &report.findings), ..faulty.clone() };
        let changes = changed_lines(&faulty.inputs, &fixed.inputs);
        writeln!(shown, "# {title}\n{}{changes}", alarms(&report)).unwrap();
        if report.findings.is_empty() == scenario.contains('«') {
            writeln!(faults, "{title}: the faulty side has {} findings", report.findings.len()).unwrap();
        }
        let sound = side(scenario, false);
        for (what, call) in [("sound", &sound), ("fixed", if changes.is_empty() { &sound } else { &fixed })] {
            let mut left = wiring_findings(call);
            let has_no_fix = |message: &str| report.findings.iter().any(|it| it.message == message && it.fix.is_none());
            left.findings.retain(|finding| what == "sound" || !has_no_fix(&finding.message));
            let left = alarms(&left);
            if !left.is_empty() {
                writeln!(faults, "{title}: the {what} side has {left}").unwrap();
            }
        }
    }
    insta::assert_snapshot!(name, shown);
    assert!(faults.is_empty(), "{faults}");
}

macro_rules! scenarios {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            play(stringify!($name), include_str!(concat!("scenarios/", stringify!($name), ".txt")));
        })*
    };
}

scenarios!(names irsa pod_identity hops accounts nodes crossplane modules sparse);

#[test]
fn an_account_id_that_lost_its_leading_zeros_is_the_fault_of_the_annotation() {
    let shown = |account: &str| {
        let source = format!(
            r#"locals {{ account = {account} }}
resource "aws_iam_role" "app" {{
  name = "app"
  assume_role_policy = jsonencode({{ Version = "2012-10-17", Statement = [{{
    Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity"
    Principal = {{ Federated = "arn:aws:iam::001122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12" }}
  }}] }})
}}
resource "kubernetes_service_account" "app" {{
  metadata {{
    name        = "app"
    annotations = {{ "eks.amazonaws.com/role-arn" = "arn:aws:iam::${{local.account}}:role/app" }}
  }}
}}"#
        );
        alarms(&wiring_findings(&call("", &[("main.tf", &source)])))
    };
    let as_number = shown("001122223333");
    assert!(as_number.contains("has the account `1122223333`") && as_number.contains("in quotes"), "{as_number}");
    assert!(shown("\"444455556666\"").contains("names an OIDC provider in the account `001122223333`"));
    assert_eq!(shown("\"001122223333\""), "");
}
