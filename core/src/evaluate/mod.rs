//! Every request that a release sends under one role, each with its decision.

mod ambient;
mod context;
mod expand;
mod features;
mod grant;
mod inputs;
mod kms;
mod mentioned;
mod named;
mod requests;
mod settings;
mod uploads;
mod values;

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_iam::{Access, Arn, Explanation, Layer, Policies, Principal, Request};
use rolefit_model::catalog::{Controller, Facts, Need, Version};
use rolefit_model::{Document, Grant, Inventory, Resource, Role};
use rolefit_syntax::text::{Text, symbol};
use rolefit_types::{Decision, Origin, Severity};

use self::ambient::Ambient;
pub use self::context::RequestContext;
pub use self::features::FeatureState;
use self::inputs::VisibleInputs;
use self::mentioned::Mentions;
pub use self::requests::is_global;
use self::requests::{Choices, RequestBuilder};
pub use self::values::ResolvedValue;
use crate::diagnostic::Side;
use crate::resolve::credentials::RoleUse;
use crate::resolve::resources::{self, ResourceSide, accounts_differ};
use crate::resolve::{ClusterFacts, Installation, RolePolicies, Settings};

#[derive(Debug, Clone)]
pub struct EvaluatedRequest<'a> {
    pub need: &'a Need,
    /// Without the context keys that IAM adds by itself.
    pub request: Rc<Request>,
    pub decision: Decision,
    /// The feature whose state keeps the request from being sent.
    pub disabled_by: Option<FeatureState<'a>>,
    /// The feature that decides whether the request is sent, where an unknown setting decides that feature.
    pub depends_on: Option<FeatureState<'a>>,
    /// An index into [`Evaluation::contexts`].
    context: usize,
    choices: Choices<'a>,
}

impl EvaluatedRequest<'_> {
    pub fn is_sent(&self) -> bool {
        self.disabled_by.is_none()
    }

    /// The feature that the report names for the request.
    pub fn feature(&self) -> Option<&str> {
        let first = self.need.gate.features.iter().find(|(_, on)| *on).map(|(id, _)| id.as_str());
        self.disabled_by.filter(|state| !state.is_on).map(|state| state.feature.id.as_str()).or(first)
    }
}

pub struct Evaluation<'a> {
    pub release: Version,
    pub policies: RolePolicies<'a>,
    pub contexts: Vec<RequestContext<'a>>,
    pub requests: Vec<EvaluatedRequest<'a>>,
    /// A request repeats for more names than can be tried.
    pub is_cut_short: Cell<bool>,
    inventory: &'a Inventory,
    facts: &'a Facts,
    /// The declared resources that have a policy, or may be another account's.
    resource_sides: Vec<ResourceSide<'a>>,
    ambient: Ambient,
}

impl<'a> Evaluation<'a> {
    /// `with_unsent` also lists the requests of the features that are off.
    pub fn new(
        installation: &'a Installation<'a>,
        release: Version,
        role: &RoleUse,
        policies: &RolePolicies<'a>,
        stated: &ClusterFacts,
        with_unsent: bool,
    ) -> Self {
        let inventory = installation.inventory;
        let facts = installation.controller.facts();
        let inputs =
            VisibleInputs { installation, facts, release, stated, policies, role, objects: Vec::new(), item: None };
        let mut evaluation = Self {
            release,
            policies: policies.clone(),
            contexts: Vec::new(),
            requests: Vec::new(),
            is_cut_short: Cell::new(false),
            inventory,
            facts,
            resource_sides: ResourceSide::all_that_may_decide(inventory),
            ambient: Ambient::new(&inputs),
        };
        let mentions = Mentions::of(&inputs);
        let contexts = inputs.per_context().into_iter().map(|inputs| RequestContext::new(&inputs, &mentions));
        // A logged denial may be of a request whose feature seems to be off.
        let with_unsent = with_unsent || !inventory.denials.is_empty();
        (evaluation.contexts, evaluation.requests) = expand::all(&evaluation, contexts, role, with_unsent);
        evaluation
    }

    #[expect(clippy::indexing_slicing, reason = "each request is added together with its context")]
    pub fn context(&self, evaluated: &EvaluatedRequest<'a>) -> &RequestContext<'a> {
        &self.contexts[evaluated.context]
    }

    /// The role's ARN, as a resource's policy would name it.
    pub fn caller(&self) -> Text {
        let name = self.policies.name.clone().unwrap_or_else(|| Text::symbol("<role>"));
        let built = || format!("arn:{}:iam::{}:role/{name}", symbol::partition(), symbol::account()).into();
        self.policies.role.map(Role::arn).or(Arn::parse(&name).map(|_| name.clone())).unwrap_or_else(built)
    }

    /// The declared resource that a request is on.
    pub fn resource(&self, request: &Request) -> Option<&'a Resource> {
        resources::declared(self.inventory, &request.resource)
    }

