use rolefit_model::{Inventory, Object};
use rolefit_syntax::text::Span;

use crate::diagnostic::{Diagnostic, Impact, Rule};

pub static RULE: Rule = Rule {
    name: "nothing-to-check",
    summary: "Says when the inputs hold no controller, or no policy to check it against.",
    why: "A green result has to mean that something was checked.",
    bad: "apiVersion: v1\nkind: Namespace\nmetadata: { name: dns }",
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" }
}"#,
    controller: "external-dns@0.16.1",
    limits: "Names, trust and the policies' grammar are still checked.",
};

pub fn no_controller(has_policy: bool) -> Diagnostic {
    if has_policy {
        RULE.risk("No controller is named or found in the inputs, so only the policy's grammar and names were checked.")
            .help("Name the controller and its release, such as `karpenter@1.7.0`, or add its chart or its Deployment.")
    } else {
        RULE.risk("The inputs hold no policy and no controller that rolefit knows.").help(
            "Give a role's policy, as JSON, Terraform, CloudFormation or AWS CLI output, and name its controller.",
        )
    }
}

/// A warning if nothing else was checked either, and otherwise a note.
pub fn no_policies(who: &str, missing: &str, place: Span, is_all_unchecked: bool) -> Diagnostic {
    let message = format!("The permissions of {who} were not checked, because the inputs do not show its policies.");
    RULE.diagnostic(if is_all_unchecked { Impact::Risk } else { Impact::Advice }, message).at(place, "").help(missing)
}

/// Whether the wiring rules had anything to judge.
pub fn has_wiring(inventory: &Inventory) -> bool {
    let hands_out_roles = |object: &Object| {
        object.value.at(&["data", "mapRoles"]).is_some()
            || (object.kind() == "ServiceAccount" && inventory.roles.iter().any(|role| role.trust.is_some()))
    };
    !inventory.access_entries.is_empty()
        || !inventory.associations.is_empty()
        || inventory.objects.iter().any(hands_out_roles)
}
