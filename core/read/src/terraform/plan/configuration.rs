//! A plan's `configuration`: which resources each expression refers to, through variables and outputs.

use std::collections::BTreeMap;

use rolefit_syntax::Value;

/// Hops through variables and outputs, and references met on the way, for one expression.
const MAX_HOPS: usize = 256;

#[derive(Default)]
pub struct Configuration<'a> {
    /// Resources, module calls and outputs, by `module.a.module.b address`.
    declarations: BTreeMap<String, &'a Value>,
}

/// A reference to a resource.
#[derive(Clone, PartialEq)]
pub struct Reference {
    pub module: String,
    /// With the instance's key, where the expression spells one out.
    pub address: String,
    pub attribute: Option<String>,
}

/// Splits an address at the dots that are outside its brackets.
fn steps(address: &str) -> Vec<&str> {
    let mut is_in_key = false;
    let is_break = move |next: char| {
        is_in_key ^= next == '"';
        next == '.' && !is_in_key
    };
    address.split(is_break).filter(|step| !step.is_empty()).collect()
}

fn without_key(step: &str) -> &str {
    step.split('[').next().unwrap_or(step)
}

fn within(module: &str, call: &str) -> String {
    if module.is_empty() { format!("module.{call}") } else { format!("{module}.module.{call}") }
}

impl<'a> Configuration<'a> {
    pub fn of(document: &'a Value) -> Self {
        let mut configuration = Self::default();
        if let Some(root) = document.at(&["configuration", "root_module"]) {
            configuration.add("", root);
        }
        configuration
    }

    fn add(&mut self, path: &str, module: &'a Value) {
        let members = |key: &str| module.get(key).map_or(&[][..], Value::entries);
        for resource in module.items_at(&["resources"]) {
            self.declarations.insert(format!("{path} {}", resource.str_at(&["address"])), resource);
        }
        for output in members("outputs") {
            self.declarations.insert(format!("{path} output.{}", output.key), &output.value);
        }
        for call in members("module_calls") {
            self.declarations.insert(format!("{path} module.{}", call.key), &call.value);
            if let Some(inner) = call.value.get("module") {
                self.add(&within(path, &call.key), inner);
            }
        }
    }

    /// What is declared at an address in an instance of a module.
    pub fn get(&self, module: &str, address: &str) -> Option<&'a Value> {
        let path: Vec<&str> = steps(module).into_iter().map(without_key).collect();
        self.declarations.get(&format!("{} {address}", path.join("."))).copied()
    }

    /// The resources behind an expression of `owner`. A plan does not show what locals hold.
    pub fn references(&self, module: &str, owner: Option<&'a Value>, expression: &'a Value) -> Vec<Reference> {
        let (mut found, mut pending) = (Vec::new(), vec![(module.to_owned(), owner, expression)]);
        for _ in 0..MAX_HOPS {
            let Some((module, owner, expression)) = pending.pop() else { break };
            let mut previous = "";
            for written in expression.items_at(&["references"]).iter().take(MAX_HOPS).filter_map(Value::as_str) {
                // Each reference is followed by its shorter forms.
                let rest = std::mem::replace(&mut previous, written).strip_prefix(written);
                if rest.is_some_and(|rest| rest.starts_with(['.', '['])) {
                    continue;
                }
                let mut follow = |module: String, owner, next: Option<&'a Value>| {
                    pending.extend(next.map(|next| (module, owner, next)))
                };
                match steps(written).as_slice() {
                    ["each", ..] => {
                        follow(module.clone(), None, owner.and_then(|owner| owner.get("for_each_expression")))
                    }
                    ["var", name, ..] => {
                        if let [outer @ .., _, call] = steps(&module).as_slice() {
                            let call = self.get(&outer.join("."), &format!("module.{}", without_key(call)));
                            follow(
                                outer.join("."),
                                call,
                                call.and_then(|call| call.at(&["expressions", without_key(name)])),
                            );
                        }
                    }
                    ["module", call, output, ..] => {
                        let inner = within(&module, call);
                        let output = self.get(&inner, &format!("output.{}", without_key(output)));
                        follow(inner, None, output.and_then(|output| output.get("expression")));
                    }
                    ["local" | "count" | "path" | "terraform" | "module", ..] => {}
                    steps => {
                        let (address, rest) =
                            steps.split_at(steps.len().min(if written.starts_with("data.") { 3 } else { 2 }));
                        let attribute = rest.first().map(|attribute| without_key(attribute).to_owned());
                        let reference = Reference { module: module.clone(), address: address.join("."), attribute };
                        if !found.contains(&reference) {
                            found.push(reference);
                        }
                    }
                }
            }
        }
        found
    }
}
