//! The controller's releases as a row of bars, coloured and shaped by their verdicts.
//!
//! A bar stands for the releases of one minor line that have the same verdict, so that each is wide enough to hit.

use std::ops::Range;
use std::time::Duration;

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use rolefit_types::{ReleaseCounts, Severity, Status};

use crate::engine::Channel;
use crate::host;
use crate::session::Session;
use crate::widgets::{Button, Icon, block, effect, label, live, nothing};
use crate::words::{self, Tone};
use crate::workspace::Call;

/// The matrix is a check for each release, so it waits for a pause in typing.
const PAUSE: Duration = Duration::from_millis(150);
const PAGE: usize = 10;

#[derive(Clone, PartialEq)]
struct Cell {
    release: String,
    /// Errors and warnings, where there was something to check.
    counts: Option<(u32, u32)>,
}

impl Cell {
    fn verdict(&self) -> (Tone, String) {
        match self.counts {
            None => (Tone::Neutral, "not checked".into()),
            Some((0, 0)) => (Tone::Good, "no errors".into()),
            Some((0, warnings)) => (Tone::Caution, words::count(warnings as usize, "warning")),
            Some((errors, _)) => (Tone::Bad, words::count(errors as usize, "error")),
        }
    }

    /// The release without its patch number.
    fn line(&self) -> &str {
        self.release.rsplit_once('.').map_or("", |(line, _)| line)
    }

    fn errors(&self) -> u32 {
        self.counts.map_or(0, |(errors, _)| errors)
    }

    fn describe(&self) -> String {
        format!("{}: {}", self.release, self.verdict().1)
    }
}

/// Whether the release at `index` has more errors than the one before it.
fn breaks(cells: &[Cell], index: usize) -> bool {
    let pair = index.checked_sub(1).and_then(|previous| cells.get(previous..=index));
    matches!(pair, Some([previous, cell]) if previous.counts.is_some() && previous.errors() < cell.errors())
}

#[derive(Clone, Copy)]
struct Strip {
    session: Session,
    cells: Memo<Vec<Cell>>,
    current: Memo<Option<usize>>,
}

pub fn release_strip(session: Session) -> AnyView {
    let (matrix, is_fresh) = live_matrix(session);
    let cells = Memo::new(move |_| {
        let releases = session.controller().map(|controller| controller.releases).unwrap_or_default();
        let matrix = matrix.read();
        let chosen = reported_counts(session);
        let is_provisional = session.call.read().is_provisional;
        let cell = |(index, release): (usize, String)| {
            let known = chosen.iter().chain(matrix.get(index)).find(|counts| counts.release == release);
            let counts = known.map(|counts| (counts.errors, counts.warnings));
            Cell { counts: counts.filter(|counts| !is_provisional || *counts != (0, 0)), release }
        };
        releases.into_iter().enumerate().map(cell).collect::<Vec<_>>()
    });
    let current = Memo::new(move |_| {
        let release = session.release()?;
        cells.read().iter().position(|cell| cell.release == release)
    });
    let strip = Strip { session, cells, current };
    let is_shown = Memo::new(move |_| cells.read().len() > 1);
    live(move || {
        if !is_shown.get() {
            return nothing();
        }
        let class = move || if is_fresh.get() { "strip" } else { "strip stale" };
        view! { <div class=class>{live(move || strip.summary())} {strip.slider()}</div> }.into_any()
    })
}

/// The counts of the report on show, so that the chosen release never differs from the findings under it.
fn reported_counts(session: Session) -> Option<ReleaseCounts> {
    let report = session.report.read();
    let target = session.inferred()?;
    let report = report.as_ref().filter(|_| !session.is_empty())?;
    let is_its =
        |id: &String| report.targets.iter().any(|other| other.id == *id && other.controller == target.controller);
    let count = |severity| {
        let findings = report.findings.iter().filter(|finding| finding.severity == severity);
        findings.filter(|finding| finding.target.as_ref().is_none_or(is_its)).count() as u32
    };
    let errors = count(Severity::Error);
    let warnings = count(Severity::Warning);
    let is_judged = target.status != Status::Unchecked || errors + warnings > 0;
    Some(ReleaseCounts { release: target.release.clone().filter(|_| is_judged)?, errors, warnings })
}

/// The counts, and whether they are of the files as they are now. No errors in nothing is not a pass, so with nothing
/// checked and nothing found there are none.
fn live_matrix(session: Session) -> (RwSignal<Vec<ReleaseCounts>>, RwSignal<bool>) {
    let matrix = RwSignal::new(Vec::new());
    let is_fresh = RwSignal::new(true);
    let controller = Memo::new(move |_| {
        let is_checked = session.target.read().as_ref()?.status != Status::Unchecked;
        let has_faults = session.read_findings(|all| all.iter().any(|finding| !finding.is_note()));
        session.controller_id().filter(|_| !session.is_empty() && (is_checked || has_faults))
    });
    let call = Memo::new(move |_| Call { controller: controller.get(), ..session.call.get() });
    let channel = Channel::new();
    let mut waiting = None::<TimeoutHandle>;
    effect(move || {
        if let Some(waiting) = waiting.take() {
            waiting.clear();
        }
        channel.forget();
        is_fresh.set(call.read().controller.is_none());
        if call.read().controller.is_none() {
            return matrix.set(Vec::new());
        }
        let ask = move || {
            let Some(call) = call.try_read_untracked().map(|call| host::encode(&*call)) else { return };
            channel.ask("matrix", vec![call], move |answer| {
                matrix.set(answer.and_then(host::decode).unwrap_or_default());
                is_fresh.set(true);
            });
        };
        waiting = set_timeout_with_handle(ask, PAUSE).ok();
    });
    (matrix, is_fresh)
}

