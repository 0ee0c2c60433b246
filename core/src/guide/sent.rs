//! A need as one release sends it, in words.

use std::collections::BTreeSet;

use rolefit_model::catalog::{ContextEntry, Controller, Facts, Feature, Need, Segment, Template, Version};
use rolefit_types::{NeedInfo, Severity};

use crate::report::escape::{percent_encoded, prose};
use crate::rules::wording::distinct;

pub struct Sent<'c> {
    pub need: &'c Need,
    pub resource: String,
    /// The circumstances, such as "with spot instances".
    pub when: String,
    pub is_default: bool,
    /// The features that have to be moved from their default.
    switched: Vec<&'c str>,
    request_tags: Vec<String>,
    resource_tags: Vec<String>,
    /// Its context keys, each with its values.
    context: Vec<String>,
}

pub fn in_release(controller: &Controller, release: Version) -> Vec<Sent<'_>> {
    let facts = controller.facts();
    let needs = facts.needs.iter().filter(|need| need.gate.releases.contains(release));
    needs.filter_map(|need| Sent::new(facts, need, release)).collect()
}

/// With `<id>` for a value and `*` for a sample. A value that follows from others takes its usual form.
fn spell(facts: &Facts, template: &Template, release: Version) -> String {
    let usual = |id: &str| {
        let mut cases = facts.values.iter().filter(|value| value.id == id).flat_map(|value| &value.cases);
        cases.find(|case| case.when.is_none() && case.releases.contains(release))
    };
    let mut text = String::new();
    for segment in &template.0 {
        match segment {
            Segment::Literal(literal) => text += literal,
            Segment::Sample(_) => text += if text.ends_with('*') { "" } else { "*" },
            Segment::Value(id) => match usual(id) {
                Some(case) => text += &spell(&Facts::default(), &case.value, release),
                None => text += &format!("<{id}>"),
            },
        }
    }
    text
}

/// The keys of a set of tags, with every feature at its default unless the request depends on it.
fn tag_keys(facts: &Facts, need: &Need, set_id: Option<&String>, release: Version) -> Vec<String> {
    let is_on = |id: &String| match need.gate.features.iter().find(|(required, _)| required == id) {
        Some((_, on)) => *on,
        None => facts.features.iter().any(|feature| feature.id == *id && feature.default.contains(release)),
    };
    let tags = facts.tag_sets.iter().filter(|set| Some(&set.id) == set_id).flat_map(|set| &set.tags);
    tags.filter(|tag| tag.gate.releases.contains(release) && tag.gate.features.iter().all(|(id, on)| is_on(id) == *on))
        .map(|tag| spell(facts, &tag.key, release))
        .collect()
}

fn codes<'t>(items: impl Iterator<Item = &'t String>) -> String {
    prose(&format!("`{}`", distinct(items.map(String::as_str)).join("`, `")))
}

impl<'c> Sent<'c> {
    /// Returns `None` if the request depends on a feature that the release lacks.
    fn new(facts: &'c Facts, need: &'c Need, release: Version) -> Option<Self> {
        let feature = |id: &str| facts.features.iter().find(|feature| feature.id == id);
        let (mut usual, mut unusual, mut switched) = (Vec::new(), Vec::new(), Vec::new());
        for (id, on) in need.gate.features.iter().rev() {
            let Feature { title, default, releases, .. } = feature(id)?;
            let is_usual = default.contains(release) == *on;
            let with = if *on { "with" } else { "without" };
            match (is_usual, releases.contains(release)) {
                (false, false) => return None,
                (false, true) => {
                    switched.push(id.as_str());
                    unusual.push(format!("{with} {title} (`{id}`)"));
                }
                (true, true) if *on => usual.push(format!("with {title} (`{id}`, on by default)")),
                (true, _) => {}
            }
        }
        let mut words = if unusual.is_empty() { usual } else { unusual };
        words.extend(
            facts
                .roles
                .iter()
                .find(|role| Some(&role.id) == need.role.as_ref())
                .map(|role| format!("by the {}", role.title)),
        );
        words.extend(need.when.iter().map(|(id, glob)| format!("where `{id}` is `{glob}`")));
        words.extend(need.fallback_for.iter().map(|action| format!("once `{action}` is denied")));

        let entry = |entry: &ContextEntry| {
            let values: Vec<_> = entry.values.iter().map(|value| spell(facts, value, release)).collect();
            format!("{} = {}", spell(facts, &entry.key, release), values.join(", "))
        };
        Some(Self {
            need,
            resource: spell(facts, &need.resource, release),
            when: if words.is_empty() { "by default".into() } else { words.join(" and ") },
            is_default: switched.is_empty() && need.when.is_none(),
            switched,
            request_tags: tag_keys(facts, need, need.tags.as_ref(), release),
            resource_tags: tag_keys(facts, need, need.resource_tags.as_ref(), release),
            context: need.context.iter().map(entry).collect(),
        })
    }

