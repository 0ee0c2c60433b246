//! Loads a controller's values, features, tags and roles.

use super::fields::{Fields, Loaded, each, fault, query, text};
use super::{Assume, Case, ContextEntry, Facts, Feature, Gate, Range, RoleSpec, Tag, TagSet, Template, ValueSpec};
use rolefit_syntax::{Entry, Value};

pub const KEYS: &str = "values features each manages assumes roles context tags requests";

/// The values that every controller has.
pub const COMMON_VALUES: [&str; 3] = ["partition", "account", "region"];

/// Each part may name only what is loaded before it, so nothing can refer to itself.
pub fn facts(file: Fields) -> Loaded<Facts> {
    let mut facts = Facts { each: file.queries("each")?, manages: file.strings("manages")?, ..Facts::default() };
    for entry in file.entries("values")? {
        facts.values.push(facts.load_value(entry)?);
    }
    for entry in file.entries("features")? {
        facts.features.push(feature(entry, &facts.features)?);
    }
    for entry in file.entries("tags")? {
        facts.tag_sets.push(facts.load_tag_set(entry)?);
    }
    for entry in file.entries("roles")? {
        facts.roles.push(facts.load_role(entry)?);
    }
    facts.assumes = each(file.items("assumes"), &assume)?;
    facts.context = facts.load_context(file)?;
    facts.needs = super::load_needs::needs(&facts, file.items("requests"))?;
    facts.naming = super::Naming::of(&facts);
    Ok(facts)
}

fn feature(entry: &Entry, earlier: &[Feature]) -> Loaded<Feature> {
    let fields = Fields::of(&entry.value, "title default releases on off likelyOff endsAtHop anyOf setting needsRole")?;
    if let Some(id) = fields.items("anyOf").iter().find(|id| earlier.iter().all(|known| known.id != id.str())) {
        return Err(fault(id, format!("no feature `{}` stands before this one", id.str())));
    }
    Ok(Feature {
        id: entry.key.to_string(),
        title: fields.string("title")?,
        default: if fields.get("default").is_some() { fields.range("default")? } else { Range::none() },
        releases: fields.range("releases")?,
        on: fields.queries("on")?,
        off: fields.queries("off")?,
        likely_off: fields.queries("likelyOff")?,
        ends_at_hop: fields.flag("endsAtHop")?,
        any_of: fields.strings("anyOf")?,
        setting: fields.optional("setting")?,
        is_reason_for_role: fields.flag("needsRole")?,
    })
}

fn assume(value: &Value) -> Loaded<Assume> {
    let fields = Fields::of(value, "role externalId releases")?;
    Ok(Assume {
        role: query(fields.require("role")?)?,
        external_id: fields.optional("externalId")?,
        releases: fields.range("releases")?,
    })
}

/// The position of `id` among `known`, or a fault that lists them.
pub fn position(id: &str, what: &str, known: &mut dyn Iterator<Item = &str>, place: &Value) -> Loaded<usize> {
    let known: Vec<&str> = known.collect();
    known.iter().position(|known| *known == id).ok_or_else(|| {
        let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
        fault(place, format!("there is no {what} `{id}`; defined before here: {choices}"))
    })
}

impl Facts {
    fn load_value(&self, entry: &Entry) -> Loaded<ValueSpec> {
        let fields = Fields::of(&entry.value, "title from many optional fallback default role profiles strip cases")?;
        let fallback = fields.optional("fallback")?;
        if let Some(id) = &fallback {
            self.check_value_id(id, fields.require("fallback")?)?;
        }
        let case = |value: &Value| {
            let case = Fields::of(value, "when releases value")?;
            let value = self.load_template(case.require("value")?)?;
            Ok(Case { when: self.load_value_test(case, "when")?, releases: case.range("releases")?, value })
        };
        Ok(ValueSpec {
            id: entry.key.to_string(),
            title: fields.optional("title")?.unwrap_or_else(|| entry.key.to_string()),
            from: fields.queries("from")?,
            many: fields.flag("many")?,
            is_optional: fields.flag("optional")?,
            fallback,
            default: fields.optional("default")?,
            is_role: fields.flag("role")?,
            profiles: fields.queries("profiles")?,
            strip: fields.strings("strip")?,
            cases: each(fields.items("cases"), &case)?,
        })
    }

