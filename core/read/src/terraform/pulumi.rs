//! What `pulumi preview --json` and `pulumi stack export` print. Pulumi's AWS provider wraps Terraform's, so its
//! resources differ only in spelling.

use std::rc::Rc;

use indexmap::IndexMap;
use rolefit_model::{Gap, Inventory, MayGrant, Setting};
use rolefit_syntax::text::{Spelling, Text, snake_case};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::links::link;
use crate::eval::terraform::{Resource, provider, unknown};
use crate::kubernetes::read_manifest;
use crate::with_symbols;

/// What a preview shows for a value that is not known yet, or is secret.
const UNKNOWNS: [&str; 3] = ["04da6b54-80e4-46f7-96ec-b56ff0331ba9", "[unknown]", "[secret]"];
/// The key that marks a secret in a stack's state.
const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
/// Pulumi names a repeated block in the plural.
const SINGULARS: [(&str, &str); 6] = [
    ("client_id_lists", "client_id_list"),
    ("inline_policies", "inline_policy"),
    ("pod_identity_associations", "pod_identity_association"),
    ("selectors", "selector"),
    ("identities", "identity"),
    ("oidcs", "oidc"),
];

/// The resources of a preview or a stack. Kubernetes objects and settings go straight into `inventory`.
pub fn resources(document: &Value, inventory: &mut Inventory) -> Option<Vec<Resource>> {
    let steps = document.items_at(&["steps"]);
    let deployment = document.get("deployment").or_else(|| document.at(&["checkpoint", "latest"]));
    let mut states: Vec<&Value> = deployment.map_or(&[][..], |stack| stack.items_at(&["resources"])).iter().collect();
    states.extend(steps.iter().filter_map(|step| step.get("newState")));
    if !states.first().copied().or(steps.first())?.text_at(&["urn"])?.starts_with("urn:pulumi:") {
        return None;
    }
    let mut stack = Stack::default();
    for state in states.into_iter().filter(|state| state.get("delete").is_none()) {
        stack.add(state, inventory);
    }
    let region = document.text_at(&["config", "aws:region"]).cloned().or(stack.region);
    inventory.settings.extend(region.map(|value| Setting { id: "region", value }));
    let shown = steps.iter().filter(|step| step.text_at(&["op"]).is_some_and(|op| *op == "same")).count();
    if let Some(same) = document.at(&["changeSummary", "same"])
        && same.as_str().and_then(|count| count.parse::<usize>().ok()).is_some_and(|count| count > shown + 1)
    {
        inventory.gaps.push(Gap {
            what: "the resources that this preview leaves unchanged".to_owned(),
            instead: "Run `pulumi preview --json --show-sames`.".to_owned(),
            span: same.span,
            grants: MayGrant::AnyRole,
            ..Gap::default()
        });
    }
    Some(stack.by_urn.into_values().collect())
}

/// Pulumi lists a resource after those that it depends on.
#[derive(Default)]
struct Stack {
    by_urn: IndexMap<String, Resource>,
    region: Option<Text>,
}

