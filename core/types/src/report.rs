//! What `check` answers.

use std::collections::BTreeMap;

use crate::{ContextValue, Fix};

/// The version of the report's shape.
pub const REPORT_SCHEMA: u32 = 1;

words! {
    /// Ordered from the gravest.
    #[derive(Default)]
    pub enum Severity {
        Error,
        Warning,
        #[default]
        Info,
    }

    pub enum Decision {
        Allow,
        ImplicitDeny,
        ExplicitDeny,
        Unknown,
    }

    /// How much of a target could be judged.
    pub enum Status {
        Checked,
        Partial,
        Unchecked,
    }

    #[derive(Default)]
    pub enum Verdict {
        /// Everything that could be known was verified.
        Pass,
        /// No error and no warning, but some permissions, or some link of a workload, could not be verified.
        Partial,
        Warn,
        Fail,
        /// The inputs hold nothing that could be checked.
        #[default]
        Unchecked,
    }

    /// Where a value, a release or a feature's state came from.
    pub enum Origin {
        Caller,
        Input,
        /// Taken from the policy, as the choice that allows most.
        Assumed,
        Default,
        /// Nothing names it, so it stands as a symbol.
        Unknown,
    }

    pub enum LinkKind {
        Pod,
        ServiceAccount,
        /// What hands the role to the pod: an annotation, an association or a setting.
        Binding,
        Trust,
        Role,
        Policies,
    }

    pub enum LinkState {
        Sound,
        Broken,
        NotSeen,
    }

    /// How a link is known. Ordered from the firmest.
    #[derive(Default)]
    pub enum Evidence {
        /// By a reference or an exact name in the files.
        #[default]
        Declared,
        /// The caller said so: by giving the files together, by naming the controller, or in `pins` or `links`.
        Stated,
        /// It supports no error, no pass and no fix.
        Guessed,
    }

    /// Whether a service account's pods get its role.
    pub enum Wiring {
        Ok,
        Broken,
        Unknown,
    }
}

