use rolefit_iam::{Arn, Truth, equals};
use rolefit_model::{Change, role_name};
use rolefit_syntax::text::Text;

use super::places::Reference;
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::ClusterContext;
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "arn-mismatch",
    summary: "Finds a role's ARN or a queue's URL whose partition, account or region disagrees with the rest of the \
              set-up.",
    why: "An ARN that was copied from a guide or from another cluster names a role that does not exist, or that EKS \
          may not use.",
    bad: r#"provider "aws" { region = "cn-north-1" }
resource "aws_eks_pod_identity_association" "uploads" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "uploads"
  role_arn        = "arn:aws:iam::111122223333:role/uploads"
}
"#,
    good: r#"provider "aws" { region = "cn-north-1" }
resource "aws_eks_pod_identity_association" "uploads" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "uploads"
  role_arn        = "arn:aws-cn:iam::111122223333:role/uploads"
}
"#,
    controller: "",
    limits: "The partition, the account and the region must be given or stated by an input. IRSA and \
             `sts:AssumeRole` may cross accounts, so there another account is a finding only beside a role of the \
             same name. ARNs inside policies are checked by `wrong-partition`.",
};

/// A field of an ARN or a URL that disagrees with the set-up.
struct Mismatch<'m> {
    field: &'static str,
    written: &'m str,
    expected: &'m Text,
    /// What has the expected value, as the subject of a clause.
    owner: &'static str,
    impact: Impact,
}

pub fn check(reference: &Reference, cluster: &ClusterContext<'_>) -> Option<Diagnostic> {
    let Mismatch { field, written, expected, owner, impact } = mismatch(reference, cluster)?;
    let message = format!(
        "{} names the {field} `{written}`, but {owner} is in `{expected}`. {}",
        capitalised(reference.title()),
        reference.breaks()
    );
    let right = reference.value.str().replacen(written, expected, 1);
    let diagnostic = RULE
        .diagnostic(impact, message)
        .at_value(&reference.value, "")
        .at(expected.span(), format!("the {field} is `{expected}`"))
        .help(format!("Write `{right}`."));
    Some(diagnostic.fix(format!("Use the {field} `{expected}`"), vec![Change::replace(&reference.value, right)]))
}

fn mismatch<'m>(reference: &'m Reference, cluster: &ClusterContext<'m>) -> Option<Mismatch<'m>> {
    let text = reference.value.str();
    let stated = cluster.stated;
    let compare = |field, written: &'m str, expected: &'m Option<Text>, owner, impact| {
        let expected = expected.as_ref().filter(|expected| equals(expected, written) == Truth::False)?;
        Some(Mismatch { field, written, expected, owner, impact })
    };
    if let Some(region) = text.strip_prefix("https://sqs.").and_then(|rest| rest.split('.').next()) {
        return compare("region", region, &stated.region, "the cluster", Impact::Risk);
    }
    let arn = Arn::parse(text).filter(|_| !reference.is_in_policy())?;
    let with_cluster =
        compare("partition", arn.partition, &stated.partition, "the cluster", Impact::Failure).or_else(|| {
            let owner = "the role must be in the cluster's account, and the cluster";
            compare("account", arn.account, &stated.account, owner, Impact::Failure)
                .filter(|_| reference.place.same_account)
        });
    with_cluster.or_else(|| {
        let namesake = cluster.inventory.role(role_name(text))?;
        let owner = "the role of that name";
        // A hub assumes roles of one name in many accounts.
        let is_only_one = cluster.inventory.role(text).is_none() && reference.place.part != "assumedRole";
        compare("partition", arn.partition, &namesake.partition, owner, Impact::Risk)
            .or_else(|| compare("account", arn.account, &namesake.account, owner, Impact::Risk).filter(|_| is_only_one))
    })
}
