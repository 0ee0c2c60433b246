use rolefit_iam::{Arn, Layer, Policies, Principal, Request, Truth, equals};
use rolefit_model::{Change, Grant, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};
use rolefit_types::Decision;

use super::Wiring;
use super::assume_own_role::is_own;
use super::denied_hop::DeniedHop;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::RolePolicies;
use crate::resolve::credentials::hop::{ASSUME_ROLE, Caller, Hop, TAG_SESSION, arn_of, bindings};
use crate::resolve::credentials::trust::{TrustDecision, TrustEvaluation};
use crate::rules::editable_policies;
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "assume-role",
    summary: "Finds a role that may not assume the next one: by the target's trust policy, or by its own policies.",
    why: "Both sides must allow the call, with the external id that is sent. After EKS Pod Identity both must allow \
          `sts:TagSession` too, and AWS's error then names that action even where the external id is at fault.",
    bad: r#"apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: apps }
spec:
  credentials: { source: PodIdentity }
  assumeRoleChain:
    - roleARN: arn:aws:iam::444455556666:role/apps
---
Version: "2012-10-17"
Statement:
  - Effect: Allow
    Principal: { AWS: "arn:aws:iam::111122223333:role/hub" }
    Action: sts:AssumeRole
    Condition: { StringEquals: { "sts:ExternalId": platform } }
"#,
    good: r#"apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: apps }
spec:
  credentials: { source: PodIdentity }
  assumeRoleChain:
    - roleARN: arn:aws:iam::444455556666:role/apps
      externalID: platform
---
Version: "2012-10-17"
Statement:
  - Effect: Allow
    Principal: { AWS: "arn:aws:iam::111122223333:role/hub" }
    Action: sts:AssumeRole
    Condition: { StringEquals: { "sts:ExternalId": platform } }
"#,
    controller: "",
    limits: "The caller's side is an error only where the inputs show all its policies. In one account, a trust policy \
             that names the caller's role needs no Allow on the caller's side.",
};

const EFFECT: &str = "STS refuses the call, so nothing that needs this role works.";

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let is_between_roles = |hop: &&Hop| matches!(hop.caller, Caller::Role(_) | Caller::Node | Caller::Unknown);
    for hop in wiring.hops.iter().filter(is_between_roles).filter(|hop| !is_own(hop)) {
        let evaluation = hop.evaluate(wiring.inventory, wiring.stated);
        if let Caller::Role(caller) = &hop.caller {
            diagnostics.extend(not_permitted(hop, caller, evaluation.as_ref(), wiring));
        }
        let Some(evaluation) = evaluation else { continue };
        if let (Caller::Node, TrustDecision::Undecided(_)) = (&hop.caller, &evaluation.decision) {
            diagnostics.extend(not_the_node_role(hop, &evaluation, wiring));
        }
        diagnostics.extend(DeniedHop::of(hop, evaluation).map(|denied| denied.diagnostic(&RULE, EFFECT)));
    }
}

/// kube2iam calls as the node. The inputs may hold only some of the node roles, so this is a warning.
fn not_the_node_role(hop: &Hop, evaluation: &TrustEvaluation, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let roles = wiring.inventory.instance_profiles.iter().filter_map(|profile| profile.role.as_ref());
    let hops: Vec<_> = roles.map(|role| Hop { caller: Caller::Role(role.clone()), ..hop.clone() }).collect();
    let denied =
        hops.iter().map(|hop| DeniedHop::of(hop, hop.against(&evaluation.trust, wiring.inventory, wiring.stated)));
    let diagnostic = denied
        .collect::<Option<Vec<_>>>()?
        .first()?
        .diagnostic(&RULE, "kube2iam calls as the node's role, and is refused.");
    Some(diagnostic.uncertain("The pod may run on nodes that the inputs do not show."))
}

