//! Answers that span releases or copies of a policy.

use crate::{CheckCall, Decision, Finding, RequestName};

words! {
    /// The order of the two steps of an upgrade.
    pub enum UpgradeOrder {
        /// The set-up serves both releases as it is.
        NoChange,
        /// Add the new grants, keep the old ones, then upgrade.
        PolicyFirst,
    }
}

records! {
    pub struct ReleaseCounts {
        pub release: String,
        pub errors: u32,
        pub warnings: u32,
    }

    pub struct Difference {
        pub action: String,
        pub resource: String,
        pub before: Decision,
        pub after: Decision,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub feature: Option<String>,
    }

    pub struct UpgradeCall {
        pub check: CheckCall,
        /// Left out, the release that the inputs show.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub from: Option<String>,
        /// Left out, the newest known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub to: Option<String>,
        /// Only the clusters with these names, as a target's `scope` has them. Left empty, all.
        #[serde(default)]
        pub scopes: Vec<String>,
    }

    pub struct UpgradePlan {
        pub controller: String,
        pub from: String,
        pub to: String,
        /// From `from` to `to`.
        pub releases: Vec<ReleaseCounts>,
        /// The first release on the way with an error that `from` does not have.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub first_break: Option<String>,
        /// The errors that are new at `firstBreak`.
        pub break_findings: Vec<Finding>,
        /// The errors and warnings at `to`. Their fixes only add, so the result serves both releases.
        pub findings: Vec<Finding>,
        pub order: UpgradeOrder,
        /// What `from` sends that a least-privilege policy for `to` would deny: swapping policies early breaks these.
        pub keep_until_upgraded: Vec<RequestName>,
        /// Granted for `from`, and of no use to `to`.
        pub removable: Vec<RequestName>,
    }
}
