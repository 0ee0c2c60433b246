//! Terraform expressions and CloudFormation intrinsics to [`Value`](rolefit_syntax::Value).

pub mod cloudformation;
pub mod terraform;
