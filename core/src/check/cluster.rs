//! Judges each cluster as it most likely is, and holds that against its parts as they are without any guess.

use std::collections::BTreeSet;

use rolefit_model::Role;
use rolefit_syntax::text::Span;
use rolefit_types::{Evidence, LinkKind, LinkState, Status};

use super::job::{Job, Pass, PerView, Survey};
use super::view::{Judgement, ViewJudge};
use crate::diagnostic::{Diagnostic, Impact};
use crate::grade::{self, Findings, Outcome};
use crate::resolve::Identity;
use crate::resolve::clusters::Cluster;
use crate::rules::coverage::nothing_to_check;
use crate::rules::{policy, wiring};

pub type Judgements<'a> = Vec<(&'a Cluster, Judgement<'a>)>;

pub fn judges<'a>(surveys: &'a [PerView<'a, Survey<'a>>]) -> Vec<PerView<'a, ViewJudge<'a>>> {
    let each = |surveys: &'a Vec<Survey<'a>>| surveys.iter().map(ViewJudge::new).collect();
    let of = |it: &'a PerView<'a, Survey<'a>>| PerView {
        cluster: it.cluster,
        views: each(&it.views),
        parts: it.parts.iter().map(each).collect(),
    };
    surveys.iter().map(of).collect()
}

pub fn judge_all<'a>(judges: &[PerView<'a, ViewJudge<'a>>], pass: Pass) -> Judgements<'a> {
    let mut all = Vec::new();
    for PerView { cluster, views, parts } in judges {
        let mut firm = BTreeSet::new();
        for part in parts {
            let in_each = part.iter().map(|view| established(&view.judge(Pass { has_notes: false, ..pass })));
            firm.extend(in_each.reduce(|one, other| &one & &other).unwrap_or_default());
        }
        for view in views {
            let mut judgement = view.judge(pass);
            add_guesses(&mut judgement, &firm);
            mark_links(&mut judgement);
            all.push((*cluster, judgement));
        }
    }
    super::assumptions::add(&mut all);
    all
}

/// Something that a judgement says, in a form that two views of one cluster share.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// With whether it is certain.
    Fault(&'static str, String, Span, bool),
    /// A controller that is installed here runs under policies that stand here, and they hold.
    Target(String, Span, Vec<Span>),
    /// A service account has this chain.
    Chain(Vec<(Span, bool)>),
}

/// A denial is the same wherever it points, since each view may have another policy for it.
fn claims(diagnostic: &Diagnostic, owner: Span, is_certain: bool) -> impl Iterator<Item = Claim> {
    let place = if diagnostic.why.is_some() && owner.is_somewhere() { owner } else { diagnostic.place() };
    diagnostic.claims().map(move |claim| Claim::Fault(diagnostic.rule.name, claim.to_owned(), place, is_certain))
}

fn target_claim(outcome: &Outcome<'_>) -> Claim {
    let policies = outcome.evaluation.policies.all().map(|attached| attached.span);
    let policies = policies.filter(|_| outcome.installation.place() == Span::NOWHERE).collect();
    Claim::Target(outcome.installation.controller.id.clone(), outcome.installation.place(), policies)
}

fn chain_claim(identity: &Identity<'_>) -> Claim {
    let links = identity.links.iter().filter(|link| link.kind != LinkKind::Pod);
    Claim::Chain(links.map(|link| (link.span, link.state == LinkState::Sound)).collect())
}

fn owned<'j>(judgement: &'j Judgement<'_>) -> impl Iterator<Item = (&'j Diagnostic, Span)> {
    let of = |outcome: &'j Outcome<'_>| outcome.diagnostics.iter().map(|it| (it, outcome.installation.place()));
    judgement.outcomes.iter().flat_map(of).chain(judgement.diagnostics.iter().map(|it| (it, Span::NOWHERE)))
}

fn established(judgement: &Judgement<'_>) -> BTreeSet<Claim> {
    let mut all = BTreeSet::new();
    for (diagnostic, owner) in owned(judgement).filter(|(diagnostic, _)| diagnostic.is_fault()) {
        all.extend(claims(diagnostic, owner, false));
        all.extend(claims(diagnostic, owner, diagnostic.is_certain()));
    }
    let holds = |outcome: &&Outcome<'_>| outcome.are_policies_seen() && outcome.evidence != Evidence::Guessed;
    all.extend(judgement.outcomes.iter().filter(holds).filter(|it| it.failures().next().is_none()).map(target_claim));
    all.extend(judgement.identities.iter().map(|(identity, _)| chain_claim(identity)));
    all
}

