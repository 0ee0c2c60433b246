//! Tells a paste that is meant as an edit at the cursor from one that is the reader's own document.

/// Shorter than any log line that tells of a denial.
const MIN_LINE_BYTES: usize = 60;

/// Whether the text only makes sense inside a file: a statement, some keys or list items, an ARN.
pub fn is_fragment(text: &str) -> bool {
    let starts_document = |line: &str| {
        ["resource \"", "data \"", "module \"", "apiVersion:", "Resources:"].iter().any(|start| line.starts_with(start))
    };
    if text.contains("\"Statement\"") || text.contains("Statement:") || text.lines().any(starts_document) {
        return false;
    }
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_hcl = matches!(first.split_whitespace().nth(1), Some("=" | "{"));
    let is_statement = ["\"Effect\"", "Effect:", "Effect "].iter().any(|key| text.contains(key));
    let text = text.trim();
    is_statement
        || is_hcl
        || (first.starts_with([' ', '\t']) && text.contains('\n'))
        || text.starts_with(['"', ','])
        || text.starts_with("- ")
        || text.ends_with(',')
        || (!text.contains('\n') && (text.len() < MIN_LINE_BYTES || !text.contains([' ', '{'])))
}
