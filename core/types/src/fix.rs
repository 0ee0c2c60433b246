//! Edits to the user's own text.

use crate::{Finding, Input};

records! {
    /// Applies whole or not at all.
    pub struct Fix {
        pub title: String,
        /// What the role may do afterwards that it could not before.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub allows: Vec<String>,
        pub edits: Vec<Edit>,
    }

    /// Replaces `old`, which lies between two UTF-16 offsets, with `text`.
    pub struct Edit {
        pub input: String,
        pub start: u32,
        pub end: u32,
        pub old: String,
        pub text: String,
    }

    /// What is left after each proposed fix has been tried.
    pub struct Mended {
        /// Every input, with the fixes that worked.
        pub inputs: Vec<Input>,
        /// The findings that their fixes removed without bringing a new error.
        pub fixed: Vec<Finding>,
        /// The errors and warnings that the fixed inputs still give.
        pub remaining: Vec<Finding>,
    }
}
