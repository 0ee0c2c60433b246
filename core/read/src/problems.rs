//! Problems of a text that need more than a line to word.

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::text::{InputId, Span, Text};
use rolefit_syntax::{Entry, Value};

pub fn duplicate_key(earlier: &Entry, later: &Entry) -> Problem {
    let place = |entry: &Entry| entry.key.span().unwrap_or(entry.value.span);
    Problem::new(
        ProblemKind::DuplicateKey,
        format!("`{}` appears twice in this map, and only the last one counts.", later.key),
    )
    .at(place(later), "this one counts")
    .at(place(earlier), "this one is lost")
    .help(format!("Merge both values under one `{}`.", later.key))
}

pub fn inactive_policy_version(version: &Value) -> Problem {
    Problem::new(
        ProblemKind::InactivePolicyVersion,
        "This version of the policy is not the default one, so it is not in force.",
    )
    .at(version.entry("IsDefaultVersion").map_or(version.span, Entry::span), "")
    .help("`aws iam get-policy` names the version in force, and `aws iam set-default-policy-version` changes it.")
}

pub fn moving_policy_url(branch: &str, span: Span, read_as: &str) -> Problem {
    Problem::new(
        ProblemKind::MovingPolicyUrl,
        format!("This fetches the policy from the branch `{branch}`, so it can change with any `apply`."),
    )
    .at(span, "")
    .help(format!("Put the tag of the release that you run in its place. It was checked as the policy of {read_as}."))
}

/// For each format that rolefit does not read: words that identify it, its name, and what to give in its place.
const SOURCES: &[(&[&str], &str, &str)] = &[
    (
        &[" will perform the", "+ resource \"", "~ resource \""],
        "a Terraform plan in its human-readable form",
        "Run `terraform plan -out plan` and give the output of `terraform show -json plan`, or give the source.",
    ),
    (
        &[".Values", ".Release.", ".Chart.", "{{ include", "{{- "],
        "a Helm template that is not rendered",
        "Give the output of `helm template RELEASE CHART -f values.yaml`, or the values file.",
    ),
    (
        &["pulumi", "Pulumi"],
        "the source of a Pulumi program",
        "Give the output of `pulumi preview --json` or `pulumi stack export`.",
    ),
    (
        &["cdk", "CDK", "iam.Role(", "PolicyStatement("],
        "the source of a CDK program",
        "Give the output of `cdk synth`, or the `cdk.out` folder.",
    ),
];

pub fn empty(input: InputId) -> Problem {
    Problem::new(ProblemKind::Unrecognized, "This file is empty, so nothing in it was checked.")
        .at(Span::new(input, 0..0), "")
}

pub fn resource_policy(span: Span) -> Problem {
    Problem::new(
        ProblemKind::Unrecognized,
        "This is the policy of a kind of resource that rolefit does not read, so it was not checked.",
    )
    .at(span, "every statement has a `Principal`")
    .help("rolefit checks the policies of roles. If this is meant for one, remove each `Principal`.")
}

/// Returns `None` for a text that holds only comments.
pub fn unrecognized_input(text: &Text, command: &str) -> Option<Problem> {
    let first_line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let (message, help) = match SOURCES.iter().find(|(words, ..)| words.iter().any(|word| text.contains(word))) {
        Some((_, what, instead)) => (format!("This is {what}"), *instead),
        None if command.contains("aws ") => (
            "rolefit does not read this output of the AWS CLI".to_owned(),
            "Give what `aws iam` or `aws eks` prints with `--output json` and no `--query`.",
        ),
        None => (
            "This is in no format that rolefit knows".to_owned(),
            "Give an IAM policy, Terraform, CloudFormation, Kubernetes manifests, Helm values, the AWS CLI's output \
             or a log.",
        ),
    };
    let problem = Problem::new(ProblemKind::Unrecognized, format!("{message}, so nothing in it was checked."));
    Some(problem.at(text.part(first_line).span().unwrap_or_default(), "").help(help))
}
