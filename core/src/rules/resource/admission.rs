//! The statements that make a resource's policy admit a caller.

use rolefit_iam::{Arn, Principal};
use rolefit_model::{Change, GrantCondition, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Text, symbol};

use super::policy::title;
use crate::diagnostic::Diagnostic;
use crate::rules::wording::{open_arn, quoted};

pub struct Admission {
    pub action: Text,
    pub resource: Text,
    pub conditions: Vec<GrantCondition>,
}

/// Says what the resource's policy lacks, and proposes to add it.
pub fn admit(
    diagnostic: Diagnostic,
    resource: &Resource,
    caller: &Principal,
    is_foreign: bool,
    admissions: Vec<Admission>,
) -> Diagnostic {
    let principal = in_own_account(caller.name(), resource);
    let actions = quoted(admissions.iter().map(|admission| admission.action.as_str()));
    let mut help = format!("In the policy of {}, allow {actions} to `{}`.", title(resource), open_arn(&principal));
    if resource.kind == kinds::KEY {
        help += " A KMS grant would also do, but rolefit cannot see one that was made at run time.";
    }
    let statement = |(admission, actions): (Admission, Vec<Value>)| {
        let mut entries = vec![
            ("Effect", text("Allow")),
            ("Principal", map(vec![(caller.kind(), text(&principal))])),
            ("Action", list(actions)),
            ("Resource", text(&granted_resource(resource, &admission.resource))),
        ];
        if !admission.conditions.is_empty() {
            entries.push(("Condition", condition_block(&admission.conditions)));
        }
        map(entries)
    };
    let statements = by_statement(admissions).into_iter().map(statement).collect();
    let change = Change::AddToResourcePolicy { resource: Box::new(resource.clone()), statements, is_foreign };
    diagnostic.help(help).fix(format!("Allow {actions} in the policy of {}", title(resource)), vec![change])
}

/// Gathers the actions of the admissions that share a resource and conditions.
fn by_statement(admissions: Vec<Admission>) -> Vec<(Admission, Vec<Value>)> {
    let mut groups = Vec::<(Admission, Vec<Value>)>::new();
    for mut admission in admissions {
        admission.conditions.iter_mut().for_each(open_region);
        let is_alike =
            |known: &Admission| known.resource == admission.resource && known.conditions == admission.conditions;
        let action = text(&admission.action);
        match groups.iter_mut().find(|(known, _)| is_alike(known)) {
            Some((_, actions)) => actions.push(action),
            None => groups.push((admission, vec![action])),
        }
    }
    groups
}

fn granted_resource(resource: &Resource, arn: &str) -> String {
    match resource.kind {
        // In their own policies, `*` is that key or queue, which may not be able to name itself.
        kinds::KEY | kinds::QUEUE => "*".into(),
        // An account in an object's key keeps other accounts out, so it is never left open.
        kinds::BUCKET => arn.replace(&symbol::partition(), "*"),
        _ => open_arn(arn),
    }
}

fn open_region(condition: &mut GrantCondition) {
    for value in condition.values.iter_mut().filter(|value| value.contains(&symbol::region())) {
        (*value, condition.operator) = (value.replace(&symbol::region(), "*").into(), "StringLike");
    }
}

/// KMS refuses a policy that locks the key's account out, so a key whose policy names one account is in that one.
fn in_own_account(principal: &str, resource: &Resource) -> String {
    let policy = resource.policy.iter().filter(|_| resource.kind == kinds::KEY);
    let named = policy.flat_map(|policy| &policy.compiled.statements).flat_map(|statement| &statement.principals);
    let mut arns = named.filter_map(|named| Arn::parse(&named.name));
    match arns.next().filter(|first| arns.all(|other| other.account == first.account)) {
        Some(own) => principal.replace(&symbol::partition(), own.partition).replace(&symbol::account(), own.account),
        None => principal.into(),
    }
}

fn condition_block(conditions: &[GrantCondition]) -> Value {
    let mut operators: Vec<_> = conditions.iter().map(|condition| condition.operator).collect();
    operators.sort_unstable();
    operators.dedup();
    let tests = |operator| {
        let of_it = conditions.iter().filter(|condition| condition.operator == operator);
        (
            operator,
            map(of_it.map(|it| (it.key.as_str(), list(it.values.iter().map(|value| text(value)).collect()))).collect()),
        )
    };
    map(operators.into_iter().map(tests).collect())
}
