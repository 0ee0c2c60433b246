//! Finds the installations of a controller whose pods the inputs show: by chart, values, add-on, workload or package.

use rolefit_model::catalog::{Controller, Source, glob};
use rolefit_model::{HelmRelease, Inventory, Object};
use rolefit_read::paths::file_name;
use rolefit_syntax::Value;
use rolefit_syntax::text::Sources;

use super::credentials::service_account::ServiceAccount;
use super::release::{self, tag_of};
use super::{Detection, Installation};

/// Each is a copy of `bare`, which has no parts, with the parts that belong together.
pub fn installations<'a>(detection: &Detection<'_, 'a>, bare: &Installation<'a>) -> Vec<Installation<'a>> {
    let Installation { inventory, controller, .. } = bare;
    let detect = &controller.detect;
    let is_chart = |it: &&HelmRelease| it.chart.as_ref().is_some_and(|chart| matches_address(&detect.charts, chart));
    let mut charts: Vec<_> = inventory.helm_releases.iter().filter(is_chart).collect();
    let mut addons: Vec<_> = inventory.addons.iter().filter(|it| matches_address(&detect.addons, &it.name)).collect();
    let mut workloads = workloads(controller, inventory);

    let mut files = values_files(detection, bare);
    match charts[..] {
        [] if !files.is_empty() => charts.push(files.remove(0)),
        [only] => files.retain(|file| detection.options.is_chosen(file.values.span) || !only.has_all_values),
        _ => files.clear(),
    }
    let bare = Installation { more_values: files, ..bare.clone() };

    let mut found = Vec::new();
    // A chart and the Deployment that it renders are one installation, unless there are several of either.
    if charts.len().max(addons.len()).max(workloads.len()) == 1 {
        found.push(Installation { helm: charts.pop(), addon: addons.pop(), workload: workloads.pop(), ..bare.clone() });
    } else {
        found.extend(charts.into_iter().map(|helm| Installation { helm: Some(helm), ..bare.clone() }));
        found.extend(addons.into_iter().map(|addon| Installation { addon: Some(addon), ..bare.clone() }));
        found.extend(workloads.into_iter().map(|it| Installation { workload: Some(it), ..bare.clone() }));
    }
    for installation in &mut found {
        installation.release_values.extend(release::value_in(installation).cloned());
    }
    add_packages(&bare, &mut found);

    let is_own = |address: &&Value| {
        matches_address(&detect.images, address)
            || matches_address(std::slice::from_ref(&controller.repository), address)
    };
    if found.is_empty()
        && let Some(address) = inventory.remote_manifests.iter().rfind(is_own)
    {
        found.push(Installation { release_values: vec![address.clone()], ..bare });
    }
    found
}

fn workloads<'a>(controller: &Controller, inventory: &'a Inventory) -> Vec<&'a Object> {
    let is_other_component = |workload: &Object| {
        controller.detect.unless.iter().any(|sign| sign.source == Source::Workload && sign.test.holds(&workload.value))
    };
    let mut found: Vec<_> =
        inventory.objects.iter().filter(|it| runs(controller, it) && !is_other_component(it)).collect();
    // A CSI driver's node pods run the same image under another service account.
    if found.iter().any(|workload| workload.kind() == "Deployment") {
        found.retain(|workload| workload.kind() != "DaemonSet");
    }
    found
}

/// The values files that name no chart and are the controller's. If the caller names the controller, so is a file that
/// the caller gives and that is no other's.
fn values_files<'a>(detection: &Detection<'_, 'a>, bare: &Installation<'a>) -> Vec<&'a HelmRelease> {
    let options = detection.options;
    let is_named = bare.settings.is_named;
    let is_chosen = |file: &HelmRelease| options.is_chosen(file.values.span);
    let is_of = |controller: &Controller, file: &HelmRelease| {
        has_typical_keys(controller, file)
            || ((is_named || is_chosen(file)) && is_called_after(controller, file, &options.sources))
    };
    let is_unclaimed =
        |file: &HelmRelease| is_named && is_chosen(file) && !detection.controllers().iter().any(|it| is_of(it, file));
    let files = bare.inventory.helm_releases.iter().filter(|release| release.chart.is_none());
    files.filter(|file| is_of(&bare.controller, file) || is_unclaimed(file)).collect()
}

