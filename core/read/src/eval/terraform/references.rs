//! What names mean: variables, locals, resources and the outputs of modules.

use std::rc::Rc;

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::hcl::{Block, Step};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Syntax, Value};

use super::collection::{list, map};
use super::config::address_of;
use super::{Config, Declaration, Evaluation, Instance, ROOT, Scope, provider, unknown};

/// Endings of the variables that name something, and so stay symbolic when their default is blank.
const NAME_ENDINGS: [&str; 13] = [
    "name",
    "id",
    "arn",
    "region",
    "account",
    "partition",
    "url",
    "issuer",
    "provider",
    "namespace",
    "cluster",
    "bucket",
    "queue",
];

impl<'a> Evaluation<'_, 'a> {
    pub(super) fn reference(&mut self, root: &Text, steps: &[Step], span: Span, scope: &Scope) -> Option<Value> {
        if let Some(bound) = scope.get(root) {
            return self.traverse(bound.clone(), steps, scope);
        }
        let (address, mut steps) = address_of(root, steps);
        let value = match self.config(scope.module).and_then(|config| config.get(&address)) {
            Some(declaration) => self.declared(scope.module, declaration, steps, span),
            None => {
                // A paste leaves out what it refers to, and with it whether that has a `count`.
                if root.contains('_') || matches!(root.as_str(), "data" | "module") {
                    steps = if let [Step::Index(_), rest @ ..] = steps { rest } else { steps };
                }
                self.undeclared(scope.module, &address)
            }
        };
        self.traverse(value, steps, scope)
    }

    /// `steps` only tell which output of a module is wanted: the others may depend on the expression that asks.
    fn declared(&mut self, module: usize, declaration: &'a Declaration, steps: &[Step], span: Span) -> Value {
        let block = &declaration.block;
        let Some(instances) = self.instances(module, declaration, span) else {
            return unknown::named(&declaration.address, self.address(module));
        };
        let mut entries = Vec::with_capacity(instances.len());
        self.spend(instances.len() / 8, span);
        for instance in instances.iter() {
            let value = if block.kind == "module" {
                let is_repeated = block.body.get("count").or(block.body.get("for_each")).is_some();
                self.outputs(instance.module, steps.get(usize::from(is_repeated)), span)
            } else {
                instance.value.clone()
            };
            entries.push(Entry::new(instance.key.text().cloned().unwrap_or_default(), value));
        }
        match instances.first() {
            Some(only) if only.key.is_null() => entries.swap_remove(0).value,
            _ if block.body.get("count").is_some() => list(entries.into_iter().map(|entry| entry.value).collect()),
            _ => map(entries),
        }
    }

    fn undeclared(&mut self, module: usize, address: &str) -> Value {
        let owner = self.address(module).to_owned();
        match address.rsplit_once('.') {
            Some(("path", "module")) => self.module_path(module),
            Some(("path", "cwd")) => {
                Value::from_text(format!("/{}", self.config(ROOT).map_or("", |root| &root.folder)))
            }
            Some(("path", _)) => Value::from_text("."),
            Some(("var", "version")) if self.is_outline(module) => self.outline_version(module),
            Some(("var", name)) if self.is_outline(module) => self.outline_argument(module, name),
            Some(("var", name)) => self.given(module, name).unwrap_or_else(|| self.unset(module, name)),
            Some(("local", name)) => unknown::member(&self.base("local", module), name),
            Some((kind, _)) if kind.contains('_') => {
                provider::complete(kind, &unknown::named(address, &owner), &Value::default(), self.dns_suffix)
            }
            Some(_) => unknown::named(address, &owner),
            // A shell's placeholder, such as `${CLUSTER_NAME}`.
            None => match crate::with_symbols(&Value::from_text(format!("${{{address}}}"))) {
                placeholder if placeholder.is_unknown() => placeholder,
                _ => unknown::named(address, ""),
            },
        }
    }

    fn base(&self, root: &str, module: usize) -> Text {
        unknown::named(root, self.address(module)).text().cloned().unwrap_or_default()
    }

    fn unset(&self, module: usize, variable: &str) -> Value {
        unknown::member(&self.base("var", module), variable)
    }

    /// The module's folder, from the root's.
    fn module_path(&self, module: usize) -> Value {
        let parts =
            |module| self.config(module).map_or("", |config| &config.folder).split('/').filter(|part| !part.is_empty());
        let shared = parts(ROOT).zip(parts(module)).take_while(|(ours, theirs)| ours == theirs).count();
        let path: Vec<&str> = parts(ROOT).skip(shared).map(|_| "..").chain(parts(module).skip(shared)).collect();
        Value::from_text(if path.is_empty() { ".".to_owned() } else { path.join("/") })
    }

    /// What a declaration evaluates to, worked out once. Nothing if it is part of a cycle.
    pub(super) fn instances(
        &mut self,
        module: usize,
        declaration: &'a Declaration,
        span: Span,
    ) -> Option<Rc<[Instance]>> {
        let block = &declaration.block;
        let instances = self.once(module, &declaration.address, span, &mut |this| {
            let outer = std::mem::replace(&mut this.owner, declaration.resource_kind().unwrap_or(&block.kind));
            let instances = match block.kind.as_str() {
                "resource" | "data" | "module" => this.expand(module, declaration),
                _ => vec![Instance { value: this.single(module, declaration), ..Instance::default() }],
            };
            this.owner = outer;
            instances
        });
        if instances.is_none() && !self.is_outline(module) && self.budget.spend(0) {
            let problem = Problem::new(ProblemKind::Invalid, format!("`{}` depends on itself.", declaration.address));
            let problem = problem.at(span, "this closes the cycle").at(block.span, "declared here");
            self.report(problem.help("Terraform refuses a cycle. Spell out one of the values that it runs through."));
        }
        instances
    }

    pub(super) fn once(
        &mut self,
        module: usize,
        address: &str,
        span: Span,
        compute: &mut dyn FnMut(&mut Self) -> Vec<Instance>,
    ) -> Option<Rc<[Instance]>> {
        let key = (module, address.to_owned());
        if let Some(known) = self.memo.get(&key) {
            return known.clone();
        }
        self.spend(4, span)?;
        self.memo.insert(key.clone(), None);
        let instances: Rc<[Instance]> = compute(self).into();
        self.memo.insert(key, Some(instances.clone()));
        Some(instances)
    }

    fn single(&mut self, module: usize, Declaration { address, block }: &Declaration) -> Value {
        let value = match block.body.get("value") {
            _ if block.kind == "variable" => self.variable(module, block),
            Some(expr) => self.or_unknown(expr, &Scope::of(module)),
            None => self.with_fetched(&block.kind, block, &Scope::of(module)),
        };
        if self.config(module).is_some_and(|config| !config.is_outline && config.uses(address) > 1) {
            self.repeated.push(value.span);
        }
        value
    }

    /// What the caller of a module, or a `.tfvars` file, gives a variable.
    pub(super) fn given(&mut self, module: usize, name: &str) -> Option<Value> {
        match self.modules.get(module)?.caller.clone() {
            Some((scope, call)) => call.body.get(name).map(|expr| self.or_unknown(expr, &scope)),
            None => {
                self.budget.spend(self.variables.len() / 32);
                self.variables.iter().rfind(|entry| entry.key == name).map(|entry| entry.value.clone())
            }
        }
    }

    fn variable(&mut self, module: usize, block: &Block) -> Value {
        let (name, scope) = (block.label(0), Scope::of(module));
        let is_nullable =
            block.body.get("nullable").and_then(|expr| self.evaluate(expr, &scope)?.as_bool()) != Some(false);
        let given = self.given(module, name).filter(|value| is_nullable || !value.is_null());
        let is_default = given.is_none();
        let unset = |value: Value| Value::new(value.kind, block.span, Syntax::Computed);
        let default = block.body.get("default").filter(|_| module != ROOT || !self.has_unread_variables);
        let Some(value) = given.or_else(|| default.map(|expr| self.or_unknown(expr, &scope))) else {
            return unset(self.unset(module, name));
        };
        let value =
            self.switches.iter().filter(|_| module == ROOT).fold(value, |value, switch| switch.apply(name, value));
        if block.body.get("sensitive").and_then(|expr| self.evaluate(expr, &scope)?.as_bool()) == Some(true) {
            self.sensitive.add(&format!("var.{name}"), &value);
        }
        let is_blank = value.is_null() || value.as_str() == Some("");
        if is_blank && is_name(name) && (module == ROOT && is_default || self.is_left_to_reader(module, block)) {
            let shaped = self.unset(module, name);
            let is_plain = shaped.is_unknown() && shaped.as_str().is_some_and(unknown::is_opaque);
            return unset(if is_plain { unknown::blank(&format!("var.{name}"), &value) } else { shaped });
        }
        match block.body.get("type") {
            Some(kind) => self.convert(value, kind, &scope),
            None => value,
        }
    }

    /// Whether it is a required argument in an example, which leaves blank what its reader is to fill in.
    fn is_left_to_reader(&self, module: usize, variable: &Block) -> bool {
        let is_example = |root: &Config| root.folder.split('/').any(|name| name == "examples");
        module != ROOT && variable.body.get("default").is_none() && self.config(ROOT).is_some_and(is_example)
    }
}

fn is_name(variable: &str) -> bool {
    variable.rsplit('_').next().is_some_and(|last| NAME_ENDINGS.contains(&last)) && !variable.contains("boundary")
}
