//! Gives a module's roles the policies that its version makes, and works out what other choices would give.

use std::cell::LazyCell;
use std::rc::Rc;

use rolefit_model::catalog::Version;
use rolefit_model::{
    Alternative, Assumption, Attachment, Document, Gap, GapKind, Inventory, Policy, PolicyKind, Upstream,
};
use rolefit_model::{Change, Fix};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Value};

use super::KnownModule;
use super::address::git_reference;
use super::facts::{self, Facts, Row, is_set};
use crate::eval::terraform::ModuleCall;
use crate::with_symbols;

/// One policy of a module or of a repository, as the user has chosen it.
pub struct UpstreamPolicy {
    /// Such as `terraform-aws-eks`.
    pub name: String,
    pub facts: Facts,
    pub policy: String,
    pub version: Version,
    pub may_be_newer: bool,
    /// The value that picks the version, and the part of its text that does.
    pub pin: Option<(Value, String)>,
    /// The `module` block's.
    pub call: Value,
    /// Those of the call, and what its outline works out from them.
    pub arguments: Value,
    pub region: Option<Text>,
}

/// `grants` is the outline's output of that name: for each role its `policy`, and arguments beside the call's own.
pub fn add_grants(call: &ModuleCall, grants: &Value, is_china: bool, inventory: &mut Inventory) -> Option<()> {
    // A fix adds that argument to the `module` block.
    for role in &mut inventory.roles {
        if role.operator_argument.is_some() && role.declaration.span == call.arguments.span {
            role.declaration = call.arguments.clone();
        }
    }
    let (source, version) = (call.arguments.get("source")?, call.arguments.get("version"));
    let known = KnownModule::at(source.as_str()?, &call.version)?;
    let pin = match git_reference(source.as_str()?) {
        Some(reference) => Some((source.clone(), reference.to_owned())),
        None => version.and_then(|version| Some((version.clone(), version.as_str()?.to_owned()))),
    };
    let span = pin.as_ref().map_or(source.span, |(value, _)| value.span).or(call.arguments.span);
    note_version_gaps(&known, call, pin.is_some().then_some(span), inventory);
    let region = inventory.settings.iter().find(|setting| setting.id == "region").map(|setting| setting.value.clone());
    for grant in grants.items() {
        let (Some(role), Some(policy)) = (grant.get("role").map(with_symbols), grant.text_at(&["policy"])) else {
            continue;
        };
        let role = role.text()?;
        for declared in inventory.roles.iter_mut().filter(|declared| declared.name() == role.as_str()) {
            declared.has_all_policies = true;
        }
        let china = [Entry::new("china", Value::from_bool(is_china))];
        let arguments = Value::from_entries([call.arguments.entries(), grant.entries(), &china].concat(), span);
        let upstream_policy = UpstreamPolicy {
            name: format!("terraform-aws-{}", known.name),
            facts: Facts::of(known.facts),
            policy: policy.to_string(),
            version: known.version,
            may_be_newer: known.may_be_newer,
            pin: pin.clone(),
            call: call.arguments.clone(),
            arguments: with_symbols(&arguments),
            region: region.clone(),
        };
        let rows = upstream_policy.facts.rows(policy, upstream_policy.version);
        for row in rows.iter().filter(|row| row.actions == "attach" && row.holds(&upstream_policy.arguments)) {
            let attach = |policy: Value| Attachment { role: role.clone(), policy: policy.used_at(span) };
            inventory.attachments.extend(row.resources(&upstream_policy.arguments).into_iter().map(attach));
        }
        if upstream_policy.facts.history(policy).iter().any(|row| row.actions.contains(':')) {
            let kind = PolicyKind::Inline { role: role.clone() };
            let size = upstream_policy.size(&rows, &upstream_policy.arguments);
            inventory.policies.push(Policy {
                kind,
                name: None,
                document: upstream_policy.into_document(span, size),
                span,
            });
        }
    }
    Some(())
}

/// Notes where the facts may not be those of the module that is used. `pin` is where the call gives a version.
fn note_version_gaps(known: &KnownModule, call: &ModuleCall, pin: Option<Span>, inventory: &mut Inventory) {
    let Some(source) = call.arguments.get("source") else { return };
    if let Some(owner) = known.forked_from {
        let reason = format!("`{}` is taken to be a fork of {owner}/terraform-aws-{}", source.str(), known.name);
        let (text, settle) = (format!("{reason}."), "Run `terraform init` and check the folder again.");
        inventory.assumptions.push(Assumption { place: call.arguments.span, source: source.span, text, settle });
    }
    if pin.is_none() && !known.facts.is_empty() {
        let gap = Gap::new(
            format!("which version of `{}` is used", source.str()),
            "Pin the module's `version`.",
            call.arguments.span,
        );
        inventory.gaps.push(Gap { kind: GapKind::ModuleVersion, ..gap });
    }
    if let Some(pinned) = known.pinned.filter(|pinned| !known.facts.is_empty() && *pinned > known.version) {
        let what =
            format!("version {pinned} of `{}`, because the newest that it knows is {}", source.str(), known.version);
        let gap = Gap::new(what, "Run `terraform init` and check the folder again.", pin.unwrap_or(source.span));
        inventory.gaps.push(Gap { kind: GapKind::ModuleVersion, ..gap });
    }
}

