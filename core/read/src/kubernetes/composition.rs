//! What a Crossplane Composition makes of a claim or a composite resource, as far as its patches are plain.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::manifest::{group, kind, name};
use super::patch::{child, edited, field_steps};
use super::peers::Peers;
use super::template::printf;
use super::tree::{made, map, merge_values, part, walk, with};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, symbol};

/// An object's type in a function's source, as Go templates, KCL and Python write it.
static TYPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"apiVersion"?\s*[:=]\s*"?([\w.-]+/\w+)"?,?\s+"?kind"?\s*[:=]\s*"?([A-Z]\w*)"#).ok());

/// The Compositions and definitions of a cluster, by the group and the kind that each is for.
#[derive(Default)]
pub struct Compositions<'p> {
    definitions: HashMap<(&'p str, &'p str), &'p Value>,
    by_kind: HashMap<(&'p str, &'p str), Vec<&'p Value>>,
}

impl<'p> Compositions<'p> {
    pub fn among(peers: &'p Peers<'p>) -> Self {
        let mut all = Self::default();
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
        let choice = object.at(&["spec", "crossplane"]).or(object.get("spec")).cloned().unwrap_or_default();
        let named =
            definition.and_then(|it| it.at(&["spec", "enforcedCompositionRef"])).or(choice.get("compositionRef"));
        let labels = part(&choice, &["compositionSelector", "matchLabels"]);
        let default = definition.and_then(|it| it.at(&["spec", "defaultCompositionRef"])).filter(|_| labels.is_null());
        let is_chosen = |composition: &&&Value| {
            named.or(default).is_none_or(|named| named.str_at(&["name"]) == name(composition))
                && labels
                    .entries()
                    .iter()
                    .all(|it| composition.str_at(&["metadata", "labels", &it.key]) == it.value.str())
        };
        let mut chosen = self.by_kind.get(&(group(object), composite_kind))?.iter().filter(is_chosen);
        let composition = chosen.next().filter(|_| chosen.next().is_none())?;

        let schema =
            definition.and_then(|it| it.items_at(&["spec", "versions"]).last()?.at(&["schema", "openAPIV3Schema"]));
        let mut composite = schema.map_or_else(|| object.clone(), |schema| with_defaults(object, schema));
        if composite_kind != kind(object) {
            let own = |key| part(object, &["metadata", key]);
            let labels =
                [("crossplane.io/claim-name", &own("name")), ("crossplane.io/claim-namespace", &own("namespace"))];
            let metadata = [("name", &generated_name(object, object.span)), ("labels", &map(object.span, &labels))];
            composite = with(&composite, &["metadata"], &map(object.span, &metadata));
        }
        Some((Composer::new(composite, false).compose(composition), composition.span))
    }
}

/// What a Composition would make of a claim of which nothing is known.
pub fn for_any_claim(composition: &Value) -> Vec<Value> {
    let name = made(&symbol::fresh("<claim>", composition.span), composition.span);
    let composite = map(composition.span, &[("metadata", &map(composition.span, &[("name", &name)]))]);
    Composer::new(composite, true).compose(composition)
}

