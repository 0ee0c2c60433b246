//! Helmfile's releases, once for each environment.

use rolefit_model::catalog::glob;
use rolefit_model::{Gap, HelmRelease, Inventory};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Value, parse_yaml};

use super::budget::STEP;
use super::chart::{Layers, add_values_gap};
use super::render::{Render, add_gap, missing};
use super::repository::Source;
use super::template::fill;
use crate::paths::{joined, parent};
use crate::tree::{entries_at, map, merge_values, non_empty, set_value, text_value, typed, value_at, with};

const INSTEAD: &str = "Give the output of `helmfile template`.";

pub fn is_helmfile(source: &Source<'_>) -> bool {
    let is_yaml = [".yaml", ".yml", ".gotmpl"].iter().any(|ending| source.name().ends_with(ending));
    let lists_charts =
        |document: &Value| document.items_at(&["releases"]).iter().any(|release| release.get("chart").is_some());
    let is_named = source.name().starts_with("helmfile") || source.folder().ends_with("helmfile.d");
    (is_yaml && is_named) || source.documents.iter().any(lists_charts)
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
        Self {
            environment: Value::from_text(environment.clone()),
            values: Value::default(),
            templates: Value::default(),
            environments: Vec::new(),
        }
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
        let mut state = State::new(&"default".into());
        let mut built = Inventory::default();
        self.helmfile_layers(source, &mut state, &mut built);
        state.environments.retain(|name| name != "default");
        // Beside named environments, the default one holds only what they start from.
        if state.environments.is_empty() {
            let cluster = self.cluster("");
            self.deploy(cluster, built);
        }
        for environment in &state.environments {
            let cluster = self.cluster(environment);
            let mut built = Inventory::default();
            self.helmfile_layers(source, &mut State::new(environment), &mut built);
            self.deploy(cluster, built);
        }
    }

    /// Reads a file's layers, which `---` separates. Each is a template over the values of those before it.
    fn helmfile_layers(&mut self, source: &'r Source<'r>, state: &mut State, inventory: &mut Inventory) {
        self.within(source, inventory, &mut |render, inventory| {
            let text = source.text();
            for layer in text.split("\n---") {
                if render.budget.spend(STEP + layer.len() / 8) {
                    render.helmfile_layer(source, &text.part(layer), state, inventory);
                }
            }
        });
    }

    fn helmfile_layer(&mut self, source: &Source<'_>, layer: &Text, state: &mut State, inventory: &mut Inventory) {
        let folder = source.folder();
        // A release's own name is filled in later, for each release.
        let later = |key| text_value(&format!("{{{{ .Release.{key} }}}}"), Span::NOWHERE);
        let release = map(Span::NOWHERE, &[("Name", &later("Name")), ("Namespace", &later("Namespace"))]);
        // As in Helmfile, a first pass finds the environment whose values the second one uses.
        let (first_pass, _) = self.rendered(layer, &state.context(&release));
        self.environment(folder, &first_pass, state, inventory);
        let (document, is_whole) = self.rendered(layer, &state.context(&release));
        if !is_whole {
            let start = layer.slice(0..1).span().unwrap_or_default();
            add_gap(inventory, format!("the templated parts of `{}`", source.path), INSTEAD, start);
        }
        state.templates = merge_values(&state.templates, &value_at(&document, &["templates"]));
        for release in document.items_at(&["releases"]) {
            self.helmfile_release(folder, release, is_whole, state, inventory);
        }
        for nested in document.items_at(&["helmfiles"]) {
            self.nested_helmfiles(folder, nested, state, inventory);
        }
    }

    /// The document that a template gives, and whether all of it is known.
    fn rendered(&self, template: &Text, context: &Value) -> (Value, bool) {
        let filled = fill(template, context, &self.budget);
        let mut parsed = parse_yaml(&filled.text);
        let document = parsed.documents.pop().filter(|document| self.budget.spend_on(document));
        (document.unwrap_or_default(), filled.is_whole && parsed.errors.is_empty())
    }

    fn environment(&mut self, folder: &str, document: &Value, state: &mut State, inventory: &mut Inventory) {
        for base in document.items_at(&["bases"]) {
            match self.open_file(&joined(folder, base.str())) {
                Some(source) => self.helmfile_layers(source, state, inventory),
                None => missing(inventory, "Helmfile", base),
            }
        }
        for entry in entries_at(document, &["environments"]) {
            if !state.environments.contains(&entry.key) && self.budget.spend(64 * STEP) {
                state.environments.push(entry.key.clone());
            }
        }
        let own = document.items_at(&["environments", state.environment.str(), "values"]);
        for item in document.items_at(&["values"]).iter().chain(own) {
            let values = self.helmfile_values(folder, item, &state.context(&Value::default())).0;
            if self.budget.spend_on(&values) {
                state.values = merge_values(&state.values, &values);
            }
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
        let found: Vec<_> = candidates.take_while(|_| self.budget.spend(1)).filter(is_named).collect();
        if found.is_empty() {
            missing(inventory, "Helmfile", written);
        }
        for source in found {
            let mut own = State { environments: std::mem::take(&mut state.environments), ..inner.clone() };
            self.helmfile_layers(source, &mut own, inventory);
            state.environments = own.environments;
        }
    }

    /// The values that an item holds or names, and whether they are all known.
    fn helmfile_values(&mut self, folder: &str, item: &Value, context: &Value) -> (Value, bool) {
        let Some(path) = item.as_str() else { return (item.clone(), true) };
        match self.open_file(&joined(folder, path)) {
            Some(source) if path.ends_with(".gotmpl") || source.documents.is_empty() => {
                self.rendered(&source.text(), context)
            }
            Some(source) => (source.document(), true),
            None => (Value::default(), false),
        }
    }

    /// A release merged over the templates that it inherits. Their lists of values add up.
    fn with_inherited(&self, release: &Value, state: &State) -> Value {
        let mut spec = release.clone();
        for item in release.items_at(&["inherit"]) {
            if let Some(template) = state.templates.get(item.str_at(&["template"]))
                && self.budget.spend_on(&spec)
            {
                let values = [template, &spec].map(|layer| layer.items_at(&["values"])).concat();
                spec = with(&merge_values(template, &spec), &["values"], &Value::from_items(values, spec.span));
            }
        }
        spec
    }

    fn helmfile_release(
        &mut self,
        folder: &str,
        written: &Value,
        is_whole: bool,
        state: &State,
        inventory: &mut Inventory,
    ) {
        let spec = self.with_inherited(written, state);
        let context = state.context(&map(
            spec.span,
            &[("Name", &value_at(&spec, &["name"])), ("Namespace", &value_at(&spec, &["namespace"]))],
        ));
        let spec = self.budget.map_texts(&spec, &|text| fill(text, &context, &self.budget).text);
        let condition = state.values.at(&spec.str_at(&["condition"]).split('.').collect::<Vec<_>>());
        let is_off =
            [spec.get("installed"), condition].iter().any(|switch| switch.and_then(Value::as_bool) == Some(false));
        let mut release = HelmRelease {
            chart: spec.get("chart").cloned(),
            version: non_empty(&spec, &["version"]).cloned(),
            name: spec.get("name").cloned(),
            namespace: non_empty(&spec, &["namespace"]).cloned(),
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
            if self.budget.spend_on(&values) {
                release.add_values(&values);
            }
        }
        for setting in ["set", "setString", "setTemplate"].iter().flat_map(|key| spec.items_at(&[key])) {
            if let Some(path) = setting.text_at(&["name"]) {
                let value = setting.get("values").cloned().unwrap_or_else(|| typed(value_at(setting, &["value"])));
                release.add_values(&set_value(path, value));
            }
        }
        self.install(Some(&joined(folder, spec.str_at(&["chart"]))), release, &mut built);
        if !is_off {
            inventory.extend(built);
        }
    }
}
