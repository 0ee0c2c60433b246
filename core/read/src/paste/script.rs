//! Reads a shell script that was found in a folder. It is not run, so only what does not depend on its control flow is
//! taken.

use rolefit_syntax::parse_json;
use rolefit_syntax::text::Text;

use super::Part;
use super::lines::{heredoc_end, lines, opens_json};
use crate::Content;

/// The policies in its heredocs with the charts that it installs beside them, and its `kubectl annotate` commands.
pub fn parts(script: &Text) -> Vec<Part> {
    let (mut policies, mut commands) = (Vec::new(), Vec::new());
    let mut lines = lines(script, 0);
    let mut start = 0;
    while let Some((at, line)) = lines.next() {
        let end = at + line.len();
        if line.trim_end().ends_with('\\') {
            continue;
        }
        let command = script.slice(std::mem::replace(&mut start, end)..end);
        if command.trim_start().starts_with('#') {
            continue;
        }
        if let Some(word) = heredoc_end(&command) {
            let Some((last, line)) = lines.find(|(_, line)| line.trim() == word) else { break };
            policies.extend(policy(script.slice(end..last)));
            start = last + line.len();
        } else {
            commands.push(command);
        }
    }
    let installs = |command: &Text| command.contains("helm install ") || command.contains("helm upgrade ");
    commands.retain(|command| command.contains(" annotate ") || (installs(command) && !policies.is_empty()));
    let of_command = |command| Part { command, ..Part::new(Text::default(), Content::Other) };
    policies.into_iter().chain(commands.into_iter().map(of_command)).collect()
}

/// A heredoc that does not parse is skipped, because it may parse once the shell has filled it in.
fn policy(heredoc: Text) -> Option<Part> {
    let is_policy = opens_json(heredoc.trim_start()) && heredoc.contains("\"Statement\"");
    let parsed = is_policy.then(|| parse_json(&heredoc)).filter(|parsed| parsed.errors.is_empty())?;
    Some(Part::new(heredoc, Content::Documents(parsed.documents)))
}
