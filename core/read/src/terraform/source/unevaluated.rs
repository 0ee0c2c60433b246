//! What a file says in the parts that evaluation passes over: provisioners, and releases that are switched off.

use rolefit_model::Inventory;
use rolefit_types::Input;

use crate::{Files, annotate};

pub fn read(input: &Input, files: &Files<'_>, inventory: &mut Inventory) {
    let has_pods = !(inventory.helm_releases.is_empty() && inventory.objects.is_empty());
    if has_pods && input.text.contains("local-exec") {
        inventory.annotated_by_scripts.extend(annotate::service_accounts(&input.text));
    }
    // The values of a release that is not installed are no installation by themselves.
    if input.text.contains("\"helm_release\"") {
        let paths = input.text.split('"').filter(|text| text.ends_with(".yaml") || text.ends_with(".yml"));
        let named = paths.filter_map(|path| files.resolve(&input.name, path.trim_start_matches("${path.module}/")));
        named.filter(|file| file.is_discovered && !file.text.contains("apiVersion:")).for_each(|it| files.claim(it));
    }
}
