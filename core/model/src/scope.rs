//! A reader's result: the inputs that were evaluated together, and their inventory.

use rolefit_syntax::text::InputId;

use crate::Inventory;

/// Inputs that were evaluated together.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// Its path and variant, for people and for `uses`.
    pub name: String,
    /// A folder or a file, normalized. Empty for the top folder.
    pub path: String,
    pub variant: Option<Variant>,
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

/// One of several deployments of the same source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    pub kind: VariantKind,
    /// The path of the root, template, chart or entry point that its alternatives share.
    pub of: String,
    /// The file, the environment or the cluster that sets it apart.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VariantKind {
    VarFile,
    ParameterFile,
    ValuesFile,
    /// An Argo CD destination.
    Destination,
    /// A Helmfile environment.
    Environment,
    /// A reusable module with variables that a caller could set, such as `enable_dns = true`. The defaults have no
    /// name.
    Switch,
}

impl Scope {
    /// Whether the two deploy the same source with other settings or to other clusters.
    pub fn is_alternative_of(&self, other: &Self) -> bool {
        let variants = self.variant.as_ref().zip(other.variant.as_ref());
        variants.is_some_and(|(ours, theirs)| ours.of == theirs.of && ours.name != theirs.name)
    }
}
