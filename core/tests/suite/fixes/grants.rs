//! The same missing permissions, fixed in each syntax.

use insta::assert_snapshot;

use crate::demo;
use crate::support::run;

fn after_fixes(release: &str, files: &[(&str, &str)]) -> String {
    super::fixed(&demo::in_shop(release, files)).remove(0).text
}

#[test]
fn json_keeps_its_order_its_tabs_and_its_line_ends() {
    let policy = "{\r\n\t\"Version\": \"2012-10-17\",\r\n\t\"Statement\": [\r\n\t\t{\r\n\t\t\t\"Effect\": \"Allow\",\r\n\
        \t\t\t\"Action\": [\r\n\t\t\t\t\"ec2:DescribeImages\", // é\r\n\t\t\t\t\"ec2:DescribeRegions\",\r\n\t\t\t\t\"ec2:DescribeTags\"\r\n\
        \t\t\t],\r\n\t\t\t\"Resource\": \"*\"\r\n\t\t}\r\n\t]\r\n}";
    let call = demo::in_shop("1.1.0", &[("policy.jsonc", policy)]);
    let text = rolefit_core::apply_fixes(&call.inputs, &run(&call).findings).remove(0).text;
    assert!(!text.replace("\r\n", "").contains('\n'));
    assert_snapshot!(text.replace('\r', "").replace('\t', "→"));
}

#[test]
fn a_lone_statement_action_or_resource_becomes_a_list() {
    let json = r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:Describe*",
    "Resource": "*"
  }
}"#;
    let yaml = "Version: '2012-10-17'
Statement:
- Effect: Allow
  Action: ec2:DescribeImages # for the boot disk
  Resource: '*'
- Action: ec2:CreateTags
  Effect: Allow
  Resource: 'arn:aws:ec2:*:*:volume/*'
";
    let lone_yaml = "Version: '2012-10-17'\nStatement:\n  Effect: Allow\n  Action: ec2:Describe*\n  Resource: '*'";
    let all = [
        after_fixes("1.0.0", &[("p.json", json)]),
        after_fixes("2.0.0", &[("p.yaml", yaml)]),
        after_fixes("1.0.0", &[("p.yaml", lone_yaml)]),
    ];
    assert_snapshot!(all.join("\n---\n"));
}

#[test]
fn a_statement_is_extended_only_where_that_grants_nothing_else() {
    let reads = r#""Action": ["ec2:Describe*", "pricing:GetProducts"], "Resource": "*""#;
    let alone = r#""Action": "ec2:CreateTags", "Resource": ["arn:aws:ec2:eu-west-1:*:volume/*"]"#;
    let shared = r#""Action": ["ec2:CreateTags", "ec2:DeleteTags"], "Resource": ["arn:aws:ec2:eu-west-1:*:volume/*"]"#;
    let both = [alone, shared].map(|tags| after_fixes("2.0.0", &[("policy.json", &demo::policy(&[reads, tags]))]));
    assert_snapshot!(both.concat());
}

#[test]
fn terraform_blocks_use_the_files_own_expressions() {
    let source = r#"variable "region" { default = "eu-west-1" }
variable "cluster" {}
data "aws_partition" "this" {}

resource "aws_iam_role" "node" {
  name = "nodes"
  path = "/eks/"
}

data "aws_iam_policy_document" "demo" {
  statement {
    actions   = ["ec2:DescribeImages", "pricing:GetProducts"] # reads
    resources = ["*"]
  }

  statement {
    actions   = ["ec2:CreateTags", "ec2:DeleteTags"]
    resources = ["arn:${data.aws_partition.this.partition}:ec2:${var.region}:*:volume/*"]

    condition {
      test     = "StringEquals"
      variable = "aws:RequestTag/demo/cluster"
      values   = [var.cluster]
    }
  }
}

resource "aws_iam_policy" "demo" {
  policy = data.aws_iam_policy_document.demo.json
}
"#;
    let values = "demo: { cluster: '${CLUSTER}', role: nodes }";
    assert_snapshot!(
        super::fixed(&demo::call("2.0.0", &[("main.tf", source), ("values.yaml", values)])).remove(0).text
    );
}

#[test]
fn a_shared_local_is_left_alone() {
    let source = r#"locals {
  reads = ["ec2:DescribeImages", "ec2:DescribeTags"]
}

resource "aws_iam_policy" "demo" {
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = local.reads
      Resource = "*"
      }, {
      Effect   = "Allow"
      Action   = "ec2:CreateTags"
      Resource = "*"
    }]
  })
}

output "reads" {
  value = local.reads
}
"#;
    assert_snapshot!(after_fixes("1.1.0", &[("main.tf", source)]));
}

#[test]
fn a_role_with_no_policy_to_extend_gets_one() {
    let terraform = r#"resource "aws_iam_role" "demo" {
  name                = "demo"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess"]
}
"#;
    let template = r#"Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Sub ${AWS::StackName}-demo
      ManagedPolicyArns:
        - arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess
"#;
    assert_snapshot!(
        [after_fixes("1.0.0", &[("main.tf", terraform)]), after_fixes("1.0.0", &[("stack.yaml", template)])]
            .join("---\n")
    );
}

