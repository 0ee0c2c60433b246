use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "unrecognized-input",
    summary: "Finds an input that is in no format rolefit reads, or that a tool must run first.",
    why: "Nothing in it was checked, so a result without errors says nothing about it.",
    bad: "import * as iam from 'aws-cdk-lib/aws-iam';\nconst role = new iam.Role(this, 'Controller', props);\n",
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
}"#,
    controller: "",
    limits: "Files that were found in a folder, and not named, are passed over without a finding.",
};
