//! The source files among the inputs, by folder. A folder is parsed when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use rolefit_model::Problem;
use rolefit_syntax::hcl::{self, Body};
use rolefit_syntax::text::{InputId, Span, Spelling, Text, TextBuilder, symbol};

use super::paths::{file_name, normalized, parent};
use crate::eval::terraform::{Budget, Config};
use crate::terraform::remote::OUTLINES;
use crate::{Content, File, Files, Obstacle};

pub struct Project<'a> {
    pub files: &'a Files<'a>,
    pub budget: Budget,
    /// A module for each folder with `.tf` files, and one for each `.tfvars` or Terragrunt file.
    pub sources: Vec<Source<'a>>,
    by_path: BTreeMap<String, usize>,
    outlines: Vec<OnceCell<Config>>,
    problems_by_input: RefCell<Vec<(InputId, Vec<Problem>)>>,
    elisions: RefCell<Vec<Span>>,
}

pub struct Source<'a> {
    pub kind: SourceKind,
    /// A module's folder, or else the file.
    pub path: String,
    pub files: Vec<&'a File<'a>>,
    config: OnceCell<Config>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SourceKind {
    Module,
    Variables,
    /// A `.hcl` file that was found in a folder, or has Terragrunt's name.
    Terragrunt,
}

impl Source<'_> {
    pub fn folder(&self) -> &str {
        if self.kind == SourceKind::Module { &self.path } else { parent(&self.path) }
    }

    /// Whether it is a file of variables of which nothing can be read, as where SOPS has encrypted it.
    pub fn is_unreadable(&self) -> bool {
        self.kind == SourceKind::Variables && self.files.iter().any(|file| file.obstacle().is_some())
    }

    pub fn is_discovered(&self) -> bool {
        self.files.iter().all(|file| file.is_discovered)
    }
}

/// Whether `terraform init` or Terragrunt put it there.
pub fn is_downloaded(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| matches!(part, ".terraform" | ".terragrunt-cache"))
}

fn kind_of(file: &File<'_>) -> Option<SourceKind> {
    let stem = match file.content {
        Content::Hcl => file.name,
        Content::Unreadable(_) => file.name.trim_end_matches(".json"),
        Content::Documents(ref documents) if !documents.is_empty() => file.name.strip_suffix(".json")?,
        _ => return None,
    };
    let is_hcl = matches!(file.content, Content::Hcl);
    let is_terragrunt = || file.is_discovered || stem.contains(['/', '\\']) || stem.contains("terragrunt");
    match stem.rsplit_once('.').map_or("", |(_, extension)| extension) {
        "tf" | "tofu" => Some(SourceKind::Module),
        "tfvars" => Some(SourceKind::Variables),
        "hcl" if !file.name.ends_with(".json") && is_terragrunt() => Some(SourceKind::Terragrunt),
        _ => (is_hcl && !file.is_discovered).then_some(SourceKind::Module),
    }
}

