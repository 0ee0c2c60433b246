//! The declared key, bucket or queue that a request is on, and what it allows by itself.

use std::rc::Rc;

use rolefit_iam::{Access, Arn, Principal};
use rolefit_model::{Document, Inventory, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Text, symbol};

/// A resource, with the documents that act as its resource policy.
#[derive(Debug, Clone)]
pub struct ResourceSide<'a> {
    pub resource: &'a Resource,
    documents: Vec<Rc<Document>>,
}

impl<'a> ResourceSide<'a> {
    /// A key's declared grants count as statements of its policy, and a registry's policy as its repositories'.
    pub fn of(resource: &'a Resource, inventory: &Inventory) -> Self {
        let mut documents = Vec::from_iter(resource.policy.clone());
        if [kinds::REPOSITORY, kinds::CACHE_RULE].contains(&resource.kind) {
            documents.extend(inventory.resources_of(kinds::REGISTRY).filter_map(|it| it.policy.clone()));
        }
        if resource.kind != kinds::KEY {
            return Self { resource, documents };
        }
        let is_for_key = |grant: &&Resource| resource.is_named_by(grant.properties.str_at(&["KeyId"]));
        let mut grants: Vec<_> = inventory.resources_of(kinds::GRANT).filter(is_for_key).map(as_statement).collect();
        if !grants.is_empty() {
            // A key without a policy has the default one, which delegates to its account.
            let root = Arn::parse(resource.arn()).map(|arn| format!("arn:{}:iam::{}:root", arn.partition, arn.account));
            grants.extend(root.filter(|_| documents.is_empty()).map(|root| allow(&root, text("kms:*"))));
            documents.push(Document::new(map(vec![("Statement", list(grants))])));
        }
        Self { resource, documents }
    }

    /// The resources that have a policy, or may be another account's.
    pub fn all_that_may_decide(inventory: &'a Inventory) -> Vec<Self> {
        let has_literal_account = |side: &Self| side.resource.account().is_some_and(|id| !symbol::occurs_in(id));
        let sides = inventory.resources.iter().map(|resource| Self::of(resource, inventory));
        sides.filter(|side| side.has_policy() || has_literal_account(side)).collect()
    }

    pub fn has_policy(&self) -> bool {
        !self.documents.is_empty()
    }

    pub fn access(&self, caller: Principal) -> Access<'_> {
        let policies = self.documents.iter().map(|document| &document.compiled).collect();
        let owner = self.resource.account().filter(|_| self.resource.kind == kinds::BUCKET);
        Access { owner: owner.map(Text::from), ..Access::new(caller, policies) }
    }
}

fn as_statement(grant: &Resource) -> Value {
    let actions = grant.properties.items_at(&["Operations"]).iter().map(|it| text(&format!("kms:{}", it.str())));
    allow(grant.properties.str_at(&["GranteePrincipal"]), list(actions.collect()))
}

fn allow(principal: &str, actions: Value) -> Value {
    let principal = map(vec![("AWS", text(principal))]);
    map(vec![("Effect", text("Allow")), ("Principal", principal), ("Action", actions), ("Resource", text("*"))])
}

/// The resource that an ARN names or, for an object, lies in. Failing that, one of its type whose policy was pasted alone.
pub fn declared<'a>(inventory: &'a Inventory, arn: &str) -> Option<&'a Resource> {
    let parsed = Arn::parse(arn).filter(|_| !inventory.resources.is_empty())?;
    let kind = match parsed.service {
        "ec2" if parsed.resource_type() == "image" => kinds::IMAGE,
        "ec2" if parsed.resource_type() == "snapshot" => kinds::SNAPSHOT,
        "ec2" if parsed.resource_type() == "volume" => kinds::VOLUME,
        "kms" => kinds::KEY,
        "s3" => kinds::BUCKET,
        "sqs" => kinds::QUEUE,
        "secretsmanager" => kinds::SECRET,
        "ssm" => kinds::PARAMETER,
        "ecr" => kinds::REPOSITORY,
        "elasticfilesystem" => kinds::FILE_SYSTEM,
        _ => return None,
    };
    let whole = arn.split_once('/').filter(|_| kind == kinds::BUCKET).map_or(arn, |(bucket, _)| bucket);
    let pasted = || inventory.resources_of(kind).find(|it| it.is_loose && (kind == kinds::KEY || it.name().is_empty()));
    inventory.resource(kind, whole).or_else(pasted)
}

/// The declared or pasted key that an id, an ARN or an alias means.
pub fn declared_key<'a>(inventory: &'a Inventory, reference: &Value) -> Option<&'a Resource> {
    let arn = key_arn(inventory, reference.text()?)?;
    inventory.key(reference.str()).or_else(|| declared(inventory, &arn))
}

/// Whether a key's id, ARN or alias means one that AWS manages.
pub fn is_aws_key(reference: &str) -> bool {
    reference.contains("alias/aws/")
}

/// Whether the two accounts, or the accounts of the two ARNs, are sure to differ.
pub fn accounts_differ(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| Arn::parse(text).map_or(text, |arn| arn.account));
    is_account_id(one) && is_account_id(other) && one != other
}

pub fn is_account_id(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The ARN of the customer managed key that an id, an ARN or an alias means. AWS's own keys ask nothing of a role.
pub fn key_arn(inventory: &Inventory, reference: &Text) -> Option<Text> {
    if reference.is_empty() || is_aws_key(reference) {
        return None;
    }
    if let Some(key) = inventory.key(reference) {
        return Some(key.arn().into());
    }
    if reference.is_symbol() || reference.contains(":key/") {
        return Some(reference.clone());
    }
    let location = Arn::parse(reference).map(|arn| format!("{}:kms:{}:{}", arn.partition, arn.region, arn.account));
    let location =
        location.unwrap_or_else(|| format!("{}:kms:{}:{}", symbol::partition(), symbol::region(), symbol::account()));
    let alias = reference.find("alias/").and_then(|at| reference.get(at..));
    let id = alias.map(|alias| symbol::named(&format!("<key of {}>", symbol::spell_out(alias))));
    Some(format!("arn:{location}:key/{}", id.as_deref().unwrap_or(reference)).into())
}
