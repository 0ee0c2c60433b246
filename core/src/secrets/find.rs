//! What is secret: sensitive variables, the data of a Secret, access keys and external ids.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use rolefit_read::paths::{joined, normalized, parent};
use rolefit_syntax::text::find_all;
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
const SENSITIVE: &str = "sensitive(";
const ACCESS_KEY_ID_LENGTH: usize = 20;
/// A secret is followed through this many variables.
const MOST_REFERENCES: usize = 8;

pub struct Found {
    pub input: usize,
    pub range: Range<usize>,
    pub kind: SecretKind,
}

/// What kind of name it is, with the folder of the module that declares it. A parameter counts as a variable.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Variable(String),
    Local(String),
}

/// The variables, locals and parameters whose values are secret.
type Names<'t> = BTreeMap<&'t str, BTreeMap<Scope, SecretKind>>;

/// In the order of the inputs and their texts. No two overlap.
pub fn find(inputs: &[Input]) -> Vec<Found> {
    let mut finders: Vec<_> = inputs.iter().map(Finder::new).collect();
    finders.iter_mut().for_each(Finder::by_key);
    follow_references(&mut finders);
    let mut all: Vec<Found> = Vec::new();
    for (input, mut finder) in finders.into_iter().enumerate() {
        // What could not be searched to its end is secret as a whole.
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

/// Finds the values of the variables that secrets refer to, and of those that these refer to in turn.
fn follow_references(finders: &mut [Finder<'_>]) {
    let mut known = Names::new();
    for _ in 0..MOST_REFERENCES {
        let mut new = Names::new();
        for (name, scope, kind) in finders.iter_mut().flat_map(|finder| std::mem::take(&mut finder.names)) {
            if known.entry(name).or_default().insert(scope.clone(), kind).is_none() {
                new.entry(name).or_default().insert(scope, kind);
            }
        }
        if new.is_empty() {
            break;
        }
        for finder in finders.iter_mut() {
            finder.by_name(&new);
        }
    }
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
    // This is asked of every key, and the last two letters rule out nearly all.
    let last = name.as_bytes().last_chunk::<2>()?.map(|byte| byte.to_ascii_lowercase());
    if !matches!(&last, b"id" | b"ds" | b"ey" | b"en" | [b'_' | b'-', _]) {
        return None;
    }
    let letters = || name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let ends_with = |ending: &str| letters().take(ending.len()).eq(ending.bytes().rev());
    // To External Secrets, `secretKey` is the name of a key in a Secret.
    let found = KEY_ENDINGS.iter().find(|(ending, _)| ends_with(ending)).filter(|_| name != "secretKey");
    found.map(|(_, kind)| *kind)
}

/// Searches one input. Its `take` methods record a value as secret.
struct Finder<'t> {
    scanner: Scanner<'t>,
    keys: Rc<[Key<'t>]>,
    is_terraform: bool,
    is_var_file: bool,
    folder: String,
    found: Vec<(Range<usize>, SecretKind)>,
    /// The names that its secrets refer to.
    names: Vec<(&'t str, Scope, SecretKind)>,
}

impl<'t> Finder<'t> {
    fn new(input: &'t Input) -> Self {
        let is_terraform = [".tf", ".tofu", ".hcl"].iter().any(|ending| input.name.ends_with(ending));
        let folder = normalized(parent(&input.name));
        let scanner = Scanner::new(&input.text);
        Self {
            keys: scanner.keys(0..input.text.len()).collect(),
            scanner,
            is_terraform,
            is_var_file: input.name.contains(".tfvars"),
            folder,
            found: Vec::new(),
            names: Vec::new(),
        }
    }

    /// Finds the values that their own key, or the keys around them, show to be secret.
    fn by_key(&mut self) {
        let has = |word: &&str| !find_all(self.scanner.text, word).is_empty();
        let has_blocks = self.is_terraform && ["kubernetes_secret", "set_sensitive"].iter().any(has);
        for &key in self.keys.clone().iter() {
            if self.scanner.is_exhausted() {
                return;
            }
            let word = || first_word(&self.scanner, key);
            match key.name {
                "kind" if word() == "Secret" => self.take_beside(key, DATA_KEYS, SecretKind::SecretData),
                "sensitive" | "NoEcho" if word().eq_ignore_ascii_case("true") => self.take_variable(key),
                "secretGenerator" => self.take_literals(key),
                name if NAME_KEYS.contains(&name) => {
                    if let Some(kind) = kind_of_key(word()) {
                        self.take_beside(key, VALUE_KEYS, kind);
                    }
                }
                name if has_blocks && (DATA_KEYS.contains(&name) || name == "value") => {
                    let heading = self.scanner.heading(&self.scanner.map_around(key));
                    if heading.starts_with("resource \"kubernetes_secret") || heading.starts_with("set_sensitive") {
                        self.take(key, SecretKind::SecretData);
                    }
                }
                name => {
                    if let Some(kind) = kind_of_key(name) {
                        self.take(key, kind);
                    }
                }
            }
        }
        self.by_spelling();
    }

    /// Finds access key ids, and the arguments of `sensitive` and of flags such as `--external-id`.
    fn by_spelling(&mut self) {
        let text = self.scanner.text;
        for at in [find_all(text, "AKIA"), find_all(text, "ASIA")].concat() {
            let rest = self.scanner.at(at..text.len()).bytes().take(ACCESS_KEY_ID_LENGTH + 1);
            if rest.take_while(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()).count()
                == ACCESS_KEY_ID_LENGTH
            {
                self.found.push((at..at + ACCESS_KEY_ID_LENGTH, SecretKind::AccessKey));
            }
        }
        for at in find_all(text, SENSITIVE) {
            if self.is_terraform && !self.scanner.at(0..at).ends_with(char::is_alphanumeric) {
                self.take_scalar(self.scanner.word(at + SENSITIVE.len()), SecretKind::SensitiveVariable);
            }
        }
        for at in find_all(text, " --") {
            let flag = self.scanner.word(at + 1).range;
            if let Some(kind) = kind_of_key(self.scanner.at(flag.clone()))
                && self.scanner.at(flag.end..text.len()).starts_with(' ')
            {
                self.take_scalar(self.scanner.word(flag.end + 1), kind);
            }
        }
    }

    /// Finds the values that are given to secret variables, locals and parameters.
    fn by_name(&mut self, names: &Names<'_>) {
        let own = Scope::Variable(self.folder.clone());
        for (name, kind) in names.iter().filter_map(|(name, scopes)| Some((name, *scopes.get(&own)?))) {
            let opening = format!("variable \"{name}\"");
            for at in find_all(self.scanner.text, &opening) {
                let block = Key { name, start: at, value: at + opening.len() };
                self.take_within(block, "default", kind);
            }
        }
        // Outside its module's own files, a variable is set by its name alone.
        let anywhere = |name: &str| {
            names.get(name)?.iter().find(|(scope, _)| matches!(scope, Scope::Variable(_))).map(|(_, kind)| *kind)
        };
        for &key in self.keys.clone().iter() {
            if self.scanner.is_exhausted() {
                return;
            }
            if key.name == "ParameterKey"
                && let Some(kind) = anywhere(first_word(&self.scanner, key))
            {
                self.take_beside(key, VALUE_KEYS, kind);
            }
            let Some(scopes) = names.get(key.name) else { continue };
            let map = self.scanner.map_around(key);
            let is_assignment = !self.is_terraform && self.scanner.at(key.start..key.value).ends_with('=');
            let kind = match self.scanner.heading(&map).trim_matches('"') {
                "Parameters" if self.scanner.scalars(key).len() > 1 => {
                    if let Some(kind) = anywhere(key.name) {
                        self.take_within(key, "Default", kind);
                    }
                    continue;
                }
                "Parameters" | "inputs" | "variables" => anywhere(key.name),
                "" if self.is_var_file || is_assignment => anywhere(key.name),
                "locals" => scopes.get(&Scope::Local(self.folder.clone())).copied(),
                heading if heading.starts_with("module ") => {
                    self.module_in(map).and_then(|scope| scopes.get(&scope).copied())
                }
                _ => None,
            };
            if let Some(kind) = kind {
                self.take(key, kind);
            }
        }
    }

    /// The local module that a block calls.
    fn module_in(&self, block: Range<usize>) -> Option<Scope> {
        let source = self.scanner.keys(block).find(|key| key.name == "source")?;
        Some(Scope::Variable(joined(&self.folder, first_word(&self.scanner, source))))
    }

    /// `key` says that the variable or the parameter around it is sensitive.
    fn take_variable(&mut self, key: Key<'_>) {
        let heading = self.scanner.heading(&self.scanner.map_around(key));
        let name = heading.strip_prefix("variable ").unwrap_or(heading).trim().trim_matches('"');
        if !name.is_empty() && !name.contains(' ') {
            self.names.push((name, Scope::Variable(self.folder.clone()), SecretKind::SensitiveVariable));
            self.take_beside(key, &["default", "Default"], SecretKind::SensitiveVariable);
        }
    }

    /// The keys within a key's value that have this name.
    fn keys_within(&self, key: Key<'_>, name: &str) -> Vec<Key<'t>> {
        let end = self.scanner.scalars(key).last().map_or(key.value, |last| last.range.end);
        self.scanner.keys(key.value..end).filter(|inner| inner.name == name).collect()
    }

    fn take_within(&mut self, key: Key<'_>, name: &str, kind: SecretKind) {
        for inner in self.keys_within(key, name) {
            self.take(inner, kind);
        }
    }

    /// Kustomize's `literals`, each of which is `key=value`.
    fn take_literals(&mut self, generator: Key<'_>) {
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
        for other in keys {
            self.take(other, kind);
        }
    }

    fn take(&mut self, key: Key<'_>, kind: SecretKind) {
        let is_reference = |inner| !self.keys_within(key, inner).is_empty();
        // A chart's `accessKey: { secretName: ... }` only says where the key is.
        if kind == SecretKind::AccessKey && ["name", "key", "secretName"].into_iter().any(is_reference) {
            return;
        }
        let is_parameter = is_reference("Ref");
        let scalars = self.scanner.scalars(key);
        // Among a function's several arguments, a string is a separator, a key or a file's name.
        let rest = self.scanner.at(key.value..self.scanner.text.len()).trim_start();
        let after_word = rest.trim_start_matches(|it: char| it.is_ascii_lowercase() || it == '_');
        let is_encoded = ["jsonencode(", "yamlencode(", "sensitive("].iter().any(|call| rest.starts_with(call));
        let is_call = self.is_terraform && scalars.len() > 1 && after_word.starts_with('(') && !is_encoded;
        for scalar in scalars.into_iter().filter(|scalar| scalar.is_bare || !is_call) {
            if is_parameter {
                self.names.push((self.scanner.at(scalar.range), Scope::Variable(self.folder.clone()), kind));
            } else {
                self.take_scalar(scalar, kind);
            }
        }
    }

    fn take_scalar(&mut self, Scalar { range, is_bare }: Scalar, kind: SecretKind) {
        let text = self.scanner.at(range.clone());
        let is_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
        let mut refers = false;
        for lead in ["var.", "local.", "!Ref "] {
            for rest in text.split(lead).skip(1) {
                let (name, after) = rest.split_at(rest.len() - rest.trim_start_matches(is_name).len());
                refers = true;
                // Neither what a Secret is made of, such as a region, nor the rest of a map that holds a secret becomes one.
                if kind != SecretKind::SecretData && !after.starts_with(['.', '[']) && !text.contains("==") {
                    let scope = if lead == "local." { Scope::Local } else { Scope::Variable };
                    self.names.push((name, scope(self.folder.clone()), kind));
                }
            }
        }
        let is_template = ["${", "{{", "$("].iter().any(|opening| text.starts_with(opening));
        let is_tag_or_alias = text.starts_with(['!', '*', '$']);
        let is_traversal = self.is_terraform && text.contains('.') && !text.contains([' ', '=']);
        let is_expression = is_template || (is_bare && (refers || is_tag_or_alias || is_traversal));
        if !is_expression && !matches!(text, "" | "true" | "false" | "null" | "*" | "~") {
            self.found.push((range, kind));
        }
    }
}
