//! The values that a catalog file writes as one string.

use serde::{Deserialize, Deserializer, de};

use super::{Query, Range, Template, Test, Version};

/// Gives a type its reader and its JSON Schema, from the function that parses it.
macro_rules! written_as_text {
    ($($name:ident: $description:literal => $parse:expr;)*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let parse: fn(&str) -> Result<Self, String> = $parse;
                parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "description": $description, "type": "string" })
            }
        }
    )*};
}

written_as_text! {
    Query: "`source:path`, such as `values:settings.clusterName` or `NodePool:spec.limits.cpu`." => Query::parse;
    Test: "Keys with dots between, perhaps with `[filters]` and a closing `=glob`." => Test::parse;
    Template: "Text with `{id}` for a value, and `<sample>` for what is made up at run time." => Template::parse;
    Range: "Releases, such as `>=1.2.0 <2.0.0 || 2.0.3`. `true` is all of them, and `false` none." => range;
    Version: "A release, such as `1.2.3`." => version;
    Run: "A release, or a run of them: `1.2.0..4` is five patches, and `1.2..4.0` three minor releases." => run;
    Id: "Lower-case letters, digits and `-`." => id;
    Action: "An IAM action without wildcards, such as `ec2:CreateTags`." => action;
    Pattern: "A regular expression with one group." => pattern;
    ValueTest: "`id=glob`, on one of `values`." => value_test;
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Run(pub Vec<Version>);

#[derive(Debug)]
pub struct Id(pub String);

#[derive(Debug)]
pub struct Action(pub String);

#[derive(Debug)]
pub struct ValueTest(pub String, pub String);

#[derive(Debug, Clone)]
pub struct Pattern(regex_lite::Regex);

impl Pattern {
    /// What its group holds, for each match.
    pub fn parts<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
    }
}

fn pattern(written: &str) -> Result<Pattern, String> {
    let regex = regex_lite::Regex::new(written).map_err(|error| error.to_string())?;
    if regex.captures_len() == 2 { Ok(Pattern(regex)) } else { Err("the expression needs just one group".into()) }
}

fn range(written: &str) -> Result<Range, String> {
    match written {
        "true" => Ok(Range::default()),
        "false" => Ok(Range::none()),
        _ => Range::parse(written)
            .filter(|range| *range != Range::none())
            .ok_or_else(|| "expected a range of releases, such as `>=1.2.0 <2.0.0 || 2.0.3`".into()),
    }
}

fn version(written: &str) -> Result<Version, String> {
    Version::parse(written).ok_or_else(|| format!("`{written}` is no release; write it like `1.2.3`"))
}

fn run(written: &str) -> Result<Run, String> {
    const LONGEST_RUN: u32 = 500;
    let Some((start, end)) = written.split_once("..") else { return Ok(Run(vec![version(written)?])) };
    let expand = || {
        let (before, first) = start.rsplit_once('.')?;
        let (last, after) = end.split_at(end.find('.').unwrap_or(end.len()));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        if first >= last || last - first > LONGEST_RUN {
            return None;
        }
        (first..=last).map(|number| Version::parse(&format!("{before}.{number}{after}"))).collect()
    };
    expand().map(Run).ok_or_else(|| format!("`{written}` is no run of releases; write it like `1.2.0..4`"))
}

fn id(written: &str) -> Result<Id, String> {
    if written.is_empty() || !written.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
        return Err("an id has only lower-case letters, digits and `-`".into());
    }
    Ok(Id(written.into()))
}

fn action(written: &str) -> Result<Action, String> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if !written.split_once(':').is_some_and(|(service, call)| is_word(service) && is_word(call)) {
        return Err(format!("`{written}` is no action; write one like `ec2:CreateTags`, without wildcards"));
    }
    Ok(Action(written.into()))
}

fn value_test(written: &str) -> Result<ValueTest, String> {
    let (id, glob) = written.split_once('=').ok_or("expected `value=glob`")?;
    Ok(ValueTest(id.into(), glob.into()))
}

/// Reads a list of runs as the releases in them.
pub fn releases<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Version>, D::Error> {
    let releases: Vec<_> = Vec::<Run>::deserialize(deserializer)?.into_iter().flat_map(|run| run.0).collect();
    if releases.is_empty() || !releases.is_sorted_by(|older, newer| older < newer) {
        return Err(de::Error::custom("list at least one release, each once and the oldest first"));
    }
    Ok(releases)
}

/// Reads a map from releases to charts as pairs of a chart's version and its release.
pub fn chart_versions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Version, Version)>, D::Error> {
    struct Pairs;

    impl<'de> de::Visitor<'de> for Pairs {
        type Value = Vec<(Version, Version)>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a map")
        }

        fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
            let mut pairs = Vec::new();
            while let Some(Run(releases)) = map.next_key()? {
                pairs.extend(map.next_value_seed(ChartsOf(releases))?);
            }
            Ok(pairs)
        }
    }

    struct ChartsOf(Vec<Version>);

    impl<'de> de::DeserializeSeed<'de> for ChartsOf {
        type Value = Vec<(Version, Version)>;

        fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
            let charts: Vec<_> = Vec::<Run>::deserialize(deserializer)?.into_iter().flat_map(|run| run.0).collect();
            if self.0.len() != 1 && self.0.len() != charts.len() {
                return Err(de::Error::custom("a run of releases needs one chart version for each"));
            }
            Ok(charts.into_iter().zip(self.0.into_iter().cycle()).collect())
        }
    }

    deserializer.deserialize_map(Pairs)
}

/// Reads keys with dots between.
pub fn dotted<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(deserializer)?.split('.').map(String::from).collect())
}
