//! `Fn::ForEach`, which repeats a map's entries.

use std::rc::Rc;

use rolefit_model::MayGrant;
use rolefit_syntax::text::{Spelling, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Value};

use super::{BYTES_PER_STEP, Evaluation, MAX_DEPTH, StackId, as_call};

pub const FOR_EACH: &str = "Fn::ForEach::";

impl Evaluation<'_> {
    /// A map's entries, with those of each loop in the loop's place.
    pub(super) fn unrolled(&mut self, stack: StackId, map: &Value) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(map.entries().len());
        for entry in map.entries() {
            match entry.value.items() {
                _ if !entry.key.starts_with(FOR_EACH) => entries.push(entry.clone()),
                [name, collection, body] if name.text().is_some() && body.is_map() && self.depth < MAX_DEPTH => {
                    self.depth += 1;
                    self.unroll(stack, name.str(), collection, body, &mut entries);
                    self.depth -= 1;
                }
                _ => self.refuse("`Fn::ForEach` takes a name, a list and a map.", entry.span()),
            }
        }
        entries
    }

    fn unroll(&mut self, stack: StackId, name: &str, collection: &Value, body: &Value, entries: &mut Vec<Entry>) {
        if let Some(stack) = self.stacks.get_mut(stack) {
            stack.has_loops = true;
        }
        self.mark_repeated(body.span);
        let collection = self.value(stack, collection);
        if collection.is_unknown() {
            let (what, instead) = ("a loop over a list that is not known", super::references::GIVE_PARAMETER);
            return self.add_gap(what.to_owned(), instead, collection.span, MayGrant::AnyRole);
        }
        for item in collection.items() {
            let round = self.filled(body, name, item.str());
            entries.extend(self.unrolled(stack, &round));
        }
    }

    /// The value with `item` in the place of the loop's name.
    fn filled(&mut self, value: &Value, name: &str, item: &str) -> Value {
        let kind = match &value.kind {
            _ if !self.spend(1, value.span) => Kind::Null,
            _ if as_call(value).is_some_and(|call| call.key == "Ref" && call.value.as_str() == Some(name)) => {
                return super::result(item, value);
            }
            Kind::Text(text) => Kind::Text(self.filled_text(text, name, item)),
            Kind::List(items) => Kind::List(Rc::new(items.iter().map(|it| self.filled(it, name, item)).collect())),
            Kind::Map(entries) => {
                let fill =
                    |it: &Entry| Entry::new(self.filled_text(&it.key, name, item), self.filled(&it.value, name, item));
                Kind::Map(Rc::new(entries.iter().map(fill).collect()))
            }
            other => other.clone(),
        };
        Value { kind, ..value.clone() }
    }

    fn filled_text(&mut self, text: &Text, name: &str, item: &str) -> Text {
        let mut filled = TextBuilder::default();
        let mut copied = 0;
        self.spend(text.len() / BYTES_PER_STEP, text.span().unwrap_or_default());
        for (brace, mark) in text.match_indices(&format!("{{{name}}}")) {
            let item = match text.as_bytes().get(copied..brace).and_then(<[u8]>::last) {
                Some(b'$') => item.to_owned(),
                Some(b'&') => item.chars().filter(|it| !it.is_ascii() || it.is_ascii_alphanumeric()).collect(),
                _ => continue,
            };
            let place = text.span_of(brace - 1..brace + mark.len()).unwrap_or_default();
            if !self.spend(1 + item.len() / BYTES_PER_STEP, place) {
                break;
            }
            filled.push_slice(text, copied..brace - 1).push_at(&item, place, Spelling::Expression);
            copied = brace + mark.len();
        }
        if copied == 0 { text.clone() } else { filled.push_slice(text, copied..text.len()).finish() }
    }
}
