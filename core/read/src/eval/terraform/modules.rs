//! Module calls, and the walk that finds every resource under a root.

use std::collections::HashMap;

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::hcl::{Block, Step};
use rolefit_syntax::text::{InputId, Span};
use rolefit_syntax::{Entry, Syntax, Value};

use super::collection::map;
use super::{Config, Evaluation, Module, ROOT, Scope, unknown};

const MAX_MODULE_DEPTH: usize = 32;

/// A resource or a data source with its attributes, from source, a plan, a state or Pulumi.
#[derive(Clone)]
pub struct Resource {
    /// Terraform's type, with `data.` before that of a data source.
    pub kind: String,
    /// A map whose span is the declaration. Each type of nested block is a list.
    pub attributes: Value,
}

/// What a root and its modules declare.
#[derive(Default)]
pub struct Contents {
    pub resources: Vec<Resource>,
    pub calls: Vec<ModuleCall>,
    pub inputs: Vec<InputId>,
}

/// One instance of a call to a module whose source is not among the inputs.
pub struct ModuleCall {
    /// Such as `module.eks.module.karpenter[0]`.
    pub address: String,
    /// The version or the constraint that holds for it.
    pub version: String,
    /// A map that stands for the block, with `source` and `version`.
    pub arguments: Value,
    /// Present where the module has an outline: its output of that name.
    pub grants: Option<Value>,
}

impl<'a> Evaluation<'_, 'a> {
    pub(super) fn instantiate(&mut self, address: &str, call: &'a Block, scope: Scope) -> usize {
        let under =
            |outer: &str, name: &str| if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        let key = under(self.modules.get(scope.module).map_or("", |module| &module.key), call.label(0));
        let [source, version] = ["source", "version"].map(|name| Some(self.or_unknown(call.body.get(name)?, &scope)));
        let source = source.as_ref().and_then(Value::as_str);
        let version =
            self.host.version(source.unwrap_or_default(), version.as_ref().map_or("", Value::str), &call.body);
        let mut config = self.config(scope.module).and_then(|caller| self.host.module(caller, &key, source?, &version));
        let mut callers = std::iter::successors(Some(scope.module), |&module| {
            Some(self.modules.get(module)?.caller.as_ref()?.0.module)
        });
        let is_called = |module| self.config(module).zip(config).is_some_and(|(one, other)| std::ptr::eq(one, other));
        let is_recursive = callers.any(is_called);
        if let Some(Config { folder, .. }) = config.take_if(|_| is_recursive) {
            let folder = if folder.is_empty() { "." } else { folder };
            let problem = Problem::new(ProblemKind::Invalid, format!("The module in `{folder}` calls itself."));
            let place = call.body.get("source").map_or(call.span, |source| source.span);
            self.report(problem.at(place, "").help("`terraform init` fails on this, whatever the call's `count` is."));
        } else if key.matches('.').count() >= MAX_MODULE_DEPTH {
            config = self.refuse("Modules call each other more than 32 levels deep here", call.span);
        }
        self.spend(config.map_or(0, |config| config.declarations.len()), call.span);
        let address = under(self.address(scope.module), address);
        self.modules.push(Module { config, address, key, version, caller: Some((scope, call)), is_recursive });
        self.modules.len() - 1
    }

    fn module_call(&mut self, module: usize) -> Option<ModuleCall> {
        let (scope, block) = self.modules.get(module).filter(|module| !module.is_recursive)?.caller.clone()?;
        if self.is_outline(scope.module) {
            return None;
        }
        let mut entries = Vec::new();
        for name in block.body.attributes.iter().map(|attribute| &attribute.name) {
            if !matches!(name.as_str(), "depends_on" | "providers" | "count" | "for_each") {
                entries.push(Entry::new(name.clone(), self.outline_argument(module, name)));
            }
        }
        let arguments = Value::new(map(entries).kind, block.span, Syntax::HclBlock);
        let grants = self.is_outline(module).then(|| self.output(module, "grants", block.span).unwrap_or_default());
        let Module { address, version, .. } = self.modules.get(module)?;
        Some(ModuleCall { address: address.clone(), version: version.clone(), arguments, grants })
    }

    /// A module's outputs as a map: the one that `step` names, or else all.
    pub(super) fn outputs(&mut self, module: usize, step: Option<&Step>, span: Span) -> Value {
        let wanted = match step {
            Some(Step::Attribute(name)) => Some(name),
            Some(Step::Index(index)) => index.literal(),
            _ => None,
        };
        let names = match (wanted, self.config(module)) {
            (Some(name), _) => vec![name],
            (None, Some(config)) => config.blocks("output").filter_map(|block| block.labels.first()).collect(),
            (None, None) => return unknown::named(self.address(module), ""),
        };
        let entries =
            names.into_iter().filter_map(|name| Some(Entry::new(name.clone(), self.output(module, name, span)?)));
        let mut entries: Vec<Entry> = entries.collect();
        if wanted.is_none() && self.is_outline(module) {
            entries.push(unknown::opening(&unknown::named(self.address(module), "")));
        }
        map(entries)
    }

    pub fn output(&mut self, module: usize, name: &str, span: Span) -> Option<Value> {
        let declaration = self.config(module).and_then(|config| config.get(&format!("output.{name}")));
        if declaration.is_none() && self.config(module).is_some_and(|config| !config.is_outline) {
            return None;
        }
        let value =
            declaration.and_then(|declaration| Some(self.instances(module, declaration, span)?.first()?.value.clone()));
        value.or_else(|| {
            let output = unknown::member(unknown::named(self.address(module), "").as_str()?, name);
            if name.contains("role") || matches!(name, "arn" | "name") {
                self.unknown_roles.push(Entry::new(self.address(module), output.clone()));
            }
            Some(output)
        })
    }

    /// The value of a declaration of the root, such as `local.region` or `provider.aws`.
    pub fn root_value(&mut self, address: &str) -> Option<Value> {
        let declaration = self.config(ROOT)?.get(address)?;
        Some(self.instances(ROOT, declaration, declaration.block.span)?.first()?.value.clone())
    }

    /// Evaluates every resource of a wanted type, in the root and in every module under it.
    pub fn contents(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Contents {
        let mut contents = Contents::default();
        let mut seen = HashMap::<&str, usize>::new();
        // Calls add to `modules` as they are met.
        for module in 0.. {
            if module >= self.modules.len() || !self.budget.spend(0) {
                break;
            }
            if self.config(module).is_none_or(|config| config.is_outline) {
                contents.calls.extend(self.module_call(module));
            }
            let Some(config) = self.config(module) else { continue };
            let count = seen.entry(&config.folder).or_default();
            *count += 1;
            match count {
                1 => contents.inputs.extend(&config.inputs),
                2 => self.repeated.extend(config.inputs.iter().map(|&input| Span { input, start: 0, end: u32::MAX })),
                _ => {}
            }
            for declaration in &config.declarations {
                let kind = declaration.resource_kind();
                if !kind.map_or(declaration.block.kind == "module", is_wanted) {
                    continue;
                }
                let instances = self.instances(module, declaration, declaration.block.span).unwrap_or_default();
                for (instance, kind) in instances.iter().filter_map(|instance| Some((instance, kind?))) {
                    let attributes =
                        if config.is_outline { self.at_call(module, &instance.value) } else { instance.value.clone() };
                    contents.resources.push(Resource { kind: kind.to_owned(), attributes });
                }
            }
        }
        contents
    }
}
