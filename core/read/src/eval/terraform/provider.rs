//! The attributes that providers compute, as far as they follow from a resource's arguments.

use std::rc::Rc;

use rolefit_syntax::text::{Text, TextBuilder, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::collection::{list, map};
use super::{policy_document, unknown};
use crate::resources::arn_of;

pub const POLICY_DOCUMENT: &str = "data.aws_iam_policy_document";
pub const DNS_SUFFIX: &str = "amazonaws.com";
const KEY_ARN: &str = "kms:R:A:key/N";
const AWS_KEYS: &str = "alias/aws/";

/// For each type, as a resource or a data source: the argument that names it, the attribute that `id` repeats, and its
/// ARN after the partition. In that, `R` is the region, `A` the account, `P` the path and `N` the name. A secret's
/// random ending is written as a policy would write it.
const ARNS: &[(&str, &str, &str, &str)] = &[
    ("aws_iam_role", "name", "name", "iam::A:rolePN"),
    ("aws_iam_user", "name", "name", "iam::A:userPN"),
    ("aws_iam_policy", "name", "arn", "iam::A:policyPN"),
    ("aws_iam_instance_profile", "name", "name", "iam::A:instance-profilePN"),
    ("aws_iam_openid_connect_provider", "url", "arn", "iam::A:oidc-provider/N"),
    ("aws_eks_cluster", "name", "name", "eks:R:A:cluster/N"),
    ("aws_sqs_queue", "name", "url", "sqs:R:A:N"),
    ("aws_sns_topic", "name", "arn", "sns:R:A:N"),
    ("aws_s3_bucket", "bucket", "bucket", "s3:::N"),
    ("aws_route53_zone", "zone_id", "zone_id", "route53:::hostedzone/N"),
    ("aws_kms_key", "key_id", "key_id", KEY_ARN),
    ("aws_efs_file_system", "id", "id", "elasticfilesystem:R:A:file-system/N"),
    ("aws_secretsmanager_secret", "name", "arn", "secretsmanager:R:A:secret:N-??????"),
    ("aws_ssm_parameter", "name", "name", "ssm:R:A:parameter/N"),
    ("aws_dynamodb_table", "name", "name", "dynamodb:R:A:table/N"),
    ("aws_kms_external_key", "id", "id", KEY_ARN),
    ("aws_kms_replica_key", "id", "id", KEY_ARN),
    ("aws_kms_alias", "name", "name", "kms:R:A:N"),
    ("aws_ecr_repository", "name", "name", "ecr:R:A:repository/N"),
    ("aws_ecr_pull_through_cache_rule", "ecr_repository_prefix", "ecr_repository_prefix", "ecr:R:A:repository/N/*"),
    ("aws_ecr_registry_policy", "id", "id", "ecr:R:A:repository/*"),
    ("aws_cloudwatch_event_rule", "name", "name", "events:R:A:rule/N"),
    ("aws_launch_template", "name", "id", "ec2:R:A:launch-template/N"),
    ("aws_vpc", "id", "id", "ec2:R:A:vpc/N"),
];

/// How the names of AWS's own policies start, for `data "aws_iam_policy"` with a name alone.
const AWS_POLICY_PREFIXES: [&str; 7] =
    ["Amazon", "AWS", "AdministratorAccess", "PowerUserAccess", "ReadOnlyAccess", "CloudWatch", "ElasticLoadBalancing"];

/// A resource's attributes: its arguments, what follows from them, and members of `identity` for all others.
pub fn complete(kind: &str, identity: &Value, arguments: &Value, dns_suffix: &str) -> Value {
    complete_in(&symbol::account(), kind, identity, arguments, dns_suffix)
}

/// As [`complete`], for a resource in the given account.
pub fn complete_in(account: &str, kind: &str, identity: &Value, arguments: &Value, dns_suffix: &str) -> Value {
    let mut entries = vec![unknown::opening(identity)];
    entries.extend(arguments.entries().iter().cloned());
    let syntax = if arguments.is_map() { arguments.syntax } else { Syntax::Computed };
    let value = Value { kind: Kind::Map(Rc::new(entries)), syntax, ..arguments.clone() };
    let mut resource =
        Completion { value, account, identity: identity.as_str().unwrap_or_default(), is_declared: arguments.is_map() };
    let bare_kind = kind.strip_prefix("data.").unwrap_or(kind);
    match bare_kind {
        "aws_partition" => {
            resource.set_all(&["partition", "id"], &symbol::partition());
            resource.set_all(&["dns_suffix"], dns_suffix);
        }
        "aws_caller_identity" => resource.set_all(&["account_id", "id"], account),
        "aws_region" => resource.set_all(&["name", "id", "region"], &symbol::region()),
        "aws_service_principal" => {
            let service = resource.text("service_name");
            resource
                .set_all(&["name"], &format!("{service}.{}", if service == "ec2" { dns_suffix } else { DNS_SUFFIX }));
        }
        "aws_iam_policy_document" if resource.is_declared && arguments.get("json").is_none() => {
            let json =
                Value::new(Kind::Encoded(Rc::new(policy_document::build(arguments))), arguments.span, Syntax::Computed);
            resource.set("minified_json", json.clone());
            resource.set("json", json);
        }
        "aws_eks_cluster" => {
            let issuer = format!("https://{}", resource.text("oidc_provider"));
            let block = |key: &str, value| list(vec![map(vec![Entry::new(key, value)])]);
            resource.set("identity", block("oidc", block("issuer", Value::from_text(issuer))));
        }
        "aws_iam_openid_connect_provider" => resource.strip_url_scheme(),
        "kubernetes_namespace" | "kubernetes_namespace_v1" => {
            let name = arguments.items_at(&["metadata"]).first().and_then(|metadata| metadata.get("name"));
            if let Some(name) = name {
                resource.set("id", name.clone());
            }
        }
        "aws_kms_key" if kind != bare_kind => {
            resource.look_up_key();
            return resource.value;
        }
        "aws_kms_alias" => resource.set_alias_target(),
        "aws_iam_service_linked_role" if resource.is_declared => resource.set_service_linked_arn(),
        "aws_s3_bucket" if account != symbol::account() => resource.set_all(&["owner_account"], account),
        "terraform_data" => resource.set("output", arguments.get("input").cloned().unwrap_or_default()),
        _ => {}
    }
    if let Some(row) = ARNS.iter().find(|row| row.0 == bare_kind) {
        resource.name_and_arn(row, kind != bare_kind);
    }
    resource.value
}

struct Completion<'a> {
    value: Value,
    account: &'a str,
    identity: &'a str,
    is_declared: bool,
}

