//! Terraform, OpenTofu and Terragrunt source: each root is evaluated by itself, once for each of its environments.

mod environments;
mod fragments;
mod host;
mod outputs;
mod project;
mod reusable;
mod root;
mod terragrunt;
mod unevaluated;
mod unread;

use self::project::Project;
use super::exclusive::{self, Exclusive};
use crate::Files;
use crate::paths;
use rolefit_model::{Inventory, Scope};

pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let project = Project::new(files);
    let roots = root::Roots::new(&project);
    let (mut scopes, mut attachments) = (Vec::new(), Vec::new());
    for root in &roots.all {
        let (scope, rest) = roots.read_with(root, &[]);
        let exclusive =
            |attributes| Exclusive { scope: scopes.len(), credentials: rest.credentials.clone(), attributes };
        attachments.extend(rest.exclusive_attachments.iter().filter(|_| !root.is_called).cloned().map(exclusive));
        scopes.extend(reusable::variants(&roots, root, scope, rest.switches));
    }
    exclusive::report(&attachments, &mut scopes);
    // What is wrong with a file that no root reached.
    for (id, mut problems) in project.take_faults(None) {
        let name = project.input(id).map(|input| input.name.clone()).unwrap_or_default();
        problems.iter_mut().for_each(|problem| problem.is_depended_on = unread::may_declare(&project, id));
        let inventory = Inventory { problems, ..Inventory::default() };
        scopes.push(Scope { path: paths::normalized(&name), name, inputs: vec![id], inventory, ..Scope::default() });
    }
    scopes
}
