//! Which grants need only a longer list in the statement that came closest.

use rolefit_iam::{Arn, Failure, Part, Truth, like};
use rolefit_model::Grant;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::scope::{every_of_type, is_every_name};
use super::statements::add_missing;
use crate::rules::wording::{distinct, quoted};

/// The operators that accept more for each value that is added to their list.
const LIST_OPERATORS: [&str; 3] = ["StringEquals", "ForAllValues:StringEquals", "ForAllValues:StringLike"];

/// New items for one list of a statement.
pub struct Extension<'g> {
    pub statement: &'g Value,
    pub list: &'g Value,
    pub items: Vec<Text>,
    pub grants: Vec<&'g Grant>,
    part: &'g Part,
}

/// The extensions, one for each list, and the grants that need a statement of their own.
pub fn plan(grants: &[Grant]) -> (Vec<Extension<'_>>, Vec<&Grant>) {
    let mut extensions: Vec<Extension<'_>> = Vec::new();
    let mut rest = Vec::new();
    for grant in grants {
        let Some(new) = Extension::new(grant, grants) else {
            rest.push(grant);
            continue;
        };
        match extensions.iter_mut().find(|known| known.list.span == new.list.span) {
            Some(known) => {
                add_missing(&mut known.items, new.items);
                known.grants.push(grant);
            }
            None => extensions.push(new),
        }
    }
    (extensions, rest)
}

impl<'g> Extension<'g> {
    /// What to add to the closest statement, if it then allows nothing that `all` do not ask for.
    fn new(grant: &'g Grant, all: &[Grant]) -> Option<Self> {
        let (statement, failures) = grant.closest.as_ref()?;
        let [Failure { part, truth: Truth::False, request_has, .. }] = &failures[..] else { return None };
        let (actions, resources) = (statement.get("Action")?, statement.get("Resource")?);
        let asks_each_action = |is_alike: &dyn Fn(&Grant) -> bool| {
            let is_asked = |action| all.iter().any(|other| action == Some(&other.request.action) && is_alike(other));
            actions.items().iter().map(Value::text).all(is_asked)
        };
        let (list, items) = match part {
            Part::Action if can_take_action(statement, grant, all) => (actions, vec![grant.request.action.clone()]),
            Part::Resource if asks_each_action(&|other| other.resource == grant.resource) => {
                (resources, vec![like_its_siblings(&grant.resource, resources.items())])
            }
            Part::Condition { operator, key }
                if LIST_OPERATORS.contains(&operator.as_str())
                    && is_constant(grant, key, request_has)
                    && asks_each_action(&|_| true) =>
            {
                (statement.at(&["Condition", operator, key])?, request_has.clone())
            }
            _ => return None,
        };
        Some(Self { statement, list, items, grants: vec![grant], part })
    }

    /// What the role may newly do, once `items` are written.
    pub fn describe(&self, items: &[Value]) -> String {
        let actions = quoted(self.grants.iter().map(|grant| grant.request.action.as_str()));
        let added = quoted(items.iter().filter_map(Value::as_str));
        let resources = quoted(self.statement.items_at(&["Resource"]).iter().filter_map(Value::as_str));
        let rest = if self.statement.get("Condition").is_some() { ", under the statement's conditions" } else { "" };
        match self.part {
            Part::Condition { key, .. } => format!("{actions} on {resources}, where `{key}` is {added}{rest}"),
            Part::Resource => format!("{actions} on {added}{rest}"),
            _ => format!("{actions} on {resources}{rest}"),
        }
    }
}

/// Whether the grant's action is needed on each of the statement's resources, and stays as scoped as the grant is.
fn can_take_action(statement: &Value, grant: &Grant, all: &[Grant]) -> bool {
    let has_condition = statement.get("Condition").is_some();
    let is_needed = |resource: &Text| {
        let is_wide = *resource == "*" || (every_of_type(resource).is_some() && !has_condition);
        let mut same_action = all.iter().filter(|other| other.request.action == grant.request.action);
        !is_every_name(resource)
            && same_action.any(|other| {
                let is_as_wide =
                    other.resource == "*" || (*resource != "*" && every_of_type(&other.resource).is_some());
                (!is_wide || is_as_wide) && like(resource, &other.request.resource) != Truth::False
            })
    };
    (has_condition || grant.conditions.is_empty())
        && statement.items_at(&["Resource"]).iter().all(|resource| resource.text().is_some_and(is_needed))
}

/// Whether every such request has these values for a condition key. A tag's value may be the user's choice.
fn is_constant(grant: &Grant, key: &Text, values: &[Text]) -> bool {
    let is_tested = || grant.conditions.iter().any(|condition| condition.key == *key && condition.values == values);
    !values.is_empty() && (*key == "aws:TagKeys" || (!key.contains("Tag/") && is_tested()))
}

/// The ARN with `*` for its region or its account, where the statement's other ARNs all have that.
fn like_its_siblings(resource: &Text, siblings: &[Value]) -> Text {
    let Some(arn) = Arn::parse(resource) else { return resource.clone() };
    let field = |pick: fn(Arn<'_>) -> &str| {
        let theirs = siblings.iter().filter_map(|sibling| Arn::parse(sibling.text()?)).map(pick);
        let all_have_wildcard = distinct(theirs.filter(|field| !field.is_empty())) == ["*"];
        if all_have_wildcard && !pick(arn).is_empty() { "*" } else { pick(arn) }
    };
    let (region, account) = (field(|arn| arn.region), field(|arn| arn.account));
    format!("arn:{}:{}:{region}:{account}:{}", arn.partition, arn.service, arn.resource).into()
}
