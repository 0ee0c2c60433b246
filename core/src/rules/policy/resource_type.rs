use rolefit_iam::aws::{self, Action, Shape};
use rolefit_iam::{Arn, Policy, Statement, Truth};
use rolefit_syntax::Value;

use super::{arn_shape, entries};
use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "resource-type",
    summary: "Finds an action that is allowed only on types of resource that it never takes.",
    why: "The statement looks like a narrow grant, and grants nothing.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::logs" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "s3:GetObject",
    "Resource": "arn:aws:s3:::logs/*"
  }
}"#,
    controller: "",
    limits: "Actions with a wildcard are passed over, as are those that another statement of the policy serves. Some \
             services take ARNs that AWS's reference does not list, and are passed over too.",
};

/// Past this many, a policy's other statements are not searched.
const MOST_STATEMENTS: usize = 200;
const MOST_NAMED: usize = 4;
/// Actions that are authorised on `*` itself. Others with no listed resource, such as `iam:ListRoles`, may send an ARN.
const SEND_A_STAR: [&str; 4] =
    ["ec2:Describe", "autoscaling:Describe", "elasticloadbalancing:Describe", "secretsmanager:BatchGet"];
/// Services for which AWS's own policies often name other types than its reference does.
const LOOSELY_TYPED: [&str; 2] = ["waf", "ssm:"];

pub fn check(statement: &Statement, policy: &Policy, diagnostics: &mut Vec<Diagnostic>) {
    if !statement.allows || statement.resources.iter().any(|resource| *resource == "*") {
        return;
    }
    let is_served = |action: Action| {
        let mut others = policy.statements.iter().take(MOST_STATEMENTS).filter(|other| other.allows);
        may_serve(statement, action)
            || others.any(|other| other.matches_action(action.name) != Truth::False && may_serve(other, action))
    };
    let written = entries(&statement.value, "Action").take(MOST_STATEMENTS);
    let known = written.filter_map(|entry| Some((entry, aws::action(entry.as_str()?)?)));
    let (unscoped, mistyped): (Vec<_>, Vec<_>) = known
        .filter(|(_, action)| is_as_listed(statement, *action) && !is_served(*action))
        .partition(|(_, action)| action.takes_only_star());
    diagnostics.extend([unscoped, mistyped].iter().filter_map(|unserved| report(statement, unserved)));
}

/// Whether any of the statement's resources may be of a type that the action takes.
fn may_serve(statement: &Statement, action: Action) -> bool {
    let fits = |resource: &str| {
        let Some(arn) = Arn::parse(resource) else { return true };
        let is_all_wildcards = arn.resource == "*" && action.name.split(':').next() == Some(arn.service);
        // `arn-shape` has the types that are misspelt.
        is_all_wildcards || action.shapes().any(|shape| shape.may_fit(&arn)) || arn_shape::meant_type(&arn).is_some()
    };
    statement.is_not_resource
        || statement.resources.is_empty()
        || statement.resources.iter().any(|resource| fits(resource))
}

/// Whether AWS's list of what the action takes can be relied on.
fn is_as_listed(statement: &Statement, action: Action) -> bool {
    let starts = |start: &&str| action.name.starts_with(start);
    let is_of_its_service = |arn: Arn<'_>| action.name.split(':').next() == Some(arn.service);
    if action.takes_only_star() {
        SEND_A_STAR.iter().any(starts)
            || !statement.resources.iter().any(|it| Arn::parse(it).is_some_and(is_of_its_service))
    } else {
        !LOOSELY_TYPED.iter().any(starts)
    }
}

fn report(statement: &Statement, unserved: &[(&Value, Action)]) -> Option<Diagnostic> {
    let &(entry, action) = unserved.first()?;
    let mut diagnostic = if action.takes_only_star() {
        RULE.risk(format!(
            "{} not support resource-level permissions, so a statement that names ARNs does not allow {}.",
            actions_with_verb(unserved, "does", "do"),
            pronoun(unserved)
        ))
        .help(format!("Allow {} in a statement whose `Resource` is `*`.", pronoun(unserved)))
    } else {
        let mut examples: Vec<_> = action.shapes().map(example).collect();
        let more = if examples.len() > MOST_NAMED { " and others" } else { "" };
        examples.truncate(MOST_NAMED);
        RULE.risk(format!(
            "{} to none of this statement's types of resource, so the statement does not allow {}.",
            actions_with_verb(unserved, "applies", "apply"),
            pronoun(unserved)
        ))
        .help(format!("Allow `{}` on a resource such as `{}`{more}.", action.name, examples.join("` or `")))
    }
    .at_value(entry, "");
    for (entry, _) in unserved.iter().take(MOST_NAMED) {
        diagnostic = diagnostic.at(entry.span, "");
    }
    Some(diagnostic.at(statement.value.get("Resource")?.span, "the statement's resources"))
}

fn actions_with_verb(unserved: &[(&Value, Action)], singular: &str, plural: &str) -> String {
    let names: Vec<_> = unserved.iter().map(|(_, action)| format!("`{}`", action.name)).collect();
    match &names[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last} {plural}", rest.join(", ")),
        _ => format!("{} {singular}", names.concat()),
    }
}

fn pronoun(unserved: &[(&Value, Action)]) -> &'static str {
    if unserved.len() == 1 { "it" } else { "them" }
}

fn example(shape: Shape) -> String {
    let field = |is_filled| if is_filled { "*" } else { "" };
    let resource = match (shape.service, shape.start) {
        (_, "/") => "BUCKET/*".into(),
        ("s3", "") => "BUCKET".into(),
        (_, start) if start.is_empty() || start.ends_with(['/', ':']) => format!("{start}*"),
        (_, whole) => whole.into(),
    };
    format!("arn:aws:{}:{}:{}:{resource}", shape.service, field(shape.has_region), field(shape.has_account))
}
