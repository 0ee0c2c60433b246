//! The values that requests are filled with: given by the caller, else stated by the inputs, else taken from the policy.

use std::collections::BTreeSet;

use rolefit_iam::{Arn, Truth, equals};
use rolefit_model::catalog::{COMMON_VALUES, Source, ValueSpec, glob};
use rolefit_model::role_name;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::Origin;

use super::inputs::VisibleInputs;
use super::mentioned::Mentions;
use super::settings;
use crate::resolve::partition_of;
use crate::resolve::resources::key_arn;

/// IAM's limit on an ARN. It bounds the search for a prefix to strip, which is quadratic.
const LONGEST_ARN: usize = 2048;

/// A text that a value may have, and where it is written.
type Reading = (Text, Span);

#[derive(Debug, Clone)]
pub struct ResolvedValue<'a> {
    pub id: &'a str,
    pub title: &'a str,
    /// One text, unless requests repeat for each of several.
    pub texts: Vec<Text>,
    pub origin: Origin,
    pub span: Span,
    /// What another input, or an input against the caller, says instead.
    pub conflict: Option<Reading>,
    /// What the policy names in the value's place, where that is something else.
    pub in_policy: Option<Reading>,
    /// The readings that fit all that is stated, the likeliest first.
    pub(super) readings: Vec<Reading>,
    pub(super) is_many: bool,
}

impl ResolvedValue<'_> {
    /// The first of its texts.
    #[expect(clippy::indexing_slicing, reason = "a value that nothing names has its symbol")]
    pub fn text(&self) -> &Text {
        &self.texts[0]
    }

    /// Takes another reading. A placeholder in the policy is bound to what is stated, so that both spellings hold.
    pub(super) fn choose(&mut self, reading: usize, bindings: &mut Vec<(Text, Text)>) {
        let Some((text, span)) = self.readings.get(reading).cloned() else { return };
        if text.is_symbol() && !self.text().has_symbol() {
            bindings.push((text, self.text().clone()));
        } else {
            self.texts = vec![text];
            self.origin = Origin::Assumed;
            self.span = span;
        }
    }
}

/// The symbol for a value that nothing names.
pub fn unknown(id: &str) -> String {
    symbol::named(&format!("<{id}>"))
}

/// Each value at its likeliest reading: [`COMMON_VALUES`] first, and then the controller's own.
pub fn resolve<'a>(inputs: &VisibleInputs<'_, 'a>, mentions: &Mentions<'a>) -> Vec<ResolvedValue<'a>> {
    let specs = &inputs.facts.values;
    let own = specs.iter().filter(|spec| spec.cases.is_empty() && !COMMON_VALUES.contains(&spec.id.as_str()));
    let ids = COMMON_VALUES.into_iter().chain(own.map(|spec| spec.id.as_str()));
    let resolver = |id| Resolver { id, spec: specs.iter().find(|spec| spec.id == id), inputs, mentions };
    let mut values: Vec<_> = ids.map(|id| resolver(id).resolve()).collect();
    if let [partition, _, region, ..] = &mut values[..] {
        infer_partition(partition, region);
    }
    values
}

/// A region's name gives its partition, which outranks one that is only taken from the policy.
fn infer_partition(partition: &mut ResolvedValue<'_>, region: &ResolvedValue<'_>) {
    let is_stated = |value: &ResolvedValue<'_>| value.origin <= Origin::Input;
    if is_stated(partition) || !(is_stated(region) || partition.text().has_symbol()) {
        return;
    }
    let Some(implied) = region.text().literal().map(|region| Text::from(partition_of(region))) else { return };
    let assumed = partition.text().clone();
    partition.in_policy = (assumed != implied && !assumed.has_symbol()).then_some((assumed, partition.span));
    partition.texts = vec![implied];
    partition.origin = region.origin;
    partition.span = region.span;
    partition.readings.clear();
}

/// Resolves one value.
struct Resolver<'r, 'a> {
    id: &'a str,
    /// The common values need none.
    spec: Option<&'a ValueSpec>,
    inputs: &'r VisibleInputs<'r, 'a>,
    mentions: &'r Mentions<'a>,
}

