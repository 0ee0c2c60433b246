use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::client::{self, Client};
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount, given};
use crate::resolve::credentials::token;
use crate::resolve::credentials::trust_policies;
use rolefit_iam::{Truth, equals, like};
use rolefit_model::Change;
use rolefit_model::Object;
use rolefit_syntax::Value;
use rolefit_syntax::made::text;

pub static RULE: Rule = Rule {
    name: "service-account-ref",
    summary: "Finds a `serviceAccountRef` to a service account that has no role annotation, or that is in another namespace.",
    why: "That setting uses IRSA: the controller reads the role from the service account's annotation. A Pod \
          Identity association gives credentials to pods alone, so it does not serve here.",
    bad: "apiVersion: v1
kind: ServiceAccount
metadata: { name: secrets, namespace: shop }
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: { name: aws, namespace: shop }
spec:
  provider:
    aws:
      service: SecretsManager
      auth: { jwt: { serviceAccountRef: { name: secrets } } }
",
    good: "apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: { name: aws, namespace: shop }
spec:
  provider:
    aws:
      service: SecretsManager
",
    controller: "",
    limits: "The service account, or an association for it, must be in the inputs. One that they show only in another \
             namespace is a warning.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.subject.installations {
        for client in client::clients(installation, None) {
            let Some(source) = client.spec.service_account().filter(|source| !source.takes_role) else { continue };
            let path = source.at.as_str();
            let Some((account, reference)) =
                client.service_account(installation).zip(client.service_account_reference())
            else {
                continue;
            };
            if let Some(diagnostic) =
                foreign(&client, reference).or_else(|| elsewhere(&client, reference, &account, wiring))
            {
                let binding = account.role.as_ref().unwrap_or(&account.name);
                diagnostics.push(diagnostic.at(binding.span, format!("`{}` is looked up", account.title())));
                continue;
            }
            if account.role.is_some() {
                continue;
            }
            let association = account.association(wiring.inventory);
            let Some(auth) = path.split('.').next().and_then(|key| client.site.entry(key)) else { continue };
            let only = if association.is_some() { "only a Pod Identity association, and " } else { "" };
            let message = format!(
                "`{path}` takes its role from the annotation `{ROLE_ANNOTATION}`, but `{}` has {only}no such annotation. The {} gets no credentials.",
                account.title(),
                client.object.kind()
            );
            let diagnostic = match (&account.annotations, association) {
                (Some(_), _) => RULE.failure(message),
                (None, Some(_)) => RULE.risk(message),
                (None, None) => continue,
            };
            let reference = reference.get("name").unwrap_or(&auth.value);
            let diagnostic = diagnostic.at(reference.span, "").at(
                account
                    .annotations
                    .as_ref()
                    .and_then(|it| it.map.at(&["metadata", "name"]))
                    .unwrap_or(&account.name)
                    .span,
                "the service account",
            );
            let diagnostic =
                diagnostic.at(association.map(|it| it.role_arn.span).unwrap_or_default(), "the association");
            let waiting = super::role_not_bound::role_trusting(&account, wiring).zip(account.annotations.as_ref());
            diagnostics.push(match (association, waiting) {
                (Some(_), _) => {
                    let diagnostic = diagnostic.help(format!(
                        "Leave `{}` out, so that the controller uses its pod's own credentials.",
                        auth.key
                    ));
                    diagnostic.fix(
                        format!("Leave `{}` out", auth.key),
                        vec![Change::Remove { map: client.site.clone(), key: auth.key.clone() }],
                    )
                }
                (None, Some(((arn, _, guess), slot))) => {
                    let diagnostic =
                        diagnostic.help(format!("Annotate the service account with `{ROLE_ANNOTATION}: {arn}`."));
                    diagnostic
                        .assuming(guess)
                        .fix("Annotate the service account", vec![slot.set(ROLE_ANNOTATION, text(&arn))])
                }
                (None, None) => diagnostic.help("Annotate the service account with a role that trusts it."),
            });
        }
    }
}

/// A store in one namespace that names an account in another.
fn foreign(client: &Client<'_>, reference: &Value) -> Option<Diagnostic> {
    let (own, named) = (given(client.object.namespace_value())?, given(reference.get("namespace"))?);
    if client.is_cluster_wide() || equals(own.str(), named.str()) != Truth::False {
        return None;
    }
    let (kind, home) = (client.object.kind(), own.str());
    let message = format!(
        "A {kind} in `{home}` may not use a service account in `{}`. The controller refuses the store.",
        named.str()
    );
    let help =
        format!("Make it a `Cluster{kind}`, or leave `namespace` out and create the service account in `{home}`.");
    Some(RULE.failure(message).at_value(&named, "").at(own.span, "the store's namespace").help(help))
}

/// An account that nothing shows, beside one of its name in another namespace that has a role or is trusted by one.
fn elsewhere(
    client: &Client<'_>,
    reference: &Value,
    account: &ServiceAccount,
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    if account.annotations.is_some() {
        return None;
    }
    let (namespace, name) = (account.namespace.str(), account.name.str());
    let annotated = wiring.accounts().filter(|it| it.role.is_some());
    let annotated = annotated.map(|it| (it.namespace.str(), it.name.str(), it.namespace.span));
    let statements = trust_policies(wiring.inventory).flat_map(|trust| &trust.compiled.statements);
    let trusted = statements.flat_map(token::subjects).filter_map(|subject| {
        token::split_subject(subject).map(|(namespace, name)| (namespace, name, subject.span().unwrap_or_default()))
    });
    let namesakes: Vec<_> =
        annotated.chain(trusted).filter(|(_, theirs, _)| like(theirs, name) == Truth::True).collect();
    let &(other, _, place) = namesakes.iter().find(|(_, theirs, _)| *theirs == name)?;
    if namesakes.iter().any(|(theirs, ..)| like(theirs, namespace) != Truth::False) {
        return None;
    }
    let kind = client.object.kind();
    let why = client.referrers.first().map_or(String::new(), |it| format!(", the namespace of the {}", it.kind()));
    let message = format!(
        "The {kind} looks for the service account `{name}` in `{namespace}`{why}, but the inputs have it only in `{other}`. Without it there are no credentials."
    );
    let diagnostic = RULE.risk(message).at(account.name.span, "").at(account.namespace.span, "it is looked for here");
    let diagnostic = diagnostic.at(place, "it is here");
    // Where the other namespace uses the store too, its account is one tenant's, and no other may have it.
    let is_in_other = |it: &Object| it.kind().ends_with("Secret") && it.namespace().is_some_and(|own| own == other);
    let is_tenants = wiring.inventory.objects.iter().filter(|it| it.kind() != "Secret").any(is_in_other);
    if !client.is_cluster_wide() || is_tenants || other.contains(['*', '?']) {
        return Some(
            diagnostic.help(format!("Create the service account in `{namespace}`, with a role that trusts it.")),
        );
    }
    let change = Change::Insert { map: reference.clone(), path: vec!["namespace".into()], value: text(other) };
    let diagnostic = diagnostic
        .help(format!("Set the reference's `namespace` to `{other}`, or create the service account in `{namespace}`."));
    Some(diagnostic.fix(format!("Use the service account in `{other}`"), vec![change]))
}
