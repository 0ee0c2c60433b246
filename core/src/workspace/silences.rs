//! Findings that someone has accepted, with a reason, in a comment or in the config.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rolefit_syntax::hcl;
use rolefit_syntax::text::{Sources, Span, Spelling, Text};
use rolefit_types::{CheckCall, Finding, Input, Location, Report, Severity, Target};

use super::config::Config;
use super::paths::{STDIN, is_within, overlap};
use super::{Workspace, id_of};
use crate::CallError;
use crate::report::targets_of;

const MARK: &str = "rolefit-ignore";

pub struct Silence {
    rule: String,
    /// Where there are any, a finding that lists another action stays.
    actions: Vec<String>,
    /// An id, perhaps with a release.
    controller: Option<String>,
    reason: String,
    covers: Covers,
    location: Location,
    /// Whether this run saw all that it could match, so that matching nothing makes it stale.
    is_in_view: bool,
}

enum Covers {
    /// Lines of the comment's own file.
    Lines(RangeInclusive<u32>),
    /// Findings with a place in one of these inputs.
    Inputs(BTreeSet<String>),
    /// Findings with no place in any of these inputs.
    AllBut(BTreeSet<String>),
}

/// The silences in the comments of `inputs`, and those of the workspace's config.
pub fn collect(workspace: &Workspace<'_>, inputs: &[Input]) -> Vec<Silence> {
    let mut all: Vec<_> = inputs.iter().flat_map(in_comments).collect();
    for silence in &mut all {
        // A module outside the checked paths may have its silence for another of its callers.
        silence.is_in_view = workspace.covers_path(&workspace.files.path(&silence.location.input));
    }
    all.extend(workspace.config.iter().flat_map(|config| in_config(workspace, config)));
    all
}

/// A finding for each silence that this run could have used and did not.
pub fn unused(workspace: &Workspace<'_>, report: &Report) -> Result<Vec<Finding>, CallError> {
    let mut unused = collect(workspace, &workspace.call.inputs);
    unused.retain(|silence| {
        silence.is_in_view
            && workspace.runs_rule(&silence.rule)
            && !report.silenced.iter().any(|finding| silence.matches(finding, report))
    });
    // In a run that is narrowed to some controllers, a silence may be there for another.
    if !unused.is_empty() && workspace.names_controller() {
        let call = CheckCall { controller: None, controllers: Vec::new(), ..workspace.call.clone() };
        let (whole, _) = workspace.judge(&call)?;
        for finding in &whole.findings {
            if !targets_of(&whole, finding).iter().any(|target| workspace.covers_controller(&target.controller)) {
                unused.retain(|silence| !silence.matches(finding, &whole));
            }
        }
    }
    Ok(unused.iter().map(|silence| silence.unused(report)).collect())
}

fn in_config(workspace: &Workspace<'_>, config: &Config) -> Vec<Silence> {
    let files = &workspace.files;
    let unread = files.unread.iter().flat_map(|unread| &unread.finding.locations).map(|place| &place.input);
    let names: Vec<_> = workspace.sources.iter().map(|input| &input.name).chain(unread).collect();
    let names_where =
        |test: &dyn Fn(&str) -> bool| names.iter().copied().filter(|name| test(&files.path(name))).cloned().collect();
    // A config that was only found beside the first path does not speak for the folders of the other paths.
    let is_foreign = |path: &str| {
        let mut pinned = config.settings.checks.iter().flat_map(|check| &check.paths);
        workspace.command.config.is_none()
            && path != STDIN
            && workspace.paths.iter().any(|checked| !overlap(checked, config.folder()) && is_within(checked, path))
            && !pinned.any(|pinned| is_within(&config.resolve(pinned), path))
    };
    let mut all = Vec::new();
    for (silence, place) in config.settings.silences.iter().zip(&config.silence_places) {
        let path = silence.path.as_ref().map(|path| config.resolve(path));
        all.push(Silence {
            rule: silence.rule.clone(),
            actions: silence.actions.clone(),
            controller: silence.controller.clone(),
            reason: silence.reason.clone(),
            covers: match &path {
                Some(path) => Covers::Inputs(names_where(&|other| is_within(path, other))),
                None => Covers::AllBut(names_where(&is_foreign)),
            },
            location: place.clone(),
            is_in_view: workspace.covers_path(path.as_deref().unwrap_or(config.folder()))
                && silence.controller.as_ref().is_none_or(|named| workspace.covers_controller(id_of(named))),
        });
    }
    all
}

