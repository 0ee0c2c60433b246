//! The state that the components of one checker share: the workspace, its history, and the newest report on it.

mod changes;

use std::sync::Arc;

use leptos::prelude::*;
use leptos::web_sys::HtmlElement;
use rolefit_types::{About, ControllerInfo, Finding, Identity, Location, Report, Target};
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::cluster::with_policies;
use crate::controls::in_page_terms;
use crate::engine::Channel;
use crate::history::History;
use crate::host;
use crate::widgets::effect;
use crate::words::Tone;
use crate::workspace::{Call, Mode, Side, Workspace};

/// How the editor shows a place.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Showing {
    Scroll,
    /// It takes the focus too.
    Select,
    /// Its lines are marked, and the focus stays.
    Mark,
    /// Its lines are marked as changed.
    Change,
}

pub type Action = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    /// A button's text, and what it does.
    pub offer: Option<(&'static str, Action)>,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub root: StoredValue<HtmlElement, LocalStorage>,
    /// The address of the site that has the rule and controller pages, with its last slash.
    pub site: StoredValue<String>,
    /// Only the methods in `changes` write it, so that no change escapes the history.
    pub workspace: ReadSignal<Workspace>,
    set_workspace: WriteSignal<Workspace>,
    pub history: RwSignal<History>,
    /// The id of the draft that the workspace is saved as, once it holds work.
    pub draft: StoredValue<String>,
    /// Counts the times that all files were replaced by others.
    pub opened: RwSignal<usize>,
    pub call: Memo<Call>,
    /// `call` as the worker takes it, encoded once for all questions: the files can be megabytes.
    pub raw_call: StoredValue<JsValue, LocalStorage>,
    pub controllers: RwSignal<Vec<ControllerInfo>>,
    pub about: RwSignal<Option<About>>,
    pub report: RwSignal<Option<Report>>,
    /// `report` as the module gave it, for the editor and the host page.
    pub raw_report: StoredValue<JsValue, LocalStorage>,
    /// Why there is no report: a bad call, or a module that did not load.
    pub failure: RwSignal<Option<String>>,
    pub retry: Trigger,
    /// The report is of an older call.
    pub busy: RwSignal<bool>,
    pub target_index: RwSignal<usize>,
    pub target: Memo<Option<Target>>,
    pub identities: Memo<Vec<Identity>>,
    /// The name of the open file on each side.
    open_tabs: [RwSignal<String>; 2],
    pub reveal: RwSignal<Option<(Side, Location, Showing)>>,
    pub notice: RwSignal<Option<Notice>>,
}

impl Session {
    pub fn new(root: HtmlElement, site: String) -> Self {
        let (workspace, set_workspace) = signal(Workspace::default());
        let report = RwSignal::new(None::<Report>);
        let target_index = RwSignal::new(0);
        let session = Self {
            root: StoredValue::new_local(root),
            site: StoredValue::new(site),
            workspace,
            set_workspace,
            history: RwSignal::default(),
            draft: StoredValue::new(String::new()),
            opened: RwSignal::new(0),
            call: Memo::new(move |_| workspace.read().call()),
            raw_call: StoredValue::new_local(JsValue::UNDEFINED),
            controllers: RwSignal::default(),
            about: RwSignal::default(),
            report,
            raw_report: StoredValue::new_local(JsValue::UNDEFINED),
            failure: RwSignal::new(None),
            retry: Trigger::new(),
            busy: RwSignal::new(true),
            target_index,
            target: Memo::new(move |_| {
                let report = report.read();
                let targets = &report.as_ref()?.targets;
                targets.get(target_index.get()).or(targets.first()).cloned()
            }),
            identities: Memo::new(move |_| report.read().as_ref().map(with_policies).unwrap_or_default()),
            open_tabs: [RwSignal::default(), RwSignal::default()],
            reveal: RwSignal::new(None),
            notice: RwSignal::new(None),
        };
        // First in the queue, so that no verdict shows before its controller has a name.
        let controllers = Channel::new();
        let about = Channel::new();
        effect(move || {
            session.retry.track();
            controllers.ask("controllers", Vec::new(), move |answer| {
                session.controllers.set(answer.and_then(host::decode).unwrap_or_default());
            });
            about.ask("about", Vec::new(), move |answer| session.about.set(answer.and_then(host::decode).ok()));
        });
        session.keep_checking();
        session.accept_undo_keys();
        session
    }