impl Strip {
    fn last(self) -> usize {
        self.cells.read().len().saturating_sub(1)
    }

    fn pick(self, index: usize) {
        let release = self.cells.read().get(index.min(self.last())).map(|cell| cell.release.clone());
        self.session.pick_release(release);
    }

    fn slider(self) -> AnyView {
        let at = move || self.current.get().unwrap_or(self.last());
        let pressed = move |event: KeyboardEvent| {
            self.pick(match event.key().as_str() {
                "ArrowLeft" | "ArrowDown" => at().saturating_sub(1),
                "ArrowRight" | "ArrowUp" => at() + 1,
                "PageDown" => at().saturating_sub(PAGE),
                "PageUp" => at() + PAGE,
                "Home" => 0,
                "End" => self.last(),
                _ => return,
            });
            event.prevent_default();
        };
        let node = NodeRef::<Div>::new();
        effect(move || {
            self.cells.track();
            self.current.track();
            if let Some(node) = node.get() {
                host::scroll_to_current(&node);
            }
        });
        let text = move || {
            let described = self.current.get().and_then(|index| self.cells.read().get(index).map(Cell::describe));
            described.unwrap_or_else(|| "none chosen".into())
        };
        view! {
            <div
                class="bars"
                role="slider"
                tabindex="0"
                aria-label="Releases"
                aria-valuemin="0"
                aria-valuemax=move || self.last().to_string()
                aria-valuenow=move || at().to_string()
                aria-valuetext=text
                node_ref=node
                on:keydown=pressed
            >
                {live(move || self.bars())}
            </div>
        }
        .into_any()
    }

    fn bars(self) -> AnyView {
        let cells = self.cells.read();
        let mut start = 0;
        let runs = cells.chunk_by(|one, next| one.line() == next.line() && one.verdict() == next.verdict());
        let bars = runs.filter_map(|run| {
            start += run.len();
            self.bar(&cells, start - run.len()..start)
        });
        bars.collect::<Vec<_>>().into_any()
    }

    /// A click picks the release at which errors begin, or else the newest of the bar's.
    fn bar(self, cells: &[Cell], run: Range<usize>) -> Option<AnyView> {
        let is_break = breaks(cells, run.start);
        let meant = if is_break { run.start } else { run.end - 1 };
        let first = cells.get(run.start)?;
        let cell = cells.get(meant)?;
        let previous = run.start.checked_sub(1).and_then(|index| cells.get(index));
        let continues = previous.is_some_and(|previous| previous.line() == first.line());
        let name = if continues { first.release.strip_prefix(first.line())? } else { first.line() };
        let is_current = self.current.get().is_some_and(|index| run.contains(&index));
        let marks = [(is_break, " breaks"), (is_current, " current"), (continues, " patch")];
        let marks: String = marks.iter().filter_map(|(applies, class)| applies.then_some(*class)).collect();
        let bar = view! {
            <span class=format!("bar {}{marks}", cell.verdict().0.class()) title=cell.describe() on:click=move |_| self.pick(meant)>
                {name.to_owned()}
            </span>
        };
        Some(bar.into_any())
    }

    /// The chosen release, where its errors began, and the next release that brings more.
    fn summary(self) -> AnyView {
        let cells = self.cells.read();
        let current = self.current.get();
        let jump = |index: usize, text: &str| {
            let cell = cells.get(index)?;
            let tone = cell.verdict().0;
            let button = Button::new(tone.class(), &format!("{text} {}", cell.release)).icon(tone.icon());
            Some(button.hint(&cell.describe()).on_click(move || self.pick(index)))
        };
        let is_clean = |index: &usize| cells.get(*index).is_some_and(|cell| matches!(cell.counts, Some((0, _))));
        let Some((at, cell)) = current.and_then(|index| Some((index, cells.get(index)?))) else {
            let clean = (0..cells.len()).rfind(is_clean);
            let broken = (clean.unwrap_or(0)..cells.len()).find(|index| breaks(&cells, *index));
            let mut parts = vec![label("muted", "Pick a release")];
            parts.extend(clean.and_then(|index| jump(index, "no errors at")));
            parts.extend(broken.and_then(|index| jump(index, "breaks at")));
            return block("runs", parts);
        };
        let step = |icon, name, to: Option<usize>| {
            Button::symbol(icon, name).disabled(to.is_none()).on_click(move || {
                if let Some(to) = to {
                    self.pick(to);
                }
            })
        };
        let (tone, verdict) = cell.verdict();
        let chosen = vec![
            step(Icon::BACK, "Previous release", at.checked_sub(1)),
            label("release", &cell.release),
            label("counts", &verdict),
            step(Icon::CHEVRON, "Next release", Some(at + 1).filter(|next| *next < cells.len())),
        ];
        let mut parts = vec![block(&format!("chosen {}", tone.class()), chosen)];
        if cell.errors() > 0 {
            let clean = (0..at).rfind(is_clean).or_else(|| (at..cells.len()).find(is_clean));
            parts.extend(
                clean.and_then(|index| jump(index, if index < at { "no errors up to" } else { "no errors from" })),
            );
        }
        let next = (at + 1..cells.len()).find(|index| breaks(&cells, *index));
        parts.extend(
            next.and_then(|index| jump(index, if cell.errors() > 0 { "breaks again at" } else { "breaks at" })),
        );
        block("runs", parts)
    }
}
