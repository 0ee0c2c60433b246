//! Roles, policies and every kind of attachment.

use std::collections::HashSet;
use std::rc::Rc;

use rolefit_iam::Arn;
use rolefit_model::{Attachment, Document, Gap, Inventory, MayGrant, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::{Extent, Fields, OfKind, note_unknown};
use crate::eval::terraform::unknown;
use crate::policy_document;

pub const KINDS: [&str; 9] = [
    "aws_iam_role",
    "aws_iam_policy",
    "data.aws_iam_policy",
    "aws_iam_role_policy",
    "aws_iam_user_policy",
    "aws_iam_group_policy",
    "aws_iam_role_policy_attachment",
    "aws_iam_role_policy_attachments_exclusive",
    "aws_iam_policy_attachment",
];

/// What an outline may name as the argument that sets the operator of its role's trust policy.
const OPERATOR_ARGUMENTS: [&str; 3] =
    ["assume_role_condition_test", "trust_condition_test", "irsa_assume_role_condition_test"];

pub fn read(of_kind: OfKind<'_, '_>, extent: Extent, inventory: &mut Inventory) {
    for policy in of_kind("aws_iam_policy") {
        add_policy(policy, PolicyKind::Managed { arn: policy.text("arn") }, inventory);
    }
    // A plan or a state shows the text of a policy that is only looked up.
    for policy in of_kind("data.aws_iam_policy") {
        let arn = policy.text("arn");
        if policy.raw("policy").is_some() && !arn.contains("::aws:policy/") {
            add_policy(policy, PolicyKind::Managed { arn }, inventory);
        }
    }
    let names = of_kind("aws_iam_role").into_iter().map(|role| role.text("name"));
    let declared = names.filter(Text::is_symbol).map(|name| name.to_string()).collect();
    let mut links = Links { made: HashSet::new(), declared };
    for policy in of_kind("aws_iam_role_policy") {
        let (role, _) = links.inline(&policy.required("role"), policy, inventory);
        add_policy(policy, PolicyKind::Inline { role }, inventory);
    }
    for attachment in of_kind("aws_iam_role_policy_attachment") {
        links.attach(&attachment.required("role"), attachment.required("policy_arn"), inventory);
    }
    for attachment in of_kind("aws_iam_policy_attachment") {
        for role in attachment.list("roles") {
            links.attach(&role, attachment.required("policy_arn"), inventory);
        }
    }
    for attachments in of_kind("aws_iam_role_policy_attachments_exclusive") {
        for policy in attachments.list("policy_arns") {
            links.attach(&attachments.required("role_name"), policy, inventory);
        }
    }
    for role in of_kind("aws_iam_role") {
        add_role(role, extent, &mut links, inventory);
    }
    if extent == Extent::Excerpt {
        for policy in [of_kind("aws_iam_user_policy"), of_kind("aws_iam_group_policy")].concat() {
            add_policy(policy, PolicyKind::Loose, inventory);
        }
    }
}

/// What has been tied to each role. State lists a role's policies on the role and again as resources.
struct Links {
    made: HashSet<String>,
    /// The names of the declared roles, where nothing is known of them.
    declared: HashSet<String>,
}

impl Links {
    /// Whether the link is new.
    fn add(&mut self, role: &str, policy: &str) -> bool {
        let role = role_name(role);
        self.made.insert(role.to_owned());
        self.made.insert(format!("{role} {policy}"))
    }

    fn attach(&mut self, role: &Value, policy: Value, inventory: &mut Inventory) {
        let role = owner(role, &self.declared, inventory);
        if self.add(&role, policy.as_str().unwrap_or_default()) {
            inventory.attachments.push(Attachment { role, policy });
        }
    }

    /// The policy's role, and whether the link is new.
    fn inline(&mut self, role: &Value, policy: Fields<'_>, inventory: &mut Inventory) -> (Text, bool) {
        let role = owner(role, &self.declared, inventory);
        // The iterations of a loop share a place, and so the symbol for a name that is left out.
        let name = policy
            .raw("name")
            .and_then(Value::as_str)
            .map_or_else(|| inventory.policies.len().to_string(), str::to_owned);
        let is_new = self.add(&role, &name);
        (role, is_new)
    }
}

/// The role that a policy is given to. One that comes from an expression that was not followed could be any.
fn owner(role: &Value, declared: &HashSet<String>, inventory: &mut Inventory) -> Text {
    inventory.policy_role_names.push(role.clone());
    let name = role.text().cloned().unwrap_or_default();
    let expression = unknown::expression(&name);
    if role.is_unknown()
        && !declared.contains(name.as_str())
        && (expression.contains(['(', '?']) || expression == "..." || expression.ends_with(".role"))
    {
        inventory.gaps.push(Gap {
            what: "which role this policy is attached to".to_owned(),
            instead: "Give the output of `terraform show -json` after an apply.".to_owned(),
            span: role.span,
            grants: MayGrant::AnyRole,
            ..Gap::default()
        });
    }
    name
}

fn add_role(role: Fields<'_>, extent: Extent, links: &mut Links, inventory: &mut Inventory) {
    let name = role.required("name");
    for policy in role.list("managed_policy_arns") {
        links.attach(&name, policy, inventory);
    }
    // An empty `inline_policy` block only forbids others.
    for policy in role.blocks("inline_policy").filter(|policy| policy.raw("policy").is_some() || policy.0.is_unknown())
    {
        if let (role, true) = links.inline(&name, policy, inventory) {
            add_policy(policy, PolicyKind::Inline { role }, inventory);
        }
    }
    let arn = role.text("arn");
    let arn = Arn::parse(&arn);
    let known = |part: &str| (!symbol::occurs_in(part)).then(|| Text::from(part));
    let role = Role {
        aliases: Vec::new(),
        operator_argument: OPERATOR_ARGUMENTS
            .into_iter()
            .find(|name| role.raw("operator_argument").and_then(Value::as_str) == Some(name)),
        has_all_policies: extent == Extent::Whole || links.made.contains(name.as_str().unwrap_or_default()),
        name,
        path: role.optional("path").unwrap_or_default(),
        account: arn.as_ref().and_then(|arn| known(arn.account)),
        partition: arn.as_ref().and_then(|arn| known(arn.partition)),
        trust: role.raw("assume_role_policy").map(|trust| document("the trust policy", trust, inventory)),
        boundary: role.optional("permissions_boundary"),
        declaration: role.0.clone(),
    };
    inventory.roles.push(role);
}

fn add_policy(policy: Fields<'_>, kind: PolicyKind, inventory: &mut Inventory) {
    let document =
        document("the policy", &policy.raw("policy").cloned().unwrap_or_else(|| policy.required("policy")), inventory);
    inventory.policies.push(Policy { kind, name: policy.optional("name"), document, span: policy.0.span });
}

fn document(what: &str, value: &Value, inventory: &mut Inventory) -> Rc<Document> {
    if value.is_unknown() {
        note_unknown(what, value, inventory);
    }
    let document = policy_document(value, inventory);
    if let Some(statement) = document.value.items_at(&["Statement"]).iter().find(|statement| statement.is_unknown()) {
        note_unknown(&format!("part of {what}"), statement, inventory);
    }
    document
}
