//! What each version of a module grants under which arguments, from `core/data/modules/facts.txt`.

use std::sync::LazyLock;

use rolefit_model::catalog::{Range, Version};
use rolefit_syntax::text::{Span, Text, TextBuilder, symbol};
use rolefit_syntax::{Entry, Value};

use super::is_empty;

const FACTS: &str = include_str!("../../../../data/modules/facts.txt");
/// Statements that the items of a row's arguments may multiply into.
const MAX_SPELLINGS: usize = 256;

#[derive(Clone, Copy)]
pub struct Facts(&'static str);

#[derive(Clone, Copy)]
pub struct Row {
    pub since: Version,
    until: Version,
    /// Arguments that must be set, or with `!` must not be.
    pub when: &'static str,
    pub actions: &'static str,
    pub resources: &'static str,
    conditions: &'static str,
}

impl Facts {
    pub fn of(id: &str) -> Self {
        static SECTIONS: LazyLock<Vec<&str>> = LazyLock::new(|| FACTS.split("# ").collect());
        let section = SECTIONS.iter().find_map(|section| section.strip_prefix(id)?.strip_prefix('\n'));
        Self(section.unwrap_or_default())
    }

    /// The first version, and the last of each minor one.
    fn versions(self) -> Vec<Version> {
        self.0.lines().take(1).flat_map(|line| line.split(' ')).filter_map(Version::parse).collect()
    }

    pub fn is_switch(self, argument: &str) -> bool {
        self.0.lines().nth(1).is_some_and(|line| line.split(' ').any(|name| name == argument))
    }

    /// The version that a pin, a constraint or a git reference means, and whether it admits a newer one than is known.
    pub fn resolve(self, wanted: &str) -> Option<(Version, bool)> {
        let versions = self.versions();
        let (first, newest) = (*versions.first()?, *versions.last()?);
        if let Some(exact) = Version::parse(wanted.trim_start_matches(['=', ' '])) {
            return (first <= exact && exact.0 <= newest.0).then_some((exact.min(newest), exact > newest));
        }
        // A commit's hash may be all digits at its start.
        let admitted = match wanted {
            "" | "main" | "master" | "HEAD" => Range::default(),
            _ => Range::parse(wanted).filter(|_| wanted.contains(['.', '~', '<', '>']))?,
        };
        let Some(version) = versions.into_iter().rfind(|version| admitted.contains(*version)) else {
            let least = Version::parse(wanted.split(',').next()?.trim_start_matches(['~', '>', '=', ' ']))?;
            return (least > newest && least.0 == newest.0).then_some((newest, true));
        };
        Some((version, version == newest && admitted.contains(Version(newest.0, newest.1 + 1, 0))))
    }

    /// The rows of a policy in every version.
    pub fn history(self, policy: &str) -> Vec<Row> {
        let row = |line: &'static str| {
            let mut fields = line.strip_prefix(policy)?.strip_prefix('|')?.split('|');
            let (since, until) = fields.next()?.split_once('-')?;
            let (since, until) = (Version::parse(since)?, Version::parse(until).unwrap_or(Version::CURRENT));
            Some(Row {
                since,
                until,
                when: fields.next()?,
                actions: fields.next()?,
                resources: fields.next()?,
                conditions: fields.next()?,
            })
        };
        self.0.lines().filter_map(row).collect()
    }

    pub fn rows(self, policy: &str, version: Version) -> Vec<Row> {
        let mut rows = self.history(policy);
        rows.retain(|row| row.since <= version && version < row.until);
        rows
    }
}

pub fn is_set(arguments: &Value, name: &str) -> bool {
    arguments.get(name).is_some_and(|value| !is_empty(value) && value.as_bool() != Some(false))
}

impl Row {
    pub fn holds(&self, arguments: &Value) -> bool {
        self.when
            .split_whitespace()
            .all(|name| is_set(arguments, name.trim_start_matches('!')) != name.starts_with('!'))
    }

    pub fn resources(&self, arguments: &Value) -> Vec<Value> {
        self.resources.split(' ').flat_map(|resource| spellings(resource, arguments)).map(Value::from_text).collect()
    }

