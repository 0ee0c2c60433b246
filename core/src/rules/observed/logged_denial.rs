use rolefit_iam::{Request, Truth};
use rolefit_model::catalog::{Catalog, Need};
use rolefit_model::{Change, Inventory, LoggedDenial, role_name};
use rolefit_syntax::text::{Label, Span, Text, shell_word, symbol};
use rolefit_types::Decision;

use super::logged_grant;
use super::logged_request::{as_logged, is_same_kind, request_of, senders, sent_like};
use crate::diagnostic::{Basis, Diagnostic, Impact, Rule};
use crate::evaluate::EvaluatedRequest;
use crate::resolve::RolePolicies;
use crate::resolve::credentials::logged;
use crate::rules::editable_policies;
use crate::rules::permission::TargetContext;
use crate::rules::wording::{capitalised, open_arn, quoted};

pub static RULE: Rule = Rule {
    name: "logged-denial",
    summary: "Explains an AccessDenied from a log or from CloudTrail, and decides it again if a policy is given.",
    why: "The message names one request and no cause. If the role's policies deny that request, it is an error. If \
          they allow it, it is a note: they were fixed since, or others are in force.",
    bad: "api error AccessDenied: User: arn:aws:sts::111122223333:assumed-role/karpenter/1 is not authorized to \
          perform: iam:ListInstanceProfiles on resource: arn:aws:iam::111122223333:instance-profile/karpenter/",
    good: r#"{
  "level": "INFO",
  "message": "launched nodeclaim"
}"#,
    controller: "",
    limits: "A log shows the past, and only the first request that failed. An encoded message has to be decoded \
             first, with `aws sts decode-authorization-message`.",
};

/// Adds the denial to the finding that explains it. Returns false if none does, or if that one rests on a guess.
pub fn corroborate<'f>(
    denial: &LoggedDenial,
    suspects: &[String],
    diagnostics: impl Iterator<Item = &'f mut Diagnostic>,
) -> bool {
    let is_suspect = |request: &Request| {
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
        let is_wiring = is_service_linked(denial) && diagnostic.requests.is_empty() && diagnostic.labels.len() > 1;
        let has_request = !(is_guardrail && grants) && diagnostic.requests.iter().any(|request| is_suspect(request));
        diagnostic.is_fault() && (is_there || is_wiring || has_request)
    };
    let Some(diagnostic) = diagnostics.into_iter().find(explains) else { return false };
    let is_denied = diagnostic.requests.iter().any(|request| is_suspect(request));
    if is_denied {
        // The log shows that it is sent and that it fails. Where it names the action, nothing unread allows it either.
        let is_named = diagnostic.requests.iter().any(|request| request.action.eq_ignore_ascii_case(&denial.action));
        diagnostic.premises.retain(|it| it.basis == Basis::GuessedLink || (it.basis == Basis::Gap && !is_named));
        diagnostic.impact = Impact::Failure;
    } else if diagnostic.requests.is_empty() && logged::is_by_node(denial) {
        diagnostic.requests.push(request_of(denial).into());
    }
    if diagnostic.labels.iter().all(|label| label.span.input != denial.span.input) {
        Label::add(&mut diagnostic.labels, denial.span, "the denial in the log");
    }
    !is_denied || diagnostic.premises.iter().all(|premise| premise.basis != Basis::GuessedLink)
}

/// A logged denial, with what the inputs show of its caller.
struct LoggedCall<'c, 'a> {
    denial: &'c LoggedDenial,
    /// "`role` was denied `action` on `resource`"
    denied: String,
    /// The target that may have sent it, and its request in the catalog.
    sender: Option<(&'c TargetContext<'c, 'a>, &'c EvaluatedRequest<'a>)>,
    /// The target whose policies decide it again.
    target: Option<&'c TargetContext<'c, 'a>>,
    /// The policies of the role that it names, where the inputs declare that role.
    declared: Option<RolePolicies<'c>>,
    /// A sentence on who sends the request. Empty if that is not known.
    senders: String,
    need: Option<Need>,
}

/// Reports a denial that no other finding explains.
pub fn diagnostic<'c>(
    denial: &'c LoggedDenial,
    targets: &'c [TargetContext<'c, '_>],
    inventory: &'c Inventory,
    catalog: &Catalog,
) -> Diagnostic {
    let call = LoggedCall::new(denial, targets, inventory, catalog);
    let diagnostic = call.outside_the_role().or_else(|| call.allowed_now()).unwrap_or_else(|| {
        let mut further = also_checked(denial, catalog);
        if call.senders.is_empty() && targets.is_empty() {
            further += &application_advice(denial, inventory);
        }
        call.still_denied(&further)
    });
    let message = diagnostic.message.split_whitespace().collect::<Vec<_>>().join(" ");
    let diagnostic = diagnostic.about(denial.action.as_str()).at(denial.span, "");
    Diagnostic { message, requests: vec![request_of(denial).into()], ..diagnostic }
}

