//! Every request that a release sends under one role, each with its decision.

mod ambient;
mod context;
mod features;
mod grant;
mod mentioned;
mod named;
mod requests;
mod resources;
mod settings;
mod uploads;
mod values;

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub use context::RequestContext;
pub use features::FeatureState;
pub use requests::is_global;
use rolefit_iam::{Explanation, Policies, Request};
use rolefit_model::catalog::{COMMON_VALUES, Controller, Facts, Need, Query, Version, glob};
use rolefit_model::{Grant, Inventory, LoggedDenial, Object, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};
use rolefit_types::Decision;
pub use values::ResolvedValue;

use self::ambient::Ambient;
use self::context::{MOST_CHOICES, own_tags, unmet};
use self::mentioned::MentionedValues;
use self::requests::{Choices, RequestBuilder};
use crate::resolve::credentials::{RoleUse, logged};
use crate::resolve::resources::ResourceSide;
use crate::resolve::{ClusterFacts, Installation, RolePolicies, Settings, visible_to_each};

/// The inputs as one node class, or one role, sees them.
struct Inputs<'v, 'a> {
    installation: &'a Installation<'a>,
    facts: &'a Facts,
    release: Version,
    stated: &'v ClusterFacts,
    policies: &'v RolePolicies<'a>,
    role: &'v RoleUse,
    objects: Vec<&'a Object>,
    /// Where requests repeat for the items of a list: the documents of its source, with only one of them.
    item: Option<Vec<Value>>,
}

impl<'a> Inputs<'_, 'a> {
    fn query(&self, query: &Query) -> Vec<Value> {
        match (&self.item, &self.facts.each_item) {
            (Some(roots), Some(list)) if list.source == query.source => {
                roots.iter().flat_map(|root| query.test.values(root)).collect()
            }
            _ => self.installation.query_among(query, &mut self.objects.iter().copied()),
        }
    }

    /// The denials in the logs that may be this role's.
    fn denials(&self) -> impl Iterator<Item = &'a LoggedDenial> {
        let all = self.installation.inventory.denials.iter();
        all.filter(|denial| logged::may_be_by(denial, self.policies.name.as_deref()))
    }
}

#[derive(Debug, Clone)]
pub struct EvaluatedRequest<'a> {
    pub need: &'a Need,
    /// Without the keys that IAM adds by itself.
    pub request: Rc<Request>,
    pub decision: Decision,
    /// The feature whose state keeps it from being sent.
    pub disabled_by: Option<FeatureState<'a>>,
    /// The feature that decides whether it is sent, where an unknown setting decides that feature.
    pub depends_on: Option<FeatureState<'a>>,
    context: usize,
    picks: Choices<'a>,
}

pub struct Evaluation<'a> {
    pub release: Version,
    pub policies: RolePolicies<'a>,
    pub contexts: Vec<RequestContext<'a>>,
    pub requests: Vec<EvaluatedRequest<'a>>,
    /// A request repeats for more names than can be tried.
    pub is_cut_short: Cell<bool>,
    inventory: &'a Inventory,
    /// The declared resources that have a policy, or may be another account's.
    sides: Vec<ResourceSide<'a>>,
    facts: &'a Facts,
    /// The catalog's id for the role, where it is not the controller's own.
    spec: Option<String>,
    ambient: Ambient,
    /// Whether any condition could test a key that IAM adds by itself.
    tests_ambient: bool,
    lists_unsent: bool,
}

/// By need and resource, the requests so far and whether each is sent.
type Listed = BTreeMap<(*const Need, String), Vec<(Rc<Request>, bool)>>;

