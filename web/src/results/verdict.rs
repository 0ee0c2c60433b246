//! The answer in a sentence, and what it rests on.

use std::collections::BTreeSet;

use leptos::prelude::*;
use rolefit_types::{Decision, Origin, Report, Severity, Status, Target, Verdict};

use super::{question, requests};
use crate::engine::Channel;
use crate::session::Session;
use crate::target::value_titles;
use crate::widgets::{Button, Icon, block, code, label, live, maybe, nothing, prose, switcher};
use crate::words::{self, Tone};
use crate::workspace::{File, SHARED_VALUES, Side, accepted};

const MAX_FILES_NAMED: usize = 4;

/// Screen readers announce it when it changes.
pub fn banner(tone: Tone, headline: &str, details: &[String]) -> AnyView {
    let details: Vec<_> = details.iter().filter(|text| !text.is_empty()).map(|text| prose("", text)).collect();
    view! {
        <div class=format!("banner {}", tone.class()) role="status">
            {tone.icon().view()}
            <div><h2>{headline.to_owned()}</h2> {details}</div>
        </div>
    }
    .into_any()
}

pub fn verdict(session: Session, show_settings: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let channel = Channel::new();
    let copy_markdown = move || {
        channel.ask("markdown", vec![session.raw_call.get_value()], move |answer| match answer {
            Ok(markdown) => session.copy("the report as Markdown", &markdown.as_string().unwrap_or_default()),
            Err(reason) => session.tell(Tone::Bad, reason),
        });
    };
    let head = move || {
        let copy = Button::symbol(Icon::COPY, "Copy the report as Markdown")
            .disabled(session.report.read().is_none())
            .on_click(copy_markdown);
        block(if session.busy.get() { "verdict busy" } else { "verdict" }, vec![summary(session), copy])
    };
    let facts = move || facts(session, show_settings);
    let parts = vec![
        live(head),
        live(move || maybe(session.failure.read().is_some().then(|| recovery_buttons(session)))),
        question(session, Side::Files),
        live(move || target_switcher(session)),
        live(facts),
    ];
    block("verdict-area", parts)
}

fn recovery_buttons(session: Session) -> AnyView {
    let reset = move || {
        session.change("the reset", |workspace| {
            workspace.pick(None, None);
            workspace.values.clear();
            workspace.settings.clear();
        });
    };
    let retry = Button::new("plain", "Try again").on_click(move || session.retry.notify());
    block("question", vec![retry, Button::new("plain", "Reset the controller and settings").on_click(reset)])
}

/// "`a.json` and `b.json` (boundary)", or for many, their number and their folders.
pub fn files_in_words(files: &[File]) -> String {
    if files.len() > MAX_FILES_NAMED {
        let tops = files.iter().filter_map(|file| file.name.split_inclusive('/').next());
        let tops: Vec<_> = BTreeSet::from_iter(tops).into_iter().map(|top| format!("`{top}`")).collect();
        let count = words::count(files.len(), "file");
        return if tops.len() > MAX_FILES_NAMED { count } else { format!("{count} from {}", words::list(&tops)) };
    }
    let name = |file: &File| match file.used_as {
        Some(used_as) => format!("`{}` ({})", file.name, words::policy_use(used_as)),
        None => format!("`{}`", file.name),
    };
    words::list(&files.iter().map(name).collect::<Vec<_>>())
}

/// Which files the verdict rests on, and which of the user's values it does not.
fn basis(session: Session) -> String {
    let files = files_in_words(&session.call.read().files);
    let mut text = if session.shows_sample() {
        format!("Based on the sample, not on your files: {files}.")
    } else {
        format!("Based on {files}.")
    };
    let unread = session.workspace.read().unread;
    if unread > 0 {
        text += &format!(" It leaves out {} that could not be read or did not fit.", words::count(unread, "file"));
    }
    for (id, title) in SHARED_VALUES {
        if let Some(Err(form)) = session.workspace.read().values.get(id).map(|typed| accepted(id, typed)) {
            text += &format!(" The {title} in Settings is not used. {form}");
        }
    }
    text
}

