use rolefit_iam::Principal;
use rolefit_model::catalog::EventKind;
use rolefit_model::{Resource, kinds};
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Entry, Value};

use super::call::Call;
use super::policy::{self, title};
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::ClusterContext;
use crate::resolve::resources::{declared_key, is_aws_key};
use crate::rules::permission::TargetContext;
use crate::rules::spelling;
use crate::rules::wording::{capitalised, quoted};

pub static RULE: Rule = Rule {
    name: "event-rule",
    summary: "Finds events that a controller handles and that no EventBridge rule brings to its queue.",
    why: "An empty queue looks like a quiet day. The lack shows only when an instance is taken away with its pods \
          still on it.",
    bad: r#"resource "aws_sqs_queue" "events" { name = "events" }
resource "helm_release" "karpenter" {
  name    = "karpenter"
  chart   = "karpenter"
  version = "1.7.0"
  values  = [yamlencode({ settings = { clusterName = "demo", interruptionQueue = "events" } })]
}
"#,
    good: r#"resource "aws_sqs_queue" "events" { name = "events" }
resource "aws_cloudwatch_event_rule" "all" {
  name          = "all"
  event_pattern = jsonencode({ source = ["aws.ec2", "aws.health"] })
}
resource "aws_cloudwatch_event_target" "all" {
  rule     = aws_cloudwatch_event_rule.all.name
  arn      = aws_sqs_queue.events.arn
  role_arn = "arn:aws:iam::111122223333:role/events"
}
resource "helm_release" "karpenter" {
  name    = "karpenter"
  chart   = "karpenter"
  version = "1.7.0"
  values  = [yamlencode({ settings = { clusterName = "demo", interruptionQueue = "events" } })]
}
"#,
    controller: "",
    limits: "It needs the queue in the inputs, and is a warning, since a rule may be declared somewhere else. Of a \
             pattern it tests the source, the type and the names of the fields.",
};

const EVENTS: &str = "events.amazonaws.com";
/// The fields that every event has.
const ENVELOPE: [&str; 10] =
    ["version", "id", "detail-type", "source", "account", "time", "region", "resources", "detail", "$or"];

pub fn check(target: &TargetContext<'_, '_>, cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let evaluation = target.evaluation;
    let Some(events) = &target.installation.controller.facts().events else { return Vec::new() };
    let sent = evaluation.requests.iter().filter(|evaluated| evaluated.is_sent());
    let mut resources = sent.filter_map(|evaluated| evaluation.resource(&evaluated.request));
    let Some(queue) = resources.find(|it| it.kind == kinds::QUEUE && !it.is_loose) else { return Vec::new() };
    let rules: Vec<_> = cluster.inventory.resources_of(kinds::RULE).filter(|rule| may_reach(rule, queue)).collect();
    let kinds: Vec<_> = events.kinds.iter().filter(|kind| kind.releases.contains(evaluation.release)).collect();

    let mut diagnostics: Vec<_> =
        rules.iter().filter_map(|rule| misspelt(rule, &kinds).or_else(|| never_matches(rule, &kinds))).collect();
    let has_broken_rule = !diagnostics.is_empty();
    diagnostics.extend(unrouted(target, queue, &rules, &kinds).filter(|it| it.is_fault() || !has_broken_rule));
    let mut direct = rules.iter().filter(|rule| sends_without_role(rule, queue));
    diagnostics.extend(direct.find_map(|rule| refused(cluster, rule, queue)));
    diagnostics
}

