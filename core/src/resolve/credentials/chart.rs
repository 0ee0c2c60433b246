//! Service service accounts as Helm charts name them.

use rolefit_model::HelmRelease;
use rolefit_model::catalog::{ServiceAccount as UsualServiceAccount, Version};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, symbol};

use super::service_account::{POD_ANNOTATION, ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::Installation;
use crate::resolve::tree::{KeyMatch, Slot, given, implied, search, unknown};

/// Kubernetes allows no longer name, so charts cut theirs here.
const LONGEST_NAME: usize = 63;

/// The service account that a catalogued controller's chart runs its pod as.
pub fn service_account(
    installation: &Installation<'_>,
    helm: &HelmRelease,
    usual: &UsualServiceAccount,
) -> ServiceAccount {
    let chart = Chart { installation, helm, usual };
    let Name { name, stem, origin } = chart.name();
    let namespace =
        usual.namespace_keys.iter().find_map(|key| given(chart.at(&[key]))).or_else(|| helm.namespace.clone());
    let annotations = chart.path_of("annotations");
    let has_role = |values: &&Value| values.at(&annotations).is_some_and(|it| it.get(ROLE_ANNOTATION).is_some());
    let values = installation.values().find(has_role).unwrap_or(&helm.values);
    let pod_role =
        chart.at(&["podAnnotations", POD_ANNOTATION]).or(chart.at(&["controller", "podAnnotations", POD_ANNOTATION]));
    let mut service_account = ServiceAccount {
        stem,
        origin,
        naming: Some(Slot::new(values, &chart.path_of("name"))),
        pod_role: given(pod_role),
        ..ServiceAccount::new(namespace.as_ref(), name)
    };
    if chart.creates_service_account() {
        service_account = service_account.annotated(values, &annotations);
        if service_account.role.is_none() {
            service_account.role = usual.role.iter().find_map(|query| given(installation.query(query).first()));
        }
    }
    if chart.has_unknown_values() {
        service_account.annotations = None;
    }
    service_account
}

/// See the fields of [`ServiceAccount`].
struct Name {
    name: Value,
    stem: Option<String>,
    origin: Option<String>,
}

/// A chart's values, with what the catalog knows of its templates.
struct Chart<'c, 'a> {
    installation: &'c Installation<'a>,
    helm: &'c HelmRelease,
    usual: &'c UsualServiceAccount,
}

impl<'c, 'a> Chart<'c, 'a> {
    fn at(&self, path: &[&str]) -> Option<&'a Value> {
        self.installation.values().find_map(|values| values.at(path))
    }

    /// The path of one of the service account's keys, which a component may inherit from the chart's common section.
    fn path_of(&self, key: &'c str) -> Vec<&'c str> {
        let own: Vec<_> = self.usual.values_key.iter().map(String::as_str).chain([key]).collect();
        let inherited = self.usual.inherits.as_deref().map(|parent| vec![parent, key]);
        inherited.filter(|path| self.at(&own).is_none() && self.at(path).is_some()).unwrap_or(own)
    }

    fn creates_service_account(&self) -> bool {
        self.at(&self.path_of("create")).is_none_or(|create| !is_off(create))
    }

    fn has_unknown_values(&self) -> bool {
        !self.helm.has_all_values
            || self.helm.values.is_unknown()
            || self.path_of("name").get(..1).and_then(|section| self.at(section)).is_some_and(Value::is_unknown)
    }

    fn place(&self) -> Span {
        self.helm.name.as_ref().or(self.helm.chart.as_ref()).unwrap_or(&self.helm.values).span
    }

    fn name(&self) -> Name {
        let overridden = || {
            let path: Vec<_> = self.usual.overridden_by.as_ref()?.split('.').collect();
            given(self.at(&path)).filter(|_| self.creates_service_account())
        };
        match given(self.at(&self.path_of("name"))).or_else(overridden) {
            Some(name) => Name { name, stem: None, origin: None },
            None => self.default_name(),
        }
    }

    /// The name that the chart's template gives where the values set none.
    fn default_name(&self) -> Name {
        let template = self.name_template();
        let is_created = self.creates_service_account();
        let base = self.usual.chart_base.as_deref().unwrap_or(&self.installation.controller.id);
        let base = self.at(&["nameOverride"]).map(Value::str).filter(|name| !name.is_empty()).unwrap_or(base);
        let (full_name, is_known) = self.full_name(base);
        let full_name = cut_at(&full_name, self.usual.longest_full_name.unwrap_or(LONGEST_NAME));

        let (name, why) = if is_created || !template.contains('{') {
            (template.replace("{fullname}", full_name).replace("{name}", base), "the chart picks the name")
        } else {
            ("default".into(), "the chart creates no service account and falls back to `default`")
        };
        let name = self.usual.longest_name.map_or(name.as_str(), |longest| cut_at(&name, longest));
        let name = if self.has_unknown_values() {
            unknown("<service account>", self.place())
        } else {
            implied(name, self.at(&self.path_of("create")).filter(|_| !is_created).map_or(self.place(), |off| off.span))
        };
        Name {
            name,
            stem: (!is_known && is_created && template.contains("{fullname}")).then(|| base.to_owned()),
            origin: Some(format!("{why}, since `{}` is not set", self.path_of("name").join("."))),
        }
    }

    fn name_template(&self) -> &'c str {
        let version = self.helm.version.as_ref().and_then(|version| Version::parse(version.str()));
        let earlier =
            self.usual.earlier_chart_name.as_ref().filter(|it| version.is_some_and(|own| it.charts.contains(own)));
        earlier.map_or(&self.usual.chart_name, |earlier| &earlier.name)
    }

    /// Helm's conventional `fullname`, and whether the release's name in it is known.
    fn full_name(&self, base: &str) -> (String, bool) {
        if let Some(name) = given(self.at(&["fullnameOverride"])).filter(|_| self.usual.overridden_by.is_none()) {
            return (name.str().to_owned(), true);
        }
        match self.helm.name.as_ref().map(Value::str).filter(|name| !name.is_empty()) {
            Some(release) if release == base || (release.contains(base) && !self.usual.always_joins) => {
                (release.to_owned(), true)
            }
            Some(release) => (format!("{release}-{base}"), !symbol::occurs_in(release)),
            None => (format!("{}-{base}", symbol::fresh("<release>", self.place())), false),
        }
    }
}

