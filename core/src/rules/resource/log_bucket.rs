//! Elastic Load Balancing writes a test file to a log bucket, and refuses the setting if it cannot.

use rolefit_iam::{Arn, Principal, Statement, Truth};
use rolefit_model::{Object, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::policy::Call;
use crate::diagnostic::Diagnostic;
use crate::resolve::ClusterContext;

const PUT: &str = "s3:PutObject";

/// The kind of object, its annotation of attributes, and the service that writes the logs of its load balancer.
const WRITERS: [(&str, &str, &str); 2] = [
    ("Ingress", "alb.ingress.kubernetes.io/load-balancer-attributes", "logdelivery.elasticloadbalancing.amazonaws.com"),
    ("Service", "service.beta.kubernetes.io/aws-load-balancer-attributes", "delivery.logs.amazonaws.com"),
];

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let of_object = |object: &Object| {
        let (_, annotation, service) = WRITERS.iter().find(|(kind, ..)| *kind == object.kind())?;
        let attributes = object.value.at(&["metadata", "annotations", annotation])?;
        ["access_logs", "connection_logs"].iter().find_map(|log| refused(cluster, attributes, log, service))
    };
    cluster.inventory.objects.iter().filter_map(of_object).collect()
}

fn refused(cluster: &ClusterContext<'_>, attributes: &Value, log: &str, service: &str) -> Option<Diagnostic> {
    let attribute = |name: &str| {
        let mut pairs = attributes.str().split(',').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| key.trim() == format!("{log}.s3.{name}")).map(|(_, value)| value.trim())
    };
    attribute("enabled").filter(|enabled| *enabled == "true")?;
    let bucket = cluster.inventory.resource(kinds::BUCKET, attribute("bucket")?)?;
    if names_another_account(bucket, cluster) {
        return None;
    }
    let prefix = attribute("prefix").filter(|it| !it.is_empty()).map(|it| format!("{it}/")).unwrap_or_default();
    let call = Call {
        caller: Principal::Service(service.into()),
        policies: None,
        resource: bucket,
        arn: format!("{}/{prefix}AWSLogs/{}/*", bucket.arn(), symbol::account()),
        actions: &[PUT],
        context: vec![("aws:SourceAccount", symbol::account()), ("s3:x-amz-acl", "bucket-owner-full-control".into())],
    };
    let refusal = call.refusal(cluster)?;
    let effect = "AWS refuses the load balancer's attributes, so it is not reconciled.";
    let diagnostic =
        call.diagnostic(&refusal, &format!("The service `{service}`"), effect).at(attributes.span, "logs go there");
    // The account in the object's key already keeps other accounts' load balancers out.
    Some(call.admitted(diagnostic, &refusal, &[]))
}

/// In older regions, an account of AWS's own writes the logs as well.
fn names_another_account(bucket: &Resource, cluster: &ClusterContext<'_>) -> bool {
    let names_one = |statement: &Statement| {
        let is_own = |account: &str| {
            account == symbol::account()
                || cluster.stated.account.as_deref() == Some(account)
                || statement.resources.iter().any(|resource| resource.contains(&format!("AWSLogs/{account}/")))
        };
        let mut principals = statement.principals.iter().filter(|principal| principal.kind == "AWS");
        principals.any(|it| !is_own(Arn::parse(&it.name).map_or(it.name.as_str(), |arn| arn.account)))
    };
    let statements = bucket.policy.iter().flat_map(|policy| &policy.compiled.statements);
    statements.filter(|it| it.allows && it.matches_action(PUT) != Truth::False).any(names_one)
}