/// Reports the kinds of event that none of the queue's rules matches.
fn unrouted(
    target: &TargetContext<'_, '_>,
    queue: &Resource,
    rules: &[&Resource],
    kinds: &[&EventKind],
) -> Option<Diagnostic> {
    // Another rule may pass AWS's events on to a bus of the user's.
    let may_be_bus =
        |it: &Value| it.str_at(&["Arn"]).contains(":event-bus/") || it.get("Arn").unwrap_or(it).is_unknown();
    let is_forwarded = target.installation.inventory.resources_of(kinds::RULE).flat_map(targets).any(may_be_bus);
    let is_live = |rule: &Resource| is_enabled(rule) && (is_forwarded || is_on_default_bus(rule));
    let is_routed = |kind: &EventKind| rules.iter().any(|rule| is_live(rule) && is_for(rule, kind));
    let mut missed: Vec<_> = kinds.iter().filter(|kind| !is_routed(kind)).collect();
    // If no kind at all arrives, the queue serves nothing, so the optional kinds count too.
    let is_idle = missed.len() == kinds.len();
    let lacks_required = missed.iter().any(|kind| !kind.is_optional);
    if lacks_required && !is_idle {
        missed.retain(|kind| !kind.is_optional);
    }
    let message = format!(
        "{} handles {}, which no rule in the inputs sends to {}. {}",
        capitalised(&target.who),
        quoted(missed.iter().map(|kind| kind.r#type.as_str())),
        title(queue),
        missed.first()?.missed
    );
    let impact = if lacks_required || is_idle { Impact::Risk } else { Impact::Advice };
    let help = "Add an enabled EventBridge rule for each, on the default bus, with the queue as its target.";
    Some(RULE.diagnostic(impact, message).at(queue.declaration.span, "").help(help))
}

/// Whether EventBridge sends to the queue as itself, so that the queue's policy has to admit it.
fn sends_without_role(rule: &Resource, queue: &Resource) -> bool {
    targets(rule).any(|it| queue.is_named_by(it.str_at(&["Arn"])) && it.get("RoleArn").is_none_or(Value::is_null))
}

fn targets(rule: &Resource) -> impl Iterator<Item = &Value> {
    rule.properties.items_at(&["Targets"]).iter()
}

fn may_reach(rule: &Resource, queue: &Resource) -> bool {
    targets(rule)
        .any(|target| target.get("Arn").unwrap_or(target).is_unknown() || queue.is_named_by(target.str_at(&["Arn"])))
}

fn is_enabled(rule: &Resource) -> bool {
    rule.properties.str_at(&["State"]) != "DISABLED"
}

/// AWS's services send their events only to the default bus.
fn is_on_default_bus(rule: &Resource) -> bool {
    let bus = rule.properties.str_at(&["EventBusName"]);
    symbol::occurs_in(bus) || matches!(bus.rsplit('/').next(), Some("" | "default"))
}

/// A pattern is compared letter by letter, and a type comes from one source only.
fn misspelt(rule: &Resource, kinds: &[&EventKind]) -> Option<Diagnostic> {
    let pattern = rule.properties.get("EventPattern")?;
    pattern.items_at(&["detail-type"]).iter().find_map(|written| {
        let meant = spelling::nearest(written.text()?.literal()?, &mut kinds.iter().map(|kind| kind.r#type.as_str()))?;
        let kind = kinds.iter().find(|kind| kind.r#type == meant).filter(|kind| !is_for(rule, kind))?;
        if meant != written.str() {
            let message =
                format!("No event has the type `{}`, so this rule never matches one. {}", written.str(), kind.missed);
            return Some(spelling::suggest(RULE.risk(message).at(written.span, ""), written, meant));
        }
        let message =
            format!("This rule does not admit `{}`, the source of every `{meant}`. {}", kind.source, kind.missed);
        Some(
            RULE.risk(message)
                .at(pattern.get("source")?.span, "")
                .help(format!("Add `{}` to its `source`.", kind.source)),
        )
    })
}

/// Whether its pattern may admit the event's source and type.
fn is_for(rule: &Resource, kind: &EventKind) -> bool {
    let Some(pattern) = rule.properties.get("EventPattern").filter(|it| !it.is_null()) else { return false };
    let admits = |key, value: &str| {
        let may_be = |item: &Value| item.text().and_then(|text| text.literal()).is_none_or(|text| text == value);
        pattern.get(key).is_none_or(|list| list.items().iter().any(may_be))
    };
    admits("source", &kind.source) && admits("detail-type", &kind.r#type)
}

/// Reports a pattern that tests a field which none of its kinds of event has.
fn never_matches(rule: &Resource, kinds: &[&EventKind]) -> Option<Diagnostic> {
    let pattern = rule.properties.get("EventPattern")?;
    pattern.get("detail-type")?;
    let is_lacking = |entry: &&Entry, fields: &dyn Fn(&str) -> bool| {
        !entry.key.has_symbol()
            && !fields(&entry.key)
            && entry.value.items().iter().all(|it| it.get("exists").is_none())
    };
    let lacked = |kind: &EventKind| {
        let detail = pattern.get("detail").filter(|_| !kind.detail.is_empty()).map_or(&[][..], Value::entries);
        let in_detail =
            detail.iter().find(|it| is_lacking(it, &|key| key == "$or" || kind.detail.iter().any(|own| own == key)));
        pattern.entries().iter().find(|it| is_lacking(it, &|key| ENVELOPE.contains(&key))).or(in_detail)
    };
    let meant = kinds.iter().filter(|kind| is_for(rule, kind));
    let (kind, field) =
        meant.map(|kind| Some((kind, lacked(kind)?))).collect::<Option<Vec<_>>>()?.into_iter().next()?;
    let message = format!(
        "This rule tests `{}`, a field that no `{}` has, so it never matches. {}",
        field.key, kind.r#type, kind.missed
    );
    Some(
        RULE.risk(message)
            .at(field.span().or(rule.declaration.span), "")
            .help("Remove the test, or name a field of the event."),
    )
}

/// The queue and its key have to admit EventBridge.
fn refused(cluster: &ClusterContext<'_>, rule: &Resource, queue: &Resource) -> Option<Diagnostic> {
    let who = format!("EventBridge, which is `{EVENTS}` in every partition,");
    let effect = "No event reaches the queue.";
    let call = Call {
        context: vec![("aws:SourceArn", rule.arn().to_owned()), ("aws:SourceAccount", symbol::account())],
        ..Call::new(cluster, Principal::Service(EVENTS.into()), queue, &["sqs:SendMessage"])
    };

    if let Some(diagnostic) = call.check(&who, effect, &["aws:SourceAccount"]) {
        return Some(diagnostic);
    }
    let reference = queue.key()?;
    if is_aws_key(reference.str()) {
        let message = format!("{who} cannot use the AWS managed key that encrypts {}. {effect}", title(queue));
        let diagnostic = policy::RULE.failure(message).at(reference.span, "");
        return Some(
            diagnostic.help("Use SQS's own encryption, or a customer managed key whose policy admits EventBridge."),
        );
    }
    let key = declared_key(cluster.inventory, reference)?;
    let call = Call { resource: key, arn: key.arn().into(), actions: &["kms:GenerateDataKey", "kms:Decrypt"], ..call };
    Some(call.check(&who, effect, &["aws:SourceAccount"])?.at(reference.span, "this key encrypts the queue"))
}
