//! Follows the Applications and the local charts that Terraform or CloudFormation installs into the repository.

use rolefit_model::{Inventory, Scope, ScopeKind, Variant, VariantKind};
use rolefit_syntax::text::{InputId, Span};

use super::argo::applications_of;
use super::render::{Render, is_deployer};
use super::repository::Repository;
use crate::paths::joined;

/// Adds what a scope deploys to its inventory. Returns a scope for each further cluster, and the files that were
/// reached.
pub fn follow(scope: &mut Scope, repository: &Repository<'_>) -> (Vec<Scope>, Vec<InputId>) {
    let Scope { inventory, path, .. } = scope;
    let origin = joined(path, "main.tf");
    let mut render = Render::new(repository, &origin, None);
    let objects = inventory.objects.extract_if(.., |object| is_deployer(&object.value)).collect();
    let mut built = Inventory { objects, ..Inventory::default() };
    let mut entry_point = built.objects.first().map_or(Span::NOWHERE, |object| object.value.span);
    for release in std::mem::take(&mut inventory.helm_releases) {
        let folder = release.chart.as_ref().map(|chart| joined(path, chart.str()));
        if folder.as_ref().is_some_and(|it| repository.chart(it).is_some()) || applications_of(&release).is_some() {
            entry_point = entry_point.or(release.declaration.span);
            render.install(folder.as_deref(), release, &mut built);
        } else {
            inventory.helm_releases.push(release);
        }
    }
    let own = render.cluster("");
    render.deploy(own, built);
    let clusters = render.finish(entry_point);
    let mut others = Vec::new();
    // A single named destination is taken to be the cluster that the scope declares.
    let has_several = clusters.len() > 2;
    for (cluster, inventory) in clusters {
        if cluster.is_empty() || !has_several {
            scope.inventory.extend(inventory);
            continue;
        }
        others.push(Scope {
            name: format!("{} ({cluster})", scope.name),
            path: scope.path.clone(),
            variant: Some(Variant { kind: VariantKind::Destination, of: scope.name.clone(), name: cluster }),
            kind: ScopeKind::Manifests,
            inputs: render.reached.clone(),
            uses: Vec::new(),
            inventory,
        });
    }
    scope.inputs.extend(&render.reached);
    scope.inputs.sort_unstable();
    scope.inputs.dedup();
    (others, render.reached)
}
