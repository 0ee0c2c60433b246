//! What a caller of the root module could set to make a block exist that its defaults leave out.

use std::fmt;

use rolefit_syntax::Value;
use rolefit_syntax::hcl::{Expr, ExprKind, Step};

use super::collection::{boolean, integer};
use super::config::address_of;
use super::{Evaluation, Scope};
use crate::tree::with;

/// Locals and arguments through which a variable is followed.
const MAX_HOPS: usize = 16;

/// A truth value for a variable of the root, or for a key within one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Switch {
    path: Vec<String>,
    truth: bool,
}

impl fmt::Display for Switch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.path.join("."), self.truth)
    }
}

impl Switch {
    /// The value of the variable `name` with this set in it.
    pub(super) fn apply(&self, name: &str, value: Value) -> Value {
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        match path.split_first() {
            Some((own, keys)) if *own == name => with(&value, keys, &boolean(self.truth)),
            _ => value,
        }
    }
}

/// The value that an expression should have at some keys within it.
#[derive(Clone)]
struct Goal {
    keys: Vec<String>,
    truth: bool,
    hops: usize,
}

impl Evaluation<'_, '_> {
    /// For each block of such a type that has no instance, the switches that would give it one. Call after `contents`.
    pub fn switches_for(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Vec<Switch>> {
        let mut found = Vec::new();
        for module in 0..self.modules.len() {
            let Some(config) = self.config(module) else { continue };
            for declaration in &config.declarations {
                let block = &declaration.block;
                let Some(expr) = block.body.get("count").or(block.body.get("for_each")) else { continue };
                if is_wanted(declaration.resource_kind().unwrap_or(&block.kind))
                    && self.instances(module, declaration, block.span).is_some_and(|all| all.is_empty())
                {
                    let goal = Goal { keys: Vec::new(), truth: true, hops: 0 };
                    found.extend(self.needs(expr, &Scope::of(module), goal).map(sorted));
                }
            }
        }
        sorted(found)
    }

    /// The switches under which `expr` is true or holds something, or else is false or empty.
    fn needs(&mut self, expr: &Expr, scope: &Scope, goal: Goal) -> Option<Vec<Switch>> {
        self.enter(expr.span)?;
        let is_met = goal.keys.is_empty() && self.truth_of(expr, scope) == Some(goal.truth);
        let needs = if is_met { Some(Vec::new()) } else { self.unmet(expr, scope, goal) };
        self.leave();
        needs
    }

    fn truth_of(&mut self, expr: &Expr, scope: &Scope) -> Option<bool> {
        let value = self.evaluate(expr, scope).filter(|value| !value.is_unknown())?;
        let is_filled = if value.is_map() { !value.entries().is_empty() } else { !value.items().is_empty() };
        Some(value.as_bool().or(integer(&value).map(|count| count > 0)).unwrap_or(is_filled))
    }

    fn unmet(&mut self, expr: &Expr, scope: &Scope, goal: Goal) -> Option<Vec<Switch>> {
        let to_be = |truth| Goal { keys: Vec::new(), truth, hops: goal.hops };
        match &expr.kind {
            ExprKind::Reference(root, steps) => {
                let (address, steps) = address_of(root, steps);
                let keys = [keys_of(steps)?, goal.keys].concat();
                self.declared_needs(&address, scope.module, Goal { keys, hops: goal.hops + 1, ..goal })
            }
            ExprKind::Object(entries) => {
                let (key, keys) = goal.keys.split_first()?;
                let (_, value) = entries.iter().find(|(own, _)| own.literal().is_some_and(|own| *own == **key))?;
                self.needs(value, scope, Goal { keys: keys.to_vec(), ..goal })
            }
            ExprKind::For(each) if goal.truth && goal.keys.is_empty() => {
                self.needs(each.condition.as_ref()?, scope, goal)
            }
            ExprKind::Call { name, arguments, .. } => match (name.as_str(), arguments.as_slice()) {
                ("!", [operand]) => self.needs(operand, scope, to_be(!goal.truth)),
                ("&&" | "||", [left, right]) if (*name == "&&") == goal.truth => {
                    // What is not known is taken to allow the block, as in a `count`.
                    let mut side = |side| match self.truth_of(side, scope) {
                        None if self.evaluate(side, scope).is_some() => Some(Vec::new()),
                        _ => self.needs(side, scope, goal.clone()),
                    };
                    Some([side(left)?, side(right)?].concat())
                }
                ("==" | "!=", [operand, Expr { kind: ExprKind::Literal(other), .. }]) => {
                    let truth = other.as_bool()? == ((*name == "==") == goal.truth);
                    self.needs(operand, scope, to_be(truth))
                }
                ("?", [condition, then, otherwise]) => {
                    let is_then = !self.truth_of(condition, scope)?;
                    let (other, taken) = if is_then { (then, otherwise) } else { (otherwise, then) };
                    let helps = goal.keys.is_empty() && self.truth_of(other, scope) != Some(!goal.truth);
                    if helps { self.needs(condition, scope, to_be(is_then)) } else { self.needs(taken, scope, goal) }
                }
                ("lookup", [map, key, ..]) => {
                    let keys = [vec![key.literal()?.to_string()], goal.keys].concat();
                    self.needs(map, scope, Goal { keys, ..goal })
                }
                ("merge", all) => all.iter().rev().find_map(|one| self.needs(one, scope, goal.clone())),
                ("&&" | "||" | "try" | "coalesce" | "toset" | "tobool" | "length", all) => {
                    all.iter().find_map(|one| self.needs(one, scope, goal.clone()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn declared_needs(&mut self, address: &str, module: usize, goal: Goal) -> Option<Vec<Switch>> {
        let declaration = self.config(module).filter(|_| goal.hops < MAX_HOPS)?.get(address);
        let Some(name) = address.strip_prefix("var.") else {
            let local = declaration.filter(|declaration| declaration.block.kind == "local")?;
            return self.needs(local.block.body.get("value")?, &Scope::of(module), goal);
        };
        if let Some((scope, call)) = self.modules.get(module)?.caller.clone() {
            return self.needs(call.body.get(name)?, &scope, goal);
        }
        let keys: Vec<&str> = goal.keys.iter().map(String::as_str).collect();
        let value = self.root_value(address)?;
        // Only what is a truth value already, or a key that is left out, can be set to one.
        let is_switch = value.at(&keys).map_or(!keys.is_empty(), |now| now.as_bool().is_some());
        is_switch.then(|| vec![Switch { path: [vec![name.to_owned()], goal.keys].concat(), truth: goal.truth }])
    }
}

fn keys_of(steps: &[Step]) -> Option<Vec<String>> {
    let key = |step: &Step| match step {
        Step::Attribute(name) => Some(name.to_string()),
        Step::Index(index) => index.literal().map(ToString::to_string),
        Step::Splat { .. } => None,
    };
    steps.iter().map(key).collect()
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}
