//! What the catalog says of a workload's nodes, and of the settings that users get wrong.

use super::{Query, Range, Test};

sections! {
    /// The events that a workload expects EventBridge to put on its queue.
    pub struct Events {
        pub kinds: Vec<EventKind>,
        pub evidence: String,
    }

    pub struct EventKind {
        pub source: String,
        /// Its `detail-type`.
        pub r#type: String,
        #[serde(default)]
        pub releases: Range,
        /// Every key of its `detail`, where all are known.
        #[serde(default)]
        pub detail: Vec<String>,
        /// What breaks without it, as a sentence.
        pub missed: String,
        /// Many set-ups leave it out on purpose.
        #[serde(default, rename = "optional")]
        pub is_optional: bool,
    }

    /// The settings of a client for S3. Where they are shown and name no encryption, its uploads ask for none.
    pub struct Upload {
        pub at: Vec<Query>,
        /// The path there of the kind of encryption: `AES256` or `SSE-S3`, `aws:kms` or `SSE-KMS`; or of a switch.
        pub encryption: Test,
        /// The path there of the key's id, ARN or alias.
        pub key: Option<Test>,
    }

    /// What admits the nodes that the workload launches.
    #[derive(Default)]
    #[serde(default)]
    pub struct Nodes {
        /// The types of access entry that will do, the usual one first.
        pub entry_types: Vec<String>,
        /// The access policy that the entry must have.
        pub access_policy: Option<String>,
        /// A mapping in `aws-auth` will do as well.
        pub takes_aws_auth: bool,
        /// EKS makes the access entry of the cluster's own node role.
        pub admits_built_in: bool,
        /// The names of instance profiles, whose role is the nodes'.
        pub profiles: Vec<Query>,
        /// The maps that take one of `role` and `instanceProfile`.
        pub classes: Vec<Query>,
        /// What an instance profile's name must start with.
        pub profile_prefix: Option<String>,
        /// What goes wrong where one of `roles` has a path, as a sentence.
        pub role_paths: Option<String>,
    }

    /// A Helm value that some releases do not read.
    pub struct MovedValue {
        pub from: String,
        /// The value that they read in its place.
        pub to: String,
        pub releases: Range,
        /// The workload does not start without it.
        #[serde(default, rename = "required")]
        pub is_required: bool,
    }

    /// A place that refers to a role, an instance profile or a queue.
    pub struct ReferenceSite {
        /// The place, as a message has it.
        pub title: String,
        #[serde(default)]
        pub at: Vec<Query>,
        /// In place of `at`, a part of the inventory, such as `accessEntry`.
        #[serde(default)]
        pub part: String,
        #[serde(default)]
        pub releases: Range,
        #[serde(default)]
        pub of: Referent,
        pub takes: Form,
        /// The effect of another form, as a sentence.
        pub breaks: String,
        /// Another form is only a warning.
        #[serde(default)]
        pub warns: bool,
        /// A missing path is only a warning.
        #[serde(default)]
        pub path_is_unverified: bool,
        /// The role must be in the cluster's account.
        #[serde(default)]
        pub same_account: bool,
    }

    #[derive(Clone, Copy, Default)]
    pub enum Referent {
        #[default]
        Role,
        #[serde(rename = "instance profile")]
        InstanceProfile,
        Queue,
    }

    #[derive(Clone, Copy)]
    pub enum Form {
        Name,
        Url,
        Arn,
        /// The ARN of a role or a user, as an access entry takes it.
        Principal,
        #[serde(rename = "arn-without-path")]
        ArnWithoutPath,
        #[serde(rename = "path-and-name")]
        PathAndName,
        /// What a trust policy's `Principal` takes.
        Trusted,
        /// What a statement's `Resource` takes.
        Pattern,
    }
}

impl Referent {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Role => "role",
            Self::InstanceProfile => "instance profile",
            Self::Queue => "queue",
        }
    }
}

impl Form {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Url => "url",
            Self::Arn => "arn",
            Self::Principal => "principal",
            Self::ArnWithoutPath => "arn-without-path",
            Self::PathAndName => "path-and-name",
            Self::Trusted => "trusted",
            Self::Pattern => "pattern",
        }
    }
}
