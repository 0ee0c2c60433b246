use std::collections::BTreeSet;

use rolefit_model::{Change, Role};
use rolefit_syntax::Value;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::symbol;

use super::denied_hop::DeniedHop;
use super::token_faults::{self, EFFECT};
use super::{Wiring, issuer_host, trust_alone};
use crate::diagnostic::{Basis, Diagnostic, Premise, Rule};
use crate::resolve::Installation;
use crate::resolve::credentials::hop::{Caller, POD_IDENTITY};
use crate::resolve::credentials::path::CredentialPath;
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::credentials::{gives_role, token, trust_policies};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "irsa-trust",
    summary: "Finds a trust policy that refuses a service account's token: its issuer, its subject or its audience.",
    why: "STS says only `Not authorized to perform sts:AssumeRoleWithWebIdentity`, and never which test failed.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "sts:AssumeRoleWithWebIdentity",
    "Principal": {
      "Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12"
    },
    "Condition": {
      "StringEquals": {
        "oidc.eks.eu-west-1.amazonaws.com/id/AB12:sub": "system:serviceaccount:shop:*"
      }
    }
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "sts:AssumeRoleWithWebIdentity",
    "Principal": {
      "Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12"
    },
    "Condition": {
      "StringLike": {
        "oidc.eks.eu-west-1.amazonaws.com/id/AB12:sub": "system:serviceaccount:shop:*"
      }
    }
  }
}"#,
    controller: "",
    limits: "Without the output of `aws eks describe-cluster`, the issuer that the policy names is taken to be the \
             cluster's, and only its region is checked. Without a service account, the policy is tried with the \
             service accounts that it names itself.",
};

const MODULE_SWITCH: &str = "enable_irsa";
const MODULE_PROVIDER: &str = "irsa_oidc_provider_arn";

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let mut reported = BTreeSet::new();
    for hop in wiring.hops {
        let (Caller::Token(service_account), Some(evaluation)) =
            (&hop.caller, hop.evaluate(wiring.inventory, wiring.stated))
        else {
            continue;
        };
        let trust = evaluation.trust.clone();
        let diagnostic = match DeniedHop::of(hop, evaluation) {
            Some(denied) => {
                Some(diagnostic(&denied, service_account, wiring).assuming(premise(&denied, service_account, wiring)))
            }
            None => wiring
                .inventory
                .role(hop.role.str())
                .and_then(no_provider)
                .or_else(|| issuer_host::other_region(&trust, wiring))
                .map(|it| it.at(hop.role.span, "the role is asked for here")),
        };
        reported.extend(diagnostic.as_ref().map(|_| trust.value.span));
        diagnostics.extend(diagnostic);
    }
    let others = || trust_policies(wiring.inventory).filter(|trust| !reported.contains(&trust.value.span));
    let is_only = trust_policies(wiring.inventory).count() == 1;
    diagnostics.extend(others().filter_map(|trust| issuer_host::other_domain(trust, wiring)));
    diagnostics.extend(others().filter_map(|trust| trust_alone::check(trust, is_only, wiring)));
}

/// The premise that some pod asks for the role with this service account.
fn premise(denied: &DeniedHop<'_>, service_account: &ServiceAccount, wiring: &Wiring<'_>) -> Option<Premise> {
    let mut releases = wiring.inventory.helm_releases.iter().filter(|release| gives_role(release, service_account));
    if let Some(place) = releases.clone().find_map(|release| release.may_override(&["serviceAccount", "name"])) {
        let text = "A later layer of the release's values is not known, and may rename the service account.";
        return Some(Premise::new(Basis::GuessedSetting, text, "Give those values.").at(place));
    }
    let is_controllers = |(owner, path): &(Option<_>, CredentialPath<'_>)| {
        owner.is_some() && path.hops.iter().any(|hop| hop.role.span == denied.hop.role.span)
    };
    let is_used = !wiring.is_discovered(denied.hop.role.span)
        || denied.statement().is_some()
        || wiring.has_pod(service_account)
        || releases.next().is_some()
        || wiring.paths.iter().any(is_controllers);
    match (may_never_call_aws(denied, wiring), is_used) {
        (true, _) => Some(Premise::unseen("This matters only if this service account's pods call AWS.")),
        (_, false) => Some(Premise::unseen("The inputs show no pod that runs as this service account.")),
        _ => None,
    }
}

/// Another workload that carries a controller's role, such as a job that installs it, may never call AWS.
fn may_never_call_aws(denied: &DeniedHop<'_>, wiring: &Wiring<'_>) -> bool {
    let Caller::Token(service_account) = &denied.hop.caller else { return false };
    let is_own = |(owner, path): &(Option<_>, CredentialPath<'_>)| {
        owner.is_some() && path.binding.is_some() && path.hops.iter().any(|hop| hop.role.span == denied.hop.role.span)
    };
    let usual = || wiring.cluster.installations.iter().filter_map(|it| it.controller.service_account.as_ref());
    let mut trusted =
        denied.statement().into_iter().flat_map(token::subjects).filter_map(|subject| token::split_subject(subject));
    let is_idle = |it: &Installation<'_>| {
        it.controller.credentials().idle_service_account.as_deref() == Some(service_account.name.str())
    };
    trusted.any(|(_, name)| usual().any(|usual| usual.name == name))
        && !wiring.paths.iter().any(is_own)
        && (wiring.running.iter().any(|running| running.name.str() == service_account.name.str())
            || wiring.cluster.installations.iter().any(is_idle))
}

