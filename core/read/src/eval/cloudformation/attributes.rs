//! What `Ref` and `Fn::GetAtt` give for a resource, as far as that follows from its properties.

use rolefit_syntax::text::symbol;
use rolefit_syntax::{Value, parse_nested};

use super::{Evaluation, Section, StackId};
use crate::resources::arn_of;

#[derive(Clone, Copy, PartialEq)]
enum RefGives {
    Name,
    Arn,
    QueueUrl,
}

const CLUSTER: &str = "eks:R:A:cluster/N";
const OIDC_PROVIDER: &str = "iam::A:oidc-provider/N";

/// For each type: the path of the property that names it, what `Ref` gives, and its ARN after the partition. In that,
/// `R` is the region, `A` the account, `P` the path, `N` the name and `S` a suffix that AWS makes up.
const TYPES: &[(&str, &[&str], RefGives, &str)] = &[
    ("AWS::IAM::Role", &["RoleName"], RefGives::Name, "iam::A:rolePN"),
    ("AWS::IAM::User", &["UserName"], RefGives::Name, "iam::A:userPN"),
    ("AWS::IAM::ManagedPolicy", &["ManagedPolicyName"], RefGives::Arn, "iam::A:policyPN"),
    ("AWS::IAM::InstanceProfile", &["InstanceProfileName"], RefGives::Name, "iam::A:instance-profilePN"),
    ("AWS::IAM::OIDCProvider", &["Url"], RefGives::Arn, OIDC_PROVIDER),
    ("Custom::AWSCDKOpenIdConnectProvider", &["Url"], RefGives::Arn, OIDC_PROVIDER),
    ("AWS::EKS::Cluster", &["Name"], RefGives::Name, CLUSTER),
    ("AWSQS::EKS::Cluster", &["Name"], RefGives::Name, CLUSTER),
    ("Custom::AWSCDK-EKS-Cluster", &["Config", "name"], RefGives::Name, CLUSTER),
    ("AWS::SQS::Queue", &["QueueName"], RefGives::QueueUrl, "sqs:R:A:N"),
    ("AWS::SNS::Topic", &["TopicName"], RefGives::Arn, "sns:R:A:N"),
    ("AWS::S3::Bucket", &["BucketName"], RefGives::Name, "s3:::N"),
    ("AWS::Route53::HostedZone", &["Id"], RefGives::Name, "route53:::hostedzone/N"),
    ("AWS::KMS::Key", &["KeyId"], RefGives::Name, "kms:R:A:key/N"),
    ("AWS::KMS::Alias", &["AliasName"], RefGives::Name, "kms:R:A:N"),
    ("AWS::ECR::Repository", &["RepositoryName"], RefGives::Name, "ecr:R:A:repository/N"),
    ("AWS::ECR::PullThroughCacheRule", &["EcrRepositoryPrefix"], RefGives::Name, "ecr:R:A:repository/N/*"),
    ("AWS::Events::Rule", &["Name"], RefGives::Name, "events:R:A:rule/N"),
    ("AWS::EFS::FileSystem", &["FileSystemId"], RefGives::Name, "elasticfilesystem:R:A:file-system/N"),
    ("AWS::SecretsManager::Secret", &["Name"], RefGives::Arn, "secretsmanager:R:A:secret:N-S"),
    ("AWS::SSM::Parameter", &["Name"], RefGives::Name, "ssm:R:A:parameter/N"),
    ("AWS::DynamoDB::Table", &["TableName"], RefGives::Name, "dynamodb:R:A:table/N"),
];

pub fn is_cluster(kind: &str) -> bool {
    TYPES.iter().any(|&(name, _, _, arn)| name == kind && arn == CLUSTER)
}

pub fn is_oidc_provider(kind: &str) -> bool {
    TYPES.iter().any(|&(name, _, _, arn)| name == kind && arn == OIDC_PROVIDER)
}

impl Evaluation<'_> {
    /// An attribute of a resource. The empty one is what `Ref` gives.
    pub fn attribute(&mut self, stack: StackId, resource: &str, attribute: &str) -> Value {
        self.known_attribute(stack, resource, attribute).unwrap_or_else(|| {
            let dot = if attribute.is_empty() { "" } else { "." };
            Value::from_text(self.generated(stack, &format!("{resource}{dot}{attribute}")))
        })
    }

    fn known_attribute(&mut self, stack: StackId, resource: &str, attribute: &str) -> Option<Value> {
        let declaration = self.stack(stack).find(Section::Resources, resource)?;
        let kind = declaration.get("Type")?.as_str()?;
        let properties = declaration.get("Properties").cloned().unwrap_or_default();
        if let Some(output) = attribute.strip_prefix("Outputs.") {
            let nested = self.nested_stack(stack, resource)?;
            return self.output(nested, output);
        }
        match (kind, attribute) {
            ("AWS::SSM::Parameter", "Value") => return Some(self.value_at(stack, &properties, &["Value"])),
            // CDK's way to put a value in a key.
            ("Custom::AWSCDKCfnJson", "Value") => {
                return parse_nested(&self.value_at(stack, &properties, &["Value"])).documents.pop();
            }
            _ => {}
        }
        let &(_, name_path, ref_gives, pattern) = TYPES.iter().find(|(name, ..)| *name == kind)?;
        let ties_stacks = ["iam:", "eks:", "sqs:"].iter().any(|service| pattern.starts_with(service));
        if ties_stacks && !self.referred.contains(&stack) {
            self.referred.push(stack);
        }
        let (region, suffix) = (symbol::region(), self.url_suffix());
        if pattern == CLUSTER && ["OpenIdConnectIssuerUrl", "OIDCIssuerURL", "OpenIdConnectIssuer"].contains(&attribute)
        {
            let scheme = if attribute.ends_with("Issuer") { "" } else { "https://" };
            let id = symbol::scoped(&format!("<issuer id of {resource}>"), &stack.to_string());
            return Some(Value::from_text(format!("{scheme}oidc.eks.{region}.{suffix}/id/{id}")));
        }
        let name_key = *name_path.last()?;
        let gives = match attribute {
            "" => ref_gives,
            "Arn" | "PolicyArn" | "TopicArn" => RefGives::Arn,
            "Id" if ref_gives == RefGives::Arn => RefGives::Arn,
            "QueueUrl" => RefGives::QueueUrl,
            _ if attribute.eq_ignore_ascii_case(name_key) => RefGives::Name,
            _ => return None,
        };
        let mut name = self.value_at(stack, &properties, name_path);
        if name.text().is_none() {
            let expression =
                if ref_gives == RefGives::Name { resource.to_owned() } else { format!("{resource}.{name_key}") };
            name = Value::from_text(self.generated(stack, &expression));
        }
        let bare = name.text()?.trim_start_matches("https://").trim_start_matches('/');
        if !self.spend(bare.len() / super::BYTES_PER_STEP, name.span) {
            return None;
        }
        Some(Value::from_text(match gives {
            RefGives::Name => return Some(name),
            RefGives::QueueUrl => format!("https://sqs.{region}.{suffix}/{}/{bare}", symbol::account()),
            RefGives::Arn => {
                let path = self.value_at(stack, &properties, &["Path"]);
                let pattern = pattern.replace('S', &self.generated(stack, &format!("{resource}.Suffix")));
                arn_of(&pattern, path.as_str().unwrap_or("/"), bare, &symbol::account())
            }
        }))
    }
}
