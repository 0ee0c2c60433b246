//! What was read of some inputs, a line for each thing.

use rolefit_core::types::CheckCall;
use rolefit_model::{Inventory, PolicyKind};
use rolefit_syntax::text::{Sources, Span, symbol};
use rolefit_syntax::{Value, to_json};

use crate::support::call;

pub fn inventory_of(call: &CheckCall) -> Inventory {
    let mut inventory = Inventory::default();
    rolefit_core::read(call).into_iter().for_each(|scope| inventory.extend(scope.inventory));
    inventory
}

pub fn outline(text: &str) -> String {
    outline_of(&call("", &[("paste", text)]))
}

pub fn outline_of(call: &CheckCall) -> String {
    let (inventory, sources) = (inventory_of(call), Sources::new(&call.inputs));
    let at = |span: Span| format!("{:?}", symbol::spell_out(sources.text(span).unwrap_or_default()));
    let mut lines = Vec::new();
    iam(&inventory, &mut lines);
    eks(&inventory, &mut lines);
    for denial in &inventory.denials {
        let parts = [(" on ", &denial.resource), (" for ", &denial.principal), (" by ", &denial.policy_type)];
        let parts: String = parts.iter().filter_map(|(word, part)| Some(format!("{word}{}", part.as_ref()?))).collect();
        let flags = [flag(denial.is_explicit, "explicit"), flag(denial.is_inferred, "inferred")].concat();
        lines.push(format!("denied {}{parts}{flags}", denial.action));
        lines.extend(denial.context.iter().map(|(key, values)| format!("  {key} = {values:?}")));
    }
    lines.extend(inventory.unnamed_denials.iter().map(|span| format!("denied something at {}", at(*span))));
    lines.extend(inventory.objects.iter().map(|object| format!("object {}", to_json(&object.value))));
    lines.extend(inventory.helm_releases.iter().map(|release| format!("values {}", to_json(&release.values))));
    lines.extend(inventory.gaps.iter().map(|gap| format!("unread: {}. {}", gap.what, gap.instead)));
    for finding in &inventory.problems {
        let (rule, place) =
            (rolefit_core::rules::text::diagnostic(finding, true).rule.name, at(finding.labels[0].span));
        lines.push(format!(
            "{:?} [{rule}] {} at {place}",
            rolefit_core::grade::severity(&rolefit_core::rules::text::diagnostic(finding, true)),
            finding.message
        ));
    }
    symbol::spell_out(&lines.join("\n")).into_owned()
}

fn flag(is_set: bool, name: &str) -> String {
    if is_set { format!(", {name}") } else { String::new() }
}

fn shown<'a>(value: impl Into<Option<&'a Value>>) -> String {
    value.into().map_or("-".into(), |value| value.as_str().map_or_else(|| to_json(value).to_string(), str::to_owned))
}

fn iam(inventory: &Inventory, lines: &mut Vec<String>) {
    for role in &inventory.roles {
        let flags = [
            (role.trust.is_some(), "trust"),
            (role.boundary.is_some(), "boundary"),
            (role.has_all_policies, "all policies"),
        ];
        lines.push(format!("role {}{}", role.arn(), flags.map(|(is_set, name)| flag(is_set, name)).concat()));
    }
    for policy in &inventory.policies {
        let kind = match &policy.kind {
            PolicyKind::Inline { role } => format!("of {role}"),
            PolicyKind::Managed { arn } => arn.to_string(),
            other => format!("{other:?}"),
        };
        let statements = policy.document.value.items_at(&["Statement"]);
        let grants = statements
            .iter()
            .map(|statement| format!("{} on {}", shown(statement.get("Action")), shown(statement.get("Resource"))));
        lines.push(format!("policy {kind}: {}", grants.collect::<Vec<_>>().join("; ")));
    }
    lines.extend(inventory.attachments.iter().map(|it| format!("attached to {}: {}", it.role, shown(&it.policy))));
    lines.extend(
        inventory.instance_profiles.iter().map(|it| format!("profile {} with {}", shown(&it.name), shown(&it.role))),
    );
    lines.extend(
        inventory.oidc_providers.iter().map(|it| format!("provider {} for {}", shown(&it.url), shown(&it.client_ids))),
    );
}

fn eks(inventory: &Inventory, lines: &mut Vec<String>) {
    for it in &inventory.clusters {
        let parts = [&it.role_arn, &it.auto_mode, &it.node_role_arn, &it.authentication_mode, &it.issuer].map(shown);
        lines.push(format!("cluster {} {}", shown(&it.name), parts.join(" ")));
    }
    for it in &inventory.access_entries {
        let policies =
            it.policies.as_ref().map(|all| all.iter().map(|policy| shown(&policy.arn)).collect::<Vec<_>>().join(" "));
        lines.push(format!(
            "entry {} {} {}",
            shown(&it.principal_arn),
            shown(&it.kind),
            policies.as_deref().unwrap_or("-")
        ));
    }
    for it in &inventory.associations {
        lines.push(format!("association {}", [&it.namespace, &it.service_account, &it.role_arn].map(shown).join(" ")));
    }
    for it in &inventory.addons {
        lines.push(format!(
            "addon {} {} {} {}",
            shown(&it.name),
            shown(&it.version),
            shown(&it.role_arn),
            shown(&it.values)
        ));
    }
    lines.extend(inventory.listings.iter().map(|listing| format!("whole list of {:?}", listing.of)));
}
