//! The plain part of Go's templates, as Helm, Helmfile and ApplicationSets use them.

use super::tree::made;
use crate::symbol_for;
use rolefit_syntax::text::{Span, Spelling, Text, TextBuilder, symbol};
use rolefit_syntax::{Entry, Kind, Value, to_json};

/// Nothing is filled in past this length, so that values which repeat each other cannot grow without bound.
pub const MAX_TEXT: usize = 1 << 18;
const MAX_ACTIONS: usize = 4096;
const MAX_INDENT: usize = 128;

pub struct Filled {
    /// An action whose result is not known is a symbol.
    pub text: Text,
    /// False where lines were left out, because it is not known what they give.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// Its condition is false, so an `else` may be taken.
    Passed,
    Closed,
}

/// An `if`, a `with` or a `range`.
struct Block<'t> {
    branch: Branch,
    /// What `.` means inside it.
    dot: Option<Value>,
    /// A range's `$key, $item`, the items that are still to come (last first), and the text from its body on.
    names: &'t str,
    items: Vec<Entry>,
    body: &'t str,
}

struct Filler<'t> {
    context: &'t Value,
    /// Whether a value that the context lacks is known not to be set.
    has_all: bool,
    blocks: Vec<Block<'t>>,
    variables: Vec<(&'t str, Option<Value>)>,
    output: TextBuilder,
    is_whole: bool,
}

pub fn fill(template: &Text, context: &Value, has_all: bool) -> Filled {
    let (blocks, variables, output) = Default::default();
    let mut filler = Filler { context, has_all, blocks, variables, output, is_whole: true };
    let (mut rest, mut actions) = (template.as_str(), 0);
    while let Some((before, action, after)) = next_action(rest) {
        actions += 1;
        if actions > MAX_ACTIONS || filler.output.as_str().len() > MAX_TEXT {
            return Filled { text: Text::symbol("<template>"), is_whole: false };
        }
        if filler.is_live() {
            filler.output.push(&template.part(before));
        }
        let start = template.len() - rest.len() + before.len();
        let span = template.span_of(start..template.len() - after.len()).unwrap_or_default();
        rest = filler.act(action.trim_matches('-').trim(), after, span);
    }
    let text = if actions == 0 { template.clone() } else { filler.output.push(&template.part(rest)).finish() };
    Filled { text, is_whole: filler.is_whole }
}

fn next_action(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("{{")?;
    // A raw string may hold an action for a later pass.
    let raw = rest.trim_start().strip_prefix('`').and_then(|raw| Some(rest.len() - raw.len() + raw.find('`')?));
    let end = raw.unwrap_or_default() + rest.get(raw.unwrap_or_default()..)?.find("}}")?;
    Some((before, rest.get(..end)?, rest.get(end + 2..)?))
}

fn is_set(value: &Value) -> Option<bool> {
    match &value.kind {
        _ if value.is_unknown() => None,
        Kind::Map(entries) => Some(!entries.is_empty()),
        Kind::Text(text) => Some(!text.is_empty()),
        _ => Some(!value.items().is_empty() && !matches!(value.as_str(), Some("false" | "0"))),
    }
}

impl<'t> Filler<'t> {
    fn is_live(&self) -> bool {
        self.blocks.last().is_none_or(|block| block.branch == Branch::Taken)
    }

