//! The calls that rolefit takes and the reports that it gives. Every name here is public API: add, never change.

/// Gives each type the same derives and the wire format's camelCase names.
macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// As `records!`, for enums that cross the boundary as one kebab-case word.
macro_rules! words {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        #[serde(rename_all = "kebab-case")]
        $item
    )*};
}

mod call;
mod catalog;
mod command;
mod fix;
mod render;
mod report;
mod secrets;
mod upgrade;
mod utf8;

pub use call::*;
pub use catalog::*;
pub use command::*;
pub use fix::*;
pub use render::*;
pub use report::*;
pub use secrets::*;
pub use upgrade::*;
