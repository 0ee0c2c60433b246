//! Go's templates, as Helm, Helmfile and ApplicationSets use them. `None` is a value that is not known.

mod functions;
mod syntax;

use std::collections::HashMap;
use std::rc::Rc;

pub use functions::printf;

use self::functions::{is_set, shown};
use self::syntax::{Action, Expr, Node};
use crate::symbol_for;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Spelling, Text, TextBuilder, symbol};

/// Nothing is filled in past this length, so that values which repeat each other cannot grow without bound.
pub const MAX_TEXT: usize = 1 << 18;
const MAX_STEPS: usize = 100_000;
/// Blocks, calls and named templates that are being run at once. WebAssembly has a small stack.
const MAX_DEPTH: usize = 96;
const BYTES_PER_STEP: usize = 256;

pub struct Filled {
    /// An action whose result is not known is a symbol.
    pub text: Text,
    /// False where lines were left out, because it is not known what they give.
    pub is_whole: bool,
}

/// The named templates of a chart.
#[derive(Default, Clone)]
pub struct Definitions(HashMap<String, Rc<Vec<Node>>>);

impl Definitions {
    pub fn add(&mut self, template: &Text) {
        for node in syntax::parse(template) {
            if let Node::Define(name, body) = node {
                self.0.insert(name, body);
            }
        }
    }
}

/// With `has_all`, a value that the context lacks is known not to be set.
pub fn fill(template: &Text, context: &Value, has_all: bool) -> Filled {
    fill_with(&Definitions::default(), template, context, has_all)
}

pub fn fill_with(definitions: &Definitions, template: &Text, context: &Value, has_all: bool) -> Filled {
    if !template.contains("{{") {
        return Filled { text: template.clone(), is_whole: true };
    }
    let mut run = Run { definitions, has_all, steps: 0, depth: 0, frame: Frame::default() };
    let filled = run.template(&syntax::parse(template), Some(context.clone()));
    filled.unwrap_or_else(|| Filled { text: Text::symbol("<template>"), is_whole: false })
}

struct Run<'d> {
    definitions: &'d Definitions,
    has_all: bool,
    steps: usize,
    depth: usize,
    frame: Frame,
}

/// The state of one template.
#[derive(Default)]
struct Frame {
    dot: Option<Value>,
    variables: Vec<(String, Option<Value>)>,
    output: TextBuilder,
    has_holes: bool,
}

