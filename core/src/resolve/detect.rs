//! Finds the controllers that a set-up installs.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use rolefit_model::catalog::{Controller, Source, glob};
use rolefit_model::{Document, HelmRelease, Inventory, Object, Policy};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Sources, Span};
use rolefit_types::StatedLink;

use super::credentials::service_account::ServiceAccount;
use super::installation::Kinds;
use super::release::{self, tag_of};
use super::{ClusterFacts, Installation, KnownRole, Statements, likeness, podless};
use crate::diagnostic::{Basis, Premise};

/// A search of one inventory.
pub struct Detection<'d, 'a> {
    pub inventory: &'a Inventory,
    pub(super) statements: &'d Statements<'d>,
    pins: &'d [usize],
    /// In lower case, the roles whose workloads are another cluster's.
    pub(super) roles_used_elsewhere: &'d BTreeSet<String>,
    pub stated: ClusterFacts,
    /// What the report calls the cluster, where there are several.
    label: &'d str,
    known_roles: OnceCell<Vec<KnownRole>>,
    loose: OnceCell<Vec<usize>>,
    all: OnceCell<Vec<Rc<Controller>>>,
    /// By a role's reference, the id of the controller whose policy it has. Each controller asks about each role.
    pub(super) recognised: RefCell<HashMap<String, Option<String>>>,
    kinds: Kinds,
}

impl<'d, 'a> Detection<'d, 'a> {
    pub fn new(
        inventory: &'a Inventory,
        statements: &'d Statements<'d>,
        pins: &'d [usize],
        roles_used_elsewhere: &'d BTreeSet<String>,
    ) -> Self {
        let stated = ClusterFacts::new(inventory, &statements.values(pins));
        let (known_roles, loose, all, recognised, kinds) = Default::default();
        Self {
            inventory,
            statements,
            pins,
            roles_used_elsewhere,
            stated,
            label: "",
            known_roles,
            loose,
            all,
            recognised,
            kinds,
        }
    }

    pub fn in_cluster_called(self, label: &'d str) -> Self {
        Self { label, ..self }
    }

