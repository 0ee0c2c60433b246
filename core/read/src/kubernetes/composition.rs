//! What a Crossplane Composition makes of a claim or a composite resource, as far as its patches are plain.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Value};

use super::budget::{Budget, STEP};
use super::field_path::{self, edited, split_indexed};
use super::manifest::{group, kind, name};
use super::peers::Peers;
use super::template::printf;
use crate::tree::{map, merge_values, text_value, value_at, walk, with};

/// An object's type in a function's source, as Go templates, KCL and Python write it.
static TYPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"apiVersion"?\s*[:=]\s*"?([\w.-]+/\w+)"?,?\s+"?kind"?\s*[:=]\s*"?([A-Z]\w*)"#).ok());

/// The Compositions and definitions of a cluster, by the group and the kind that each is for.
pub struct Compositions<'p> {
    budget: &'p Budget,
    definitions: HashMap<(&'p str, &'p str), &'p Value>,
    by_kind: HashMap<(&'p str, &'p str), Vec<&'p Value>>,
}

impl<'p> Compositions<'p> {
    pub fn among(peers: &'p Peers<'p>, budget: &'p Budget) -> Self {
        let mut all = Self { budget, definitions: HashMap::new(), by_kind: HashMap::new() };
        for definition in peers.all("CompositeResourceDefinition") {
            for names in ["names", "claimNames"] {
                let key = (definition.str_at(&["spec", "group"]), definition.str_at(&["spec", names, "kind"]));
                all.definitions.insert(key, definition);
            }
        }
        for composition in peers.all("Composition") {
            let Some(made_for) = composition.at(&["spec", "compositeTypeRef"]) else { continue };
            all.by_kind.entry((group(made_for), kind(made_for))).or_default().push(composition);
        }
        all
    }

    /// The objects that Crossplane makes for this one, and the place of their Composition, if it has just one.
    pub fn compose(&self, object: &Value) -> Option<(Vec<Value>, Span)> {
        let definition = self.definitions.get(&(group(object), kind(object))).copied();
        let composite_kind = definition.map_or(kind(object), |it| it.str_at(&["spec", "names", "kind"]));
        let candidates = self.by_kind.get(&(group(object), composite_kind))?;
        let composition = selected(candidates, object, definition)?;
        let schema =
            definition.and_then(|it| it.items_at(&["spec", "versions"]).last()?.at(&["schema", "openAPIV3Schema"]));
        if !schema.is_none_or(|schema| self.budget.spend_on(schema)) {
            return None;
        }
        let mut composite = schema.map_or_else(|| object.clone(), |schema| with_defaults(object, schema));
        if composite_kind != kind(object) {
            let own = |key| value_at(object, &["metadata", key]);
            let labels =
                [("crossplane.io/claim-name", &own("name")), ("crossplane.io/claim-namespace", &own("namespace"))];
            let metadata = [("name", &generated_name(object, object.span)), ("labels", &map(object.span, &labels))];
            composite = with(&composite, &["metadata"], &map(object.span, &metadata));
        }
        Some((Composer::new(composite, false, self.budget).compose(composition), composition.span))
    }
}

/// The Composition that a claim or a composite resource selects, if exactly one fits.
fn selected<'p>(candidates: &[&'p Value], object: &Value, definition: Option<&Value>) -> Option<&'p Value> {
    let choice = object.at(&["spec", "crossplane"]).or(object.get("spec")).cloned().unwrap_or_default();
    let labels = value_at(&choice, &["compositionSelector", "matchLabels"]);
    let of_definition = |key| definition?.at(&["spec", key]);
    let reference = of_definition("enforcedCompositionRef")
        .or(choice.get("compositionRef"))
        .or(of_definition("defaultCompositionRef").filter(|_| labels.is_null()));
    let mut fitting = candidates.iter().filter(|composition| {
        let has_label = |label: &Entry| composition.str_at(&["metadata", "labels", &label.key]) == label.value.str();
        reference.is_none_or(|it| it.str_at(&["name"]) == name(composition)) && labels.entries().iter().all(has_label)
    });
    fitting.next().copied().filter(|_| fitting.next().is_none())
}

/// What a Composition would make of a claim of which nothing is known.
pub fn for_any_claim(composition: &Value, budget: &Budget) -> Vec<Value> {
    let name = text_value(&symbol::fresh("<claim>", composition.span), composition.span);
    let composite = map(composition.span, &[("metadata", &map(composition.span, &[("name", &name)]))]);
    Composer::new(composite, true, budget).compose(composition)
}

/// One bare object of each type that the source of a Composition's functions spells out. That source is not run.
pub fn named_in_functions(composition: &Value) -> Vec<Value> {
    let mut objects = Vec::new();
    let mut seen = BTreeSet::new();
    for input in inputs(composition).filter(|input| input.get("resources").is_none()) {
        walk("", input, &mut |_, value| {
            let Some((source, pattern)) = value.text().zip(TYPE.as_ref()) else { return true };
            for (_, parts) in pattern.captures_iter(source).map(|found| found.extract()) {
                let [version, kind] = parts.map(|part| Value::from_text(source.part(part)));
                let name = text_value(&symbol::fresh("<name>", kind.span), kind.span);
                let metadata = map(kind.span, &[("name", &name)]);
                if seen.insert(parts.map(str::to_owned)) {
                    objects.push(map(kind.span, &[("apiVersion", &version), ("kind", &kind), ("metadata", &metadata)]));
                }
            }
            true
        });
    }
    objects
}

fn inputs(composition: &Value) -> impl Iterator<Item = &Value> {
    composition.items_at(&["spec", "pipeline"]).iter().filter_map(|step| step.get("input"))
}

