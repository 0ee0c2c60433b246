//! A policy document, compiled once, and whether a statement of it applies.

use rolefit_syntax::Value;
use rolefit_syntax::text::{Spelling, Text, symbol};

use super::operand::Operand;
use super::principal::Reach;
use super::request::Question;
use super::{Condition, Trusted, Truth};

/// The only version under which `${...}` is a variable.
pub const VERSION: &str = "2012-10-17";
pub const STATEMENT_KEYS: &[&str] =
    &["Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Principal", "NotPrincipal", "Condition"];

#[derive(Debug, Default)]
pub struct Policy {
    /// An unknown statement or document stands here as an Allow whose action and resource are unknown.
    pub statements: Vec<Statement>,
}

impl Policy {
    /// Never fails: what IAM would refuse is found by the `invalid-policy` rule.
    pub fn compile(document: &Value) -> Self {
        let version = document.text_at(&["Version"]);
        let takes_variables = version.is_some_and(|version| *version == VERSION || version.has_symbol());
        let statements = document.get("Statement").map_or(std::slice::from_ref(document), Value::items);
        let statements = statements.iter().filter(|statement| !statement.is_null() || document.is_null());
        Self { statements: statements.map(|statement| Statement::compile(statement, takes_variables)).collect() }
    }
}

#[derive(Debug)]
pub struct Statement {
    pub value: Value,
    pub allows: bool,
    /// The entries of `Action` or `NotAction`.
    pub actions: Vec<Text>,
    pub is_not_action: bool,
    /// The entries of `Resource` or `NotResource`.
    pub resources: Vec<Text>,
    pub is_not_resource: bool,
    /// The entries of `Principal`.
    pub principals: Vec<Trusted>,
    /// The entries of `NotPrincipal`.
    excepted: Vec<Trusted>,
    pub conditions: Vec<Condition>,
    /// Also true, beside `allows`, where the effect cannot be read.
    pub(super) denies: bool,
    /// False where something in it that bears on every request is unknown or malformed.
    pub(super) is_well_formed: bool,
    pub(super) unlisted_action: std::cell::OnceCell<bool>,
    action_operands: Vec<Operand>,
    resource_operands: Vec<Operand>,
}

/// The symbol that a value is, or a new one at its place.
pub(super) fn unreadable(value: &Value) -> Text {
    let symbol = value.text().filter(|_| value.is_unknown()).cloned();
    symbol.unwrap_or_else(|| Text::at(&symbol::fresh("<unreadable>", value.span), value.span, Spelling::Escaped))
}

/// The entries of a list, or a lone one.
pub(super) fn texts(list: &Value) -> Vec<Text> {
    let text = |item: &Value| match (item.text(), item.as_str()) {
        (Some(text), _) => text.clone(),
        (None, Some(word)) => Text::at(word, item.span, Spelling::Escaped),
        (None, None) => unreadable(item),
    };
    list.items().iter().filter(|item| !item.is_null()).map(text).collect()
}

impl Statement {
    fn compile(value: &Value, takes_variables: bool) -> Self {
        let effect = value.get("Effect").and_then(Value::as_str).unwrap_or_default().trim();
        let allows = !effect.eq_ignore_ascii_case("Deny");
        let denies = value.is_map() && !effect.eq_ignore_ascii_case("Allow");
        let mut is_well_formed = allows != denies;
        let mut element = |key, negation| {
            let entries = |key| value.get(key).map(texts).unwrap_or_default();
            let (listed, excepted) = (entries(key), entries(negation));
            is_well_formed &= listed.is_empty() || excepted.is_empty();
            match value.is_map() {
                false => (vec![unreadable(value)], false),
                true if listed.is_empty() && !excepted.is_empty() => (excepted, true),
                true => (listed, false),
            }
        };
        let (actions, is_not_action) = element("Action", "NotAction");
        let (resources, is_not_resource) = element("Resource", "NotResource");
        // A stray key may be a misspelt `Condition`, without which a Deny would seem to hit everything.
        let is_stray = |key: &Text| key.has_symbol() || (denies && !STATEMENT_KEYS.contains(&key.as_str()));
        is_well_formed &= value.is_map() && !value.entries().iter().any(|entry| is_stray(&entry.key));
        Self {
            value: value.clone(),
            unlisted_action: Default::default(),
            action_operands: actions.iter().map(|action| Operand::new(action, false)).collect(),
            resource_operands: resources.iter().map(|resource| Operand::new(resource, takes_variables)).collect(),
            principals: value.get("Principal").map(Trusted::compile).unwrap_or_default(),
            excepted: value.get("NotPrincipal").map(Trusted::compile).unwrap_or_default(),
            conditions: value.get("Condition").map(|it| Condition::compile(it, takes_variables)).unwrap_or_default(),
            allows,
            denies,
            is_well_formed,
            actions,
            is_not_action,
            resources,
            is_not_resource,
        }
    }

    pub fn matches_action(&self, action: &str) -> Truth {
        self.bound_action_holds(action, symbol::occurs_in(action), None)
    }

    pub(super) fn applies(&self, question: &Question<'_>) -> Truth {
        self.action_holds(question)
            .and(|| self.resource_holds(question))
            .and(|| self.principal_holds(question))
            .and(|| Truth::all(self.conditions.iter().map(|condition| condition.holds(question))))
            .and(|| if self.is_well_formed { Truth::True } else { Truth::Unknown })
    }

    pub(super) fn action_holds(&self, question: &Question<'_>) -> Truth {
        self.bound_action_holds(&question.request.action, question.action_has_symbol, Some(question))
    }

    fn bound_action_holds(&self, action: &str, has_symbol: bool, bindings: Option<&Question<'_>>) -> Truth {
        if self.actions.is_empty() {
            return Truth::Unknown;
        }
        let matches = self.action_operands.iter().map(|entry| entry.matches_action(action, has_symbol, bindings));
        Truth::any(matches).negated_if(self.is_not_action)
    }

    pub(super) fn resource_holds(&self, question: &Question<'_>) -> Truth {
        if self.resources.is_empty() {
            // A resource's policy is about the resource that has it, but KMS ignores a statement that names none.
            let request = question.request;
            return if request.principal.is_some() { (!request.is_for_key()).into() } else { Truth::Unknown };
        }
        let matches = self.resource_operands.iter().map(|resource| resource.matches_resource(question));
        Truth::any(matches).negated_if(self.is_not_resource)
    }

    pub(super) fn principal_holds(&self, question: &Question<'_>) -> Truth {
        if question.request.principal.is_some() { self.reach(question).any() } else { Truth::True }
    }

    /// How closely it names the request's caller.
    pub(super) fn reach(&self, question: &Question<'_>) -> Reach {
        let Some(caller) = &question.request.principal else { return Reach::NONE };
        let of =
            |entries: &[Trusted]| entries.iter().fold(Reach::NONE, |reach, it| reach.or(it.reach(caller, question)));
        if !self.principals.is_empty() {
            return of(&self.principals);
        }
        let listed = of(&self.excepted);
        let session = match listed.any() {
            _ if self.excepted.is_empty() => Truth::Unknown,
            Truth::False => Truth::True,
            named if !caller.has_policies() => !named,
            _ if self.denies && question.has_boundary => Truth::True,
            // It depends on the service whether the account, the role and the session must all be listed.
            _ => (!listed.session.min(listed.account)).at_most_unknown(),
        };
        Reach { session, ..Reach::NONE }
    }
}
