//! The roles and policies that eksctl makes, from the facts in `data/eksctl.yaml`.

use rolefit_model::{Attachment, Document, Policy, PolicyKind, Role};
use rolefit_syntax::text::{Span, Text, TextBuilder, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::Eksctl;
use crate::policy_document;
use crate::tree::{map, map_texts, merge_values, non_empty, text_value, value_at, with_entries, with_items};

/// A copy of a tree whose nodes point at `span`, and that no fix may edit.
fn placed(value: &Value, span: Span) -> Value {
    let entry = |entry: &Entry| Entry::new(entry.key.clone(), placed(&entry.value, span));
    let tree = match &value.kind {
        Kind::List(items) => with_items(value, items.iter().map(|item| placed(item, span)).collect()),
        Kind::Map(entries) => with_entries(value, entries.iter().map(entry).collect()),
        _ => value.clone(),
    };
    Value::new(tree.kind, value.text().and_then(Text::span).unwrap_or(span), Syntax::Computed)
}

fn allowing(statements: &[Value], span: Span) -> Value {
    let allow = map(span, &[("Effect", &text_value("Allow", span))]);
    let statements = statements.iter().map(|statement| placed(&merge_values(&allow, statement), span)).collect();
    map(span, &[("Version", &text_value("2012-10-17", span)), ("Statement", &Value::from_items(statements, span))])
}

fn statement(grant: &Value, span: Span) -> Value {
    let mut actions = Vec::new();
    for service in grant.entries().iter().filter(|entry| entry.key != "on" && entry.key != "when") {
        let names = service.value.str().split(' ');
        actions.extend(names.map(|name| text_value(&format!("{}:{name}", service.key), span)));
    }
    let arn = |rest: &str| text_value(&format!("arn:{}:{rest}", symbol::partition()), span);
    let resources = match grant.text_at(&["on"]) {
        Some(on) => Value::from_items(on.split(' ').map(arn).collect(), span),
        None => text_value("*", span),
    };
    let actions = Value::from_items(actions, span);
    map(span, &[("Action", &actions), ("Resource", &resources), ("Condition", &value_at(grant, &["when"]))])
}

/// The subject of a service account's token, whose pieces are the user's own namespace and name.
pub fn subject(namespace: &Value, name: &Value) -> Text {
    let mut subject = TextBuilder::default();
    subject.push_str("system:serviceaccount");
    for piece in [namespace, name] {
        subject.push_str(":").push(&piece.text().cloned().unwrap_or_default());
    }
    subject.finish()
}

impl Eksctl<'_> {
    /// A part of the facts, with its `$names` filled in.
    pub(super) fn fact(&self, path: &[&str], subject: &Text) -> Value {
        let names = [
            ("$partition", symbol::partition()),
            ("$account", symbol::account()),
            ("$region", symbol::region()),
            ("$cluster", self.cluster.to_owned()),
            ("$issuer", self.issuer()),
        ];
        map_texts(&value_at(&self.facts, path), &|text| match text.as_str() {
            "$subject" => subject.clone(),
            text if text.contains('$') => {
                names.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value)).into()
            }
            _ => text.clone(),
        })
    }

    pub(super) fn issuer(&self) -> String {
        symbol::scoped("<cluster's issuer>", self.cluster)
    }

    /// A name that CloudFormation makes up from the name of eksctl's stack.
    pub(super) fn made_up_name(&self, purpose: &str, span: Span) -> Value {
        let shown = format!("<role for {}>", symbol::spell_out(purpose));
        text_value(&format!("eksctl-{}", symbol::scoped(&shown, &format!("{}:{}", span.input, span.start))), span)
    }

    /// Declares a role with the policies that `spec` names, and gives its ARN.
    pub(super) fn role(&mut self, name: &Value, spec: &Value, trust: &str, subject: &Text) -> Value {
        let boundaries = ["permissionsBoundary", "permissionsBoundaryARN", "instanceRolePermissionsBoundary"];
        let role = Role {
            name: name.clone(),
            trust: Some(Document::new(allowing(&[self.fact(&["trust", trust], subject)], spec.span))),
            boundary: boundaries.iter().find_map(|key| non_empty(spec, &[key])).cloned(),
            has_all_policies: true,
            declaration: spec.clone(),
            ..Role::default()
        };
        let arn = text_value(&role.arn(), name.span);
        let role_name = Text::from(role.name());
        self.inventory.roles.push(role);
        for Entry { key, value } in spec.entries().iter().filter(|entry| !entry.value.is_null()) {
            match key.as_str() {
                "attachPolicyARNs" | "permissionPolicyARNs" => {
                    let attach = |policy: &Value| Attachment { role: role_name.clone(), policy: policy.clone() };
                    self.inventory.attachments.extend(value.items().iter().map(attach));
                }
                "attachPolicy" | "permissionPolicy" => {
                    let document = policy_document(value, self.inventory);
                    let kind = PolicyKind::Inline { role: role_name.clone() };
                    self.inventory.policies.push(Policy { kind, name: None, document, span: value.span });
                }
                "wellKnownPolicies" | "withAddonPolicies" => {
                    for entry in value.entries().iter().filter(|entry| entry.value.as_bool() == Some(true)) {
                        self.attach(&arn, &entry.key, entry.span());
                    }
                }
                _ => {}
            }
        }
        arn
    }

    /// Gives a role one of eksctl's own policies, which the user asks for at `span`.
    pub(super) fn attach(&mut self, role: &Value, name: &str, span: Span) {
        let role = role.text().cloned().unwrap_or_default();
        let mut statements = Vec::new();
        for item in self.fact(&["policies", name], &Text::default()).items() {
            match item.text() {
                Some(managed) => {
                    let policy = text_value(&format!("arn:{}:iam::aws:policy/{managed}", symbol::partition()), span);
                    self.inventory.attachments.push(Attachment { role: role.clone(), policy });
                }
                None => statements.push(statement(item, span)),
            }
        }
        if !statements.is_empty() {
            let name = Some(text_value(name, span));
            let document = Document::new(allowing(&statements, span));
            self.inventory.policies.push(Policy { kind: PolicyKind::Inline { role }, name, document, span });
        }
    }
}
