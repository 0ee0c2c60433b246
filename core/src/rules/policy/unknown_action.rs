use rolefit_iam::aws::{self, ACTIONS, SERVICES};
use rolefit_iam::{Statement, Truth, like};
use rolefit_syntax::Value;

use super::entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::spelling::{nearest, suggest};

pub static RULE: Rule = Rule {
    name: "unknown-action",
    summary: "Finds misspelt actions and service prefixes, and SDK methods that are no IAM action.",
    why: "IAM takes any name without complaint. One that does not exist allows nothing, and in a Deny denies nothing.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "ec2:DescribeSubnet", "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "ec2:DescribeSubnets", "Resource": "*" }
}"#,
    controller: "",
    limits: "Actions are known only for the services that cluster controllers use. A name that resembles no other \
             may be newer than rolefit's data, and gives only a note.",
};

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    let written = entries(&statement.value, "Action").chain(entries(&statement.value, "NotAction"));
    let room = super::MOST_DIAGNOSTICS.saturating_sub(diagnostics.len());
    diagnostics.extend(written.filter_map(|entry| check_entry(entry, statement)).take(room));
}

fn check_entry(entry: &Value, statement: &Statement) -> Option<Diagnostic> {
    let action = entry.text()?.literal().filter(|action| ACTIONS.get(action).is_none())?;
    // `invalid-policy` has the entries that are no action at all.
    let (service, name) = action.split_once(':').filter(|(service, name)| {
        !service.is_empty() && !service.contains(['*', '?', ' ']) && !name.is_empty() && !name.contains(':')
    })?;
    let (message, meant) = if SERVICES.get(service).is_none() {
        let meant = meant_service(service, name).map(|meant| format!("{meant}:{name}"));
        (format!("`{service}` is not a service prefix that rolefit knows, so `{action}` would match nothing."), meant)
    } else if let Some(meant) = aws::action_behind(action) {
        (
            format!("`{action}` is an API call with no IAM action of its name: `{meant}` authorises it."),
            Some(meant.into()),
        )
    } else {
        let prefix = format!("{service}:");
        ACTIONS.names_starting(&prefix).next()?;
        if is_pattern_of_some(action) {
            return None;
        }
        (format!("`{action}` matches no IAM action that rolefit knows."), meant_action(action, &prefix, name))
    };
    let Some(meant) = meant else {
        let help = format!("Check its spelling. It may be newer than rolefit's data, which is from {}.", aws::DATE);
        return Some(RULE.advice(message).at_value(entry, "").help(help));
    };
    if (statement.matches_action(&meant) == Truth::True) != statement.is_not_action {
        return Some(
            RULE.advice(message).at_value(entry, "").help(format!("Remove it: the statement has `{meant}` too.")),
        );
    }
    let diagnostic = suggest(RULE.risk(message).at_value(entry, ""), entry, &meant);
    // The action behind a call authorises other calls too, so this is more than the correction of a typo.
    let is_wider =
        statement.allows && aws::action_behind(action).is_some() && statement.resources.iter().any(|it| *it == "*");
    Some(if is_wider {
        diagnostic.without_fix(&format!("it would allow `{meant}` on every resource"))
    } else {
        diagnostic
    })
}

fn is_pattern_of_some(action: &str) -> bool {
    let Some(wildcard) = action.find(['*', '?']) else { return false };
    let pattern = action.to_ascii_lowercase();
    ACTIONS.names_starting(&action[..wildcard]).any(|known| like(&pattern, &known.to_ascii_lowercase()) == Truth::True)
}

/// The services that have an action of this name.
fn services_with(name: &str) -> impl Iterator<Item = &'static str> {
    SERVICES.names_starting("").filter(move |service| ACTIONS.get(&format!("{service}:{name}")).is_some())
}

fn meant_service(service: &str, name: &str) -> Option<&'static str> {
    aws::prefix_behind(service)
        .or_else(|| nearest(service, &mut services_with(name)))
        .or_else(|| nearest(service, &mut SERVICES.names_starting("")))
}

fn meant_action(action: &str, prefix: &str, name: &str) -> Option<String> {
    if let Some(start) = action.strip_suffix('*') {
        let word_ends =
            |known: &'static str| known.match_indices(|it: char| it.is_ascii_uppercase()).map(|(at, _)| &known[..at]);
        let mut starts = ACTIONS.names_starting(prefix).flat_map(|known| word_ends(known).chain([known]));
        return nearest(start, &mut starts).filter(|meant| meant.len() > prefix.len()).map(|meant| format!("{meant}*"));
    }
    nearest(action, &mut ACTIONS.names_starting(prefix)).map(str::to_owned).or_else(|| {
        let mut services = services_with(name);
        services.next().filter(|_| services.next().is_none()).map(|only| format!("{only}:{name}"))
    })
}
