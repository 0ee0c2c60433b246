//! Terragrunt. A unit is read as the call of one module, with the unit's `inputs` as its arguments.

use rolefit_syntax::hcl::{Attribute, Block, Body, Expr, ExprKind, Step};
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::host::{ProjectHost, Reached};
use super::outputs::add_output_names;
use super::paths::{ancestors, joined, parent, under};
use super::project::{Project, SourceKind};
use super::root::{Root, Roots};
use crate::eval::terraform::{Config, Evaluation, unknown};
use crate::tree::merge_values;

/// Stands for the top of the repository at the start of a path.
pub const REPOSITORY: &str = "/.git/..";
const MAX_INCLUDE_DEPTH: usize = 8;
/// Files that include each other multiply, however little they hold.
const STEPS_PER_FILE: usize = 16;

/// The Terragrunt file that is being evaluated.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    config: &'a Config,
    depth: usize,
    /// False while only `source` is wanted, before the roots are known.
    reads_inputs: bool,
}

pub fn wanted_outputs(project: &Project<'_>) -> Vec<Text> {
    let mut names = Vec::new();
    let units = project
        .of_kind(SourceKind::Terragrunt)
        .filter(|source| source.files.iter().any(|file| file.text.contains(".outputs.")));
    for config in units.map(|source| project.config(source)) {
        add_output_names(&Body { attributes: config.attributes.clone(), blocks: Vec::new() }, &mut names);
    }
    names
}

/// The modules that units deploy, which are no roots by themselves.
pub fn deployed_folders(roots: &Roots<'_>) -> Vec<String> {
    let folder = |root| {
        let host = ProjectHost { roots, root, folder: root.folder(), unit: None, reached: &Reached::default() };
        let unit = Unit { config: root.config, depth: 0, reads_inputs: false };
        let source = source_of(&roots.project.budget.afresh(|| host.terragrunt_file(unit)));
        let source = source.as_str().filter(|source| source.starts_with(['.', '/']))?;
        host.find(root.folder(), source, &|folder| Some(roots.project.module(folder)?.folder.clone()))
    };
    roots.all.iter().filter_map(folder).collect()
}

/// A root module with one call, named after the unit's folder, and an output for each that another unit may want.
pub fn module_call(roots: &Roots<'_>, root: &Root<'_>, reached: &Reached) -> Config {
    let host = ProjectHost { roots, root, folder: root.folder(), unit: None, reached };
    let unit = host.terragrunt_file(Unit { config: root.config, depth: 0, reads_inputs: true });
    let (mut config, source) = (Config::new(root.folder()), source_of(&unit));
    // A file that only others include deploys nothing.
    if unit.get("source").is_none() && roots.project.module(root.folder()).is_none() {
        return config;
    }
    reached.source.get_or_init(|| source.text().cloned().unwrap_or_default());
    let attribute = |name: Text, value: Value| Attribute { name, value: Expr::of(value) };
    let inputs = unit.get("inputs").map_or(&[][..], Value::entries).iter();
    let inputs =
        inputs.filter(|input| !unknown::is_opening(input) && !matches!(input.key.as_str(), "count" | "for_each"));
    let mut attributes = vec![attribute("source".into(), source.clone())];
    if let Some((text, (address, version))) = source.text().and_then(|text| Some((text, registry_address(text)?))) {
        let part = |part| Value { span: source.span, ..Value::from_text(text.part(part)) };
        attributes = vec![attribute("source".into(), part(address)), attribute("version".into(), part(version))];
    }
    attributes.extend(inputs.map(|input| attribute(input.key.clone(), input.value.clone())));
    let block = |kind: &str, label: &Text, attributes, span| Block {
        kind: kind.into(),
        labels: vec![label.clone()],
        body: Body { attributes, blocks: Vec::new() },
        span,
    };
    let name: Text = super::paths::file_name(root.folder()).into();
    let mut blocks =
        vec![block("module", &name, attributes, unit.get("inputs").map_or(source.span, |inputs| inputs.span))];
    for output in &roots.wanted_outputs {
        let steps = vec![Step::Attribute(name.clone()), Step::Attribute(output.clone())];
        let value = Expr { kind: ExprKind::Reference("module".into(), steps), span: Span::NOWHERE };
        blocks.push(block("output", output, vec![Attribute { name: "value".into(), value }], Span::NOWHERE));
    }
    config.add(root.config.inputs.first().copied().unwrap_or_default(), Body { attributes: Vec::new(), blocks }, false);
    config
}

