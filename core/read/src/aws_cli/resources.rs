//! Keys, buckets, queues and the like, as each service's commands print them.

use rolefit_model::{Inventory, kinds};
use rolefit_syntax::Value;

use super::command::Command;
use crate::resources::types::{self, Property};
use crate::resources::{self, spelled};

/// A type, the key that its records stand under, and the keys that the record or the command's options must have.
const OUTPUTS: &[(&str, &str, &str)] = &[
    (kinds::KEY, "KeyMetadata", "KeyId Arn"),
    (kinds::ALIAS, "Aliases", "AliasName AliasArn"),
    (kinds::GRANT, "Grants", "KeyId GranteePrincipal"),
    ("AWS::KMS::KeyPolicy", "", "Policy keyId"),
    (kinds::EBS_ENCRYPTION, "", "EbsEncryptionByDefault"),
    (kinds::IMAGE, "Images", "ImageId"),
    (kinds::SNAPSHOT, "Snapshots", "SnapshotId"),
    (kinds::VOLUME, "Volumes", "VolumeId"),
    (kinds::LAUNCH_TEMPLATE, "LaunchTemplateVersions", "LaunchTemplateId LaunchTemplateData"),
    (kinds::QUEUE, "Attributes", "QueueArn"),
    ("AWS::SQS::QueuePolicy", "Attributes", "Policy queueUrl"),
    ("AWS::S3::BucketPolicy", "", "Policy bucket"),
    ("AWS::S3::BucketEncryption", "", "ServerSideEncryptionConfiguration bucket"),
    ("AWS::SecretsManager::ResourcePolicy", "", "ARN ResourcePolicy"),
    (kinds::SECRET, "", "ARN Name VersionIdsToStages"),
    (kinds::SECRET, "SecretList", "ARN Name"),
    (kinds::PARAMETER, "Parameters", "Name Type KeyId"),
    (kinds::REPOSITORY, "repositories", "repositoryArn repositoryName"),
    ("AWS::ECR::RepositoryPolicy", "", "repositoryName policyText"),
    (kinds::REGISTRY, "", "registryId policyText"),
    (kinds::CACHE_RULE, "pullThroughCacheRules", "ecrRepositoryPrefix"),
    (kinds::FILE_SYSTEM, "FileSystems", "FileSystemId FileSystemArn"),
    ("AWS::EFS::FileSystemPolicy", "", "FileSystemId Policy"),
    (kinds::ENDPOINT, "VpcEndpoints", "VpcEndpointId ServiceName"),
    (kinds::RULE, "", "Name Arn EventPattern"),
    (kinds::RULE, "Rules", "Name Arn EventPattern"),
    ("AWS::Events::Target", "", "Targets rule"),
];

/// The type of the records in an output, and the records.
pub fn find<'v>(output: &'v Value, command: &Command) -> Option<(&'static str, &'v [Value])> {
    if output.entries().len() == 1 && output.get("KmsKeyId").is_some() {
        return Some((kinds::EBS_DEFAULT_KEY, output.items()));
    }
    OUTPUTS.iter().find_map(|(kind, envelope, keys)| {
        let records = if envelope.is_empty() { output } else { output.get(envelope)? }.items();
        let first = records.first()?;
        keys.split(' ').all(|key| first.get(key).or(command.options.get(key)).is_some()).then_some((*kind, records))
    })
}

pub fn add(kind: &str, record: &Value, command: &Command, inventory: &mut Inventory) {
    let Some(kind) = types::named(kind) else { return };
    let find = &mut |property: &Property| spelled(record, property).or(spelled(&command.options, property)).cloned();
    resources::add(resources::resource(kind, record, find), inventory);
}
