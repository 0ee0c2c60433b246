//! The small language in which catalog data points at settings and objects.

use std::rc::Rc;

use rolefit_syntax::text::has_either;
use rolefit_syntax::{Entry, Kind, Value};

use super::embedded::documents;
use crate::Object;

/// Bounds the recursion of both parsing and selecting.
const MOST_FILTERS: usize = 24;
/// Steps into the document that a string holds.
const INTO: &str = " > ";

/// `source:test`, such as `values:settings.clusterName` or `NodePool:spec.limits.cpu`.
#[derive(Debug, Clone)]
pub struct Query {
    pub source: Source,
    pub test: Test,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// `values:` Helm values, or an add-on's configuration.
    Values,
    /// `env:` the controller's environment, as a map; also a chart's `env` and `extraEnv`, as a list or a map.
    Env,
    /// `arg:` its flags, as a map without dashes (`true` for a bare flag, a list for a repeated one); also `extraArgs`.
    Args,
    /// `cluster:` a map with `name`, `roleArn`, `autoMode`, `nodeRoleArn`, `nodePools` and `ipFamily`.
    Cluster,
    /// `addon:` the name of the EKS add-on that installs it.
    Addon,
    /// `chart:` the name of the chart that installs it.
    Chart,
    /// `workload:` the object that runs its pods.
    Workload,
    /// `config:` each file that its pods mount from a ConfigMap or a Secret, or that its chart is given, parsed.
    Config,
    /// `AWS::Service::Type:` the properties of declared resources.
    Resource(String),
    /// `Kind:` or `Kind.group:` Kubernetes objects. The kind and the group are globs.
    Object { kind: String, group: Option<String> },
}

/// A path, perhaps with `=glob|glob` or `!=glob|glob` after it. Steps: `key` (a glob, so `*` is every entry of a map),
/// `"dotted.key"`, and the filters `[test]` and `[!test]`. Lists are stepped through without a mark. An empty path is
/// the root.
#[derive(Debug, Clone)]
pub struct Test {
    steps: Vec<Step>,
    comparison: Option<Comparison>,
    /// What follows ` > `, for the documents in the strings that it reaches.
    inner: Option<Box<Test>>,
}

#[derive(Debug, Clone)]
enum Comparison {
    Matches(String),
    Differs(String),
}

#[derive(Debug, Clone)]
enum Step {
    Key(String),
    Filter { test: Test, must_hold: bool },
}

impl Query {
    pub fn parse(text: &str) -> Result<Self, String> {
        let wrong =
            || format!("`{text}` must start with a source such as `values:`, `env:` or `arg:`, or with a `Kind:`");
        if let Some((service, rest)) = text.strip_prefix("AWS::").and_then(|rest| rest.split_once("::")) {
            let (kind, test) = rest.split_once(':').ok_or_else(wrong)?;
            return Ok(Self { source: Source::Resource(format!("AWS::{service}::{kind}")), test: Test::parse(test)? });
        }
        let (source, test) = text.split_once(':').ok_or_else(wrong)?;
        let source = match source {
            "values" => Source::Values,
            "env" => Source::Env,
            "arg" => Source::Args,
            "cluster" => Source::Cluster,
            "addon" => Source::Addon,
            "chart" => Source::Chart,
            "workload" => Source::Workload,
            "config" => Source::Config,
            _ if !source.starts_with(|first: char| first.is_ascii_uppercase() || first == '*') => return Err(wrong()),
            _ => match source.split_once('.') {
                Some((kind, group)) => Source::Object { kind: kind.into(), group: Some(group.into()) },
                None => Source::Object { kind: source.into(), group: None },
            },
        };
        Ok(Self { source, test: Test::parse(test)? })
    }
}

impl Source {
    pub fn shares_kind_with(&self, other: &Self) -> bool {
        let (Self::Object { kind, .. }, Self::Object { kind: theirs, .. }) = (self, other) else { return false };
        theirs.split('|').any(|theirs| glob(kind, theirs))
    }

    /// Whether the source reads this object.
    pub fn matches(&self, object: &Object) -> bool {
        self.matches_kind(object.kind(), object.group())
    }

    /// Whether the source reads the objects of this kind and API group.
    pub fn matches_kind(&self, kind: &str, group: &str) -> bool {
        let Self::Object { kind: kinds, group: groups } = self else { return false };
        glob(kinds, kind) && groups.as_ref().is_none_or(|groups| glob(groups, group))
    }
}

