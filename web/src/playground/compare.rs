//! Two copies of a policy, and the requests that they decide differently.

use leptos::prelude::*;
use rolefit_types::{Decision, Difference, Finding, Grant};
use serde::Deserialize;
use wasm_bindgen::JsValue;

use super::{Subject, columns, subject};
use crate::engine::Channel;
use crate::results::{banner, files_in_words, place_link, question, request_name, scroller};
use crate::session::Session;
use crate::widgets::{Button, badge, block, effect, label, live, maybe, nothing, table};
use crate::words::{self, Tone};
use crate::workspace::{Call, File, Side, written};
use crate::{files, host};

const SIDES: [(Side, &str); 2] = [(Side::Before, "Before"), (Side::Files, "After")];

/// The answer of `compareSides` in `web/js/engine/jobs.ts`.
#[derive(Deserialize)]
struct Comparison {
    differences: Vec<Difference>,
    /// A syntax error of each side.
    unreadable: Vec<Option<Finding>>,
    /// What Before grants beyond the controller's needs, and what After does.
    had: Vec<Grant>,
    has: Vec<Grant>,
}

impl Comparison {
    fn is_new(&self, grant: &Grant) -> bool {
        let covers = |old: &str, new: &str| old.strip_suffix('*').map_or(old == new, |start| new.starts_with(start));
        !self.had.iter().any(|old| covers(&old.action, &grant.action) && covers(&old.resource, &grant.resource))
    }
}

pub fn compare(session: Session) -> AnyView {
    let comparison = RwSignal::new(Err::<Comparison, _>(String::new()));
    let channel = Channel::new();
    effect(move || match call(session) {
        Ok(args) => channel.ask("compare", args, move |answer| {
            comparison.set(answer.and_then(host::decode).and_then(readable));
        }),
        Err(reason) => {
            channel.forget();
            comparison.set(Err(reason.into()));
        }
    });
    let head = move || match &*comparison.read() {
        Ok(comparison) => summary(session, comparison),
        Err(reason) => banner(Tone::Neutral, "Nothing to compare yet", std::slice::from_ref(reason)),
    };
    let body = move || {
        comparison.read().as_ref().map_or_else(
            |_| nothing(),
            |found| block("stack", vec![differences(&found.differences), beyond(session, found)]),
        )
    };
    let panes = SIDES.map(|(side, title)| {
        let copy = (side == Side::Before).then(|| live(move || copy_after(session)));
        block(
            "half",
            vec![block("half-title", vec![label("", title), maybe(copy)]), files::file_pane(session, side, title)],
        )
    });
    let mut right = vec![block("verdict", vec![live(head)])];
    right.extend(SIDES.map(|(side, _)| question(session, side)));
    right.push(scroller("Differences", live(body)));
    columns("comparing", panes.into(), block("results", right))
}

/// Before starts empty, so that it holds only what the user has put there.
fn copy_after(session: Session) -> AnyView {
    let workspace = session.workspace.read();
    let copy = move || session.change("the copy", |workspace| workspace.before = workspace.files.clone());
    let is_offered = workspace.before.iter().all(File::is_blank) && !workspace.files.iter().all(File::is_blank);
    maybe(is_offered.then(|| Button::new("link", "Copy After here").on_click(copy)))
}

fn call(session: Session) -> Result<Vec<JsValue>, &'static str> {
    let after = session.call.get();
    let before = written(&session.workspace.read().before);
    if before.is_empty() || after.files.is_empty() {
        return Err("Put a policy on each side.");
    }
    let Subject { controller, .. } =
        subject(session).ok_or("Pick a controller: policies are compared on the requests that it sends.")?;
    Ok(vec![host::encode(&Call { controller: Some(controller), ..after }), host::encode(&before)])
}

fn readable(comparison: Comparison) -> Result<Comparison, String> {
    let fault = SIDES.iter().zip(&comparison.unreadable).find_map(|((_, title), finding)| {
        let finding = finding.as_ref()?;
        let place = finding.locations.first().map(words::place).unwrap_or_default();
        Some(format!("{title}, `{place}`: {}", finding.message))
    });
    fault.map_or(Ok(comparison), Err)
}

fn is_lost(difference: &Difference) -> bool {
    difference.before == Decision::Allow || (difference.after.is_denied() && !difference.before.is_denied())
}

fn summary(session: Session, comparison: &Comparison) -> AnyView {
    let differences = &comparison.differences;
    let name = subject(session).map(|subject| subject.name).unwrap_or_default();
    let lost = differences.iter().filter(|difference| is_lost(difference)).count();
    let gained = differences.iter().filter(|difference| difference.after == Decision::Allow).count();
    let extra = comparison.has.iter().filter(|grant| comparison.is_new(grant)).count();
    let mut counts = format!("{} lost · {gained} gained", words::count(lost, "request"));
    if extra > 0 {
        counts += &format!(" · {} beyond its needs", words::count(extra, "new grant"));
    }
    let workspace = session.workspace.read();
    let [before, after] = SIDES.map(|(side, _)| files_in_words(&written(workspace.side(side))));
    let whose = if workspace.sample.is_some() { "the sample's " } else { "" };
    let basis = format!("Compares {whose}{before} with {after}.");
    let has_open_question = SIDES.iter().any(|(side, _)| !workspace.possible_guardrails(*side).is_empty());
    match (differences.len(), lost) {
        _ if has_open_question => banner(Tone::Caution, "The comparison depends on one answer", &[basis]),
        (_, 0) if extra > 0 => banner(Tone::Caution, &format!("After grants more than {name} needs"), &[counts, basis]),
        (0, _) => {
            let hint = "Both sides decide each of its requests alike.";
            banner(Tone::Neutral, &format!("No difference for {name}"), &[hint.into(), basis])
        }
        (_, 0) => banner(Tone::Good, &format!("{name} loses nothing"), &[counts, basis]),
        _ => banner(Tone::Bad, &format!("{name} loses access"), &[counts, basis]),
    }
}

fn differences(differences: &[Difference]) -> AnyView {
    let decision = |decision| {
        let (tone, text) = words::decision(decision);
        badge(tone, text)
    };
    let (lost, others): (Vec<_>, Vec<_>) = differences.iter().partition(|difference| is_lost(difference));
    let row = |difference: &Difference| {
        let name = request_name(&difference.action, &difference.resource, difference.feature.as_deref());
        vec![decision(difference.before), decision(difference.after), name]
    };
    let rows: Vec<_> = lost.into_iter().chain(others).map(row).collect();
    maybe((!rows.is_empty()).then(|| table("Differences", &["Before", "After", "Request"], rows)))
}

fn beyond(session: Session, comparison: &Comparison) -> AnyView {
    let (new, old): (Vec<_>, Vec<_>) = comparison.has.iter().partition(|grant| comparison.is_new(grant));
    let row = |grant: &Grant| {
        let since = if comparison.is_new(grant) { badge(Tone::Caution, "New") } else { label("muted", "Both") };
        let place = grant.location.as_ref().map(|location| place_link(session, location));
        vec![since, block("request", vec![request_name(&grant.action, &grant.resource, None), maybe(place)])]
    };
    let rows: Vec<_> = new.into_iter().chain(old).map(row).collect();
    maybe(
        (!rows.is_empty()).then(|| table("Beyond its needs", &["Side", "Granted beyond the controller's needs"], rows)),
    )
}
