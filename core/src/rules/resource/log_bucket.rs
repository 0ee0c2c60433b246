//! Elastic Load Balancing writes a test file to a log bucket, and refuses the setting if it cannot.

use rolefit_iam::{Arn, Policies, Principal};
use rolefit_model::{Object, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, symbol};

use super::call::{Call, allowing_all, bound, request};
use super::policy::{RULE, title};
use crate::diagnostic::Diagnostic;
use crate::resolve::ClusterContext;
use crate::resolve::credentials::hop::bindings;
use crate::resolve::resources::{ResourceSide, declared_key, is_aws_key};
use crate::rules::wording::capitalised;

const PUT: &str = "s3:PutObject";
const FOR_APPLICATION: &str = "logdelivery.elasticloadbalancing.amazonaws.com";
const FOR_NETWORK: &str = "delivery.logs.amazonaws.com";
const OF_SERVICE: &str = "service.beta.kubernetes.io/aws-load-balancer-";
const EFFECT: &str = "AWS refuses the load balancer's attributes, so it is not reconciled.";
/// In the older regions, an account of AWS's own may write in the service's place.
const ACCOUNTS: &str = include_str!("../../../data/log-delivery-accounts.txt");

/// Where a load balancer writes one kind of log.
struct Log<'l> {
    service: &'static str,
    bucket: &'l str,
    prefix: &'l str,
    place: Span,
}

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let of_object = |object| logs(object).iter().find_map(|log| refused(cluster, log));
    cluster.inventory.objects.iter().filter_map(of_object).collect()
}

fn logs(object: &Object) -> Vec<Log<'_>> {
    let annotation = |key: &str| object.value.at(&["metadata", "annotations", key]);
    let of_service = |key: &str| annotation(&format!("{OF_SERVICE}{key}"));
    let (service, mut attributes) = match object.kind() {
        "Ingress" => (FOR_APPLICATION, pairs(annotation("alb.ingress.kubernetes.io/load-balancer-attributes"))),
        "IngressClassParams" => {
            let listed = object.value.items_at(&["spec", "loadBalancerAttributes"]).iter();
            (FOR_APPLICATION, listed.map(|it| (it.str_at(&["key"]), it.str_at(&["value"]), it.span)).collect())
        }
        "Service" => (FOR_NETWORK, pairs(of_service("attributes"))),
        _ => return Vec::new(),
    };
    // A Classic Load Balancer takes the older annotations too.
    if of_service("type").is_some() || object.value.at(&["spec", "loadBalancerClass"]).is_some() {
        let older = [
            ("access_logs.s3.enabled", "enabled"),
            ("access_logs.s3.bucket", "s3-bucket-name"),
            ("access_logs.s3.prefix", "s3-bucket-prefix"),
        ];
        attributes.extend(
            older.iter().filter_map(|(key, name)| {
                of_service(&format!("access-log-{name}")).map(|it| (*key, it.str(), it.span))
            }),
        );
    }
    let log = |kind: &str| {
        let attribute = |name: &str| attributes.iter().find(|(key, ..)| *key == format!("{kind}.s3.{name}"));
        attribute("enabled").filter(|(_, value, _)| *value == "true")?;
        let (&(_, bucket, place), prefix) =
            (attribute("bucket")?, attribute("prefix").map_or("", |(_, value, _)| value));
        Some(Log { service, bucket, prefix, place })
    };
    ["access_logs", "connection_logs"].into_iter().filter_map(log).collect()
}

/// The `key=value` pairs of an annotation, each with the annotation's place.
fn pairs(annotation: Option<&Value>) -> Vec<(&str, &str, Span)> {
    let Some(annotation) = annotation else { return Vec::new() };
    let pairs = annotation.str().split(',').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.trim(), value.trim(), annotation.span)).collect()
}

