//! The types of resource that rolefit reads, and what each format calls them.

pub struct Type {
    /// CloudFormation's name.
    pub name: &'static str,
    /// Terraform's types, which Pulumi's are derived from.
    pub terraform: &'static [&'static str],
    /// The service and the kind for Crossplane and ACK, where such an object says something of the cluster that it is in.
    pub kubernetes: Option<(&'static str, &'static str)>,
    pub properties: &'static [Property],
}

#[derive(Clone, Copy)]
pub struct Property {
    /// CloudFormation's path, with dots. Other formats' keys match it whatever their case and underscores.
    pub path: &'static str,
    /// Its paths in the formats that use other words.
    pub aliases: &'static [&'static str],
    pub form: Form,
    /// AWS needs it or makes it up, so that it is unknown where a paste leaves it out.
    pub is_required: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    /// The resource's own name.
    Name,
    /// What AWS computes, and `Fn::GetAtt` gives.
    Attribute,
    /// A role's name or ARN.
    Role,
    /// JSON or YAML, whose placeholders stay as written until it is parsed.
    Document,
}

const fn plain(path: &'static str) -> Property {
    Property { path, aliases: &[], form: Form::Plain, is_required: false }
}

const fn required(path: &'static str) -> Property {
    Property { is_required: true, ..plain(path) }
}

const fn name(path: &'static str) -> Property {
    Property { form: Form::Name, ..required(path) }
}

const fn attribute(path: &'static str) -> Property {
    Property { form: Form::Attribute, ..plain(path) }
}

const fn role(path: &'static str) -> Property {
    Property { form: Form::Role, ..plain(path) }
}

const fn document(path: &'static str) -> Property {
    Property { form: Form::Document, ..plain(path) }
}

impl Property {
    const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.path).chain(self.aliases.iter().copied())
    }
}

const ARN: Property = attribute("Arn");
const CLUSTER_NAME: Property = plain("ClusterName");

pub const CLUSTER: Type = Type {
    name: "AWS::EKS::Cluster",
    terraform: &["aws_eks_cluster"],
    kubernetes: None,
    properties: &[
        name("Name"),
        ARN,
        attribute("OpenIdConnectIssuerUrl").or(&["identity.oidc.issuer"]),
        role("RoleArn"),
        plain("ComputeConfig.Enabled"),
        role("ComputeConfig.NodeRoleArn"),
        plain("ComputeConfig.NodePools"),
        plain("AccessConfig.AuthenticationMode"),
        plain("KubernetesNetworkConfig.IpFamily"),
    ],
};

pub const ACCESS_ENTRY: Type = Type {
    name: "AWS::EKS::AccessEntry",
    terraform: &["aws_eks_access_entry"],
    kubernetes: Some(("eks", "AccessEntry")),
    properties: &[
        CLUSTER_NAME,
        role("PrincipalArn").required(),
        plain("Type"),
        plain("KubernetesGroups"),
        plain("AccessPolicies"),
    ],
};

pub const NODE_GROUP: Type = Type {
    name: "AWS::EKS::Nodegroup",
    terraform: &["aws_eks_node_group"],
    kubernetes: None,
    properties: &[CLUSTER_NAME, role("NodeRole").or(&["node_role_arn"]).required()],
};

pub const ASSOCIATION: Type = Type {
    name: "AWS::EKS::PodIdentityAssociation",
    terraform: &["aws_eks_pod_identity_association"],
    kubernetes: Some(("eks", "PodIdentityAssociation")),
    properties: &[
        CLUSTER_NAME,
        required("Namespace"),
        required("ServiceAccount").or(&["serviceAccountName"]),
        role("RoleArn").or(&["role"]).required(),
        role("TargetRoleArn"),
        plain("DisableSessionTags"),
        document("Policy"),
    ],
};

pub const ADDON: Type = Type {
    name: "AWS::EKS::Addon",
    terraform: &["aws_eks_addon"],
    kubernetes: None,
    properties: &[
        CLUSTER_NAME,
        required("AddonName"),
        plain("AddonVersion"),
        role("ServiceAccountRoleArn"),
        plain("NamespaceConfig.Namespace"),
        plain("PodIdentityAssociations").or(&["pod_identity_association"]),
        document("ConfigurationValues"),
    ],
};