impl Stack {
    fn add(&mut self, state: &Value, inventory: &mut Inventory) -> Option<()> {
        let (urn, token) = (state.text_at(&["urn"])?, state.text_at(&["type"])?);
        let name = urn.rsplit("::").next()?;
        if *token == "pulumi:providers:aws" && name.starts_with("default") {
            self.region = state.text_at(&["inputs", "region"]).cloned();
        }
        let kind = terraform_type(token);
        let is_object = token.starts_with("kubernetes:") && kind.is_none();
        if !is_object && !kind.as_deref().is_some_and(super::resources::is_wanted) {
            return None;
        }
        // Outputs add what AWS made up, such as the ARN. In a preview they may be those from before the change.
        let made = ["arn", "name", "identities"].into_iter().filter_map(|key| state.get("outputs")?.entry(key));
        let made =
            made.filter(|entry| !is_object && !entry.value.as_str().is_some_and(|text| UNKNOWNS.contains(&text)));
        let mut entries = Vec::new();
        for Entry { key, value } in made.chain(state.get("inputs")?.entries()) {
            let sources = state.items_at(&["propertyDependencies", key]);
            entries.push(Entry::new(key.clone(), self.filled(value, key, &format!("{name}.{key}"), sources)));
        }
        let inputs = Value::new(Kind::Map(Rc::new(entries)), state.span, Syntax::Json);
        let Some(kind) = kind else {
            read_manifest(&with_symbols(&inputs), inventory);
            return None;
        };
        let arguments = if kind == "helm_release" { inputs } else { in_snake_case(&inputs) };
        let attributes = provider::complete(&kind, &unknown::named(name, urn), &arguments, provider::DNS_SUFFIX);
        // A replacement takes several steps.
        self.by_urn.insert(urn.to_string(), Resource { kind, attributes });
        Some(())
    }

    /// The value with each unknown or secret as what it refers to among `sources`, or else as a symbol.
    fn filled(&self, value: &Value, key: &str, path: &str, sources: &[Value]) -> Value {
        let kind = match &value.kind {
            _ if value.get(SIGNATURE).is_some() || value.as_str().is_some_and(|text| UNKNOWNS.contains(&text)) => {
                let revealed = || rolefit_syntax::parse_json(value.text_at(&["plaintext"])?).documents.pop();
                revealed()
                    .or_else(|| self.referred(key, sources))
                    .unwrap_or_else(|| unknown::named(path, &value.span.start.to_string()))
                    .kind
            }
            Kind::List(items) => {
                Kind::List(Rc::new(items.iter().map(|item| self.filled(item, key, path, sources)).collect()))
            }
            Kind::Map(entries) => {
                let fill = |Entry { key, value }: &Entry| {
                    Entry::new(key.clone(), self.filled(value, key, &format!("{path}.{key}"), sources))
                };
                Kind::Map(Rc::new(entries.iter().map(fill).collect()))
            }
            _ => return value.clone(),
        };
        value.with_kind(kind)
    }

    fn referred(&self, key: &str, sources: &[Value]) -> Option<Value> {
        let link = link(key)?;
        let resources = sources.iter().filter_map(|urn| self.by_urn.get(urn.as_str()?));
        let mut fitting = resources.filter(|resource| link.kinds.contains(&resource.kind.as_str()));
        fitting.next().filter(|_| fitting.next().is_none())?.attributes.get(link.attribute).cloned()
    }
}

/// `aws_iam_role_policy` for `aws:iam/rolePolicy:RolePolicy`.
fn terraform_type(token: &str) -> Option<String> {
    if token.starts_with("kubernetes:helm.sh/") {
        return Some("helm_release".to_owned());
    }
    let (service, name) = token.strip_prefix("aws:")?.split(':').next()?.split_once('/')?;
    Some(format!("aws_{service}_{}", snake_case(name).replace("open_id", "openid")))
}

/// Renames attributes, and leaves alone the maps that hold a policy or the user's own keys.
fn in_snake_case(value: &Value) -> Value {
    let rename = |Entry { key, value }: &Entry| {
        let name = snake_case(key);
        let name = SINGULARS.iter().find(|row| row.0 == name).map_or(name.as_str(), |row| row.1);
        let is_free = name.ends_with("policy") && value.is_map() || matches!(name, "labels" | "tags");
        let key = Text::at(name, key.span().unwrap_or_default(), Spelling::Escaped);
        Entry::new(key, if is_free { value.clone() } else { in_snake_case(value) })
    };
    let kind = match &value.kind {
        Kind::List(items) => Kind::List(Rc::new(items.iter().map(in_snake_case).collect())),
        Kind::Map(entries) => Kind::Map(Rc::new(entries.iter().map(rename).collect())),
        _ => return value.clone(),
    };
    value.with_kind(kind)
}
