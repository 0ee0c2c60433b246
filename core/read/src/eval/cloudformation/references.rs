//! `Ref` to parameters and pseudo parameters.

use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Kind, Value};

use super::functions::split;
use super::{Evaluation, Section, StackId};
use crate::symbol_for;

pub const GIVE_PARAMETER: &str = "Give the stack's parameter file too, or give the parameter a default.";
/// Owns the symbols that stand for a parameter whose default is empty.
const BLANK: &str = "blank";

impl Evaluation<'_> {
    pub(super) fn reference(&mut self, stack: StackId, name: &str, place: Span) -> Value {
        Value::from_text(match name {
            "AWS::NoValue" => return Value::default(),
            "AWS::Partition" => symbol::partition(),
            "AWS::Region" => symbol::region(),
            "AWS::AccountId" => symbol::account(),
            "AWS::URLSuffix" => self.url_suffix().to_owned(),
            _ if name.starts_with("AWS::") => self.generated(stack, name),
            _ if self.stack(stack).find(Section::Resources, name).is_some() => return self.attribute(stack, name, ""),
            // A pasted part of a template may lack the declaration.
            _ => return self.parameter(stack, name, place),
        })
    }

    /// The symbol for what deployment gives `expression` in this stack alone.
    pub(super) fn generated(&self, stack: StackId, expression: &str) -> String {
        symbol::scoped(&format!("${{{expression}}}"), &stack.to_string())
    }

    fn parameter(&mut self, stack: StackId, name: &str, place: Span) -> Value {
        let declaration = self.stack(stack).find(Section::Parameters, name).unwrap_or_default();
        let kind = declaration.get("Type").and_then(Value::as_str).unwrap_or_default();
        let shown = format!("${{{name}}}");
        // The value of such a parameter is only the name under which Parameter Store keeps the real one.
        let Some(value) =
            self.argument(stack, name, &declaration).filter(|_| !kind.starts_with("AWS::SSM::Parameter::Value"))
        else {
            return Value::from_text(symbol_for(name, &shown));
        };
        let first_use = *self.first_uses.entry((value.defined.input, value.defined.start)).or_insert(place.start);
        if first_use != place.start {
            self.mark_repeated(value.defined);
        }
        let is_list = kind == "CommaDelimitedList" || kind.starts_with("List<");
        match value.text() {
            Some(text) if is_list => list_of(text, &value),
            Some(text) if text.is_empty() => Value::from_text(symbol::scoped(&shown, BLANK)),
            _ => value,
        }
    }

    /// A parameter's value: from the parent stack or a parameter file, else from the caller, else its default.
    fn argument(&mut self, stack: StackId, name: &str, declaration: &Value) -> Option<Value> {
        let arguments = self.stack(stack).arguments.clone();
        self.spend_on_search(arguments.values.entries().len(), declaration.span);
        let passed = arguments.values.get(name).map(|written| match arguments.parent {
            Some((parent, _)) => self.value(parent, written),
            None => written.clone(),
        });
        let only_choice = declaration.get("AllowedValues").filter(|choices| choices.items().len() == 1);
        let default = declaration.get("Default").or(only_choice.and_then(|choices| choices.items().first()));
        let is_unset = default.is_none_or(|default| default.as_str() == Some(""));
        let is_for = |id: &str| {
            id == name
                || (is_unset && id.eq_ignore_ascii_case(name.trim_start_matches("EKS").trim_start_matches("Eks")))
        };
        let given = || self.given.iter().find(|(id, _)| is_for(id)).map(|(_, value)| Value::from_text(value.as_str()));
        passed.filter(|value| !value.is_null()).or_else(given).or(default.cloned())
    }

    /// A text as a condition or a mapping sees it: an empty default is empty, and the caller's values count.
    pub(super) fn settled(&self, text: &str) -> String {
        let settle = |run| match run {
            Run::Literal(literal) => literal,
            Run::Symbol(encoded) => match symbol::name_of(encoded).unwrap_or_default().as_str() {
                symbol::PARTITION => self.partition(),
                symbol::REGION => self.given.get("region").map_or(encoded, String::as_str),
                symbol::ACCOUNT => self.given.get("account").map_or(encoded, String::as_str),
                shown if encoded == symbol::scoped(shown, BLANK) => "",
                _ => encoded,
            },
        };
        symbol::runs(text).map(settle).collect()
    }

    /// The partition that the caller gives or implies, or else `aws`.
    fn partition(&self) -> &str {
        match (self.given.get("partition"), self.given.get("region")) {
            (Some(partition), _) => partition,
            (None, Some(region)) if region.starts_with("cn-") => "aws-cn",
            (None, Some(region)) if region.starts_with("us-gov-") => "aws-us-gov",
            _ => "aws",
        }
    }

    pub(super) fn url_suffix(&self) -> &'static str {
        if self.partition() == "aws-cn" { "amazonaws.com.cn" } else { "amazonaws.com" }
    }
}

/// The items of a list parameter, trimmed. An empty one gives no item.
fn list_of(text: &Text, written: &Value) -> Value {
    let list = split(",", text, written);
    let trimmed = |item: &Value| Some(Value { kind: Kind::Text(item.text()?.narrow(str::trim)), ..item.clone() });
    let items = list.items().iter().filter_map(trimmed).filter(|item| item.as_str() != Some(""));
    if list.is_list() { Value::from_items(items.collect(), written.span) } else { list }
}
