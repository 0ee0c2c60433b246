use rolefit_iam::Truth;
use rolefit_model::{Change, Listed, LoggedDenial, PolicyKind, Role, role_name};
use rolefit_syntax::Syntax;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::{Span, Text};

use super::{Wiring, misplaced_annotation, service_account_ref, stray_binding, trusted_principals, unread_value};
use crate::diagnostic::{Basis, Diagnostic, Premise, Rule};
use crate::resolve::credentials::hop::{POD_IDENTITY, arn_of};
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::credentials::{chart, logged, token};
use crate::resolve::{Installation, shows_all};
use crate::rules::find_in_logs;

pub static RULE: Rule = Rule {
    name: "role-not-bound",
    summary: "Finds a pod that has no role, beside a role, an annotation or an association that was meant for it.",
    why: "Nothing fails when it is applied. The pod uses the node's role or finds no credentials, and its errors \
          name a role that nobody chose.",
    bad: r#"resource "helm_release" "karpenter" {
  name      = "karpenter"
  chart     = "karpenter"
  version   = "1.1.0"
  namespace = "karpenter"
}
resource "aws_eks_pod_identity_association" "karpenter" {
  cluster_name    = "demo"
  namespace       = "kube-system"
  service_account = "karpenter"
  role_arn        = "arn:aws:iam::111122223333:role/karpenter"
}
"#,
    good: r#"resource "helm_release" "karpenter" {
  name      = "karpenter"
  chart     = "karpenter"
  version   = "1.1.0"
  namespace = "kube-system"
}
resource "aws_eks_pod_identity_association" "karpenter" {
  cluster_name    = "demo"
  namespace       = "kube-system"
  service_account = "karpenter"
  role_arn        = "arn:aws:iam::111122223333:role/karpenter"
}
"#,
    controller: "",
    limits: "It is an error only where a log shows the pod calling as its node, or the inputs show every association \
             of the cluster. A pod with no sign of a role that was meant for it is not reported: its chain says what \
             was not seen. Nor is a service account that a script annotates or, in a folder, one whose role trusts \
             an issuer that is not EKS's.",
};

pub const EFFECT: &str = "The pod uses the node's role, or finds no credentials.";
/// What the SDKs for Go say when no source has any.
const NO_CREDENTIALS: [&str; 2] = ["NoCredentialProviders", "no EC2 IMDS role found"];

/// A service account with no role, and the controller that runs as it.
pub(super) struct Unbound<'w> {
    pub service_account: &'w ServiceAccount,
    pub owner: Option<&'w Installation<'w>>,
    pub wiring: &'w Wiring<'w>,
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let causes = [&unread_value::RULE, &misplaced_annotation::RULE, &service_account_ref::RULE];
    for (owner, path) in wiring.paths.iter().filter(|(_, path)| path.binding.is_none()) {
        let Some(service_account) = path.service_account.as_ref().filter(|service_account| service_account.is_seen)
        else {
            continue;
        };
        let explains =
            |it: &Diagnostic| causes.iter().any(|rule| it.is_of(rule)) && it.points_at(service_account.name.span);
        let has_other_credentials = service_account.access_key().is_some()
            || wiring.inventory.is_annotated_by_script(service_account.name.str());
        if !has_other_credentials && !diagnostics.iter().any(explains) {
            diagnostics.extend(Unbound { service_account, owner: *owner, wiring }.check());
        }
    }
}

