use rolefit_model::Inventory;
use rolefit_model::catalog::{Catalog, Symptom};
use rolefit_syntax::Value;

use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::credentials::data;
use crate::rules::find_in_logs;

pub static RULE: Rule = Rule {
    name: "known-symptom",
    summary: "Explains messages in a log that name no permission and that have a known cause.",
    why: "The message seldom says what to change, and the cause is usually in another file.",
    bad: "Warning  CannotConnectToProvider  cannot calculate the hash for the credentials file: token file name \
          cannot be empty",
    good: "Normal  CreatedExternalResource  Successfully requested creation of external resource",
    controller: "",
    limits: "It goes by the words alone. Beside its controller's manifests or policy it is a warning, or a note if \
             another finding has the cause. A message with many possible causes is reported only if nothing else is: \
             as a warning, or as a note if the log merely lies in a checked folder.",
};

/// Reports the first place of a message that belongs to no one controller. If the symptom has `after`, the same log
/// must hold one of those texts too.
fn in_logs(symptom: &Value, inventory: &Inventory, impact: Impact) -> Option<Diagnostic> {
    let text = symptom.str_at(&["text"]);
    let after = symptom.items_at(&["after"]);
    let logs = inventory.logs.iter().filter(|log| after.is_empty() || after.iter().any(|it| log.contains(it.str())));
    let place = find_in_logs(logs, text)?;
    Some(RULE.diagnostic(impact, symptom.str_at(&["means"])).at(place, "").help(symptom.str_at(&["help"])))
}

/// Reports the first message that may have many causes.
pub fn general(inventory: &Inventory, impact: Impact) -> Option<Diagnostic> {
    let is_general = |symptom: &&Value| symptom.entry("explains").is_none();
    data::logs().items().iter().filter(is_general).find_map(|symptom| in_logs(symptom, inventory, impact))
}

/// The messages that name their cause, each with the actions whose denial it accounts for.
pub fn telling(inventory: &Inventory, impact: Impact) -> Vec<(Diagnostic, Vec<String>)> {
    let found = |symptom: &Value| {
        let actions = symptom.entry("explains")?.value.items().iter().map(|action| action.str().to_owned()).collect();
        Some((in_logs(symptom, inventory, impact)?, actions))
    };
    if inventory.logs.is_empty() { Vec::new() } else { data::logs().items().iter().filter_map(found).collect() }
}

/// Reports the messages that the catalog lists for each controller. `impact` takes the controller's id.
pub fn check(inventory: &Inventory, catalog: &Catalog, impact: &dyn Fn(&str) -> Impact) -> Vec<Diagnostic> {
    if inventory.logs.is_empty() {
        return Vec::new();
    }
    let mut diagnostics = Vec::new();
    for controller in catalog.all() {
        let diagnostic = |symptom: &Symptom| {
            let place = inventory.logs.iter().find_map(|log| symptom.place_in(log))?;
            let diagnostic = RULE.diagnostic(impact(&controller.id), &symptom.means);
            Some(diagnostic.at(place, format!("a message of {}", controller.name)).help(&symptom.help))
        };
        diagnostics.extend(controller.symptoms.iter().filter_map(diagnostic));
    }
    diagnostics
}
