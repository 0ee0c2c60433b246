//! Finds the roots, and evaluates one into a scope.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};

use rolefit_types::PolicyUse;

use super::environments::{Environment, environments, variable_files};
use super::host::{Surroundings, Trail};
use super::paths::{file_name, joined};
use super::project::{Project, SourceKind, is_downloaded};
use super::{fragments, reusable, terragrunt, unevaluated, unread};
use crate::eval::terraform::provider::DNS_SUFFIX;
use crate::eval::terraform::{Config, Evaluation, Switch, stated_account};
use crate::terraform::resources::{self, Extent};
use crate::terraform::{exclusive, remote};

use rolefit_model::{Inventory, PolicyKind, Scope, ScopeKind, Setting, Variant, VariantKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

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

/// What reading a root shows beside its scope.
#[derive(Default)]
pub struct Rest {
    pub switches: Vec<Vec<Switch>>,
    pub exclusive_attachments: Vec<Value>,
    pub credentials: String,
}

/// What one `apply` works on.
pub struct Root<'a> {
    /// A module, or a `terragrunt.hcl`.
    pub config: &'a Config,
    pub is_terragrunt: bool,
    pub is_excerpt: bool,
    /// Its examples call it, and so have shown what it does by default.
    pub is_called: bool,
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
            is_called: false,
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
        // For each folder that something calls, whether a root leads to it.
        let mut called = BTreeMap::<String, usize>::new();
        let modules: Vec<&Config> = project.of_kind(SourceKind::Module).map(|source| project.config(source)).collect();
        let mut used = BTreeSet::new();
        for (module, folder) in
            modules.iter().flat_map(|module| local_calls(module).into_iter().map(move |it| (module, it)))
        {
            used.extend((!reusable::is_example(module, &folder)).then(|| folder.clone()));
            called.insert(folder, 0);
        }
        for folder in terragrunt::deployed_folders(&roots) {
            used.insert(folder.clone());
            reach(project, folder, &mut called);
        }
        let mut tops: Vec<&Config> =
            modules.iter().copied().filter(|module| !called.contains_key(&module.folder)).collect();
        tops.iter().for_each(|top| reach(project, top.folder.clone(), &mut called));
        // Modules that only call each other have no root above them, and must not pass in silence.
        for &module in &modules {
            if called.get(&module.folder) == Some(&0) {
                tops.push(module);
                reach(project, module.folder.clone(), &mut called);
            }
        }
        let mut files = variable_files(project, &tops);
        let is_excerpt = |top: &Config| project.source(&top.folder).is_none_or(|source| !source.is_discovered());
        for top in &tops {
            let each = environments(project, top, files.remove(top.folder.as_str()).unwrap_or_default()).into_iter();
            roots.all.extend(each.map(|environment| Root::new(top, false, is_excerpt(top), environment)));
        }
        // A module that only its examples call is still to be checked for what they leave off.
        used.extend(tops.iter().map(|top| top.folder.clone()));
        let shown = modules.iter().filter(|module| !used.contains(&module.folder) && !is_excerpt(module));
        let shown =
            shown.map(|module| Root { is_called: true, ..Root::new(module, false, false, Environment::default()) });
        roots.all.extend(shown.filter(reusable::is_reusable));
        roots
    }

    /// Hands `work` an evaluation of the root, with the module that is evaluated.
    pub fn evaluate(&self, root: &Root<'a>, switches: &[Switch], trail: &Trail, work: Work<'_>) {
        self.project.budget.afresh(|| self.evaluate_within_budget(root, switches, trail, work));
    }

    fn evaluate_within_budget(&self, root: &Root<'a>, switches: &[Switch], trail: &Trail, work: Work<'_>) {
        let generated = root.is_terragrunt.then(|| terragrunt::module_call(self, root, trail));
        let config = generated.as_ref().unwrap_or(root.config);
        let host = Surroundings { roots: self, root, folder: root.folder(), unit: None, trail };
        let (mut constants, mut variables) =
            (Evaluation::new(config, Vec::new(), &host, &self.project.budget), Vec::new());
        // A paste may hold its variables' values beside its blocks.
        for file in [config].into_iter().chain(root.environment.files.iter().map(|file| self.project.config(file))) {
            trail.files.borrow_mut().extend(&file.inputs);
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

    pub fn read_with(&self, root: &Root<'a>, switches: &[Switch]) -> (Scope, Rest) {
        let mut rest = Rest::default();
        let (trail, mut inventory, mut inputs) = (Trail::default(), Inventory::default(), Vec::new());
        self.evaluate(root, switches, &trail, &mut |evaluation, config| {
            let contents = evaluation.contents(&resources::is_wanted);
            read_provider(evaluation, config, &mut inventory);
            rest.credentials =
                evaluation.default_provider().and_then(|provider| credentials(&provider)).unwrap_or_default();
            let is_whole = !root.is_excerpt && (root.is_terragrunt || config.blocks("provider").next().is_some());
            resources::read(
                &contents.resources,
                if is_whole { Extent::Whole } else { Extent::Excerpt },
                &mut inventory,
            );
            for (call, grants) in contents.calls.iter().filter_map(|call| Some((call, call.grants.as_ref()?))) {
                remote::add_grants(call, grants, evaluation.dns_suffix != DNS_SUFFIX, &mut inventory);
            }
            for url in trail.urls.take() {
                remote::mark_fetched(&url, &mut inventory);
            }
            fragments::read(evaluation, config, root.is_excerpt, &mut inventory);

            let exclusive = contents.resources.iter().filter(|resource| resource.kind == exclusive::KIND);
            rest.exclusive_attachments = exclusive.map(|resource| resource.attributes.clone()).collect();
            for call in contents.calls.iter().filter(|call| call.grants.is_none()) {
                unread::module(call, &evaluation.unknown_roles, &mut inventory);
            }
            if root.is_excerpt
                || !(inventory.helm_releases.is_empty()
                    && inventory.addons.is_empty()
                    && inventory.associations.is_empty())
            {
                unread::doubts(&evaluation.doubts, &mut inventory);
            }
            inventory.problems.append(&mut evaluation.problems);
            inventory.repeated.append(&mut evaluation.repeated);
            inputs = contents.inputs;
            if switches.is_empty() && reusable::is_reusable(root) {
                rest.switches = evaluation.switches_for(&reusable::is_worth_switching);
            }
        });
        inputs.extend(trail.files.take());
        inputs.sort_unstable();
        inputs.dedup();
        inventory.problems.append(&mut trail.problems.take());
        let is_depended_on = root.is_excerpt || inventory.declares_something();
        inventory.problems.iter_mut().for_each(|problem| problem.is_depended_on = is_depended_on);
        unread::files(self.project, &inputs, is_depended_on, &mut inventory);
        inventory.gaps.extend(root.environment.files.iter().filter_map(|file| unread::variables(file)));
        let given = |id| self.project.input(id);
        inventory
            .generated
            .extend(inputs.iter().filter(|&&id| given(id).is_some_and(|input| is_downloaded(&input.name))));
        for input in inputs.iter().filter_map(|id| given(*id)) {
            unevaluated::read(input, self.project.files, &mut inventory);
        }
        for policy in &mut inventory.policies {
            match given(policy.span.input).and_then(|input| input.used_as) {
                Some(PolicyUse::Boundary) => policy.kind = PolicyKind::Boundary,
                Some(PolicyUse::Scp) => policy.kind = PolicyKind::Scp,
                None => {}
            }
        }
        let (path, name) = (root.folder().to_owned(), root.environment.name.clone());
        let variant = (!name.is_empty()).then(|| Variant { kind: VariantKind::VarFile, of: path.clone(), name });
        let (kind, uses) = (ScopeKind::Infrastructure, trail.roots.take());
        (Scope { name: root.name(), path, variant, kind, inputs, uses, inventory }, rest)
    }
}

fn local_calls(module: &Config) -> Vec<String> {
    let sources = module.blocks("module").filter_map(|call| call.body.literal("source"));
    sources.filter(|source| source.starts_with('.')).map(|source| joined(&module.folder, source)).collect()
}

/// Marks a folder, and every one that it calls, as reached from a root.
fn reach(project: &Project<'_>, folder: String, called: &mut BTreeMap<String, usize>) {
    let mut pending = vec![folder];
    while let Some(folder) = pending.pop() {
        let calls = project.module(&folder).map(local_calls).unwrap_or_default();
        if called.insert(folder, 1) != Some(1) {
            pending.extend(calls);
        }
    }
}

/// Notes the default `aws` provider's region and account.
fn read_provider(evaluation: &mut Evaluation<'_, '_>, config: &Config, inventory: &mut Inventory) {
    let mut providers = config.declarations.iter().filter(|declaration| declaration.block.kind == "provider");
    let default = providers
        .find(|declaration| declaration.block.label(0) == "aws" && declaration.block.body.get("alias").is_none());
    let Some(provider) = default.and_then(|declaration| evaluation.root_value(&declaration.address)) else { return };
    let account = stated_account(&provider);
    for (id, value) in [("region", provider.text_at(&["region"]).cloned()), ("account", account)] {
        let value = value.map(|value| crate::text_with_symbols(&value));
        inventory
            .settings
            .extend(value.filter(|value| !value.has_symbol() && !value.is_empty()).map(|value| Setting { id, value }));
    }
}

/// What picks a provider's account, if it is all spelled out.
fn credentials(provider: &Value) -> Option<String> {
    let keys = ["allowed_account_ids", "assume_role", "profile", "access_key"];
    let settings = keys.map(|key| provider.get(key).cloned().unwrap_or_default());
    rolefit_syntax::to_json(&Value::from_items(settings.into(), provider.span)).literal().map(str::to_owned)
}
