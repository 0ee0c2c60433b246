//! What a rule reports: a fault, how much it matters, and what it rests on. Only `grade` makes a severity of that.

use std::rc::Rc;

use rolefit_iam::{Explanation, Policies, Request};
use rolefit_model::catalog::Need;
use rolefit_model::{Change, Fix, Gap};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Label, Span};
use rolefit_types::{Decision, Severity};

/// A rule's stable name and its page, from which the site and `rolefit explain` are made.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// One sentence: what it finds.
    pub summary: &'static str,
    /// Why it matters.
    pub why: &'static str,
    /// An input that has the finding, and the same input fixed. A test checks both.
    pub bad: &'static str,
    pub good: &'static str,
    /// The `--controller` that the examples need. Empty if they need none.
    pub controller: &'static str,
    /// What the rule does not see, and when its finding is less than an error.
    pub limits: &'static str,
}

/// What follows if the diagnostic is true. Ordered from the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// A deployment or a workload fails.
    Failure,
    /// The workload carries on with less, or the set-up is likely not what was meant.
    Risk,
    Advice,
}

impl Impact {
    /// The impact of a denial of this request.
    pub fn of_need(need: &Need) -> Self {
        match need.severity {
            Severity::Error if !need.is_unverified => Self::Failure,
            Severity::Error | Severity::Warning => Self::Risk,
            Severity::Info => Self::Advice,
        }
    }
}

/// Something that a result rests on and that the inputs do not establish.
#[derive(Debug, Clone, PartialEq)]
pub struct Premise {
    pub basis: Basis,
    /// A sentence that states it. Empty where the diagnostic's message does.
    pub text: String,
    /// A sentence on how the user can confirm or refute it. May be empty.
    pub settle: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Which role, policy or cluster is meant.
    GuessedLink,
    /// Which release runs, or with which settings.
    GuessedSetting,
    /// What was not read or not shown may make it untrue.
    Gap,
}

impl Premise {
    pub fn new(basis: Basis, text: impl Into<String>, settle: impl Into<String>) -> Self {
        Self { basis, text: text.into(), settle: settle.into(), span: Span::NOWHERE }
    }

    /// The premise that the inputs are complete. `otherwise` is a sentence on what they may leave out.
    pub fn unseen(otherwise: impl Into<String>) -> Self {
        Self::new(Basis::Gap, otherwise, "")
    }

    pub fn of_gap(gap: &Gap, text: impl Into<String>) -> Self {
        Self::new(Basis::Gap, text, &gap.instead).at(gap.span)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn is_guess(&self) -> bool {
        self.basis != Basis::Gap
    }
}

#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub impact: Impact,
    pub premises: Vec<Premise>,
    /// Tells this fault from another that the rule may find at the same place.
    pub aspect: String,
    /// The fault, with names and values between backticks. It may hold symbols.
    pub message: String,
    /// What breaks, as the message ends, for another diagnostic that takes this one's requests over.
    pub consequence: Option<String>,
    pub help: Option<String>,
    /// The main place comes first.
    pub labels: Vec<Label>,
    /// The requests that are denied or undecided.
    pub requests: Vec<Rc<Request>>,
    pub why: Option<Why>,
    pub fix: Option<Fix>,
}

/// What makes two diagnostics one finding, in one cluster or in several.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    rule: &'static str,
    place: Span,
    aspect: String,
}

/// How the first of a diagnostic's requests was decided.
#[derive(Debug, Clone, Default)]
pub struct Why {
    pub statement: Span,
    pub failures: Vec<rolefit_iam::Failure>,
    pub sides: Vec<Side>,
    pub evidence: Option<String>,
}

/// What the caller's policies, or the resource's, say of a request by themselves.
#[derive(Debug, Clone)]
pub struct Side {
    pub title: &'static str,
    pub decision: Decision,
    pub statement: Span,
}

impl Side {
    /// The caller's side and the resource's. Empty if the resource is not in the inputs. An AWS service has no side.
    pub fn both(policies: &Policies<'_>, request: &Request) -> Vec<Self> {
        let side = |title, explanation: Explanation<'_>| {
            let statement = explanation.statement.map(|it| it.value.defined.or(it.value.span)).unwrap_or_default();
            Self { title, decision: explanation.decision, statement }
        };
        let Some(theirs) = policies.explain_resource(request) else { return Vec::new() };
        let own =
            (!policies.identity.is_empty()).then(|| Policies { resource: None, ..policies.clone() }.explain(request));
        own.map(|own| side("The role's policies", own))
            .into_iter()
            .chain([side("The resource's policy", theirs)])
            .collect()
    }
}

