//! Callers, and whom a `Principal` element names.

use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use super::policy::{texts, unreadable};
use super::request::Question;
use super::{Arn, KeyValue, Truth, equals};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Principal {
    Service(Text),
    /// The ARN of an OIDC provider.
    Federated(Text),
    /// The ARN of a role, with its path. The name of its session is not known.
    Role(Text),
    /// The ARN of a role's session: `arn:aws:sts::ACCOUNT:assumed-role/ROLE/SESSION`.
    Session(Text),
    User(Text),
    /// A request that is not signed, such as an NFS mount without `iam`. The text is for messages.
    Anonymous(Text),
}

impl Principal {
    /// Reads the ARN of a role, a session or a user, a service's name, or `anonymous`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some(arn) = Arn::parse(text) else {
            let is_service = text.ends_with(".amazonaws.com") || text.ends_with(".amazonaws.com.cn");
            return match text {
                "anonymous" => Some(Self::Anonymous(text.into())),
                _ => is_service.then(|| Self::Service(text.into())),
            };
        };
        match (arn.service, arn.resource_type()) {
            ("iam", "role") => Some(Self::Role(text.into())),
            ("iam", "user") => Some(Self::User(text.into())),
            ("sts", "assumed-role") if role_of(text).is_some() => Some(Self::Session(text.into())),
            _ => None,
        }
    }

    pub fn name(&self) -> &Text {
        use Principal::*;
        let (Service(name) | Federated(name) | Role(name) | Session(name) | User(name) | Anonymous(name)) = self;
        name
    }

    /// The key under which a `Principal` element lists this kind of caller.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Service(_) => "Service",
            Self::Federated(_) => "Federated",
            Self::Role(_) | Self::Session(_) | Self::User(_) | Self::Anonymous(_) => "AWS",
        }
    }

    /// Whether it is an identity in an account, which that account's policies bind.
    pub(super) fn has_policies(&self) -> bool {
        matches!(self, Self::Role(_) | Self::Session(_) | Self::User(_))
    }

    pub(super) fn account(&self) -> Option<&str> {
        Arn::parse(self.name()).filter(|_| self.has_policies()).map(|arn| arn.account)
    }

    /// The context keys that AWS derives from the caller. An empty list is a key that is absent.
    pub(super) fn keys(&self) -> Vec<(&'static str, KeyValue)> {
        let value = |text: Option<&str>| text.map_or(KeyValue::Many(Vec::new()), |text| KeyValue::One(text.into()));
        let name = Some(self.name().as_str());
        let of_session = Arn::parse(self.name()).zip(role_of(self.name()));
        let of_session =
            of_session.map(|(arn, role)| format!("arn:{}:iam::{}:role/{role}", arn.partition, arn.account));
        let (arn, service, kind) = match self {
            Self::Role(_) => (name, None, Some("AssumedRole")),
            Self::Session(_) => (of_session.as_deref(), None, Some("AssumedRole")),
            Self::User(_) => (name, None, Some("User")),
            Self::Service(_) => (None, name, None),
            Self::Anonymous(_) => (None, None, Some("Anonymous")),
            Self::Federated(_) => return Vec::new(),
        };
        let is_signed = !matches!(self, Self::Anonymous(_));
        let is_service = is_signed.then_some(if service.is_some() { "true" } else { "false" });
        let mut keys =
            vec![("aws:PrincipalServiceName", value(service)), ("aws:PrincipalIsAWSService", value(is_service))];
        if service.is_none() {
            keys.extend([("aws:PrincipalArn", value(arn)), ("aws:PrincipalType", value(kind))]);
        }
        if let Some(account) = self.account() {
            keys.extend(["aws:PrincipalAccount", "kms:CallerAccount"].map(|key| (key, value(Some(account)))));
        }
        keys
    }
}

/// The role's name in the ARN of a role or of its session.
fn role_of(arn: &str) -> Option<&str> {
    let resource = Arn::parse(arn)?.resource;
    match resource.strip_prefix("assumed-role/") {
        Some(session) => session.split_once('/').map(|(role, _)| role),
        None => resource.strip_prefix("role/")?.rsplit('/').next(),
    }
}

/// How closely a policy names a caller, which decides what else must allow the request.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    /// The session, the user or the service itself, or everyone.
    pub session: Truth,
    /// The role, within its boundary and its session policies.
    pub role: Truth,
    /// The account, which leaves the decision to the caller's own policies.
    pub account: Truth,
}

impl Reach {
    pub const NONE: Self = Self { session: Truth::False, role: Truth::False, account: Truth::False };

    pub fn any(self) -> Truth {
        self.session.max(self.role).max(self.account)
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            session: self.session.max(other.session),
            role: self.role.max(other.role),
            account: self.account.max(other.account),
        }
    }

    pub fn within(self, most: Truth) -> Self {
        Self { session: self.session.min(most), role: self.role.min(most), account: self.account.min(most) }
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

    pub(super) fn reach(&self, caller: &Principal, question: &Question<'_>) -> Reach {
        let (name, theirs) = (question.bind(&self.name), question.bind(caller.name()));
        if name == "*" && matches!(self.kind.as_str(), "*" | "AWS") {
            let named = if matches!(caller, Principal::Federated(_)) { Truth::Unknown } else { Truth::True };
            return Reach { session: named, role: named, account: named };
        }
        let is_of_kind = Truth::from(self.kind == "*").or(|| equals(&self.kind, caller.kind()));
        let is_same = equals(&name, &theirs);
        let is_same_role = |kind: &str| {
            let (ours, its) = (Arn::parse(&name).filter(|arn| arn.resource_type() == kind)?, Arn::parse(&theirs)?);
            Some(equals(ours.account, its.account).min(equals(role_of(&name)?, role_of(&theirs)?)))
        };
        let (session, role) = match caller {
            Principal::Role(_) => (is_same_role("assumed-role").map_or(Truth::False, Truth::at_most_unknown), is_same),
            Principal::Session(_) => (is_same, is_same_role("role").unwrap_or(Truth::False)),
            // A symbol may stand for `*`.
            Principal::Anonymous(_) => (Truth::from(self.name.is_symbol()).at_most_unknown(), Truth::False),
            _ => (is_same, Truth::False),
        };
        Reach { session, role, account: self.names_account(caller, question) }.within(is_of_kind)
    }

    fn names_account(&self, caller: &Principal, question: &Question<'_>) -> Truth {
        if !caller.has_policies() || self.kind != "AWS" {
            return Truth::False;
        }
        let theirs = question.bind(caller.name());
        let Some(role) = Arn::parse(&theirs) else { return Truth::from(caller.name().has_symbol()).at_most_unknown() };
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
