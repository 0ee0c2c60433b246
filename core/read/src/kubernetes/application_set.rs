//! Argo CD's ApplicationSets, expanded as far as the inputs show what their generators give.

use rolefit_iam::Truth;
use rolefit_model::Inventory;
use rolefit_model::catalog::glob;
use rolefit_syntax::Value;

use super::budget::{Budget, STEP};
use super::render::{Render, add_gap};
use super::selector::selects;
use super::template::fill;
use crate::paths::{file_name, parent, under};
use crate::tree::{is_on, map, merge_values, text_value, value_at, with};

impl Render<'_> {
    pub fn application_set(&mut self, set: &Value, notes: &mut Inventory) {
        let template = value_at(set, &["spec", "template"]);
        for generator in set.items_at(&["spec", "generators"]) {
            let own = generator.entries().iter().find_map(|entry| entry.value.get("template"));
            let template = merge_values(&template, own.unwrap_or(&Value::default()));
            let generated = self.generated(generator, &Value::default(), notes);
            if generated.len() > 1 {
                notes.repeated.push(template.span);
            }
            for parameters in &generated {
                let application = filled(&template, parameters, &self.budget);
                if self.budget.spend(8 * STEP) {
                    self.application(&application);
                }
            }
        }
    }

    /// The sets of parameters that a generator gives. One that queries a live system gives a single set, whose
    /// parameters are unknown.
    fn generated(&mut self, generator: &Value, outer: &Value, notes: &mut Inventory) -> Vec<Value> {
        let Some(entry) = generator.entries().iter().find(|entry| entry.key != "selector") else { return Vec::new() };
        if !self.budget.spend(STEP) {
            return Vec::new();
        }
        let spec = &entry.value;
        let inner = spec.items_at(&["generators"]);
        let mut sets = match entry.key.as_str() {
            "list" if spec.get("elementsYaml").is_none() => spec
                .items_at(&["elements"])
                .iter()
                .map(|set| if outer.is_null() { set.clone() } else { filled(set, outer, &self.budget) })
                .collect(),
            "git" => self.git(&filled(spec, outer, &self.budget)),
            "matrix" => inner.iter().fold(vec![outer.clone()], |sets, next| {
                sets.iter().flat_map(|set| self.generated(next, set, notes)).collect()
            }),
            "merge" => self.merged(spec, outer, notes),
            _ => Vec::new(),
        };
        if sets.is_empty() && inner.is_empty() && !is_listed(generator) {
            sets.push(map(spec.span, &[]));
        }
        let complete = |set: &Value| {
            let set = merge_values(outer, set);
            spec.get("values")
                .map_or_else(|| set.clone(), |values| with(&set, &["values"], &filled(values, &set, &self.budget)))
        };
        let mut sets: Vec<_> = sets.iter().map(complete).take_while(|set| self.budget.spend_on(set)).collect();
        if let Some(selector) = generator.get("selector") {
            retain_selected(&mut sets, selector, is_listed(generator) && outer.is_null(), notes);
        }
        sets
    }

    fn merged(&mut self, spec: &Value, outer: &Value, notes: &mut Inventory) -> Vec<Value> {
        let Some((first, others)) = spec.items_at(&["generators"]).split_first() else { return Vec::new() };
        let mut sets = self.generated(first, outer, notes);
        let overrides: Vec<Value> = others.iter().flat_map(|other| self.generated(other, outer, notes)).collect();
        if !self.budget.spend(sets.len().saturating_mul(overrides.len())) {
            return Vec::new();
        }
        for set in &mut sets {
            for over in &overrides {
                let agrees = |key: &Value| set.get(key.str()).is_some_and(|own| own.str() == over.str_at(&[key.str()]));
                if spec.items_at(&["mergeKeys"]).iter().all(agrees) {
                    *set = merge_values(set, over);
                }
            }
        }
        sets
    }

    fn git(&mut self, spec: &Value) -> Vec<Value> {
        let repository = self.repository;
        let mut sets = Vec::new();
        let wants_files = spec.get("files").is_some();
        let rules = spec.items_at(&[if wants_files { "files" } else { "directories" }]);
        for rule in rules.iter().filter(|rule| !is_on(rule, &["exclude"])) {
            let pattern = rule.str_at(&["path"]).trim_start_matches("./");
            let fixed = parent(pattern.split('*').next().unwrap_or_default());
            let Some(root) = repository.locate(self.origin, fixed) else { continue };
            let mut last = String::new();
            for source in repository.under(&root) {
                if !self.budget.spend(STEP) {
                    return sets;
                }
                let below = under(&source.path, &root).unwrap_or_default();
                let path = format!("{fixed}/{below}");
                let path = path.trim_start_matches('/');
                // In a pattern for folders, `*` stays within one name.
                let folder =
                    path.match_indices('/').nth(pattern.matches('/').count()).and_then(|(at, _)| path.get(..at));
                let Some(found) = if wants_files { Some(path) } else { folder }.filter(|found| *found != last) else {
                    continue;
                };
                let excludes = |rule: &Value| is_on(rule, &["exclude"]) && glob(rule.str_at(&["path"]), found);
                if !glob(&pattern.replace("**/", "*"), found) || rules.iter().any(excludes) {
                    continue;
                }
                last = found.into();
                if wants_files {
                    let place = path_parameters(parent(found), source.name(), spec);
                    sets.extend(self.reach(source).document().items().iter().map(|set| merge_values(set, &place)));
                } else {
                    sets.push(path_parameters(found, "", spec));
                }
            }
        }
        sets
    }
}

/// Keeps the sets that a selector may match, with a gap if that depends on a parameter that is not known.
fn retain_selected(sets: &mut Vec<Value>, selector: &Value, has_all_parameters: bool, notes: &mut Inventory) {
    let mut is_uncertain = false;
    sets.retain(|set| {
        let truth = selects(selector, set, has_all_parameters);
        is_uncertain |= truth == Truth::Unknown;
        truth != Truth::False
    });
    if is_uncertain && notes.gaps.iter().all(|known| known.span != selector.span) {
        let instead = "Every Application that it may select is checked. For the exact ones, give the output of \
                       `argocd appset generate`.";
        add_gap(notes, "what this generator's `selector` tests", instead, selector.span);
    }
}

/// Whether the file spells out every parameter that a generator gives.
fn is_listed(generator: &Value) -> bool {
    let is_made_of_lists =
        |kind| generator.get(kind).is_some_and(|spec| spec.items_at(&["generators"]).iter().all(is_listed));
    generator.get("list").is_some_and(|list| list.get("elementsYaml").is_none())
        || ["matrix", "merge"].into_iter().any(is_made_of_lists)
}

fn filled(template: &Value, parameters: &Value, budget: &Budget) -> Value {
    budget.map_texts(template, &|text| fill(text, parameters, budget).text)
}

fn path_parameters(folder: &str, file: &str, spec: &Value) -> Value {
    let text = |text: &str| text_value(text, spec.span);
    let segments = Value::from_items(folder.split('/').map(text).collect(), spec.span);
    let (name, normalized) = (text(file_name(folder)), text(&file_name(folder).replace('_', "-").to_ascii_lowercase()));
    let names = [
        ("path", &text(folder)),
        ("basename", &name),
        ("basenameNormalized", &normalized),
        ("filename", &text(file)),
        ("segments", &segments),
    ];
    let parameters = map(spec.span, &[("path", &map(spec.span, &names))]);
    spec.text_at(&["pathParamPrefix"])
        .map_or_else(|| parameters.clone(), |prefix| map(spec.span, &[(prefix, &parameters)]))
}
