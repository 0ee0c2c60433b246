use rolefit_types::{Decision, Severity};

use crate::finding::{Finding, Rule};
use crate::rules::permission::Decided;
use crate::rules::wording::{capitalised, distinct, quoted};
use crate::target::Planned;
use rolefit_iam::{Arn, KeyValue, Request, Truth, like};
use rolefit_model::catalog::{Catalog, Controller, Need, Segment};
use rolefit_model::{Change, Grant};
use rolefit_model::{LoggedDenial, role_name};
use rolefit_syntax::text::Span;

pub static RULE: Rule = Rule {
    name: "logged-denial",
    summary: "Explains an AccessDenied from a log or from CloudTrail, and decides it again if a policy is given.",
    why: "The message names one request and no cause. If the policy at hand allows that request, the pod runs under \
          another policy, or a guardrail is in the way.",
    bad: "api error AccessDenied: User: arn:aws:sts::111122223333:assumed-role/karpenter/1 is not authorized to perform: \
          iam:ListInstanceProfiles on resource: arn:aws:iam::111122223333:instance-profile/karpenter/",
    good: r#"{"level":"INFO","message":"launched nodeclaim"}"#,
    controller: "",
    limits: "A log shows the past, and only the first request that failed. An encoded message has to be decoded first, with \
             `aws sts decode-authorization-message`.",
};

/// The actions that IAM may have refused. A message that names only the call leaves open what AWS checks as part of it.
pub fn suspects(denial: &LoggedDenial, targets: &[Decided<'_, '_>]) -> Vec<String> {
    let planned = targets.iter().flat_map(|decided| &decided.plan.requests).filter(|_| denial.is_inferred);
    let implied = planned.map(|planned| planned.need).filter(|need| need.implied_by.as_deref() == Some(&denial.action));
    let actions = std::iter::once(denial.action.as_str()).chain(implied.map(|need| need.action.as_str()));
    distinct(actions).into_iter().map(String::from).collect()
}

/// Adds the denial to the finding that explains it. Returns false if none does.
pub fn corroborate<'f>(
    denial: &LoggedDenial,
    suspects: &[String],
    findings: impl Iterator<Item = &'f mut Finding>,
) -> bool {
    let is_it = |request: &Request| {
        suspects.iter().any(|action| request.action.eq_ignore_ascii_case(action))
            && (denial.is_inferred || is_same_kind(denial, request))
    };
    let is_guardrail = guardrail(denial).is_some();
    let explains = |finding: &&mut Finding| {
        // An Allow that is missing does not explain a denial that AWS blames on a guardrail.
        let grants =
            finding.fix.iter().flat_map(|fix| &fix.changes).any(|change| matches!(change, Change::Grant { .. }));
        let is_there =
            finding.labels.iter().any(|label| label.span.contains(denial.span) || denial.span.contains(label.span));
        // No policy of the user's binds a role of AWS's own, so there a fault in the wiring is the cause.
        let is_wiring = is_aws_own(denial) && finding.requests.is_empty() && finding.labels.len() > 1;
        finding.is_alarm()
            && (is_there
                || is_wiring
                || (!(is_guardrail && grants) && finding.requests.iter().any(|request| is_it(request))))
    };
    let Some(finding) = findings.into_iter().find(explains) else { return false };
    if finding.labels.iter().all(|label| label.span.input != denial.span.input) {
        *finding = finding.clone().at(denial.span, "the denial in the log");
    }
    true
}