fn summary(session: Session) -> AnyView {
    if let Some(failure) = session.failure.get() {
        return banner(Tone::Bad, "Could not check", &[failure]);
    }
    let report = session.report.read();
    let Some(report) = report.as_ref() else { return banner(Tone::Neutral, "Checking…", &[]) };
    if session.is_empty() {
        return banner(
            Tone::Neutral,
            "Nothing to check yet",
            &["Paste or drop any of these, alone or together.".into()],
        );
    }
    let target = session.target.read();
    let mut counts = words::finding_counts(&report.findings);
    if !report.silenced.is_empty() {
        counts.push(format!("{} silenced", report.silenced.len()));
    }
    let sent: Vec<_> = requests::of_target(report, &target).filter(|request| request.sent).collect();
    let allowed = sent.iter().filter(|request| request.decision == Decision::Allow).count();
    // The other counts are of the whole report, and the requests of one target.
    if report.targets.len() == 1
        && !session.call.read().is_provisional
        && sent.iter().any(|request| request.decision != Decision::Unknown)
    {
        counts.push(format!("{allowed} of {} allowed", words::count(sent.len(), "request")));
    }
    let missing = target.as_ref().and_then(|target| {
        Some(format!("{} was not fully checked. {}", name_of(session, target), target.missing.as_ref()?))
    });
    let (tone, headline) = headline(session, report);
    banner(tone, &headline, &[counts.join(" · "), missing.unwrap_or_default(), basis(session)])
}

fn name_of(session: Session, target: &Target) -> String {
    session.release_name(&target.controller, target.release.as_deref())
}

fn headline(session: Session, report: &Report) -> (Tone, String) {
    let subject = match report.targets.as_slice() {
        [target] => Some(name_of(session, target)),
        _ => None,
    };
    // The findings decide first, so that the headline never contradicts one.
    let gravest = report.findings.iter().map(|finding| finding.severity).min().filter(|it| *it != Severity::Info);
    let is_about_target = report.findings.iter().any(|it| Some(it.severity) == gravest && it.target.is_some());
    let whole = |target: &Target| target.status == Status::Checked && target.release.is_some();
    match (gravest, report.verdict, subject) {
        (Some(Severity::Error), _, Some(subject)) if is_about_target => {
            (Tone::Bad, format!("{subject} fails with this set-up"))
        }
        (Some(Severity::Error), ..) => (Tone::Bad, "This set-up has errors".into()),
        (Some(_), _, Some(subject)) if is_about_target => (Tone::Caution, format!("{subject} may not work fully")),
        (Some(_), ..) => (Tone::Caution, "This set-up has warnings".into()),
        _ if session.workspace.read().unread > 0 => (Tone::Caution, "Not every file could be read".into()),
        _ if session.call.read().is_provisional => (Tone::Caution, "The verdict depends on one answer".into()),
        (None, Verdict::Pass, Some(subject)) if report.targets.iter().all(whole) => {
            (Tone::Good, format!("{subject} works with this set-up"))
        }
        (None, Verdict::Pass, _) => (Tone::Good, "No problems in what could be checked".into()),
        (None, Verdict::Unchecked, _) if report.targets.is_empty() && report.identities.is_empty() => {
            (Tone::Neutral, "Found nothing to check".into())
        }
        (None, ..) => (Tone::Neutral, "No problems found, but not everything was verified".into()),
    }
}

fn target_switcher(session: Session) -> AnyView {
    let report = session.report.read();
    let Some(report) = report.as_ref().filter(|report| report.targets.len() > 1) else { return nothing() };
    let current = session.target.read();
    let button = |(index, target): (usize, &Target)| {
        let gravest = report.findings.iter().find(|finding| finding.is_for(target));
        let tone = match gravest.map(|finding| words::severity(finding.severity).0) {
            Some(tone) if tone != Tone::Neutral => tone,
            _ if target.status == Status::Checked && !session.call.read().is_provisional => Tone::Good,
            _ => Tone::Neutral,
        };
        Button::new(tone.class(), &name_of(session, target))
            .icon(tone.icon())
            .extra(Some(target.scope.iter().chain(&target.role).map(|name| code(name)).collect::<Vec<_>>().into_any()))
            .pressed(current.as_ref().is_some_and(|current| current.id == target.id))
            .on_click(move || session.target_index.set(index))
    };
    switcher("runs targets", "Controllers in these files", report.targets.iter().enumerate().map(button).collect())
}

/// Assumed values can make a verdict wrong, so they stand right under it.
fn facts(session: Session, show_settings: impl Fn() + Send + 'static) -> AnyView {
    let target = session.target.read();
    let controller = session.controller();
    let mut assumed = Vec::new();
    for (id, title) in value_titles(controller.as_ref()) {
        let value = target.as_ref().and_then(|target| target.values.get(id));
        if let Some(value) = value.filter(|value| value.origin == Origin::Assumed) {
            assumed.push(block("fact", vec![label("", title), code(&value.value)]));
        }
    }
    maybe((!assumed.is_empty()).then(|| {
        let correct = Button::new("link", "Review").hint("Review the assumed values").on_click(show_settings);
        block("facts", vec![label("", "Assumed:"), block("fact-list", assumed), correct])
    }))
}
