//! Releases, and sets of them.

use std::fmt;

/// A release. `current`, the only one of a managed service, is newer than any number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    pub const CURRENT: Self = Self(u32::MAX, 0, 0);
    const FIRST: Self = Self(0, 0, 0);

    /// Reads a tag as found in the wild: `v1.2.3`, `1.2.3-eksbuild.1`, `current`. Not `1.2`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim() {
            "current" => Some(Self::CURRENT),
            text => Self::partial(text).filter(|(_, given)| *given == 3).map(|(version, _)| version),
        }
    }

    /// The newest of `known` that a Helm or Terraform constraint (`~> 20.0`, `1.2.x`, `^1`, `>= 1, < 2`) admits.
    pub fn newest_admitted(constraint: &str, known: &[Self]) -> Option<Self> {
        let admitted = Range::parse(constraint)?;
        known.iter().copied().filter(|version| admitted.contains(*version)).max()
    }

    /// A version with zeros for the numbers that are left out or wildcards, and how many are given.
    fn partial(text: &str) -> Option<(Self, usize)> {
        let numbered = text.strip_prefix(['v', 'V']).unwrap_or(text).split(['-', '+', '@', '_']).next()?;
        let (mut numbers, mut given) = ([0; 3], 0);
        for part in numbered.split('.').take_while(|part| !matches!(*part, "x" | "X" | "*")) {
            // Nine digits leave room to count on, below `CURRENT`.
            *numbers.get_mut(given)? = part.parse().ok().filter(|_| part.len() < 10)?;
            given += 1;
        }
        Some((Self(numbers[0], numbers[1], numbers[2]), given))
    }

    /// The first version that differs from this one in its first `numbers` numbers.
    fn after(self, numbers: usize) -> Self {
        match numbers {
            0 => Self(u32::MAX, u32::MAX, u32::MAX),
            1 => Self(self.0 + 1, 0, 0),
            2 => Self(self.0, self.1 + 1, 0),
            _ => Self(self.0, self.1, self.2 + 1),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CURRENT => formatter.write_str("current"),
            Self(major, minor, patch) => write!(formatter, "{major}.{minor}.{patch}"),
        }
    }
}

/// A union of intervals, such as `>=0.32.0 <0.32.4 || 0.33.0`. The default holds every release.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Range {
    /// In order, the versions at which membership flips, starting from "in".
    flips: Vec<Version>,
}

impl Range {
    /// The range that holds no release.
    pub fn none() -> Self {
        Self { flips: vec![Version::FIRST] }
    }

    pub fn before(release: Version) -> Self {
        Self { flips: vec![release] }
    }

    /// Reads the constraints of Helm and Terraform too.
    pub fn parse(text: &str) -> Option<Self> {
        const LONGEST: usize = 1024;
        if text.len() > LONGEST {
            return None;
        }
        let mut union = Self::none();
        for alternative in text.split("||") {
            union = union.combine(&Self::all_of(alternative)?, |left, right| left || right);
        }
        Some(union)
    }

    pub fn contains(&self, release: Version) -> bool {
        self.flips.iter().take_while(|flip| **flip <= release).count().is_multiple_of(2)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left && right)
    }

    /// In words, as far as `known` (oldest first) tells: "0.32.0 to 0.32.3, 1.4.0 and later".
    pub fn describe(&self, known: &[Version]) -> String {
        let runs = known.chunk_by(|left, right| self.contains(*left) == self.contains(*right));
        let describe = |run: &[Version]| {
            let (first, last) = (run.first().filter(|first| self.contains(**first))?, run.last()?);
            Some(match (known.first() == Some(first), known.last() == Some(last)) {
                (true, true) => "all releases".to_owned(),
                (false, true) => format!("{first} and later"),
                _ if first == last => first.to_string(),
                _ => format!("{first} to {last}"),
            })
        };
        let parts: Vec<String> = runs.filter_map(describe).collect();
        if parts.is_empty() { "no release".into() } else { parts.join(", ") }
    }

    fn all_of(text: &str) -> Option<Self> {
        if let Some((low, high)) = text.split_once(" - ") {
            return Some(Self::clause(">=", low.trim())?.intersection(&Self::clause("<=", high.trim())?));
        }
        let (mut range, mut rest) = (Self::default(), text.trim());
        loop {
            let operand = rest.trim_start_matches(['<', '>', '=', '!', '~', '^']);
            let operator = rest.strip_suffix(operand)?;
            let operand = operand.trim_start();
            let (version, after) = operand.split_once([' ', ',']).unwrap_or((operand, ""));
            range = range.intersection(&Self::clause(operator, version)?);
            rest = after.trim_start_matches([' ', ',']);
            if rest.is_empty() {
                return Some(range);
            }
        }
    }

    fn clause(operator: &str, version: &str) -> Option<Self> {
        let (low, given) = Version::partial(version)?;
        let (first, next) = (Version::FIRST, low.after(given));
        let significant = 1 + [low.0, low.1].iter().take_while(|number| **number == 0).count();
        let flips = match operator {
            "" | "=" => vec![first, low, next],
            "!=" => vec![low, next],
            ">=" => vec![first, low],
            ">" => vec![first, next],
            "<" => vec![low],
            "<=" => vec![next],
            "~" => vec![first, low, low.after(given.min(2))],
            "~>" => vec![first, low, low.after(given.saturating_sub(1).max(1))],
            "^" => vec![first, low, low.after(significant.min(given))],
            _ => return None,
        };
        Some(Self { flips })
    }

    fn combine(&self, other: &Self, holds: fn(bool, bool) -> bool) -> Self {
        let mut flips: Vec<Version> = Vec::new();
        let mut at = Some(Version::FIRST);
        while let Some(here) = at {
            if holds(self.contains(here), other.contains(here)) != flips.len().is_multiple_of(2) {
                flips.push(here);
            }
            at = self.flips.iter().chain(&other.flips).copied().filter(|flip| *flip > here).min();
        }
        Self { flips }
    }
}
