//! What is secret: sensitive variables, the data of a Secret, access keys and external ids.

use std::collections::BTreeMap;
use std::ops::Range;

use rolefit_types::{Input, SecretKind};

use super::scan::{Key, Scalar, Scanner};

/// How AWS's SDKs, its CLI, Terraform's provider and the controllers name these, without case or separators.
const KEY_ENDINGS: &[(&str, SecretKind)] = &[
    ("externalid", SecretKind::ExternalId),
    ("externalids", SecretKind::ExternalId),
    ("accesskey", SecretKind::AccessKey),
    ("accesskeyid", SecretKind::AccessKey),
    ("secretkey", SecretKind::AccessKey),
    ("sessiontoken", SecretKind::AccessKey),
    ("securitytoken", SecretKind::AccessKey),
];
/// Keys that name a setting, whose value is under one of `VALUE_KEYS` beside them.
const NAME_KEYS: &[&str] = &["name", "variable", "ParameterKey"];
const VALUE_KEYS: &[&str] = &["value", "values", "ParameterValue"];
const DATA_KEYS: &[&str] = &["data", "stringData", "binary_data", "data_wo"];
/// A secret is followed through this many variables.
const MOST_HOPS: usize = 8;

pub struct Found {
    pub input: usize,
    pub range: Range<usize>,
    pub kind: SecretKind,
}

/// The names of variables, locals and parameters whose values are secret.
type Names<'t> = BTreeMap<&'t str, SecretKind>;

/// In the order of the inputs and their texts. No two overlap.
pub fn find(inputs: &[Input]) -> Vec<Found> {
    let mut finders: Vec<_> = inputs.iter().map(Finder::new).collect();
    finders.iter_mut().for_each(Finder::by_key);
    let mut known = Names::new();
    for _ in 0..MOST_HOPS {
        let mut names: Names<'_> = finders.iter_mut().flat_map(|finder| std::mem::take(&mut finder.names)).collect();
        names.retain(|name, kind| known.insert(name, *kind).is_none());
        if names.is_empty() {
            break;
        }
        finders.iter_mut().for_each(|finder| finder.by_name(&names));
    }
    let mut all: Vec<Found> = Vec::new();
    for (input, mut finder) in finders.into_iter().enumerate() {
        if finder.scanner.is_exhausted() {
            finder.found = vec![(0..finder.scanner.text.len(), SecretKind::SecretData)];
        }
        finder.found.sort_by_key(|(range, _)| range.start);
        for (range, kind) in finder.found {
            match all.last_mut().filter(|last| last.input == input && range.start < last.range.end) {
                Some(last) => last.range.end = last.range.end.max(range.end),
                None => all.push(Found { input, range, kind }),
            }
        }
    }
    all
}

/// Whether a text declares a Kubernetes Secret.
pub fn has_secret(text: &str) -> bool {
    let scanner = Scanner::new(text);
    scanner.keys(0..text.len()).any(|key| key.name == "kind" && first_word(&scanner, key) == "Secret")
}

fn first_word<'t>(scanner: &Scanner<'t>, key: Key<'_>) -> &'t str {
    let rest = scanner.at(key.value..scanner.text.len());
    scanner.at(scanner.word(scanner.text.len() - rest.trim_start_matches([' ', '\t']).len()).range)
}

fn kind_of_key(name: &str) -> Option<SecretKind> {
    let letters = || name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let ends_with = |ending: &str| letters().take(ending.len()).eq(ending.bytes().rev());
    // To External Secrets, `secretKey` is the name of a key in a Secret.
    let found = KEY_ENDINGS.iter().find(|(ending, _)| ends_with(ending)).filter(|_| name != "secretKey");
    found.map(|(_, kind)| *kind)
}

struct Finder<'t> {
    scanner: Scanner<'t>,
    is_terraform: bool,
    found: Vec<(Range<usize>, SecretKind)>,
    names: Names<'t>,
}

impl<'t> Finder<'t> {
    fn new(input: &'t Input) -> Self {
        let is_terraform = [".tf", ".tofu", ".hcl"].iter().any(|ending| input.name.ends_with(ending));
        Self { scanner: Scanner::new(&input.text), is_terraform, found: Vec::new(), names: Names::new() }
    }

