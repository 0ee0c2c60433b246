//! One resource of a stack, and which reader takes it.

use super::stacks::template_address;
use super::templates::Template;
use super::{cdk, eks, iam, kubernetes};
use crate::eval::cloudformation::{Evaluation, Section, StackId, is_cluster, is_oidc_provider};
use crate::with_symbols;
use rolefit_model::Problem;
use rolefit_model::{Inventory, MayGrant};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Kind, Value, parse_nested, to_json};

pub struct Resource<'r, 'e> {
    evaluation: &'r mut Evaluation<'e>,
    stack: StackId,
    pub template: &'r Template<'r>,
    id: &'r Text,
    /// As written, from its logical id on.
    pub declaration: Value,
    properties: Value,
}

pub fn read(evaluation: &mut Evaluation<'_>, stack: StackId, template: &Template<'_>, entry: &Entry) {
    let kind = entry.value.get("Type").and_then(Value::as_str).unwrap_or_default();
    let read: fn(&mut Resource<'_, '_>) = match kind {
        "AWS::IAM::Role" => iam::role,
        "AWS::IAM::User" | "AWS::IAM::Group" => iam::user,
        "AWS::IAM::Policy" | "AWS::IAM::RolePolicy" => iam::inline_policy,
        "AWS::IAM::ManagedPolicy" => iam::managed_policy,
        "AWS::IAM::InstanceProfile" => iam::instance_profile,
        "AWS::Organizations::Policy" => iam::organization_policy,
        _ if is_oidc_provider(kind) => iam::oidc_provider,
        _ if is_cluster(kind) => eks::cluster,
        "AWS::EKS::AccessEntry" => eks::access_entry,
        "AWS::EKS::PodIdentityAssociation" => eks::association,
        "AWS::EKS::Addon" => eks::addon,
        "AWS::EKS::Nodegroup" => eks::node_group,
        "AWS::EKS::FargateProfile" | "Custom::AWSCDK-EKS-FargateProfile" => eks::fargate_profile,
        "AWS::SQS::Queue" => eks::queue,
        "Custom::AWSCDK-EKS-HelmChart" | "AWSQS::Kubernetes::Helm" => kubernetes::chart,
        "Custom::AWSCDK-EKS-KubernetesResource" | "AWSQS::Kubernetes::Resource" => kubernetes::manifest,
        _ if template_address(&entry.value).is_some() => nested_stack,
        _ => return,
    };
    let declaration = entry.value.used_at(entry.span());
    if evaluation.is_made(stack, &declaration) {
        let written = entry.value.get("Properties").cloned().unwrap_or_default();
        // CDK's own resources hold the arguments of an SDK call.
        let properties = written.get("Config").filter(|_| kind.starts_with("Custom::")).cloned().unwrap_or(written);
        read(&mut Resource { evaluation, stack, template, id: &entry.key, declaration, properties });
    }
}

impl Resource<'_, '_> {
    pub fn inventory(&mut self) -> &mut Inventory {
        &mut self.evaluation.inventory
    }

    /// A property, with its placeholders still as written, for one that holds documents.
    pub fn verbatim(&mut self, path: &[&str]) -> Value {
        self.evaluation.value_at(self.stack, &self.properties, path)
    }

    /// A property, or null.
    pub fn value(&mut self, path: &[&str]) -> Value {
        with_symbols(&self.verbatim(path))
    }

    pub fn get(&mut self, path: &[&str]) -> Option<Value> {
        Some(self.value(path)).filter(|value| !value.is_null())
    }

    /// The JSON or YAML documents that a property holds.
    pub fn documents(&mut self, key: &str) -> Vec<Value> {
        let value = self.verbatim(&[key]);
        let parsed = parse_nested(&value);
        if value.text().is_some_and(|text| text.has_symbol()) && parsed.documents.is_empty() {
            // What is not known may be just what the text lacks.
            return vec![self.attribute(key)];
        }
        self.inventory().problems.extend(parsed.errors.into_iter().map(Problem::from));
        parsed.documents.iter().map(with_symbols).collect()
    }

    /// What `Fn::GetAtt` gives for it, or `Ref` for the empty name, placed at its logical id.
    pub fn attribute(&mut self, name: &str) -> Value {
        let value = with_symbols(&self.evaluation.attribute(self.stack, self.id, name));
        let id = self.id.span().unwrap_or(self.declaration.span);
        if value.span.is_somewhere() { value } else { Value::new(value.kind, id, value.syntax) }
    }

    /// Whether the stack nests one whose template was not given.
    pub fn has_unread_stack(&mut self) -> bool {
        let count = self.evaluation.stacks[self.stack].section(Section::Resources).len();
        if !self.evaluation.spend(count, self.declaration.span) {
            return true;
        }
        let resources = self.evaluation.stacks[self.stack].section(Section::Resources).to_owned();
        resources.iter().any(|entry| template_address(&entry.value).is_some() && self.is_unread_stack(&entry.key))
    }

    fn is_unread_stack(&mut self, id: &str) -> bool {
        !cdk::is_provider_stack(id) && self.evaluation.nested_stack(self.stack, id).is_none()
    }
}

/// Reports one whose template is missing. It can add to a role here only if it is told of one.
fn nested_stack(resource: &mut Resource<'_, '_>) {
    if !resource.is_unread_stack(resource.id) {
        return;
    }
    let parameters = resource.verbatim(&["Parameters"]);
    let is_role = |entry: &&Entry| entry.key.contains("Role") || to_json(&entry.value).contains(":role/");
    let grants = match parameters.entries().iter().filter(is_role).collect::<Vec<_>>()[..] {
        [] => MayGrant::NoOne,
        [Entry { value: Value { kind: Kind::Text(role), .. }, .. }] => MayGrant::Role(role.clone()),
        _ => MayGrant::AnyRole,
    };
    let (what, span) = (format!("the nested stack `{}`", resource.id), resource.declaration.span);
    resource.evaluation.add_gap(what, "Give its template too.", span, grants);
}
