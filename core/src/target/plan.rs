//! Every request that a release sends under one role, each with its decision.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_types::Decision;

use super::ambient::Ambient;
use super::candidates::Candidates;
use super::recall::{Explained, Tried};
use super::requests::{Filler, Picks};
use super::unit::{MOST_PICKS, MOST_UNITS, Unit, hidden_for_each, own_tags};
use super::values::COMMON;
use super::{Certainty, Installation, Resolved, RolePolicies, Stated, Switch};
use crate::chain::RoleUse;
use rolefit_iam::{Explanation, Policies, Request};
use rolefit_model::Grant;
use rolefit_model::catalog::{Controller, Facts, Need, Query, Version, glob};
use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

/// What the caller sets.
#[derive(Clone, Copy)]
pub struct Choices<'c> {
    pub values: &'c BTreeMap<String, String>,
    pub features: &'c BTreeMap<String, bool>,
    /// Whether the requests of features that are off are wanted too.
    pub lists_unsent: bool,
}

/// The inputs as one node class, or one role, sees them.
pub(super) struct View<'v, 'a> {
    pub installation: &'a Installation<'a>,
    pub facts: &'a Facts,
    pub release: Version,
    pub choices: Choices<'v>,
    pub stated: &'v Stated,
    pub policies: &'v RolePolicies<'a>,
    pub session_tags: &'v [(Text, Text)],
    pub is_past_hop: bool,
    pub hidden: Vec<&'a Object>,
}

impl View<'_, '_> {
    pub fn query(&self, query: &Query) -> Vec<Value> {
        self.installation.query_without(query, &self.hidden)
    }
}

#[derive(Debug, Clone)]
pub struct Planned<'a> {
    pub need: &'a Need,
    /// Without the keys that IAM adds by itself.
    pub request: Rc<Request>,
    pub decision: Decision,
    /// The feature whose state keeps it from being sent.
    pub held_back_by: Option<Switch<'a>>,
    /// The feature that decides whether it is sent, where an unknown setting decides that feature.
    pub hangs_on: Option<Switch<'a>>,
    unit: usize,
    picks: Picks<'a>,
}

pub struct Plan<'a> {
    pub release: Version,
    pub policies: Rc<RolePolicies<'a>>,
    pub units: Vec<Unit<'a>>,
    pub requests: Vec<Planned<'a>>,
    /// There were too many objects or names to try them all.
    pub is_cut_short: Cell<bool>,
    facts: &'a Facts,
    /// The catalog's id for the role, where it is not the controller's own.
    spec: Option<String>,
    ambient: Ambient,
    /// Whether any condition could test a key that IAM adds by itself.
    tests_ambient: bool,
    lists_unsent: bool,
}

