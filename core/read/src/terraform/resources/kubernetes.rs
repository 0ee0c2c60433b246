//! The `kubernetes`, `kubectl` and `argocd` providers' resources, as the manifests that they stand for.

use std::rc::Rc;

use rolefit_model::Inventory;
use rolefit_syntax::text::{Spelling, Text, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value, parse_nested};

use super::{Fields, documents};
use crate::eval::terraform::unknown;
use crate::kubernetes::read_manifest;
use crate::tree::{merge_values, set_value};
use crate::with_symbols;

/// A type without `kubernetes_` and its version, with its `apiVersion` and `kind`.
const TYPED: [(&str, &str, &str); 16] = [
    ("service_account", "v1", "ServiceAccount"),
    ("config_map", "v1", "ConfigMap"),
    ("config_map_v1_data", "v1", "ConfigMap"),
    ("secret", "v1", "Secret"),
    ("namespace", "v1", "Namespace"),
    ("pod", "v1", "Pod"),
    ("service", "v1", "Service"),
    ("persistent_volume", "v1", "PersistentVolume"),
    ("persistent_volume_claim", "v1", "PersistentVolumeClaim"),
    ("deployment", "apps/v1", "Deployment"),
    ("daemonset", "apps/v1", "DaemonSet"),
    ("daemon_set", "apps/v1", "DaemonSet"),
    ("stateful_set", "apps/v1", "StatefulSet"),
    ("storage_class", "storage.k8s.io/v1", "StorageClass"),
    ("ingress", "networking.k8s.io/v1", "Ingress"),
    ("argocd_application", "argoproj.io/v1alpha1", "Application"),
];

/// Blocks that repeat, and so are lists in a manifest, with the names that they have there.
const LISTS: [(&str, &str); 15] = [
    ("container", "containers"),
    ("init_container", "initContainers"),
    ("env", "env"),
    ("env_from", "envFrom"),
    ("volume", "volumes"),
    ("volume_mount", "volumeMounts"),
    ("port", "ports"),
    ("rule", "rules"),
    ("path", "paths"),
    ("tls", "tls"),
    ("toleration", "tolerations"),
    ("source", "sources"),
    ("parameter", "parameters"),
    ("file_parameter", "fileParameters"),
    ("patches", "patches"),
];

const VOLUME_SOURCE: &str = "persistent_volume_source";

/// Maps whose keys are the user's own.
const FREE_MAPS: [&str; 10] = [
    "annotations",
    "labels",
    "data",
    "parameters",
    "match_labels",
    "node_selector",
    "volume_attributes",
    "manifest",
    "common_annotations",
    "common_labels",
];

fn typed(kind: &str) -> Option<&'static (&'static str, &'static str, &'static str)> {
    let name =
        kind.strip_prefix("kubernetes_").or(kind.starts_with("argocd_").then_some(kind))?.trim_end_matches("_v1");
    TYPED.iter().find(|row| row.0 == name)
}

pub fn is_wanted(kind: &str) -> bool {
    typed(kind).is_some()
        || matches!(kind, "kubernetes_manifest" | "kubectl_manifest" | "kubernetes_annotations" | "local_file")
}

pub fn read(kind: &str, fields: Fields<'_>, inventory: &mut Inventory) {
    let set = |manifest: &Value, path: &str, value: Value| {
        let merged = merge_values(manifest, &set_value(&path.into(), value));
        manifest.with_kind(merged.kind)
    };
    if let Some((_, api_version, kind)) = typed(kind) {
        let mut manifest = converted(fields.0);
        // The provider encodes a Secret's data itself.
        if let (Kind::Map(entries), "Secret") = (&mut manifest.kind, *kind) {
            Rc::make_mut(entries).iter_mut().filter(|it| it.key == "data").for_each(|it| it.key = "stringData".into());
        }
        let manifest = set(&manifest, "apiVersion", Value::from_text(*api_version));
        read_manifest(&with_symbols(&set(&manifest, "kind", Value::from_text(*kind))), inventory);
    } else if kind == "kubernetes_annotations" {
        let annotations = fields.optional("annotations").unwrap_or_default();
        // It patches an object that something else declares, so only a service account is known in full.
        if fields.text("kind") == "ServiceAccount" {
            read_manifest(&set(&with_symbols(&converted(fields.0)), "metadata.annotations", annotations), inventory);
        }
    } else if let Some(body) = body(kind, fields) {
        // The state file wraps a value of any type with that type.
        let body = body.get("value").filter(|_| body.get("type").is_some()).unwrap_or(body);
        let manifests = documents("the manifest", body, inventory);
        inventory.unread_manifests.extend(manifests.is_none().then_some(body.span));
        for manifest in manifests.unwrap_or_default() {
            let moved = fields.optional("override_namespace").map(|name| set(&manifest, "metadata.namespace", name));
            read_manifest(&moved.unwrap_or(manifest), inventory);
        }
    }
}

fn body<'a>(kind: &str, fields: Fields<'a>) -> Option<&'a Value> {
    match kind {
        // Some roots render their manifests, for `kubectl` or a GitOps tool to apply.
        "local_file" => fields.raw("content").filter(|content| {
            let name = fields.text("filename");
            let is_yaml = name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(symbol::is_reserved);
            is_yaml && content.str().contains("apiVersion") && parse_nested(content).errors.is_empty()
        }),
        _ => fields.raw("manifest").or(fields.raw("yaml_body")).filter(|_| is_wanted(kind)),
    }
}

/// A block with the API's keys, and with one map where the provider has a list of one.
fn converted(block: &Value) -> Value {
    let entry = |Entry { key, value }: &Entry| {
        let is_blocks = value.items().first().is_some_and(Value::is_map) && !FREE_MAPS.contains(&key.as_str());
        let list = LISTS.iter().find(|(name, _)| *key == *name).filter(|_| is_blocks);
        let value = match value.items() {
            items if list.is_some() => value.with_kind(Kind::List(Rc::new(items.iter().map(converted).collect()))),
            [first, ..] if is_blocks => converted(first),
            [] if value.is_list() => return None,
            _ if value.is_null() || value.as_str() == Some("") && *key != "value" => return None,
            _ => value.clone(),
        };
        let name = match list {
            Some((_, name)) => (*name).to_owned(),
            None if *key == "repo_url" => "repoURL".to_owned(),
            None => camel_case(key.strip_prefix("storage_").filter(|rest| *rest == "provisioner").unwrap_or(key)),
        };
        Some(Entry::new(Text::at(&name, key.span().unwrap_or_default(), Spelling::Escaped), value))
    };
    // The API has a volume's source beside its other settings.
    let source = block.items_at(&[VOLUME_SOURCE]).iter().flat_map(Value::entries);
    let own = block.entries().iter().filter(|entry| entry.key != VOLUME_SOURCE).chain(source);
    let entries = own.filter(|entry| !unknown::is_opening(entry)).filter_map(entry).collect();
    let syntax = if block.syntax == Syntax::HclBlock { block.syntax } else { Syntax::Computed };
    if block.is_map() { Value { kind: Kind::Map(Rc::new(entries)), syntax, ..block.clone() } } else { block.clone() }
}

fn camel_case(name: &str) -> String {
    let mut converted = String::new();
    for word in name.split('_') {
        let start = converted.len();
        converted += word;
        if let Some(first) = converted.get_mut(start..=start).filter(|_| start > 0) {
            first.make_ascii_uppercase();
        }
    }
    converted
}
