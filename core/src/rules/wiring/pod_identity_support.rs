use rolefit_iam::{Truth, equals, like};
use rolefit_model::{Addon, Association, Change, GapKind, Inventory, Listed, Object, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::Span;

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{Caller, Hop};
use crate::resolve::credentials::path::{self, CredentialPath};
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::credentials::{data, is_same_role};
use crate::resolve::{ClusterFacts, Installation, Target, shows_all, stated_release};
use crate::rules::find_in_logs;

pub static RULE: Rule = Rule {
    name: "pod-identity-support",
    summary: "Finds a Pod Identity association that cannot work: on Fargate, on Windows, without the agent, with too \
              old a release, or beside another.",
    why: "EKS accepts most of these, and the pod then finds no credentials. The agent that hands them out runs only \
          on Linux EC2 nodes.",
    bad: "apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1 }
addons: [{ name: eks-pod-identity-agent }]
fargateProfiles:
  - { name: shop, selectors: [{ namespace: shop }] }
iam:
  podIdentityAssociations:
    - { namespace: shop, serviceAccountName: uploads, roleARN: 'arn:aws:iam::111122223333:role/uploads' }
",
    good: "apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1 }
fargateProfiles:
  - { name: shop, selectors: [{ namespace: shop }] }
iam:
  withOIDC: true
  serviceAccounts:
    - { metadata: { namespace: shop, name: uploads }, attachRoleARN: 'arn:aws:iam::111122223333:role/uploads' }
",
    controller: "",
    limits: "A Fargate selector with labels counts only where the pod's labels are in the inputs, or a label names \
             the service account. A missing agent is reported only where the inputs declare the cluster or list its \
             add-ons.",
};

const AGENT: &str = Addon::AGENT;
const USE_IRSA: &str = "Use IRSA for this service account: the annotation `eks.amazonaws.com/role-arn`, and a role \
                        that trusts the cluster's OIDC provider.";

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let inventory = wiring.inventory;
    let mut for_the_agent = Vec::new();
    for (index, association) in inventory.associations.iter().enumerate() {
        let service_account = ServiceAccount::of_association(association);
        let runs_as_it = |object: &&Object| {
            ServiceAccount::of_workload(object).is_some_and(|theirs| theirs.is_same(&service_account))
        };
        let workload = inventory.objects.iter().find(runs_as_it);
        match on_fargate(association, &service_account, workload, wiring)
            .or_else(|| on_windows(association, &service_account, workload?))
        {
            Some(diagnostic) => diagnostics.push(diagnostic),
            None => for_the_agent.push(association),
        }
        diagnostics.extend(as_pattern(association));
        diagnostics.extend(second_role(index, association, &service_account, inventory));
    }
    for_the_agent.retain(|association| !is_in_unread_cluster(association, inventory));
    diagnostics.extend(no_agent(&for_the_agent, wiring));
    diagnostics.extend(only_logged(wiring));
}

/// Reports an association that gives a service account another role than one before `index` does.
fn second_role(
    index: usize,
    association: &Association,
    service_account: &ServiceAccount,
    inventory: &Inventory,
) -> Option<Diagnostic> {
    if inventory.clusters.len() > 1 || association.role_arn.is_unknown() {
        return None;
    }
    let conflicts = |other: &&Association| {
        service_account.is(other.namespace.str(), other.service_account.str()) == Truth::True
            && !is_same_role(other.role_arn.as_str(), association.role_arn.as_str())
            && !other.role_arn.is_unknown()
            && !other.is_in_other_cluster(association, &inventory.clusters)
    };
    let earlier = inventory.associations.iter().take(index).find(conflicts)?;
    let message = format!(
        "The service account `{}` is associated with both `{}` and `{}`, and a cluster takes one role for it.",
        service_account.title(),
        role_name(earlier.role_arn.str()),
        role_name(association.role_arn.str())
    );
    let diagnostic =
        RULE.risk(message).at(association.role_arn.span, "").at(earlier.role_arn.span, "the other association");
    Some(diagnostic.help("Keep one association, and give its role the policies of both."))
}

