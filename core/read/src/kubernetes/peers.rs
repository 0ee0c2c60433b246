//! Finds the object that another one refers to.

use std::collections::BTreeMap;

use super::manifest::{kind, name, namespace};
use super::tree::entries_at;
use rolefit_syntax::Value;

/// Objects that are deployed together.
#[derive(Default)]
pub struct Peers<'a> {
    /// By `Kind/name`, and by `Kind/` alone.
    objects: BTreeMap<String, Vec<Value>>,
    /// Asked where these have no answer: the files beside a loose one.
    neighbours: Option<&'a Peers<'a>>,
}

impl<'a> Peers<'a> {
    pub fn beside(neighbours: Option<&'a Peers<'a>>) -> Self {
        Self { neighbours, ..Self::default() }
    }

    pub fn add(&mut self, object: &Value) {
        for name in [name(object), ""] {
            self.objects.entry(format!("{}/{name}", kind(object))).or_default().push(object.clone());
        }
    }

    fn find(&self, key: &str, fits: &dyn Fn(&Value) -> bool) -> Vec<&Value> {
        let listed = self.objects.get(key).into_iter().flatten();
        let found: Vec<_> = listed.filter(|object| fits(object)).collect();
        match self.neighbours {
            // Of several neighbours, none is known to be the one that is deployed.
            Some(neighbours) if found.is_empty() => {
                Some(neighbours.find(key, fits)).filter(|found| found.len() == 1).unwrap_or_default()
            }
            _ => found,
        }
    }

    /// The object of this kind and name. A namespace that either side leaves out fits any.
    pub fn named(&self, kind: &str, name: &str, within: &str) -> Option<&Value> {
        let fits = |object: &Value| within.is_empty() || ["", within].contains(&namespace(object));
        self.find(&format!("{kind}/{name}"), &fits).pop().filter(|_| !name.is_empty())
    }

    /// The one object of this kind that has a selector's `matchLabels`.
    pub fn selected(&self, kind: &str, selector: &Value) -> Option<&Value> {
        let labels = entries_at(selector, &["matchLabels"]);
        let fits = |object: &Value| {
            labels.iter().all(|label| object.str_at(&["metadata", "labels", &label.key]) == label.value.str())
        };
        let mut found = self.find(&format!("{kind}/"), &fits);
        found.pop().filter(|_| found.is_empty())
    }

    /// The objects of this kind, or else those in the files beside.
    pub fn all(&self, kind: &str) -> &[Value] {
        let own = self.objects.get(&format!("{kind}/")).map(Vec::as_slice);
        own.or_else(|| Some(self.neighbours?.all(kind))).unwrap_or_default()
    }

    pub fn has(&self, kind: &str) -> bool {
        self.objects.contains_key(&format!("{kind}/")) || self.neighbours.is_some_and(|neighbours| neighbours.has(kind))
    }
}
