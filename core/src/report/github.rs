//! Workflow commands, which GitHub Actions turns into annotations on the pull request.

use rolefit_types::{Finding, RenderOptions, Report, Severity, Verdict};

use super::escape::{inert, no_command, percent_encoded};
use super::{in_full, overview, shown_findings};

/// Of one step's annotations, GitHub keeps this many at each level, and drops the rest unannounced.
const MOST_AT_A_LEVEL: usize = 10;
/// It cuts a longer message off.
const LONGEST_MESSAGE: usize = 4096;

pub fn render(report: &Report, options: &RenderOptions) -> String {
    let conclusion = data(&inert(&overview::conclusion(report, options)));
    let is_unexplained = report.verdict == Verdict::Unchecked || options.failed_by.is_some();
    let mut commands = String::new();
    for (severity, level) in [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "notice")] {
        let findings = shown_findings(report, options.verbose).filter(|finding| finding.severity == severity);
        let mut annotations: Vec<_> = findings.map(|finding| annotation(report, finding)).collect();
        if severity == Severity::Info {
            let shortfalls = report.targets.iter().filter_map(overview::shortfall);
            annotations.splice(..0, shortfalls.map(|message| format!("title=rolefit::{}", data(&inert(&message)))));
        }
        if annotations.len() > MOST_AT_A_LEVEL {
            let rest = annotations.split_off(MOST_AT_A_LEVEL - 1).len();
            annotations
                .push(format!("title=rolefit::{rest} more {level}s are left out. `rolefit check` shows them all."));
        }
        commands.extend(annotations.iter().map(|annotation| format!("::{level} {annotation}\n")));
    }
    let lead = if is_unexplained { "::error title=rolefit::" } else { "" };
    format!("{commands}{lead}{}\n", no_command(&conclusion))
}

fn annotation(report: &Report, finding: &Finding) -> String {
    let mut properties = format!("title={}", property(&format!("rolefit {}", finding.rule)));
    if let Some(place) = finding.locations.first() {
        properties += &format!(",file={},line={},endLine={}", property(&place.input), place.line, place.end_line);
        // GitHub takes columns only on a single line.
        if place.line == place.end_line {
            properties += &format!(",col={},endColumn={}", place.column, place.end_column);
        }
    }
    let message: String = in_full(report, finding).chars().take(LONGEST_MESSAGE).collect();
    format!("{properties}::{}", data(&message))
}

fn data(text: &str) -> String {
    percent_encoded(text, &|character| !"%\n".contains(character))
}

fn property(text: &str) -> String {
    percent_encoded(&inert(text), &|character| !"%:,".contains(character))
}
