use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::resolve::credentials::logged;
use crate::resolve::{RolePolicies, likeness};
use rolefit_syntax::text::shell_word;
use rolefit_types::Decision;

use crate::diagnostic::{Basis, Diagnostic, Impact, Rule};
use crate::evaluate::EvaluatedRequest;
use crate::rules::permission::TargetContext;
use crate::rules::wording::{capitalised, distinct, quoted};
use rolefit_iam::{Arn, KeyValue, Request, Truth, like};
use rolefit_model::catalog::{Catalog, Controller, Need, Segment};
use rolefit_model::{Change, Grant};
use rolefit_model::{Inventory, LoggedDenial, role_name};
use rolefit_syntax::text::{Span, symbol};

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
pub fn suspects(denial: &LoggedDenial, targets: &[TargetContext<'_, '_>]) -> Vec<String> {
    let evaluated = targets.iter().flat_map(|decided| &decided.evaluation.requests).filter(|_| denial.is_inferred);
    let implied =
        evaluated.map(|evaluated| evaluated.need).filter(|need| need.implied_by.as_deref() == Some(&denial.action));
    let actions = std::iter::once(denial.action.as_str()).chain(implied.map(|need| need.action.as_str()));
    distinct(actions).into_iter().map(String::from).collect()
}

/// Adds the denial to the finding that explains it. Returns false if none does.
pub fn corroborate<'f>(
    denial: &LoggedDenial,
    suspects: &[String],
    diagnostics: impl Iterator<Item = &'f mut Diagnostic>,
) -> bool {
    let is_it = |request: &Request| {
        suspects.iter().any(|action| request.action.eq_ignore_ascii_case(action))
            && (denial.is_inferred || is_same_kind(denial, request))
    };
    let is_guardrail = guardrail(denial).is_some();
    let explains = |diagnostic: &&mut Diagnostic| {
        // An Allow that is missing does not explain a denial that AWS blames on a guardrail.
        let grants =
            diagnostic.fix.iter().flat_map(|fix| &fix.changes).any(|change| matches!(change, Change::Grant { .. }));
        let is_there =
            diagnostic.labels.iter().any(|label| label.span.contains(denial.span) || denial.span.contains(label.span));
        // No policy of the user's binds a role of AWS's own, so there a fault in the wiring is the cause.
        let is_wiring = is_aws_own(denial) && diagnostic.requests.is_empty() && diagnostic.labels.len() > 1;
        diagnostic.is_fault()
            && (is_there
                || is_wiring
                || (!(is_guardrail && grants) && diagnostic.requests.iter().any(|request| is_it(request))))
    };
    let Some(diagnostic) = diagnostics.into_iter().find(explains) else { return false };
    if diagnostic.requests.iter().any(|request| is_it(request)) && !denial.is_inferred {
        // The log shows that it is sent, and that nothing unread allows it.
        diagnostic.premises.retain(|premise| premise.basis == Basis::GuessedLink);
    } else if diagnostic.requests.is_empty() && logged::is_by_node(denial) {
        diagnostic.requests.push(request_of(denial).into());
    }
    if diagnostic.labels.iter().all(|label| label.span.input != denial.span.input) {
        *diagnostic = diagnostic.clone().at(denial.span, "the denial in the log");
    }
    true
}

fn request_of(denial: &LoggedDenial) -> Request {
    let resource = denial.resource.clone().unwrap_or("*".into());
    Request { action: denial.action.clone(), resource, ..Request::default() }
}

