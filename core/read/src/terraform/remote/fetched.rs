//! A controller's published policy, as `data "http"` fetches it from GitHub.

use std::rc::Rc;

use rolefit_model::Inventory;
use rolefit_model::catalog::Version;
use rolefit_syntax::{Kind, Syntax, Value};

use super::facts::Facts;
use super::grants::UpstreamPolicy;
use crate::problems;

/// Each repository under `kubernetes-sigs`, with the path of its policy.
const PUBLISHED: [(&str, &str); 3] = [
    ("aws-load-balancer-controller", "/docs/install/iam_policy.json"),
    ("aws-ebs-csi-driver", "/docs/example-iam-policy.json"),
    ("aws-efs-csi-driver", "/docs/iam-policy-example.json"),
];

/// The policy that a URL means, and the branch that it names in the place of a tag.
fn upstream(url: &Value) -> Option<(UpstreamPolicy, Option<&str>)> {
    let (host, path) = url.text()?.literal()?.split_once("/kubernetes-sigs/")?;
    let (name, reference) =
        PUBLISHED.iter().find_map(|(name, file)| Some((*name, path.strip_prefix(name)?.strip_suffix(file)?)))?;
    let reference = reference.rsplit('/').next().filter(|_| host.contains("github"))?;
    let is_branch = matches!(reference, "main" | "master" | "HEAD") || reference.starts_with("release-");
    let (facts, wanted) = (Facts::of(name), reference.strip_prefix("release-").unwrap_or(reference));
    let (version, may_be_newer) = facts.resolve(wanted).filter(|_| is_branch || Version::parse(wanted).is_some())?;
    let pin = (!is_branch).then(|| (url.clone(), reference.to_owned()));
    let upstream = UpstreamPolicy {
        name: name.to_owned(),
        facts,
        policy: "role".to_owned(),
        version,
        may_be_newer,
        pin,
        call: Value::default(),
        arguments: Value::default(),
        region: None,
    };
    Some((upstream, is_branch.then_some(reference)))
}

pub fn response_body(url: &Value) -> Option<Value> {
    let document = Value { span: url.span, ..upstream(url)?.0.into_document(url.span, None).value.clone() };
    Some(Value::new(Kind::Encoded(Rc::new(document)), url.span, Syntax::Computed))
}

/// Marks the policies that are the body of `url` as not the user's own.
pub fn mark_fetched(url: &Value, inventory: &mut Inventory) -> Option<()> {
    let (upstream, branch) = upstream(url)?;
    let document = upstream.into_document(url.span, None);
    let title = &document.upstream.as_ref()?.title;
    inventory.problems.extend(branch.map(|branch| problems::moving_policy_url(branch, url.span, title)));
    for policy in inventory.policies.iter_mut().filter(|policy| policy.document.value.span == url.span) {
        policy.document = document.clone();
    }
    Some(())
}
