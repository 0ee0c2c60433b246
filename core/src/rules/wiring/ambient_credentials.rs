use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::client;
use rolefit_model::Change;
use rolefit_syntax::Value;
use rolefit_syntax::made::text;

pub static RULE: Rule = Rule {
    name: "ambient-credentials",
    summary: "Finds a namespaced issuer that relies on ambient credentials, which its kind may not use.",
    why: "cert-manager uses its pod's credentials for a `ClusterIssuer`, but by default not for an `Issuer`, however well the role is set up.",
    bad: "apiVersion: cert-manager.io/v1
kind: Issuer
metadata: { name: public }
spec:
  acme:
    solvers:
      - dns01: { route53: { region: eu-west-1 } }
",
    good: "apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: public }
spec:
  acme:
    solvers:
      - dns01: { route53: { region: eu-west-1 } }
",
    controller: "",
    limits: "Without the controller's Deployment or all its Helm values it is a warning, since a flag may turn ambient credentials on.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.subject.installations {
        let has_config =
            installation.values().any(|values| values.get("config").is_some_and(|it| !it.entries().is_empty()));
        let shows_flags = !has_config
            && (installation.workload.is_some() || installation.helm.is_some_and(|helm| helm.has_all_values));
        for client in client::clients(installation, None) {
            let Some(pod) = client.spec.pod().filter(|pod| pod.withheld_from == client.object.kind()) else { continue };
            let (kind, flag, name) = (&pod.withheld_from, pod.flag(), client.object.name().map_or("", |name| name));
            // Values that name no chart may be the controller's all the same.
            let has_flag =
                |values: &Value| values.items_at(&["extraArgs"]).iter().any(|it| it.str().starts_with(&flag));
            let is_lent = !installation.query(&pod.unless).is_empty()
                || wiring
                    .inventory
                    .helm_releases
                    .iter()
                    .any(|release| release.chart.is_none() && has_flag(&release.values));
            if is_lent || client.has_keys() || client.service_account(installation).is_some() {
                continue;
            }
            let message = format!(
                "The {kind} `{name}` has no credentials of its own, and {} lets that kind use its pod's ambient credentials only with `{flag}`. Its challenges fail.",
                installation.controller.name
            );
            let diagnostic = if shows_flags { RULE.failure(message) } else { RULE.risk(message) };
            let Some(written) = client.object.value.get("kind") else { continue };
            let help = format!(
                "Make it a `Cluster{kind}`, give it `{}`, or start the controller with `{flag}`.",
                client.spec.service_account().map_or("credentials", |source| &source.at)
            );
            let diagnostic =
                diagnostic.at(written.span, "").at(client.site.span, "no credentials are named here").help(help);
            // Each certificate names its issuer's kind as well.
            let references = wiring
                .inventory
                .objects
                .iter()
                .filter_map(|it| it.value.at(&["spec", "issuerRef"]))
                .filter(|it| it.str_at(&["name"]) == name);
            let retarget = |map: &Value| Change::Insert {
                map: map.clone(),
                path: vec!["kind".into()],
                value: text(&format!("Cluster{kind}")),
            };
            let changes = std::iter::once(&client.object.value).chain(references).map(retarget).collect();
            diagnostics
                .push(diagnostic.fix(format!("Make it a `Cluster{kind}`, which every namespace can use"), changes));
        }
    }
}