/// For a denial that no other finding explains.
pub fn finding(denial: &LoggedDenial, targets: &[Decided<'_, '_>], catalog: &Catalog) -> Finding {
    let on = denial.resource.as_ref().map(|resource| format!(" on `{resource}`")).unwrap_or_default();
    let caller = denial.principal.as_deref().map(role_name);
    let denied = format!(
        "{} was denied `{}`{on}",
        caller.map_or("The caller".into(), |name| format!("`{name}`")),
        denial.action
    );
    let resource = denial.resource.clone().unwrap_or("*".into());
    let request = Request { action: denial.action.clone(), resource, ..Request::default() };
    let sender = targets.iter().find_map(|decided| Some((decided, sent_like(denial, decided)?)));
    let (senders, need) = match sender {
        Some((decided, planned)) => (format!("{} sends it.", capitalised(&decided.who)), Some(planned.need.clone())),
        None => senders(denial, catalog),
    };
    let breaks = need.as_ref().map_or("", |need| &need.denied);
    let severity = need.as_ref().map_or(Severity::Error, |need| need.severity.min(Severity::Warning));
    let is_callers = |decided: &&Decided<'_, '_>| {
        targets.len() == 1 || decided.plan.policies.name.as_deref().map(role_name) == caller
    };
    let judged = sender.map(|(decided, _)| decided).or(targets.iter().find(is_callers));
    let judged = judged.filter(|decided| decided.plan.policies.are_seen());
    let is_redacted = request.resource.has_symbol();
    let allows = |decision: Decision| decision == Decision::Allow || (is_redacted && !decision.is_denied());
    let is_allowed = |decided: &&Decided<'_, '_>| match sender {
        Some((_, planned)) => allows(decided.plan.explain_as(planned, &as_logged(denial, planned)).decision),
        None => allows(decided.plan.policies.evaluator(&[]).decide(&request)),
    };

    let finding = if let Some(guardrail) = guardrail(denial) {
        let help = "Adding an Allow to the role does nothing: ask that policy's owner to let the request through. \
                    Give that policy too, to see the statement at fault.";
        RULE.finding(severity, format!("{denied} by {guardrail}. {senders} {breaks}")).help(help)
    } else if denial.action.starts_with("sts:") && need.is_none() {
        RULE.error(format!("{denied}, so it gets no credentials for that role.")).help(
            "The role's trust policy has to allow it, and for a role in another account the caller's own policy too. \
             Add the output of `aws iam get-role` for that role, and the service account, to see which part fails.",
        )
    } else if is_aws_own(denial) {
        RULE.error(format!("{denied}. That role is AWS's own, and takes no policy of yours."))
            .help("Look for the cause in the resource's own policy, such as a KMS key's, or in the name or path of the role that it acts on.")
    } else if let Some(decided) = judged.filter(is_allowed) {
        let statements = decided.plan.policies.identity.iter().flat_map(|held| &held.document.compiled.statements);
        let grants = statements.filter(|it| it.allows && it.matches_action(&denial.action) == Truth::True);
        // The catalog's resource has the tags that the controller gives it, and one that it did not make may not.
        let tag = grants.flat_map(|it| &it.conditions).find(|test| test.key.contains("ResourceTag/"));
        let doubt = if let Some(tag) = tag {
            &format!("Either the resource fails its test of `{}`, or it", tag.key)
        } else if is_redacted {
            "Either the part that is left out differs, or it"
        } else if denial.is_inferred {
            "The message names only the call, so IAM may have refused a part of it, or this"
        } else {
            "It"
        };
        let allows = if is_redacted { "may allow" } else { "allows" };
        RULE.warning(format!(
            "{denied}, but the policy given here {allows} that. {doubt} is not the one that was in force."
        ))
        .help(other_policy(denial, decided))
    } else {
        let scoped = sender.map(|(decided, planned)| decided.plan.grant(planned));
        let covers =
            |grant: &Grant| denial.resource.as_ref().is_none_or(|logged| like(&grant.resource, logged) == Truth::True);
        let scoped = scoped.filter(|grant| covers(grant) && !grant.resource.has_symbol());
        let grant = scoped.unwrap_or_else(|| Grant {
            request: request.clone(),
            resource: grantable(&request.resource, need.as_ref()).into(),
            ..Grant::default()
        });
        let help = format!(
            "Allow `{}` on `{}`.{} Check the role's whole policy too: a log shows only the first request that fails.",
            denial.action,
            grant.resource,
            also_checked(denial, catalog),
        );
        let own =
            judged.iter().flat_map(|decided| &decided.plan.policies.identity).filter(|held| held.aws_name.is_none());
        let policies = own.map(|held| held.document.clone()).collect();
        let change = Change::Grant { role: denial.principal.clone(), policies, grants: vec![grant] };
        let finding = RULE.finding(severity, format!("{denied}. {senders} {breaks}")).help(help);
        finding.fix(format!("Allow `{}`", denial.action), vec![change])
    };
    Finding { requests: vec![request.into()], ..finding.at(denial.span, "") }
}