impl Rule {
    pub fn diagnostic(&'static self, impact: Impact, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            rule: self,
            impact,
            premises: Vec::new(),
            aspect: String::new(),
            message: message.into(),
            consequence: None,
            help: None,
            labels: Vec::new(),
            requests: Vec::new(),
            why: None,
            fix: None,
        }
    }

    pub fn failure(&'static self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Impact::Failure, message)
    }

    pub fn risk(&'static self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Impact::Risk, message)
    }

    /// A failure if `is_failure`, and otherwise a risk.
    pub fn failure_if(&'static self, is_failure: bool, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(if is_failure { Impact::Failure } else { Impact::Risk }, message)
    }

    pub fn advice(&'static self, message: impl Into<String>) -> Diagnostic {
        self.diagnostic(Impact::Advice, message)
    }
}

impl Diagnostic {
    /// Whether it tells of a fault, and is not just advice.
    pub fn is_fault(&self) -> bool {
        self.impact != Impact::Advice
    }

    /// Whether this is a failure with no premise.
    pub fn is_certain(&self) -> bool {
        self.impact == Impact::Failure && self.premises.is_empty()
    }

    pub fn is_of(&self, rule: &Rule) -> bool {
        self.rule.name == rule.name
    }

    pub fn place(&self) -> Span {
        self.labels.first().map(|label| label.span).unwrap_or_default()
    }

    pub fn points_at(&self, span: Span) -> bool {
        self.labels.iter().any(|label| label.span == span)
    }

    pub fn cause(&self) -> Cause {
        let is_placeless = !self.place().is_somewhere() && self.aspect.is_empty();
        let aspect = if is_placeless { &self.message } else { &self.aspect };
        Cause { rule: self.rule.name, place: self.place(), aspect: aspect.clone() }
    }

    /// What fails, apart from its place: each denied action, or else the rule's name.
    pub fn claims(&self) -> impl Iterator<Item = &str> {
        let actions = self.requests.iter().map(|request| request.action.as_str());
        actions.chain(self.requests.is_empty().then_some(self.rule.name))
    }

    /// Adds a place, unless there is none. The label may be empty.
    pub fn at(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Self {
        Label::add(&mut self.labels, span.into().unwrap_or_default(), label);
        self
    }

    /// Adds where a value is used and, if that is elsewhere, where it is defined.
    pub fn at_value(self, value: &Value, label: impl Into<String>) -> Self {
        let diagnostic = self.at(value.span, label);
        if value.span.contains(value.defined) { diagnostic } else { diagnostic.at(value.defined, "defined here") }
    }

    pub fn about(self, aspect: impl Into<String>) -> Self {
        Self { aspect: aspect.into(), ..self }
    }

    pub fn assuming(mut self, premises: impl IntoIterator<Item = Premise>) -> Self {
        self.premises.extend(premises);
        self
    }

    /// Adds the premise that the inputs are complete. `reason` is a sentence on what they may leave out, and is empty
    /// where the message says that.
    pub fn uncertain(self, reason: impl Into<String>) -> Self {
        self.assuming([Premise::unseen(reason)])
    }

    /// Makes it [`uncertain`](Self::uncertain), unless `is_shown`.
    pub fn unless_shown(self, is_shown: bool, reason: impl Into<String>) -> Self {
        if is_shown { self } else { self.uncertain(reason) }
    }

    pub fn with_requests(mut self, requests: impl IntoIterator<Item = Rc<Request>>) -> Self {
        self.requests.extend(requests);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers a fix, unless there is no change to make.
    pub fn fix(self, title: impl Into<String>, changes: Vec<Change>) -> Self {
        Self { fix: (!changes.is_empty()).then(|| Fix { title: title.into(), changes }), ..self }
    }

    /// Drops its fix, and ends the help with why. `reason` is a clause.
    pub fn without_fix(self, reason: &str) -> Self {
        Self { help: Some(crate::rules::wording::with_no_fix(self.help.as_deref(), reason)), fix: None, ..self }
    }

    /// Takes the places and the requests of another that has the same cause.
    pub fn absorb(&mut self, other: Self) {
        for label in other.labels {
            Label::add(&mut self.labels, label.span, label.text);
        }
        for request in other.requests {
            if !self.requests.contains(&request) {
                self.requests.push(request);
            }
        }
    }
}