impl UpstreamPolicy {
    pub fn into_document(self, span: Span, least_size: Option<usize>) -> Rc<Document> {
        let value = facts::document(&self.facts.rows(&self.policy, self.version), &self.arguments);
        let upstream = Upstream {
            title: format!("{} {}", self.name, self.version),
            span,
            may_be_newer: self.may_be_newer,
            least_size,
            alternatives: LazyCell::new(Box::new(move || self.alternatives())),
        };
        Document::from_upstream(value, upstream)
    }

    /// The least that IAM would count, where the module makes a managed policy that comes near the limit.
    fn size(&self, rows: &[Row], arguments: &Value) -> Option<usize> {
        let sizes = rows.iter().filter(|row| row.actions == "size" && row.holds(arguments));
        sizes.map(|row| row.size(arguments, self.region.as_deref())).min().filter(|_| !is_set(arguments, "is_inline"))
    }

    /// One more argument, then each later version that changes the policy, by itself or with one more switch.
    fn alternatives(&self) -> Vec<Alternative> {
        let history = self.facts.history(&self.policy);
        let after = |version: &Version| history.iter().map(|row| row.since).filter(|since| since > version).min();
        let mut alternatives = Vec::new();
        for version in std::iter::successors(Some(self.version), after) {
            let rows = self.facts.rows(&self.policy, version);
            if version > self.version {
                alternatives.push(self.alternative(&rows, version, None));
            }
            let mut tried = Vec::new();
            for name in rows
                .iter()
                .filter(|row| version == self.version || row.since == version)
                .filter_map(|row| self.only_unmet(row))
            {
                let is_offered = match name.starts_with("attach_") {
                    true => version == self.version && !rows.iter().any(|row| row.holds(&self.arguments)),
                    false => version == self.version || self.facts.is_switch(name),
                };
                if is_offered && !tried.contains(&name) {
                    tried.push(name);
                    alternatives.push(self.alternative(&rows, version, Some(name)));
                }
            }
        }
        alternatives
    }

    /// The one argument of the module's own that keeps a row from holding.
    fn only_unmet(&self, row: &Row) -> Option<&'static str> {
        let is_unmet = |name: &&str| is_set(&self.arguments, name.trim_start_matches('!')) == name.starts_with('!');
        let mut unmet = row.when.split_whitespace().filter(is_unmet);
        let is_own = |name: &&str| self.facts.is_switch(name) || name.ends_with("_arns") || name.ends_with("_names");
        unmet.next().filter(|name| !name.starts_with('!') && is_own(name) && unmet.next().is_none())
    }

    fn alternative(&self, rows: &[Row], version: Version, argument: Option<&str>) -> Alternative {
        let (mut entries, mut steps, mut changes) = (self.arguments.entries().to_vec(), Vec::new(), Vec::new());
        if version > self.version {
            steps.push(format!("version {version}"));
            changes.push(self.raise(version).filter(|_| version.0 == self.version.0 || self.call.is_null()));
        }
        if let Some(name) = argument {
            let is_switch = self.facts.is_switch(name);
            let value = if is_switch { Value::from_bool(true) } else { Value::from_text("*") };
            steps.push(if is_switch { format!("`{name} = true`") } else { format!("the argument `{name}`") });
            changes.push(is_switch.then(|| Change::Insert {
                map: self.call.clone(),
                path: vec![name.into()],
                value: value.clone(),
            }));
            entries.push(Entry::new(name, value));
        }
        let way = steps.join(" with ");
        let fix =
            changes.into_iter().collect::<Option<_>>().map(|changes| Fix { title: format!("Use {way}"), changes });
        let arguments = Value::from_entries(entries, Span::NOWHERE);
        Alternative {
            document: Document::new(facts::document(rows, &arguments)),
            is_argument: version == self.version,
            least_size: self.size(rows, &arguments),
            how_to_get: way,
            fix,
        }
    }

    /// Keeps the pin's style: a tag, an exact version, or a constraint on the minor or the major version.
    fn raise(&self, version: Version) -> Option<Change> {
        let (value, written) = self.pin.as_ref()?;
        let raised = match written.find(|first: char| first.is_ascii_digit()).map(|at| written.split_at(at)) {
            Some((operator, number)) if operator.contains('~') && number.matches('.').count() < 2 => {
                format!("{operator}{}.{}", version.0, version.1)
            }
            Some((operator, number))
                if !operator.contains(['<', '>']) && !number.contains(',') || operator.contains('~') =>
            {
                format!("{operator}{version}")
            }
            _ => version.to_string(),
        };
        let (before, after) = value.as_str()?.rsplit_once(written.as_str())?;
        Some(Change::Replace { value: value.clone(), with: Value::from_text(format!("{before}{raised}{after}")) })
    }
}
