//! Loads the part of a catalog file by which a controller is recognised.

use super::fields::{Fields, Loaded, each, fault, text, versions};
use super::{Controller, Detect, ServiceAccount, Symptom, Test};
use rolefit_syntax::Value;

pub const KEYS: &str = "schema id name repository releases limits detect serviceAccount symptoms";

/// Comes before any other test, so that a file from a later rolefit is not blamed for its new keys.
pub fn check_schema(file: &Value) -> Loaded<()> {
    match file.get("schema") {
        Some(schema) if schema.as_str() == Some("1") => Ok(()),
        Some(schema) => Err(fault(schema, "this rolefit reads catalog files of `schema: 1` only")),
        None => Err(fault(file, "a catalog file starts with `schema: 1`")),
    }
}

pub fn header(file: Fields) -> Loaded<Controller> {
    let id = file.string("id")?;
    if id.is_empty() || !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
        return Err(fault(file.require("id")?, "an id has only lower-case letters, digits and `-`"));
    }
    let listed = file.require("releases")?;
    let releases = versions(listed.items())?;
    if releases.is_empty() || !releases.is_sorted_by(|older, newer| older < newer) {
        return Err(fault(listed, "list at least one release, each once and the oldest first"));
    }
    Ok(Controller {
        name: file.optional("name")?.unwrap_or_else(|| id.clone()),
        id,
        repository: file.optional("repository")?.unwrap_or_default(),
        releases,
        limits: file.optional("limits")?.unwrap_or_default(),
        detect: file.get("detect").map(detect).transpose()?.unwrap_or_default(),
        service_account: file.get("serviceAccount").map(service_account).transpose()?,
        symptoms: each(file.items("symptoms"), &symptom)?,
        ..Controller::default()
    })
}

fn detect(value: &Value) -> Loaded<Detect> {
    let fields = Fields::of(value, "images charts chartVersions addons packages values signs unless")?;
    let mut chart_versions = Vec::new();
    for entry in fields.entries("chartVersions")? {
        let (releases, charts) = (versions(&[Value::from_text(entry.key.clone())])?, versions(entry.value.items())?);
        if releases.len() != 1 && releases.len() != charts.len() {
            return Err(fault(&entry.value, "a run of releases needs one chart version for each"));
        }
        chart_versions.extend(charts.into_iter().zip(releases.into_iter().cycle()));
    }
    Ok(Detect {
        images: fields.strings("images")?,
        charts: fields.strings("charts")?,
        chart_versions,
        addons: fields.strings("addons")?,
        packages: fields.queries("packages")?,
        values: each(fields.items("values"), &|item| Test::parse(text(item)?).map_err(|why| fault(item, why)))?,
        signs: fields.queries("signs")?,
        unless: fields.queries("unless")?,
    })
}

fn service_account(value: &Value) -> Loaded<ServiceAccount> {
    let fields = Fields::of(value, "namespace name valuesKey chartName chartBase optional")?;
    let values_key = fields.optional("valuesKey")?;
    Ok(ServiceAccount {
        namespace: fields.string("namespace")?,
        name: fields.string("name")?,
        values_key: values_key.as_deref().unwrap_or("serviceAccount").split('.').map(String::from).collect(),
        chart_name: fields.optional("chartName")?.unwrap_or_else(|| "{fullname}".into()),
        chart_base: fields.optional("chartBase")?,
        is_role_optional: fields.flag("optional")?,
    })
}

fn symptom(value: &Value) -> Loaded<Symptom> {
    let fields = Fields::of(value, "text means help evidence denies")?;
    Ok(Symptom {
        denies: fields.optional("denies")?,
        text: fields.string("text")?,
        means: fields.string("means")?,
        help: fields.string("help")?,
        evidence: fields.string("evidence")?,
    })
}
