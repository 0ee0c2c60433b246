//! The functions that compute with their arguments.

use std::rc::Rc;

use rolefit_model::{MayGrant, Problem, ProblemKind};
use rolefit_syntax::text::{Spelling, Text, TextBuilder, symbol};
use rolefit_syntax::{Kind, Syntax, Value, to_json};

use super::{BYTES_PER_STEP, Evaluation, Section, StackId, result, seen_from, unknown};

/// What each function takes, for the finding on one that is given something else.
const SIGNATURES: [(&str, &str); 9] = [
    ("Ref", "the name of a parameter or a resource"),
    ("Fn::GetAtt", "a resource's name and an attribute"),
    ("Fn::Sub", "a string, or a list of a string and a map"),
    ("Fn::Join", "a delimiter and a list of strings"),
    ("Fn::Split", "a delimiter and a string"),
    ("Fn::Select", "an index and a list that has such an item"),
    ("Fn::If", "a condition's name and two values"),
    ("Fn::FindInMap", "a mapping's name and two keys that it has"),
    ("Fn::ImportValue", "the name of an export"),
];
/// No permission depends on what these give.
const OPAQUE: [&str; 3] = ["Fn::GetAZs", "Fn::Cidr", "Fn::Base64"];

impl Evaluation<'_> {
    pub(super) fn call(&mut self, stack: StackId, function: &str, argument: &Value, written: &Value) -> Value {
        if let Some(value) = self.known_call(stack, function, argument, written) {
            return value;
        }
        if let Some((_, takes)) = SIGNATURES.iter().find(|(name, _)| *name == function) {
            if self.spend(0, written.span) {
                self.refuse(&format!("`{function}` takes {takes}."), written.span);
            }
        } else if function == "Fn::Transform" {
            self.note_transform(written.span);
        } else if !OPAQUE.contains(&function) {
            let instead = "Give the template as it is deployed, which `aws cloudformation get-template` prints.";
            self.add_gap(format!("the function `{function}`"), instead, written.span, MayGrant::NoOne);
        }
        unknown(&format!("<{function}>"), written)
    }

    fn known_call(&mut self, stack: StackId, function: &str, argument: &Value, written: &Value) -> Option<Value> {
        match (function, argument.items()) {
            ("Fn::If", arguments) => return Some(self.choose(stack, arguments.try_into().ok()?, written)),
            ("Fn::Sub", [template]) => return self.substitute(stack, template, &Value::default(), written),
            ("Fn::Sub", [template, variables]) => return self.substitute(stack, template, variables, written),
            ("Fn::FindInMap", [_, _, _, ..]) => return self.find_in_map(stack, argument.items(), written),
            ("Fn::Select", [index, list]) => return self.select(stack, index, list, written),
            _ if OPAQUE.contains(&function) || function == "Fn::Transform" => return None,
            _ => {}
        }
        let argument = self.value(stack, argument);
        let found = match (function, argument.items()) {
            ("Fn::Join", [delimiter, list]) => return self.join(delimiter.text()?, list, written),
            ("Fn::Split", [delimiter, text]) => return Some(split(delimiter.text()?, text.text()?, written)),
            ("Fn::Length", _) if argument.is_unknown() => unknown("<Fn::Length>", written),
            ("Fn::Length", items) => Value::from_text(items.len().to_string()),
            ("Fn::ToJsonString", _) => {
                let has_room = self.spend(to_json(&argument).len() / BYTES_PER_STEP, written.span);
                return has_room.then(|| Value::new(Kind::Encoded(Rc::new(argument)), written.span, Syntax::Computed));
            }
            ("Ref", [name]) => self.reference(stack, name.as_str()?, written.span),
            ("Fn::GetAtt", [path]) => {
                let (resource, attribute) = path.as_str()?.split_once('.')?;
                self.attribute(stack, resource, attribute)
            }
            ("Fn::GetAtt", [resource, path @ ..]) => {
                let path: Vec<_> = path.iter().map(Value::as_str).collect::<Option<_>>()?;
                self.attribute(stack, resource.as_str()?, &path.join("."))
            }
            ("Fn::ImportValue", [name]) => self.import(stack, name.text()?),
            ("Fn::GetStackOutput", _) => {
                self.stack_output(stack, argument.text_at(&["StackName"])?, argument.text_at(&["OutputName"])?)
            }
            _ => return None,
        };
        Some(seen_from(found, written))
    }

    fn join(&mut self, delimiter: &Text, list: &Value, written: &Value) -> Option<Value> {
        if !list.is_list() {
            return list.is_unknown().then(|| unknown("<Fn::Join>", written));
        }
        let mut joined = TextBuilder::default();
        for (index, item) in list.items().iter().enumerate() {
            if index > 0 {
                self.append(&mut joined, delimiter, written)?;
            }
            self.append(&mut joined, &text_of(item)?, written)?;
        }
        Some(Value { kind: Kind::Text(joined.finish()), ..written.clone() })
    }

    /// Returns `None` if the text is past the limit.
    fn append(&mut self, built: &mut TextBuilder, text: &Text, written: &Value) -> Option<()> {
        if !self.spend(1 + text.len() / BYTES_PER_STEP, written.span) {
            return None;
        }
        built.push(text);
        Some(())
    }

    fn substitute(&mut self, stack: StackId, template: &Value, variables: &Value, written: &Value) -> Option<Value> {
        let template = if template.is_map() { self.value(stack, template) } else { template.clone() };
        let text = template.text()?;
        let mut filled = TextBuilder::default();
        let mut copied = 0;
        while let Some((start, end, name)) = next_variable(text, copied) {
            self.append(&mut filled, &text.slice(copied..start), written)?;
            copied = end;
            if name.starts_with('!') {
                filled.push_slice(text, start..start + 2).push_slice(text, start + 3..end);
                continue;
            }
            let place = Value::new(Kind::Null, text.span_of(start..end).unwrap_or(written.span), written.syntax);
            self.spend(variables.entries().len() / BYTES_PER_STEP, written.span);
            let value = match (variables.entry(name), name.split_once('.')) {
                (Some(own), _) => self.value(stack, &own.value),
                _ if !name.starts_with("AWS::") && (name.contains(':') || matches!(name, "*" | "?" | "$")) => {
                    let problem = Problem::new(
                        ProblemKind::Invalid,
                        format!("`Fn::Sub` looks for `{name}` in the template, and fails."),
                    );
                    let help = format!("Write `${{!{name}}}` to leave the variable to IAM.");
                    self.report(problem.at(place.span, "").help(help));
                    filled.push_slice(text, start..end);
                    continue;
                }
                (None, Some((resource, attribute))) => self.attribute(stack, resource, attribute),
                (None, None) => self.reference(stack, name, place.span),
            };
            let value = seen_from(value, &place);
            let part = if value.is_null() { Text::default() } else { text_of(&value)? };
            if start == 0 && end == text.len() && !value.is_null() {
                let origin = if value.defined == place.span { written } else { &value };
                return Some(Value { kind: Kind::Text(part), span: written.span, ..origin.clone() });
            }
            self.append(&mut filled, &part, written)?;
        }
        self.append(&mut filled, &text.slice(copied..text.len()), written)?;
        Some(Value { kind: Kind::Text(filled.finish()), ..written.clone() })
    }

    /// Warns of what `Fn::Sub` would fill in, in a text that is not under it.
    pub(super) fn check_plain_text(&mut self, stack: StackId, text: &Text) {
        let mut from = 0;
        self.spend(text.len() / BYTES_PER_STEP, text.span().unwrap_or_default());
        while let Some((start, end, name)) = next_variable(text, from) {
            let is_declared =
                |section| self.stack(stack).find(section, name.split('.').next().unwrap_or(name)).is_some();
            if name.starts_with("AWS::") || is_declared(Section::Parameters) || is_declared(Section::Resources) {
                let problem = Problem::new(
                    ProblemKind::Misleading,
                    format!("CloudFormation fills in `${{{name}}}` only under `Fn::Sub`."),
                );
                let help =
                    "Put the text under `Fn::Sub`. For a key, write the whole document as one JSON string under it.";
                return self.report(problem.at(text.span_of(start..end).unwrap_or_default(), "").help(help));
            }
            from = end;
        }
    }

    fn select(&mut self, stack: StackId, index: &Value, list: &Value, written: &Value) -> Option<Value> {
        let index = self.value(stack, index);
        let Some(index) = index.text()?.literal() else { return Some(unknown("<Fn::Select>", written)) };
        let index: usize = index.parse().ok()?;
        if list.is_list() {
            return Some(self.value(stack, list.items().get(index)?).used_at(written.span));
        }
        let list = self.value(stack, list);
        if let Some(whole) = list.text().filter(|_| list.is_unknown()) {
            let shown = format!("<item {index} of {}>", symbol::spell_out(whole));
            return self.spend(whole.len(), written.span).then(|| result(&symbol::scoped(&shown, whole), written));
        }
        Some(match list.items().get(index) {
            Some(item) => seen_from(item.clone(), written),
            // To CloudFormation, an empty list parameter holds one empty string.
            None if index == 0 => result("", written),
            // A default may be overridden, and what is not known may hold further delimiters.
            None => unknown("<Fn::Select>", written),
        })
    }

    /// Where a key is not known, the value is still known if every key gives the same.
    fn find_in_map(&mut self, stack: StackId, arguments: &[Value], written: &Value) -> Option<Value> {
        let mut keys = Vec::new();
        for key in arguments.iter().take(3) {
            let key = self.value(stack, key);
            keys.push(self.settled(key.as_str()?));
        }
        let (name, path) = keys.split_first()?;
        let Some(mapping) = self.stack(stack).find(Section::Mappings, name) else {
            return Some(unknown("<Fn::FindInMap>", written));
        };
        self.mark_repeated(mapping.span);
        let mut candidates = vec![&mapping];
        for key in path {
            self.spend(candidates.iter().map(|it| it.entries().len()).sum(), written.span);
            let entries = candidates.into_iter().flat_map(Value::entries);
            candidates =
                entries.filter(|it| it.key == key.as_str() || symbol::occurs_in(key)).map(|it| &it.value).collect();
        }
        let is_open = path.iter().any(|key| symbol::occurs_in(key));
        let fallback = arguments.get(3).and_then(|options| options.get("DefaultValue"));
        let found = match (&candidates[..], fallback) {
            ([], Some(fallback)) => fallback,
            ([only], _) if !is_open => only,
            ([first, rest @ ..], None)
                if first.as_str().is_some() && rest.iter().all(|it| it.as_str() == first.as_str()) =>
            {
                first
            }
            ([], None) if !is_open && !super::has_calls(&mapping) && arguments.iter().all(|it| !it.is_map()) => {
                return None;
            }
            _ => return Some(unknown("<Fn::FindInMap>", written)),
        };
        Some(seen_from(self.value(stack, found), written))
    }
}

/// The range and the name of the first `${...}` from `from` on.
fn next_variable(text: &str, from: usize) -> Option<(usize, usize, &str)> {
    let start = from + text.get(from..)?.find("${")?;
    let (name, _) = text.get(start + 2..)?.split_once('}')?;
    Some((start, start + name.len() + 3, name.trim_end()))
}

fn text_of(value: &Value) -> Option<Text> {
    match &value.kind {
        Kind::Encoded(tree) => Some(to_json(tree)),
        Kind::Bool(_) => Some(Text::at(value.as_str()?, value.span, Spelling::Escaped)),
        _ => value.text().cloned(),
    }
}

pub(super) fn split(delimiter: &str, text: &Text, written: &Value) -> Value {
    // An unknown at the start may be a whole ARN or URL, with any number of delimiters.
    if delimiter.is_empty() || text.starts_with(symbol::is_reserved) {
        return result(&symbol::scoped(&symbol::spell_out(text), &format!("{delimiter} {text}")), written);
    }
    let item = |part| {
        Value::new(Kind::Text(text.part(part)), text.part(part).span().unwrap_or(written.span), Syntax::Computed)
    };
    Value::from_items(text.split(delimiter).map(item).collect(), written.span)
}
