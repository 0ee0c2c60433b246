//! The files of one run. Each is read once, and none outside the checked paths and their repository.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use rolefit_syntax::text::{Sources, Span};
use rolefit_types::{Input, Location, PolicyUse, Severity};

use super::file_system::{FileKind, FileSystem};
use super::ignore::Patterns;
use super::paths::{STDIN, ancestors, is_absolute, is_within, joined, normalized, parent, relative, under};
use super::references::references;
use super::unread::Unread;
use super::walk::{Found, repository_of, walk};
use crate::CallError;

const OUTSIDE: &str = "it lies outside the checked paths and their repository";
const NAME_IT: &str = "Name it on the command line to have it read.";
const MAKE_READABLE: &str = "Make it readable, or list it under `exclude` in the config.";

pub struct Files<'a> {
    pub system: &'a dyn FileSystem,
    pub current_folder: String,
    /// The real paths under which files may be read.
    bounds: Vec<String>,
    /// Where the user spelled a folder as an absolute path, its files are named so too.
    absolute: Vec<String>,
    pub excluded: Vec<Rc<Patterns>>,
    pub inputs: Vec<Input>,
    /// The index of each path's input. A file that is no input, such as a catalog, has none.
    taken: HashMap<String, Option<usize>>,
    pub unread: Vec<Unread>,
    /// The config files that a walk met.
    pub configs: BTreeSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(system: &'a dyn FileSystem) -> Self {
        Self {
            system,
            current_folder: system.current_folder(),
            bounds: Vec::new(),
            absolute: Vec::new(),
            excluded: Vec::new(),
            inputs: Vec::new(),
            taken: HashMap::new(),
            unread: Vec::new(),
            configs: BTreeSet::new(),
        }
    }

    /// The path of a name, as the caller or a report spells it.
    pub fn path(&self, name: &str) -> String {
        if matches!(name, "-" | STDIN) { STDIN.into() } else { joined(&self.current_folder, name) }
    }

    pub fn name(&self, path: &str) -> String {
        let is_spelled_out = || self.absolute.iter().any(|folder| is_within(folder, path));
        match self.system.name(path) {
            Some(name) => name,
            None if path == STDIN || (!is_within(&self.current_folder, path) && is_spelled_out()) => path.into(),
            None => relative(&self.current_folder, path),
        }
    }

    /// Gives the path of what the caller names, and lets it be read wherever it is.
    pub fn allow_named(&mut self, name: &str) -> String {
        let path = self.path(name);
        if is_absolute(name) {
            self.absolute.push(normalized(name));
        }
        self.allow(&path);
        path
    }

    /// As `allow_named`, for a path that is checked: its repository may be read too.
    pub fn allow_checked(&mut self, name: &str) -> String {
        let path = self.allow_named(name);
        if let Some(repository) = repository_of(self.system, &path).filter(|_| path != STDIN) {
            if is_absolute(name) {
                self.absolute.push(repository.into());
            }
            self.allow(repository);
        }
        path
    }

    pub fn allow(&mut self, path: &str) {
        self.bounds.extend(self.system.real_path(path));
    }

    /// A path that is not there yet is judged by the folder that it would be in. `.git` may hold a CI job's token.
    pub fn may_read(&self, path: &str) -> bool {
        let Some(real) = ancestors(path).find_map(|path| self.system.real_path(path)) else {
            return false;
        };
        let mut inner = self.bounds.iter().filter_map(|bound| under(bound, &real));
        inner.any(|inner| inner.split('/').all(|part| !part.eq_ignore_ascii_case(".git")))
    }

    /// Whether a path that the config names, or that a link leads to, may be read. If not, that is a gap.
    pub fn admits(&mut self, path: &str) -> bool {
        let is_allowed = self.may_read(path);
        if !is_allowed {
            self.unread.push(self.gap(path, OUTSIDE, NAME_IT));
        }
        is_allowed
    }

    /// The warning on a path that was not read, on which any result may depend.
    fn gap(&self, path: &str, reason: &str, help: &str) -> Unread {
        let name = self.name(path);
        let message = format!("rolefit could not read `{name}`: {reason}.");
        let missing = Some(format!("{message} {help}"));
        Unread { missing, ..Unread::new(Severity::Warning, message, Some(help), Location::start_of(&name)) }
    }

    /// A file that has to be there.
    pub fn read(&self, path: &str) -> Result<Input, CallError> {
        let name = self.name(path);
        match self.system.read(path) {
            Ok(text) => Ok(Input::new(name, text)),
            Err(reason) => Err(CallError(format!("cannot read {name}: {reason}"))),
        }
    }

    /// Keeps a file from being taken as an input.
    pub fn set_aside(&mut self, path: &str) {
        self.taken.insert(path.into(), None);
    }

    /// Takes a file that is named, and gives its input's name.
    pub fn add_file(&mut self, path: &str, used_as: Option<PolicyUse>) -> Result<String, CallError> {
        match self.taken.get(path) {
            Some(index) => {
                if let Some(input) = index.and_then(|index| self.inputs.get_mut(index)) {
                    input.discovered = false;
                    input.used_as = used_as.or(input.used_as);
                }
            }
            None => {
                self.taken.insert(path.into(), Some(self.inputs.len()));
                self.inputs.push(Input { used_as, ..self.read(path)? });
            }
        }
        Ok(self.name(path))
    }

    /// Takes a file, or the files of a folder.
    pub fn add(&mut self, path: &str) -> Result<(), CallError> {
        if path == STDIN || self.system.kind(path) != Some(FileKind::Folder) {
            return self.add_file(path, None).map(drop);
        }
        for found in walk(self.system, path, &self.excluded, &|path| self.may_read(path)) {
            match found {
                Found::File(path) => self.discover(&path),
                Found::Config(path) => _ = self.configs.insert(path),
                Found::Outside(path) if self.is_new(&path) => _ = self.admits(&path),
                Found::UnreadFolder(path, reason) if self.is_new(&path) => {
                    self.unread.push(self.gap(&path, &reason, MAKE_READABLE))
                }
                // It holds nothing that could be deployed.
                Found::DanglingLink(path) if self.is_new(&path) => {
                    let name = self.name(&path);
                    let message = format!("The link `{name}` leads nowhere, so it was not read.");
                    self.unread.push(Unread::new(Severity::Info, message, None, Location::start_of(&name)));
                }
                Found::Outside(_) | Found::UnreadFolder(..) | Found::DanglingLink(_) => {}
            }
        }
        Ok(())
    }

    /// Whether this is the first time that the run meets a path.
    fn is_new(&mut self, path: &str) -> bool {
        !self.taken.contains_key(path) && self.taken.insert(path.into(), None).is_none()
    }

    fn discover(&mut self, path: &str) {
        if !self.is_new(path) {
            return;
        }
        match self.system.read(path) {
            Ok(text) => {
                self.taken.insert(path.into(), Some(self.inputs.len()));
                self.inputs.push(Input { discovered: true, ..Input::new(self.name(path), text) });
            }
            Err(reason) => {
                let name = self.name(path);
                let folder = Some(parent(&name).into());
                self.unread.push(Unread { folder, ..self.gap(path, &reason, MAKE_READABLE) });
                self.inputs.push(Input { discovered: true, is_unreadable: true, ..Input::new(name, "") });
            }
        }
    }

    /// Takes what the inputs refer to, and what that refers to in turn.
    pub fn follow_references(&mut self) {
        let mut next = 0;
        while let Some(input) = self.inputs.get(next) {
            let from = self.path(&input.name);
            let folder = if from == STDIN { self.current_folder.clone() } else { parent(&from).into() };
            for reference in references(&from, &input.text) {
                let path = joined(&folder, &reference.path);
                if !self.follow(&path, next, reference.span) {
                    continue;
                }
                let listed = self.system.list(&path).unwrap_or_default();
                let wanted: BTreeSet<_> =
                    listed.iter().map(|(name, _)| name).filter(|name| (reference.wants)(name)).collect();
                for name in wanted {
                    self.follow(&joined(&path, name), next, reference.span);
                }
            }
            next += 1;
        }
    }

    /// Takes the file at a path that an input refers to. Gives whether it is a folder that may be read.
    fn follow(&mut self, path: &str, from: usize, span: Span) -> bool {
        if self.taken.contains_key(path) {
            return false;
        }
        if !self.may_read(path) {
            self.set_aside(path);
            // This is only a note: the reader that wants the file knows what it may hide.
            let mut unread = self.gap(path, OUTSIDE, NAME_IT);
            unread.finding.severity = Severity::Info;
            if let Some(place) = self.inputs.get(from..=from).and_then(|input| Sources::new(input).locate(span, None)) {
                unread.folder = Some(parent(&place.input).into());
                unread.finding.locations = vec![place];
            }
            self.unread.push(unread);
            return false;
        }
        let kind = self.system.kind(path);
        if kind == Some(FileKind::File) {
            self.discover(path);
        }
        kind == Some(FileKind::Folder)
    }
}
