//! The values that a policy was written for, read back out of its ARNs and conditions.

use rolefit_iam::{self as iam, Arn, Statement, Truth};
use rolefit_model::catalog::{Naming, NamingKey, Segment};
use rolefit_syntax::text::{Span, Text, cut, has_wildcard, is_same_name};

/// The most candidates for one value that are tried against the requests.
const TRIED: usize = 6;
#[derive(Debug, Clone)]
pub struct MentionedValue<'a> {
    pub id: &'a str,
    pub text: Text,
    pub span: Span,
    votes: usize,
}

#[derive(Debug, Clone, Default)]
pub struct MentionedValues<'a> {
    found: Vec<MentionedValue<'a>>,
}

impl<'a> MentionedValues<'a> {
    /// Those for one value, the most often named first.
    pub fn of(&self, id: &str) -> Vec<&MentionedValue<'a>> {
        let mut found: Vec<&MentionedValue<'a>> = Vec::new();
        for candidate in self.found.iter().filter(|candidate| candidate.id == id) {
            found.insert(found.partition_point(|other| other.votes >= candidate.votes), candidate);
            found.truncate(TRIED);
        }
        found
    }

    pub fn read_statement(&mut self, statement: &Statement, naming: &'a Naming) {
        if statement.allows != statement.is_not_resource {
            statement.resources.iter().for_each(|resource| self.read_arn(resource, naming));
        }
        for (action, id) in &naming.whole_arns {
            if statement.allows && statement.actions.iter().any(|granted| is_same_name(granted, action)) {
                for resource in statement.resources.iter().filter(|resource| **resource != "*") {
                    self.add(id, &resource.replace('*', &super::values::unknown(id)), resource);
                }
            }
        }
        for condition in &statement.conditions {
            // A Deny of everything but one value names that value too.
            if condition.operator.contains("Not") == statement.allows || condition.operator.starts_with("Null") {
                continue;
            }
            let key = &condition.key;

            if is_same_name(key, "aws:RequestedRegion") || is_same_name(key, "ec2:Region") {
                for region in &condition.values {
                    // A template that was filled in with no region set has blanks wherever the region belongs.
                    if region.is_empty() {
                        self.add("region", "", region)
                    } else {
                        self.add_field("region", region, region)
                    }
                }
                continue;
            }
            let tag = cut(key, b'/').filter(|(stem, _)| stem.ends_with("Tag")).map(|(_, name)| name);
            for NamingKey { is_tag, key: key_shape, value: value_shape } in &naming.keys {
                let Some(name) = (if *is_tag { tag } else { Some(key.as_str()) }) else { continue };
                let in_key =
                    fill_slots(&key_shape.0, name).pop().filter(|_| naming.fixed_tags.iter().all(|it| it != name));
                let is_fixed =
                    matches!(&key_shape.0[..], [only] if only.fixed().is_some_and(|it| is_same_name(it, name)));
                let mut filled: Vec<_> = in_key.map(|slot| (slot, key)).into_iter().collect();
                if is_fixed || !filled.is_empty() {
                    let values = condition.values.iter();
                    filled.extend(values.filter_map(|value| Some((fill_slots(&value_shape.0, value).pop()?, value))));
                }
                filled.into_iter().for_each(|((id, text), source)| self.add(id, &text, source));
            }
        }
    }

    /// A key's policy nearly always delegates to its own account.
    pub fn read_key_policy(&mut self, statement: &Statement) {
        for principal in &statement.principals {
            if let Some(root) = Arn::parse(&principal.name).filter(|arn| arn.resource == "root") {
                self.add_field("account", root.account, &principal.name);
            }
        }
    }

    pub fn read_arn(&mut self, text: &Text, naming: &'a Naming) {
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
            filled.into_iter().for_each(|(id, value)| self.add(id, &value, text));
        }
    }

    fn add_field(&mut self, id: &'a str, field: &str, source: &Text) {
        if !field.is_empty() && !has_wildcard(field) && (id, field) != ("account", "aws") {
            self.add(id, field, source);
        }
    }

    fn add(&mut self, id: &'a str, text: &str, source: &Text) {
        match self.found.iter_mut().find(|known| known.id == id && known.text == text) {
            Some(known) => known.votes += 1,
            // A policy variable is filled in by IAM, and names nothing.
            None if text.contains("${") => {}
            None => self.found.push(MentionedValue {
                id,
                text: text.into(),
                span: source.span().unwrap_or_default(),
                votes: 1,
            }),
        }
    }
}

/// What the slots have to hold for `pattern` to match, as far as it tells. A wildcard becomes the value's own symbol.
fn fill_slots<'a>(shapes: &'a [Segment], pattern: &str) -> Vec<(&'a str, String)> {
    let (mut filled, mut rest) = (Vec::new(), pattern);
    for (index, shape) in shapes.iter().enumerate() {
        let following = shapes.get(index + 1..).unwrap_or_default();
        let head = match (shape, following) {
            (Segment::Literal(text) | Segment::Sample(text), _) => rest.starts_with(text).then_some(text.as_str()),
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
        Segment::Value(other) => super::values::unknown(other),
    };
    let tail: String = following.iter().map(spell).collect();
    let (first, last) = tail.chars().next().map(|next| (pattern.find(next), pattern.rfind(next))).unwrap_or_default();
    let heads =
        [first, last.filter(|_| last != first)].into_iter().flatten().map(|cut| &pattern[..cut]).chain([pattern]);
    let heads = heads.filter(|head| !head.trim_matches('*').is_empty());
    let implied = |head: &str| match has_wildcard(head) {
        true => head.replace('*', &super::values::unknown(id)).replace('?', "x"),
        false => head.to_owned(),
    };
    let mut values = heads.map(|head| (head, implied(head)));
    values.find(|(_, value)| tail.is_empty() || iam::like(pattern, &format!("{value}{tail}")) != Truth::False)
}
