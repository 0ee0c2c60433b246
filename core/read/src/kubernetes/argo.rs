//! Argo CD's Applications.

use super::chart::Layers;
use super::manifest::{in_namespace, namespace};
use super::render::{Render, missing};
use super::tree::{is_on, made, map, part, set_value, stated, typed};
use crate::paths::{file_name, joined, normalized};
use rolefit_model::catalog::glob;
use rolefit_model::{HelmRelease, Inventory, Object};
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Value, parse_nested};

const OWN_CLUSTER: [&str; 2] = ["in-cluster", "kubernetes.default.svc"];

/// The Applications and ApplicationSets that Argo's chart `argocd-apps` makes of its values, if that is the chart.
pub fn applications_of(release: &HelmRelease) -> Option<Vec<Value>> {
    release.chart.as_ref().filter(|chart| file_name(chart.str()) == "argocd-apps")?;
    let mut objects = Vec::new();
    for (key, kind) in [("applications", "Application"), ("applicationsets", "ApplicationSet")] {
        // The chart took a list before 2.0, and takes a map by name since.
        let all = part(&release.values, &[key]);
        let by_key = all.entries().iter().map(|entry| (Value::from_text(entry.key.clone()), &entry.value));
        let listed = all.items().iter().filter(|_| all.is_list()).map(|spec| (part(spec, &["name"]), spec));
        for (name, spec) in by_key.chain(listed).filter(|(_, spec)| spec.is_map()) {
            let (span, metadata) = (spec.span, map(spec.span, &[("name", &name)]));
            let (version, kind) = (made("argoproj.io/v1alpha1", span), made(kind, span));
            objects
                .push(map(span, &[("apiVersion", &version), ("kind", &kind), ("metadata", &metadata), ("spec", spec)]));
        }
    }
    Some(objects)
}

impl Render<'_> {
    pub fn application(&mut self, application: &Value) {
        let spec = part(application, &["spec"]);
        let mut built = Inventory::default();
        for source in spec.get("sources").or(spec.get("source")).map_or(&[][..], Value::items) {
            let mut own = Inventory::default();
            self.source(application, source, &mut own);
            built.extend(own);
        }
        if let Some(default) = stated(&spec, &["destination", "namespace"]) {
            for Object { value } in built.objects.iter_mut().filter(|object| namespace(&object.value).is_empty()) {
                *value = in_namespace(value, default);
            }
        }
        let destination = ["name", "server"].iter().find_map(|key| stated(&spec, &["destination", key])?.as_str());
        let is_other = |name: &&str| !OWN_CLUSTER.iter().any(|own| name.contains(own)) && !symbol::occurs_in(name);
        let cluster = self.cluster(destination.filter(is_other).unwrap_or_default());
        self.deploy(cluster, built);
    }

    fn source(&mut self, application: &Value, source: &Value, inventory: &mut Inventory) {
        let path = stated(source, &["path"]).filter(|_| stated(source, &["chart"]).is_none());
        let folder = path.and_then(|path| self.repository.locate(self.origin, path.str()));
        let is_oci = source.str_at(&["repoURL"]).starts_with("oci://");
        // Any repository has a root, so only one that is a chart or a kustomization is taken to be this one's.
        let is_built = |folder: &str| self.repository.chart(folder).or(self.repository.kustomization(folder)).is_some();
        let is_root = path.is_some_and(|path| normalized(path.str()).is_empty());
        let folder = folder.filter(|folder| !is_oci && (!is_root || is_built(folder)));
        match (&folder, path) {
            (Some(folder), _) if self.repository.kustomization(folder).is_some() || !is_built(folder) => {
                let patterns = |key| source.str_at(&["directory", key]).replace(['{', '}'], "").replace(',', "|");
                let (included, excluded) = (patterns("include"), patterns("exclude"));
                let is_wanted = |path: &str| {
                    (is_on(source, &["directory", "recurse"]) || !path.contains('/'))
                        && (included.is_empty() || glob(&included, path))
                        && !glob(&excluded, path)
                };
                self.folder(folder, &is_wanted, inventory);
                self.transform(folder, &part(source, &["kustomize"]), inventory);
            }
            (None, Some(path)) if source.get("helm").is_none() && !is_oci => {
                if source.get("ref").is_none() {
                    missing(inventory, "Argo CD path", path);
                }
            }
            (None, None) if stated(source, &["chart"]).is_none() && source.get("helm").is_none() => {}
            _ => {
                let address = source.get("repoURL").filter(|_| is_oci || is_root);
                let chart = stated(source, &["chart"]).or(address).or(path).cloned();
                let release = HelmRelease { chart, ..self.release(application, source, folder.as_deref(), inventory) };
                self.install(folder.as_deref(), release, inventory);
            }
        }
    }

    fn release(
        &mut self,
        application: &Value,
        source: &Value,
        folder: Option<&str>,
        inventory: &mut Inventory,
    ) -> HelmRelease {
        let helm = part(source, &["helm"]);
        let mut release = HelmRelease {
            version: stated(source, &["targetRevision"]).cloned(),
            name: stated(&helm, &["releaseName"]).or(stated(application, &["metadata", "name"])).cloned(),
            namespace: stated(&helm, &["namespace"])
                .or(stated(application, &["spec", "destination", "namespace"]))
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
            if is_optional && !self.repository.may_have(&path) {
                // The file may still be in another repository.
                release.has_all_values &= folder.is_some();
            } else {
                self.values_file(&path, file, &mut release, inventory);
            }
        }
        let inline = parse_nested(helm.get("valuesObject").unwrap_or(&part(&helm, &["values"])));
        match inline.documents.first() {
            Some(values) if values.is_map() => release.add_values(values),
            other => release.has_all_values &= other.is_none() && inline.errors.is_empty(),
        }
        for parameter in helm.items_at(&["parameters"]) {
            if let Some(path) = parameter.text_at(&["name"]) {
                let value = part(parameter, &["value"]);
                release.add_values(&set_value(
                    path,
                    if is_on(parameter, &["forceString"]) { value } else { typed(value) },
                ));
            }
        }
        release
    }
}
