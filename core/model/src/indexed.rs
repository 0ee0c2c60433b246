//! Lists that find their items by name, so that a lookup for each of many workloads does not read all the others.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use rolefit_syntax::text::symbol;

/// An index costs about as much as this many searches, and a reader may change its list between any two.
const SEARCHES_BEFORE_INDEX: usize = 16;

/// Positions by name, whatever its case, and by namespace. A namespace that is left out or unknown may be any.
#[derive(Debug, Default)]
pub struct NameIndex(HashMap<String, HashMap<String, Vec<usize>>>);

fn known(namespace: Option<&str>) -> &str {
    namespace.filter(|namespace| !symbol::occurs_in(namespace)).unwrap_or_default()
}

impl NameIndex {
    pub fn add(&mut self, name: &str, namespace: Option<&str>, position: usize) {
        let by_namespace = self.0.entry(name.to_ascii_lowercase()).or_default();
        by_namespace.entry(known(namespace).to_owned()).or_default().push(position);
    }

    /// The positions that may be meant, in order.
    pub fn get(&self, name: &str, namespace: Option<&str>) -> Vec<usize> {
        let Some(by_namespace) = self.0.get(&name.to_ascii_lowercase()) else { return Vec::new() };
        let mut positions: Vec<usize> = match known(namespace) {
            "" => by_namespace.values().flatten().copied().collect(),
            namespace => [namespace, ""].iter().filter_map(|it| by_namespace.get(*it)).flatten().copied().collect(),
        };
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

pub trait Named {
    /// Calls `add` with each name and namespace that the item is looked up by.
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>));
}

/// A `Vec` with an index, which any change discards.
#[derive(Debug)]
pub struct Indexed<T> {
    items: Vec<T>,
    searches: Cell<usize>,
    index: OnceCell<NameIndex>,
}

impl<T: Named> Indexed<T> {
    /// Every item that may have this name, in order. The result may include others, so the caller must filter it.
    pub fn candidates(&self, name: &str, namespace: Option<&str>) -> Vec<&T> {
        self.searches.set(self.searches.get().saturating_add(1));
        if self.items.len().min(self.searches.get()) <= SEARCHES_BEFORE_INDEX {
            return self.items.iter().collect();
        }
        let index = self.index.get_or_init(|| {
            let mut index = NameIndex::default();
            for (position, item) in self.items.iter().enumerate() {
                item.names(&mut |name, namespace| index.add(name, namespace, position));
            }
            index
        });
        index.get(name, namespace).into_iter().filter_map(|position| self.items.get(position)).collect()
    }
}

impl<T> From<Vec<T>> for Indexed<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, searches: Cell::new(0), index: OnceCell::new() }
    }
}

impl<T> Default for Indexed<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Clone> Clone for Indexed<T> {
    fn clone(&self) -> Self {
        self.items.clone().into()
    }
}

impl<T> Deref for Indexed<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Indexed<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        self.searches.set(0);
        self.index.take();
        &mut self.items
    }
}

impl<T> FromIterator<T> for Indexed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> IntoIterator for Indexed<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Indexed<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Indexed<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
