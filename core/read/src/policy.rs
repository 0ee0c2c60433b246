//! Policy documents, wherever they are held.

use std::rc::Rc;

use rolefit_model::{Document, Gap, Inventory, MayGrant, Problem};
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
        // What is not known may be just what the text lacks to be JSON.
        inventory.gaps.push(Gap {
            what: "a policy whose text is put together from values that are not known".to_owned(),
            instead: "Give the finished policy, as a plan or `aws iam get-policy-version` shows it.".to_owned(),
            span: value.span,
            grants: MayGrant::NoOne,
            ..Gap::default()
        });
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
        items.iter().for_each(|item| find_duplicate_keys(item, problems));
    }
    let entries = value.entries();
    for (earlier, later) in value.repeated_keys() {
        problems.extend(
            entries.get(earlier).zip(entries.get(later)).map(|(lost, kept)| problems::duplicate_key(lost, kept)),
        );
    }
    entries.iter().for_each(|entry| find_duplicate_keys(&entry.value, problems));
}
