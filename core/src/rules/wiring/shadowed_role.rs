use rolefit_model::role_name;
use rolefit_syntax::Value;

use super::{Wiring, removal};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::service_account::ROLE_ANNOTATION;
use crate::resolve::credentials::{data, is_same_role, path};
use crate::resolve::tree::Slot;
use crate::resolve::{ClusterFacts, Target};

pub static RULE: Rule = Rule {
    name: "shadowed-role",
    summary: "Finds a role that a pod never uses, because other credentials come first.",
    why: "With both an association and an annotation, EKS gives the pod Pod Identity alone. Access keys in the pod's \
          environment win over either. A change to the role that lost then has no effect.",
    bad: r#"resource "kubernetes_service_account_v1" "uploads" {
  metadata {
    name        = "uploads"
    namespace   = "shop"
    annotations = { "eks.amazonaws.com/role-arn" = "arn:aws:iam::111122223333:role/uploads-irsa" }
  }
}
resource "aws_eks_pod_identity_association" "uploads" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "uploads"
  role_arn        = "arn:aws:iam::111122223333:role/uploads"
}
"#,
    good: r#"resource "aws_eks_pod_identity_association" "uploads" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "uploads"
  role_arn        = "arn:aws:iam::111122223333:role/uploads"
}
"#,
    controller: "",
    limits: "Both for one role is usual during a migration, and is not reported. Keys from `envFrom` or in a file \
             are not seen, but a chart that points at a file which nothing fills is.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for (_, path) in wiring.paths.iter().filter(|(_, path)| path.binding.is_some()) {
        let Some((service_account, first)) = path.service_account.as_ref().zip(path.hops.first()) else { continue };
        let used = role_name(first.role.str());
        if let Some(key) = service_account.access_key() {
            let message = format!(
                "The pod has `AWS_ACCESS_KEY_ID` in its environment. The SDK takes access keys first, so it never \
                 uses the role `{used}`."
            );
            let diagnostic = RULE
                .risk(message)
                .at(key.key.span().unwrap_or(key.value.span), "")
                .at(first.role.span, "this role is not used");
            diagnostics.push(diagnostic.help("Remove the access keys from the pod's environment."));
        }
        let is_other = |role: &&Value| {
            !is_same_role(role.as_str(), first.role.as_str())
                && !wiring.inventory.role(first.role.str()).is_some_and(|own| own.is_named_by(role.str()))
                && !role.is_unknown()
                && !first.role.is_unknown()
        };
        if let Some(annotated) = service_account
            .role
            .as_ref()
            .filter(is_other)
            .filter(|_| service_account.association(wiring.inventory).is_some())
        {
            let message = format!(
                "The service account `{}` has the annotation `{ROLE_ANNOTATION}` for `{}`, and a Pod Identity \
                 association for `{used}`. EKS ignores the annotation.",
                service_account.title(),
                role_name(annotated.str())
            );
            let diagnostic = RULE.risk(message).at_value(annotated, "").at(first.role.span, "the pod gets this role");
            let diagnostic = diagnostic
                .help("Remove the annotation, or the association if the annotation's role is the one that you mean.");
            let changes = removal::of(annotated, wiring.inventory).into_iter().collect();
            diagnostics.push(diagnostic.fix("Remove the annotation", changes));
        }
    }
}

/// Reports a chart that by default points the controller at a file of access keys, where the values put none in it.
pub(super) fn by_key_file(target: &Target<'_>, stated: &ClusterFacts) -> Option<Diagnostic> {
    let installation = target.installation;
    let facts = installation.controller.credentials().key_file.as_ref()?;
    let switch = &facts.switch;
    let helm = installation.helm?;
    let (section, key) = switch.split_once('.')?;
    let set = installation.values().find_map(|values| values.at(&[section, key]));
    let is_open = (helm.chart.is_some() && !helm.has_all_values)
        || installation.values().any(|values| values.get(section).is_some_and(Value::is_unknown));
    if is_open
        || set.is_some_and(|it| it.as_bool() != Some(true))
        || !data::found(&facts.filled_by, installation).is_empty()
    {
        return None;
    }
    let paths = path::of_installation(installation, None, stated);
    let role = &paths.iter().find(|path| path.binding == Some(ROLE_ANNOTATION))?.hops.first()?.role;
    if !target.is_in(&facts.releases) {
        return None;
    }
    let message = format!(
        "Unless `{switch}` is false, the chart points {} {} at a file of access keys, which these values do not \
         fill. It looks there and does not use the role `{}`.",
        installation.controller.name,
        target.release(),
        role_name(role.str())
    );
    let values = installation.values().find(|values| values.get(section).is_some()).unwrap_or(&helm.values);
    let change = Slot::new(values, &[section]).set(key, Value::from_bool(false));
    let diagnostic = RULE.risk(message).at(set.map(|it| it.span), "").at(role.span, "this role is not used");
    Some(diagnostic.help(format!("Set `{switch}` to `false`.")).fix(format!("Turn `{switch}` off"), vec![change]))
}
