//! What `terraform show -json` prints for a plan or a state, and the state file itself.

mod configuration;
mod instances;
mod unknowns;

use rolefit_iam::Arn;
use rolefit_model::{Gap, Inventory, MayGrant, Setting};
use rolefit_syntax::text::{Text, find_all};
use rolefit_syntax::{Entry, SkipMember, Value};

use self::configuration::Configuration;
use self::instances::Instances;
use super::resources::is_wanted;
use crate::eval::terraform::{Resource, provider};

const VERSION_KEY: &[u8] = b"\"terraform_version\"";
/// Members of a plan or a state that say nothing of the set-up.
const IRRELEVANT_KEYS: [&str; 9] = [
    "sensitive_values",
    "before_sensitive",
    "after_sensitive",
    "sensitive_attributes",
    "resource_drift",
    "relevant_attributes",
    "output_changes",
    "checks",
    "depends_on",
];
/// The members that hold the bulk of a resource, all written after its `type`.
const BULKY_KEYS: [&str; 4] = ["values", "change", "expressions", "instances"];
/// Data sources that tell where the resources are deployed.
const SETTINGS: [(&str, &str, &str); 4] = [
    ("data.aws_caller_identity", "account_id", "account"),
    ("data.aws_partition", "partition", "partition"),
    ("data.aws_region", "region", "region"),
    ("data.aws_region", "name", "region"),
];

fn matters(kind: &str) -> bool {
    is_wanted(kind) || kind == provider::POLICY_DOCUMENT || SETTINGS.iter().any(|row| row.0 == kind)
}

/// What the parser may pass over, if `json` is a plan or a state. Most of a large one is about other things.
pub fn skipped_members(json: &str) -> Option<SkipMember> {
    // Terraform prints its version among the first members.
    if !json.as_bytes().windows(VERSION_KEY.len()).take(200).any(|window| window == VERSION_KEY) {
        return None;
    }
    let in_plan: SkipMember = |key, before| key == "planned_values" || is_irrelevant(key, before);
    Some(if find_all(json, "\"resource_changes\"").is_empty() { is_irrelevant } else { in_plan })
}

fn is_irrelevant(key: &str, before: &[Entry]) -> bool {
    let word = |key: &str| before.iter().take(8).find(|entry| entry.key == key)?.value.as_str();
    let kind = || Some(instances::kind(word("mode")?, word("type")?));
    IRRELEVANT_KEYS.contains(&key) || BULKY_KEYS.contains(&key) && kind().is_some_and(|kind| !matters(&kind))
}

/// The resources as they will be after the apply, if the document is a plan or a state.
pub fn resources(document: &Value, inventory: &mut Inventory) -> Option<Vec<Resource>> {
    let has_any = |keys: &[&str]| keys.iter().any(|key| document.entry(key).is_some());
    let is_state = has_any(&["terraform_version"]) && has_any(&["values", "resources", "format_version"]);
    if !is_state && !has_any(&["planned_values", "resource_changes"]) {
        return None;
    }
    let instances = Instances::of(document);
    let configuration = Configuration::of(document);
    let mut resources = unknowns::Resolver::new(&instances, &configuration).resources();
    if document.get("errored").and_then(Value::as_bool) == Some(true) {
        inventory.gaps.push(Gap {
            what: "the rest of this plan, which ended in an error".to_owned(),
            instead: "Give a plan that Terraform finished.".to_owned(),
            span: document.entry("errored").map_or(document.span, |entry| entry.span()),
            grants: MayGrant::AnyRole,
            ..Gap::default()
        });
    }
    read_settings(document, &resources, inventory);
    resources.retain(|resource| is_wanted(&resource.kind));
    Some(resources)
}

/// Takes the region, the account and the partition where the document shows only one of each.
fn read_settings(document: &Value, resources: &[Resource], inventory: &mut Inventory) {
    let provider = document.at(&["configuration", "provider_config", "aws", "expressions", "region"]);
    let variable = || {
        let [name] = provider?.items_at(&["references"]) else { return None };
        document.text_at(&["variables", name.as_str()?.strip_prefix("var.")?, "value"])
    };
    let region = provider.and_then(|region| region.text_at(&["constant_value"])).or_else(variable);
    inventory.settings.extend(region.map(|value| Setting { id: "region", value: value.clone() }));
    for id in ["partition", "account", "region"] {
        let shown = |Resource { kind, attributes }: &Resource| -> Option<Text> {
            let stated =
                SETTINGS.iter().filter(|row| row.0 == kind && row.2 == id).find_map(|row| attributes.text_at(&[row.1]));
            let arn = attributes.text_at(&["arn"]).filter(|_| !kind.starts_with("data."));
            let part = arn.and_then(|text| {
                let arn = Arn::parse(text)?;
                Some(text.part(match id {
                    "partition" => arn.partition,
                    "account" => arn.account,
                    _ => arn.region,
                }))
            });
            stated.cloned().or(part).filter(|value| !value.is_empty() && !value.has_symbol())
        };
        let mut values = resources.iter().filter_map(shown);
        if let Some(value) = values.next().filter(|first| values.all(|other| other == *first))
            && inventory.settings.iter().all(|setting| setting.id != id)
        {
            inventory.settings.push(Setting { id, value });
        }
    }
}
