//! Which `.tfvars` files go with a root. Each set of them that is applied together is an environment.

use super::paths::{ancestors, file_name, normalized, under};
use super::project::{Project, Source, SourceKind};
use crate::eval::terraform::Config;

/// Files of these names hold what every environment shares.
const SHARED: [&str; 6] = ["common", "global", "default", "shared", "base", "secret"];

#[derive(Clone, Default)]
pub struct Environment<'a> {
    /// The file that sets it apart, or nothing where the root has only one.
    pub name: String,
    /// Later files win.
    pub files: Vec<&'a Source<'a>>,
}

/// `is_root` tells the folders that are roots, since a file belongs to the nearest.
pub fn environments<'a>(
    project: &'a Project<'a>,
    root: &Config,
    is_root: &dyn Fn(&str) -> bool,
) -> Vec<Environment<'a>> {
    let (mut base, mut automatic, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for source in project.of_kind(SourceKind::Variables) {
        let name = file_name(&source.path).trim_end_matches(".json");
        match name {
            "terraform.tfvars" if source.folder() == root.folder => base.push(source),
            _ if source.folder() == root.folder && name.ends_with(".auto.tfvars") => automatic.push(source),
            _ if belongs(project, source, root, is_root) => others.push(source),
            _ => {}
        }
    }
    base.extend(automatic);
    let with =
        |name: &str, files: &[&'a Source<'a>]| Environment { name: name.to_owned(), files: [&base, files].concat() };

    let mut named = Vec::new();
    for cluster in project.files.call.clusters.iter().filter(|cluster| !cluster.var_files.is_empty()) {
        if cluster.paths.iter().any(|path| under(&root.folder, &normalized(path)).is_some()) {
            let files: Vec<_> = cluster.var_files.iter().filter_map(|path| project.source(&normalized(path))).collect();
            named.push(with(&cluster.name, &files));
        }
    }
    if !named.is_empty() {
        return named;
    }

    // Files that set the same variable are alternatives. One that vies with no other goes with them all.
    let sets_same = |one: &Source<'a>, other: &Source<'a>| {
        let (one, other) = (&project.config(one).attributes, &project.config(other).attributes);
        project.budget.spend(one.len() * other.len() / 32)
            && one.iter().any(|ours| other.iter().any(|theirs| ours.name == theirs.name))
    };
    let is_shared = |source: &&Source<'a>| {
        SHARED.iter().any(|word| file_name(&source.path).starts_with(word))
            || !others.iter().any(|other| other.path != source.path && sets_same(source, other))
    };
    let (shared, alternatives): (Vec<_>, Vec<_>) = others.iter().copied().partition(is_shared);
    // In a tree of them, a file in a folder above holds what those below it share.
    let is_above = |upper: &Source<'a>, lower: &Source<'a>| {
        upper.folder() != root.folder && under(lower.folder(), upper.folder()).is_some_and(|rest| !rest.is_empty())
    };
    let environment = |source: &&'a Source<'a>| {
        let mut files = shared.clone();
        for folder in ancestors(source.folder()).collect::<Vec<_>>().into_iter().rev() {
            files.extend(alternatives.iter().filter(|upper| upper.folder() == folder && is_above(upper, source)));
        }
        files.push(source);
        with(under(&source.path, &root.folder).unwrap_or(&source.path), &files)
    };
    let is_leaf = |upper: &&&'a Source<'a>| !alternatives.iter().any(|lower| is_above(upper, lower));
    if alternatives.is_empty() {
        vec![with("", &shared)]
    } else {
        alternatives.iter().filter(is_leaf).map(environment).collect()
    }
}

/// A file under a root belongs to it if it sets any of its variables, and one outside every root if it sets no others.
fn belongs<'a>(project: &Project<'a>, source: &Source<'a>, root: &Config, is_root: &dyn Fn(&str) -> bool) -> bool {
    let nearest = ancestors(source.folder()).find(|folder| is_root(folder));
    if nearest.is_some_and(|folder| folder != root.folder) {
        return false;
    }
    let set = &project.config(source).attributes;
    let is_used = |address: String| root.get(&address).is_some() || root.uses(&address) > 0;
    let known = set.iter().filter(|attribute| is_used(format!("var.{}", attribute.name))).count();
    known > 0 && (nearest.is_some() || known == set.len() || !source.is_discovered())
}
