//! One call to STS, and the requests that the role's trust policy is asked about.

use std::rc::Rc;

use rolefit_iam::{Arn, Context, KeyValue, OtherKeys, Policy, Principal, Request};
use rolefit_model::{Association, Document, Inventory};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::service_account::ServiceAccount;
use super::trust::{self, TrustEvaluation};
use super::{token, trust_statements};
use crate::resolve::ClusterFacts;
use crate::resolve::resources::is_account_id;

pub const ASSUME_ROLE: &str = "sts:AssumeRole";
pub const TAG_SESSION: &str = "sts:TagSession";
pub const EXTERNAL_ID: &str = "sts:ExternalId";
pub const POD_IDENTITY: &str = "pods.eks.amazonaws.com";
pub const EC2: &str = "ec2.amazonaws.com";

const INHERITED: &str = "the session tags of EKS Pod Identity pass on to every later role";

#[derive(Debug, Clone, Default)]
pub enum Caller {
    /// A pod, with its service account's token.
    Token(Box<ServiceAccount>),
    PodIdentity,
    /// An AWS service, and what the role is to it, such as "node role".
    Service {
        name: Text,
        title: String,
    },
    /// The role of the hop before.
    Role(Value),
    /// The node's role, on behalf of a pod.
    Node,
    /// Whoever holds some access keys, or a role that the inputs do not show.
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub struct Hop {
    pub caller: Caller,
    /// In the spelling of the setting that names it.
    pub role: Value,
    /// The map that holds the setting, where it is the user's to change.
    pub site: Value,
    pub external_id: Option<Value>,
    /// The key of `site` that would hold one.
    pub external_id_key: Option<String>,
    /// Why the call also needs `sts:TagSession`, if it does.
    pub tagged_because: Option<&'static str>,
    pub tags: Vec<(Text, Text)>,
    /// What narrows the session that the call returns.
    pub session_policy: Option<Rc<Document>>,
    /// The cluster on whose behalf EKS Pod Identity calls.
    pub source_arn: Option<Text>,
}

impl Hop {
    pub fn new(caller: Caller, role: &Value) -> Self {
        Self { caller, role: role.clone(), ..Self::default() }
    }

    pub fn by_token(service_account: &ServiceAccount, role: &Value) -> Self {
        Self::new(Caller::Token(Box::new(service_account.clone())), role)
    }

    pub fn by_service(name: &str, title: &str, role: &Value) -> Self {
        Self::new(Caller::Service { name: name.into(), title: title.into() }, role)
    }

    pub fn by_association(association: &Association, stated: &ClusterFacts) -> Self {
        let cluster = association.cluster.as_ref().and_then(Value::text).filter(|name| !name.is_empty());
        let cluster = cluster.filter(|name| !name.has_symbol()).or(stated.cluster_name.as_ref()).or(cluster);
        let arn =
            |name| format!("arn:{}:eks:{}:{}:cluster/{name}", symbol::partition(), symbol::region(), symbol::account());
        let source_arn = cluster.map(|name| bound(arn(name), stated));
        let hop = Self { source_arn: source_arn.clone(), ..Self::new(Caller::PodIdentity, &association.role_arn) };
        if association.disables_session_tags {
            return hop;
        }
        let tags = [
            ("eks-cluster-arn", source_arn.unwrap_or_else(|| Text::symbol("<cluster ARN>"))),
            ("eks-cluster-name", cluster.cloned().unwrap_or_else(|| Text::symbol("<cluster name>"))),
            ("kubernetes-namespace", association.namespace.str().into()),
            ("kubernetes-service-account", association.service_account.str().into()),
            ("kubernetes-pod-name", Text::symbol("<pod name>")),
            ("kubernetes-pod-uid", Text::symbol("<pod uid>")),
        ];
        let tags = tags.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self { tagged_because: Some("EKS Pod Identity tags every session"), tags, ..hop }
    }

    /// The hop from the role of `before` to `role`. With no hop before it, the caller is unknown.
    pub fn after(before: Option<&Self>, role: &Value) -> Self {
        let Some(before) = before else { return Self::new(Caller::Unknown, role) };
        let hop = Self::new(Caller::Role(before.role.clone()), role);
        let is_transitive = matches!(before.caller, Caller::PodIdentity) || before.tagged_because == Some(INHERITED);
        if before.tagged_because.is_some() && is_transitive {
            Self { tagged_because: Some(INHERITED), tags: before.tags.clone(), ..hop }
        } else {
            hop
        }
    }

    /// Takes the external id and the session tags that stand beside the role's setting.
    pub fn set_in(mut self, site: &Value, external_id_key: Option<&str>, tags_key: &str) -> Self {
        self.site = site.clone();
        self.external_id = external_id_key.and_then(|key| site.get(key)).filter(|id| !id.str().is_empty()).cloned();
        self.external_id_key = external_id_key.map(str::to_owned);
        for tag in site.items_at(&[tags_key]) {
            self.tags.push((tag.str_at(&["key"]).into(), tag.str_at(&["value"]).into()));
            self.tagged_because.get_or_insert("the call sends session tags");
        }
        self
    }