/// Packages of one release are one installation. One that a chart's values name gives that chart its release.
fn add_packages<'a>(bare: &Installation<'a>, found: &mut Vec<Installation<'a>>) {
    let without_packages = found.len();
    for query in &bare.controller.detect.packages {
        for installation in
            found.iter_mut().take(without_packages).filter(|installation| installation.release_values.is_empty())
        {
            let in_values = installation.values().flat_map(|values| query.test.select(values));
            installation.release_values = in_values.take(1).cloned().collect();
        }
        for object in bare.objects(&query.source) {
            let Some(&reference) = query.test.select(&object.value).first() else { continue };
            let is_same = |other: &Installation<'_>| {
                other.release_values.first().is_none_or(|known| tag_of(known) == tag_of(reference))
            };
            let index = found.iter().position(is_same).unwrap_or_else(|| {
                found.push(bare.clone());
                found.len() - 1
            });
            if let Some(installation) = found.get_mut(index) {
                installation.packages.push(object);
                installation.release_values.push(reference.clone());
            }
        }
    }
}

/// Whether a release is of the controller's chart, or is a values file with that chart's keys.
pub fn is_release_of(controller: &Controller, release: &HelmRelease) -> bool {
    release.chart.as_ref().map_or_else(
        || has_typical_keys(controller, release),
        |chart| matches_address(&controller.detect.charts, chart),
    )
}

fn has_typical_keys(controller: &Controller, release: &HelmRelease) -> bool {
    controller.detect.values.iter().any(|mark| !mark.select(&release.values).is_empty())
}

/// Whether a values file has the controller's name, as in `velero-values.yaml`, or names its usual service account.
fn is_called_after(controller: &Controller, release: &HelmRelease, sources: &Sources<'_>) -> bool {
    let Some(usual) = controller.service_account.as_ref().filter(|it| !it.values_key.is_empty()) else { return false };
    let file = sources.input(release.values.span.input).map_or("", |input| file_name(&input.name));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let rest =
        stem.strip_suffix("values").or(stem.strip_prefix("values")).map(|rest| rest.trim_matches(['-', '_', '.']));
    let names_it = |section: Option<&Value>| section.is_some_and(|section| section.str_at(&["name"]) == usual.name);
    let values = &release.values;
    let common = values.get("serviceAccount");
    rest == Some(&controller.id)
        || names_it(common)
        || names_it(common.and_then(|common| common.get("controller")))
        || names_it(usual.values_key.iter().try_fold(values, |map, key| map.get(key)))
}

fn runs(controller: &Controller, workload: &Object) -> bool {
    match controller.service_account.as_ref().filter(|it| it.is_exact) {
        Some(own) => ServiceAccount::of_workload(workload).is_some_and(|it| it.is_likely(&own.namespace, &own.name)),
        None => image(controller, workload).is_some(),
    }
}

/// The controller's own image in a workload.
pub fn image<'a>(controller: &Controller, workload: &'a Object) -> Option<&'a Value> {
    let containers = workload.containers().iter().chain(workload.pod()?.items_at(&["spec", "initContainers"]));
    containers
        .filter_map(|container| container.get("image"))
        .find(|image| matches_address(&controller.detect.images, image))
}

/// Whether an address, less its tag and digest, ends in one of `names` at a `/`.
pub fn matches_address(names: &[String], address: &Value) -> bool {
    let address = address.as_str().unwrap_or_default().trim_end_matches('/');
    let address = address.split('@').next().unwrap_or(address);
    let address = address.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(address, |(name, _)| name);
    let mut endings = std::iter::once(address).chain(address.match_indices('/').map(|(at, _)| &address[at + 1..]));
    endings.any(|ending| names.iter().any(|name| glob(name, ending)))
}
