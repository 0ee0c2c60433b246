//! Workloads, their releases and features, the requests that they send, and how they get their credentials.

/// Gives each part of a catalog file its reader and its JSON Schema.
macro_rules! sections {
    ($($item:item)*) => {$(
        #[derive(Debug, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

mod credentials;
mod describe;
mod embedded;
mod file;
mod keys;
mod load;
mod model;
mod naming;
mod notation;
mod query;
mod resolve;
#[cfg(feature = "schema")]
pub mod schema;
mod settings;
mod template;
mod tree;
mod version;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

pub use credentials::*;
pub use describe::controllers;
pub use embedded::documents;
pub use keys::KEY_VALUES;
pub use model::*;
pub use naming::{Naming, NamingKey};
pub use notation::Pattern;
pub use query::{Query, Source, Test, glob};
pub use resolve::COMMON_VALUES;
use rolefit_types::Input;
pub use settings::*;
pub use template::{Segment, Template};
pub use tree::from_tree;
pub use version::{Range, Version};

use crate::CallError;

/// The month in which the newest releases of the built-in files were current.
pub const DATE: &str = include_str!("../../../catalog/date.txt").trim_ascii();

// `BUILT_IN` and `SENDERS`, which `build.rs` makes from `core/catalog`.
include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

pub fn built_in_texts() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(_, text)| *text)
}

thread_local! {
    static LOADED: Vec<OnceCell<Result<Rc<Controller>, CallError>>> = vec![OnceCell::new(); BUILT_IN.len()];
}

/// The built-in controllers and the caller's own.
pub struct Catalog {
    own: Vec<Rc<Controller>>,
}

impl Catalog {
    /// An invalid file gives an error that names its line.
    pub fn new(files: &[Input]) -> Result<Self, CallError> {
        let mut own: Vec<Rc<Controller>> = Vec::new();
        for file in files {
            for controller in load::own(file)? {
                if own.iter().any(|earlier| earlier.id == controller.id) {
                    return Err(CallError(format!("{}: the id `{}` is described twice", file.name, controller.id)));
                }
                own.push(Rc::new(controller));
            }
        }
        Ok(Self { own })
    }

    /// Loads this controller alone. An unknown id is an error that names the valid ones.
    pub fn get(&self, id: &str) -> Result<Rc<Controller>, CallError> {
        if let Some(own) = self.own.iter().find(|own| own.id == id) {
            return Ok(own.clone());
        }
        let loaded = LOADED.with(|loaded| {
            let (&(id, text), cell) = BUILT_IN.iter().zip(loaded).find(|(file, _)| file.0 == id)?;
            Some(cell.get_or_init(|| load::header(id, text).map(Rc::new)).clone())
        });
        loaded.unwrap_or_else(|| {
            Err(CallError(format!("unknown controller `{id}`; choose from {}", self.ids().join(", "))))
        })
    }

    /// Parses every built-in header, so a check of policies alone asks [`Self::senders`] instead.
    pub fn all(&self) -> Vec<Rc<Controller>> {
        self.ids().into_iter().filter_map(|id| self.get(id).ok()).collect()
    }

    /// The ids of the controllers that may send an action, found without parsing any file.
    pub fn senders(&self, action: &str) -> BTreeSet<&str> {
        let lower = action.to_ascii_lowercase();
        let row = SENDERS.binary_search_by_key(&lower.as_str(), |row| row.0).ok().and_then(|at| SENDERS.get(at));
        let built_in = row.iter().flat_map(|row| row.1).filter_map(|index| Some(BUILT_IN.get(usize::from(*index))?.0));
        let sends =
            |own: &&Rc<Controller>| own.facts().needs.iter().any(|need| need.action.eq_ignore_ascii_case(action));
        let own = self.own.iter().filter(sends).map(|own| own.id.as_str());
        built_in.filter(|id| self.own.iter().all(|own| own.id != *id)).chain(own).collect()
    }

    fn ids(&self) -> Vec<&str> {
        let added = self.own.iter().map(|own| own.id.as_str()).filter(|id| BUILT_IN.iter().all(|file| file.0 != *id));
        BUILT_IN.iter().map(|file| file.0).chain(added).collect()
    }
}
