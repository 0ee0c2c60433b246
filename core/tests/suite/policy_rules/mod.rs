//! Each rule on a policy by itself: a snapshot of its hits, and near misses that must be silent.

mod grammar;
mod limits;
mod names;
mod resources;

use std::fmt::Write;

use rolefit_core::types::{CheckCall, Finding};

use crate::support::{call, run};

fn findings(call: &CheckCall) -> Vec<Finding> {
    let is_ours = |finding: &Finding| rolefit_core::rules::policy::RULES.iter().any(|rule| rule.name == finding.rule);
    run(call).findings.into_iter().filter(is_ours).collect()
}

/// Each finding with the text that it points at. Where it has a fix, that must make it go.
fn shown(call: &CheckCall) -> String {
    let mut shown = String::new();
    for finding in findings(call) {
        let place = &finding.locations[0];
        let text = &call.inputs.iter().find(|input| input.name == place.input).unwrap().text;
        let length = if place.end_line == place.line { (place.end_column - place.column).min(50) } else { 50 };
        let line = text.lines().nth(place.line as usize - 1).unwrap();
        let at: String = line.chars().skip(place.column as usize - 1).take(length as usize).collect();
        writeln!(shown, "{:?} [{}] at {at}\n  {}", finding.severity, finding.rule, finding.message).unwrap();
        finding.help.iter().for_each(|help| writeln!(shown, "  {help}").unwrap());
        if let Some(fix) = &finding.fix {
            writeln!(shown, "  fix: {}", fix.title).unwrap();
            let inputs = rolefit_core::apply_fixes(&call.inputs, std::slice::from_ref(&finding));
            let after = run(&CheckCall { inputs, ..call.clone() }).findings;
            assert!(after.iter().all(|it| it.message != finding.message && it.rule != "syntax"), "{}", fix.title);
        }
    }
    shown
}

fn policy(statements: &str) -> String {
    format!(r#"{{ "Version": "2012-10-17", "Statement": [{statements}] }}"#)
}

fn allow(action: &str, resource: &str) -> String {
    policy(&format!(r#"{{ "Effect": "Allow", "Action": "{action}", "Resource": "{resource}" }}"#))
}

fn testing(operator: &str, key: &str, value: &str) -> String {
    let condition = format!(r#"{{ "{operator}": {{ "{key}": {value} }} }}"#);
    policy(&format!(
        r#"{{ "Effect": "Allow", "Action": "ec2:CreateTags", "Resource": "*", "Condition": {condition} }}"#
    ))
}

/// The findings of inputs that must each have some.
#[track_caller]
fn hits(texts: &[String]) -> String {
    let all: Vec<_> = texts.iter().map(|text| shown(&call("", &[("input", text)]))).collect();
    assert_eq!(all.iter().position(String::is_empty).map(|index| &texts[index]), None, "it has no finding");
    all.concat()
}

#[track_caller]
fn assert_silent(texts: &[String]) {
    for text in texts {
        assert!(
            rolefit_core::read(&call("", &[("input", text)]))
                .iter()
                .any(|it| it.inventory.roles.len() + it.inventory.policies.len() > 0)
        );
        assert_eq!(shown(&call("", &[("input", text)])), "", "{text}");
    }
}

/// A template with one role, whose properties are given in flow style.
fn role(properties: &str) -> String {
    format!("Resources:\n  App:\n    Type: AWS::IAM::Role\n    Properties: {{ RoleName: app, {properties} }}\n")
}

#[test]
fn every_rule_finds_its_bad_example_and_not_its_good_one() {
    for rule in rolefit_core::rules::policy::RULES {
        let rules = |text| {
            findings(&call(rule.controller, &[("input", text)])).into_iter().map(|it| it.rule).collect::<Vec<_>>()
        };
        assert_eq!((rules(rule.bad), rules(rule.good)), (vec![rule.name.to_owned()], vec![]));
    }
}

#[test]
fn a_policy_found_in_a_folder_is_linted_only_on_request() {
    let mut call = call("", &[("other/policy.json", &allow("s3:GetObjekt", "*"))]);
    call.inputs[0].discovered = true;
    assert_eq!(findings(&call).len(), 0);
    call.lint_all = true;
    assert_eq!(findings(&call).len(), 1);
}
