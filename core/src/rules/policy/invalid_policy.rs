use std::collections::BTreeMap;

use rolefit_iam::{Operator, STATEMENT_KEYS, VERSION};
use rolefit_model::Change;
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Kind, Syntax, Value};

use super::{Use, entries, key_span};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::spelling::{nearest, suggest, suggest_key};

pub static RULE: Rule = Rule {
    name: "invalid-policy",
    summary: "Finds what makes IAM refuse a policy: a bad `Effect`, an unknown operator, a missing `Resource`.",
    why: "The deployment fails with `MalformedPolicyDocument`, which seldom says where the fault is.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "allow", "Action": "sqs:ListQueues", "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "sqs:ListQueues", "Resource": "*" }
}"#,
    controller: "",
    limits: "Values that are not known until deployment are passed over. Whether a principal exists is not checked.",
};

/// What is wrong with a document's grammar.
pub fn refusals(document: &Value, used_as: Use) -> Vec<Diagnostic> {
    let mut grammar = Grammar { used_as, diagnostics: Vec::new() };
    grammar.document(document);
    grammar.diagnostics
}

struct Grammar {
    used_as: Use,
    diagnostics: Vec<Diagnostic>,
}

impl Grammar {
    fn refuse(&mut self, value: &Value, message: &str) {
        self.diagnostics.push(RULE.failure(message).at_value(value, ""));
    }

    /// Whether a value is a map that can be looked into. One that is unknown is not refused.
    fn is_map(&mut self, value: &Value, what: &str) -> bool {
        if !value.is_map() && !value.is_unknown() && !value.is_null() {
            self.refuse(value, &format!("{what} must be an object."));
        }
        value.is_map()
    }

    /// Refuses keys that are not in `valid`. False if there is any, as it may be the one that seems missing.
    fn has_only(&mut self, map: &Value, valid: &[&str], owner: &str) -> bool {
        let mut has_known_keys = true;
        for entry in map.entries().iter().filter(|entry| !valid.contains(&entry.key.as_str())) {
            has_known_keys = false;
            let Some(key) = entry.key.literal() else { continue };
            let diagnostic = RULE.failure(format!("IAM does not take `{key}` in {owner}.")).at(key_span(entry), "");
            self.diagnostics.push(match nearest(key, &mut valid.iter().copied()) {
                Some(meant) => suggest_key(diagnostic, map, &entry.key, meant),
                None => diagnostic.help(format!("It takes `{}`.", valid.join("`, `"))),
            });
        }
        has_known_keys
    }

    fn lacks(&mut self, map: &Value, key: &str, owner: &str) {
        let empty = map.get(key);
        let state = if empty.is_some() { "an empty" } else { "no" };
        let message = format!("This {owner} has {state} `{key}`, so IAM refuses the policy.");
        // A list that comes out empty may be a variable's default that every caller overrides.
        let is_computed = empty.map_or(key == "Statement" && map.syntax == Syntax::HclBlock, |list| {
            let is_hcl_literal = list.syntax == Syntax::Hcl && list.span == list.defined;
            !(is_hcl_literal || matches!(list.syntax, Syntax::Json | Syntax::Yaml))
        });
        let diagnostic = RULE.failure_if(!is_computed, message);
        let help = match key {
            "Resource" => "Name the ARNs that its actions are for, or `*`.",
            "Effect" => "Add `Effect`, with `Allow` or `Deny`.",
            "Principal" if self.used_as == Use::Resource => "Name the principals that the statement applies to.",
            "Principal" => "Name who may assume the role.",
            _ => "Add at least one.",
        };
        self.diagnostics.push(diagnostic.at_value(empty.unwrap_or(map), "").help(help));
    }

    fn document(&mut self, document: &Value) {
        if !self.is_map(document, "A policy") {
            return;
        }
        let has_known_keys = self.has_only(document, &["Version", "Id", "Statement"], "a policy");
        if let Some(version) = document.get("Version").filter(|it| is_not_one_of(it, &[VERSION, "2008-10-17"])) {
            let diagnostic = RULE.failure("`Version` names IAM's policy language, and this is none of its versions.");
            self.diagnostics.push(suggest(diagnostic.at_value(version, ""), version, VERSION));
        }
        if has_known_keys && entries(document, "Statement").next().is_none() {
            self.lacks(document, "Statement", "policy");
        }
        let mut sids = BTreeMap::new();
        for statement in document.items_at(&["Statement"]) {
            if !self.is_map(statement, "A statement") {
                continue;
            }
            self.statement(statement);
            if let Some(sid) = statement.get("Sid").filter(|_| !matches!(self.used_as, Use::Scp | Use::Resource)) {
                self.sid(sid, &mut sids);
            }
        }
    }

