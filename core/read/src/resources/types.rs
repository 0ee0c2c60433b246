//! The types of resource that rolefit reads, and what each format calls them.

pub use super::stores::QUEUE;

pub struct Type {
    /// CloudFormation's name.
    pub name: &'static str,
    /// Terraform's types, which Pulumi's are derived from.
    pub terraform: &'static [&'static str],
    /// The service and the kind for Crossplane and ACK, where such an object says something of the cluster that it is in.
    pub kubernetes: Option<(&'static str, &'static str)>,
    /// Its ARN after the partition, where `R` is the region, `A` the account and `N` the name.
    pub arn: &'static str,
    /// The type of the resource that this one is a part of, as a queue policy is of a queue.
    pub adds_to: Option<&'static str>,
    pub properties: &'static [Property],
}

pub const PLAIN: Type = Type { name: "", terraform: &[], kubernetes: None, arn: "", adds_to: None, properties: &[] };

#[derive(Clone, Copy)]
pub struct Property {
    /// CloudFormation's path, with dots. Other formats' keys match it whatever their case and underscores.
    pub path: &'static str,
    /// Its paths in the formats that use other words.
    pub aliases: &'static [&'static str],
    /// The properties that contain this one, at a depth that differs from format to format.
    pub within: &'static [&'static str],
    pub form: Form,
    /// AWS requires or generates the property, so where a paste leaves it out, it is unknown rather than absent.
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
    /// The id that AWS gives it, where it has no name.
    Id,
    /// Its resource policy.
    Policy,
    /// The key that it is encrypted under.
    Key,
    /// Another resource, of this type.
    Reference(&'static str),
}

pub const fn plain(path: &'static str) -> Property {
    Property { path, aliases: &[], within: &[], form: Form::Plain, is_required: false }
}

pub const fn required(path: &'static str) -> Property {
    Property { is_required: true, ..plain(path) }
}

pub const fn name(path: &'static str) -> Property {
    Property { form: Form::Name, ..required(path) }
}

pub const fn attribute(path: &'static str) -> Property {
    Property { form: Form::Attribute, ..plain(path) }
}

pub const fn role(path: &'static str) -> Property {
    Property { form: Form::Role, ..plain(path) }
}

pub const fn document(path: &'static str) -> Property {
    Property { form: Form::Document, ..plain(path) }
}

pub const fn id(path: &'static str) -> Property {
    Property { form: Form::Id, aliases: &["id"], ..plain(path) }
}

pub const fn policy(path: &'static str) -> Property {
    Property { form: Form::Policy, ..plain(path) }
}

pub const fn key(path: &'static str) -> Property {
    Property { form: Form::Key, ..plain(path) }
}

pub const fn reference(path: &'static str, kind: &'static str) -> Property {
    Property { form: Form::Reference(kind), ..plain(path) }
}

impl Type {
    pub fn path_of(&self, forms: &[Form]) -> Option<&'static str> {
        self.properties.iter().find(|property| forms.contains(&property.form)).map(|property| property.path)
    }
}

impl Property {
    pub const fn within(self, within: &'static [&'static str]) -> Self {
        Self { within, ..self }
    }

    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.path).chain(self.aliases.iter().copied())
    }
}

pub const ARN: Property = attribute("Arn");
const CLUSTER_NAME: Property = plain("ClusterName");

pub const CLUSTER: Type = Type {
    name: "AWS::EKS::Cluster",
    terraform: &["aws_eks_cluster"],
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
    ..PLAIN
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
    ..PLAIN
};

pub const NODE_GROUP: Type = Type {
    name: "AWS::EKS::Nodegroup",
    terraform: &["aws_eks_node_group"],
    properties: &[
        CLUSTER_NAME,
        role("NodeRole").or(&["node_role_arn"]).required(),
        plain("AmiType"),
        plain("LaunchTemplate"),
    ],
    ..PLAIN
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
    ..PLAIN
};

pub const ADDON: Type = Type {
    name: "AWS::EKS::Addon",
    terraform: &["aws_eks_addon"],
    properties: &[
        CLUSTER_NAME,
        required("AddonName"),
        plain("AddonVersion"),
        role("ServiceAccountRoleArn"),
        plain("NamespaceConfig.Namespace"),
        plain("PodIdentityAssociations").or(&["pod_identity_association"]),
        document("ConfigurationValues"),
    ],
    ..PLAIN
};

pub const FARGATE_PROFILE: Type = Type {
    name: "AWS::EKS::FargateProfile",
    terraform: &["aws_eks_fargate_profile"],
    properties: &[CLUSTER_NAME, plain("Selectors").or(&["selector"])],
    ..PLAIN
};

pub const INSTANCE_PROFILE: Type = Type {
    name: "AWS::IAM::InstanceProfile",
    terraform: &["aws_iam_instance_profile"],
    kubernetes: Some(("iam", "InstanceProfile")),
    properties: &[name("InstanceProfileName").or(&["name"]), role("Roles").or(&["role"])],
    ..PLAIN
};

pub const OIDC_PROVIDER: Type = Type {
    name: "AWS::IAM::OIDCProvider",
    terraform: &["aws_iam_openid_connect_provider"],
    properties: &[required("Url"), plain("ClientIdList")],
    ..PLAIN
};

pub const ORGANIZATION_POLICY: Type = Type {
    name: "AWS::Organizations::Policy",
    terraform: &["aws_organizations_policy"],
    properties: &[required("Name"), plain("Type"), document("Content").required(), plain("TargetIds")],
    ..PLAIN
};

/// In the order in which they are read: an access entry comes before the node group that would get one.
const TYPES: &[Type] = &[
    CLUSTER,
    ACCESS_ENTRY,
    NODE_GROUP,
    ASSOCIATION,
    ADDON,
    FARGATE_PROFILE,
    INSTANCE_PROFILE,
    OIDC_PROVIDER,
    ORGANIZATION_POLICY,
    Type {
        name: "AWS::AutoScaling::AutoScalingGroup",
        terraform: &["aws_autoscaling_group"],
        properties: &[
            plain("LaunchTemplate"),
            plain("ServiceLinkedRoleARN"),
            plain("LaunchConfigurationName").or(&["launch_configuration"]),
            plain("MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification"),
            plain("MixedInstancesPolicy.LaunchTemplate.Overrides")
                .or(&["mixed_instances_policy.launch_template.override"]),
        ],
        ..PLAIN
    },
    Type {
        name: "AWS::Route53::HostedZone",
        terraform: &["aws_route53_zone"],
        arn: "route53:::hostedzone/N",
        properties: &[id("Id"), plain("Name"), ARN],
        ..PLAIN
    },
    Type {
        name: "AWS::EKS::Capability",
        terraform: &["aws_eks_capability"],
        properties: &[CLUSTER_NAME, plain("Type"), role("RoleArn")],
        ..PLAIN
    },
];

pub fn all() -> impl Iterator<Item = &'static Type> {
    TYPES.iter().chain(super::stores::TYPES)
}

pub fn named(name: &str) -> Option<&'static Type> {
    all().find(|kind| kind.name == name)
}