impl Unbound<'_> {
    fn check(&self) -> Option<Diagnostic> {
        let service_account = self.service_account;
        let denial = self.denial_as_node();
        let is_certain = || denial.is_some() || self.shows_all_bindings();
        let stray = stray_binding::on_sibling(self).or_else(|| stray_binding::on_other(self));
        let mut diagnostic = match stray.or_else(|| self.waiting_role(&is_certain)) {
            Some(diagnostic) => diagnostic.unless_shown(is_certain(), ""),
            // On weaker signs, the pod may get its role at deployment, or need none.
            None => self
                .unassociated_role()
                .or_else(|| self.waiting_trust())
                .or_else(|| self.never_created())
                .or_else(|| self.shown_by_log(denial))?
                .uncertain(""),
        };
        let manifest =
            service_account.annotations.as_ref().filter(|slot| slot.map.str_at(&["kind"]) == "ServiceAccount");
        let name = manifest.and_then(|slot| slot.map.at(&["metadata", "name"]));
        diagnostic = diagnostic.at(name.map(|name| name.span), "this service account has no role");
        if let Some(denial) = denial {
            let node_role = role_name(denial.principal.as_deref().unwrap_or_default());
            diagnostic =
                diagnostic.at(denial.span, format!("this call was made as the node, with its role `{node_role}`"));
        }
        Some(diagnostic.about(service_account.name.str()))
    }

    /// Whether the inputs show the pod, its service account's annotations, and every association.
    fn shows_all_bindings(&self) -> bool {
        self.service_account.annotations.is_some()
            && self.wiring.has_pod(self.service_account)
            && shows_all(self.wiring.inventory, Listed::Associations, &[self.service_account.name.str()])
    }

    /// A logged denial of the node role that this service account's pod may have caused.
    fn denial_as_node(&self) -> Option<&LoggedDenial> {
        let is_ours =
            |denial: &&LoggedDenial| match self.owner {
                Some(owner) => owner.controller.facts().needs.iter().any(|need| {
                    need.role.is_none() && denial.action == *need.action || denial.action == "sts:AssumeRole"
                }),
                None => self.wiring.paths.len() == 1 || self.is_only_pod(),
            };
        self.wiring.inventory.denials.iter().filter(|denial| logged::is_by_node(denial)).find(is_ours)
    }

    /// Whether the caller named the files, and this service account's pod is the only workload in them.
    pub(super) fn is_only_pod(&self) -> bool {
        matches!(self.wiring.running, [only] if only.is_same(self.service_account))
            && self.wiring.inventory.helm_releases.is_empty()
            && !self.wiring.is_discovered(self.service_account.name.span)
    }

    /// Reports a role that trusts this service account's token, and that no pod is given.
    fn waiting_role(&self, is_certain: &dyn Fn() -> bool) -> Option<Diagnostic> {
        let service_account = self.service_account;
        let wiring = self.wiring;
        let addon = self.owner.and_then(|owner| owner.addon);
        if service_account.annotations.is_none() && addon.is_none() {
            return None;
        }
        let (arn, subject, guess) = role_trusting(service_account, wiring)?;
        let name = role_name(&arn);
        let lacks = if addon.is_some() {
            "the add-on is given no role".into()
        } else {
            format!("the service account has no annotation `{ROLE_ANNOTATION}`")
        };
        let message = format!(
            "The role `{}` trusts the service account `{}`, but {lacks}. {EFFECT}",
            name,
            service_account.title()
        );
        let diagnostic = RULE
            .failure_if(is_certain(), message)
            .at(service_account.name.span, "")
            .at(subject, "the role trusts it")
            .assuming(guess);
        let Some(slot) = &service_account.annotations else {
            let change = Change::SetProperty {
                resource: addon?.declaration.clone(),
                path: &["ServiceAccountRoleArn"],
                value: text(&arn),
            };
            let help = format!(
                "Give the add-on the service account role `{arn}`, which becomes the annotation `{ROLE_ANNOTATION}`."
            );
            return Some(diagnostic.help(help).fix(format!("Give it the role `{name}`"), vec![change]));
        };
        let diagnostic = diagnostic
            .help(format!("Annotate the service account with `{ROLE_ANNOTATION}: {arn}`, and restart its pods."));
        Some(diagnostic.fix(format!("Give it the role `{name}`"), vec![slot.set(ROLE_ANNOTATION, text(&arn))]))
    }

    /// Reports a chart that is told not to create the service account, in a Terraform root that does not create it
    /// either.
    fn never_created(&self) -> Option<Diagnostic> {
        let service_account = self.service_account;
        let wiring = self.wiring;
        let owner = self.owner?;
        let section = &owner.controller.service_account.as_ref()?.values_key;
        let path: Vec<_> = section.iter().map(String::as_str).chain(["create"]).collect();
        let switch = owner.values().find_map(|values| values.at(&path)).filter(|it| chart::is_off(it))?;
        let is_beside_cluster =
            owner.helm?.declaration.syntax == Syntax::HclBlock && wiring.inventory.clusters.len() == 1;
        let mut manifests =
            wiring.inventory.objects.iter().filter(|it| it.kind() == "ServiceAccount").map(ServiceAccount::of_object);
        let may_exist = manifests.any(|it| service_account.is(it.namespace.str(), it.name.str()) != Truth::False)
            || !wiring.inventory.unread_manifests.is_empty()
            || wiring.inventory.gaps.iter().any(|gap| gap.mentions_name(service_account.name.str()));
        let (arn, subject, _) = role_trusting(service_account, wiring).filter(|_| is_beside_cluster && !may_exist)?;
        let message = format!(
            "The role `{}` trusts the service account `{}`, but the chart does not create it, and nothing else in \
             the inputs does. {EFFECT}",
            role_name(&arn),
            service_account.title()
        );
        let diagnostic = RULE
            .risk(message)
            .at(service_account.name.span, "")
            .at(switch.span, "it is not created")
            .at(subject, "the role trusts it");
        Some(
            diagnostic
                .help(format!("Set `{}` to true, and annotate it with `{ROLE_ANNOTATION}: {arn}`.", path.join("."))),
        )
    }

    /// Reports a trust policy that belongs to no role, and that admits this service account's token.
    fn waiting_trust(&self) -> Option<Diagnostic> {
        let service_account = self.service_account;
        let wiring = self.wiring;
        let is_open = service_account.annotations.is_some() || self.owner.is_some_and(|owner| owner.addon.is_some());
        let loose = wiring
            .inventory
            .policies
            .iter()
            .filter(|it| it.kind == PolicyKind::LooseTrust && !wiring.is_discovered(it.span));
        let mut subjects = loose.flat_map(|policy| &policy.document.compiled.statements).flat_map(token::subjects);
        let subject = subjects.find(|it| {
            token::split_subject(it)
                .is_some_and(|(namespace, name)| is_open && service_account.is_likely(namespace, name))
        })?;
        let message = format!(
            "The trust policy admits the service account `{}`, which has no annotation `{ROLE_ANNOTATION}`. {EFFECT}",
            service_account.title()
        );
        let diagnostic = RULE.risk(message).at(service_account.name.span, "").at(subject.span(), "it is trusted here");
        Some(diagnostic.help(
            "Annotate the service account with the ARN of the role that has this trust policy, and restart its pods.",
        ))
    }

    /// Reports a role for Pod Identity that is named after the controller, where the inputs would show its association.
    fn unassociated_role(&self) -> Option<Diagnostic> {
        let service_account = self.service_account;
        let wiring = self.wiring;
        let owner = self.owner.filter(|owner| owner.place().is_somewhere() && service_account.annotations.is_some())?;
        let is_meant = |role: &&Role| {
            trusts_pod_identity(role)
                && role.name().to_ascii_lowercase().contains(&owner.controller.id)
                && !is_given(role, wiring)
        };
        let is_open = wiring
            .inventory
            .associations
            .iter()
            .any(|it| service_account.is(it.namespace.str(), it.service_account.str()) != Truth::False);
        let is_in_view = |role: &&Role| {
            let is_beside_chart = owner.helm.is_some_and(|helm| helm.declaration.syntax == Syntax::HclBlock)
                && role.declaration.syntax == Syntax::HclBlock;
            wiring.shows_all(Listed::Associations)
                || (is_beside_chart && service_account.stem.is_none() && wiring.inventory.gaps.is_empty())
        };
        let role = wiring.inventory.roles.iter().find(is_meant).filter(|role| !is_open && is_in_view(role))?;
        let message = format!(
            "The role `{}` trusts EKS Pod Identity, but no association gives it to `{}`. {EFFECT}",
            role.name(),
            service_account.title()
        );
        let diagnostic = RULE.risk(message).at(service_account.name.span, "").at(role.name.span, "the role");
        let diagnostic = diagnostic.help(
            "Add the association. A module may make one only when asked to, as with `create_pod_identity_association`.",
        );
        let (cluster, beside) = match (wiring.inventory.clusters.first(), &wiring.stated.cluster_name) {
            (Some(cluster), _) => (cluster.name.clone(), &cluster.declaration),
            (None, Some(name)) => (text(name), &role.declaration),
            (None, None) => return Some(diagnostic),
        };
        let properties = map(vec![
            ("ClusterName", cluster),
            ("Namespace", text(service_account.namespace.str())),
            ("ServiceAccount", text(service_account.name.str())),
            ("RoleArn", text(&arn_of(role.name(), wiring.inventory, wiring.stated))),
        ]);
        let change = Change::Declare { beside: beside.clone(), kind: "AWS::EKS::PodIdentityAssociation", properties };
        Some(diagnostic.fix("Add the association", vec![change]))
    }

    /// Reports a log which shows that the pod calls as its node, or finds no credentials at all.
    fn shown_by_log(&self, denial: Option<&LoggedDenial>) -> Option<Diagnostic> {
        let addon = self.owner.and_then(|owner| owner.addon);
        let usual = self.owner.and_then(|owner| owner.controller.service_account.as_ref());
        let is_seen = self.service_account.annotations.is_some() || addon.is_some();
        if !is_seen || usual.is_some_and(|usual| usual.is_role_optional) {
            return None;
        }
        let (sign, place) = match denial {
            Some(denial) => (format!("`{}` was sent with the node's role", denial.action), Span::NOWHERE),
            None if self.wiring.paths.len() == 1 => {
                let place = NO_CREDENTIALS.iter().find_map(|sign| find_in_logs(&self.wiring.inventory.logs, sign))?;
                ("the log shows that its pod finds no credentials".into(), place)
            }
            None => return None,
        };
        let message = format!(
            "The service account `{}` has no annotation `{ROLE_ANNOTATION}`, and {sign}.",
            self.service_account.title()
        );
        Some(
            RULE.risk(message)
                .at(self.service_account.name.span, "")
                .at(place, "no credentials")
                .help("Give the service account a role of its own, by that annotation or a Pod Identity association."),
        )
    }
}

