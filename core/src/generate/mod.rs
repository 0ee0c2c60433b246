//! A least-privilege policy for a release, from the catalog.

mod files;
mod split;
mod tighten;

use rolefit_types::{GenerateCall, GeneratedFile};

use crate::CallError;
use crate::check::{USUAL_VALUES, known_release, validate_features};
use crate::fix::statements::merge;
use crate::target::grants;
use rolefit_model::catalog::{Catalog, Controller};

/// The files of a policy for the controller's own role. There is none where it sends nothing.
pub fn generate(call: &GenerateCall) -> Result<Vec<GeneratedFile>, CallError> {
    let (id, release) = call.controller.split_once('@').unwrap_or((&call.controller, "latest"));
    let controller = Catalog::new(&call.catalogs)?.get(id)?;
    let release = known_release(&controller, release)?;
    validate_features(&call.features, &|| vec![controller.clone()])?;
    validate_values(call, &controller)?;

    let mut features = call.features.clone();
    for feature in controller.facts().features.iter().filter(|feature| feature.is_reason_for_role) {
        features.entry(feature.id.clone()).or_insert(true);
    }
    let grants = tighten::tighten(grants(&controller, release, &call.values, &features), controller.facts());
    let policies = split::into_policies(merge(&grants));
    Ok(if policies.is_empty() { Vec::new() } else { files::write(&controller, release, &policies, call.format) })
}

fn validate_values(call: &GenerateCall, controller: &Controller) -> Result<(), CallError> {
    let known = controller.settable_values();
    match call.values.keys().find(|id| !USUAL_VALUES.contains(&id.as_str()) && !known.contains(&id.as_str())) {
        Some(id) => Err(CallError(format!("there is no value `{id}`; the values are: {}", known.join(", ")))),
        None => Ok(()),
    }
}
