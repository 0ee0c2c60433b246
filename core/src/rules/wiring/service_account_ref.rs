use rolefit_iam::{Truth, equals, like};
use rolefit_model::{Change, Object};
use rolefit_syntax::Value;
use rolefit_syntax::made::text;

use super::Wiring;
use super::role_not_bound::role_trusting;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::client::{self, Client};
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::credentials::{token, trust_policies};
use crate::resolve::tree::given;

pub static RULE: Rule = Rule {
    name: "service-account-ref",
    summary: "Finds a `serviceAccountRef` to a service account that has no role annotation, or that is in another \
              namespace.",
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
    for installation in wiring.cluster.installations {
        for client in client::clients(installation, None) {
            let Some(source) = client.spec.service_account().filter(|source| !source.takes_role) else { continue };
            let Some(service_account) = client.service_account(installation) else { continue };
            let Some(reference) = client.service_account_reference() else { continue };
            match foreign(&client, reference).or_else(|| elsewhere(&client, reference, &service_account, wiring)) {
                Some(diagnostic) => {
                    let binding = service_account.role.as_ref().unwrap_or(&service_account.name);
                    diagnostics
                        .push(diagnostic.at(binding.span, format!("`{}` is looked up", service_account.title())));
                }
                None => diagnostics.extend(not_annotated(&client, &source.at, reference, &service_account, wiring)),
            }
        }
    }
}

/// Reports a reference, under the key `setting`, to a service account that has no role annotation.
fn not_annotated(
    client: &Client<'_>,
    setting: &str,
    reference: &Value,
    service_account: &ServiceAccount,
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    let association = service_account.association(wiring.inventory);
    if service_account.role.is_some() || (service_account.annotations.is_none() && association.is_none()) {
        return None;
    }
    let auth = client.site.entry(setting.split('.').next()?)?;
    let only = if association.is_some() { "only a Pod Identity association, and " } else { "" };
    let message = format!(
        "`{setting}` takes its role from the annotation `{ROLE_ANNOTATION}`, but `{}` has {only}no such annotation. \
         The {} gets no credentials.",
        service_account.title(),
        client.object.kind()
    );
    let declared_name = service_account.annotations.as_ref().and_then(|slot| slot.map.at(&["metadata", "name"]));
    let diagnostic = RULE
        .failure_if(service_account.annotations.is_some(), message)
        .at(reference.get("name").unwrap_or(&auth.value).span, "")
        .at(declared_name.unwrap_or(&service_account.name).span, "the service account")
        .at(association.map(|it| it.role_arn.span), "the association");
    if association.is_some() {
        let help = format!("Leave `{}` out, so that the controller uses its pod's own credentials.", auth.key);
        let change = Change::Remove { map: client.site.clone(), key: auth.key.clone() };
        return Some(diagnostic.help(help).fix(format!("Leave `{}` out", auth.key), vec![change]));
    }
    Some(match role_trusting(service_account, wiring).zip(service_account.annotations.as_ref()) {
        Some(((arn, _, guess), slot)) => diagnostic
            .assuming(guess)
            .help(format!("Annotate the service account with `{ROLE_ANNOTATION}: {arn}`."))
            .fix("Annotate the service account", vec![slot.set(ROLE_ANNOTATION, text(&arn))]),
        None => diagnostic.help("Annotate the service account with a role that trusts it."),
    })
}

/// Reports a store in one namespace that names a service account in another.
fn foreign(client: &Client<'_>, reference: &Value) -> Option<Diagnostic> {
    let own = given(client.object.namespace_value())?;
    let named = given(reference.get("namespace"))?;
    if client.is_cluster_wide() || equals(own.str(), named.str()) != Truth::False {
        return None;
    }
    let kind = client.object.kind();
    let home = own.str();
    let message = format!(
        "A {kind} in `{home}` may not use a service account in `{}`. The controller refuses the store.",
        named.str()
    );
    let help =
        format!("Make it a `Cluster{kind}`, or leave `namespace` out and create the service account in `{home}`.");
    Some(RULE.failure(message).at_value(&named, "").at(own.span, "the store's namespace").help(help))
}

/// Reports a service account that the inputs show only in another namespace, where it has a role or is trusted by one.
fn elsewhere(
    client: &Client<'_>,
    reference: &Value,
    service_account: &ServiceAccount,
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    if service_account.annotations.is_some() {
        return None;
    }
    let namespace = service_account.namespace.str();
    let name = service_account.name.str();
    let annotated = wiring.service_accounts().filter(|it| it.role.is_some());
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
        "The {kind} looks for the service account `{name}` in `{namespace}`{why}, but the inputs have it only in \
         `{other}`. Without it there are no credentials."
    );
    let diagnostic = RULE
        .risk(message)
        .at(service_account.name.span, "")
        .at(service_account.namespace.span, "it is looked for here");
    let diagnostic = diagnostic.at(place, "it is here");
    // Where the other namespace uses the store too, its service account is one tenant's, and no other may have it.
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
