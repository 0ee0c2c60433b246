//! What the requests of one node class, bucket or zone are filled with.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rolefit_iam::KeyValue;
use rolefit_model::catalog::{COMMON_VALUES, Facts, Need, TagSet};
use rolefit_syntax::text::Text;
use rolefit_syntax::text::symbol::{self, Run};

use super::requests::TagKeys;
use super::uploads::Encryption;
use super::values::unknown;
use super::{FeatureState, Inputs, ResolvedValue};

/// The most names that one request is tried with. The lists of several values multiply.
pub const MOST_CHOICES: usize = 5000;

/// The values, features and tags of one of the objects for which requests repeat, or of the whole installation.
#[derive(Debug, Clone)]
pub struct RequestContext<'a> {
    pub values: Vec<ResolvedValue<'a>>,
    pub features: Vec<FeatureState<'a>>,
    /// For each of the catalog's tag sets.
    pub own_tags: Vec<Vec<(Text, Text)>>,
    /// What its uploads to S3 ask for, where the inputs show that.
    pub(super) encryption: Option<Encryption>,
    /// What the symbols in the policies stand for.
    pub bindings: Vec<(Text, Text)>,
    /// The needs whose `if` does not hold.
    pub(super) unmet: Rc<[*const Need]>,
    /// For each value, the text that requests are filled with.
    pub(super) settled: Vec<Text>,
    /// Most requests share a few sets of tags, which are spelled out once.
    pub(super) tag_keys: RefCell<Vec<TagKeys>>,
    /// The keys that IAM adds to every request, with their symbols bound.
    pub(super) ambient_keys: OnceCell<Vec<(Text, KeyValue)>>,
}

impl<'a> RequestContext<'a> {
    pub fn value(&self, id: &str) -> Option<&ResolvedValue<'a>> {
        self.values.iter().find(|value| value.id == id)
    }

    pub fn is_on(&self, feature: &str) -> bool {
        self.features.iter().any(|switch| switch.is_on && switch.feature.id == feature)
    }

    /// Makes every spelling of the partition, the account and the region stand for the chosen value.
    pub(super) fn settle(&mut self, facts: &Facts) {
        for (id, value) in COMMON_VALUES.iter().zip(&self.values) {
            let symbol = Text::from(unknown(id));
            self.bindings.retain(|(bound, _)| *bound != symbol);
            if *value.text() != symbol {
                self.bindings.push((symbol, value.text().clone()));
            }
        }
        let settle = |value: &ResolvedValue<'_>| {
            let fallback = facts
                .values
                .iter()
                .find(|spec| spec.id == value.id)
                .and_then(|spec| self.value(spec.fallback.as_ref()?));
            self.bind(fallback.filter(|_| *value.text() == unknown(value.id).as_str()).unwrap_or(value).text())
        };
        self.settled = self.values.iter().map(settle).collect();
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

/// The user's own tags for each of the catalog's tag sets.
pub(super) fn own_tags(view: &Inputs<'_, '_>) -> Vec<Vec<(Text, Text)>> {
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

/// The needs that wait for a setting which the inputs could show, and do not.
pub(super) fn unmet(view: &Inputs<'_, '_>) -> Rc<[*const Need]> {
    let is_unmet = |need: &&Need| {
        need.only_if
            .as_ref()
            .is_some_and(|query| view.installation.shows(&query.source) && view.query(query).is_empty())
    };
    view.facts.needs.iter().filter(is_unmet).map(std::ptr::from_ref).collect()
}
