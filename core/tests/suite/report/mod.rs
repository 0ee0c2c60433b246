//! Text, Markdown and annotations. The report is fixed data here, so that a rule's wording does not move these.

use rolefit_core::report::render;
use rolefit_core::types::{Input, RenderOptions, Report, ReportFormat};
use serde_json::{Value, from_value, json};

const POLICY: &str = r#"{
  "Statement": [
            {
                "Sid": "名前\tfirst", "Effect": "Deny",
                "Action": [
                    "ec2:CreateFleet",
                    "ec2:CreateTags",
                    "ec2:RunInstances"
                ],
                "Resource": "*"
            }
  ]
}"#;

fn place([line, column, end_line, end_column]: [u32; 4], label: &str) -> Value {
    json!({ "input": "iam/policy.json", "line": line, "column": column, "endLine": end_line, "endColumn": end_column, "label": label })
}

fn repository() -> Value {
    let requests: Vec<_> =
        (0..11).map(|index| json!({ "action": "ec2:RunInstances", "resource": format!("subnet/{index}") })).collect();
    json!({
        "schema": 1,
        "verdict": "fail",
        "targets": [
            {
                "id": "a", "controller": "karpenter", "release": "1.7.0", "role": "karpenter", "scope": "envs/prod",
                "status": "checked", "policies": "those of the role `karpenter`",
                "values": {
                    "clusterName": { "value": "prod", "origin": "input", "location": place([4, 17, 4, 22], "") },
                    "queueName": { "value": "<queueName>", "origin": "unknown" },
                    "unsent": { "value": "<unsent>", "origin": "unknown" },
                    "region": { "value": "eu-west-1", "origin": "assumed" },
                },
                "features": { "spot": { "on": false, "origin": "caller" }, "windows": { "on": false, "origin": "default" } },
                "chain": [
                    { "kind": "service-account", "name": "kube-system/karpenter", "state": "sound" },
                    { "kind": "trust", "name": "karpenter", "state": "not-seen", "note": "Add `aws iam get-role`." },
                    { "kind": "policies", "name": "1 policy", "state": "broken", "location": place([1, 1, 1, 2], "") },
                ],
            },
            {
                "id": "b", "controller": "velero", "scope": "dev", "status": "unchecked",
                "missing": "Add its role's policies.", "values": {}, "features": {}, "chain": [],
            },
        ],
        "findings": [
            {
                "rule": "explicit-deny", "severity": "error", "target": "a", "requests": requests,
                "message": "A Deny in the role's policy stops the call to `aws ec2 run-instances`, so no node launches.",
                "help": "No Allow overrides a Deny. Exempt the request or the role, or do without the controller.",
                "locations": [place([3, 13, 11, 14], "this Deny applies"), place([4, 47, 4, 53], "its effect")],
                "why": { "parts": [{ "part": "Resource", "policyHas": ["*"], "requestHas": [] }], "evidence": "launch.go" },
                "snippet": "{\n  \"Effect\": \"Allow\"\n}",
            },
            { "rule": "unused-grant", "severity": "info", "message": "A grant is unused.", "locations": [] },
        ],
        "requests": [
            { "target": "a", "action": "sqs:DeleteMessage", "resource": "<queueName>", "context": {}, "sent": true, "decision": "explicit-deny" },
            { "target": "a", "action": "ssm:GetParameter", "resource": "*", "context": {}, "sent": false, "decision": "allow" },
        ],
    })
}

fn shown(report: Value, text: &str, options: RenderOptions) -> String {
    render(&from_value::<Report>(report).unwrap(), &[Input::new("iam/policy.json", text)], &options)
}

fn as_format(format: ReportFormat) -> RenderOptions {
    RenderOptions { format, ..RenderOptions::default() }
}

fn one_finding(message: &str, location: Value) -> Value {
    let finding = json!({ "rule": "syntax", "severity": "warning", "message": message, "locations": [location] });
    json!({ "schema": 1, "verdict": "unchecked", "targets": [], "findings": [finding], "requests": [] })
}

