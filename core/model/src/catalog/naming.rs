//! Where a controller's requests name its values, for reading those back out of a policy.

use super::{Facts, Segment, Template};

#[derive(Debug, Default)]
pub struct Naming {
    pub services: Vec<String>,
    /// Each distinct resource that names a value: its service, and what follows its account.
    pub resources: Vec<(String, Template)>,
    pub keys: Vec<NamingKey>,
    /// The keys of tags that name no value, though they may look as if they did.
    pub fixed_tags: Vec<String>,
    /// Each action whose resource is a value as a whole, and that value's id.
    pub whole_arns: Vec<(String, String)>,
}

/// A tag or a condition key that has one of the controller's values in its name or in its value.
#[derive(Debug, PartialEq)]
pub struct NamingKey {
    pub is_tag: bool,
    pub key: Template,
    pub value: Template,
}

impl Naming {
    pub(super) fn of(facts: &Facts) -> Self {
        let mut naming = Self::default();
        let mut previous = None;
        for need in &facts.needs {
            if let [Segment::Value(id)] = &need.resource.0[..] {
                naming.whole_arns.push((need.action.clone(), id.clone()));
            } else if previous.replace(&need.resource) != Some(&need.resource) {
                naming.add_resource(&need.resource);
            }
        }
        for tag in facts.tag_sets.iter().flat_map(|set| &set.tags) {
            if let [Segment::Literal(key)] = &tag.key.0[..] {
                naming.fixed_tags.push(key.clone());
            }
            naming.add_key(true, &tag.key, &tag.value);
        }
        for entry in facts.needs.iter().flat_map(|need| &need.context).chain(&facts.context) {
            for value in &entry.values {
                naming.add_key(false, &entry.key, value);
            }
        }
        naming
    }

    fn add_resource(&mut self, arn: &Template) {
        let Some(resource) = split_arn(arn) else { return };
        if !self.services.contains(&resource.0) {
            self.services.push(resource.0.clone());
        }
        if resource.1.has_value() && !self.resources.contains(&resource) {
            self.resources.push(resource);
        }
    }

    fn add_key(&mut self, is_tag: bool, key: &Template, value: &Template) {
        let is_known = |known: &NamingKey| known.is_tag == is_tag && known.key == *key && known.value == *value;
        if (key.has_value() || value.has_value()) && !self.keys.iter().any(is_known) {
            self.keys.push(NamingKey { is_tag, key: key.clone(), value: value.clone() });
        }
    }
}

/// An ARN's service, and what follows its fifth colon.
fn split_arn(template: &Template) -> Option<(String, Template)> {
    let (mut colons, mut service) = (0, "");
    for (index, segment) in template.0.iter().enumerate() {
        let Some(text) = segment.fixed() else { continue };
        for (at, _) in text.match_indices(':') {
            colons += 1;
            let rest = &text[at + 1..];
            if colons == 2 {
                service = rest.split(':').next()?;
            } else if colons == 5 {
                let resource = [Segment::Literal(rest.into())]
                    .into_iter()
                    .chain(template.0.iter().skip(index + 1).cloned())
                    .collect();
                return Some((service.into(), Template(resource)));
            }
        }
    }
    None
}
