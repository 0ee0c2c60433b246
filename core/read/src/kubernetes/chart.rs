//! Helm releases, and charts that are kept in the repository.

use rolefit_model::{Gap, GapKind, HelmRelease, Inventory, Object, ROLE_ANNOTATION, UnknownValues};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Value, parse_yaml};

use super::argo::applications_of;
use super::budget::STEP;
use super::manifest::{in_namespace, namespace, objects_in};
use super::render::{Render, add_gap, add_objects};
use super::repository::Source;
use super::template::{Definitions, Filled, fill_with};
use crate::paths::joined;
use crate::tree::{map, merge_values, non_empty, text_value, value_at};

/// Templates of other kinds say nothing of IAM, so nothing is lost where one cannot be filled in.
const RELEVANT_KINDS: [&str; 9] = [
    "Application",
    "NodePool",
    "NodeClass",
    "Provider",
    "Issuer",
    "SecretStore",
    "StorageClass",
    "ServiceAccount",
    "aws.",
];

/// A release's values, layer by layer. Later layers win.
pub trait Layers {
    fn add_values(&mut self, values: &Value);
    fn add_unknown_values(&mut self, span: Span);
}

impl Layers for HelmRelease {
    fn add_values(&mut self, values: &Value) {
        self.values = merge_values(&self.values, values);
        if let Some(UnknownValues { later, .. }) = &mut self.unknown_values {
            *later = merge_values(later, values);
        }
    }

    fn add_unknown_values(&mut self, span: Span) {
        self.has_all_values = false;
        self.unknown_values = Some(UnknownValues { span, later: Value::default() });
    }
}

/// Notes a layer of values that could not be read.
pub fn add_values_gap(gap: Gap, release: &mut HelmRelease, inventory: &mut Inventory) {
    release.add_unknown_values(gap.span);
    inventory.gaps.push(Gap { kind: GapKind::Values, ..gap });
}

impl<'r> Render<'r> {
    /// Adds the values in the file at `path`, which the user names in `reference`.
    pub fn values_file(&mut self, path: &str, reference: &Value, release: &mut HelmRelease, inventory: &mut Inventory) {
        let source = self.open_file(path);
        let problems: Vec<_> = source.iter().flat_map(|source| source.parts).flat_map(|part| &part.problems).collect();
        let values = source.map(Source::document).filter(Value::is_map).unwrap_or_default();
        if self.budget.spend_on(&values) {
            release.add_values(&values);
        }
        let is_read = source.is_some_and(|source| values.is_map() || is_blank(&source.text()));
        if !is_read || !problems.is_empty() {
            let what = format!("the values file `{}`", reference.str());
            let gap = Gap::new(what, "Add it to the inputs, or give the rendered manifests.", reference.span);
            add_values_gap(gap, release, inventory);
        }
        // No other reader reports on a file that was found in a folder, because none knows that Helm reads it.
        let is_ours_to_report =
            |it: &Source<'_>| it.file.is_discovered && it.mentions_aws() && !it.text().contains("{{");
        if !problems.is_empty() && source.is_some_and(is_ours_to_report) {
            inventory.problems.extend(problems.into_iter().cloned());
        }
    }

    /// Adds a release. If `folder` holds its chart, that gives the charts that it wraps and the manifests beside them.
    pub fn install(&mut self, folder: Option<&str>, release: HelmRelease, inventory: &mut Inventory) {
        if !self.budget.spend(8 * STEP) || !self.budget.spend_on(&release.values) {
            return;
        }
        match folder.and_then(|folder| self.repository.chart(folder)) {
            Some(chart) => self.within(chart, inventory, &mut |render, inventory| {
                render.local_chart(chart, release.clone(), inventory)
            }),
            None => match applications_of(&release) {
                Some(applications) => add_objects(inventory, &applications),
                None => inventory.helm_releases.push(release),
            },
        }
    }

    fn local_chart(&mut self, source: &'r Source<'r>, mut release: HelmRelease, inventory: &mut Inventory) {
        let repository = self.repository;
        let chart = source.document();
        let folder = source.folder();
        let beside = |name| repository.file(&joined(folder, name));
        if let Some(defaults) = beside("values.yaml") {
            // The defaults go beneath the layers that the release has already.
            let own = std::mem::take(&mut release.values);
            let unknown = release.unknown_values.take();
            self.values_file(&defaults.path, &text_value(&defaults.path, chart.span), &mut release, inventory);
            release.add_values(&own);
            release.unknown_values = unknown.or(release.unknown_values);
        }
        let requirements = beside("requirements.yaml").map(|file| self.reach(file).document()).unwrap_or_default();
        let dependencies = chart.get("dependencies").or(requirements.get("dependencies")).map_or(&[][..], Value::items);
        for dependency in dependencies.iter().filter(|dependency| is_enabled(dependency, &release.values)) {
            let path = match dependency.str_at(&["repository"]).strip_prefix("file://") {
                Some(path) => path.to_owned(),
                None => format!("charts/{}", dependency.str_at(&["name"])),
            };
            self.install(Some(&joined(folder, &path)), subchart_release(dependency, &release), inventory);
        }
        let templates: Vec<_> =
            repository.under(&joined(folder, "templates")).map(|template| self.reach(template)).collect();
        if !templates.iter().flat_map(|template| template.parts).all(|part| self.budget.spend_on_text(&part.text)) {
            return;
        }
        let is_wrapper = dependencies.iter().any(|dependency| dependency.str_at(&["name"]) == chart.str_at(&["name"]));
        let runs_pods = !is_wrapper && templates.iter().any(|template| runs_pods(template));
        // A chart that runs pods is rendered only if the catalog does not know it and all its values are known.
        let is_rendered = !runs_pods || (release.has_all_values && !repository.is_known_chart(chart.str_at(&["name"])));
        let mut rendered = Inventory::default();
        if is_rendered {
            self.add_templates(source, &templates, &release, &mut rendered);
        }
        // A pod's template often needs what only the cluster knows. If rendering shows neither a pod nor a role, the
        // release stands in for its objects.
        let shows_wiring = |object: &Object| {
            object.pod().is_some() || object.value.at(&["metadata", "annotations", ROLE_ANNOTATION]).is_some()
        };
        if runs_pods && !(rendered.gaps.is_empty() && rendered.objects.iter().any(shows_wiring)) {
            let version = chart.get("version").cloned();
            return inventory.helm_releases.push(HelmRelease { chart: chart.get("name").cloned(), version, ..release });
        }
        inventory.extend(rendered);
    }

