use rolefit_model::catalog::Mistake;
use rolefit_model::{Change, Object};
use rolefit_syntax::Value;
use rolefit_syntax::made::text;

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::Caller;
use crate::resolve::credentials::{client, path};
use crate::resolve::{ClusterFacts, ObjectSet, Target};

pub static RULE: Rule = Rule {
    name: "workload-setting",
    summary: "Finds a setting that keeps a workload from using its role, whatever that role is allowed.",
    why: "Some workloads use the pod's role only when they are told to, and otherwise look for access keys. The role \
          and its policy are right, so the search for the fault starts in the wrong place.",
    bad: "apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: worker }
spec:
  triggers:
    - type: aws-sqs-queue
      metadata: { queueURL: jobs, awsRegion: eu-west-1 }
",
    good: "apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: worker }
spec:
  triggers:
    - type: aws-sqs-queue
      metadata: { queueURL: jobs, awsRegion: eu-west-1, identityOwner: operator }
",
    controller: "",
    limits: "It knows the settings that a workload's catalog file lists under `mistakes`.",
};

pub(super) fn check(target: &Target<'_>, stated: &ClusterFacts, diagnostics: &mut Vec<Diagnostic>) {
    let installation = target.installation;
    for mistake in installation.controller.facts().mistakes.iter().filter(|it| target.is_in(&it.releases)) {
        let concerned = concerned(mistake, target, stated);
        let is_concerned = |object: &&Object| concerned.as_ref().is_none_or(|all| all.contains(object));
        for query in &mistake.at {
            let found =
                installation.query_among(query, &mut installation.inventory.objects.iter().filter(is_concerned));
            diagnostics.extend(found.iter().map(|setting| diagnostic(mistake, setting)));
        }
    }
}

/// The objects in which the setting is a mistake. `None` means all.
fn concerned(mistake: &Mistake, target: &Target<'_>, stated: &ClusterFacts) -> Option<ObjectSet> {
    let installation = target.installation;
    if let Some(test) = &mistake.client {
        let clients = client::clients(installation, None).into_iter().filter(|client| test.holds(&client.site));
        return Some(clients.flat_map(|client| client.all_referrers()).collect());
    }
    mistake.with_pod_identity.then(|| {
        let paths = path::of_installation(installation, None, stated).into_iter();
        let is_associated = |it: &path::CredentialPath<'_>| {
            it.hops.first().is_some_and(|hop| matches!(hop.caller, Caller::PodIdentity))
                && it.service_account.as_ref().is_some_and(|service_account| service_account.role.is_none())
        };
        paths.filter(is_associated).flat_map(|path| path.users).collect()
    })
}

fn diagnostic(mistake: &Mistake, setting: &Value) -> Diagnostic {
    let texts = mistake.set.iter().map(|(path, value)| (path, text(value)));
    let settings: Vec<_> = texts.chain(mistake.enable.iter().map(|path| (path, Value::from_bool(true)))).collect();
    let title = settings.iter().map(|(path, _)| format!("Set `{path}`")).next().unwrap_or_default();
    let change = |(path, value): (&String, Value)| Change::Insert {
        map: setting.clone(),
        path: path.split('.').map(Into::into).collect(),
        value,
    };
    // A map's first key is a smaller mark than all of it.
    let place = setting.entries().first().map_or(setting.span, |entry| entry.span());
    RULE.failure(&mistake.breaks)
        .at(place, "")
        .help(&mistake.help)
        .fix(title, settings.into_iter().map(change).collect())
}
