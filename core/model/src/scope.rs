//! What a reader hands on.

use rolefit_syntax::text::InputId;

use crate::Inventory;

/// Inputs that were evaluated together.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// A folder or a file, as the inputs' names spell it. Empty where all inputs are one set-up.
    pub name: String,
    pub kind: ScopeKind,
    pub inputs: Vec<InputId>,
    /// The names of the scopes whose outputs it reads, through remote state or a Terragrunt dependency.
    pub uses: Vec<String>,
    pub inventory: Inventory,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScopeKind {
    /// One file that says nothing of what it belongs to.
    #[default]
    Loose,
    /// A Terraform root, a plan, a stack or an eksctl file.
    Infrastructure,
    /// What a Kustomize overlay, a Flux Kustomization or an Argo CD Application deploys.
    Manifests,
}