/// Reports a release that cannot take credentials from the agent.
pub(super) fn check_release(target: &Target<'_>, stated: &ClusterFacts) -> Option<Diagnostic> {
    let Installation { inventory, controller, .. } = target.installation;
    let facts =
        controller.credentials().without_pod_identity.as_ref().filter(|_| !inventory.associations.is_empty())?;
    let paths = path::of_installation(target.installation, None, stated);
    let hop = paths.iter().find_map(through_agent)?;
    let releases = &facts.releases;
    if !target.is_in(releases) {
        return None;
    }
    let release = target.release();
    let because = facts.because.as_deref().unwrap_or("its AWS SDK is too old");
    let message = format!(
        "{} {release} cannot use EKS Pod Identity, because {because}. It never gets the role `{}`.",
        controller.name,
        role_name(hop.role.str())
    );
    let next = controller.releases.iter().find(|it| **it > release && !releases.contains(**it))?;
    let diagnostic = RULE.failure_if(inventory.clusters.len() <= 1, message);
    let diagnostic = diagnostic.at(target.installation.place(), "").at(hop.role.span, "the association");
    let diagnostic = diagnostic.at(old_sdk_in_logs(inventory), "the SDK refuses the agent's address");
    Some(diagnostic.help(format!("Upgrade to {next}, or use IRSA in place of the association.")))
}

/// The first hop, if the pod has no access keys that would come before it.
fn through_agent<'r>(path: &'r CredentialPath<'_>) -> Option<&'r Hop> {
    let has_keys = path.service_account.as_ref()?.access_key().is_some();
    path.hops.first().filter(|hop| matches!(hop.caller, Caller::PodIdentity) && !has_keys)
}

fn old_sdk_in_logs(inventory: &Inventory) -> Option<Span> {
    let facts = data::pod_identity("oldSdk");
    let signs = facts.items_at(&["logs"]);
    let log = inventory.logs.iter().find(|log| signs.iter().all(|sign| log.contains(sign.str())))?;
    find_in_logs([log], signs.first()?.str())
}

/// Reports an old SDK that shows in a log, and that no controller's stated release accounts for.
fn only_logged(wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let place = old_sdk_in_logs(wiring.inventory)?;
    let is_old = |owner: &Installation<'_>| {
        let facts = owner.controller.credentials().without_pod_identity.as_ref();
        let release = stated_release(owner);
        facts.zip(release.and_then(|it| it.checked())).is_some_and(|(facts, release)| facts.releases.contains(release))
    };
    if wiring.paths.iter().any(|(owner, path)| through_agent(path).is_some() && owner.is_some_and(is_old)) {
        return None;
    }
    let message =
        "The pod that wrote this log has an AWS SDK that is older than EKS Pod Identity, so it gets no credentials.";
    let help = format!("Run a release with at least {}, or use IRSA.", data::pod_identity("oldSdk").str_at(&["needs"]));
    Some(RULE.risk(message).at(place, "").help(help))
}

fn on_fargate(
    association: &Association,
    service_account: &ServiceAccount,
    workload: Option<&Object>,
    wiring: &Wiring<'_>,
) -> Option<Diagnostic> {
    let mut owners = wiring
        .paths
        .iter()
        .filter(|(_, path)| path.service_account.as_ref().is_some_and(|it| it.is_same(service_account)));
    let is_daemon = owners.any(|(owner, _)| owner.is_some_and(|it| it.controller.credentials().is_daemon_set));
    if is_daemon || workload.is_some_and(|workload| workload.kind() == "DaemonSet") {
        return None;
    }
    let labels = workload.and_then(|workload| workload.pod()?.at(&["metadata", "labels"]));
    let selects = |selector: &Value| {
        let wanted = selector.get("labels").map_or(&[][..], Value::entries).iter();
        let has = |key: &str, value: &str| match labels {
            Some(labels) => like(value, labels.str_at(&[key])) == Truth::True,
            None => value == service_account.name.str(),
        };
        like(selector.str_at(&["namespace"]), service_account.namespace.str()) == Truth::True
            && wanted.clone().all(|it| has(&it.key, it.value.str()))
    };
    let selector =
        wiring.inventory.fargate_profiles.iter().flat_map(|profile| &profile.selectors).find(|it| selects(it))?;
    let message = format!(
        "A Fargate profile selects the pods of `{}`, which has a Pod Identity association. Pod Identity does not \
         work on Fargate, so they get no credentials.",
        service_account.title()
    );
    let is_certain = wiring.inventory.clusters.len() <= 1
        && (labels.is_some() || selector.get("labels").is_none_or(|it| it.entries().is_empty()));
    let diagnostic = RULE.failure_if(is_certain, message);
    let diagnostic =
        diagnostic.at(association.service_account.span, "the association").at(association.namespace.span, "");
    Some(
        diagnostic
            .at(selector.get("namespace").unwrap_or(selector).span, "the Fargate profile selects it")
            .help(USE_IRSA),
    )
}

