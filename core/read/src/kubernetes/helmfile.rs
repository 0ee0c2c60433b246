//! Helmfile's releases, once for each environment.

use super::chart::{Layers, add_values_gap};
use super::render::{Render, add_gap, missing};
use super::repository::Source;
use super::template::fill;
use super::tree::{entries_at, made, map, map_texts, merge_values, part, set_value, stated, typed, with};
use crate::paths::{joined, parent};
use rolefit_model::Gap;
use rolefit_model::catalog::glob;
use rolefit_model::{HelmRelease, Inventory};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Value, parse_yaml};

const INSTEAD: &str = "Give the output of `helmfile template`.";

pub fn is_helmfile(source: &Source<'_>) -> bool {
    let is_yaml = [".yaml", ".yml", ".gotmpl"].iter().any(|ending| source.name().ends_with(ending));
    let lists_charts =
        |document: &Value| document.items_at(&["releases"]).iter().any(|release| release.get("chart").is_some());
    is_yaml && (source.name().starts_with("helmfile") || source.folder().ends_with("helmfile.d"))
        || source.documents.iter().any(lists_charts)
}

/// A Helmfile as far as it has been read, for one environment.
#[derive(Clone)]
struct State {
    environment: Value,
    values: Value,
    templates: Value,
    /// The names of all environments that were met.
    environments: Vec<Text>,
}

impl State {
    fn new(environment: &Text) -> Self {
        let (values, templates, environments) = Default::default();
        Self { environment: Value::from_text(environment.clone()), values, templates, environments }
    }

    fn context(&self, release: &Value) -> Value {
        let span = Span::NOWHERE;
        let environment = map(span, &[("Name", &self.environment), ("Values", &self.values)]);
        map(
            span,
            &[
                ("Values", &self.values),
                ("StateValues", &self.values),
                ("Environment", &environment),
                ("Release", release),
            ],
        )
    }
}

impl<'r> Render<'r> {
    pub fn helmfile(&mut self, source: &'r Source<'r>) {
        let (mut state, mut built) = (State::new(&"default".into()), Inventory::default());
        self.helmfile_layer(source, &mut state, &mut built);
        state.environments.retain(|name| name != "default");
        // Beside named environments, the default one holds only what they start from.
        if state.environments.is_empty() {
            let cluster = self.cluster("");
            self.deploy(cluster, built);
        }
        for environment in &state.environments {
            let (cluster, mut built) = (self.cluster(environment), Inventory::default());
            self.helmfile_layer(source, &mut State::new(environment), &mut built);
            self.deploy(cluster, built);
        }
    }

    fn helmfile_layer(&mut self, source: &'r Source<'r>, state: &mut State, inventory: &mut Inventory) {
        let (text, folder) = (source.text(), source.folder());
        // A release's own name is filled in later, for each release.
        let later = |key| made(&format!("{{{{ .Release.{key} }}}}"), Span::NOWHERE);
        let release = map(Span::NOWHERE, &[("Name", &later("Name")), ("Namespace", &later("Namespace"))]);
        self.within(source, inventory, &mut |render, inventory| {
            for layer in text.split("\n---").map(|layer| text.part(layer)) {
                if !render.affords(1 + layer.len() / 256, layer.span().unwrap_or_default(), inventory) {
                    return;
                }
                // As in Helmfile, a first pass finds the environment whose values the second one uses.
                let first =
                    parse_yaml(&fill(&layer, &state.context(&release), false).text).documents.pop().unwrap_or_default();
                render.environment(folder, &first, state, inventory);
                let filled = fill(&layer, &state.context(&release), false);
                let mut parsed = parse_yaml(&filled.text);
                let is_whole = filled.is_whole && parsed.errors.is_empty();
                if !is_whole {
                    add_gap(
                        inventory,
                        format!("the templated parts of `{}`", source.path),
                        INSTEAD,
                        layer.slice(0..1).span().unwrap_or_default(),
                    );
                }
                let document = parsed.documents.pop().unwrap_or_default();
                state.templates = merge_values(&state.templates, &part(&document, &["templates"]));
                for release in document.items_at(&["releases"]) {
                    render.helmfile_release(folder, release, is_whole, state, inventory);
                }
                for nested in document.items_at(&["helmfiles"]) {
                    render.nested_helmfiles(folder, nested, state, inventory);
                }
            }
        });
    }

