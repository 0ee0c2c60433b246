//! Terraform expressions, evaluated on demand and once each.
//!
//! `None` is a value that Terraform would refuse to compute, which `try` and `can` catch. What cannot be known before
//! `apply` is a [symbol](unknown).

mod accounts;
mod blocks;
mod budget;
mod collection;
mod config;
mod data_sources;
mod expression;
mod functions;
mod modules;
mod outline;
mod policy_document;
pub mod provider;
mod references;
mod sensitive;
mod switches;
mod types;
pub mod unknown;
mod yaml;

use std::collections::HashMap;
use std::rc::Rc;

pub use accounts::stated_account;
pub use blocks::UnknownRepeat;
pub use budget::Budget;
pub use collection::string;
pub use config::{Config, Declaration, address_of};
pub use expression::grouped;
pub use modules::{Contents, ModuleCall, Resource};
use rolefit_model::Problem;
use rolefit_syntax::hcl::{Block, Body, Expr};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Value};
pub use switches::Switch;
pub use yaml::to_yaml;

/// The root's index among an evaluation's modules.
pub const ROOT: usize = 0;
const MAX_PROBLEMS: usize = 20;

/// What lies outside the expressions: files, other modules and remote data.
pub trait Host<'a> {
    /// The file at a path that is relative to the root module.
    fn file(&self, path: &str) -> Option<Text>;
    /// The files under a folder, each relative to it.
    fn files_under(&self, folder: &str) -> Vec<String>;
    /// The module that `source` means in `caller`. `key` is the call's path, such as `eks.karpenter`.
    fn module(&self, caller: &Config, key: &str, source: &str, version: &str) -> Option<&'a Config>;
    /// The version or the constraint that holds for a call, given what it says and which arguments it sets.
    fn version(&self, source: &str, written: &str, arguments: &Body) -> String;
    /// The attributes that a data source such as `http`, or a block such as Terragrunt's `dependency`, would fetch.
    fn fetched(&self, kind: &str, arguments: &Value) -> Vec<Entry>;
    /// What a function that is not Terraform's own gives.
    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value>;
}

/// One root module with one set of variables.
pub struct Evaluation<'e, 'a> {
    host: &'e dyn Host<'a>,
    budget: &'e Budget,
    /// The root comes first.
    modules: Vec<Module<'a>>,
    /// Later entries win.
    variables: Vec<Entry>,
    /// What a caller of the root sets beside them.
    pub switches: &'e [Switch],
    /// A file of variables could not be read, so that no default is known to apply.
    pub has_unread_variables: bool,
    /// By module and address. What is still being evaluated has nothing yet.
    memo: HashMap<(usize, String), Option<Rc<[Instance]>>>,
    /// The lists, sets and maps by address in memory, each with whether it is a set. Holding them keeps the addresses theirs.
    collections: HashMap<usize, (bool, Value)>,
    sensitive: sensitive::Sensitive,
    /// The type of the resource whose body is being evaluated.
    owner: &'a str,
    /// The domain of AWS's endpoints, which differs in China.
    pub dns_suffix: &'static str,
    pub unknown_repeats: Vec<UnknownRepeat>,
    /// What may be roles among the outputs of modules that were not read, by the module's address.
    pub unknown_roles: Vec<Entry>,
    pub repeated: Vec<Span>,
    pub problems: Vec<Problem>,
}

/// An instance of a module.
#[derive(Default)]
struct Module<'a> {
    /// Left out where its source is not among the inputs.
    config: Option<&'a Config>,
    /// Such as `module.eks.module.karpenter[0]`, and empty for the root.
    address: String,
    /// The names of the calls that lead to it.
    key: String,
    /// The version or the constraint that holds for the call.
    version: String,
    caller: Option<(Scope, &'a Block)>,
    /// It is one of its own callers, and is not evaluated.
    is_recursive: bool,
}

/// One of the values that `count` or `for_each` makes, or the only one.
#[derive(Clone, Default)]
struct Instance {
    key: Value,
    value: Value,
    /// For a module call: its index in `Evaluation::modules`.
    module: usize,
}

/// The names that an expression can see.
#[derive(Clone, Default)]
struct Scope {
    module: usize,
    bindings: Option<Rc<Binding>>,
}

struct Binding {
    name: Text,
    value: Value,
    outer: Option<Rc<Binding>>,
}

impl Scope {
    fn of(module: usize) -> Self {
        Self { module, bindings: None }
    }

    fn with(&self, name: &Text, value: Value) -> Self {
        let binding = Binding { name: name.clone(), value, outer: self.bindings.clone() };
        Self { module: self.module, bindings: Some(Rc::new(binding)) }
    }

    fn get(&self, name: &str) -> Option<&Value> {
        let mut bindings = std::iter::successors(self.bindings.as_deref(), |binding| binding.outer.as_deref());
        bindings.find_map(|binding| {
            if binding.name.is_empty() {
                binding.value.entry(name).map(|entry| &entry.value)
            } else {
                (binding.name == name).then_some(&binding.value)
            }
        })
    }

    /// Binds each key of a map.
    fn with_all(&self, map: Value) -> Self {
        self.with(&Text::default(), map)
    }
}

impl<'e, 'a> Evaluation<'e, 'a> {
    pub fn new(root: &'a Config, variables: Vec<Entry>, host: &'e dyn Host<'a>, budget: &'e Budget) -> Self {
        Self {
            host,
            budget,
            modules: vec![Module { config: Some(root), ..Module::default() }],
            variables,
            switches: &[],
            has_unread_variables: false,
            memo: HashMap::new(),
            collections: HashMap::new(),
            unknown_roles: Vec::new(),
            sensitive: sensitive::Sensitive::default(),
            owner: "",
            dns_suffix: provider::DNS_SUFFIX,
            unknown_repeats: Vec::new(),
            repeated: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// An expression as the root module would see it, with each key of `names` as a further name.
    pub fn in_root(&mut self, expr: &Expr, names: &Value) -> Value {
        self.or_unknown(expr, &Scope::default().with_all(names.clone()))
    }

    /// The values of what stands outside any block of a file, as in `.tfvars`.
    pub fn attributes(&mut self, file: &Config) -> Vec<Entry> {
        let mut entries = Vec::new();
        for attribute in &file.attributes {
            entries.push(Entry::new(attribute.name.clone(), self.or_unknown(&attribute.value, &Scope::default())));
        }
        entries
    }

    fn config(&self, module: usize) -> Option<&'a Config> {
        self.modules.get(module)?.config
    }

    fn address(&self, module: usize) -> &str {
        self.modules.get(module).map_or("", |module| &module.address)
    }

    /// Keeps the first problem of each kind, since one in a loop would otherwise be reported many times.
    fn report(&mut self, problem: Problem) {
        if self.problems.len() < MAX_PROBLEMS && self.problems.iter().all(|known| known.message != problem.message) {
            self.problems.push(problem);
        }
    }
}
