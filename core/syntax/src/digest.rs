//! A short text that stands for texts and trees, and is the same in every run.

use std::fmt;

use crate::{Kind, Value};

/// FNV-1a. It tells apart what people write, and is no defence against a collision that is made on purpose.
#[derive(Clone, Copy)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).and(text)
    }

    pub fn and(self, text: &str) -> Self {
        let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(add(text.bytes().fold(self.0, add), 0))
    }

    /// Where a value is written makes no difference.
    pub fn and_value(self, value: &Value) -> Self {
        match &value.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) => self.and(value.str()),
            Kind::Text(text) => self.and("\"").and(text),
            Kind::Encoded(tree) => self.and("(").and_value(tree),
            Kind::List(items) => items.iter().fold(self.and("["), Self::and_value).and("]"),
            Kind::Map(entries) => {
                entries.iter().fold(self.and("{"), |digest, it| digest.and(&it.key).and_value(&it.value)).and("}")
            }
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}", self.0 >> 16)
    }
}
