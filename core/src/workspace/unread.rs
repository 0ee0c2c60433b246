//! Files that a run met and did not read. One may hold a Deny or a pin, so it must not pass in silence.

use rolefit_types::{Finding, Link, Location, Report, Severity, Status};

use super::paths::parent;

pub struct Unread {
    pub finding: Finding,
    /// What completes the check, where the file may bear on a result.
    pub missing: Option<String>,
    /// Its folder, or the one that refers to it. Only what is declared there may depend on it.
    pub folder: Option<String>,
}

impl Unread {
    /// A file on which no result depends.
    pub fn new(severity: Severity, message: String, help: Option<&str>, place: Location) -> Self {
        let finding = super::finding("unread-input", severity, message, help.map(Into::into), place);
        Self { finding, missing: None, folder: None }
    }
}

/// Adds their findings, and makes `partial` each target that may depend on one. To name a controller is to say that any
/// of the files may be its own.
pub fn add_to_report(all: &[Unread], names_controller: bool, report: &mut Report) {
    let bears_on = |unread: &Unread, chain: &[Link]| {
        let mut places = chain.iter().filter_map(|link| link.location.as_ref());
        (names_controller && !unread.finding.is_note())
            || unread.folder.as_ref().is_none_or(|folder| places.any(|place| parent(&place.input) == folder))
    };
    for unread in all {
        let matters = bears_on(unread, &[]) || report.chains().any(|chain| bears_on(unread, chain));
        let severity = if matters { unread.finding.severity } else { Severity::Info };
        report.findings.push(Finding { severity, ..unread.finding.clone() });
    }
    for target in report.targets.iter_mut().filter(|target| target.status == Status::Checked) {
        let missing = all.iter().filter(|unread| bears_on(unread, &target.chain)).find_map(|it| it.missing.clone());
        if missing.is_some() {
            target.status = Status::Partial;
            target.missing = missing;
        }
    }
}
