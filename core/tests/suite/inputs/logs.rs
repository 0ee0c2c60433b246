//! Denials in logs, events and CloudTrail.

use insta::assert_snapshot;

use super::outline::{inventory_of, outline, outline_of};
use crate::support::call;

const SENTENCE: &str = "User: arn:aws:sts::111122223333:assumed-role/ctl/17 is not authorized to perform: ec2:CreateTags \
    on resource: arn:aws:ec2:eu-west-1:111122223333:volume/* because no identity-based policy allows the ec2:CreateTags action";

#[test]
fn one_denial_reads_the_same_in_any_wrapping() {
    let expected = "denied ec2:CreateTags on arn:aws:ec2:eu-west-1:111122223333:volume/* \
        for arn:aws:sts::111122223333:assumed-role/ctl/17 by identity-based policy";
    let wrapped = |margin: &str| {
        SENTENCE.replace(" to ", &format!("\n{margin}to ")).replace(" arn:aws:ec2", &format!("\n{margin}arn:aws:ec2"))
    };
    let v2 = format!(
        "operation error EC2: CreateVolume, https response error StatusCode: 403, RequestID: 1, api error UnauthorizedOperation: You are not authorized to perform this operation. {SENTENCE}. Encoded authorization failure message: QUJD"
    );
    let logs = [
        SENTENCE.to_owned(),
        v2.clone(),
        wrapped(""),
        format!("AccessDenied: {SENTENCE}\n\tstatus code: 403, request id: 1"),
        format!(
            "{{\"level\":\"info\",\"msg\":\"up\"}}\n{}",
            format!("{{\"level\":\"error\",\"error\":\"{v2}\\n\\tstatus\"}}\n").repeat(3)
        ),
        format!("{{\n  \"level\": \"ERROR\",\n  \"error\": \"{v2}\"\n}}"),
        format!("{{\"error\":\"{v2}"),
        format!(
            "time=\"2025-01-01T00:00:00Z\" level=error error=\"{}\"",
            SENTENCE.replace("arn:aws:ec2", "\\\"arn:aws:ec2").replace("/* ", "/*\\\" ")
        ),
        format!("E0101 00:00:00.1 1 main.go:1] \"failed\" err=<\n\t{v2}\n >"),
        format!("$ kubectl logs deploy/ctl\n[pod/ctl-1/main] {{\"msg\":\"{v2}\"}}"),
        format!("\u{1b}[31m╷\n│ Error: {}\n╵", wrapped("│ ")),
        format!("An error occurred (AccessDenied) when calling the CreateTags operation: {SENTENCE}"),
        format!(
            "Name:  data\nEvents:\n  Type     Reason  Message\n  ----     ------  -------\n  Warning  Failed  {v2}"
        ),
        format!(
            "Name:         data\nAPI Version:  v1\nStatus:\n  Conditions:\n    Message:  create failed: {v2}\n    Reason:   ReconcileError"
        ),
        format!("apiVersion: v1\nkind: Thing\nstatus:\n  conditions:\n  - message: 'failed: {}'\n", wrapped("      ")),
        format!("apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Event\n  message: \"{v2}\"\n"),
    ];
    for log in logs {
        let read = outline(&log);
        let lines: Vec<&str> = read.lines().filter(|line| !line.starts_with("object")).collect();
        assert_eq!(lines, [expected], "{log}");
    }
}

#[test]
fn denials_in_all_their_wordings() {
    let log = "\
ERROR operation error S3: HeadBucket, https response error StatusCode: 403, RequestID: 1, api error Forbidden: Forbidden
ERROR operation error Elastic Load Balancing v2: AddTags, https response error StatusCode: 403, api error AccessDenied: no
ERROR operation error EC2: DescribeImages, get identity: failed to refresh cached credentials, operation error STS: AssumeRoleWithWebIdentity, https response error StatusCode: 403, api error AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity
ERROR User: arn:aws:sts::XXXXXXXXXXXX:assumed-role/ctl/1 is not authorized to perform: iam:GetInstanceProfile on resource: instance profile demo_1 because no permissions boundary allows the iam:GetInstanceProfile action
ERROR User: arn:aws:sts::111122223333:assumed-role/ctl/1 is not authorized to perform: ec2:RunInstances with an explicit deny in a service control policy: arn:aws:organizations::1:policy/p-1
ERROR User: arn:aws:sts::111122223333:assumed-role/ctl/1 is not authorized to perform: sqs:receivemessage on resource: * with an explicit deny
Warning  ValidationSucceeded  Controller isn't authorized to call ec2:CreateFleet
";
    assert_snapshot!(outline(log));
}

