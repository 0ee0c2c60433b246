//! A `helm install` or `helm upgrade`, in a paste or a script.

use rolefit_model::{Gap, HelmRelease, Inventory, Scope};
use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Value, parse_nested};

use super::chart::{Layers, add_values_gap};
use super::values::values_in_part;
use crate::paths::normalized;
use crate::shell::words;
use crate::tree::{set_value, typed};
use crate::{File, Files, with_symbols};

/// The options that take no value. Any other is followed by one.
const SWITCHES: &[&str] = &[
    "-i",
    "-g",
    "--install",
    "--atomic",
    "--wait",
    "--wait-for-jobs",
    "--create-namespace",
    "--debug",
    "--devel",
    "--dry-run",
    "--force",
    "--reuse-values",
    "--reset-values",
    "--reset-then-reuse-values",
    "--skip-crds",
    "--no-hooks",
    "--cleanup-on-fail",
    "--dependency-update",
    "--generate-name",
    "--verify",
    "--rollback-on-failure",
    "--take-ownership",
];

/// How far after `helm` its verb is looked for. Helm has fewer than 20 global options.
const MAX_LEADING_WORDS: usize = 64;

pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let scope = |file: &File<'_>| {
        let mut inventory = Inventory::default();
        let start = arguments_start(&file.command)?;
        let release = release(&words(&file.command, start), file, files, &mut inventory)?;
        inventory.helm_releases.push(release);
        if file.text.trim().is_empty() || file.documents().is_empty() && !crate::paste::mentions_failure(&file.text) {
            files.claim(file);
        }
        Some(Scope {
            name: file.name.to_owned(),
            path: normalized(file.name),
            inputs: vec![file.id],
            inventory,
            ..Scope::default()
        })
    };
    files.files.iter().filter(|file| !file.is_discovered || file.text.is_empty()).filter_map(scope).collect()
}

/// Where the words after `helm` start, if it installs or upgrades a release. Options may stand before that verb.
pub fn arguments_start(command: &str) -> Option<usize> {
    command.match_indices("helm ").map(|(at, program)| at + program.len()).find(|start| {
        let mut words = command.get(*start..).unwrap_or_default().split_whitespace().take(MAX_LEADING_WORDS);
        while let Some(word) = words.next() {
            match word {
                _ if !word.starts_with('-') => return matches!(word, "install" | "upgrade"),
                _ if word.contains('=') || is_switch(word) => {}
                _ => _ = words.next(),
            }
        }
        false
    })
}

fn is_switch(word: &str) -> bool {
    SWITCHES.contains(&word)
}

fn release(words: &[Text], file: &File<'_>, files: &Files<'_>, inventory: &mut Inventory) -> Option<HelmRelease> {
    let span = file.command.narrow(str::trim).span().unwrap_or_default();
    let mut options = Vec::new();
    let mut names = Vec::new();
    let mut words = words.iter().take_while(|word| !["&&", "|", ";"].contains(&word.as_str()));
    while let Some(word) = words.next() {
        match word.split_once('=') {
            _ if !word.starts_with('-') => names.push(Value::from_text(word.clone())),
            Some((option, value)) => options.push((option, word.part(value))),
            None if is_switch(word) => options.push((word, Text::default())),
            None => options.push((word, words.next()?.clone())),
        }
    }
    let names = names.get(1..)?;
    let option = |keys: &[&str]| Some(Value::from_text(unquoted(&options.iter().rfind(|it| keys.contains(&it.0))?.1)));
    let mut release = HelmRelease {
        chart: names.get(1).or(names.first()).map(with_symbols),
        name: names.first().filter(|_| names.len() > 1).map(with_symbols),
        version: option(&["--version"]).as_ref().map(with_symbols),
        namespace: option(&["-n", "--namespace"]).as_ref().map(with_symbols),
        values: Value::from_entries(Vec::new(), span),
        has_all_values: option(&["--reuse-values", "--reset-then-reuse-values", "--set-file"]).is_none(),
        unknown_values: None,
        declaration: Value::from_entries(Vec::new(), span),
    };
    for (_, path) in options.iter().filter(|(option, _)| matches!(*option, "-f" | "--values")) {
        match values_file(&unquoted(path), file, files) {
            Some(values) => release.add_values(&with_symbols(&values)),
            None => {
                let gap =
                    Gap::new(format!("the values file `{path}`"), "Add it to the inputs.", path.span().unwrap_or(span));
                add_values_gap(gap, &mut release, inventory);
            }
        }
    }
    // Helm applies each kind in turn, whatever their order on the line.
    for kind in ["--set-json", "--set", "--set-string"] {
        let settings = options.iter().filter(|(option, _)| *option == kind);
        for (path, value) in settings.flat_map(|(_, all)| assignments(all, kind != "--set-json")) {
            let value = match kind {
                "--set-json" => parse_nested(&value).documents.pop().unwrap_or(value),
                "--set" => typed(value),
                _ => value,
            };
            release.add_values(&set_value(&path, with_symbols(&value)));
        }
    }
    release.chart.is_some().then_some(release)
}

/// The file that `-f` names, or else the only values among what was pasted.
fn values_file(path: &str, from: &File<'_>, files: &Files<'_>) -> Option<Value> {
    let mut pasted = files.files.iter().filter(|it| !it.is_discovered && values_in_part(it).next().is_some());
    let file = files.written_to(from, path).or_else(|| pasted.next().filter(|_| pasted.next().is_none()))?;
    let values = file.documents().first().filter(|values| values.is_map())?;
    files.claim(file);
    Some(values.clone())
}

/// A word without the shell's quotes, and with `\\` as the one backslash that the shell leaves of it.
fn unquoted(word: &Text) -> Text {
    let mut built = TextBuilder::default();
    for part in word.split(['"', '\'']) {
        for (place, piece) in part.split("\\\\").enumerate() {
            built.push_str(if place > 0 { "\\" } else { "" }).push(&word.part(piece));
        }
    }
    built.finish()
}

/// Each `path=value` of an option. A comma separates them, unless it is escaped or in braces.
fn assignments(option: &Text, has_commas: bool) -> Vec<(Text, Value)> {
    let all = if has_commas { unquoted(option) } else { option.clone() };
    let mut is_inside = false;
    let mut last = ' ';
    let parts = all.split(|character| {
        is_inside = character == '{' || is_inside && character != '}';
        std::mem::replace(&mut last, character) != '\\' && has_commas && character == ',' && !is_inside
    });
    let assignment =
        |part: &str| part.split_once('=').map(|(path, value)| (all.part(path), Value::from_text(all.part(value))));
    parts.filter_map(assignment).collect()
}
