//! What is known of AWS's managed policies.

use rolefit_iam::aws::{ACTIONS, MANAGED_PATHS, managed_policy, managed_policy_may_allow};
use rolefit_iam::{Policy, Truth};

fn arn(name: &str) -> String {
    format!("arn:aws:iam::aws:policy/{name}")
}

#[test]
fn a_policy_may_allow_only_what_its_allows_name() {
    let rows = [
        ("AWSXRayDaemonWriteAccess", "xray:PutTraceSegments", Some(true)),
        ("AWSXRayDaemonWriteAccess", "route53:ChangeResourceRecordSets", Some(false)),
        ("ReadOnlyAccess", "Route53:listhostedzones", Some(true)),
        ("ReadOnlyAccess", "route53:ChangeResourceRecordSets", Some(false)),
        ("AmazonAthenaFullAccess", "athena:StartQueryExecution", Some(true)),
        ("PowerUserAccess", "ec2:RunInstances", Some(true)),
        ("NoSuchPolicy", "ec2:RunInstances", None),
    ];
    for (name, action, expected) in rows {
        assert_eq!(managed_policy_may_allow(&arn(name), action), expected, "{name} {action}");
        assert_eq!(managed_policy_may_allow(name, action), expected, "{name} {action}");
    }
    assert_eq!(managed_policy_may_allow("arn:aws:iam::111122223333:policy/ReadOnlyAccess", "s3:GetObject"), None);
}

#[test]
fn every_policy_has_its_actions_and_they_cover_its_document() {
    for name in MANAGED_PATHS.names_starting("") {
        assert!(managed_policy_may_allow(&arn(name), "s3:GetObject").is_some(), "{name}");
        let Some(document) = managed_policy(&arn(name)) else { continue };
        let policy = Policy::compile(&document);
        for action in ACTIONS.names_starting("").step_by(23) {
            if policy.statements.iter().any(|it| it.allows && it.matches_action(action) == Truth::True) {
                assert_eq!(managed_policy_may_allow(&arn(name), action), Some(true), "{name} {action}");
            }
        }
    }
}