    /// Whether a request's resource is sure to be in another account than the role.
    pub fn is_foreign(&self, evaluated: &EvaluatedRequest<'a>) -> bool {
        self.is_cross_account(self.context(evaluated), &evaluated.request)
    }

    /// Whether the feature's other state has the same action sent, in another form.
    pub fn is_sent_otherwise(&self, need: &Need, state: &FeatureState<'_>) -> bool {
        let of_action = self.facts.needs.iter().filter(|other| other.action == need.action);
        of_action.flat_map(|other| &other.gate.features).any(|(id, on)| *id == state.feature.id && *on != state.is_on)
    }

    pub fn explain(&self, evaluated: &EvaluatedRequest<'a>) -> Explanation<'_> {
        self.explain_as(evaluated, &evaluated.request)
    }

    /// Explains a variant of a request, such as the one that a log shows.
    pub fn explain_as(&self, evaluated: &EvaluatedRequest<'a>, request: &Request) -> Explanation<'_> {
        let request = self.as_iam_sees(request, &self.builder_of(evaluated));
        self.evaluator(self.context(evaluated), &request).explain(&request)
    }

    /// What the role's policies and the resource's each say of a request.
    pub fn sides(&self, evaluated: &EvaluatedRequest<'a>) -> Vec<Side> {
        let request = self.as_iam_sees(&evaluated.request, &self.builder_of(evaluated));
        Side::both(&self.evaluator(self.context(evaluated), &request), &request)
    }

    /// Whether a request would be allowed with `document` in place of the identity policy at `index`.
    pub fn would_allow(&self, evaluated: &EvaluatedRequest<'a>, index: usize, document: &Document) -> bool {
        let request = self.with_ambient_keys(evaluated);
        let mut evaluator = self.evaluator(self.context(evaluated), &request);
        if let Some(policy) = evaluator.identity.get_mut(index) {
            *policy = &document.compiled;
        }
        let decision = evaluator.decide(&request);
        // A name that nothing gives would be taken from that document.
        decision == Decision::Allow || (decision == Decision::Unknown && request.resource.has_symbol())
    }

    /// Whether a request would be allowed if all the given service control policies were attached at one level.
    pub fn is_allowed_at_one_level(&self, evaluated: &EvaluatedRequest<'a>) -> bool {
        let Some(scps) = self.policies.guardrails.as_one_level() else { return false };
        let request = self.as_iam_sees(&evaluated.request, &self.builder_of(evaluated));
        let evaluator = Policies { scps, ..self.policies.evaluator(&self.context(evaluated).bindings) };
        evaluator.decide(&request) == Decision::Allow
    }

    /// Whether a VPC endpoint with this policy is sure to stop a request that is otherwise allowed.
    pub fn is_stopped_by(&self, endpoint: &Document, evaluated: &EvaluatedRequest<'a>) -> bool {
        let context = self.context(evaluated);
        let request = self.with_ambient_keys(evaluated);
        let mut evaluator = self.evaluator(context, &request);
        let access = evaluator.resource.get_or_insert_with(|| Access::new(self.principal(context), Vec::new()));
        access.endpoint = vec![&endpoint.compiled];
        evaluator.decide(&request).is_denied() && evaluator.explain(&request).layer == Layer::Endpoint
    }

    /// The narrowest grant that allows the request and its like.
    pub fn grant(&self, evaluated: &EvaluatedRequest<'a>) -> Grant {
        grant::narrowest(&self.builder_of(evaluated), &evaluated.request)
    }

    /// The resource of the request's [grant](Self::grant).
    pub fn pattern(&self, evaluated: &EvaluatedRequest<'a>) -> Text {
        grant::resource(&self.builder_of(evaluated), &evaluated.request)
    }

    /// The fewest values that a denied request would be allowed with, if they were as the policy names them.
    pub fn misnamed_values(&self, evaluated: &EvaluatedRequest<'a>) -> Vec<&ResolvedValue<'a>> {
        let builder = self.builder_of(evaluated);
        let is_allowed_with = |swapped: &[&ResolvedValue<'a>]| {
            let swaps = swapped.iter().filter_map(|value| Some((value.id, value.in_policy.as_ref()?.0.clone())));
            let choices: Choices<'a> = swaps.chain(evaluated.choices.iter().cloned()).collect();
            self.decide(&RequestBuilder { choices: &choices, ..builder }).1 == Decision::Allow
        };
        let mut suspects: Vec<_> = self.context(evaluated).values.iter().filter(|it| it.in_policy.is_some()).collect();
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

    fn builder<'b>(
        &self,
        context: &'b RequestContext<'a>,
        need: &'a Need,
        choices: &'b [(&'a str, Text)],
    ) -> RequestBuilder<'b, 'a> {
        RequestBuilder { context, facts: self.facts, release: self.release, need, choices }
    }

    fn builder_of<'b>(&'b self, evaluated: &'b EvaluatedRequest<'a>) -> RequestBuilder<'b, 'a> {
        self.builder(self.context(evaluated), evaluated.need, &evaluated.choices)
    }

