//! What a caller hands in.

use std::collections::BTreeMap;

words! {
    /// What a policy is used as, where its text cannot say.
    pub enum PolicyUse {
        Boundary,
        Scp,
    }

    #[derive(Default)]
    pub enum PolicyFormat {
        #[default]
        Json,
        Terraform,
        Cloudformation,
    }
}

records! {
    /// A file or a paste. Its format is detected from the text.
    #[derive(Default)]
    pub struct Input {
        /// A path with `/` between folders, or any label.
        pub name: String,
        #[serde(deserialize_with = "crate::utf8::deserialize")]
        pub text: String,
        #[serde(rename = "as", default, skip_serializing_if = "Option::is_none")]
        pub used_as: Option<PolicyUse>,
        /// Found by walking a folder, so it is skipped without a finding if it holds nothing that rolefit checks.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub discovered: bool,
        /// It stands for a file that a workspace met and could not read, and has no text.
        #[serde(skip)]
        pub is_unreadable: bool,
    }

    /// The inputs that make up one cluster, for a repository in which they cannot be joined by themselves.
    #[derive(Default)]
    pub struct ClusterPaths {
        pub name: String,
        /// Files or folders, as the inputs' names spell them.
        pub paths: Vec<String>,
        #[serde(default)]
        pub var_files: Vec<String>,
    }

    /// What the caller states of the cluster that some paths make up.
    #[derive(Default)]
    pub struct Pin {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Files or folders, as the inputs' names spell them. Pins with the same paths and var-files are for one cluster.
        pub paths: Vec<String>,
        #[serde(default)]
        pub var_files: Vec<String>,
        /// `karpenter@0.33.0`, or an id alone. Left out, the pin is for each controller that no other pin names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: Option<String>,
        #[serde(default)]
        pub values: BTreeMap<String, String>,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "Partial<Record<FeatureId, boolean>>"))]
        pub features: BTreeMap<String, bool>,
        /// The names of the inputs that are its permissions boundary and its service control policies.
        #[serde(default)]
        pub guardrails: Vec<String>,
    }

    /// The caller's statement of which role a workload runs under. It settles a guess, and never overrides the files.
    #[derive(Default)]
    pub struct StatedLink {
        /// The role's name or ARN.
        pub role: String,
        /// A controller's id.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: Option<String>,
        /// `namespace/name`, or a name alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub service_account: Option<String>,
        /// Left out, it holds in each cluster.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cluster: Option<String>,
    }

    #[derive(Default)]
    pub struct CheckCall {
        pub inputs: Vec<Input>,
        /// `karpenter@0.33.0`, or an id alone. Left out, controllers are detected from the inputs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: Option<String>,
        /// Further controllers, named as `controller` is.
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId[]"))]
        pub controllers: Vec<String>,
        /// `partition`, `account`, `region`, `clusterName`, and those that `controllers()` lists.
        #[serde(default)]
        pub values: BTreeMap<String, String>,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "Partial<Record<FeatureId, boolean>>"))]
        pub features: BTreeMap<String, bool>,
        /// Catalog files of the caller's own. One with a built-in id replaces the built-in file.
        #[serde(default)]
        pub catalogs: Vec<Input>,
        #[serde(default)]
        pub clusters: Vec<ClusterPaths>,
        /// The call's own controller, values and features win over a pin's.
        #[serde(default)]
        pub pins: Vec<Pin>,
        #[serde(default)]
        pub links: Vec<StatedLink>,
        /// Also lint the discovered policies that no controller is linked to.
        #[serde(default)]
        pub lint_all: bool,
        /// The ids of controllers that are not to be detected.
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId[]"))]
        pub except: Vec<String>,
        /// Read the inputs as the command reads a folder: with `.gitignore`, `rolefit.json`, silences and the baseline.
        #[serde(default)]
        pub workspace: bool,
    }

    #[derive(Default)]
    pub struct CompareCall {
        pub before: Vec<Input>,
        pub after: Vec<Input>,
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: String,
        #[serde(default)]
        pub values: BTreeMap<String, String>,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "Partial<Record<FeatureId, boolean>>"))]
        pub features: BTreeMap<String, bool>,
        #[serde(default)]
        pub catalogs: Vec<Input>,
    }

    #[derive(Default)]
    pub struct GenerateCall {
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: String,
        #[serde(default)]
        pub values: BTreeMap<String, String>,
        #[serde(default)]
        #[cfg_attr(feature = "typescript", tsify(type = "Partial<Record<FeatureId, boolean>>"))]
        pub features: BTreeMap<String, bool>,
        #[serde(default)]
        pub format: PolicyFormat,
        #[serde(default)]
        pub catalogs: Vec<Input>,
    }

    /// The policies of one principal, each as JSON text.
    #[derive(Default)]
    pub struct CompileCall {
        pub identity: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub boundary: Option<String>,
        /// One list of service control policies for each level of the organisation.
        #[serde(default)]
        pub scps: Vec<Vec<String>>,
        /// The session policies, which narrow the role together.
        #[serde(default)]
        pub session: Vec<String>,
        /// The ARN of the role, session or user that calls, a service's name, or `anonymous`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub principal: Option<String>,
        /// The policy of the key, bucket, queue or other resource. It needs `principal`, as do the next two.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub resource_policy: Option<String>,
        /// The account that owns the resource. Left out, it is the one in the resource's ARN, or else the caller's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub resource_account: Option<String>,
        /// The policy of a VPC endpoint that the requests pass through.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub endpoint_policy: Option<String>,
    }

    #[serde(untagged)]
    pub enum ContextValue {
        One(String),
        Many(Vec<String>),
    }

    /// A request for `decide`. A key that is not in `context` is absent.
    #[derive(Default)]
    pub struct DecideCall {
        pub action: String,
        pub resource: String,
        #[serde(default)]
        pub context: BTreeMap<String, ContextValue>,
    }

    pub struct GeneratedFile {
        pub name: String,
        pub text: String,
        /// The ids of the features that are off, and that would need more grants. It is the same for each file.
        #[serde(default)]
        pub leaves_out: Vec<String>,
    }
}

impl Input {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), ..Self::default() }
    }
}
