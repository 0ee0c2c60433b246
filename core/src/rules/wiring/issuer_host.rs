//! Faults in the host name of a trust policy's issuer, for `irsa-trust`. They show even if the cluster's issuer is not
//! known.

use rolefit_iam::{Statement, Truth, equals};
use rolefit_model::{Change, Document};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::Wiring;
use super::denied_hop::entry;
use super::irsa_trust::RULE;
use super::token_faults::EFFECT;
use crate::diagnostic::Diagnostic;
use crate::resolve::credentials::token::{self, bare_issuer};

const ASK_FOR_ISSUER: &str =
    "`aws eks describe-cluster --name NAME --query cluster.identity.oidc.issuer` prints the issuer: check its id too.";

/// Reports an issuer in another region than the cluster's, where the cluster's own issuer is not known.
pub(super) fn other_region(trust: &Document, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let ours = wiring.stated.region.as_ref().filter(|_| token::known_issuers(wiring.inventory).is_empty())?;
    let mut statements = trust.compiled.statements.iter().filter(|statement| token::is_for_a_cluster(statement));
    let region = |provider: &'_ Text| {
        token::region_of(bare_issuer(provider)).filter(|it| equals(it, ours) == Truth::False).map(str::to_owned)
    };
    if statements.clone().flat_map(token::providers).any(|provider| region(provider).is_none()) {
        return None;
    }
    let statement = statements.next()?;
    let provider = token::providers(statement).next()?;
    let theirs = region(provider)?;
    let message = format!(
        "The trust policy names the issuer `{}`, which is in `{theirs}`, but the cluster is in `{ours}`, so its \
         issuer is `{}`. {EFFECT}",
        bare_issuer(provider),
        bare_issuer(provider).replace(&theirs, ours).split("/id/").next()?.to_owned() + "/id/..."
    );
    let diagnostic = RULE
        .risk(message)
        .at(provider.span().unwrap_or(statement.value.span), "")
        .at(ours.span(), "the cluster's region");
    Some(
        diagnostic
            .help(ASK_FOR_ISSUER)
            .fix(format!("Name the issuer in `{ours}`"), respelled(statement, provider, &theirs, ours)),
    )
}

/// Reports an issuer in China whose host lacks the ending `.cn`.
pub(super) fn other_domain(trust: &Document, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    const ELSEWHERE: &str = ".amazonaws.com/id/";
    const CHINA: &str = ".amazonaws.com.cn/id/";
    let statements = || trust.compiled.statements.iter().filter(|statement| token::is_for_a_cluster(statement));
    let is_short = |provider: &&Text| {
        token::region_of(bare_issuer(provider)).is_some_and(|region| region.starts_with("cn-"))
            && provider.contains(ELSEWHERE)
    };
    let is_open = token::known_issuers(wiring.inventory).is_empty()
        && !statements().flat_map(token::providers).any(|it| it.contains(CHINA));
    let (statement, provider) =
        statements().filter(|_| is_open).find_map(|it| Some((it, token::providers(it).find(is_short)?)))?;
    let message = format!(
        "The trust policy names the issuer `{}`, but the host of an issuer in China ends in `amazonaws.com.cn`. \
         {EFFECT}",
        bare_issuer(provider)
    );
    let diagnostic = RULE.risk(message).at(provider.span().unwrap_or(statement.value.span), "").help(ASK_FOR_ISSUER);
    Some(diagnostic.fix("Name the issuer in China", respelled(statement, provider, ELSEWHERE, CHINA)))
}

/// Replaces a part of the issuer, in the principal and in the keys of the conditions.
fn respelled(statement: &Statement, provider: &Text, from: &str, to: &str) -> Vec<Change> {
    let principal = entry(statement.value.at(&["Principal", "Federated"]), provider);
    let mut changes: Vec<_> = principal.map(|it| Change::replace(it, provider.replace(from, to))).into_iter().collect();
    for block in statement.value.get("Condition").map_or(&[][..], Value::entries) {
        let keys = block.value.entries().iter().map(|test| &test.key).filter(|key| key.contains(from));
        let rename = |key: &Text| Change::RenameKey {
            map: block.value.clone(),
            key: key.clone(),
            to: key.replace(from, to).into(),
        };
        changes.extend(keys.map(rename));
    }
    changes
}
