//! Service accounts as Helm charts name them.

use super::service_account::{
    KeyMatch, POD_ANNOTATION, ROLE_ANNOTATION, ServiceAccount, Slot, given, implied, search, unknown,
};
use crate::resolve::Installation;
use rolefit_model::HelmRelease;
use rolefit_model::catalog::{ServiceAccount as UsualAccount, Version};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

/// Kubernetes allows no longer name, so charts cut theirs here.
const LONGEST_NAME: usize = 63;

pub fn service_account(installation: &Installation<'_>, helm: &HelmRelease, usual: &UsualAccount) -> ServiceAccount {
    let at = |path: &[&str]| installation.values().find_map(|values| values.at(path));
    let under = |key| {
        let own: Vec<_> = usual.values_key.iter().map(String::as_str).chain([key]).collect();
        let inherited = usual.inherits.as_deref().map(|parent| vec![parent, key]);
        inherited.filter(|path| at(&own).is_none() && at(path).is_some()).unwrap_or(own)
    };
    let version = helm.version.as_ref().and_then(|version| Version::parse(version.str()));
    let earlier = usual.earlier_chart_name.as_ref().filter(|it| version.is_some_and(|own| it.charts.contains(own)));
    let chart_name = earlier.map_or(&usual.chart_name, |earlier| &earlier.name);
    let place = helm.name.as_ref().or(helm.chart.as_ref()).unwrap_or(&helm.values).span;
    let is_created = at(&under("create")).is_none_or(|create| !is_off(create));
    let is_open = !helm.has_all_values
        || helm.values.is_unknown()
        || under("name").get(..1).and_then(at).is_some_and(Value::is_unknown);
    let (mut stem, mut origin) = (None, None);
    let whole_name = || given(at(&usual.overridden_by.as_ref()?.split('.').collect::<Vec<_>>())).filter(|_| is_created);
    let name = given(at(&under("name"))).or_else(whole_name).unwrap_or_else(|| {
        let is_derived = chart_name.contains('{');
        let base = usual.chart_base.as_deref().unwrap_or(&installation.controller.id);
        let base = at(&["nameOverride"]).map(Value::str).filter(|name| !name.is_empty()).unwrap_or(base);
        let release = helm.name.as_ref().map(Value::str).filter(|name| !name.is_empty());
        let full_name = match (given(at(&["fullnameOverride"])).filter(|_| usual.overridden_by.is_none()), release) {
            (Some(name), _) => name.str().to_owned(),
            (None, Some(release)) if release == base || (release.contains(base) && !usual.always_joins) => {
                release.to_owned()
            }
            (None, release) => {
                let is_unknown =
                    chart_name.contains("{fullname}") && is_created && release.is_none_or(symbol::occurs_in);
                stem = is_unknown.then(|| base.to_owned());
                format!("{}-{base}", release.map_or_else(|| symbol::fresh("<release>", place), str::to_owned))
            }
        };
        let full_name = cut_at(&full_name, usual.longest_full_name.unwrap_or(LONGEST_NAME));
        let key = under("name").join(".");
        let (name, why) = match is_created || !is_derived {
            true => (chart_name.replace("{fullname}", full_name).replace("{name}", base), "the chart picks the name"),
            false => ("default".into(), "the chart creates no service account and falls back to `default`"),
        };
        let name = usual.longest_name.map_or(name.as_str(), |longest| cut_at(&name, longest));
        origin = Some(format!("{why}, since `{key}` is not set"));
        if is_open {
            unknown("<service account>", place)
        } else {
            implied(name, at(&under("create")).filter(|_| !is_created).map_or(place, |off| off.span))
        }
    });
    let namespace = usual.namespace_keys.iter().find_map(|key| given(at(&[key]))).or_else(|| helm.namespace.clone());
    let has_role =
        |values: &&Value| values.at(&under("annotations")).is_some_and(|it| it.get(ROLE_ANNOTATION).is_some());
    let values = installation.values().find(has_role).unwrap_or(&helm.values);
    let account = ServiceAccount {
        stem,
        origin,
        naming: Some(Slot::new(values, &under("name"))),
        pod_role: given(at(&["podAnnotations", POD_ANNOTATION]).or(at(&[
            "controller",
            "podAnnotations",
            POD_ANNOTATION,
        ]))),
        ..ServiceAccount::new(namespace.as_ref(), name)
    };
    let account = if is_created { account.annotated(values, &under("annotations")) } else { account };
    let by_setting =
        usual.role.iter().filter(|_| is_created).find_map(|query| given(installation.query(query).first()));
    let role = account.role.clone().or(by_setting);
    ServiceAccount { role, annotations: account.annotations.clone().filter(|_| !is_open), ..account }
}

/// Helm's `trunc` and `trimSuffix "-"`. How long a name with an unknown part is, is not known.
fn cut_at(name: &str, longest: usize) -> &str {
    name.get(..longest).filter(|_| name.is_ascii()).unwrap_or(name).trim_end_matches('-')
}

/// The accounts that the values of any chart give a role, going by Helm's conventions.
pub fn in_values(release: &HelmRelease) -> Vec<ServiceAccount> {
    let account = |found: &KeyMatch<'_>| {
        let ["annotations", parent, ..] = found.path.iter().rev().copied().collect::<Vec<_>>()[..] else {
            return None;
        };
        let section = release.values.at(found.path.split_last()?.1)?;
        let is_account = parent.to_ascii_lowercase().contains("serviceaccount");
        let name = given(section.get("name")).filter(|_| is_account);
        let name = name.unwrap_or_else(|| unknown("<service account>", found.entry.value.span));
        let is_moved = ["namespaceOverride", "namespace"]
            .iter()
            .any(|key| release.values.get(key).is_some_and(|it| it.as_str() != Some("")));
        Some(
            ServiceAccount::new(release.namespace.as_ref().filter(|_| !is_moved), name)
                .annotated(section, &["annotations"]),
        )
    };
    search(&release.values, &|key| key == ROLE_ANNOTATION).iter().filter_map(account).collect()
}

/// To a chart's template, `"false"` in quotes is a string that is not empty, and so true.
pub fn is_off(switch: &Value) -> bool {
    let is_quoted = switch.text().is_some_and(|word| switch.defined.range().len() == word.len() + 2);
    switch.as_bool() == Some(false) && !is_quoted
}
