//! How much a set of policies looks like a controller's own, for when no link says whose they are.

use rolefit_iam::names_action;
use rolefit_model::Document;
use rolefit_model::catalog::{Facts, Need, Range};

/// Shares in percent. `"Action": "*"` counts for neither, or an administrator's role would fit every controller.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// Of the actions that the controller sends by default, those that the policies name.
    pub covered: usize,
    /// Of the actions that the policies name, those that the controller can send.
    pub used: usize,
    named: usize,
}

impl Fit {
    pub fn of(documents: &[&Document], facts: &Facts, role: Option<&str>) -> Self {
        let statements = documents.iter().flat_map(|document| &document.compiled.statements);
        let allows = statements.filter(|statement| statement.allows && !statement.is_not_action);
        let granted: Vec<_> =
            allows.flat_map(|statement| &statement.actions).filter(|action| **action != "*").collect();
        let needs: Vec<_> = facts.needs.iter().filter(|need| need.role.as_deref() == role).collect();

        let named = granted.iter().filter(|grant| needs.iter().any(|need| names_action(grant, &need.action))).count();
        if named == 0 {
            return Self::default();
        }

        let is_usual =
            |id: &str| facts.features.iter().any(|feature| feature.id == id && feature.default != Range::none());
        let is_default = |need: &&&Need| need.gate.features.iter().all(|(id, on)| !on || is_usual(id));
        let mut usual: Vec<&str> = Vec::new();
        let has_defaults = needs.iter().any(|need| is_default(&need));
        for need in needs.iter().filter(|need| !has_defaults || is_default(need)) {
            if !usual.contains(&need.action.as_str()) {
                usual.push(&need.action);
            }
        }

        let covered = usual.iter().filter(|action| granted.iter().any(|grant| names_action(grant, action))).count();
        Self { covered: 100 * covered / usual.len().max(1), used: 100 * named / granted.len().max(1), named }
    }

    pub fn score(self) -> usize {
        self.covered * (100 + self.used)
    }

    /// Enough to take an unlinked role or policy for that of a controller that is known to run.
    pub fn is_likely(self) -> bool {
        self.covered >= 50 && self.used >= 50
    }

    /// Enough to name the controller from the policy alone.
    pub fn is_unmistakable(self) -> bool {
        (self.covered >= 70 && self.used >= 80 && self.named >= 7)
            || (self.covered >= 60 && self.used == 100 && self.named >= 5)
    }
}
