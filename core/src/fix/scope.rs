//! How wide a grant may be where the inputs do not name what it is for.
//!
//! A region, an account or an id that AWS generates may become `*`. The name of a role, cluster, bucket, queue or secret
//! may not. Nor may the cluster in a tag, or a key, table or the like that the action changes, unless the role's own
//! policies already reach that far.

use std::rc::Rc;

use rolefit_iam::{Arn, Part, Statement, Truth, aws};
use rolefit_model::{Document, Grant, GrantCondition};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;
use rolefit_syntax::text::symbol::{self, Run};

use super::editor::{Editor, Site};
use super::vocabulary::Vocabulary;

/// The services, besides KMS, whose resources hold users' data or run their code, and which a controller may create
/// under any name.
const STATEFUL_SERVICES: &[&str] = &[
    "dynamodb",
    "ecr",
    "ecs",
    "elasticache",
    "es",
    "events",
    "firehose",
    "kafka",
    "kinesis",
    "lambda",
    "rds",
    "sns",
    "states",
];

/// The grants, with a blank to fill in for each that would let the role change or delete every key, table or the like.
pub fn narrowed(grants: &[Grant], policies: &[Rc<Document>]) -> Vec<Grant> {
    let mut grants = grants.to_vec();
    for grant in &mut grants {
        if let Some(every) = every_of_type(&grant.resource)
            && grant.conditions.is_empty()
            && writes_to(every, &grant.request.action)
            && !allows(policies).any(|statement| changes_every(every, statement))
        {
            let blank = symbol::named(if every.service == "kms" { "<keyId>" } else { "<name>" });
            grant.resource = format!("{}{blank}", grant.resource.trim_end_matches('*')).into();
        }
    }
    grants
}

fn allows(policies: &[Rc<Document>]) -> impl Iterator<Item = &Statement> {
    policies.iter().flat_map(|policy| &policy.compiled.statements).filter(|statement| statement.allows)
}

fn writes_to(every: Arn<'_>, action: &str) -> bool {
    aws::action(action).is_some_and(|action| {
        let is_of_type = |shape: aws::Shape| shape.service == every.service && every.resource.starts_with(shape.start);
        // An action such as `kms:CreateAlias` is also checked on the alias, which limits it.
        let is_limited = every.service == "kms" && !action.shapes().all(is_of_type);
        action.is_write && !action.takes_only_star() && action.shapes().any(is_of_type) && !is_limited
    })
}

/// Whether a statement lets the role change every existing resource of a type. To create one reaches no other.
fn changes_every(every: Arn<'_>, statement: &Statement) -> bool {
    let is_as_wide = |it: Arn<'_>| (it.service, it.resource) == (every.service, every.resource);
    !statement.is_not_action
        && !statement.is_not_resource
        && statement.conditions.is_empty()
        && statement.resources.iter().any(|it| *it == "*" || every_of_type(it).is_some_and(is_as_wide))
        && statement.actions.iter().any(|action| !action.contains(":Create") && writes_to(every, action))
}

/// The ARN, if it stands for every KMS key, or for every resource of one type in a stateful service.
pub fn every_of_type(resource: &str) -> Option<Arn<'_>> {
    Arn::parse(resource).filter(|arn| is_stateful(*arn) && arn.resource.splitn(2, ['/', ':']).last() == Some("*"))
}

fn is_stateful(arn: Arn<'_>) -> bool {
    STATEFUL_SERVICES.contains(&arn.service) || (arn.service, arn.resource_type()) == ("kms", "key")
}

/// Whether an ARN stands for every role, cluster, bucket, queue or secret.
pub fn is_every_name(resource: &str) -> bool {
    Arn::parse(resource).filter(|arn| is_named_by_user(*arn)).is_some_and(|arn| {
        let name = arn.resource.split_at(arn.resource_type().len()).1.trim_start_matches(['/', ':']);
        name.starts_with('*') && !name.contains(char::is_alphanumeric) && !symbol::occurs_in(name)
    })
}

/// Whether users name such resources, so that `*` would take in those of other workloads.
fn is_named_by_user(arn: Arn<'_>) -> bool {
    matches!(
        (arn.service, arn.resource_type()),
        ("s3" | "sqs" | "secretsmanager", _)
            | ("iam", "role" | "user" | "group" | "policy")
            | ("eks", "cluster")
            | ("ssm", "parameter")
    )
}

/// Spells grants with what one file has expressions for.
pub struct Speller<'a> {
    vocabulary: Vocabulary<'a>,
    /// CloudFormation has no way to put an expression into a key.
    keys_take_expressions: bool,
}

impl<'a> Speller<'a> {
    pub fn new(editor: &'a Editor<'a>, site: &'a Site<'a>) -> Self {
        Self { vocabulary: editor.vocabulary(site), keys_take_expressions: site.style.sub.is_none() }
    }

