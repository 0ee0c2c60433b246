//! A module that no root calls is read with its defaults, and again for each thing that a caller could switch on.

use rolefit_model::{Inventory, Scope, Variant, VariantKind};
use rolefit_syntax::hcl::Body;

use super::environments::is_auto_loaded;
use super::root::{Root, Roots};
use crate::eval::terraform::{Config, Switch};

/// The blocks that bring a workload or its role.
pub fn is_worth_switching(kind: &str) -> bool {
    matches!(kind, "module" | "helm_release" | "aws_eks_addon" | "aws_iam_role" | "aws_iam_policy")
}

/// Whether nothing says where it is deployed: no place for its state, no setting for AWS and no values for its variables.
pub fn is_reusable(root: &Root<'_>) -> bool {
    let Root { config, .. } = root;
    let is_set = |body: &Body| !body.blocks.is_empty() || body.attributes.iter().any(|it| it.name != "alias");
    let has_provider = config.blocks("provider").any(|block| block.label(0) == "aws" && is_set(&block.body));
    // Terragrunt's modules have a backend, and leave its settings to their caller.
    let is_placed =
        |backend: &Body| !backend.blocks.is_empty() || backend.attributes.iter().any(|it| it.name != "encrypt");
    // A lone file that Terraform does not load by itself only shows how the variables are set.
    let has_values = !root.environment.name.is_empty()
        || root.environment.files.iter().any(|file| is_auto_loaded(file, config))
        || !config.attributes.is_empty();
    !(root.is_terragrunt || has_provider || has_values || super::outputs::backend(root).is_some_and(is_placed))
}

/// Whether a call only shows how a module is used: from below the module, or from Terraform's standard `examples`.
pub fn is_example(caller: &Config, called: &str) -> bool {
    let in_examples = |folder: &str| folder.split('/').any(|name| name == "examples");
    crate::paths::under(&caller.folder, called).is_some() || (in_examples(&caller.folder) && !in_examples(called))
}

/// The scope of the defaults, and one for each set of switches that adds a role, a policy or a known chart.
pub fn variants<'a>(roots: &Roots<'a>, root: &Root<'a>, defaults: Scope, switches: Vec<Vec<Switch>>) -> Vec<Scope> {
    let size = |inventory: &Inventory| {
        let charts = inventory.helm_releases.iter().filter_map(|release| release.chart.as_ref());
        let known = charts.filter(|chart| (roots.project.files.is_chart)(crate::paths::file_name(chart.str())));
        [inventory.roles.len(), inventory.policies.len(), inventory.addons.len(), known.count()]
    };
    let variant = |name: String| Some(Variant { kind: VariantKind::Switch, of: defaults.path.clone(), name });
    let mut scopes = Vec::new();
    for switches in switches.iter().filter(|switches| !switches.is_empty()) {
        let mut scope = super::scope::evaluate(roots, root, switches).scope;
        if size(&scope.inventory).iter().zip(size(&defaults.inventory)).any(|(now, before)| *now > before) {
            scope.inventory.assumed_variables = switches.iter().map(Switch::to_string).collect();
            let name = scope.inventory.assumed_variables.join(", ");
            scopes.push(Scope { name: format!("{} ({name})", scope.name), variant: variant(name), ..scope });
        }
    }
    let variant = variant(String::new()).filter(|_| !scopes.is_empty()).or(defaults.variant.clone());
    if !root.has_examples || !scopes.is_empty() {
        scopes.insert(0, Scope { variant, ..defaults });
    }
    scopes
}
