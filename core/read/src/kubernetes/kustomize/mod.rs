//! Builds a kustomization, or a folder that has none, as Kustomize, Flux and Argo CD do.

mod images;
mod patch;
mod replacements;
mod target;
mod transformers;
mod vars;

use std::collections::HashSet;

use rolefit_model::catalog::Version;
use rolefit_model::{Gap, HelmRelease, Inventory, MayGrant, Object};
use rolefit_syntax::text::{Span, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Syntax, Value, parse_nested};

use super::budget::STEP;
use super::manifest::{in_namespace, kind, name};
use super::render::{Render, add_objects, missing};
use super::repository::Source;
use crate::paths::{ancestors, file_name, joined, under};
use crate::tree::{map, merge_values, non_empty, text_value, value_at, with, with_items};

/// Marks an object that only feeds replacements and variables, and is left out of the output.
const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

impl<'r> Render<'r> {
    /// Adds what a kustomization builds. A component also changes what is there already.
    pub fn kustomization(&mut self, source: &'r Source<'r>, inventory: &mut Inventory) {
        let (spec, folder) = (source.document(), source.folder());
        let mut built = if kind(&spec) == "Component" { std::mem::take(inventory) } else { Inventory::default() };
        self.within(source, &mut built, &mut |render, built| {
            if !render.budget.spend_on(&spec) {
                return;
            }
            for resource in ["bases", "resources"].iter().flat_map(|key| spec.items_at(&[key])) {
                render.resource(folder, resource, built);
            }
            for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
                for generator in spec.items_at(&[key]) {
                    render.generate(folder, kind, generator, built);
                }
            }
            for chart in spec.items_at(&["helmCharts"]) {
                render.inflate(folder, &spec, chart, built);
            }
            render.transform(folder, &spec, built);
            for generator in spec.items_at(&["generators"]) {
                render.open_file(&joined(folder, generator.str()));
                // Nearly all make secrets.
                built.gaps.push(plugin_gap(generator, MayGrant::NoOne));
            }
            for transformer in spec.items_at(&["transformers"]) {
                render.transformer(folder, transformer, built);
            }
            for var in spec.items_at(&["vars"]) {
                if render.budget.spend(built.objects.len()) {
                    vars::declare(var, &mut built.objects);
                }
            }
        });
        inventory.extend(built);
    }

    /// The last steps of `kustomize build`, which come after every overlay has been applied.
    pub fn finish_build(&self, inventory: &mut Inventory) {
        vars::substitute(&mut inventory.objects, &self.budget);
        inventory.objects.retain(|object| {
            object.value.at(&["metadata", "annotations", LOCAL_CONFIG]).is_none_or(|mark| mark.str() == "false")
        });
    }

    /// Applies an entry of `transformers`. A plugin that is not built in may change any object.
    fn transformer(&mut self, folder: &str, entry: &Value, inventory: &mut Inventory) {
        let documents = if entry.str().contains('\n') {
            Some(parse_nested(entry).documents)
        } else {
            self.open_file(&joined(folder, entry.str())).map(|source| source.documents.clone())
        };
        let fields = documents.and_then(|all| all.iter().map(transformers::as_fields).collect::<Option<Vec<_>>>());
        match fields.filter(|fields| !fields.is_empty()) {
            Some(fields) => fields.iter().for_each(|spec| self.transform(folder, spec, inventory)),
            None => inventory.gaps.push(plugin_gap(entry, MayGrant::Decides(Span::NOWHERE))),
        }
    }

    fn resource(&mut self, folder: &str, resource: &Value, inventory: &mut Inventory) {
        if !self.budget.spend(STEP) {
            return;
        }
        let path = joined(folder, resource.str());
        if let Some(kustomization) = self.repository.kustomization(&path) {
            self.kustomization(kustomization, inventory);
        } else if let Some(source) = self.open_file(&path) {
            self.manifests(source, inventory);
        } else {
            inventory.remote_manifests.extend(remote(resource));
            let noted = inventory.gaps.len();
            missing(inventory, "Kustomize resource", resource);
            // A remote base is a controller's own manifests, while a folder of the user's may hold node classes.
            if let Some(gap) = inventory.gaps.get_mut(noted).filter(|_| resource.str().starts_with('.')) {
                gap.grants = MayGrant::Decides(Span::NOWHERE);
            }
        }
    }

    fn manifests(&mut self, source: &'r Source<'r>, inventory: &mut Inventory) {
        if !source.objects.is_empty() && self.budget.spend(STEP * source.objects.len()) {
            add_objects(inventory, &self.reach(source).objects);
        }
    }

    /// Builds a folder's kustomization, or else those of its manifests whose path within it is `wanted`.
    pub fn folder(&mut self, folder: &str, wanted: &dyn Fn(&str) -> bool, inventory: &mut Inventory) {
        let repository = self.repository;
        if let Some(kustomization) = repository.kustomization(folder) {
            return self.kustomization(kustomization, inventory);
        }
        for source in repository.under(folder) {
            let above = ancestors(source.folder()).take_while(|inner| inner.len() > folder.len());
            let relative = under(&source.path, folder).unwrap_or_default();
            let owner = above.filter_map(|inner| repository.kustomization(inner).or(repository.chart(inner))).last();
            match owner {
                _ if !self.budget.spend(STEP) => return,
                _ if !wanted(relative) => {}
                None => self.manifests(source, inventory),
                Some(owner) if owner.path == source.path && source.is_kustomization() => {
                    self.kustomization(source, inventory)
                }
                Some(_) => {}
            }
        }
    }

    /// Applies the fields that a kustomization shares with a Flux Kustomization and an Argo CD source.
    pub fn transform(&mut self, folder: &str, spec: &Value, inventory: &mut Inventory) {
        for component in spec.items_at(&["components"]) {
            self.resource(folder, component, inventory);
        }
        self.patch(folder, spec, &["patchesStrategicMerge", "patches"], inventory);
        self.transform_metadata(spec, inventory);
        let images = spec.items_at(&["images"]);
        if !inventory.gaps.is_empty() {
            // The image may be in a remote base, and its tag then gives the release.
            let tagged = images.iter().filter(|rule| rule.get("newTag").is_some());
            inventory
                .remote_manifests
                .extend(tagged.filter_map(|rule| images::replaced(rule.text_at(&["name"])?, rule)));
        }
        self.patch(folder, spec, &["patchesJson6902"], inventory);
        if !images.is_empty() && self.budget.spend(images.len().saturating_mul(inventory.objects.len())) {
            for Object { value } in &mut inventory.objects {
                *value = with_containers(value, &|container| images::applied(container, images));
            }
        }
        for item in spec.items_at(&["replacements"]) {
            let is_in_file = item.get("path").is_some();
            let listed = if is_in_file { self.documents_of(folder, item, "", inventory) } else { vec![item.clone()] };
            for replacement in listed.iter().flat_map(Value::items) {
                replacements::apply(replacement, &self.budget, inventory);
            }
        }
    }

    /// Applies the name prefix and suffix, the namespace, the labels and the annotations.
    fn transform_metadata(&self, spec: &Value, inventory: &mut Inventory) {
        let (prefix, suffix) = (spec.str_at(&["namePrefix"]), spec.str_at(&["nameSuffix"]));
        let renames = !prefix.is_empty() || !suffix.is_empty();
        let namespace = non_empty(spec, &["namespace"]).or(non_empty(spec, &["targetNamespace"]));
        let pairs = spec.items_at(&["labels"]).iter().filter_map(|item| item.get("pairs"));
        let labels: Vec<_> = spec.get("commonLabels").into_iter().chain(pairs).collect();
        let annotations = spec.get("commonAnnotations").or(spec.at(&["commonMetadata", "annotations"]));
        if !renames && namespace.is_none() && labels.is_empty() && annotations.is_none() {
            return;
        }
        for Object { value } in &mut inventory.objects {
            if renames {
                *value = target::record_rename(value, prefix, suffix);
            }
            if let Some(namespace) = namespace {
                *value = in_namespace(&target::record_namespace(value), namespace);
            }
            for labels in &labels {
                *value = with(value, &["metadata", "labels"], labels);
            }
            if let Some(annotations) = annotations {
                *value = with(value, &["metadata", "annotations"], annotations);
            }
            if !self.budget.spend_on(&value_at(value, &["metadata"])) {
                return;
            }
        }
        for release in inventory.helm_releases.iter_mut().filter(|release| release.namespace.is_none()) {
            release.namespace = namespace.cloned();
        }
        if renames {
            rename_service_accounts(prefix, suffix, &mut inventory.objects);
        }
    }

    fn patch(&mut self, folder: &str, spec: &Value, keys: &[&str], inventory: &mut Inventory) {
        for item in keys.iter().flat_map(|key| spec.items_at(&[key])) {
            for patch in self.documents_of(folder, item, "patch", inventory) {
                if self.budget.spend(STEP + inventory.objects.len()) {
                    patch::apply(&patch, item, &self.budget, inventory);
                }
            }
        }
    }

    /// The documents that an item holds under `inline`, or in the file that it names.
    fn documents_of(&mut self, folder: &str, item: &Value, inline: &str, inventory: &mut Inventory) -> Vec<Value> {
        let path = item.get("path").unwrap_or(item);
        let written = item.get(inline).or(Some(item).filter(|item| item.str().contains('\n')));
        if let Some(written) = written {
            return parse_nested(written).documents;
        }
        let documents = self.open_file(&joined(folder, path.str())).map(|source| source.documents.clone());
        documents.unwrap_or_else(|| {
            missing(inventory, "patch", path);
            Vec::new()
        })
    }

    fn generate(&mut self, folder: &str, kind: &str, generator: &Value, inventory: &mut Inventory) {
        let span = generator.span;
        let literals = generator.items_at(&["literals"]).iter().filter_map(Value::text);
        let mut data: Vec<_> = literals.filter_map(|literal| assignment(literal, literal)).collect();
        for path in generator.items_at(&["envs"]) {
            let text = self.open_file(&joined(folder, path.str())).map(Source::text).unwrap_or_default();
            if !self.budget.spend(text.len()) {
                return;
            }
            data.extend(text.lines().filter_map(|line| assignment(&text, line)));
            if text.is_empty() {
                // Marks the map as one that has more keys than are known.
                data.push(Entry::new("", path.clone()));
            }
        }
        for item in generator.items_at(&["files"]) {
            let written = item.str();
            let (key, path) = written.split_once('=').unwrap_or((file_name(written), written));
            if let Some(source) = self.open_file(&joined(folder, path)).filter(|source| source.document().is_map()) {
                data.push(Entry::new(
                    key,
                    Value::new(Kind::Encoded(source.document().into()), item.span, Syntax::Computed),
                ));
            }
        }
        let metadata = map(
            span,
            &[("name", &value_at(generator, &["name"])), ("namespace", &value_at(generator, &["namespace"]))],
        );
        let data = (if kind == "Secret" { "stringData" } else { "data" }, &Value::from_entries(data, span));
        let value = map(
            span,
            &[
                ("apiVersion", &text_value("v1", span)),
                ("kind", &text_value(kind, span)),
                ("metadata", &metadata),
                data,
            ],
        );
        if !self.budget.spend(inventory.objects.len()) {
            return;
        }
        match inventory.objects.iter_mut().find(|old| old.kind() == kind && name(&old.value) == name(&value)) {
            Some(old) if generator.str_at(&["behavior"]) == "merge" => old.value = merge_values(&old.value, &value),
            Some(old) if generator.str_at(&["behavior"]) == "replace" => old.value = value,
            _ => inventory.objects.push(Object { value }),
        }
    }

    fn inflate(&mut self, folder: &str, spec: &Value, chart: &Value, inventory: &mut Inventory) {
        let mut release = HelmRelease {
            chart: chart.get("name").cloned(),
            version: non_empty(chart, &["version"]).cloned(),
            name: non_empty(chart, &["releaseName"]).cloned(),
            namespace: non_empty(chart, &["namespace"]).cloned(),
            has_all_values: true,
            declaration: chart.clone(),
            ..HelmRelease::default()
        };
        let add_files = |render: &mut Self, key, release: &mut HelmRelease, inventory: &mut Inventory| {
            for path in chart.items_at(&[key]) {
                render.values_file(&joined(folder, path.str()), path, release, inventory);
            }
        };
        add_files(self, "valuesFile", &mut release, inventory);
        let inline = value_at(chart, &["valuesInline"]);
        release.values = match chart.str_at(&["valuesMerge"]) {
            "merge" => merge_values(&inline, &release.values),
            "replace" if !inline.is_null() => inline,
            _ => merge_values(&release.values, &inline),
        };
        add_files(self, "additionalValuesFiles", &mut release, inventory);
        let home = spec.text_at(&["helmGlobals", "chartHome"]).map_or("charts", Text::as_str);
        self.install(Some(&joined(folder, &format!("{home}/{}", chart.str_at(&["name"])))), release, inventory);
    }
}

