//! A fix, shown as a diff before it is applied.

use leptos::prelude::*;
use rolefit_types::Finding;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files_in_words;
use crate::engine::Channel;
use crate::host;
use crate::session::Session;
use crate::widgets::{Button, Icon, block, effect, label, live, maybe, nothing, prose};
use crate::words::{self, Tone};
use crate::workspace::{File, Side};

const MAX_DIFF_LINES: usize = 400;

/// An item of the answer of `web/js/engine/preview.ts`.
#[derive(Deserialize)]
struct Change {
    input: String,
    text: String,
    lines: Vec<String>,
}

/// What the page needs of `Mended`.
#[derive(Deserialize)]
struct Mended {
    inputs: Vec<File>,
    fixed: Vec<IgnoredAny>,
}

#[derive(Clone, Copy)]
pub struct Offer {
    session: Session,
    changes: RwSignal<Vec<Change>>,
    /// The changes are to the files as they are now. Older ones stay on show, so that nothing flickers.
    fresh: RwSignal<bool>,
    open: RwSignal<bool>,
}

impl Offer {
    pub fn new(session: Session, index: usize, finding: Memo<Option<Finding>>) -> Self {
        let is_fault = finding.read_untracked().as_ref().is_some_and(|finding| !finding.is_note());
        let open = RwSignal::new(index == 0 && is_fault);
        let offer = Self { session, changes: RwSignal::default(), fresh: RwSignal::new(false), open };
        let channel = Channel::new();
        effect(move || {
            session.call.track();
            offer.fresh.set(false);
            channel.forget();
            if session.busy.get() {
                return;
            }
            let finding = finding.read();
            let Some((finding, fix)) = finding.as_ref().and_then(|finding| Some((finding, finding.fix.as_ref()?)))
            else {
                return offer.changes.set(Vec::new());
            };
            let call = session.call.read();
            let is_edited = |file: &&File| fix.edits.iter().any(|edit| edit.input == file.name);
            let files: Vec<_> = call.files.iter().filter(is_edited).collect();
            channel.ask("preview", vec![host::encode(&files), host::encode(finding)], move |answer| {
                offer.changes.set(answer.and_then(host::decode).unwrap_or_default());
                offer.fresh.set(true);
            });
        });
        offer
    }

    pub fn view(self, finding: &Finding) -> AnyView {
        let changes = self.changes.read();
        let Some(fix) = &finding.fix else { return nothing() };
        let title = fix.title.clone();
        let apply = Button::new("primary", "Apply fix")
            .icon(Icon::FIX)
            .disabled(!self.fresh.get() || changes.is_empty())
            .on_click(move || self.apply(&title));
        let head = vec![Button::new("disclosure", "Fix").discloses(self.open), prose("", &fix.title), apply];
        let mut parts = vec![block("fix-head", head)];
        if self.open.get() {
            parts.extend(changes.iter().map(diff));
            if !fix.allows.is_empty() {
                parts.push(prose("allows", &format!("Newly allowed: {}", fix.allows.join("; "))));
            }
        }
        block("section", parts)
    }

    fn apply(self, title: &str) {
        let changed = self.changes.read().iter().map(|change| File::new(&change.input, &change.text)).collect();
        apply(self.session, &format!("Applied: {}.", title.trim_end_matches('.')), changed);
    }
}

/// The button that was pressed goes away with its finding, so the focus moves to "Undo".
fn apply(session: Session, message: &str, fixed: Vec<File>) {
    let mut changed = Vec::new();
    session.change("the fix", |workspace| {
        for file in fixed {
            match workspace.file_mut(Side::Files, &file.name) {
                Some(known) if known.text == file.text => continue,
                Some(known) => known.text = file.text.clone(),
                None => workspace.files.push(file.clone()),
            }
            changed.push(file);
        }
    });
    session.tell(Tone::Good, format!("{message} Changed {}.", files_in_words(&changed)));
    session.focus(".undo");
}

fn diff(change: &Change) -> AnyView {
    let line = |line: &String| {
        let (sign, text) = line.split_at_checked(1).unwrap_or(("", ""));
        match sign {
            "+" => view! { <ins>{text.to_owned()}</ins> }.into_any(),
            "-" => view! { <del>{text.to_owned()}</del> }.into_any(),
            "@" => label("hunk", &format!("{}:{text}", change.input)),
            _ => label("same", text),
        }
    };
    let mut lines: Vec<_> = change.lines.iter().take(MAX_DIFF_LINES).map(line).collect();
    if change.lines.len() > MAX_DIFF_LINES {
        lines.push(label("hunk", "and more"));
    }
    block("diff", lines)
}

/// Offered where several errors and warnings have fixes.
pub fn fix_all(session: Session) -> AnyView {
    let channel = Channel::new();
    // An answer about older files must not overwrite newer ones.
    effect(move || {
        session.call.track();
        channel.forget();
    });
    let apply_all = move || {
        channel.ask("mend", vec![session.raw_call.get_value()], move |answer| {
            match answer.and_then(host::decode::<Mended>) {
                Ok(Mended { fixed, .. }) if fixed.is_empty() => {
                    session.tell(Tone::Caution, "None of the fixes worked.")
                }
                Ok(Mended { inputs, fixed }) => {
                    apply(session, &format!("Fixed {}.", words::count(fixed.len(), "finding")), inputs);
                }
                Err(reason) => session.tell(Tone::Bad, reason),
            }
        });
    };
    live(move || {
        let report = session.report.read();
        let findings = report.iter().flat_map(|report| &report.findings);
        let fixable = findings.filter(|finding| finding.fix.is_some() && !finding.is_note()).count();
        maybe((fixable > 1).then(|| {
            let button = Button::new("plain", "Apply all").icon(Icon::FIX).on_click(apply_all);
            block("fix-all", vec![label("muted", &format!("{fixable} findings have fixes.")), button])
        }))
    })
}
