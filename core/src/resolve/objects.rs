//! Which Kubernetes objects refer to which, and so whose requests each store or node class sends.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_model::{NameIndex, Object};
use rolefit_syntax::Value;

use super::Installation;

/// Some objects of one inventory. Its copies, one for each of a controller's roles, share what they start with.
#[derive(Debug, Clone, Default)]
pub struct ObjectSet {
    first: Rc<BTreeSet<*const Object>>,
    removed: BTreeSet<*const Object>,
}

impl ObjectSet {
    pub fn contains(&self, object: &Object) -> bool {
        let address = std::ptr::from_ref(object);
        self.first.contains(&address) && !self.removed.contains(&address)
    }

    pub fn remove(&mut self, object: &Object) {
        self.removed.insert(std::ptr::from_ref(object));
    }
}

impl<'a> FromIterator<&'a Object> for ObjectSet {
    fn from_iter<I: IntoIterator<Item = &'a Object>>(objects: I) -> Self {
        Self { first: Rc::new(objects.into_iter().map(std::ptr::from_ref).collect()), removed: BTreeSet::new() }
    }
}

/// An entry such as `secretStoreRef` or `nodeClassRef`.
pub struct Reference<'a> {
    /// The last word of the kind that its key speaks of.
    pub suffix: &'a str,
    pub name: &'a str,
    pub kind: Option<&'a str>,
}

/// The last word of a name in camel case, which a kind shares with the keys that refer to it.
pub fn kind_suffix(kind: &str) -> String {
    last_word(kind).to_ascii_lowercase()
}

fn last_word(name: &str) -> &str {
    name.rfind(|it: char| it.is_ascii_uppercase()).and_then(|start| name.get(start..)).unwrap_or(name)
}

/// The references in an object's spec, through maps alone.
pub fn references(object: &Object) -> Vec<Reference<'_>> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(object.value.get("spec")));
    while let Some(map) = pending.pop() {
        for entry in map.entries() {
            let Some(subject) = entry.key.strip_suffix("Ref").or(entry.key.strip_suffix("Refs")) else {
                pending.push(&entry.value);
                continue;
            };
            for item in entry.value.items() {
                let kind = item.get("kind").map(Value::str);
                found.extend(item.text_at(&["name"]).map(|name| Reference { suffix: last_word(subject), name, kind }));
            }
        }
    }
    found
}

/// For each object that requests repeat for, what it sees: itself, what refers to it, and what refers to none of its like.
pub fn visible_to_each<'a>(installation: &Installation<'a>, hidden: &ObjectSet) -> Vec<Vec<&'a Object>> {
    let facts = installation.controller.facts();
    let reads = |kind: &str, group: &str| facts.queries().iter().any(|query| query.source.matches_kind(kind, group));
    let is_of_kind = |object: &&Object| facts.each.iter().any(|query| query.source.matches(object));
    let is_unit =
        |object: &Object| facts.each.iter().any(|it| it.source.matches(object) && it.test.holds(&object.value));
    let shown = installation.objects_of_kinds(&reads).into_iter().filter(|object| !hidden.contains(object));
    let (mut units, others): (Vec<_>, Vec<_>) = shown.partition(is_of_kind);
    units.retain(|object| is_unit(object));
    // Where only some objects of a kind count, one that refers to any other sends nothing.
    let is_picky =
        |kind: &str| facts.each.iter().any(|it| !it.test.path().is_empty() && it.source.matches_kind(kind, ""));
    let is_anothers = |object: &Object| {
        let is_unit_of = |it: &Reference<'_>| units.iter().any(|unit| unit.name().is_some_and(|name| name == it.name));
        references(object).iter().any(|it| it.kind.is_some_and(is_picky) && !is_unit_of(it))
    };
    let others: Vec<_> = others.into_iter().filter(|object| !is_anothers(object)).collect();
    if units.len() < 2 {
        return vec![[units, others].concat()];
    }

    let mut by_name = NameIndex::default();
    for (index, unit) in units.iter().enumerate() {
        by_name.add(unit.name().map_or("", |name| name), home(unit), index);
    }
    let (mut own, mut common) = (BTreeMap::<usize, Vec<&Object>>::new(), Vec::new());
    for object in others {
        let mut meant = BTreeSet::new();
        for reference in references(object) {
            let namesakes = by_name.get(reference.name, object.namespace().map(|it| it.as_str())).into_iter();
            meant.extend(namesakes.filter(|at| units.get(*at).is_some_and(|unit| may_mean(&reference, object, unit))));
        }
        common.extend(meant.is_empty().then_some(object));
        meant.into_iter().for_each(|index| own.entry(index).or_default().push(object));
    }
    let with = |(index, unit)| [&[unit][..], &own.remove(&index).unwrap_or_default(), &common].concat();
    units.into_iter().enumerate().map(with).collect()
}

/// The only namespace from which it can be referred to.
fn home(object: &Object) -> Option<&str> {
    Some(object.namespace().filter(|_| !object.kind().starts_with("Cluster"))?)
}

fn may_mean(reference: &Reference<'_>, referrer: &Object, object: &Object) -> bool {
    let may_be = |one: &str, other: &str| equals(one, other) != Truth::False;
    let namespaces = referrer.namespace().zip(home(object));
    object.name().map_or("", |name| name) == reference.name
        && reference.kind.is_none_or(|kind| may_be(kind, object.kind()))
        && namespaces.is_none_or(|(one, other)| may_be(one, other))
}
