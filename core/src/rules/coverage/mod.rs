//! Rules on how much could be checked, so that nothing passes in silence.

pub mod conflicting_values;
pub mod nothing_to_check;
pub mod release_not_given;
pub mod release_not_known;
pub mod uncovered_kind;
pub mod unread_input;

use crate::diagnostic::Rule;

pub const RULES: &[&Rule] = &[
    &conflicting_values::RULE,
    &release_not_given::RULE,
    &release_not_known::RULE,
    &uncovered_kind::RULE,
    &unread_input::RULE,
    &nothing_to_check::RULE,
];
