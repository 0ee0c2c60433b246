//! Checks what the parts of a file say of each other, and flattens its groups of requests into needs.
//!
//! Each function takes a part as serde read it and the node that it was read from, which has the places.

use std::rc::Rc;

use indexmap::IndexMap;
use rolefit_syntax::Value;

use super::file::{self, File};
use super::keys::key_needs;
use super::notation::ValueTest;
use super::tree::{LoadResult, error_at};
use super::{
    Assume, ClientSpec, ContextEntry, Controller, Facts, Feature, Gate, Naming, Need, Range, RoleSpec, Source, Tag,
    TagSet, Template, UpstreamGap, ValueSpec,
};

/// The values that every controller has.
pub const COMMON_VALUES: [&str; 3] = ["partition", "account", "region"];
/// Sets that include each other, and lists of actions times lists of resources, would otherwise grow without bound.
const MOST_TAGS: usize = 200;
const MOST_NEEDS: usize = 5000;

/// Each part may name only what stands before it, so nothing can refer to itself.
pub fn controller(file: File, tree: &Value) -> LoadResult<Controller> {
    let mut facts = Facts {
        credentials: file.credentials,
        nodes: file.nodes,
        references: file.references.into_iter().map(Rc::new).collect(),
        moved_values: file.moved_values,
        managed_policies: file.managed_policies,
        mistakes: file.mistakes,
        events: file.events,
        uploads: file.uploads,
        each: file.each,
        each_item: file.each_item,
        manages: file.manages,
        ..Facts::default()
    };
    facts.add_assumes(file.assumes);
    facts.add_values(file.values, tree)?;
    facts.add_features(file.features, tree)?;
    for (id, set) in file.tags {
        let node = under(under(tree, "tags"), &id);
        facts.tag_sets.push(facts.tag_set(id, set, node)?);
    }
    facts.add_roles(file.roles, tree)?;
    facts.context = facts.context(file.context, tree)?;
    let mut needs = Vec::new();
    facts.flatten(file.requests, tree, &Group::default(), &mut needs)?;

    let implied = needs.iter().enumerate().flat_map(|(index, need)| key_needs(need).map(move |it| (index, it)));
    facts.key_needs = implied.collect();
    facts.needs = needs;
    facts.naming = Naming::of(&facts);
    Ok(Controller {
        name: file.name.unwrap_or_else(|| file.id.0.clone()),
        id: file.id.0,
        repository: file.repository,
        releases: file.releases,
        limits: file.limits,
        detect: file.detect,
        service_account: file.service_account,
        symptoms: file.symptoms,
        facts: facts.into(),
        source: "",
    })
}

/// The node of a key, or failing that of its map.
fn under<'v>(node: &'v Value, key: &str) -> &'v Value {
    node.entry(key).map_or(node, |entry| &entry.value)
}

fn check_id<'k>(id: &str, what: &str, known: impl Iterator<Item = &'k str> + Clone, place: &Value) -> LoadResult<()> {
    if known.clone().any(|known| known == id) {
        return Ok(());
    }
    let choices = known.collect::<Vec<_>>().join(", ");
    let choices = if choices.is_empty() { "none" } else { &choices };
    Err(error_at(place, format!("there is no {what} `{id}`; defined before here: {choices}")))
}

/// What a group hands down to the requests under it.
#[derive(Clone, Default)]
struct Group {
    need: Need,
    actions: Vec<String>,
    resources: Vec<Template>,
}

impl Facts {
    /// A role that an object names becomes a client of its own, unless `credentials` already describes that client.
    fn add_assumes(&mut self, assumes: Vec<Assume>) {
        for assume in assumes {
            if !matches!(assume.role.source, Source::Object { .. }) {
                self.assumes.push(assume);
                continue;
            }
            let Some(client) = ClientSpec::of(&assume) else { continue };
            let is_same = |known: &Rc<ClientSpec>| {
                known.at.source == client.at.source
                    && known.at.test.path() == client.at.test.path()
                    && known.role == client.role
            };
            if !self.credentials.clients.iter().any(is_same) {
                self.credentials.clients.push(Rc::new(client));
            }
        }
    }

