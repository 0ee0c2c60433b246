//! Keys, buckets, queues and nodes give one model, whatever format declares them.

use rolefit_model::{Inventory, kinds};
use rolefit_syntax::text::symbol::spell_out;

use super::outline::inventory_of;
use crate::support::call;

fn inventory(files: &[(&str, &str)]) -> Inventory {
    inventory_of(&call("", files))
}

const POLICY: &str = r#"{"Statement":[{"Effect":"Allow","Principal":"*","Action":"ACTION","Resource":"*"}]}"#;

/// The text with `<action>` as a policy that allows it, and `"<action>"` as that policy in a string.
fn with_policies(text: &str) -> String {
    ["kms:Decrypt", "sqs:SendMessage"].iter().fold(text.to_owned(), |text, action| {
        let policy = POLICY.replace("ACTION", action);
        text.replace(&format!("\"<{action}>\""), &format!("{policy:?}")).replace(&format!("<{action}>"), &policy)
    })
}

const TERRAFORM: &str = r#"
resource "aws_kms_key" "k" {}
resource "aws_kms_key_policy" "k" {
  key_id = aws_kms_key.k.id
  policy = "<kms:Decrypt>"
}
resource "aws_kms_alias" "k" {
  name          = "alias/events"
  target_key_id = aws_kms_key.k.key_id
}
resource "aws_sqs_queue" "other" { name = "other" }
resource "aws_sqs_queue" "q" {
  name              = "events"
  kms_master_key_id = aws_kms_alias.k.arn
}
resource "aws_sqs_queue_policy" "q" {
  queue_url = aws_sqs_queue.q.url
  policy    = "<sqs:SendMessage>"
}
resource "aws_cloudwatch_event_rule" "r" { event_pattern = jsonencode({ source = ["aws.ec2"] }) }
resource "aws_cloudwatch_event_target" "r" {
  rule = aws_cloudwatch_event_rule.r.name
  arn  = aws_sqs_queue.q.arn
}
"#;

const CLOUDFORMATION: &str = r#"
Resources:
  Key: { Type: "AWS::KMS::Key", Properties: { KeyPolicy: <kms:Decrypt> } }
  Other: { Type: "AWS::SQS::Queue", Properties: { QueueName: other } }
  Queue: { Type: "AWS::SQS::Queue", Properties: { QueueName: events, KmsMasterKeyId: !GetAtt Key.Arn } }
  Policy: { Type: "AWS::SQS::QueuePolicy", Properties: { Queues: [!Ref Queue], PolicyDocument: <sqs:SendMessage> } }
  Rule:
    Type: AWS::Events::Rule
    Properties: { EventPattern: { source: [aws.ec2] }, Targets: [{ Id: q, Arn: !GetAtt Queue.Arn }] }
"#;

const CROSSPLANE: &str = r#"
apiVersion: kms.aws.upbound.io/v1beta1
kind: Key
metadata: { name: k }
spec: { forProvider: { policy: "<kms:Decrypt>" } }
---
apiVersion: sqs.aws.upbound.io/v1beta1
kind: Queue
metadata: { name: q }
spec: { forProvider: { name: events, kmsMasterKeyIdRef: { name: k } } }
---
apiVersion: sqs.aws.upbound.io/v1beta1
kind: QueuePolicy
metadata: { name: q }
spec: { forProvider: { queueUrlRef: { name: q }, policy: "<sqs:SendMessage>" } }
---
apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: Rule
metadata: { name: r }
spec: { eventPattern: '{"source":["aws.ec2"]}', targets: [{ id: q, arn: "arn:aws:sqs:eu-west-1:111122223333:events" }] }
"#;

const CLI: &str = r#"$ aws kms get-key-policy --key-id 1234abcd --policy-name default
{"Policy": "<kms:Decrypt>"}
$ aws sqs get-queue-attributes --queue-url https://sqs.eu-west-1.amazonaws.com/111122223333/events --attribute-names All
{"Attributes": {"QueueArn": "arn:aws:sqs:eu-west-1:111122223333:events", "KmsMasterKeyId": "1234abcd", "Policy": "<sqs:SendMessage>"}}
$ aws events describe-rule --name r
{"Name": "r", "Arn": "arn:aws:events:eu-west-1:111122223333:rule/r", "EventPattern": "{\"source\":[\"aws.ec2\"]}"}
$ aws events list-targets-by-rule --rule r
{"Targets": [{"Id": "q", "Arn": "arn:aws:sqs:eu-west-1:111122223333:events"}]}
"#;

