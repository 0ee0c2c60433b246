//! Roles whose name is spelled with a variable in one tool and filled in, or with another variable, in the next.

use rolefit_model::Inventory;
use rolefit_model::catalog::glob;
use rolefit_syntax::text::symbol::{self, Run};

/// With fewer letters than this, as in `${prefix}-role`, a name could be any role's.
const MIN_LETTERS: usize = 6;

/// Whether `name` is `general` with something in the place of each symbol.
fn fills_in(general: &str, name: &str) -> bool {
    // Most names differ at their start, which is far cheaper to see.
    if !name.starts_with(general.split(symbol::is_reserved).next().unwrap_or_default()) {
        return false;
    }
    let pattern: String =
        symbol::runs(general).map(|run| if let Run::Literal(literal) = run { literal } else { "*" }).collect();
    pattern.bytes().filter(u8::is_ascii_alphabetic).count() >= MIN_LETTERS && glob(&pattern, name)
}

/// The index of the one role that `name` could mean, where no role has that very name.
pub fn role_like(inventory: &Inventory, name: &str) -> Option<usize> {
    if inventory.role(name).is_some() {
        return None;
    }
    let could_be =
        |own: &str| symbol::occurs_in(own) && fills_in(own, name) || symbol::occurs_in(name) && fills_in(name, own);
    let mut found = (0..inventory.roles.len()).filter(|at| could_be(inventory.roles[*at].name()));
    found.next().filter(|_| found.next().is_none())
}

/// Lets the one role that `name` could mean answer to it.
pub fn adopt(inventory: &mut Inventory, name: &str) {
    if let Some(at) = role_like(inventory, name) {
        inventory.roles[at].aliases.push(name.into());
    }
}
