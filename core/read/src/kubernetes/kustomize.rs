//! Builds a kustomization, or a folder that has none, as Kustomize, Flux and Argo CD do.

use super::manifest::{in_namespace, kind, name};
use super::render::{Render, add_objects, missing};
use super::repository::Source;
use super::tree::{made, map, merge_values, part, stated, with, with_items};
use super::{patch, transformers};
use crate::paths::{ancestors, file_name, joined, under};
use rolefit_model::catalog::Version;
use rolefit_model::{Gap, HelmRelease, Inventory, MayGrant, Object};
use rolefit_syntax::text::{Span, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Syntax, Value, parse_nested};

const POD: [&str; 3] = ["spec", "template", "spec"];

impl<'r> Render<'r> {
    /// Adds what a kustomization builds. A component also changes what is there already.
    pub fn kustomization(&mut self, source: &'r Source<'r>, inventory: &mut Inventory) {
        let (spec, folder) = (source.document(), source.folder());
        let mut built = if kind(&spec) == "Component" { std::mem::take(inventory) } else { Inventory::default() };
        self.within(source, &mut built, &mut |render, built| {
            for resource in ["bases", "resources"].iter().flat_map(|key| spec.items_at(&[key])) {
                render.resource(folder, resource, built);
            }
            for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
                spec.items_at(&[key]).iter().for_each(|generator| render.generate(folder, kind, generator, built));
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
        });
        inventory.extend(built);
    }

    /// Applies an entry of `transformers`. A plugin that is not built in may change any object.
    fn transformer(&mut self, folder: &str, entry: &Value, inventory: &mut Inventory) {
        let documents = match entry.str().contains('\n') {
            true => Some(parse_nested(entry).documents),
            false => self.open_file(&joined(folder, entry.str())).map(|source| source.documents.clone()),
        };
        let fields = documents.and_then(|all| all.iter().map(transformers::as_fields).collect::<Option<Vec<_>>>());
        match fields.filter(|fields| !fields.is_empty()) {
            Some(fields) => fields.iter().for_each(|spec| self.transform(folder, spec, inventory)),
            None => inventory.gaps.push(plugin_gap(entry, MayGrant::Decides(Span::NOWHERE))),
        }
    }

