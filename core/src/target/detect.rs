//! Finds the controllers that a set-up installs.

use std::rc::Rc;

use super::fit::Fit;
use super::release::{self, tag_of};
use super::{Certainty, Installation, is_discovered};
use rolefit_model::catalog::glob;
use rolefit_model::catalog::{Catalog, Controller};
use rolefit_model::{Document, HelmRelease, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::Sources;

/// The installations of the `named` controller, or else of every controller that shows.
pub fn installations<'a>(
    inventory: &'a Inventory,
    catalog: &Catalog,
    named: Option<&Rc<Controller>>,
    sources: &Sources<'_>,
) -> Vec<Installation<'a>> {
    let Some(controller) = named else {
        let of = |controller| installed(Installation::new(inventory, controller, Certainty::Detected), None, sources);
        return catalog.all().into_iter().flat_map(of).collect();
    };
    installed(Installation::new(inventory, controller.clone(), Certainty::Named), Some(catalog), sources)
}

const MOST_TRIED_ALONE: usize = 50;

/// The controller whose policy the chosen inputs hold, going by its actions alone.
pub fn recognise_by_policy<'a>(
    inventory: &'a Inventory,
    catalog: &Catalog,
    sources: &Sources<'_>,
) -> Option<Installation<'a>> {
    let policies =
        inventory.policies.iter().filter(|policy| policy.kind.is_identity() && !is_discovered(sources, policy.span));
    let documents: Vec<_> = policies.map(|policy| &*policy.document).collect();
    if documents.is_empty() {
        return None;
    }
    let recognise = |documents: &[&Document]| {
        let fits =
            catalog.all().into_iter().map(|controller| (Fit::of(documents, controller.facts(), None), controller));
        fits.filter(|(fit, _)| fit.is_unmistakable()).max_by_key(|(fit, _)| fit.score())
    };
    // A controller's policy may come in parts, or beside those of other roles.
    let one_by_one = || documents.chunks(1).take(MOST_TRIED_ALONE).filter(|_| documents.len() > 1).find_map(recognise);
    let (_, controller) = recognise(&documents).or_else(one_by_one)?;
    Some(Installation::new(inventory, controller, Certainty::Guessed))
}

impl<'a> Installation<'a> {
    pub fn new(inventory: &'a Inventory, controller: Rc<Controller>, certainty: Certainty) -> Self {
        let (more_values, packages, release_values) = Default::default();
        Self {
            inventory,
            controller,
            helm: None,
            more_values,
            workload: None,
            addon: None,
            packages,
            release_values,
            certainty,
        }
    }

    /// The share, in percent, of its usual actions that the set-up's policies name between them.
    pub fn policy_coverage(&self) -> usize {
        let documents: Vec<_> = self.inventory.policies.iter().map(|policy| &*policy.document).collect();
        Fit::of(&documents, self.controller.facts(), None).covered
    }

    /// Where the inputs show it, best first.
    pub fn place(&self) -> rolefit_syntax::text::Span {
        let chart = self.helm.map(|helm| helm.chart.as_ref().unwrap_or(&helm.values));
        let name = self.workload.and_then(|workload| workload.value.at(&["metadata", "name"]));
        let parts = [self.release_values.first(), chart, self.addon.map(|addon| &addon.name), name];
        parts.into_iter().flatten().next().map(|value| value.span).unwrap_or_default()
    }
}

/// With `catalog`, the caller named the controller, so a values file that is no other controller's is its own.
fn installed<'a>(bare: Installation<'a>, catalog: Option<&Catalog>, sources: &Sources<'_>) -> Vec<Installation<'a>> {
    let (inventory, controller) = (bare.inventory, &bare.controller);
    let detect = &controller.detect;
    let is_chart = |release: &&HelmRelease| release.chart.as_ref().is_some_and(|chart| is_named(&detect.charts, chart));
    let mut charts: Vec<_> = inventory.helm_releases.iter().filter(is_chart).collect();
    let addons: Vec<_> = inventory.addons.iter().filter(|addon| is_named(&detect.addons, &addon.name)).collect();
    let mut workloads: Vec<_> = inventory.objects.iter().filter(|object| image(controller, object).is_some()).collect();
    // A CSI driver's node pods run the same image under another service account.
    if workloads.iter().any(|workload| workload.kind() == "Deployment") {
        workloads.retain(|workload| workload.kind() == "Deployment");
    }

    let is_chosen = |release: &HelmRelease| !is_discovered(sources, release.values.span);
    let marks = |controller: &Controller, release: &HelmRelease| {
        marks(controller, release) || (is_chosen(release) && is_called_after(controller, release, sources))
    };
    let is_unclaimed = |release: &HelmRelease| {
        catalog.is_some_and(|catalog| is_chosen(release) && !catalog.all().iter().any(|other| marks(other, release)))
    };
    let is_own =
        |release: &&HelmRelease| release.chart.is_none() && (marks(controller, release) || is_unclaimed(release));
    let mut files: Vec<_> = inventory.helm_releases.iter().filter(is_own).collect();
    match charts[..] {
        [] if !files.is_empty() => charts.push(files.remove(0)),
        [only] => files.retain(|file| is_chosen(file) || !only.has_all_values),
        _ => files.clear(),
    }

    let bare = Installation { more_values: files, ..bare.clone() };
    let mut found: Vec<Installation<'a>> = Vec::new();
    if charts.len().max(addons.len()).max(workloads.len()) == 1 {
        let (helm, addon, workload) = (charts.pop(), addons.first().copied(), workloads.pop());
        found.push(Installation { helm, addon, workload, ..bare.clone() });
    } else {
        found.extend(charts.into_iter().map(|helm| Installation { helm: Some(helm), ..bare.clone() }));
        found.extend(addons.into_iter().map(|addon| Installation { addon: Some(addon), ..bare.clone() }));
        found.extend(workloads.into_iter().map(|workload| Installation { workload: Some(workload), ..bare.clone() }));
    }
    for installation in &mut found {
        installation.release_values.extend(release::value_in(installation).cloned());
    }
    add_packages(&bare, &mut found);
    let is_remote = |address: &&Value| {
        is_named(&detect.images, address) || is_named(std::slice::from_ref(&controller.repository), address)
    };
    if let Some(address) = inventory.remotes.iter().rfind(is_remote).filter(|_| found.is_empty()) {
        found.push(Installation { release_values: vec![address.clone()], ..bare.clone() });
    }
    if found.is_empty() && (detect.signs.iter().any(|sign| !bare.query(sign).is_empty()) || has_account(&bare)) {
        found.push(bare);
    }
    found.retain(|installation| detect.unless.iter().all(|sign| installation.query(sign).is_empty()));
    found
}

