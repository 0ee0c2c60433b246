//! One finding for each cause, however many targets and clusters share it.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::{Fix, Inventory};
use rolefit_syntax::text::Label;
use rolefit_types::Severity;

use crate::diagnostic::{Basis, Cause, Diagnostic, Premise};
use crate::rules::wording::distinct;

pub struct Finding<'a> {
    pub diagnostic: Diagnostic,
    pub severity: Severity,
    /// The numbers of its targets. The message is worded for the first.
    pub targets: Vec<usize>,
    pub inventory: &'a Inventory,
}

#[derive(Default)]
pub struct Findings<'a> {
    all: Vec<Finding<'a>>,
    by_cause: BTreeMap<Cause, usize>,
}

impl<'a> Findings<'a> {
    pub fn add(&mut self, diagnostic: &Diagnostic, target: Option<usize>, inventory: &'a Inventory) {
        let severity = super::severity(diagnostic);
        let index = *self.by_cause.entry(diagnostic.cause()).or_insert(self.all.len());
        let mut new =
            Finding { diagnostic: diagnostic.clone(), severity, targets: target.into_iter().collect(), inventory };
        let Some(known) = self.all.get_mut(index) else { return self.all.push(new) };
        if new.rank() < known.rank() {
            std::mem::swap(known, &mut new);
        }
        // A target that has only a warning must not fail through another target's error.
        if new.severity != known.severity && !new.targets.is_empty() {
            return self.add_lesser(new);
        }
        new.targets.retain(|target| !known.targets.contains(target));
        known.targets.extend(new.targets);
        known.diagnostic.absorb(new.diagnostic);
    }

    /// Keeps a finding apart from the graver one that has the same cause.
    fn add_lesser(&mut self, lesser: Finding<'a>) {
        let aspect = format!("{} as {:?}", lesser.diagnostic.aspect, lesser.severity);
        for target in lesser.targets {
            self.add(&lesser.diagnostic.clone().about(&aspect), Some(target), lesser.inventory);
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.all.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The gravest first.
    pub fn sorted(mut self) -> Vec<Finding<'a>> {
        self.all.sort_by_key(|finding| finding.severity);
        self.all
    }
}

impl Finding<'_> {
    /// Lower is graver and surer. Of two findings with one cause, the lower gives the message.
    fn rank(&self) -> (Severity, bool) {
        (self.severity, self.diagnostic.premises.iter().any(Premise::is_guess))
    }

    /// The premises to tell of: every guess, those at a link first, and then the first gap that has a text.
    fn premises(&self) -> Vec<&Premise> {
        let all = self.diagnostic.premises.iter().filter(|it| self.diagnostic.is_fault() && !it.text.is_empty());
        let (mut shown, gaps): (Vec<_>, Vec<_>) = all.partition(|premise| premise.is_guess());
        shown.sort_by_key(|premise| premise.basis != Basis::GuessedLink);
        shown.extend(gaps.first());
        let mut texts = BTreeSet::new();
        shown.retain(|premise| texts.insert(&premise.text));
        shown
    }

    /// The fault, and the main reason why it is not certain.
    pub fn message(&self) -> String {
        let fault = self.diagnostic.message.trim_end();
        match self.premises().first() {
            Some(premise) => format!("{fault} {}", premise.text),
            None => fault.to_owned(),
        }
    }

    /// A line on what to do, one on how to settle the premise that the message names, and one for each other premise.
    pub fn help(&self) -> Option<String> {
        let mut lines = Vec::from_iter(self.diagnostic.help.clone());
        if let Some((main, others)) = self.premises().split_first() {
            lines.push(main.settle.clone());
            lines.extend(others.iter().map(|other| format!("{} {}", other.text, other.settle)));
        }
        let lines = distinct(lines.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    pub fn labels(&self) -> Vec<Label> {
        let mut labels = self.diagnostic.labels.clone();
        for premise in self.premises() {
            Label::add(&mut labels, premise.span, if premise.is_guess() { "guessed from this" } else { "not known" });
        }
        labels
    }

    /// No fix is offered for a fault that rests on a guess.
    pub fn fix(&self) -> Option<&Fix> {
        self.diagnostic.fix.as_ref().filter(|_| !self.diagnostic.premises.iter().any(Premise::is_guess))
    }
}