impl Test {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rest = text;
        let test = (text.matches(['[', '>']).count() <= MOST_FILTERS).then(|| Self::read(&mut rest)).flatten();
        test.filter(|_| rest.is_empty()).ok_or_else(|| format!("`{text}` is no path: check its brackets and quotes"))
    }

    /// Reads up to the end, or to the `]` that closes the filter that it is in.
    fn read(rest: &mut &str) -> Option<Self> {
        let mut steps = Vec::new();
        while !rest.is_empty() && !rest.starts_with(']') {
            if let Some(globs) = rest.strip_prefix('=').or(rest.strip_prefix("!=")) {
                let comparison = if rest.starts_with('=') { Comparison::Matches } else { Comparison::Differs };
                let (globs, after) = globs.split_at(globs.find(']').unwrap_or(globs.len()));
                *rest = after;
                return Some(Self { steps, comparison: Some(comparison(globs.into())), inner: None });
            }
            if let Some(inner) = rest.strip_prefix(INTO) {
                *rest = inner;
                return Some(Self { steps, comparison: None, inner: Some(Box::new(Self::read(rest)?)) });
            }
            if let Some(filter) = rest.strip_prefix('[') {
                *rest = filter.strip_prefix('!').unwrap_or(filter);
                steps.push(Step::Filter { test: Self::read(rest)?, must_hold: !filter.starts_with('!') });
                *rest = rest.strip_prefix(']')?;
                continue;
            }
            let step = if steps.is_empty() { *rest } else { rest.strip_prefix('.')? };
            let (key, after) = match step.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"')?,
                None => {
                    let ends = step.find(['.', '[', ']', '=', '!', '"']).into_iter().chain(step.find(INTO));
                    step.split_at(ends.min().unwrap_or(step.len()))
                }
            };
            if key.is_empty() {
                return None;
            }
            steps.push(Step::Key(key.into()));
            *rest = after;
        }
        Some(Self { steps, comparison: None, inner: None })
    }

    /// The values that the test reaches. Without a comparison, null, `false` and empty values are left out.
    pub fn select<'v>(&self, root: &'v Value) -> Vec<&'v Value> {
        let mut reached = self.follow(root, &mut None);
        reached.retain(|value| self.accepts(value));
        reached
    }

    /// As `select`, and also within the documents that strings hold.
    pub fn values(&self, root: &Value) -> Vec<Value> {
        let reached = self.select(root).into_iter();
        match &self.inner {
            Some(inner) => reached.flat_map(documents).flat_map(|document| inner.values(&document)).collect(),
            None => reached.cloned().collect(),
        }
    }

    /// A copy of the root in which, of the maps that the test selects, only the one at `index` remains.
    pub fn with_only(&self, root: &Value, index: usize) -> Value {
        narrowed(root, &self.path(), self.select(root).get(index).copied())
    }

    /// An unknown value along the path or at its end, which may hide what the test looks for.
    pub fn unknown_in<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        let mut on_the_way = None;
        let reached = self.follow(root, &mut on_the_way);
        on_the_way.or(reached.into_iter().find(|value| value.is_unknown()))
    }

    fn follow<'v>(&self, root: &'v Value, unknown: &mut Option<&'v Value>) -> Vec<&'v Value> {
        let mut reached = Vec::new();
        flatten(root, &mut reached);
        for step in &self.steps {
            *unknown = unknown.or(reached.iter().copied().find(|value| value.is_unknown()));
            match step {
                Step::Filter { test, must_hold } => reached.retain(|value| test.holds(value) == *must_hold),
                Step::Key(key) => {
                    for map in std::mem::take(&mut reached) {
                        if has_either(key, *b"*|") {
                            for entry in map.entries().iter().filter(|entry| glob(key, &entry.key)) {
                                flatten(&entry.value, &mut reached);
                            }
                        } else if let Some(value) = map.get(key) {
                            flatten(value, &mut reached);
                        }
                    }
                }
            }
        }
        reached
    }

    pub fn holds(&self, root: &Value) -> bool {
        if self.inner.is_some() { !self.values(root).is_empty() } else { !self.select(root).is_empty() }
    }

    /// The keys of its path, without filters, for messages: `settings.clusterName`.
    pub fn path(&self) -> Vec<&str> {
        self.steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
    }

    /// The test for the map that holds what this one reaches, without filters, and the key in that map.
    pub fn split_last(&self) -> Option<(Self, &str)> {
        let mut path = self.path();
        let last = path.pop()?;
        let steps = path.into_iter().map(|key| Step::Key(key.into())).collect();
        Some((Self { steps, comparison: None, inner: None }, last))
    }

    fn accepts(&self, value: &Value) -> bool {
        let word = value.as_bool().map(|truth| if truth { "true" } else { "false" }).or(value.as_str());
        match (&self.comparison, word) {
            (None, None) => !value.entries().is_empty(),
            (None, Some(word)) => !matches!(word, "" | "false"),
            (Some(Comparison::Matches(globs)), Some(word)) => glob(globs, word),
            // Nothing is known to differ from an unknown.
            (Some(Comparison::Differs(globs)), Some(word)) => !value.is_unknown() && !glob(globs, word),
            (Some(Comparison::Matches(globs)), None) => globs == "*",
            (Some(Comparison::Differs(_)), None) => false,
        }
    }
}

fn narrowed(value: &Value, path: &[&str], kept: Option<&Value>) -> Value {
    let kind = match (&value.kind, path.split_first()) {
        (Kind::Encoded(tree), _) => Kind::Encoded(Rc::new(narrowed(tree, path, kept))),
        (Kind::List(items), _) => Kind::List(Rc::new(items.iter().map(|item| narrowed(item, path, kept)).collect())),
        (Kind::Map(entries), Some((key, rest))) => {
            let inner =
                |it: &Entry| if glob(key, &it.key) { narrowed(&it.value, rest, kept) } else { it.value.clone() };
            Kind::Map(Rc::new(entries.iter().map(|it| Entry::new(it.key.clone(), inner(it))).collect()))
        }
        (Kind::Map(_), None) if !kept.is_some_and(|kept| std::ptr::eq(kept, value)) => Kind::Null,
        (other, _) => other.clone(),
    };
    Value { kind, ..value.clone() }
}

fn flatten<'v>(value: &'v Value, into: &mut Vec<&'v Value>) {
    match &value.kind {
        Kind::Null => {}
        Kind::List(items) => items.iter().for_each(|item| flatten(item, into)),
        Kind::Encoded(tree) => flatten(tree, into),
        _ => into.push(value),
    }
}

/// Whether one of the `|`-separated patterns matches all of `text`, with case. `*` is the only wildcard, and
/// `\*` a plain star.
pub fn glob(patterns: &str, text: &str) -> bool {
    if !has_either(patterns, *b"*|") {
        return patterns == text;
    }
    if patterns.contains("\\*") {
        return glob(&patterns.replace("\\*", "\0"), &text.replace('*', "\0"));
    }
    patterns.split('|').any(|pattern| {
        let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
        inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
    })
}
