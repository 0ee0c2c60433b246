//! The rows for keys, for what is stored or sent under them, and for the resources that only add to one of those.

use rolefit_model::kinds;

use super::types::{ARN, PLAIN, Type, attribute, document, id, key, name, plain, policy, reference};

const OWN_POLICY: &[&str] = &["policy"];
const BUCKET_ENCRYPTION: &[&str] = &["BucketEncryption", "server_side_encryption_configuration", "encryption"];
const ENCRYPTION_RULES: &[&str] = &["rule", "ServerSideEncryptionConfiguration"];

const KEY: Type = Type {
    name: kinds::KEY,
    terraform: &["aws_kms_key", "aws_kms_external_key", "aws_kms_replica_key"],
    kubernetes: Some(("kms", "Key")),
    arn: "kms:R:A:key/N",
    properties: &[id("KeyId"), ARN, policy("KeyPolicy").or(OWN_POLICY), plain("Tags")],
    ..PLAIN
};

pub const QUEUE: Type = Type {
    name: kinds::QUEUE,
    terraform: &["aws_sqs_queue"],
    kubernetes: Some(("sqs", "Queue")),
    arn: "sqs:R:A:N",
    properties: &[
        name("QueueName").or(&["name"]),
        ARN.or(&["QueueArn"]),
        key("KmsMasterKeyId").or(&["kmsMasterKey"]),
        plain("SqsManagedSseEnabled"),
        policy("Policy"),
    ],
    ..PLAIN
};

