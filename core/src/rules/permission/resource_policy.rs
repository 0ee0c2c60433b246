//! A workload's own requests that their resource refuses. The rule's page is in `rules::resource`.

use rolefit_iam::{Layer, Part, Principal};
use rolefit_model::catalog::{ContextEntry, Segment};
use rolefit_model::{Change, kinds, role_name};
use rolefit_syntax::made::{list, text};
use rolefit_types::Decision;

use super::TargetContext;
use super::conditions::{ConditionWords, condition_words};
use super::denial::{Denial, actions};
use super::finding::Fault;
use crate::diagnostic::Diagnostic;
use crate::rules::resource::admission::{Admission, admit};
use crate::rules::resource::policy::{RULE, policy_place, title};
use crate::rules::wording::capitalised;

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Option<Diagnostic> {
    let evaluation = target.evaluation;
    let first = group.first()?;
    let actions = actions(group);
    if first.explanation.layer != Layer::Resource {
        return None;
    }
    let resource = evaluation.resource(&first.evaluated.request)?;
    let caller = evaluation.caller();
    let who = &target.who;
    let what = title(resource);
    let condition = first.explanation.failures.iter().find_map(condition_words);
    if first.evaluated.decision == Decision::ExplicitDeny {
        let because =
            condition.map(|words| format!(", because {} ({})", words.wanted, words.found)).unwrap_or_default();
        let fault = format!("A Deny in the policy of {what} stops {actions} for {who}{because}.");
        let diagnostic = Fault::new(&RULE, group, fault, &|_| "this Deny applies".into()).diagnostic(target, group);
        return Some(with_option(
            target,
            first,
            diagnostic.help("No Allow overrides a Deny. Exempt the role from it."),
        ));
    }
    let is_named =
        first.explanation.statement.is_some() && first.explanation.failures.iter().all(|it| it.part != Part::Principal);
    let lack = match condition.filter(|_| is_named) {
        Some(ConditionWords { wanted, found }) => format!("allows that only if {wanted}, but {found}"),
        None if is_named => "admits the role, but not for that".into(),
        None => format!("allows that neither to the role `{}` nor to its account", role_name(&caller)),
    };
    let is_foreign = evaluation.is_foreign(first.evaluated);
    let place = if is_foreign { " in another account" } else { "" };
    let fault = format!("{} needs {actions} on {what}{place}, whose policy {lack}.", capitalised(who));
    let mut diagnostic =
        Fault::new(&RULE, group, fault, &|_| "the statement that comes closest".into()).diagnostic(target, group);
    if first.explanation.statement.is_none() {
        diagnostic.labels.clear();
    }
    let own = evaluation.policies.identity.first().map(|policy| policy.link.or(policy.span)).unwrap_or_default();
    let diagnostic =
        diagnostic.at(policy_place(resource), "its policy").at(own, "no policy of the role makes up for that");
    let is_shown = resource.policy.is_some() || (resource.kind == kinds::KEY && !resource.is_partial);
    let diagnostic =
        diagnostic.unless_shown(is_shown, "The inputs do not show its policy, which may be set elsewhere.");
    let admission = |denial: &Denial<'_, 'a>| {
        let grant = evaluation.grant(denial.evaluated);
        Admission { action: grant.request.action, resource: grant.resource, conditions: grant.conditions }
    };
    let principal = Principal::Role(evaluation.context(first.evaluated).bind(&caller));
    Some(admit(diagnostic, resource, &principal, is_foreign, group.iter().map(admission).collect()))
}

/// Where a feature would send the key that the Deny asks for, turning it on is the fix.
fn with_option<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>, diagnostic: Diagnostic) -> Diagnostic {
    let facts = target.installation.controller.facts();
    let option = || {
        let failure = denial.explanation.failures.iter().find(|failure| failure.request_has.is_empty())?;
        let Part::Condition { key, .. } = &failure.part else { return None };
        let is_key = |entry: &ContextEntry| entry.key.0 == [Segment::Literal(key.to_string())];
        let sender =
            facts.needs.iter().find(|it| it.action == denial.evaluated.need.action && it.context.iter().any(is_key))?;
        let feature = facts
            .features
            .iter()
            .find(|it| it.turned_on_by.is_some() && sender.gate.features.contains(&(it.id.clone(), true)))?;
        let option = feature.turned_on_by.as_ref()?;
        let wanted = failure.policy_has.first().filter(|it| *it != "true")?;
        let item = option.item.replace("{}", wanted);
        // Only where the inputs hold one such object is it clear which to change.
        let [holder] = &target.installation.query(&option.at)[..] else { return Some((item, Vec::new())) };
        let change = match holder.get(&option.list) {
            Some(options) => Change::Append { list: options.clone(), items: vec![text(&item)] },
            None => Change::Insert {
                map: holder.clone(),
                path: vec![option.list.as_str().into()],
                value: list(vec![text(&item)]),
            },
        };
        Some((item, vec![change]))
    };
    let Some((item, changes)) = option() else { return diagnostic };
    diagnostic
        .help(format!("Add the option `{item}`, so that the request has what the Deny asks for."))
        .fix(format!("Add `{item}`"), changes)
}
