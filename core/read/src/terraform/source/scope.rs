//! Evaluates one root into a scope.

use rolefit_model::{Inventory, PolicyKind, Scope, ScopeKind, Setting, Variant, VariantKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::InputId;
use rolefit_types::PolicyUse;

use super::host::Reached;
use super::project::{Project, is_downloaded};
use super::root::{Root, Roots};
use super::{fragments, reusable, unevaluated, unread};
use crate::eval::terraform::provider::DNS_SUFFIX;
use crate::eval::terraform::{Config, Contents, Evaluation, Switch, stated_account};
use crate::terraform::resources::{self, Extent};
use crate::terraform::{exclusive, remote};

#[derive(Default)]
pub struct EvaluatedRoot {
    pub scope: Scope,
    /// For each block that a reusable module leaves out by default, what a caller would set to get it.
    pub switches: Vec<Vec<Switch>>,
    pub exclusive_attachments: Vec<Value>,
    /// The settings that pick the default provider's account, if they are all spelled out.
    pub credentials: String,
}

pub fn evaluate<'a>(roots: &Roots<'a>, root: &Root<'a>, switches: &[Switch]) -> EvaluatedRoot {
    let (reached, mut evaluated) = (Reached::default(), EvaluatedRoot::default());
    roots.evaluate(root, switches, &reached, &mut |evaluation, config| {
        let contents = evaluation.contents(&resources::is_wanted);
        evaluated.scope.inventory = inventory(root, evaluation, config, &contents, &reached);
        evaluated.credentials = evaluation.default_provider().and_then(|it| credentials(&it)).unwrap_or_default();
        evaluated.scope.inventory.problems.append(&mut evaluation.problems);
        evaluated.scope.inventory.repeated.append(&mut evaluation.repeated);
        let exclusive = contents.resources.into_iter().filter(|resource| resource.kind == exclusive::KIND);
        evaluated.exclusive_attachments = exclusive.map(|resource| resource.attributes).collect();
        evaluated.scope.inputs = contents.inputs;
        if switches.is_empty() && reusable::is_reusable(root) {
            evaluated.switches = evaluation.switches_for(&reusable::is_worth_switching);
        }
    });

    let Scope { mut inputs, mut inventory, .. } = evaluated.scope;
    inputs.extend(reached.files.take());
    inputs.sort_unstable();
    inputs.dedup();
    inventory.problems.append(&mut reached.problems.take());
    add_from_files(roots.project, root, &inputs, &mut inventory);

    let (path, name) = (root.folder().to_owned(), root.environment.name.clone());
    let variant = (!name.is_empty()).then(|| Variant { kind: VariantKind::VarFile, of: path.clone(), name });
    let uses = reached.roots.take();
    let scope = Scope { name: root.name(), path, variant, kind: ScopeKind::Infrastructure, inputs, uses, inventory };
    EvaluatedRoot { scope, ..evaluated }
}

fn inventory(
    root: &Root<'_>,
    evaluation: &mut Evaluation<'_, '_>,
    config: &Config,
    contents: &Contents,
    reached: &Reached,
) -> Inventory {
    let mut inventory = Inventory { settings: provider_settings(evaluation, config), ..Inventory::default() };
    let is_whole = !root.is_excerpt && (root.is_terragrunt || config.blocks("provider").next().is_some());
    resources::read(&contents.resources, if is_whole { Extent::Whole } else { Extent::Excerpt }, &mut inventory);
    for call in &contents.calls {
        if let Some(grants) = &call.grants {
            remote::add_grants(call, grants, evaluation.dns_suffix != DNS_SUFFIX, &mut inventory);
        }
    }
    for url in reached.urls.take() {
        remote::mark_fetched(&url, &mut inventory);
    }
    fragments::read(evaluation, config, root.is_excerpt, &mut inventory);

    for call in contents.calls.iter().filter(|call| call.grants.is_none()) {
        unread::module(call, &evaluation.unknown_roles, &mut inventory);
    }
    let has_workloads =
        !inventory.helm_releases.is_empty() || !inventory.addons.is_empty() || !inventory.associations.is_empty();
    if root.is_excerpt || has_workloads {
        unread::unknown_repeats(&evaluation.unknown_repeats, &mut inventory);
    }
    inventory
}

/// Adds what is known of the root's files beside their values.
fn add_from_files(project: &Project<'_>, root: &Root<'_>, inputs: &[InputId], inventory: &mut Inventory) {
    let is_depended_on = root.is_excerpt || inventory.declares_something();
    for problem in &mut inventory.problems {
        problem.is_depended_on = is_depended_on;
    }
    unread::files(project, inputs, is_depended_on, inventory);
    inventory.gaps.extend(root.environment.files.iter().filter_map(|file| unread::variables(file)));
    for &id in inputs {
        let Some(input) = project.input(id) else { continue };
        if is_downloaded(&input.name) {
            inventory.generated.push(id);
        }
        unevaluated::read(input, project.files, inventory);
    }
    for policy in &mut inventory.policies {
        match project.input(policy.span.input).and_then(|input| input.used_as) {
            Some(PolicyUse::Boundary) => policy.kind = PolicyKind::Boundary,
            Some(PolicyUse::Scp) => policy.kind = PolicyKind::Scp,
            None => {}
        }
    }
}

/// The default `aws` provider's region and account, where they are known.
fn provider_settings(evaluation: &mut Evaluation<'_, '_>, config: &Config) -> Vec<Setting> {
    let provider = config.default_provider().and_then(|declaration| evaluation.root_value(&declaration.address));
    let Some(provider) = provider else { return Vec::new() };
    let stated = [("region", provider.text_at(&["region"]).cloned()), ("account", stated_account(&provider))];
    let settings =
        stated.into_iter().filter_map(|(id, text)| Some(Setting { id, value: crate::text_with_symbols(&text?) }));
    settings.filter(|setting| !setting.value.has_symbol() && !setting.value.is_empty()).collect()
}

fn credentials(provider: &Value) -> Option<String> {
    let keys = ["allowed_account_ids", "assume_role", "profile", "access_key"];
    let settings = keys.map(|key| provider.get(key).cloned().unwrap_or_default());
    rolefit_syntax::to_json(&Value::from_items(settings.into(), provider.span)).literal().map(str::to_owned)
}
