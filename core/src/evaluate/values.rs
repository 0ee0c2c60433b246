//! The values that requests are filled with: given by the caller, else stated by the inputs, else taken from the policy.

use rolefit_types::Origin;

use super::mentioned::MentionedValues;
use super::{Inputs, settings};
use crate::resolve::partition_of;
use crate::resolve::resources::key_arn;
use rolefit_iam::{self as iam, Arn, Truth};
use rolefit_model::catalog::glob;
use rolefit_model::catalog::{COMMON_VALUES, Source, ValueSpec};
use rolefit_model::role_name;
use rolefit_syntax::text::{Span, Text, symbol};

#[derive(Debug, Clone)]
pub struct ResolvedValue<'a> {
    pub id: &'a str,
    pub title: &'a str,
    /// One, unless requests repeat for each.
    pub texts: Vec<Text>,
    pub origin: Origin,
    pub span: Span,
    /// What another input, or an input against the caller, says instead.
    pub conflict: Option<(Text, Span)>,
    /// What the policy names in its place, where that is something else.
    pub in_policy: Option<(Text, Span)>,
    /// The readings that fit all that is stated, the likeliest first.
    pub(super) options: Vec<(Text, Span)>,
    pub(super) is_many: bool,
}

/// The symbol for a value that nothing names.
pub fn unknown(id: &str) -> String {
    symbol::named(&format!("<{id}>"))
}

