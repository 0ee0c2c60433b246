//! The inputs of a call as a folder, with its config, its silences and its baseline.

mod applications;
mod encoding;
mod secrets;

use rolefit_core::types::{CheckCall, Input, Report, Severity, Verdict};
use rolefit_core::workspace::is_worth_reading;

use crate::demo;
use crate::support::run;

/// It lacks `ec2:DescribeImages`.
const FAULTY: &str = "Version: \"2012-10-17\"\nStatement:\n  - Effect: Allow\n    Resource: \"*\"\n    Action: [ec2:DescribeTags, ec2:CreateTags]\n";

fn folder(files: &[(&str, &str)]) -> CheckCall {
    CheckCall { workspace: true, ..demo::call("1.0.0", files) }
}

fn rules(report: &Report) -> Vec<&str> {
    let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    alarms.map(|finding| finding.rule.as_str()).collect()
}

fn with_config(settings: &str) -> CheckCall {
    folder(&[("p.yaml", FAULTY), ("rolefit.json", &format!("{{ \"version\": 1, {settings} }}"))])
}

#[test]
fn a_comment_silences_only_where_the_caller_asks_for_a_workspace() {
    let text = FAULTY.replace("Statement:", "# rolefit-ignore missing-permission -- It has no images.\nStatement:");
    let call = folder(&[("p.yaml", &text)]);
    let report = run(&call);
    assert_eq!((report.verdict, rules(&report)), (Verdict::Pass, vec![]));
    assert_eq!(report.silenced[0].reason.as_deref(), Some("It has no images."));
    assert_eq!(rolefit_core::mend(&call).unwrap().inputs, call.inputs);
    assert_eq!(rules(&run(&CheckCall { workspace: false, ..call })), ["missing-permission"]);
}

#[test]
fn the_config_sets_a_rules_severity() {
    let verdict = |level| run(&with_config(&format!(r#""rules": {{ "missing-permission": "{level}" }}"#))).verdict;
    assert_eq!(["error", "warning", "off"].map(verdict), [Verdict::Fail, Verdict::Warn, Verdict::Pass]);
    let refusal = rolefit_core::check(&with_config(r#""rules": { "mising-permission": "off" }"#)).unwrap_err();
    assert!(refusal.0.starts_with("rolefit.json:1:") && refusal.0.contains("no rule `mising-permission`"), "{refusal}");
}

#[test]
fn the_matrix_leaves_out_what_is_silenced() {
    let silence =
        r#""silences": [{ "rule": "missing-permission", "actions": ["ec2:DescribeImages"], "reason": "No." }]"#;
    let call = CheckCall { controller: Some("demo".into()), ..with_config(silence) };
    for row in rolefit_core::matrix(&call).unwrap() {
        let report = run(&CheckCall { controller: Some(format!("demo@{}", row.release)), ..call.clone() });
        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        assert_eq!((row.errors as usize, errors == 0), (errors, row.release == "1.0.0"));
    }
}

#[test]
fn a_baseline_matches_whatever_severity_and_cluster_it_was_written_with() {
    let verdict = |entry: &str| {
        let baseline = format!(r#"{{ "version": 1, "findings": [{{ "rule": "missing-permission", {entry} }}] }}"#);
        let mut call = with_config(r#""baseline": "known.json""#);
        call.inputs.push(Input { discovered: true, ..Input::new("known.json", baseline) });
        run(&call).verdict
    };
    let entry = r#""severity": "error", "controller": "demo", "file": "p.yaml", "subject": "ec2:DescribeImages on *""#;
    let moved = [entry.into(), entry.replace("error", "warning"), format!(r#"{entry}, "cluster": "gone""#)];
    assert_eq!(moved.map(|entry: String| verdict(&entry)), [Verdict::Pass; 3]);
    for (from, to) in [("Images", "Subnets"), ("p.yaml", "q.yaml"), ("demo", "velero")] {
        assert_eq!(verdict(&entry.replace(from, to)), Verdict::Fail, "{to}");
    }
}

#[test]
fn what_git_ignores_or_the_config_excludes_is_not_read() {
    let refused = r#"{ "Statement": [{ "Effect": "Permit", "Action": "s3:GetObject", "Resource": "*" }] }"#;
    let names = ["a.json", "build/a.json", "sub/a.tmp.json", "sub/kept.tmp.json", "vendor/a.json"];
    let config = r#"{ "version": 1, "lintAll": true, "exclude": ["vendor/"] }"#;
    let settings = [(".gitignore", "build/\n*.tmp.json\n"), ("sub/.gitignore", "!kept.*\n"), ("rolefit.json", config)];
    let files = names.map(|name| (name, refused)).into_iter().chain(settings);
    let inputs = files.map(|(name, text)| Input { discovered: true, ..Input::new(name, text) }).collect();
    let report = run(&CheckCall { inputs, workspace: true, ..CheckCall::default() });
    let errors = report.findings.iter().filter(|finding| finding.rule == "invalid-policy");
    let read: Vec<_> = errors.map(|finding| finding.locations[0].input.as_str()).collect();
    assert_eq!(read, ["a.json", "sub/kept.tmp.json"]);
}

#[test]
fn a_page_need_not_load_what_a_workspace_never_reads() {
    for path in ["main.tf", "a/.gitignore", "rolefit.json", ".terraform/modules/m/main.tf", "A.YAML"] {
        assert!(is_worth_reading(path, false), "{path}");
    }
    for path in ["README.md", "package.json", "node_modules/x/a.json", ".terraform/providers/a.json"] {
        assert!(!is_worth_reading(path, false), "{path}");
    }
    assert_eq!([is_worth_reading("infra", true), is_worth_reading("infra/.git", true)], [true, false]);
}
