//! What an IRSA trust policy says by itself, for `irsa-trust`: it is tried with a service account that it is meant for.

use std::rc::Rc;

use rolefit_iam::Statement;
use rolefit_model::{Change, Document, Inventory};
use rolefit_syntax::made::text;
use rolefit_syntax::text::{Span, Text, symbol};

use super::denied_hop::DeniedHop;
use super::{Wiring, irsa_trust, issuer_host, token_faults};
use crate::diagnostic::Diagnostic;
use crate::resolve::credentials::hop::Hop;
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::credentials::{is_same_role, token};
use crate::resolve::tree::implied;

pub(super) fn check(trust: &Rc<Document>, is_only: bool, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    if let Some(diagnostic) =
        trust.compiled.statements.iter().find_map(|statement| issuer_as_principal(statement, wiring))
    {
        return Some(diagnostic);
    }
    let owner = wiring.owner_of(trust);
    let is_chosen = !wiring.is_discovered(trust.value.span);
    let is_used = || wiring.hops.iter().any(|hop| is_same_role(hop.role.as_str(), owner.as_str()));
    // The cluster is left out: the role may serve another.
    let denial = |service_account: &ServiceAccount| {
        let hop = Hop::by_token(service_account, &owner);
        let denied = DeniedHop::of(&hop, hop.against(trust, &Inventory::default(), wiring.stated))?;
        Some(irsa_trust::diagnostic(&denied, service_account, wiring))
    };
    let uncertain = |diagnostic: Diagnostic| diagnostic.uncertain("");
    let statements = trust.compiled.statements.iter().filter(|statement| token::is_for_a_cluster(statement));
    let service_accounts: Vec<_> = statements.filter_map(implied_service_account).collect();
    if let Some(diagnostic) = service_accounts.iter().find_map(denial) {
        return Some(if is_used() || !is_chosen { uncertain(diagnostic) } else { diagnostic });
    }
    // A regional or a Chinese endpoint of STS is seldom an audience that a service account asks for.
    let is_endpoint = |service_account: &&ServiceAccount| {
        let audience = service_account.audience.as_ref().map_or("", |it| it.str());
        audience.starts_with("sts.")
            && !symbol::occurs_in(audience)
            && !wiring.service_accounts().any(|it| it.audience.as_ref().is_some_and(|asked| asked.str() == audience))
    };
    let usual = |service_account: &ServiceAccount| {
        denial(&ServiceAccount { audience: None, ..service_account.clone() }).map(uncertain)
    };
    let diagnostic = service_accounts.iter().filter(is_endpoint).find_map(usual);
    diagnostic.or_else(|| issuer_host::other_region(trust, wiring).filter(|_| is_only && is_chosen))
}

/// An issuer that is not known yet could be any text to the evaluator, but it is never an ARN.
fn issuer_as_principal(statement: &Statement, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let issuers =
        wiring.inventory.clusters.iter().filter_map(|cluster| Some(token::bare_issuer(cluster.issuer.as_ref()?.str())));
    let principals = statement.value.items_at(&["Principal", "Federated"]);
    let principal = principals.iter().find(|it| it.is_unknown() && issuers.clone().any(|issuer| issuer == it.str()))?;
    let right = format!("arn:{}:iam::{}:oidc-provider/{}", symbol::partition(), symbol::account(), principal.str());
    let message = format!(
        "The trust policy names the cluster's issuer where the ARN of its OIDC provider belongs. {}",
        token_faults::EFFECT
    );
    let diagnostic = irsa_trust::RULE.failure(message).at_value(principal, "");
    let diagnostic = diagnostic.help("Name the provider's ARN, as in a module's output `oidc_provider_arn`.");
    Some(diagnostic.fix("Name the provider's ARN", vec![Change::replace(principal, right)]))
}

/// A service account that the statement is written to admit, with `x` for each wildcard.
fn implied_service_account(statement: &Statement) -> Option<ServiceAccount> {
    let tested = |claim: &'static str| {
        statement
            .conditions
            .iter()
            .filter(move |it| it.key.ends_with(claim) && !it.operator.contains("Not"))
            .flat_map(|it| &it.values)
    };
    let is_pattern = |subject: &&Text| subject.contains(['*', '?']);
    let is_of_eks = token::providers(statement).all(|it| token::region_of(token::bare_issuer(it)).is_some());
    let sample = |subject: &Text| subject.replace(['*', '?'], "x");
    let any = symbol::named("<name>");
    let subject = match token::subjects(statement).find(is_pattern).or(token::subjects(statement).next()) {
        Some(subject) if token::split_subject(subject).is_none() && subject.ends_with('*') => "x:x".into(),
        Some(subject) => sample(subject),
        None if !is_of_eks || tested(":sub").any(|it| is_pattern(&it) || it.has_symbol()) => return None,
        None => tested(":sub").next().map_or_else(|| format!("{any}:{any}"), sample),
    };
    let (start, name) = subject.rsplit_once(':')?;
    let namespace = start.rsplit(':').next().filter(|it| *it != "serviceaccount");
    let namespace = namespace.map(|namespace| implied(namespace, Span::NOWHERE));
    // One symbol may stand for both the namespace and the name.
    if namespace.is_none() && symbol::occurs_in(name) {
        return None;
    }
    // A service account may ask for any audience.
    let audience = tested(":aud").find(|it| !it.starts_with(token::SUBJECT)).map(|it| text(it));
    Some(ServiceAccount {
        audience,
        is_seen: false,
        ..ServiceAccount::new(namespace.as_ref(), implied(name, Span::NOWHERE))
    })
}