fn plugin_gap(entry: &Value, grants: MayGrant) -> Gap {
    Gap { grants, ..Gap::new("a Kustomize plugin", "Give the output of `kustomize build`.", entry.span) }
}

/// `owner/name:tag`, for an address on GitHub that names a release.
fn remote(resource: &Value) -> Option<Value> {
    let address = resource.text().filter(|address| !address.contains("crd"))?;
    let (_, path) = address.split_once("github.com").or(address.split_once("githubusercontent.com"))?;
    let mut words = path.split(['/', ':', '?', '=', '&']).filter(|word| !word.is_empty());
    let (owner, name) = (words.next()?, words.next()?.trim_end_matches(".git"));
    let tag = address.part(words.find(|word| Version::parse(word).is_some())?);
    let text = TextBuilder::default().push_str(&format!("{owner}/{name}:")).push(&tag).finish();
    Some(Value::new(Kind::Text(text), resource.span, Syntax::Computed))
}

/// Reads `key=value` in `line`, which is a part of `text`.
fn assignment(text: &Text, line: &str) -> Option<Entry> {
    let (key, value) = line.trim().split_once('=').filter(|(key, _)| !key.starts_with('#'))?;
    Some(Entry::new(text.part(key), Value::from_text(text.part(value.trim_matches(['"', '\''])))))
}

