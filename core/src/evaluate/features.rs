//! Which of a controller's features are on.

use rolefit_types::Origin;

use super::Inputs;
use rolefit_model::catalog::{COMMON_VALUES, Feature, Need, Query, Segment};
use rolefit_syntax::text::Span;

#[derive(Debug, Clone, Copy)]
pub struct FeatureState<'a> {
    pub feature: &'a Feature,
    pub is_on: bool,
    pub origin: Origin,
    pub span: Span,
    /// An unknown setting that may put it in the other state.
    pub depends_on: Option<Span>,
    /// It is at its default only because the inputs show none of the controller's settings.
    pub is_guessed: bool,
}

impl<'a> Inputs<'_, 'a> {
    pub(super) fn switches(&self) -> Vec<FeatureState<'a>> {
        let mut switches: Vec<_> = self.facts.features.iter().map(|feature| self.switch(feature)).collect();
        for denial in self.denials() {
            self.turn_on_sender(&denial.action, denial.resource.as_deref(), denial.span, &mut switches);
        }
        for symptom in &self.installation.controller.symptoms {
            let logged = self.installation.inventory.logs.iter().find_map(|log| symptom.place_in(log));
            if let Some((action, span)) = symptom.denies.as_ref().zip(logged) {
                self.turn_on_sender(action, None, span, &mut switches);
            }
        }
        for index in 0..switches.len() {
            let Some(&FeatureState { feature, origin, .. }) = switches.get(index) else { break };
            let parts =
                switches.iter().filter(|part| origin != Origin::Caller && feature.any_of.contains(&part.feature.id));
            // The one that is most surely on, or else the one that is least surely off.
            if let Some(&part) = parts.max_by_key(|part| (part.is_on, part.is_on != part.depends_on.is_some())) {
                switches.splice(index..=index, [FeatureState { feature, ..part }]);
            }
        }
        switches
    }

    fn switch(&self, feature: &'a Feature) -> FeatureState<'a> {
        let state =
            |is_on, origin, span| FeatureState { feature, is_on, origin, span, depends_on: None, is_guessed: false };
        let by_default = state(feature.default.contains(self.release), Origin::Default, Span::NOWHERE);
        if !feature.releases.contains(self.release) {
            return by_default;
        }
        if feature.ends_at_hop && self.role.is_past_hop {
            return state(false, Origin::Input, Span::NOWHERE);
        }
        if let Some(&is_on) = self.installation.settings.features.get(&feature.id) {
            return state(is_on, Origin::Caller, Span::NOWHERE);
        }
        let search = |queries: &[Query], place: &dyn Fn(&Query) -> Option<Span>| {
            if self.installation.is_bare() { None } else { queries.iter().find_map(place) }
        };
        let first = |queries: &[Query]| search(queries, &|query| self.query(query).first().map(|value| value.span));
        let unknown = |queries: &[Query]| {
            search(queries, &|query| self.installation.unknown_for(query, &mut self.objects.iter().copied()))
        };
        let hint = first(&feature.likely_off);
        match (first(&feature.on), first(&feature.off)) {
            (Some(span), _) => state(true, Origin::Input, span),
            (None, Some(span)) => {
                FeatureState { depends_on: unknown(&feature.on), ..state(false, Origin::Input, span) }
            }
            _ if hint.is_some() => {
                FeatureState { depends_on: hint, ..state(false, Origin::Input, hint.unwrap_or_default()) }
            }
            _ if self.installation.settings.values.keys().any(|value| self.serves_only(value, feature)) => {
                state(true, Origin::Caller, Span::NOWHERE)
            }
            _ => {
                let others = if by_default.is_on { &feature.off } else { &feature.on };
                let is_unseen = |query: &Query| !self.installation.shows(&query.source);
                let is_settable = others.iter().any(is_unseen) || (others.is_empty() && feature.setting.is_some());
                let is_guessed = is_settable && !self.installation.states_defaults();
                FeatureState { depends_on: unknown(others), is_guessed, ..by_default }
            }
        }
    }

    /// A caller who names a queue means the feature that reads it. One who says where the cluster is means none.
    fn serves_only(&self, value: &str, feature: &Feature) -> bool {
        if COMMON_VALUES.contains(&value) || value == "clusterName" {
            return false;
        }
        let mut users = self.facts.needs.iter().filter(|need| need.resource.uses(value)).peekable();
        users.peek().is_some() && users.all(|need| need.gate.features.iter().any(|(id, on)| *on && *id == feature.id))
    }

    /// A logged denial shows that a request is sent, whatever the defaults say.
    fn turn_on_sender(&self, action: &str, resource: Option<&str>, span: Span, switches: &mut [FeatureState<'a>]) {
        let is_it =
            |need: &&Need| need.action.eq_ignore_ascii_case(action) && need.gate.releases.contains(self.release);
        let unmet = |need: &Need| {
            let is_unmet = |switch: &FeatureState<'_>| {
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
            && let Some(switch) = switches.get_mut(index)
            && !switch.is_on
            && switch.origin == Origin::Default
            && switch.feature.releases.contains(self.release)
        {
            *switch = FeatureState {
                is_on: true,
                origin: Origin::Input,
                span,
                depends_on: None,
                is_guessed: false,
                ..*switch
            };
        }
    }
}
