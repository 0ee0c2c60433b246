//! From a set-up to what is checked: each a controller at a release, with its role, values and features.

mod ambient;
mod candidates;
mod detect;
mod doubts;
mod features;
mod fit;
mod grant;
mod mentions;
mod named;
mod plan;
mod policies;
mod query;
mod recall;
mod release;
mod requests;
mod search;
mod stated;
mod unit;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

pub use detect::{installations, recognise_by_policy};
pub use features::Switch;
pub use plan::{Choices, Plan, Planned, grants};
pub use policies::{Held, RolePolicies};
pub use release::{Release, stated_release};
pub use requests::is_global;
pub use stated::Stated;
pub use unit::Unit;
pub use values::Resolved;

use rolefit_model::catalog::{Controller, Range, Version};
use rolefit_model::{Addon, HelmRelease, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Sources, Span};

/// A controller as the inputs install it. One that only the caller names has none of the parts.
#[derive(Debug, Clone)]
pub struct Installation<'a> {
    pub inventory: &'a Inventory,
    pub controller: Rc<Controller>,
    /// The chart's release, or a values file that was recognised as this controller's.
    pub helm: Option<&'a HelmRelease>,
    /// Further values files that were given beside it.
    pub more_values: Vec<&'a HelmRelease>,
    pub workload: Option<&'a Object>,
    pub addon: Option<&'a Addon>,
    /// The objects that install it as a package, such as Crossplane's `Provider`s.
    pub packages: Vec<&'a Object>,
    /// The values in the inputs that state its release: image, package reference, chart or add-on version.
    pub release_values: Vec<Value>,
    pub certainty: Certainty,
}

/// How rolefit knows that a controller is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Named,
    Detected,
    /// A policy looks like its own, and nothing else speaks of it.
    Guessed,
}

/// All that the rules over a whole set-up see.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub inventory: &'a Inventory,
    pub sources: &'a Sources<'a>,
    pub stated: &'a Stated,
    pub installations: &'a [Installation<'a>],
    /// Where the policies and the roles are that some controller runs under.
    pub linked_policies: &'a [Span],
    pub lint_all: bool,
}

/// Where the release is neither given nor detected, the rules run for each release in turn.
pub struct Target<'a> {
    pub installation: &'a Installation<'a>,
    release: Version,
    /// The ranges that the rules asked about: releases that agree on them share one answer.
    consulted: RefCell<Vec<Range>>,
}

impl<'a> Target<'a> {
    pub fn new(installation: &'a Installation<'a>, release: Version) -> Self {
        Self { installation, release, consulted: RefCell::default() }
    }

    /// For messages. What a rule finds may depend on the release only through [`Self::is_in`].
    pub fn release(&self) -> Version {
        self.release
    }

    pub fn is_in(&self, releases: &Range) -> bool {
        self.consulted.borrow_mut().push(releases.clone());
        releases.contains(self.release)
    }

    pub fn into_consulted(self) -> Vec<Range> {
        self.consulted.into_inner()
    }
}

/// A folder with no more files than this was put together for the check, as if each had been named.
const FEW_FILES: usize = 8;

/// Whether a walk of a large folder brought the input at `span`, so that nobody chose it.
fn is_discovered(sources: &Sources<'_>, span: Span) -> bool {
    sources.inputs().len() > FEW_FILES && sources.input(span.input).is_some_and(|input| input.discovered)
}