/// Packages of one release are one installation. One that a chart's values name gives that chart its release.
fn add_packages<'a>(bare: &Installation<'a>, found: &mut Vec<Installation<'a>>) {
    let parts = found.len();
    for query in &bare.controller.detect.packages {
        for installation in found.iter_mut().take(parts).filter(|installation| installation.release_values.is_empty()) {
            let in_values = installation.values().flat_map(|values| query.test.select(values));
            installation.release_values = in_values.take(1).cloned().collect();
        }
        for object in bare.objects(&query.source) {
            let Some(&reference) = query.test.select(&object.value).first() else { continue };
            let is_same = |other: &Installation<'_>| match other.release_values.first() {
                Some(known) => tag_of(known) == tag_of(reference),
                None => true,
            };
            let index = found.iter().position(is_same).unwrap_or_else(|| {
                found.push(bare.clone());
                found.len() - 1
            });
            found[index].packages.push(object);
            found[index].release_values.push(reference.clone());
        }
    }
}

fn marks(controller: &Controller, release: &HelmRelease) -> bool {
    controller.detect.values.iter().any(|mark| !mark.select(&release.values).is_empty())
}

/// Whether a values file has the controller's name, as in `velero-values.yaml`, or names its usual service account.
fn is_called_after(controller: &Controller, release: &HelmRelease, sources: &Sources<'_>) -> bool {
    let Some(usual) = controller.service_account.as_ref().filter(|it| !it.values_key.is_empty()) else { return false };
    let file = sources.input(release.values.span.input).map_or("", |input| rolefit_read::paths::file_name(&input.name));
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let rest =
        stem.strip_suffix("values").or(stem.strip_prefix("values")).map(|rest| rest.trim_matches(['-', '_', '.']));
    let names_it = |section: Option<&Value>| section.is_some_and(|section| section.str_at(&["name"]) == usual.name);
    let (values, common) = (&release.values, release.values.get("serviceAccount"));
    rest == Some(&controller.id)
        || names_it(common)
        || names_it(common.and_then(|common| common.get("controller")))
        || names_it(usual.values_key.iter().try_fold(values, |map, key| map.get(key)))
}

/// The controller's own image in a workload.
pub(super) fn image<'a>(controller: &Controller, workload: &'a Object) -> Option<&'a Value> {
    let containers = workload.containers().iter().chain(workload.pod()?.items_at(&["spec", "initContainers"]));
    containers.filter_map(|container| container.get("image")).find(|image| is_named(&controller.detect.images, image))
}

/// Whether an address, less its tag and digest, ends in one of `names` at a `/`.
pub(super) fn is_named(names: &[String], address: &Value) -> bool {
    let address = address.as_str().unwrap_or_default().trim_end_matches('/');
    let address = address.split('@').next().unwrap_or(address);
    let address = address.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(address, |(name, _)| name);
    let mut endings = std::iter::once(address).chain(address.match_indices('/').map(|(at, _)| &address[at + 1..]));
    endings.any(|ending| names.iter().any(|name| glob(name, ending)))
}

/// Whether its default service account is given a role, or is named by a role's trust policy.
fn has_account(bare: &Installation<'_>) -> bool {
    let (inventory, Some(account)) = (bare.inventory, &bare.controller.service_account) else { return false };
    let is_it = |name: &str| name == account.name;
    let is_subject =
        |subject: &str| subject.starts_with("system:serviceaccount:") && subject.rsplit(':').next().is_some_and(is_it);
    let trusts = inventory.roles.iter().filter_map(|role| role.trust.as_ref());
    let conditions = trusts.flat_map(|trust| &trust.compiled.statements).flat_map(|statement| &statement.conditions);
    inventory.associations.iter().any(|association| association.service_account.as_str().is_some_and(is_it))
        || inventory
            .objects
            .iter()
            .any(|object| object.kind() == "ServiceAccount" && object.name().is_some_and(|name| is_it(name)))
        || conditions.flat_map(|condition| &condition.values).any(|subject| is_subject(subject))
}
