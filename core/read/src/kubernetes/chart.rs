//! Helm releases, and charts that are kept in the repository.

use super::argo::applications_of;
use super::manifest::{in_namespace, namespace, objects_in};
use super::render::{Render, add_gap, add_objects};
use super::repository::Source;
use super::template::{Definitions, fill_with};
use super::tree::{made, map, merge_values, part, stated};
use crate::paths::joined;
use rolefit_model::{Gap, GapKind, HelmRelease, Inventory, Object, ROLE_ANNOTATION, UnknownValues};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Value, parse_yaml};

/// Templates of other kinds say nothing of IAM, so nothing is lost where one cannot be filled in.
const KINDS_OF_NOTE: [&str; 9] = [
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
        let faults: Vec<_> = source.iter().flat_map(|source| source.parts).flat_map(|part| &part.problems).collect();
        release.add_values(&source.map(Source::document).filter(Value::is_map).unwrap_or_default());
        if !faults.is_empty() || source.is_none_or(|source| !source.document().is_map() && !is_blank(&source.text())) {
            let what = format!("the values file `{}`", reference.str());
            let gap = Gap::new(what, "Add it to the inputs, or give the rendered manifests.", reference.span);
            add_values_gap(gap, release, inventory);
        }
        // Of a file that was only found, nothing else knows that Helm reads it.
        if source
            .is_some_and(|source| source.file.is_discovered && source.mentions_aws() && !source.text().contains("{{"))
        {
            inventory.problems.extend(faults.into_iter().cloned());
        }
    }

    /// Adds a release. If `folder` holds its chart, that gives the charts that it wraps and the manifests beside them.
    pub fn install(&mut self, folder: Option<&str>, release: HelmRelease, inventory: &mut Inventory) {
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
        let (repository, chart, folder) = (self.repository, source.document(), source.folder());
        let beside = |name| repository.file(&joined(folder, name));
        if let Some(defaults) = beside("values.yaml") {
            let (own, unknown) = (std::mem::take(&mut release.values), release.unknown_values.take());
            self.values_file(&defaults.path, &made(&defaults.path, chart.span), &mut release, inventory);
            release.add_values(&own);
            release.unknown_values = unknown.or(release.unknown_values);
        }
        let requirements = beside("requirements.yaml").map(|file| self.reach(file).document()).unwrap_or_default();
        let dependencies = chart.get("dependencies").or(requirements.get("dependencies")).map_or(&[][..], Value::items);
        for dependency in dependencies.iter().filter(|dependency| is_enabled(dependency, &release.values)) {
            let name = dependency.str_at(&["name"]);
            let alias = stated(dependency, &["alias"]);
            let own = part(&release.values, &[alias.map_or(name, |alias| alias.str())]);
            // An alias is the chart's name in all that it renders.
            let defaults = map(
                own.span,
                &[("nameOverride", &alias.filter(|alias| alias.as_str() != Some(name)).cloned().unwrap_or_default())],
            );
            let mut values = merge_values(&defaults, &own);
            if let Some(global) = release.values.get("global") {
                values = merge_values(&map(global.span, &[("global", global)]), &values);
            }
            let (chart, version) = (dependency.get("name").cloned(), stated(dependency, &["version"]).cloned());
            let mut inner = HelmRelease { chart, version, values, declaration: dependency.clone(), ..release.clone() };
            if let Some(UnknownValues { later, .. }) = &mut inner.unknown_values {
                *later = part(later, &[alias.map_or(name, |alias| alias.str())]);
            }
            let path = dependency
                .str_at(&["repository"])
                .strip_prefix("file://")
                .map_or_else(|| format!("charts/{name}"), str::to_owned);
            self.install(Some(&joined(folder, &path)), inner, inventory);
        }
        let templates: Vec<_> =
            repository.under(&joined(folder, "templates")).map(|template| self.reach(template)).collect();
        let is_wrapper = dependencies.iter().any(|dependency| dependency.str_at(&["name"]) == chart.str_at(&["name"]));
        let runs_pods = !is_wrapper && templates.iter().any(|template| runs_pods(template));
        // The catalog knows a published chart, also in a copy. What nothing deploys lacks the values that give it a role.
        let is_rendered = !runs_pods || (release.has_all_values && !repository.is_known_chart(chart.str_at(&["name"])));
        let mut rendered = Inventory::default();
        if is_rendered {
            self.add_templates(source, &templates, &release, &mut rendered);
        }
        // A pod's template often asks what only the cluster knows, and its service account's seldom does.
        let is_telling = |object: &Object| {
            object.pod().is_some() || object.value.at(&["metadata", "annotations", ROLE_ANNOTATION]).is_some()
        };
        if runs_pods && !(rendered.gaps.is_empty() && rendered.objects.iter().any(is_telling)) {
            let (name, version) = (chart.get("name").cloned(), chart.get("version").cloned());
            return inventory.helm_releases.push(HelmRelease { chart: name, version, ..release });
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
        let (span, document) = (release.declaration.span, chart.document());
        let own = |key| part(&document, &[key]);
        let mut definitions = Definitions::default();
        let vendored = joined(chart.folder(), "charts");
        let libraries = self.repository.under(&vendored);
        for source in libraries.filter(|source| source.name().starts_with('_')).chain(templates.iter().copied()) {
            if source.file.text.contains("define") || source.parts.len() > 1 {
                definitions.add(&source.text());
            }
        }
        let (name, namespace) =
            (release.name.clone().unwrap_or_default(), release.namespace.clone().unwrap_or_default());
        let version = Some(own("appVersion")).filter(|it| !it.is_null()).unwrap_or_else(|| made("", span));
        let context = map(
            span,
            &[
                (
                    "Release",
                    &map(span, &[("Name", &name), ("Namespace", &namespace), ("Service", &made("Helm", span))]),
                ),
                (
                    "Chart",
                    &map(span, &[("Name", &own("name")), ("Version", &own("version")), ("AppVersion", &version)]),
                ),
                ("Values", &merge_values(&map(span, &[]), &release.values)),
            ],
        );
        for template in
            templates.iter().filter(|template| !template.name().starts_with('_') && template.name() != "NOTES.txt")
        {
            if self.affords(32, span, inventory) {
                add_template(template, &definitions, &context, release, inventory);
            }
        }
    }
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

fn add_template(
    template: &Source<'_>,
    definitions: &Definitions,
    context: &Value,
    release: &HelmRelease,
    inventory: &mut Inventory,
) {
    let (text, span) = (template.text(), release.declaration.span);
    let target = release.namespace.clone().unwrap_or_default();
    let filled = fill_with(definitions, &text, context, release.has_all_values);
    if filled.text != text {
        inventory.generated.push(template.file.id);
    }
    let parsed = parse_yaml(&filled.text);
    if filled.is_whole && parsed.errors.is_empty() {
        let placed = |object: Value| {
            if namespace(&object).is_empty() && !target.is_null() { in_namespace(&object, &target) } else { object }
        };
        add_objects(inventory, &parsed.documents.iter().flat_map(objects_in).map(placed).collect::<Vec<_>>());
    } else if let Some(line) = text.lines().find(|line| {
        (line.starts_with("kind:") || line.starts_with("apiVersion:"))
            && KINDS_OF_NOTE.iter().any(|kind| line.contains(kind))
    }) {
        let what = format!("the Helm template `{}`", template.path);
        add_gap(inventory, what, "Give the output of `helm template`.", text.part(line).span().unwrap_or(span));
    }
}