#[test]
fn cloudformation_gets_its_pseudo_parameters() {
    let json = r#"{
  "Parameters": { "Queue": { "Type": "String" } },
  "Resources": {
    "Policy": {
      "Type": "AWS::IAM::ManagedPolicy",
      "Properties": {
        "PolicyDocument": {
          "Version": "2012-10-17",
          "Statement": [
            {
              "Effect": "Allow",
              "Action": "ec2:Describe*",
              "Resource": "*"
            }
          ]
        }
      }
    }
  }
}"#;
    let in_sub = r#"Resources:
  Policy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument: !Sub |
        {
          "Version": "2012-10-17",
          "Statement": [
            { "Effect": "Allow", "Action": ["ec2:Describe*", "pricing:*"], "Resource": "*" },
            { "Effect": "Allow", "Action": "ec2:CreateTags", "Resource": "arn:${AWS::Partition}:ec2:${AWS::Region}:*:volume/*" }
          ]
        }
"#;
    assert_snapshot!(
        [after_fixes("1.0.0", &[("stack.json", json)]), after_fixes("2.0.0", &[("stack.yaml", in_sub)])]
            .join("\n---\n")
    );
}

#[test]
fn a_policy_in_a_string_stays_in_its_encoding() {
    let policy = r#"{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["ec2:DescribeImages","ec2:CreateTags"],"Resource":"*"}]}"#;
    let escape =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let texts = [policy.replace('"', "\\\""), policy.bytes().map(escape).collect()];
    let outputs = texts.map(|text| {
        after_fixes("1.0.0", &[("out.json", &format!(r#"{{"PolicyVersion": {{"Document": "{text}"}}}}"#))])
    });
    assert_snapshot!(outputs.join("\n"));
}

#[test]
fn a_full_policy_is_not_pushed_over_its_limit() {
    let padding: Vec<_> = (0..152).map(|index| format!("\"arn:aws:s3:::bucket-number-{index:08}/*\"")).collect();
    let source = format!(
        r#"resource "aws_iam_role" "demo" {{
  name                = "demo"
  managed_policy_arns = [aws_iam_policy.demo.arn]
}}
resource "aws_iam_policy" "demo" {{
  name = "demo"
  policy = jsonencode({{ Version = "2012-10-17", Statement = [
    {{ Effect = "Allow", Action = "ec2:Describe*", Resource = "*" }},
    {{ Effect = "Allow", Action = "s3:GetObject", Resource = [{}] }},
  ] }})
}}
"#,
        padding[..148].join(", ")
    );
    assert!(after_fixes("1.0.0", &[("main.tf", &source)]).contains("resource \"aws_iam_role_policy\""));
}

#[test]
fn a_deny_or_a_plan_gets_no_edit() {
    let denied = demo::policy(&[
        r#""Action": "*", "Resource": "*""#,
        r#""Effect": "Deny", "Action": "ec2:CreateTags", "Resource": "*""#,
    ]);
    let findings = run(&demo::call("1.0.0", &[("policy.json", &denied)])).findings;
    assert_eq!((findings[0].rule.as_str(), &findings[0].fix), ("explicit-deny", &None));

    let policy = serde_json::to_string(&demo::policy(&[r#""Action": "ec2:Describe*", "Resource": "*""#])).unwrap();
    let plan = format!(
        r#"{{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {{"root_module": {{"resources": [{{
        "address": "aws_iam_policy.demo", "mode": "managed", "type": "aws_iam_policy", "name": "demo",
        "values": {{"name": "demo", "policy": {policy}}}}}]}}}}}}"#
    );
    let finding = run(&demo::call("1.0.0", &[("plan.json", &plan)])).findings.remove(0);
    assert_eq!(finding.fix, None);
    assert_snapshot!(format!("{}\n{}", finding.help.unwrap(), finding.snippet.unwrap()));
}

#[test]
fn an_action_is_not_added_to_a_statement_whose_condition_it_may_not_meet() {
    let is_extended = |condition: &str| {
        let near = format!(r#""Action": ["ec2:DescribeSnapshots", "ec2:DescribeVpcs"], "Resource": "*"{condition}"#);
        let others = r#""Action": ["ec2:*Images", "ec2:*Tags"], "Resource": "*""#;
        let report = run(&demo::call("1.1.0", &[("p.json", &demo::policy(&[&near, others]))]));
        let denial = report.findings.iter().find(|finding| finding.rule == "missing-permission").unwrap();
        denial.fix.as_ref().unwrap().edits.iter().all(|edit| !edit.text.contains("Effect"))
    };
    assert!(is_extended("") && !is_extended(r#", "Condition": { "StringEquals": { "aws:PrincipalTag/team": "a" } }"#));
}

#[test]
fn a_test_of_many_values_keeps_its_set_operator() {
    let changes = r#""Action": "route53:Change*", "Resource": "*", "Condition": {
        "ForAllValues:StringLike": { "route53:ChangeResourceRecordSetsNormalizedRecordNames": "*.example.com" },
        "ForAllValues:StringEquals": { "route53:ChangeResourceRecordSetsRecordTypes": "A" } }"#;
    let policy = demo::policy(&[r#""Action": "route53:List*", "Resource": "*""#, changes]);
    let text = super::fixed(&crate::support::call("external-dns@0.16.1", &[("p.json", &policy)])).remove(0).text;
    assert_eq!(text.matches("ForAllValues:StringLike").count(), text.matches("RecordNames").count(), "{text}");
}
