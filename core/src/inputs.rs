//! Runs the readers on a call.

use std::cell::LazyCell;

use rolefit_model::Scope;
use rolefit_model::catalog::{Catalog, glob};
use rolefit_types::CheckCall;

pub fn read(call: &CheckCall) -> Vec<Scope> {
    let controllers = LazyCell::new(|| Catalog::new(&call.catalogs).map(|catalog| catalog.all()).unwrap_or_default());
    let is_chart = |name: &str| controllers.iter().flat_map(|it| &it.detect.charts).any(|chart| glob(chart, name));
    rolefit_read::read(call, &is_chart)
}
