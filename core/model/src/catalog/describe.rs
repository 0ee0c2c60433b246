//! What the catalog knows, for callers.

use rolefit_types::{ControllerInfo, FeatureInfo, Input, ValueInfo};

use super::{Catalog, Controller};
use crate::CallError;

/// The built-in controllers, then the caller's own.
pub fn controllers(catalogs: &[Input]) -> Result<Vec<ControllerInfo>, CallError> {
    Ok(Catalog::new(catalogs)?.all().iter().map(|controller| info(controller)).collect())
}

fn info(controller: &Controller) -> ControllerInfo {
    let facts = controller.facts();
    let features = facts.features.iter().map(|feature| FeatureInfo {
        id: feature.id.clone(),
        default: feature.default.contains(controller.newest()),
        title: feature.title.clone(),
    });
    let value = |id: &str| {
        let title = facts.values.iter().find(|value| value.id == id).map_or(id, |value| &value.title);
        ValueInfo { id: id.into(), title: title.into() }
    };
    ControllerInfo {
        id: controller.id.clone(),
        name: controller.name.clone(),
        releases: controller.releases.iter().map(ToString::to_string).collect(),
        features: features.collect(),
        values: controller.settable_values().into_iter().map(value).collect(),
    }
}
