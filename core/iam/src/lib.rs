//! Policies, ARNs, patterns, conditions and the decision. Knows nothing of Kubernetes or file formats.

pub mod aws;

mod arn;
mod condition;
mod decide;
mod explain;
mod failure;
mod operand;
mod operator;
mod pattern;
mod policy;
mod principal;
mod request;
mod resource;
mod scalar;
mod truth;

pub use arn::Arn;
pub use aws::managed_policy;
pub use condition::Condition;
pub use decide::{Layer, Policies};
pub use explain::Explanation;
pub use failure::{Failure, Part};
pub use operator::{Operator, Set, Test};
pub use pattern::{equals, like, names_action};
pub use policy::{Policy, STATEMENT_KEYS, Statement, VERSION};
pub use principal::{Principal, Trusted};
pub use request::{Context, KeyValue, OtherKeys, Request};
pub use resource::Access;
pub use truth::Truth;
