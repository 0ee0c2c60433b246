use rolefit_model::{Change, HelmRelease};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Syntax, Value, made};

use super::misplaced_annotation::resembles;
use super::{Wiring, removal};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::service_account::{self, ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::credentials::{chart, data};
use crate::resolve::tree::{KeyMatch, Slot, search};
use crate::resolve::{Installation, Target};

pub static RULE: Rule = Rule {
    name: "unread-value",
    summary: "Finds a role, a service account or a setting in Helm values, under a key that the chart does not read.",
    why: "Helm ignores keys that a chart does not know. Charts differ in where they take the service account, and \
          some have moved their settings between releases.",
    bad: "autoDiscovery: { clusterName: demo }
serviceAccount:
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/autoscaler' }
",
    good: "autoDiscovery: { clusterName: demo }
rbac:
  serviceAccount:
    annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/autoscaler' }
",
    controller: "cluster-autoscaler@1.32.0",
    limits: "It knows the controllers' own charts, and only the keys that bear on credentials and on the names in \
             policies.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        let Some(usual) = installation.controller.service_account.as_ref().filter(|it| !it.values_key.is_empty())
        else {
            continue;
        };
        let right: Vec<_> = usual.values_key.iter().map(String::as_str).collect();
        let service_account = service_account::of_installation(installation).pop().unwrap_or_default();
        if service_account.role.is_none() && service_account.association(wiring.inventory).is_none() {
            let check = |values| {
                annotation(values, &right, &service_account, installation)
                    .or_else(|| as_list(values, &right))
                    .or_else(|| section(values, &right))
            };
            diagnostics.extend(installation.values().find_map(check).map(|it| it.at(service_account.name.span, "")));
        }
    }
    diagnostics.extend(wiring.inventory.helm_releases.iter().filter_map(split_key));
}

/// Reports a role annotation outside the chart's section for its service account, which is at the keys `right`.
fn annotation(
    values: &Value,
    right: &[&str],
    service_account: &ServiceAccount,
    installation: &Installation<'_>,
) -> Option<Diagnostic> {
    let others = &installation.controller.credentials().other_service_accounts;
    let right_path = [right, &["annotations"]].concat();
    // A path that ends in the right one belongs to a chart that wraps this one.
    let is_read = |found: &KeyMatch<'_>| {
        let is_of_other = others.iter().any(|other| found.path.join(".").starts_with(other));
        is_of_other
            || (found.path.len() > right_path.len()
                && found.path.ends_with(&right_path)
                && found.path.first().is_some_and(|top| top.contains(&installation.controller.id)))
    };
    let is_blank = |found: &KeyMatch<'_>| found.entry.value.is_null() || found.entry.value.as_str() == Some("");
    let mut annotations = search(values, &|key| resembles(key, ROLE_ANNOTATION)).into_iter();
    let found = annotations.find(|found| !is_read(found) && !is_blank(found))?;
    let written = found.path.join(".");
    let key = &found.entry.key;
    if found.path == right_path && key == ROLE_ANNOTATION {
        return not_created(values, right, &found, service_account);
    }
    let set_name = installation.helm.and_then(|helm| text_at(&helm.declaration, key.span()?));
    let set_name = set_name.filter(|name| name.str().starts_with(&format!("{written}.")));
    let changes = match found.path.split_last() {
        _ if found.path == right_path => {
            vec![Change::RenameKey { map: found.map.clone(), key: key.clone(), to: ROLE_ANNOTATION.into() }]
        }
        Some((&"annotations", section)) if key == ROLE_ANNOTATION => nested(values, section, right),
        _ => Vec::new(),
    };
    let wanted = right_path.join(".");
    let changes = match set_name {
        _ if !changes.is_empty() => changes,
        Some(name) => vec![Change::replace(name, format!("{wanted}.{}", ROLE_ANNOTATION.replace('.', r"\.")))],
        None => removal::moved(&found, values, &Slot::new(values, &right_path), ROLE_ANNOTATION),
    };
    let message = if written == wanted {
        format!("Nothing reads the annotation `{key}`: its name is `{ROLE_ANNOTATION}`. The pods get no role.")
    } else {
        format!(
            "`{key}` is under `{written}`, but the chart reads the annotations of the controller's service account \
             from `{wanted}`. Its pods get no role."
        )
    };
    let diagnostic = RULE.failure_if(service_account.annotations.is_some(), message).at(found.entry.span(), "");
    Some(diagnostic.help(format!("Move it to `{wanted}`.")).fix(format!("Move the annotation to `{wanted}`"), changes))
}

