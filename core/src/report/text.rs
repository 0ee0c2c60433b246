//! The report as a compiler shows its errors.

use rolefit_types::{Finding, Input, Link, LinkState, RenderOptions, Report, Severity, Target, Verdict, Why};

use super::excerpt::Excerpts;
use super::paint::{BLUE, BOLD, Canvas, DIM, GREEN, PLAIN, RED, Style, YELLOW, padded, severity_style, width};
use super::table::{Row, Table, WIDEST_CELL};
use super::{overview, prose_lines, request_lines, severity_word, shown_findings, target_titles};

/// With more targets, their details are shown only when asked for.
const FEW_TARGETS: usize = 3;
/// With more rows, only those that need attention are shown, so that the overview fits on a screen.
const FEW_ROWS: usize = 14;
const MOST_ROWS_OF_CONCERN: usize = 6;
const MOST_EXCERPTS: usize = 4;

/// Where the lines about a target start.
const DETAILS_COLUMN: usize = 12;

pub fn render(report: &Report, inputs: &[Input], options: &RenderOptions) -> String {
    let canvas = &mut Canvas::new(options);
    canvas.text += &findings(report, inputs, options);
    for target in report.targets.iter().filter(|_| options.verbose || report.targets.len() <= FEW_TARGETS) {
        draw_target(canvas, report, target, options.verbose);
    }
    let all = [Table::of_targets(report), Table::of_identities(report)];
    let folded = all.each_ref().map(Table::folded);
    if options.verbose || folded.iter().map(|table| table.rows.len()).sum::<usize>() <= FEW_ROWS {
        for table in if options.verbose { &all } else { &folded } {
            draw_table(canvas, table, usize::MAX);
        }
    } else {
        draw_summary(canvas, report, all);
    }
    conclude(canvas, report, options)
}

/// Only what a change breaks and fixes, without the overview of all that was checked.
pub fn render_change(report: &Report, inputs: &[Input], options: &RenderOptions) -> String {
    let canvas = &mut Canvas::new(options);
    canvas.text += &findings(report, inputs, options);
    conclude(canvas, report, options)
}

fn conclude(canvas: &mut Canvas, report: &Report, options: &RenderOptions) -> String {
    for finding in &report.resolved {
        canvas.paragraph(&[(GREEN, &format!("fixed[{}]", finding.rule)), (PLAIN, ": "), (PLAIN, &finding.message)], 2);
    }
    let style = if options.failed_by.is_some() { RED } else { verdict_style(report.verdict) };
    canvas.line(&[(style, &overview::conclusion(report, options))]);
    std::mem::take(&mut canvas.text)
}

pub fn findings(report: &Report, inputs: &[Input], options: &RenderOptions) -> String {
    let mut canvas = Canvas::new(options);
    let excerpts = Excerpts::new(inputs);
    for finding in shown_findings(report, options.verbose) {
        draw_finding(&mut canvas, report, finding, &excerpts, options.verbose);
    }
    canvas.text
}

fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => GREEN,
        Verdict::Warn | Verdict::Partial | Verdict::Unchecked => YELLOW,
        Verdict::Fail => RED,
    }
}

fn draw_summary(canvas: &mut Canvas, report: &Report, [targets, identities]: [Table; 2]) {
    draw_table(canvas, &targets.of_concern(|row| row.tone != Some(Verdict::Pass)), MOST_ROWS_OF_CONCERN);
    let is_of_concern = |row: &Row| row.tone == Some(Verdict::Fail) || row.missing.is_some();
    draw_table(canvas, &identities.of_concern(is_of_concern), MOST_ROWS_OF_CONCERN);
    for (topic, line) in overview::in_brief(report) {
        canvas.paragraph(&[(BOLD, topic), (PLAIN, ": "), (PLAIN, &line)], 2);
    }
    canvas.line(&[]);
}

fn draw_table(canvas: &mut Canvas, table: &Table, most: usize) {
    let heads = &table.heads;
    let rows = table.rows.get(..most).unwrap_or(&table.rows);
    if rows.is_empty() {
        return;
    }
    let mut widths: Vec<_> = heads.iter().map(|head| head.len()).collect();
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(&row.cells).filter(|(_, cell)| width(cell) <= WIDEST_CELL) {
            *widest = width(cell).max(*widest);
        }
    }
    let cell = |(text, columns): (&str, &usize)| padded(text, *columns) + "  ";
    canvas.line(&[(BOLD, heads.iter().copied().zip(&widths).map(cell).collect::<String>().trim_end())]);
    for (index, Row { cells, tone, missing }) in rows.iter().enumerate() {
        if let Some((result, names)) = cells.split_last() {
            let names: String = names.iter().map(String::as_str).zip(&widths).map(cell).collect();
            canvas.line(&[(PLAIN, &names), (tone.map_or(DIM, verdict_style), result)]);
        }
        if let Some(text) = missing {
            let is_repeated = rows.get(index.wrapping_sub(1)).is_some_and(|above| above.missing == *missing);
            canvas.paragraph(&[(DIM, "  to complete: "), (PLAIN, if is_repeated { "The same." } else { text })], 4);
        }
    }
    if rows.len() < table.rows.len() {
        canvas.line(&[(DIM, &format!("and {} more, which `--verbose` lists", table.rows.len() - rows.len()))]);
    }
    canvas.line(&[]);
}

