//! The report for a pull request's comment or a job's summary: the worst findings, then the details folded away.

use rolefit_types::{Finding, Input, LinkState, RenderOptions, Report, Target};

use super::escape::{fenced, literal, prose};
use super::excerpt::Excerpts;
use super::paint::{Canvas, PLAIN};
use super::table::{Row, Table};
use super::{overview, prose_lines, request_lines, severity_word, shown_findings, target_titles};

/// GitHub refuses a comment of more than 65,536 characters. These bytes leave room for the headings and for a caller's
/// own lines.
const ROOM_FOR_SUMMARY: usize = 6_000;
const ROOM_FOR_FINDINGS: usize = 32_000;
const ROOM_FOR_TABLE: usize = 12_000;
const ROOM_FOR_TARGETS: usize = 8_000;
const MOST_IN_SUMMARY: usize = 10;
const MOST_EXCERPTS: usize = 3;
/// A name may be of any length.
const LONGEST_PROSE: usize = 1_000;

pub fn render(report: &Report, inputs: &[Input], options: &RenderOptions) -> String {
    let findings: Vec<_> = shown_findings(report, options.verbose).collect();
    let mut blocks = vec!["## rolefit\n".into(), format!("**{}**\n", short(&overview::conclusion(report, options)))];
    if !findings.is_empty() {
        let lines = findings.iter().map(|finding| headline(severity_word(finding.severity), finding));
        blocks.push(fitted(lines, MOST_IN_SUMMARY, ROOM_FOR_SUMMARY / 2));
    }
    if !report.resolved.is_empty() {
        let lines = report.resolved.iter().map(|finding| headline("fixed", finding));
        blocks.push(fitted(lines, MOST_IN_SUMMARY, ROOM_FOR_SUMMARY / 2));
    }
    if !findings.is_empty() {
        let excerpts = Excerpts::new(inputs);
        let finding_details =
            findings.iter().map(|finding| finding_details(report, finding, &excerpts, options.verbose));
        blocks.push(folded("The findings in full", &fitted(finding_details, usize::MAX, ROOM_FOR_FINDINGS)));
    }
    if !report.targets.is_empty() {
        let mut checked = table(report);
        if options.verbose {
            let target_details = report.targets.iter().map(|target| target_details(report, target));
            checked += &fitted(target_details, usize::MAX, ROOM_FOR_TARGETS);
        }
        blocks.push(folded("What was checked", &checked));
    }
    blocks.join("\n")
}

fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{content}\n</details>\n")
}

/// The blocks that fit, whole, and a count of the others.
fn fitted(blocks: impl ExactSizeIterator<Item = String>, most: usize, room: usize) -> String {
    let mut text = String::new();
    let mut left_out = blocks.len();
    for block in blocks.take(most) {
        if text.len() + block.len() <= room {
            text += &block;
            left_out -= 1;
        }
    }
    if left_out > 0 {
        text += &format!("\nAnd {left_out} more, which `rolefit check` shows.\n");
    }
    text
}

fn short(text: &str) -> String {
    match text.char_indices().nth(LONGEST_PROSE) {
        Some((at, _)) => prose(&format!("{}...", text.split_at(at).0)),
        None => prose(text),
    }
}

fn headline(word: &str, finding: &Finding) -> String {
    let place = finding.locations.first().map(|place| format!(" (`{}:{}`)", place.input, place.line));
    format!("- **{word}**: {}{}\n", short(&finding.message), short(&place.unwrap_or_default()))
}

fn table(report: &Report) -> String {
    let Table { heads, rows } = Table::of_targets(report);
    let mut rows: Vec<_> = rows.iter().zip(&report.targets).collect();
    // What fails must not be the part that is left out.
    rows.sort_by_key(|(_, target)| {
        report.findings.iter().position(|finding| finding.is_for(target)).unwrap_or(usize::MAX)
    });
    let line = |(row, _): (&Row, &Target)| {
        let cells = row.cells.iter().map(String::as_str).chain([row.missing.as_deref().unwrap_or("")]);
        cells.map(|cell| format!("| {} ", literal(&cell.replace('`', "")))).collect::<String>() + "|\n"
    };
    let lines = fitted(rows.into_iter().map(line), usize::MAX, ROOM_FOR_TABLE);
    format!("| {} | To complete |\n{}|\n{lines}", heads.join(" | "), "|---".repeat(heads.len() + 1))
}

fn finding_details(report: &Report, finding: &Finding, excerpts: &Excerpts, verbose: bool) -> String {
    let titles = target_titles(report, finding).join(", ");
    let whose = if titles.is_empty() { titles } else { format!(" ({titles})") };
    let mut blocks = vec![
        format!("### {}: {}{}\n", severity_word(finding.severity), literal(&finding.rule), literal(&whose)),
        // Quoted, so that a message's first word cannot start a block of its own.
        format!("> {}\n", short(&finding.message)),
    ];
    let mut canvas = Canvas::new(&RenderOptions::default());
    for place in finding.locations.iter().take(if verbose { usize::MAX } else { MOST_EXCERPTS }) {
        canvas.line(&[(PLAIN, &overview::place(place))]);
        excerpts.draw(&mut canvas, finding, place, place.end_line.to_string().len(), (PLAIN, "^"));
    }
    if !canvas.text.is_empty() {
        blocks.push(fenced("text", &canvas.text));
    }
    if !finding.requests.is_empty() {
        blocks.push(request_lines(finding, verbose).iter().map(|line| format!("- {}\n", short(line))).collect());
    }
    let help_lines = |help: &String| prose_lines(help).map(short).collect::<Vec<_>>().join("<br>");
    blocks.extend(finding.help.iter().map(|help| format!("**Help:** {}\n", help_lines(help))));
    blocks.extend(finding.fix.iter().map(|fix| format!("**Fix:** {}\n", short(&fix.title))));
    blocks.extend(
        finding.snippet.iter().map(|snippet| fenced(if super::is_diff(finding) { "diff" } else { "" }, snippet)),
    );
    blocks.join("\n") + "\n"
}

fn target_details(report: &Report, target: &Target) -> String {
    let mut list = format!("\n**{}**\n\n", literal(&overview::title(target)));
    for (topic, lines) in overview::details(report, target, true) {
        list += &format!("- {topic}: {}\n", prose(&lines.join("; ")));
    }
    for link in &target.chain {
        let state = match link.state {
            LinkState::Sound => "OK",
            LinkState::Broken => "**broken**",
            LinkState::NotSeen => "not verified",
        };
        let note = link.note.as_deref().map(|note| format!(": {}", prose(note))).unwrap_or_default();
        list += &format!("- chain, {}: {} ({state}{note})\n", overview::link_name(link.kind), literal(&link.name));
    }
    list
}