fn in_comments(input: &Input) -> Vec<Silence> {
    if !input.text.contains(MARK) {
        return Vec::new();
    }
    let lines: Vec<_> = input.text.lines().flat_map(|line| line.split('\r')).collect();
    let constructs = hcl_constructs(input);
    let mut silences = Vec::new();
    for (number, line) in (1..).zip(&lines) {
        for (at, _) in line.match_indices(MARK) {
            let Some((start, words)) = comment_at(line, at) else { continue };
            let words = format!("{words} ");
            let (names, reason) = words.split_once(" -- ").or(words.split_once("\t-- ")).unwrap_or((&words, ""));
            let mut names = names.split([' ', '\t', ',']).filter(|name| !name.is_empty()).map(String::from);
            let column = |byte| line.get(..byte).map_or(0, |before: &str| before.encode_utf16().count()) as u32 + 1;
            silences.push(Silence {
                rule: names.next().unwrap_or_default(),
                actions: names.collect(),
                controller: None,
                reason: reason.trim().into(),
                covers: Covers::Lines(covered_lines(&lines, number, &constructs)),
                location: Location {
                    line: number,
                    end_line: number,
                    column: column(start),
                    end_column: column(line.len()),
                    ..Location::start_of(&input.name)
                },
                is_in_view: true,
            });
        }
    }
    silences
}

/// Where the comment that has the mark at `at` starts, and its words after the mark.
fn comment_at(line: &str, at: usize) -> Option<(usize, &str)> {
    let before = line.get(..at)?.trim_end();
    let start = ["#", "//", "/*"].iter().find_map(|opening| before.strip_suffix(opening))?.len();
    let after = line.get(at + MARK.len()..).filter(|after| !after.starts_with(char::is_alphanumeric))?;
    Some((start, after.trim_start_matches(':').split("*/").next()?))
}

/// The lines of each expression, since a heredoc's text may stand at any indent.
fn hcl_constructs(input: &Input) -> Vec<RangeInclusive<u32>> {
    let text = Text::at(&input.text, Span::new(0, 0..input.text.len()), Spelling::Verbatim);
    let sources = Sources::new(std::slice::from_ref(input));
    let mut found = Vec::new();
    if let Ok(body) = hcl::parse_body(&text) {
        body.walk(&mut |expression| {
            let place = sources.locate(expression.span, None).filter(|place| place.end_line > place.line);
            found.extend(place.map(|place| place.line..=place.end_line - u32::from(place.end_column == 1)));
        });
    }
    found
}