pub const FARGATE_PROFILE: Type = Type {
    name: "AWS::EKS::FargateProfile",
    terraform: &["aws_eks_fargate_profile"],
    kubernetes: None,
    properties: &[CLUSTER_NAME, plain("Selectors").or(&["selector"])],
};

pub const INSTANCE_PROFILE: Type = Type {
    name: "AWS::IAM::InstanceProfile",
    terraform: &["aws_iam_instance_profile"],
    kubernetes: Some(("iam", "InstanceProfile")),
    properties: &[name("InstanceProfileName").or(&["name"]), role("Roles").or(&["role"])],
};

pub const OIDC_PROVIDER: Type = Type {
    name: "AWS::IAM::OIDCProvider",
    terraform: &["aws_iam_openid_connect_provider"],
    kubernetes: None,
    properties: &[required("Url"), plain("ClientIdList")],
};

pub const QUEUE: Type = Type {
    name: "AWS::SQS::Queue",
    terraform: &["aws_sqs_queue"],
    kubernetes: Some(("sqs", "Queue")),
    properties: &[
        name("QueueName").or(&["name"]),
        ARN,
        plain("KmsMasterKeyId"),
        plain("SqsManagedSseEnabled"),
        document("Policy"),
    ],
};

pub const ORGANIZATION_POLICY: Type = Type {
    name: "AWS::Organizations::Policy",
    terraform: &["aws_organizations_policy"],
    kubernetes: None,
    properties: &[required("Name"), plain("Type"), document("Content").required(), plain("TargetIds")],
};

/// In the order in which they are read: an access entry comes before the node group that would get one.
pub const TYPES: &[Type] = &[
    CLUSTER,
    ACCESS_ENTRY,
    NODE_GROUP,
    ASSOCIATION,
    ADDON,
    FARGATE_PROFILE,
    INSTANCE_PROFILE,
    OIDC_PROVIDER,
    QUEUE,
    ORGANIZATION_POLICY,
    Type {
        name: "AWS::SQS::QueuePolicy",
        terraform: &["aws_sqs_queue_policy"],
        kubernetes: Some(("sqs", "QueuePolicy")),
        properties: &[plain("Queues").or(&["queue_url"]), document("PolicyDocument").or(&["policy"])],
    },
    Type {
        name: "AWS::KMS::Key",
        terraform: &["aws_kms_key"],
        kubernetes: Some(("kms", "Key")),
        properties: &[attribute("KeyId"), ARN, document("KeyPolicy").or(&["policy"])],
    },
    Type {
        name: "AWS::KMS::Alias",
        terraform: &["aws_kms_alias"],
        kubernetes: Some(("kms", "Alias")),
        properties: &[plain("AliasName").or(&["name"]), plain("TargetKeyId")],
    },
    Type {
        name: "AWS::S3::Bucket",
        terraform: &["aws_s3_bucket"],
        kubernetes: Some(("s3", "Bucket")),
        properties: &[name("BucketName").or(&["bucket"]), ARN, document("Policy")],
    },
    Type {
        name: "AWS::S3::BucketPolicy",
        terraform: &["aws_s3_bucket_policy"],
        kubernetes: Some(("s3", "BucketPolicy")),
        properties: &[plain("Bucket"), document("PolicyDocument").or(&["policy"])],
    },
    Type {
        name: "AWS::SecretsManager::Secret",
        terraform: &["aws_secretsmanager_secret"],
        kubernetes: Some(("secretsmanager", "Secret")),
        properties: &[name("Name"), plain("KmsKeyId"), document("Policy")],
    },
    Type {
        name: "AWS::SecretsManager::ResourcePolicy",
        terraform: &["aws_secretsmanager_secret_policy"],
        kubernetes: Some(("secretsmanager", "SecretPolicy")),
        properties: &[plain("SecretId").or(&["secret_arn"]), document("ResourcePolicy").or(&["policy"])],
    },
];
