//! What a role's policies hang on: an unknown that decides whether a policy or a statement is there.

use super::fit::Fit;
use super::{Held, RolePolicies};
use rolefit_iam::Statement;
use rolefit_model::catalog::Facts;
use rolefit_model::{Gap, Inventory, MayGrant, PolicyKind};
use rolefit_syntax::text::{Span, Text, symbol};

fn touches(gap: &Gap, held: &Held, statement: Option<&Statement>) -> bool {
    let MayGrant::Decides(place) = gap.grants else { return false };
    let overlaps = |span: Span| span.is_somewhere() && (place.contains(span) || span.contains(place));
    place.is_somewhere()
        && (place.contains(held.span)
            || place.contains(held.link)
            || statement.is_some_and(|it| overlaps(it.value.span)))
}

impl<'a> RolePolicies<'a> {
    pub(super) fn add_doubts(&mut self, inventory: &Inventory) {
        let bears_on = |gap: &&Gap| {
            let touches_any = |held: &Held| {
                touches(gap, held, None)
                    || held.document.compiled.statements.iter().any(|it| touches(gap, held, Some(it)))
            };
            gap.grants == MayGrant::Decides(Span::NOWHERE) || self.all().any(touches_any)
        };
        let doubts: Vec<_> = inventory.gaps.iter().filter(bears_on).cloned().collect();
        self.doubts.extend(doubts);
    }

    /// What it hangs on whether this statement is in force.
    pub fn doubt_on(&self, held: &Held, statement: Option<&Statement>) -> Option<&Gap> {
        self.doubts.iter().find(|gap| touches(gap, held, statement))
    }

    /// A policy that denies or that looks like the controller's, and goes to a role whose name is not known, may go to this one.
    pub(super) fn add_strays(&mut self, inventory: &'a Inventory, facts: &Facts, spec: Option<&str>) {
        let is_open = |role: &Text| {
            let is_made_elsewhere = symbol::name_of(role).is_none_or(|name| name.starts_with("${module."));
            !is_made_elsewhere && inventory.role(role).is_none()
        };
        if self.role.is_none() || !self.gaps.is_empty() {
            return;
        }
        let inline = inventory.policies.iter().filter_map(|policy| match &policy.kind {
            PolicyKind::Inline { role } if is_open(role) => Some((role, Held::from(policy))),
            _ => None,
        });
        let attachments = inventory.attachments.iter().filter(|attachment| is_open(&attachment.role));
        let attached = attachments.filter_map(|it| Some((&it.role, super::policies::managed(inventory, &it.policy)?)));
        for (role, held) in inline.chain(attached) {
            let denies = held.document.compiled.statements.iter().any(|statement| !statement.allows);
            let fits = Fit::of(&[&held.document], facts, spec).used >= 50;
            let list = if fits { &mut self.gaps } else { &mut self.doubts };
            list.extend((list.is_empty() && (fits || denies)).then(|| Gap {
                what: format!("a policy that goes to `{role}`"),
                instead: "Give the value that names that role, or a plan.".into(),
                span: held.link.or(held.span),
                grants: MayGrant::NoOne,
                ..Gap::default()
            }));
        }
    }
}
