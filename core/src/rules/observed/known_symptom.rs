use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::credentials::data;
use rolefit_model::Inventory;
use rolefit_model::catalog::{Catalog, Symptom};
use rolefit_syntax::text::Text;

pub static RULE: Rule = Rule {
    name: "known-symptom",
    summary: "Explains messages in a log that name no permission and that have a known cause.",
    why: "The message seldom says what to change, and the cause is usually in another file.",
    bad: "Warning  CannotConnectToProvider  cannot calculate the hash for the credentials file: token file name cannot be empty",
    good: "Normal  CreatedExternalResource  Successfully requested creation of external resource",
    controller: "",
    limits: "It goes by the words alone. Beside its controller's manifests or policy it is a warning, or a note if another finding has the cause. \
             A message that any pod may log is a warning, and only where there is no other.",
};

/// A message that is of no one controller.
pub fn general(inventory: &Inventory) -> Option<Diagnostic> {
    let in_log = |log: &Text| {
        data::logs().items().iter().find_map(|symptom| {
            let text = symptom.str_at(&["text"]);
            let place = log.find(text).map(|at| log.span_of(at..at + text.len()).unwrap_or_default())?;
            Some(RULE.risk(symptom.str_at(&["means"])).at(place, "").help(symptom.str_at(&["help"])))
        })
    };
    inventory.logs.iter().find_map(in_log)
}

/// `impact` is asked with the id of the controller that the symptom is of.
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
