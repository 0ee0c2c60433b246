//! The config's `applications`: what a workload of the user's own needs. Each becomes an entry of the catalog.

use rolefit_types::Input;
use serde::Deserialize;
use serde_json::{Value, json};

use super::config::CONFIG_NAME;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Application {
    service_account: String,
    needs: Vec<Need>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Need {
    actions: Vec<String>,
    resources: Vec<String>,
}

/// The values that every entry of the catalog has.
const PLACEHOLDERS: [&str; 3] = ["{partition}", "{region}", "{account}"];

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"-.".contains(&it))
}

fn is_action(action: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    action.split_once(':').is_some_and(|(service, name)| is_word(service) && is_word(name))
}

fn is_resource(resource: &str) -> bool {
    let plain = PLACEHOLDERS.iter().fold(resource.to_owned(), |text, placeholder| text.replace(placeholder, "x"));
    resource == "*" || (rolefit_iam::Arn::parse(&plain).is_some() && !plain.contains(['{', '}', '<', '>']))
}

impl Application {
    fn namespace_and_name(&self) -> Option<(&str, &str)> {
        self.service_account.split_once('/').filter(|(namespace, name)| is_name(namespace) && is_name(name))
    }

    /// The field that is wrong, and how.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        if self.namespace_and_name().is_none() {
            return Some(("serviceAccount", "must be a namespace and a name, as in `shop/orders`".into()));
        }
        if self.needs.is_empty() || self.needs.iter().any(|it| it.actions.is_empty() || it.resources.is_empty()) {
            return Some(("needs", "must have entries, each with `actions` and `resources`".into()));
        }
        if let Some(action) = self.needs.iter().flat_map(|it| &it.actions).find(|it| !is_action(it)) {
            return Some(("needs", format!("has `{action}`: name each action in full, as in `s3:GetObject`")));
        }
        let resource = self.needs.iter().flat_map(|it| &it.resources).find(|it| !is_resource(it))?;
        Some(("needs", format!("has `{resource}`, which is neither an ARN nor `*`")))
    }

    /// The catalog file for it. `config` is the config file's name.
    pub fn as_catalog(&self, config: &str) -> Option<Input> {
        let (namespace, name) = self.namespace_and_name()?;
        let id = format!("app-{namespace}-{name}").replace('.', "-");
        let entry = json!({
            "schema": 1,
            "id": id,
            "name": format!("The application {}", self.service_account),
            "releases": ["current"],
            "serviceAccount": { "namespace": namespace, "name": name, "exact": true },
            "requests": self.needs.iter().flat_map(Need::requests).collect::<Vec<_>>(),
        });
        Some(Input { name: format!("{config}#{id}"), text: entry.to_string(), ..Input::default() })
    }
}

impl Need {
    fn requests(&self) -> impl Iterator<Item = Value> {
        self.resources.iter().flat_map(|resource| {
            // A star stands for names that are made up at run time, so only a grant as wide covers it.
            let resource = if resource == "*" { resource.clone() } else { resource.replace('*', "<any>") };
            let denied = "The config lists it among the application's needs.";
            let request =
                |action| json!({ "action": action, "resource": resource, "denied": denied, "evidence": CONFIG_NAME });
            self.actions.iter().map(request).collect::<Vec<_>>()
        })
    }
}
