//! One target with its findings, and how complete its check is.

use rolefit_types::{Decision, LinkKind, LinkState, Severity, Status};

use super::cluster::Depth;
use crate::chain::{Link, RoleUse};
use crate::finding::Finding;
use crate::rules::coverage::{conflicting_values, uncovered_kind, unread_input};
use crate::rules::permission::{self, Decided};
use crate::rules::wording::{distinct, quoted};
use crate::target::{Installation, Plan, Planned, Release, Switch};
use rolefit_model::catalog::{Facts, Range};
use rolefit_model::role_name;

pub struct Outcome<'a> {
    pub installation: &'a Installation<'a>,
    pub role: RoleUse<'a>,
    /// Left out where it is neither given nor detected.
    pub release: Option<Release>,
    pub plan: Plan<'a>,
    pub findings: Vec<Finding>,
}

impl<'a> Outcome<'a> {
    pub fn new(
        installation: &'a Installation<'a>,
        role: RoleUse<'a>,
        release: Option<Release>,
        plan: Plan<'a>,
        depth: Depth,
        check: &dyn Fn(&Decided<'_, 'a>) -> Vec<Finding>,
    ) -> Self {
        let mut outcome = Self { installation, role, release, plan, findings: Vec::new() };
        let decided = outcome.decided();
        let mut findings = check(&decided);
        findings.extend(conflicting_values::check(&outcome.plan));
        findings.extend(outcome.plan.is_cut_short.get().then(|| unread_input::too_many(&decided.who)));
        findings.extend(uncovered_kind::check(installation, &outcome.role.hidden));
        if depth == Depth::Full {
            findings.extend(permission::advise(&decided));
        }
        outcome.findings = findings;
        outcome
    }

    pub fn decided(&self) -> Decided<'_, 'a> {
        let controller = &self.installation.controller;
        let release = self.release.map_or(self.plan.release, Release::stated);
        let mut who = if controller.releases.len() > 1 {
            format!("{} {release}", controller.name)
        } else {
            controller.name.clone()
        };
        if let Some(spec) = controller.facts().roles.iter().find(|spec| Some(&spec.id) == self.role.spec.as_ref()) {
            who = format!("the {} of {who}", spec.title);
        }
        Decided { installation: self.installation, plan: &self.plan, who, wants_fixes: true }
    }

    /// How much was checked, and the one thing that would complete it.
    pub fn status(&self) -> (Status, Option<String>) {
        let (policies, id) = (&self.plan.policies, &self.installation.controller.id);
        let sent = || self.plan.requests.iter().filter(|planned| planned.is_sent());
        if matches!(self.release, Some(Release::Older(_))) {
            return (Status::Unchecked, Some("Name a release that the catalog has.".into()));
        }
        if !policies.are_seen() && sent().next().is_some() {
            return (Status::Unchecked, Some(self.how_to_show_policies()));
        }
        let has = |rule: &crate::finding::Rule| self.findings.iter().any(|finding| finding.rule.name == rule.name);
        let open_features =
            || self.plan.requests.iter().filter_map(open_switch).map(|switch| switch.feature.id.as_str());
        let missing = if self.release.is_none() {
            format!("Name the release, as in `{id}@{}`.", self.plan.release)
        } else if let Some(Release::Newer { stated, .. }) = self.release {
            format!("Update rolefit, or bring a catalog file that has {stated}.")
        } else if let Some(gap) = policies.gaps.first() {
            gap.instead.clone()
        } else if policies.unattached.is_some() {
            unread_input::ADD_ATTACHMENT.into()
        } else if let Some(doubt) = policies.doubts.first() {
            format!("rolefit could not read {}. {}", doubt.what, doubt.instead)
        } else if let Some(boundary) = policies.unseen_boundary.filter(|_| sent().next().is_some()) {
            format!(
                "Give the permissions boundary `{}` as a boundary.",
                role_name(boundary.as_str().unwrap_or_default())
            )
        } else if sent().any(|planned| planned.decision == Decision::Unknown) {
            "Confirm by hand the requests that could not be decided.".into()
        } else if self.plan.is_cut_short.get() {
            unread_input::FEWER_AT_ONCE.into()
        } else if has(&uncovered_kind::RULE) {
            "Describe the kinds that are not covered in a catalog file.".into()
        } else if self.installation.helm.is_some_and(|helm| helm.chart.is_some() && !helm.has_all_values) {
            "Add the values that could not be read: `helm get values RELEASE`.".into()
        } else if open_features().next().is_some() {
            let ids = distinct(open_features()).join("`, `");
            format!("The role falls short for features that the inputs leave open. Set each: `{ids}`.")
        } else if !policies.are_seen() {
            "Add the resources or the settings that make it call AWS, and the role's policies.".into()
        } else {
            return (Status::Checked, None);
        };
        (Status::Partial, Some(missing))
    }

    fn how_to_show_policies(&self) -> String {
        let policies = &self.plan.policies;
        match (policies.gaps.first(), policies.name.as_deref().map(role_name)) {
            (Some(gap), _) => gap.instead.clone(),
            (None, Some(name)) => format!(
                "Add the policies of the role `{name}`: `aws iam list-attached-role-policies --role-name {name}` lists them."
            ),
            (None, None) => "Add its role's policies, as JSON, Terraform, CloudFormation or AWS CLI output.".into(),
        }
    }

    /// Whose policies were judged, and how they were chosen.
    pub fn whose_policies(&self, input_name: &dyn Fn(rolefit_syntax::text::Span) -> Option<&'a str>) -> Option<String> {
        let policies = &self.plan.policies;
        let files = quoted(policies.identity.iter().filter_map(|held| input_name(held.span)));
        let whose = match (policies.name.as_deref().map(role_name), self.role.role.is_some(), policies.is_assumed) {
            (Some(name), true, false) => format!("those of the role `{name}`"),
            (Some(name), true, true) => format!("those in {files}, taken to be the role `{name}`'s"),
            (Some(name), false, _) => format!("those of the role `{name}`, which fits best"),
            (None, ..) => format!("all that belong to no role, in {files}"),
        };
        policies.are_seen().then_some(whose)
    }

    /// The last link of the chain.
    pub fn policies_link(&self) -> Link {
        let policies = &self.plan.policies;
        let fails = |finding: &Finding| finding.severity == Severity::Error && finding.why.is_some();
        let sent = self.plan.requests.iter().filter(|planned| planned.is_sent());
        let denied = sent.filter(|planned| planned.decision.is_denied()).count();
        let (state, note) = match self.findings.iter().any(fails) {
            _ if !policies.are_seen() => (LinkState::NotSeen, Some(self.how_to_show_policies())),
            true => (
                LinkState::Broken,
                Some(format!("{denied} of its requests {} denied.", if denied == 1 { "is" } else { "are" })),
            ),
            false => (LinkState::Sound, None),
        };
        let name = match policies.identity.len() {
            0 => "policies".into(),
            1 => "1 policy".into(),
            count => format!("{count} policies"),
        };
        Link {
            kind: LinkKind::Policies,
            name,
            state,
            note,
            span: policies.identity.first().map(|held| held.span).unwrap_or_default(),
        }
    }
}

/// The feature of unknown state on which it hangs whether a denied request that matters is sent.
fn open_switch<'a>(planned: &Planned<'a>) -> Option<Switch<'a>> {
    planned.hangs_on.filter(|_| planned.decision.is_denied() && planned.need.severity != Severity::Info)
}

/// Every range of releases on which a request, or its severity, depends.
pub fn distinct_ranges(facts: &Facts) -> Vec<&Range> {
    facts.ranges()
}
