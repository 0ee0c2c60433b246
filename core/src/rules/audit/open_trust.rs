use rolefit_iam::{Context, KeyValue, OtherKeys, Policies, Policy, Principal, Request, Statement};
use rolefit_model::Role;
use rolefit_types::Decision;

use super::ANY_NAME;
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::credentials::token::{self, AUDIENCE, SUBJECT};

pub static RULE: Rule = Rule {
    name: "open-trust",
    summary: "In `rolefit audit`, finds a trust policy that lets other pods assume the role.",
    why: "Any pod can ask STS for any role. Only the trust policy's test of the token's subject keeps the others out.",
    bad: r#"{ "Role": { "Path": "/", "RoleName": "app", "AssumeRolePolicyDocument": { "Version": "2012-10-17", "Statement": {
  "Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
  "Principal": { "Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12" },
  "Condition": { "StringLike": { "oidc.eks.eu-west-1.amazonaws.com/id/AB12:sub": "system:serviceaccount:*:*" } }
} } } }"#,
    good: r#"{ "Role": { "Path": "/", "RoleName": "app", "AssumeRolePolicyDocument": { "Version": "2012-10-17", "Statement": {
  "Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity",
  "Principal": { "Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12" },
  "Condition": { "StringEquals": { "oidc.eks.eu-west-1.amazonaws.com/id/AB12:sub": "system:serviceaccount:shop:app" } }
} } } }"#,
    controller: "",
    limits: "A pattern with a fixed start, such as `provider-aws-*`, is not reported. Nor is trust in EKS Pod \
             Identity, which only an association can use.",
};

fn allows(trust: &Policy, statement: &Statement, request: &Request) -> bool {
    let policies = Policies { identity: vec![trust], ..Policies::default() };
    statement.failures(request).is_empty() && policies.decide(request) == Decision::Allow
}

/// Whether a statement admits the token of this service account.
fn admits(role: &Role, trust: &Policy, statement: &Statement, namespace: &str, name: &str) -> bool {
    let claim = |key: &str| match token::claim(key)? {
        (_, "sub") => Some(format!("{SUBJECT}{namespace}:{name}")),
        (_, "aud") => Some(AUDIENCE.into()),
        _ => None,
    };
    let tested = trust.statements.iter().flat_map(|statement| &statement.conditions);
    let keys = tested.filter_map(|it| Some((it.key.clone(), KeyValue::One(claim(&it.key)?.into())))).collect();
    let context = Context { keys, others: OtherKeys::UnknownExcept([].into()) };
    token::providers(statement).any(|provider| {
        let principal = Some(Principal::Federated(provider.clone()));
        allows(
            trust,
            statement,
            &Request { action: token::ACTION.into(), resource: role.arn(), principal, context: context.clone() },
        )
    })
}

/// Who else can assume the role through a statement, and how grave that is.
fn others(role: &Role, trust: &Policy, statement: &Statement) -> Option<(Impact, String)> {
    let is_anyone = statement.principals.iter().any(|it| it.name == "*" && it.kind != "Federated");
    if statement.allows && is_anyone && statement.conditions.is_empty() && trust.statements.iter().all(|it| it.allows) {
        return Some((Impact::Failure, "Anyone with an AWS account".into()));
    }
    let admits = |namespace, name| token::is_for_pods(statement) && admits(role, trust, statement, namespace, name);
    if admits(ANY_NAME, ANY_NAME) {
        return Some((Impact::Failure, "Every pod of the cluster".into()));
    }
    let who = token::subjects(statement).find_map(|subject| {
        let rest = subject.strip_prefix(SUBJECT)?;
        let (namespace, name) = rest.split_once(':').unwrap_or((rest.trim_end_matches('*'), "*"));
        let in_namespace = admits(namespace, ANY_NAME).then(|| format!("Every pod in the namespace `{namespace}`"));
        in_namespace
            .or_else(|| admits(ANY_NAME, name).then(|| format!("A service account named `{name}` in any namespace")))
    });
    Some((Impact::Risk, who?))
}

pub fn check(role: &Role) -> Vec<Diagnostic> {
    let Some(trust) = &role.trust else { return Vec::new() };
    let diagnostic = |statement: &Statement| {
        let (impact, who) = others(role, &trust.compiled, statement)?;
        let pattern = statement.conditions.iter().flat_map(|it| &it.values).find(|it| it.contains('*'));
        let (place, label) = match pattern.and_then(|it| it.span()) {
            Some(place) => (place, "this admits them"),
            None => (statement.value.span, "nothing here tests which service account it is"),
        };
        let help = format!(
            "Test the token's `sub` with `StringEquals` for `{SUBJECT}NAMESPACE:NAME`, once for each service account \
             that needs the role."
        );
        Some(
            RULE.diagnostic(impact, format!("{who} can assume the role `{}`.", role.name()))
                .at(place, label)
                .help(help),
        )
    };
    trust.compiled.statements.iter().filter_map(diagnostic).collect()
}
