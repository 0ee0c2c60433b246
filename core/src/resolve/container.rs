//! The environment, the flags and the config files of a controller's container, from its Helm values and its manifest.

use rolefit_model::catalog::{Query, Source, documents};
use rolefit_model::{Inventory, Object};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::Installation;

/// Where charts take the environment and the flags of their main container.
const ENV_KEYS: [&str; 4] = ["env", "extraEnv", "extraEnvVars", "envs"];
const ARG_KEYS: [&str; 3] = ["extraArgs", "additionalArgs", "args"];

/// The settings under any of `chart_keys` in the values, then those under `container_keys` in the workload.
fn settings<'a>(installation: &Installation<'a>, chart_keys: &[&str], container_keys: &[&str]) -> Vec<&'a Value> {
    let sections = installation.values().flat_map(|values| [Some(values), values.get("controller")]).flatten();
    let in_values = sections.flat_map(|section| chart_keys.iter().filter_map(|key| section.get(key)));
    let containers = installation.workload.map_or(&[][..], Object::containers).iter();
    in_values.chain(containers.flat_map(|it| container_keys.iter().filter_map(|key| it.get(key)))).collect()
}

/// The variables, as a map.
pub fn environment(installation: &Installation<'_>) -> Value {
    let inventory = installation.inventory;
    let mut variables = Vec::new();
    for source in settings(installation, &["envFrom"], &["envFrom"]).into_iter().flat_map(Value::items) {
        for entry in source.get("configMapRef").map_or(&[][..], |reference| config_map(reference, inventory)) {
            variables.push(Entry::new(format!("{}{}", source.str_at(&["prefix"]), entry.key), entry.value.clone()));
        }
    }
    // A chart may take a map, or a list as Kubernetes does.
    for setting in settings(installation, &ENV_KEYS, &["env"]) {
        variables.extend_from_slice(setting.entries());
        variables.extend(setting.items().iter().filter_map(|item| variable(item, inventory)));
    }
    Value::from_entries(variables, Span::NOWHERE)
}

/// Whether its settings give it access keys: a credentials file, or a setting of its chart for them.
pub fn has_access_keys(installation: &Installation<'_>) -> bool {
    let credentials = installation.controller.credentials();
    let in_file = credentials.key_file.iter().flat_map(|file| &file.filled_by);
    credentials.access_keys.iter().chain(in_file).any(|query| !installation.query(query).is_empty())
        || environment(installation).get("AWS_SHARED_CREDENTIALS_FILE").is_some()
}

/// Whether it takes every key of a Secret as a variable, among which may be access keys.
pub fn takes_whole_secret(installation: &Installation<'_>) -> bool {
    let mut sources = settings(installation, &["envFrom"], &["envFrom"]).into_iter().flat_map(Value::items);
    sources.any(|source| source.get("secretRef").is_some())
}

/// An item of `env`. A value that is kept outside the inputs is a symbol.
fn variable(item: &Value, inventory: &Inventory) -> Option<Entry> {
    let name = item.text_at(&["name"])?;
    let in_config_map = || {
        let reference = item.at(&["valueFrom", "configMapKeyRef"])?;
        Some(&config_map(reference, inventory).iter().find(|entry| entry.key == reference.str_at(&["key"]))?.value)
    };
    let value = match item.get("value").or_else(in_config_map) {
        Some(value) => value.clone(),
        None => Value::from_text(Text::symbol(&format!("${name}"))).used_at(item.get("valueFrom")?.span),
    };
    Some(Entry::new(name.clone(), value))
}

/// The data of the ConfigMap that a container names, where the inputs hold just one of that name.
fn config_map<'a>(reference: &Value, inventory: &'a Inventory) -> &'a [Entry] {
    let mut found = objects_named("ConfigMap", reference.str_at(&["name"]), inventory);
    match (found.next(), found.next()) {
        (Some(only), None) => only.value.get("data").map_or(&[], Value::entries),
        _ => &[],
    }
}

fn objects_named<'a>(kind: &str, name: &str, inventory: &'a Inventory) -> impl Iterator<Item = &'a Object> {
    let candidates = inventory.objects.candidates(name, None).into_iter();
    candidates.filter(move |object| object.kind() == kind && object.name().is_some_and(|own| own == name))
}

