//! Fills a need's templates in, giving the request that IAM would see.

use rolefit_iam::{Context, KeyValue, OtherKeys, Request};
use rolefit_model::catalog::{ContextEntry, Facts, Gate, Need, Segment, Tag, TagSet, Template, Version, glob};
use rolefit_syntax::text::{Text, cut};

use super::ambient::Ambient;
use super::values::unknown;
use super::{RequestContext, uploads};

/// Bounds a catalog file whose derived values refer to each other.
const DEEPEST_DERIVATION: usize = 4;

/// Services with one endpoint for a partition, whose calls all have that endpoint's region.
pub fn is_global(service_or_action: &str) -> bool {
    matches!(
        cut(service_or_action, b':').map_or(service_or_action, |(service, _)| service),
        "iam" | "route53" | "shield"
    )
}

/// For each value that has several, the one that a request is for: its id and its text.
pub type Choices<'a> = Vec<(&'a str, Text)>;

/// The context keys for one of the catalog's tag sets.
#[derive(Debug, Clone)]
pub struct TagKeys {
    /// An index into the catalog's tag sets.
    set: usize,
    /// The service, where the tags are a resource's and not the request's.
    service: Option<String>,
    keys: Vec<(Text, KeyValue)>,
}

/// How to spell the parts of a template that are made up at run time.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// As the catalog's spelling.
    Sample,
    /// As `*`.
    ResourcePattern,
    /// As `*`, and likewise a value that may have several texts.
    ConditionPattern,
}

/// Builds one need's request, for one choice among the values that have several texts.
#[derive(Clone, Copy)]
pub struct RequestBuilder<'b, 'a> {
    pub context: &'b RequestContext<'a>,
    pub facts: &'a Facts,
    pub release: Version,
    pub need: &'a Need,
    pub choices: &'b [(&'a str, Text)],
}

