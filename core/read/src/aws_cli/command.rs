//! The `aws` command above an output, which names what the output often does not.

use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, MAX_DEPTH, Value};

use crate::shell::words;
use crate::text_with_symbols;

const SERVICES: [&str; 11] =
    ["iam", "eks", "kms", "s3api", "sqs", "secretsmanager", "ssm", "ecr", "efs", "ec2", "events"];

#[derive(Default)]
pub struct Command {
    /// Such as `get-role`. It is empty for any other program or service.
    pub operation: Text,
    /// A map with the keys that the service's output has: `RoleName` for `--role-name`.
    pub options: Value,
    /// The `--query` or the `jq` filter that the output went through.
    pub filter: Option<Text>,
}

impl Command {
    pub fn parse(line: &Text) -> Self {
        let words = line.find("aws ").map(|start| words(line, start)).unwrap_or_default();
        let Some(service) = words.iter().position(|word| SERVICES.contains(&word.as_str())) else {
            return Self::default();
        };
        let is_iam = words.get(service).is_some_and(|name| name == "iam");
        let mut entries = Vec::new();
        let mut filter = None;
        for (index, word) in words.iter().enumerate() {
            let following = || words.iter().skip(index + 1);
            if word == "|" {
                // The word after the pipe is `jq`, and its first argument that is no option is the filter.
                let path = following().skip(1).find(|word| !word.starts_with('-'));
                filter = path.filter(|path| *path != ".").cloned().or(filter);
                break;
            }
            let Some(option) = word.strip_prefix("--") else { continue };
            let (name, value) = match option.split_once('=') {
                Some((name, value)) => (name, Some(word.part(value.trim_matches(['"', '\''])))),
                None => (option, following().next().filter(|value| !value.starts_with("--")).cloned()),
            };
            match value {
                Some(query) if name == "query" => filter = Some(query),
                Some(value) => entries.push(Entry::new(key(name, is_iam), Value::from_text(value))),
                None => {}
            }
        }
        let options = Value::from_entries(entries, line.narrow(str::trim).span().unwrap_or_default());
        Self { operation: words.get(service + 1).cloned().unwrap_or_default(), options, filter }
    }

    /// The output as it was before the filter, if that is a plain path such as `AttachedPolicies[].PolicyArn`.
    pub fn unfiltered(&self, output: &Value) -> Option<Value> {
        let path = self.filter.as_ref()?.replace("[*]", "[]");
        let steps: Vec<&str> = path.trim_start_matches('.').split('.').collect();
        let is_plain = |step: &&str| step.trim_end_matches("[]").chars().all(char::is_alphanumeric);
        (steps.len() < MAX_DEPTH && steps.iter().all(is_plain)).then(|| nested(&steps, output))
    }

    /// What `--output text` printed for a filter: one value, or several with white space between.
    pub fn text_output(&self, text: &Text) -> Option<Value> {
        let line = text.lines().find(|line| !line.trim().is_empty()).filter(|_| self.filter.is_some())?;
        let word = |word: &str| Value::from_text(text_with_symbols(&text.part(word.trim_matches('"'))));
        let mut words: Vec<Value> = line.split_whitespace().map(word).collect();
        let is_one_line = text.trim() == line.trim();
        let value = if words.len() == 1 { words.pop()? } else { Value::from_items(words, text.span()?) };
        Some(value).filter(|value| is_one_line && value.as_str() != Some("None"))
    }
}

fn nested(steps: &[&str], value: &Value) -> Value {
    let Some((step, rest)) = steps.split_first() else { return value.clone() };
    let inner = if step.ends_with("[]") {
        Value::from_items(value.items().iter().map(|item| nested(rest, item)).collect(), value.span)
    } else {
        nested(rest, value)
    };
    Value::from_entries(vec![Entry::new(step.trim_end_matches("[]"), inner)], value.span)
}

/// IAM's keys begin with a capital, and those of EKS do not.
fn key(option: &str, is_iam: bool) -> String {
    let mut key = String::new();
    for (index, word) in option.split('-').enumerate() {
        let (first, rest) = word.split_at_checked(usize::from(is_iam || index > 0)).unwrap_or(("", word));
        key.extend([&first.to_ascii_uppercase(), rest]);
    }
    key
}
