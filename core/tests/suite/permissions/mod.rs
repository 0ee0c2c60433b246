mod beyond;
mod causes;
mod coverage;
mod gaps;
mod logs;
mod releases;
mod rule_pages;

use crate::demo;
use crate::support::{alarms, run};

const READS: &str = r#""Action": ["ec2:Describe*", "pricing:GetProducts"], "Resource": "*""#;
const TAGS: &str = r#""Action": "ec2:CreateTags", "Resource": "*""#;

fn judged(release: &str, statements: &[&str], others: &[(&str, &str)]) -> String {
    let policy = demo::policy(statements);
    alarms(&run(&demo::call(release, &[&[("policy.json", policy.as_str())], others].concat())))
}
