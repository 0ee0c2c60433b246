//! The regular expressions that modules use to take ARNs and URLs apart. A library for them would outweigh the rest of
//! the evaluator. What this does not know gives an unknown, and a symbol counts as one letter.

use std::ops::Range;

use super::super::budget::Budget;
use rolefit_syntax::text::symbol;

const MAX_SOURCE: usize = 512;
const MAX_PROGRAM: usize = 4096;
/// Moves that one search may make, backtracking included.
const MAX_MOVES: usize = 1_000_000;

/// Jumps are relative, so that a piece of program can be copied.
#[derive(Clone)]
enum Op {
    /// Ranges of characters, and whether to take those outside them.
    Class(Vec<(char, char)>, bool),
    /// Goes on at the first offset, and failing that at the second.
    Fork(isize, isize),
    Jump(isize),
    Save(usize),
    Start,
    End,
}

pub struct Pattern {
    program: Vec<Op>,
    /// For each group, its name or nothing.
    pub names: Vec<String>,
}

#[derive(Clone)]
pub struct Captures(Vec<Option<usize>>);

impl Captures {
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let pair = self.0.chunks(2).nth(number)?;
        Some((*pair.first()?)?..(*pair.get(1)?)?)
    }

    pub fn whole(&self) -> Range<usize> {
        self.group(0).unwrap_or_default()
    }
}

impl Pattern {
    pub fn parse(source: &str) -> Option<Self> {
        if source.len() > MAX_SOURCE || source.matches(['(', '|']).count() > 64 {
            return None;
        }
        let mut parser = Parser { rest: source, names: Vec::new() };
        let program = [vec![Op::Save(0)], parser.alternatives()?, vec![Op::Save(1)]].concat();
        parser.rest.is_empty().then_some(Self { program, names: parser.names })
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
        Self::parse(&format!(
            "^{}$",
            changes.iter().fold(glob.to_owned(), |source, (from, to)| source.replace(from, to))
        ))
    }

    /// Every match, or nothing where the search was given up.
    pub fn find_all(&self, text: &str, budget: &Budget) -> Option<Vec<Captures>> {
        let (mut found, mut start, mut moves) = (Vec::<Captures>::new(), 0, MAX_MOVES);
        loop {
            let captures = self.match_at(text, start, &mut moves);
            let end = captures.as_ref().map_or(start, |captures| captures.whole().end);
            found.extend(captures.filter(|_| end > start || found.last().is_none_or(|last| last.whole().end < start)));
            start = match letter_at(text, start) {
                _ if moves == 0 => break,
                _ if end > start => end,
                Some((_, width)) => start + width,
                None => break,
            };
        }
        (budget.spend((MAX_MOVES - moves) / 8) && moves > 0).then_some(found)
    }

    fn match_at(&self, text: &str, start: usize, moves: &mut usize) -> Option<Captures> {
        let mut pending = vec![(0_usize, start, Captures(vec![None; 2 * self.names.len() + 2]))];
        'attempts: while let Some((mut next, mut at, mut captures)) = pending.pop() {
            while let Some(op) = self.program.get(next) {
                *moves = moves.checked_sub(1)?;
                let mut offset = 1;
                match op {
                    Op::Class(ranges, is_negated) => match letter_at(text, at) {
                        Some((letter, width))
                            if ranges.iter().any(|(low, high)| (*low..=*high).contains(&letter)) != *is_negated =>
                        {
                            at += width
                        }
                        _ => continue 'attempts,
                    },
                    Op::Fork(first, second) => {
                        *moves = moves.saturating_sub(captures.0.len());
                        pending.push((next.saturating_add_signed(*second), at, captures.clone()));
                        offset = *first;
                    }
                    Op::Jump(to) => offset = *to,
                    Op::Save(slot) => *captures.0.get_mut(*slot)? = Some(at),
                    Op::Start if at == 0 => {}
                    Op::End if at == text.len() => {}
                    Op::Start | Op::End => continue 'attempts,
                }
                next = next.saturating_add_signed(offset);
            }
            return Some(captures);
        }
        None
    }
}

