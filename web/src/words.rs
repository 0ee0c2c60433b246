//! How the report's words read and look on the page.

use rolefit_types::{Decision, Finding, Location, Origin, PolicyUse, Severity};

use crate::widgets::Icon;

/// Each tone has a colour and an icon, so that colour is never the only signal.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Bad,
    Caution,
    Neutral,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Caution => "caution",
            Self::Neutral => "neutral",
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Good => Icon::PASS,
            Self::Bad => Icon::ERROR,
            Self::Caution => Icon::WARNING,
            Self::Neutral => Icon::INFO,
        }
    }
}

pub fn severity(severity: Severity) -> (Tone, &'static str) {
    match severity {
        Severity::Error => (Tone::Bad, "Error"),
        Severity::Warning => (Tone::Caution, "Warning"),
        Severity::Info => (Tone::Neutral, "Note"),
    }
}

pub fn decision(decision: Decision) -> (Tone, &'static str) {
    let tone = match decision {
        Decision::Allow => Tone::Good,
        Decision::ImplicitDeny | Decision::ExplicitDeny => Tone::Bad,
        Decision::Unknown => Tone::Caution,
    };
    (tone, decision.words())
}

pub fn origin(origin: Origin) -> &'static str {
    match origin {
        Origin::Caller => "set here",
        Origin::Input => "from the files",
        Origin::Assumed => "assumed",
        Origin::Default => "default",
        Origin::Unknown => "not known",
    }
}

pub fn policy_use(used_as: PolicyUse) -> &'static str {
    match used_as {
        PolicyUse::Boundary => "boundary",
        PolicyUse::Scp => "SCP",
    }
}

/// The catalog's titles are written to stand inside a sentence.
pub fn capitalised(title: &str) -> String {
    let (first, rest) = title.split_at_checked(1).unwrap_or(("", title));
    first.to_ascii_uppercase() + rest
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn list(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "2 errors", "1 note", and so on, for the severities that occur.
pub fn finding_counts(findings: &[Finding]) -> Vec<String> {
    let tally = |(severity, noun)| {
        let number = findings.iter().filter(|finding| finding.severity == severity).count();
        (number > 0).then(|| count(number, noun))
    };
    [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")]
        .into_iter()
        .filter_map(tally)
        .collect()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(path)
}

pub fn place(location: &Location) -> String {
    format!("{}:{}", file_name(&location.input), location.line)
}

/// Whether each word of `query` occurs in `text`, in any case.
pub fn matches(query: &str, text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    query.to_ascii_lowercase().split_ascii_whitespace().all(|word| text.contains(word))
}