impl Completion<'_> {
    fn given(&self, key: &str) -> Option<&Text> {
        self.value.text_at(&[key]).filter(|text| !text.is_empty())
    }

    /// An argument that is of no use while it is a blank default.
    fn optional(&self, key: &str) -> Option<Text> {
        unknown::settled(self.value.get(key)?).text().filter(|text| !text.is_empty()).cloned()
    }

    fn text(&self, key: &str) -> Text {
        self.given(key).cloned().or_else(|| unknown::member(self.identity, key).text().cloned()).unwrap_or_default()
    }

    /// Sets an attribute that has no value yet.
    fn set(&mut self, key: &str, value: Value) {
        let is_unset = self.value.get(key).is_none_or(|value| value.as_str() == Some(""));
        if let (true, Kind::Map(entries)) = (is_unset, &mut self.value.kind) {
            Rc::make_mut(entries).push(Entry::new(key, value));
        }
    }

    fn set_all(&mut self, keys: &[&str], text: &str) {
        keys.iter().for_each(|key| self.set(key, Value::from_text(text)));
    }

    /// The provider takes an OIDC provider's URL with its scheme, and gives it back without.
    fn strip_url_scheme(&mut self) {
        let Some(Entry { key, value }) = self.value.entry("url").cloned() else { return };
        if let (Some(url), Kind::Map(entries)) = (value.text(), &mut self.value.kind) {
            let bare = url.narrow(|url| url.trim_start_matches("https://"));
            Rc::make_mut(entries).push(Entry::new(key, value.with_kind(Kind::Text(bare))));
        }
    }

    /// `data "aws_kms_key"` takes an id, an ARN or an alias. Of AWS's own keys, the alias says all that matters.
    fn look_up_key(&mut self) {
        match self.given("key_id").cloned() {
            Some(alias) if alias.starts_with(AWS_KEYS) => self.set_all(&["id"], &alias),
            Some(arn) if arn.contains(":key/") => self.set_all(&["arn"], &arn),
            _ => {}
        }
        self.name_and_arn(&("aws_kms_key", "id", "id", KEY_ARN), true);
    }

    fn set_alias_target(&mut self) {
        let of_aws = self.given("name").filter(|name| name.starts_with(AWS_KEYS));
        let Some(key) = self.given("target_key_id").or(of_aws).cloned() else { return };
        let arn = if key.starts_with("arn:") { key.to_string() } else { arn_of(KEY_ARN, "", &key, self.account) };
        self.set_all(&["target_key_id"], &key);
        self.set_all(&["target_key_arn"], &arn);
    }

    fn set_service_linked_arn(&mut self) {
        let service = self.text("aws_service_name");
        let name = if service == "autoscaling.amazonaws.com" {
            let suffix = self.optional("custom_suffix").map(|suffix| format!("_{suffix}")).unwrap_or_default();
            format!("AWSServiceRoleForAutoScaling{suffix}")
        } else {
            self.text("name").to_string()
        };
        let path = format!("/aws-service-role/{service}/");
        self.set_all(&["arn", "id"], &arn_of("iam::A:rolePN", &path, &name, self.account));
    }

    fn name_and_arn(&mut self, &(kind, name_key, id_key, pattern): &(&str, &str, &str, &str), is_data: bool) {
        let arn = self.given("arn").cloned();
        let mut name = self.text(name_key);
        if self.given(name_key).is_none() {
            if let Some(prefix) = self.optional(&format!("{name_key}_prefix")) {
                name =
                    TextBuilder::default().push(&prefix).push_str(&symbol::scoped("<suffix>", self.identity)).finish();
            } else if let Some((_, rest)) =
                arn.as_deref().and_then(|arn| arn.split_once(":oidc-provider/").or(arn.rsplit_once('/')))
            {
                name = rest.into();
            }
            let span = self.value.get(&format!("{name_key}_prefix")).map_or(self.value.span, |prefix| prefix.span);
            self.set(name_key, Value::new(Kind::Text(name.clone()), span, Syntax::Computed));
        }
        let is_aws_policy =
            is_data && kind == "aws_iam_policy" && AWS_POLICY_PREFIXES.iter().any(|start| name.starts_with(start));
        let path = self.optional("path").unwrap_or_else(|| "/".into());
        self.set_all(&["arn"], &arn_of(pattern, &path, &name, if is_aws_policy { "aws" } else { self.account }));
        if pattern == KEY_ARN {
            self.set_all(&["key_id"], &name);
        }
        if kind == "aws_ecr_repository" {
            let host = format!("{}.dkr.ecr.{}.{DNS_SUFFIX}", self.account, symbol::region());
            self.set_all(&["repository_url"], &format!("{host}/{name}"));
        }
        if kind == "aws_sqs_queue" {
            self.set_all(&["url"], &format!("https://sqs.{}.{DNS_SUFFIX}/{}/{name}", symbol::region(), self.account));
        }
        if let Some(id) = self.value.get(id_key).cloned() {
            self.set("id", id);
        }
    }
}
