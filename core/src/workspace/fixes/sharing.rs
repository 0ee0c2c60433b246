//! Files that several clusters use, such as a module. A fix may not write one cluster's names into them.

use std::collections::{BTreeSet, HashMap};

use rolefit_types::{Fix, Input, Origin, Report};

use crate::workspace::paths::{joined, normalized, parent};
use crate::workspace::references::references;

pub struct Sharing<'a> {
    inputs: &'a [Input],
    report: &'a Report,
    /// For each file or folder, the folder of each reference to it.
    referrers: HashMap<String, Vec<String>>,
}

/// Whether a text has a name as a word of its own, and not as an attribute.
fn mentions(text: &str, name: &str) -> bool {
    let stands_alone = |(at, _): (usize, &str)| {
        let (before, after) = (text.get(..at).unwrap_or_default(), text.get(at + name.len()..).unwrap_or_default());
        !before.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '.' | '_'))
            && !after.starts_with(char::is_alphanumeric)
    };
    text.match_indices(name).any(stands_alone)
}

impl<'a> Sharing<'a> {
    pub fn new(inputs: &'a [Input], report: &'a Report) -> Self {
        let mut referrers: HashMap<_, Vec<_>> = HashMap::new();
        for input in inputs {
            let folder = normalized(parent(&input.name));
            for reference in references(&input.name, &input.text) {
                referrers.entry(joined(&folder, &reference.path)).or_default().push(folder.clone());
            }
        }
        Self { inputs, report, referrers }
    }

    /// The folders that refer to a file or to its folder, and to those in turn, each once for each reference.
    fn users(&self, name: &str) -> Vec<&[String]> {
        let name = normalized(name);
        let mut pending = vec![name.as_str(), parent(&name)];
        let mut seen = BTreeSet::new();
        let mut users = Vec::new();
        while let Some(path) = pending.pop() {
            if let Some(folders) = self.referrers.get(path).filter(|_| seen.insert(path)) {
                pending.extend(folders.iter().map(String::as_str));
                users.push(folders.as_slice());
            }
        }
        users
    }

    /// Whether a folder other than its own refers to the file.
    pub fn is_called(&self, name: &str) -> bool {
        let own = normalized(parent(name));
        self.users(name).into_iter().flatten().any(|folder| *folder != own)
    }

    /// The clusters that have the file, or a folder that uses it, among their roots.
    pub fn clusters(&self, name: &str) -> BTreeSet<&'a str> {
        let name = normalized(name);
        let folders: BTreeSet<_> = self.users(&name).into_iter().flatten().map(String::as_str).collect();
        let uses = |root: &String| {
            let root = normalized(root);
            [name.as_str(), parent(&name)].contains(&root.as_str()) || folders.contains(root.as_str())
        };
        let targets = self.report.targets.iter().filter(|target| target.roots.iter().any(uses));
        targets.filter_map(|target| target.scope.as_deref()).collect()
    }

    /// Whether the file is used in more than one place, or by more than one cluster.
    pub fn is_shared(&self, name: &str) -> bool {
        (self.is_called(name) && self.users(name).iter().any(|folders| folders.len() > 1))
            || self.clusters(name).len() > 1
    }

    /// The names of clusters, roles, queues and the like that not every cluster has.
    pub fn cluster_specific_names(&self) -> Vec<&'a str> {
        let mut clusters_with: HashMap<&str, BTreeSet<_>> = HashMap::new();
        for target in &self.report.targets {
            let values = target
                .values
                .iter()
                .filter(|(id, value)| *id != "partition" && !matches!(value.origin, Origin::Default | Origin::Unknown));
            for name in values.flat_map(|(_, value)| value.value.split(", ")).chain(target.role.as_deref()) {
                clusters_with.entry(name).or_default().insert(&target.scope);
            }
        }
        let clusters: BTreeSet<_> = self.report.targets.iter().map(|target| &target.scope).collect();
        let particular = clusters_with.into_iter().filter(|(_, having)| having.len() < clusters.len().max(2));
        let mut names: Vec<_> =
            particular.map(|(name, _)| name).filter(|name| !name.contains(['$', '<', '*'])).collect();
        names.sort_unstable();
        names
    }

    /// Why a fix may not be made, if it writes one of these names into a shared file that does not have it yet.
    pub fn objection(&self, fix: &Fix, names: &[&str]) -> Option<String> {
        let values = self.report.targets.iter().flat_map(|target| &target.values).filter(|(id, _)| *id == "region");
        let regions: BTreeSet<&str> = values.map(|(_, region)| region.value.as_str()).collect();
        fix.edits.iter().filter(|edit| self.is_shared(&edit.input)).find_map(|edit| {
            let file = self.inputs.iter().find(|input| input.name == edit.input)?;
            let is_new = |name: &str| {
                // The cluster `west` is not spelled by `eu-west-1`.
                let longer = regions.iter().filter(|region| **region != name);
                let without_regions =
                    |text: &str| longer.clone().fold(text.to_owned(), |text, it| text.replace(*it, ""));
                mentions(&without_regions(&edit.text), name) && !mentions(&without_regions(&file.text), name)
            };
            let name = names.iter().find(|name| !name.is_empty() && edit.text.contains(**name) && is_new(name))?;
            Some(format!("other clusters use `{}` too, and it has no expression for `{name}`", edit.input))
        })
    }
}
