//! Which of a controller's features are on.

use rolefit_model::catalog::{COMMON_VALUES, Facts, Feature, Need, Query, Segment};
use rolefit_syntax::text::Span;
use rolefit_types::Origin;

use super::inputs::VisibleInputs;

#[derive(Debug, Clone, Copy)]
pub struct FeatureState<'a> {
    pub feature: &'a Feature,
    pub is_on: bool,
    pub origin: Origin,
    pub span: Span,
    /// An unknown setting that may put the feature in the other state.
    pub depends_on: Option<Span>,
    /// The feature is at its default only because the inputs show none of the controller's settings.
    pub is_guessed: bool,
}

impl<'a> FeatureState<'a> {
    fn new(feature: &'a Feature, is_on: bool, origin: Origin, span: Span) -> Self {
        Self { feature, is_on, origin, span, depends_on: None, is_guessed: false }
    }

    /// From surely off to surely on.
    fn likelihood(&self) -> u8 {
        match (self.is_on, self.depends_on) {
            (false, None) => 0,
            (false, Some(_)) => 1,
            (true, Some(_)) => 2,
            (true, None) => 3,
        }
    }
}

/// The state of each feature, in the catalog's order.
pub fn resolve<'a>(inputs: &VisibleInputs<'_, 'a>) -> Vec<FeatureState<'a>> {
    let mut states: Vec<_> = inputs.facts.features.iter().map(|feature| from_settings(feature, inputs)).collect();
    for denial in inputs.denials() {
        turn_on_sender(&denial.action, denial.resource.as_deref(), denial.span, inputs, &mut states);
    }
    for symptom in &inputs.installation.controller.symptoms {
        let logged = inputs.installation.inventory.logs.iter().find_map(|log| symptom.place_in(log));
        if let Some((action, span)) = symptom.denies.as_ref().zip(logged) {
            turn_on_sender(action, None, span, inputs, &mut states);
        }
    }
    // A feature that stands for any of some others takes the state of the likeliest, unless the caller set it.
    for (index, feature) in inputs.facts.features.iter().enumerate() {
        let parts = states.iter().filter(|part| feature.any_of.contains(&part.feature.id));
        if let Some(&likeliest) = parts.max_by_key(|part| part.likelihood())
            && let Some(state) = states.get_mut(index)
            && state.origin != Origin::Caller
        {
            *state = FeatureState { feature, ..likeliest };
        }
    }
    states
}

fn from_settings<'a>(feature: &'a Feature, inputs: &VisibleInputs<'_, 'a>) -> FeatureState<'a> {
    let installation = inputs.installation;
    let state = |is_on, origin, span| FeatureState::new(feature, is_on, origin, span);
    let by_default = state(feature.default.contains(inputs.release), Origin::Default, Span::NOWHERE);
    if !feature.releases.contains(inputs.release) {
        return by_default;
    }
    if feature.ends_at_hop && inputs.role.is_chained {
        return state(false, Origin::Input, Span::NOWHERE);
    }
    if let Some(&is_on) = installation.settings.features.get(&feature.id) {
        return state(is_on, Origin::Caller, Span::NOWHERE);
    }

    let search = |queries: &[Query], place: &dyn Fn(&Query) -> Option<Span>| {
        if installation.is_bare() { None } else { queries.iter().find_map(place) }
    };
    let first_match = |queries: &[Query]| search(queries, &|query| inputs.query(query).first().map(|it| it.span));
    let first_unknown = |queries: &[Query]| {
        search(queries, &|query| installation.unknown_for(query, &mut inputs.objects.iter().copied()))
    };
    if let Some(span) = first_match(&feature.on) {
        return state(true, Origin::Input, span);
    }
    if let Some(span) = first_match(&feature.off) {
        return FeatureState { depends_on: first_unknown(&feature.on), ..state(false, Origin::Input, span) };
    }
    if let Some(span) = first_match(&feature.likely_off) {
        return FeatureState { depends_on: Some(span), ..state(false, Origin::Input, span) };
    }
    if installation.settings.values.keys().any(|value| is_only_for(value, feature, inputs.facts)) {
        return state(true, Origin::Caller, Span::NOWHERE);
    }

    let overrides = if by_default.is_on { &feature.off } else { &feature.on };
    let is_unseen = |query: &Query| !installation.shows(&query.source);
    let may_be_set = overrides.iter().any(is_unseen) || (overrides.is_empty() && feature.setting.is_some());
    let is_guessed = may_be_set && !installation.states_defaults();
    FeatureState { depends_on: first_unknown(overrides), is_guessed, ..by_default }
}

/// A caller who names a queue means the feature that reads it. One who says where the cluster is means none.
fn is_only_for(value: &str, feature: &Feature, facts: &Facts) -> bool {
    if COMMON_VALUES.contains(&value) || value == "clusterName" {
        return false;
    }
    let mut users = facts.needs.iter().filter(|need| need.resource.uses(value)).peekable();
    users.peek().is_some() && users.all(|need| need.gate.features.iter().any(|(id, on)| *on && *id == feature.id))
}

/// A logged denial shows that a request is sent. If one feature alone holds it back, by default, that feature is on.
fn turn_on_sender(
    action: &str,
    resource: Option<&str>,
    span: Span,
    inputs: &VisibleInputs<'_, '_>,
    states: &mut [FeatureState<'_>],
) {
    let is_sender =
        |need: &&Need| need.action.eq_ignore_ascii_case(action) && need.gate.releases.contains(inputs.release);
    let mut senders: Vec<_> = inputs.facts.needs.iter().filter(is_sender).collect();
    if let Some(resource) = resource
        && senders.iter().any(|need| may_be_on(need, resource))
    {
        senders.retain(|need| may_be_on(need, resource));
    }
    let blocks = |state: &FeatureState<'_>, need: &Need| {
        need.gate.features.iter().any(|(id, on)| *id == state.feature.id && *on != state.is_on)
    };
    let nearest = senders.into_iter().min_by_key(|need| states.iter().filter(|state| blocks(state, need)).count());
    let Some(nearest) = nearest else { return };
    let mut blocking = states.iter_mut().filter(|state| blocks(state, nearest));
    if let (Some(state), None) = (blocking.next(), blocking.next())
        && !state.is_on
        && state.origin == Origin::Default
        && state.feature.releases.contains(inputs.release)
    {
        *state = FeatureState::new(state.feature, true, Origin::Input, span);
    }
}

/// A resource that is still being created has `*` for its id, and no other has.
fn may_be_on(need: &Need, resource: &str) -> bool {
    let is_created = matches!(need.resource.0.last(), Some(Segment::Literal(end)) if end.ends_with('*'));
    is_created == resource.ends_with('*') && need.resource.may_be(resource)
}