/// Reports an annotation in the right section of a chart that is told to create no service account.
fn not_created(
    values: &Value,
    section: &[&str],
    found: &KeyMatch<'_>,
    service_account: &ServiceAccount,
) -> Option<Diagnostic> {
    let create = values.at(section)?.get("create").filter(|create| chart::is_off(create))?;
    let message = format!(
        "With `{}.create` off, the chart makes no service account, so its annotation `{ROLE_ANNOTATION}` goes nowhere.",
        section.join(".")
    );
    let is_made_elsewhere = service_account.annotations.is_some();
    let diagnostic =
        RULE.failure_if(is_made_elsewhere, message).at(found.entry.span(), "").at(create.span, "").help(format!(
            "Let the chart create the service account, or annotate `{}` where it is made.",
            service_account.title()
        ));
    if is_made_elsewhere {
        return Some(diagnostic);
    }
    let change = Change::Replace { value: create.clone(), with: Value::from_bool(true) };
    Some(diagnostic.fix("Let the chart create the service account", vec![change]))
}

fn as_list(values: &Value, right: &[&str]) -> Option<Diagnostic> {
    let list = values.at(right)?.get("annotations").filter(|it| it.is_list())?;
    let entries: Vec<_> =
        list.items().iter().flat_map(Value::entries).map(|it| (it.key.as_str(), it.value.clone())).collect();
    let is_meant = entries.iter().any(|(key, _)| *key == ROLE_ANNOTATION);
    let message = format!(
        "`{}.annotations` is a list, but Kubernetes takes a map, so the service account gets no role.",
        right.join(".")
    );
    let change = Change::Replace { value: list.clone(), with: made::map(entries) };
    is_meant.then(|| {
        RULE.failure(message).at(list.span, "").help("Leave out the dashes.").fix("Make it a map", vec![change])
    })
}

/// Reports the usual `serviceAccount` section, in a chart that has its own elsewhere.
fn section(values: &Value, right: &[&str]) -> Option<Diagnostic> {
    let name = values
        .at(&["serviceAccount", "name"])
        .filter(|_| values.at(right).is_none_or(|it| it.get("name").is_none()))?;
    let wanted = right.join(".");
    let message = format!(
        "The chart reads its service account from `{wanted}`, not `serviceAccount`, so its pods do not run as `{}`.",
        name.str()
    );
    let diagnostic = RULE.risk(message).at(name.span, "").help(format!("Move the section to `{wanted}`."));
    Some(diagnostic.fix(format!("Move it to `{wanted}`"), nested(values, &["serviceAccount"], right)))
}

