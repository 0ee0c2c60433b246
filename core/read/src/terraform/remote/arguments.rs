//! Terraform refuses an argument that a module does not declare, so a call's arguments show how new its version can be.

use rolefit_syntax::hcl::Body;

use super::address::{git_reference, parts};

/// Each line has a module, a major version, and the arguments that no later major version takes.
const REMOVED: &str = include_str!("../../../../data/modules/removed-arguments.txt");

/// The call's constraint with an upper bound, if it has none and sets an argument that the newest version lacks.
pub fn narrowed_version(source: &str, written: &str, arguments: &Body) -> Option<String> {
    let is_open = written.is_empty() || (written.trim_start().starts_with('>') && !written.contains(','));
    if !is_open || git_reference(source).is_some() {
        return None;
    }
    let (owner, name, folder) = parts(source)?;
    let module = format!("{owner}/{name}/{folder} ");
    let last_major = |line: &str| {
        let (major, removed) = line.strip_prefix(&module)?.split_once(' ')?;
        major.parse::<u32>().ok().filter(|_| removed.split(' ').any(|name| arguments.get(name).is_some()))
    };
    let bound = format!("< {}.0.0", REMOVED.lines().filter_map(last_major).min()? + 1);
    let narrowed = if written.is_empty() { bound } else { format!("{written}, {bound}") };
    // Where no version fits both, the call is broken and its constraint is all that is known.
    super::KnownModule::at(source, &narrowed).map(|_| narrowed)
}