impl<'a> Resolver<'_, 'a> {
    fn resolve(&self) -> ResolvedValue<'a> {
        let is_many = self.is_many();
        let (stated, stated_origin) = self.stated();
        // A literal says more than a symbol that may equal it.
        let best_stated = stated.iter().find(|(text, _)| !text.has_symbol()).or(stated.first());
        let mut texts = if is_many { distinct_texts(&stated) } else { Vec::new() };

        let in_policy = self.mentions.in_policies.of(self.id);
        let mut readings = Vec::from_iter(best_stated.cloned());
        if texts.len() < 2 {
            let named =
                in_policy.iter().filter(|it| !it.text.is_empty()).map(|it| (self.normalized(&it.text), it.span));
            self.add_readings(&mut readings, named);
        }
        let (text, span) = readings.first().cloned().unwrap_or_else(|| (unknown(self.id).into(), Span::NOWHERE));
        let origin = match best_stated {
            Some(_) => stated_origin,
            None if text == unknown(self.id).as_str() => Origin::Unknown,
            None => Origin::Assumed,
        };

        let differs = |other: &Text| !self.may_be(&text, other) && !self.may_be(other, &text);
        let conflict = stated.iter().find(|(other, _)| !is_many && differs(other)).cloned();
        if texts.is_empty() {
            texts.push(text);
        }
        let other = in_policy.iter().find(|it| texts.iter().all(|text| equals(text, &it.text) == Truth::False));
        ResolvedValue {
            id: self.id,
            title: self.spec.map(|spec| spec.title.as_str()).filter(|title| !title.is_empty()).unwrap_or(self.id),
            conflict,
            in_policy: other.map(|other| (other.text.clone(), other.span)),
            texts,
            origin,
            span,
            readings,
            is_many,
        }
    }

    fn is_many(&self) -> bool {
        self.spec.is_some_and(|spec| spec.many)
    }

    /// What the caller and the inputs say, or else a log, or else the catalog's default.
    fn stated(&self) -> (Vec<Reading>, Origin) {
        let mut stated = self.given_by_caller();
        let origin = if stated.is_empty() { Origin::Input } else { Origin::Caller };
        // The caller's list replaces that of the inputs. A single value is kept beside theirs, to show a conflict.
        if stated.is_empty() || !self.is_many() {
            stated.extend(self.in_inputs().iter().map(|(text, span)| (self.normalized(text), *span)));
        }
        if stated.is_empty() {
            stated.extend(self.mentions.in_logs.of(self.id).first().map(|it| (self.normalized(&it.text), it.span)));
        }
        // A default holds only where the inputs show the settings that could override it.
        if stated.is_empty()
            && let Some(ValueSpec { default: Some(default), from, .. }) = self.spec
            && from.iter().any(|query| self.inputs.installation.shows(&query.source))
        {
            return (vec![(default.as_str().into(), Span::NOWHERE)], Origin::Default);
        }
        (stated, origin)
    }

    fn given_by_caller(&self) -> Vec<Reading> {
        // The caller's account is the cluster's, while a role at the end of a chain may be in another.
        if self.id == "account" && self.inputs.role.is_chained && self.in_role_arn().is_some() {
            return Vec::new();
        }
        let given = self.inputs.installation.settings.values.get(self.id).filter(|given| !given.is_empty());
        let texts = given.iter().flat_map(|given| given.split(|character| character == ',' && self.is_many()));
        texts.map(|text| (self.normalized(&text.trim().into()), Span::NOWHERE)).collect()
    }

    fn in_inputs(&self) -> Vec<Reading> {
        let mut found = Vec::new();
        for setting in self.spec.map(|spec| self.settings(spec)).unwrap_or_default() {
            let names = setting.text().map(|text| settings::names(self.spec, text)).unwrap_or_default();
            found.extend(names.into_iter().map(|name| (name, setting.span)));
        }
        if found.is_empty()
            && let Some(text) = self.in_role_arn().or_else(|| self.inputs.stated.get(self.id).cloned())
        {
            let span = text.span().unwrap_or_default();
            found.push((text, span));
        }
        found
    }

    /// The settings that the catalog reads the value from.
    fn settings(&self, spec: &ValueSpec) -> Vec<Value> {
        let inputs = self.inputs;
        let inventory = inputs.installation.inventory;
        let is_ambiguous = |source: &Source| *source == Source::Cluster && inventory.clusters.len() > 1;
        let queries = spec.from.iter().filter(|query| !is_ambiguous(&query.source));
        let mut found: Vec<_> = queries.flat_map(|query| inputs.query(query)).collect();
        let profiles = spec.profiles.iter().flat_map(|query| inputs.query(query));
        found.extend(profiles.filter_map(|name| inputs.installation.role_of_profile(name.str()).cloned()));
        match &spec.lookup {
            Some(lookup) if found.is_empty() => {
                let domains: Vec<_> = lookup.domains.iter().flat_map(|query| inputs.query(query)).collect();
                settings::look_up(lookup, &domains, inventory)
            }
            _ => found,
        }
    }

    /// The partition or the account, as the ARN that links the role spells it.
    fn in_role_arn(&self) -> Option<Text> {
        let linked = self.inputs.policies.name.as_ref().filter(|name| name.starts_with("arn:"))?;
        let arn = Arn::parse(linked)?;
        let field = match self.id {
            "partition" => arn.partition,
            "account" => arn.account,
            _ => return None,
        };
        (!field.is_empty() && !symbol::occurs_in(field)).then(|| linked.part(field))
    }

    /// Adds what the policy names, as far as it fits the stated reading that `readings` may start with.
    fn add_readings(&self, readings: &mut Vec<Reading>, in_policy: impl Iterator<Item = Reading>) {
        let stated = readings.first().map(|(text, _)| text.clone());
        let lookup = self.spec.and_then(|spec| spec.lookup.as_ref()).filter(|_| stated.is_some());
        let declared = lookup.map(|it| settings::declared(it, self.inputs.installation.inventory)).unwrap_or_default();
        // Two resources that the inputs declare are never the same one, though neither's id is known.
        let fits = |stated: &Text, text: &Text| {
            self.may_be(stated, text) && !(declared.contains(&stated.as_str()) && declared.contains(&text.as_str()))
        };
        for (text, span) in in_policy {
            if stated.as_ref().is_none_or(|it| fits(it, &text)) && readings.iter().all(|(known, _)| *known != text) {
                readings.push((text, span));
            }
        }
    }

    fn may_be(&self, stated: &Text, other: &Text) -> bool {
        let is_role_without_path =
            || self.spec.is_some_and(|spec| spec.is_role) && !stated.contains('/') && self.role_path(stated).is_none();
        equals(stated, other) != Truth::False
            || (is_role_without_path() && equals(stated, role_name(other)) != Truth::False)
    }

    /// The form that requests use. Whether the input's own form is right is for the wiring rules to say.
    fn normalized(&self, text: &Text) -> Text {
        let Some(spec) = self.spec else { return text.clone() };
        if spec.is_role {
            let as_written = text.split_once(":role/").map_or(text.as_str(), |(_, rest)| rest).trim_start_matches('/');
            let with_path = |path: &str| format!("{}{}", path.trim_start_matches('/'), role_name(text)).into();
            self.role_path(text).map_or_else(|| text.part(as_written), with_path)
        } else if spec.is_key {
            key_arn(self.inputs.installation.inventory, text).unwrap_or_else(|| text.clone())
        } else if spec.is_folder {
            settings::as_folder(text)
        } else {
            spec.strip.iter().fold(text.clone(), |text, prefix| without_prefix(text, prefix))
        }
    }

    fn role_path(&self, reference: &str) -> Option<&'a str> {
        let role = self.inputs.installation.inventory.role(reference)?;
        Some(role.path()).filter(|path| !symbol::occurs_in(path))
    }
}

fn distinct_texts(readings: &[Reading]) -> Vec<Text> {
    let mut seen = BTreeSet::new();
    readings.iter().map(|(text, _)| text).filter(|text| seen.insert(text.as_str())).cloned().collect()
}

/// Strips the longest proper prefix that matches the glob.
fn without_prefix(text: Text, pattern: &str) -> Text {
    let mut ends = text.char_indices().rev().map(|(at, _)| at).take(LONGEST_ARN);
    match ends.find(|end| *end > 0 && glob(pattern, &text[..*end])) {
        Some(end) => text.slice(end..text.len()),
        None => text,
    }
}
