//! The rule `resource-policy`: how a call is held against a resource, and how the resource's policy is fixed.

use std::rc::Rc;

use rolefit_iam::{Arn, Context, Failure, KeyValue, Layer, OtherKeys, Policies, Principal, Request};
use rolefit_model::{Change, GrantCondition, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::Decision;

use crate::diagnostic::{Diagnostic, Rule, Why};
use crate::resolve::credentials::hop::bindings;
use crate::resolve::resources::ResourceSide;
use crate::resolve::{ClusterContext, RolePolicies};
use crate::rules::wording::{open_arn, quoted};

pub static RULE: Rule = Rule {
    name: "resource-policy",
    summary: "Finds requests that the policy of a key, a bucket, a queue, a repository, a file system or an endpoint refuses.",
    why: "The caller's own policy is half of a decision. A key admits only whom its policy names, and Auto Scaling, \
          EventBridge and a load balancer have no policy that you could change. The failure seldom says AccessDenied: an \
          instance or a volume just vanishes.",
    bad: r#"resource "aws_kms_key" "nodes" {}
resource "aws_launch_template" "nodes" {
  block_device_mappings {
    ebs { kms_key_id = aws_kms_key.nodes.arn }
  }
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  launch_template { id = aws_launch_template.nodes.id }
}
"#,
    good: r#"resource "aws_kms_key" "nodes" {}
resource "aws_kms_grant" "scaling" {
  key_id            = aws_kms_key.nodes.arn
  grantee_principal = aws_iam_service_linked_role.scaling.arn
  operations        = ["CreateGrant", "GenerateDataKeyWithoutPlaintext"]
}
resource "aws_launch_template" "nodes" {
  block_device_mappings {
    ebs { kms_key_id = aws_kms_key.nodes.arn }
  }
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  launch_template { id = aws_launch_template.nodes.id }
}
"#,
    controller: "",
    limits: "It needs the resource in the inputs. A key that is given no policy there has AWS's default, and a grant that \
             is made at run time cannot be seen.",
};

/// What a service or a node asks of one resource.
pub struct Call<'c> {
    pub caller: Principal,
    /// A service has none.
    pub policies: Option<&'c RolePolicies<'c>>,
    pub resource: &'c Resource,
    pub arn: String,
    pub actions: &'c [&'c str],
    pub context: Vec<(&'static str, String)>,
}

/// The requests of a call that are sure to be denied, and how the first is.
pub struct Refusal {
    pub requests: Vec<Rc<Request>>,
    pub is_explicit: bool,
    pub layer: Layer,
    statement: Span,
    failures: Vec<Failure>,
}

