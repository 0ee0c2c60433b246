//! Decides whether a controller, at a release, works with an IAM set-up. Reads no file, clock or network.
//!
//! Data flows one way: text, tree, `Value`, `Inventory`, links, decisions, diagnostics, report. See `ARCHITECTURE.md`.

pub mod diagnostic;
pub mod evaluate;
pub mod fix;
pub mod grade;
pub mod report;
pub mod resolve;
pub mod rules;
pub mod workspace;

mod api;
mod check;
mod compiled;
mod generate;
mod guide;
mod inputs;
mod secrets;

pub use api::{audit, check, compare, matrix, mend, upgrade};
pub use compiled::Compiled;
pub use fix::apply_fixes;
pub use generate::generate;
pub use guide::{changes, needs};
pub use inputs::read;
pub use rolefit_model::CallError;
pub use rolefit_types as types;
pub use secrets::{find_secrets, mask_secrets};
