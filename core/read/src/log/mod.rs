//! Logs, Kubernetes events and conditions, and CloudTrail: what was denied, and the text to look for symptoms in.

mod action;
mod events;
mod messages;
mod words;

use rolefit_model::{Inventory, LoggedDenial, role_name};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Kind, Value};

use super::paste::mentions_failure;
use super::{Content, File};

/// A controller retries without end, so a log holds few different denials however long it is.
const MAX_DENIALS: usize = 100;
const MAX_RESOURCES_OF_ACTION: usize = 5;
const DENIAL_CODES: [&str; 4] =
    ["AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthorizationError"];
/// Any other text in a folder that quotes an error is more likely a note than a log.
const LOG_ENDINGS: [&str; 4] = [".log", ".jsonl", ".ndjson", ".out"];

#[derive(Default)]
pub struct LoggedDenials {
    named: Vec<LoggedDenial>,
    unnamed: Option<Span>,
}

impl LoggedDenials {
    fn add(&mut self, denial: LoggedDenial) {
        if denial.action.is_empty() {
            self.unnamed.get_or_insert(denial.span);
            return;
        }
        let role = denial.principal.as_deref().map(role_name);
        let is_alike =
            |other: &&LoggedDenial| other.action == denial.action && other.principal.as_deref().map(role_name) == role;
        let mut alike = self.named.iter().filter(is_alike);
        let is_repeat =
            alike.clone().any(|other| other.resource == denial.resource && other.policy_type == denial.policy_type);
        if !is_repeat && alike.nth(MAX_RESOURCES_OF_ACTION - 1).is_none() && self.named.len() < MAX_DENIALS {
            self.named.push(denial);
        }
    }

    pub fn finish(self, inventory: &mut Inventory) {
        inventory.unnamed_denials.extend(self.unnamed.filter(|_| self.named.is_empty()));
        inventory.denials.extend(self.named);
    }
}

fn is_denial_code(code: &str) -> bool {
    DENIAL_CODES.contains(&code.rsplit(['.', '=']).next().unwrap_or(code))
}

/// Returns whether the part is a log or holds one. `is_used` says that another reader has taken it.
pub fn read(part: &File<'_>, is_used: bool, denials: &mut LoggedDenials, logs: &mut Vec<Text>) -> bool {
    let count = logs.len();
    let mut has_events = false;
    for document in part.documents() {
        has_events |= !is_used && events::read(document, 0, denials);
        for object in document.get("items").unwrap_or(document).items() {
            let is_event = object.text_at(&["kind"]).is_some_and(|kind| kind == "Event");
            if let Some(status) = if is_event { Some(object) } else { object.get("status") } {
                find_messages(status, logs);
            }
        }
    }
    let may_be_log = !part.is_discovered || LOG_ENDINGS.iter().any(|ending| part.name.ends_with(ending));
    let is_rest =
        !is_used && !has_events && logs.len() == count && !matches!(part.content, Content::Hcl | Content::Program);
    if may_be_log && is_rest && (matches!(part.content, Content::Log) || mentions_failure(&part.text)) {
        logs.push(part.text.clone());
    }
    for log in logs.iter().skip(count) {
        let named = denials.named.len();
        messages::read(log, denials);
        if denials.named.len() == named && log.contains("\"errorCode\"") {
            events::read_truncated(log, denials);
        }
    }
    if has_events {
        logs.push(part.text.clone());
    }
    logs.len() > count
}

/// The messages of an object's conditions, which YAML has wrapped and which are whole only once parsed.
fn find_messages(value: &Value, logs: &mut Vec<Text>) {
    match &value.kind {
        Kind::List(items) => items.iter().for_each(|item| find_messages(item, logs)),
        Kind::Map(entries) => entries.iter().for_each(|entry| find_messages(&entry.value, logs)),
        Kind::Text(text) if text.contains(' ') && mentions_failure(text) => logs.push(text.clone()),
        _ => {}
    }
}