impl<'a> Project<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        let (mut sources, mut by_path, mut bytes) = (Vec::<Source<'a>>::new(), BTreeMap::new(), 0);
        for file in &files.files {
            if is_downloaded(file.name) && file.is_discovered {
                files.claim(file);
            }
            let Some(kind) = kind_of(file) else { continue };
            files.claim(file);
            bytes += file.text.len();
            let path = normalized(file.name);
            let path = if kind == SourceKind::Module { parent(&path).to_owned() } else { path };
            let index = *by_path.entry(path.clone()).or_insert(sources.len());
            match sources.get_mut(index) {
                Some(source) => source.files.push(file),
                None => sources.push(Source { kind, path, files: vec![file], config: OnceCell::new() }),
            }
        }
        Self {
            files,
            budget: Budget::for_bytes(bytes),
            sources,
            by_path,
            outlines: OUTLINES.iter().map(|_| OnceCell::new()).collect(),
            problems_by_input: RefCell::default(),
            elisions: RefCell::default(),
        }
    }

    pub fn of_kind(&self, kind: SourceKind) -> impl Iterator<Item = &Source<'a>> {
        let sources = self.by_path.values().filter_map(|&index| self.sources.get(index));
        sources.filter(move |source| source.kind == kind && !(source.is_discovered() && is_downloaded(&source.path)))
    }

    pub fn input(&self, id: InputId) -> Option<&'a rolefit_types::Input> {
        self.files.call.inputs.get(id as usize)
    }

    pub fn obstacle(&self, id: InputId) -> Option<Obstacle> {
        self.files.files.get(self.files.files.partition_point(|part| part.id < id))?.obstacle()
    }

    pub fn source(&self, path: &str) -> Option<&Source<'a>> {
        self.sources.get(*self.by_path.get(path)?)
    }

    pub fn module(&self, folder: &str) -> Option<&Config> {
        self.source(folder).filter(|source| source.kind == SourceKind::Module).map(|source| self.config(source))
    }

    pub fn outline(&self, name: &str) -> Option<&Config> {
        let ((_, text), config) = OUTLINES.iter().zip(&self.outlines).find(|(outline, _)| outline.0 == name)?;
        Some(config.get_or_init(|| Config::outline(name, hcl::parse_body(&Text::from(*text)).unwrap_or_default())))
    }

    pub fn config<'s>(&self, source: &'s Source<'a>) -> &'s Config {
        source.config.get_or_init(|| {
            let mut config = Config::new(source.folder());
            let overrides = |file: &File<'_>| {
                file_name(file.name)
                    .split('.')
                    .next()
                    .is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
            };
            // OpenTofu reads `main.tofu` in the place of `main.tf`.
            let is_replaced = |file: &File<'_>| {
                let twin = |stem: &str| self.files.resolve(file.name, &format!("{stem}.tofu"));
                file_name(file.name).strip_suffix(".tf").and_then(twin).is_some()
            };
            for is_second_pass in [false, true] {
                for file in source.files.iter().filter(|file| overrides(file) == is_second_pass && !is_replaced(file)) {
                    config.add(file.id, self.parse(file, source.kind), is_second_pass);
                }
            }
            config
        })
    }

    fn parse(&self, file: &'a File<'a>, kind: SourceKind) -> Body {
        let body = match file.documents().first() {
            _ if file.obstacle().is_some() => {
                self.problems_by_input
                    .borrow_mut()
                    .extend((kind != SourceKind::Variables).then(|| (file.id, Vec::new())));
                Ok(Body::default())
            }
            Some(document) if kind == SourceKind::Variables => Ok(hcl::variables_from_json(document)),
            Some(document) => Ok(hcl::body_from_json(document)),
            None => hcl::parse_body(&file.text).or_else(|error| self.parse_around_elisions(&file.text).ok_or(error)),
        };
        body.unwrap_or_else(|error| {
            // A template for such a file is no input of Terraform's.
            if !(file.is_discovered && ["{% ", "{{ ", "<%"].iter().any(|mark| file.text.contains(mark))) {
                self.problems_by_input.borrow_mut().push((file.id, vec![(*error).into()]));
            }
            Body::default()
        })
    }

    /// People show by a line of dots that they left something out.
    fn parse_around_elisions(&self, text: &Text) -> Option<Body> {
        let (mut rest, mut first) = (TextBuilder::default(), None);
        for line in text.split_inclusive('\n') {
            match line.trim().trim_matches(['[', ']', '(', ')', '<', '>', ',']) {
                "..." | "…" | "...." => first = first.or(text.part(line.trim()).span()),
                _ => _ = rest.push(&text.part(line)),
            }
        }
        let body = first.and_then(|_| hcl::parse_body(&rest.finish()).ok())?;
        self.elisions.borrow_mut().extend(first);
        Some(body)
    }

    /// The first line of dots in each of these inputs.
    pub fn elisions(&self, inputs: &[InputId]) -> Vec<Span> {
        self.elisions.borrow().iter().copied().filter(|span| inputs.contains(&span.input)).collect()
    }

    /// The files that did not parse, among `inputs` or else all. Each one's findings are handed out once.
    pub fn take_problems(&self, inputs: Option<&[InputId]>) -> Vec<(InputId, Vec<Problem>)> {
        let mut problems_by_input = self.problems_by_input.borrow_mut();
        let is_asked = |(id, problems): &&mut (InputId, Vec<Problem>)| {
            inputs.map_or(!problems.is_empty(), |inputs| inputs.contains(id))
        };
        problems_by_input.iter_mut().filter(is_asked).map(|(id, problems)| (*id, std::mem::take(problems))).collect()
    }

    /// All of a file, as Terraform reads it, however it would be cut up as a paste.
    pub fn text(&self, path: &str) -> Option<Text> {
        let file = self.files.resolve("", &format!("/{path}"))?;
        let first = self.files.files.partition_point(|part| part.id < file.id);
        for part in self.files.files.iter().skip(first).take_while(|part| part.id == file.id) {
            self.files.claim(part);
        }
        let written = &self.input(file.id).filter(|_| file.obstacle().is_none())?.text;
        let needs_cleaning =
            written.contains(|next| symbol::is_reserved(next) || matches!(next, '\0' | '\u{feff}' | '\u{a0}'));
        let is_refused = file.text.is_empty();
        let whole = || Text::at(written, Span::new(file.id, 0..written.len()), Spelling::Verbatim);
        Some(if needs_cleaning || is_refused { file.text.clone() } else { whole() })
    }
}
