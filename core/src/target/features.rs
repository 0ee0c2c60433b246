//! Which of a controller's features are on.

use rolefit_types::Origin;

use super::plan::View;
use rolefit_model::catalog::{Feature, Need, Query, Segment};
use rolefit_syntax::text::Span;

#[derive(Debug, Clone, Copy)]
pub struct Switch<'a> {
    pub feature: &'a Feature,
    pub is_on: bool,
    pub origin: Origin,
    pub span: Span,
    /// An unknown setting that may put it in the other state.
    pub hangs_on: Option<Span>,
}

impl<'a> View<'_, 'a> {
    pub(super) fn switches(&self) -> Vec<Switch<'a>> {
        let mut switches: Vec<_> = self.facts.features.iter().map(|feature| self.switch(feature)).collect();
        for denial in &self.installation.inventory.denials {
            self.turn_on_sender(&denial.action, denial.resource.as_deref(), denial.span, &mut switches);
        }
        for symptom in &self.installation.controller.symptoms {
            let logged = self.installation.inventory.logs.iter().find_map(|log| symptom.place_in(log));
            if let Some((action, span)) = symptom.denies.as_ref().zip(logged) {
                self.turn_on_sender(action, None, span, &mut switches);
            }
        }
        for index in 0..switches.len() {
            let Switch { feature, origin, .. } = switches[index];
            let parts =
                switches.iter().filter(|part| origin != Origin::Caller && feature.any_of.contains(&part.feature.id));
            // The one that is most surely on, or else the one that is least surely off.
            if let Some(&part) = parts.max_by_key(|part| (part.is_on, part.is_on != part.hangs_on.is_some())) {
                switches[index] = Switch { feature, ..part };
            }
        }
        switches
    }

    fn switch(&self, feature: &'a Feature) -> Switch<'a> {
        let state = |is_on, origin, span| Switch { feature, is_on, origin, span, hangs_on: None };
        let by_default = state(feature.default.contains(self.release), Origin::Default, Span::NOWHERE);
        if !feature.releases.contains(self.release) {
            return by_default;
        }
        if feature.ends_at_hop && self.is_past_hop {
            return state(false, Origin::Input, Span::NOWHERE);
        }
        if let Some(&is_on) = self.choices.features.get(&feature.id) {
            return state(is_on, Origin::Caller, Span::NOWHERE);
        }
        let search = |queries: &[Query], place: &dyn Fn(&Query) -> Option<Span>| {
            if self.installation.is_bare() { None } else { queries.iter().find_map(place) }
        };
        let first = |queries: &[Query]| search(queries, &|query| self.query(query).first().map(|value| value.span));
        let unknown = |queries: &[Query]| search(queries, &|query| self.installation.unknown_for(query, &self.hidden));
        let hint = first(&feature.likely_off);
        match (first(&feature.on), first(&feature.off)) {
            (Some(span), _) => state(true, Origin::Input, span),
            (None, Some(span)) => Switch { hangs_on: unknown(&feature.on), ..state(false, Origin::Input, span) },
            _ if hint.is_some() => Switch { hangs_on: hint, ..state(false, Origin::Input, hint.unwrap_or_default()) },
            _ if self.choices.values.keys().any(|value| self.serves_only(value, feature)) => {
                state(true, Origin::Caller, Span::NOWHERE)
            }
            _ => Switch { hangs_on: unknown(if by_default.is_on { &feature.off } else { &feature.on }), ..by_default },
        }
    }

    /// A caller who names a queue means the feature that reads it.
    fn serves_only(&self, value: &str, feature: &Feature) -> bool {
        let mut users = self.facts.needs.iter().filter(|need| need.resource.uses(value)).peekable();
        users.peek().is_some() && users.all(|need| need.gate.features.iter().any(|(id, on)| *on && *id == feature.id))
    }

    /// A logged denial shows that a request is sent, whatever the defaults say.
    fn turn_on_sender(&self, action: &str, resource: Option<&str>, span: Span, switches: &mut [Switch<'a>]) {
        let is_it =
            |need: &&Need| need.action.eq_ignore_ascii_case(action) && need.gate.releases.contains(self.release);
        let unmet = |need: &Need| {
            let is_unmet = |switch: &Switch<'_>| {
                need.gate.features.iter().any(|(id, on)| *id == switch.feature.id && *on != switch.is_on)
            };
            switches
                .iter()
                .enumerate()
                .filter(|(_, switch)| is_unmet(switch))
                .map(|(index, _)| index)
                .collect::<Vec<_>>()
        };
        // What is still being made has `*` for its id, and nothing else has.
        let fits = |need: &&Need| {
            let is_made = matches!(need.resource.0.last(), Some(Segment::Literal(end)) if end.ends_with('*'));
            resource.is_some_and(|resource| is_made == resource.ends_with('*') && need.resource.may_be(resource))
        };
        let senders = self.facts.needs.iter().filter(is_it);
        let any_fits = senders.clone().any(|need| fits(&need));
        let Some(nearest) = senders.filter(|need| !any_fits || fits(need)).map(unmet).min_by_key(Vec::len) else {
            return;
        };
        if let [index] = nearest[..]
            && let switch = &mut switches[index]
            && !switch.is_on
            && switch.origin == Origin::Default
            && switch.feature.releases.contains(self.release)
        {
            *switch = Switch { is_on: true, origin: Origin::Input, span, hangs_on: None, ..*switch };
        }
    }
}
