//! What a module makes, as sorted lines that are the same however its policies are cut into statements.

use std::collections::BTreeSet;

use rolefit_model::{Inventory, PolicyKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol::spell_out;

/// Each role with its path, whom it trusts, its managed policies and each request that it is granted.
pub fn digest(inventory: &Inventory) -> BTreeSet<String> {
    let mut lines = Vec::new();
    for role in &inventory.roles {
        let name = format!("{}{}", role.path(), role.name());
        let trust = role.trust.iter().flat_map(|trust| grants(&trust.value));
        lines.extend(trust.map(|grant| format!("{name} trusts {grant}")));
        let attached = inventory.attachments.iter().filter(|it| role.is_named_by(&it.role));
        let attached: Vec<_> = attached.map(|it| it.policy.str()).collect();
        lines
            .extend(attached.iter().filter(|arn| arn.contains("::aws:policy/")).map(|arn| format!("{name} has {arn}")));
        let own = inventory.policies.iter().filter(|policy| match &policy.kind {
            PolicyKind::Inline { role: owner } => role.is_named_by(owner),
            PolicyKind::Managed { arn } => attached.contains(&arn.as_str()),
            _ => false,
        });
        lines.extend(own.flat_map(|policy| grants(&policy.document.value)).map(|grant| format!("{name} may {grant}")));
        lines.push(name);
    }
    lines.iter().map(|line| spell_out(line).replace("arn:<partition>:", "arn:aws:")).collect()
}

fn grants(policy: &Value) -> Vec<String> {
    let texts = |list: &Value| list.items().iter().map(|item| item.str().to_owned()).collect::<BTreeSet<_>>();
    let mut grants = Vec::new();
    for statement in policy.items_at(&["Statement"]) {
        let part = |key| statement.get(key).cloned().unwrap_or_default();
        let mut tests = BTreeSet::new();
        for operator in part("Condition").entries() {
            let keys = operator.value.entries().iter();
            tests.extend(keys.map(|key| {
                format!(" if {} {} {}", operator.key, key.key, Vec::from_iter(texts(&key.value)).join(","))
            }));
        }
        let mut objects = texts(&part("Resource"));
        objects.extend(part("Principal").entries().iter().flat_map(|kind| texts(&kind.value)));
        let (effect, tests) = (statement.str_at(&["Effect"]), String::from_iter(tests));
        for action in texts(&part("Action")) {
            grants.extend(objects.iter().map(|object| format!("{effect} {action} {object}{tests}")));
        }
    }
    grants
}
