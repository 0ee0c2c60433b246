use crate::demo;
use crate::support::run;

fn beyond(statement: &str) -> Vec<String> {
    let report = run(&demo::call("1.1.0", &[("policy.json", &demo::policy(&[statement]))]));
    let grants = report.targets.iter().flat_map(|target| &target.beyond);
    grants.map(|grant| format!("{} on {}", grant.action, grant.resource)).collect()
}

#[test]
fn a_grant_of_what_the_release_never_sends_is_beyond_its_needs() {
    assert_eq!(beyond(r#""Action": "*", "Resource": "*""#), ["* on *"]);
    assert_eq!(beyond(r#""NotAction": "iam:*", "Resource": "*""#), ["all but iam:* on *"]);
    let reads =
        r#""Action": ["EC2:describeImages", "ec2:DescribeSubnet*", "ec2:Describe*", "s3:GetObject"], "Resource": "*""#;
    assert_eq!(beyond(reads), ["ec2:Describe* on *", "s3:GetObject on *"]);
    assert!(beyond(r#""Effect": "Deny", "Action": "s3:*", "Resource": "*""#).is_empty());
}

#[test]
fn a_needed_write_is_beyond_its_needs_only_on_every_resource() {
    assert_eq!(beyond(r#""Action": "ec2:CreateTags", "Resource": "*""#), ["ec2:CreateTags on *"]);
    assert!(beyond(r#""Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:*:*:volume/*""#).is_empty());
}