/// One bare object of each type that the source of a Composition's functions spells out. That source is not run.
pub fn named_in_functions(composition: &Value) -> Vec<Value> {
    let (mut objects, mut seen) = (Vec::new(), BTreeSet::new());
    for input in inputs(composition).filter(|input| input.get("resources").is_none()) {
        walk("", input, &mut |_, value| {
            let Some((source, pattern)) = value.text().zip(TYPE.as_ref()) else { return true };
            for (_, parts) in pattern.captures_iter(source).map(|found| found.extract()) {
                let [version, kind] = parts.map(|part| Value::from_text(source.part(part)));
                let name = made(&symbol::fresh("<name>", kind.span), kind.span);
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
    made(&format!("{}-{}", name(owner), symbol::fresh("<suffix>", place)), place)
}

fn with_defaults(value: &Value, schema: &Value) -> Value {
    part(schema, &["properties"]).entries().iter().fold(value.clone(), |value, field| {
        match value.get(&field.key).or(field.value.get("default")).filter(|_| value.is_map()) {
            Some(own) => with(&value, &[&field.key], &with_defaults(own, &field.value)),
            None => value,
        }
    })
}

struct Composer {
    composite: Value,
    /// The composite may have any field that it lacks.
    is_open: bool,
    /// What patches have put there. An EnvironmentConfig may give any other key.
    environment: Value,
}

impl Composer {
    fn new(composite: Value, is_open: bool) -> Self {
        Self { environment: map(composite.span, &[]), composite, is_open }
    }

    fn compose(mut self, composition: &Value) -> Vec<Value> {
        composition.get("spec").into_iter().chain(inputs(composition)).flat_map(|input| self.objects(input)).collect()
    }

    fn objects(&mut self, input: &Value) -> Vec<Value> {
        let mut objects = Vec::new();
        for patch in input
            .items_at(&["environment", "patches"])
            .iter()
            .filter(|it| !it.str_at(&["type"]).contains("ToComposite"))
        {
            self.environment =
                patched(&self.environment, patch, &self.composite, self.is_open).unwrap_or(self.environment.clone());
        }
        for resource in input.items_at(&["resources"]) {
            let Some(base) = resource.get("base") else { continue };
            let own_name = generated_name(&self.composite, resource.span);
            let base = merge_values(&map(base.span, &[("metadata", &map(base.span, &[("name", &own_name)]))]), base);
            let in_set = |patch: &Value| {
                let sets = input.items_at(&["patchSets"]).iter();
                sets.filter(|set| set.str_at(&["name"]) == patch.str_at(&["patchSetName"]))
                    .flat_map(|set| set.items_at(&["patches"]))
                    .cloned()
                    .collect()
            };
            let expanded =
                |patch: &Value| if patch.get("patchSetName").is_some() { in_set(patch) } else { vec![patch.clone()] };
            let mut patches = resource.items_at(&["patches"]).iter().flat_map(expanded);
            objects.extend(patches.try_fold(base, |object, patch| self.apply(object, &patch)));
        }
        objects
    }

    /// Nothing where the claim lacks a field that the patch requires, so that the object is not made.
    fn apply(&mut self, object: Value, patch: &Value) -> Option<Value> {
        let changed = match patch.str_at(&["type"]) {
            "" | "FromCompositeFieldPath" | "CombineFromComposite" => {
                patched(&object, patch, &self.composite, self.is_open)
            }
            "FromEnvironmentFieldPath" | "CombineFromEnvironment" => patched(&object, patch, &self.environment, true),
            "ToEnvironmentFieldPath" | "CombineToEnvironment" => {
                self.environment =
                    patched(&self.environment, patch, &object, false).unwrap_or(self.environment.clone());
                return Some(object);
            }
            _ => return Some(object),
        };
        changed.or((patch.str_at(&["policy", "fromFieldPath"]) != "Required").then_some(object))
    }
}

/// `a.b[c.d][0]` as its steps.
fn steps(path: &str) -> Vec<String> {
    field_steps(&path.replace('[', ".[").replace("..[", ".[").replace(['"', '\''], ""))
}

/// `target` with the patch applied, unless `source` lacks its field. With `is_open`, what it lacks is unknown instead.
fn patched(target: &Value, patch: &Value, source: &Value, is_open: bool) -> Option<Value> {
    let unknown = |name: &str| made(&crate::symbol_for(name, &format!("${{{name}}}")), patch.span);
    let field = |reference: &Value| {
        let path = reference.str_at(&["fromFieldPath"]);
        let found = steps(path).iter().try_fold(source, |value, step| child(value, step)).cloned();
        found.or_else(|| (is_open || path.starts_with("status.") || path == "metadata.uid").then(|| unknown(path)))
    };
    let formatted = |format: Option<&Text>, values: &[Value]| {
        let text = format.and_then(|format| printf(format, values));
        text.map(|text| Value::from_text(text).used_at(patch.span))
    };
    let opaque = || made(&symbol::fresh("<patched value>", patch.span), patch.span);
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
    let value = patch.items_at(&["transforms"]).iter().try_fold(value, transformed).unwrap_or_else(opaque);
    let to = patch.get("toFieldPath").or(patch.get("fromFieldPath"))?;
    Some(edited(target, &steps(to.str()), false, &|_| Some(value.clone())))
}