/// The lines that a comment applies to: its own line or the next, and all that is indented under that.
fn covered_lines(lines: &[&str], comment: u32, constructs: &[RangeInclusive<u32>]) -> RangeInclusive<u32> {
    let line = |number: u32| lines.get(number as usize - 1).copied();
    let is_comment = |line: &str| {
        let line = line.trim();
        line.is_empty()
            || line.starts_with('#')
            || line.starts_with("//")
            || line.starts_with("/*") && line.ends_with("*/")
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_item = |line: &str| line.trim_start().starts_with("- ");
    let first = (comment..).find(|number| !line(*number).is_some_and(is_comment)).unwrap_or(comment);
    let opening = line(first).unwrap_or_default();
    // YAML lets a key's list stand at the key's own indent.
    let is_inside = |line: &str| {
        is_comment(line)
            || indent(line) > indent(opening)
            || (indent(line) == indent(opening) && is_item(line) && !is_item(opening))
    };
    let mut last = first;
    loop {
        last = constructs.iter().filter(|lines| *lines.start() == last).map(|lines| *lines.end()).fold(last, u32::max);
        if !line(last + 1).is_some_and(is_inside) {
            return first..=last;
        }
        last += 1;
    }
}

/// How a silence misses a finding of its rule.
enum Miss {
    Controller,
    NoAction,
    Actions(Vec<String>),
    Place,
}

impl Silence {
    fn matches(&self, finding: &Finding, report: &Report) -> bool {
        !self.reason.is_empty() && self.rule == finding.rule && self.miss(finding, report).is_none()
    }

    fn is_at(&self, places: &[Location]) -> bool {
        match &self.covers {
            Covers::Lines(lines) => {
                places.iter().any(|place| place.input == self.location.input && lines.contains(&place.line))
            }
            Covers::Inputs(names) => places.iter().any(|place| names.contains(&place.input)),
            Covers::AllBut(names) => !places.iter().any(|place| names.contains(&place.input)),
        }
    }

    fn miss(&self, finding: &Finding, report: &Report) -> Option<Miss> {
        if let Some(named) = &self.controller {
            let (id, release) = named.split_once('@').map_or((&**named, None), |(id, release)| (id, Some(release)));
            let is_named = |target: &&Target| {
                target.controller == id && (release.is_none() || target.release.as_deref() == release)
            };
            let targets = targets_of(report, finding);
            if targets.is_empty() || !targets.iter().all(is_named) {
                return Some(Miss::Controller);
            }
        }
        if !self.actions.is_empty() {
            let actions: BTreeSet<_> = finding.requests.iter().map(|request| &request.action).collect();
            let is_other = |action: &&String| !self.actions.iter().any(|named| named.eq_ignore_ascii_case(action));
            let others: Vec<_> = actions.iter().copied().filter(is_other).cloned().collect();
            if actions.is_empty() {
                return Some(Miss::NoAction);
            }
            if !others.is_empty() {
                return Some(Miss::Actions(others));
            }
        }
        (!self.is_at(&finding.locations)).then_some(Miss::Place)
    }

    /// The finding for a silence that matches nothing, with how it misses the likeliest of the report's.
    fn unused(&self, report: &Report) -> Finding {
        let finding = |message: String, help| {
            super::finding("unused-silence", Severity::Warning, message, Some(help), self.location.clone())
        };
        if self.reason.is_empty() || self.rule.is_empty() {
            let rule = if self.rule.is_empty() { "RULE" } else { &self.rule };
            let message = "This silence does not give a rule and a reason, so it is not applied.";
            return finding(message.into(), format!("Write it as `{MARK} {rule} -- why this is fine`."));
        }
        let alike = || report.findings.iter().filter(|other| other.rule == self.rule);
        let near = alike()
            .find(|other| matches!(self.miss(other, report), Some(Miss::Place)))
            .or_else(|| alike().find(|other| self.is_at(&other.locations)));
        let help = match near.and_then(|near| self.advice(near, report)) {
            Some(advice) => format!("{advice} if that is the one meant, or else remove this silence."),
            None => "Remove it, so that it cannot hide a later fault.".into(),
        };
        finding(format!("No `{}` finding matches this silence.", self.rule), help)
    }

    fn advice(&self, finding: &Finding, report: &Report) -> Option<String> {
        let place = finding.locations.first().map(|place| format!("{}:{}", place.input, place.line))?;
        Some(match self.miss(finding, report)? {
            Miss::Controller => {
                format!("The one at {place} is not for `{}`. Correct `controller`", self.controller.as_ref()?)
            }
            Miss::NoAction => format!("The one at {place} lists no action. Write the rule alone before `--`"),
            Miss::Actions(others) => {
                format!("The one at {place} lists `{}`. Name each of its actions in full", others.join("`, `"))
            }
            Miss::Place => format!("It does not cover {place}, where there is one. Move it there"),
        })
    }
}

/// Moves the findings that a silence matches to `report.silenced`.
pub fn apply(silences: &[Silence], report: &mut Report) {
    for mut finding in std::mem::take(&mut report.findings) {
        let silence = silences.iter().find(|silence| silence.matches(&finding, report));
        finding.reason = silence.map(|silence| silence.reason.clone());
        if silence.is_some() { report.silenced.push(finding) } else { report.findings.push(finding) }
    }
}