fn on_windows(association: &Association, service_account: &ServiceAccount, workload: &Object) -> Option<Diagnostic> {
    let system =
        workload.pod()?.at(&["spec", "nodeSelector", "kubernetes.io/os"]).filter(|system| system.str() == "windows")?;
    let message = format!(
        "The pods of `{}` run on Windows, where EKS Pod Identity gives them no credentials.",
        service_account.title()
    );
    Some(
        RULE.failure(message)
            .at(association.service_account.span, "the association")
            .at(system.span, "")
            .help(USE_IRSA),
    )
}

/// A module that was not read makes the association's cluster, so that cluster's add-ons are not among those shown.
fn is_in_unread_cluster(association: &Association, inventory: &Inventory) -> bool {
    association.cluster.as_ref().map(Value::str).is_some_and(|name| {
        inventory.gaps.iter().any(|gap| gap.is_source_of(name))
            && inventory.clusters.iter().all(|cluster| cluster.name.str() != name)
    })
}

fn no_agent(associations: &[&Association], wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let (association, others) = associations.split_first()?;
    let inventory = wiring.inventory;
    let cluster = inventory.clusters.first();
    let is_shown = shows_all(inventory, Listed::Addons, &[AGENT]);
    let is_beside_module = inventory.gaps.iter().any(|gap| gap.kind == GapKind::Module);
    let is_declared = matches!(&inventory.clusters[..], [only] if only.is_whole || is_beside_module);
    if !(is_shown || is_declared) || may_have_agent(inventory) {
        return None;
    }
    let name = cluster.map(|cluster| format!(" `{}`", cluster.name.str())).unwrap_or_default();
    let message = format!(
        "The cluster{name} has Pod Identity associations, but the inputs do not install the add-on `{AGENT}`. \
         Without it, pods get no credentials."
    );
    let addons = wiring.listing(Listed::Addons).or(inventory.addons.first().map(|addon| addon.name.span));
    let diagnostic = RULE
        .failure(message)
        .unless_shown(is_shown, "Something that rolefit could not read may install it.")
        .at(association.service_account.span, "an association")
        .at(addons, "it is not among the add-ons")
        .help("Add it, unless the cluster runs in Auto Mode or `aws eks list-addons` shows that it is there.");
    let diagnostic =
        others.iter().fold(diagnostic, |all, other| all.at(other.service_account.span, "another association"));
    let Some(cluster) = cluster else { return Some(diagnostic) };
    let properties = map(vec![("ClusterName", cluster.name.clone()), ("AddonName", text(AGENT))]);
    let change = Change::Declare { beside: cluster.declaration.clone(), kind: "AWS::EKS::Addon", properties };
    Some(diagnostic.at(cluster.name.span, "the cluster").fix(format!("Install `{AGENT}`"), vec![change]))
}

/// Auto Mode has the agent built in. Elsewhere it is an add-on, a chart or a DaemonSet.
fn may_have_agent(inventory: &Inventory) -> bool {
    let addons = inventory.addons.iter().map(|addon| addon.name.str());
    let charts = inventory.helm_releases.iter().flat_map(|release| &release.chart).map(Value::str);
    let daemon_sets =
        inventory.objects.iter().filter(|it| it.kind() == "DaemonSet").filter_map(|it| Some(it.name()?.as_str()));
    inventory.clusters.iter().any(|cluster| cluster.auto_mode.is_some())
        || addons
            .chain(charts)
            .chain(daemon_sets)
            .any(|name| name.ends_with(AGENT) || equals(name, AGENT) != Truth::False)
}

fn as_pattern(association: &Association) -> Option<Diagnostic> {
    let pattern =
        [&association.service_account, &association.namespace].into_iter().find(|it| it.str().contains('*'))?;
    let message = format!(
        "A Pod Identity association is for one service account, so `{}` is not a pattern there, and matches no pod.",
        pattern.str()
    );
    Some(
        RULE.failure(message)
            .at_value(pattern, "")
            .help("Give each service account a fixed name and an association of its own."),
    )
}
