use std::collections::BTreeMap;

use rolefit_iam::{Arn, Context, KeyValue, OtherKeys, Request, Statement, Truth, like};
use rolefit_model::role_name;
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::Decision;

use super::{ANY_NAME, RoleContext, place_of};
use crate::diagnostic::{Diagnostic, Impact, Premise, Rule};
use crate::rules::wording::{distinct, quoted};

pub static RULE: Rule = Rule {
    name: "privilege-escalation",
    summary: "In `rolefit audit`, finds a pod's role that can write IAM policies, pass or assume any role, or read \
              every secret.",
    why: "Whoever gets into the pod gets its role, and with these grants can reach far more than the role itself \
          allows.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["s3:*", "iam:*"], "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:*", "Resource": "*" }
}"#,
    controller: "velero@1.13.2",
    limits: "A grant is reported if it holds for any name, or for the role itself. One that a prefix or a condition \
             narrows is not, but for conditions on the region or on the service that a role is passed to. Nor is one \
             that a catalogued workload must have.",
};

/// Actions that give more than themselves when they are allowed on any resource of a type.
struct Escalation {
    actions: &'static [&'static str],
    /// The ARN's resource, up to the name.
    prefix: &'static str,
    effect: &'static str,
    impact: Impact,
}

const WRITES_POLICIES: &str = "give itself any permission";

const ESCALATIONS: &[Escalation] = &[
    Escalation {
        actions: &["iam:AttachRolePolicy", "iam:PutRolePolicy", "iam:UpdateAssumeRolePolicy"],
        prefix: "role/",
        effect: WRITES_POLICIES,
        impact: Impact::Failure,
    },
    Escalation {
        actions: &["iam:CreatePolicyVersion", "iam:SetDefaultPolicyVersion"],
        prefix: "policy/",
        effect: WRITES_POLICIES,
        impact: Impact::Failure,
    },
    Escalation {
        actions: &[
            "iam:CreateAccessKey",
            "iam:CreateLoginProfile",
            "iam:UpdateLoginProfile",
            "iam:AttachUserPolicy",
            "iam:PutUserPolicy",
        ],
        prefix: "user/",
        effect: "take over any IAM user",
        impact: Impact::Failure,
    },
    Escalation {
        actions: &["iam:AttachGroupPolicy", "iam:PutGroupPolicy", "iam:AddUserToGroup"],
        prefix: "group/",
        effect: "change what any IAM user may do",
        impact: Impact::Failure,
    },
    Escalation {
        actions: &["iam:PassRole"],
        prefix: "role/",
        effect: "pass any role to a service",
        impact: Impact::Risk,
    },
    Escalation {
        actions: &["sts:AssumeRole"],
        prefix: "role/",
        effect: "assume any role that trusts its account",
        impact: Impact::Risk,
    },
    Escalation {
        actions: &["secretsmanager:GetSecretValue"],
        prefix: "secret:",
        effect: "read every secret",
        impact: Impact::Risk,
    },
    Escalation {
        actions: &["ssm:GetParameter", "ssm:GetParameters", "ssm:GetParametersByPath"],
        prefix: "parameter/",
        effect: "read every SSM parameter",
        impact: Impact::Risk,
    },
];

/// Whoever has the role chooses these, so a condition on them narrows nothing that matters here.
const CHOSEN_KEYS: &[&str] = &["aws:RequestedRegion", "iam:PassedToService"];

