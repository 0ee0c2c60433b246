//! One controller under one role, with its diagnostics, and how complete its check is.

use std::rc::Rc;

use rolefit_model::catalog::Catalog;
use rolefit_model::{Gap, role_name};
use rolefit_syntax::text::{Sources, Span, shell_word};
use rolefit_types::{Decision, Evidence, LinkKind, LinkState, Status};

use crate::diagnostic::{Diagnostic, Impact, Premise};
use crate::evaluate::{EvaluatedRequest, Evaluation};
use crate::resolve::credentials::{Link, RoleUse};
use crate::resolve::{Installation, Release};
use crate::rules::coverage::{release_not_given, uncovered_kind, unread_input};
use crate::rules::permission::TargetContext;
use crate::rules::wording::{distinct, quoted};

#[derive(Clone)]
pub struct TargetResult<'a> {
    pub installation: &'a Installation<'a>,
    pub role: RoleUse,
    /// How the policies are known to be the controller's.
    pub evidence: Evidence,
    /// The pod has no role of its own, and the policies are those of its nodes.
    pub uses_node_role: bool,
    /// Some of the policies belong to no role, and stand in for this one's.
    pub has_loose_policies: bool,
    /// `None` where the release is neither given nor detected.
    pub release: Option<Release>,
    pub evaluation: Rc<Evaluation<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The guesses and open choices that even a clean result rests on.
    pub premises: Vec<Premise>,
    /// Set where the requests are plainly sent under other policies than those shown. It says what to add.
    pub policies_elsewhere: Option<String>,
}

