//! Terminal colours.

use rolefit_types::{RenderOptions, Severity};

/// The parameters of an ANSI style.
#[derive(Clone, Copy)]
pub struct Style(&'static str);

pub const PLAIN: Style = Style("");
pub const BOLD: Style = Style("1");
pub const DIM: Style = Style("2");
pub const RED: Style = Style("1;31");
pub const GREEN: Style = Style("1;32");
pub const YELLOW: Style = Style("1;33");
pub const BLUE: Style = Style("1;34");
pub const CYAN: Style = Style("1;36");

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => RED,
        Severity::Warning => YELLOW,
        Severity::Info => CYAN,
    }
}

/// Lines of text. All that is written passes through `inert`, so the only control characters are its own.
pub struct Canvas {
    pub text: String,
    color: bool,
    columns: usize,
}

/// Prose that is wrapped more narrowly than this is harder to read than prose that the terminal breaks.
const FEWEST_COLUMNS: usize = 30;

impl Canvas {
    pub fn new(options: &RenderOptions) -> Self {
        let columns = options.width.map_or(usize::MAX, |width| width as usize);
        Self { text: String::new(), color: options.color, columns }
    }

    /// As `line`, but the last piece is prose, which wraps to lines that are indented by `hang`.
    pub fn paragraph(&mut self, pieces: &[(Style, &str)], hang: usize) {
        let [lead @ .., (style, prose)] = pieces else { return };
        let indent = " ".repeat(hang);
        let mut pieces = lead.to_vec();
        let mut rest = *prose;
        loop {
            let taken: usize = pieces.iter().map(|(_, piece)| width(piece)).sum();
            let (line, after) = first_line(rest, self.columns.saturating_sub(taken).max(FEWEST_COLUMNS));
            pieces.push((*style, line));
            self.line(&pieces);
            if after.is_empty() {
                return;
            }
            (pieces, rest) = (vec![(PLAIN, indent.as_str())], after);
        }
    }

    pub fn line(&mut self, pieces: &[(Style, &str)]) {
        let start = self.text.len();
        for &(Style(style), piece) in pieces {
            let piece = super::escape::inert(piece);
            let is_styled = self.color && !style.is_empty() && !piece.is_empty();
            self.text += &if is_styled { format!("\x1b[{style}m{piece}\x1b[0m") } else { piece };
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        let line = self.text.split_off(start.min(self.text.len()));
        self.text += &super::escape::no_command(&line);
        self.text.push('\n');
    }
}

/// The words that fit, and the rest. What stands between backticks is never broken, so that it can be copied.
fn first_line(prose: &str, columns: usize) -> (&str, &str) {
    let mut end = None;
    let mut is_code = false;
    for (column, (at, character)) in prose.char_indices().enumerate() {
        is_code ^= character == '`';
        if character == ' ' && !is_code && (column <= columns || end.is_none()) {
            end = Some(at);
        }
        if let Some(end) = end.filter(|_| column >= columns) {
            return (&prose[..end], &prose[end + 1..]);
        }
    }
    (prose, "")
}

/// The columns that a text takes on a terminal. Near enough for the scripts and emoji that turn up in comments.
pub fn width(text: &str) -> usize {
    let columns = |character: char| match character as u32 {
        0x300..=0x36F | 0x200B..=0x200F | 0xFE00..=0xFE0F | 0xFEFF => 0,
        0x1100..=0x115F | 0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xFF01..=0xFF60 | 0x1F300..=0x3FFFF => 2,
        _ => 1,
    };
    text.chars().map(columns).sum()
}

pub fn padded(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}