#[test]
fn a_rule_leads_to_its_queue_and_the_queue_to_its_key_in_every_format() {
    for (name, text) in [("a.tf", TERRAFORM), ("stack.yaml", CLOUDFORMATION), ("a.yaml", CROSSPLANE), ("cli.txt", CLI)]
    {
        let inventory = inventory(&[(name, &with_policies(text))]);
        let action = |resource: &rolefit_model::Resource| {
            resource.policy.as_ref().map(|it| it.value.items_at(&["Statement"])[0].str_at(&["Action"]).to_owned())
        };
        let rule = &inventory.resources_of(kinds::RULE).next().expect(name).properties;
        assert_eq!(rule.items_at(&["EventPattern", "source"])[0].str(), "aws.ec2", "{name}");
        let queue = inventory.resource(kinds::QUEUE, rule.items_at(&["Targets"])[0].str_at(&["Arn"])).expect(name);
        assert_eq!((queue.name(), action(queue).as_deref()), ("events", Some("sqs:SendMessage")), "{name}");
        let key = inventory.key(queue.key().expect(name).str()).expect(name);
        assert_eq!(action(key).as_deref(), Some("kms:Decrypt"), "{name}");
        assert!(inventory.resource(kinds::QUEUE, "other").is_none_or(|other| other.policy.is_none()), "{name}");
    }
}

#[test]
fn a_resource_is_in_the_account_of_its_provider() {
    let root = r#"
provider "aws" {
  alias = "shared"
  assume_role { role_arn = "arn:aws:iam::444455556666:role/admin" }
}
resource "aws_ecr_repository" "own" { name = "own" }
module "registry" {
  source    = "./registry"
  providers = { aws = aws.shared }
}"#;
    let inventory =
        inventory(&[("main.tf", root), ("registry/main.tf", r#"resource "aws_ecr_repository" "r" { name = "app" }"#)]);
    let arns: Vec<_> = inventory.resources_of(kinds::REPOSITORY).map(|it| spell_out(it.arn())).collect();
    assert_eq!(
        arns,
        [
            "arn:<partition>:ecr:<region>:<account>:repository/own",
            "arn:<partition>:ecr:<region>:444455556666:repository/app"
        ]
    );
    assert!(inventory.resource(kinds::REPOSITORY, "arn:aws:ecr:eu-west-1:111122223333:repository/app").is_none());
}

#[test]
fn a_pasted_bucket_policy_is_that_of_the_bucket_that_it_names() {
    let policy =
        POLICY.replace("ACTION", "s3:PutObject").replace(r#""Resource":"*""#, r#""Resource":"arn:aws:s3:::logs/*""#);
    let inventory = inventory(&[("policy.json", &policy)]);
    assert!(inventory.resource(kinds::BUCKET, "logs").is_some_and(|bucket| bucket.is_loose && bucket.policy.is_some()));
    assert!(inventory.policies.is_empty());
}

#[test]
fn nodes_have_the_hop_limit_that_their_tool_gives_them() {
    let module = |version: &str, group: &str| {
        format!(
            "module \"eks\" {{\n source = \"terraform-aws-modules/eks/aws\"\n version = \"{version}\"\n eks_managed_node_groups = {{ a = {{ {group} }} }}\n}}"
        )
    };
    let class =
        |version: &str| format!("apiVersion: karpenter.k8s.aws/{version}\nkind: EC2NodeClass\nspec: {{ role: node }}");
    let volume = r#"block_device_mappings = { root = { ebs = { kms_key_id = "alias/nodes" } } }"#;
    for (name, text, hops, keys) in [
        ("a.tf", module("20.37.1", volume), Some("2"), 1),
        ("a.tf", module("21.1.0", ""), Some("1"), 0),
        ("a.tf", module("21.1.0", "metadata_options = { http_put_response_hop_limit = 2 }"), Some("2"), 0),
        ("a.tf", module("20.37.1", "use_custom_launch_template = false"), None, 0),
        ("a.yaml", class("v1"), Some("1"), 0),
        ("a.yaml", class("v1beta1"), None, 0),
    ] {
        let group = inventory(&[(name, &text)]).node_groups.pop().expect(&text);
        assert_eq!((group.hop_limit.as_ref().map(|it| it.str()), group.volume_keys.len()), (hops, keys), "{text}");
    }
}
