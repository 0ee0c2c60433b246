//! What the requests of one node class, bucket or zone are filled with.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rolefit_iam::KeyValue;
use rolefit_model::catalog::{COMMON_VALUES, Facts, Query, TagSet};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;
use rolefit_syntax::text::symbol::{self, Run};

use super::inputs::VisibleInputs;
use super::mentioned::Mentions;
use super::requests::TagKeys;
use super::uploads::{self, Encryption};
use super::values::{self, unknown};
use super::{FeatureState, ResolvedValue, features};

/// The values, features and tags of one of the objects for which requests repeat, or of the whole installation.
#[derive(Debug, Clone)]
pub struct RequestContext<'a> {
    pub values: Vec<ResolvedValue<'a>>,
    pub features: Vec<FeatureState<'a>>,
    /// The user's own tags, for each of the catalog's tag sets.
    pub own_tags: Vec<Vec<(Text, Text)>>,
    /// What the workload's uploads to S3 ask for, where the inputs show that.
    pub(super) encryption: Option<Encryption>,
    /// What the symbols in the policies stand for.
    pub bindings: Vec<(Text, Text)>,
    /// The indexes of the needs whose `if` does not hold.
    pub(super) ruled_out_needs: BTreeSet<usize>,
    /// For each value, the text that requests are filled with.
    pub(super) fill_texts: Vec<Text>,
    /// Most requests share a few sets of tags, which are spelled out once.
    pub(super) tag_keys: RefCell<Vec<TagKeys>>,
    /// The keys that IAM adds to every request, with their symbols bound.
    pub(super) ambient_keys: OnceCell<Vec<(Text, KeyValue)>>,
}

impl<'a> RequestContext<'a> {
    pub(super) fn new(inputs: &VisibleInputs<'_, 'a>, mentions: &Mentions<'a>) -> Self {
        let mut context = Self {
            values: values::resolve(inputs, mentions),
            features: features::resolve(inputs),
            own_tags: inputs.facts.tag_sets.iter().map(|set| own_tags(set, inputs)).collect(),
            encryption: uploads::encryption(inputs),
            bindings: Vec::new(),
            ruled_out_needs: ruled_out_needs(inputs),
            fill_texts: Vec::new(),
            tag_keys: RefCell::default(),
            ambient_keys: OnceCell::new(),
        };
        context.refresh(inputs.facts);
        context
    }

    /// A copy in which the value at `index` is another reading of `value`.
    pub(super) fn with_reading(&self, index: usize, value: &ResolvedValue<'a>, reading: usize, facts: &Facts) -> Self {
        let mut other = self.clone();
        if let Some(slot) = other.values.get_mut(index) {
            *slot = value.clone();
            slot.choose(reading, &mut other.bindings);
        }
        other.refresh(facts);
        other
    }

    pub fn value(&self, id: &str) -> Option<&ResolvedValue<'a>> {
        self.values.iter().find(|value| value.id == id)
    }

    pub fn feature(&self, id: &str) -> Option<&FeatureState<'a>> {
        self.features.iter().find(|state| state.feature.id == id)
    }

    pub fn is_on(&self, feature: &str) -> bool {
        self.feature(feature).is_some_and(|state| state.is_on)
    }

    /// Derives all that follows from the values.
    fn refresh(&mut self, facts: &Facts) {
        // Every spelling of the partition, the account and the region stands for the chosen value.
        for (id, value) in COMMON_VALUES.iter().zip(&self.values) {
            let symbol = Text::from(unknown(id));
            self.bindings.retain(|(bound, _)| *bound != symbol);
            if *value.text() != symbol {
                self.bindings.push((symbol, value.text().clone()));
            }
        }
        let fill_text = |value: &ResolvedValue<'_>| {
            let spec = facts.values.iter().find(|spec| spec.id == value.id);
            let fallback = spec.and_then(|spec| self.value(spec.fallback.as_ref()?));
            self.bind(fallback.filter(|_| *value.text() == unknown(value.id).as_str()).unwrap_or(value).text())
        };
        self.fill_texts = self.values.iter().map(fill_text).collect();
        self.tag_keys.take();
        self.ambient_keys.take();
    }

    /// The text with each bound symbol replaced.
    pub fn bind(&self, text: &Text) -> Text {
        let is_bound = |run| self.bindings.iter().any(|(symbol, _)| run == Run::Symbol(symbol));
        if self.bindings.is_empty() || !symbol::occurs_in(text) || !symbol::runs(text).any(is_bound) {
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

fn own_tags(set: &TagSet, inputs: &VisibleInputs<'_, '_>) -> Vec<(Text, Text)> {
    set.from.iter().flat_map(|query| inputs.query(query)).flat_map(|setting| tags_in(&setting, set)).collect()
}

/// Reads one `key` and `value`, a map, or tags that are written in a string.
fn tags_in(setting: &Value, set: &TagSet) -> Vec<(Text, Text)> {
    if let (Some(key), Some(value)) = (setting.text_at(&["key"]), setting.text_at(&["value"])) {
        return vec![(key.clone(), value.clone())];
    }
    if let Some(text) = setting.text().filter(|text| !text.is_symbol()) {
        return tags_in_text(text);
    }
    let tags = setting.entries().iter().map(|entry| {
        // A selector's `*` admits any value.
        let value = entry.value.as_str().filter(|value| *value != "*" || !set.is_open);
        (entry.key.clone(), value.map_or_else(|| unknown("value").into(), Text::from))
    });
    tags.collect()
}

/// Reads `{"a": "1", "b": "2"}`, `a=1,b=2`, `a=1 b=2` or `a:1,b:2`.
fn tags_in_text(text: &Text) -> Vec<(Text, Text)> {
    if text.trim_start().starts_with('{') {
        // In a JSON map of strings, every other run between quotes is a key or a value.
        let mut strings = text.split('"').skip(1).step_by(2).map(|string| text.part(string));
        return std::iter::from_fn(|| strings.next().zip(strings.next())).collect();
    }
    // The value of a lone tag may hold a space.
    let separators = if text.matches('=').count() == 1 { &[','][..] } else { &[',', ' '] };
    let pairs = text.split(separators).filter_map(|pair| pair.split_once('=').or_else(|| pair.rsplit_once(':')));
    pairs.map(|(key, value)| (text.part(key.trim()), text.part(value))).collect()
}

/// The needs that wait for a setting which the inputs could show, and do not.
fn ruled_out_needs(inputs: &VisibleInputs<'_, '_>) -> BTreeSet<usize> {
    let is_unset = |query: &Query| inputs.installation.shows(&query.source) && inputs.query(query).is_empty();
    let needs = inputs.facts.needs.iter().enumerate();
    needs.filter(|(_, need)| need.only_if.as_ref().is_some_and(is_unset)).map(|(index, _)| index).collect()
}