    /// Carries out an action, and gives the text to go on with.
    fn act(&mut self, action: &'t str, after: &'t str, span: Span) -> &'t str {
        let (word, operand) = action.split_once(' ').unwrap_or((action, ""));
        match word {
            "if" | "with" | "range" | "define" => self.open(word, operand, after, self.is_live()),
            "else" => {
                let was_passed = self.blocks.last().is_some_and(|block| block.branch == Branch::Passed);
                if let Some(body) = self.close() {
                    return body;
                }
                let (word, operand) = operand.split_once(' ').unwrap_or(("if", "true"));
                self.open(word, operand, after, was_passed);
            }
            "end" => return self.close().unwrap_or(after),
            _ if !self.is_live() || word.starts_with("/*") => {}
            _ => match operand.trim_start_matches(':').strip_prefix("= ") {
                Some(definition) => self.variables.push((word, self.evaluate(definition))),
                None => self.write(action, after, span),
            },
        }
        after
    }

    fn open(&mut self, word: &str, operand: &'t str, body: &'t str, is_live: bool) {
        let (names, operand) = operand.split_once(":=").unwrap_or(("", operand));
        let value = self.evaluate(operand).filter(|_| is_live && word != "define");
        let truth = value.as_ref().and_then(is_set);
        self.is_whole &= truth.is_some() || !is_live;
        let branch = truth.map_or(Branch::Closed, |truth| if truth { Branch::Taken } else { Branch::Passed });
        let outer = self.blocks.last().and_then(|block| block.dot.clone());
        let mut items = Vec::new();
        if let Some(all) = value.as_ref().filter(|_| word == "range" && branch == Branch::Taken) {
            let numbered = all.items().iter().enumerate().map(|(at, item)| Entry::new(at.to_string(), item.clone()));
            items = if all.is_map() { all.entries().to_vec() } else { numbered.collect() };
            items.reverse();
        }
        self.blocks.push(Block { branch, dot: if word == "with" { value } else { outer }, names, items, body });
        self.next_item();
    }

    /// Moves a range on, and gives its body if it has another item.
    fn next_item(&mut self) -> Option<&'t str> {
        let block = self.blocks.last_mut()?;
        let Entry { key, value } = block.items.pop()?;
        let named = block.names.rsplit(',').map(str::trim).zip([value.clone(), Value::from_text(key)]);
        self.variables.extend(named.map(|(name, value)| (name, Some(value))));
        block.dot = Some(value);
        Some(block.body)
    }

    fn close(&mut self) -> Option<&'t str> {
        self.next_item().or_else(|| self.blocks.pop().and(None))
    }

    fn write(&mut self, action: &str, after: &str, span: Span) {
        let indent = action.rsplit_once("indent ").and_then(|(_, width)| width.parse::<usize>().ok());
        let line = self.output.as_str().rsplit('\n').next().unwrap_or_default();
        let is_block = action.contains("indent") || line.trim().is_empty() && after.starts_with(['\n', '\r']);
        match self.evaluate(action) {
            Some(value) if action.contains("toYaml") => self.dump(&value, indent.unwrap_or(line.len())),
            Some(value) if indent.is_none() && (value.as_str().is_some() || value.is_null()) => {
                let quote = if action.contains("quote") { "\"" } else { "" };
                let text = value.text().cloned().or(value.as_str().map(Text::from)).unwrap_or_default();
                self.output.push_str(quote).push(&text).push_str(quote);
            }
            // Every chart includes its labels in this way, and no finding hangs on them.
            _ if is_block => self.is_whole &= action.to_ascii_lowercase().contains("labels"),
            _ => {
                let name = action.split('"').nth(1).unwrap_or(action);
                let is_account = line.ends_with("iam::");
                let unknown =
                    if is_account { symbol::account() } else { symbol_for(name, &format!("{{{{ {action} }}}}")) };
                self.output.push_at(&unknown, span, Spelling::Expression);
            }
        }
    }

    /// Writes a tree as YAML whose keys and strings keep their places.
    fn dump(&mut self, value: &Value, indent: usize) {
        let margin = format!("\n{}", " ".repeat(indent.min(MAX_INDENT)));
        match &value.kind {
            _ if self.output.as_str().len() > MAX_TEXT => self.is_whole = false,
            Kind::Map(entries) if !entries.is_empty() => {
                for entry in entries.iter() {
                    self.output.push_str(&margin).push_str("\"").push(&entry.key).push_str("\":");
                    self.dump(&entry.value, indent + 2);
                }
            }
            Kind::List(items) if !items.is_empty() => {
                for item in items.iter() {
                    self.output.push_str(&margin).push_str("-");
                    self.dump(item, indent + 2);
                }
            }
            Kind::Text(text) if !text.contains(['"', '\\', '\n']) => {
                _ = self.output.push_str(" \"").push(text).push_str("\"")
            }
            _ => _ = self.output.push_str(" ").push_str(&to_json(value)),
        }
    }

    fn evaluate(&self, action: &str) -> Option<Value> {
        if let Some(raw) = action.strip_prefix('`') {
            return Some(Value::from_text(raw.strip_suffix('`')?));
        }
        let mut piped = None;
        for stage in action.split('|') {
            let mut words = stage.split_whitespace();
            let first = words.next()?;
            let arguments: Vec<Value> =
                words.map(|word| self.operand(word)).chain(piped.map(Some)).collect::<Option<_>>()?;
            piped = Some(match (first, &arguments[..]) {
                (_, []) => self.operand(first)?,
                ("quote" | "squote" | "toString" | "toYaml" | "indent" | "nindent" | "required", [.., last]) => {
                    last.clone()
                }
                ("default", [other, value]) => if is_set(value)? { value } else { other }.clone(),
                ("index", [map, keys @ ..]) => {
                    keys.iter().try_fold(map.clone(), |map, key| self.member(&map, key.as_str()?))?
                }
                ("not", [value]) => Value::from_bool(!is_set(value)?),
                ("and" | "or", [rest @ .., last]) => {
                    let deciding = rest.iter().find(|value| is_set(value) != Some(first == "and"));
                    deciding.unwrap_or(last).clone()
                }
                ("eq" | "ne", [left, right]) if !left.is_unknown() && !right.is_unknown() => {
                    Value::from_bool((left.as_str() == right.as_str()) == (first == "eq"))
                }
                _ => return None,
            });
        }
        piped
    }

    fn operand(&self, word: &str) -> Option<Value> {
        if let Some(text) = word.strip_prefix('"') {
            return Some(made(text.strip_suffix('"')?, Span::NOWHERE));
        }
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(made(word, Span::NOWHERE));
        }
        // An ApplicationSet's older syntax has no leading dot, and has `path` and `path[0]` beside `path.basename`.
        let (start, path) = word.split_once('.').unwrap_or((word, ""));
        let (value, path) = match start {
            "true" | "false" => return Some(Value::from_bool(start == "true")),
            "" => (self.blocks.last().and_then(|block| block.dot.as_ref()).unwrap_or(self.context), path),
            "$" => (self.context, path),
            _ if start.starts_with('$') => (self.variables.iter().rfind(|(name, _)| *name == start)?.1.as_ref()?, path),
            _ if self.has_all => return None,
            _ => (self.context, word),
        };
        let steps = path.replace("path[", "path.segments.").replace(']', "");
        let walked = || {
            steps
                .split('.')
                .filter(|key| !key.is_empty())
                .try_fold(value.clone(), |value, key| self.member(&value, key))
        };
        let found = value.get(path).cloned().or_else(walked)?;
        Some(found.get("path").filter(|_| word == "path").unwrap_or(&found).clone())
    }

    fn member(&self, value: &Value, key: &str) -> Option<Value> {
        let found = if value.is_list() { value.items().get(key.parse::<usize>().ok()?) } else { value.get(key) };
        // Helm's own objects, such as `.Capabilities`, start with a capital.
        let is_unset = self.has_all && !value.is_unknown() && !key.starts_with(char::is_uppercase);
        found.cloned().or(is_unset.then(Value::default))
    }
}