    fn add_values(&mut self, values: IndexMap<String, ValueSpec>, tree: &Value) -> LoadResult<()> {
        for (id, mut value) in values {
            let node = under(under(tree, "values"), &id);
            if let Some(fallback) = &value.fallback {
                self.check_value(fallback, under(node, "fallback"))?;
            }
            for (case, node) in value.cases.iter().zip(node.items_at(&["cases"])) {
                self.check_template(&case.value, under(node, "value"))?;
                if let Some((tested, _)) = &case.when {
                    self.check_value(tested, under(node, "when"))?;
                }
            }
            if value.title.is_empty() {
                value.title.clone_from(&id);
            }
            self.values.push(ValueSpec { id, ..value });
        }
        Ok(())
    }

    fn add_features(&mut self, features: IndexMap<String, Feature>, tree: &Value) -> LoadResult<()> {
        for (id, feature) in features {
            let parts = tree.items_at(&["features", &id, "anyOf"]);
            if let Some(part) = parts.iter().find(|part| self.features.iter().all(|known| known.id != part.str())) {
                return Err(error_at(part, format!("no feature `{}` stands before this one", part.str())));
            }
            self.features.push(Feature { id, ..feature });
        }
        Ok(())
    }

    fn add_roles(&mut self, roles: IndexMap<String, RoleSpec>, tree: &Value) -> LoadResult<()> {
        for (id, mut role) in roles {
            self.check_template(&role.trusts, under(under(under(tree, "roles"), &id), "trusts"))?;
            if role.trust_actions.is_empty() {
                role.trust_actions.push("sts:AssumeRole".into());
            }
            self.roles.push(RoleSpec { id, ..role });
        }
        Ok(())
    }

    fn check_value(&self, id: &str, place: &Value) -> LoadResult<()> {
        check_id(id, "value", COMMON_VALUES.into_iter().chain(self.values.iter().map(|value| value.id.as_str())), place)
    }

    fn check_template(&self, template: &Template, place: &Value) -> LoadResult<()> {
        template.values().try_for_each(|id| self.check_value(id, place))
    }

    fn check_tag_set(&self, id: &str, place: &Value) -> LoadResult<()> {
        check_id(id, "tag set", self.tag_sets.iter().map(|set| set.id.as_str()), place)
    }

    /// `outer`, narrowed by a part's `releases` and `feature`.
    fn gate(&self, releases: &Range, features: &[String], node: &Value, outer: &Gate) -> LoadResult<Gate> {
        let mut gate = Gate { releases: outer.releases.intersection(releases), features: Vec::new() };
        for (written, place) in features.iter().zip(node.items_at(&["feature"])) {
            let id = written.strip_prefix('!').unwrap_or(written);
            check_id(id, "feature", self.features.iter().map(|feature| feature.id.as_str()), place)?;
            gate.features.push((id.to_owned(), id == written));
        }
        gate.features.extend_from_slice(&outer.features);
        Ok(gate)
    }

    fn context(&self, context: file::Context, node: &Value) -> LoadResult<Vec<ContextEntry>> {
        let entry = |(key, values): (String, Vec<Template>)| {
            let node = under(under(node, "context"), &key);
            let key = Template::parse(&key).map_err(|message| error_at(node, message))?;
            self.check_template(&key, node)?;
            values.iter().zip(node.items()).try_for_each(|(value, place)| self.check_template(value, place))?;
            Ok(ContextEntry { key, values, is_set: node.is_list() })
        };
        context.into_iter().map(entry).collect()
    }

    fn tag_set(&self, id: String, written: file::TagSet, node: &Value) -> LoadResult<TagSet> {
        let mut set = TagSet { id, is_open: written.open, lacks: written.lacks, ..TagSet::default() };
        for (id, place) in written.include.iter().zip(node.items_at(&["include"])) {
            self.check_tag_set(id, place)?;
            for included in self.tag_sets.iter().filter(|set| set.id == *id) {
                set.tags.extend_from_slice(&included.tags);
                set.from.extend_from_slice(&included.from);
                set.setting = set.setting.or_else(|| included.setting.clone());
            }
            if set.tags.len() + set.from.len() > MOST_TAGS {
                return Err(error_at(place, "this makes more tags than any request can have"));
            }
        }
        for (tag, node) in written.tags.into_iter().zip(node.items_at(&["tags"])) {
            self.check_template(&tag.key, under(node, "key"))?;
            self.check_template(&tag.value, under(node, "value"))?;
            let gate = self.gate(&tag.releases, &tag.feature, node, &Gate::default())?;
            set.tags.push(Tag { key: tag.key, value: tag.value, gate, scopes: tag.scopes });
        }
        set.from.extend(written.from);
        set.setting = written.setting.or(set.setting);
        Ok(set)
    }

