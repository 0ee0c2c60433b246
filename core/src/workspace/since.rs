//! What a change breaks and fixes: the report, less that of the files at an earlier revision.

use std::collections::{BTreeMap, HashMap, HashSet};

use rolefit_types::{CommandSince, Finding, Report, Status};

use super::changed_lines::point_at_changes;
use super::file_system::{FileKind, FileSystem};
use super::ledger::{Entry, Ledger};
use super::paths::{ancestors, file_name, parent, relative};
use super::{Workspace, set_aside};
use crate::report::targets_of;

/// The files as they were: today's, with the changes undone.
struct Past<'a> {
    now: &'a dyn FileSystem,
    /// Each changed file that was there, and the folders around those.
    restored: BTreeMap<&'a str, FileKind>,
    added: HashSet<&'a str>,
}

impl<'a> Past<'a> {
    fn new(now: &'a dyn FileSystem, since: &'a CommandSince) -> Self {
        let before = || since.changes.iter().filter_map(|change| change.before.as_deref());
        let folders = before().flat_map(|path| ancestors(path).skip(1)).map(|folder| (folder, FileKind::Folder));
        let restored: BTreeMap<_, _> = folders.chain(before().map(|path| (path, FileKind::File))).collect();
        let added = since.changes.iter().filter_map(|change| change.now.as_deref());
        Self { now, added: added.filter(|path| !restored.contains_key(path)).collect(), restored }
    }

    /// The path as Git knows it, which is without links.
    fn real(&self, path: &str) -> String {
        let resolved = |above: &str| Some(self.now.real_path(above)? + path.strip_prefix(above)?);
        ancestors(path).find_map(resolved).unwrap_or_else(|| path.into())
    }
}

impl FileSystem for Past<'_> {
    fn current_folder(&self) -> String {
        self.now.current_folder()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        let real = self.real(path);
        let is_added = self.added.contains(path) || ancestors(&real).any(|above| self.added.contains(above));
        self.restored.get(real.as_str()).copied().or_else(|| self.now.kind(path).filter(|_| !is_added))
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, FileKind)>, String> {
        let real = self.real(folder);
        let mut names: BTreeMap<_, _> = self.now.list(folder).unwrap_or_default().into_iter().collect();
        names.retain(|name, _| !self.added.contains(format!("{real}/{name}").as_str()));
        let children = self.restored.iter().filter(|(path, _)| parent(path) == real && **path != real);
        names.extend(children.map(|(path, kind)| (file_name(path).into(), *kind)));
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &str) -> Result<String, String> {
        let real = self.real(path);
        match self.kind(path) {
            None => Err("it was not there".into()),
            Some(_) if self.restored.contains_key(real.as_str()) => self.now.read_before(&real),
            Some(_) => self.now.read(path),
        }
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.kind(path).map(|_| self.real(path))
    }

    fn tracked_though_ignored(&self, repository: &str) -> Vec<String> {
        self.now.tracked_though_ignored(repository)
    }
}

/// Sets aside the findings that were there at the revision, and lists those that have gone as `resolved`. Gives a
/// message if the revision could not be checked.
pub fn apply(workspace: &Workspace<'_>, since: &CommandSince, report: &mut Report) -> Option<String> {
    let past = Past::new(workspace.files.system, since);
    let mut command = workspace.command.clone();
    command.paths.retain(|name| past.kind(&workspace.files.path(name)).is_some());
    if command.paths.is_empty() && !workspace.command.paths.is_empty() {
        return None;
    }
    let opened = Workspace::open(&past, &command).and_then(|it| Ok((it.report_without_trying_fixes()?, it)));
    let (before, earlier) = match opened {
        Ok(opened) => opened,
        Err(error) => return Some(format!("At {}, {error}. So every finding counts as new.", since.revision)),
    };

    let folder = &workspace.files.current_folder;
    let moves = since.changes.iter().filter_map(|change| change.before.as_ref().zip(change.now.as_ref()));
    let moves: HashMap<_, _> = moves.map(|(from, to)| (relative(folder, from), relative(folder, to))).collect();
    let (owners, entries) = entries_after_moves(&before, &Ledger::new(&earlier, &before, folder), &moves);

    let findings: Vec<_> = report.findings.iter().chain(&report.silenced).collect();
    let ledger = Ledger::new(workspace, report, folder);
    // A warning that has become an error is news.
    let matched = ledger.matched(&entries, &findings, |entry, finding| entry.severity <= finding.severity);
    // A finding is not resolved either while one like it is in the same file.
    let key = |entry: Entry| (entry.rule, entry.subject, entry.file);
    let today = findings.iter().filter(|finding| !finding.is_note()).flat_map(|finding| ledger.entries(finding));
    let today: HashSet<_> = today.map(key).collect();
    let mut unresolved = HashSet::new();
    for (index, (owner, entry)) in owners.into_iter().zip(entries).enumerate() {
        if matched.used.contains(&index) || today.contains(&key(entry)) {
            unresolved.insert(owner);
        }
    }
    for (index, finding) in before.findings.iter().enumerate() {
        if !unresolved.contains(&index) && !finding.is_note() && !is_now_unchecked(finding, &before, report) {
            report.resolved.push(Finding { fix: None, why: None, ..finding.clone() });
        }
    }
    set_aside(report, &matched.is_known, &format!("It was there at {}.", since.revision));

    let texts = earlier.sources.iter().map(|input| (moves.get(&input.name).unwrap_or(&input.name), &input.text));
    point_at_changes(report, &texts.collect(), &workspace.sources);
    None
}

/// The index of each entry's finding, and the entries with today's names for the files that have moved.
fn entries_after_moves(
    report: &Report,
    ledger: &Ledger<'_>,
    moves: &HashMap<String, String>,
) -> (Vec<usize>, Vec<Entry>) {
    let mut all = Vec::new();
    for (index, finding) in report.findings.iter().enumerate() {
        for mut entry in ledger.entries(finding) {
            for name in entry.file.iter_mut().chain(&mut entry.cluster) {
                *name = moves.get(name).unwrap_or(name).clone();
            }
            all.push((index, entry));
        }
    }
    all.into_iter().unzip()
}

/// A fault that can no longer be seen is not fixed.
fn is_now_unchecked(finding: &Finding, before: &Report, now: &Report) -> bool {
    targets_of(before, finding).iter().any(|was| {
        let mut unchecked = now.targets.iter().filter(|target| target.status == Status::Unchecked);
        unchecked.any(|target| target.controller == was.controller && target.scope == was.scope)
    })
}
