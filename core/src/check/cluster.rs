//! Checks each cluster as it most likely is, and again in the parts that it had before any guess.

use super::job::{DetectedView, PerView, Run};
use super::view::{ViewChecker, ViewResult};
use super::{assumptions, guesses};
use crate::grade::{self, TargetResult};

/// Keeps what does not depend on the release, so that many runs can share it.
pub struct Checker<'a> {
    clusters: Vec<PerView<ViewChecker<'a>>>,
}

impl<'a> Checker<'a> {
    pub fn new(detected: &'a [PerView<DetectedView<'a>>]) -> Self {
        let clusters = detected.iter().map(|cluster| PerView::new(&cluster.views, &cluster.parts, ViewChecker::new));
        Self { clusters: clusters.collect() }
    }

    /// One result for each view of each cluster.
    pub fn check(&self, run: Run) -> Vec<ViewResult<'a>> {
        let mut results = Vec::new();
        for PerView { views, parts } in &self.clusters {
            let confirmed = guesses::Confirmed::by_parts(parts, run);
            for view in views {
                let mut result = view.check(run);
                confirmed.add_guesses(&mut result);
                mark_links(&mut result);
                results.push(result);
            }
        }
        assumptions::add(&mut results);
        results
    }
}

fn mark_links(result: &mut ViewResult<'_>) {
    let mut identities = std::mem::take(&mut result.identities);
    for listed in &mut identities {
        grade::mark_links(&mut listed.identity.links, &listed.identity.settings, result.all_diagnostics());
    }
    result.identities = identities;
    for TargetResult { role, diagnostics, .. } in &mut result.targets {
        grade::mark_links(&mut role.links, &role.settings, diagnostics.iter());
    }
}
