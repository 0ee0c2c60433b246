//! Text to [`Inventory`](rolefit_model::Inventory): one module for each kind of input. A reader never judges.

mod annotate;
mod aws_cli;
mod cloudformation;
pub mod eval;
mod files;
mod gaps;
mod kubernetes;
mod log;
mod loose;
mod paste;
pub mod paths;
mod placeholder;
mod policy;
mod problems;
mod resources;
mod shell;
pub mod terraform;
pub mod tree;

pub use files::{Content, File, Files, Obstacle};
pub use placeholder::{symbol_for, text_with_symbols, with_symbols};
pub use policy::{find_duplicate_keys, policy_document};
use rolefit_model::Scope;
use rolefit_types::CheckCall;

/// `is_chart` says whether a name is a known chart's, which tells a wrapper chart's values from a chart's own.
pub fn read(call: &CheckCall, is_chart: &dyn Fn(&str) -> bool) -> Vec<Scope> {
    let files = Files::new(call, is_chart);
    let mut scopes = terraform::read(&files);
    // A template of Terraform's is no JSON or YAML until it is filled in, and Terraform reports on the result.
    let rest: Vec<&File<'_>> = files.files.iter().filter(|file| !file.is_claimed()).collect();
    scopes.extend(cloudformation::read(&files));
    scopes.extend(aws_cli::read(&files));
    kubernetes::read(&files, &mut scopes);
    scopes.extend(rest.chunk_by(|one, other| one.id == other.id).filter_map(loose::read));
    for scope in &mut scopes {
        resources::finish(&mut scope.inventory);
    }
    scopes
}