/// For a denial that no other finding explains.
pub fn diagnostic(
    denial: &LoggedDenial,
    targets: &[TargetContext<'_, '_>],
    inventory: &Inventory,
    catalog: &Catalog,
) -> Diagnostic {
    let on = denial.resource.as_ref().map(|resource| format!(" on `{resource}`")).unwrap_or_default();
    let caller = denial.principal.as_deref().map(role_name);
    let denied = format!(
        "{} was denied `{}`{on}",
        caller.map_or("The caller".into(), |name| format!("`{name}`")),
        denial.action
    );
    let request = request_of(denial);
    // A caller that the inputs declare is judged by its own policies, whoever else sends such a request.
    let own = denial.principal.as_ref().map(|principal| RolePolicies::declared(inventory, principal));
    let own = own.filter(|own| own.role.is_some() && own.are_seen());
    let is_callers =
        |decided: &&TargetContext<'_, '_>| logged::may_be_by(denial, decided.evaluation.policies.name.as_deref());
    let is_named = |decided: &&TargetContext<'_, '_>| own.is_none() && decided.installation.is_stated;
    let possible = targets.iter().filter(is_callers).chain(targets.iter().filter(is_named));
    let sender = possible.clone().find_map(|decided| Some((decided, sent_like(denial, decided)?)));
    let (senders, need) = match sender {
        Some((decided, evaluated)) => {
            (format!("{} sends it.", capitalised(&decided.who)), Some(evaluated.need.clone()))
        }
        None => senders(denial, catalog),
    };
    let breaks = need.as_ref().map_or("", |need| &need.denied);
    let impact = need.as_ref().map_or(Impact::Failure, |need| {
        Impact::of_need(&Need { is_unverified: false, ..need.clone() }).min(Impact::Risk)
    });
    let judged = sender.map(|(decided, _)| decided).or(possible.clone().next());
    let judged = judged.filter(|decided| decided.evaluation.policies.are_seen());
    let is_redacted = request.resource.has_symbol();
    let allows = |decision: Decision| decision == Decision::Allow || (is_redacted && !decision.is_denied());
    let is_allowed = |decided: &&TargetContext<'_, '_>| match sender {
        Some((_, evaluated)) => {
            allows(decided.evaluation.explain_as(evaluated, &as_logged(denial, evaluated)).decision)
        }
        None => allows(decided.evaluation.policies.evaluator(&[]).decide(&request)),
    };

    let diagnostic = if let Some(guardrail) = guardrail(denial) {
        let help = "Adding an Allow to the role does nothing: ask that policy's owner to let the request through. \
                    Give that policy too, to see the statement at fault.";
        RULE.diagnostic(impact, format!("{denied} by {guardrail}. {senders} {breaks}")).help(help)
    } else if denial.action == "sts:AssumeRoleWithWebIdentity" {
        RULE.failure(format!("{denied}, so it gets no credentials for that role.")).help(
            "Most often the trust policy names another namespace, service account or OIDC provider, or the annotation's ARN names \
             no role. To see which, run `rolefit collect --pod NAMESPACE/NAME --out FOLDER`, or add the service account and the \
             output of `aws iam get-role`.",
        )
    } else if denial.action.starts_with("sts:") && need.is_none() {
        RULE.failure(format!("{denied}, so it gets no credentials for that role.")).help(
            "The role's trust policy has to allow it, and for a role in another account the caller's own policy too. \
             Add the output of `aws iam get-role` for that role, and the service account, to see which part fails.",
        )
    } else if is_aws_own(denial) {
        RULE.failure(format!("{denied}. That role is AWS's own, and takes no policy of yours."))
            .help("Look for the cause in the resource's own policy, such as a KMS key's, or in the name or path of the role that it acts on.")
    } else if logged::is_by_node(denial) && !sender.is_some_and(|(it, _)| it.is_of_node && !it.borrows_node_role()) {
        RULE.diagnostic(
            impact,
            format!("{denied}. The session is an instance's, so the caller had the node's role. {senders} {breaks}"),
        )
        .help(
            "If a pod sent it, give that pod a role of its own, by IRSA or Pod Identity, and restart it. \
             What the node role is allowed, every pod on the node is.",
        )
    } else if judged.is_none() && own.as_ref().is_some_and(|own| allows(own.evaluator(&[]).decide(&request))) {
        RULE.risk(format!("{denied}, but that role's policies in the inputs allow it."))
            .help("The log may be older than they are. If not, a guardrail or the resource's own policy is in the way.")
    } else if let Some(decided) = judged.filter(is_allowed) {
        let statements =
            decided.evaluation.policies.identity.iter().flat_map(|attached| &attached.document.compiled.statements);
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
        RULE.risk(format!(
            "{denied}, but the policy given here {allows} that. {doubt} is not the one that was in force."
        ))
        .help(other_policy(denial, decided))
    } else {
        let scoped = sender.map(|(decided, evaluated)| decided.evaluation.grant(evaluated));
        let covers =
            |grant: &Grant| denial.resource.as_ref().is_none_or(|logged| like(&grant.resource, logged) == Truth::True);
        let scoped = scoped.filter(|grant| covers(grant) && !grant.resource.has_symbol());
        let grant = scoped.unwrap_or_else(|| Grant {
            request: request.clone(),
            resource: grantable(&request.resource, need.as_ref()).into(),
            ..Grant::default()
        });
        let help = format!(
            "Allow `{}` on `{}`.{} Check the role's whole policy too: a log shows only the first request that fails.{}",
            denial.action,
            grant.resource,
            also_checked(denial, catalog),
            if senders.is_empty() && targets.is_empty() { as_application(denial, inventory) } else { String::new() },
        );
        let callers = judged.filter(is_callers).map(|decided| &decided.evaluation.policies).or(own.as_ref());
        let own = callers.iter().flat_map(|policies| &policies.identity).filter(|attached| attached.aws_name.is_none());
        let policies = own.map(|attached| attached.document.clone()).collect();
        let change = Change::Grant { role: denial.principal.clone(), policies, grants: vec![grant] };
        let diagnostic = RULE.diagnostic(impact, format!("{denied}. {senders} {breaks}")).help(help);
        diagnostic.fix(format!("Allow `{}`", denial.action), vec![change])
    };
    let message = diagnostic.message.split_whitespace().collect::<Vec<_>>().join(" ");
    Diagnostic {
        message,
        requests: vec![request.into()],
        ..diagnostic.about(denial.action.as_str()).at(denial.span, "")
    }
}

