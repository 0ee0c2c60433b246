//! Changes to the inventory, which become edits in each input's own syntax.

use std::rc::Rc;

use rolefit_iam::Request;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use crate::{Document, Resource};

/// The changes that together fix a finding.
#[derive(Debug, Clone)]
pub struct Fix {
    pub title: String,
    pub changes: Vec<Change>,
}

/// A change to the model, which `fix` turns into edits in the input's own syntax. New text may hold symbols.
#[derive(Debug, Clone)]
pub enum Change {
    /// Gives a string another text, or puts a list or a map in a value's place.
    Replace {
        value: Value,
        with: Value,
    },
    RenameKey {
        map: Value,
        key: Text,
        to: Text,
    },
    /// Adds to a list, or makes one of a lone value.
    Append {
        list: Value,
        items: Vec<Value>,
    },
    /// Sets `path` under a map, making the maps on the way.
    Insert {
        map: Value,
        path: Vec<Text>,
        value: Value,
    },
    Remove {
        map: Value,
        key: Text,
    },
    /// Removes the items at these indexes. At least one item must remain.
    RemoveItems {
        list: Value,
        items: std::ops::Range<usize>,
    },
    /// Sets a property of a declared resource, or adds to it if it is a list. Keys have CloudFormation's names.
    SetProperty {
        resource: Value,
        path: &'static [&'static str],
        value: Value,
    },
    /// Moves an entry, with its comments, under `to` in the same map.
    Nest {
        map: Value,
        key: Text,
        to: Vec<Text>,
    },
    /// Allows requests with least privilege, in one of a role's policies or in a new one.
    Grant {
        role: Option<Text>,
        policies: Vec<Rc<Document>>,
        grants: Vec<Grant>,
    },
    /// Adds statements to a resource policy. If the resource is in another account, they are shown and not applied.
    AddToResourcePolicy {
        resource: Box<Resource>,
        statements: Vec<Value>,
        is_foreign: bool,
    },
    /// Declares a resource beside the one at `beside`. `kind` and `properties` have CloudFormation's names.
    Declare {
        beside: Value,
        kind: &'static str,
        properties: Value,
    },
}

/// A denied request, and the narrowest grant that would allow it and similar requests.
#[derive(Debug, Clone, Default)]
pub struct Grant {
    pub request: Request,
    /// The request's resource, with `*` for the ids that AWS generates.
    pub resource: Text,
    /// Conditions that every such request meets, and that tie the grant to the controller's own resources.
    pub conditions: Vec<GrantCondition>,
    /// Each symbol in the policies, with the value that it was assumed to have.
    pub bindings: Vec<(Text, Text)>,
    /// The Allow that came closest, and the parts of it that fail.
    pub closest: Option<(Value, Vec<rolefit_iam::Failure>)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GrantCondition {
    pub operator: &'static str,
    pub key: Text,
    pub values: Vec<Text>,
}

impl Change {
    pub fn replace(value: &Value, text: impl Into<Text>) -> Self {
        Self::Replace { value: value.clone(), with: Value::from_text(text) }
    }
}
