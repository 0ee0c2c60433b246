//! Finds the roots, and sets up the evaluation of one.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::call_graph::CallGraph;
use super::environments::{Environment, environments, variable_files};
use super::host::{ProjectHost, Reached};
use super::paths::file_name;
use super::project::{Project, SourceKind};
use super::{reusable, terragrunt};
use crate::eval::terraform::{Config, Evaluation, Switch};

type Work<'w> = &'w mut dyn FnMut(&mut Evaluation<'_, '_>, &Config);

pub struct Roots<'a> {
    pub project: &'a Project<'a>,
    pub all: Vec<Root<'a>>,
    /// The outputs that Terragrunt files ask of their dependencies.
    pub wanted_outputs: Vec<Text>,
    /// The paths of the roles that are declared with one, by their names.
    pub role_paths: OnceCell<HashMap<String, Value>>,
    /// How many roots are being evaluated for their outputs.
    pub waiting: Cell<usize>,
}

/// What one `apply` works on.
pub struct Root<'a> {
    /// A module, or a `terragrunt.hcl`.
    pub config: &'a Config,
    pub is_terragrunt: bool,
    pub is_excerpt: bool,
    /// Its examples call it, and so have shown what it does by default.
    pub has_examples: bool,
    pub environment: Environment<'a>,
    pub outputs: OnceCell<Value>,
    pub is_being_read: Cell<bool>,
}

impl<'a> Root<'a> {
    fn new(config: &'a Config, is_terragrunt: bool, is_excerpt: bool, environment: Environment<'a>) -> Self {
        Self {
            config,
            is_terragrunt,
            is_excerpt,
            has_examples: false,
            environment,
            outputs: OnceCell::new(),
            is_being_read: Cell::new(false),
        }
    }

    pub fn folder(&self) -> &'a str {
        &self.config.folder
    }

    pub fn name(&self) -> String {
        let folder = if self.folder().is_empty() { "." } else { self.folder() };
        if self.environment.name.is_empty() {
            folder.to_owned()
        } else {
            format!("{folder} ({})", self.environment.name)
        }
    }
}

impl<'a> Roots<'a> {
    pub fn new(project: &'a Project<'a>) -> Self {
        let mut roots = Self {
            project,
            all: Vec::new(),
            wanted_outputs: terragrunt::wanted_outputs(project),
            role_paths: OnceCell::new(),
            waiting: Cell::new(0),
        };
        for source in
            project.of_kind(SourceKind::Terragrunt).filter(|source| file_name(&source.path) == "terragrunt.hcl")
        {
            roots.all.push(Root::new(project.config(source), true, !source.is_discovered(), Environment::default()));
        }
        let modules: Vec<&Config> = project.of_kind(SourceKind::Module).map(|source| project.config(source)).collect();
        let graph = CallGraph::new(project, &modules, terragrunt::deployed_folders(&roots));
        let is_excerpt = |module: &Config| project.source(&module.folder).is_none_or(|source| !source.is_discovered());
        let mut files = variable_files(project, &graph.roots);
        for top in &graph.roots {
            let each = environments(project, top, files.remove(top.folder.as_str()).unwrap_or_default()).into_iter();
            roots.all.extend(each.map(|environment| Root::new(top, false, is_excerpt(top), environment)));
        }
        // A module that only its examples call is still to be checked for what they leave off.
        for module in graph.only_in_examples.into_iter().filter(|module| !is_excerpt(module)) {
            let root = Root { has_examples: true, ..Root::new(module, false, false, Environment::default()) };
            if reusable::is_reusable(&root) {
                roots.all.push(root);
            }
        }
        roots
    }

    /// Hands `work` an evaluation of the root, with the module that is evaluated.
    pub fn evaluate(&self, root: &Root<'a>, switches: &[Switch], reached: &Reached, work: Work<'_>) {
        self.project.budget.afresh(|| self.evaluate_within_budget(root, switches, reached, work));
    }

    fn evaluate_within_budget(&self, root: &Root<'a>, switches: &[Switch], reached: &Reached, work: Work<'_>) {
        let generated = root.is_terragrunt.then(|| terragrunt::module_call(self, root, reached));
        let config = generated.as_ref().unwrap_or(root.config);
        let host = ProjectHost { roots: self, root, folder: root.folder(), unit: None, reached };
        let (mut constants, mut variables) =
            (Evaluation::new(config, Vec::new(), &host, &self.project.budget), Vec::new());
        // A paste may hold its variables' values beside its blocks.
        for file in [config].into_iter().chain(root.environment.files.iter().map(|file| self.project.config(file))) {
            reached.files.borrow_mut().extend(&file.inputs);
            variables.extend(constants.attributes(file));
        }
        let mut evaluation = Evaluation::new(config, variables, &host, &self.project.budget);
        evaluation.switches = switches;
        evaluation.has_unread_variables = root.environment.files.iter().any(|file| file.is_unreadable());
        let values = &self.project.files.call.values;
        let region = evaluation.root_value("provider.aws").and_then(|provider| provider.text_at(&["region"]).cloned());
        let places =
            [region.as_deref(), values.get("region").map(String::as_str), values.get("partition").map(String::as_str)];
        if places.iter().flatten().any(|place| place.starts_with("cn-") || place.ends_with("-cn")) {
            evaluation.dns_suffix = "amazonaws.com.cn";
        }
        work(&mut evaluation, config);
    }
}