fn trusts_pod_identity(role: &Role) -> bool {
    trusted_principals(role).any(|principal| principal == POD_IDENTITY)
}

/// Whether some service account is bound to the role.
pub(super) fn is_given(role: &Role, wiring: &Wiring<'_>) -> bool {
    let bound = wiring.paths.iter().filter(|(_, path)| path.binding.is_some());
    bound.flat_map(|(_, path)| &path.hops).any(|hop| role.is_named_by(hop.role.str()))
}

/// The ARN of a role that no pod is given and that trusts this service account's token, and the place where it does.
/// Where there is another, that this one is meant is a guess.
pub(super) fn role_trusting(
    service_account: &ServiceAccount,
    wiring: &Wiring<'_>,
) -> Option<(Text, Span, Option<Premise>)> {
    let trusting = |role: &Role| {
        let statements = &role.trust.as_ref()?.compiled.statements;
        let is_ours = |subject: &&Text| {
            token::split_subject(subject).is_some_and(|(namespace, name)| service_account.is_likely(namespace, name))
        };
        let subject = statements.iter().flat_map(token::subjects).find(is_ours)?;
        (!trusts_pod_identity(role) || wiring.shows_all(Listed::Associations))
            .then(|| subject.span().unwrap_or(role.name.span))
    };
    let is_for_eks = |role: &&Role| !(wiring.is_discovered(role.name.span) && token::trusts_own_issuer(role));
    let roles = wiring.inventory.roles.iter().filter(is_for_eks);
    let mut waiting = roles.filter_map(|role| Some((role, trusting(role).filter(|_| !is_given(role, wiring))?)));
    let (role, place) = waiting.next()?;
    let guess = waiting.find(|(other, _)| other.name() != role.name()).map(|(other, place)| {
        Premise::new(Basis::GuessedLink, format!("The role `{}` trusts it too.", other.name()), "").at(place)
    });
    Some((arn_of(role.name(), wiring.inventory, wiring.stated), place, guess))
}
