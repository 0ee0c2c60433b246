//! The core's side of `rolefit collect`: what a check wants from a cluster, and the calls that were refused.

use std::collections::BTreeSet;

use rolefit_model::catalog::{Catalog, built_in_texts};
use rolefit_types::{CommandKind, CommandWanted, Input, Severity};
use serde::Deserialize;

use super::stored::Stored;
use super::unread::Unread;
use crate::CallError;

pub const GAPS_NAME: &str = "rolefit-gaps.json";

#[derive(Deserialize)]
struct Gaps {
    refused: Vec<FailedCall>,
}

#[derive(Deserialize)]
struct FailedCall {
    command: String,
    reason: String,
}

/// A call that was refused may have held anything, but for a log, which only adds to what the set-up shows.
pub fn gaps(file: &Input) -> Result<Vec<Unread>, CallError> {
    let stored = Stored::parse(file, "list of gaps")?;
    let gap = |(index, FailedCall { command, reason }): (usize, FailedCall)| {
        let is_log = ["kubectl logs ", "kubectl get events "].iter().any(|start| command.starts_with(start));
        let message = format!("`{command}` gave no answer: {}.", reason.trim_end_matches('.'));
        let place = stored.locate(&["refused", &index.to_string(), "command"]);
        let severity = if is_log { Severity::Info } else { Severity::Warning };
        let missing = (!is_log).then(|| format!("Collect again once `{command}` works."));
        Unread { missing, ..Unread::new(severity, message, Some("Collect again once the command works."), place) }
    };
    Ok(stored.content::<Gaps>()?.refused.into_iter().enumerate().map(gap).collect())
}

/// The kinds, variables and flags that the catalogs' queries name, and their images.
pub fn wanted(catalogs: &[Input]) -> Result<CommandWanted, CallError> {
    let controllers = Catalog::new(catalogs)?.all();
    let mut kinds = BTreeSet::new();
    let mut variables = BTreeSet::new();
    let mut flags = BTreeSet::new();
    let texts = built_in_texts().map(|text| -> &str { text }).chain(catalogs.iter().map(|file| file.text.as_str()));
    for word in texts.flat_map(|text| text.split([' ', '\n', '"', '\'', '[', ','])) {
        let Some((source, test)) = word.split_once(':') else { continue };
        // A pattern that takes every name would keep every secret.
        let name = test.split(['=', '!', ']', '.']).next().filter(|name| name.contains(char::is_alphanumeric));
        match source {
            "env" => variables.extend(name),
            "arg" => flags.extend(name),
            _ if source != "*" && source.starts_with(|first: char| first.is_ascii_uppercase() || first == '*') => {
                kinds.insert(source.split_once('.').unwrap_or((source, "*")));
            }
            _ => {}
        }
    }
    let images = controllers.iter().flat_map(|controller| &controller.detect.images);
    Ok(CommandWanted {
        kinds: kinds.into_iter().map(|(kind, group)| CommandKind { kind: kind.into(), group: group.into() }).collect(),
        variables: variables.into_iter().map(Into::into).collect(),
        flags: flags.into_iter().map(Into::into).collect(),
        images: images.map(|image| format!("*{image}*")).collect(),
    })
}
