//! Selects the objects that a patch, a replacement or a variable refers to.

use regex_lite::Regex;
use rolefit_syntax::Value;
use rolefit_syntax::made::list;

use crate::kubernetes::field_path;
use crate::kubernetes::manifest::{group, kind, name, namespace};
use crate::tree::{text_value, value_at, with};

/// A key in `metadata` that lists an object's name before and after each prefix and suffix. Only a service account is
/// really renamed, but a later patch may select any object by any of these names.
const OTHER_NAMES: &str = "<other names>";
/// A key in `metadata` that lists the namespaces that an object has been moved out of.
const OTHER_NAMESPACES: &str = "<other namespaces>";

/// The object with a record of the name that a kustomization's prefix and suffix give it.
pub fn record_rename(object: &Value, prefix: &str, suffix: &str) -> Value {
    let latest = object.items_at(&["metadata", OTHER_NAMES]).last().map_or(name(object), Value::str);
    record(&record(object, OTHER_NAMES, latest), OTHER_NAMES, &format!("{prefix}{latest}{suffix}"))
}

/// The object with a record of the namespace that it is about to leave.
pub fn record_namespace(object: &Value) -> Value {
    record(object, OTHER_NAMESPACES, namespace(object))
}

fn record(object: &Value, key: &str, word: &str) -> Value {
    let known = object.items_at(&["metadata", key]).iter().cloned();
    with(object, &["metadata", key], &list(known.chain([Value::from_text(word)]).collect()))
}

/// A field as Kustomize sees it, which for `metadata.name` includes every prefix and suffix so far.
pub fn field(object: &Value, steps: &[String]) -> Option<Value> {
    let written = field_path::get(object, steps)?;
    let latest_name = object.items_at(&["metadata", OTHER_NAMES]).last().filter(|_| steps == ["metadata", "name"]);
    Some(latest_name.map_or_else(|| written.clone(), |name| text_value(name.str(), written.span)))
}

pub struct Target<'v> {
    group: Pattern<'v>,
    version: Pattern<'v>,
    kind: Pattern<'v>,
    name: Pattern<'v>,
    namespace: Pattern<'v>,
    label_selector: &'v str,
    annotation_selector: &'v str,
}

impl<'v> Target<'v> {
    pub fn new(spec: &'v Value) -> Self {
        let pattern = |key| Pattern::new(spec.str_at(&[key]));
        Self {
            group: pattern("group"),
            version: pattern("version"),
            kind: pattern("kind"),
            name: pattern("name"),
            namespace: pattern("namespace"),
            label_selector: spec.str_at(&["labelSelector"]),
            annotation_selector: spec.str_at(&["annotationSelector"]),
        }
    }

    pub fn selects(&self, object: &Value) -> bool {
        self.selects_in_any_namespace(object)
            && recorded(object, OTHER_NAMESPACES)
                .chain([namespace(object)])
                .any(|namespace| self.namespace.matches(if namespace.is_empty() { "default" } else { namespace }))
    }

    pub fn selects_in_any_namespace(&self, object: &Value) -> bool {
        self.kind.matches(kind(object))
            && recorded(object, OTHER_NAMES).chain([name(object)]).any(|name| self.name.matches(name))
            && self.group.matches(group(object))
            && self.version.matches(object.str_at(&["apiVersion"]).rsplit('/').next().unwrap_or_default())
            && has_labels(&value_at(object, &["metadata", "labels"]), self.label_selector)
            && has_labels(&value_at(object, &["metadata", "annotations"]), self.annotation_selector)
    }
}

fn recorded<'v>(object: &'v Value, key: &str) -> impl Iterator<Item = &'v str> {
    object.items_at(&["metadata", key]).iter().map(Value::str)
}

/// Kustomize reads each field of a target as an anchored regular expression. Few need compiling.
enum Pattern<'v> {
    Any,
    /// Its only wildcard is `.`.
    Plain(&'v str),
    Regex(Regex),
    Invalid,
}

impl<'v> Pattern<'v> {
    fn new(written: &'v str) -> Self {
        if written.is_empty() {
            Self::Any
        } else if written.contains(['*', '+', '|', '^', '$', '[', '(', '?']) {
            Regex::new(&format!("^(?:{written})$")).map_or(Self::Invalid, Self::Regex)
        } else {
            Self::Plain(written)
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Plain(pattern) => {
                let is_same = |(wanted, byte)| wanted == byte || wanted == b'.';
                pattern.len() == text.len() && pattern.bytes().zip(text.bytes()).all(is_same)
            }
            Self::Regex(regex) => regex.is_match(text),
            Self::Invalid => false,
        }
    }
}

/// Whether labels meet a selector such as `tier in (a, b),!old`.
fn has_labels(labels: &Value, selector: &str) -> bool {
    let mut is_in_set = false;
    let mut terms = selector.split(|character| {
        is_in_set = character == '(' || is_in_set && character != ')';
        character == ',' && !is_in_set
    });
    terms.all(|term| {
        let mut words = term.split([' ', '=', '!', '(', ')', ',']).filter(|word| !matches!(*word, "" | "in" | "notin"));
        let Some(key) = words.next() else { return true };
        let values: Vec<&str> = words.collect();
        let holds = labels.get(key).is_some_and(|label| values.is_empty() || values.contains(&label.str()));
        holds != (term.contains('!') || term.contains(" notin "))
    })
}
