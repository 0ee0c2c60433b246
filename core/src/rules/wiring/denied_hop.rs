//! What the rules on trust share: a denied hop, the words for its usual causes, and the changes that fix them.

use std::rc::Rc;

use rolefit_iam::{Failure, Part, Request, Statement};
use rolefit_model::{Change, Document, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::Text;

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{ASSUME_ROLE, Caller, EXTERNAL_ID, Hop, TAG_SESSION};
use crate::resolve::credentials::token;
use crate::resolve::credentials::trust::{TrustDecision, TrustDenial, TrustEvaluation};
use crate::rules::wording::{either, quoted};

pub struct DeniedHop<'h> {
    pub hop: &'h Hop,
    pub trust: Rc<Document>,
    pub denial: Box<TrustDenial>,
}

/// The item of a list that has this text.
pub fn entry<'v>(values: Option<&'v Value>, wanted: &str) -> Option<&'v Value> {
    values?.items().iter().find(|item| item.str() == wanted)
}

impl<'h> DeniedHop<'h> {
    pub fn of(hop: &'h Hop, evaluation: TrustEvaluation) -> Option<Self> {
        let TrustDecision::Denied(denial) = evaluation.decision else { return None };
        Some(Self { hop, trust: evaluation.trust, denial })
    }

    pub fn statement(&self) -> Option<&Statement> {
        self.trust.compiled.statements.get(self.denial.statement?)
    }

    /// "The trust policy of `x`"
    pub fn policy(&self) -> String {
        if self.hop.role.is_unknown() {
            "The trust policy".into()
        } else {
            format!("The trust policy of `{}`", role_name(self.hop.role.str()))
        }
    }

    pub fn caller(&self) -> &str {
        self.denial.request.principal.as_ref().map_or("", |principal| principal.name())
    }

    /// Adds the request, and the line that asks for the role.
    pub fn located(&self, diagnostic: Diagnostic) -> Diagnostic {
        let place = self.statement().map_or(self.trust.value.span, |statement| statement.value.span);
        let diagnostic = if diagnostic.labels.is_empty() { diagnostic.at(place, "") } else { diagnostic };
        let mut diagnostic = diagnostic.at(self.hop.role.span, "the role is asked for here");
        diagnostic.requests.insert(0, self.denial.request.clone().into());
        diagnostic
    }

    /// The finding for a caller that is a service or a role. `effect` says what breaks.
    pub fn diagnostic(&self, rule: &'static Rule, effect: &str) -> Diagnostic {
        let failures = &self.denial.failures;
        let failed = |part: Part| failures.iter().find(|failure| failure.part == part);
        self.located(match (self.statement(), failed(Part::Action), failures.first()) {
            (Some(_), ..) if self.denial.is_explicit => self.explicit_deny(rule, effect),
            (Some(_), Some(failure), _) if failed(Part::Principal).is_none() => {
                self.lacks_action(rule, failure, effect)
            }
            (Some(_), None, Some(failure)) if failed(Part::Principal).is_none() => {
                self.fails_test(rule, failure, effect)
            }
            _ => self.lacks_caller(rule, effect),
        })
    }

    pub fn explicit_deny(&self, rule: &'static Rule, effect: &str) -> Diagnostic {
        let message =
            format!("{} has a Deny that applies to `{}`. {effect}", self.policy(), self.denial.request.action);
        rule.failure(message).help("An Allow cannot override a Deny: narrow the Deny.")
    }

    pub fn lacks_action(&self, rule: &'static Rule, failure: &Failure, effect: &str) -> Diagnostic {
        let action = &self.denial.request.action;
        let why = self
            .hop
            .tagged_because
            .filter(|_| action == TAG_SESSION)
            .map(|why| format!(", which it needs because {why}"));
        let has = quoted(failure.policy_has.iter().map(Text::as_str));
        let message = format!("{} allows {has} but not `{action}`{}. {effect}", self.policy(), why.unwrap_or_default());
        let mut lacking = self.actions();
        lacking.retain(|action| failure.policy_has.iter().all(|theirs| theirs != action));
        let names = quoted(lacking.iter().copied());
        let diagnostic =
            rule.failure(message).at(failure.span, "").help(format!("Add {names} to the statement's actions."));
        let Some(actions) = self.statement().and_then(|statement| statement.value.get("Action")) else {
            return diagnostic;
        };
        let items = lacking.into_iter().map(text).collect();
        diagnostic.fix(format!("Allow {names}"), vec![Change::Append { list: actions.clone(), items }])
    }