fn refused(cluster: &ClusterContext<'_>, log: &Log<'_>) -> Option<Diagnostic> {
    let bucket = cluster.inventory.resource(kinds::BUCKET, log.bucket)?;
    let slash = if log.prefix.is_empty() { "" } else { "/" };
    let on_bucket = Call {
        context: vec![("aws:SourceAccount", symbol::account()), ("s3:x-amz-acl", "bucket-owner-full-control".into())],
        ..Call::new(cluster, Principal::Service(log.service.into()), bucket, &["s3:GetBucketAcl"])
    };
    let arn = format!("{}/{}{slash}AWSLogs/{}/*", bucket.arn(), log.prefix, symbol::account());
    let write = Call { arn, actions: &[PUT], ..on_bucket.clone() };
    let who = format!("The service `{}`", log.service);
    // The account in the object's key already keeps other accounts' load balancers out, so the fix needs no condition.
    let denied_write = write.check(&who, EFFECT, &[]);
    let diagnostic = if log.service == FOR_NETWORK {
        denied_write
            .or_else(|| on_bucket.check(&who, EFFECT, &["aws:SourceAccount"]))
            .or_else(|| network_key(&on_bucket, &who))
    } else {
        denied_write.filter(|_| !admits_regional_account(&write)).or_else(|| under_unusable_key(bucket))
    }?;
    Some(diagnostic.at(log.place, "logs go there"))
}

/// A Network Load Balancer can use a customer managed key whose policy admits the log delivery service.
fn network_key(on_bucket: &Call<'_>, who: &str) -> Option<Diagnostic> {
    let Some(reference) = on_bucket.resource.key().filter(|key| !is_aws_key(key.str())) else {
        return under_unusable_key(on_bucket.resource);
    };
    let key = declared_key(on_bucket.cluster.inventory, reference)?;
    let call = Call { resource: key, arn: key.arn().into(), actions: &["kms:GenerateDataKey"], ..on_bucket.clone() };
    call.check(who, EFFECT, &["aws:SourceAccount"])
}

/// An Application Load Balancer takes no KMS key at all, and a Network Load Balancer none that AWS manages.
fn under_unusable_key(bucket: &Resource) -> Option<Diagnostic> {
    let algorithm = bucket.properties.get("SSEAlgorithm").filter(|it| it.str().starts_with("aws:kms"))?;
    let message = format!(
        "{} is encrypted with a KMS key that this load balancer cannot use. {EFFECT}",
        capitalised(&title(bucket))
    );
    Some(
        RULE.failure(message)
            .at(algorithm.span.or(bucket.declaration.span), "")
            .help("Encrypt the bucket with SSE-S3, which is `AES256`."),
    )
}

/// Whether the bucket's policy lets the account of Elastic Load Balancing in the cluster's region write.
fn admits_regional_account(write: &Call<'_>) -> bool {
    let cluster = write.cluster;
    let side = ResourceSide::of(write.resource, cluster.inventory);
    let all = allowing_all();
    let bindings = bindings(cluster.stated);
    let request = request(cluster, PUT, &write.arn, &write.context);
    let partition = Arn::parse(&request.resource).map_or("aws", |arn| arn.partition);
    let own_account = bound(&symbol::account(), cluster);
    let is_admitted = |account: &str| {
        let mut access = side.access(Principal::Role(format!("arn:{partition}:iam::{account}:role/logs").into()));
        // Whichever account is the user's, it is not one of AWS's own.
        access.owner = Some("user".into());
        let policies = Policies {
            identity: vec![&all.compiled],
            resource: Some(access),
            bindings: &bindings,
            ..Policies::default()
        };
        let statement = policies.explain(&request).statement;
        let names_only_own = statement.is_some_and(|it| it.principals.iter().all(|it| it.name.contains(&own_account)));
        !policies.decide(&request).is_denied() && !names_only_own
    };
    let is_here = |region: &str| cluster.stated.region.as_deref().is_none_or(|own| own == region);
    let mut rows = ACCOUNTS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    rows.any(|(region, account)| is_here(region) && is_admitted(account))
}
