//! Every request that the release sends, with its decision.

use leptos::prelude::*;
use rolefit_types::{ContextValue, Decision, Report, Request, Target};

use crate::session::Session;
use crate::widgets::{Button, Field, badge, block, code, label, live, maybe, nothing, prose, switcher, table};
use crate::words::{self, Tone};

const PAGE: usize = 300;

type Test = fn(&Request) -> bool;

/// Each request is in one group, and the groups are listed in this order.
const GROUPS: [(&str, Test); 4] = [
    ("Denied", |request| request.sent && request.decision.is_denied()),
    ("Unknown", |request| request.sent && request.decision == Decision::Unknown),
    ("Allowed", |request| request.sent && request.decision == Decision::Allow),
    ("Not sent", |request| !request.sent),
];

pub fn of_target<'a>(report: &'a Report, target: &'a Option<Target>) -> impl Iterator<Item = &'a Request> {
    report.requests.iter().filter(move |request| target.as_ref().is_some_and(|target| target.id == request.target))
}

pub fn requests(session: Session) -> AnyView {
    let query = RwSignal::new(String::new());
    let group = RwSignal::new(None::<usize>);
    let limit = RwSignal::new(PAGE);
    live(move || {
        let report = session.report.read();
        let target = session.target.read();
        let text = query.get();
        let all: Vec<_> = report.iter().flat_map(|report| of_target(report, &target)).collect();
        if all.is_empty() {
            return prose("empty", "No requests. Pick a controller and a release to see what it asks of AWS.");
        }
        let found: Vec<_> = all.into_iter().filter(|request| words::matches(&text, &searchable(request))).collect();
        let choice = |index: Option<usize>, title: &str, count: usize| {
            let count = Some(label("count", &count.to_string()));
            Button::new("", title).extra(count).pressed(index == group.get()).on_click(move || group.set(index))
        };
        let mut choices = vec![choice(None, "All", found.len())];
        let mut shown = Vec::new();
        for (index, (title, test)) in GROUPS.iter().enumerate() {
            let members: Vec<&Request> = found.iter().copied().filter(|request| test(request)).collect();
            choices.push(choice(Some(index), title, members.len()));
            if group.get().is_none_or(|group| group == index) {
                shown.extend(members);
            }
        }
        let search = Field { name: "Filter requests", value: &text, placeholder: "Filter by action, resource or tag" }
            .on_input(move |text| query.set(text));
        let rows = shown.iter().take(limit.get()).map(|request| row(request)).collect();
        let more = Button::new("plain", "Show more").on_click(move || *limit.write() += PAGE);
        block(
            "stack",
            vec![
                block("filters", vec![search, switcher("segments small", "Show", choices)]),
                match shown.len() {
                    0 => prose("empty", "No request matches."),
                    _ => table("Requests", &["Decision", "Request"], rows),
                },
                maybe((shown.len() > limit.get()).then_some(more)),
            ],
        )
    })
}

fn values_of(value: &ContextValue) -> String {
    match value {
        ContextValue::One(value) => value.clone(),
        ContextValue::Many(values) => values.join(", "),
    }
}

fn searchable(request: &Request) -> String {
    let mut text = format!("{} {} {}", request.action, request.resource, request.feature.as_deref().unwrap_or(""));
    for (key, value) in &request.context {
        text += &format!(" {key} {}", values_of(value));
    }
    text
}

fn row(request: &Request) -> Vec<AnyView> {
    let (tone, decision) = words::decision(request.decision);
    let feature =
        request.feature.as_ref().map(|feature| if request.sent { feature.clone() } else { format!("{feature}: off") });
    vec![
        badge(if request.sent { tone } else { Tone::Neutral }, decision),
        block("request", vec![request_name(&request.action, &request.resource, feature.as_deref()), context(request)]),
    ]
}

pub fn request_name(action: &str, resource: &str, feature: Option<&str>) -> AnyView {
    let feature = maybe(feature.map(|feature| label("tag", feature)));
    block("request-name", vec![label("action", action), feature, label("resource", resource)])
}

/// The request's context keys, folded away.
pub fn context(request: &Request) -> AnyView {
    if request.context.is_empty() {
        return nothing();
    }
    let pair = |(key, value): (&String, _)| block("pair", vec![label("key", key), code(&values_of(value))]);
    let pairs: Vec<_> = request.context.iter().map(pair).collect();
    view! { <details><summary>{words::count(pairs.len(), "context key")}</summary> {pairs}</details> }.into_any()
}
