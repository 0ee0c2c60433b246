//! The inputs as a tree of folders, for the tools that name folders and paths from a repository's root.

use std::collections::BTreeMap;

use rolefit_model::catalog::glob;
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{InputId, Text, TextBuilder};

use super::manifest::{group, objects_in};
use crate::paths::{ancestors, file_name, joined, normalized, parent};
use crate::{File, Files};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// One input, with all its parts.
pub struct Source<'f> {
    pub path: String,
    pub file: &'f File<'f>,
    pub parts: &'f [File<'f>],
    pub documents: Vec<Value>,
    pub objects: Vec<Value>,
}

#[derive(Default)]
pub struct Repository<'f> {
    pub sources: Vec<Source<'f>>,
    is_known_chart: Option<&'f dyn Fn(&str) -> bool>,
    by_path: BTreeMap<String, usize>,
    /// The size of all inputs together.
    pub bytes: usize,
}

impl Source<'_> {
    pub fn folder(&self) -> &str {
        parent(&self.path)
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// Its first document, or null.
    pub fn document(&self) -> Value {
        self.documents.first().cloned().unwrap_or_default()
    }

    pub fn text(&self) -> Text {
        let mut text = TextBuilder::default();
        for part in self.parts {
            text.push(&part.text).push_str("\n");
        }
        text.finish()
    }

    pub fn mentions_aws(&self) -> bool {
        self.parts
            .iter()
            .any(|part| ["amazonaws", "arn:aws", "clusterName"].iter().any(|word| part.text.contains(word)))
    }

    pub fn is_kustomization(&self) -> bool {
        // A Flux Kustomization is often saved under the same name, and has a `spec`.
        let is_named = KUSTOMIZATIONS.contains(&self.name()) && self.objects.iter().all(|it| it.get("spec").is_none());
        let is_pasted =
            !self.file.is_discovered && matches!(&self.objects[..], [only] if group(only) == "kustomize.config.k8s.io");
        is_named || is_pasted
    }
}

impl<'f> Repository<'f> {
    pub fn new(files: &'f Files<'f>) -> Self {
        let mut repository = Self { is_known_chart: Some(files.is_chart), ..Self::default() };
        for parts in files.files.chunk_by(|one, other| one.id == other.id) {
            let Some(file) = parts.first().filter(|file| file.obstacle().is_none()) else { continue };
            let documents: Vec<Value> = parts.iter().flat_map(File::documents).cloned().collect();
            let objects = documents.iter().flat_map(objects_in).collect();
            let path = normalized(file.name);
            repository.bytes += parts.iter().map(|part| part.text.len()).sum::<usize>();
            repository.by_path.insert(path.clone(), repository.sources.len());
            repository.sources.push(Source { path, file, parts, documents, objects });
        }
        repository
    }

    pub fn is_known_chart(&self, name: &str) -> bool {
        self.is_known_chart.is_some_and(|is_known| is_known(name))
    }

    pub fn source(&self, id: InputId) -> Option<&Source<'f>> {
        self.sources.get(self.sources.binary_search_by_key(&id, |source| source.file.id).ok()?)
    }

    pub fn file(&self, path: &str) -> Option<&Source<'f>> {
        self.sources.get(*self.by_path.get(path)?)
    }

    /// The file that a reference means. Files that are given one by one have often lost their folders.
    pub fn referred(&self, path: &str) -> Option<&Source<'f>> {
        let is_meant = |source: &&Source<'_>| !source.file.is_discovered && source.path == file_name(path);
        self.file(path).or_else(|| self.file(file_name(path)).filter(is_meant))
    }

    /// Whether a path, which may hold symbols, could be that of a file.
    pub fn may_have(&self, path: &str) -> bool {
        let wildcard = |run| if let Run::Literal(literal) = run { literal } else { "*" };
        let pattern: String = ["*"].into_iter().chain(symbol::runs(path).map(wildcard)).collect();
        self.sources.iter().any(|source| glob(&pattern, &source.path))
    }

    /// The files in a folder and below it, in order.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &Source<'f>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let following = self.by_path.range(prefix.clone()..);
        following.take_while(move |(path, _)| path.starts_with(&prefix)).filter_map(|(_, at)| self.sources.get(*at))
    }

    pub fn kustomization(&self, folder: &str) -> Option<&Source<'f>> {
        let named = |name: &&str| self.file(&joined(folder, name)).filter(|source| source.is_kustomization());
        KUSTOMIZATIONS.iter().find_map(named)
    }

    pub fn chart(&self, folder: &str) -> Option<&Source<'f>> {
        self.file(&joined(folder, "Chart.yaml"))
    }

    /// Finds a path that starts at the repository's root, which is some folder above `from` or above all inputs.
    pub fn locate(&self, from: &str, path: &str) -> Option<String> {
        let path = normalized(path);
        let exists = |path: &String| self.file(path).is_some() || self.under(path).next().is_some();
        // A variable in front says where a cluster's folders start, and the nearest that has the rest is the one.
        let rest = match symbol::runs(&path).next() {
            Some(Run::Symbol(start)) => path.strip_prefix(start),
            _ => path.strip_prefix("${").and_then(|rest| Some(rest.split_once('}')?.1)),
        };
        if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
            return ancestors(parent(from)).map(|root| normalized(&format!("{root}/{rest}"))).find(exists);
        }
        let roots = std::iter::once("").chain(from.match_indices('/').filter_map(|(at, _)| from.get(..at)));
        // One name alone is too likely to be that of another folder.
        let tails = path.match_indices('/').filter_map(|(at, _)| path.get(at + 1..)).filter(|tail| tail.contains('/'));
        roots.map(|root| joined(root, &path)).chain(tails.map(str::to_owned)).find(exists)
    }
}