fn may_be_by(denial: &LoggedDenial, target: &TargetContext<'_, '_>) -> bool {
    logged::may_be_by(denial, target.evaluation.policies.name.as_deref())
}

impl<'c, 'a> LoggedCall<'c, 'a> {
    fn new(
        denial: &'c LoggedDenial,
        targets: &'c [TargetContext<'c, 'a>],
        inventory: &'c Inventory,
        catalog: &Catalog,
    ) -> Self {
        let on = denial.resource.as_ref().map(|resource| format!(" on `{resource}`")).unwrap_or_default();
        let caller = denial.principal.as_deref().map_or("The caller".into(), |it| format!("`{}`", role_name(it)));
        // A caller that the inputs declare is judged by its own policies, whoever else sends such a request.
        let declared = denial.principal.as_ref().map(|principal| RolePolicies::declared(inventory, principal));
        let declared = declared.filter(|own| own.role.is_some() && own.are_seen());
        let named = targets.iter().filter(|target| declared.is_none() && target.installation.is_stated);
        let mut possible = targets.iter().filter(|target| may_be_by(denial, target)).chain(named);
        let sender = possible.clone().find_map(|target| Some((target, sent_like(denial, target)?)));
        let target = sender.map(|(target, _)| target).or(possible.next());
        let (senders, need) = sender.map_or_else(
            || senders(denial, catalog),
            |(target, sent)| (format!("{} sends it.", capitalised(&target.who)), Some(sent.need.clone())),
        );
        let target = target.filter(|target| target.evaluation.policies.are_seen());
        Self {
            denial,
            denied: format!("{caller} was denied `{}`{on}", denial.action),
            sender,
            target,
            declared,
            senders,
            need,
        }
    }