/// The requests for a resource of this name, in each partition, region and account that the statement names.
fn probes(statement: &Statement, action: &str, resource: &str) -> Vec<Request> {
    let service = action.split(':').next().map_or("", |service| if service == "sts" { "iam" } else { service });
    let chosen =
        statement.conditions.iter().filter(|it| CHOSEN_KEYS.iter().any(|key| key.eq_ignore_ascii_case(&it.key)));
    let keys = chosen.filter_map(|it| Some((it.key.clone(), KeyValue::One(it.values.first()?.clone())))).collect();
    let context = Context { keys, others: OtherKeys::UnknownExcept([].into()) };
    let probe = |written: &Text| {
        let field = |pick: fn(Arn<'_>) -> &str, any: &'static str| {
            Arn::parse(written)
                .map(pick)
                .filter(|field| !field.is_empty() && !field.contains('*'))
                .unwrap_or(any)
                .to_owned()
        };
        let region = if service == "iam" { String::new() } else { field(|arn| arn.region, "us-east-1") };
        let partition = field(|arn| arn.partition, "aws");
        let account = field(|arn| arn.account, "111122223333");
        let resource = format!("arn:{partition}:{service}:{region}:{account}:{resource}").into();
        Request { action: action.into(), resource, principal: None, context: context.clone() }
    };
    statement.resources.iter().map(probe).collect()
}

fn allows(role: &RoleContext<'_, '_>, statement: &Statement, action: &str, resource: &str) -> bool {
    let is_allowed = |request: &Request| {
        statement.failures(request).is_empty() && role.policies.evaluator(&[]).decide(request) == Decision::Allow
    };
    statement.matches_action(action) == Truth::True && probes(statement, action, resource).iter().any(is_allowed)
}

/// Whether a workload sends the action for names that cannot be listed. A secret that no input names may be any,
/// but such a role is a particular one.
fn needs_any(role: &RoleContext<'_, '_>, action: &str, escalation: &Escalation) -> bool {
    let is_open = |granted: &str| {
        let name = Arn::parse(granted).map_or(granted, |arn| arn.resource);
        like(name, &format!("{}{ANY_NAME}", escalation.prefix)) == Truth::True
            || (escalation.prefix != "role/" && symbol::occurs_in(name))
    };
    role.workloads.iter().any(|(_, evaluation)| {
        let mut sent = evaluation.requests.iter().filter(|it| it.is_sent() && it.need.action == action);
        sent.any(|it| escalation.impact == Impact::Failure || is_open(&evaluation.grant(it).resource))
    })
}

/// The escalations that the grant at one place allows.
#[derive(Default)]
struct Granted {
    escalations: Vec<(&'static Escalation, &'static str)>,
    premises: Vec<Premise>,
    /// The managed policy that holds the grant.
    through: Option<Text>,
}

pub fn check(role: &RoleContext<'_, '_>) -> Vec<Diagnostic> {
    let mut places: BTreeMap<Span, Granted> = BTreeMap::new();
    let own = role
        .policies
        .name
        .as_deref()
        .map(|name| format!("role{}{}", role.policies.role.map_or("/", |role| role.path()), role_name(name)));
    for (attached, statement) in role.grants() {
        for (escalation, action) in
            ESCALATIONS.iter().flat_map(|escalation| escalation.actions.iter().map(move |action| (escalation, *action)))
        {
            let own = own.as_ref().filter(|_| escalation.prefix == "role/" && escalation.impact == Impact::Failure);
            let is_allowed = allows(role, statement, action, &format!("{}{ANY_NAME}", escalation.prefix))
                || own.is_some_and(|own| allows(role, statement, action, own));
            if !is_allowed || needs_any(role, action, escalation) {
                continue;
            }
            let granted = places.entry(place_of(attached, statement)).or_default();
            granted.escalations.push((escalation, action));
            granted.through.clone_from(&attached.upstream_name);
            let gap = role.policies.condition_on(attached, Some(statement));
            granted.premises.extend(gap.map(|gap| {
                Premise::of_gap(gap, format!("The grant may not be in force: rolefit could not read {}.", gap.what))
            }));
        }
    }
    places.into_iter().map(|(place, granted)| diagnostic(role, place, granted)).collect()
}

fn diagnostic(role: &RoleContext<'_, '_>, place: Span, granted: Granted) -> Diagnostic {
    let Granted { escalations, premises, through } = granted;
    let impact = escalations.iter().map(|(escalation, _)| escalation.impact).min().unwrap_or(Impact::Risk);
    let gravest = || escalations.iter().filter(|(escalation, _)| escalation.impact == impact);
    let effects = distinct(gravest().map(|(escalation, _)| escalation.effect));
    // Whoever can give itself any permission can do the rest too.
    let effects = if effects.contains(&WRITES_POLICIES) { WRITES_POLICIES.into() } else { effects.join(" and ") };
    let through = through.map(|name| format!("`{name}`, which allows ")).unwrap_or_default();
    let actions = quoted(gravest().map(|(_, action)| *action));
    let message = format!("{} can {effects}, through {through}{actions}.", role.title());
    let help = match role.workloads.first().filter(|_| role.are_needs_known) {
        Some((who, _)) => format!("{who} does not need that. `rolefit policy` prints a policy with what it does need."),
        None => "Remove the grant, or name the resources that the workload needs. If it must have this, silence the \
             finding with the reason."
            .into(),
    };
    let boundary = role.policies.guardrails.unseen_boundary.map(|boundary| {
        Premise::unseen(format!(
            "The permissions boundary `{}` may prevent it, and is not among the inputs.",
            role_name(boundary.str())
        ))
    });
    let is_open = !role.workloads.is_empty() && !role.are_needs_known;
    let diagnostic = RULE.diagnostic(impact, message).at(place, "granted here").help(help);
    diagnostic.assuming(premises).assuming(boundary).unless_shown(
        !is_open,
        "A workload under this role may need it: the catalog does not list all of its requests.",
    )
}
