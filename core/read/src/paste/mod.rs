//! Finds the documents in a text as people save and paste it: first its blocks, then the sections of each block.

mod blocks;
mod clean;
mod describe;
mod ends;
mod lines;
mod script;
mod sections;
mod templated;
mod unreadable;
mod yaml;

use rolefit_model::Problem;
use rolefit_syntax::text::{InputId, Text};
use rolefit_syntax::{SyntaxError, Value, hcl};
use rolefit_types::Input;

pub use self::lines::mentions_failure;
use super::Content;

/// A folder's prose and programs hold examples, which are no part of its set-up.
const NOT_SET_UP: &[&str] = &["md", "mdx", "rst", "adoc", "html", "ps1", "ts", "js", "mjs", "py", "go"];
const SHELL: &[&str] = &["sh", "bash"];
const HCL: &[&str] = &["tf", "tofu", "tfvars", "hcl"];

/// Each part costs far more memory than the two bytes that can spell one.
const MAX_PARTS: usize = 100_000;

pub struct Part {
    pub text: Text,
    pub content: Content,
    pub command: Text,
    pub problems: Vec<Problem>,
    pub is_templated: bool,
}

impl Part {
    fn new(text: Text, content: Content) -> Self {
        Self { text, content, command: Text::default(), problems: Vec::new(), is_templated: false }
    }

    fn parsed(text: Text, documents: Vec<Value>, errors: Vec<SyntaxError>) -> Self {
        Self {
            problems: errors.into_iter().map(Problem::from).collect(),
            ..Self::new(text, Content::Documents(documents))
        }
    }
}

fn add_block(block: blocks::Block, is_hcl: bool, is_paste: bool, parts: &mut Vec<Part>) {
    let first = parts.len();
    sections::read(&block, is_hcl, is_paste, parts);
    if parts.len() == first && lines::changes_set_up(&block.command) {
        parts.push(Part::new(if block.is_prose { Text::default() } else { block.text }, Content::Other));
    }
    let (before, added) = parts.split_at_mut(first);
    let Some(output) = added.first_mut() else { return };
    output.command = block.command;
    // A command and its output often have a fence each.
    let awaits_output = |last: &&mut Part| {
        last.text.trim().is_empty() && [" get-", " list-", " describe-"].iter().any(|verb| last.command.contains(verb))
    };
    if let Some(last) = before.last_mut().filter(awaits_output).filter(|_| output.command.is_empty()) {
        output.command = last.command.clone();
    }
}

/// Splits an input into its documents, logs and commands. There is always at least one part.
pub fn parts(id: InputId, input: &Input) -> Vec<Part> {
    if let Some(part) = unreadable::part(id, input) {
        return vec![part];
    }
    let text = clean::clean(id, &input.text);
    // Only Helm can say what a chart's template holds, and cutting it up as a paste would lose parts of it.
    let is_helm = input.name.split(['/', '\\']).any(|name| name == "templates") && text.contains("{{");
    if input.discovered && is_helm && !text.contains("AWS::") {
        return vec![Part::new(text, Content::Program)];
    }
    if let Some(part) = describe::config_map(&text).or_else(|| templated::stack(&text)) {
        return vec![part];
    }
    let extension = input.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_hcl = HCL.contains(&extension);
    // Terraform reads such a file as it is. Only a paste that was saved under the name is cleaned up.
    if is_hcl && (input.discovered || hcl::parse_body(&text).is_ok_and(|body| !body.blocks.is_empty())) {
        return vec![Part::new(text, Content::Hcl)];
    }
    if let Some(part) = yaml::flow_style(&text, matches!(extension, "yaml" | "yml")) {
        return vec![part];
    }
    let mut parts = Vec::new();
    if input.discovered && SHELL.contains(&extension) {
        parts = script::parts(&text);
    } else if !(input.discovered && NOT_SET_UP.contains(&extension)) {
        let blocks = blocks::blocks(&text, is_hcl);
        let count = blocks.len();
        for block in blocks {
            add_block(block, is_hcl, !input.discovered, &mut parts);
        }
        if count.max(parts.len()) > MAX_PARTS {
            let problems = vec![unreadable::past_limit(id, "holds more than 100,000 separate documents")];
            return vec![Part { problems, ..Part::new(Text::default(), Content::Other) }];
        }
    }
    // Outside its heredocs, a script's braces are the shell's.
    if SHELL.contains(&extension) {
        parts.retain(|part| part.problems.is_empty() || part.command.contains("<<"));
    }
    if parts.is_empty() {
        let is_unread = input.discovered && SHELL.contains(&extension);
        parts.push(Part::new(if is_unread { Text::default() } else { text }, Content::Other));
    }
    parts
}
