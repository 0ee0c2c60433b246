use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "syntax",
    summary: "Finds text that cannot be parsed or evaluated, or that is past one of rolefit's limits.",
    why: "What cannot be read cannot be checked, and the tool that the file is meant for will most likely refuse it \
          too.",
    bad: r#"{
  "Version": "2012-10-17"
  "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
}"#,
    controller: "",
    limits: "Only the first fault of a document is reported. The other inputs are still checked.",
};
