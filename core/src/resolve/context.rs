//! A cluster and an installation as the rules see them.

use std::collections::BTreeSet;

use rolefit_model::catalog::{Range, Version};
use rolefit_model::{Gap, GapKind, Inventory, Listed};
use rolefit_syntax::text::{Sources, Span};

use super::{ClusterFacts, Installation};

/// All that the rules over a whole cluster see.
#[derive(Clone, Copy)]
pub struct ClusterContext<'a> {
    pub inventory: &'a Inventory,
    pub sources: &'a Sources<'a>,
    pub stated: &'a ClusterFacts,
    pub installations: &'a [Installation<'a>],
    /// Where the policies and the roles are that the cluster's workloads and nodes run under.
    pub linked_policies: &'a BTreeSet<Span>,
    pub lint_all: bool,
}

impl ClusterContext<'_> {
    /// Whether the caller gave the declaration by name, or something in the cluster runs under it.
    pub fn is_wanted(&self, declaration: Span) -> bool {
        let input = self.sources.input(declaration.input);
        input.is_some_and(|input| self.lint_all || !input.discovered || self.linked_policies.contains(&declaration))
    }
}

/// An installation at one release.
pub struct Target<'a> {
    pub installation: &'a Installation<'a>,
    release: Version,
}

impl<'a> Target<'a> {
    pub fn new(installation: &'a Installation<'a>, release: Version) -> Self {
        Self { installation, release }
    }

    /// For messages. What a rule finds may depend on the release only through [`Self::is_in`].
    pub fn release(&self) -> Version {
        self.release
    }

    /// The range has to be one of the catalog's, since releases that those do not tell apart share one answer.
    pub fn is_in(&self, releases: &Range) -> bool {
        releases.contains(self.release)
    }
}

/// Whether the inputs show a whole collection, such as the add-ons, so that what they lack does not exist.
///
/// An unread module can add to it only if its arguments name the cluster, or one of `names`.
pub fn shows_all(inventory: &Inventory, kind: Listed, names: &[&str]) -> bool {
    let [cluster] = &inventory.clusters[..] else { return is_listed(inventory, kind) };
    let may_add = |gap: &Gap| match gap.kind {
        GapKind::Module => gap.mentions_name(cluster.name.str()) || names.iter().any(|name| gap.mentions_name(name)),
        GapKind::File | GapKind::Other => true,
        GapKind::ModuleVersion | GapKind::ManagedPolicy | GapKind::Values | GapKind::Scp => false,
    };
    is_listed(inventory, kind) || (cluster.is_whole && !inventory.gaps.iter().any(may_add))
}

fn is_listed(inventory: &Inventory, kind: Listed) -> bool {
    inventory.listings.iter().any(|listing| listing.of == kind)
}
