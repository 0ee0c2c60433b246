//! The policies that are passed to a module which makes the role, and which was not read.

use rolefit_model::{GapKind, Inventory, Policy, PolicyKind};
use rolefit_syntax::Value;
use rolefit_types::Evidence;

use super::Candidate;
use crate::diagnostic::{Basis, Premise};
use crate::resolve::policies::managed_policy;
use crate::resolve::{AttachedPolicy, RolePolicies};

pub fn candidate<'a>(linked: &RolePolicies<'a>, inventory: &'a Inventory) -> Option<Candidate<'a>> {
    let name = linked.name.as_ref().filter(|_| linked.role.is_none())?;
    let module = inventory.gaps.iter().find(|gap| gap.kind == GapKind::Module && gap.is_source_of(name))?;
    let is_passed = |policy: &&Policy| matches!(&policy.kind, PolicyKind::Managed { arn } if module.mentions_name(arn));
    let of_aws = module.mentions.iter().filter(|arn| arn.contains(":iam::aws:policy/"));

    let mut passed: Vec<_> = inventory.policies.iter().filter(is_passed).map(AttachedPolicy::from).collect();
    passed.extend(module.documents.iter().map(AttachedPolicy::written));
    passed.extend(of_aws.filter_map(|arn| managed_policy(inventory, &Value::from_text(arn.clone()))));
    if passed.is_empty() {
        return None;
    }
    let mut policies = linked.clone();
    policies.identity.extend(passed);
    let text = "rolefit guessed that the module attaches the policies that it is given to the role that it makes.";
    let guess = Premise::new(Basis::GuessedLink, text, &module.instead).at(module.span);
    Some(Candidate::new(policies, Evidence::Guessed).guessed(guess))
}
