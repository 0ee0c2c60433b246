//! Go's templates, as Helm, Helmfile and ApplicationSets use them. `None` is a value that is not known.

mod functions;
mod syntax;

use std::collections::HashMap;
use std::rc::Rc;

pub use functions::printf;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Spelling, Text, TextBuilder, symbol};

use self::functions::{is_set, shown};
use self::syntax::{Action, Block, BlockKind, Expr, Node};
use super::budget::Budget;
use crate::symbol_for;

/// Nothing is filled in past this length, so that values which repeat each other cannot grow without bound.
pub const MAX_TEXT: usize = 1 << 18;
/// The work that one template may do, so that a runaway one does not use up the budget of the others.
const MAX_STEPS: usize = 100_000;
/// Blocks, calls and named templates that are being run at once. WebAssembly has a small stack.
const MAX_DEPTH: usize = 96;
/// A step of a template is cheap, and this many cost the entry point as much as one value.
const STEPS_PER_VALUE: usize = 4;

pub struct Filled {
    /// An action whose result is not known is a symbol.
    pub text: Text,
    /// False where lines were left out, because it is not known what they give.
    pub is_whole: bool,
}

/// The named templates of a chart.
#[derive(Default)]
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

/// Fills in a template whose context may have more values than are known.
pub fn fill(template: &Text, context: &Value, budget: &Budget) -> Filled {
    fill_with(&Definitions::default(), template, context, false, budget)
}

/// With `has_all`, a value that the context lacks is known not to be set.
pub fn fill_with(
    definitions: &Definitions,
    template: &Text,
    context: &Value,
    has_all: bool,
    budget: &Budget,
) -> Filled {
    if !template.contains("{{") {
        return Filled { text: template.clone(), is_whole: true };
    }
    let unknown = || Filled { text: Text::symbol("<template>"), is_whole: false };
    if !budget.spend_on_text(template) {
        return unknown();
    }
    let mut run = Run { definitions, has_all, steps: Budget::new(MAX_STEPS), depth: 0, frame: Frame::default() };
    let filled = run.template(&syntax::parse(template), Some(context.clone()));
    budget.spend((MAX_STEPS - run.steps.left()) / STEPS_PER_VALUE);
    filled.filter(|filled| budget.spend_on_text(&filled.text)).unwrap_or_else(unknown)
}

struct Run<'d> {
    definitions: &'d Definitions,
    has_all: bool,
    steps: Budget,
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
    /// Returns `None` past a limit.
    fn template(&mut self, nodes: &[Node], dot: Option<Value>) -> Option<Filled> {
        let own = Frame { variables: vec![("$".into(), dot.clone())], dot, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, own);
        let outcome = self.nodes(nodes);
        let own = std::mem::replace(&mut self.frame, outer);
        outcome.map(|()| Filled { text: own.output.finish(), is_whole: !own.has_holes })
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let is_allowed = self.steps.spend(1) && self.depth < MAX_DEPTH && self.frame.output.as_str().len() < MAX_TEXT;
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
            Node::Block(block) => self.block(block)?,
        }
        Some(())
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        let subject = self.evaluate(&block.subject);
        let (Some(truth), Some(subject)) = (subject.as_ref().and_then(is_set), subject) else {
            self.frame.has_holes = true;
            return Some(());
        };
        let iterates = truth && block.kind == BlockKind::Range;
        let moves_dot = truth && block.kind != BlockKind::If;
        let iterations = if iterates { iterations(&subject) } else { vec![(Value::default(), subject)] };
        if !self.steps.spend(iterations.len()) {
            return None;
        }
        for (key, value) in iterations {
            let outer_dot = self.frame.dot.clone();
            let outer_variables = self.frame.variables.len();
            self.frame.variables.extend(block.names.iter().rev().cloned().zip([Some(value.clone()), Some(key)]));
            if moves_dot {
                self.frame.dot = Some(value);
            }
            self.nodes(if truth { &block.body } else { &block.otherwise })?;
            self.frame.dot = outer_dot;
            self.frame.variables.truncate(outer_variables);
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

    /// `and` or `or`, which stop at the first operand whose truth is `decisive`. That operand decides even after unknown
    /// ones, though only the result's truth is then certain.
    fn logical(&mut self, operands: &[Expr], decisive: bool) -> Option<Value> {
        let mut last = None;
        let mut has_unknown = false;
        for operand in operands {
            last = self.evaluate(operand);
            match last.as_ref().and_then(is_set) {
                Some(truth) if truth == decisive => return if has_unknown && truth { None } else { last },
                truth => has_unknown |= truth.is_none(),
            }
        }
        last.filter(|_| !has_unknown)
    }

    fn call(&mut self, name: &str, written: &[Expr]) -> Option<Value> {
        if matches!(name, "and" | "or") {
            return self.logical(written, name == "or");
        }
        let arguments = written.iter().map(|argument| self.evaluate(argument)).collect::<Option<Vec<_>>>()?;
        if !arguments.iter().all(|argument| self.steps.spend(reading_cost(name, argument))) {
            return None;
        }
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
        // A list may hold another twice, and so double at each call.
        self.steps.spend_on(&result).then_some(result)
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

/// Restores the actions that an earlier reader took for placeholders.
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

/// The key and the value of each iteration of a `range`.
fn iterations(all: &Value) -> Vec<(Value, Value)> {
    let mut entries: Vec<_> = all.entries().iter().filter(|entry| !entry.value.is_null()).collect();
    entries.sort_by(|one, other| one.key.cmp(&other.key));
    if all.is_map() {
        entries.into_iter().map(|entry| (Value::from_text(entry.key.clone()), entry.value.clone())).collect()
    } else {
        (0..).map(functions::number).zip(all.items().iter().cloned()).collect()
    }
}

/// The steps that a function takes to go through an argument. A regular expression does far more for each byte.
fn reading_cost(function: &str, argument: &Value) -> usize {
    let bytes = argument.str().len();
    let is_regex = function.contains("regex") || function.contains("Regex");
    (argument.items().len() + argument.entries().len()) / 8 + if is_regex { bytes } else { bytes / 32 }
}
