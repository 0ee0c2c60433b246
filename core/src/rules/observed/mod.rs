//! Rules on what logs and CloudTrail show.

pub mod known_symptom;
pub mod logged_denial;
mod logged_grant;
pub mod logged_request;

use crate::diagnostic::Rule;

pub const RULES: &[&Rule] = &[&logged_denial::RULE, &known_symptom::RULE];
