//! Whole checks: findings point into the template, and fixes keep its expressions.

use rolefit_core::types::{Decision, Report};

use crate::support::{alarms, call, check, run};

const CONTROLLER: &str = "karpenter@1.7.0";

/// Allows all but SQS, which `statement` is about.
fn template(statement: &str) -> String {
    format!(
        r#"Parameters:
  ClusterName: {{ Type: String, Default: shop }}
  Mode: {{ Type: String }}
Conditions:
  Strict: !Equals [!Ref Mode, strict]
Resources:
  Policy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {{ Effect: Allow, NotAction: "sqs:*", Resource: "*" }}
          - {statement}
"#
    )
}

const VALUES: (&str, &str) = ("values.yaml", "settings:\n  clusterName: shop\n  interruptionQueue: shop\n");

fn receiving(report: &Report) -> Decision {
    report.requests.iter().find(|request| request.action == "sqs:ReceiveMessage").unwrap().decision
}

#[test]
fn a_statement_under_an_unknown_condition_neither_passes_nor_fails() {
    let statement =
        |effect| format!("!If [Strict, {{ Effect: {effect}, Action: 'sqs:*', Resource: '*' }}, !Ref 'AWS::NoValue']");
    let allowing = check(CONTROLLER, &[("t.yaml", &template(&statement("Allow"))), VALUES]);
    assert_eq!(receiving(&allowing), Decision::Unknown);
    insta::assert_snapshot!(alarms(&allowing));
    let both = format!("{}\n          - {{ Effect: Allow, Action: 'sqs:*', Resource: '*' }}", statement("Deny"));
    assert_eq!(receiving(&check(CONTROLLER, &[("t.yaml", &template(&both)), VALUES])), Decision::Unknown);
    let mode = ("prod.json", r#"[{ "ParameterKey": "Mode", "ParameterValue": "strict" }]"#);
    assert_eq!(receiving(&check(CONTROLLER, &[("t.yaml", &template(&both)), mode, VALUES])), Decision::ExplicitDeny);
}

#[test]
fn a_finding_points_into_the_substitution_and_its_fix_keeps_the_expressions() {
    let statement = r#"Effect: Allow
            Action: [sqs:DeleteMessage, sqs:GetQueueUrl, sqs:ReceiveMessage]
            Resource: !Sub "arn:${AWS::Partition}:sqs:${AWS::Region}:${AWS::AccountId}:${ClusterName}-events""#;
    let mut call = call(CONTROLLER, &[("t.yaml", &template(statement)), VALUES]);
    let report = run(&call);
    call.inputs = rolefit_core::apply_fixes(&call.inputs, &report.findings);
    let fixed = call.inputs[0].text.split_once("Resource: \"*\" }\n").unwrap().1;
    insta::assert_snapshot!(format!("{}\n{fixed}", alarms(&report)));
    assert_eq!(alarms(&run(&call)), "");
}

#[test]
fn places_survive_json_that_is_split_across_a_join() {
    let template = r#"{ "Resources": { "Policy": { "Type": "AWS::IAM::ManagedPolicy", "Properties": { "PolicyDocument": {
  "Fn::Join": ["", [
    "{\"Version\": \"2012-10-17\", \"Statement\": {\"Resource\": \"arn:aws:sqs:", { "Ref": "AWS::Region" },
    ":*:events\", \"Effect\": \"Allow\", \"Action\": \"sqs:RecieveMessage\"}}"
  ]] } } } } }"#;
    let report = check("", &[("t.json", template)]);
    let place = &report.findings.iter().find(|finding| finding.rule == "unknown-action").unwrap().locations[0];
    let line = template.lines().nth(place.line as usize - 1).unwrap();
    assert_eq!(&line[place.column as usize - 1..place.end_column as usize - 1], r#"\"sqs:RecieveMessage\""#);
}

#[test]
fn a_policy_that_was_cut_out_of_a_template_keeps_its_meaning() {
    let policy = "Version: '2012-10-17'\nStatement:\n  - { Effect: Allow, NotAction: 'sqs:*', Resource: '*' }
  - Effect: Allow\n    Action: sqs:*\n    Resource: !Sub arn:${AWS::Partition}:sqs:${AWS::Region}:*:shop\n";
    let report = check(CONTROLLER, &[("paste", policy), VALUES]);
    assert_eq!((receiving(&report), alarms(&report)), (Decision::Allow, String::new()));
}
