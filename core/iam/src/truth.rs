//! Logic with three values.

/// Whether something holds for every value of the unknowns, for none, or for some.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Unknown,
    True,
}

impl Truth {
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::False { self } else { self.min(other()) }
    }

    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::True { self } else { self.max(other()) }
    }

    pub fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        let mut best = Self::False;
        for truth in truths {
            best = best.max(truth);
            if best == Self::True {
                break;
            }
        }
        best
    }

    pub fn all(truths: impl IntoIterator<Item = Self>) -> Self {
        !Self::any(truths.into_iter().map(|truth| !truth))
    }

    /// What holds when AWS does not say which of two readings is right.
    pub(super) fn either(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }

    /// The same, but never certainly true.
    pub(super) fn at_most_unknown(self) -> Self {
        self.min(Self::Unknown)
    }

    pub(super) fn negated_if(self, negate: bool) -> Self {
        if negate { !self } else { self }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::True => Self::False,
        }
    }
}
