//! The resource instances of a plan or a state, whichever of their layouts it has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_syntax::{Kind, Value};

use super::matters;
use crate::eval::terraform::unknown;

pub struct Instance<'a> {
    /// Such as `module.eks[0]`, and empty in the root.
    pub module: &'a str,
    pub kind: String,
    pub name: &'a str,
    /// Its `count` index or `for_each` key, as written between the brackets.
    pub key: String,
    /// Null once the plan destroys it. The span is that of the whole entry.
    pub values: Value,
    /// Has `true` wherever `values` lacks something that is not known yet.
    pub unknowns: Option<&'a Value>,
}

#[derive(Default)]
pub struct Instances<'a> {
    pub all: Vec<Instance<'a>>,
    by_address: BTreeMap<String, usize>,
    /// The attachments and inline policies that the plan takes away, as `role policy`.
    removed: BTreeSet<String>,
}

/// A type as [`Resource`](crate::eval::terraform::Resource) has it.
pub fn kind(mode: &str, name: &str) -> String {
    format!("{}{name}", if mode == "data" { "data." } else { "" })
}

impl Instance<'_> {
    pub fn address(&self) -> String {
        let Self { kind, name, key, .. } = self;
        if key.is_empty() { format!("{kind}.{name}") } else { format!("{kind}.{name}[{key}]") }
    }
}

impl<'a> Instances<'a> {
    pub fn of(document: &'a Value) -> Self {
        let mut instances = Self::default();
        for resource in document.items_at(&["resources"]) {
            for instance in
                resource.items_at(&["instances"]).iter().filter(|instance| instance.get("deposed").is_none())
            {
                instances.add(
                    resource.str_at(&["module"]),
                    resource,
                    instance.get("index_key"),
                    instance.get("attributes"),
                    None,
                );
            }
        }
        // Data sources, and what `-target` leaves alone, are in the earlier state only.
        let changes = document.get("resource_changes");
        let planned = document.get("planned_values").filter(|_| changes.is_none());
        for tree in [document.get("values"), document.at(&["prior_state", "values"]), planned] {
            if let Some(root) = tree.and_then(|tree| tree.get("root_module")) {
                instances.add_module(root);
            }
        }
        for entry in changes.map_or(&[][..], Value::items).iter().filter(|entry| entry.get("deposed").is_none()) {
            let Some(change) = entry.get("change") else { continue };
            let link = |state: &str| {
                let state = change.get(state)?;
                let policy = state.get("policy_arn").or(state.get("name"))?.as_str()?;
                Some(format!("{} {policy}", state.text_at(&["role"])?))
            };
            if let Some(before) = link("before").filter(|before| link("after").as_ref() != Some(before)) {
                instances.removed.insert(before);
            }
            instances.add(
                entry.str_at(&["module_address"]),
                entry,
                entry.get("index"),
                change.get("after"),
                change.get("after_unknown"),
            );
        }
        instances.forget_removed();
        instances
    }

    fn add_module(&mut self, module: &'a Value) {
        for resource in module.items_at(&["resources"]).iter().filter(|resource| resource.get("deposed_key").is_none())
        {
            self.add(module.str_at(&["address"]), resource, resource.get("index"), resource.get("values"), None);
        }
        module.items_at(&["child_modules"]).iter().for_each(|child| self.add_module(child));
    }

    fn add(
        &mut self,
        module: &'a str,
        entry: &'a Value,
        key: Option<&Value>,
        values: Option<&Value>,
        unknowns: Option<&'a Value>,
    ) {
        let kind = kind(entry.str_at(&["mode"]), entry.str_at(&["type"]));
        if !matters(&kind) {
            return;
        }
        let values =
            values.map(|values| Value { span: entry.span, defined: entry.span, ..values.clone() }).unwrap_or_default();
        let key = key.map(unknown::describe).unwrap_or_default();
        let instance = Instance { module, kind, name: entry.str_at(&["name"]), key, values, unknowns };
        let place = *self.by_address.entry(format!("{module} {}", instance.address())).or_insert(self.all.len());
        match self.all.get_mut(place) {
            Some(earlier) => *earlier = instance,
            None => self.all.push(instance),
        }
    }

    /// A role goes on listing its policies until the apply that takes them away.
    fn forget_removed(&mut self) {
        for role in self.all.iter_mut().filter(|instance| instance.kind == "aws_iam_role" && !self.removed.is_empty()) {
            let name = role.values.str_at(&["name"]).to_owned();
            let Kind::Map(entries) = &mut role.values.kind else { continue };
            for entry in Rc::make_mut(entries) {
                if let ("managed_policy_arns" | "inline_policy", Kind::List(policies)) =
                    (entry.key.as_str(), &mut entry.value.kind)
                {
                    let link =
                        |policy: &Value| format!("{name} {}", policy.as_str().unwrap_or(policy.str_at(&["name"])));
                    Rc::make_mut(policies).retain(|policy| !self.removed.contains(&link(policy)));
                }
            }
        }
    }

    /// The instances at an address in a module: one, or all those of a `count` or a `for_each`.
    pub fn at(&self, module: &str, address: &str) -> Vec<usize> {
        let exact = format!("{module} {address}");
        let repeated = self.by_address.range(format!("{exact}[")..format!("{exact}\\"));
        self.by_address.get(&exact).into_iter().chain(repeated.map(|(_, place)| place)).copied().collect()
    }
}
