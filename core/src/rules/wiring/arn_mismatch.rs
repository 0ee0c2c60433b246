use super::places::Reference;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::ClusterContext;
use crate::rules::wording::capitalised;
use rolefit_iam::{Arn, Truth, equals};
use rolefit_model::Change;
use rolefit_model::role_name;
use rolefit_syntax::text::Text;

pub static RULE: Rule = Rule {
    name: "arn-mismatch",
    summary: "Finds a role's ARN or a queue's URL whose partition, account or region disagrees with the rest of the set-up.",
    why: "An ARN that was copied from a guide or from another cluster names a role that does not exist, or that EKS may not use.",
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
    limits: "The partition, the account and the region must be given or stated by an input. IRSA and `sts:AssumeRole` \
             may cross accounts, so there another account is a finding only beside a role of the same name. ARNs inside \
             policies are checked by `wrong-partition`.",
};

pub fn check(reference: &Reference, subject: &ClusterContext<'_>) -> Option<Diagnostic> {
    let (value, written, stated) = (&reference.value, reference.value.str(), subject.stated);
    let differing =
        |ours: &Option<Text>, theirs: &str| ours.clone().filter(|ours| equals(ours, theirs) == Truth::False);
    let report = |is_error: bool, field: &str, theirs: &str, ours: &Text, whose: &str| {
        let message = format!(
            "{} names the {field} `{theirs}`, but {whose} is in `{ours}`. {}",
            capitalised(reference.title()),
            reference.breaks()
        );
        let diagnostic = if is_error { RULE.failure(message) } else { RULE.risk(message) };
        let right = written.replacen(theirs, ours, 1);
        let diagnostic =
            diagnostic.at_value(value, "").at(ours.span().unwrap_or_default(), format!("the {field} is `{ours}`"));
        Some(
            diagnostic
                .help(format!("Write `{right}`."))
                .fix(format!("Use the {field} `{ours}`"), vec![Change::replace(value, right)]),
        )
    };
    if let Some(region) = written.strip_prefix("https://sqs.").and_then(|rest| rest.split('.').next()) {
        return report(false, "region", region, &differing(&stated.region, region)?, "the cluster");
    }
    let arn = Arn::parse(written).filter(|_| !reference.is_in_policy())?;
    if let Some(ours) = differing(&stated.partition, arn.partition) {
        return report(true, "partition", arn.partition, &ours, "the cluster");
    }
    if let Some(ours) = differing(&stated.account, arn.account).filter(|_| reference.place.same_account) {
        return report(
            true,
            "account",
            arn.account,
            &ours,
            "the role must be in the cluster's account, and the cluster",
        );
    }
    let namesake = subject.inventory.role(role_name(written))?;
    if let Some(ours) = differing(&namesake.partition, arn.partition) {
        return report(false, "partition", arn.partition, &ours, "the role of that name");
    }
    // A hub assumes roles of one name in many accounts.
    let is_only_one = subject.inventory.role(written).is_none() && reference.place.part != "assumedRole";
    report(
        false,
        "account",
        arn.account,
        &differing(&namesake.account, arn.account).filter(|_| is_only_one)?,
        "the role of that name",
    )
}
