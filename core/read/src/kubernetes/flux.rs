//! Flux's Kustomizations and HelmReleases.

use rolefit_model::{Gap, HelmRelease, Inventory, Object};
use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Value, parse_nested};

use super::chart::{Layers, add_values_gap};
use super::manifest::{kind, name, namespace};
use super::peers::Peers;
use super::render::{Render, missing};
use super::template::MAX_TEXT;
use crate::paths::normalized;
use crate::tree::{is_on, merge_values, non_empty, set_value, text_value, value_at};

/// A label or an annotation that, set to `disabled`, exempts an object from variable substitution.
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// How far to look for the brace that closes a `${`, so that a text without any is not searched again and again.
const MAX_REFERENCE: usize = 256;

/// The plain-text data of the ConfigMap or Secret that a reference in `owner` names.
fn data_of(reference: &Value, owner: &Value, peers: &Peers<'_>) -> Option<Value> {
    let object = peers.named(kind(reference), reference.str_at(&["name"]), namespace(owner))?;
    let data = object.get(if kind(object) == "Secret" { "stringData" } else { "data" })?;
    object.get("sops").is_none().then(|| data.clone())
}

/// Fills in `${name}`. Its default counts only if every variable is known; what is left becomes a symbol later.
fn substituted(text: &Text, variables: &Value, has_all: bool) -> Text {
    let mut result = TextBuilder::default();
    let mut copied = 0;
    for (at, _) in text.match_indices("${") {
        let rest = text.get(at + 2..).filter(|_| at >= copied && result.as_str().len() < MAX_TEXT).unwrap_or_default();
        let Some(inner) =
            rest.bytes().take(MAX_REFERENCE).position(|byte| byte == b'}').and_then(|end| rest.get(..end))
        else {
            continue;
        };
        let (name, default) = [":=", ":-", "="]
            .iter()
            .find_map(|mark| inner.split_once(mark))
            .map_or((inner, None), |(name, default)| (name, Some(default)));
        let value = variables.get(name).and_then(|value| value.text().cloned().or(value.as_str().map(Text::from)));
        if text.get(..at).is_some_and(|before| before.ends_with('$')) {
            result.push_slice(text, copied..at - 1);
            copied = at;
        } else if let Some(value) = value.or(default.filter(|_| has_all).map(|default| text.part(default))) {
            result.push_slice(text, copied..at).push(&value);
            copied = at + inner.len() + 3;
        }
    }
    if copied == 0 { text.clone() } else { result.push_slice(text, copied..text.len()).finish() }
}

