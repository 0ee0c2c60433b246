//! A Go template as a tree. An action that does not parse is kept as one whose result is not known.

use std::rc::Rc;

use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Kind, Value};

/// How deeply blocks may nest, and parentheses and pipes within an action.
const MAX_DEPTH: usize = 24;

pub enum Node {
    Text(Text),
    Write(Action),
    /// `$name := value`, or with `=` a new value for a variable of an outer block.
    Assign {
        name: String,
        is_new: bool,
        value: Expr,
    },
    Block(Block),
    Define(String, Rc<Vec<Node>>),
}

pub struct Block {
    pub kind: BlockKind,
    /// The variables that it declares.
    pub names: Vec<String>,
    pub subject: Expr,
    pub body: Vec<Node>,
    pub otherwise: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    If,
    With,
    Range,
}

pub struct Action {
    pub expr: Expr,
    /// As written between the braces.
    pub source: String,
    pub span: Span,
    /// Whether nothing else stands on its line.
    pub is_alone: bool,
}

pub enum Expr {
    Literal(Value),
    /// `.a.b`, `$x.a`, or a bare name as in an ApplicationSet's older syntax.
    Path(String),
    Member(Box<Expr>, String),
    Call(String, Vec<Expr>),
    Unknown,
}

struct Parser<'t> {
    template: &'t Text,
    rest: &'t str,
}

pub fn parse(template: &Text) -> Vec<Node> {
    let mut parser = Parser { template, rest: template };
    let mut nodes = Vec::new();
    // Helmfile's layers are read one by one, so an `end` may close nothing.
    while parser.nodes(&mut nodes, 0).is_some() {}
    nodes
}

impl<'t> Parser<'t> {
    /// Reads up to an `end` or an `else`, and gives that action.
    fn nodes(&mut self, nodes: &mut Vec<Node>, depth: usize) -> Option<&'t str> {
        while let Some((before, inner, after)) = next_action(self.rest) {
            let start = self.template.len() - self.rest.len() + before.len();
            let end = self.template.len() - after.len();
            let line_start = self.template.get(..start)?.trim_end_matches([' ', '\t']);
            let is_alone = (line_start.is_empty() || line_start.ends_with('\n'))
                && after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
            let trimmed = inner.strip_prefix('-').filter(|rest| rest.starts_with(char::is_whitespace));
            nodes.push(Node::Text(self.template.part(if trimmed.is_some() { before.trim_end() } else { before })));
            let inner = trimmed.unwrap_or(inner);
            let trimmed = inner.strip_suffix('-').filter(|rest| rest.ends_with(char::is_whitespace));
            self.rest = if trimmed.is_some() { after.trim_start() } else { after };
            let source = trimmed.unwrap_or(inner).trim();
            let (word, operand) = first_word(source);
            match (word, declared(source)) {
                ("end" | "else", _) => return Some(source),
                _ if word.starts_with("/*") => {}
                ("if" | "with" | "range", _) if depth < MAX_DEPTH => nodes.push(self.block(word, operand, depth + 1)),
                ("define", _) if depth < MAX_DEPTH => {
                    let mut body = Vec::new();
                    self.nodes(&mut body, depth + 1);
                    nodes.push(Node::Define(operand.trim_matches('"').to_owned(), body.into()));
                }
                (_, Some((name, is_new, value))) => {
                    nodes.push(Node::Assign { name: name.trim().to_owned(), is_new, value: expression(value) });
                }
                _ => {
                    let span = self.template.span_of(start..end).unwrap_or_default();
                    nodes.push(Node::Write(Action { expr: expression(source), source: source.into(), span, is_alone }));
                }
            }
        }
        nodes.push(Node::Text(self.template.part(std::mem::take(&mut self.rest))));
        None
    }

    fn block(&mut self, word: &str, operand: &str, depth: usize) -> Node {
        let (names, subject) = declared(operand).map_or(("", operand), |(names, _, subject)| (names, subject));
        let (mut body, mut otherwise) = (Vec::new(), Vec::new());
        match self.nodes(&mut body, depth).and_then(|last| last.strip_prefix("else")).map(|it| first_word(it.trim())) {
            Some((word @ ("if" | "with"), operand)) if depth < MAX_DEPTH => {
                otherwise.push(self.block(word, operand, depth + 1));
            }
            Some(_) => _ = self.nodes(&mut otherwise, depth),
            None => {}
        }
        let names = names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let kind = match word {
            "with" => BlockKind::With,
            "range" => BlockKind::Range,
            _ => BlockKind::If,
        };
        Node::Block(Block { kind, names, subject: expression(subject), body, otherwise })
    }
}

