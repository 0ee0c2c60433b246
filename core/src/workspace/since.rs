//! What a change breaks and fixes: the report, less that of the files at an earlier revision.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use rolefit_types::{CommandCall, CommandSince, Finding, Location, Report, Severity, Status};
use similar::{DiffTag, TextDiff};

use super::Workspace;
use super::file_system::{FileKind, FileSystem};
use super::known::{Ledger, set_aside};
use super::paths::{ancestors, file_name, parent, relative};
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
        let following = self.restored.iter().filter(|(path, _)| parent(path) == real && **path != real);
        names.extend(following.map(|(path, kind)| (file_name(path).into(), *kind)));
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

/// Lines of a file that differ, counted from 1, and the text that was and is there.
struct Hunk {
    input: String,
    lines: Range<u32>,
    text: String,
}

impl Workspace<'_> {
    /// Sets aside the findings that were there at the revision, and lists those that have gone as `resolved`.
    pub(super) fn apply_since(&self, since: &CommandSince, report: &mut Report) -> Option<String> {
        let past = Past::new(self.files.system, since);
        let was_there = |name: &&String| past.kind(&self.files.path(name)).is_some();
        let paths = self.command.paths.iter().filter(was_there).cloned().collect();
        let command = CommandCall { paths, ..self.command.clone() };
        if command.paths.is_empty() && !self.command.paths.is_empty() {
            return None;
        }
        let opened = Workspace::open(&past, &command).and_then(|earlier| Ok((earlier.report(false)?, earlier)));
        let (before, earlier) = match opened {
            Ok(opened) => opened,
            Err(error) => return Some(format!("At {}, {error}. So every finding counts as new.", since.revision)),
        };

        let folder = &self.files.current_folder;
        let moved = since.changes.iter().filter_map(|change| change.before.as_ref().zip(change.now.as_ref()));
        let moved: HashMap<_, _> = moved.map(|(from, to)| (relative(folder, from), relative(folder, to))).collect();
        let ledger = Ledger::new(&earlier, &before, folder);
        let (mut entries, mut owners) = (Vec::new(), Vec::new());
        for (index, finding) in before.findings.iter().enumerate() {
            for mut entry in ledger.entries(finding) {
                for name in entry.file.iter_mut().chain(&mut entry.cluster) {
                    *name = moved.get(name).unwrap_or(name).clone();
                }
                entries.push(entry);
                owners.push(index);
            }
        }
        let findings: Vec<_> = report.findings.iter().chain(&report.silenced).collect();
        let ledger = Ledger::new(self, report, folder);
        // A warning that has become an error is news.
        let matched = ledger.matched(&entries, &findings, |entry, finding| entry.severity <= finding.severity);
        let now = findings.iter().filter(|finding| finding.severity != Severity::Info);
        let now: HashSet<_> =
            now.flat_map(|finding| ledger.entries(finding)).map(|it| (it.rule, it.subject, it.file)).collect();
        let is_still_there = |(index, entry): &(usize, &super::known::Entry)| {
            matched.is_left.get(*index) == Some(&false)
                || now.contains(&(entry.rule.clone(), entry.subject.clone(), entry.file.clone()))
        };
        let staying: HashSet<_> =
            entries.iter().enumerate().filter(is_still_there).map(|(index, _)| owners.get(index)).collect();
        let gone = before.findings.iter().enumerate().filter(|(index, _)| !staying.contains(&Some(index)));
        // A fault that can no longer be seen is not fixed.
        let is_hidden = |finding: &Finding| {
            let mut now = report.targets.iter().filter(|target| target.status == Status::Unchecked);
            now.any(|now| {
                targets_of(&before, finding)
                    .iter()
                    .any(|was| (&was.controller, &was.scope) == (&now.controller, &now.scope))
            })
        };
        let resolved = gone.map(|(_, finding)| finding).filter(|it| it.severity != Severity::Info && !is_hidden(it));
        let resolved = resolved.map(|finding| Finding { fix: None, why: None, ..finding.clone() }).collect();
        report.resolved = resolved;
        set_aside(report, &matched.is_known, &format!("It was there at {}.", since.revision));

        let hunks = self.hunks(&earlier, &moved);
        let causes: Vec<_> = report.findings.iter().map(|finding| changed_line(finding, report, &hunks)).collect();
        for (finding, cause) in report.findings.iter_mut().zip(causes) {
            if let Some(cause) = cause {
                finding.locations.retain(|place| *place != cause);
                finding.locations.insert(0, cause);
            }
        }
        None
    }

    fn hunks(&self, earlier: &Workspace<'_>, moved: &HashMap<String, String>) -> Vec<Hunk> {
        let texts = earlier.sources.iter().map(|input| (moved.get(&input.name).unwrap_or(&input.name), &input.text));
        let texts: HashMap<_, _> = texts.collect();
        let mut hunks = Vec::new();
        for input in &self.sources {
            let old = texts.get(&input.name).map_or("", |text| text.as_str());
            if old == input.text {
                continue;
            }
            let diff = TextDiff::from_lines(old, input.text.as_str());
            for change in diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal) {
                let text = diff.iter_changes(change).map(|line| line.value()).collect();
                let Range { start, end } = change.new_range();
                // Lines that were taken out are shown by the one before them.
                let first = if start == end { start.max(1) } else { start + 1 };
                hunks.push(Hunk { input: input.name.clone(), lines: first as u32..end.max(first) as u32 + 1, text });
            }
        }
        hunks
    }
}

/// The changed line that bears on a finding: one of its own places, one that its target rests on, or one that names
/// its action or its release.
fn changed_line(finding: &Finding, report: &Report, hunks: &[Hunk]) -> Option<Location> {
    let touching = |place: &Location| {
        let overlaps = |hunk: &&Hunk| hunk.lines.start <= place.end_line && place.line < hunk.lines.end;
        hunks.iter().filter(|hunk| hunk.input == place.input).find(overlaps)
    };
    let is_changed = |place: &&Location| touching(place).is_some_and(|hunk| hunk.lines.contains(&place.line));
    if let Some(own) = finding.locations.iter().find(is_changed) {
        return Some(own.clone());
    }
    let targets = targets_of(report, finding);
    let values = targets.iter().flat_map(|target| target.values.values().filter_map(|value| value.location.as_ref()));
    let links = targets.iter().flat_map(|target| target.chain.iter().filter_map(|link| link.location.as_ref()));
    let grounds: Vec<_> = links.chain(values).collect();
    let is_near = |hunk: &&Hunk| {
        finding.locations.iter().chain(grounds.iter().copied()).any(|place| place.input == hunk.input)
            || targets.iter().flat_map(|target| &target.roots).any(|root| hunk.input.starts_with(root))
    };
    let actions = finding.requests.iter().map(|request| request.action.as_str());
    let names: Vec<_> = actions.chain(targets.iter().filter_map(|target| target.release.as_deref())).collect();
    let naming = |hunk: &&Hunk| names.iter().any(|name| hunk.text.contains(name));
    let hunk = (hunks.iter().filter(is_near).find(naming))
        .or_else(|| finding.locations.iter().chain(grounds.iter().copied()).find_map(touching))
        .or_else(|| hunks.iter().find(naming))?;
    let (line, label) = (hunk.lines.start, Some("changed here".into()));
    Some(Location { input: hunk.input.clone(), line, column: 1, end_line: line + 1, end_column: 1, label })
}