/// At a caller's first denial, a sentence with the config's entry for all that the logs show it was denied.
fn as_application(denial: &LoggedDenial, inventory: &Inventory) -> String {
    let caller = denial.principal.as_deref().map(role_name);
    let is_callers = |it: &&LoggedDenial| it.principal.as_deref().map(role_name) == caller;
    let its = || inventory.denials.iter().filter(is_callers).filter(|it| guardrail(it).is_none());
    if caller.is_none() || its().next().is_none_or(|first| first.span != denial.span) {
        return String::new();
    }
    let mut needs: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for denial in its() {
        let resource = denial.resource.as_deref().filter(|it| it.starts_with("arn:") && !symbol::occurs_in(it));
        needs.entry(grantable(resource.unwrap_or("*"), None)).or_default().insert(&denial.action);
    }
    let needs = needs.iter().map(|(resource, actions)| json!({ "actions": actions, "resources": [resource] }));
    let needs = needs.collect::<serde_json::Value>();
    format!(
        " If it is an application of yours, add `{{\"serviceAccount\":\"NAMESPACE/NAME\",\"needs\":{needs}}}` \
         to `applications` in `rolefit.json`, and it is checked from then on."
    )
}

/// For a refusal whose message names no call.
pub fn unnamed(place: Span) -> Diagnostic {
    RULE.risk("AWS refused a request, and the message does not say which.").at(place, "").help(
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

fn sent_like<'d, 'a>(denial: &LoggedDenial, decided: &TargetContext<'d, 'a>) -> Option<&'d EvaluatedRequest<'a>> {
    let alike = decided
        .evaluation
        .requests
        .iter()
        .filter(|evaluated| evaluated.need.action.eq_ignore_ascii_case(&denial.action));
    alike.min_by_key(|evaluated| (!is_same_kind(denial, &evaluated.request), !evaluated.is_sent()))
}

/// The catalog's request, with all that the log shows of the real one.
fn as_logged(denial: &LoggedDenial, evaluated: &EvaluatedRequest<'_>) -> Request {
    let mut request = Request::clone(&evaluated.request);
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

fn other_policy(denial: &LoggedDenial, decided: &TargetContext<'_, '_>) -> String {
    let (logged, checked) =
        (denial.principal.as_deref().map(role_name), decided.evaluation.policies.name.as_deref().map(role_name));
    match (logged, checked) {
        (Some(logged), Some(checked))
            if logged != checked && !symbol::occurs_in(checked) && !checked.starts_with("eksctl-") =>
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
            shell_word(logged.or(checked).unwrap_or("ROLE"))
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

/// A sentence on who sends the action, and its need. Only a controller that the caller's name suggests is named.
fn senders(denial: &LoggedDenial, catalog: &Catalog) -> (String, Option<Need>) {
    let is_it = |need: &&Need| need.action.eq_ignore_ascii_case(&denial.action);
    let controllers: Vec<_> =
        catalog.senders(&denial.action).into_iter().filter_map(|id| catalog.get(id).ok()).collect();
    let is_named = |controller: &&Controller| {
        denial.principal.as_ref().is_some_and(|principal| likeness::is_named_after(role_name(principal), controller))
    };
    let sending: Vec<&Controller> = controllers.iter().map(|known| &**known).filter(is_named).collect();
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
    let names: Vec<_> = sending.iter().map(phrase).collect();
    match sending[..] {
        [] => (String::new(), None),
        [only] => (format!("It is sent by {}.", names.concat()), only.facts().needs.iter().find(is_it).cloned()),
        _ => (format!("It is sent by {}.", names.join(", ")), None),
    }
}
