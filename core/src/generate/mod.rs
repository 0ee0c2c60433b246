//! A least-privilege policy for a release, from the catalog.

mod files;
mod given;
mod split;
mod tighten;

use std::collections::BTreeMap;

use rolefit_model::catalog::{Catalog, Controller, Feature, Need, Version};
use rolefit_types::{GenerateCall, GeneratedFile, Severity};

use crate::CallError;
use crate::check::USUAL_VALUES;
use crate::evaluate::grants;
use crate::fix::statements::merge;
use crate::resolve::{known_release, validate_features};

/// The files of a policy for the controller's own role. There is none where it sends nothing.
pub fn generate(call: &GenerateCall) -> Result<Vec<GeneratedFile>, CallError> {
    let (id, release) = call.controller.split_once('@').unwrap_or((&call.controller, "latest"));
    let controller = Catalog::new(&call.catalogs)?.get(id)?;
    let release = known_release(&controller, release)?;
    validate_features(&call.features, &|| vec![controller.clone()])?;
    validate_values(call, &controller)?;

    let mut features = call.features.clone();
    for feature in controller.facts().features.iter().filter(|feature| feature.is_reason_for_role || feature.is_granted)
    {
        features.entry(feature.id.clone()).or_insert(true);
    }
    let grants = grants(&controller, release, &given::values(call), &features);
    let left_out = left_out(&controller, release, &features, &grants.iter().map(|(_, need)| need).collect::<Vec<_>>());
    let policies = split::into_policies(merge(&tighten::tighten(grants, controller.facts())));
    if policies.is_empty() {
        return Ok(Vec::new());
    }
    Ok(files::write(&controller, release, &policies, &left_out, call.format))
}

/// The features that are off, and under which the controller's own role would send more.
fn left_out<'c>(
    controller: &'c Controller,
    release: Version,
    chosen: &BTreeMap<String, bool>,
    granted: &[&Need],
) -> Vec<&'c Feature> {
    let facts = controller.facts();
    let is_left_out = |feature: &&Feature| {
        let needs_it = |need: &Need| need.gate.features.iter().any(|(id, on)| *on && *id == feature.id);
        let counts = |need: &&Need| {
            need.role.is_none() && need.severity != Severity::Info && need.gate.releases.contains(release)
        };
        feature.releases.contains(release)
            && !chosen.get(&feature.id).copied().unwrap_or(feature.default.contains(release))
            && !granted.iter().any(|need| needs_it(need))
            && facts.needs.iter().filter(counts).any(needs_it)
    };
    facts.features.iter().filter(is_left_out).collect()
}

fn validate_values(call: &GenerateCall, controller: &Controller) -> Result<(), CallError> {
    let known = controller.settable_values();
    match call.values.keys().find(|id| !USUAL_VALUES.contains(&id.as_str()) && !known.contains(&id.as_str())) {
        Some(id) => Err(CallError(format!("there is no value `{id}`; the values are: {}", known.join(", ")))),
        None => Ok(()),
    }
}