impl<'a> TargetResult<'a> {
    pub fn context<'d>(&'d self, catalog: &'d Catalog) -> TargetContext<'d, 'a> {
        TargetContext {
            installation: self.installation,
            evaluation: &self.evaluation,
            catalog,
            who: self.who(),
            is_of_node: self.uses_node_role,
            is_guessed: self.evidence == Evidence::Guessed,
            of_some_releases: &[],
        }
    }

    /// The sender as messages name it.
    pub fn who(&self) -> String {
        let controller = &self.installation.controller;
        let release = self.release.map_or(self.evaluation.release, Release::stated);
        let who = match controller.releases.len() {
            0 | 1 => controller.name.clone(),
            _ => format!("{} {release}", controller.name),
        };
        let spec = controller.facts().roles.iter().find(|spec| Some(&spec.id) == self.role.spec.as_ref());
        spec.map_or_else(|| who.clone(), |spec| format!("the {} of {who}", spec.title))
    }

    /// Makes the result rest on a premise, and each fault with it.
    pub fn assume(&mut self, premise: &Premise) {
        for diagnostic in &mut self.diagnostics {
            diagnostic.premises.push(premise.clone());
        }
        self.premises.push(premise.clone());
    }

    pub fn has_failure(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.impact == Impact::Failure)
    }

    pub fn sent(&self) -> impl Iterator<Item = &EvaluatedRequest<'a>> {
        self.evaluation.requests.iter().filter(|evaluated| evaluated.is_sent())
    }

    pub fn are_policies_seen(&self) -> bool {
        self.evaluation.policies.are_seen() && self.policies_elsewhere.is_none()
    }

    /// How much was checked, and the one thing that would complete it.
    pub fn status(&self) -> (Status, Option<String>) {
        if matches!(self.release, Some(Release::Older(_))) {
            return (Status::Unchecked, Some("Name a release that the catalog has.".into()));
        }
        if !self.are_policies_seen() && self.sent().next().is_some() {
            return (Status::Unchecked, Some(self.how_to_show_policies()));
        }
        let missing =
            self.unsettled_premise().or_else(|| self.unverified_permission()).or_else(|| self.unverified_link());
        (if missing.is_some() { Status::Partial } else { Status::Checked }, missing)
    }

    fn unsettled_premise(&self) -> Option<String> {
        let premise = self.premises.first()?;
        let is_release = *premise == release_not_given::premise(&self.installation.controller);
        Some(if is_release { premise.settle.clone() } else { format!("{} {}", premise.text, premise.settle) })
    }

    fn unverified_permission(&self) -> Option<String> {
        let policies = &self.evaluation.policies;
        let matters =
            |it: &&EvaluatedRequest<'_>| it.decision.is_denied() && Impact::of_need(it.need) != Impact::Advice;
        let denied = || self.evaluation.requests.iter().filter(matters);
        let unset_features = distinct(denied().filter_map(|it| Some(it.depends_on?.feature.id.as_str())));
        let gap = policies
            .unknown_gap()
            .or_else(|| denied().filter(|it| it.is_sent()).find_map(|it| policies.gap_for(&it.need.action)));
        let boundary = policies.guardrails.unseen_boundary.filter(|_| self.sent().next().is_some());
        Some(if let Some(Release::Newer { stated, .. }) = self.release {
            format!("Update rolefit, or bring a catalog file that has {stated}.")
        } else if let Some(gap) = gap.or(policies.conditions.first()) {
            describe_gap(gap)
        } else if let Some(boundary) = boundary {
            format!(
                "The role has the permissions boundary `{}`. Give its document with `--boundary`.",
                role_name(boundary.str())
            )
        } else if self.sent().any(|evaluated| evaluated.decision == Decision::Unknown) {
            "Some requests depend on values that the inputs do not give. `--verbose` lists them.".into()
        } else if self.evaluation.is_cut_short.get() {
            unread_input::FEWER_AT_ONCE.into()
        } else if self.diagnostics.iter().any(|diagnostic| diagnostic.is_of(&uncovered_kind::RULE)) {
            "Describe the kinds that are not covered in a catalog file.".into()
        } else if self.installation.helm.is_some_and(|helm| helm.chart.is_some() && !helm.has_all_values) {
            "Add the values that could not be read: `helm get values RELEASE`.".into()
        } else if !unset_features.is_empty() {
            format!(
                "The role lacks permissions for features that may be on or off: `{}`. State each with `--feature`.",
                unset_features.join("`, `")
            )
        } else if !policies.are_seen() {
            "Add the resources or the settings that make the controller call AWS, and the role's policies.".into()
        } else {
            return None;
        })
    }

    /// With no pod shown, no link is missing.
    fn unverified_link(&self) -> Option<String> {
        let links = self.role.links.iter().filter(|_| self.installation.has_pod());
        links.filter(|link| link.state == LinkState::NotSeen).find_map(|link| link.note.clone())
    }

    fn how_to_show_policies(&self) -> String {
        let policies = &self.evaluation.policies;
        let service_account = self.role.service_account.as_ref().filter(|it| it.is_seen && !it.name.is_unknown());
        match (
            &self.policies_elsewhere,
            policies.gaps.first(),
            policies.name.as_deref().map(role_name),
            service_account,
        ) {
            (Some(how), ..) => how.clone(),
            (_, Some(gap), ..) => describe_gap(gap),
            (_, _, Some(name), _) => format!(
                "Add the policies of the role `{name}`: `aws iam list-attached-role-policies --role-name {}` lists them.",
                shell_word(name)
            ),
            _ if self.role.has_keys => {
                "The controller uses access keys. Give the policies of their IAM user, and name the controller.".into()
            }
            (.., Some(service_account)) => {
                format!(
                    "No IAM role is bound to `{}` in the inputs. \
                     Add its role annotation or Pod Identity association, and the role's policies.",
                    service_account.title()
                )
            }
            _ => "Add the policies of the controller's role, as JSON, Terraform, CloudFormation or AWS CLI output."
                .into(),
        }
    }

    /// Whose policies were checked, and how they were chosen.
    pub fn whose_policies(&self, sources: &Sources<'_>) -> Option<String> {
        let policies = &self.evaluation.policies;
        let files = quoted(policies.identity.iter().filter_map(|it| Some(sources.input(it.span.input)?.name.as_str())));
        let whose = match (policies.name.as_deref().map(role_name), self.has_loose_policies) {
            (Some(name), false) if self.uses_node_role => format!("those of the node role `{name}`"),
            (Some(name), false) => format!("those of the role `{name}`"),
            (Some(name), true) => format!("those in {files}, taken to be the role `{name}`'s"),
            (None, _) => format!("all that belong to no role, in {files}"),
        };
        let guessed = if self.evidence == Evidence::Guessed { ", by a guess" } else { "" };
        self.are_policies_seen().then(|| whose + guessed)
    }

    /// The links from the pod to the policies.
    pub fn chain(&self) -> Vec<Link> {
        let policies = &self.evaluation.policies;
        let name = match policies.identity.len() {
            0 => "policies".into(),
            1 => "1 policy".into(),
            count => format!("{count} policies"),
        };
        let place = policies.identity.first().map_or(Span::NOWHERE, |attached| attached.span);
        let guess = self.premises.iter().find(|_| self.evidence == Evidence::Guessed).map(|it| it.text.clone());
        let link = Link { evidence: self.evidence, note: guess, ..Link::ok(LinkKind::Policies, &name, place) };
        let denied = self.sent().filter(|evaluated| evaluated.decision.is_denied()).count();
        let last = if !self.are_policies_seen() {
            link.not_seen(self.how_to_show_policies())
        } else if self.diagnostics.iter().any(|it| it.is_certain() && it.why.is_some()) {
            link.broken(format!("{denied} of its requests {} denied.", if denied == 1 { "is" } else { "are" }))
        } else {
            link
        };
        self.role.links.iter().cloned().chain([last]).collect()
    }
}

/// What was not read, and what to give in its place.
pub fn describe_gap(gap: &Gap) -> String {
    format!("rolefit could not read {}. {}", gap.what, gap.instead)
}