    /// The actions that the trust policy has to allow. The first is the call itself.
    fn actions(&self) -> Vec<&str> {
        let first = if matches!(self.hop.caller, Caller::Token(_)) { token::ACTION } else { ASSUME_ROLE };
        std::iter::once(first).chain(self.hop.tagged_because.map(|_| TAG_SESSION)).collect()
    }

    fn lacks_caller(&self, rule: &'static Rule, effect: &str) -> Diagnostic {
        let allows = self.trust.compiled.statements.iter().filter(|statement| statement.allows);
        let trusted: Vec<_> = allows.flat_map(|statement| &statement.principals).map(|trusted| &trusted.name).collect();
        let others =
            if trusted.is_empty() { "nobody".into() } else { quoted(trusted.iter().map(|name| name.as_str())) };
        let is_unknown = matches!(self.hop.caller, Caller::Node | Caller::Unknown);
        let caller = if is_unknown { "any role or user".into() } else { format!("`{}`", self.caller()) };
        let further = |action: &str| Rc::new(Request { action: action.into(), ..self.denial.request.clone() });
        let diagnostic = rule
            .failure(format!("{} trusts {others}, not {caller}. {effect}", self.policy()))
            .at(trusted.first().and_then(|name| name.span()), "")
            .with_requests(self.actions().into_iter().skip(1).map(further));
        let actions = quoted(self.actions().into_iter());
        if is_unknown {
            let whose = if matches!(self.hop.caller, Caller::Node) { "node role's" } else { "caller's" };
            return diagnostic
                .help(format!("Add a statement that allows {actions} to the {whose} ARN, under `Principal.AWS`."));
        }
        let external_id = self.hop.external_id.as_ref().filter(|id| !id.is_unknown());
        let test = external_id.map(|id| map(vec![("StringEquals", map(vec![(EXTERNAL_ID, text(id.str()))]))]));
        let diagnostic = diagnostic.help(format!("Add a statement that allows {actions} to {caller}."));
        diagnostic.fix(format!("Trust {caller}"), self.new_statement(self.caller(), test).into_iter().collect())
    }

    /// The change that adds a statement for the caller.
    pub fn new_statement(&self, caller: &str, condition: Option<Value>) -> Option<Change> {
        let kind = self.denial.request.principal.as_ref()?.kind();
        let actions = list(self.actions().into_iter().map(text).collect());
        let mut entries =
            vec![("Effect", text("Allow")), ("Principal", map(vec![(kind, text(caller))])), ("Action", actions)];
        entries.extend(condition.map(|condition| ("Condition", condition)));
        Some(Change::Append { list: self.trust.value.get("Statement")?.clone(), items: vec![map(entries)] })
    }

    pub fn fails_test(&self, rule: &'static Rule, failure: &Failure, effect: &str) -> Diagnostic {
        let Part::Condition { operator, key } = &failure.part else { return self.lacks_caller(rule, effect) };
        let wanted = either(failure.policy_has.iter().map(Text::as_str));
        let sent = failure.request_has.first();
        let has = sent.map_or("the call does not send that key".into(), |sent| format!("the call sends `{sent}`"));
        let message = format!("{} tests `{key}` with `{operator}` for {wanted}, but {has}. {effect}", self.policy());
        let diagnostic = rule.failure(message).at(failure.span, "");
        if key.eq_ignore_ascii_case(EXTERNAL_ID)
            && let Some(setting) = &self.hop.external_id_key
            && let Some(id) = failure.policy_has.first()
        {
            let change = match &self.hop.external_id {
                Some(ours) => Change::replace(ours, id.as_str()),
                None => {
                    Change::Insert { map: self.hop.site.clone(), path: vec![setting.as_str().into()], value: text(id) }
                }
            };
            let diagnostic =
                diagnostic.at(self.hop.external_id.as_ref().map(|id| id.span), "the external id that is sent");
            return diagnostic
                .help(format!("Set `{setting}` to `{id}` beside the role."))
                .fix(format!("Send the external id `{id}`"), vec![change]);
        }
        let tested = self.statement().and_then(|statement| statement.value.at(&["Condition", operator, key]));
        match (sent, tested) {
            (Some(sent), Some(tested)) if !sent.has_symbol() && !operator.contains("Not") => {
                let change = Change::Append { list: tested.clone(), items: vec![text(sent)] };
                diagnostic
                    .help(format!("Add `{sent}` to the condition's values."))
                    .fix(format!("Allow `{sent}` too"), vec![change])
            }
            _ => diagnostic.help("Remove the condition, or make the caller send the value that it requires."),
        }
    }
}