/// Those that are sent, and then all.
fn allowed(requests: &[EvaluatedRequest<'_>]) -> (usize, usize) {
    let allowed = requests.iter().filter(|evaluated| evaluated.decision == Decision::Allow);
    (allowed.clone().filter(|evaluated| evaluated.is_sent()).count(), allowed.count())
}

impl EvaluatedRequest<'_> {
    /// Whether it may depend on one of a context's values. The common ones are in keys that IAM adds, too.
    fn names(&self, context: &RequestContext<'_>, value: usize) -> bool {
        let has = |text: &Text| context.settled.get(value).is_none_or(|settled| text.contains(settled.as_str()));
        let mut keys = self.request.context.keys.iter();
        value < COMMON_VALUES.len()
            || has(&self.request.resource)
            || keys.any(|(key, values)| has(key) || values.values().iter().any(has))
    }

    pub fn is_sent(&self) -> bool {
        self.disabled_by.is_none()
    }

    /// The feature that the report names for it.
    pub fn feature(&self) -> Option<&str> {
        let first = self.need.gate.features.iter().find(|(_, on)| *on).map(|(id, _)| id.as_str());
        self.disabled_by.filter(|switch| !switch.is_on).map(|switch| switch.feature.id.as_str()).or(first)
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(
        installation: &'a Installation<'a>,
        release: Version,
        role: &RoleUse,
        policies: &RolePolicies<'a>,
        stated: &ClusterFacts,
        lists_unsent: bool,
    ) -> Self {
        let facts = installation.controller.facts();
        let mut view = Inputs { installation, facts, release, stated, policies, role, objects: Vec::new(), item: None };
        let statements = || policies.all().flat_map(|attached| &attached.document.compiled.statements);
        let (mut in_policies, mut in_logs) = (MentionedValues::default(), MentionedValues::default());
        statements().for_each(|statement| in_policies.read_statement(statement, &facts.naming));
        let inventory = installation.inventory;
        let sides = inventory.resources.iter().map(|resource| ResourceSide::of(resource, inventory));
        let sides: Vec<_> = sides
            .filter(|it| it.has_policy() || it.resource.account().is_some_and(|id| !symbol::occurs_in(id)))
            .collect();
        let key_policies = inventory.resources_of(kinds::KEY).filter_map(|key| key.policy.as_ref());
        key_policies
            .flat_map(|it| &it.compiled.statements)
            .for_each(|statement| in_policies.read_key_policy(statement));
        let logged = view.denials().filter_map(|denial| denial.resource.as_ref());
        logged.filter(|it| !it.ends_with('*')).for_each(|resource| in_logs.read_arn(resource, &facts.naming));
        let is_ambient = |text: &Text| !text.contains("Tag") || text.contains("Principal") || text.has_symbol();
        let has_variable = |text: &Text| rolefit_syntax::text::has_either(text, *b"$$") && text.contains("${");
        let tests_ambient = !inventory.resources.is_empty()
            || statements().any(|statement| {
                statement.resources.iter().any(has_variable)
                    || statement.conditions.iter().any(|condition| {
                        let is_plain = ["aws:RequestedRegion", "ec2:CreateAction", "iam:PassedToService"]
                            .contains(&&*condition.key);
                        (!is_plain && is_ambient(&condition.key)) || condition.values.iter().any(has_variable)
                    })
            });
        let (spec, ambient) = (role.spec.clone().filter(|spec| spec != "main"), Ambient::new(&view));
        let (contexts, requests) = Default::default();
        let lists_unsent = lists_unsent || !installation.inventory.denials.is_empty();
        let mut plan = Self {
            release,
            policies: policies.clone(),
            contexts,
            requests,
            facts,
            spec,
            ambient,
            tests_ambient,
            lists_unsent,
            is_cut_short: Cell::new(false),
            inventory,
            sides,
        };
        let mut listed = Listed::new();
        let with_items = |objects: Vec<&'a Object>| {
            let items =
                facts.each_item.iter().flat_map(|list| installation.by_item(list, &mut objects.iter().copied()));
            let views: Vec<_> = items.map(|item| (objects.clone(), Some(item))).collect();
            if views.is_empty() { vec![(objects, None)] } else { views }
        };
        for (objects, item) in visible_to_each(installation, &role.hidden).into_iter().flat_map(with_items) {
            (view.objects, view.item) = (objects, item);
            let (values, switches, own_tags) = (view.values(&in_policies, &in_logs), view.switches(), own_tags(&view));
            let (unmet, (bindings, settled, tag_keys, ambient_keys)) = (unmet(&view), Default::default());
            let encryption = view.encryption();
            plan.add(
                RequestContext {
                    values,
                    features: switches,
                    own_tags,
                    encryption,
                    unmet,
                    bindings,
                    settled,
                    tag_keys,
                    ambient_keys,
                },
                &mut listed,
            );
        }
        plan
    }

    /// Adds one context's requests, under the readings of its values that allow most.
    fn add(&mut self, mut context: RequestContext<'a>, listed: &mut Listed) {
        context.settle(self.facts);
        let mut requests = self.expand(&context, &|_| true);
        let first_readings = context.values.clone();
        for (index, first) in first_readings.into_iter().enumerate() {
            for option in 1..first.options.len() {
                let is_open = |evaluated: &&EvaluatedRequest<'_>| {
                    evaluated.decision != Decision::Allow && evaluated.names(&context, index)
                };
                let open: Vec<_> =
                    requests.iter().filter(is_open).map(|evaluated| std::ptr::from_ref(evaluated.need)).collect();
                if open.is_empty() {
                    break;
                }
                let mut other = context.clone();
                let mut reading = first.clone();
                reading.choose(option, &mut other.bindings);
                other.values.splice(index..=index, [reading]);
                other.settle(self.facts);
                // Most readings change nothing, which the few requests that fail are enough to show.
                if allowed(&self.expand(&other, &|need| open.contains(&std::ptr::from_ref(need)))) == (0, 0) {
                    continue;
                }
                let with_other = self.expand(&other, &|_| true);
                if allowed(&with_other) > allowed(&requests) {
                    (context, requests) = (other, with_other);
                }
            }
        }
        for evaluated in requests {
            let alike = listed.entry((evaluated.need, evaluated.request.resource.to_string())).or_default();
            let covers = |(known, is_sent): &(Rc<Request>, bool)| {
                *known == evaluated.request && (*is_sent || !evaluated.is_sent())
            };
            if !alike.iter().any(covers) {
                alike.push((evaluated.request.clone(), evaluated.is_sent()));
                self.requests.push(evaluated);
            }
        }
        self.contexts.push(context);
    }

    fn expand(&self, context: &RequestContext<'a>, is_wanted: &dyn Fn(&Need) -> bool) -> Vec<EvaluatedRequest<'a>> {
        let mut requests: Vec<EvaluatedRequest<'a>> = Vec::with_capacity(self.facts.needs.len());
        for need in self
            .facts
            .needs
            .iter()
            .filter(|need| need.role == self.spec && need.gate.releases.contains(self.release) && is_wanted(need))
        {
            let switch = |id: &String| context.features.iter().find(|switch| switch.feature.id == *id);
            let unmet =
                need.gate.features.iter().filter_map(|(id, on)| switch(id).filter(|switch| switch.is_on != *on));
            let is_unlisted =
                |switch: &FeatureState<'_>| switch.feature.is_kind || !switch.feature.releases.contains(self.release);
            if unmet.clone().any(is_unlisted) || context.unmet.contains(&std::ptr::from_ref(need)) {
                continue;
            }
            let value_is = |(id, pattern): &(String, String)| {
                context.value(id).is_some_and(|value| glob(pattern, &context.bind(value.text())))
            };
            if !need.when.as_ref().is_none_or(value_is) || need.unless.as_ref().is_some_and(value_is) {
                continue;
            }
            let is_denied = |action: &String| {
                requests.iter().any(|sent| sent.need.action == *action && sent.is_sent() && sent.decision.is_denied())
            };
            let disabled_by = unmet.clone().next().copied();
            if disabled_by.is_none() && !need.fallback_for.as_ref().is_none_or(is_denied) {
                continue;
            }
            if disabled_by.is_some() && !self.lists_unsent {
                continue;
            }
            let mut gate = need.gate.features.iter().filter_map(|(id, _)| switch(id));
            let is_open = |switch: &&FeatureState<'_>| switch.depends_on.is_some();
            let depends_on = match disabled_by {
                Some(_) => disabled_by.filter(|_| unmet.clone().all(|switch| is_open(&switch))),
                None => gate.find(|switch| is_open(switch) && !self.is_sent_otherwise(need, switch)).copied(),
            };
            let mut choices: Vec<Choices<'a>> = vec![Vec::new()];
            for (id, texts) in self.builder(context, need, &[]).repeated_values() {
                let with_each = |picks: &Choices<'a>| {
                    texts.iter().map(|text| [picks, &[(id, text.clone())][..]].concat()).collect::<Vec<_>>()
                };
                choices = choices.iter().flat_map(with_each).take(MOST_CHOICES + 1).collect();
                self.is_cut_short.set(self.is_cut_short.get() || choices.len() > MOST_CHOICES);
            }
            let mut pending: VecDeque<_> = choices.into_iter().map(|picks| (need, picks)).collect();
            while let Some((need, picks)) = pending.pop_front() {
                let (request, decision) = self.try_need(&self.builder(context, need, &picks));
                pending.extend(self.key_needs(context, need, &request));
                let context = self.contexts.len();
                requests.push(EvaluatedRequest { need, request, decision, disabled_by, depends_on, context, picks });
            }
        }
        requests
    }

    /// Whether the feature's other state has the same action sent, in another form.
    pub fn is_sent_otherwise(&self, need: &Need, switch: &FeatureState<'_>) -> bool {
        let mut gates =
            self.facts.needs.iter().filter(|other| other.action == need.action).flat_map(|it| &it.gate.features);
        gates.any(|(id, on)| *id == switch.feature.id && *on != switch.is_on)
    }

    /// A need's request and its decision. Where the policy may name the resource, one of its names will do.
    fn try_need(&self, builder: &RequestBuilder<'_, 'a>) -> (Rc<Request>, Decision) {
        let decide = |request: &Request| match self.side(builder.context, request) {
            None if builder.need.is_open_by_default => Decision::Allow,
            _ if !self.policies.are_seen() => Decision::Unknown,
            _ => self.evaluator(builder.context, request).decide(&self.whole(builder, request)),
        };
        let request = builder.request(&self.ambient);
        let decision = decide(&request);
        let is_open = builder.need.is_nameable && decision != Decision::Allow;
        let variants = if is_open { self.policies.named_variants(builder.need, &request) } else { Vec::new() };
        match variants.into_iter().find(|named| decide(named) == Decision::Allow) {
            Some(named) => (Rc::new(named), Decision::Allow),
            None => (Rc::new(request), decision),
        }
    }

    fn builder<'f>(
        &self,
        context: &'f RequestContext<'a>,
        need: &'a Need,
        picks: &'f [(&'a str, Text)],
    ) -> RequestBuilder<'f, 'a> {
        RequestBuilder { context, facts: self.facts, release: self.release, need, picks }
    }

    fn whole<'r>(&self, builder: &RequestBuilder<'_, 'a>, request: &'r Request) -> std::borrow::Cow<'r, Request> {
        let mut whole = std::borrow::Cow::Borrowed(request);
        if self.tests_ambient {
            builder.add_ambient(whole.to_mut(), &self.ambient);
            self.add_resource_keys(builder, whole.to_mut());
        }
        whole
    }

    #[expect(clippy::indexing_slicing, reason = "each request is added together with its context")]
    pub fn context(&self, evaluated: &EvaluatedRequest<'a>) -> &RequestContext<'a> {
        &self.contexts[evaluated.context]
    }

    pub fn explain(&self, evaluated: &EvaluatedRequest<'a>) -> Explanation<'_> {
        self.explain_as(evaluated, &evaluated.request)
    }

    /// Explains a variant of a planned request, such as the one that a log shows.
    pub fn explain_as(&self, evaluated: &EvaluatedRequest<'a>, request: &Request) -> Explanation<'_> {
        let context = self.context(evaluated);
        let request = self.whole(&self.builder(context, evaluated.need, &evaluated.picks), request);
        self.evaluator(context, &request).explain(&request)
    }

    /// Whether a request would be allowed with another document as the identity policy at `place`.
    pub fn would_allow(
        &self,
        evaluated: &EvaluatedRequest<'a>,
        place: usize,
        document: &rolefit_model::Document,
    ) -> bool {
        let context = self.context(evaluated);
        let mut request = Request::clone(&evaluated.request);
        self.builder(context, evaluated.need, &evaluated.picks).add_ambient(&mut request, &self.ambient);
        let mut evaluator = self.evaluator(context, &request);
        evaluator.identity.splice(place..=place, [&document.compiled]);
        // A name that nothing gives would be taken from that policy.
        let decision = evaluator.decide(&request);
        decision == Decision::Allow || (decision == Decision::Unknown && request.resource.has_symbol())
    }

    /// Whether a request would be allowed if all the given service control policies were attached at one level.
    pub fn is_allowed_at_one_level(&self, evaluated: &EvaluatedRequest<'a>) -> bool {
        let Some(scps) = self.policies.guardrails.as_one_level() else { return false };
        let context = self.context(evaluated);
        let request = self.whole(&self.builder(context, evaluated.need, &evaluated.picks), &evaluated.request);
        Policies { scps, ..self.policies.evaluator(&context.bindings) }.decide(&request) == Decision::Allow
    }

    /// The resource of its [grant](Self::grant).
    pub fn pattern(&self, evaluated: &EvaluatedRequest<'a>) -> Text {
        self.builder(self.context(evaluated), evaluated.need, &evaluated.picks).granted_resource(&evaluated.request)
    }

    pub fn grant(&self, evaluated: &EvaluatedRequest<'a>) -> Grant {
        self.builder(self.context(evaluated), evaluated.need, &evaluated.picks).grant(&evaluated.request)
    }

    /// The values that a denied request would be allowed with, if they were as the policy names them.
    pub fn misnamed_values(&self, evaluated: &EvaluatedRequest<'a>) -> Vec<&ResolvedValue<'a>> {
        let context = self.context(evaluated);
        let mut suspects: Vec<_> = context.values.iter().filter(|value| value.in_policy.is_some()).collect();
        let is_allowed_with = |swapped: &[&ResolvedValue<'a>]| {
            let swaps = swapped.iter().filter_map(|value| Some((value.id, value.in_policy.as_ref()?.0.clone())));
            let picks: Choices<'a> = swaps.chain(evaluated.picks.iter().cloned()).collect();
            self.try_need(&self.builder(context, evaluated.need, &picks)).1 == Decision::Allow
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
    let settings =
        Settings { is_named: true, values: values.clone(), features: features.clone(), ..Settings::default() };
    let installation = Installation::new(&inventory, controller.clone(), settings);
    let (role, policies, stated) = (RoleUse::default(), RolePolicies::default(), ClusterFacts::new(&inventory, values));
    let plan = Evaluation::new(&installation, release, &role, &policies, &stated, false);
    let matters = |evaluated: &&EvaluatedRequest<'_>| {
        evaluated.is_sent() && evaluated.need.severity != rolefit_types::Severity::Info
    };
    plan.requests.iter().filter(matters).map(|evaluated| (plan.grant(evaluated), evaluated.need.clone())).collect()
}
