//! Rules on a policy by itself, with or without a controller.

mod arn_shape;
mod invalid_policy;
pub mod literal_wildcard;
mod managed_policy_arn;
mod policy_limit;
mod resource_type;
mod set_operator;
mod unknown_action;
mod unknown_condition_key;
mod variable_version;
mod wrong_partition;

use std::collections::BTreeSet;

pub use invalid_policy::refusals;
use rolefit_iam::{Statement, aws};
use rolefit_model::{Attachment, Document, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Value};

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::ClusterContext;

pub const RULES: &[&Rule] = &[
    &invalid_policy::RULE,
    &policy_limit::RULE,
    &unknown_action::RULE,
    &unknown_condition_key::RULE,
    &resource_type::RULE,
    &arn_shape::RULE,
    &wrong_partition::RULE,
    &managed_policy_arn::RULE,
    &literal_wildcard::RULE,
    &set_operator::RULE,
    &variable_version::RULE,
];

/// Looking for what a name means is slow, so one policy's names are checked only until it has this many findings.
const MOST_DIAGNOSTICS: usize = 100;

/// The grammar that a document has to follow. A boundary has that of an identity policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Identity,
    Trust,
    Scp,
    /// The policy of a key, a bucket, a queue or the like.
    Resource,
}

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let linted = Linted::of(cluster);
    let mut diagnostics: Vec<_> =
        linted.documents.iter().flat_map(|&(document, used_as)| lint(document, used_as)).collect();
    policy_limit::check(&linted, &mut diagnostics);
    diagnostics.extend(cluster.inventory.policies.iter().filter_map(policy_limit::of_module));
    diagnostics.extend(wrong_partition::check(&linted, cluster.stated.partition.as_ref()));
    diagnostics.extend(linted.managed_arns().filter_map(|arn| managed_policy_arn::check(arn, cluster)));
    diagnostics
}

fn lint(document: &Document, used_as: Use) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for statement in &document.compiled.statements {
        if diagnostics.len() >= MOST_DIAGNOSTICS {
            break;
        }
        unknown_action::check(statement, &mut diagnostics);
        unknown_condition_key::check(statement, &mut diagnostics);
        set_operator::check(statement, &mut diagnostics);
        if used_as != Use::Trust {
            arn_shape::check(statement, &mut diagnostics);
            resource_type::check(statement, &document.compiled, &mut diagnostics);
            literal_wildcard::check(statement, &mut diagnostics);
        }
    }
    diagnostics.extend(variable_version::check(document));
    diagnostics.extend(refusals(&document.value, used_as));
    diagnostics
}

/// What the policy rules look at: all that the caller named, and in a walked folder what a controller runs under.
struct Linted<'a> {
    policies: Vec<&'a Policy>,
    roles: Vec<&'a Role>,
    attachments: Vec<&'a Attachment>,
    documents: Vec<(&'a Document, Use)>,
}

impl<'a> Linted<'a> {
    fn of(cluster: &ClusterContext<'a>) -> Self {
        let is_wanted = |span: Span| cluster.is_wanted(span);
        let inventory = cluster.inventory;
        let policies: Vec<_> =
            inventory.policies.iter().filter(|policy| is_wanted(policy.span) && is_users_own(policy)).collect();
        let roles: Vec<_> = inventory.roles.iter().filter(|role| is_wanted(role.declaration.span)).collect();
        let names: BTreeSet<_> = roles.iter().map(|role| role.name()).collect();
        let is_for_a_role = |it: &&Attachment| is_wanted(it.policy.span) || names.contains(role_name(&it.role));
        let attachments = inventory.attachments.iter().filter(is_for_a_role).collect();
        let trusts = roles.iter().filter_map(|role| Some((role.trust.as_deref()?, Use::Trust)));
        let documents = policies.iter().map(|policy| match policy.kind {
            PolicyKind::LooseTrust => (&*policy.document, Use::Trust),
            PolicyKind::Scp => (&*policy.document, Use::Scp),
            _ => (&*policy.document, Use::Identity),
        });
        Self { documents: documents.chain(trusts).collect(), policies, roles, attachments }
    }

    /// The ARNs of the attached policies and the boundaries.
    fn managed_arns(&self) -> impl Iterator<Item = &'a Value> {
        let boundaries = self.roles.iter().filter_map(|role| role.boundary.as_ref());
        self.attachments.iter().map(|attachment| &attachment.policy).chain(boundaries)
    }
}

/// False for a policy that AWS wrote, and for a bucket's or a queue's, which follow other rules.
fn is_users_own(policy: &Policy) -> bool {
    let is_for_another_service = |statement: &Statement| {
        !statement.resources.is_empty() && !statement.actions.iter().any(|action| action.starts_with("sts:"))
    };
    match &policy.kind {
        _ if policy.document.upstream.is_some() => false,
        PolicyKind::Managed { arn } => aws::split_managed_arn(arn).is_none(),
        PolicyKind::LooseTrust => !policy.document.compiled.statements.iter().any(is_for_another_service),
        _ => true,
    }
}

/// The entries of an element, such as `Action`.
fn entries<'a>(map: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    map.items_at(&[key]).iter().filter(|entry| !entry.is_null())
}

/// Each pair of an operator and a key in a statement's `Condition`.
fn condition_entries(statement: &Statement) -> impl Iterator<Item = (&Entry, &Entry)> {
    let blocks = statement.value.get("Condition").map_or(&[][..], Value::entries);
    blocks.iter().flat_map(|block| block.value.entries().iter().map(move |test| (block, test)))
}

fn key_span(entry: &Entry) -> Span {
    entry.key.span().unwrap_or(entry.value.span)
}
