//! Flattens nested groups of requests into needs.

use rolefit_types::Severity;

use super::fields::{Fields, Loaded, each, fault, text, version};
use super::load_facts::position;
use super::{Facts, Gate, Need, Range, Template, UpstreamGap};
use rolefit_syntax::Value;

const KEYS: &str = "action resource releases feature when unless role context tags resourceTags severity unverified \
                    nameable fallbackFor impliedBy requiredSince gap denied evidence requests";
const MOST_NEEDS: usize = 5000;

/// What a group hands down to the requests under it.
#[derive(Clone)]
struct Group {
    need: Need,
    actions: Vec<String>,
    resources: Vec<Template>,
}

pub fn needs(facts: &Facts, requests: &[Value]) -> Loaded<Vec<Need>> {
    let need = Need {
        action: String::new(),
        resource: Template::default(),
        is_nameable: false,
        fallback_for: None,
        gate: Gate::default(),
        when: None,
        unless: None,
        role: None,
        context: Vec::new(),
        tags: None,
        resource_tags: None,
        severity: Severity::Error,
        is_unverified: false,
        implied_by: None,
        required_since: None,
        gap: None,
        denied: String::new(),
        evidence: String::new(),
    };
    let mut needs = Vec::new();
    flatten(facts, requests, &Group { need, actions: Vec::new(), resources: Vec::new() }, &mut needs)?;
    Ok(needs)
}

fn flatten(facts: &Facts, requests: &[Value], outer: &Group, needs: &mut Vec<Need>) -> Loaded<()> {
    for request in requests {
        let fields = Fields::of(request, KEYS)?;
        let mut group = outer.clone();
        group.apply(facts, fields)?;
        if let Some(inner) = fields.get("requests") {
            flatten(facts, inner.items(), &group, needs)?;
            continue;
        }
        let Group { need, actions, resources } = group;
        let lacks = [actions.is_empty(), resources.is_empty(), need.denied.is_empty(), need.evidence.is_empty()];
        if let Some((key, _)) = ["action", "resource", "denied", "evidence"].iter().zip(lacks).find(|pair| pair.1) {
            return Err(fault(request, format!("`{key}` is missing, here and in the groups around it")));
        }
        if need.gate.releases == Range::none() {
            return Err(fault(request, "its `releases` and its group's have no release in common"));
        }
        if actions.len().saturating_mul(resources.len()) > MOST_NEEDS - needs.len() {
            return Err(fault(request, format!("a controller can have at most {MOST_NEEDS} requests")));
        }
        for resource in &resources {
            for action in &actions {
                needs.push(Need { action: action.clone(), resource: resource.clone(), ..need.clone() });
            }
        }
    }
    Ok(())
}

impl Group {
    fn apply(&mut self, facts: &Facts, fields: Fields) -> Loaded<()> {
        let need = &mut self.need;
        need.gate = facts.load_gate(fields, &need.gate)?;
        let context = facts.load_context(fields)?;
        need.context.retain(|outer| context.iter().all(|inner| inner.key != outer.key));
        need.context.extend(context);
        for entry in fields.0.entries() {
            let (key, value) = (entry.key.as_str(), &entry.value);
            match key {
                "action" => self.actions = each(value.items(), &action)?,
                "resource" => self.resources = each(value.items(), &|item| facts.load_template(item))?,
                "when" => need.when = facts.load_value_test(fields, key)?,
                "unless" => need.unless = facts.load_value_test(fields, key)?,
                "role" => {
                    let id = text(value)?;
                    position(id, "role", &mut facts.roles.iter().map(|role| role.id.as_str()), value)?;
                    need.role = (id != "main").then(|| id.into());
                }
                "tags" => need.tags = Some(facts.tag_set_named(value)?.id.clone()),
                "resourceTags" => need.resource_tags = Some(facts.tag_set_named(value)?.id.clone()),
                "severity" => need.severity = severity(value)?,
                "unverified" => need.is_unverified = fields.flag(key)?,
                "nameable" => need.is_nameable = fields.flag(key)?,
                "fallbackFor" => need.fallback_for = Some(action(value)?),
                "impliedBy" => need.implied_by = Some(action(value)?),
                "requiredSince" => need.required_since = fields.optional(key)?,
                "gap" => need.gap = Some(gap(value)?),
                "denied" => need.denied = fields.string(key)?,
                "evidence" => need.evidence = fields.string(key)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn action(value: &Value) -> Loaded<String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
    match text(value)? {
        name if name.split_once(':').is_some_and(|(service, call)| is_word(service) && is_word(call)) => {
            Ok(name.into())
        }
        name => Err(fault(value, format!("`{name}` is no action; write one like `ec2:CreateTags`, without wildcards"))),
    }
}

fn severity(value: &Value) -> Loaded<Severity> {
    match text(value)? {
        "error" => Ok(Severity::Error),
        "warning" => Ok(Severity::Warning),
        "info" => Ok(Severity::Info),
        _ => Err(fault(value, "expected error, warning or info")),
    }
}

fn gap(value: &Value) -> Loaded<UpstreamGap> {
    let fields = Fields::of(value, "releases mended")?;
    let mended = fields.get("mended").map(|mended| version(text(mended)?, mended)).transpose()?;
    // Left out, the releases are all those before the mending one.
    let releases = match mended.filter(|_| fields.get("releases").is_none()) {
        Some(mended) => Range::parse(&format!("<{mended}")).unwrap_or_default(),
        None => fields.range("releases")?,
    };
    Ok(UpstreamGap { releases, mended })
}
