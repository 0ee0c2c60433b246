//! Terraform source, plans and state, Terragrunt, and Pulumi's output.
//!
//! Each is first brought to a list of resources with Terraform's types and attributes, which [`resources`] reads.

mod exclusive;
mod links;
mod plan;
mod pulumi;
mod remote;
mod resources;
mod source;

pub use plan::skipped_members;
pub use remote::{argument_with_default, takes_argument};
use rolefit_model::{Inventory, Scope, ScopeKind};

use self::resources::Extent;
use super::{File, Files};

/// Reads and claims the files that are its own.
pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let mut scopes = source::read(files);
    let sources = scopes.len();
    for file in files.files.iter().filter(|file| !file.is_claimed()) {
        for document in file.documents() {
            let mut inventory = Inventory { generated: vec![file.id], ..Inventory::default() };
            let Some(found) =
                plan::resources(document, &mut inventory).or_else(|| pulumi::resources(document, &mut inventory))
            else {
                continue;
            };
            files.claim(file);
            if !is_stale(file, scopes.split_at(sources).0) {
                resources::read(&found, Extent::Whole, &mut inventory);
                let (name, inputs) = (file.name.to_owned(), vec![file.id]);
                scopes.push(Scope {
                    path: super::paths::normalized(&name),
                    name,
                    kind: ScopeKind::Infrastructure,
                    inputs,
                    inventory,
                    ..Scope::default()
                });
            }
        }
    }
    scopes
}

/// A plan or a state that merely lies in a root's folder tells of an earlier version of that source.
fn is_stale(file: &File<'_>, roots: &[Scope]) -> bool {
    let path = super::paths::normalized(file.name);
    let folder =
        path.split("terraform.tfstate.d/").next().unwrap_or(&path).rsplit_once('/').map_or("", |(folder, _)| folder);
    file.is_discovered && roots.iter().any(|root| root.path == folder)
}
