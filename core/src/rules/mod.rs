//! One file for each rule, in families. A rule never sees a file format.

pub mod audit;
pub mod coverage;
pub mod observed;
pub mod permission;
pub mod policy;
pub mod resource;
pub mod text;
pub mod wiring;
pub mod wording;

use crate::diagnostic::Rule;

pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [
        permission::RULES,
        resource::RULES,
        wiring::RULES,
        policy::RULES,
        observed::RULES,
        coverage::RULES,
        text::RULES,
    ];
    families.into_iter().flatten().copied()
}
