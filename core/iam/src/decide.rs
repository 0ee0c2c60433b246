//! How policies combine into a decision.

use rolefit_types::Decision;

use super::request::Question;
use super::{KeyValue, Policy, Request, Statement, Truth};
use rolefit_syntax::text::Text;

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
    /// What the symbols in the policies stand for, where that is known: encoded symbol, then value.
    pub bindings: &'a [(Text, Text)],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Identity,
    Boundary,
    Session,
    Scp,
}

impl<'a> Policies<'a> {
    /// A request that no value of the unknowns gets allowed is an implicit deny, unless a Deny is sure to apply.
    pub fn decide(&self, request: &Request) -> Decision {
        let question = Question::new(request, self.bindings);
        let (mut all_allow, mut denied) = (Truth::True, Truth::False);
        for (_, policies) in self.layers(&question) {
            let mut allowed = Truth::False;
            for statement in statements(policies) {
                if statement.denies {
                    denied = denied.or(|| statement.applies(&question));
                }
                if statement.allows {
                    allowed = allowed.or(|| statement.applies(&question));
                }
            }
            all_allow = all_allow.min(allowed);
        }
        match (all_allow, denied) {
            (_, Truth::True) => Decision::ExplicitDeny,
            (Truth::False, _) => Decision::ImplicitDeny,
            (Truth::True, Truth::False) => Decision::Allow,
            _ => Decision::Unknown,
        }
    }

    /// Whether a trust policy, given as `identity`, allows the caller by name, and not just through its account.
    /// Trust in the account also needs an Allow in the caller's own policies.
    pub fn names_caller(&self, request: &Request) -> Truth {
        let Some(caller) = &request.principal else { return Truth::False };
        let question = Question::new(request, self.bindings);
        Truth::any(statements(&self.identity).filter(|statement| statement.allows).map(|statement| {
            let names = statement.principals.iter().map(|trusted| trusted.names(caller, &question));
            statement.applies(&question).and(|| if statement.is_sound { Truth::any(names) } else { Truth::Unknown })
        }))
    }

    /// The sets of policies that must each allow the request. The question is told which one it has come to.
    pub(super) fn layers<'s>(&'s self, question: &'s Question<'_>) -> impl Iterator<Item = (Layer, &'s [&'a Policy])> {
        let request = question.request;
        let boundary = (!self.boundary.is_empty()).then_some((Layer::Boundary, &self.boundary[..]));
        let session = (!self.session.is_empty()).then_some((Layer::Session, &self.session[..]));
        let scps = if self.scps.is_empty() || is_spared_by_scps(request) { &[] } else { &self.scps[..] };
        let scps = scps.iter().map(|level| (Layer::Scp, &level[..]));
        let layers = [(Layer::Identity, &self.identity[..])].into_iter().chain(boundary).chain(session).chain(scps);
        layers.inspect(|(layer, _)| question.is_for_scp.set(*layer == Layer::Scp))
    }
}

pub(super) fn statements<'a>(policies: &[&'a Policy]) -> impl Iterator<Item = &'a Statement> {
    policies.iter().flat_map(|policy| &policy.statements)
}

/// SCPs do not bind service-linked roles.
fn is_spared_by_scps(request: &Request) -> bool {
    matches!(request.context.get("aws:PrincipalArn"), Some(KeyValue::One(arn)) if arn.contains(":role/aws-service-role/"))
}

impl Layer {
    pub fn words(self) -> &'static str {
        match self {
            Self::Identity => "the role's policy",
            Self::Boundary => "the permissions boundary",
            Self::Session => "the session policy",
            Self::Scp => "a service control policy",
        }
    }
}
