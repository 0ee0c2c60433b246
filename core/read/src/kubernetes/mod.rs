//! Kubernetes manifests, Helm releases and eksctl files, and the GitOps tools that put them together.

mod application_set;
mod argo;
mod aws_resources;
mod budget;
mod chart;
mod composition;
mod declared;
mod eksctl;
mod embedded;
mod entry;
mod field_path;
mod flux;
mod helm_command;
mod helmfile;
mod kustomize;
mod manifest;
mod peers;
mod render;
mod repository;
mod selector;
mod template;
mod values;

pub use chart::Layers;
pub use entry::read;
pub(crate) use helm_command::arguments_start as helm_arguments_start;
use rolefit_model::Inventory;
use rolefit_syntax::Value;

/// Adds a manifest that another format holds, such as Terraform's `kubectl_manifest` or CDK's manifest resource.
pub fn read_manifest(manifest: &Value, inventory: &mut Inventory) {
    let repository = repository::Repository::default();
    let mut render = render::Render::new(&repository, "", None);
    let cluster = render.cluster("");
    let mut built = Inventory::default();
    // Deployers are followed later, in `declared`, which has the repository.
    let (deployers, others): (Vec<_>, Vec<_>) =
        manifest::objects_in(manifest).into_iter().partition(render::is_deployer);
    render::add_objects(inventory, &deployers);
    render::add_objects(&mut built, &others);
    render.deploy(cluster, built);
    for (_, own) in render.finish(manifest.span) {
        inventory.extend(own);
    }
}