fn first_word(action: &str) -> (&str, &str) {
    let (word, rest) = action.split_at(action.find([' ', '\t', '\n', '\r', '(']).unwrap_or(action.len()));
    (word, rest.trim_start())
}

/// The variables before `:=` or `=`, whether they are new, and what follows.
fn declared(action: &str) -> Option<(&str, bool, &str)> {
    let (names, value) = action.split_once('=')?;
    let is_name = |next: char| next.is_alphanumeric() || "$_, \t:".contains(next);
    (names.starts_with('$') && names.chars().all(is_name))
        .then(|| (names.trim_end_matches(':'), names.ends_with(':'), value))
}

/// The text before the next action, the action, and the text after it.
fn next_action(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("{{")?;
    // A comment or a string may hold an action for a later pass.
    let opening = rest.trim_start_matches('-').trim_start();
    let marks = [("/*", "*/"), ("`", "`"), ("\"", "\"")];
    let inside = marks.iter().find_map(|(open, close)| opening.strip_prefix(open)?.split_once(close));
    if inside.is_none() && opening.starts_with("/*") {
        // Go rejects a comment that is never closed, and each later one would search the rest of the text again.
        return None;
    }
    let skipped = inside.map_or(0, |(_, after)| rest.len() - after.len());
    let end = skipped + rest.get(skipped..)?.find("}}")?;
    Some((before, rest.get(..end)?, rest.get(end + 2..)?))
}

fn expression(source: &str) -> Expr {
    // `toYaml` escapes the quotes of an action that it is given, and `tpl` then runs that.
    let is_escaped = source.split_once('"').is_some_and(|(before, _)| before.ends_with('\\'));
    let source = if is_escaped { source.replace("\\\"", "\"") } else { source.to_owned() };
    let mut rest = source.as_str();
    pipeline(&mut rest, 0).filter(|_| rest.is_empty()).unwrap_or(Expr::Unknown)
}

fn pipeline(rest: &mut &str, mut depth: usize) -> Option<Expr> {
    let mut piped = None;
    loop {
        depth += 1;
        if depth >= MAX_DEPTH {
            return None;
        }
        let mut operands = Vec::new();
        *rest = rest.trim_start();
        while !rest.is_empty() && !rest.starts_with(['|', ')']) {
            operands.push(operand(rest, depth)?);
            *rest = rest.trim_start();
        }
        let mut operands = operands.into_iter().chain(piped);
        let stage = match (operands.next()?, operands.collect::<Vec<_>>()) {
            (only, others) if others.is_empty() => only,
            (Expr::Path(name), arguments) => Expr::Call(name, arguments),
            _ => Expr::Unknown,
        };
        let Some(next) = rest.strip_prefix('|') else { return Some(stage) };
        (*rest, piped) = (next, Some(stage));
    }
}

fn operand(rest: &mut &str, depth: usize) -> Option<Expr> {
    let word = |rest: &mut &str| {
        let end = rest.find(|next: char| next.is_whitespace() || "|()".contains(next)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end);
        *rest = after;
        word.to_owned()
    };
    if let Some(inner) = rest.strip_prefix('(') {
        *rest = inner;
        let inner = pipeline(rest, depth)?;
        *rest = rest.strip_prefix(')')?;
        return Some(if rest.starts_with('.') { Expr::Member(Box::new(inner), word(rest)) } else { inner });
    }
    if let Some((raw, after)) = rest.strip_prefix('`').and_then(|raw| raw.split_once('`')) {
        *rest = after;
        return Some(Expr::Literal(Value::from_text(raw)));
    }
    if rest.starts_with('"') {
        return quoted(rest).map(|text| Expr::Literal(Value::from_text(text)));
    }
    let word = word(rest);
    Some(match word.as_str() {
        "true" | "false" => Expr::Literal(Value::from_bool(word == "true")),
        "nil" => Expr::Literal(Value::default()),
        "dict" | "list" if !rest.trim_start().starts_with(|next: char| next != ')' && next != '|') => {
            Expr::Call(word, Vec::new())
        }
        _ if word.parse::<i64>().is_ok() => {
            Expr::Literal(Value { kind: Kind::Number(word.into()), ..Value::default() })
        }
        _ => Expr::Path(word),
    })
}

fn quoted(rest: &mut &str) -> Option<String> {
    let mut characters = rest.strip_prefix('"')?.chars();
    let mut text = String::new();
    loop {
        text.push(match characters.next()? {
            '"' => break,
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
    *rest = characters.as_str();
    Some(text)
}