    fn flatten(
        &self,
        requests: Vec<file::Request>,
        parent: &Value,
        outer: &Group,
        needs: &mut Vec<Need>,
    ) -> LoadResult<()> {
        for (mut request, node) in requests.into_iter().zip(parent.items_at(&["requests"])) {
            let inner = request.requests.take();
            let group = self.narrowed(outer.clone(), request, node)?;
            match inner {
                Some(inner) => self.flatten(inner, node, &group, needs)?,
                None => group.multiply(node, needs)?,
            }
        }
        Ok(())
    }

    /// `releases`, `feature` and `context` add up, and the other keys replace the group's.
    fn narrowed(&self, mut group: Group, request: file::Request, node: &Value) -> LoadResult<Group> {
        for (resource, place) in request.resource.iter().flatten().zip(node.items_at(&["resource"])) {
            self.check_template(resource, place)?;
        }
        for (key, test) in [("when", &request.when), ("unless", &request.unless)] {
            if let Some(ValueTest(id, _)) = test {
                self.check_value(id, under(node, key))?;
            }
        }
        for (key, id) in [("tags", &request.tags), ("resourceTags", &request.resource_tags)] {
            if let Some(id) = id {
                self.check_tag_set(id, under(node, key))?;
            }
        }
        let mut need = group.need;
        if let Some(id) = request.role {
            check_id(&id, "role", self.roles.iter().map(|role| role.id.as_str()), under(node, "role"))?;
            need.role = Some(id).filter(|id| id != "main");
        }
        let context = self.context(request.context, node)?;
        need.context.retain(|outer| context.iter().all(|inner| inner.key != outer.key));
        need.context.extend(context);
        let pair = |ValueTest(id, glob)| (id, glob);
        group.need = Need {
            gate: self.gate(&request.releases, &request.feature, node, &need.gate)?,
            when: request.when.map(pair).or(need.when),
            unless: request.unless.map(pair).or(need.unless),
            only_if: request.r#if.or(need.only_if),
            is_open_by_default: request.open_by_default.unwrap_or(need.is_open_by_default),
            is_multipart: request.multipart.unwrap_or(need.is_multipart),
            tags: request.tags.or(need.tags),
            resource_tags: request.resource_tags.or(need.resource_tags),
            severity: request.severity.unwrap_or(need.severity),
            is_unverified: request.unverified.unwrap_or(need.is_unverified),
            is_nameable: request.nameable.unwrap_or(need.is_nameable),
            fallback_for: request.fallback_for.map(|action| action.0).or(need.fallback_for),
            implied_by: request.implied_by.map(|action| action.0).or(need.implied_by),
            required_since: request.required_since.or(need.required_since),
            gap: request.gap.map(gap).or(need.gap),
            denied: request.denied.unwrap_or(need.denied),
            evidence: request.evidence.unwrap_or(need.evidence),
            ..need
        };
        if let Some(actions) = request.action {
            group.actions = actions.into_iter().map(|action| action.0).collect();
        }
        group.resources = request.resource.unwrap_or(group.resources);
        Ok(group)
    }
}

impl Group {
    fn multiply(self, node: &Value, needs: &mut Vec<Need>) -> LoadResult<()> {
        let Self { need, actions, resources } = self;
        let required = [
            ("action", actions.is_empty()),
            ("resource", resources.is_empty()),
            ("denied", need.denied.is_empty()),
            ("evidence", need.evidence.is_empty()),
        ];
        if let Some((key, _)) = required.iter().find(|(_, is_missing)| *is_missing) {
            return Err(error_at(node, format!("`{key}` is missing, here and in the groups around it")));
        }
        if need.gate.releases == Range::none() {
            return Err(error_at(node, "its `releases` and its group's have no release in common"));
        }
        if actions.len().saturating_mul(resources.len()) > MOST_NEEDS - needs.len() {
            return Err(error_at(node, format!("a controller can have at most {MOST_NEEDS} requests")));
        }
        for resource in &resources {
            for action in &actions {
                needs.push(Need { action: action.clone(), resource: resource.clone(), ..need.clone() });
            }
        }
        Ok(())
    }
}

fn gap(written: file::Gap) -> UpstreamGap {
    UpstreamGap {
        releases: written.releases.or(written.fixed_in.map(Range::before)).unwrap_or_default(),
        fixed_in: written.fixed_in,
    }
}
