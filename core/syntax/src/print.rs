//! A tree as text that people would write. A symbol is printed by its name, so it stands for an expression.

use super::{Entry, Kind, Syntax, Value};
use crate::text::symbol::{self, Run};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Json,
    /// Laid out as `terraform fmt` would. A map of [`Syntax::HclBlock`] is a block, under a key that is printed as it is.
    Hcl,
    Yaml,
}

/// How CloudFormation is told that a string holds expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sub {
    ShortTag,
    LongForm,
}

#[derive(Clone)]
pub struct Style {
    pub notation: Notation,
    /// One level of indentation.
    pub step: String,
    /// All on one line, which in YAML is the flow style.
    pub is_inline: bool,
    /// YAML's quote, where strings have one even if they need none.
    pub quote: Option<char>,
    /// Whether YAML's dashes stand further in than their key.
    pub indents_lists: bool,
    pub sub: Option<Sub>,
}

/// Moves every line but the first to the right.
pub fn hang(text: &str, indent: &str) -> String {
    let mut lines = text.split('\n');
    let mut hung = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        hung.extend(["\n", if line.is_empty() { "" } else { indent }, line]);
    }
    hung
}

/// Whether YAML reads it, with no quotes, as this very string.
pub fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:*@=+".contains(&byte))
        && !text.ends_with(':')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Style {
    pub fn new(notation: Notation) -> Self {
        Self { notation, step: "  ".into(), is_inline: false, quote: None, indents_lists: true, sub: None }
    }

    /// Lines after the first are indented as if the first began at the margin.
    pub fn value(&self, value: &Value) -> String {
        match &value.kind {
            Kind::Text(text) => self.string(text),
            Kind::Encoded(tree) if self.notation == Notation::Hcl => format!("jsonencode({})", self.value(tree)),
            Kind::Encoded(tree) => self.value(tree),
            Kind::List(items) if !items.is_empty() => self.list(items),
            Kind::Map(entries) if !entries.is_empty() => self.map(entries),
            Kind::List(_) => "[]".into(),
            Kind::Map(_) => "{}".into(),
            _ => value.as_str().unwrap_or("null").into(),
        }
    }

    pub fn entry(&self, entry: &Entry) -> String {
        self.aligned(entry, 0)
    }

    /// What follows a YAML key's colon.
    pub fn after_colon(&self, value: &Value) -> String {
        let printed = self.value(value);
        let is_block = self.is_yaml_block() && (!value.entries().is_empty() || (value.is_list() && printed != "[]"));
        let indent = if value.is_list() && !self.indents_lists { "" } else { &self.step };
        if is_block { hang(&format!("\n{printed}"), indent) } else { format!(" {printed}") }
    }

    /// The inside of a string between `quote`s.
    pub fn escaped(&self, text: &str, quote: char) -> String {
        let escape = |run| match run {
            Run::Symbol(one) => symbol::spell_out(one).into_owned(),
            Run::Literal(literal) if quote == '\'' => literal.replace('\'', "''"),
            Run::Literal(literal) => {
                let json = super::to_json(&Value::from_text(literal));
                let inner = json.get(1..json.len() - 1).unwrap_or_default();
                match self.notation {
                    Notation::Hcl => inner.replace("${", "$${").replace("%{", "%%{"),
                    _ => inner.to_owned(),
                }
            }
        };
        symbol::runs(text).map(escape).collect()
    }

    pub fn key(&self, key: &str) -> String {
        match self.notation {
            Notation::Hcl if is_identifier(key) => key.into(),
            Notation::Yaml if is_plain(key) && !(self.is_inline && (self.quote.is_some() || key.contains(':'))) => {
                key.into()
            }
            _ => self.quoted(key),
        }
    }

    fn is_yaml_block(&self) -> bool {
        self.notation == Notation::Yaml && !self.is_inline
    }

    fn quoted(&self, text: &str) -> String {
        let quote =
            self.quote.filter(|_| self.notation == Notation::Yaml && !text.contains(char::is_control)).unwrap_or('"');
        format!("{quote}{}{quote}", self.escaped(text, quote))
    }

    fn string(&self, text: &str) -> String {
        let expression =
            symbol::name_of(text).and_then(|name| Some(name.strip_prefix("${")?.strip_suffix('}')?.to_owned()));
        let is_bare = self.quote.is_none() && is_plain(text) && !(self.is_inline && text.contains(':'));
        match (self.notation, self.sub.filter(|_| symbol::occurs_in(text)), expression) {
            (Notation::Hcl, _, Some(expression)) => expression,
            (_, Some(Sub::ShortTag), Some(name)) => {
                format!("{} {name}", if name.contains('.') { "!GetAtt" } else { "!Ref" })
            }
            (_, Some(Sub::ShortTag), None) => format!("!Sub {}", self.quoted(text)),
            (_, Some(Sub::LongForm), _) => format!("{{ \"Fn::Sub\": {} }}", self.quoted(text)),
            (Notation::Yaml, ..) if is_bare => text.into(),
            _ => self.quoted(text),
        }
    }

    fn list(&self, items: &[Value]) -> String {
        let printed: Vec<_> = items.iter().map(|item| self.value(item)).collect();
        match self.notation {
            _ if self.is_inline => format!("[{}]", printed.join(", ")),
            Notation::Yaml => {
                printed.iter().map(|item| format!("- {}", hang(item, "  "))).collect::<Vec<_>>().join("\n")
            }
            Notation::Hcl if matches!(&printed[..], [only] if !only.contains('\n')) => {
                format!("[{}]", printed.concat())
            }
            Notation::Hcl => self.enclosed('[', &(printed.join(",\n") + ","), ']'),
            Notation::Json => self.enclosed('[', &printed.join(",\n"), ']'),
        }
    }

    fn map(&self, entries: &[Entry]) -> String {
        let joined = |separator| entries.iter().map(|entry| self.entry(entry)).collect::<Vec<_>>().join(separator);
        match self.notation {
            _ if self.is_inline => format!("{{ {} }}", joined(", ")),
            Notation::Yaml => joined("\n"),
            Notation::Json => self.enclosed('{', &joined(",\n"), '}'),
            Notation::Hcl => self.enclosed('{', &self.body(entries), '}'),
        }
    }

    /// Attributes and blocks. Each run of one-line attributes has its `=` in one column.
    pub fn body(&self, entries: &[Entry]) -> String {
        let is_block = |entry: &Entry| entry.value.syntax == Syntax::HclBlock;
        let is_short = |entry: &Entry| !is_block(entry) && !self.value(&entry.value).contains('\n');
        let (mut lines, mut follows_block) = (Vec::new(), false);
        for run in entries.chunk_by(|left, right| is_short(left) && is_short(right)) {
            let width = run.iter().map(|entry| self.key(&entry.key).chars().count()).max().unwrap_or_default();
            let was_block = std::mem::replace(&mut follows_block, run.iter().any(is_block));
            lines.extend((!lines.is_empty() && (was_block || follows_block)).then(String::new));
            lines.extend(run.iter().map(|entry| self.aligned(entry, width)));
        }
        lines.join("\n")
    }

    fn aligned(&self, Entry { key, value }: &Entry, width: usize) -> String {
        match self.notation {
            Notation::Hcl if value.syntax == Syntax::HclBlock => format!("{key} {}", self.value(value)),
            Notation::Hcl => format!("{:width$} = {}", self.key(key), self.value(value)),
            _ => format!("{}:{}", self.key(key), self.after_colon(value)),
        }
    }

    fn enclosed(&self, open: char, inside: &str, close: char) -> String {
        format!("{open}{}\n{close}", hang(&format!("\n{inside}"), &self.step))
    }
}
