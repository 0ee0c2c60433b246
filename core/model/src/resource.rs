//! AWS resources under CloudFormation's names, whatever format declares them.

use std::rc::Rc;

use rolefit_iam::Arn;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, symbol};

use crate::{Document, Inventory};

/// The types that requests are made on. Those that CloudFormation lacks, such as a grant, are named in its style.
pub mod kinds {
    pub const KEY: &str = "AWS::KMS::Key";
    pub const ALIAS: &str = "AWS::KMS::Alias";
    pub const GRANT: &str = "AWS::KMS::Grant";
    pub const EBS_DEFAULT_KEY: &str = "AWS::EC2::EbsDefaultKmsKey";
    pub const EBS_ENCRYPTION: &str = "AWS::EC2::EbsEncryptionByDefault";
    pub const IMAGE: &str = "AWS::EC2::Image";
    pub const SNAPSHOT: &str = "AWS::EC2::Snapshot";
    pub const VOLUME: &str = "AWS::EC2::Volume";
    pub const BUCKET: &str = "AWS::S3::Bucket";
    pub const QUEUE: &str = "AWS::SQS::Queue";
    pub const SECRET: &str = "AWS::SecretsManager::Secret";
    pub const PARAMETER: &str = "AWS::SSM::Parameter";
    pub const REPOSITORY: &str = "AWS::ECR::Repository";
    pub const CACHE_RULE: &str = "AWS::ECR::PullThroughCacheRule";
    pub const REGISTRY: &str = "AWS::ECR::RegistryPolicy";
    pub const FILE_SYSTEM: &str = "AWS::EFS::FileSystem";
    pub const ENDPOINT: &str = "AWS::EC2::VPCEndpoint";
    pub const RULE: &str = "AWS::Events::Rule";
    pub const CAPABILITY: &str = "AWS::EKS::Capability";
    pub const LAUNCH_TEMPLATE: &str = "AWS::EC2::LaunchTemplate";
}

#[derive(Debug, Clone)]
pub struct Resource {
    /// Such as `AWS::KMS::Key`.
    pub kind: &'static str,
    /// The properties that rolefit reads, with `Arn` and the name even where AWS makes them up. Leaves keep their places.
    pub properties: Value,
    /// As written, in its own format's names.
    pub declaration: Value,
    /// The resource policy, whether it is declared inline or by a separate resource.
    pub policy: Option<Rc<Document>>,
    /// The resource is known only from a policy that was pasted by itself.
    pub is_loose: bool,
    /// The inputs declare only a part of it, such as its policy.
    pub is_partial: bool,
    /// The properties that hold its name, and the key that it is encrypted under.
    pub name_property: Option<&'static str>,
    pub key_property: Option<&'static str>,
}

impl Resource {
    pub fn arn(&self) -> &str {
        self.properties.str_at(&["Arn"])
    }

    /// Its name, or its id where it has no name.
    pub fn name(&self) -> &str {
        self.name_property.map_or("", |name| self.properties.str_at(&[name]))
    }

    /// The id, ARN or alias of the key that it is encrypted under.
    pub fn key(&self) -> Option<&Value> {
        self.properties.get(self.key_property?)
    }

    /// The account that owns it. A bucket's ARN names none.
    pub fn account(&self) -> Option<&str> {
        let in_arn = Arn::parse(self.arn()).map(|arn| arn.account);
        in_arn.into_iter().chain([self.properties.str_at(&["OwnerAccount"])]).find(|account| !account.is_empty())
    }

    /// The declared tags. A provider or a stack may add others.
    pub fn tags(&self) -> Vec<(&Text, &Text)> {
        let Some(tags) = self.properties.get("Tags") else { return Vec::new() };
        let in_map = tags.entries().iter().filter_map(|entry| Some((&entry.key, entry.value.text()?)));
        let in_list = tags.items().iter().filter(|_| tags.is_list()).filter_map(|tag| {
            let part = |ending| tag.entries().iter().find(|entry| entry.key.to_ascii_lowercase().ends_with(ending));
            Some((part("key")?.value.text()?, part("value")?.value.text()?))
        });
        in_map.chain(in_list).collect()
    }

    /// Whether a name, an id, an ARN or a queue's URL means this resource.
    pub fn is_named_by(&self, reference: &str) -> bool {
        let Some(theirs) = Arn::parse(reference) else {
            let name = reference.strip_prefix("https://").and_then(|url| url.rsplit('/').next()).unwrap_or(reference);
            return !name.is_empty() && (name == self.name() || reference == self.arn());
        };
        let may_be_same = |one: &str, other: &str| one == other || symbol::occurs_in(one) || symbol::occurs_in(other);
        Arn::parse(self.arn()).is_some_and(|ours| {
            let is_same = ours.resource == theirs.resource || is_same_secret(ours.resource, theirs.resource);
            is_same
                && ours.service == theirs.service
                && may_be_same(ours.account, theirs.account)
                && may_be_same(ours.region, theirs.region)
        })
    }
}

/// Whether `theirs` is a secret's name, with or without the six characters that Secrets Manager adds to it.
fn is_same_secret(ours: &str, theirs: &str) -> bool {
    let name = ours.rsplit_once('-').filter(|_| ours.starts_with("secret:")).map(|(name, _)| name);
    let rest = name.and_then(|name| theirs.strip_prefix(name));
    rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(|ending| ending.len() == 6))
}

impl Inventory {
    pub fn resources_of(&self, kind: &str) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(move |resource| resource.kind == kind)
    }

    /// The resource of this type that a name, an id, an ARN or a URL means.
    pub fn resource(&self, kind: &str, reference: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.kind == kind && resource.is_named_by(reference))
    }

    /// The key that an id, an ARN, an alias or an alias's ARN means.
    pub fn key(&self, reference: &str) -> Option<&Resource> {
        let target = self.resource(kinds::ALIAS, reference).map(|alias| alias.properties.str_at(&["TargetKeyId"]));
        self.resource(kinds::KEY, target.unwrap_or(reference))
    }

    /// The id, ARN or alias of the key that encrypts a resource. An AMI has its snapshot's key.
    pub fn key_of<'a>(&'a self, resource: &'a Resource) -> Option<&'a Value> {
        resource.key().or_else(|| self.resource(kinds::SNAPSHOT, resource.properties.str_at(&["SnapshotId"]))?.key())
    }
}

/// A service control policy that the inputs declare. It binds only the accounts under its targets.
#[derive(Debug, Clone)]
pub struct Scp {
    pub name: Value,
    pub document: Rc<Document>,
    /// Empty where the inputs attach it to nothing.
    pub targets: Vec<OrgTarget>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct OrgTarget {
    pub kind: OrgTargetKind,
    pub id: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrgTargetKind {
    Root,
    OrganizationalUnit,
    Account,
    Unknown,
}