/// Of all names, only a service account's matters to IAM. The others keep theirs, as do the references to them.
fn rename_service_accounts(prefix: &str, suffix: &str, objects: &mut [Object]) {
    let service_accounts = objects.iter().filter(|object| object.kind() == "ServiceAccount");
    let names: HashSet<String> = service_accounts.filter_map(Object::name).map(Text::to_string).collect();
    for Object { value } in objects {
        let path = match kind(value) {
            "ServiceAccount" => vec!["metadata", "name"],
            _ => [pod_spec_path(value), &["serviceAccountName"]].concat(),
        };
        if let Some(old) = value.at(&path).filter(|old| names.contains(old.str())) {
            *value = with(value, &path, &text_value(&format!("{prefix}{}{suffix}", old.str()), old.span));
        }
    }
}

fn pod_spec_path(object: &Value) -> &'static [&'static str] {
    match kind(object) {
        "Pod" => &["spec"],
        "CronJob" => &["spec", "jobTemplate", "spec", "template", "spec"],
        _ => &["spec", "template", "spec"],
    }
}

/// The object with each container of its pods changed.
fn with_containers(object: &Value, change: &dyn Fn(&Value) -> Value) -> Value {
    let path = [pod_spec_path(object), &["containers"]].concat();
    let Some(containers) = object.at(&path) else { return object.clone() };
    with(object, &path, &with_items(containers, containers.items().iter().map(change).collect()))
}