fn letter_at(text: &str, at: usize) -> Option<(char, usize)> {
    let rest = text.get(at..)?;
    match rest.chars().next()? {
        first if !symbol::is_reserved(first) => Some((first, first.len_utf8())),
        _ => symbol::runs(rest).next().map(|(symbol::Run::Symbol(run) | symbol::Run::Literal(run))| ('x', run.len())),
    }
}

struct Parser<'a> {
    rest: &'a str,
    names: Vec<String>,
}

impl Parser<'_> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next()?;
        self.rest = chars.as_str();
        Some(next)
    }

    fn alternatives(&mut self) -> Option<Vec<Op>> {
        let mut first = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let atom = self.atom()?;
            first.extend(self.repeated(atom).filter(|ops| first.len() + ops.len() <= MAX_PROGRAM)?);
        }
        if !self.eat("|") {
            return Some(first);
        }
        let others = self.alternatives()?;
        let (fork, jump) = (Op::Fork(1, first.len() as isize + 2), Op::Jump(others.len() as isize + 1));
        Some([vec![fork], first, vec![jump], others].concat())
    }

    fn atom(&mut self) -> Option<Vec<Op>> {
        Some(vec![match self.take()? {
            '(' => return self.group(),
            '[' => self.class()?,
            '.' => Op::Class(vec![('\n', '\n')], true),
            '^' => Op::Start,
            '$' => Op::End,
            '\\' => {
                let letter = self.take()?;
                Op::Class(escaped(letter.to_ascii_lowercase())?, letter.is_ascii_uppercase())
            }
            '*' | '+' | '?' => return None,
            letter => Op::Class(vec![(letter, letter)], false),
        }])
    }

    fn group(&mut self) -> Option<Vec<Op>> {
        if self.eat("?:") {
            return self.alternatives().filter(|_| self.eat(")"));
        }
        let mut name = "";
        if self.eat("?P<") || self.eat("?<") {
            (name, self.rest) = self.rest.split_once('>')?;
        }
        self.names.push(name.to_owned());
        let slot = 2 * self.names.len();
        let inner = self.alternatives().filter(|_| self.eat(")"))?;
        Some([vec![Op::Save(slot)], inner, vec![Op::Save(slot + 1)]].concat())
    }

    fn class(&mut self) -> Option<Op> {
        let (is_negated, mut ranges) = (self.eat("^"), Vec::new());
        while ranges.is_empty() || !self.eat("]") {
            match self.take()? {
                '[' if self.rest.starts_with(':') => return None,
                '\\' => ranges.extend(escaped(self.take()?)?),
                low if !self.rest.starts_with("-]") && self.eat("-") => ranges.push((low, self.take()?)),
                letter => ranges.push((letter, letter)),
            }
        }
        Some(Op::Class(ranges, is_negated))
    }

    fn repeated(&mut self, atom: Vec<Op>) -> Option<Vec<Op>> {
        let (least, most): (u8, Option<u8>) = if self.eat("*") {
            (0, None)
        } else if self.eat("+") {
            (1, None)
        } else if self.eat("?") {
            (0, Some(1))
        } else if self.eat("{") {
            let bounds;
            (bounds, self.rest) = self.rest.split_once('}')?;
            let (least, most) = bounds.split_once(',').unwrap_or((bounds, bounds));
            (least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) })
        } else {
            return Some(atom);
        };
        let (is_lazy, length) = (self.eat("?"), atom.len() as isize);
        let fork = |skip| if is_lazy { Op::Fork(skip, 1) } else { Op::Fork(1, skip) };
        let mut pieces = vec![atom.clone(); least.into()];
        match most {
            Some(most) => pieces.extend(
                (least..most).map(|done| [vec![fork(isize::from(most - done) * (length + 1))], atom.clone()].concat()),
            ),
            None => pieces.push([vec![fork(length + 2)], atom, vec![Op::Jump(-length - 1)]].concat()),
        }
        Some(pieces.concat())
    }
}

fn escaped(letter: char) -> Option<Vec<(char, char)>> {
    Some(match letter {
        'd' => vec![('0', '9')],
        'w' => vec![('0', '9'), ('a', 'z'), ('A', 'Z'), ('_', '_')],
        's' => vec![('\t', '\r'), (' ', ' ')],
        'n' => vec![('\n', '\n')],
        _ if letter.is_ascii_alphanumeric() => return None,
        _ => vec![(letter, letter)],
    })
}