impl Render<'_> {
    /// The `postBuild` variables of a Kustomization, and whether every source of them was read.
    fn variables(&self, cluster: usize, object: &Value) -> (Value, bool) {
        let mut variables = Value::default();
        let mut has_all = true;
        for reference in object.items_at(&["spec", "postBuild", "substituteFrom"]) {
            let data = self.clusters.get(cluster).and_then(|cluster| data_of(reference, object, &cluster.peers));
            has_all &= data.as_ref().is_some_and(|data| data.get("").is_none());
            variables = merge_values(&variables, &data.unwrap_or_default());
        }
        (merge_values(&variables, &value_at(object, &["spec", "postBuild", "substitute"])), has_all)
    }

    /// Whether the ConfigMaps that an object takes its variables from have been deployed yet.
    pub fn has_variables(&self, cluster: usize, object: &Value) -> bool {
        let is_deployed = |reference: &Value| {
            let peers = self.clusters.get(cluster).map(|cluster| &cluster.peers);
            kind(reference) == "Secret" || peers.is_some_and(|peers| data_of(reference, object, peers).is_some())
        };
        object.items_at(&["spec", "postBuild", "substituteFrom"]).iter().all(is_deployed)
    }

    pub fn flux_kustomization(&mut self, cluster: usize, object: &Value) {
        let spec = value_at(object, &["spec"]);
        let mut built = Inventory::default();
        let path = spec.get("path").cloned().unwrap_or_else(|| text_value("./", spec.span));
        // Any repository has a root, so only Flux's own source is taken to be this one.
        let is_ours = !normalized(path.str()).is_empty() || spec.str_at(&["sourceRef", "name"]) == "flux-system";
        match self.repository.locate(self.origin, path.str()).filter(|_| is_ours) {
            Some(folder) => {
                self.folder(&folder, &|_| true, &mut built);
                self.transform(&folder, &spec, &mut built);
                self.finish_build(&mut built);
            }
            None => missing(&mut built, "Flux path", &path),
        }
        if spec.get("postBuild").is_some() {
            let (variables, has_all) = self.variables(cluster, object);
            let fill = |value: &Value| self.budget.map_texts(value, &|text| substituted(text, &variables, has_all));
            for Object { value } in &mut built.objects {
                if ["labels", "annotations"]
                    .iter()
                    .all(|key| value.str_at(&["metadata", key, SUBSTITUTE]) != "disabled")
                {
                    *value = fill(value);
                }
            }
        }
        let remote = spec.text_at(&["kubeConfig", "secretRef", "name"]);
        let cluster = remote.map_or(cluster, |remote| self.cluster(remote));
        self.deploy(cluster, built);
    }

    pub fn flux_release(&mut self, object: &Value, peers: &Peers<'_>, inventory: &mut Inventory) {
        let spec = value_at(object, &["spec"]);
        let own_name = value_at(object, &["metadata", "name"]);
        let chart = chart_spec(object, peers, inventory);
        let target = non_empty(&spec, &["targetNamespace"]);
        let prefixed = target.map(|target| text_value(&format!("{}-{}", target.str(), name(object)), own_name.span));
        let versions: [&[&str]; 3] = [&["version"], &["ref", "semver"], &["ref", "tag"]];
        let mut release = HelmRelease {
            chart: ["chart", "url", "name"].iter().find_map(|key| chart.get(key)).cloned(),
            version: versions.iter().find_map(|path| non_empty(&chart, path)).cloned(),
            name: non_empty(&spec, &["releaseName"]).cloned().or(prefixed).or(Some(own_name)),
            namespace: target.or(non_empty(object, &["metadata", "namespace"])).cloned(),
            has_all_values: spec.get("postRenderers").is_none(),
            declaration: object.clone(),
            ..HelmRelease::default()
        };
        for path in chart.items_at(&["valuesFiles"]) {
            let found = self.repository.locate(self.origin, path.str()).unwrap_or_default();
            self.values_file(&found, path, &mut release, inventory);
        }
        let targeted = self.add_values_from(object, peers, &mut release, inventory);
        release.add_values(&value_at(&spec, &["values"]));
        release.add_values(&targeted);
        let is_in_git = chart.str_at(&["sourceRef", "kind"]) == "GitRepository";
        let folder = self.repository.locate(self.origin, chart.str_at(&["chart"])).filter(|_| is_in_git);
        self.install(folder.as_deref(), release, inventory);
    }

    /// Adds the layers of a HelmRelease's `valuesFrom`. Returns those with a `targetPath`, which win over `values`.
    fn add_values_from(
        &self,
        object: &Value,
        peers: &Peers<'_>,
        release: &mut HelmRelease,
        inventory: &mut Inventory,
    ) -> Value {
        let mut targeted = Value::default();
        for reference in object.items_at(&["spec", "valuesFrom"]) {
            let key = reference.text_at(&["valuesKey"]).map_or("values.yaml", Text::as_str);
            let value = data_of(reference, object, peers).and_then(|data| data.get(key).cloned());
            if !value.as_ref().is_none_or(|value| self.budget.spend_on(value)) {
                break;
            }
            match (reference.text_at(&["targetPath"]), value) {
                (Some(path), value) => {
                    let unknown = || text_value(&Text::symbol(&format!("${{{key}}}")), reference.span);
                    targeted = merge_values(&targeted, &set_value(path, value.unwrap_or_else(unknown)));
                }
                (None, Some(value)) => {
                    let mut parsed = parse_nested(&value);
                    release.has_all_values &= parsed.errors.is_empty();
                    // A variable that is still to be substituted may be why the text does not parse.
                    let is_plain = value.text().is_some_and(|text| !text.has_symbol() && !text.contains("${"));
                    inventory.problems.extend(parsed.errors.into_iter().filter(|_| is_plain).map(Into::into));
                    release.add_values(&parsed.documents.pop().unwrap_or_default());
                }
                (None, None) => {
                    release.has_all_values = false;
                    let what = format!("the values in the {} `{}`", kind(reference), reference.str_at(&["name"]));
                    let instead = "Give the output of `helm get values` in the HelmRelease's place.";
                    if !is_on(reference, &["optional"]) {
                        add_values_gap(Gap::new(what, instead, reference.span), release, inventory);
                    }
                }
            }
        }
        targeted
    }
}

/// The map that names a HelmRelease's chart and version: its own, or that of the source that `chartRef` names.
fn chart_spec(release: &Value, peers: &Peers<'_>, inventory: &mut Inventory) -> Value {
    let Some(reference) = release.at(&["spec", "chartRef"]) else {
        let chart = value_at(release, &["spec", "chart"]);
        return chart.get("spec").unwrap_or(&chart).clone();
    };
    let within = reference.text_at(&["namespace"]).map_or(namespace(release), Text::as_str);
    match peers.named(kind(reference), reference.str_at(&["name"]), within) {
        Some(source) => value_at(source, &["spec"]),
        None => {
            missing(inventory, kind(reference), &value_at(reference, &["name"]));
            reference.clone()
        }
    }
}