    /// `earlier` has the `Sid`s of the statements before this one.
    fn sid<'v>(&mut self, sid: &'v Value, earlier: &mut BTreeMap<&'v str, &'v Value>) {
        let Some(name) = sid.text().and_then(|name| name.literal()).filter(|name| !name.is_empty()) else { return };
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let plain: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
            let diagnostic = RULE.failure(format!("The `Sid` `{name}` may hold only ASCII letters and digits."));
            self.diagnostics.push(suggest(diagnostic.at_value(sid, ""), sid, &plain));
        } else if let Some(first) = earlier.insert(name, sid) {
            let diagnostic = RULE.failure(format!("The `Sid` `{name}` is used twice, so IAM refuses the policy."));
            let diagnostic = diagnostic.at_value(sid, "").at(first.span, "also here");
            self.diagnostics.push(diagnostic.help("Give each statement a `Sid` of its own, or none."));
        }
    }

    fn statement(&mut self, statement: &Value) {
        let has_known_keys = self.has_only(statement, STATEMENT_KEYS, "a statement");
        match statement.get("Effect") {
            None if has_known_keys => self.lacks(statement, "Effect", "statement"),
            Some(effect) if is_not_one_of(effect, &["Allow", "Deny"]) => {
                let diagnostic = RULE.failure("`Effect` must be exactly `Allow` or `Deny`.").at_value(effect, "");
                self.diagnostics.push(
                    match effect.as_str().and_then(|it| nearest(it, &mut ["Allow", "Deny"].into_iter())) {
                        Some(meant) => suggest(diagnostic, effect, meant),
                        None => diagnostic,
                    },
                );
            }
            _ => {}
        }
        self.element(statement, ["Action", "NotAction"], has_known_keys, action_fault);
        if self.used_as == Use::Trust {
            self.forbid(statement, &["Resource", "NotResource", "NotPrincipal"], "A trust policy");
            match statement.get("Principal") {
                Some(principal) => self.principal(principal),
                None if has_known_keys && statement.get("NotPrincipal").is_none() => {
                    self.lacks(statement, "Principal", "statement")
                }
                None => {}
            }
        } else if self.used_as == Use::Resource {
            // Each service has its own rules for `Resource`, and ECR and EFS take statements without one.
            self.element(statement, ["Resource", "NotResource"], false, |_| None);
            if has_known_keys && statement.get("Principal").or(statement.get("NotPrincipal")).is_none() {
                self.lacks(statement, "Principal", "statement");
            }
        } else {
            let owner = if self.used_as == Use::Scp { "A service control policy" } else { "A permissions policy" };
            self.forbid(statement, &["Principal", "NotPrincipal"], owner);
            self.element(
                statement,
                ["Resource", "NotResource"],
                has_known_keys && self.used_as != Use::Scp,
                resource_fault,
            );
        }
        if let Some(conditions) = statement.get("Condition").filter(|it| self.is_map(it, "`Condition`")) {
            self.conditions(conditions);
        }
    }

    fn forbid(&mut self, statement: &Value, keys: &[&str], owner: &str) {
        for entry in keys.iter().filter_map(|key| statement.entry(key)).filter(|entry| !entry.value.is_null()) {
            let key = entry.key.clone();
            let diagnostic = RULE.failure(format!("{owner} takes no `{key}`.")).at(key_span(entry), "");
            self.diagnostics.push(match (self.used_as, key.as_str()) {
                (Use::Trust, "NotPrincipal") => {
                    diagnostic.help("Use `Principal`, with a condition on `aws:PrincipalArn`.")
                }
                (Use::Trust, _) => diagnostic
                    .help("Remove it: the resource is the role itself.")
                    .fix(format!("Remove `{key}`"), vec![Change::Remove { map: statement.clone(), key }]),
                _ => diagnostic.help("Remove it, or move the statement to the role's trust policy."),
            });
        }
    }

    /// Checks that a statement has an element or its negation, and that `fault` accepts each entry.
    fn element(
        &mut self,
        statement: &Value,
        keys: [&str; 2],
        is_needed: bool,
        fault: fn(&str) -> Option<&'static str>,
    ) {
        let [key, negation] = keys;
        match keys.map(|key| entries(statement, key).next()) {
            [None, None] if is_needed => self.lacks(statement, key, "statement"),
            [Some(listed), Some(second)] if !listed.is_unknown() && !second.is_unknown() => {
                self.refuse(second, &format!("A statement takes `{key}` or `{negation}`, not both."));
            }
            _ => {}
        }
        for entry in entries(statement, key).chain(entries(statement, negation)) {
            let Kind::Text(text) = &entry.kind else {
                self.refuse(entry, &format!("Each entry of `{key}` must be a string."));
                continue;
            };
            if let Some(fault) = fault(text) {
                self.refuse(entry, &format!("IAM refuses `{text}` in `{key}`: {fault}."));
            }
        }
    }

    fn principal(&mut self, principal: &Value) {
        if principal.as_str() == Some("*") || !self.is_map(principal, "`Principal`") {
            return;
        }
        self.has_only(principal, &["AWS", "Service", "Federated"], "a trust policy's `Principal`");
        for entry in principal.entries() {
            for name in entry.value.items() {
                let Some(text) = name.as_str().filter(|it| it.contains('*') && (*it != "*" || entry.key != "AWS"))
                else {
                    continue;
                };
                let diagnostic =
                    RULE.failure(format!("IAM refuses the principal `{text}`: it takes no wildcard there."));
                let help = "Name each principal in full. For many roles, trust the account and test \
                            `aws:PrincipalArn` with `ArnLike`.";
                self.diagnostics.push(diagnostic.at_value(name, "").help(help));
            }
        }
    }

    fn conditions(&mut self, conditions: &Value) {
        for block in conditions.entries() {
            let operator = Operator::parse(&block.key);
            if block.key.is_empty() {
                let diagnostic = RULE.risk("This operator has no name: YAML reads a bare `Null` as nothing.");
                self.diagnostics.push(diagnostic.at(key_span(block), "").help("Put it in quotes: `\"Null\"`."));
            } else if operator.is_none() && !block.key.has_symbol() {
                let diagnostic =
                    RULE.failure(format!("`{}` is not a condition operator.", block.key)).at(key_span(block), "");
                self.diagnostics.push(match meant_operator(&block.key) {
                    Some(meant) => suggest_key(diagnostic, conditions, &block.key, &meant),
                    None => diagnostic
                        .help("Condition keys go under an operator, such as `StringEquals`, `StringLike` or `Null`."),
                });
                continue;
            }
            self.is_map(&block.value, &format!("The value of `{}`", block.key));
            self.keys_differing_in_case(&block.value);
            let values = block.value.entries().iter().flat_map(|test| test.value.items());
            for value in values.filter(|value| !value.is_null()) {
                self.condition_value(&block.key, operator, value);
            }
        }
    }

    fn keys_differing_in_case(&mut self, tests: &Value) {
        if tests.entries().len() < 2 {
            return;
        }
        let mut seen = BTreeMap::new();
        for test in tests.entries() {
            if let Some(twin) = seen.insert(test.key.to_ascii_lowercase(), test).filter(|twin| twin.key != test.key) {
                let message = format!("`{}` and `{}` are one key to IAM, which ignores case.", twin.key, test.key);
                let diagnostic = RULE.failure(message).at(key_span(test), "").at(key_span(twin), "also here");
                self.diagnostics.push(diagnostic.help("List the values under one of them."));
            }
        }
    }

    fn condition_value(&mut self, name: &str, operator: Option<Operator>, value: &Value) {
        let Some(text) = value.as_str() else {
            return self.refuse(value, "A condition's value must be a string, a number or a boolean.");
        };
        if let Some(expected) = operator.and_then(|operator| operator.test.expects(text))
            && !text.contains("${")
            && !symbol::occurs_in(text)
        {
            self.diagnostics.push(RULE.risk(format!("`{name}` needs {expected}, not `{text}`.")).at_value(value, ""));
        }
    }
}