impl Run<'_> {
    /// Nothing where it is past a limit.
    fn template(&mut self, nodes: &[Node], dot: Option<Value>) -> Option<Filled> {
        let own = Frame { variables: vec![("$".into(), dot.clone())], dot, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, own);
        let outcome = self.nodes(nodes);
        let own = std::mem::replace(&mut self.frame, outer);
        outcome.map(|()| Filled { text: own.output.finish(), is_whole: !own.has_holes })
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps += 1;
        self.depth += 1;
        let is_allowed =
            self.steps < MAX_STEPS && self.depth < MAX_DEPTH && self.frame.output.as_str().len() < MAX_TEXT;
        let result = if is_allowed { work(self) } else { None };
        self.depth -= 1;
        result
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| self.deeper(|run| run.node(node)))
    }

    fn node(&mut self, node: &Node) -> Option<()> {
        match node {
            Node::Text(text) => _ = self.frame.output.push(text),
            Node::Define(..) => {}
            Node::Write(action) => self.write(action),
            Node::Assign { name, is_new, value } => {
                // Such a call is made only to change a map, and what it changes is not followed.
                self.frame.has_holes |= name == "$_" && !matches!(value, Expr::Call(called, _) if called == "required");
                let value = self.evaluate(value);
                match self.frame.variables.iter_mut().rfind(|(own, _)| !is_new && own == name) {
                    Some((_, old)) => *old = value,
                    None => self.frame.variables.push((name.clone(), value)),
                }
            }
            Node::Block { word, names, subject, body, otherwise } => {
                let Some((subject, truth)) = self.evaluate(subject).and_then(|it| Some((it.clone(), is_set(&it)?)))
                else {
                    self.frame.has_holes = true;
                    return Some(());
                };
                let turns = if word == "range" && truth { turns(&subject) } else { vec![(Value::default(), subject)] };
                for (key, value) in turns {
                    let (outer, declared) = (self.frame.dot.clone(), self.frame.variables.len());
                    self.frame.variables.extend(names.iter().rev().cloned().zip([Some(value.clone()), Some(key)]));
                    self.frame.dot = if word == "if" || !truth { outer.clone() } else { Some(value) };
                    self.steps += 1;
                    self.nodes(if truth { body } else { otherwise })?;
                    self.frame.dot = outer;
                    self.frame.variables.truncate(declared);
                }
            }
        }
        Some(())
    }

    fn write(&mut self, Action { expr, source, span, is_alone }: &Action) {
        if let Some(text) = self.evaluate(expr).as_ref().and_then(shown) {
            self.frame.output.push(&text);
        } else if *is_alone || source.contains("indent") {
            // A library chart that is not in the inputs gives nearly every object its labels, and no finding needs them.
            self.frame.has_holes |= !source.to_ascii_lowercase().contains("labels");
        } else {
            let name = source.split('"').nth(1).unwrap_or(source);
            let is_account = self.frame.output.as_str().ends_with("iam::");
            let unknown = if is_account { symbol::account() } else { symbol_for(name, &format!("{{{{ {source} }}}}")) };
            self.frame.output.push_at(&unknown, *span, Spelling::Expression);
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Value> {
        self.deeper(|run| match expr {
            Expr::Literal(value) => Some(value.clone()),
            Expr::Path(path) => run.path(path),
            Expr::Member(base, path) => {
                let base = run.evaluate(base)?;
                run.members(&base, path)
            }
            Expr::Call(name, arguments) => run.call(name, arguments),
            Expr::Unknown => None,
        })
    }

    fn call(&mut self, name: &str, written: &[Expr]) -> Option<Value> {
        if matches!(name, "and" | "or") {
            // One operand can decide, whatever those before it are. Only its truth is then certain.
            let (mut last, mut is_open) = (None, false);
            for operand in written {
                last = self.evaluate(operand);
                match last.as_ref().and_then(is_set) {
                    Some(truth) if truth == (name == "or") => return if is_open && truth { None } else { last },
                    truth => is_open |= truth.is_none(),
                }
            }
            return last.filter(|_| !is_open);
        }
        let arguments = written.iter().map(|argument| self.evaluate(argument)).collect::<Option<Vec<_>>>()?;
        let whole = |filled: Filled| filled.is_whole.then(|| Value::from_text(filled.text));
        let result = match (name, &arguments[..]) {
            ("include" | "template", [name, dot @ ..]) => {
                let body = self.definitions.0.get(name.str())?;
                whole(self.template(body, Some(dot.first().cloned().unwrap_or_default()))?)
            }
            ("tpl", [text, dot]) => {
                whole(self.template(&syntax::parse(&with_actions(&shown(text)?)), Some(dot.clone()))?)
            }
            ("index" | "get", [map, keys @ ..]) => {
                keys.iter().try_fold(map.clone(), |map, key| self.member(&map, key.as_str()?))
            }
            ("dig", [keys @ .., other, map]) => {
                let found = keys.iter().try_fold(map.clone(), |map, key| self.member(&map, key.as_str()?))?;
                Some(if found.is_null() { other.clone() } else { found })
            }
            ("hasKey", [map, key]) if map.entry(key.str()).is_some() => Some(Value::from_bool(true)),
            ("hasKey", [map, _]) => (self.has_all && !map.is_unknown()).then(|| Value::from_bool(false)),
            _ => functions::apply(name, &arguments),
        }?;
        self.steps = self.steps.saturating_add(weight(&result, MAX_STEPS, 0));
        (self.steps < MAX_STEPS).then_some(result)
    }

    fn path(&self, word: &str) -> Option<Value> {
        let (start, path) = word.split_once('.').unwrap_or((word, ""));
        let variable = |name: &str| self.frame.variables.iter().rfind(|(own, _)| own == name)?.1.as_ref();
        match start {
            "" => self.members(self.frame.dot.as_ref()?, path),
            _ if start.starts_with('$') => self.members(variable(start)?, path),
            _ if self.has_all => None,
            // An ApplicationSet's older syntax has no leading dot, and has `path` and `path[0]` beside `path.basename`.
            _ => {
                let found = self.members(variable("$")?, &word.replace("path[", "path.segments.").replace(']', ""))?;
                Some(found.get("path").filter(|_| word == "path").unwrap_or(&found).clone())
            }
        }
    }

    fn members(&self, value: &Value, path: &str) -> Option<Value> {
        let mut keys = path.split('.').filter(|key| !key.is_empty());
        value.get(path).cloned().or_else(|| keys.try_fold(value.clone(), |value, key| self.member(&value, key)))
    }

    fn member(&self, value: &Value, key: &str) -> Option<Value> {
        let found = if value.is_list() { value.items().get(key.parse::<usize>().ok()?) } else { value.get(key) };
        // Helm's own objects, such as `.Capabilities`, start with a capital.
        let is_unset = self.has_all && !value.is_unknown() && !key.starts_with(char::is_uppercase);
        found.cloned().or((is_unset || value.entry(key).is_some()).then(Value::default))
    }
}

/// Gives back the actions that an earlier reader took for placeholders.
fn with_actions(text: &Text) -> Text {
    let mut built = TextBuilder::default();
    for symbol::Run::Symbol(run) | symbol::Run::Literal(run) in symbol::runs(text) {
        match symbol::name_of(run).filter(|name| name.starts_with("{{")) {
            Some(action) => built.push_str(&action),
            None => built.push(&text.part(run)),
        };
    }
    built.finish()
}

/// The key and the value of each turn of a `range`.
fn turns(all: &Value) -> Vec<(Value, Value)> {
    let mut entries: Vec<_> = all.entries().iter().filter(|entry| !entry.value.is_null()).collect();
    entries.sort_by(|one, other| one.key.cmp(&other.key));
    match all.is_map() {
        true => entries.into_iter().map(|entry| (Value::from_text(entry.key.clone()), entry.value.clone())).collect(),
        false => (0..).map(functions::number).zip(all.items().iter().cloned()).collect(),
    }
}

/// What it costs to go through a value, up to `limit`. A list may hold another twice, and so double at each step.
fn weight(value: &Value, limit: usize, depth: usize) -> usize {
    let mut total = if depth > MAX_DEPTH { limit } else { value.text().map_or(0, |text| text.len() / BYTES_PER_STEP) };
    let items = if value.is_list() { value.items() } else { &[] };
    for inner in items.iter().chain(value.entries().iter().map(|entry| &entry.value)) {
        if total < limit {
            total += 1 + weight(inner, limit - total - 1, depth + 1);
        }
    }
    total
}
