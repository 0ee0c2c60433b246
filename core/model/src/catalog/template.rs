//! Text with holes for values and samples.

use rolefit_iam::{Truth, like};

/// Text with `{value}` for a value, and `<sample>` for a realistic sample of what AWS or the cluster makes up.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Template(pub Vec<Segment>);

#[derive(Debug, Clone, PartialEq)]
pub enum Segment {
    Literal(String),
    Value(String),
    /// A policy can only cover it with `*`.
    Sample(String),
}

impl Segment {
    /// Its text, unless it stands for a value.
    pub fn fixed(&self) -> Option<&str> {
        match self {
            Self::Literal(text) | Self::Sample(text) => Some(text),
            Self::Value(_) => None,
        }
    }
}

impl Template {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut segments, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            let (segment, close): (fn(String) -> Segment, _) = match rest.chars().next() {
                Some('{') => (Segment::Value, '}'),
                Some('<') => (Segment::Sample, '>'),
                _ => {
                    let (literal, after) = rest.split_at(rest.find(['{', '<']).unwrap_or(rest.len()));
                    segments.push(Segment::Literal(literal.into()));
                    rest = after;
                    continue;
                }
            };
            let (inside, after) = rest[1..].split_once(close).ok_or_else(|| format!("`{text}` lacks a `{close}`"))?;
            segments.push(segment(inside.into()));
            rest = after;
        }
        Ok(Self(segments))
    }

    /// The ids of the values that it uses.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|segment| if let Segment::Value(id) = segment { Some(id.as_str()) } else { None })
    }

    pub fn uses(&self, id: &str) -> bool {
        self.values().any(|used| used == id)
    }

    pub fn has_value(&self) -> bool {
        self.values().next().is_some()
    }

    /// Whether some values would fill it in to give `text`.
    pub fn may_be(&self, text: &str) -> bool {
        let pattern = self.0.iter().map(|segment| if let Segment::Literal(literal) = segment { literal } else { "*" });
        like(&pattern.collect::<String>(), text) == Truth::True
    }
}