impl<'a> RequestBuilder<'_, 'a> {
    pub fn request(&self, ambient: &Ambient) -> Request {
        let need = self.need;
        let resource = self.fill(&need.resource);
        let service = cut(&need.action, b':').unwrap_or_default().0;
        let mut keys: Vec<(Text, KeyValue)> = Vec::with_capacity(24);
        keys.extend(need.context.iter().chain(&self.facts.context).map(|entry| self.context_entry(entry)));
        if keys.iter().all(|(key, _)| *key != ambient.region_key) {
            keys.push((ambient.region_key.clone(), KeyValue::One(self.endpoint_region(service))));
        }
        if let Some(encryption) = self.context.encryption.as_ref().filter(|_| need.action == uploads::ACTION) {
            for (key, value) in encryption.keys() {
                if keys.iter().all(|(set, _)| *set != key) {
                    keys.push((key, value));
                }
            }
        }

        self.add_tag_keys(need.tags.as_deref(), None, &mut keys);
        self.add_tag_keys(need.resource_tags.as_deref(), Some(service), &mut keys);
        let has_known_tags = match self.tag_set(need.resource_tags.as_deref()) {
            Some((_, set)) => !set.is_open,
            None => need.tags.is_some() || resource.ends_with('*'),
        };
        let absent = if has_known_tags { &ambient.absent_with_tags } else { &ambient.absent };
        let others = OtherKeys::UnknownExcept(absent.clone());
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

    /// Adds the keys of the tags that a request sends or, with a `service`, that its resource has.
    fn add_tag_keys(&self, id: Option<&str>, service: Option<&str>, keys: &mut Vec<(Text, KeyValue)>) {
        let Some((set, tag_set)) = self.tag_set(id) else { return };
        let shares_gate = |tag: &Tag| {
            tag.gate.features.iter().any(|(id, _)| self.need.gate.features.iter().any(|(own, _)| own == id))
        };
        if !self.choices.is_empty() || tag_set.tags.iter().any(shares_gate) {
            return keys.extend(self.tag_keys(set, tag_set, service));
        }
        // These keys are the same for every need of the context.
        let mut cache = self.context.tag_keys.borrow_mut();
        if let Some(cached) = cache.iter().find(|cached| cached.set == set && cached.service.as_deref() == service) {
            return keys.extend_from_slice(&cached.keys);
        }
        let new = self.tag_keys(set, tag_set, service);
        keys.extend_from_slice(&new);
        cache.push(TagKeys { set, service: service.map(String::from), keys: new });
    }

    fn tag_keys(&self, set: usize, tag_set: &TagSet, service: Option<&str>) -> Vec<(Text, KeyValue)> {
        let tags = self.tags(set, tag_set);
        let mut keys = Vec::new();
        let Some(service) = service else {
            for (key, value) in &tags {
                keys.push((["aws:RequestTag/", key].concat().into(), KeyValue::One(value.clone())));
            }
            if !tags.is_empty() {
                keys.push(("aws:TagKeys".into(), KeyValue::Many(tags.into_iter().map(|(key, _)| key).collect())));
            }
            return keys;
        };
        let resource_tag = |prefix: &str, key: &str| Text::from([prefix, ":ResourceTag/", key].concat());
        for (key, value) in &tags {
            keys.extend(["aws", service].map(|prefix| (resource_tag(prefix, key), KeyValue::One(value.clone()))));
        }
        // An empty set stands for a tag that is known to be absent.
        for prefix in ["aws", service] {
            keys.extend(tag_set.lacks.iter().map(|key| (resource_tag(prefix, key), KeyValue::Many(Vec::new()))));
        }
        keys
    }

    /// The catalog's tags and then the user's, a later one replacing an earlier one with the same key.
    fn tags(&self, set: usize, tag_set: &TagSet) -> Vec<(Text, Text)> {
        let fixed =
            self.fixed_tags(Some(&tag_set.id)).into_iter().map(|tag| (self.fill(&tag.key), self.fill(&tag.value)));
        let own = self.context.own_tags.get(set).into_iter().flatten();
        let own = own.map(|(key, value)| (self.context.bind(key), self.context.bind(value)));
        let mut tags: Vec<(Text, Text)> = Vec::new();
        for (key, value) in fixed.chain(own) {
            tags.retain(|(known, _)| *known != key);
            tags.push((key, value));
        }
        tags
    }

    fn tag_set(&self, id: Option<&str>) -> Option<(usize, &'a TagSet)> {
        let id = id?;
        self.facts.tag_sets.iter().enumerate().find(|(_, set)| set.id == id)
    }

    /// The catalog's tags that this release sets with these features.
    pub fn fixed_tags(&self, set: Option<&str>) -> Vec<&'a Tag> {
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

    pub fn fill(&self, template: &Template) -> Text {
        match &template.0[..] {
            [Segment::Literal(text)] => text.as_str().into(),
            [Segment::Value(id)] => self.value(id),
            _ => self.spell(template, Spelling::Sample, 0).into(),
        }
    }

    /// As `fill`, with `*` for what is made up at run time.
    pub fn pattern(&self, template: &Template, spelling: Spelling) -> Text {
        let mut pattern = self.spell(template, spelling, 0);
        while pattern.contains("**") {
            pattern = pattern.replace("**", "*");
        }
        pattern.into()
    }

    fn spell(&self, template: &Template, spelling: Spelling, depth: usize) -> String {
        let mut text = String::with_capacity(96);
        for (index, segment) in template.0.iter().enumerate() {
            match segment {
                Segment::Value(id) if spelling != Spelling::Sample && self.is_left_open(id) => {
                    text.push('*');
                    // The `*` also covers the separators and the samples that end the template.
                    let is_filler = |segment: &Segment| match segment {
                        Segment::Literal(literal) => literal.len() == 1,
                        other => matches!(other, Segment::Sample(_)),
                    };
                    if template.0.iter().skip(index + 1).all(is_filler) {
                        break;
                    }
                }
                Segment::Literal(literal) => text.push_str(literal),
                Segment::Sample(sample) => text.push_str(if spelling == Spelling::Sample { sample } else { "*" }),
                Segment::Value(id) => match self.context.value(id) {
                    Some(value) if value.is_many && spelling == Spelling::ConditionPattern => text.push('*'),
                    Some(_) => text.push_str(&self.value(id)),
                    None if self.choices.iter().any(|(chosen, _)| chosen == id) => text.push_str(&self.value(id)),
                    None => text.push_str(&self.derive(id, spelling, depth)),
                },
            }
        }
        text
    }

    /// Whether a value is optional and not given, so that a grant must allow any.
    fn is_left_open(&self, id: &str) -> bool {
        self.facts.values.iter().any(|spec| spec.id == id && spec.is_optional) && self.value(id) == unknown(id).as_str()
    }

    pub fn value(&self, id: &str) -> Text {
        if let Some((_, text)) = self.choices.iter().find(|(chosen, _)| *chosen == id) {
            return self.context.bind(text);
        }
        let index = self.context.values.iter().position(|value| value.id == id);
        let text = index.and_then(|index| self.context.fill_texts.get(index));
        text.cloned().unwrap_or_else(|| self.derive(id, Spelling::Sample, 0).into())
    }

    /// A value that follows from others, by the first of its cases that holds.
    fn derive(&self, id: &str, spelling: Spelling, depth: usize) -> String {
        let is_met = |(other, pattern): &(String, String)| {
            self.context.value(other).is_some() && glob(pattern, &self.value(other))
        };
        let cases = self
            .facts
            .values
            .iter()
            .filter(|spec| spec.id == id && depth < DEEPEST_DERIVATION)
            .flat_map(|spec| &spec.cases);
        let mut holding =
            cases.filter(|case| case.releases.contains(self.release) && case.when.as_ref().is_none_or(is_met));
        holding.next().map_or_else(|| unknown(id), |case| self.spell(&case.value, spelling, depth + 1))
    }
}