records! {
    #[derive(Default)]
    pub struct Report {
        pub schema: u32,
        pub verdict: Verdict,
        pub targets: Vec<Target>,
        /// Each service account that has or wants a role, and each role that trusts one.
        #[serde(default)]
        pub identities: Vec<Identity>,
        /// Errors first, then warnings, then notes.
        pub findings: Vec<Finding>,
        /// Every request of each target, those of features that are off included.
        pub requests: Vec<Request>,
        /// In a workspace, the findings that do not count, each with its `reason`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub silenced: Vec<Finding>,
        /// With `--since`, the errors and warnings that the change took away. Their places are in the earlier files.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub resolved: Vec<Finding>,
    }

    /// A controller at a release, with the role that it runs under.
    pub struct Target {
        pub id: String,
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub release: Option<String>,
        /// The release that the inputs install, where the caller named another.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub installed: Option<TargetValue>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<String>,
        /// Its cluster, where there are several: by name, or else by the folder that it was found in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub scope: Option<String>,
        /// The Terraform roots, stacks, entry points and files that make up its cluster.
        #[serde(default)]
        pub roots: Vec<String>,
        /// The index of the call's pin that it was checked under.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pin: Option<u32>,
        pub status: Status,
        /// The one thing that would complete a target that is not `checked`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub missing: Option<String>,
        /// Whose policies were judged, and how they were chosen.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub policies: Option<String>,
        pub values: BTreeMap<String, TargetValue>,
        pub features: BTreeMap<String, TargetFeature>,
        pub chain: Vec<Link>,
        /// What its policies allow that the release never sends, or sends only for particular resources.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub beyond: Vec<Grant>,
    }

    /// An entry of a statement's `Action`, and that statement's resources, as the policy spells them.
    pub struct Grant {
        pub action: String,
        pub resource: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Location>,
    }

    /// A service account and its role, whether or not the catalog knows the workload.
    pub struct Identity {
        /// Left out where the inputs do not give it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub namespace: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub service_account: Option<String>,
        /// The name of the role that its pods get. Left out where it wants one and has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<String>,
        /// The cluster's name, or else, where there are several, the folder that it was found in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub cluster: Option<String>,
        /// The `id` of its target. Without one, only its wiring was checked.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub target: Option<String>,
        pub wiring: Wiring,
        /// Whether the inputs show a pod with this service account, and not just its role or its binding.
        pub has_pod: bool,
        pub chain: Vec<Link>,
    }

    pub struct TargetValue {
        pub value: String,
        pub origin: Origin,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Location>,
    }

    pub struct TargetFeature {
        pub on: bool,
        pub origin: Origin,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Location>,
    }

    /// One step from the pod to the policy.
    pub struct Link {
        pub kind: LinkKind,
        pub name: String,
        pub state: LinkState,
        #[serde(default)]
        pub evidence: Evidence,
        /// Why it is broken, why it was guessed, or the command that prints what was not seen.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub note: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Location>,
    }

    #[derive(Default)]
    pub struct Finding {
        #[cfg_attr(feature = "typescript", tsify(type = "RuleName"))]
        pub rule: String,
        pub severity: Severity,
        /// The fault. Names and values stand between backticks.
        pub message: String,
        /// What to do about it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub help: Option<String>,
        /// The `id` of a target.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub target: Option<String>,
        /// The ids of all its targets, `target` first. Clusters that share a module share its findings.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub targets: Vec<String>,
        /// Only those that are not allowed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub requests: Vec<RequestName>,
        /// The main one first.
        pub locations: Vec<Location>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub why: Option<Why>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fix: Option<Fix>,
        /// Text to paste, where the input is generated or the change belongs elsewhere. `help` says where.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub snippet: Option<String>,
        /// Why a finding under `silenced` does not count.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<String>,
    }

    pub struct RequestName {
        pub action: String,
        pub resource: String,
    }

    /// Lines and columns count from 1, and columns are in UTF-16 units. The end is exclusive.
    pub struct Location {
        pub input: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub label: Option<String>,
    }

    /// How a finding's first request was decided.
    pub struct Why {
        /// An index into the report's `requests`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub request: Option<u32>,
        /// The statement that decided it or came closest.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub statement: Option<Location>,
        pub parts: Vec<FailedPart>,
        /// What the role's policies and the resource's own say, where the resource has one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub sides: Vec<Side>,
        /// Where the controller's source or AWS's documentation shows that the request is sent.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub evidence: Option<String>,
    }

    /// What one side says of a request by itself.
    pub struct Side {
        /// Such as "The role's policies".
        pub title: String,
        pub decision: Decision,
        /// The statement that decided it or came closest.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub statement: Option<Location>,
    }

    pub struct FailedPart {
        /// `Action`, `Resource`, or an operator and its key.
        pub part: String,
        pub policy_has: Vec<String>,
        /// Empty where the request lacks the key.
        pub request_has: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Location>,
    }

    pub struct Request {
        pub target: String,
        pub action: String,
        pub resource: String,
        pub context: BTreeMap<String, ContextValue>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", tsify(type = "FeatureId"))]
        pub feature: Option<String>,
        /// False where a feature that is off would send it.
        pub sent: bool,
        pub decision: Decision,
    }

    /// A rule's page.
    pub struct RuleInfo {
        pub name: String,
        pub summary: String,
        pub markdown: String,
    }
}

impl Decision {
    pub fn words(self) -> &'static str {
        match self {
            Self::Allow => "Allowed",
            Self::ImplicitDeny => "Not allowed",
            Self::ExplicitDeny => "Explicit deny",
            Self::Unknown => "Unknown",
        }
    }

    pub fn is_denied(self) -> bool {
        matches!(self, Self::ImplicitDeny | Self::ExplicitDeny)
    }
}

impl Report {
    /// The chain of each target and of each identity.
    pub fn chains(&self) -> impl Iterator<Item = &[Link]> {
        let of_targets = self.targets.iter().map(|target| target.chain.as_slice());
        of_targets.chain(self.identities.iter().map(|identity| identity.chain.as_slice()))
    }
}

impl Finding {
    /// Whether it is neither an error nor a warning.
    pub fn is_note(&self) -> bool {
        self.severity == Severity::Info
    }

    pub fn is_for(&self, target: &Target) -> bool {
        self.target.iter().chain(&self.targets).any(|id| *id == target.id)
    }
}

impl Location {
    pub fn start_of(input: &str) -> Self {
        Self { input: input.into(), line: 1, column: 1, end_line: 1, end_column: 1, label: None }
    }
}
