//! The only code that changes the workspace.

use leptos::prelude::*;
use rolefit_types::{Location, PolicyFormat};
use wasm_bindgen::prelude::*;

use super::{Session, Showing};
use crate::history::{Direction, State, Step};
use crate::host;
use crate::words::Tone;
use crate::workspace::{Mode, Picks, Side, Workspace, first_change};

impl Session {
    /// Puts another workspace in the place of this one. `draft` is the id that it was stored under.
    pub fn open(self, what: &str, mut workspace: Workspace, draft: Option<String>) {
        workspace.sort_settings();
        workspace.tidy();
        if self.opened.get_untracked() > 0 {
            self.record(what, self.state(), None);
        }
        self.set_workspace.set(workspace);
        self.draft.set_value(draft.unwrap_or_else(host::new_draft_id));
        self.drop_report();
    }

    /// Makes a change as one step of the history, and shows the file that it changed. `what` completes "Undo".
    pub fn change(self, what: &str, change: impl FnOnce(&mut Workspace)) {
        let earlier = self.workspace.get_untracked();
        self.apply(what, None, change);
        self.show_change(&earlier);
    }

    /// As `change`, for what the user has done in the editor, and so is looking at.
    pub fn edit(self, what: &str, change: impl FnOnce(&mut Workspace)) {
        self.apply(what, None, change);
    }

    /// As `edit`, for what comes in runs, such as typing. A run with the same `what` is one step.
    pub fn adjust(self, what: &str, change: impl FnOnce(&mut Workspace)) {
        self.apply(what, Some(js_sys::Date::now()), change);
    }

    /// A change of view is not worth undoing, so it is no step of the history.
    pub fn set_mode(self, mode: Mode) {
        self.set_workspace.write().mode = mode;
    }

    pub fn set_format(self, format: PolicyFormat) {
        self.set_workspace.write().format = format;
    }

    /// A release belongs to a controller, so picking one fixes the controller too.
    pub fn pick_release(self, release: Option<String>) {
        let shown = untrack(|| self.controller_id()).filter(|_| release.is_some());
        self.adjust("the choice of release", |workspace| {
            let controller = shown.or_else(|| workspace.picks().controller.map(String::from));
            workspace.pick(controller, release);
        });
    }

    pub fn pick_controller(self, controller: Option<String>) {
        self.change("the choice of controller", |workspace| {
            let Picks { controller: earlier, release } = workspace.picks();
            let release = release.filter(|_| earlier == controller.as_deref()).map(String::from);
            workspace.pick(controller, release);
        });
    }

    pub fn delete_draft(self, id: &str) {
        let text = host::swap_draft(id, None);
        self.record("the deletion of a draft", State::Stored { id: id.into(), text }, None);
    }

    pub fn travel(self, direction: Direction) {
        let earlier = self.workspace.get_untracked();
        let draft = self.draft.get_value();
        let swap = |state| match state {
            State::Page { workspace, draft } => {
                let displaced = self.state();
                self.set_workspace.set(*workspace);
                self.draft.set_value(draft);
                displaced
            }
            State::Stored { id, text } => State::Stored { text: host::swap_draft(&id, text), id },
        };
        let Some(what) = self.history.write().travel(direction, swap).map(String::from) else { return };
        let is_other_sample = earlier.sample.is_some() != self.workspace.read_untracked().sample.is_some();
        if is_other_sample || draft != self.draft.get_value() {
            self.drop_report();
        }
        self.show_change(&earlier);
        let verb = if matches!(direction, Direction::Back) { "Undid" } else { "Redid" };
        self.tell(Tone::Neutral, format!("{verb} {what}."));
    }

    pub(super) fn accept_undo_keys(self) {
        let travel = Closure::<dyn Fn(bool)>::new(move |is_redo| {
            if !self.history.is_disposed() {
                self.travel(if is_redo { Direction::Forward } else { Direction::Back });
            }
        });
        host::watch_undo(&self.root.read_value(), travel.into_js_value());
    }

    fn state(self) -> State {
        State::Page { workspace: Box::new(self.workspace.get_untracked()), draft: self.draft.get_value() }
    }

    /// A notice is about the newest step, which the Undo beside it takes back.
    fn record(self, what: &str, state: State, run_at: Option<f64>) {
        self.history.write().record(Step { what: what.into(), state }, run_at);
        self.notice.set(None);
    }

    fn apply(self, what: &str, run_at: Option<f64>, change: impl FnOnce(&mut Workspace)) {
        let earlier = self.workspace.get_untracked();
        let mut workspace = earlier.clone();
        change(&mut workspace);
        workspace.tidy();
        if workspace == earlier {
            return;
        }
        let has_same_files = workspace.files == earlier.files;
        if let Some(sample) = &mut workspace.sample {
            sample.edited |= !has_same_files;
        }
        let dismissed = earlier.sample.filter(|_| workspace.sample.is_none() && !has_same_files);
        self.record(what, self.state(), run_at);
        self.set_workspace.set(workspace);
        if let Some(sample) = dismissed {
            // What the user did to the sample stays behind as a draft of its own.
            if sample.edited {
                self.draft.set_value(host::new_draft_id());
            }
            self.drop_report();
        }
    }

    /// Forgets the report, whose files are gone.
    fn drop_report(self) {
        self.raw_report.set_value(JsValue::UNDEFINED);
        self.report.set(None);
        self.failure.set(None);
        self.reveal.set(None);
        self.target_index.set(0);
        *self.opened.write() += 1;
    }

    fn show_change(self, earlier: &Workspace) {
        let now = self.workspace.get_untracked();
        for side in [Side::Before, Side::Files] {
            let Some((file, lines)) = first_change(earlier.side(side), now.side(side)) else { continue };
            self.open_tab(side).set(file.name.clone());
            if let Some(lines) = lines {
                let line = *lines.start() as u32;
                let end_line = *lines.end() as u32;
                let place =
                    Location { input: file.name.clone(), line, column: 1, end_line, end_column: 1, label: None };
                self.show(side, place, Showing::Change);
            }
        }
    }
}
