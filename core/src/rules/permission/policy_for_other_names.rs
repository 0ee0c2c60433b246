use rolefit_model::Change;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Spelling, Text};

use super::TargetContext;
use super::denial::{Denial, actions};
use super::finding::{Fault, with_grant};
use crate::diagnostic::{Diagnostic, Rule};
use crate::evaluate::ResolvedValue;
use crate::resolve::AttachedPolicy;
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "policy-for-other-names",
    summary: "Finds a policy that would work, were it not written for another cluster, region, account, role or queue.",
    why: "Scoped policies repeat a few names many times. A copy from another cluster, or a role that gained a path, \
          looks right and denies everything that names it.",
    bad: r#"apiVersion: velero.io/v1
kind: BackupStorageLocation
metadata: { name: default }
spec: { provider: aws, objectStorage: { bucket: backups-prod } }
---
Version: "2012-10-17"
Statement:
  - { Effect: Allow, Action: "ec2:*", Resource: "*" }
  - { Effect: Allow, Action: "s3:*", Resource: ["arn:aws:s3:::backups-dev", "arn:aws:s3:::backups-dev/*"] }"#,
    good: r#"apiVersion: velero.io/v1
kind: BackupStorageLocation
metadata: { name: default }
spec: { provider: aws, objectStorage: { bucket: backups-prod } }
---
Version: "2012-10-17"
Statement:
  - { Effect: Allow, Action: "ec2:*", Resource: "*" }
  - { Effect: Allow, Action: "s3:*", Resource: ["arn:aws:s3:::backups-prod", "arn:aws:s3:::backups-prod/*"] }"#,
    controller: "velero@1.13.2",
    limits: "It needs the real names, from the caller or from the inputs. Given a policy alone, rolefit takes the \
             policy's own names and marks them as assumed.",
};

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let mut misnamed: Vec<&ResolvedValue<'a>> = Vec::new();
    for value in group.iter().flat_map(|denial| &denial.misnamed) {
        if misnamed.iter().all(|known| known.id != value.id) {
            misnamed.push(value);
        }
    }
    let contrast = |value: &&ResolvedValue<'a>| {
        let real = quoted(value.texts.iter().map(|text| text.as_str()));
        match in_policy(value) {
            "" => format!("a blank {}, not {real}", value.title),
            theirs => format!("the {} `{theirs}`, not {real}", value.title),
        }
    };
    let contrasts: Vec<_> = misnamed.iter().map(contrast).collect();
    let fault = format!(
        "The policy is written for {}, so {} is denied {}.",
        contrasts.join("; and for "),
        target.who,
        actions(group)
    );
    let label = |denial: &Denial<'_, '_>| {
        denial.misnamed.first().map(|value| format!("names `{}`", in_policy(value))).unwrap_or_default()
    };
    let mut diagnostic = Fault::new(&RULE, group, fault, &label).diagnostic(target, group);
    for value in &misnamed {
        diagnostic = diagnostic.at(value.span, format!("the {} in use", value.title));
    }
    let lacks_path = |value: &&ResolvedValue<'a>| {
        value.text().strip_suffix(in_policy(value)).is_some_and(|path| path.ends_with('/'))
    };
    let advice = if misnamed.iter().all(lacks_path) {
        "A role's path is part of its ARN, so the policy has to name the role with its path."
    } else {
        "Put the names in use into the policy, or correct the setting if the policy is right."
    };
    let diagnostic = with_grant(target, diagnostic, group, advice.into());
    match renaming(target, group, &misnamed).filter(|_| !target.falls_back_to_node_role()) {
        Some(changes) => diagnostic.fix("Put the names in use into the policy", changes),
        None => diagnostic,
    }
}

/// The changes that put this cluster's names into a policy that was copied from another. Returns `None` where a grant
/// beside the old one is the better fix: for a single other role or queue, and for names that come from expressions.
fn renaming<'a>(
    target: &TargetContext<'_, 'a>,
    group: &[Denial<'_, 'a>],
    misnamed: &[&ResolvedValue<'a>],
) -> Option<Vec<Change>> {
    let is_copy = misnamed.iter().any(|value| ["clusterName", "region", "account"].contains(&value.id));
    let pairs: Vec<_> = misnamed
        .iter()
        .map(|value| Some((Some(in_policy(value)).filter(|old| !old.is_empty())?, value.texts.first()?.literal()?)))
        .collect::<Option<_>>()?;
    let renamed = |text: &Text| {
        Some(pairs.iter().fold(text.to_string(), |text, (old, new)| replace_name(&text, old, new)))
            .filter(|new| text != new.as_str())
    };
    let mut changes = Vec::new();
    let mut is_written_out = true;
    for statement in target.own_grants() {
        let fails = group
            .iter()
            .any(|denial| denial.explanation.statement.is_some_and(|closest| std::ptr::eq(closest, statement)));
        let mut values: Vec<_> = statement.value.items_at(&["Resource"]).iter().collect();
        for operator in statement.value.get("Condition").map_or(&[][..], Value::entries) {
            // A region that holds today is that of a global service.
            for test in operator.value.entries().iter().filter(|test| fails || test.key != "aws:RequestedRegion") {
                let rename = |to: String| Change::RenameKey {
                    map: operator.value.clone(),
                    key: test.key.clone(),
                    to: to.into(),
                };
                changes.extend(renamed(&test.key).map(rename));
                values.extend(test.value.items());
            }
        }
        for (value, new) in values.into_iter().filter_map(|value| Some((value, renamed(value.text()?)?))) {
            is_written_out &= value.span == value.defined
                && value.text()?.pieces().all(|piece| piece.spelling != Spelling::Expression);
            changes.push(Change::Replace { value: value.clone(), with: Value::from_text(new) });
        }
    }
    let is_editable =
        |attached: &AttachedPolicy| !target.installation.inventory.generated.contains(&attached.span.input);
    (is_copy && is_written_out && !changes.is_empty() && target.evaluation.policies.identity.iter().all(is_editable))
        .then_some(changes)
}

/// Replaces `old` where it is a whole field or a whole part of a path.
fn replace_name(text: &str, old: &str, new: &str) -> String {
    let part = |part: &'_ str| match part
        .strip_prefix(old)
        .filter(|rest| rest.is_empty() || rest.starts_with([':', '/', '_']))
    {
        Some(rest) => format!("{new}{rest}"),
        None => part.to_owned(),
    };
    text.split_inclusive([':', '/']).map(part).collect()
}

fn in_policy<'v>(value: &'v ResolvedValue<'_>) -> &'v str {
    value.in_policy.as_ref().map_or("", |(text, _)| text)
}