impl<'a> Inputs<'_, 'a> {
    /// Each value at its likeliest reading.
    pub(super) fn values(
        &self,
        in_policy: &MentionedValues<'a>,
        in_logs: &MentionedValues<'a>,
    ) -> Vec<ResolvedValue<'a>> {
        let spec = |id: &str| self.facts.values.iter().find(|spec| spec.id == id);
        let own =
            self.facts.values.iter().filter(|spec| spec.cases.is_empty() && !COMMON_VALUES.contains(&spec.id.as_str()));
        let ids = COMMON_VALUES.into_iter().chain(own.map(|spec| spec.id.as_str()));
        let mut values: Vec<_> = ids.map(|id| self.resolve(id, spec(id), in_policy, in_logs)).collect();
        if let [partition, _, region, ..] = &mut values[..]
            && partition.origin > Origin::Input
            && (region.origin <= Origin::Input || partition.text().has_symbol())
            && let Some(literal) = region.text().literal()
        {
            let (was, implied) = (partition.text().clone(), Text::from(partition_of(literal)));
            partition.in_policy = (was != implied && !was.has_symbol()).then_some((was, partition.span));
            (partition.texts, partition.origin, partition.span) = (vec![implied], region.origin, region.span);
            partition.options.clear();
        }
        values
    }

    fn resolve(
        &self,
        id: &'a str,
        spec: Option<&'a ValueSpec>,
        in_policy: &MentionedValues<'a>,
        in_logs: &MentionedValues<'a>,
    ) -> ResolvedValue<'a> {
        let is_many = spec.is_some_and(|spec| spec.many);
        let tidy = |text: &Text| spec.map_or_else(|| text.clone(), |spec| self.tidy(spec, text));
        let given =
            self.installation.settings.values.get(id).filter(|given| !given.is_empty() && !self.is_elsewhere(id));
        let given = given.iter().flat_map(|given| given.split(|character| is_many && character == ','));
        let mut stated: Vec<(Text, Span)> = given.map(|given| (tidy(&given.trim().into()), Span::NOWHERE)).collect();
        let mut origin = if stated.is_empty() { Origin::Input } else { Origin::Caller };
        if !is_many || stated.is_empty() {
            stated.extend(self.stated_in_inputs(id, spec).iter().map(|(text, span)| (tidy(text), *span)));
        }
        if stated.is_empty() {
            stated.extend(in_logs.of(id).first().map(|logged| (tidy(&logged.text), logged.span)));
        }

        let is_shown = |spec: &&ValueSpec| spec.from.iter().any(|query| self.installation.shows(&query.source));
        if let Some(default) = spec.filter(|_| stated.is_empty()).filter(is_shown).and_then(|it| it.default.as_ref()) {
            origin = Origin::Default;
            stated.push((default.as_str().into(), Span::NOWHERE));
        }

        // A literal says more than a symbol that may equal it.
        let first = stated.iter().find(|(text, _)| !text.has_symbol()).or(stated.first()).cloned();
        let may_be = |stated: &Text, other: &Text| {
            let path_is_open =
                spec.is_some_and(|spec| spec.is_role) && !stated.contains('/') && self.role_path(stated).is_none();
            iam::equals(stated, other) != Truth::False
                || (path_is_open && iam::equals(stated, role_name(other)) != Truth::False)
        };
        let mut texts: Vec<Text> = Vec::new();
        for (text, _) in stated.iter().filter(|_| is_many) {
            if !texts.contains(text) {
                texts.push(text.clone());
            }
        }
        let offered = in_policy.of(id);
        let readings = offered
            .iter()
            .filter(|candidate| !candidate.text.is_empty())
            .map(|candidate| (tidy(&candidate.text), candidate.span));
        // Two resources that the inputs declare are never the same one, though neither's id is known.
        let declared = spec.and_then(|spec| spec.lookup.as_ref()).filter(|_| first.is_some());
        let declared = declared.map(|it| settings::declared(it, self.installation.inventory)).unwrap_or_default();
        let is_declared = |text: &Text| declared.contains(&text.as_str());
        let is_apart = |text: &Text| first.as_ref().is_some_and(|(first, _)| is_declared(first)) && is_declared(text);
        let readings = readings.filter(|(text, _)| !is_apart(text));
        let mut options: Vec<_> = first.iter().cloned().collect();
        for (text, span) in readings.filter(|_| texts.len() < 2) {
            if first.as_ref().is_none_or(|(first, _)| may_be(first, &text))
                && options.iter().all(|(known, _)| *known != text)
            {
                options.push((text, span));
            }
        }
        let (text, span) = options.first().cloned().unwrap_or_else(|| (unknown(id).into(), Span::NOWHERE));
        if first.is_none() {
            origin = if options.is_empty() || text == unknown(id).as_str() { Origin::Unknown } else { Origin::Assumed };
        }
        if texts.is_empty() {
            texts.push(text.clone());
        }
        let differs = |other: &Text| !may_be(&text, other) && !may_be(other, &text);
        let rival = offered
            .iter()
            .find(|candidate| texts.iter().all(|text| iam::equals(text, &candidate.text) == Truth::False));
        ResolvedValue {
            id,
            title: spec.map(|spec| spec.title.as_str()).filter(|title| !title.is_empty()).unwrap_or(id),
            conflict: stated.iter().find(|(other, _)| !is_many && differs(other)).cloned(),
            in_policy: rival.map(|candidate| (candidate.text.clone(), candidate.span)),
            texts,
            origin,
            span,
            options,
            is_many,
        }
    }

    /// The caller's account is the cluster's, while a role at the end of a chain may be in another.
    fn is_elsewhere(&self, id: &str) -> bool {
        id == "account" && self.role.is_past_hop && self.role_field(id).is_some()
    }

    fn role_field(&self, id: &str) -> Option<Text> {
        let linked = self.policies.name.as_ref().filter(|name| name.starts_with("arn:"))?;
        let arn = Arn::parse(linked)?;
        let field = match id {
            "partition" => arn.partition,
            "account" => arn.account,
            _ => return None,
        };
        (!field.is_empty() && !symbol::occurs_in(field)).then(|| linked.part(field))
    }

    fn stated_in_inputs(&self, id: &str, spec: Option<&ValueSpec>) -> Vec<(Text, Span)> {
        let is_ambiguous =
            |source: &Source| *source == Source::Cluster && self.installation.inventory.clusters.len() > 1;
        let queries = spec.iter().flat_map(|spec| &spec.from).filter(|query| !is_ambiguous(&query.source));
        let mut values: Vec<_> = queries.flat_map(|query| self.query(query)).collect();
        for name in spec.iter().flat_map(|spec| &spec.profiles).flat_map(|query| self.query(query)) {
            let profile = self.installation.inventory.instance_profiles.iter().find(|it| it.name.str() == name.str());
            values.extend(profile.and_then(|profile| profile.role.clone()));
        }
        if let Some(lookup) = spec.and_then(|spec| spec.lookup.as_ref()).filter(|_| values.is_empty()) {
            let domains: Vec<_> = lookup.domains.iter().flat_map(|query| self.query(query)).collect();
            values = settings::look_up(lookup, &domains, self.installation.inventory);
        }
        let texts = values.iter().filter_map(|value| Some((value.text()?, value.span)));
        let found: Vec<_> = texts
            .flat_map(|(text, span)| settings::names(spec, text).into_iter().map(move |name| (name, span)))
            .collect();
        let of_cluster = match id {
            "partition" => &self.stated.partition,
            "account" => &self.stated.account,
            "region" => &self.stated.region,
            "clusterName" => &self.stated.cluster_name,
            _ => &None,
        };
        let fallback = self.role_field(id).or_else(|| of_cluster.clone()).filter(|_| found.is_empty());
        found.into_iter().chain(fallback.map(|text| (text.clone(), text.span().unwrap_or_default()))).collect()
    }

    /// The form that requests use, whatever form the input has: the wiring rules judge that.
    fn tidy(&self, spec: &ValueSpec, text: &Text) -> Text {
        if spec.is_role {
            let as_written = text.split_once(":role/").map_or(text.as_str(), |(_, rest)| rest).trim_start_matches('/');
            let with_path = |path: &str| format!("{}{}", path.trim_start_matches('/'), role_name(text)).into();
            return self.role_path(text).map_or_else(|| text.part(as_written), with_path);
        }
        if spec.is_key {
            return key_arn(self.installation.inventory, text).unwrap_or_else(|| text.clone());
        }
        if spec.is_folder {
            return settings::as_folder(text);
        }
        let strip = |text: Text, prefix: &String| {
            let mut ends = text.char_indices().rev().map(|(at, _)| at).take(2048);
            ends.find(|end| *end > 0 && glob(prefix, &text[..*end]))
                .map_or(text.clone(), |end| text.slice(end..text.len()))
        };
        spec.strip.iter().fold(text.clone(), strip)
    }

    fn role_path(&self, reference: &str) -> Option<&'a str> {
        self.installation.inventory.role(reference).map(|role| role.path()).filter(|path| !symbol::occurs_in(path))
    }
}

impl ResolvedValue<'_> {
    /// The first of its texts.
    #[expect(clippy::indexing_slicing, reason = "a value that nothing names has its symbol")]
    pub fn text(&self) -> &Text {
        &self.texts[0]
    }

    /// Takes another of its readings. A placeholder in the policy is bound to what is stated, so that both spellings hold.
    pub(super) fn choose(&mut self, option: usize, bindings: &mut Vec<(Text, Text)>) {
        let Some((text, span)) = self.options.get(option).cloned() else { return };
        if text.is_symbol() && !self.text().has_symbol() {
            bindings.push((text, self.text().clone()));
        } else {
            (self.texts, self.origin, self.span) = (vec![text], Origin::Assumed, span);
        }
    }
}