fn draw_target(canvas: &mut Canvas, report: &Report, target: &Target, verbose: bool) {
    let heading =
        |topic: &str, index: usize| padded(&format!("  {}", if index == 0 { topic } else { "" }), DETAILS_COLUMN);
    // A chain of one link is the policies, which the details cover.
    let chain = if target.chain.len() > 1 { &target.chain[..] } else { &[] };
    let details = overview::details(report, target, verbose);
    if details.is_empty() && chain.is_empty() {
        return;
    }
    canvas.line(&[(BOLD, &overview::title(target))]);
    for (topic, lines) in details {
        for (index, line) in lines.iter().enumerate() {
            canvas.paragraph(&[(DIM, &heading(topic, index)), (PLAIN, line)], DETAILS_COLUMN + 2);
        }
    }
    for (index, link) in chain.iter().enumerate() {
        let is_repeated = chain.iter().take(index).any(|earlier| earlier.note == link.note);
        let note = link.note.as_deref().filter(|_| !is_repeated).unwrap_or_default();
        draw_link(canvas, &heading("chain", index), link, note);
    }
    canvas.line(&[]);
}

fn draw_link(canvas: &mut Canvas, heading: &str, link: &Link, note: &str) {
    let (style, mark, state) = match link.state {
        LinkState::Sound => (GREEN, "✓ ", ""),
        LinkState::Broken => (RED, "✗ ", "broken"),
        LinkState::NotSeen => (YELLOW, "? ", "not verified"),
    };
    let place = link.location.as_ref().map(|place| format!(" ({})", overview::place(place))).unwrap_or_default();
    let name = padded(overview::link_name(link.kind), 16) + &link.name;
    canvas.line(&[(DIM, heading), (style, mark), (PLAIN, &name), (DIM, &place)]);

    if !state.is_empty() || !note.is_empty() {
        let indent = " ".repeat(DETAILS_COLUMN + 4);
        let colon = if state.is_empty() || note.is_empty() { "" } else { ": " };
        canvas.paragraph(&[(PLAIN, &indent), (style, state), (PLAIN, colon), (PLAIN, note)], indent.len());
    }
}

fn draw_finding(canvas: &mut Canvas, report: &Report, finding: &Finding, excerpts: &Excerpts, verbose: bool) {
    let style = severity_style(finding.severity);
    let head = format!("{}[{}]", severity_word(finding.severity), finding.rule);
    canvas.paragraph(&[(style, &head), (BOLD, ": "), (BOLD, &finding.message)], 2);
    let gutter = finding.locations.iter().map(|place| place.end_line.to_string().len()).max().unwrap_or(1);
    let margin = " ".repeat(gutter);
    for (index, place) in finding.locations.iter().enumerate() {
        let (arrow, style, mark) = if index == 0 { ("--> ", style, "^") } else { ("::: ", BLUE, "-") };
        if index == MOST_EXCERPTS && !verbose {
            let rest = format!("and {} more", finding.locations.len() - index);
            canvas.line(&[(PLAIN, &margin), (BLUE, arrow), (PLAIN, &rest)]);
            break;
        }
        canvas.line(&[(PLAIN, &margin), (BLUE, arrow), (PLAIN, &overview::place(place))]);
        excerpts.draw(canvas, finding, place, gutter, (style, mark));
    }
    for (topic, lines) in remarks(report, finding, verbose) {
        let lead = format!("{topic}: ");
        let indent = " ".repeat(gutter + topic.len() + 5);
        for (index, line) in lines.iter().enumerate() {
            let pieces: &[_] = match index {
                0 => &[(PLAIN, margin.as_str()), (BLUE, " = "), (BOLD, &lead), (PLAIN, line)],
                _ => &[(PLAIN, indent.as_str()), (PLAIN, line)],
            };
            if topic == "help" { canvas.paragraph(pieces, indent.len()) } else { canvas.line(pieces) }
        }
    }
    canvas.line(&[]);
}

/// What follows a finding's excerpts.
fn remarks(report: &Report, finding: &Finding, verbose: bool) -> [(&'static str, Vec<String>); 6] {
    let lines = |text: &Option<String>| text.iter().flat_map(|text| text.lines()).map(String::from).collect();
    let requests = request_lines(finding, verbose).iter().map(|line| line.replace('`', "")).collect();
    let fix = finding.fix.iter().map(|fix| fix.title.clone()).collect();
    let is_denied = finding.severity == Severity::Error || super::is_logged(finding);
    [
        ("for", target_titles(report, finding)),
        (if is_denied { "denied" } else { "not allowed" }, requests),
        ("why", finding.why.as_ref().filter(|_| verbose).map(why_lines).unwrap_or_default()),
        ("help", finding.help.iter().flat_map(|help| prose_lines(help)).map(String::from).collect()),
        ("fix", fix),
        (if super::is_diff(finding) { "diff" } else { "paste" }, lines(&finding.snippet)),
    ]
}

fn why_lines(why: &Why) -> Vec<String> {
    let listed = |values: &[String]| if values.is_empty() { "nothing".into() } else { values.join(", ") };
    let parts = why.parts.iter().map(|part| {
        format!(
            "{}: the policy has {}; the request has {}",
            part.part,
            listed(&part.policy_has),
            listed(&part.request_has)
        )
    });
    let sides = why.sides.iter().map(|side| {
        let place = side.statement.as_ref().map(|it| format!(" ({}:{})", it.input, it.line)).unwrap_or_default();
        format!("{}: {}{place}", side.title, side.decision.words())
    });
    sides.chain(parts).chain(why.evidence.iter().map(|evidence| format!("evidence: {evidence}"))).collect()
}
