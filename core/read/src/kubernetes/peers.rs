//! Finds the object that another one refers to.

use std::collections::BTreeMap;

use rolefit_syntax::Value;

use super::manifest::{kind, name, namespace};
use crate::tree::entries_at;

/// Objects that are deployed together.
#[derive(Default)]
pub struct Peers<'a> {
    by_kind: BTreeMap<String, Vec<Value>>,
    /// By `Kind/name`.
    by_name: BTreeMap<String, Vec<Value>>,
    /// The objects in the files beside a loose one, which are searched if these have no match.
    neighbours: Option<&'a Peers<'a>>,
}

impl<'a> Peers<'a> {
    pub fn beside(neighbours: Option<&'a Peers<'a>>) -> Self {
        Self { neighbours, ..Self::default() }
    }

    pub fn add(&mut self, object: &Value) {
        self.by_kind.entry(kind(object).to_owned()).or_default().push(object.clone());
        self.by_name.entry(format!("{}/{}", kind(object), name(object))).or_default().push(object.clone());
    }

    fn find(&self, kind: &str, name: Option<&str>, fits: &dyn Fn(&Value) -> bool) -> Vec<&Value> {
        let listed = match name {
            Some(name) => self.by_name.get(&format!("{kind}/{name}")),
            None => self.by_kind.get(kind),
        };
        let found: Vec<_> = listed.into_iter().flatten().filter(|object| fits(object)).collect();
        match self.neighbours {
            // If several neighbours match, it is not known which one is deployed.
            Some(neighbours) if found.is_empty() => {
                Some(neighbours.find(kind, name, fits)).filter(|found| found.len() == 1).unwrap_or_default()
            }
            _ => found,
        }
    }

    /// The object of this kind and name. A namespace that either side leaves out fits any.
    pub fn named(&self, kind: &str, name: &str, within: &str) -> Option<&Value> {
        let fits = |object: &Value| within.is_empty() || ["", within].contains(&namespace(object));
        self.find(kind, Some(name), &fits).pop().filter(|_| !name.is_empty())
    }

    /// The one object of this kind that has a selector's `matchLabels`.
    pub fn selected(&self, kind: &str, selector: &Value) -> Option<&Value> {
        let labels = entries_at(selector, &["matchLabels"]);
        let fits = |object: &Value| {
            labels.iter().all(|label| object.str_at(&["metadata", "labels", &label.key]) == label.value.str())
        };
        let mut found = self.find(kind, None, &fits);
        found.pop().filter(|_| found.is_empty())
    }

    /// The objects of this kind, or else those in the files beside.
    pub fn all(&self, kind: &str) -> &[Value] {
        let own = self.by_kind.get(kind).map(Vec::as_slice);
        own.or_else(|| Some(self.neighbours?.all(kind))).unwrap_or_default()
    }
}
