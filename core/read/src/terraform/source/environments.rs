//! Which `.tfvars` files go with a root. Each set of them that is applied together is an environment.

use std::collections::{BTreeMap, HashMap, HashSet};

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

/// Whether Terraform loads it without `-var-file`.
pub fn is_auto_loaded(source: &Source<'_>, root: &Config) -> bool {
    let name = file_name(&source.path).trim_end_matches(".json");
    source.folder() == root.folder && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"))
}

/// `files` are those that [`variable_files`] gives the root.
pub fn environments<'a>(project: &'a Project<'a>, root: &Config, files: Vec<&'a Source<'a>>) -> Vec<Environment<'a>> {
    let (mut base, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| is_auto_loaded(it, root));
    base.sort_by_key(|source| source.path.contains(".auto.tfvars"));
    others.retain(|source| sets_variables_of(project, source, root).0 || source.is_unreadable());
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

    // Files that set the same variable are alternatives. A file that overlaps no other goes with them all.
    let names = |source| project.config(source).attributes.iter().map(|it| it.name.as_str()).collect::<HashSet<_>>();
    let mut setters = HashMap::<&str, usize>::new();
    for name in others.iter().flat_map(|source| names(source)) {
        *setters.entry(name).or_default() += 1;
    }
    let is_shared = |source: &&'a Source<'a>| {
        SHARED.iter().any(|word| file_name(&source.path).starts_with(word))
            || (!source.is_unreadable() && names(source).iter().all(|name| setters.get(name) == Some(&1)))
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

/// The files of variables for each root's folder. A file under a root is that root's. One outside every root is for
/// the nearest roots that have all its variables.
pub fn variable_files<'a>(project: &'a Project<'a>, roots: &[&'a Config]) -> HashMap<&'a str, Vec<&'a Source<'a>>> {
    let by_folder: BTreeMap<&str, &Config> = roots.iter().map(|root| (root.folder.as_str(), *root)).collect();
    let mut files = HashMap::<_, Vec<_>>::new();
    for source in project.of_kind(SourceKind::Variables) {
        let fitting = |folder: &'a str| {
            let below = by_folder.range(folder..).take_while(|(own, _)| own.starts_with(folder));
            let fits = |root: &Config| {
                let (any, all) = sets_variables_of(project, source, root);
                any && (all || !source.is_discovered())
            };
            let found = below.filter(|(own, root)| under(own, folder).is_some() && fits(root));
            Some(found.map(|(own, _)| *own).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let above = ancestors(source.folder()).find(|folder| by_folder.contains_key(folder));
        let owners = above.map(|folder| vec![folder]).or_else(|| ancestors(source.folder()).find_map(fitting));
        for folder in owners.into_iter().flatten() {
            files.entry(folder).or_default().push(source);
        }
    }
    files
}

/// Whether any of a file's variables are the root's, and whether all are.
fn sets_variables_of<'a>(project: &Project<'a>, source: &Source<'a>, root: &Config) -> (bool, bool) {
    let set = &project.config(source).attributes;
    let is_used = |address: String| root.get(&address).is_some() || root.uses(&address) > 0;
    let known = set.iter().filter(|attribute| is_used(format!("var.{}", attribute.name))).count();
    (known > 0, known == set.len())
}
