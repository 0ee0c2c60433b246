//! The request that STS sees when a pod presents its service account's token.

use rolefit_iam::{Arn, Condition, Context, KeyValue, OtherKeys, Policy, Principal, Request, Statement, Truth, equals};
pub use rolefit_model::SUBJECT;
use rolefit_model::{Inventory, Role};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::package::DIGEST;
use super::service_account::ServiceAccount;
use super::trust_statements;
use crate::resolve::ClusterFacts;

pub const ACTION: &str = "sts:AssumeRoleWithWebIdentity";
pub const AUDIENCE: &str = "sts.amazonaws.com";
/// A digest that no policy names, so that only a pattern covers it.
const SAMPLE_DIGEST: &str = "5e1f0c7a9b3d";

/// An issuer without what people put in front of it: a provider's ARN, or a scheme.
pub fn bare_issuer(text: &str) -> &str {
    let text = text.rsplit("oidc-provider/").next().unwrap_or(text);
    text.trim_start_matches("https://").trim_end_matches('/')
}

/// The region in the name of an EKS issuer.
pub fn region_of(issuer: &str) -> Option<&str> {
    issuer.strip_prefix("oidc.eks.").or(issuer.strip_prefix("oidc-eks."))?.split('.').next()
}

/// The issuer and the claim that a condition tests.
pub fn claim(key: &str) -> Option<(&str, &str)> {
    key.rsplit_once(':').filter(|(issuer, claim)| matches!(*claim, "sub" | "aud") || issuer.contains("/id/"))
}

pub fn providers(statement: &Statement) -> impl Iterator<Item = &Text> {
    statement.principals.iter().filter(|trusted| trusted.kind == "Federated").map(|trusted| &trusted.name)
}

/// The entries of a statement's conditions that name service accounts.
pub fn subjects(statement: &Statement) -> impl Iterator<Item = &Text> {
    let is_positive = |condition: &&Condition| !condition.operator.contains("Not");
    statement.conditions.iter().filter(is_positive).flat_map(|it| &it.values).filter(|value| value.starts_with(SUBJECT))
}

/// The namespace and the name in a subject.
pub fn split_subject(subject: &str) -> Option<(&str, &str)> {
    subject.strip_prefix(SUBJECT)?.split_once(':')
}

/// False for a statement that is there for another federation, such as a CI service's.
pub fn is_for_a_cluster(statement: &Statement) -> bool {
    let is_likely = |provider: &Text| {
        let issuer = bare_issuer(provider);
        region_of(issuer).is_some() || symbol::occurs_in(issuer) || subjects(statement).next().is_some()
    };
    statement.allows
        && providers(statement).any(|it| is_likely(it) || (statement.conditions.is_empty() && it.contains("oidc")))
}

/// As [`is_for_a_cluster`], but not where an unknown provider comes with subjects of another kind, such as a repository's.
pub fn is_for_pods(statement: &Statement) -> bool {
    let tested = statement.conditions.iter().filter(|it| it.key.ends_with(":sub")).flat_map(|it| &it.values);
    let is_foreign = |subject: &Text| {
        !subject.starts_with(symbol::is_reserved) && !subject.starts_with('*') && !subject.contains("serviceaccount")
    };
    let mut issuers = statement.conditions.iter().filter_map(|it| Some(claim(&it.key)?.0));
    let is_other = |issuer: &str| !symbol::occurs_in(issuer) && region_of(bare_issuer(issuer)).is_none();
    is_for_a_cluster(statement)
        && (subjects(statement).next().is_some() || !(tested.into_iter().any(is_foreign) || issuers.any(is_other)))
}

/// The issuers of the clusters, if the inputs spell out all of them.
pub fn known_issuers(inventory: &Inventory) -> Vec<&Value> {
    let issuers = inventory.clusters.iter().map(|it| it.issuer.as_ref().filter(|url| !symbol::occurs_in(url.str())));
    issuers.collect::<Option<_>>().unwrap_or_default()
}