/// For a refusal whose message names no call.
pub fn unnamed(place: Span) -> Finding {
    RULE.warning("AWS refused a request, and the message does not say which.").at(place, "").help(
        "Give the controller's policy and release, the request's CloudTrail event, or the output of \
         `aws sts decode-authorization-message` for an encoded message.",
    )
}

fn also_checked(denial: &LoggedDenial, catalog: &Catalog) -> String {
    let controllers = if denial.is_inferred { catalog.all() } else { Vec::new() };
    let needs = controllers.iter().flat_map(|controller| &controller.facts().needs);
    let implied =
        needs.filter(|need| need.implied_by.as_deref() == Some(&denial.action) && denial.action != *need.action);
    match quoted(implied.map(|need| need.action.as_str())) {
        none if none.is_empty() => none,
        actions => format!(" The message names only the call, for which AWS may also check {actions}."),
    }
}

fn is_aws_own(denial: &LoggedDenial) -> bool {
    denial.principal.as_deref().is_some_and(|principal| role_name(principal).starts_with("AWSServiceRoleFor"))
}

/// What AWS blames, where more permissions on the role would not help.
fn guardrail(denial: &LoggedDenial) -> Option<String> {
    let blamed = denial.blamed.as_deref().filter(|blamed| denial.is_explicit || !blamed.starts_with("identity"));
    match (blamed, denial.is_explicit) {
        (Some(blamed), true) => Some(format!("a Deny in its {blamed}")),
        (Some(blamed), false) => Some(format!("its {blamed}")),
        (None, is_explicit) => is_explicit.then(|| "an explicit Deny".into()),
    }
}

fn kind_of(resource: &str) -> Option<&str> {
    Arn::parse(resource)?.resource.split_once(['/', ':']).map(|(kind, _)| kind)
}

fn is_same_kind(denial: &LoggedDenial, request: &Request) -> bool {
    let logged = denial.resource.as_deref().and_then(kind_of).filter(|_| !denial.action.starts_with("s3:"));
    logged.zip(kind_of(&request.resource)).is_none_or(|(logged, sent)| logged == sent || logged == "*")
}

fn sent_like<'d, 'a>(denial: &LoggedDenial, decided: &Decided<'d, 'a>) -> Option<&'d Planned<'a>> {
    let alike = decided.plan.requests.iter().filter(|planned| planned.need.action.eq_ignore_ascii_case(&denial.action));
    alike.min_by_key(|planned| (!is_same_kind(denial, &planned.request), !planned.is_sent()))
}

/// The catalog's request, with all that the log shows of the real one.
fn as_logged(denial: &LoggedDenial, planned: &Planned<'_>) -> Request {
    let mut request = Request::clone(&planned.request);
    if let Some(resource) =
        denial.resource.as_ref().filter(|resource| resource.starts_with("arn:") && request.resource != "*")
    {
        request.resource = resource.clone();
    }
    for (key, values) in &denial.context {
        request.context.keys.retain(|(known, _)| !known.eq_ignore_ascii_case(key));
        let value = match &values[..] {
            [only] if !key.eq_ignore_ascii_case("aws:TagKeys") => KeyValue::One(only.clone()),
            _ => KeyValue::Many(values.clone()),
        };
        request.context.keys.push((key.clone(), value));
    }
    request
}

