//! Shows a finished report. Renderers see only the report and the inputs' text, and keep users' text inert.

mod crop;
pub(crate) mod escape;
mod excerpt;
mod github;
mod markdown;
mod overview;
mod paint;
mod rule_page;
mod sarif;
mod table;
mod text;

pub(crate) use excerpt::Excerpts;
pub(crate) use overview::title as overview_title;
use rolefit_types::{Finding, Input, RenderOptions, Report, ReportFormat, Severity, Target};
pub(crate) use rule_page::is_rule;
pub use rule_page::rules;
pub(crate) use text::render_change;

use crate::rules::audit::excess_grant;
use crate::rules::observed::logged_denial;

pub fn render(report: &Report, inputs: &[Input], options: &RenderOptions) -> String {
    match options.format {
        ReportFormat::Text => text::render(report, inputs, options),
        ReportFormat::Findings => text::findings(report, inputs, options),
        ReportFormat::Markdown => markdown::render(report, inputs, options),
        ReportFormat::Sarif => sarif::render(report, inputs, options.verbose),
        ReportFormat::Github => github::render(report, options),
    }
}

pub(crate) fn shown_findings(report: &Report, verbose: bool) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(move |finding| verbose || is_shown_unasked(finding))
}

/// Whether a finding is shown without `--verbose`. Of the notes, only two kinds answer what the user asked: an audit's
/// smaller policies, and what became of a logged denial.
pub(crate) fn is_shown_unasked(finding: &Finding) -> bool {
    finding.severity != Severity::Info || is_diff(finding) || is_logged(finding)
}

fn is_logged(finding: &Finding) -> bool {
    finding.rule == logged_denial::RULE.name && !finding.requests.is_empty()
}

/// Whether its snippet is a diff, and not text to paste.
fn is_diff(finding: &Finding) -> bool {
    finding.rule == excess_grant::RULE.name
}

pub(crate) fn targets_of<'r>(report: &'r Report, finding: &Finding) -> Vec<&'r Target> {
    report.targets.iter().filter(|target| finding.is_for(target)).collect()
}

/// Targets past these are counted, not listed.
const MOST_TARGETS: usize = 6;

/// The titles of the targets that have the finding, where there are several to tell apart.
fn target_titles(report: &Report, finding: &Finding) -> Vec<String> {
    let titles = targets_of(report, finding).into_iter().filter(|_| report.targets.len() > 1).map(overview::title);
    at_most(titles.collect(), MOST_TARGETS)
}

/// The first lines, and a count of the rest.
fn at_most(mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most.saturating_add(1) {
        let rest = lines.split_off(most).len();
        lines.push(format!("and {rest} more"));
    }
    lines
}

/// Splits a help into its lines. A line break between backticks is a part of a user's name, and starts no line.
fn prose_lines(prose: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    prose.split(move |character| {
        is_code ^= character == '`';
        character == '\n' && !is_code
    })
}

fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// Requests past these are counted, not listed.
const MOST_REQUESTS: usize = 8;

/// A line for each of a finding's requests.
fn request_lines(finding: &Finding, verbose: bool) -> Vec<String> {
    let lines = finding.requests.iter().map(|request| format!("`{}` on `{}`", request.action, request.resource));
    at_most(lines.collect(), if verbose { usize::MAX } else { MOST_REQUESTS })
}

/// The whole finding as plain lines, for formats that have one field for it.
fn in_full(report: &Report, finding: &Finding) -> String {
    let mut lines = vec![escape::inert(&finding.message)];
    lines.extend(target_titles(report, finding).iter().map(|title| format!("For {}.", escape::inert(title))));
    lines.extend(request_lines(finding, false).iter().map(|request| format!("- {}", escape::inert(request))));
    lines.extend(finding.help.iter().flat_map(|help| prose_lines(help)).map(escape::inert));
    lines.extend(finding.snippet.iter().flat_map(|snippet| snippet.lines()).map(escape::inert));
    lines.join("\n")
}