    fn all_keys(&self) -> Vec<Key<'t>> {
        self.scanner.keys(0..self.scanner.text.len()).collect()
    }

    fn by_key(&mut self) {
        for key in self.all_keys() {
            if self.scanner.is_exhausted() {
                return;
            }
            let word = || first_word(&self.scanner, key);
            match key.name {
                "kind" if word() == "Secret" => self.take_beside(key, DATA_KEYS, SecretKind::SecretData),
                "sensitive" | "NoEcho" if word().eq_ignore_ascii_case("true") => self.take_variable(key),
                "secretGenerator" => self.take_in_list(key),
                name if NAME_KEYS.contains(&name) => {
                    if let Some(kind) = kind_of_key(word()) {
                        self.take_beside(key, VALUE_KEYS, kind);
                    }
                }
                name if self.is_terraform && (DATA_KEYS.contains(&name) || name == "value") => {
                    let heading = self.scanner.heading(&self.scanner.map_around(key));
                    if heading.starts_with("resource \"kubernetes_secret") || heading.starts_with("set_sensitive") {
                        self.take(key, SecretKind::SecretData);
                    }
                }
                name => kind_of_key(name).into_iter().for_each(|kind| self.take(key, kind)),
            }
        }
        self.by_spelling();
    }

    /// Access key ids, and the arguments of flags such as `--external-id`.
    fn by_spelling(&mut self) {
        let text = self.scanner.text;
        for (at, _) in text.match_indices("AKIA").chain(text.match_indices("ASIA")) {
            let rest = self.scanner.at(at..text.len()).bytes().take(21);
            if rest.take_while(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()).count() == 20 {
                self.found.push((at..at + 20, SecretKind::AccessKey));
            }
        }
        for (at, _) in text.match_indices(" --") {
            let flag = self.scanner.word(at + 1).range;
            if let Some(kind) = kind_of_key(self.scanner.at(flag.clone()))
                && self.scanner.at(flag.end..text.len()).starts_with(' ')
            {
                self.take_scalar(self.scanner.word(flag.end + 1), kind);
            }
        }
    }

    /// Where variables and parameters get their values.
    fn by_name(&mut self, names: &Names<'_>) {
        let text = self.scanner.text;
        if !names.keys().any(|name| text.contains(name)) {
            return;
        }
        for (name, kind) in names {
            for (at, opening) in text.match_indices(&format!("variable \"{name}\"")) {
                let block = Key { name, start: at, value: at + opening.len() };
                self.take_within(block, "default", *kind);
            }
        }
        for key in self.all_keys() {
            if self.scanner.is_exhausted() {
                return;
            }
            if key.name == "ParameterKey"
                && let Some(kind) = names.get(first_word(&self.scanner, key))
            {
                self.take_beside(key, VALUE_KEYS, *kind);
            }
            let Some(kind) = names.get(key.name) else { continue };
            let heading = self.scanner.heading(&self.scanner.map_around(key)).trim_matches('"');
            let is_yaml = self.scanner.at(key.start + key.name.len()..key.value) == ":";
            match heading {
                "Parameters" if self.scanner.scalars(key).len() > 1 => self.take_within(key, "Default", *kind),
                "Parameters" | "locals" | "inputs" | "variables" => self.take(key, *kind),
                _ if !is_yaml && (heading.is_empty() || heading.starts_with("module ")) => self.take(key, *kind),
                _ => {}
            }
        }
    }

    /// `key` says that the variable or the parameter around it is sensitive.
    fn take_variable(&mut self, key: Key<'_>) {
        let heading = self.scanner.heading(&self.scanner.map_around(key));
        let name = heading.strip_prefix("variable ").unwrap_or(heading).trim().trim_matches('"');
        if !name.is_empty() && !name.contains(' ') {
            self.names.insert(name, SecretKind::SensitiveVariable);
            self.take_beside(key, &["default", "Default"], SecretKind::SensitiveVariable);
        }
    }

    /// The keys within a key's value that have this name.
    fn keys_within(&self, key: Key<'_>, name: &str) -> Vec<Key<'t>> {
        let end = self.scanner.scalars(key).last().map_or(key.value, |last| last.range.end);
        self.scanner.keys(key.value..end).filter(|inner| inner.name == name).collect()
    }

    fn take_within(&mut self, key: Key<'_>, name: &str, kind: SecretKind) {
        self.keys_within(key, name).into_iter().for_each(|inner| self.take(inner, kind));
    }

    /// Kustomize's `literals`, each of which is `key=value`.
    fn take_in_list(&mut self, generator: Key<'_>) {
        for literals in self.keys_within(generator, "literals") {
            for Scalar { range, .. } in self.scanner.scalars(literals) {
                let start = range.start + self.scanner.at(range.clone()).find('=').map_or(0, |at| at + 1);
                self.take_scalar(Scalar { range: start..range.end, is_bare: false }, SecretKind::SecretData);
            }
        }
    }

    fn take_beside(&mut self, key: Key<'_>, names: &[&str], kind: SecretKind) {
        let map = self.scanner.map_around(key);
        let keys: Vec<_> = self.scanner.keys(map).filter(|other| names.contains(&other.name)).collect();
        keys.into_iter().for_each(|other| self.take(other, kind));
    }

    fn take(&mut self, key: Key<'_>, kind: SecretKind) {
        let is_reference = |inner| !self.keys_within(key, inner).is_empty();
        // A chart's `accessKey: { secretName: ... }` only says where the key is.
        if kind == SecretKind::AccessKey && ["name", "key", "secretName"].into_iter().any(is_reference) {
            return;
        }
        let is_parameter = is_reference("Ref");
        for scalar in self.scanner.scalars(key) {
            if is_parameter {
                self.names.insert(self.scanner.at(scalar.range), kind);
            } else {
                self.take_scalar(scalar, kind);
            }
        }
    }

    fn take_scalar(&mut self, Scalar { range, is_bare }: Scalar, kind: SecretKind) {
        let text = self.scanner.at(range.clone());
        let referred = ["var.", "local.", "!Ref "].iter().flat_map(|lead| text.split(lead).skip(1));
        let is_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
        let names: Vec<_> = referred.filter_map(|rest| rest.split(|character| !is_name(character)).next()).collect();
        let is_expression = ["${", "{{", "$("].iter().any(|opening| text.starts_with(opening))
            || (is_bare && (!names.is_empty() || text.starts_with(['!', '*', '$'])))
            || (is_bare && self.is_terraform && text.contains('.') && !text.contains([' ', '=']));
        // What a Secret is made of, such as a region, does not become secret by that.
        if kind != SecretKind::SecretData {
            self.names.extend(names.into_iter().map(|name| (name, kind)));
        }
        if !is_expression && !matches!(text, "" | "true" | "false" | "null" | "*" | "~") {
            self.found.push((range, kind));
        }
    }
}
