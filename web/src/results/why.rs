//! How a finding's request was decided: the request, the closest statement, and the part that failed.

use leptos::prelude::*;
use rolefit_types::{FailedPart, Finding, Location, Request};

use super::{place_link, request_name, requests};
use crate::session::Session;
use crate::widgets::{block, code, label, maybe, prose};

const MAX_EXCERPT_LINES: usize = 30;
const MAX_EXCERPT_CHARS: usize = 3000;
const MAX_LISTED: usize = 100;

pub fn why(session: Session, finding: &Finding) -> AnyView {
    let why = finding.why.as_ref();
    let request = why.and_then(|why| session.report.read().as_ref()?.requests.get(why.request? as usize).cloned());
    let mut steps = Vec::new();
    let mut step = |title: &str, content: Vec<AnyView>| {
        steps.push(block("why-step", vec![label("why-title", title), block("why-body", content)]));
    };
    if let Some(request) = &request {
        step("Request", request_view(request));
    }
    if let Some(why) = why {
        for side in &why.sides {
            let place = maybe(side.statement.as_ref().map(|location| place_link(session, location)));
            step(&side.title, vec![block("pair", vec![label("", side.decision.words()), place])]);
        }
        for part in &why.parts {
            step("Part that failed", failed_part(session, part));
        }
        match &why.statement {
            Some(location) => {
                step("Closest statement", vec![place_link(session, location), excerpt(session, location)])
            }
            None => step("Closest statement", vec![prose("", "No statement comes close.")]),
        }
    }
    if finding.requests.len() > usize::from(request.is_some()) {
        let listed = finding.requests.iter().take(MAX_LISTED);
        step("Not allowed", listed.map(|name| request_name(&name.action, &name.resource, None)).collect());
    }
    if let Some(evidence) = why.and_then(|why| why.evidence.as_deref()) {
        step("Evidence", vec![prose("muted", evidence)]);
    }
    block("why", steps)
}

fn request_view(request: &Request) -> Vec<AnyView> {
    vec![request_name(&request.action, &request.resource, request.feature.as_deref()), requests::context(request)]
}

fn excerpt(session: Session, location: &Location) -> AnyView {
    let call = session.call.read_untracked();
    let text = call.files.iter().find(|file| file.name == location.input).map_or("", |file| file.text.as_str());
    let count = location.end_line.saturating_sub(location.line) as usize + 1;
    let mut lines: Vec<&str> = text.lines().skip((location.line as usize).saturating_sub(1)).take(count).collect();
    // A statement that shares its line with others starts at its column.
    let margin = (location.column as usize).saturating_sub(1);
    let shares_line = lines.first().is_some_and(|line| line.chars().take(margin).any(|c| c == '{' || c == '['));
    if shares_line && let Some(first) = lines.first_mut() {
        *first = between_columns(first, location.column, if count == 1 { location.end_column } else { u32::MAX });
    }
    let indent = lines.first().map_or(0, |line| line.len() - line.trim_start().len());
    let dedent = |line: &&str| line.get(indent.min(line.len() - line.trim_start().len())..).unwrap_or(line).to_owned();
    let shown = lines.iter().take(MAX_EXCERPT_LINES).map(dedent).collect::<Vec<_>>().join("\n");
    let cut = count > MAX_EXCERPT_LINES || shown.chars().count() > MAX_EXCERPT_CHARS;
    let shown: String = shown.chars().take(MAX_EXCERPT_CHARS).chain(cut.then_some('…')).collect();
    view! { <pre>{shown}</pre> }.into_any()
}

/// Columns count UTF-16 units from 1.
fn between_columns(line: &str, from: u32, to: u32) -> &str {
    let offset = |column: u32| {
        let mut units = 0;
        let reached = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units >= column as usize
        });
        reached.map_or(line.len(), |(offset, _)| offset)
    };
    line.get(offset(from)..offset(to)).unwrap_or(line)
}

fn failed_part(session: Session, part: &FailedPart) -> Vec<AnyView> {
    let side = |class: &str, title: &str, values: &[String]| {
        let mut content = vec![label("why-title", title)];
        content.extend(values.iter().take(MAX_LISTED).map(|value| code(value)));
        if values.is_empty() {
            content.push(label("muted", "nothing"));
        }
        block(class, content)
    };
    let sides =
        vec![side("side", "The policy has", &part.policy_has), side("side bad", "The request has", &part.request_has)];
    let place = maybe(part.location.as_ref().map(|location| place_link(session, location)));
    vec![block("pair", vec![code(&part.part), place]), block("sides", sides)]
}
