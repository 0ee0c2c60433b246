//! Terraform source, plans and state, Terragrunt and Pulumi.

mod expressions;
mod limits;
mod manifests;
mod plans;
mod reusable;
mod roots;
mod source;
mod syntax;

use rolefit_core::types::CheckCall;

use crate::inputs::outline::outline_of;
use crate::support::call;

/// Files as `rolefit check .` finds them.
pub fn folder(controller: &str, files: &[(&str, &str)]) -> CheckCall {
    let mut call = call(controller, files);
    call.inputs.iter_mut().for_each(|input| input.discovered = true);
    call
}

/// What is read of one pasted file.
pub fn read(text: &str) -> String {
    outline_of(&call("", &[("main.tf", text)]))
}

/// Each scope with its roles' names, and the scopes that it draws on.
pub fn roles_by_scope(call: &CheckCall) -> Vec<String> {
    let describe = |scope: &rolefit_model::Scope| {
        let roles: Vec<&str> = scope.inventory.roles.iter().map(|role| role.name()).collect();
        let uses: String = scope.uses.iter().map(|name| format!(" <- {name}")).collect();
        rolefit_syntax::text::symbol::spell_out(&format!("{}: {}{uses}", scope.name, roles.join(" "))).into_owned()
    };
    rolefit_core::read(call).iter().map(describe).collect()
}
