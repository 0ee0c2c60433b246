//! The values that a policy was written for, read back out of its ARNs and conditions.

use std::cmp::Reverse;

use rolefit_iam::{self as iam, Arn, Condition, Statement, Truth};
use rolefit_model::catalog::{Naming, NamingKey, Segment};
use rolefit_model::kinds;
use rolefit_syntax::text::{Span, Text, cut, has_wildcard, is_same_name};

use super::inputs::VisibleInputs;
use super::values::unknown;

/// The most readings of one value that are tried. Each may cost deciding every request again.
const MOST_READINGS: usize = 6;

pub struct Mentions<'a> {
    pub in_policies: MentionedValues<'a>,
    /// In the resources of the role's logged denials.
    pub in_logs: MentionedValues<'a>,
}

impl<'a> Mentions<'a> {
    pub fn of(inputs: &VisibleInputs<'_, 'a>) -> Self {
        let naming = &inputs.facts.naming;
        let mut in_policies = MentionedValues::default();
        for statement in inputs.policies.statements() {
            in_policies.read_statement(statement, naming);
        }
        let key_policies = inputs.installation.inventory.resources_of(kinds::KEY).filter_map(|key| key.policy.as_ref());
        for statement in key_policies.flat_map(|policy| &policy.compiled.statements) {
            in_policies.read_key_policy(statement);
        }
        let mut in_logs = MentionedValues::default();
        for resource in inputs.denials().filter_map(|denial| denial.resource.as_ref()).filter(|it| !it.ends_with('*')) {
            in_logs.read_arn(resource, naming);
        }
        Self { in_policies, in_logs }
    }
}

#[derive(Debug, Clone)]
pub struct MentionedValue<'a> {
    pub id: &'a str,
    pub text: Text,
    pub span: Span,
    count: usize,
}

#[derive(Debug, Clone, Default)]
pub struct MentionedValues<'a> {
    found: Vec<MentionedValue<'a>>,
}

impl<'a> MentionedValues<'a> {
    /// The readings of one value, the most often named first.
    pub fn of(&self, id: &str) -> Vec<&MentionedValue<'a>> {
        let mut found: Vec<_> = self.found.iter().filter(|mention| mention.id == id).collect();
        found.sort_by_key(|mention| Reverse(mention.count));
        found.truncate(MOST_READINGS);
        found
    }

    fn read_statement(&mut self, statement: &Statement, naming: &'a Naming) {
        // A Deny of everything but one resource names that resource too.
        if statement.allows != statement.is_not_resource {
            for resource in &statement.resources {
                self.read_arn(resource, naming);
            }
        }
        for (action, id) in &naming.whole_arns {
            if statement.allows && statement.actions.iter().any(|granted| is_same_name(granted, action)) {
                for resource in statement.resources.iter().filter(|resource| **resource != "*") {
                    self.add(id, &resource.replace('*', &unknown(id)), resource);
                }
            }
        }
        for condition in &statement.conditions {
            if condition.operator.contains("Not") != statement.allows && !condition.operator.starts_with("Null") {
                self.read_condition(condition, naming);
            }
        }
    }

    fn read_condition(&mut self, condition: &Condition, naming: &'a Naming) {
        let key = &condition.key;
        if is_same_name(key, "aws:RequestedRegion") || is_same_name(key, "ec2:Region") {
            // A blank counts: a template that was filled in with no region has blanks wherever the region belongs.
            for region in condition.values.iter().filter(|region| !has_wildcard(region)) {
                self.add("region", region, region);
            }
            return;
        }
        let tag = cut(key, b'/').filter(|(stem, _)| stem.ends_with("Tag")).map(|(_, name)| name);
        for NamingKey { is_tag, key: key_shape, value: value_shape } in &naming.keys {
            let Some(name) = (if *is_tag { tag } else { Some(key.as_str()) }) else { continue };
            let in_key = fill_slots(&key_shape.0, name).pop().filter(|_| naming.fixed_tags.iter().all(|it| it != name));
            match in_key {
                Some((id, text)) => self.add(id, &text, key),
                None if matches!(&key_shape.0[..], [only] if only.fixed().is_some_and(|it| is_same_name(it, name))) => {
                }
                None => continue,
            }
            for value in &condition.values {
                if let Some((id, text)) = fill_slots(&value_shape.0, value).pop() {
                    self.add(id, &text, value);
                }
            }
        }
    }

    /// A key's policy nearly always delegates to its own account.
    fn read_key_policy(&mut self, statement: &Statement) {
        for principal in &statement.principals {
            if let Some(root) = Arn::parse(&principal.name).filter(|arn| arn.resource == "root") {
                self.add_field("account", root.account, &principal.name);
            }
        }
    }

    fn read_arn(&mut self, text: &Text, naming: &'a Naming) {
        let Some(arn) = Arn::parse(text).filter(|arn| naming.services.iter().any(|it| it == arn.service)) else {
            return;
        };
        for (id, field) in [("partition", arn.partition), ("region", arn.region), ("account", arn.account)] {
            self.add_field(id, field, text);
        }
        for (_, shape) in naming.resources.iter().filter(|(service, _)| service == arn.service) {
            let filled = fill_slots(&shape.0, arn.resource);
            // A bucket's name has no slash, so this is an object's ARN.
            if arn.service == "s3" && filled.first().is_some_and(|(_, bucket)| bucket.contains('/')) {
                continue;
            }
            for (id, value) in filled {
                self.add(id, &value, text);
            }
        }
    }

    /// An ARN's field names nothing if it is empty, a pattern, or the `aws` of AWS's own policies.
    fn add_field(&mut self, id: &'a str, field: &str, source: &Text) {
        if !field.is_empty() && !has_wildcard(field) && (id, field) != ("account", "aws") {
            self.add(id, field, source);
        }
    }

    fn add(&mut self, id: &'a str, text: &str, source: &Text) {
        match self.found.iter_mut().find(|known| known.id == id && known.text == text) {
            Some(known) => known.count += 1,
            // A policy variable is filled in by IAM, and names nothing.
            None if text.contains("${") => {}
            None => self.found.push(MentionedValue {
                id,
                text: text.into(),
                span: source.span().unwrap_or_default(),
                count: 1,
            }),
        }
    }
}