/// Whatever the firm parts do not bear out rests on the guess that joined them.
fn add_guesses(judgement: &mut Judgement<'_>, firm: &BTreeSet<Claim>) {
    let view = judgement.survey.view;
    let guess = |role: Option<&Role>, places: &[Span]| Some(view.guess_for(role, places)?.premise.clone());
    let hold = |diagnostic: &mut Diagnostic, owner: Span, role: Option<&Role>| {
        // What is amiss in a policy's own text is so in whichever cluster it is used.
        let is_lint = diagnostic.impact == Impact::Risk && policy::RULES.iter().any(|rule| diagnostic.is_of(rule));
        if diagnostic.is_fault()
            && !is_lint
            && !claims(diagnostic, owner, diagnostic.is_certain()).any(|it| firm.contains(&it))
        {
            let places: Vec<_> = diagnostic.labels.iter().map(|label| label.span).collect();
            diagnostic.premises.extend(guess(role, &places));
        }
    };
    if view.guesses.is_empty() {
        return;
    }
    judgement.diagnostics.iter_mut().for_each(|diagnostic| hold(diagnostic, Span::NOWHERE, None));
    for outcome in &mut judgement.outcomes {
        let (place, role) = (outcome.installation.place(), outcome.evaluation.policies.role);
        outcome.diagnostics.iter_mut().for_each(|diagnostic| hold(diagnostic, place, role));
        let is_firm = firm.contains(&target_claim(outcome)) || outcome.diagnostics.iter().any(Diagnostic::is_certain);
        if outcome.are_policies_seen() && !is_firm {
            let places: Vec<_> =
                outcome.evaluation.policies.all().map(|attached| attached.span).chain([place]).collect();
            outcome.premises.extend(guess(role, &places));
            outcome.evidence = Evidence::Guessed;
        }
    }
    for (identity, _) in judgement.identities.iter_mut().filter(|(it, _)| !firm.contains(&chain_claim(it))) {
        let places: Vec<_> = identity.links.iter().map(|link| link.span).collect();
        let role = identity.role.as_ref().and_then(|name| view.inventory.role(name));
        for link in
            identity.links.iter_mut().filter(|link| link.kind == LinkKind::Role && link.state == LinkState::Sound)
        {
            (link.evidence, link.note) = (Evidence::Guessed, guess(role, &places).map(|premise| premise.text));
        }
    }
}

fn mark_links(judgement: &mut Judgement<'_>) {
    let mut identities = std::mem::take(&mut judgement.identities);
    for (identity, _) in &mut identities {
        grade::mark(&mut identity.links, &identity.settings, judgement.all());
    }
    judgement.identities = identities;
    for Outcome { role, diagnostics, .. } in &mut judgement.outcomes {
        grade::mark(&mut role.links, &role.settings, diagnostics.iter());
    }
}

/// Every diagnostic, merged by cause. Targets are numbered as they come.
pub fn findings<'a>(job: &'a Job<'_>, judgements: &'a Judgements<'a>) -> Findings<'a> {
    let is_anything_checked = judgements.iter().any(|(_, judgement)| is_anything_checked(judgement));
    let (mut findings, mut targets) = (Findings::default(), 0..);
    for (_, judgement) in judgements {
        let inventory = &judgement.survey.view.inventory;
        for (outcome, target) in judgement.outcomes.iter().zip(&mut targets) {
            outcome.diagnostics.iter().for_each(|diagnostic| findings.add(diagnostic, Some(target), inventory));
            if let (Status::Unchecked, Some(missing)) = outcome.status() {
                let (installation, is_all) = (outcome.installation, !is_anything_checked && target == 0);
                let who = if outcome.release.is_some() { outcome.who() } else { installation.controller.name.clone() };
                let note = nothing_to_check::no_policies(&who, &missing, installation.place(), is_all);
                if is_all || outcome.release.is_none_or(|release| release.checked().is_some()) {
                    findings.add(&note, Some(target), inventory);
                }
            }
        }
        judgement.diagnostics.iter().for_each(|diagnostic| findings.add(diagnostic, None, inventory));
    }
    let Some((_, first)) = judgements.first() else { return findings };
    let inventory = &first.survey.view.inventory;
    if !is_anything_checked && judgements.iter().all(|(_, judgement)| judgement.outcomes.is_empty()) {
        let has_policy = judgements.iter().any(|(_, it)| !it.survey.view.inventory.policies.is_empty());
        findings.add(&nothing_to_check::no_controller(has_policy), None, inventory);
    }
    job.unknown_values().iter().for_each(|diagnostic| findings.add(diagnostic, None, inventory));
    findings
}

fn is_anything_checked(judgement: &Judgement<'_>) -> bool {
    let inventory = &judgement.survey.view.inventory;
    let is_verified =
        |link: &crate::resolve::credentials::Link| link.kind == LinkKind::Role && link.state == LinkState::Sound;
    judgement.outcomes.iter().any(|outcome| outcome.status().0 != Status::Unchecked)
        || judgement.identities.iter().any(|(identity, _)| identity.links.iter().any(is_verified))
        || judgement
            .all()
            .any(|it| it.is_certain() || (it.is_fault() && wiring::RULES.iter().any(|rule| it.is_of(rule))))
        || (judgement.outcomes.is_empty() && (!inventory.denials.is_empty() || nothing_to_check::has_wiring(inventory)))
}
