//! Policy documents, wherever they are held.

use std::rc::Rc;

use rolefit_model::{Document, Gap, Inventory, Problem};
use rolefit_syntax::text::{Text, symbol};
use rolefit_syntax::{Kind, Value, parse_nested};

use super::with_symbols;
use crate::problems;

/// The policy document that a value holds in any nesting, compiled. What is wrong with its text goes into `inventory`.
pub fn policy_document(value: &Value, inventory: &mut Inventory) -> Rc<Document> {
    let value = if value.text().is_some_and(|text| text.contains('"')) { value.clone() } else { with_symbols(value) };
    let parsed = parse_nested(&value);
    let document = parsed.documents.first().map(with_symbols);
    if document.is_none() && value.text().is_some_and(Text::has_symbol) {
        // An unknown part may be why the text does not parse, so this is a gap rather than a syntax error.
        let what = "a policy whose text is put together from values that are not known";
        let instead = "Give the finished policy, as a plan or `aws iam get-policy-version` shows it.";
        inventory.gaps.push(Gap::new(what, instead, value.span));
    } else {
        inventory.problems.extend(parsed.errors.into_iter().map(Problem::from));
    }
    let unknown = || Value { kind: Kind::Text(symbol::fresh("<policy>", value.span).into()), ..value.clone() };
    let document = document.unwrap_or_else(unknown);
    find_duplicate_keys(&document, &mut inventory.problems);
    Document::new(document)
}

pub fn find_duplicate_keys(value: &Value, problems: &mut Vec<Problem>) {
    if let Kind::List(items) = &value.kind {
        for item in items.iter() {
            find_duplicate_keys(item, problems);
        }
    }
    let entries = value.entries();
    for (earlier, later) in value.repeated_keys() {
        if let (Some(lost), Some(kept)) = (entries.get(earlier), entries.get(later)) {
            problems.push(problems::duplicate_key(lost, kept));
        }
    }
    for entry in entries {
        find_duplicate_keys(&entry.value, problems);
    }
}
