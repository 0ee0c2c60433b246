//! What the requests of one node class, bucket or zone are filled with.

use std::cell::{OnceCell, RefCell};

use super::plan::View;
use super::query::without;
use super::recall::Setting;
use super::requests::TagKeys;
use super::values::{COMMON, unknown};
use super::{Resolved, Switch};
use rolefit_model::catalog::{Facts, TagSet};
use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;
use rolefit_syntax::text::symbol::{self, Run};

/// The most node classes or stores that are checked, and the most names that one of a unit's requests is tried with.
/// Each looks at all the others, so the time would grow with their square.
pub const MOST_UNITS: usize = 100;
pub const MOST_PICKS: usize = 500;

/// The values, features and tags of one of the objects for which requests repeat, or of the whole installation.
#[derive(Debug, Clone)]
pub struct Unit<'a> {
    pub values: Vec<Resolved<'a>>,
    pub switches: Vec<Switch<'a>>,
    /// For each of the catalog's tag sets.
    pub own_tags: Vec<Vec<(Text, Text)>>,
    /// What the symbols in the policies stand for.
    pub bindings: Vec<(Text, Text)>,
    /// For each value, the text that requests are filled with.
    pub(super) settled: Vec<Text>,
    /// Most requests share a few sets of tags, which are spelled out once.
    pub(super) tag_keys: RefCell<Vec<TagKeys>>,
    pub(super) setting: OnceCell<Setting>,
}

impl<'a> Unit<'a> {
    pub fn value(&self, id: &str) -> Option<&Resolved<'a>> {
        self.values.iter().find(|value| value.id == id)
    }

    pub fn is_on(&self, feature: &str) -> bool {
        self.switches.iter().any(|switch| switch.is_on && switch.feature.id == feature)
    }

    /// Makes every spelling of the partition, the account and the region stand for the chosen value.
    pub(super) fn settle(&mut self, facts: &Facts) {
        for (id, value) in COMMON.iter().zip(&self.values) {
            let symbol = Text::from(unknown(id));
            self.bindings.retain(|(bound, _)| *bound != symbol);
            if value.texts[0] != symbol {
                self.bindings.push((symbol, value.texts[0].clone()));
            }
        }
        let settle = |value: &Resolved<'_>| {
            let fallback = facts
                .values
                .iter()
                .find(|spec| spec.id == value.id)
                .and_then(|spec| self.value(spec.fallback.as_ref()?));
            self.bind(&fallback.filter(|_| value.texts[0] == unknown(value.id).as_str()).unwrap_or(value).texts[0])
        };
        self.settled = self.values.iter().map(settle).collect();
        self.tag_keys.take();
        self.setting.take();
    }

    /// The text with each bound symbol replaced.
    pub fn bind(&self, text: &Text) -> Text {
        if self.bindings.is_empty() || !symbol::occurs_in(text) {
            return text.clone();
        }
        let mut bound = text.clone();
        for (symbol, value) in &self.bindings {
            if bound == *symbol {
                bound = value.as_str().into();
            } else if bound.len() > symbol.len() && symbol::runs(&bound).any(|run| run == Run::Symbol(symbol)) {
                bound = bound.replace(symbol.as_str(), value).into();
            }
        }
        bound
    }
}

/// The user's own tags for each of the catalog's tag sets.
pub(super) fn own_tags(view: &View<'_, '_>) -> Vec<Vec<(Text, Text)>> {
    let of_set = |set: &TagSet| {
        let mut tags = Vec::new();
        for found in set.from.iter().flat_map(|query| view.query(query)) {
            if let (Some(key), Some(value)) = (found.text_at(&["key"]), found.text_at(&["value"])) {
                tags.push((key.clone(), value.clone()));
                continue;
            }
            for entry in found.entries() {
                // A selector's `*` admits any value.
                let value = entry.value.as_str().filter(|value| *value != "*" || !set.is_open);
                tags.push((entry.key.clone(), value.map_or_else(|| unknown("value").into(), Text::from)));
            }
            let Some(list) = found.text().filter(|list| !list.is_symbol()) else { continue };
            if list.trim_start().starts_with('{') {
                // In a JSON map of strings, every other run between quotes is a key or a value.
                let mut strings = list.split('"').skip(1).step_by(2).map(|string| list.part(string));
                tags.extend(std::iter::from_fn(|| strings.next().zip(strings.next())));
                continue;
            }
            let separator = if list.matches('=').count() == 1 { &[','][..] } else { &[',', ' '] };
            let pairs = list.split(separator).filter_map(|pair| pair.split_once('=').or_else(|| pair.rsplit_once(':')));
            tags.extend(pairs.map(|(key, value)| (list.part(key.trim()), list.part(value))));
        }
        tags
    };
    view.facts.tag_sets.iter().map(of_set).collect()
}

/// For each object that requests repeat for, the objects that it does not see: its siblings, and those that refer to one.
pub(super) fn hidden_for_each<'a>(
    inventory: &'a Inventory,
    facts: &Facts,
    hidden: &[&'a Object],
) -> Vec<Vec<&'a Object>> {
    let is_of_kind = |object: &&Object| facts.each.iter().any(|query| query.source.holds(object));
    let is_unit =
        |object: &&Object| facts.each.iter().any(|query| query.source.holds(object) && query.test.holds(&object.value));
    let (units, mut hidden_from_all): (Vec<_>, Vec<_>) =
        without(&inventory.objects, hidden).filter(is_of_kind).partition(is_unit);
    hidden_from_all.extend(hidden);
    if units.len() < 2 {
        return vec![hidden_from_all];
    }
    let is_unit_name = |name: &&Text| units.iter().any(|unit| unit.name() == Some(name));
    let referrers: Vec<_> = inventory
        .objects
        .iter()
        .filter_map(|object| Some((object, reference_in(object.value.get("spec")?, 3).filter(is_unit_name)?)))
        .collect();
    let hidden_for = |unit: &&'a Object| {
        let siblings = units.iter().copied().filter(|other| !std::ptr::eq(*other, *unit));
        let theirs = referrers.iter().filter(|(_, name)| Some(*name) != unit.name()).map(|(object, _)| *object);
        siblings.chain(theirs).chain(hidden_from_all.iter().copied()).collect()
    };
    units.iter().take(MOST_UNITS + 1).map(hidden_for).collect()
}

/// The name in the first `…Ref`, or in a `…Refs` of one, within `depth` levels of maps.
fn reference_in(spec: &Value, depth: usize) -> Option<&Text> {
    spec.entries().iter().find_map(|entry| match entry.value.items() {
        [only] if entry.key.ends_with("Ref") || entry.key.ends_with("Refs") => only.text_at(&["name"]),
        _ => reference_in(&entry.value, depth.checked_sub(1)?),
    })
}
