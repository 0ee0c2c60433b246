//! Resources into the set-up, whether they come from source, a plan, a state or Pulumi.

mod aws;
mod helm;
mod iam;
mod kubernetes;
mod unfollowed;

use rolefit_model::Problem;
use rolefit_model::{Gap, Inventory, MayGrant};
use rolefit_syntax::text::{Spelling, Text, symbol};
use rolefit_syntax::{Value, parse_nested};

use crate::eval::terraform::{Resource, unknown};
use crate::with_symbols;

/// Whether resources of this type can matter. Others are evaluated only as far as these refer to them.
pub fn is_wanted(kind: &str) -> bool {
    iam::KINDS.contains(&kind)
        || unfollowed::KINDS.contains(&kind)
        || aws::is_wanted(kind)
        || kubernetes::is_wanted(kind)
        || kind == "helm_release"
}

/// Where the resources come from, which tells how much may be missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Files that were picked or pasted.
    Excerpt,
    /// All that one `apply` manages.
    Whole,
}

pub fn read(resources: &[Resource], extent: Extent, inventory: &mut Inventory) {
    let of_kind = |kind: &str| -> Vec<Fields<'_>> {
        resources.iter().filter(|resource| resource.kind == kind).map(|resource| Fields(&resource.attributes)).collect()
    };
    iam::read(&of_kind, extent, inventory);
    unfollowed::read(&of_kind, inventory);
    aws::read(&of_kind, inventory);
    for Resource { kind, attributes } in resources {
        match kind.as_str() {
            "helm_release" => helm::read(Fields(attributes), inventory),
            _ => kubernetes::read(kind, Fields(attributes), inventory),
        }
    }
}

/// The resources of one type.
type OfKind<'a, 'r> = &'a dyn Fn(&str) -> Vec<Fields<'r>>;

/// The attributes of a resource or of a nested block.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Value);

impl<'a> Fields<'a> {
    /// An attribute as it is, unless it is left out, null or empty. State keeps an empty string for what is not set.
    fn raw(self, key: &str) -> Option<&'a Value> {
        self.0.get(key).filter(|value| value.as_str() != Some(""))
    }

    /// An attribute that may be left out, with its placeholders as symbols.
    fn optional(self, key: &str) -> Option<Value> {
        self.raw(key).filter(|value| Self::is_given(value)).map(with_symbols)
    }

    /// False for a variable whose default is blank.
    fn is_given(value: &Value) -> bool {
        unknown::settled(value).as_str().map_or(value.text().is_none(), |text| !text.is_empty())
    }

    /// An attribute that Terraform insists on, which is unknown where a paste leaves it out.
    fn required(self, key: &str) -> Value {
        let missing = || Value::from_text(symbol::fresh(&format!("<{key}>"), self.0.span)).used_at(self.0.span);
        self.raw(key).map_or_else(missing, with_symbols)
    }

    fn text(self, key: &str) -> Text {
        self.required(key).text().cloned().unwrap_or_default()
    }

    fn is_on(self, key: &str) -> bool {
        self.raw(key).and_then(Value::as_bool) == Some(true)
    }

    fn blocks(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.0.items_at(&[key]).iter().map(Fields)
    }

    /// The items of a list. One that is not known stands as a single unknown item.
    fn list(self, key: &str) -> Vec<Value> {
        self.optional(key).iter().flat_map(Value::items).filter(|item| !item.is_null()).cloned().collect()
    }
}

/// The YAML or JSON documents in an attribute, or nothing where they cannot be read.
fn documents(what: &str, value: &Value, inventory: &mut Inventory) -> Option<Vec<Value>> {
    if value.is_unknown() {
        note_unknown(what, value, inventory);
        return None;
    }
    let parsed = parse_nested(value);
    // What an expression stands for may be just what the text lacks to parse.
    let is_computed =
        |text: &Text| text.has_symbol() || text.pieces().any(|piece| piece.spelling == Spelling::Expression);
    let is_broken = parsed.documents.is_empty() && !parsed.errors.is_empty();
    if !value.text().is_some_and(is_computed) {
        inventory.problems.extend(parsed.errors.into_iter().map(Problem::from));
    } else if is_broken {
        note_unknown(&format!("{what} that this template makes"), value, inventory);
    }
    (!is_broken).then(|| parsed.documents.iter().map(with_symbols).collect())
}

/// Notes a document of which nothing is known, with what to give in its place.
fn note_unknown(what: &str, value: &Value, inventory: &mut Inventory) {
    if inventory.gaps.last().is_some_and(|last| last.span == value.span) {
        return;
    }
    let expression = unknown::expression(value.as_str().unwrap_or_default());
    let instead = if expression.contains("file(") {
        "Add that file to the inputs."
    } else if expression.starts_with("var.") {
        "Add the `.tfvars` file that sets it to the inputs."
    } else if expression.starts_with("data.http.") {
        "Save the file that it fetches, and add that to the inputs."
    } else {
        "Give the source that spells it out, or what `terraform show -json` prints after an apply."
    };
    let what =
        if matches!(expression.as_str(), "" | "...") { what.to_owned() } else { format!("{what} `{expression}`") };
    let grants = if value.span.is_somewhere() { MayGrant::Decides(value.span) } else { MayGrant::NoOne };
    inventory.gaps.push(Gap { what, instead: instead.to_owned(), span: value.span, grants, ..Gap::default() });
}