    /// Every installation that shows, and each of the `named` controllers whether it shows or not.
    pub fn in_cluster(&self, named: &BTreeSet<String>) -> Vec<Installation<'a>> {
        let mut found = Vec::new();
        for controller in self.statements.controllers() {
            let own = self.installations(&controller);
            found.extend((own.is_empty() && named.contains(&controller.id)).then(|| self.bare(&controller)));
            found.extend(own);
        }
        // An object of a controller's kind may be no more than what holds the policy, as with Crossplane.
        if self.statements.named.is_empty() && found.iter().all(|it| !it.has_pod() && it.known_role.is_none()) {
            let guessed = self.by_policy();
            found.extend(guessed.filter(|guessed| found.iter().all(|it| it.controller.id != guessed.controller.id)));
        }
        found
    }

    /// Those that its pods show, or else those that its roles do, or else its objects.
    pub fn installations(&self, controller: &Rc<Controller>) -> Vec<Installation<'a>> {
        let bare = self.bare(controller);
        let mut found = self.with_pods(&bare);
        if found.is_empty() {
            let with = |identity, guess| Installation { known_role: Some(identity), guess, ..bare.clone() };
            found.extend(self.declared_roles(controller).into_iter().map(|role| with(role, None)));
            if found.is_empty() && self.has_service_account(controller) {
                found.push(bare.clone());
            } else if !bare.settings.is_named {
                // With a controller that is named, its candidates are weighed with the caller's word.
                found.extend(self.suggested_roles(controller).into_iter().map(|(role, why)| with(role, Some(why))));
            }
        }
        if found.is_empty() && bare.has_sign() {
            found.push(bare);
        } else if found.is_empty() && !bare.settings.is_named {
            let guessed = |(identity, why)| Installation { known_role: identity, guess: Some(why), ..bare.clone() };
            found.extend(self.suggested_policies(controller).into_iter().map(guessed));
        }
        for installation in &mut found {
            let signs = controller.detect.signs.iter().filter(|_| !installation.has_pod());
            let sign = signs.flat_map(|sign| installation.query(sign)).map(|value| value.span).next();
            let place = installation.place().or(installation.known_role.as_ref().map_or(Span::NOWHERE, |it| it.span));
            installation.is_stated |= self.statements.is_chosen(place.or(sign.unwrap_or_default()));
        }
        let is_linked = self.links().any(|link| link.controller.as_ref() == Some(&controller.id));
        found.retain(|installation| !installation.is_ruled_out() && (is_linked || installation.may_call_aws()));
        found
    }

    pub fn known_roles(&self) -> &[KnownRole] {
        self.known_roles.get_or_init(|| podless::known_roles(self.inventory, &self.stated))
    }

    pub(super) fn loose_policies(&self) -> impl Iterator<Item = &'a Policy> {
        let (inventory, loose) =
            (self.inventory, self.loose.get_or_init(|| super::candidates::loose_policies(self.inventory)));
        loose.iter().filter_map(|index| inventory.policies.get(*index))
    }

    pub(super) fn all(&self) -> &[Rc<Controller>] {
        self.all.get_or_init(|| self.statements.catalog.all())
    }

    /// The caller's links that hold in this cluster.
    pub(super) fn links(&self) -> impl Iterator<Item = &'d StatedLink> {
        let pins = self.pins.iter().filter_map(|index| self.statements.pins.get(*index));
        let names = pins.filter_map(|it| it.pin.name.as_deref()).chain(self.stated.cluster_name.as_deref());
        // A cluster without a name goes by its folder, which a config spells from its own.
        let (label, is_folder) = (self.label, |rest: &str| rest.is_empty() || rest.ends_with('/'));
        let is_called =
            move |it: &String| names.clone().any(|name| name == it) || label.strip_suffix(it).is_some_and(is_folder);
        let is_here = move |link: &&StatedLink| link.cluster.as_ref().is_none_or(&is_called);
        self.statements.call.links.iter().filter(is_here)
    }

    fn has_service_account(&self, controller: &Controller) -> bool {
        let Some(usual) = controller.service_account.as_ref().filter(|it| !it.is_role_optional) else { return false };
        let mut accounts = self.inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount");
        let is_there = |account: &Object| account.namespace().is_none_or(|it| *it == *usual.namespace);
        accounts.any(|it| it.name().is_some_and(|name| *name == *usual.name) && (!usual.is_exact || is_there(it)))
    }

    /// Those whose pods show, even with nothing that makes them call AWS.
    pub(super) fn pods(&self, controller: &Rc<Controller>) -> impl Iterator<Item = Installation<'a>> + use<'a> {
        self.with_pods(&self.bare(controller)).into_iter().filter(|it| it.has_pod() && !it.is_ruled_out())
    }

    fn bare(&self, controller: &Rc<Controller>) -> Installation<'a> {
        let settings = self.statements.settings(controller, self.pins);
        Installation { kinds: self.kinds.clone(), ..Installation::new(self.inventory, controller.clone(), settings) }
    }

    /// The controller whose policy the caller gave by name, going by its actions alone.
    fn by_policy(&self) -> Option<Installation<'a>> {
        let is_of_a_workload = |known: &KnownRole| known.account_name().is_some();
        let policies = self.inventory.policies.iter().filter(|_| !self.known_roles().iter().any(is_of_a_workload));
        let chosen = policies.filter(|policy| policy.kind.is_identity() && self.statements.is_chosen(policy.span));
        let documents: Vec<&Document> = chosen.map(|policy| &*policy.document).collect();
        // A controller's policy may come in parts, or beside those of other roles.
        let mut sets = std::iter::once(&documents[..]).chain(documents.chunks(1).filter(|_| documents.len() > 1));
        let controller = sets.find_map(|documents| likeness::recognise(documents, &self.statements.catalog))?;
        let text = format!("rolefit guessed from its actions that the policy belongs to {}.", controller.name);
        let settle = format!("To confirm the guess, name the controller: `{}`.", controller.id);
        let guess = Some(Premise::new(Basis::GuessedLink, text, settle));
        let is_wanted = !self.statements.call.except.contains(&controller.id);
        is_wanted.then(|| Installation { guess, is_stated: true, ..self.bare(&controller) })
    }

    fn with_pods(&self, bare: &Installation<'a>) -> Vec<Installation<'a>> {
        let (inventory, controller) = (self.inventory, &bare.controller);
        let detect = &controller.detect;
        let is_chart = |it: &&HelmRelease| it.chart.as_ref().is_some_and(|chart| is_named(&detect.charts, chart));
        let mut charts: Vec<_> = inventory.helm_releases.iter().filter(is_chart).collect();
        let addons: Vec<_> = inventory.addons.iter().filter(|addon| is_named(&detect.addons, &addon.name)).collect();
        let mut workloads: Vec<_> = inventory.objects.iter().filter(|it| runs(controller, it)).collect();
        // Other components run the same image.
        let of_others: Vec<_> = detect.unless.iter().filter(|sign| sign.source == Source::Workload).collect();
        workloads.retain(|workload| !of_others.iter().any(|sign| sign.test.holds(&workload.value)));
        // A CSI driver's node pods run the same image under another service account.
        if workloads.iter().any(|workload| workload.kind() == "Deployment") {
            workloads.retain(|workload| workload.kind() != "DaemonSet");
        }

        let mut files = self.values_files(bare);
        match charts[..] {
            [] if !files.is_empty() => charts.push(files.remove(0)),
            [only] => files.retain(|file| self.statements.is_chosen(file.values.span) || !only.has_all_values),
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
            found.extend(workloads.into_iter().map(|it| Installation { workload: Some(it), ..bare.clone() }));
        }
        for installation in &mut found {
            installation.release_values.extend(release::value_in(installation).cloned());
        }
        add_packages(&bare, &mut found);

        let is_remote = |address: &&Value| {
            is_named(&detect.images, address) || is_named(std::slice::from_ref(&controller.repository), address)
        };
        if let Some(address) = inventory.remote_manifests.iter().rfind(is_remote).filter(|_| found.is_empty()) {
            found.push(Installation { release_values: vec![address.clone()], ..bare });
        }
        found
    }

    /// The values files that name no chart and are the controller's. With the caller's word, so is one that is no other's.
    fn values_files(&self, bare: &Installation<'a>) -> Vec<&'a HelmRelease> {
        let is_chosen = |release: &HelmRelease| self.statements.is_chosen(release.values.span);
        let is_stated = |release: &HelmRelease| is_chosen(release) || bare.settings.is_named;
        let is_of = |controller: &Controller, release: &HelmRelease| {
            marks(controller, release)
                || (is_stated(release) && is_called_after(controller, release, &self.statements.sources))
        };
        let is_unclaimed = |release: &HelmRelease| {
            bare.settings.is_named && is_chosen(release) && !self.all().iter().any(|other| is_of(other, release))
        };
        let files = self.inventory.helm_releases.iter().filter(|release| release.chart.is_none());
        files.filter(|release| is_of(&bare.controller, release) || is_unclaimed(release)).collect()
    }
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
            if let Some(installation) = found.get_mut(index) {
                installation.packages.push(object);
                installation.release_values.push(reference.clone());
            }
        }
    }
}

/// Whether it is the controller's chart, or a values file with its marks.
pub(super) fn is_release_of(controller: &Controller, release: &HelmRelease) -> bool {
    release
        .chart
        .as_ref()
        .map_or_else(|| marks(controller, release), |chart| is_named(&controller.detect.charts, chart))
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

fn runs(controller: &Controller, workload: &Object) -> bool {
    match controller.service_account.as_ref().filter(|it| it.is_exact) {
        Some(own) => ServiceAccount::of_workload(workload).is_some_and(|it| it.is_likely(&own.namespace, &own.name)),
        None => image(controller, workload).is_some(),
    }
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
