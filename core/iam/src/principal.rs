//! Who a trust policy names.

use super::policy::{texts, unreadable};
use super::request::Question;
use super::{Arn, Truth, equals};
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Principal {
    Service(Text),
    /// The ARN of an OIDC provider.
    Federated(Text),
    /// The ARN of a role, with its path.
    Role(Text),
}

impl Principal {
    pub fn name(&self) -> &Text {
        let (Self::Service(name) | Self::Federated(name) | Self::Role(name)) = self;
        name
    }

    /// The key under which `Principal` lists its like.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Service(_) => "Service",
            Self::Federated(_) => "Federated",
            Self::Role(_) => "AWS",
        }
    }
}

/// One entry of a `Principal` element.
#[derive(Debug)]
pub struct Trusted {
    /// `AWS`, `Service` or `Federated`. It is `*` where the element is not a map.
    pub kind: Text,
    pub name: Text,
}

impl Trusted {
    pub(super) fn compile(element: &Value) -> Vec<Self> {
        if !element.is_map() {
            let everyone = element.text().filter(|text| **text == "*").cloned();
            return vec![Self { kind: "*".into(), name: everyone.unwrap_or_else(|| unreadable(element)) }];
        }
        let mut trusted = Vec::new();
        for entry in element.entries() {
            trusted.extend(texts(&entry.value).into_iter().map(|name| Self { kind: entry.key.clone(), name }));
        }
        trusted
    }

    /// Whether it names the caller itself, or everyone.
    pub(super) fn names(&self, caller: &Principal, question: &Question<'_>) -> Truth {
        let name = question.bind(&self.name);
        if name == "*" && matches!(self.kind.as_str(), "*" | "AWS") {
            return if matches!(caller, Principal::Federated(_)) { Truth::Unknown } else { Truth::True };
        }
        let is_of_kind = Truth::from(self.kind == "*").or(|| equals(&self.kind, caller.kind()));
        // The name of the caller's session is not known.
        let names_a_session = || {
            let (session, role) = (Arn::parse(&name)?, Arn::parse(caller.name())?);
            let (role_name, _) = session.resource.strip_prefix("assumed-role/")?.split_once('/')?;
            Some(equals(session.account, role.account).min(equals(role_name, role.resource.rsplit('/').next()?)))
        };
        is_of_kind.and(|| equals(&name, caller.name()).or(|| names_a_session().map_or(Truth::False, Truth::doubted)))
    }

    /// Whether it names the caller's account, which leaves the decision to the caller's own policies.
    pub(super) fn names_account(&self, caller: &Principal, question: &Question<'_>) -> Truth {
        let (Principal::Role(role), "AWS") = (caller, self.kind.as_str()) else { return Truth::False };
        let Some(role) = Arn::parse(role) else { return Truth::from(role.has_symbol()).doubted() };
        let name = question.bind(&self.name);
        match Arn::parse(&name) {
            Some(root) if root.service == "iam" => Truth::all([
                equals(root.resource, "root"),
                equals(root.account, role.account),
                equals(root.partition, role.partition),
            ]),
            Some(_) => Truth::False,
            None => equals(&name, role.account),
        }
    }
}
