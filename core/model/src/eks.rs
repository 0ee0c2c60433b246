//! Clusters, and the AWS resources that give a pod or a node its role.

use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use crate::{Document, Named};

#[derive(Debug, Clone, Default)]
pub struct Cluster {
    pub name: Value,
    pub role_arn: Option<Value>,
    /// Present where Auto Mode is on: the place that turns it on.
    pub auto_mode: Option<Value>,
    /// Auto Mode's `computeConfig.nodeRoleArn`.
    pub node_role_arn: Option<Value>,
    /// Auto Mode's built-in node pools, a list.
    pub node_pools: Option<Value>,
    pub authentication_mode: Option<Value>,
    pub ip_family: Option<Value>,
    /// The OIDC issuer's URL.
    pub issuer: Option<Value>,
    pub arn: Option<Text>,
    /// Whether the inputs show every access entry, association and add-on that was declared for it.
    pub is_whole: bool,
    pub declaration: Value,
}

#[derive(Debug, Clone, Default)]
pub struct AccessEntry {
    /// The cluster's name, where the entry says it.
    pub cluster: Option<Value>,
    pub principal_arn: Value,
    /// The entry's type, which defaults to `STANDARD`.
    pub kind: Option<Value>,
    /// A list of Kubernetes groups.
    pub groups: Option<Value>,
    /// `None` where the input cannot show the associated policies.
    pub policies: Option<Vec<AccessPolicy>>,
    pub is_of_node_group: bool,
    pub declaration: Value,
}

impl AccessEntry {
    /// The entry that EKS creates for a managed node group's role.
    pub fn of_node_group(principal_arn: Value) -> Self {
        let kind = Some(Value::from_text("EC2_LINUX").used_at(principal_arn.span));
        Self { principal_arn, kind, is_of_node_group: true, ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub struct AccessPolicy {
    pub arn: Value,
    /// `cluster` or `namespace`.
    pub scope: Option<Value>,
}

/// An EKS Pod Identity association.
#[derive(Debug, Clone, Default)]
pub struct Association {
    /// The cluster's name, where the association says it.
    pub cluster: Option<Value>,
    pub namespace: Value,
    pub service_account: Value,
    pub role_arn: Value,
    /// A second role that EKS assumes with the first.
    pub target_role_arn: Option<Value>,
    pub disables_session_tags: bool,
    /// A session policy: a request must be allowed by it as well as by the role.
    pub policy: Option<Rc<Document>>,
}

impl Association {
    /// Whether the associations name different clusters. If only one cluster is declared, an unknown name means that
    /// one.
    pub fn is_in_other_cluster(&self, other: &Self, clusters: &[Cluster]) -> bool {
        let differ = |own: &str, theirs: &str| {
            if clusters.len() == 1 { equals(own, theirs) == Truth::False } else { own != theirs }
        };
        self.cluster.as_ref().zip(other.cluster.as_ref()).is_some_and(|(own, theirs)| differ(own.str(), theirs.str()))
    }
}

impl Named for Association {
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>)) {
        add(self.service_account.str(), Some(self.namespace.str()));
    }
}

/// The role of some nodes, which every pod on them without a role of its own falls back to.
#[derive(Debug, Clone)]
pub struct NodeRole {
    /// A name or an ARN.
    pub role: Value,
    /// The cluster's name, where the inputs say it.
    pub cluster: Option<Value>,
    pub kind: NodeKind,
}

/// Nodes that are launched alike: a node group, or those of one node class.
#[derive(Debug, Clone)]
pub struct NodeGroup {
    /// A name or an ARN, or null where an instance profile gives it.
    pub role: Value,
    pub cluster: Option<Value>,
    pub kind: NodeKind,
    /// IMDSv2's limit, with the defaults that are certain filled in. At 1, only pods on the host's network reach it.
    /// It is 0 where IMDS is turned off, and left out where IMDSv1 answers whatever the limit.
    pub hop_limit: Option<Value>,
    /// The ids, ARNs or aliases of the keys that its volumes name.
    pub volume_keys: Vec<Value>,
    /// The ids of the AMI and the snapshots that its volumes are made from.
    pub volume_sources: Vec<Value>,
    /// The setting that encrypts a volume which names no key, and so gets the account's default.
    pub default_key_encryption: Option<Value>,
    /// The ARN of the service-linked role that launches its instances, where that is not the usual one.
    pub scaling_role: Option<Value>,
    pub declaration: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    ManagedGroup,
    /// Also where only an access entry or `aws-auth` shows that nodes use the role.
    SelfManaged,
    Karpenter,
    AutoMode,
}

#[derive(Debug, Clone, Default)]
pub struct Addon {
    /// The cluster's name, where the inputs say it.
    pub cluster: Option<Value>,
    pub name: Value,
    pub version: Option<Value>,
    /// The add-on's IRSA role. Its Pod Identity associations are in `Inventory::associations`.
    pub role_arn: Option<Value>,
    /// Its configuration values, parsed.
    pub values: Value,
    pub declaration: Value,
}

impl Addon {
    /// The add-on that serves Pod Identity credentials.
    pub const AGENT: &str = "eks-pod-identity-agent";
}

#[derive(Debug, Clone, Default)]
pub struct FargateProfile {
    /// The cluster's name, where the inputs say it.
    pub cluster: Option<Value>,
    /// Maps with `namespace` and perhaps `labels`.
    pub selectors: Vec<Value>,
}

#[derive(Debug, Clone, Default)]
pub struct Queue {
    pub name: Value,
}