/// The values that a template's slots must have for `pattern` to match it. A wildcard becomes the value's own symbol.
fn fill_slots<'a>(shapes: &'a [Segment], pattern: &str) -> Vec<(&'a str, String)> {
    let mut filled = Vec::new();
    let mut rest = pattern;
    for (index, shape) in shapes.iter().enumerate() {
        let following = shapes.get(index + 1..).unwrap_or_default();
        let head = match (shape, following) {
            (Segment::Literal(text) | Segment::Sample(text), _) => rest.starts_with(text).then_some(text.as_str()),
            // A lone `*` before a later slot leaves this one open.
            (_, [Segment::Literal(next) | Segment::Sample(next), Segment::Value(_), ..])
                if rest.strip_prefix('*').is_some_and(|after| after.starts_with(next)) =>
            {
                Some("*")
            }
            (Segment::Value(id), _) => fill_slot(id, following, rest).map(|(head, value)| {
                filled.push((id.as_str(), value));
                head
            }),
        };
        let Some(head) = head else { break };
        rest = &rest[head.len()..];
    }
    filled
}

/// The start of `pattern` that stands for a slot, and the value that it implies.
fn fill_slot<'p>(id: &str, following: &[Segment], pattern: &'p str) -> Option<(&'p str, String)> {
    let spell = |shape: &Segment| match shape {
        Segment::Literal(text) | Segment::Sample(text) => text.clone(),
        Segment::Value(other) => unknown(other),
    };
    let tail: String = following.iter().map(spell).collect();
    // The slot ends at the first or the last character that could start the tail, or takes the whole pattern.
    let (first, last) = tail.chars().next().map(|next| (pattern.find(next), pattern.rfind(next))).unwrap_or_default();
    let heads =
        [first, last.filter(|_| last != first)].into_iter().flatten().map(|cut| &pattern[..cut]).chain([pattern]);
    let heads = heads.filter(|head| !head.trim_matches('*').is_empty());
    let implied = |head: &str| {
        if has_wildcard(head) { head.replace('*', &unknown(id)).replace('?', "x") } else { head.to_owned() }
    };
    let mut values = heads.map(|head| (head, implied(head)));
    values.find(|(_, value)| tail.is_empty() || iam::like(pattern, &format!("{value}{tail}")) != Truth::False)
}
