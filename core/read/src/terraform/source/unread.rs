//! Names what a root depends on and rolefit could not read, with what to give in its place.

use std::collections::{HashMap, HashSet};

use rolefit_model::{Gap, GapKind, Inventory, MayGrant, Problem};
use rolefit_syntax::Entry;
use rolefit_syntax::text::{InputId, Span};

use super::project::{Project, Source};
use crate::Obstacle;
use crate::eval::terraform::{ModuleCall, UnknownRepeat, unknown};
use crate::gaps::add_module_gap;
use crate::terraform::{remote, resources};

pub fn module(call: &ModuleCall, unknown_roles: &[Entry], inventory: &mut Inventory) {
    let source = call.arguments.get("source").cloned().unwrap_or_default();
    let written = source.str();
    if remote::grants_nothing(written) {
        return;
    }
    let (what, instead) = if written.starts_with(['.', '/']) {
        (format!("the module in `{written}`"), "Add that folder to the inputs.")
    } else {
        let instead =
            "Run `terraform init` and check the folder again, or give the output of `terraform show -json` on a plan.";
        (format!("the remote module `{written}`"), instead)
    };
    let is_argument = |entry: &&Entry| !matches!(entry.key.as_str(), "source" | "version");
    let arguments: Vec<Entry> = call.arguments.entries().iter().filter(is_argument).cloned().collect();
    let gap =
        Gap { address: Some(call.address.clone()), ..Gap::new(what, instead, source.span.or(call.arguments.span)) };
    let outputs = unknown_roles.iter().filter(|role| role.key == call.address.as_str());
    add_module_gap(gap, &arguments, outputs.filter_map(|role| role.value.text().cloned()).collect(), inventory);
}

/// A policy that may not exist was read as if it did, which the report must say once for each cause.
pub fn unknown_repeats(unknown_repeats: &[UnknownRepeat], inventory: &mut Inventory) {
    fn cause(repeat: &UnknownRepeat) -> &str {
        repeat.unknown.str()
    }
    // What comes and goes with a role is there whenever the role is.
    let of_roles: HashSet<_> =
        unknown_repeats.iter().filter(|repeat| repeat.owner == "aws_iam_role").map(cause).collect();
    let of_policies =
        unknown_repeats.iter().filter(|repeat| repeat.owner.contains("aws_iam_") && repeat.owner.contains("policy"));
    let (mut first, mut seen) = (HashMap::new(), HashSet::new());
    for each in
        of_policies.filter(|repeat| !of_roles.contains(cause(repeat)) && seen.insert((repeat.place, cause(repeat))))
    {
        let repeat = *first.entry(cause(each)).or_insert(each);
        let cause = repeat.unknown.as_str().map(unknown::expression).filter(|cause| cause != "...");
        let cause = cause.map_or(String::new(), |cause| format!(", which depends on `{cause}`"));
        inventory.gaps.push(Gap {
            what: format!("whether {} exists{cause}", repeat.block),
            instead:
                "rolefit assumed that it does. Give the `.tfvars` file, or the output of `terraform show -json` on a plan."
                    .to_owned(),
            span: repeat.unknown.span,
            grants: if each.place.is_somewhere() { MayGrant::Decides(each.place) } else { MayGrant::NoOne },
            ..Gap::default()
        });
    }
}

/// A file of variables that cannot be read, which leaves unknown each variable that no other file sets.
pub fn variables(source: &Source<'_>) -> Option<Gap> {
    let file = source.files.first()?;
    let (why, instead) = file.obstacle()?.words();
    let gap = Gap::new(format!("the variables in `{}`{why}", file.name), instead, Span::new(file.id, 0..0));
    Some(Gap { kind: GapKind::File, ..gap })
}

/// Whether a file that does not parse has the opening of a block that rolefit would have read.
pub fn may_declare(project: &Project<'_>, id: InputId) -> bool {
    let is_read = |line: &str| match line.split([' ', '\t', '"']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
    {
        ["resource", kind, ..] => resources::is_wanted(kind),
        ["module", ..] => true,
        _ => false,
    };
    project.input(id).is_some_and(|input| !input.discovered || input.text.lines().any(is_read))
}

/// Files that could not be read or did not parse, and those with lines left out. `is_checked` says that the rest declares something.
pub fn files(project: &Project<'_>, inputs: &[InputId], is_checked: bool, inventory: &mut Inventory) {
    for (id, problems) in project.take_problems(Some(inputs)) {
        let is_depended_on = is_checked || may_declare(project, id);
        if is_depended_on {
            let span = problems.iter().flat_map(|it| &it.labels).next().map_or(Span::new(id, 0..0), |label| label.span);
            let (why, instead) = project.obstacle(id).map_or(("", "Fix its syntax."), Obstacle::words);
            let gap = Gap::new(format!("`{}`{why}", project.input(id).map_or("", |input| &input.name)), instead, span);
            inventory.gaps.push(Gap { kind: GapKind::File, grants: MayGrant::AnyRole, ..gap });
            inventory.clusters.iter_mut().for_each(|cluster| cluster.is_whole = false);
        }
        inventory.problems.extend(problems.into_iter().map(|problem| Problem { is_depended_on, ..problem }));
    }
    inventory.gaps.extend(project.elisions(inputs).into_iter().map(|span| Gap {
        what: "what was left out here".to_owned(),
        instead: "Give the whole block.".to_owned(),
        span,
        grants: MayGrant::AnyRole,
        ..Gap::default()
    }));
}