    fn add_templates(
        &self,
        chart: &Source<'_>,
        templates: &[&Source<'_>],
        release: &HelmRelease,
        inventory: &mut Inventory,
    ) {
        let mut definitions = Definitions::default();
        let vendored = joined(chart.folder(), "charts");
        let libraries = self.repository.under(&vendored);
        for source in libraries.filter(|source| source.name().starts_with('_')).chain(templates.iter().copied()) {
            let may_define = source.file.text.contains("define") || source.parts.len() > 1;
            if may_define && self.budget.spend_on_text(&source.file.text) {
                definitions.add(&source.text());
            }
        }
        let context = built_in_objects(&chart.document(), release);
        let is_manifest = |template: &&&Source<'_>| !template.name().starts_with('_') && template.name() != "NOTES.txt";
        for template in templates.iter().filter(is_manifest).take_while(|_| self.budget.spend(8 * STEP)) {
            let filled = fill_with(&definitions, &template.text(), &context, release.has_all_values, &self.budget);
            add_rendered(template, &filled, release, inventory);
        }
    }
}

/// The release of one of a chart's dependencies, with its part of the parent's values.
fn subchart_release(dependency: &Value, parent: &HelmRelease) -> HelmRelease {
    let name = dependency.str_at(&["name"]);
    let alias = non_empty(dependency, &["alias"]).filter(|alias| alias.str() != name);
    let key = alias.map_or(name, Value::str);
    let own = value_at(&parent.values, &[key]);
    // An alias is the chart's name in all that it renders.
    let mut values = merge_values(&map(own.span, &[("nameOverride", &alias.cloned().unwrap_or_default())]), &own);
    if let Some(global) = parent.values.get("global") {
        values = merge_values(&map(global.span, &[("global", global)]), &values);
    }
    let narrowed =
        |unknown: &UnknownValues| UnknownValues { span: unknown.span, later: value_at(&unknown.later, &[key]) };
    HelmRelease {
        chart: dependency.get("name").cloned(),
        version: non_empty(dependency, &["version"]).cloned(),
        values,
        unknown_values: parent.unknown_values.as_ref().map(narrowed),
        declaration: dependency.clone(),
        ..parent.clone()
    }
}

/// What Helm gives a template as `.`. `chart` is the content of `Chart.yaml`.
fn built_in_objects(chart: &Value, release: &HelmRelease) -> Value {
    let span = release.declaration.span;
    let name = release.name.clone().unwrap_or_default();
    let namespace = release.namespace.clone().unwrap_or_default();
    let of_release = map(span, &[("Name", &name), ("Namespace", &namespace), ("Service", &text_value("Helm", span))]);
    let own = |key| value_at(chart, &[key]);
    let app_version = chart.get("appVersion").cloned().unwrap_or_else(|| text_value("", span));
    let of_chart = map(span, &[("Name", &own("name")), ("Version", &own("version")), ("AppVersion", &app_version)]);
    let values = merge_values(&map(span, &[]), &release.values);
    map(span, &[("Release", &of_release), ("Chart", &of_chart), ("Values", &values)])
}

fn is_blank(text: &str) -> bool {
    text.lines().all(|line| line.trim_start().starts_with('#') || matches!(line.trim(), "" | "---"))
}

fn runs_pods(template: &Source<'_>) -> bool {
    template.parts.iter().any(|part| part.text.contains("containers:") && !part.text.contains("Job"))
}

/// The first path of a `condition` that is set decides.
fn is_enabled(dependency: &Value, values: &Value) -> bool {
    let switch = |path: &str| values.at(&path.trim().split('.').collect::<Vec<_>>())?.as_bool();
    dependency.str_at(&["condition"]).split(',').find_map(switch).unwrap_or(true)
}

/// Adds the objects that a template gave, or a gap if it could not be rendered and may bear on IAM.
fn add_rendered(template: &Source<'_>, filled: &Filled, release: &HelmRelease, inventory: &mut Inventory) {
    let text = template.text();
    let target = release.namespace.clone().unwrap_or_default();
    if filled.text != text {
        inventory.generated.push(template.file.id);
    }
    let parsed = parse_yaml(&filled.text);
    if filled.is_whole && parsed.errors.is_empty() {
        let placed = |object: Value| {
            if namespace(&object).is_empty() && !target.is_null() { in_namespace(&object, &target) } else { object }
        };
        add_objects(inventory, &parsed.documents.iter().flat_map(objects_in).map(placed).collect::<Vec<_>>());
    } else if let Some(line) = text.lines().find(|line| names_relevant_kind(line)) {
        let what = format!("the Helm template `{}`", template.path);
        add_gap(
            inventory,
            what,
            "Give the output of `helm template`.",
            text.part(line).span().unwrap_or(release.declaration.span),
        );
    }
}

fn names_relevant_kind(line: &str) -> bool {
    (line.starts_with("kind:") || line.starts_with("apiVersion:"))
        && RELEVANT_KINDS.iter().any(|kind| line.contains(kind))
}
