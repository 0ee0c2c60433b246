//! The values and features that the user has set. All but a few values belong to one controller.

use std::collections::BTreeMap;
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::{ANY_CONTROLLER, Workspace};

/// The values that mean the same to every controller, with their titles.
pub const SHARED_VALUES: [(&str, &str); 4] =
    [("clusterName", "cluster"), ("region", "region"), ("account", "account"), ("partition", "partition")];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub values: BTreeMap<String, String>,
    pub features: BTreeMap<String, bool>,
}

impl Settings {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.features.is_empty()
    }
}

fn is_shared(id: &str) -> bool {
    SHARED_VALUES.iter().any(|(shared, _)| *shared == id)
}

/// The value as requests use it, or what form it should have.
pub fn accepted(id: &str, typed: &str) -> Result<String, &'static str> {
    let typed = typed.trim();
    match id {
        "account" => {
            // The console shows an account id in groups of four.
            let digits = typed.replace(['-', ' '], "");
            if digits.len() == 12 && is_number(&digits) { Ok(digits) } else { Err("An account id has 12 digits.") }
        }
        "region" if !is_region(typed) => Err("A region looks like `eu-west-1`."),
        "partition" if typed.split('-').next() != Some("aws") || !typed.split('-').all(is_word) => {
            Err("A partition looks like `aws` or `aws-us-gov`.")
        }
        "clusterName" if !typed.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) => {
            Err("A cluster's name has only letters, digits, `-`, `_` and `.`.")
        }
        _ => Ok(typed.to_owned()),
    }
}

fn is_region(text: &str) -> bool {
    let (area, number) = text.rsplit_once('-').unwrap_or_default();
    area.contains('-') && area.split('-').all(is_word) && is_number(number)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Workspace {
    /// Gives the `values` and `features` of a link, a draft or a host page to the controller that came with them.
    pub fn sort_settings(&mut self) {
        let (shared, own): (_, BTreeMap<_, _>) = take(&mut self.values).into_iter().partition(|(id, _)| is_shared(id));
        self.values = shared;
        let settings = self.settings.entry(self.controller.clone().unwrap_or_default()).or_default();
        settings.values.extend(own);
        settings.features.append(&mut self.features);
    }

    /// The reverse of `sort_settings`, for a link. Of other controllers' settings, only those `in_use` stay.
    pub fn gather_settings(&mut self, in_use: &[String]) {
        self.settings.retain(|id, _| id == ANY_CONTROLLER || in_use.contains(id));
        if let Some(settings) = self.controller.as_ref().and_then(|id| self.settings.remove(id)) {
            self.values.extend(settings.values);
            self.features = settings.features;
        }
    }

    /// What was typed for a malformed value stays in its field, and is not used.
    pub fn accepted_values(&self) -> BTreeMap<String, String> {
        self.values.iter().filter_map(|(id, typed)| Some((id.clone(), accepted(id, typed).ok()?))).collect()
    }

    fn settings_of(&self, controller: &str) -> impl Iterator<Item = &Settings> {
        [controller, ANY_CONTROLLER].map(|id| self.settings.get(id)).into_iter().flatten()
    }

    pub fn value(&self, controller: &str, id: &str) -> Option<&String> {
        self.values.get(id).or_else(|| self.settings_of(controller).find_map(|settings| settings.values.get(id)))
    }

    pub fn feature(&self, controller: &str, id: &str) -> Option<bool> {
        self.settings_of(controller).find_map(|settings| settings.features.get(id).copied())
    }

    /// A blank value is none.
    pub fn set_value(&mut self, controller: &str, id: &str, value: &str) {
        self.settings.entry(ANY_CONTROLLER.into()).or_default().values.remove(id);
        let values = if is_shared(id) {
            &mut self.values
        } else {
            &mut self.settings.entry(controller.into()).or_default().values
        };
        match value.trim() {
            "" => values.remove(id),
            _ => values.insert(id.into(), value.into()),
        };
    }

    pub fn set_feature(&mut self, controller: &str, id: &str, on: Option<bool>) {
        self.settings.entry(ANY_CONTROLLER.into()).or_default().features.remove(id);
        let features = &mut self.settings.entry(controller.into()).or_default().features;
        match on {
            Some(on) => features.insert(id.into(), on),
            None => features.remove(id),
        };
    }
}
