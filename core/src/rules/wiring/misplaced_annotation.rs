use rolefit_model::catalog::glob;
use rolefit_model::{Change, Object};
use rolefit_syntax::Value;

use super::{Wiring, removal};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::credentials::{data, token};
use crate::resolve::tree::{KeyMatch, Slot, search};

pub static RULE: Rule = Rule {
    name: "misplaced-annotation",
    summary: "Finds a role annotation that nothing reads: on the wrong object, in the wrong map, or misspelt.",
    why: "IRSA reads its annotation on the service account, and kube2iam reads its own on the pod. Kubernetes accepts \
          either anywhere, and the pod then has no role.",
    bad: "apiVersion: v1
kind: ServiceAccount
metadata:
  name: uploads
  annotations: { eks.amazonaws.com/role_arn: 'arn:aws:iam::111122223333:role/uploads' }
",
    good: "apiVersion: v1
kind: ServiceAccount
metadata:
  name: uploads
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/uploads' }
",
    controller: "",
    limits: "A spare copy beside one that works is not reported. Where the pod's service account is not in the \
             inputs, it is a warning. Where the role trusts an issuer that is not EKS's, it may be only a note, \
             since that cluster may read the annotation itself.",
};

/// Where the annotation belongs in an object of this kind, if the kind has to do with pods at all.
pub fn right_path(annotation: &str, object: &Object) -> Option<Value> {
    let all = data::annotations();
    all.at(&[annotation, "paths"])?
        .entries()
        .iter()
        .find(|kinds| glob(&kinds.key, object.kind()))
        .map(|it| it.value.clone())
}

/// Whether a key is the annotation, give or take its case and its punctuation.
pub fn resembles(key: &str, annotation: &str) -> bool {
    let letters = |text: &str| {
        text.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect::<Vec<_>>()
    };
    let is_close = || letters(key) == letters(annotation) || strsim::osa_distance(key, annotation) <= 2;
    let is_cut_short = || annotation.strip_suffix("-arn") == Some(key);
    key == annotation
        || (key.len().abs_diff(annotation.len()) <= 4 && key.contains(".com") && (is_close() || is_cut_short()))
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for annotation in data::annotations().entries() {
        let key = annotation.key.as_str();
        let belongs = annotation.value.str_at(&["belongs"]);
        for object in &wiring.inventory.objects {
            let Some(path) = right_path(key, object) else { continue };
            let path: Vec<_> = path.str().split('.').filter(|step| !step.is_empty()).collect();
            let matches = search(&object.value, &|theirs| resembles(theirs, key));
            let is_right = |found: &KeyMatch<'_>| found.path == path && found.entry.key == key;
            if let Some(found) = matches.first().filter(|_| !matches.iter().any(is_right)) {
                diagnostics.extend(misplaced(found, object, &path, (key, belongs), wiring));
            }
        }
    }
}

fn misplaced(
    found: &KeyMatch<'_>,
    object: &Object,
    path: &[&str],
    (key, belongs): (&str, &str),
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    let inventory = wiring.inventory;
    let entry = found.entry;
    let own = (object.kind() == "ServiceAccount").then(|| ServiceAccount::of_object(object));
    let service_account = own.or_else(|| Some(ServiceAccount::of_workload(object)?.completed(inventory)));
    let is_configured = |it: &&ServiceAccount| {
        object.value.span.contains(it.naming.as_ref().map(|slot| slot.map.span).unwrap_or(it.name.span))
    };
    let service_account = service_account.or_else(|| wiring.service_accounts().find(is_configured).cloned());
    let has_role =
        |it: &ServiceAccount| it.role.is_some() || it.pod_role.is_some() || it.association(inventory).is_some();
    if service_account.as_ref().is_some_and(has_role) {
        return None;
    }
    let message = if entry.key == key {
        format!(
            "`{key}` is under `{}` of this {}, where nothing reads it: it belongs {belongs}. The pod gets no role.",
            found.path.join("."),
            object.kind()
        )
    } else {
        format!("Nothing reads the annotation `{}`: its name is `{key}`. The pod gets no role.", entry.key)
    };
    let slot = match path {
        [] => service_account.as_ref().and_then(|it| it.annotations.clone()).filter(|_| key == ROLE_ANNOTATION),
        _ => Some(Slot::new(&object.value, path)),
    };
    let diagnostic = match slot {
        Some(_) => RULE.failure(message),
        None if inventory.role(entry.value.str()).is_some_and(token::trusts_own_issuer) => {
            RULE.advice(format!("{message} This cluster may have an admission webhook of its own that reads it."))
        }
        None => RULE.risk(message),
    };
    let diagnostic = diagnostic
        .at(entry.span(), "")
        .at(service_account.filter(|it| it.is_seen).map(|it| it.name.span), "the service account");
    let Some(slot) = slot else { return Some(diagnostic.help(format!("Put it {belongs}."))) };
    let changes = if found.path == path {
        vec![Change::RenameKey { map: found.map.clone(), key: entry.key.clone(), to: key.into() }]
    } else {
        removal::moved(found, &object.value, &slot, key)
    };
    Some(
        diagnostic
            .help(format!("Write `{key}` under `{}`, {belongs}.", slot.dotted()))
            .fix(format!("Put `{key}` {belongs}"), changes),
    )
}
