//! Which modules call which, and so which are roots.

use std::collections::HashSet;

use super::paths::joined;
use super::project::Project;
use super::reusable::is_example;
use crate::eval::terraform::Config;

pub struct CallGraph<'a> {
    pub roots: Vec<&'a Config>,
    /// The modules that only their own examples call.
    pub only_in_examples: Vec<&'a Config>,
}

impl<'a> CallGraph<'a> {
    /// `deployed` are the folders of the modules that Terragrunt units deploy.
    pub fn new(project: &Project<'_>, modules: &[&'a Config], deployed: Vec<String>) -> Self {
        let mut called: HashSet<String> = deployed.iter().cloned().collect();
        let mut used = called.clone();
        for module in modules {
            for folder in local_calls(module) {
                if !is_example(module, &folder) {
                    used.insert(folder.clone());
                }
                called.insert(folder);
            }
        }

        let mut roots: Vec<_> = modules.iter().copied().filter(|module| !called.contains(&module.folder)).collect();
        let mut reached = HashSet::new();
        for folder in deployed.into_iter().chain(roots.iter().map(|root| root.folder.clone())) {
            reach(project, folder, &mut reached);
        }
        // Modules that only call each other have no root above them, and must not pass in silence.
        for &module in modules {
            if !reached.contains(&module.folder) {
                roots.push(module);
                reach(project, module.folder.clone(), &mut reached);
            }
        }

        used.extend(roots.iter().map(|root| root.folder.clone()));
        let only_in_examples = modules.iter().copied().filter(|module| !used.contains(&module.folder)).collect();
        Self { roots, only_in_examples }
    }
}

fn local_calls(module: &Config) -> Vec<String> {
    let sources = module.blocks("module").filter_map(|call| call.body.literal("source"));
    sources.filter(|source| source.starts_with('.')).map(|source| joined(&module.folder, source)).collect()
}

/// Adds a folder, and every one that it calls.
fn reach(project: &Project<'_>, folder: String, reached: &mut HashSet<String>) {
    let mut pending = vec![folder];
    while let Some(folder) = pending.pop() {
        if !reached.contains(&folder) {
            pending.extend(project.module(&folder).map(local_calls).unwrap_or_default());
            reached.insert(folder);
        }
    }
}