/// Helm's `trunc` and `trimSuffix "-"`. A name with an unknown part is left whole, since its length is not known.
fn cut_at(name: &str, longest: usize) -> &str {
    name.get(..longest).filter(|_| name.is_ascii()).unwrap_or(name).trim_end_matches('-')
}

/// The service accounts that the values of any chart give a role, going by Helm's conventions.
pub fn in_values(release: &HelmRelease) -> Vec<ServiceAccount> {
    let service_account = |found: &KeyMatch<'_>| {
        let ["annotations", parent, ..] = found.path.iter().rev().copied().collect::<Vec<_>>()[..] else {
            return None;
        };
        let section = release.values.at(found.path.split_last()?.1)?;
        let is_own_section = parent.to_ascii_lowercase().contains("serviceaccount");
        let name = given(section.get("name")).filter(|_| is_own_section);
        let name = name.unwrap_or_else(|| unknown("<service account>", found.entry.value.span));
        let is_moved = ["namespaceOverride", "namespace"]
            .iter()
            .any(|key| release.values.get(key).is_some_and(|it| it.as_str() != Some("")));
        Some(
            ServiceAccount::new(release.namespace.as_ref().filter(|_| !is_moved), name)
                .annotated(section, &["annotations"]),
        )
    };
    search(&release.values, &|key| key == ROLE_ANNOTATION).iter().filter_map(service_account).collect()
}

/// To a chart's template, `"false"` in quotes is a string that is not empty, and so true.
pub fn is_off(setting: &Value) -> bool {
    let is_quoted = setting.text().is_some_and(|word| setting.defined.range().len() == word.len() + 2);
    setting.as_bool() == Some(false) && !is_quoted
}