pub const TYPES: &[Type] = &[
    KEY,
    QUEUE,
    Type {
        name: "AWS::KMS::KeyPolicy",
        terraform: &["aws_kms_key_policy"],
        adds_to: Some(kinds::KEY),
        properties: &[reference("KeyId", kinds::KEY), policy("Policy")],
        ..PLAIN
    },
    Type {
        name: kinds::ALIAS,
        terraform: &["aws_kms_alias"],
        kubernetes: Some(("kms", "Alias")),
        arn: "kms:R:A:N",
        properties: &[name("AliasName").or(&["name"]), ARN, reference("TargetKeyId", kinds::KEY).or(&["targetKey"])],
        ..PLAIN
    },
    Type {
        name: kinds::GRANT,
        terraform: &["aws_kms_grant"],
        kubernetes: Some(("kms", "Grant")),
        properties: &[reference("KeyId", kinds::KEY).or(&["key"]), plain("GranteePrincipal"), plain("Operations")],
        ..PLAIN
    },
    Type {
        name: kinds::EBS_DEFAULT_KEY,
        terraform: &["aws_ebs_default_kms_key"],
        kubernetes: Some(("ec2", "EBSDefaultKMSKey")),
        properties: &[key("KmsKeyId").or(&["key_arn"])],
        ..PLAIN
    },
    Type {
        name: kinds::EBS_ENCRYPTION,
        terraform: &["aws_ebs_encryption_by_default"],
        kubernetes: Some(("ec2", "EBSEncryptionByDefault")),
        properties: &[plain("Enabled").or(&["EbsEncryptionByDefault"])],
        ..PLAIN
    },
    Type {
        name: kinds::IMAGE,
        terraform: &["aws_ami", "aws_ami_copy"],
        arn: "ec2:R::image/N",
        properties: &[
            id("ImageId"),
            plain("Name"),
            key("KmsKeyId").within(&["BlockDeviceMappings"]),
            plain("SnapshotId").within(&["BlockDeviceMappings", "ebs_block_device"]),
        ],
        ..PLAIN
    },
    Type {
        name: kinds::SNAPSHOT,
        terraform: &["aws_ebs_snapshot_copy", "aws_ebs_snapshot_import"],
        arn: "ec2:R::snapshot/N",
        properties: &[id("SnapshotId"), key("KmsKeyId")],
        ..PLAIN
    },
    Type {
        name: kinds::VOLUME,
        terraform: &["aws_ebs_volume"],
        arn: "ec2:R:A:volume/N",
        properties: &[id("VolumeId"), key("KmsKeyId")],
        ..PLAIN
    },
    Type {
        name: "AWS::SQS::QueuePolicy",
        terraform: &["aws_sqs_queue_policy"],
        kubernetes: Some(("sqs", "QueuePolicy")),
        adds_to: Some(kinds::QUEUE),
        properties: &[reference("Queues", kinds::QUEUE).or(&["queueUrl"]), policy("PolicyDocument").or(OWN_POLICY)],
        ..PLAIN
    },
    Type {
        name: "AWS::SQS::QueueInlinePolicy",
        adds_to: Some(kinds::QUEUE),
        properties: &[reference("Queue", kinds::QUEUE), policy("PolicyDocument")],
        ..PLAIN
    },
    Type {
        name: kinds::BUCKET,
        terraform: &["aws_s3_bucket"],
        kubernetes: Some(("s3", "Bucket")),
        arn: "s3:::N",
        properties: &[
            name("BucketName").or(&["bucket"]),
            ARN,
            key("KMSMasterKeyID").within(BUCKET_ENCRYPTION),
            plain("SSEAlgorithm").within(BUCKET_ENCRYPTION),
            plain("BucketKeyEnabled").within(BUCKET_ENCRYPTION),
            plain("OwnerAccount"),
            policy("Policy"),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::S3::BucketPolicy",
        terraform: &["aws_s3_bucket_policy"],
        kubernetes: Some(("s3", "BucketPolicy")),
        adds_to: Some(kinds::BUCKET),
        properties: &[
            reference("Bucket", kinds::BUCKET).or(&["bucketName"]),
            policy("PolicyDocument").or(&["policy", "rawPolicy"]),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::S3::BucketEncryption",
        terraform: &["aws_s3_bucket_server_side_encryption_configuration"],
        kubernetes: Some(("s3", "BucketServerSideEncryptionConfiguration")),
        adds_to: Some(kinds::BUCKET),
        properties: &[
            reference("Bucket", kinds::BUCKET),
            key("KMSMasterKeyID").within(ENCRYPTION_RULES),
            plain("SSEAlgorithm").within(ENCRYPTION_RULES),
            plain("BucketKeyEnabled").within(ENCRYPTION_RULES),
        ],
        ..PLAIN
    },
    Type {
        name: kinds::SECRET,
        terraform: &["aws_secretsmanager_secret"],
        kubernetes: Some(("secretsmanager", "Secret")),
        arn: "secretsmanager:R:A:secret:N-??????",
        properties: &[
            name("Name"),
            attribute("Arn"),
            key("KmsKeyId"),
            policy("Policy").or(&["resourcePolicy"]),
            plain("Tags"),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::SecretsManager::ResourcePolicy",
        terraform: &["aws_secretsmanager_secret_policy"],
        kubernetes: Some(("secretsmanager", "SecretPolicy")),
        adds_to: Some(kinds::SECRET),
        properties: &[
            reference("SecretId", kinds::SECRET).or(&["secretArn", "ARN"]),
            policy("ResourcePolicy").or(OWN_POLICY),
        ],
        ..PLAIN
    },
    Type {
        name: kinds::PARAMETER,
        terraform: &["aws_ssm_parameter"],
        kubernetes: Some(("ssm", "Parameter")),
        arn: "ssm:R:A:parameter/N",
        properties: &[name("Name"), ARN, plain("Type"), key("KeyId"), plain("Tags")],
        ..PLAIN
    },
    Type {
        name: kinds::REPOSITORY,
        terraform: &["aws_ecr_repository"],
        kubernetes: Some(("ecr", "Repository")),
        arn: "ecr:R:A:repository/N",
        properties: &[
            name("RepositoryName").or(&["name"]),
            ARN.or(&["repositoryArn"]),
            policy("RepositoryPolicyText").or(OWN_POLICY),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::ECR::RepositoryPolicy",
        terraform: &["aws_ecr_repository_policy"],
        kubernetes: Some(("ecr", "RepositoryPolicy")),
        adds_to: Some(kinds::REPOSITORY),
        properties: &[
            reference("Repository", kinds::REPOSITORY).or(&["repositoryName"]),
            policy("PolicyText").or(&["policy", "rawPolicy"]),
        ],
        ..PLAIN
    },
    Type {
        name: kinds::CACHE_RULE,
        terraform: &["aws_ecr_pull_through_cache_rule"],
        kubernetes: Some(("ecr", "PullThroughCacheRule")),
        // A rule has no ARN. This is that of the repositories that it fills.
        arn: "ecr:R:A:repository/N/*",
        properties: &[name("EcrRepositoryPrefix"), plain("Arn")],
        ..PLAIN
    },
    Type {
        name: kinds::REGISTRY,
        terraform: &["aws_ecr_registry_policy"],
        kubernetes: Some(("ecr", "RegistryPolicy")),
        arn: "ecr:R:A:repository/*",
        properties: &[plain("Arn"), policy("PolicyText").or(OWN_POLICY)],
        ..PLAIN
    },
    Type {
        name: kinds::FILE_SYSTEM,
        terraform: &["aws_efs_file_system"],
        kubernetes: Some(("efs", "FileSystem")),
        arn: "elasticfilesystem:R:A:file-system/N",
        properties: &[
            id("FileSystemId"),
            ARN.or(&["FileSystemArn"]),
            key("KmsKeyId"),
            policy("FileSystemPolicy").or(OWN_POLICY),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::EFS::FileSystemPolicy",
        terraform: &["aws_efs_file_system_policy"],
        kubernetes: Some(("efs", "FileSystemPolicy")),
        adds_to: Some(kinds::FILE_SYSTEM),
        properties: &[reference("FileSystemId", kinds::FILE_SYSTEM), policy("Policy")],
        ..PLAIN
    },
    Type {
        name: kinds::ENDPOINT,
        terraform: &["aws_vpc_endpoint"],
        kubernetes: Some(("ec2", "VPCEndpoint")),
        properties: &[
            id("VpcEndpointId"),
            plain("ServiceName"),
            plain("VpcId"),
            policy("PolicyDocument").or(OWN_POLICY),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::EC2::VPCEndpointPolicy",
        terraform: &["aws_vpc_endpoint_policy"],
        adds_to: Some(kinds::ENDPOINT),
        properties: &[reference("VpcEndpointId", kinds::ENDPOINT), policy("Policy")],
        ..PLAIN
    },
    Type {
        name: kinds::RULE,
        terraform: &["aws_cloudwatch_event_rule"],
        kubernetes: Some(("cloudwatchevents", "Rule")),
        arn: "events:R:A:rule/N",
        properties: &[
            name("Name"),
            ARN,
            document("EventPattern"),
            plain("State"),
            plain("IsEnabled"),
            plain("EventBusName"),
            plain("Targets"),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::Events::Target",
        terraform: &["aws_cloudwatch_event_target"],
        kubernetes: Some(("cloudwatchevents", "Target")),
        adds_to: Some(kinds::RULE),
        properties: &[
            reference("Rule", kinds::RULE),
            plain("Targets"),
            reference("Arn", kinds::QUEUE),
            plain("RoleArn"),
        ],
        ..PLAIN
    },
    Type {
        name: kinds::LAUNCH_TEMPLATE,
        terraform: &["aws_launch_template"],
        properties: &[
            id("LaunchTemplateId"),
            plain("LaunchTemplateName").or(&["name"]),
            plain("LaunchTemplateData.ImageId").or(&["image_id"]),
            plain("LaunchTemplateData.MetadataOptions").or(&["metadata_options"]),
            plain("LaunchTemplateData.BlockDeviceMappings").or(&["block_device_mappings"]),
            plain("LaunchTemplateData.IamInstanceProfile").or(&["iam_instance_profile"]),
        ],
        ..PLAIN
    },
];