pub fn request(action: &str, resource: &str, context: &[(&'static str, String)]) -> Request {
    let keys = context.iter().map(|(key, value)| ((*key).into(), KeyValue::One(value.as_str().into())));
    let secure = ("aws:SecureTransport".into(), KeyValue::One("true".into()));
    let context = Context { keys: keys.chain([secure]).collect(), others: OtherKeys::UnknownExcept(Rc::from([])) };
    Request { action: action.into(), resource: resource.into(), principal: None, context }
}

impl Refusal {
    pub fn of(policies: &Policies<'_>, requests: impl Iterator<Item = Request>) -> Option<Self> {
        let requests: Vec<_> = requests.filter(|request| policies.decide(request).is_denied()).map(Rc::new).collect();
        let explanation = policies.explain(requests.first()?);
        let statement = explanation.statement.map(|it| it.value.defined.or(it.value.span)).unwrap_or_default();
        let is_explicit = explanation.decision == Decision::ExplicitDeny;
        Some(Self { requests, is_explicit, layer: explanation.layer, statement, failures: explanation.failures })
    }

    pub fn actions(&self) -> String {
        quoted(self.requests.iter().map(|request| request.action.as_str()))
    }

    /// Adds the deciding statement, the requests and the reasons to a diagnostic.
    pub fn shown_in(&self, diagnostic: Diagnostic) -> Diagnostic {
        let label = if self.is_explicit { "this Deny applies" } else { "the statement that comes closest" };
        let why = Why { statement: self.statement, failures: self.failures.clone(), evidence: None };
        Diagnostic { requests: self.requests.clone(), why: Some(why), ..diagnostic.at(self.statement, label) }
    }
}

impl Call<'_> {
    pub fn refusal(&self, cluster: &ClusterContext<'_>) -> Option<Refusal> {
        let (side, bindings) = (ResourceSide::of(self.resource, cluster.inventory), bindings(cluster.stated));
        let own = self
            .policies
            .map_or_else(|| Policies { bindings: &bindings, ..Policies::default() }, |it| it.evaluator(&bindings));
        let policies = Policies { resource: Some(side.access(self.caller.clone())), ..own };
        Refusal::of(&policies, self.actions.iter().map(|action| request(action, &self.arn, &self.context)))
    }

    /// `who` starts a sentence, and `effect` is one.
    pub fn diagnostic(&self, refusal: &Refusal, who: &str, effect: &str) -> Diagnostic {
        let verdict = match &self.resource.policy {
            _ if refusal.is_explicit => "whose policy denies it",
            Some(_) => "whose policy does not allow it",
            None if self.resource.kind == kinds::KEY => "and AWS's default key policy does not allow it",
            None => "which is given no policy",
        };
        let message = format!("{who} needs {} on {}, {verdict}. {effect}", refusal.actions(), title(self.resource));
        let is_shown = self.resource.policy.is_some() || self.resource.kind == kinds::KEY;
        let diagnostic = refusal.shown_in(RULE.failure(message)).at(policy_place(self.resource), "");
        diagnostic.about(self.caller.name().as_str()).unless_shown(is_shown, "Its policy may be set somewhere else.")
    }

    /// Adds the statement that admits the caller, under tests of the context's keys.
    pub fn admitted(&self, diagnostic: Diagnostic, refusal: &Refusal, tested: &[&str]) -> Diagnostic {
        if refusal.is_explicit {
            return diagnostic.help("No Allow overrides a Deny. Exempt the caller from it.");
        }
        let condition = |(key, value): &(&str, String)| GrantCondition {
            operator: if value.contains(&symbol::region()) { "StringLike" } else { "StringEquals" },
            key: (*key).into(),
            values: vec![value.replace(&symbol::region(), "*").into()],
        };
        let is_tested = |(key, value): &&(&str, String)| tested.contains(key) && !value.contains(&symbol::account());
        let conditions: Vec<_> = self.context.iter().filter(is_tested).map(condition).collect();
        let admission = |request: &Rc<Request>| Admission {
            action: request.action.clone(),
            resource: self.arn.as_str().into(),
            conditions: conditions.clone(),
        };
        admit(
            diagnostic,
            self.resource,
            (self.caller.kind(), self.caller.name()),
            refusal.requests.iter().map(admission).collect(),
        )
    }
}

pub struct Admission {
    pub action: Text,
    pub resource: Text,
    pub conditions: Vec<GrantCondition>,
}

/// Says what the resource's policy lacks, and adds it where that policy is the user's to edit.
pub fn admit(
    diagnostic: Diagnostic,
    resource: &Resource,
    (kind, principal): (&str, &str),
    all: Vec<Admission>,
) -> Diagnostic {
    let principal = &in_own_account(principal, resource);
    let actions = quoted(all.iter().map(|admission| admission.action.as_str()));
    let grants = if resource.kind == kinds::KEY {
        " A grant that was made at run time would also do, and cannot be seen here."
    } else {
        ""
    };
    let help = format!("In the policy of {}, allow {actions} to `{}`.{grants}", title(resource), open_arn(principal));
    let own = resource.policy.as_ref().filter(|policy| policy.upstream.is_none());
    let Some(statements) = own.and_then(|policy| policy.value.get("Statement")) else { return diagnostic.help(help) };
    let mut groups = Vec::<(Admission, Vec<Value>)>::new();
    for admission in all {
        let is_alike =
            |known: &Admission| known.resource == admission.resource && known.conditions == admission.conditions;
        let action = text(&admission.action);
        match groups.iter_mut().find(|(known, _)| is_alike(known)) {
            Some((_, actions)) => actions.push(action),
            None => groups.push((admission, vec![action])),
        }
    }
    let statement = |(admission, actions): (Admission, Vec<Value>)| {
        // In their own policies, `*` is that key or queue, which may not be able to name itself.
        let on = if [kinds::KEY, kinds::QUEUE].contains(&resource.kind) {
            "*".into()
        } else {
            open_arn(&admission.resource)
        };
        let mut entries = vec![("Effect", text("Allow")), ("Principal", map(vec![(kind, text(principal))]))];
        entries.extend([("Action", list(actions)), ("Resource", text(&on))]);
        entries
            .extend((!admission.conditions.is_empty()).then(|| ("Condition", condition_block(&admission.conditions))));
        map(entries)
    };
    let change = Change::Append { list: statements.clone(), items: groups.into_iter().map(statement).collect() };
    diagnostic.help(help).fix(format!("Allow {actions} in the policy of {}", title(resource)), vec![change])
}

/// KMS refuses a policy that locks the key's account out, so a key whose policy names one account is in that one.
fn in_own_account(principal: &str, resource: &Resource) -> String {
    let policy = resource.policy.iter().filter(|_| resource.kind == kinds::KEY);
    let named = policy.flat_map(|policy| &policy.compiled.statements).flat_map(|statement| &statement.principals);
    let mut arns = named.filter_map(|named| Arn::parse(&named.name));
    match arns.next().filter(|first| arns.all(|other| other.account == first.account)) {
        Some(own) => principal.replace(&symbol::partition(), own.partition).replace(&symbol::account(), own.account),
        None => principal.into(),
    }
}

fn condition_block(conditions: &[GrantCondition]) -> Value {
    let mut operators: Vec<_> = conditions.iter().map(|condition| condition.operator).collect();
    operators.sort_unstable();
    operators.dedup();
    let tests = |operator| {
        let of_it = conditions.iter().filter(|condition| condition.operator == operator);
        (
            operator,
            map(of_it.map(|it| (it.key.as_str(), list(it.values.iter().map(|value| text(value)).collect()))).collect()),
        )
    };
    map(operators.into_iter().map(tests).collect())
}

/// Such as "the queue `jobs`".
pub fn title(resource: &Resource) -> String {
    let noun = match resource.kind {
        kinds::KEY => "key",
        kinds::BUCKET => "bucket",
        kinds::QUEUE => "queue",
        kinds::SECRET => "secret",
        kinds::REPOSITORY => "repository",
        kinds::FILE_SYSTEM => "file system",
        _ => "resource",
    };
    if resource.is_loose || resource.name().is_empty() {
        format!("the {noun}")
    } else {
        format!("the {noun} `{}`", resource.name())
    }
}

pub fn policy_place(resource: &Resource) -> Span {
    let of_policy =
        resource.policy.as_ref().map(|policy| policy.upstream.as_ref().map_or(policy.value.span, |it| it.span));
    of_policy.unwrap_or_default().or(resource.declaration.span)
}