/// Without a `source`, a unit deploys the files beside it.
fn source_of(unit: &Value) -> Value {
    unit.get("source").cloned().unwrap_or_else(|| Value::from_text("."))
}

/// The address and the version in `tfr:///acme/role/aws?version=1.2.3`.
fn registry_address(source: &str) -> Option<(&str, &str)> {
    let rest = source.strip_prefix("tfr://")?.trim_start_matches('/');
    Some(rest.split_once("?version=").unwrap_or((rest, "")))
}

impl ProjectHost<'_> {
    /// A file's `source`, `inputs`, `locals` and `dependency`, with what it includes merged in.
    fn terragrunt_file(&self, unit: Unit<'_>) -> Value {
        let (config, host) = (unit.config, ProjectHost { unit: Some(unit), ..*self });
        self.reached.files.borrow_mut().extend(&config.inputs);
        let mut evaluation = Evaluation::new(config, Vec::new(), &host, &self.roots.project.budget);
        let mut declared = |kind: &str| {
            let declarations = config.declarations.iter().filter(|declaration| declaration.block.kind == kind);
            let entry = |declaration: &crate::eval::terraform::Declaration| {
                Some(Entry::new(declaration.block.label(0), evaluation.root_value(&declaration.address)?))
            };
            declarations.filter_map(entry).collect::<Vec<Entry>>()
        };
        let map = |entries| Value::from_entries(entries, Span::NOWHERE);
        let (includes, locals) = (declared("include"), declared("local"));
        let mut source = declared("terraform").iter().find_map(|block| block.value.get("source").cloned());
        source = source.map(|source| self.local_choice(config).filter(|_| source.is_unknown()).unwrap_or(source));
        let mut dependencies = if unit.reads_inputs { declared("dependency") } else { Vec::new() };
        let merged = includes.iter().map(|include| &include.value);
        let merged: Vec<&Value> = merged
            .filter(|include| include.text_at(&["merge_strategy"]).is_none_or(|how| *how != "no_merge"))
            .collect();
        for include in merged.iter().rev() {
            source = source.or_else(|| include.get("source").cloned());
            dependencies.splice(0..0, include.get("dependency").map_or(&[][..], Value::entries).iter().cloned());
        }
        // An `include` without a label has its attributes right under that name.
        let mut names = vec![Entry::new("dependency", map(dependencies))];
        names.extend(
            includes
                .iter()
                .filter(|include| include.key.is_empty())
                .map(|include| Entry::new("include", include.value.clone())),
        );
        let own = config.attributes.iter().find(|attribute| attribute.name == "inputs").filter(|_| unit.reads_inputs);
        let mut inputs = own.map_or_else(|| map(Vec::new()), |own| evaluation.in_root(&own.value, &map(names.clone())));
        for include in merged.iter().rev() {
            let Some(base) = include.get("inputs").filter(|base| base.is_map()) else { continue };
            let is_deep = include.text_at(&["merge_strategy"]).is_some_and(|how| *how == "deep");
            let kept = base.entries().iter().filter(|entry| is_deep || inputs.entry(&entry.key).is_none());
            inputs = merge_values(&map(kept.cloned().collect()), &inputs);
        }
        self.reached.problems.borrow_mut().append(&mut evaluation.problems);
        names.extend([
            Entry::new("locals", map(locals)),
            Entry::new("inputs", inputs),
            Entry::new("source", source.unwrap_or_default()),
        ]);
        map(names)
    }

    fn included(&self, unit: &Unit<'_>, path: &str) -> Option<Value> {
        let project = self.roots.project;
        let source = self
            .find(self.folder, path, &|path| project.source(path))
            .filter(|_| unit.depth < MAX_INCLUDE_DEPTH && project.budget.spend(STEPS_PER_FILE))?;
        Some(self.terragrunt_file(Unit { config: project.config(source), depth: unit.depth + 1, ..*unit }))
    }

    fn variables_file(&self, path: &str) -> Option<Value> {
        let project = self.roots.project;
        let config = project.config(self.find(self.folder, path, &|path| project.source(path))?);
        // With no functions of Terragrunt's, a file cannot read itself.
        let host = ProjectHost { unit: None, ..*self };
        let mut evaluation = Evaluation::new(config, Vec::new(), &host, &project.budget);
        let tree = Value::from_entries(evaluation.attributes(config), Span::NOWHERE);
        Some(Value::new(Kind::Encoded(tree.into()), Span::NOWHERE, Syntax::Computed))
    }

    /// A `source` that switches between a release and the working copy is read as the working copy.
    fn local_choice(&self, config: &Config) -> Option<Value> {
        let mut found = None;
        config.blocks("terraform").find_map(|block| block.body.get("source"))?.walk(&mut |expr| {
            let path = expr.literal().filter(|path| path.starts_with("../"));
            if let Some(path) = path.filter(|path| self.roots.project.module(&joined(self.folder, path)).is_some()) {
                found = Some(Value::from_text(path.clone()));
            }
        });
        found
    }

    /// What `include` and `dependency` bring in. Mock outputs stand in for nothing that is deployed, and are never read.
    pub fn terragrunt_block(&self, unit: &Unit<'_>, kind: &str, arguments: &Value) -> Vec<Entry> {
        let path = |key: &str| arguments.text_at(&[key]).map_or("", Text::as_str);
        match kind {
            "include" => self.included(unit, path("path")).map(|file| file.entries().to_vec()).unwrap_or_default(),
            "dependency" => {
                let other = self
                    .find(self.folder, path("config_path"), &|folder| self.only_root(&|root| root.folder() == folder));
                let outputs = other.filter(|_| unit.reads_inputs).and_then(|root| self.outputs_of(root));
                let name = format!("dependency.{}.outputs", super::paths::file_name(path("config_path")));
                vec![Entry::new("outputs", outputs.unwrap_or_else(|| unknown::named(&name, "")))]
            }
            _ => Vec::new(),
        }
    }

    pub fn terragrunt_function(&self, unit: &Unit<'_>, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first().and_then(Value::as_str);
        let below_include = under(self.folder, &unit.config.folder).filter(|rest| !rest.is_empty());
        let text = match name {
            "read_terragrunt_config" => return self.included(unit, first?).or_else(|| arguments.get(1).cloned()),
            "read_tfvars_file" => return self.variables_file(first?),
            // As with a variable, the default is what is deployed unless someone says otherwise.
            "get_env" => return arguments.get(1).filter(|default| default.as_str() != Some("")).cloned(),
            "find_in_parent_folders" => {
                let project = self.roots.project;
                let exists = |path: &String| {
                    let has_folder = || project.files.under(path).next().is_some();
                    project.files.resolve("", &format!("/{path}")).is_some() || (!path.ends_with("hcl") && has_folder())
                };
                let mut paths =
                    ancestors(self.folder).skip(1).map(|folder| joined(folder, first.unwrap_or("terragrunt.hcl")));
                match paths.find(exists) {
                    Some(path) => format!("/{path}"),
                    None => return arguments.get(1).cloned(),
                }
            }
            "get_terragrunt_dir" | "get_original_terragrunt_dir" => format!("/{}", self.folder),
            "get_parent_terragrunt_dir" => format!("/{}", unit.config.folder),
            "get_repo_root" | "get_path_to_repo_root" => REPOSITORY.to_owned(),
            "path_relative_to_include" => below_include.unwrap_or(".").to_owned(),
            "path_relative_from_include" => below_include
                .map_or(".".to_owned(), |rest| ancestors(parent(rest)).map(|_| "..").collect::<Vec<_>>().join("/")),
            "get_aws_account_id" => symbol::account(),
            _ => return None,
        };
        Some(Value::from_text(text))
    }
}