fn other_policy(denial: &LoggedDenial, decided: &Decided<'_, '_>) -> String {
    let (logged, checked) =
        (denial.principal.as_deref().map(role_name), decided.plan.policies.name.as_deref().map(role_name));
    match (logged, checked) {
        (Some(logged), Some(checked))
            if logged != checked
                && !rolefit_syntax::text::symbol::occurs_in(checked)
                && !checked.starts_with("eksctl-") =>
        {
            format!("The pod ran as `{logged}`, not as `{checked}`. Check its service account, and restart it.")
        }
        (Some(logged), _) if logged.starts_with("eksctl-") => format!(
            "An older eksctl may have made that role, with less than rolefit assumes. Allow `{}` in a policy of your own.",
            denial.action
        ),
        _ => format!(
            "See what is attached with `aws iam list-attached-role-policies --role-name {}`, and which version is the default. \
             If this is the policy, the log is older than it, or a permissions boundary or a service control policy is in the way.",
            logged.or(checked).unwrap_or("ROLE")
        ),
    }
}

/// An ARN with `*` for an id that AWS made up, since the next request will have another.
fn grantable(resource: &str, need: Option<&Need>) -> String {
    let before_sample = |pair: &[Segment]| match pair {
        [Segment::Literal(literal), Segment::Sample(_)] if literal.len() > 2 => {
            Some(resource.find(literal.as_str())? + literal.len())
        }
        _ => None,
    };
    if let Some(end) = need.and_then(|need| need.resource.0.windows(2).find_map(before_sample)) {
        return format!("{}*", resource.split_at(end).0);
    }
    let is_id = |id: &str| id.is_empty() || (id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let (kind, name) = resource.rsplit_once('/').unwrap_or_default();
    match (name.rsplit_once('_'), name.rsplit('-').next()) {
        (Some((prefix, id)), _) if is_id(id) => format!("{kind}/{prefix}_*"),
        (_, Some(id)) if is_id(id) && !kind.is_empty() => format!("{kind}/*"),
        _ => resource.to_owned(),
    }
}

/// A sentence on who sends the action, and the need of the likeliest sender.
fn senders(denial: &LoggedDenial, catalog: &Catalog) -> (String, Option<Need>) {
    let controllers = catalog.all();
    let is_it = |need: &&Need| need.action.eq_ignore_ascii_case(&denial.action);
    let mut sending: Vec<&Controller> = controllers
        .iter()
        .map(|known| &**known)
        .filter(|known| known.facts().needs.iter().any(|need| is_it(&need)))
        .collect();
    let principal = denial.principal.as_deref().unwrap_or_default().to_ascii_lowercase();
    let is_named = |controller: &&Controller| {
        principal.contains(controller.id.trim_start_matches("aws-").trim_end_matches("-driver"))
    };
    if sending.iter().any(is_named) {
        sending.retain(is_named);
    }
    let phrase = |controller: &&Controller| {
        let needs: Vec<_> = controller.facts().needs.iter().filter(is_it).collect();
        let mut sent = controller
            .releases
            .iter()
            .filter(|release| needs.iter().any(|need| need.gate.releases.contains(**release)));
        let (first, last) = (sent.next(), sent.next_back());
        match (first, last.or(first)) {
            (Some(first), Some(last)) if Some(last) != controller.releases.last() => {
                format!("{} {first} to {last}", controller.name)
            }
            (Some(first), _) if Some(first) != controller.releases.first() => {
                format!("{} from {first}", controller.name)
            }
            _ => controller.name.clone(),
        }
    };
    match sending[..] {
        [] => ("No controller in the catalog sends it.".into(), None),
        _ => {
            let names: Vec<_> = sending.iter().map(phrase).collect();
            let need = sending[0].facts().needs.iter().find(is_it).filter(|_| sending.len() == 1);
            (format!("It is sent by {}.", names.join(", ")), need.cloned())
        }
    }
}