    fn environment(&mut self, folder: &str, document: &Value, state: &mut State, inventory: &mut Inventory) {
        for base in document.items_at(&["bases"]) {
            match self.open_file(&joined(folder, base.str())) {
                Some(source) => self.helmfile_layer(source, state, inventory),
                None => missing(inventory, "Helmfile", base),
            }
        }
        for entry in entries_at(document, &["environments"]) {
            if !state.environments.contains(&entry.key) && self.affords(64, entry.value.span, inventory) {
                state.environments.push(entry.key.clone());
            }
        }
        let own = document.items_at(&["environments", state.environment.str(), "values"]);
        for item in document.items_at(&["values"]).iter().chain(own) {
            let values = self.helmfile_values(folder, item, &state.context(&Value::default())).0;
            state.values = merge_values(&state.values, &values);
        }
    }

    fn nested_helmfiles(&mut self, folder: &str, nested: &Value, state: &mut State, inventory: &mut Inventory) {
        let written = nested.get("path").unwrap_or(nested);
        let pattern = joined(folder, written.str());
        let mut inner = state.clone();
        self.environment(folder, nested, &mut inner, inventory);
        let candidates = self.repository.under(parent(pattern.split('*').next().unwrap_or_default()));
        let is_named = |source: &&Source<'_>| {
            glob(&pattern, &source.path) && source.path.split('/').count() == pattern.split('/').count()
        };
        let found: Vec<_> = candidates.filter(is_named).collect();
        if found.is_empty() {
            missing(inventory, "Helmfile", written);
        }
        for source in found {
            let mut own = State { environments: std::mem::take(&mut state.environments), ..inner.clone() };
            self.helmfile_layer(source, &mut own, inventory);
            state.environments = own.environments;
        }
    }

    /// The values that an item holds or names, and whether they are all known.
    fn helmfile_values(&mut self, folder: &str, item: &Value, context: &Value) -> (Value, bool) {
        let Some(path) = item.as_str() else { return (item.clone(), true) };
        match self.open_file(&joined(folder, path)) {
            Some(source) if path.ends_with(".gotmpl") || source.documents.is_empty() => {
                let filled = fill(&source.text(), context, false);
                let mut parsed = parse_yaml(&filled.text);
                (parsed.documents.pop().unwrap_or_default(), filled.is_whole && parsed.errors.is_empty())
            }
            Some(source) => (source.document(), true),
            None => (Value::default(), false),
        }
    }

    fn helmfile_release(
        &mut self,
        folder: &str,
        written: &Value,
        is_whole: bool,
        state: &State,
        inventory: &mut Inventory,
    ) {
        let inherited =
            written.items_at(&["inherit"]).iter().filter_map(|item| state.templates.get(item.str_at(&["template"])));
        let spec = inherited.fold(written.clone(), |spec, template| {
            let values = [template, &spec].map(|layer| layer.items_at(&["values"])).concat();
            with(&merge_values(template, &spec), &["values"], &Value::from_items(values, spec.span))
        });
        let context = state.context(&map(
            spec.span,
            &[("Name", &part(&spec, &["name"])), ("Namespace", &part(&spec, &["namespace"]))],
        ));
        let spec = map_texts(&spec, &|text| fill(text, &context, false).text);
        let condition = state.values.at(&spec.str_at(&["condition"]).split('.').collect::<Vec<_>>());
        let is_off =
            [spec.get("installed"), condition].iter().any(|switch| switch.and_then(Value::as_bool) == Some(false));
        let mut release = HelmRelease {
            chart: spec.get("chart").cloned(),
            version: stated(&spec, &["version"]).cloned(),
            name: spec.get("name").cloned(),
            namespace: stated(&spec, &["namespace"]).cloned(),
            has_all_values: is_whole
                && ["secrets", "strategicMergePatches", "jsonPatches"].iter().all(|key| spec.get(key).is_none()),
            declaration: written.clone(),
            ..HelmRelease::default()
        };
        let mut built = Inventory::default();
        for item in ["valuesTemplate", "values"].iter().flat_map(|key| spec.items_at(&[key])) {
            let (values, is_whole) = self.helmfile_values(folder, item, &context);
            if !is_whole {
                let gap = Gap::new(format!("some of the values in `{}`", item.str()), INSTEAD, item.span);
                add_values_gap(gap, &mut release, &mut built);
            }
            release.add_values(&values);
        }
        for setting in ["set", "setString", "setTemplate"].iter().flat_map(|key| spec.items_at(&[key])) {
            if let Some(path) = setting.text_at(&["name"]) {
                release.add_values(&set_value(
                    path,
                    setting.get("values").cloned().unwrap_or_else(|| typed(part(setting, &["value"]))),
                ));
            }
        }
        self.install(Some(&joined(folder, spec.str_at(&["chart"]))), release, &mut built);
        if !is_off && self.affords(8, spec.span, inventory) {
            inventory.extend(built);
        }
    }
}