    /// Where the account is not stated, takes it from the OIDC providers that the calling role trusts: they are in its own.
    pub fn with_inferred_account(&self, inventory: &Inventory, stated: &ClusterFacts) -> ClusterFacts {
        let of_providers = || {
            let Caller::Role(caller) = &self.caller else { return None };
            let role =
                inventory.role(caller.str()).filter(|role| role.account.as_ref().is_none_or(Text::has_symbol))?;
            let providers = trust_statements(role).flat_map(token::providers);
            let mut accounts = providers.filter_map(|provider| Some(Arn::parse(provider)?.account));
            let first = accounts.next().filter(|first| is_account_id(first))?;
            accounts.all(|other| other == first).then(|| first.into())
        };
        ClusterFacts { account: stated.account.clone().or_else(of_providers), ..stated.clone() }
    }

    /// `None` where the inputs do not hold the role's trust policy.
    pub fn evaluate(&self, inventory: &Inventory, stated: &ClusterFacts) -> Option<TrustEvaluation> {
        trust::evaluate_own(self, inventory, stated)
    }

    /// Decides the call against a trust policy that may not be the role's.
    pub fn against(&self, trust: &Rc<Document>, inventory: &Inventory, stated: &ClusterFacts) -> TrustEvaluation {
        trust::evaluate(self, trust, inventory, stated)
    }

    /// The forms that the call may take, as far as the inputs tell. It works if the policy allows one of them.
    pub fn requests(&self, trust: &Policy, inventory: &Inventory, stated: &ClusterFacts) -> Vec<Request> {
        let role = arn_of(self.role.str(), inventory, stated);
        let principals = match &self.caller {
            Caller::Token(service_account) => return token::requests(service_account, &role, trust, inventory, stated),
            Caller::PodIdentity => vec![Principal::Service(POD_IDENTITY.into())],
            Caller::Service { name, .. } if stated.partition.as_ref().is_some_and(|it| it != "aws-cn") => {
                vec![Principal::Service(name.clone())]
            }
            // China has both spellings in use.
            Caller::Service { name, .. } => [name.clone(), format!("{name}.cn").into()].map(Principal::Service).into(),
            Caller::Role(caller) => vec![Principal::Role(arn_of(caller.str(), inventory, stated))],
            Caller::Node | Caller::Unknown => vec![Principal::Role(Text::symbol("<caller>"))],
        };
        principals.into_iter().map(|principal| self.request(&role, principal)).collect()
    }

    pub fn request(&self, role: &Text, principal: Principal) -> Request {
        let one = |key: &str, value: &Text| (key.into(), KeyValue::One(value.clone()));
        let mut keys: Vec<_> =
            self.tags.iter().map(|(key, value)| one(&format!("aws:RequestTag/{key}"), value)).collect();
        keys.extend(self.external_id.iter().map(|id| one(EXTERNAL_ID, &id.str().into())));
        let mut absent = vec![EXTERNAL_ID.into(), "oidc*".into()];
        if !matches!(self.caller, Caller::Service { .. }) {
            keys.push(("aws:TagKeys".into(), KeyValue::Many(self.tags.iter().map(|(key, _)| key.clone()).collect())));
            // AWS does not say whether tags that a session passes on count as the request's own.
            if self.tagged_because == Some(INHERITED) {
                keys.retain(|(key, _)| key == EXTERNAL_ID);
            } else {
                absent.push("aws:RequestTag/*".into());
            }
        }
        if let (Caller::Role(_), Principal::Role(arn)) = (&self.caller, &principal) {
            keys.push(one("aws:PrincipalArn", arn));
            keys.extend(Arn::parse(arn).map(|arn| one("aws:PrincipalAccount", &arn.account.into())));
        }
        // An association takes only a role in its cluster's account.
        if matches!(self.caller, Caller::PodIdentity) {
            keys.extend(Arn::parse(role).map(|arn| one("aws:SourceAccount", &arn.account.into())));
            keys.extend(self.source_arn.iter().map(|arn| one("aws:SourceArn", arn)));
            // A service has no second factor.
            absent.push("aws:MultiFactorAuth*".into());
        }
        let context = Context { keys, others: OtherKeys::UnknownExcept(absent.into()) };
        Request { action: ASSUME_ROLE.into(), resource: role.clone(), principal: Some(principal), context }
    }
}

/// The symbols for the partition, the account and the region, with the values that are stated.
pub fn bindings(stated: &ClusterFacts) -> Vec<(Text, Text)> {
    let pairs = [
        (symbol::partition(), &stated.partition),
        (symbol::account(), &stated.account),
        (symbol::region(), &stated.region),
    ];
    pairs.into_iter().filter_map(|(symbol, value)| Some((symbol.into(), value.clone()?))).collect()
}

/// The ARN, with its real path, of the role that `reference` means.
pub fn arn_of(reference: &str, inventory: &Inventory, stated: &ClusterFacts) -> Text {
    let arn = match (inventory.role(reference), Arn::parse(reference)) {
        (Some(role), Some(arn)) => {
            format!("arn:{}:iam::{}:role{}{}", arn.partition, arn.account, role.path(), role.name())
        }
        (Some(role), None) => role.arn().to_string(),
        (None, None) if !reference.starts_with(symbol::is_reserved) => {
            format!("arn:{}:iam::{}:role/{reference}", symbol::partition(), symbol::account())
        }
        (None, _) => reference.into(),
    };
    bound(arn, stated)
}

fn bound(arn: String, stated: &ClusterFacts) -> Text {
    bindings(stated).iter().fold(arn, |arn, (symbol, value)| arn.replace(symbol.as_str(), value)).into()
}
