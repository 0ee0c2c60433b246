//! What the catalog knows, as callers see it.

use crate::{Input, Severity};

records! {
    pub struct ControllerInfo {
        pub id: String,
        pub name: String,
        /// Oldest first.
        pub releases: Vec<String>,
        pub features: Vec<FeatureInfo>,
        pub values: Vec<ValueInfo>,
    }

    pub struct FeatureInfo {
        pub id: String,
        /// Its state in the newest release, where no input says.
        pub default: bool,
        pub title: String,
    }

    pub struct ValueInfo {
        pub id: String,
        pub title: String,
    }

    /// Names a controller, as `id` or `id@release`.
    #[derive(Default)]
    pub struct NeedsCall {
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: String,
        #[serde(default)]
        pub catalogs: Vec<Input>,
    }

    #[derive(Default)]
    pub struct ChangesCall {
        #[cfg_attr(feature = "typescript", tsify(type = "ControllerId"))]
        pub controller: String,
        pub from: String,
        pub to: String,
        #[serde(default)]
        pub catalogs: Vec<Input>,
    }

    /// A request that a release sends, and why it matters.
    pub struct NeedInfo {
        pub action: String,
        pub resource: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub feature: Option<String>,
        /// The role that sends it, where that is not the controller's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub role: Option<String>,
        /// The call as part of which AWS checks it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub implied_by: Option<String>,
        pub severity: Severity,
        /// What happens when it is denied.
        pub denied: String,
        pub evidence: String,
    }

    pub struct Needs {
        pub needs: Vec<NeedInfo>,
        pub markdown: String,
    }

    pub struct Changes {
        pub added: Vec<NeedInfo>,
        pub removed: Vec<NeedInfo>,
        /// Still sent, with other tags, context or consequences.
        pub changed: Vec<NeedInfo>,
        pub markdown: String,
    }
}
