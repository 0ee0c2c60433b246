//! Fills a need's templates in, giving the request that IAM would see.

use super::RequestContext;
use super::ambient::Ambient;
use super::uploads;
use super::values::unknown;
use rolefit_iam::{Context, KeyValue, OtherKeys, Request};
use rolefit_model::catalog::glob;
use rolefit_model::catalog::{ContextEntry, Facts, Gate, Need, Segment, Tag, TagSet, Template, Version};
use rolefit_syntax::text::{Text, cut};

/// Services with one endpoint for a partition, whose calls all have that endpoint's region.
pub fn is_global(service_or_action: &str) -> bool {
    matches!(
        cut(service_or_action, b':').map_or(service_or_action, |(service, _)| service),
        "iam" | "route53" | "shield"
    )
}

/// For each value that has several, the one that a request is for: its id and its text.
pub type Choices<'a> = Vec<(&'a str, Text)>;

/// The context keys of one of the catalog's tag sets: its index, and the service where they are a resource's.
pub type TagKeys = (usize, Option<String>, Vec<(Text, KeyValue)>);

/// One need, for one choice among the values that have several.
pub struct RequestBuilder<'f, 'a> {
    pub context: &'f RequestContext<'a>,
    pub facts: &'a Facts,
    pub release: Version,
    pub need: &'a Need,
    pub picks: &'f [(&'a str, Text)],
}

