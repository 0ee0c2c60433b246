//! How policies combine into a decision.

use rolefit_syntax::text::Text;
use rolefit_types::Decision;

use super::explain::Side;
use super::request::Question;
use super::resource::BothSides;
use super::{Access, KeyValue, Policy, Request, Statement, Truth};

/// All that binds one principal.
#[derive(Debug, Clone, Default)]
pub struct Policies<'a> {
    pub identity: Vec<&'a Policy>,
    /// The statements of all these together form the boundary. None means that there is no boundary.
    pub boundary: Vec<&'a Policy>,
    /// The session policies, such as a Pod Identity association's, which narrow the role together. None narrow nothing.
    pub session: Vec<&'a Policy>,
    /// One list for each level of the organisation.
    pub scps: Vec<Vec<&'a Policy>>,
    /// The other side of the request. Without it, the resource is taken to leave the decision to these policies.
    pub resource: Option<Access<'a>>,
    /// What the symbols in the policies stand for, where that is known: encoded symbol, then value.
    pub bindings: &'a [(Text, Text)],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Identity,
    Boundary,
    Session,
    Scp,
    Resource,
    Endpoint,
}

impl<'a> Policies<'a> {
    /// A request that no value of the unknowns gets allowed is an implicit deny, unless a Deny is sure to apply.
    pub fn decide(&self, request: &Request) -> Decision {
        if let Some(access) = &self.resource {
            return BothSides::new(self, access, request).decide();
        }
        let question = Question::new(request, self.bindings);
        decision(
            Truth::all(self.sides(&question).map(|side| side.allows())),
            Truth::any(self.sides(&question).map(|side| side.denies())),
        )
    }

    /// Whether a trust policy, given as `identity`, allows the caller by name, and not just through its account.
    /// Trust in the account also needs an Allow in the caller's own policies.
    pub fn names_caller(&self, request: &Request) -> Truth {
        let Some(caller) = &request.principal else { return Truth::False };
        let question = Question::new(request, self.bindings);
        Truth::any(statements(&self.identity).filter(|statement| statement.allows).map(|statement| {
            let names = statement
                .principals
                .iter()
                .map(|trusted| trusted.reach(caller, &question))
                .map(|reach| reach.session.max(reach.role));
            statement
                .applies(&question)
                .and(|| if statement.is_well_formed { Truth::any(names) } else { Truth::Unknown })
        }))
    }

    /// The caller's sets of policies, each of which must allow the request.
    pub(super) fn sides<'s>(&'s self, question: &'s Question<'s>) -> impl Iterator<Item = Side<'s, 'a>> {
        let request = question.request;
        let boundary = (!self.boundary.is_empty()).then_some((Layer::Boundary, &self.boundary[..]));
        let session = (!self.session.is_empty()).then_some((Layer::Session, &self.session[..]));
        let scps = if self.scps.is_empty() || is_exempt_from_scps(request) { &[] } else { &self.scps[..] };
        let scps = scps.iter().map(|level| (Layer::Scp, &level[..]));
        let layers = [(Layer::Identity, &self.identity[..])].into_iter().chain(boundary).chain(session).chain(scps);
        layers.map(move |(layer, policies)| Side { layer, policies, question })
    }
}

pub(super) fn decision(allowed: Truth, denied: Truth) -> Decision {
    match (allowed, denied) {
        (_, Truth::True) => Decision::ExplicitDeny,
        (Truth::False, _) => Decision::ImplicitDeny,
        (Truth::True, Truth::False) => Decision::Allow,
        _ => Decision::Unknown,
    }
}

pub(super) fn statements<'a>(policies: &[&'a Policy]) -> impl Iterator<Item = &'a Statement> {
    policies.iter().flat_map(|policy| &policy.statements)
}

/// SCPs do not bind service-linked roles.
fn is_exempt_from_scps(request: &Request) -> bool {
    matches!(request.context.get("aws:PrincipalArn"), Some(KeyValue::One(arn)) if arn.contains(":role/aws-service-role/"))
}

impl Layer {
    pub fn words(self) -> &'static str {
        match self {
            Self::Identity => "the role's policy",
            Self::Boundary => "the permissions boundary",
            Self::Session => "the session policy",
            Self::Scp => "a service control policy",
            Self::Resource => "the resource's policy",
            Self::Endpoint => "the VPC endpoint's policy",
        }
    }
}