    fn resource(&mut self, folder: &str, resource: &Value, inventory: &mut Inventory) {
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

    pub fn manifests(&mut self, source: &'r Source<'r>, inventory: &mut Inventory) {
        if !source.objects.is_empty() && self.affords(source.objects.len(), source.document().span, inventory) {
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
                _ if !self.affords(1, source.document().span, inventory) => return,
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
        let namespace = stated(spec, &["namespace"]).or(stated(spec, &["targetNamespace"]));
        let annotations = spec.get("commonAnnotations").or(spec.at(&["commonMetadata", "annotations"]));
        for Object { value } in &mut inventory.objects {
            *value = patch::remembering(value, spec, namespace.is_some());
            if let Some(namespace) = namespace {
                *value = in_namespace(value, namespace);
            }
            let pairs = spec.items_at(&["labels"]).iter().filter_map(|item| item.get("pairs"));
            for labels in spec.get("commonLabels").into_iter().chain(pairs) {
                *value = with(value, &["metadata", "labels"], labels);
            }
            if let Some(annotations) = annotations {
                *value = with(value, &["metadata", "annotations"], annotations);
            }
        }
        for release in inventory.helm_releases.iter_mut().filter(|release| release.namespace.is_none()) {
            release.namespace = namespace.cloned();
        }
        if !inventory.gaps.is_empty() {
            let images = spec.items_at(&["images"]).iter().filter(|rule| rule.get("newTag").is_some());
            inventory.remote_manifests.extend(images.filter_map(|rule| new_image(rule.text_at(&["name"])?, rule)));
        }
        rename_accounts(spec, inventory);
        self.patch(folder, spec, &["patchesJson6902"], inventory);
        for Object { value } in &mut inventory.objects {
            *value = with_images(value, spec.items_at(&["images"]));
        }
        for item in spec.items_at(&["replacements"]) {
            let listed = if item.get("path").is_some() {
                self.documents_of(folder, item, "", inventory)
            } else {
                vec![item.clone()]
            };
            listed.iter().flat_map(Value::items).for_each(|replacement| patch::replace(replacement, inventory));
        }
    }

    fn patch(&mut self, folder: &str, spec: &Value, keys: &[&str], inventory: &mut Inventory) {
        for item in keys.iter().flat_map(|key| spec.items_at(&[key])) {
            for patch in self.documents_of(folder, item, "patch", inventory) {
                if self.affords(inventory.objects.len() / 16, patch.span, inventory) {
                    patch::apply(&patch, item, inventory);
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
        let (span, mut data) = (generator.span, Vec::new());
        let literals = generator.items_at(&["literals"]).iter().filter_map(Value::text);
        data.extend(literals.filter_map(|literal| assignment(literal, literal)));
        for path in generator.items_at(&["envs"]) {
            let text = self.open_file(&joined(folder, path.str())).map(Source::text).unwrap_or_default();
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
        let metadata =
            map(span, &[("name", &part(generator, &["name"])), ("namespace", &part(generator, &["namespace"]))]);
        let data = (if kind == "Secret" { "stringData" } else { "data" }, &Value::from_entries(data, span));
        let value =
            map(span, &[("apiVersion", &made("v1", span)), ("kind", &made(kind, span)), ("metadata", &metadata), data]);
        match inventory.objects.iter_mut().find(|old| old.kind() == kind && name(&old.value) == name(&value)) {
            Some(old) if generator.str_at(&["behavior"]) == "merge" => old.value = merge_values(&old.value, &value),
            Some(old) if generator.str_at(&["behavior"]) == "replace" => old.value = value,
            _ => inventory.objects.push(Object { value }),
        }
    }

    fn inflate(&mut self, folder: &str, spec: &Value, chart: &Value, inventory: &mut Inventory) {
        let mut release = HelmRelease {
            chart: chart.get("name").cloned(),
            version: stated(chart, &["version"]).cloned(),
            name: stated(chart, &["releaseName"]).cloned(),
            namespace: stated(chart, &["namespace"]).cloned(),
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
        let inline = part(chart, &["valuesInline"]);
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
fn rename_accounts(spec: &Value, inventory: &mut Inventory) {
    let (prefix, suffix) = (spec.str_at(&["namePrefix"]), spec.str_at(&["nameSuffix"]));
    if prefix.is_empty() && suffix.is_empty() {
        return;
    }
    let accounts = inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount");
    let accounts: Vec<Text> = accounts.filter_map(Object::name).cloned().collect();
    for Object { value } in &mut inventory.objects {
        let path: &[&str] = match kind(value) {
            "ServiceAccount" => &["metadata", "name"],
            "Pod" => &["spec", "serviceAccountName"],
            "CronJob" => &["spec", "jobTemplate", "spec", "template", "spec", "serviceAccountName"],
            _ => &["spec", "template", "spec", "serviceAccountName"],
        };
        if let Some(old) = value.at(path).filter(|old| old.text().is_some_and(|old| accounts.contains(old))) {
            *value = with(value, path, &made(&format!("{prefix}{}{suffix}", old.str()), old.span));
        }
    }
}

fn with_images(object: &Value, images: &[Value]) -> Value {
    let Some(containers) = object.at(&POD).and_then(|pod| pod.get("containers")).filter(|_| !images.is_empty()) else {
        return object.clone();
    };
    let changed = |container: &Value| {
        let image = container.text_at(&["image"]).and_then(|old| images.iter().find_map(|rule| new_image(old, rule)));
        image.map_or_else(|| container.clone(), |image| with(container, &["image"], &image))
    };
    let containers = with_items(containers, containers.items().iter().map(changed).collect());
    with(object, &POD, &map(containers.span, &[("containers", &containers)]))
}

fn repository_of(image: &str) -> &str {
    let image = image.split('@').next().unwrap_or(image);
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(image, |(repository, _)| repository)
}

fn new_image(old: &Text, rule: &Value) -> Option<Value> {
    let repository = repository_of(old);
    // Argo CD writes a rule as `name=new:tag` or `name:tag`.
    if let Some(rule) = rule.text() {
        let (name, new) = rule.split_once('=').unwrap_or((rule, rule));
        return (repository_of(name) == repository).then(|| Value::from_text(rule.part(new)));
    }
    rule.text_at(&["name"]).filter(|name| repository_of(name) == repository)?;
    let mut image = TextBuilder::default();
    image.push(rule.text_at(&["newName"]).unwrap_or(&old.part(repository)));
    match (rule.text_at(&["newTag"]), rule.text_at(&["digest"])) {
        (Some(tag), _) => image.push_str(":").push(tag),
        (None, Some(digest)) => image.push_str("@").push(digest),
        (None, None) => image.push_slice(old, repository.len()..old.len()),
    };
    Some(Value::new(Kind::Text(image.finish()), rule.get("newTag").unwrap_or(rule).span, Syntax::Computed))
}