impl<'a> RequestBuilder<'_, 'a> {
    pub fn request(&self, ambient: &Ambient) -> Request {
        let (need, resource) = (self.need, self.fill(&self.need.resource));
        let service = cut(&need.action, b':').unwrap_or_default().0;
        let mut keys: Vec<(Text, KeyValue)> = Vec::with_capacity(24);
        keys.extend(need.context.iter().chain(&self.facts.context).map(|entry| self.context_entry(entry)));
        if keys.iter().all(|(key, _)| *key != ambient.region_key) {
            keys.push((ambient.region_key.clone(), KeyValue::One(self.endpoint_region(service))));
        }
        if let Some(encryption) = self.context.encryption.as_ref().filter(|_| need.action == uploads::ACTION) {
            let unset: Vec<_> =
                encryption.keys().into_iter().filter(|(key, _)| keys.iter().all(|(set, _)| set != key)).collect();
            keys.extend(unset);
        }

        self.add_tag_keys(need.tags.as_deref(), None, &mut keys);
        self.add_tag_keys(need.resource_tags.as_deref(), Some(service), &mut keys);
        let has_known_tags = match self.tag_set(need.resource_tags.as_deref()) {
            Some((_, set)) => !set.is_open,
            None => need.tags.is_some() || resource.ends_with('*'),
        };
        let [with_open_tags, with_known_tags] = &ambient.absent;
        let others = OtherKeys::UnknownExcept(if has_known_tags { with_known_tags } else { with_open_tags }.clone());
        Request { action: need.action.as_str().into(), resource, principal: None, context: Context { keys, others } }
    }

    /// The values that this need's request depends on, among those that have several.
    pub fn repeated_values(&self) -> Vec<(&'a str, &'_ [Text])> {
        let need = self.need;
        let uses = |id: &str| {
            let tags = [&need.tags, &need.resource_tags].into_iter().flat_map(|set| self.fixed_tags(set.as_deref()));
            let context = need.context.iter().flat_map(|entry| &entry.values);
            tags.map(|tag| &tag.value).chain(context).chain([&need.resource]).any(|template| template.uses(id))
        };
        let repeated = self.context.values.iter().filter(|value| value.texts.len() > 1 && uses(value.id));
        repeated.map(|value| (value.id, value.texts.as_slice())).collect()
    }

    /// Adds the keys of the tags that a request sends or, with its service, that its resource has.
    fn add_tag_keys(&self, set: Option<&str>, service: Option<&str>, keys: &mut Vec<(Text, KeyValue)>) {
        let Some((index, tag_set)) = self.tag_set(set) else { return };
        let is_gated = |tag: &Tag| {
            tag.gate.features.iter().any(|(id, _)| self.need.gate.features.iter().any(|(own, _)| own == id))
        };
        let is_usual = self.picks.is_empty() && !tag_set.tags.iter().any(is_gated);
        let mut spelled = self.context.tag_keys.borrow_mut();
        if let Some((.., known)) =
            spelled.iter().find(|known| is_usual && (known.0, known.1.as_deref()) == (index, service))
        {
            return keys.extend_from_slice(known);
        }
        let (first, tags) = (keys.len(), self.tags(set));
        for (key, value) in &tags {
            let mut add =
                |prefix: &str, kind| keys.push(([prefix, kind, key].concat().into(), KeyValue::One(value.clone())));
            match service {
                Some(service) => ["aws", service].into_iter().for_each(|prefix| add(prefix, ":ResourceTag/")),
                None => add("aws", ":RequestTag/"),
            }
        }
        for prefix in service.into_iter().flat_map(|service| ["aws", service]) {
            let absent = |key: &String| ([prefix, ":ResourceTag/", key].concat().into(), KeyValue::Many(Vec::new()));
            keys.extend(tag_set.lacks.iter().map(absent));
        }
        if service.is_none() && !tags.is_empty() {
            keys.push(("aws:TagKeys".into(), KeyValue::Many(tags.into_iter().map(|(key, _)| key).collect())));
        }
        spelled
            .extend(is_usual.then(|| (index, service.map(String::from), keys.iter().skip(first).cloned().collect())));
    }

    /// The catalog's tags and then the user's, a later one replacing an earlier one with the same key.
    fn tags(&self, set: Option<&str>) -> Vec<(Text, Text)> {
        let Some((index, _)) = self.tag_set(set) else { return Vec::new() };
        let fixed = self.fixed_tags(set).into_iter().map(|tag| (self.fill(&tag.key), self.fill(&tag.value)));
        let own = self
            .context
            .own_tags
            .get(index)
            .into_iter()
            .flatten()
            .map(|(key, value)| (self.context.bind(key), self.context.bind(value)));
        let mut tags: Vec<(Text, Text)> = Vec::new();
        for (key, value) in fixed.chain(own) {
            tags.retain(|(known, _)| *known != key);
            tags.push((key, value));
        }
        tags
    }

    pub(super) fn tag_set(&self, id: Option<&str>) -> Option<(usize, &'a TagSet)> {
        let id = id?;
        self.facts.tag_sets.iter().enumerate().find(|(_, set)| set.id == id)
    }

    pub(super) fn fixed_tags(&self, set: Option<&str>) -> Vec<&'a Tag> {
        let mut tags: Vec<&Tag> = Vec::new();
        for tag in self.tag_set(set).iter().flat_map(|(_, set)| &set.tags).filter(|tag| self.holds(&tag.gate)) {
            tags.retain(|known| known.key != tag.key);
            tags.push(tag);
        }
        tags
    }

    /// A request of a feature that is off is built as it would be with the feature on.
    fn holds(&self, gate: &Gate) -> bool {
        let is_on = |id: &String| {
            let required = self.need.gate.features.iter().find(|(required, _)| required == id);
            required.map_or_else(|| self.context.is_on(id), |(_, on)| *on)
        };
        gate.releases.contains(self.release) && gate.features.iter().all(|(id, on)| is_on(id) == *on)
    }

    fn context_entry(&self, entry: &ContextEntry) -> (Text, KeyValue) {
        let value = match &entry.values[..] {
            [only] if !entry.is_set => KeyValue::One(self.fill(only)),
            values => KeyValue::Many(values.iter().map(|value| self.fill(value)).collect()),
        };
        (self.fill(&entry.key), value)
    }

    fn endpoint_region(&self, service: &str) -> Text {
        if !is_global(service) {
            return self.value("region");
        }
        match (self.value("partition").as_str(), service) {
            ("aws-cn", "iam") => "cn-north-1".into(),
            ("aws-cn", _) => "cn-northwest-1".into(),
            ("aws-us-gov", _) => "us-gov-west-1".into(),
            _ => "us-east-1".into(),
        }
    }

    pub(super) fn fill(&self, template: &Template) -> Text {
        match &template.0[..] {
            [Segment::Literal(text)] => text.as_str().into(),
            [Segment::Value(id)] => self.value(id),
            _ => self.spell(template, Samples::Keep, 0).into(),
        }
    }

    /// As `fill`, with `*` for what is made up at run time. A tag's value is also left open where it has several.
    pub(super) fn pattern(&self, template: &Template, is_tag: bool) -> Text {
        let mut pattern = self.spell(template, if is_tag { Samples::AlsoRepeated } else { Samples::Wildcard }, 0);
        while pattern.contains("**") {
            pattern = pattern.replace("**", "*");
        }
        pattern.into()
    }

    fn spell(&self, template: &Template, samples: Samples, depth: usize) -> String {
        let mut text = String::with_capacity(96);
        for (index, segment) in template.0.iter().enumerate() {
            match segment {
                Segment::Value(id) if samples != Samples::Keep && self.is_left_open(id) => {
                    text.push('*');
                    let is_filler = |segment: &Segment| match segment {
                        Segment::Literal(literal) => literal.len() == 1,
                        other => matches!(other, Segment::Sample(_)),
                    };
                    if template.0.iter().skip(index + 1).all(is_filler) {
                        break;
                    }
                }
                Segment::Literal(literal) => text.push_str(literal),
                Segment::Sample(sample) => text.push_str(if samples == Samples::Keep { sample } else { "*" }),
                Segment::Value(id) => match self.context.value(id) {
                    Some(value) if value.is_many && samples == Samples::AlsoRepeated => text.push('*'),
                    Some(_) => text.push_str(&self.value(id)),
                    None if self.picks.iter().any(|(picked, _)| picked == id) => text.push_str(&self.value(id)),
                    None => text.push_str(&self.derive(id, samples, depth)),
                },
            }
        }
        text
    }

    fn is_left_open(&self, id: &str) -> bool {
        self.facts.values.iter().any(|spec| spec.id == id && spec.is_optional) && self.value(id) == unknown(id).as_str()
    }

    pub(super) fn value(&self, id: &str) -> Text {
        let picked = self.picks.iter().find(|(picked, _)| *picked == id).map(|(_, text)| text);
        let settled = || {
            self.context
                .values
                .iter()
                .position(|value| value.id == id)
                .and_then(|index| self.context.settled.get(index))
        };
        match (picked, settled()) {
            (Some(text), _) => self.context.bind(text),
            (None, Some(text)) => text.clone(),
            (None, None) => self.derive(id, Samples::Keep, 0).into(),
        }
    }

    /// A value that follows from others. The depth bounds a catalog whose cases refer to each other.
    fn derive(&self, id: &str, samples: Samples, depth: usize) -> String {
        let is_met = |(other, pattern): &(String, String)| {
            self.context.value(other).is_some() && glob(pattern, &self.value(other))
        };
        let cases = self.facts.values.iter().filter(|spec| spec.id == id && depth < 4).flat_map(|spec| &spec.cases);
        let mut holding =
            cases.filter(|case| case.releases.contains(self.release) && case.when.as_ref().is_none_or(is_met));
        holding.next().map_or_else(|| unknown(id), |case| self.spell(&case.value, samples, depth + 1))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Samples {
    Keep,
    Wildcard,
    AlsoRepeated,
}
