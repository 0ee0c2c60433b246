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
    shared: Rc<BTreeSet<*const Object>>,
    removed: BTreeSet<*const Object>,
}

impl ObjectSet {
    pub fn contains(&self, object: &Object) -> bool {
        let address = std::ptr::from_ref(object);
        self.shared.contains(&address) && !self.removed.contains(&address)
    }

    pub fn remove(&mut self, object: &Object) {
        self.removed.insert(std::ptr::from_ref(object));
    }
}

impl<'a> FromIterator<&'a Object> for ObjectSet {
    fn from_iter<I: IntoIterator<Item = &'a Object>>(objects: I) -> Self {
        Self { shared: Rc::new(objects.into_iter().map(std::ptr::from_ref).collect()), removed: BTreeSet::new() }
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
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(object.value.get("spec"));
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

/// Requests repeat for each subject, such as a node class or a store. Each gets a list of the objects that it sees:
/// itself, the objects that refer to it, and those that refer to no subject.
pub fn visible_to_each<'a>(installation: &Installation<'a>, hidden: &ObjectSet) -> Vec<Vec<&'a Object>> {
    let facts = installation.controller.facts();
    let is_read = |kind: &str, group: &str| facts.queries().iter().any(|query| query.source.matches_kind(kind, group));
    let shown = installation.objects_of_kinds(&is_read).into_iter().filter(|object| !hidden.contains(object));
    let (mut subjects, mut others): (Vec<_>, Vec<_>) =
        shown.partition(|object| facts.each.iter().any(|query| query.source.matches(object)));
    subjects.retain(|it| facts.each.iter().any(|query| query.source.matches(it) && query.test.holds(&it.value)));

    // Where only some objects of a kind are subjects, an object that refers to any other sends nothing.
    let has_test =
        |kind: &str| facts.each.iter().any(|it| !it.test.path().is_empty() && it.source.matches_kind(kind, ""));
    let names: BTreeSet<_> = subjects.iter().filter_map(|subject| Some(subject.name()?.as_str())).collect();
    others
        .retain(|object| references(object).iter().all(|it| !it.kind.is_some_and(has_test) || names.contains(it.name)));

    if subjects.len() < 2 { vec![[subjects, others].concat()] } else { distribute(&subjects, others) }
}

fn distribute<'a>(subjects: &[&'a Object], others: Vec<&'a Object>) -> Vec<Vec<&'a Object>> {
    let mut by_name = NameIndex::default();
    for (index, subject) in subjects.iter().enumerate() {
        by_name.add(subject.name().map_or("", |name| name), home_namespace(subject), index);
    }
    let mut referrers = BTreeMap::<usize, Vec<&Object>>::new();
    let mut common = Vec::new();
    for object in others {
        let mut meant = BTreeSet::new();
        for reference in references(object) {
            let named = by_name.get(reference.name, object.namespace().map(|it| it.as_str())).into_iter();
            meant.extend(named.filter(|at| subjects.get(*at).is_some_and(|it| may_mean(&reference, object, it))));
        }
        if meant.is_empty() {
            common.push(object);
        }
        for index in meant {
            referrers.entry(index).or_default().push(object);
        }
    }
    let visible = |(index, subject)| [&[subject][..], &referrers.remove(&index).unwrap_or_default(), &common].concat();
    subjects.iter().copied().enumerate().map(visible).collect()
}

/// The only namespace from which an object can be referred to. A cluster-wide one has none.
fn home_namespace(object: &Object) -> Option<&str> {
    Some(object.namespace().filter(|_| !object.kind().starts_with("Cluster"))?)
}

fn may_mean(reference: &Reference<'_>, referrer: &Object, object: &Object) -> bool {
    let may_be = |one: &str, other: &str| equals(one, other) != Truth::False;
    let namespaces = referrer.namespace().zip(home_namespace(object));
    object.name().map_or("", |name| name) == reference.name
        && reference.kind.is_none_or(|kind| may_be(kind, object.kind()))
        && namespaces.is_none_or(|(one, other)| may_be(one, other))
}
