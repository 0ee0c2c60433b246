use rolefit_iam::aws::{self, MANAGED_PATHS};
use rolefit_model::{PolicyKind, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::ClusterContext;
use crate::rules::spelling::{nearest, suggest};

pub static RULE: Rule = Rule {
    name: "managed-policy-arn",
    summary: "Finds the ARN of an AWS managed policy with the wrong path or a misspelt name, and a policy's name in \
              place of its ARN.",
    why: "The attachment fails with `NoSuchEntity`. Some policies have the path `service-role/`, and nothing in the \
          name says so.",
    bad: "Resources:
  Driver:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [arn:aws:iam::aws:policy/AmazonEBSCSIDriverPolicy]
",
    good: "Resources:
  Driver:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy]
",
    controller: "",
    limits: "A name that rolefit does not know may be newer than its data, so it is reported only when it resembles \
             a known one, and as a warning.",
};

pub fn check(value: &Value, cluster: &ClusterContext<'_>) -> Option<Diagnostic> {
    misspelt(value).or_else(|| bare_name(value, cluster))
}

/// Reports a known policy's name in place of its ARN. Any other word may be a placeholder.
fn bare_name(value: &Value, cluster: &ClusterContext<'_>) -> Option<Diagnostic> {
    let name = value.as_str().filter(|name| !name.contains(':'))?;
    let declared = cluster.inventory.policies.iter().find_map(|policy| match &policy.kind {
        PolicyKind::Managed { arn } if arn != name && role_name(arn) == name => Some(arn.to_string()),
        _ => None,
    });
    let partition = cluster.stated.partition.as_deref().unwrap_or("aws");
    let of_aws = || MANAGED_PATHS.get(name).map(|(name, path)| format!("arn:{partition}:iam::aws:policy/{path}{name}"));
    let arn = declared.or_else(of_aws)?;
    let message = format!("A policy is attached by its ARN, but `{name}` is its name, so the attachment is refused.");
    Some(suggest(RULE.failure(message).at_value(value, ""), value, &arn))
}

fn misspelt(value: &Value) -> Option<Diagnostic> {
    let (partition, path, name) = aws::split_managed_arn(value.as_str()?)?;
    if symbol::occurs_in(path) || symbol::occurs_in(name) {
        return None;
    }
    let (diagnostic, (real_name, real_path)) = match MANAGED_PATHS.get(name) {
        Some((_, real_path)) if real_path == path => return None,
        Some(real) => {
            let message =
                format!("AWS's policy `{name}` has the path `/{}`, not `/{path}`, so this ARN names nothing.", real.1);
            (RULE.failure(message), real)
        }
        None => {
            // AWS numbers a policy's successors, and one may be newer than the data.
            let unnumbered = |name: &'_ str| {
                name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches(['V', 'v']).len()
            };
            let meant = nearest(name, &mut MANAGED_PATHS.names_starting(""))
                .filter(|meant| !meant[..unnumbered(meant)].eq_ignore_ascii_case(&name[..unnumbered(name)]))?;
            (RULE.risk(format!("`{name}` is not an AWS managed policy that rolefit knows.")), MANAGED_PATHS.get(meant)?)
        }
    };
    Some(suggest(
        diagnostic.at_value(value, ""),
        value,
        &format!("arn:{partition}:iam::aws:policy/{real_path}{real_name}"),
    ))
}
