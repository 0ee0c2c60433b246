use rolefit_iam::{Arn, Statement, aws};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::spelling::{nearest, suggest};

pub static RULE: Rule = Rule {
    name: "arn-shape",
    summary: "Finds ARNs that no resource can have: a field too few, a region on a global resource, a misspelt type.",
    why: "The entry matches nothing, so the statement does not apply where it was meant to.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "route53:ChangeResourceRecordSets",
    "Resource": "arn:aws:route53:us-east-1:111122223333:hostedzone/*"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "route53:ChangeResourceRecordSets",
    "Resource": "arn:aws:route53:::hostedzone/*"
  }
}"#,
    controller: "",
    limits: "Fields are checked only for the services that cluster controllers use, and ids not at all.",
};

/// Their ARNs have an account or none, depending on who owns the image, snapshot, parameter or document.
const ACCOUNT_VARIES: &[&str] = &["ec2", "ssm"];

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(
        entries(&statement.value, "Resource").chain(entries(&statement.value, "NotResource")).filter_map(check_entry),
    );
}

fn check_entry(entry: &Value) -> Option<Diagnostic> {
    let text = entry.as_str().filter(|text| text.starts_with("arn:"))?;
    let diagnostic = |fault: &str| RULE.risk(format!("`{text}` matches nothing: {fault}.")).at_value(entry, "");
    let Some(arn) = Arn::parse(text) else {
        let help =
            "An ARN has six fields: `arn:partition:service:region:account:resource`. Keep the colons of empty ones.";
        return is_cut_short(text).then(|| diagnostic("it has too few fields").help(help));
    };
    // A variable has a colon of its own, which shifts the fields.
    if [arn.partition, arn.region, arn.account].iter().any(|field| field.contains("${")) {
        return None;
    }
    let corrected = |region, account, resource: &str| {
        format!("arn:{}:{}:{region}:{account}:{resource}", arn.partition, arn.service)
    };
    let takes = |is_filled: bool, field: &str| if is_filled { !field.is_empty() } else { matches!(field, "" | "*") };
    let mut first = None;
    for shape in aws::shapes_of(arn.service).iter().filter(|shape| shape.may_fit(&arn) && shape.service == arn.service)
    {
        let takes_account = takes(shape.has_account, arn.account) || ACCOUNT_VARIES.contains(&arn.service);
        match (takes(shape.has_region, arn.region), takes_account) {
            (true, true) => return None,
            fields => first = first.or(Some((shape, fields))),
        }
    }
    let Some((shape, (takes_region, takes_account))) = first else {
        let meant = corrected(arn.region, arn.account, &meant_type(&arn)?);
        return Some(suggest(diagnostic(&format!("`{}` has no such type of resource", arn.service)), entry, &meant));
    };
    let (fault, is_missing) = if takes_region { ("account", shape.has_account) } else { ("region", shape.has_region) };
    if is_missing {
        let diagnostic = diagnostic(&format!("its {fault} is empty, and an empty field is no wildcard"));
        return Some(diagnostic.help(format!("Fill in the {fault}, or write `*` for any.")));
    }
    let meant = corrected(
        if takes_region { arn.region } else { "" },
        if takes_account || shape.has_account { arn.account } else { "" },
        arn.resource,
    );
    Some(suggest(diagnostic(&format!("such an ARN has no {fault}")), entry, &meant))
}

/// IAM pads a short ARN with `*`, which is no help where a resource stands in the place of the region or the account.
fn is_cut_short(arn: &str) -> bool {
    let fields: Vec<_> = arn.split(':').skip(3).collect();
    let is_account = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit() || byte == b'*');
    match fields[..] {
        _ if arn.contains("${") => false,
        [region] => region.contains('/'),
        [region, account] => !region.ends_with('*') && !is_account(account) && symbol::name_of(account).is_none(),
        _ => false,
    }
}

/// The resource with its type corrected, where that is none of the service's but close to one.
pub fn meant_type(arn: &Arn<'_>) -> Option<String> {
    let (start, id) = arn.resource.split_at(arn.resource.find(['/', ':'])? + 1);
    let shapes = aws::shapes_of(arn.service);
    if shapes.iter().any(|shape| shape.may_fit(arn) && shape.service == arn.service) {
        return None;
    }
    let own = shapes.iter().filter(|shape| shape.service == arn.service);
    nearest(&start.replace(':', "/"), &mut own.map(|shape| shape.start)).map(|meant| format!("{meant}{id}"))
}
