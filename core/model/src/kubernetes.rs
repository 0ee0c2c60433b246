//! Kubernetes objects and Helm releases. Both stay plain trees, which catalog data queries by path.

use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text};

use crate::Named;

pub const ROLE_ANNOTATION: &str = "eks.amazonaws.com/role-arn";
/// How the subject of a service account's token starts.
pub const SUBJECT: &str = "system:serviceaccount:";

#[derive(Debug, Clone)]
pub struct Object {
    /// The whole manifest, with `apiVersion`, `kind` and `metadata`.
    pub value: Value,
}

impl Named for Object {
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>)) {
        add(self.name().map_or("", Text::as_str), self.namespace().map(Text::as_str));
    }
}

impl Object {
    pub fn kind(&self) -> &str {
        self.value.text_at(&["kind"]).map_or("", Text::as_str)
    }

    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &str {
        let api_version = self.value.text_at(&["apiVersion"]);
        api_version.and_then(|text| text.split_once('/')).map_or("", |(group, _)| group)
    }

    pub fn name(&self) -> Option<&Text> {
        self.value.text_at(&["metadata", "name"])
    }

    pub fn namespace(&self) -> Option<&Text> {
        self.namespace_value()?.text()
    }

    pub fn namespace_value(&self) -> Option<&Value> {
        self.value.at(&["metadata", "namespace"])
    }

    /// The template of a workload's pods, or the pod itself.
    pub fn pod(&self) -> Option<&Value> {
        match self.kind() {
            "Pod" => Some(&self.value),
            "Deployment" | "DaemonSet" | "StatefulSet" | "ReplicaSet" | "Job" => self.value.at(&["spec", "template"]),
            "CronJob" => self.value.at(&["spec", "jobTemplate", "spec", "template"]),
            _ => None,
        }
    }

    pub fn uses_host_network(&self) -> bool {
        self.pod().and_then(|pod| pod.at(&["spec", "hostNetwork"])?.as_bool()) == Some(true)
    }

    pub fn containers(&self) -> &[Value] {
        self.pod().map_or(&[], |pod| pod.items_at(&["spec", "containers"]))
    }
}

/// A chart with its values, however it is installed, or a values file by itself.
#[derive(Debug, Clone, Default)]
pub struct HelmRelease {
    /// The chart's name or address. A values file by itself has none.
    pub chart: Option<Value>,
    /// The chart's version, or a constraint.
    pub version: Option<Value>,
    pub name: Option<Value>,
    pub namespace: Option<Value>,
    /// Merged as Helm merges them. Leaves keep their places.
    pub values: Value,
    /// False where some values come from a source that was not read.
    pub has_all_values: bool,
    /// The last layer of values that is not known.
    pub unknown_values: Option<UnknownValues>,
    pub declaration: Value,
}

#[derive(Debug, Clone)]
pub struct UnknownValues {
    /// The span of the layer's gap.
    pub span: Span,
    /// The layers after it, merged, which it cannot override.
    pub later: Value,
}

impl HelmRelease {
    /// The span of an unknown layer of values that could override `path`.
    pub fn may_override(&self, path: &[&str]) -> Option<Span> {
        let UnknownValues { span, later } = self.unknown_values.as_ref()?;
        let set = path.iter().try_fold(later, |value, key| Some(&value.entry(key)?.value));
        // Maps are merged, so a later one leaves room for more keys.
        set.is_none_or(Value::is_map).then_some(*span)
    }
}