    /// Nothing where the file cannot spell a name that scopes the grant. `policies` are the role's.
    pub fn grant(&self, grant: &Grant, policies: &[Rc<Document>]) -> Option<Grant> {
        let mut conditions = Vec::new();
        for condition in &grant.conditions {
            // What differs from call to call, such as a record's name, is limited as the closest statement limits it.
            let varies = condition.operator.starts_with("ForAllValues:")
                && condition.values.iter().any(|value| self.text(value).is_none());
            let condition = if varies { as_in_closest_statement(condition, grant) } else { Some(condition.clone()) };
            if let Some(condition) = condition {
                conditions.push(self.condition(condition, policies)?);
            }
        }
        Some(Grant { resource: self.text(&grant.resource)?, conditions, ..grant.clone() })
    }

    fn condition(&self, condition: GrantCondition, policies: &[Rc<Document>]) -> Option<GrantCondition> {
        let GrantCondition { mut operator, key, values } = condition;
        let Some(values) = values.iter().map(|value| self.text(value)).collect::<Option<Vec<_>>>() else {
            // Any value of the tag takes in other clusters, which is for the policy's author to have chosen.
            let is_chosen = allows(policies).any(|statement| takes_any_value(statement, &key));
            return is_chosen.then(|| GrantCondition { operator: "Null", key, values: vec!["false".into()] });
        };
        if key.has_symbol() && !(self.keys_take_expressions && self.vocabulary.text(&key).is_some()) {
            return None;
        }
        if operator == "StringEquals" && values.iter().any(|value| value.contains('*')) {
            operator = "StringLike";
        }
        Some(GrantCondition { operator, key, values })
    }

    /// The text with `*` for each unknown that the file has no expression for. Nothing where that is a name.
    pub fn text(&self, text: &Text) -> Option<Text> {
        if !text.has_symbol() || self.vocabulary.text(text).is_some() {
            return (!is_every_name(text)).then(|| text.clone());
        }
        // In an ARN, only what follows the account is a name. A key's id stands for one key as a name does.
        let name_start = match Arn::parse(text) {
            Some(arn) if is_named_by_user(arn) || is_stateful(arn) => text.len() - arn.resource.len(),
            Some(_) => text.len(),
            None => 0,
        };
        let mut spelled = String::new();
        let mut at = 0;
        for run in symbol::runs(text) {
            let (Run::Symbol(piece) | Run::Literal(piece)) = run;
            spelled += if matches!(run, Run::Literal(_)) || self.vocabulary.text(piece).is_some() {
                piece
            } else if piece == symbol::partition() || at == "arn:".len() {
                "aws"
            } else if at < name_start || piece == symbol::region() || piece == symbol::account() {
                "*"
            } else {
                return None;
            };
            at += piece.len();
        }
        (!is_every_name(&spelled)).then(|| spelled.replace("**", "*").into())
    }
}

/// The condition with the values that the closest statement accepts. Nothing where that does not test the key.
fn as_in_closest_statement(condition: &GrantCondition, grant: &Grant) -> Option<GrantCondition> {
    let (statement, failures) = grant.closest.as_ref()?;
    let mut operators = statement.get("Condition")?.entries().iter();
    let (operator, accepted) = operators.find_map(|entry| Some((&entry.key, entry.value.get(&condition.key)?)))?;
    let fails = failures.iter().any(|failure| {
        failure.truth == Truth::False && matches!(&failure.part, Part::Condition { key, .. } if *key == condition.key)
    });
    if fails || !operator.starts_with("ForAllValues:String") || operator.contains("Not") {
        return Some(condition.clone());
    }
    let values = accepted.items().iter().filter_map(Value::text).cloned().collect();
    Some(GrantCondition { values, ..condition.clone() })
}

/// Whether a statement allows requests whatever the value of the tag that `key` tests. To set any value on a new
/// resource reaches no other cluster's resources, so a test of the request's tag does not stand for the resource's.
fn takes_any_value(statement: &Statement, key: &Text) -> bool {
    let Some((source, tag)) = key.literal().and_then(|key| key.split_once("Tag/")) else { return false };
    let tests_tag = |other: &str| {
        let Some((other_source, other_tag)) = other.split_once("Tag/") else { return false };
        other_tag == tag && (other_source.ends_with("Resource") || other_source == source)
    };
    [("Null", "false"), ("StringLike", "*")].into_iter().any(|(operator, any)| {
        let tests = statement.value.at(&["Condition", operator]).map(Value::entries).unwrap_or_default();
        let mut values = tests.iter().filter(|test| tests_tag(&test.key)).flat_map(|test| test.value.items());
        values.any(|value| value.as_str() == Some(any))
    })
}
