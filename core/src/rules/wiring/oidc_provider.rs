use rolefit_iam::{Truth, equals};
use rolefit_model::{Change, Document, Listed, OidcProvider};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::Caller;
use crate::resolve::credentials::token::{self, bare_issuer};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "oidc-provider",
    summary: "Finds an IAM OIDC provider that does not list the tokens' audience, and a cluster whose issuer has no \
              provider.",
    why: "STS then answers `Incorrect token audience` or `No OpenIDConnect provider found`, whatever the trust \
          policy says. The audience is `sts.amazonaws.com` in China too.",
    bad: r#"resource "aws_iam_openid_connect_provider" "cluster" {
  url            = "https://oidc.eks.cn-north-1.amazonaws.com.cn/id/AB12"
  client_id_list = ["sts.amazonaws.com.cn"]
}
"#,
    good: r#"resource "aws_iam_openid_connect_provider" "cluster" {
  url            = "https://oidc.eks.cn-north-1.amazonaws.com.cn/id/AB12"
  client_id_list = ["sts.amazonaws.com"]
}
"#,
    controller: "",
    limits: "A provider is often made outside the files that make the cluster, so a missing one is at most a warning.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let inventory = wiring.inventory;
    let mut used = Vec::new();
    for hop in wiring.hops {
        let Caller::Token(service_account) = &hop.caller else { continue };
        let trust = hop.evaluate(inventory, wiring.stated).map(|evaluation| evaluation.trust);
        let statements =
            trust.iter().flat_map(|trust| &trust.compiled.statements).filter(|it| token::is_for_a_cluster(it));
        let mut issuers: Vec<_> = statements.flat_map(token::providers).map(|provider| bare_issuer(provider)).collect();
        if trust.is_none() {
            issuers.extend(
                inventory.clusters.iter().filter_map(|cluster| Some(bare_issuer(cluster.issuer.as_ref()?.str()))),
            );
        }
        let fit = |provider: &OidcProvider| {
            Truth::any(issuers.iter().map(|issuer| equals(issuer, bare_issuer(provider.url.str()))))
        };
        if let Some(provider) = inventory.oidc_providers.iter().find(|provider| fit(provider) == Truth::True) {
            used.push(provider.url.span);
            let diagnostic =
                lacks_audience(provider, service_account.audience.as_ref().map_or(token::AUDIENCE, Value::str), true);
            diagnostics.extend(diagnostic.map(|diagnostic| {
                diagnostic.at(
                    service_account.audience.as_ref().unwrap_or(&hop.role).span,
                    "this service account's token has that audience",
                )
            }));
        } else if let Some(trust) =
            trust.as_ref().filter(|_| inventory.oidc_providers.iter().all(|it| fit(it) == Truth::False))
        {
            diagnostics.extend(
                missing(&issuers, trust, wiring)
                    .map(|diagnostic| diagnostic.at(hop.role.span, "this role is asked for with a token")),
            );
        }
    }
    let is_of_eks = |provider: &&OidcProvider| token::region_of(bare_issuer(provider.url.str())).is_some();
    let unused =
        inventory.oidc_providers.iter().filter(is_of_eks).filter(|provider| !used.contains(&provider.url.span));
    diagnostics.extend(unused.filter_map(|provider| lacks_audience(provider, token::AUDIENCE, false)));
}

fn lacks_audience(provider: &OidcProvider, audience: &str, is_used: bool) -> Option<Diagnostic> {
    let ids = &provider.client_ids;
    if ids.is_null() || ids.items().iter().any(|id| equals(id.str(), audience) != Truth::False) {
        return None;
    }
    let listed = if ids.items().is_empty() { "no audience".into() } else { quoted(ids.items().iter().map(Value::str)) };
    let message = format!(
        "The OIDC provider lists {listed}, but tokens carry the audience `{audience}`. STS refuses them with \
         `Incorrect token audience`."
    );
    let diagnostic = RULE.failure_if(is_used, message);
    let diagnostic = diagnostic.at_value(ids, "").help(format!("Add `{audience}` to the provider's client ids."));
    Some(
        diagnostic
            .fix(format!("List `{audience}`"), vec![Change::Append { list: ids.clone(), items: vec![text(audience)] }]),
    )
}

/// Reports an issuer without a provider. The inputs must list the providers, or hold the cluster and show either all
/// of it or another provider of EKS.
fn missing(issuers: &[&str], trust: &Document, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let inventory = wiring.inventory;
    let mut urls = inventory.clusters.iter().filter_map(|cluster| Some((cluster, cluster.issuer.as_ref()?)));
    let cluster = urls.find(|(_, url)| issuers.contains(&bare_issuer(url.str())));
    let other = inventory.oidc_providers.iter().find(|it| token::region_of(bare_issuer(it.url.str())).is_some());
    let listing = wiring.listing(Listed::OidcProviders);
    let whose = match cluster {
        Some((cluster, _)) if other.is_some() || wiring.shows_all(Listed::OidcProviders) => {
            format!("of the cluster `{}`", cluster.name.str())
        }
        None if listing.is_some() && token::known_issuers(inventory).is_empty() => format!("`{}`", issuers.first()?),
        _ => return None,
    };
    let message = format!(
        "The inputs have no IAM OIDC provider for the issuer {whose}. Without one, STS answers `No OpenIDConnect \
         provider found`."
    );
    let help = "Create one in the role's account (with eksctl, `iam.withOIDC: true`), unless `aws iam \
         list-open-id-connect-providers` shows it.";
    let principal = trust.compiled.statements.iter().flat_map(token::providers).find_map(|provider| provider.span());
    let diagnostic = RULE
        .risk(message)
        .at(cluster.map(|(cluster, url)| url.span.or(cluster.name.span)), "")
        .at(principal, "the role trusts it")
        .at(listing, "this does not have it")
        .at(other.map(|other| other.url.span), "this one is for another issuer")
        .help(help);
    let Some((cluster, url)) = cluster else { return Some(diagnostic) };
    let properties = map(vec![("Url", url.clone()), ("ClientIdList", list(vec![text(token::AUDIENCE)]))]);
    let change = Change::Declare { beside: cluster.declaration.clone(), kind: "AWS::IAM::OIDCProvider", properties };
    Some(diagnostic.fix("Create the provider", vec![change]))
}
