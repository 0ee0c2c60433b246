//! What an IRSA trust policy says by itself, for `irsa-trust`: it is tried with an account that it is meant for.

use std::rc::Rc;

use rolefit_types::Severity;

use super::refused::Refused;
use super::{Wiring, irsa_trust, token_faults};
use crate::chain::account::{Account, implied};
use crate::chain::hop::Hop;
use crate::chain::{is_same_role, token};
use crate::finding::Finding;
use rolefit_iam::Statement;
use rolefit_model::Change;
use rolefit_model::{Document, Inventory};
use rolefit_syntax::made::text;
use rolefit_syntax::text::{Span, Text, symbol};

pub(super) fn check(trust: &Rc<Document>, is_only: bool, wiring: &Wiring<'_>) -> Option<Finding> {
    if let Some(finding) = trust.compiled.statements.iter().find_map(|statement| issuer_as_principal(statement, wiring))
    {
        return Some(finding);
    }
    let owner = wiring.owner_of(trust);
    let is_chosen = !wiring.is_discovered(trust.value.span);
    let is_used = || wiring.hops.iter().any(|hop| is_same_role(hop.role.as_str(), owner.as_str()));
    // The cluster is left out: the role may serve another.
    let refusal = |account: &Account| {
        let hop = Hop::by_token(account, &owner);
        let refused = Refused::of(&hop, hop.against(trust, &Inventory::default(), wiring.stated))?;
        Some(irsa_trust::finding(&refused, account, wiring))
    };
    let doubted = |finding| Finding { severity: Severity::Warning, ..finding };
    let statements = trust.compiled.statements.iter().filter(|statement| token::is_for_a_cluster(statement));
    let accounts: Vec<_> = statements.filter_map(implied_account).collect();
    if let Some(finding) = accounts.iter().find_map(refusal) {
        return Some(if is_used() || !is_chosen { doubted(finding) } else { finding });
    }
    // A regional or a Chinese endpoint of STS is seldom an audience that an account asks for.
    let is_endpoint = |account: &&Account| {
        let audience = account.audience.as_ref().map_or("", |it| it.str());
        audience.starts_with("sts.")
            && !symbol::occurs_in(audience)
            && !wiring.accounts().any(|it| it.audience.as_ref().is_some_and(|asked| asked.str() == audience))
    };
    let usual = |account: &Account| refusal(&Account { audience: None, ..account.clone() }).map(doubted);
    let finding = accounts.iter().filter(is_endpoint).find_map(usual);
    finding.or_else(|| token_faults::other_region(trust, wiring).filter(|_| is_only && is_chosen))
}

/// An issuer that is not known yet could be any text to the evaluator, but it is never an ARN.
fn issuer_as_principal(statement: &Statement, wiring: &Wiring<'_>) -> Option<Finding> {
    let issuers =
        wiring.inventory.clusters.iter().filter_map(|cluster| Some(token::bare_issuer(cluster.issuer.as_ref()?.str())));
    let principals = statement.value.items_at(&["Principal", "Federated"]);
    let principal = principals.iter().find(|it| it.is_unknown() && issuers.clone().any(|issuer| issuer == it.str()))?;
    let right = format!("arn:{}:iam::{}:oidc-provider/{}", symbol::partition(), symbol::account(), principal.str());
    let message = format!(
        "The trust policy names the cluster's issuer where the ARN of its OIDC provider belongs. {}",
        token_faults::EFFECT
    );
    let finding = irsa_trust::RULE.error(message).at_value(principal, "");
    let finding = finding.help("Name the provider's ARN, as in a module's output `oidc_provider_arn`.");
    Some(finding.fix("Name the provider's ARN", vec![Change::replace(principal, right)]))
}

fn implied_account(statement: &Statement) -> Option<Account> {
    let tested = |claim: &'static str| {
        statement
            .conditions
            .iter()
            .filter(move |it| it.key.ends_with(claim) && !it.operator.contains("Not"))
            .flat_map(|it| &it.values)
    };
    let is_pattern = |subject: &&Text| subject.contains(['*', '?']);
    let is_of_eks = token::providers(statement).all(|it| token::region_of(token::bare_issuer(it)).is_some());
    let (sample, any) = (|subject: &Text| subject.replace(['*', '?'], "x"), symbol::named("<name>"));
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
    (namespace.is_some() || !symbol::occurs_in(name)).then_some(())?;
    // An account may ask for any audience.
    let audience = tested(":aud").find(|it| !it.starts_with(token::SUBJECT)).map(|it| text(it));
    Some(Account { audience, is_seen: false, ..Account::new(namespace.as_ref(), implied(name, Span::NOWHERE)) })
}
