//! Names what a root leans on and rolefit could not read, with what to give in its place.

use super::project::Project;
use crate::eval::terraform::{Doubt, ModuleCall, unknown};
use rolefit_model::{Gap, Inventory, MayGrant};
use rolefit_syntax::text::{InputId, Span, Text};
use rolefit_syntax::{Entry, Kind, Value};

/// Words in the name or the source of a module that may hold roles, policies or charts.
const TELLING_WORDS: &str = "iam role irsa polic identity eks karpenter addon helm controller kube k8s cluster csi";
const MAX_DOUBTS: usize = 256;

pub fn module(call: &ModuleCall, unknown_roles: &[Entry], is_excerpt: bool, inventory: &mut Inventory) {
    let source = call.arguments.get("source").cloned().unwrap_or_default();
    let written = source.as_str().unwrap_or_default();
    let label = format!("{} {written}", call.address.rsplit("module.").next().unwrap_or_default()).to_ascii_lowercase();
    let mut roles: Vec<Text> = Vec::new();
    for role in
        unknown_roles.iter().filter(|role| role.key == call.address.as_str()).filter_map(|role| role.value.text())
    {
        if !roles.contains(role) {
            roles.push(role.clone());
        }
    }
    let is_telling = TELLING_WORDS.split(' ').any(|word| label.contains(word));
    roles.retain(|role| is_telling || unknown::expression(role).contains("role"));
    // It may attach policies to a role that it is given.
    let given =
        inventory.roles.iter().filter(|role| takes_role(&call.arguments, false, &|text| role.is_named_by(text)));
    roles.extend(given.filter_map(|role| role.name.text().cloned()));
    if !is_telling && !is_excerpt && roles.is_empty() {
        return;
    }
    if is_telling {
        // It may make access entries and associations.
        inventory.clusters.iter_mut().for_each(|cluster| cluster.is_whole = false);
    }
    let (what, instead) = if written.starts_with(['.', '/']) {
        (format!("the module in `{written}`"), "Add that folder to the inputs.")
    } else {
        let instead =
            "Run `terraform init` and check the folder again, or give the output of `terraform show -json` on a plan.";
        (format!("the remote module `{written}`"), instead)
    };
    let gap = |grants| Gap {
        what: what.clone(),
        instead: instead.to_owned(),
        span: source.span.or(call.arguments.span),
        grants,
    };
    if roles.is_empty() {
        inventory.gaps.push(gap(MayGrant::NoOne));
    }
    inventory.gaps.extend(roles.into_iter().map(|role| gap(MayGrant::Role(role))));
}

/// Whether a role is named under a key that speaks of one.
fn takes_role(value: &Value, is_about_role: bool, names_it: &dyn Fn(&str) -> bool) -> bool {
    match &value.kind {
        Kind::Map(entries) => {
            entries.iter().any(|entry| takes_role(&entry.value, entry.key.contains("role"), names_it))
        }
        Kind::List(items) => items.iter().any(|item| takes_role(item, is_about_role, names_it)),
        _ => is_about_role && value.as_str().is_some_and(names_it),
    }
}

/// A policy that may not exist was read as if it did, which the report must say once for each cause.
pub fn doubts(doubts: &[Doubt], inventory: &mut Inventory) {
    let cause = |doubt: &Doubt| doubt.unknown.text().cloned();
    // What comes and goes with a role is there whenever the role is.
    let of_roles: Vec<_> =
        doubts.iter().filter(|doubt| doubt.owner == "aws_iam_role").take(MAX_DOUBTS).map(cause).collect();
    let of_policies = doubts.iter().filter(|doubt| doubt.owner.contains("aws_iam_") && doubt.owner.contains("policy"));
    let open: Vec<_> = of_policies.filter(|doubt| !of_roles.contains(&cause(doubt))).take(MAX_DOUBTS).collect();
    for each in &open {
        let doubt = open.iter().find(|first| cause(first) == cause(each)).unwrap_or(each);
        let cause = doubt.unknown.as_str().map(unknown::expression).filter(|cause| cause != "...");
        let cause = cause.map_or(String::new(), |cause| format!(", which hangs on `{cause}`"));
        inventory.gaps.push(Gap {
            what: format!("whether {} exists{cause}", doubt.block),
            instead:
                "It was read as if it did. Give the `.tfvars` file, or the output of `terraform show -json` on a plan."
                    .to_owned(),
            span: doubt.unknown.span,
            grants: if each.place.is_somewhere() { MayGrant::Decides(each.place) } else { MayGrant::NoOne },
        });
    }
}

/// Files that did not parse, and those with lines left out.
pub fn files(project: &Project<'_>, inputs: &[InputId], inventory: &mut Inventory) {
    for (id, problems) in project.take_faults(Some(inputs)) {
        let span =
            problems.first().and_then(|problem| problem.labels.first()).map_or(Span::new(id, 0..0), |label| label.span);
        let what = format!("`{}`", project.input(id).map_or("", |input| &input.name));
        inventory.gaps.push(Gap { what, instead: "Mend its syntax.".to_owned(), span, grants: MayGrant::AnyRole });
        inventory.clusters.iter_mut().for_each(|cluster| cluster.is_whole = false);
        inventory.problems.extend(problems);
    }
    inventory.gaps.extend(project.elisions(inputs).into_iter().map(|span| Gap {
        what: "what was left out here".to_owned(),
        instead: "Give the whole block.".to_owned(),
        span,
        grants: MayGrant::AnyRole,
    }));
}