/// Where the cluster's issuer is not known, each that the policy names is taken to be right.
pub fn requests(
    service_account: &ServiceAccount,
    role: &Text,
    trust: &Policy,
    inventory: &Inventory,
    stated: &ClusterFacts,
) -> Vec<Request> {
    let known = known_issuers(inventory);
    let mut requests = Vec::new();
    for statement in trust.statements.iter().filter(|statement| is_for_a_cluster(statement)) {
        for provider in providers(statement) {
            let mut issuers: Vec<_> = known.iter().map(|url| bare_issuer(url.str())).collect();
            if issuers.is_empty() {
                issuers.push(issuer_in(statement, provider, stated));
            }
            for issuer in issuers {
                let provider = provider_arn(role, provider, issuer);
                requests.push(request(
                    service_account,
                    &subject(service_account, Some(statement)),
                    role,
                    provider,
                    issuer,
                ));
            }
        }
    }
    if requests.is_empty() {
        let any = symbol::named("<issuer>");
        let issuer = known.first().map_or(any.as_str(), |url| bare_issuer(url.str()));
        requests.push(request(
            service_account,
            &subject(service_account, None),
            role,
            provider_arn(role, "", issuer),
            issuer,
        ));
    }
    requests
}

/// The provider's issuer, in the spelling of the statement's keys if that may be the same, or if only that is in the cluster's region.
fn issuer_in<'a>(statement: &'a Statement, provider: &'a str, stated: &ClusterFacts) -> &'a str {
    let own = bare_issuer(provider);
    let mut in_keys = statement.conditions.iter().filter_map(|it| Some(bare_issuer(claim(&it.key)?.0)));
    let is_local = |issuer| stated.region.is_some() && region_of(issuer) == stated.region.as_deref();
    in_keys.find(|issuer| equals(issuer, own) != Truth::False || (is_local(issuer) && !is_local(own))).unwrap_or(own)
}

/// The provider is in the role's account. What is unknown of it is taken to be as the policy has it.
fn provider_arn(role: &str, written: &str, issuer: &str) -> Text {
    let (role, theirs) = (Arn::parse(role), Arn::parse(written));
    if theirs.is_none() && written.starts_with(symbol::is_reserved) {
        return written.into();
    }
    let pick = |ours: Option<&str>, theirs: Option<&str>, unknown: String| match (ours, theirs) {
        (Some(ours), Some(theirs)) if equals(ours, theirs) == Truth::False => ours.to_owned(),
        _ => theirs.or(ours).map_or(unknown, str::to_owned),
    };
    let partition = pick(role.map(|arn| arn.partition), theirs.map(|arn| arn.partition), symbol::partition());
    let account = pick(role.map(|arn| arn.account), theirs.map(|arn| arn.account), symbol::account());
    let issuer = pick(Some(issuer), theirs.and_then(|arn| arn.resource.strip_prefix("oidc-provider/")), String::new());
    format!("arn:{partition}:iam::{account}:oidc-provider/{issuer}").into()
}

/// The token's subject. A name that depends on the Helm release's may be any that the statement could match.
pub fn subject(service_account: &ServiceAccount, statement: Option<&Statement>) -> String {
    let could_match = |stem: &String| {
        let mut names = statement.into_iter().flat_map(subjects).filter_map(|it| it.rsplit(':').next());
        names.any(|name| name.contains(stem) || name.contains(['*', '?']) || symbol::occurs_in(name))
    };
    let name = if service_account.stem.as_ref().is_some_and(could_match) {
        symbol::named("<service account>")
    } else {
        service_account.name.str().replace(&symbol::named(DIGEST), SAMPLE_DIGEST)
    };
    format!("{SUBJECT}{}:{name}", service_account.namespace.str())
}

fn request(service_account: &ServiceAccount, subject: &str, role: &Text, provider: Text, issuer: &str) -> Request {
    let audience = service_account.audience.as_ref().map_or(AUDIENCE, Value::str);
    let keys = [("sub", subject), ("aud", audience)];
    let keys = keys.map(|(claim, value)| (format!("{issuer}:{claim}").into(), KeyValue::One(value.into())));
    let absent = ["*:sub", "*:aud", "*/id/*", "sts:ExternalId"].map(Text::from);
    let context = Context { keys: keys.into(), others: OtherKeys::UnknownExcept(absent.into()) };
    Request { action: ACTION.into(), resource: role.clone(), principal: Some(Principal::Federated(provider)), context }
}

/// Whether the role trusts the service accounts of a cluster outside EKS, which may hand out tokens in its own way.
pub fn trusts_own_issuer(role: &Role) -> bool {
    let mut issuers =
        trust_statements(role).filter(|it| subjects(it).next().is_some()).flat_map(providers).map(|it| bare_issuer(it));
    issuers.any(|issuer| symbol::name_of(issuer).is_none() && region_of(issuer).is_none())
}
