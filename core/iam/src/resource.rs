//! How a resource's own policy combines with the caller's.

use rolefit_syntax::text::Text;
use rolefit_types::Decision;

use super::decide::{decision, statements};
use super::explain::{Side, explain};
use super::principal::Reach;
use super::request::Question;
use super::{Arn, Explanation, KeyValue, Layer, Policies, Policy, Principal, Request, Truth, equals};

/// The caller, and the policies of the resource and of a VPC endpoint in between.
#[derive(Debug, Clone)]
pub struct Access<'a> {
    pub caller: Principal,
    /// The account that owns the resource. Left out, it is the one in the resource's ARN, or else the caller's.
    pub owner: Option<Text>,
    /// Their statements together are the resource's policy. With none, a KMS key has AWS's default, which delegates to
    /// its account.
    pub policies: Vec<&'a Policy>,
    /// The policy of a VPC endpoint that the request passes through.
    pub endpoint: Vec<&'a Policy>,
}

impl<'a> Access<'a> {
    pub fn new(caller: Principal, policies: Vec<&'a Policy>) -> Self {
        Self { caller, owner: None, policies, endpoint: Vec::new() }
    }
}

/// One request, as the caller's policies and as the resource's see it.
pub(super) struct BothSides<'p, 'a> {
    policies: &'p Policies<'a>,
    access: &'p Access<'a>,
    own: Request,
    with_caller: Request,
    is_same_account: Truth,
}

impl<'p, 'a> BothSides<'p, 'a> {
    pub fn new(policies: &'p Policies<'a>, access: &'p Access<'a>, request: &Request) -> Self {
        let question = Question::new(request, policies.bindings);
        let in_arn = Arn::parse(&request.resource).map(|arn| arn.account).filter(|account| !account.is_empty());
        let caller = access.caller.account().map(|account| question.bind(account));
        let owner = access.owner.as_deref().or(in_arn).map(|account| question.bind(account));
        let is_same_account = match (&caller, &owner) {
            (_, None) => Truth::True,
            (None, _) => Truth::Unknown,
            (Some(caller), Some(owner)) => equals(caller, owner),
        };
        let mut own = Request { principal: None, ..request.clone() };
        let owner = owner.or(caller).map(|owner| ("aws:ResourceAccount", KeyValue::One(owner.as_ref().into())));
        for (key, value) in access.caller.keys().into_iter().chain(owner) {
            if own.context.get(key).is_none() {
                own.context.keys.push((key.into(), value));
            }
        }
        let with_caller = Request { principal: Some(access.caller.clone()), ..own.clone() };
        Self { policies, access, own, with_caller, is_same_account }
    }

    fn questions(&self) -> [Question<'_>; 2] {
        let mut theirs = Question::new(&self.with_caller, self.policies.bindings);
        theirs.has_boundary = !self.policies.boundary.is_empty();
        [Question::new(&self.own, self.policies.bindings), theirs]
    }

    /// A key's policy and a role's trust policy must allow a request even from their own account.
    fn resource_must_allow(&self) -> bool {
        let is_trust = self.own.action.to_ascii_lowercase().starts_with("sts:") && !self.access.policies.is_empty();
        is_trust || self.own.is_for_key()
    }

    /// How closely the resource's Allows name the caller.
    fn grant(&self, question: &Question<'_>) -> Reach {
        if self.access.policies.is_empty() && self.own.is_for_key() {
            return Reach { account: self.is_same_account, ..Reach::NONE };
        }
        let allows = statements(&self.access.policies).filter(|statement| statement.allows);
        allows.fold(Reach::NONE, |reach, statement| {
            reach.or(statement.reach(question).within(statement.applies(question)))
        })
    }

    /// Every set of policies that bears on the request, the resource's first.
    fn sides<'q>(&'q self, [own, theirs]: &'q [Question<'q>; 2]) -> Vec<Side<'q, 'a>> {
        let mut sides = vec![Side { layer: Layer::Resource, policies: &self.access.policies, question: theirs }];
        if self.access.caller.has_policies() {
            sides.extend(self.policies.sides(own));
        }
        if !self.access.endpoint.is_empty() {
            sides.push(Side { layer: Layer::Endpoint, policies: &self.access.endpoint, question: theirs });
        }
        sides
    }

    pub fn decide(&self) -> Decision {
        let questions = self.questions();
        let (sides, grant) = (self.sides(&questions), self.grant(&questions[1]));
        let allow =
            |layers: &[Layer]| Truth::all(sides.iter().filter(|side| layers.contains(&side.layer)).map(Side::allows));
        let (identity, limits) = (allow(&[Layer::Identity]), allow(&[Layer::Boundary, Layer::Session]));
        let allowed = if self.access.caller.has_policies() {
            let delegated = if self.resource_must_allow() { grant.account } else { Truth::True };
            let within = grant.session.max(limits.min(grant.role.max(delegated.min(identity))));
            let across = grant.any().min(identity).min(limits);
            // What is allowed across accounts is allowed within one.
            across.max(within.min(self.is_same_account))
        } else {
            grant.session
        };
        decision(allowed.min(allow(&[Layer::Scp, Layer::Endpoint])), Truth::any(sides.iter().map(Side::denies)))
    }

    pub fn explain(&self) -> Explanation<'a> {
        let questions = self.questions();
        let (sides, grant, decision) = (self.sides(&questions), self.grant(&questions[1]), self.decide());
        // A denial is explained under the best reading of the unknowns.
        let holds = |truth: Truth| truth == Truth::True || (truth == Truth::Unknown && decision.is_denied());
        let is_local = holds(self.is_same_account) && self.access.caller.has_policies();
        let is_granted = is_local && holds(grant.session.max(grant.role));
        let may_decide = decision == Decision::Unknown && grant.session.max(grant.role) == Truth::Unknown;
        let is_needed = |layer| match layer {
            Layer::Resource if self.access.policies.is_empty() => !is_local,
            Layer::Resource => !is_local || is_granted || may_decide || self.resource_must_allow(),
            Layer::Identity => !is_granted,
            Layer::Boundary | Layer::Session => !(is_local && holds(grant.session)),
            Layer::Scp | Layer::Endpoint => true,
        };
        explain(decision, &sides, &is_needed)
    }

    /// What the resource's policy says by itself, to the caller or to its account.
    pub fn explain_resource(&self) -> Explanation<'a> {
        let [_, question] = &self.questions();
        let side = Side { layer: Layer::Resource, policies: &self.access.policies, question };
        let decision = decision(self.grant(question).any(), side.denies());
        Explanation { layer: Layer::Resource, ..explain(decision, &[side], &|_| true) }
    }
}