#[test]
fn other_failures_are_no_denials() {
    let log = "\
ERROR operation error EC2: CreateFleet, https response error StatusCode: 400, api error DryRunOperation: Request would have succeeded
ERROR operation error EC2: CreateFleet, exceeded maximum number of attempts, api error RequestLimitExceeded: slow down
ERROR pods is forbidden: User \"system:serviceaccount:a:b\" is not authorized to list pods
";
    assert_eq!(outline(log), "");
    assert_eq!(
        outline("F0101 main.go:1] UnauthorizedOperation: You are not authorized to perform this operation."),
        "denied something at \"UnauthorizedOperation\""
    );
}

#[test]
fn a_cloudtrail_event_is_read_whole_wrapped_or_truncated() {
    let event = "{\n  \"eventVersion\": \"1.09\",\n  \"userIdentity\": {\"arn\": \"arn:aws:sts::111122223333:assumed-role/ctl/1\"},\n  \
        \"eventSource\": \"ec2.amazonaws.com\",\n  \"eventName\": \"CreateFleet\",\n  \"errorCode\": \"Client.UnauthorizedOperation\",\n  \"requestParameters\": {\"a\": 1}\n}";
    let allowed = event.replace("CreateFleet", "RunInstances").replace("UnauthorizedOperation", "DryRunOperation");
    let pastes = [
        event.to_owned(),
        event.replace('\n', ""),
        format!("{{\"Records\": [{allowed}, {event}]}}"),
        format!("{{\"Events\": [{{\"EventId\": \"1\", \"CloudTrailEvent\": {event:?}}}]}}"),
        event[..event.len() - 8].to_owned(),
        event[event.find("\"userIdentity").unwrap()..].to_owned(),
        event.replace("{\"a\": 1}", "{ ... },"),
    ];
    for paste in pastes {
        assert_eq!(
            outline(&paste),
            "denied ec2:CreateFleet for arn:aws:sts::111122223333:assumed-role/ctl/1, inferred",
            "{paste}"
        );
    }
    assert_eq!(outline(&allowed), "");
}

#[test]
fn a_decoded_message_brings_its_context() {
    let message = r#"{"allowed":false,"explicitDeny":true,"context":{"principal":{"arn":"arn:aws:sts::111122223333:assumed-role/ctl/1"},"action":"RunInstances","resource":"arn:aws:ec2:eu-west-1:111122223333:instance/*","conditions":{"items":[{"key":"ec2:InstanceType","values":{"items":[{"value":"m5.large"}]}}]}}}"#;
    assert_snapshot!(outline(message));
    assert_eq!(outline(&format!("{{\n  \"DecodedMessage\": {message:?}\n}}")), outline(message));
}

#[test]
fn a_long_log_gives_a_few_denials() {
    let log: String =
        (0..500).map(|id| format!("ERROR {}\n", SENTENCE.replace("volume/*", &format!("volume/vol-{id}")))).collect();
    assert_eq!(inventory_of(&call("", &[("log", &log)])).denials.len(), 5);
}

#[test]
fn in_a_folder_only_logs_are_read_as_logs() {
    let found = |name| {
        let mut call = call("", &[(name, &format!("ERROR {SENTENCE}"))]);
        call.inputs[0].discovered = true;
        outline_of(&call)
    };
    assert!(found("ctl.log").starts_with("denied ec2:CreateTags"));
    assert_eq!([found("runbook.md"), found("NOTES.txt")], ["", ""]);
}