    fn keep_checking(self) {
        let channel = Channel::new();
        let reported = StoredValue::new(0);
        effect(move || {
            self.retry.track();
            let call = host::encode(&*self.call.read());
            let opened = self.opened.get();
            if opened == 0 {
                return;
            }
            self.raw_call.set_value(call.clone());
            self.busy.set(true);
            channel.ask("check", vec![call], move |answer| {
                self.raw_report.set_value(answer.clone().unwrap_or_default());
                let report = answer.and_then(host::decode).map(in_page_terms);
                if let Ok(report) = &report
                    && reported.get_value() != opened
                {
                    self.show_first_fault(report);
                }
                reported.set_value(opened);
                self.failure.set(report.as_ref().err().cloned());
                self.report.set(report.ok());
                self.busy.set(false);
            });
        });
    }

    fn show_first_fault(self, report: &Report) {
        let Some(fault) = report.findings.first().filter(|finding| !finding.is_note()) else { return };
        if let Some(place) = fault.locations.first() {
            self.show(Side::Files, place.clone(), Showing::Scroll);
        }
        let target = report.targets.iter().position(|target| fault.target.as_ref() == Some(&target.id));
        self.target_index.set(target.unwrap_or(0));
    }

    pub fn open_tab(self, side: Side) -> RwSignal<String> {
        let [files, before] = self.open_tabs;
        if side == Side::Files { files } else { before }
    }

    /// Opens the file of a place, and has the editor go there.
    pub fn show(self, side: Side, location: Location, showing: Showing) {
        if self.workspace.read_untracked().side(side).iter().any(|file| file.name == location.input) {
            self.open_tab(side).set(location.input.clone());
            self.reveal.set(Some((side, location, showing)));
        }
    }

    pub fn is_empty(self) -> bool {
        self.call.read().files.is_empty()
    }

    /// Without files there are none to show: the page says what to paste instead.
    pub fn read_findings<T>(self, read: impl FnOnce(&[Finding]) -> T) -> T {
        read(self.report.read().as_ref().filter(|_| !self.is_empty()).map_or(&[], |report| &report.findings))
    }

    pub fn shows_sample(self) -> bool {
        self.workspace.read().sample.is_some()
    }

    /// The target whose values and features the settings start from. A generated policy takes none from a sample.
    pub fn inferred(self) -> Option<Target> {
        let is_ignored = self.shows_sample() && self.workspace.read().mode == Mode::Generate;
        self.target.get().filter(|target| !is_ignored && Some(&target.controller) == self.controller_id().as_ref())
    }

    /// The controller that is picked, or else the one that the inputs show.
    pub fn controller_id(self) -> Option<String> {
        let picked = self.workspace.read().picks().controller.map(String::from);
        picked.or_else(|| Some(self.target.read().as_ref()?.controller.clone()))
    }

    pub fn controller(self) -> Option<ControllerInfo> {
        let id = self.controller_id()?;
        self.controllers.read().iter().find(|controller| controller.id == id).cloned()
    }

    pub fn controller_name(self, id: &str) -> String {
        self.release_name(id, None)
    }

    /// "Karpenter 1.7.0". A service of AWS has one release, which goes without saying.
    pub fn release_name(self, id: &str, release: Option<&str>) -> String {
        let controllers = self.controllers.read();
        match (controllers.iter().find(|controller| controller.id == id), release) {
            (Some(controller), Some(release)) if controller.releases.len() > 1 => {
                format!("{} {release}", controller.name)
            }
            (Some(controller), _) => controller.name.clone(),
            (None, _) => id.to_owned(),
        }
    }

    /// The release that is picked, or else the one that the inputs show.
    pub fn release(self) -> Option<String> {
        let picked = self.workspace.read().picks().release.map(String::from);
        let id = self.controller_id()?;
        picked.or_else(|| self.target.read().as_ref().filter(|target| target.controller == id)?.release.clone())
    }

    pub fn page(self, folder: &str, name: &str) -> String {
        format!("{}{folder}/{name}/", *self.site.read_value())
    }

    pub fn focus(self, selector: &str) {
        host::focus_soon(&self.root.read_value(), selector);
    }

    pub fn focus_editor(self) {
        self.focus(".editor > div");
    }

    pub fn tell(self, tone: Tone, text: impl Into<String>) {
        self.notice.set(Some(Notice { tone, text: text.into(), offer: None }));
    }

    pub fn copy(self, what: impl Into<String>, text: &str) {
        let what = what.into();
        host::when_settled(host::copy_text(text), move |outcome| match outcome {
            Ok(_) => self.tell(Tone::Good, format!("Copied {what}.")),
            Err(reason) => self.tell(Tone::Bad, format!("Could not copy {what}: {reason}")),
        });
    }
}
