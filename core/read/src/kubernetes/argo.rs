//! Argo CD's Applications.

use rolefit_model::catalog::glob;
use rolefit_model::{HelmRelease, Inventory, Object};
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Value, parse_nested};

use super::chart::Layers;
use super::manifest::{in_namespace, namespace};
use super::render::{Render, missing};
use crate::paths::{file_name, joined, normalized};
use crate::tree::{is_on, map, non_empty, set_value, text_value, typed, value_at};

const OWN_CLUSTER: [&str; 2] = ["in-cluster", "kubernetes.default.svc"];

/// The Applications and ApplicationSets that Argo's chart `argocd-apps` makes of its values, if that is the chart.
pub fn applications_of(release: &HelmRelease) -> Option<Vec<Value>> {
    if file_name(release.chart.as_ref()?.str()) != "argocd-apps" {
        return None;
    }
    let mut objects = Vec::new();
    for (key, kind) in [("applications", "Application"), ("applicationsets", "ApplicationSet")] {
        // The chart took a list before 2.0, and takes a map by name since.
        let all = value_at(&release.values, &[key]);
        let by_key = all.entries().iter().map(|entry| (Value::from_text(entry.key.clone()), &entry.value));
        let listed = all.items().iter().filter(|_| all.is_list()).map(|spec| (value_at(spec, &["name"]), spec));
        for (name, spec) in by_key.chain(listed).filter(|(_, spec)| spec.is_map()) {
            let span = spec.span;
            let entries = [
                ("apiVersion", &text_value("argoproj.io/v1alpha1", span)),
                ("kind", &text_value(kind, span)),
                ("metadata", &map(span, &[("name", &name)])),
                ("spec", spec),
            ];
            objects.push(map(span, &entries));
        }
    }
    Some(objects)
}

impl Render<'_> {
    pub fn application(&mut self, application: &Value) {
        let spec = value_at(application, &["spec"]);
        let mut built = Inventory::default();
        for source in spec.get("sources").or(spec.get("source")).map_or(&[][..], Value::items) {
            let mut own = Inventory::default();
            self.source(application, source, &mut own);
            built.extend(own);
        }
        if let Some(default) = non_empty(&spec, &["destination", "namespace"]) {
            for Object { value } in built.objects.iter_mut().filter(|object| namespace(&object.value).is_empty()) {
                *value = in_namespace(value, default);
            }
        }
        let destination = ["name", "server"].iter().find_map(|key| non_empty(&spec, &["destination", key])?.as_str());
        let is_other = |name: &&str| !OWN_CLUSTER.iter().any(|own| name.contains(own)) && !symbol::occurs_in(name);
        let cluster = self.cluster(destination.filter(is_other).unwrap_or_default());
        self.deploy(cluster, built);
    }

    fn source(&mut self, application: &Value, source: &Value, inventory: &mut Inventory) {
        let path = non_empty(source, &["path"]).filter(|_| non_empty(source, &["chart"]).is_none());
        let folder = path.and_then(|path| self.repository.locate(self.origin, path.str()));
        let is_oci = source.str_at(&["repoURL"]).starts_with("oci://");
        // Any repository has a root, so only one that is a chart or a kustomization is taken to be this one's.
        let is_built = |folder: &str| self.repository.chart(folder).or(self.repository.kustomization(folder)).is_some();
        let is_root = path.is_some_and(|path| normalized(path.str()).is_empty());
        let folder = folder.filter(|folder| !is_oci && (!is_root || is_built(folder)));
        match (&folder, path) {
            (Some(folder), _) if self.repository.kustomization(folder).is_some() || !is_built(folder) => {
                self.directory(folder, source, inventory);
            }
            (None, Some(path)) if source.get("helm").is_none() && !is_oci => {
                if source.get("ref").is_none() {
                    missing(inventory, "Argo CD path", path);
                }
            }
            (None, None) if non_empty(source, &["chart"]).is_none() && source.get("helm").is_none() => {}
            _ => {
                let address = source.get("repoURL").filter(|_| is_oci || is_root);
                let chart = non_empty(source, &["chart"]).or(address).or(path).cloned();
                let release = HelmRelease { chart, ..self.release(application, source, folder.as_deref(), inventory) };
                self.install(folder.as_deref(), release, inventory);
            }
        }
    }

    /// Builds a source that is a kustomization or a folder of plain manifests.
    fn directory(&mut self, folder: &str, source: &Value, inventory: &mut Inventory) {
        let patterns = |key| source.str_at(&["directory", key]).replace(['{', '}'], "").replace(',', "|");
        let (included, excluded) = (patterns("include"), patterns("exclude"));
        let is_wanted = |path: &str| {
            (is_on(source, &["directory", "recurse"]) || !path.contains('/'))
                && (included.is_empty() || glob(&included, path))
                && !glob(&excluded, path)
        };
        self.folder(folder, &is_wanted, inventory);
        self.transform(folder, &value_at(source, &["kustomize"]), inventory);
        if self.repository.kustomization(folder).is_some() {
            self.finish_build(inventory);
        }
    }

    fn release(
        &mut self,
        application: &Value,
        source: &Value,
        folder: Option<&str>,
        inventory: &mut Inventory,
    ) -> HelmRelease {
        let helm = value_at(source, &["helm"]);
        let mut release = HelmRelease {
            version: non_empty(source, &["targetRevision"]).cloned(),
            name: non_empty(&helm, &["releaseName"]).or(non_empty(application, &["metadata", "name"])).cloned(),
            namespace: non_empty(&helm, &["namespace"])
                .or(non_empty(application, &["spec", "destination", "namespace"]))
                .cloned(),
            has_all_values: helm.get("fileParameters").is_none(),
            declaration: source.clone(),
            ..HelmRelease::default()
        };
        for file in helm.items_at(&["valueFiles"]) {
            let written = file.str();
            let path = match written.split_once('/').filter(|(first, _)| first.is_empty() || first.starts_with('$')) {
                Some((_, path)) => self.repository.locate(self.origin, path).unwrap_or_else(|| path.into()),
                None => joined(folder.unwrap_or("chart"), written),
            };
            let is_optional = is_on(&helm, &["ignoreMissingValueFiles"]) && self.repository.sources.len() > 1;
            if is_optional && self.budget.spend(self.repository.sources.len() / 32) && !self.repository.may_have(&path)
            {
                // The file may still be in another repository.
                release.has_all_values &= folder.is_some();
            } else {
                self.values_file(&path, file, &mut release, inventory);
            }
        }
        let inline = parse_nested(helm.get("valuesObject").unwrap_or(&value_at(&helm, &["values"])));
        match inline.documents.first() {
            Some(values) if values.is_map() => release.add_values(values),
            other => release.has_all_values &= other.is_none() && inline.errors.is_empty(),
        }
        for parameter in helm.items_at(&["parameters"]) {
            if let Some(path) = parameter.text_at(&["name"]) {
                let value = value_at(parameter, &["value"]);
                let value = if is_on(parameter, &["forceString"]) { value } else { typed(value) };
                release.add_values(&set_value(path, value));
            }
        }
        release
    }
}
