//! The list of findings. A card keeps its place, and so what is open in it, while the report changes under it.

use leptos::prelude::*;
use rolefit_types::{Finding, Location};

use super::{fix, guide, place_link, why};
use crate::host;
use crate::session::{Session, Showing};
use crate::widgets::{Button, Icon, badge, block, live, maybe, nothing, outside_link, prose};
use crate::words;
use crate::workspace::Side;

const PAGE: usize = 25;

pub fn findings(session: Session) -> AnyView {
    let limit = RwSignal::new(PAGE);
    let shows_notes = RwSignal::new(false);
    // Errors and warnings come first, and beside them the notes are folded away.
    let total = move || {
        session.read_findings(|findings| {
            let faults = findings.partition_point(|finding| !finding.is_note());
            if faults == 0 || shows_notes.get() { findings.len() } else { faults }
        })
    };
    let foot = move || {
        let folded = session.read_findings(<[_]>::len) - total();
        if total() > limit.get() {
            Button::new("plain", &format!("Show more ({} left)", total() - limit.get()))
                .on_click(move || *limit.write() += 4 * PAGE)
        } else if folded > 0 {
            let text = format!("Show {}", words::count(folded, "note"));
            Button::new("plain", &text).icon(Icon::INFO).on_click(move || shows_notes.set(true))
        } else if session.is_empty() {
            guide::what_to_paste()
        } else {
            maybe((total() == 0 && session.report.read().is_some()).then(|| prose("empty", "No findings.")))
        }
    };
    let controller_page = move || {
        let id = session.controller().map(|controller| controller.id).filter(|_| session.report.read().is_some());
        maybe(id.map(|id| {
            let text = format!("What {} needs, release by release", session.controller_name(&id));
            block("guide", vec![outside_link(session.page("controllers", &id), &text)])
        }))
    };
    view! {
        {fix::fix_all(session)}
        <For each=move || 0..total().min(limit.get()) key=|index| *index children=move |index| card(session, index) />
        {live(foot)}
        {live(move || silenced(session))}
        {live(controller_page)}
    }
    .into_any()
}

/// What a comment, the config or the baseline sets aside, each with its reason.
fn silenced(session: Session) -> AnyView {
    let report = session.report.read();
    let Some(all) = report.as_ref().map(|report| &report.silenced).filter(|all| !all.is_empty()) else {
        return nothing();
    };
    let item = |finding: &Finding| {
        let place = finding.locations.first().map(|location| place_link(session, location));
        let reason = finding.reason.as_deref().map(|reason| prose("muted", reason));
        block("", vec![prose("", &finding.message), maybe(reason), maybe(place)])
    };
    let title = words::count(all.len(), "silenced finding");
    let items = block("stack", all.iter().map(item).collect());
    view! { <details class="silenced"><summary>{title}</summary> {items}</details> }.into_any()
}

fn card(session: Session, index: usize) -> AnyView {
    let finding = Memo::new(move |_| session.report.read().as_ref()?.findings.get(index).cloned());
    let explained = RwSignal::new(false);
    let offer = fix::Offer::new(session, index, finding);
    live(move || {
        let finding = finding.read();
        let Some(finding) = finding.as_ref() else { return nothing() };
        let has_why = finding.why.is_some() || !finding.requests.is_empty();
        let why = vec![
            Button::new("disclosure", "Why").discloses(explained),
            maybe(explained.get().then(|| why::why(session, finding))),
        ];
        article(session, finding, vec![maybe(has_why.then(|| block("section", why))), offer.view(finding)])
    })
}

/// A finding's card, with `sections` at its foot.
pub fn article(session: Session, finding: &Finding, sections: Vec<AnyView>) -> AnyView {
    let (tone, severity) = words::severity(finding.severity);
    let head = vec![
        badge(tone, severity),
        outside_link(session.page("rules", &finding.rule), &finding.rule),
        maybe(finding.locations.first().map(|location| place_link(session, location))),
    ];
    let mut parts = vec![
        block("finding-head", head),
        statement(session, finding),
        other_places(session, finding),
        maybe(finding.snippet.as_deref().map(|text| snippet(session, text))),
    ];
    parts.extend(sections);
    view! { <article class=format!("finding {}", tone.class())>{parts}</article> }.into_any()
}

/// The message and its help. A click on them goes to the line, unless it ends the selecting of their text.
fn statement(session: Session, finding: &Finding) -> AnyView {
    let location = finding.locations.first().cloned();
    let clicked = move |_| {
        if let Some(location) = location.clone().filter(|_| !host::has_selection()) {
            session.show(Side::Files, location, Showing::Select);
        }
    };
    let text = vec![prose("message", &finding.message), maybe(finding.help.as_deref().map(|help| prose("help", help)))];
    view! { <div class="statement" on:click=clicked>{text}</div> }.into_any()
}

fn other_places(session: Session, finding: &Finding) -> AnyView {
    let place = |location: &Location| {
        block("other-place", vec![place_link(session, location), prose("", location.label.as_deref().unwrap_or(""))])
    };
    finding.locations.iter().skip(1).take(PAGE).map(place).collect::<Vec<_>>().into_any()
}

fn snippet(session: Session, text: &str) -> AnyView {
    let copied = text.to_owned();
    let copy = Button::symbol(Icon::COPY, "Copy this text").on_click(move || session.copy("the text", &copied));
    view! { <div class="snippet"><pre>{text.to_owned()}</pre> {copy}</div> }.into_any()
}