pub(super) fn diagnostic(denied: &DeniedHop<'_>, service_account: &ServiceAccount, wiring: &Wiring<'_>) -> Diagnostic {
    let diagnostic = match denied.statement() {
        Some(_) if denied.denial.is_explicit => denied.explicit_deny(&RULE, EFFECT),
        Some(statement) => token_faults::explain(denied, statement, service_account, wiring),
        None => under_aws(denied).unwrap_or_else(|| no_statement(denied, service_account, wiring)),
    };
    let label = service_account
        .origin
        .as_ref()
        .map_or("the service account".into(), |origin| format!("`{}`: {origin}", service_account.name.str()));
    let diagnostic = denied.located(diagnostic).about(service_account.name.str());
    if service_account.is_seen {
        diagnostic.at(service_account.name.span, label).at(service_account.namespace.span, "its namespace")
    } else {
        diagnostic
    }
}

/// Reports a module call that turns IRSA on and leaves out the provider's ARN, which the module takes to be empty.
fn no_provider(role: &Role) -> Option<Diagnostic> {
    let call = &role.declaration;
    let switch = call.get(MODULE_SWITCH).filter(|it| it.as_bool() == Some(true) && role.is_of_known_module())?;
    let message = format!(
        "`{MODULE_SWITCH}` is on without `{MODULE_PROVIDER}`, so the module's trust policy names no OIDC provider. \
         {EFFECT}"
    );
    let diagnostic = RULE.risk(message).at(switch.span, "");
    let is_left_out = call.get(MODULE_PROVIDER).is_none_or(Value::is_null);
    is_left_out.then(|| diagnostic.help(format!("Set `{MODULE_PROVIDER}` to the ARN of the cluster's OIDC provider.")))
}

/// Reports an OIDC provider under `Principal.AWS`.
fn under_aws(denied: &DeniedHop<'_>) -> Option<Diagnostic> {
    let principals = denied.trust.compiled.statements.iter().filter_map(|statement| statement.value.get("Principal"));
    let (map, entry) = principals
        .filter_map(|map| Some((map, map.entry("AWS")?)))
        .find(|(_, entry)| entry.value.items().iter().all(|it| it.str().contains(":oidc-provider/")))?;
    let message = format!(
        "{} has the OIDC provider under `AWS`, which is for accounts, roles and users. {EFFECT}",
        denied.policy()
    );
    let change = Change::RenameKey { map: map.clone(), key: entry.key.clone(), to: "Federated".into() };
    let diagnostic = RULE.failure(message).at(entry.span(), "").help("Put it under `Federated`.");
    Some(diagnostic.fix("Put the provider under `Federated`", vec![change]))
}

fn no_statement(denied: &DeniedHop<'_>, service_account: &ServiceAccount, wiring: &Wiring<'_>) -> Diagnostic {
    let principals = denied.trust.compiled.statements.iter().flat_map(|statement| &statement.principals);
    let trusted = quoted(principals.clone().map(|trusted| trusted.name.as_str()));
    let message = format!(
        "{} trusts {trusted}, not the cluster's OIDC provider, but the service account `{}` asks for the role with \
         its token. {EFFECT}",
        denied.policy(),
        service_account.title()
    );
    let is_for_pods = principals.clone().any(|trusted| trusted.name == POD_IDENTITY);
    let or_associate = if is_for_pods {
        ", or give the service account a Pod Identity association in place of the annotation"
    } else {
        ""
    };
    let is_of_module = wiring.inventory.role(denied.hop.role.str()).is_some_and(Role::is_of_known_module);
    let by_module = if is_of_module { " A module may add it only when asked to, as with `enable_irsa`." } else { "" };
    let help = format!(
        "Add a statement that allows `{}` to the provider, under `Principal.Federated`{or_associate}.{by_module}",
        token::ACTION
    );
    // An association that the inputs do not show would win over the annotation.
    let diagnostic = RULE.failure_if(!is_for_pods, message);
    let diagnostic = diagnostic.at(principals.filter_map(|trusted| trusted.name.span()).next(), "").help(help);
    let call = wiring.inventory.role(denied.hop.role.str()).map(|role| &role.declaration);
    if let Some(call) = call.filter(|call| call.get(MODULE_PROVIDER).is_some()) {
        let on = Value::from_bool(true);
        let change = Change::Insert { map: call.clone(), path: vec![MODULE_SWITCH.into()], value: on };
        return diagnostic.fix("Set `enable_irsa`", vec![change]);
    }
    let claims = denied.denial.request.context.keys.iter();
    let tests: Vec<_> =
        claims.map(|(key, value)| (key.as_str(), text(value.values().first().map_or("", |it| it)))).collect();
    if tests.iter().any(|(key, value)| symbol::occurs_in(key) || symbol::occurs_in(value.str())) {
        return diagnostic;
    }
    let change = denied.new_statement(denied.caller(), Some(map(vec![("StringEquals", map(tests))])));
    diagnostic.fix(format!("Trust the service account `{}`", service_account.title()), change.into_iter().collect())
}
