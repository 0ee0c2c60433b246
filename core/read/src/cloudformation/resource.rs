//! One resource of a stack, and which reader takes it.

use rolefit_model::{Gap, Inventory, Problem};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Value, parse_nested};

use super::stacks::template_address;
use super::templates::Template;
use super::{cdk, iam, kubernetes};
use crate::eval::cloudformation::{Evaluation, StackId, is_cluster, is_oidc_provider};
use crate::gaps::add_module_gap;
use crate::resources::types::{self, Form, Property, Type};
use crate::resources::{self};
use crate::with_symbols;

pub struct Resource<'r, 'e> {
    evaluation: &'r mut Evaluation<'e>,
    stack: StackId,
    pub template: &'r Template<'r>,
    id: &'r Text,
    kind: &'r str,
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
        _ if type_of(kind).is_some() => typed,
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
        read(&mut Resource { evaluation, stack, template, id: &entry.key, kind, declaration, properties });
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
            // An unknown part may be why the text does not parse, so the whole is unknown.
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

    fn is_unread_stack(&mut self, id: &str) -> bool {
        !cdk::is_provider_stack(id) && self.evaluation.nested_stack(self.stack, id).is_none()
    }
}

/// The custom resources of CDK and of AWS's Quick Starts count as what they make.
fn type_of(kind: &str) -> Option<&'static Type> {
    match kind {
        _ if is_cluster(kind) => Some(&types::CLUSTER),
        _ if is_oidc_provider(kind) => Some(&types::OIDC_PROVIDER),
        "Custom::AWSCDK-EKS-FargateProfile" => Some(&types::FARGATE_PROFILE),
        _ => types::named(kind),
    }
}

fn typed(resource: &mut Resource<'_, '_>) {
    let Some(kind) = type_of(resource.kind) else { return };
    let declaration = resource.declaration.clone();
    let find = &mut |property: &Property| {
        let value = match property.form {
            Form::Id => resource.attribute(""),
            Form::Name | Form::Attribute => resource.attribute(property.path),
            _ => resource.verbatim(&property.path.split('.').collect::<Vec<_>>()),
        };
        let is_empty_list = value.is_null() && property.path == "AccessPolicies";
        Some(if is_empty_list { Value::from_items(Vec::new(), declaration.span) } else { value })
    };
    let read = resources::resource(kind, &declaration, find);
    resources::add(read, resource.inventory());
    // eksctl makes the rest of a cluster in other stacks.
    if is_cluster(resource.kind)
        && !resource.template.is_from_eksctl()
        && let Some(cluster) = resource.inventory().clusters.last_mut()
    {
        cluster.is_whole = true;
    }
}

/// Adds a gap for a nested stack whose template is not among the inputs.
fn nested_stack(resource: &mut Resource<'_, '_>) {
    if resource.is_unread_stack(resource.id) {
        let parameters = resource.value(&["Parameters"]);
        let what = format!("the nested stack `{}`", resource.id);
        let gap = Gap::new(what, "Give its template too.", resource.declaration.span);
        let gap = Gap { address: Some(format!("{}.Outputs", resource.id)), ..gap };
        add_module_gap(gap, parameters.entries(), Vec::new(), resource.inventory());
    }
}