    pub fn info(&self, controller: &Controller) -> NeedInfo {
        let need = self.need;
        let first = need.gate.features.iter().find(|(_, on)| *on).map(|(id, _)| id.as_str());
        NeedInfo {
            action: need.action.clone(),
            resource: self.resource.clone(),
            feature: self.switched.last().copied().or(first).map(String::from),
            role: need.role.clone(),
            implied_by: need.implied_by.clone(),
            severity: self.severity(),
            denied: need.denied.clone(),
            evidence: controller.link(&need.evidence).unwrap_or_else(|| need.evidence.clone()),
        }
    }

    fn severity(&self) -> Severity {
        if self.need.is_unverified { self.need.severity.max(Severity::Warning) } else { self.need.severity }
    }

    pub fn is_same_request(&self, other: &Self) -> bool {
        self.need.action == other.need.action && self.resource == other.resource && self.need.role == other.need.role
    }

    pub fn consequence(&self) -> String {
        let caveat = if self.need.is_unverified { " (inferred)" } else { "" };
        format!("If denied{caveat}: {}", prose(&self.need.denied))
    }

    /// Markdown for all that is known of the request, apart from when it is sent.
    pub fn details(&self, controller: &Controller, release: Version) -> String {
        let mut sentences = vec![self.consequence()];
        if !self.request_tags.is_empty() {
            sentences.push(format!("Tags sent: {}.", codes(self.request_tags.iter())));
        }
        sentences
            .extend(self.need.required_since.iter().map(|date| format!("AWS has required it since {}.", prose(date))));
        if self.need.gap.as_ref().is_some_and(|gap| gap.releases.contains(release)) {
            sentences.push("The published policy lacks it.".into());
        }
        let is_safe = |character: char| character.is_ascii_alphanumeric() || "-._/:#?=%+".contains(character);
        sentences.extend(
            controller.link(&self.need.evidence).map(|link| format!("[Source]({})", percent_encoded(&link, &is_safe))),
        );
        sentences.join(" ")
    }

    /// Markdown for what sets it apart from the forms that the same request has among `others`.
    pub fn form(&self, others: &[Self]) -> String {
        if !others.iter().any(|other| other.is_same_request(self) && other.when == self.when) {
            return prose(&self.when);
        }
        let lists =
            [("request tags", &self.request_tags), ("resource tags", &self.resource_tags), ("context", &self.context)];
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        lists.fold(prose(&self.when), |text, (what, list)| format!("{text}, with the {what} {}", codes(list.iter())))
    }

    /// Markdown sentences for what a policy's author has to know of the change from `earlier`.
    pub fn differences(&self, earlier: &Self) -> Vec<String> {
        let mut sentences = Vec::new();
        let switches = |sent: &Self| BTreeSet::from_iter(sent.switched.iter().map(ToString::to_string));
        if switches(self) != switches(earlier) || self.need.when != earlier.need.when {
            sentences.push(format!("Now sent {}.", prose(&self.when)));
        }
        let lists = [
            ("New request tags", &self.request_tags, &earlier.request_tags),
            ("Request tags that are gone", &earlier.request_tags, &self.request_tags),
            ("New resource tags", &self.resource_tags, &earlier.resource_tags),
            ("Resource tags that are gone", &earlier.resource_tags, &self.resource_tags),
            ("New context", &self.context, &earlier.context),
            ("Context that is gone", &earlier.context, &self.context),
        ];
        for (what, these, those) in lists {
            let only = || these.iter().filter(|key| !those.contains(key));
            if only().next().is_some() {
                sentences.push(format!("{what}: {}.", codes(only())));
            }
        }
        if self.need.denied != earlier.need.denied || self.severity() != earlier.severity() {
            sentences.push(self.consequence());
        }
        sentences
    }
}