/// Puts a section under the keys that it lacks, in front of it or behind it.
fn nested(values: &Value, section: &[&str], right: &[&str]) -> Vec<Change> {
    let texts = |keys: &[&str]| keys.iter().map(|key| Text::from(*key)).collect::<Vec<_>>();
    let nest =
        |map: &Value, key: &Text, to: &[&str]| Change::Nest { map: map.clone(), key: key.clone(), to: texts(to) };
    let Some((entry, map)) = section.first().and_then(|first| values.entry(first)).zip(values.at(section)) else {
        return Vec::new();
    };
    match (right.strip_suffix(section), right.strip_prefix(section)) {
        _ if values.at(right).is_some() => Vec::new(),
        (Some(front), _) => vec![nest(values, &entry.key, front)],
        (_, Some(behind)) if map.entries().len() > 1 && map.syntax != Syntax::Computed => {
            let with = behind.iter().rfold(map.clone(), |inner, key| made::map(vec![(key, inner)]));
            vec![Change::Replace { value: map.clone(), with }]
        }
        (_, Some(behind)) => map.entries().iter().map(|entry| nest(map, &entry.key, behind)).collect(),
        _ if section.get(1..) == right.get(1..) && entry.value.entries().len() == 1 => {
            let free = right.first().filter(|top| values.get(top).is_none());
            free.map(|top| Change::RenameKey { map: values.clone(), key: entry.key.clone(), to: (*top).into() })
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// `--set` splits at every dot that is not escaped.
fn split_key(release: &HelmRelease) -> Option<Diagnostic> {
    let found = search(&release.values, &|key| key.starts_with("com/role-arn")).pop()?;
    let place = found.entry.key.span().unwrap_or(found.entry.value.span);
    let message = format!(
        "The dots in `{ROLE_ANNOTATION}` are not escaped, so Helm makes nested maps of the key, and the service \
         account gets no role."
    );
    let diagnostic = RULE.failure(message).at(place, "");
    let diagnostic =
        diagnostic.help(r"Write `eks\.amazonaws\.com/role-arn`, with each backslash doubled in Terraform.");
    let escape = |name: &Value| {
        let (section, _) = name.str().split_once("eks.amazonaws")?;
        Some(Change::replace(name, format!("{}{}", section.trim_end_matches('"'), ROLE_ANNOTATION.replace('.', r"\."))))
    };
    Some(diagnostic.fix("Escape the dots", text_at(&release.declaration, place).and_then(escape).into_iter().collect()))
}

/// The string that a place is in.
fn text_at(tree: &Value, place: Span) -> Option<&Value> {
    let mut parts = tree.items().iter().flat_map(Value::entries).map(|entry| &entry.value);
    tree.text()
        .filter(|_| tree.span.contains(place))
        .map(|_| tree)
        .or_else(|| parts.find_map(|part| text_at(part, place)))
}

/// Reports a setting that this release of the chart reads under another key.
pub fn check_moved(target: &Target<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let installation = target.installation;
    for row in &installation.controller.facts().moved_values {
        let from = row.from.as_str();
        let to = row.to.as_str();
        let is_set = |values: &Value, path| {
            data::dotted(values, path).is_some_and(|value| !matches!(value.as_str(), Some("" | "false")))
        };
        let Some(values) = installation.values().find(|values| is_set(values, from)) else { continue };
        if installation.values().any(|values| is_set(values, to)) || !target.is_in(&row.releases) {
            continue;
        }
        let (mut path, mut to_path): (Vec<_>, Vec<_>) = (from.split('.').collect(), to.split('.').collect());
        let Some((key, new_key)) = path.pop().zip(to_path.pop()) else { continue };
        let Some((map, entry)) = values.at(&path).and_then(|map| Some((map, map.entry(key)?))) else { continue };
        let changes = if path == to_path {
            vec![Change::RenameKey { map: map.clone(), key: entry.key.clone(), to: new_key.into() }]
        } else {
            // The old key stays: it serves the older chart until the upgrade is through.
            vec![Slot::new(values, &to_path).set(new_key, entry.value.clone())]
        };
        let message = format!(
            "The chart of {} {} reads `{to}`, not `{from}`, so this setting has no effect.",
            installation.controller.name,
            target.release()
        );
        let is_whole = installation.helm.is_some_and(|helm| helm.has_all_values) && row.is_required;
        let diagnostic = RULE.failure_if(is_whole, message);
        diagnostics
            .push(diagnostic.at(entry.span(), "").help(format!("Set `{to}`.")).fix(format!("Set `{to}`"), changes));
    }
}
