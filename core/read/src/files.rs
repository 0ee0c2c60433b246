//! The inputs of a call, as the readers share them.

use std::cell::Cell;
use std::collections::BTreeMap;

use rolefit_model::Problem;
use rolefit_syntax::Value;
use rolefit_syntax::text::{InputId, Text};
use rolefit_types::{CheckCall, PolicyUse};

use super::paste;
use super::paths::{file_name, normalized};

/// How many parts of a paste are searched for the file that a command names.
const MAX_HEREDOCS: usize = 200;

/// An input, cleaned of what pasting added, with its kind detected. A paste that holds several things gives a file for
/// each, all with the same `id` and `name`.
pub struct File<'a> {
    pub id: InputId,
    pub name: &'a str,
    pub used_as: Option<PolicyUse>,
    /// The file was found in a folder rather than named, so it gives no finding if rolefit does not recognise it.
    pub is_discovered: bool,
    /// Placeholders such as `${CLUSTER_NAME}` are still as written, for `templatefile`, `Fn::Sub` and Flux.
    pub text: Text,
    pub content: Content,
    /// The shell command that was pasted above it, if any.
    pub command: Text,
    /// The documents were read with a template engine's tags skipped.
    pub(super) is_templated: bool,
    /// Syntax errors and other problems in the text.
    pub(super) problems: Vec<Problem>,
    /// The text is output of the AWS CLI. Nothing applies it, so a syntax error from cutting it short does no harm.
    pub(super) is_output: Cell<bool>,
    /// A kustomization, a chart or an Application deploys it.
    pub(super) is_referred_to: Cell<bool>,
    claimed: Cell<bool>,
}

pub enum Content {
    /// Terraform, `.tfvars` or Terragrunt, not parsed yet.
    Hcl,
    /// JSON or YAML, with placeholders still as written. A broken document is left out.
    Documents(Vec<Value>),
    Log,
    /// A Helm template or a program's source, which a tool must run first.
    Program,
    /// The file's `text` is empty.
    Unreadable(Obstacle),
    Other,
}

/// Why nothing is known of what a file holds.
#[derive(Clone, Copy)]
pub enum Obstacle {
    TooLarge,
    Encrypted,
    /// The file system refused it.
    Refused,
}

impl Obstacle {
    /// A clause that follows the file's name, and what to do about it.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::TooLarge => (", which is larger than 64 MiB", "Split it, or give a part of it."),
            Self::Encrypted => (", which is encrypted", "Give a decrypted copy."),
            Self::Refused => ("", "Make it readable."),
        }
    }
}

/// What the readers that follow references between files share.
pub struct Files<'a> {
    pub files: Vec<File<'a>>,
    pub call: &'a CheckCall,
    pub is_chart: &'a dyn Fn(&str) -> bool,
    by_path: BTreeMap<String, usize>,
}

impl File<'_> {
    pub fn documents(&self) -> &[Value] {
        match &self.content {
            Content::Documents(documents) => documents,
            _ => &[],
        }
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Content::Unreadable(obstacle) = self.content { Some(obstacle) } else { None }
    }

    pub fn is_claimed(&self) -> bool {
        self.claimed.get()
    }
}

impl<'a> Files<'a> {
    pub(super) fn new(call: &'a CheckCall, is_chart: &'a dyn Fn(&str) -> bool) -> Self {
        let mut files = Vec::new();
        let mut by_path = BTreeMap::new();
        for (id, input) in (0..).zip(&call.inputs) {
            by_path.entry(normalized(&input.name)).or_insert(files.len());
            files.extend(paste::parts(id, input).into_iter().map(|part| File {
                id,
                name: &input.name,
                used_as: input.used_as,
                is_discovered: input.discovered,
                text: part.text,
                content: part.content,
                command: part.command,
                is_templated: part.is_templated,
                problems: part.problems,
                is_output: Cell::new(false),
                is_referred_to: Cell::new(false),
                claimed: Cell::new(false),
            }));
        }
        Self { files, call, is_chart, by_path }
    }

    /// The file at `path`, which is relative to the folder of the file named `from`.
    pub fn resolve(&self, from: &str, path: &str) -> Option<&File<'a>> {
        let path = if path.starts_with('/') { normalized(path) } else { normalized(&format!("{from}/../{path}")) };
        self.files.get(*self.by_path.get(&path)?)
    }

    /// The paths under a folder, each relative to it.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.by_path.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix))
    }

    /// What a command in `from` finds at `path`: a heredoc above it that was written there, or a file.
    pub(super) fn written_to(&self, from: &File<'_>, path: &str) -> Option<&File<'a>> {
        let name = file_name(path);
        let first = self.files.partition_point(|file| file.id < from.id);
        let above = self.files.iter().skip(first).take(MAX_HEREDOCS).take_while(|file| !std::ptr::addr_eq(*file, from));
        let names_it = |file: &&File<'_>| {
            !file.command.contains("aws ")
                && file.command.split([' ', '>', '/', '"', '\r', '\n']).any(|word| word == name)
        };
        above.filter(names_it).last().or_else(|| self.resolve(from.name, path))
    }

    /// Marks a file as read through another, so that it is not also read as a loose one.
    pub fn claim(&self, file: &File<'_>) {
        file.claimed.set(true);
    }
}
