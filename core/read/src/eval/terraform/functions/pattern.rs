//! Regular expressions on texts that may hold symbols. A result counts only if it is the same whatever they stand for.

use std::ops::Range;

use regex_lite::{Regex, RegexBuilder};
use rolefit_syntax::text::symbol::{self, Run};

use super::super::budget::Budget;
use super::super::unknown;

const MAX_PROGRAM_BYTES: usize = 1 << 18;
/// Pairs of a pattern's byte and a text's that cost as much as one expression.
const PAIRS_PER_STEP: usize = 128;
const ISSUER_ID: &str = "0123456789ABCDEF0123456789ABCDEF";

pub struct Pattern(Regex);

/// Where each group of one match lies, the whole match first.
pub type Captures = Vec<Option<Range<usize>>>;

impl Pattern {
    pub fn parse(source: &str) -> Option<Self> {
        let source = Some(source).filter(|source| !symbol::occurs_in(source))?;
        RegexBuilder::new(source).size_limit(MAX_PROGRAM_BYTES).build().ok().map(Self)
    }

    /// The pattern of `fileset`.
    pub fn from_glob(glob: &str) -> Option<Self> {
        let changes = [
            (".", "\\."),
            ("?", "[^/]"),
            ("**/", "\0"),
            ("**", ".+"),
            ("*", "[^/]*"),
            ("\0", "(.*/)?"),
            ("{", "("),
            (",", "|"),
            ("}", ")"),
        ];
        let source = changes.iter().fold(glob.to_owned(), |source, (from, to)| source.replace(from, to));
        Self::parse(&format!("^{source}$"))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// For each group, its name if it has one.
    pub fn names(&self) -> Vec<Option<&str>> {
        self.0.capture_names().skip(1).collect()
    }

    /// Every match, or nothing where that depends on what a symbol stands for.
    pub fn find_all(&self, text: &str, budget: &Budget) -> Option<Vec<Captures>> {
        let first = self.find_with(text, 0, budget)?;
        if !symbol::occurs_in(text) {
            return Some(first);
        }
        let agrees = |sample| self.find_with(text, sample, budget).as_ref() == Some(&first);
        let is_open = |run| matches!(run, Run::Symbol(one) if unknown::is_opaque(one) && !unknown::is_issuer(one));
        ((1..3).all(agrees) && !(first.is_empty() && symbol::runs(text).any(is_open))).then_some(first)
    }

    /// Searches the text with a sample in the place of each symbol. No match may begin or end inside one.
    fn find_with(&self, text: &str, sample: usize, budget: &Budget) -> Option<Vec<Captures>> {
        // Each run's range in the searched text, and its start in `text` unless it is a symbol.
        let (mut searched, mut runs, mut at) = (String::new(), Vec::new(), 0);
        for run in symbol::runs(text) {
            let (Run::Literal(own) | Run::Symbol(own)) = run;
            let start = searched.len();
            searched += &if run == Run::Literal(own) { own.to_owned() } else { self.sample(own, sample) };
            runs.push((start..searched.len(), at, run == Run::Literal(own)));
            at += own.len();
        }
        let back = |place: usize| match runs.iter().find(|(range, ..)| range.contains(&place)) {
            Some((range, start, is_literal)) => {
                (*is_literal || place == range.start).then(|| start + place - range.start)
            }
            None => Some(text.len()),
        };
        let cost = |length: usize| budget.spend(1 + length.saturating_mul(self.0.as_str().len()) / PAIRS_PER_STEP);
        let mut found = Vec::new();
        for captures in cost(searched.len()).then(|| self.0.captures_iter(&searched))? {
            // The search for each further match may read all the rest.
            if !cost((searched.len() - captures.get(0)?.end()) / 16 + runs.len()) {
                return None;
            }
            let group = |group: Option<regex_lite::Match<'_>>| match group {
                Some(group) => Some(Some(back(group.start())?..back(group.end())?)),
                None => Some(None),
            };
            found.push(captures.iter().map(group).collect::<Option<_>>()?);
        }
        Some(found)
    }

    /// Texts that a symbol could stand for, as unlike each other as its kind allows.
    fn sample(&self, symbol: &str, number: usize) -> String {
        let name = symbol::name_of(symbol).unwrap_or_default();
        match (name.as_str(), number) {
            (symbol::PARTITION, 0) => "aws".into(),
            (symbol::PARTITION, _) => "aws-us-gov".into(),
            (symbol::ACCOUNT, _) => "123456789012".into(),
            (symbol::REGION, 0) => "eu-west-1".into(),
            (symbol::REGION, _) => "ap-southeast-2".into(),
            _ if unknown::is_issuer(symbol) => {
                format!("oidc.eks.{}.amazonaws.com/id/{ISSUER_ID}", self.sample(&symbol::region(), number))
            }
            (_, 0) => "x".into(),
            (_, 1) => "Ab-1_c.d".into(),
            _ => self.0.as_str().chars().filter(char::is_ascii_alphanumeric).chain(['x']).collect(),
        }
    }
}