fn is_not_one_of(value: &Value, words: &[&str]) -> bool {
    !value.text().is_some_and(|text| text.has_symbol() || words.contains(&text.as_str()))
}

fn action_fault(action: &str) -> Option<&'static str> {
    let is_prefix = |service: &str| service.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
    match action.split_once(':') {
        _ if action == "*" || symbol::occurs_in(action) => None,
        None | Some(("", _) | (_, "")) => {
            Some("an action is a service prefix, a colon and a name, as in `ec2:RunInstances`")
        }
        Some((service, _)) if !is_prefix(service) => Some("a service prefix takes no wildcard and no space"),
        Some((_, name)) if name.contains(':') => {
            Some("an action has only one colon, and each needs a string of its own")
        }
        Some(_) => None,
    }
}

fn resource_fault(resource: &str) -> Option<&'static str> {
    let may_be_an_arn = resource.starts_with("${") || resource.starts_with(symbol::is_reserved);
    match resource.strip_prefix("arn:") {
        None if resource == "*" || may_be_an_arn => None,
        None => Some("a resource is an ARN or `*`"),
        Some(arn) => {
            arn.split(':').nth(1).filter(|it| it.contains(['*', '?'])).map(|_| "an ARN's service takes no wildcard")
        }
    }
}

fn meant_operator(written: &str) -> Option<String> {
    let (set, name) = match written.split_once(':') {
        Some((set, name)) => (nearest(set, &mut ["ForAllValues", "ForAnyValue"].into_iter())?.to_owned() + ":", name),
        None => (String::new(), written),
    };
    let lower = name.to_ascii_lowercase();
    let stem = ["ifexists", "ifexist"].iter().find_map(|suffix| lower.strip_suffix(suffix));
    let name = nearest(stem.unwrap_or(&lower), &mut Operator::names())?;
    Some(format!("{set}{name}{}", if stem.is_some() && name != "Null" { "IfExists" } else { "" }))
}
