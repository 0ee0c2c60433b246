mod cdk;
mod checks;
mod functions;
mod limits;
mod resources;
mod stacks;

use std::fmt::Write;

use rolefit_core::types::CheckCall;
use rolefit_model::{Inventory, PolicyKind};
use rolefit_syntax::text::{Sources, Span, symbol};
use rolefit_syntax::{Value, to_json};

use crate::support::call;

/// What each scope was read as, one line for each thing.
fn model(files: &[(&str, &str)]) -> String {
    model_of(&call("", files))
}

fn model_of(call: &CheckCall) -> String {
    let mut shown = String::new();
    for scope in rolefit_core::read(call) {
        let uses = scope.uses.iter().map(|name| format!(", uses {name}")).collect::<String>();
        let generated = if scope.inventory.generated.is_empty() { "" } else { ", generated" };
        writeln!(shown, "{}{uses}{generated}", scope.name).unwrap();
        lines(&scope.inventory, &Sources::new(&call.inputs))
            .iter()
            .for_each(|line| writeln!(shown, "  {line}").unwrap());
    }
    symbol::spell_out(&shown).into_owned()
}

fn lines(inventory: &Inventory, sources: &Sources<'_>) -> Vec<String> {
    let at = |span: Span| sources.locate(span, None).map_or("-".into(), |it| format!("{}:{}", it.input, it.line));
    let json = |value: &Value| value.as_str().map_or_else(|| to_json(value).to_string(), str::to_owned);
    let some = |value: &Option<Value>| value.as_ref().map_or("-".into(), json);
    let mut lines = Vec::new();
    for role in &inventory.roles {
        lines.push(format!("role {} at {}, boundary {}", role.arn(), at(role.name.span), some(&role.boundary)));
        lines.extend(role.trust.iter().map(|trust| format!("  trusts {}", json(&trust.value))));
    }
    for policy in &inventory.policies {
        let owner = match &policy.kind {
            PolicyKind::Inline { role } => format!("of {role}"),
            PolicyKind::Managed { arn } => arn.to_string(),
            other => format!("{other:?}"),
        };
        lines.push(format!("policy {owner} at {}: {}", at(policy.span), json(&policy.document.value)));
    }
    lines.extend(inventory.attachments.iter().map(|it| format!("{} has {}", it.role, json(&it.policy))));
    lines.extend(
        inventory.instance_profiles.iter().map(|it| format!("profile {} of {}", json(&it.name), some(&it.role))),
    );
    lines.extend(
        inventory.oidc_providers.iter().map(|it| format!("provider {} {}", json(&it.url), json(&it.client_ids))),
    );
    for it in &inventory.clusters {
        let fields = [&it.role_arn, &it.auto_mode, &it.node_role_arn, &it.node_pools, &it.authentication_mode];
        lines.push(format!("cluster {} {}, whole {}", json(&it.name), fields.map(some).join(" "), it.is_whole));
    }
    for it in &inventory.access_entries {
        let policies: Vec<_> = it.policies.iter().flatten().map(|policy| json(&policy.arn)).collect();
        lines.push(format!("entry {} {} [{}]", json(&it.principal_arn), some(&it.kind), policies.join(" ")));
    }
    for it in &inventory.associations {
        lines.push(format!("association {}/{} {}", json(&it.namespace), json(&it.service_account), json(&it.role_arn)));
    }
    for it in &inventory.addons {
        lines.push(format!(
            "add-on {} {} {} {}",
            json(&it.name),
            some(&it.version),
            some(&it.role_arn),
            json(&it.values)
        ));
    }
    lines.extend(
        inventory.fargate_profiles.iter().flat_map(|it| &it.selectors).map(|it| format!("fargate {}", json(it))),
    );
    lines.extend(inventory.queues.iter().map(|it| format!("queue {}", json(&it.name))));
    for it in &inventory.helm_releases {
        let fields = [&it.chart, &it.version, &it.name, &it.namespace].map(some).join(" ");
        lines.push(format!("chart {fields} {}, all values {}", json(&it.values), it.has_all_values));
    }
    lines.extend(inventory.objects.iter().map(|it| format!("object {}", json(&it.value))));
    lines.extend(inventory.settings.iter().map(|it| format!("{} {}", it.id, it.value)));
    lines.extend(
        inventory.gaps.iter().map(|it| format!("unread {} at {}, grants {:?}", it.what, at(it.span), it.grants)),
    );
    for finding in &inventory.problems {
        lines.push(format!(
            "{:?} at {}: {}",
            rolefit_core::grade::severity(&rolefit_core::rules::text::diagnostic(finding, true)),
            at(finding.labels[0].span),
            finding.message
        ));
    }
    lines
}
