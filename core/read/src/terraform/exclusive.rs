//! `aws_iam_policy_attachment` owns every attachment of its policy in the account, so two for one policy undo each other.

use std::collections::HashMap;

use rolefit_model::{Problem, ProblemKind, Scope, role_name};
use rolefit_syntax::Value;

pub const KIND: &str = "aws_iam_policy_attachment";

/// One `aws_iam_policy_attachment`, in the scope with this index.
pub struct Exclusive {
    pub scope: usize,
    /// The provider's account, role and profile. Roots in which these differ may be for different accounts.
    pub credentials: String,
    pub attributes: Value,
}

impl Exclusive {
    fn policy(&self) -> &str {
        self.attributes.str_at(&["policy_arn"])
    }

    fn roles(&self) -> Vec<&str> {
        self.attributes.items_at(&["roles"]).iter().map(Value::str).collect()
    }
}

pub fn report(all: &[Exclusive], scopes: &mut [Scope]) {
    let mut by_policy = HashMap::<_, Vec<&Exclusive>>::new();
    for one in all.iter().filter(|one| one.policy().starts_with("arn:") && !one.roles().is_empty()) {
        let earlier = by_policy.entry((one.policy(), &one.credentials)).or_default();
        let conflicts = |other: &&&Exclusive| {
            let (ours, theirs) = (scopes.get(one.scope), scopes.get(other.scope));
            // Of two roots' own policies, the same symbols may stand for different ones.
            let is_beside = one.scope == other.scope
                || (one.policy().contains("::aws:policy/")
                    && !one.credentials.is_empty()
                    && ours.zip(theirs).is_some_and(|(ours, theirs)| ours.path != theirs.path));
            is_beside && other.roles() != one.roles()
        };
        if let Some(other) = earlier.iter().find(conflicts) {
            let problem = conflict(one, other);
            if let Some(scope) = scopes.get_mut(one.scope) {
                scope.inventory.problems.push(problem);
            }
        }
        earlier.push(one);
    }
}

fn conflict(one: &Exclusive, other: &Exclusive) -> Problem {
    let place = |it: &Exclusive| it.attributes.get("policy_arn").map_or(it.attributes.span, |arn| arn.span);
    let within = if one.scope == other.scope { "" } else { ", in two roots with the same AWS provider settings" };
    let message = format!(
        "Two `{KIND}` resources manage `{}`{within}. Each apply detaches it from the other's roles.",
        role_name(one.policy())
    );
    Problem::new(ProblemKind::Misleading, message)
        .at(place(one), "this takes the policy from every role that it does not list")
        .at(place(other), "and so does this")
        .help("Use one `aws_iam_role_policy_attachment` for each role.")
}