#[test]
fn text_on_a_narrow_terminal() {
    insta::assert_snapshot!(shown(repository(), POLICY, RenderOptions { width: Some(72), ..RenderOptions::default() }));
}

#[test]
fn verbose_text() {
    insta::assert_snapshot!(shown(repository(), POLICY, RenderOptions { verbose: true, ..RenderOptions::default() }));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(shown(repository(), POLICY, as_format(ReportFormat::Markdown)));
}

#[test]
fn annotations() {
    insta::assert_snapshot!(shown(repository(), POLICY, as_format(ReportFormat::Github)));
}

#[test]
fn a_long_line_is_cut_around_the_mark() {
    let text = format!("{}HERE{}", "é".repeat(9000), "b".repeat(9000));
    let shown = shown(one_finding("A fault.", place([1, 9001, 1, 9005], "")), &text, as_format(ReportFormat::Findings));
    let [_, _, line, marks, ..] = shown.lines().collect::<Vec<_>>()[..] else { panic!("{shown}") };
    assert!(line.chars().count() < 200, "{line}");
    assert_eq!(line.chars().position(|character| character == 'H'), marks.find("^^^^"));
}

#[test]
fn a_place_past_the_text_keeps_its_label() {
    for range in [[0, 0, 0, 0], [1, 99, 1, 3], [2, 1, u32::MAX, u32::MAX], [99, 1, 1, 1]] {
        let shown = shown(one_finding("A fault.", place(range, "the label")), " é\nb", RenderOptions::default());
        assert!(shown.contains("the label"), "{shown}");
    }
}

#[test]
fn users_text_stays_text() {
    let report = || one_finding("<img> [a](b) `<code>` 100%\n::error::", place([1, 1, 1, 2], ""));
    let markdown = shown(report(), "```", as_format(ReportFormat::Markdown));
    assert!(markdown.contains(r"> \<img\> \[a\](b) `<code>` 100%␊::error::"), "{markdown}");
    assert!(markdown.contains("````text\n"), "{markdown}");
    let annotations = shown(report(), "", as_format(ReportFormat::Github));
    assert!(annotations.lines().next().unwrap().ends_with("100%25␊::error::"), "{annotations}");
}

#[test]
fn a_large_overview_has_only_the_rows_that_need_attention() {
    let target = |index: usize| {
        let status = if index == 7 { "partial" } else { "checked" };
        json!({ "id": index.to_string(), "controller": format!("c{index}"), "status": status, "values": {}, "features": {}, "chain": [] })
    };
    let identity = |index: usize| {
        let wiring = if index == 9 { "broken" } else { "ok" };
        json!({ "serviceAccount": format!("sa{index}"), "wiring": wiring, "hasPod": true, "chain": [] })
    };
    let report = |count: usize| {
        let [targets, identities]: [Vec<_>; 2] = [(0..count).map(target).collect(), (0..count).map(identity).collect()];
        json!({ "schema": 1, "verdict": "partial", "targets": targets, "identities": identities, "findings": [], "requests": [] })
    };
    insta::assert_snapshot!(shown(report(12), "", RenderOptions::default()));
    assert!(shown(report(4), "", RenderOptions::default()).contains("sa3"));
    assert!(shown(report(12), "", RenderOptions { verbose: true, ..RenderOptions::default() }).contains("sa11"));
}

#[test]
fn a_verdict_of_warn_is_not_called_partial() {
    let conclusion = |verdict: &str| {
        let mut report = repository();
        report["verdict"] = json!(verdict);
        shown(report, POLICY, RenderOptions::default()).lines().last().unwrap().to_owned()
    };
    assert!(conclusion("warn").starts_with("Passed with warnings: "));
    assert!(conclusion("partial").starts_with("Passed in part: "));
}
