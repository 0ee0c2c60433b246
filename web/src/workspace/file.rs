//! A tab's file, and how new files join those that are open.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Not, RangeInclusive};
use std::sync::Arc;

use rolefit_types::PolicyUse;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::words::file_name;

/// Several times what IAM takes, even with generous indentation.
const MAX_POLICY_BYTES: usize = 100_000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    #[serde(default)]
    pub name: String,
    /// Shared, so that a step of the history costs only the files that it changed.
    #[serde(serialize_with = "write_text", deserialize_with = "read_text")]
    pub text: Arc<String>,
    #[serde(rename = "as", default, skip_serializing_if = "Option::is_none")]
    pub used_as: Option<PolicyUse>,
    /// It came in a folder.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub discovered: bool,
    /// The user has said what it is used as.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub settled: bool,
}

fn write_text<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

fn read_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<String>, D::Error> {
    String::deserialize(deserializer).map(Arc::new)
}

impl File {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: Arc::new(text.into()), ..Self::default() }
    }

    pub fn set_text(&mut self, text: String) {
        self.text = Arc::new(text);
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub fn use_as(&mut self, used_as: Option<PolicyUse>) {
        self.used_as = used_as;
        self.settled = true;
    }

    /// Nothing in a policy document says that it only limits, so this can do no more than raise the question.
    fn looks_like_guardrail(&self) -> bool {
        if self.text.len() > MAX_POLICY_BYTES || !self.text.trim_start().starts_with('{') {
            return false;
        }
        let text: String = self.text.to_ascii_lowercase().split_whitespace().collect();
        let has = |part: &str| text.contains(part);
        // A template, a plan or a trust policy says by itself what its statements are for.
        if !has(r#""statement":"#) || has(r#""resources":"#) || has(r#""principal":"#) {
            return false;
        }
        let allows_all = has(r#""action":"*""#) || has(r#""action":["*"]"#) || has(r#""notaction":"#);
        let mut sids = text.split(r#""sid":""#).skip(1).filter_map(|rest| rest.split('"').next());
        self.name.to_ascii_lowercase().rsplit('/').take(2).any(names_guardrail)
            || sids.any(names_guardrail)
            || (allows_all && has(r#""effect":"deny""#) && has(r#""effect":"allow""#))
    }
}

fn names_guardrail(name: &str) -> bool {
    let words: Vec<_> = name.split(|character: char| !character.is_ascii_alphabetic()).collect();
    let joined = words.concat();
    words.iter().any(|word| matches!(*word, "scp" | "scps"))
        || ["boundar", "servicecontrol", "guardrail", "fullawsaccess"].iter().any(|part| joined.contains(part))
}

/// The files that look like a boundary or an SCP, unless the user has said what they are, or a file that names them does.
pub fn possible_guardrails(files: &[File]) -> Vec<&File> {
    let is_named = |file: &File| {
        let name = file_name(&file.name);
        let names_it =
            |other: &File| other.name != file.name && !other.name.ends_with(".md") && other.text.contains(name);
        name.contains('.') && files.iter().any(names_it)
    };
    let is_open = |file: &&File| file.used_as.is_none() && !file.settled;
    files.iter().filter(is_open).filter(|file| file.looks_like_guardrail() && !is_named(file)).collect()
}

/// An empty tab is not an input.
pub fn written(files: &[File]) -> Vec<File> {
    files.iter().filter(|file| !file.is_blank()).cloned().collect()
}

/// `name`, or the first of `name-2`, `name-3` and so on that is not taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut free = name.to_owned();
    let mut number = 1;
    while is_taken(&free) {
        number += 1;
        free = format!("{stem}-{number}{extension}");
    }
    free
}

pub fn make_names_unique(files: &mut [File]) {
    let mut taken = BTreeSet::new();
    for file in files {
        file.name = free_name(if file.name.is_empty() { "file" } else { &file.name }, |name| taken.contains(name));
        taken.insert(file.name.clone());
    }
}

/// A file or a folder that was opened under another name, because its own was taken.
#[derive(Clone)]
pub struct Renamed {
    pub original: String,
    pub new: String,
}

/// What was opened: the file itself, or the folder that it came in.
fn top(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

fn move_to(file: &mut File, new_top: &str) {
    file.name.replace_range(..top(&file.name).len(), new_top);
}

/// No text is overwritten. A folder is renamed whole, so that its files still find each other.
pub fn add_files(files: &mut Vec<File>, mut new: Vec<File>) -> Vec<Renamed> {
    files.retain(|file| !file.is_blank() || file.used_as.is_some());
    let known: BTreeMap<_, _> = files.iter().map(|file| (file.name.clone(), file.clone())).collect();
    let clashes = |file: &&File| known.get(&file.name).is_some_and(|old| !old.is_blank() && old.text != file.text);
    let clashing: BTreeSet<_> = new.iter().filter(clashes).map(|file| top(&file.name).to_owned()).collect();
    let mut renamed = Vec::new();
    for taken in clashing {
        let given = free_name(&taken, |name| files.iter().chain(&new).any(|file| top(&file.name) == name));
        for file in new.iter_mut().filter(|file| top(&file.name) == taken) {
            // A newer copy of a boundary must not become a grant.
            file.used_as = known.get(&file.name).and_then(|old| old.used_as);
            move_to(file, &given);
        }
        renamed.push(Renamed { original: taken, new: given });
    }
    for file in new {
        match files.iter_mut().find(|old| old.name == file.name && (old.is_blank() || old.text == file.text)) {
            Some(old) => old.text = file.text,
            None => files.push(file),
        }
    }
    renamed
}

/// Lets the newer of each pair take the older one's place.
pub fn replace_originals(files: &mut Vec<File>, renamed: &[Renamed]) {
    for Renamed { original, new } in renamed {
        files.retain(|file| top(&file.name) != original);
        for file in files.iter_mut().filter(|file| top(&file.name) == new) {
            move_to(file, original);
        }
    }
}

/// The first file of `now` that is not as it was, and if it was there at all, the lines that differ.
pub fn first_change<'a>(earlier: &[File], now: &'a [File]) -> Option<(&'a File, Option<RangeInclusive<usize>>)> {
    let texts: BTreeMap<_, _> = earlier.iter().map(|file| (&file.name, &file.text)).collect();
    let file = now.iter().find(|file| texts.get(&file.name) != Some(&&file.text))?;
    let lines = texts.get(&file.name).and_then(|old| {
        let same_start = old.lines().zip(file.text.lines()).take_while(|(old, new)| old == new).count();
        let same_end = old.lines().rev().zip(file.text.lines().rev()).take_while(|(old, new)| old == new).count();
        let last = file.text.lines().count() - same_end;
        (same_start + same_end > 0).then(|| same_start + 1..=last.max(same_start + 1))
    });
    Some((file, lines))
}