    /// A need's request and its decision. Where the policy may name the resource, one of its names will do.
    fn decide(&self, builder: &RequestBuilder<'_, 'a>) -> (Rc<Request>, Decision) {
        let decide = |request: &Request| {
            if builder.need.is_open_by_default && self.resource_side(builder.context, request).is_none() {
                Decision::Allow
            } else if self.policies.are_seen() {
                self.evaluator(builder.context, request).decide(&self.as_iam_sees(request, builder))
            } else {
                Decision::Unknown
            }
        };
        let request = builder.request(&self.ambient);
        let decision = decide(&request);
        if builder.need.is_nameable && decision != Decision::Allow {
            let mut variants = named::variants(&request, builder.need, &self.policies);
            if let Some(named) = variants.find(|named| decide(named) == Decision::Allow) {
                return (Rc::new(named), Decision::Allow);
            }
        }
        (Rc::new(request), decision)
    }

    /// The request with the keys that IAM adds by itself, unless no condition could test them.
    fn as_iam_sees<'r>(&self, request: &'r Request, builder: &RequestBuilder<'_, 'a>) -> Cow<'r, Request> {
        if !self.ambient.may_be_tested {
            return Cow::Borrowed(request);
        }
        let mut request = request.clone();
        self.ambient.add_to(&mut request, builder);
        ambient::add_resource_keys(&mut request, builder, self.inventory);
        Cow::Owned(request)
    }

    /// For a policy that is not among the role's, and so may test any key.
    fn with_ambient_keys(&self, evaluated: &EvaluatedRequest<'a>) -> Request {
        let mut request = Request::clone(&evaluated.request);
        self.ambient.add_to(&mut request, &self.builder_of(evaluated));
        request
    }

    /// All the policies that decide a request.
    fn evaluator<'s>(&'s self, context: &'s RequestContext<'a>, request: &Request) -> Policies<'s> {
        let resource = self.resource_side(context, request).map(|side| side.access(self.principal(context)));
        Policies { resource, ..self.policies.evaluator(&context.bindings) }
    }

    fn principal(&self, context: &RequestContext<'a>) -> Principal {
        Principal::Role(context.bind(&self.caller()))
    }

    /// In the role's own account, a resource without a policy leaves the decision to the role's policies.
    fn resource_side(&self, context: &RequestContext<'a>, request: &Request) -> Option<&ResourceSide<'a>> {
        if self.resource_sides.is_empty() {
            return None;
        }
        let resource = self.resource(request)?;
        let side = self.resource_sides.iter().find(|side| std::ptr::eq(side.resource, resource))?;
        (side.has_policy() || self.is_cross_account(context, request)).then_some(side)
    }

    fn is_cross_account(&self, context: &RequestContext<'a>, request: &Request) -> bool {
        let owner = self.resource(request).and_then(Resource::account).filter(|account| !symbol::occurs_in(account));
        // An account that is only taken from the policy may well be the resource's.
        let is_stated = context.value("account").is_some_and(|account| account.origin <= Origin::Input);
        let caller = if is_stated { context.bind(&self.caller()) } else { self.caller() };
        accounts_differ(owner.unwrap_or(&request.resource), &caller)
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
    let stated = ClusterFacts::new(&inventory, values);
    let evaluation =
        Evaluation::new(&installation, release, &RoleUse::default(), &RolePolicies::default(), &stated, false);
    let needed = evaluation.requests.iter().filter(|it| it.is_sent() && it.need.severity != Severity::Info);
    needed.map(|evaluated| (evaluation.grant(evaluated), evaluated.need.clone())).collect()
}
