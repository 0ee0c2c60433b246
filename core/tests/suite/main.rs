//! One test binary, because each further one costs a link.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    clippy::indexing_slicing,
    reason = "a test fails by panicking"
)]

mod audit;
mod catalog;
mod cloudformation;
mod demo;
mod fixes;
mod generate;
mod iam;
mod inputs;
mod kubernetes;
mod modules;
mod permissions;
mod policy_rules;
mod report;
mod repositories;
mod resources;
mod scenarios;
mod support;
mod terraform;
mod text;
mod wiring;
mod workspace;
