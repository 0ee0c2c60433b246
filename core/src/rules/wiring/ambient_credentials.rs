use rolefit_model::{Change, HelmRelease, Inventory};
use rolefit_syntax::Value;
use rolefit_syntax::made::text;

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::Installation;
use crate::resolve::credentials::client::{self, Client};

pub static RULE: Rule = Rule {
    name: "ambient-credentials",
    summary: "Finds a namespaced issuer that relies on ambient credentials, which its kind may not use.",
    why: "cert-manager uses its pod's credentials for a `ClusterIssuer`, but by default not for an `Issuer`, however \
          well the role is set up.",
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
    limits: "Without the controller's Deployment or all its Helm values it is a warning, since a flag may turn \
             ambient credentials on.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        for client in client::clients(installation, None) {
            diagnostics.extend(check_client(&client, installation, wiring.inventory));
        }
    }
}

fn check_client<'a>(
    client: &Client<'a>,
    installation: &'a Installation<'a>,
    inventory: &Inventory,
) -> Option<Diagnostic> {
    let kind = client.object.kind();
    let pod = client.spec.pod().filter(|pod| pod.withheld_from == kind)?;
    let flag = pod.flag();
    // Values that name no chart may be the controller's all the same.
    let has_flag = |release: &HelmRelease| {
        release.chart.is_none() && release.values.items_at(&["extraArgs"]).iter().any(|it| it.str().starts_with(&flag))
    };
    let is_turned_on = !installation.query(&pod.unless).is_empty() || inventory.helm_releases.iter().any(has_flag);
    if is_turned_on || client.has_keys() || client.service_account(installation).is_some() {
        return None;
    }
    let name = client.object.name().map_or("", |name| name);
    let message = format!(
        "The {kind} `{name}` has no credentials of its own, and {} lets that kind use its pod's ambient credentials \
         only with `{flag}`. Its challenges fail.",
        installation.controller.name
    );
    let help = format!(
        "Make it a `Cluster{kind}`, give it `{}`, or start the controller with `{flag}`.",
        client.spec.service_account().map_or("credentials", |source| &source.at)
    );
    // Each certificate names its issuer's kind as well.
    let references = inventory.objects.iter().filter_map(|it| it.value.at(&["spec", "issuerRef"]));
    let references = references.filter(|reference| reference.str_at(&["name"]) == name);
    let set_kind = |map: &Value| Change::Insert {
        map: map.clone(),
        path: vec!["kind".into()],
        value: text(&format!("Cluster{kind}")),
    };
    let changes = std::iter::once(&client.object.value).chain(references).map(set_kind).collect();
    let diagnostic = RULE
        .failure_if(shows_all_flags(installation), message)
        .at(client.object.value.get("kind")?.span, "")
        .at(client.site.span, "no credentials are named here")
        .help(help);
    Some(diagnostic.fix(format!("Make it a `Cluster{kind}`, which every namespace can use"), changes))
}

/// A `config` section in the values may stand in for any flag.
fn shows_all_flags(installation: &Installation<'_>) -> bool {
    let has_config =
        installation.values().any(|values| values.get("config").is_some_and(|it| !it.entries().is_empty()));
    !has_config && (installation.workload.is_some() || installation.helm.is_some_and(|helm| helm.has_all_values))
}
