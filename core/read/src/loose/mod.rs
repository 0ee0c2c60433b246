//! Inputs that no other file refers to: policies and logs.

mod policies;

use rolefit_model::{Gap, GapKind, Inventory, MayGrant, Problem, Scope, ScopeKind};
use rolefit_syntax::text::Span;

use super::log::{self, LoggedDenials};
use super::{Content, File};
use crate::problems;

const LOG_WORDS: &[&str] = &["AccessDenied", "authorized", "\"error", "\"level\"", "Events:", "Conditions:"];
const TEMPLATE_MARKS: &[&str] = &["{{", "%{", "<%", "{%", "%s"];
/// A broken manifest or template in a folder that has none of these says nothing about IAM.
const OUR_WORDS: &[&str] =
    &["aws", "AWS", "eks", "karpenter", "ServiceAccount", "HelmRelease", "argoproj", "kustomize"];

/// Reads what the other readers left of one input, and reports what is wrong with its text.
pub fn read(parts: &[&File<'_>]) -> Option<Scope> {
    let first = parts.first()?;
    let mut inventory = Inventory::default();
    let mut statements = Vec::new();
    let mut denials = LoggedDenials::default();
    let mut is_used = false;
    for part in parts {
        let mut is_read = false;
        for document in part.documents().iter().filter(|_| !part.is_claimed()) {
            is_read |= policies::read(document, part, &mut statements, &mut inventory);
        }
        for name in crate::annotate::service_accounts(&part.command) {
            inventory.annotated_by_scripts.push(name);
            is_read = true;
        }
        // A broken policy may well hold a word such as "error".
        let is_taken = is_read || part.is_claimed() || holds_policy(part) && !part.problems.is_empty();
        let is_log = log::read(part, is_taken, &mut denials, &mut inventory.logs);
        is_used |= is_read || is_log;
        report_problems(part, is_log, &mut inventory);
    }
    denials.finish(&mut inventory);
    policies::add_statements(statements, first, &mut inventory);
    let is_ignored = !is_used && inventory.problems.is_empty() && !parts.iter().any(|part| part.is_claimed());
    inventory.problems.extend(unread_problem(parts, is_ignored));
    let scope = Scope {
        name: first.name.to_owned(),
        path: crate::paths::normalized(first.name),
        kind: ScopeKind::Loose,
        inputs: vec![first.id],
        inventory,
        ..Scope::default()
    };
    (is_used || !scope.inventory.problems.is_empty() || !scope.inventory.gaps.is_empty()).then_some(scope)
}

/// Tells the user of a named input, or a part of one, that no reader took. `is_ignored` says that none took any part.
fn unread_problem(parts: &[&File<'_>], is_ignored: bool) -> Option<Problem> {
    let first = parts.first().filter(|first| !first.is_discovered)?;
    // A command that failed leaves an empty file behind its `>`.
    if is_ignored && first.name.ends_with(".json") && parts.iter().all(|part| part.text.trim().is_empty()) {
        return Some(problems::empty(first.id));
    }
    let is_unread = |part: &File<'_>| match part.content {
        Content::Program => true,
        Content::Other => is_ignored || !part.command.is_empty(),
        _ => is_ignored,
    };
    let mut unread = parts.iter().filter(|part| !part.is_claimed() && is_unread(part));
    unread.find_map(|part| problems::unrecognized_input(&part.text, &part.command))
}

fn holds_policy(part: &File<'_>) -> bool {
    part.text.contains("Statement") && part.text.contains("Effect")
}

fn report_problems(part: &File<'_>, is_log: bool, inventory: &mut Inventory) {
    let Some(first) = part.problems.first() else { return };
    let has_any = |words: &[&str]| words.iter().any(|word| part.text.contains(word));
    let is_applied = holds_policy(part) || has_any(&["AWS::", "apiVersion"]) || part.text.is_empty();
    // Nothing applies a log or an event, so it does not matter that one was cut short.
    let is_report = !is_applied && (is_log && has_any(LOG_WORDS) || has_any(&["\"eventName\""]));
    if is_report || part.is_output.get() && !part.documents().is_empty() {
        return;
    }
    if !part.is_discovered || holds_policy(part) && !has_any(TEMPLATE_MARKS) {
        inventory.problems.extend(part.problems.iter().cloned());
    } else if is_applied && has_any(OUR_WORDS) && !has_any(TEMPLATE_MARKS) || part.text.is_empty() {
        // Unless another file names it, it may be a test's fixture, or the input of a tool that is not known here.
        let is_depended_on = part.is_referred_to.get();
        inventory.problems.extend(part.problems.iter().map(|problem| Problem { is_depended_on, ..problem.clone() }));
    } else {
        return;
    }
    if holds_policy(part) && part.documents().is_empty() {
        inventory.gaps.push(Gap {
            what: format!("the policy in `{}`", part.name),
            kind: GapKind::File,
            instead: "Fix its syntax.".to_owned(),
            span: first.labels.first().map_or(Span::NOWHERE, |label| label.span),
            grants: MayGrant::AnyRole,
            ..Gap::default()
        });
    }
}
