//! Points a new finding at the changed line that most likely brought it.

use std::collections::HashMap;
use std::ops::Range;

use rolefit_types::{Finding, Input, Location, Report};
use similar::{DiffTag, TextDiff};

use crate::report::targets_of;

/// Lines of a file that differ, counted from 1, and the text that was and is there.
struct Hunk {
    input: String,
    lines: Range<u32>,
    text: String,
}

/// Puts that line first among each finding's places. `before` has the earlier texts, by today's names.
pub fn point_at_changes(report: &mut Report, before: &HashMap<&String, &String>, now: &[Input]) {
    let old_text = |input: &Input| before.get(&input.name).map_or("", |text| text.as_str());
    let hunks: Vec<_> = now.iter().flat_map(|input| hunks(old_text(input), input)).collect();
    let causes: Vec<_> = report.findings.iter().map(|finding| changed_line(finding, report, &hunks)).collect();
    for (finding, cause) in report.findings.iter_mut().zip(causes) {
        if let Some(cause) = cause {
            finding.locations.retain(|place| *place != cause);
            finding.locations.insert(0, cause);
        }
    }
}

fn hunks(old: &str, input: &Input) -> Vec<Hunk> {
    if old == input.text {
        return Vec::new();
    }
    let diff = TextDiff::from_lines(old, input.text.as_str());
    let mut hunks = Vec::new();
    for change in diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal) {
        let text = diff.iter_changes(change).map(|line| line.value()).collect();
        let Range { start, end } = change.new_range();
        // Lines that were taken out are shown by the one before them.
        let first = if start == end { start.max(1) } else { start + 1 };
        hunks.push(Hunk { input: input.name.clone(), lines: first as u32..end.max(first) as u32 + 1, text });
    }
    hunks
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
