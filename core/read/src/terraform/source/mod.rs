//! Terraform, OpenTofu and Terragrunt source: each root is evaluated by itself, once for each of its environments.

mod call_graph;
mod environments;
mod fragments;
mod host;
mod outputs;
mod project;
mod reusable;
mod root;
mod scope;
mod terragrunt;
mod unevaluated;
mod unread;

use rolefit_model::{Inventory, Scope};

use self::project::Project;
use self::scope::EvaluatedRoot;
use super::exclusive::{self, Exclusive};
use crate::Files;
use crate::paths;

pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let project = Project::new(files);
    let roots = root::Roots::new(&project);
    let (mut scopes, mut attachments) = (Vec::new(), Vec::new());
    for root in &roots.all {
        let EvaluatedRoot { scope, switches, exclusive_attachments, credentials } = scope::evaluate(&roots, root, &[]);
        if !root.has_examples {
            let exclusive =
                |attributes| Exclusive { scope: scopes.len(), credentials: credentials.clone(), attributes };
            attachments.extend(exclusive_attachments.into_iter().map(exclusive));
        }
        scopes.extend(reusable::variants(&roots, root, scope, switches));
    }
    exclusive::report(&attachments, &mut scopes);
    // What is wrong with a file that no root reached.
    for (id, mut problems) in project.take_problems(None) {
        let name = project.input(id).map(|input| input.name.clone()).unwrap_or_default();
        problems.iter_mut().for_each(|problem| problem.is_depended_on = unread::may_declare(&project, id));
        let inventory = Inventory { problems, ..Inventory::default() };
        scopes.push(Scope { path: paths::normalized(&name), name, inputs: vec![id], inventory, ..Scope::default() });
    }
    scopes
}