fn generated_name(owner: &Value, place: Span) -> Value {
    text_value(&format!("{}-{}", name(owner), symbol::fresh("<suffix>", place)), place)
}

fn with_defaults(value: &Value, schema: &Value) -> Value {
    value_at(schema, &["properties"]).entries().iter().fold(value.clone(), |value, field| {
        match value.get(&field.key).or(field.value.get("default")).filter(|_| value.is_map()) {
            Some(own) => with(&value, &[&field.key], &with_defaults(own, &field.value)),
            None => value,
        }
    })
}

/// Runs the patches of one Composition for one composite resource.
struct Composer<'b> {
    composite: Value,
    /// The composite may have any field that it lacks.
    is_open: bool,
    /// What patches have put in the environment. An EnvironmentConfig may give any other key.
    environment: Value,
    budget: &'b Budget,
}

impl<'b> Composer<'b> {
    fn new(composite: Value, is_open: bool, budget: &'b Budget) -> Self {
        Self { environment: map(composite.span, &[]), composite, is_open, budget }
    }

    fn compose(mut self, composition: &Value) -> Vec<Value> {
        composition.get("spec").into_iter().chain(inputs(composition)).flat_map(|input| self.objects(input)).collect()
    }

    fn objects(&mut self, input: &Value) -> Vec<Value> {
        for patch in input.items_at(&["environment", "patches"]) {
            if !patch.str_at(&["type"]).contains("ToComposite")
                && let Some(environment) = self.patched(&self.environment, patch, &self.composite, self.is_open)
            {
                self.environment = environment;
            }
        }
        let mut objects = Vec::new();
        for resource in input.items_at(&["resources"]) {
            let Some(base) = resource.get("base") else { continue };
            let own_name = generated_name(&self.composite, resource.span);
            let base = merge_values(&map(base.span, &[("metadata", &map(base.span, &[("name", &own_name)]))]), base);
            let mut patches = resource.items_at(&["patches"]).iter().flat_map(|patch| with_sets_expanded(patch, input));
            objects.extend(patches.try_fold(base, |object, patch| self.apply(object, patch)));
            if !objects.last().is_none_or(|object| self.budget.spend_on(object)) {
                return Vec::new();
            }
        }
        objects
    }

    /// Returns `None` if the object is not created, because the claim lacks a field that the patch requires.
    fn apply(&mut self, object: Value, patch: &Value) -> Option<Value> {
        if !self.budget.spend(STEP) {
            return None;
        }
        let changed = match patch.str_at(&["type"]) {
            "" | "FromCompositeFieldPath" | "CombineFromComposite" => {
                self.patched(&object, patch, &self.composite, self.is_open)
            }
            "FromEnvironmentFieldPath" | "CombineFromEnvironment" => {
                self.patched(&object, patch, &self.environment, true)
            }
            "ToEnvironmentFieldPath" | "CombineToEnvironment" => {
                if let Some(environment) = self.patched(&self.environment, patch, &object, false) {
                    self.environment = environment;
                }
                return Some(object);
            }
            _ => return Some(object),
        };
        let is_required = patch.str_at(&["policy", "fromFieldPath"]) == "Required";
        if is_required { changed } else { changed.or(Some(object)) }
    }

    /// `target` with the patch applied, unless `source` lacks the field that it reads.
    fn patched(&self, target: &Value, patch: &Value, source: &Value, is_open: bool) -> Option<Value> {
        let value = patch_value(patch, source, is_open).filter(|value| self.budget.spend_on(value))?;
        let path = patch.get("toFieldPath").or(patch.get("fromFieldPath"))?;
        Some(edited(target, &split_indexed(path.str()), &|_| Some(value.clone())))
    }
}

/// The patches of the set that a patch names, or else the patch itself.
fn with_sets_expanded<'v>(patch: &'v Value, input: &'v Value) -> Vec<&'v Value> {
    let Some(name) = patch.get("patchSetName") else { return vec![patch] };
    let sets = input.items_at(&["patchSets"]).iter().filter(|set| set.str_at(&["name"]) == name.str());
    sets.flat_map(|set| set.items_at(&["patches"])).collect()
}

/// The value that a patch writes. With `is_open`, a field that `source` lacks is unknown rather than absent.
fn patch_value(patch: &Value, source: &Value, is_open: bool) -> Option<Value> {
    let unknown = |name: &str| text_value(&crate::symbol_for(name, &format!("${{{name}}}")), patch.span);
    let field = |reference: &Value| {
        let path = reference.str_at(&["fromFieldPath"]);
        let found = field_path::get(source, &split_indexed(path)).cloned();
        found.or_else(|| (is_open || path.starts_with("status.") || path == "metadata.uid").then(|| unknown(path)))
    };
    let formatted = |format: Option<&Text>, values: &[Value]| {
        let text = format.and_then(|format| printf(format, values));
        text.map(|text| Value::from_text(text).used_at(patch.span))
    };
    let opaque = || text_value(&symbol::fresh("<patched value>", patch.span), patch.span);
    let value = match patch.get("combine") {
        Some(combine) => {
            let values = combine.items_at(&["variables"]).iter().map(field).collect::<Option<Vec<_>>>()?;
            formatted(combine.text_at(&["string", "fmt"]), &values).unwrap_or_else(opaque)
        }
        None => field(patch)?,
    };
    let transformed = |value: Value, transform: &Value| match transform.str_at(&["type"]) {
        "string" => formatted(transform.text_at(&["string", "fmt"]), &[value]),
        "map" => transform.at(&["map", value.str()]).cloned(),
        "convert" => Some(value),
        _ => None,
    };
    Some(patch.items_at(&["transforms"]).iter().try_fold(value, transformed).unwrap_or_else(opaque))
}