    fn load_tag_set(&self, entry: &Entry) -> Loaded<TagSet> {
        const MOST_TAGS: usize = 200;
        let fields = Fields::of(&entry.value, "include tags from setting open lacks")?;
        let mut set = TagSet { id: entry.key.to_string(), is_open: fields.flag("open")?, ..TagSet::default() };
        for name in fields.items("include") {
            let included = self.tag_set_named(name)?;
            set.tags.extend_from_slice(&included.tags);
            set.from.extend_from_slice(&included.from);
            set.setting = set.setting.or_else(|| included.setting.clone());
            if set.tags.len() + set.from.len() > MOST_TAGS {
                return Err(fault(name, "this makes more tags than any request can have"));
            }
        }
        for tag in fields.items("tags") {
            let tag = Fields::of(tag, "key value releases feature scopes")?;
            set.tags.push(Tag {
                key: self.load_template(tag.require("key")?)?,
                value: self.load_template(tag.require("value")?)?,
                gate: self.load_gate(tag, &Gate::default())?,
                scopes: tag.flag("scopes")?,
            });
        }
        set.lacks = fields.strings("lacks")?;
        set.from.extend(fields.queries("from")?);
        set.setting = fields.optional("setting")?.or(set.setting);
        Ok(set)
    }

    fn load_role(&self, entry: &Entry) -> Loaded<RoleSpec> {
        let fields = Fields::of(&entry.value, "title from trusts trustActions")?;
        let actions = fields.strings("trustActions")?;
        Ok(RoleSpec {
            id: entry.key.to_string(),
            title: fields.string("title")?,
            from: fields.queries("from")?,
            trusts: self.load_template(fields.require("trusts")?)?,
            trust_actions: if actions.is_empty() { vec!["sts:AssumeRole".into()] } else { actions },
        })
    }

    pub(super) fn load_context(&self, fields: Fields) -> Loaded<Vec<ContextEntry>> {
        let mut context = Vec::new();
        for Entry { key, value } in fields.entries("context")? {
            context.push(ContextEntry {
                key: self.load_template(&Value::from_text(key.clone()))?,
                values: each(value.items(), &|item| self.load_template(item))?,
                is_set: value.is_list(),
            });
        }
        Ok(context)
    }

    /// `outer`, narrowed by `releases` and `feature`.
    pub(super) fn load_gate(&self, fields: Fields, outer: &Gate) -> Loaded<Gate> {
        let mut features = Vec::new();
        for item in fields.items("feature") {
            let written = text(item)?;
            let id = written.strip_prefix('!').unwrap_or(written);
            position(id, "feature", &mut self.features.iter().map(|feature| feature.id.as_str()), item)?;
            features.push((id.to_owned(), id == written));
        }
        features.extend_from_slice(&outer.features);
        Ok(Gate { releases: outer.releases.intersection(&fields.range("releases")?), features })
    }

    pub(super) fn load_template(&self, value: &Value) -> Loaded<Template> {
        let template = Template::parse(text(value)?).map_err(|message| fault(value, message))?;
        template.values().try_for_each(|id| self.check_value_id(id, value))?;
        Ok(template)
    }

    /// `id=glob`.
    pub(super) fn load_value_test(&self, fields: Fields, key: &str) -> Loaded<Option<(String, String)>> {
        let Some(value) = fields.get(key) else { return Ok(None) };
        let (id, glob) = text(value)?.split_once('=').ok_or_else(|| fault(value, "expected `value=glob`"))?;
        self.check_value_id(id, value)?;
        Ok(Some((id.into(), glob.into())))
    }

    pub(super) fn tag_set_named(&self, name: &Value) -> Loaded<&TagSet> {
        let index = position(text(name)?, "tag set", &mut self.tag_sets.iter().map(|set| set.id.as_str()), name)?;
        Ok(&self.tag_sets[index])
    }

    fn check_value_id(&self, id: &str, place: &Value) -> Loaded<()> {
        let mut known = COMMON_VALUES.into_iter().chain(self.values.iter().map(|value| value.id.as_str()));
        if !known.clone().any(|known| known == id) {
            position(id, "value", &mut known, place)?;
        }
        Ok(())
    }
}