/// Those that are sent, and then all.
fn allowed(requests: &[Planned<'_>]) -> (usize, usize) {
    let allowed = requests.iter().filter(|planned| planned.decision == Decision::Allow);
    (allowed.clone().filter(|planned| planned.is_sent()).count(), allowed.count())
}

impl Planned<'_> {
    /// Whether it may depend on one of a unit's values. The common ones are in keys that IAM adds, too.
    fn names(&self, unit: &Unit<'_>, value: usize) -> bool {
        let has = |text: &Text| unit.settled.get(value).is_none_or(|settled| text.contains(settled.as_str()));
        let mut keys = self.request.context.keys.iter();
        value < COMMON.len()
            || has(&self.request.resource)
            || keys.any(|(key, values)| has(key) || values.values().iter().any(has))
    }

    pub fn is_sent(&self) -> bool {
        self.held_back_by.is_none()
    }

    /// The feature that the report names for it.
    pub fn feature(&self) -> Option<&str> {
        let first = self.need.gate.features.iter().find(|(_, on)| *on).map(|(id, _)| id.as_str());
        self.held_back_by.filter(|switch| !switch.is_on).map(|switch| switch.feature.id.as_str()).or(first)
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        installation: &'a Installation<'a>,
        release: Version,
        role: &RoleUse<'a>,
        policies: Rc<RolePolicies<'a>>,
        stated: &Stated,
        choices: Choices<'_>,
    ) -> Self {
        let facts = installation.controller.facts();
        let (session_tags, hidden) = (&role.session_tags, role.hidden.clone());
        let mut view = View {
            installation,
            facts,
            release,
            choices,
            stated,
            policies: &policies,
            session_tags,
            is_past_hop: role.is_past_hop,
            hidden,
        };
        let statements = || policies.all().flat_map(|held| &held.document.compiled.statements);
        let mut in_logs = Candidates::default();
        let logged = installation.inventory.denials.iter().filter_map(|denial| denial.resource.as_ref());
        logged
            .filter(|resource| !resource.ends_with('*'))
            .for_each(|resource| in_logs.read_arn(resource, &facts.naming));
        let is_ambient = |text: &Text| !text.contains("Tag") || text.contains("Principal") || text.has_symbol();
        let has_variable = |text: &Text| rolefit_syntax::text::has_either(text, *b"$$") && text.contains("${");
        let tests_ambient = statements().any(|statement| {
            statement.resources.iter().any(has_variable)
                || statement.conditions.iter().any(|condition| {
                    let is_plain =
                        ["aws:RequestedRegion", "ec2:CreateAction", "iam:PassedToService"].contains(&&*condition.key);
                    (!is_plain && is_ambient(&condition.key)) || condition.values.iter().any(has_variable)
                })
        });
        let (spec, ambient) = (role.spec.clone().filter(|spec| spec != "main"), Ambient::new(&view));
        let (units, requests) = Default::default();
        let each = hidden_for_each(installation.inventory, facts, &role.hidden);
        let lists_unsent = choices.lists_unsent || !installation.inventory.denials.is_empty();
        let mut plan = Self {
            release,
            policies: policies.clone(),
            units,
            requests,
            facts,
            spec,
            ambient,
            tests_ambient,
            lists_unsent,
            is_cut_short: Cell::new(each.len() > MOST_UNITS),
        };
        for hidden in each {
            view.hidden = hidden;
            let (values, switches) = (view.values(&policies.candidates, &in_logs), view.switches());
            let (bindings, settled, tag_keys, setting) = Default::default();
            plan.add(Unit { values, switches, own_tags: own_tags(&view), bindings, settled, tag_keys, setting });
        }
        plan
    }

    /// Adds a unit's requests, under the readings of its values that allow most.
    fn add(&mut self, mut unit: Unit<'a>) {
        unit.settle(self.facts);
        let mut requests = self.expand(&unit, &|_| true);
        let first_readings = unit.values.clone();
        for (index, first) in first_readings.into_iter().enumerate() {
            for option in 1..first.options.len() {
                let is_open =
                    |planned: &&Planned<'_>| planned.decision != Decision::Allow && planned.names(&unit, index);
                let open: Vec<_> =
                    requests.iter().filter(is_open).map(|planned| std::ptr::from_ref(planned.need)).collect();
                if open.is_empty() {
                    break;
                }
                let mut other = unit.clone();
                other.values[index] = first.clone();
                other.values[index].choose(option, &mut other.bindings);
                other.settle(self.facts);
                // Most readings mend nothing, which the few requests that fail are enough to show.
                if allowed(&self.expand(&other, &|need| open.contains(&std::ptr::from_ref(need)))) == (0, 0) {
                    continue;
                }
                let with_other = self.expand(&other, &|_| true);
                if allowed(&with_other) > allowed(&requests) {
                    (unit, requests) = (other, with_other);
                }
            }
        }
        let is_new = |planned: &Planned<'_>| {
            let is_same =
                |known: &Planned<'_>| std::ptr::eq(known.need, planned.need) && known.request == planned.request;
            !self.requests.iter().any(|known| is_same(known) && (known.is_sent() || !planned.is_sent()))
        };
        requests.retain(is_new);
        self.requests.append(&mut requests);
        self.units.push(unit);
    }

    fn expand(&self, unit: &Unit<'a>, is_wanted: &dyn Fn(&Need) -> bool) -> Vec<Planned<'a>> {
        let evaluator = self.policies.are_seen().then(|| self.policies.evaluator(&unit.bindings));
        let mut requests: Vec<Planned<'a>> = Vec::with_capacity(self.facts.needs.len());
        for need in self
            .facts
            .needs
            .iter()
            .filter(|need| need.role == self.spec && need.gate.releases.contains(self.release) && is_wanted(need))
        {
            let switch = |id: &String| unit.switches.iter().find(|switch| switch.feature.id == *id);
            let unmet =
                need.gate.features.iter().filter_map(|(id, on)| switch(id).filter(|switch| switch.is_on != *on));
            if unmet.clone().any(|switch| !switch.feature.releases.contains(self.release)) {
                continue;
            }
            let value_is = |(id, pattern): &(String, String)| {
                unit.value(id).is_some_and(|value| glob(pattern, &unit.bind(&value.texts[0])))
            };
            if !need.when.as_ref().is_none_or(value_is) || need.unless.as_ref().is_some_and(value_is) {
                continue;
            }
            let is_denied = |action: &String| {
                requests.iter().any(|sent| sent.need.action == *action && sent.is_sent() && sent.decision.is_denied())
            };
            let held_back_by = unmet.clone().next().copied();
            if held_back_by.is_none() && !need.fallback_for.as_ref().is_none_or(is_denied) {
                continue;
            }
            if held_back_by.is_some() && !self.lists_unsent {
                continue;
            }
            let mut gate = need.gate.features.iter().filter_map(|(id, _)| switch(id));
            let is_open = |switch: &&Switch<'_>| switch.hangs_on.is_some();
            let hangs_on = match held_back_by {
                Some(_) => held_back_by.filter(|_| unmet.clone().all(|switch| is_open(&switch))),
                None => gate.find(|switch| is_open(switch) && !self.is_sent_otherwise(need, switch)).copied(),
            };
            let mut choices: Vec<Picks<'a>> = vec![Vec::new()];
            for (id, texts) in self.filler(unit, need, &[]).repeated_values() {
                let with_each = |picks: &Picks<'a>| {
                    texts.iter().map(|text| [picks, &[(id, text.clone())][..]].concat()).collect::<Vec<_>>()
                };
                choices = choices.iter().flat_map(with_each).take(MOST_PICKS + 1).collect();
                self.is_cut_short.set(self.is_cut_short.get() || choices.len() > MOST_PICKS);
            }
            for picks in choices {
                let filler = self.filler(unit, need, &picks);
                let (request, decision) = self.try_need(&filler, evaluator.as_ref());
                requests.push(Planned {
                    need,
                    request,
                    decision,
                    held_back_by,
                    hangs_on,
                    unit: self.units.len(),
                    picks,
                });
            }
        }
        requests
    }

    /// Whether the feature's other state has the same action sent, in another form.
    fn is_sent_otherwise(&self, need: &Need, switch: &Switch<'_>) -> bool {
        let mut gates =
            self.facts.needs.iter().filter(|other| other.action == need.action).flat_map(|it| &it.gate.features);
        gates.any(|(id, on)| *id == switch.feature.id && *on != switch.is_on)
    }

    /// A need's request and its decision. Where the policy may name the resource, one of its names will do.
    fn try_need(&self, filler: &Filler<'_, 'a>, evaluator: Option<&Policies<'_>>) -> Tried {
        let decide =
            |request: &Request| evaluator.map_or(Decision::Unknown, |it| it.decide(&self.whole(filler, request)));
        let attempt = || {
            let request = filler.request(&self.ambient);
            let decision = decide(&request);
            let is_open = filler.need.is_nameable && decision != Decision::Allow;
            let variants = if is_open { self.policies.named_variants(filler.need, &request) } else { Vec::new() };
            match variants.into_iter().find(|named| decide(named) == Decision::Allow) {
                Some(named) => (Rc::new(named), Decision::Allow),
                None => (Rc::new(request), decision),
            }
        };
        let is_counting = !self.lists_unsent;
        if is_counting {
            self.policies.recall.borrow_mut().get_or_try(filler, &self.ambient, &attempt)
        } else {
            attempt()
        }
    }

    fn filler<'f>(&self, unit: &'f Unit<'a>, need: &'a Need, picks: &'f [(&'a str, Text)]) -> Filler<'f, 'a> {
        Filler { unit, facts: self.facts, release: self.release, need, picks }
    }

    fn whole<'r>(&self, filler: &Filler<'_, 'a>, request: &'r Request) -> std::borrow::Cow<'r, Request> {
        let mut whole = std::borrow::Cow::Borrowed(request);
        if self.tests_ambient {
            filler.add_ambient(whole.to_mut(), &self.ambient);
        }
        whole
    }

    pub fn unit(&self, planned: &Planned<'a>) -> &Unit<'a> {
        &self.units[planned.unit]
    }

    pub fn explain(&self, planned: &Planned<'a>) -> Explanation<'_> {
        let statements = || self.policies.all().flat_map(|held| &held.document.compiled.statements);
        let (bindings, explained) = (&self.unit(planned).bindings, &mut self.policies.recall.borrow_mut().explained);
        let is_it = |known: &&Explained| {
            std::ptr::eq(known.need, planned.need) && known.request == planned.request && known.bindings == *bindings
        };
        if let Some(Explained { layer, statement, failures, .. }) = explained.iter().find(is_it) {
            let statement = statement.and_then(|index| statements().nth(index));
            return Explanation { decision: planned.decision, layer: *layer, statement, failures: failures.clone() };
        }
        let explanation = self.explain_as(planned, &planned.request);
        explained.push(Explained {
            need: planned.need,
            request: planned.request.clone(),
            bindings: bindings.clone(),
            layer: explanation.layer,
            statement: explanation
                .statement
                .and_then(|found| statements().position(|statement| std::ptr::eq(statement, found))),
            failures: explanation.failures.clone(),
        });
        explanation
    }

    /// Explains a variant of a planned request, such as the one that a log shows.
    pub fn explain_as(&self, planned: &Planned<'a>, request: &Request) -> Explanation<'_> {
        let unit = self.unit(planned);
        let request = self.whole(&self.filler(unit, planned.need, &planned.picks), request);
        self.policies.evaluator(&unit.bindings).explain(&request)
    }

    /// Whether a request would be allowed with another document as the identity policy at `place`.
    pub fn would_allow(&self, planned: &Planned<'a>, place: usize, document: &rolefit_model::Document) -> bool {
        let unit = self.unit(planned);
        let mut request = Request::clone(&planned.request);
        self.filler(unit, planned.need, &planned.picks).add_ambient(&mut request, &self.ambient);
        let mut evaluator = self.policies.evaluator(&unit.bindings);
        evaluator.identity[place] = &document.compiled;
        evaluator.decide(&request) == Decision::Allow
    }

    /// The resource of its [grant](Self::grant).
    pub fn pattern(&self, planned: &Planned<'a>) -> Text {
        self.filler(self.unit(planned), planned.need, &planned.picks).granted_resource(&planned.request)
    }

    pub fn grant(&self, planned: &Planned<'a>) -> Grant {
        self.filler(self.unit(planned), planned.need, &planned.picks).grant(&planned.request)
    }

    /// The values that a denied request would be allowed with, if they were as the policy names them.
    pub fn misnamed_values(&self, planned: &Planned<'a>) -> Vec<&Resolved<'a>> {
        let unit = self.unit(planned);
        let mut suspects: Vec<_> = unit.values.iter().filter(|value| value.in_policy.is_some()).collect();
        let evaluator = self.policies.evaluator(&unit.bindings);
        let is_allowed_with = |swapped: &[&Resolved<'a>]| {
            let swaps = swapped.iter().filter_map(|value| Some((value.id, value.in_policy.as_ref()?.0.clone())));
            let picks: Picks<'a> = swaps.chain(planned.picks.iter().cloned()).collect();
            self.try_need(&self.filler(unit, planned.need, &picks), Some(&evaluator)).1 == Decision::Allow
        };
        if suspects.is_empty() || !is_allowed_with(&suspects) {
            return Vec::new();
        }
        for index in (0..suspects.len()).rev() {
            let suspect = suspects.remove(index);
            if !is_allowed_with(&suspects) {
                suspects.insert(index, suspect);
            }
        }
        suspects
    }
}

/// The narrowest grants for all that a release sends under its own role, with symbols for the values not given.
pub fn grants(
    controller: &Rc<Controller>,
    release: Version,
    values: &BTreeMap<String, String>,
    features: &BTreeMap<String, bool>,
) -> Vec<(Grant, Need)> {
    let inventory = Inventory::default();
    let installation = Installation::new(&inventory, controller.clone(), Certainty::Named);
    let (stated, choices) = (Stated::new(&inventory, values), Choices { values, features, lists_unsent: false });
    let plan = Plan::new(&installation, release, &RoleUse::default(), Rc::default(), &stated, choices);
    let matters = |planned: &&Planned<'_>| planned.is_sent() && planned.need.severity != rolefit_types::Severity::Info;
    plan.requests.iter().filter(matters).map(|planned| (plan.grant(planned), planned.need.clone())).collect()
}
