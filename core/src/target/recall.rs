//! Most releases send the same requests. Within one call that counts releases, each is built and decided once.

use std::rc::Rc;

use rolefit_types::Decision;

use super::ambient::Ambient;
use super::requests::Filler;
use rolefit_iam::{Failure, KeyValue, Layer, Request};
use rolefit_model::catalog::Need;
use rolefit_syntax::text::Text;

/// How many of a need's earlier requests are searched, which keeps thousands of names from taking quadratic time.
const RECALLED: usize = 16;

pub type Tried = (Rc<Request>, Decision);

/// What has been tried under one role's policies.
#[derive(Debug, Clone, Default)]
pub struct Recall {
    fillings: Vec<Filling>,
    /// For each of the catalog's needs.
    tried: Vec<Vec<(Key, Tried)>>,
    pub explained: Vec<Explained>,
}

/// All that requests are filled with, but for the catalog's tags.
#[derive(Debug, Clone, PartialEq)]
struct Filling {
    cases_that_hold: Vec<bool>,
    settled: Vec<Text>,
    bindings: Vec<(Text, Text)>,
    own_tags: Vec<Vec<(Text, Text)>>,
    ambient: Vec<(Text, KeyValue)>,
}

/// A unit at a release, as far as its requests can tell.
#[derive(Debug, Clone)]
pub struct Setting {
    filling: usize,
    /// For each tag set, how each part of its tags' gates comes out.
    gates: Vec<Rc<[bool]>>,
}

#[derive(Debug, Clone, PartialEq)]
struct Key {
    filling: usize,
    gates: [Option<Rc<[bool]>>; 2],
    picks: Vec<(String, Text)>,
}

/// Why a request is not allowed.
#[derive(Debug, Clone)]
pub struct Explained {
    pub need: *const Need,
    pub request: Rc<Request>,
    pub bindings: Vec<(Text, Text)>,
    pub layer: Layer,
    /// Its place among the statements of all the policies.
    pub statement: Option<usize>,
    pub failures: Vec<Failure>,
}

impl Recall {
    fn setting(&mut self, Filler { unit, facts, release, .. }: &Filler<'_, '_>, ambient: &Ambient) -> Setting {
        let cases = facts.values.iter().flat_map(|value| &value.cases);
        let filling = Filling {
            cases_that_hold: cases.map(|case| case.releases.contains(*release)).collect(),
            settled: unit.settled.clone(),
            bindings: unit.bindings.clone(),
            own_tags: unit.own_tags.clone(),
            ambient: ambient.keys.clone(),
        };
        let known = self.fillings.iter().rposition(|known| *known == filling);
        self.fillings.extend(known.is_none().then_some(filling));
        let mut gates = Vec::new();
        for set in &facts.tag_sets {
            let mut parts = Vec::new();
            for tag in &set.tags {
                parts.push(tag.gate.releases.contains(*release));
                parts.extend(tag.gate.features.iter().map(|(id, _)| unit.is_on(id)));
            }
            gates.push(parts.into());
        }
        Setting { filling: known.unwrap_or(self.fillings.len() - 1), gates }
    }

    pub fn get_or_try(&mut self, filler: &Filler<'_, '_>, ambient: &Ambient, attempt: &dyn Fn() -> Tried) -> Tried {
        let Filler { unit, facts, need, .. } = filler;
        let setting = unit.setting.get_or_init(|| self.setting(filler, ambient));
        let gates = |set: &Option<String>| Some(setting.gates[filler.tag_set(set.as_deref())?.0].clone());
        let gates = [gates(&need.tags), gates(&need.resource_tags)];
        let picks = filler.picks.iter().map(|(id, text)| (String::from(*id), text.clone())).collect();
        let key = Key { filling: setting.filling, gates, picks };
        let index = (std::ptr::from_ref(*need).addr() - facts.needs.as_ptr().addr()) / size_of::<Need>();
        self.tried.resize_with(facts.needs.len(), Vec::new);
        if let Some((_, tried)) = self.tried[index].iter().rev().take(RECALLED).find(|(known, _)| *known == key) {
            return tried.clone();
        }
        let tried = attempt();
        self.tried[index].push((key, tried.clone()));
        tried
    }
}
