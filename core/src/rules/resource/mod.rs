//! Rules on what AWS's services and the nodes ask for on a workload's behalf.

pub mod admission;
mod call;
mod endpoint;
mod event_rule;
mod image_pull;
mod imds_hop_limit;
mod log_bucket;
mod mount;
mod node_permission;
mod other_side;
pub mod policy;
mod volume_key;

use super::permission::TargetContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::ClusterContext;

pub const RULES: &[&Rule] = &[&policy::RULE, &event_rule::RULE, &imds_hop_limit::RULE, &node_permission::RULE];

/// Runs the rules that hold whichever controllers run.
pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let rules = [
        volume_key::check,
        log_bucket::check,
        mount::check,
        image_pull::check,
        endpoint::check,
        node_permission::check,
    ];
    rules.iter().flat_map(|rule| rule(cluster)).collect()
}

pub fn check_target(target: &TargetContext<'_, '_>, cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = event_rule::check(target, cluster);
    diagnostics.extend(imds_hop_limit::check(target));
    diagnostics.extend(endpoint::check_target(target));
    diagnostics.extend(other_side::check(target));
    diagnostics
}