/// Reports a hop that the caller's own policies do not allow.
fn not_permitted(
    hop: &Hop,
    caller: &Value,
    evaluation: Option<&TrustEvaluation>,
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    let Wiring { inventory, stated, .. } = *wiring;
    // A role in the caller's own account keeps its spelling, so that a fix does not write the account out.
    let stated = &if hop.role.str().contains(&symbol::account()) || !hop.role.str().starts_with("arn:") {
        stated.clone()
    } else {
        hop.with_inferred_account(inventory, stated)
    };
    let own = RolePolicies::declared(inventory, caller.text()?);
    let from = arn_of(caller.str(), inventory, stated);
    let to = arn_of(hop.role.str(), inventory, stated);
    let bindings = bindings(stated);
    let call = hop.request(&to, Principal::Role(from.clone()));
    if !own.are_seen() || !needs_own_grant(&from, &call, evaluation, &bindings) {
        return None;
    }
    let policies = own.evaluator(&bindings);
    let actions = std::iter::once(ASSUME_ROLE).chain(hop.tagged_because.map(|_| TAG_SESSION));
    let requests = actions.map(|action| Request { action: action.into(), principal: None, ..call.clone() });
    let denied: Vec<_> = requests.filter(|request| policies.decide(request).is_denied()).collect();
    let explanation = policies.explain(denied.first()?);
    let name = role_name(caller.str());
    let actions = quoted(denied.iter().map(|request| request.action.as_str()));
    let message = not_permitted_message(hop, name, &to, &denied);
    let is_grantable = explanation.decision == Decision::ImplicitDeny && explanation.layer == Layer::Identity;
    let is_whole = own.gap_for(ASSUME_ROLE).is_none() && own.are_complete();
    let closest = explanation.statement.map(|statement| (statement.value.clone(), explanation.failures.clone()));
    let unseen = "The role may have policies that the inputs do not show.";
    let diagnostic = RULE
        .failure(message)
        .about(role_name(&to))
        .unless_shown(is_whole || !is_grantable, unseen)
        .at(explanation.statement.map(|statement| statement.value.span), "this comes closest")
        .at(hop.role.span, "the role is asked for here")
        .at(own.role.map_or(caller.span, |role| role.name.span), "the caller")
        .with_requests(denied.iter().map(|request| request.clone().into()));
    if !is_grantable {
        return Some(diagnostic.help(
            "A Deny, a permissions boundary or a service control policy stops it, so a further Allow does nothing.",
        ));
    }
    let grant =
        |request: Request| Grant { request, resource: to.clone(), closest: closest.clone(), ..Grant::default() };

    let change = Change::Grant {
        role: own.name.clone(),
        policies: editable_policies(&own),
        grants: denied.into_iter().map(grant).collect(),
    };
    Some(
        diagnostic
            .help(format!("Allow `{name}` {actions} on that role."))
            .fix(format!("Allow {actions} on `{to}`"), vec![change]),
    )
}

/// Across accounts, the caller's policies must always allow the call. In one account they must only if the trust policy
/// admits the caller without naming its role.
fn needs_own_grant(caller: &str, call: &Request, trust: Option<&TrustEvaluation>, bindings: &[(Text, Text)]) -> bool {
    let arns = Arn::parse(caller).zip(Arn::parse(&call.resource));
    let is_cross_account = arns.is_some_and(|(from, to)| equals(from.account, to.account) == Truth::False);
    is_cross_account
        || trust.is_some_and(|evaluation| {
            let policies = Policies { identity: vec![&evaluation.trust.compiled], bindings, ..Policies::default() };
            policies.names_caller(call) == Truth::False && !matches!(evaluation.decision, TrustDecision::Denied(_))
        })
}

fn not_permitted_message(hop: &Hop, caller: &str, role: &str, denied: &[Request]) -> String {
    let actions = quoted(denied.iter().map(|request| request.action.as_str()));
    let fault = format!("The policies of `{caller}` do not allow {actions} on `{role}`.");
    match hop.tagged_because.filter(|_| denied.iter().any(|request| request.action == TAG_SESSION)) {
        Some(why) => format!("{fault} It needs `{TAG_SESSION}` because {why}. {EFFECT}"),
        None => format!("{fault} {EFFECT}"),
    }
}