    /// The least number of characters that a `size` row gives under these arguments.
    pub fn size(&self, arguments: &Value, region: Option<&str>) -> usize {
        let least = |run: symbol::Run<'_>| match run {
            symbol::Run::Literal(literal) => literal.len(),
            symbol::Run::Symbol(one) => match symbol::name_of(one).as_deref() {
                Some(symbol::PARTITION) => "aws".len(),
                Some(symbol::ACCOUNT) => 12,
                Some(symbol::REGION) => region.unwrap_or("us-east-1").len(),
                // What the AWS provider adds to a `name_prefix`.
                Some("<suffix>") => 26,
                _ => 1,
            },
        };
        let term = |term: &str| {
            let (count, argument) = term.split_once('*').unwrap_or((term, "1"));
            let spellings = spellings(argument, arguments);
            let length = spellings.iter().flat_map(|text| symbol::runs(text)).map(least).sum::<usize>();
            count.parse::<usize>().unwrap_or_default().saturating_mul(length)
        };
        self.resources.split(' ').map(term).fold(0, usize::saturating_add)
    }

    /// One statement for each way to fill in the row's conditions.
    fn statements(&self, arguments: &Value) -> Vec<Value> {
        let list = |items: Vec<Value>| {
            let span = items.iter().map(|item| item.span).find(|span| span.is_somewhere());
            Value::from_items(items, span.unwrap_or_default())
        };
        let statement = |conditions: Text| {
            let mut operators = Vec::new();
            for test in conditions.split(';') {
                let mut words = test.split(' ').map(|word| conditions.part(word));
                if let (Some(operator), Some(key)) = (words.next(), words.next()) {
                    operators.push(Entry::new(
                        operator,
                        Value::from_entries(
                            vec![Entry::new(key, list(words.map(Value::from_text).collect()))],
                            Span::NOWHERE,
                        ),
                    ));
                }
            }
            let mut entries = vec![
                Entry::new("Effect", Value::from_text("Allow")),
                Entry::new("Action", list(self.actions.split(' ').map(Value::from_text).collect())),
                Entry::new("Resource", list(self.resources(arguments))),
            ];
            let tests = operators.chunk_by(|one, other| one.key == other.key).filter_map(|tests| {
                let keys = tests.iter().flat_map(|test| test.value.entries()).cloned().collect();
                Some(Entry::new(tests.first()?.key.clone(), Value::from_entries(keys, Span::NOWHERE)))
            });
            entries.extend(
                (!operators.is_empty())
                    .then(|| Entry::new("Condition", Value::from_entries(tests.collect(), Span::NOWHERE))),
            );
            Value::from_entries(entries, Span::NOWHERE)
        };
        spellings(self.conditions, arguments).into_iter().map(statement).collect()
    }
}

/// The policy that some rows make under these arguments.
pub fn document(rows: &[Row], arguments: &Value) -> Value {
    let granting = rows.iter().filter(|row| row.actions.contains(':') && row.holds(arguments));
    let statements = Value::from_items(granting.flat_map(|row| row.statements(arguments)).collect(), Span::NOWHERE);
    Value::from_entries(
        vec![Entry::new("Version", Value::from_text("2012-10-17")), Entry::new("Statement", statements)],
        Span::NOWHERE,
    )
}

/// The template with each `<argument>` as each of that argument's items. One that was left out is unknown.
fn spellings(template: &str, arguments: &Value) -> Vec<Text> {
    let mut spellings = vec![Text::from(template)];
    for marked in template.split_inclusive('>').filter_map(|part| part.get(part.rfind('<')?..)) {
        let given = arguments.items_at(&[marked.trim_matches(['<', '>'])]).iter().filter_map(Value::text);
        let mut items: Vec<Text> = given.cloned().collect();
        if items.is_empty() || [symbol::PARTITION, symbol::ACCOUNT, symbol::REGION].contains(&marked) {
            items = vec![Text::symbol(marked)];
        }
        let mut next = Vec::new();
        for spelling in &spellings {
            let items = items.iter().take(if spelling.contains(marked) { MAX_SPELLINGS - next.len() } else { 1 });
            for item in items {
                let mut filled = TextBuilder::default();
                for (place, part) in spelling.split(marked).enumerate() {
                    filled.push_slice(item, 0..if place > 0 { item.len() } else { 0 }).push(&spelling.part(part));
                }
                next.push(filled.finish());
            }
        }
        spellings = next;
    }
    spellings
}