/// The documents in the ConfigMaps and Secrets that the pod mounts or names, and in the settings that hold such files.
pub fn config_files(installation: &Installation<'_>) -> Vec<Value> {
    let Installation { inventory, controller, workload, helm, .. } = installation;
    // A user's catalog file could otherwise send this in circles.
    let find = |queries: &[Query]| -> Vec<Value> {
        queries.iter().filter(|query| query.source != Source::Config).flat_map(|it| installation.query(it)).collect()
    };
    let volumes = workload.and_then(Object::pod).map_or(&[][..], |pod| pod.items_at(&["spec", "volumes"]));
    let mounted = volumes.iter().map(|volume| match volume.get("configMap") {
        Some(source) => ("ConfigMap", source.str_at(&["name"])),
        None => ("Secret", volume.str_at(&["secret", "secretName"])),
    });
    let names = find(&controller.detect.config_names);
    let named = names.iter().flat_map(|name| ["Secret", "ConfigMap"].map(|kind| (kind, name.str())));

    let namespace = workload.and_then(Object::namespace_value).or_else(|| (*helm)?.namespace.as_ref());
    let is_in_namespace =
        |it: &&Object| it.namespace_value().zip(namespace).is_none_or(|(one, other)| one.str() == other.str());
    let data_of = |(kind, name): (&str, &str)| {
        let object = objects_named(kind, name, inventory).find(is_in_namespace)?;
        object.value.get(if kind == "Secret" { "stringData" } else { "data" })
    };
    let files = mounted.chain(named).filter_map(data_of).flat_map(Value::entries).map(|entry| entry.value.clone());
    files.chain(find(&controller.detect.configs)).flat_map(|file| documents(&file)).collect()
}

/// The flags, as a map from names without dashes. One that repeats has a list.
pub fn flags(installation: &Installation<'_>) -> Value {
    let mut flags: Vec<(Text, Vec<Value>)> = Vec::new();
    for setting in settings(installation, &ARG_KEYS, &["command", "args"]) {
        for (name, value) in setting.entries().iter().map(flag_in_map).chain(flags_in_words(setting.items())) {
            match flags.iter_mut().find(|(known, _)| *known == name) {
                Some((_, values)) => values.push(value),
                None => flags.push((name, vec![value])),
            }
        }
    }
    let entries = flags.into_iter().map(|(name, values)| match <[Value; 1]>::try_from(values) {
        Ok([only]) => Entry::new(name, only),
        Err(values) => Entry::new(name, Value::from_items(values, Span::NOWHERE)),
    });
    Value::from_entries(entries.collect(), Span::NOWHERE)
}

fn flag_in_map(Entry { key, value }: &Entry) -> (Text, Value) {
    let is_bare = value.is_null() || value.as_str() == Some("");
    (without_dashes(key), if is_bare { turned_on(key.span().unwrap_or_default()) } else { value.clone() })
}

/// Reads `--name=value`, `--name value` and `--name`. Programs in Go also take `-name=value`.
fn flags_in_words(words: &[Value]) -> impl Iterator<Item = (Text, Value)> {
    words.iter().enumerate().filter_map(|(index, word)| {
        let is_flag = |text: &&Text| text.starts_with("--") || (text.starts_with('-') && text.contains('='));
        let flag = without_dashes(word.text().filter(is_flag)?);
        if let Some((name, value)) = flag.split_once('=') {
            return Some((flag.part(name), Value::from_text(flag.part(value))));
        }
        let next = words.get(index + 1).filter(|next| next.text().is_some_and(|next| !next.starts_with('-')));
        Some((flag, next.cloned().unwrap_or_else(|| turned_on(word.span))))
    })
}

fn without_dashes(flag: &Text) -> Text {
    flag.narrow(|flag| flag.trim_start_matches('-'))
}

/// A `true` that no input spells.
pub fn turned_on(span: Span) -> Value {
    Value::new(Kind::Bool(true), span, Syntax::Computed)
}

pub fn unknown_variable<'a>(installation: &Installation<'a>) -> Option<&'a Value> {
    settings(installation, &ENV_KEYS, &["env"]).into_iter().find_map(unknown_among)
}

pub fn unknown_flag<'a>(installation: &Installation<'a>) -> Option<&'a Value> {
    settings(installation, &ARG_KEYS, &["args"]).into_iter().find_map(unknown_among)
}

/// A list of flags or variables that is unknown, or an unknown in it that is not the value of the flag before it.
fn unknown_among(setting: &Value) -> Option<&Value> {
    let mut takes_value = false;
    setting.items().iter().find(|word| {
        let is_value = std::mem::replace(&mut takes_value, word.str().starts_with('-') && !word.str().contains('='));
        word.is_unknown() && !is_value
    })
}