    /// The policies of the caller, where the inputs have them.
    fn policies(&self) -> Option<&RolePolicies<'_>> {
        let target = self.target.filter(|target| may_be_by(self.denial, target));
        target.map(|target| &target.evaluation.policies).or(self.declared.as_ref())
    }

    /// The decision on the logged request, and the tag of its resource that the deciding statement tests.
    fn replay(&self) -> Option<(Decision, Option<Text>)> {
        let request = request_of(self.denial);
        let Some((target, (_, sent))) = self.target.zip(self.sender) else {
            let policies = self.target.map(|target| &target.evaluation.policies).or(self.declared.as_ref())?;
            return Some((policies.evaluator(&[]).decide(&request), None));
        };
        let decision = target.evaluation.explain_as(sent, &as_logged(self.denial, sent)).decision;
        // The catalog's resource has the tags that the controller gives it, and one that it did not make may not.
        let is_logged = |key: &Text| self.denial.context.iter().any(|(logged, _)| logged.eq_ignore_ascii_case(key));
        let mut untagged = as_logged(self.denial, sent);
        untagged.context.keys.retain(|(key, _)| !key.contains("ResourceTag/") || is_logged(key));
        let needs_tag = target.evaluation.explain_as(sent, &untagged).decision != Decision::Allow;
        let statements = target.evaluation.policies.identity.iter().flat_map(|it| &it.document.compiled.statements);
        let grants = statements.filter(|it| it.allows && it.matches_action(&request.action) == Truth::True);
        let tag = grants.flat_map(|it| &it.conditions).find(|test| needs_tag && test.key.contains("ResourceTag/"));
        Some((decision, tag.map(|test| test.key.clone())))
    }

    /// A denial that the caller's policies confirm is an error, even of a request that the workload can do without.
    fn failure(&self, cause: &str) -> Diagnostic {
        let is_confirmed = self.policies().is_some() && self.replay().is_some_and(|(it, _)| it.is_denied());
        let need = self.need.as_ref().filter(|_| !is_confirmed);
        let impact = need.map_or(Impact::Failure, |need| {
            Impact::of_need(&Need { is_unverified: false, ..need.clone() }).min(Impact::Risk)
        });
        let breaks = self.need.as_ref().map_or("", |need| &need.denied);
        RULE.diagnostic(impact, format!("{}{cause} {} {breaks}", self.denied, self.senders))
    }

    /// Reports the denials that a grant to the caller's role does not fix.
    fn outside_the_role(&self) -> Option<Diagnostic> {
        let denial = self.denial;
        let denied = &self.denied;
        let is_meant_for_nodes = self.sender.is_some_and(|(it, _)| it.is_of_node && !it.falls_back_to_node_role());
        Some(if let Some(guardrail) = guardrail(denial) {
            self.failure(&format!(" by {guardrail}.")).help(
                "Adding an Allow to the role does nothing: ask that policy's owner to let the request through. \
                 Give that policy too, to see the statement at fault.",
            )
        } else if denial.action == "sts:AssumeRoleWithWebIdentity" {
            RULE.failure(format!("{denied}, so it gets no credentials for that role.")).help(
                "Most often the trust policy names another namespace, service account or OIDC provider, or the \
                 annotation's ARN names no role. To see which, run `rolefit collect --pod NAMESPACE/NAME --out \
                 FOLDER`, or add the service account and the output of `aws iam get-role`.",
            )
        } else if denial.action.starts_with("sts:") && self.need.is_none() {
            RULE.failure(format!("{denied}, so it gets no credentials for that role.")).help(
                "The role's trust policy has to allow it, and for a role in another account the caller's own policy \
                 too. Add the output of `aws iam get-role` for that role, and the service account, to see which part \
                 fails.",
            )
        } else if is_service_linked(denial) {
            RULE.failure(format!("{denied}. That role is AWS's own, and takes no policy of yours.")).help(
                "Look for the cause in the resource's own policy, such as a KMS key's, or in the name or path of \
                     the role that it acts on.",
            )
        } else if logged::is_by_node(denial) && !is_meant_for_nodes {
            self.failure(". The session is named after an EC2 instance, so the caller used the node role.").help(
                "If a pod sent it, give that pod a role of its own, by IRSA or Pod Identity, and restart it. \
                 A grant to the node role goes to every pod on the node.",
            )
        } else {
            return None;
        })
    }

    /// A note where the policies allow the very request, and a warning where that depends on what the log leaves out.
    fn allowed_now(&self) -> Option<Diagnostic> {
        let (denial, denied, (decision, tag)) = (self.denial, &self.denied, self.replay()?);
        let is_redacted = denial.resource.as_ref().is_some_and(Text::has_symbol);
        if decision.is_denied() || (decision == Decision::Unknown && !is_redacted) {
            return None;
        }
        let logged = denial.principal.as_deref().map(role_name);
        let checked = self.target.and_then(|target| target.evaluation.policies.name.as_deref()).map(role_name);
        let help = format!(
            "If it still fails, see what is attached with `aws iam list-attached-role-policies --role-name {}`, and \
             which version is the default. If it is this policy, look for a permissions boundary, a service control \
             policy or the resource's own.",
            shell_word(logged.or(checked).unwrap_or("ROLE"))
        );
        let is_other = |(logged, checked): &(&str, &str)| {
            self.policies().is_none() && logged != checked && !symbol::occurs_in(checked)
        };
        Some(if let Some((logged, checked)) = logged.zip(checked).filter(is_other) {
            RULE.risk(format!("{denied}. The role `{checked}` allows that, but the pod ran as `{logged}`."))
                .help("Check which role its service account has, and restart the pod.")
        } else if checked.is_some_and(|name| name.starts_with("eksctl-")) {
            RULE.risk(format!("{denied}, but the policy that eksctl makes today allows that.")).help(format!(
                "An older eksctl may have made that role. Allow `{}` in a policy of your own.",
                denial.action
            ))
        } else if let Some(tag) = tag {
            let caveat = format!("Either the resource fails the condition on `{tag}`, or another policy was in force.");
            RULE.risk(format!("{denied}, but the policy given here allows that. {caveat}")).help(help)
        } else if decision == Decision::Unknown {
            let caveat = "That depends on the part of the resource that the log leaves out.";
            RULE.risk(format!("{denied}, but the policy given here may allow that. {caveat}")).help(help)
        } else {
            let since = "It was fixed since, or it is not the policy in force.";
            RULE.advice(format!("{denied}, but the policy given here allows that. {since}")).help(help)
        })
    }

    /// Reports the denial with the grant that fixes it. `further` ends the help.
    fn still_denied(&self, further: &str) -> Diagnostic {
        let denial = self.denial;
        let diagnostic = self.failure(".");
        let scoped = self.sender.map(|(target, sent)| target.evaluation.grant(sent));
        let grant = logged_grant::grant(denial, scoped, self.need.as_ref());
        let on = grant
            .as_ref()
            .map_or_else(|| "the resource that it asked for".into(), |it| format!("`{}`", open_arn(&it.resource)));
        let only_first = "Check the role's whole policy too: a log shows only the first request that fails.";
        let diagnostic = diagnostic.help(format!("Allow `{}` on {on}. {only_first}{further}", denial.action));
        let Some(grant) = grant else { return diagnostic.without_fix("the log does not name the resource") };

        // Policies of no role that are only guessed to be the caller's are not to be edited.
        let is_guessed = self.target.is_some_and(|target| target.is_guessed);
        let callers = if is_guessed { self.declared.as_ref() } else { self.policies() };
        let policies = callers.map(editable_policies).unwrap_or_default();
        let change = Change::Grant { role: denial.principal.clone(), policies, grants: vec![grant] };
        diagnostic.fix(format!("Allow `{}`", denial.action), vec![change])
    }
}

