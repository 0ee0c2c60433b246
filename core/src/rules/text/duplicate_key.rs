use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    summary: "Finds a key that appears twice in one map of a policy.",
    why: "Only one of the two takes effect, or the policy is refused. Most often it is a condition operator, and the \
          tests under the first one are lost without a word.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "sqs:ListQueues",
    "Action": "sqs:GetQueueUrl",
    "Resource": "*"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": ["sqs:ListQueues", "sqs:GetQueueUrl"],
    "Resource": "*"
  }
}"#,
    controller: "",
    limits: "The policy is checked with the last of the two, which is the one that Terraform and CloudFormation keep.",
};
