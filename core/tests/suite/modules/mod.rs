//! Well-known remote modules, and policies that are fetched by URL.

mod digest;
mod grants;
mod oracle;
mod outlines;