/// At a caller's first denial, a sentence with the config's entry for all that the logs show it was denied.
fn application_advice(denial: &LoggedDenial, inventory: &Inventory) -> String {
    let caller = denial.principal.as_deref().map(role_name);
    let is_callers = |it: &&LoggedDenial| it.principal.as_deref().map(role_name) == caller;
    let its = || inventory.denials.iter().filter(is_callers).filter(|it| guardrail(it).is_none());
    if caller.is_none() || its().next().is_none_or(|first| first.span != denial.span) {
        return String::new();
    }
    let needs = logged_grant::needs(its());
    format!(
        " If it is an application of yours, add `{{\"serviceAccount\":\"NAMESPACE/NAME\",\"needs\":{needs}}}` \
         to `applications` in `rolefit.json`, and it is checked from then on."
    )
}

/// Reports a denial whose message names no call.
pub fn unnamed(place: Span, impact: Impact) -> Diagnostic {
    RULE.diagnostic(impact, "AWS refused a request, and the message does not say which.").at(place, "").help(
        "Give the controller's policy and release, the request's CloudTrail event, or the output of \
         `aws sts decode-authorization-message` for an encoded message.",
    )
}

/// A sentence on the actions that AWS checks as part of the logged call. Empty if there are none.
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

fn is_service_linked(denial: &LoggedDenial) -> bool {
    denial.principal.as_deref().is_some_and(|principal| role_name(principal).starts_with("AWSServiceRoleFor"))
}

/// The policy that AWS blames, as a noun phrase, if more permissions on the role would not help.
fn guardrail(denial: &LoggedDenial) -> Option<String> {
    let blamed = denial.policy_type.as_deref().filter(|blamed| denial.is_explicit || !blamed.starts_with("identity"));
    match (blamed, denial.is_explicit) {
        (Some(blamed), true) => Some(format!("a Deny in its {blamed}")),
        (Some(blamed), false) => Some(format!("its {blamed}")),
        (None, is_explicit) => is_explicit.then(|| "an explicit Deny".into()),
    }
}
