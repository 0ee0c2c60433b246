//! All that is on the page. It is what links and drafts hold, at version 1: add fields, never change them.
//!
//! The files are either all a sample's or all the user's. Only `dismiss_sample` turns the first into the second.

mod file;
mod settings;

use std::collections::BTreeMap;

pub use file::{File, Renamed, add_files, first_change, free_name, replace_originals, written};
use rolefit_types::PolicyFormat;
use serde::{Deserialize, Serialize};
pub use settings::{SHARED_VALUES, Settings, accepted};

/// The key of settings that came without a controller. Each applies to the controllers that have it.
const ANY_CONTROLLER: &str = "";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    Check,
    Compare,
    Generate,
}

/// One of the two lists of files.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// What is checked, and the "after" of a comparison.
    Files,
    Before,
}

/// What came with the files of an example or of a host page, and leaves with them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub title: String,
    pub controller: Option<String>,
    pub release: Option<String>,
    pub values: BTreeMap<String, String>,
    pub edited: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub files: Vec<File>,
    #[serde(default)]
    pub before: Vec<File>,
    /// Set while the files are not the user's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
    /// How many of the files that were opened could not be read, or did not fit.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unread: usize,
    /// `None` follows the sample or the inputs, as does a `release` of `None`.
    pub controller: Option<String>,
    pub release: Option<String>,
    /// Once `sort_settings` has run, only the `SHARED_VALUES`.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    /// Empty once `sort_settings` has run.
    #[serde(default)]
    pub features: BTreeMap<String, bool>,
    /// By the controller's id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Settings>,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub format: PolicyFormat,
}

pub struct Picks<'w> {
    pub controller: Option<&'w str>,
    pub release: Option<&'w str>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The `PageCall` of `web/js/engine/call.ts`.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub files: Vec<File>,
    /// `id` or `id@release`.
    pub controller: Option<String>,
    pub values: BTreeMap<String, String>,
    pub settings: BTreeMap<String, Settings>,
    /// No pass may be shown: a file is unread, or may be a boundary or an SCP and the user has not said.
    pub is_provisional: bool,
}

impl Workspace {
    pub fn side(&self, side: Side) -> &Vec<File> {
        match side {
            Side::Files => &self.files,
            Side::Before => &self.before,
        }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut Vec<File> {
        match side {
            Side::Files => &mut self.files,
            Side::Before => &mut self.before,
        }
    }

    pub fn file_mut(&mut self, side: Side, name: &str) -> Option<&mut File> {
        self.side_mut(side).iter_mut().find(|file| file.name == name)
    }

    /// Makes what the components rely on true: each side has a tab, and no two files share a name.
    pub fn tidy(&mut self) {
        for files in [&mut self.files, &mut self.before] {
            if files.is_empty() {
                files.push(File::new("policy", ""));
            }
            file::make_names_unique(files);
        }
        if self.files.iter().chain(&self.before).all(File::is_blank) {
            self.unread = 0;
        }
        self.settings.retain(|_, settings| !settings.is_empty());
    }

    /// Makes room for the user's files. Where the sample told a boundary from a grant, its tabs stay, empty.
    pub fn dismiss_sample(&mut self) {
        if self.sample.take().is_none() {
            return;
        }
        for files in [&mut self.files, &mut self.before] {
            if files.iter().all(|file| file.used_as.is_none()) {
                files.clear();
            }
            for file in files {
                file.set_text(String::new());
            }
        }
    }

    /// Puts the user's text in a tab, which keeps its kind. A tab that left with the sample comes back as `new_name`.
    pub fn fill_tab(&mut self, side: Side, name: &str, new_name: &str, text: String) {
        self.dismiss_sample();
        match self.file_mut(side, name) {
            Some(file) => file.set_text(text),
            None => self.side_mut(side).push(File::new(new_name, text)),
        }
    }

    /// Whether there is anything that the user would miss.
    pub fn holds_work(&self) -> bool {
        let has_text = || self.files.iter().chain(&self.before).any(|file| !file.is_blank());
        self.sample.as_ref().map_or_else(has_text, |sample| sample.edited)
            || !self.values.is_empty()
            || !self.settings.is_empty()
    }

    /// The controller and the release that the user has picked, or else the sample's.
    pub fn picks(&self) -> Picks<'_> {
        let (controller, release) = match &self.sample {
            Some(sample) if self.controller.is_none() => (&sample.controller, &sample.release),
            _ => (&self.controller, &self.release),
        };
        Picks { controller: controller.as_deref(), release: release.as_deref() }
    }

    pub fn pick(&mut self, controller: Option<String>, release: Option<String>) {
        if let Some(sample) = &mut self.sample {
            sample.controller = None;
            sample.release = None;
        }
        self.controller = controller;
        self.release = release;
    }

    /// The files of one side that may be a boundary or an SCP. A sample's author has said what its files are.
    pub fn possible_guardrails(&self, side: Side) -> Vec<&File> {
        if self.sample.is_some() { Vec::new() } else { file::possible_guardrails(self.side(side)) }
    }

    pub fn call(&self) -> Call {
        let Picks { controller, release } = self.picks();
        let mut settings = self.settings.clone();
        for (id, value) in self.sample.iter().flat_map(|sample| &sample.values) {
            let any = settings.entry(ANY_CONTROLLER.into()).or_default();
            any.values.entry(id.clone()).or_insert_with(|| value.clone());
        }
        Call {
            files: written(&self.files),
            controller: controller.map(|id| at_release(id, release)),
            values: self.accepted_values(),
            settings,
            is_provisional: self.unread > 0 || !self.possible_guardrails(Side::Files).is_empty(),
        }
    }
}

pub fn at_release(controller: &str, release: Option<&str>) -> String {
    release.map_or_else(|| controller.to_owned(), |release| format!("{controller}@{release}"))
}
