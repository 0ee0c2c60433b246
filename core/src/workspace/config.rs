//! `rolefit.json`. Its paths start at its own folder.

use std::collections::BTreeMap;

use rolefit_types::{FailOn, Input, Location, Severity, StatedLink};
use serde::Deserialize;

use super::applications::Application;
use super::file_system::FileSystem;
use super::paths::{ancestors, joined, parent};
use super::stored::Stored;
use super::walk::repository_of;
use crate::CallError;

pub const CONFIG_NAME: &str = "rolefit.json";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    #[serde(rename = "$schema")]
    _schema: String,
    #[serde(rename = "version")]
    _version: u32,
    pub checks: Vec<Check>,
    pub links: Vec<Link>,
    pub applications: Vec<Application>,
    pub exclude: Vec<String>,
    pub catalogs: Vec<String>,
    pub lint_all: bool,
    pub fail_on: Vec<FailOn>,
    pub baseline: Option<String>,
    pub rules: BTreeMap<String, Level>,
    pub silences: Vec<Silence>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Check {
    pub name: Option<String>,
    pub paths: Vec<String>,
    pub controller: Option<String>,
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    #[serde(default)]
    pub features: BTreeMap<String, bool>,
    #[serde(default)]
    pub var_files: Vec<String>,
    pub boundary: Option<String>,
    #[serde(default)]
    pub scps: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Link {
    role: String,
    controller: Option<String>,
    service_account: Option<String>,
    cluster: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Silence {
    pub rule: String,
    pub path: Option<String>,
    pub controller: Option<String>,
    #[serde(default)]
    pub actions: Vec<String>,
    pub reason: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Error,
    Warning,
    #[serde(alias = "note")]
    Info,
    Off,
}

pub struct Config {
    pub path: String,
    pub file: Input,
    pub settings: Settings,
    /// The place of each of the silences.
    pub silence_places: Vec<Location>,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Off => None,
        }
    }
}

impl From<Link> for StatedLink {
    fn from(Link { role, controller, service_account, cluster }: Link) -> Self {
        Self { role, controller, service_account, cluster }
    }
}

/// The nearest config in or above a path, within its repository.
pub fn nearest(system: &dyn FileSystem, path: &str) -> Option<String> {
    let top = repository_of(system, path).unwrap_or_default();
    let folders = ancestors(path).take_while(|folder| folder.len() >= top.len());
    folders.map(|folder| joined(folder, CONFIG_NAME)).find(|config| system.kind(config).is_some())
}

impl Config {
    pub fn new(path: String, file: Input) -> Result<Self, CallError> {
        let stored = Stored::parse(&file, "config")?;
        let settings: Settings = stored.content()?;
        let refuse = |list: &str, index: usize, field: &str, fault: &str| {
            let fault = format!("in the config, {list}[{index}].{field} {fault}");
            Err(stored.refuse(&[list, &index.to_string(), field], &fault))
        };
        if let Some(index) = settings.checks.iter().position(|check| check.paths.is_empty()) {
            return refuse("checks", index, "paths", "is empty, so the entry would check nothing");
        }
        if let Some(index) = settings.silences.iter().position(|silence| silence.reason.trim().is_empty()) {
            return refuse("silences", index, "reason", "must be a sentence that says why");
        }
        let lacks_workload = |link: &Link| link.controller.is_none() && link.service_account.is_none();
        if let Some(index) = settings.links.iter().position(lacks_workload) {
            return refuse("links", index, "role", "needs a `controller` or a `serviceAccount` beside it");
        }
        let mut applications = settings.applications.iter().enumerate();
        if let Some((index, (field, fault))) = applications.find_map(|(index, it)| Some((index, it.fault()?))) {
            return refuse("applications", index, field, &fault);
        }
        if let Some(name) = settings.rules.keys().find(|name| !crate::report::is_rule(name)) {
            let fault = format!("in the config, there is no rule `{name}`: `rolefit explain` lists the rules");
            return Err(stored.refuse(&["rules", name], &fault));
        }
        let place = |index: usize| stored.locate(&["silences", &index.to_string()]);
        let silence_places = (0..settings.silences.len()).map(place).collect();
        Ok(Self { path, file, settings, silence_places })
    }

    pub fn folder(&self) -> &str {
        parent(&self.path)
    }

    pub fn resolve(&self, path: &str) -> String {
        joined(self.folder(), &path.replace('\\', "/"))
    }
}
