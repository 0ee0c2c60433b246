use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "inactive-policy-version",
    summary: "Finds output of `aws iam get-policy-version` for a version that is not the policy's default.",
    why: "IAM enforces only the default version. A new version that was made without `--set-as-default` changes \
          nothing.",
    bad: r#"{
  "PolicyVersion": {
    "VersionId": "v2",
    "IsDefaultVersion": false,
    "Document": {
      "Version": "2012-10-17",
      "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
    }
  }
}"#,
    good: r#"{
  "PolicyVersion": {
    "VersionId": "v2",
    "IsDefaultVersion": true,
    "Document": {
      "Version": "2012-10-17",
      "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
    }
  }
}"#,
    controller: "",
    limits: "The version is checked all the same, as if it were in force.",
};
