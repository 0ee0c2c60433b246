//! Decides what belongs to what: files to clusters, pods to roles, roles to policies. Each link says how it is known.

pub mod clusters;
pub mod credentials;
pub mod likeness;
pub mod resources;

mod candidates;
mod cluster_credentials;
mod detect;
mod facts;
mod guardrails;
mod identities;
mod installation;
mod objects;
mod podless;
mod policies;
mod query;
mod release;
mod statements;

pub use candidates::{Candidate, Finder, worker_roles};
pub use cluster_credentials::{ClusterCredentials, PROFILE_ROLE, shows_all};
pub use detect::Detection;
pub use facts::{ClusterFacts, partition_of};
pub use identities::{Identity, identities};
pub use installation::{ClusterContext, Installation, KnownRole, Target};
pub use objects::{ObjectSet, visible_to_each};
pub use policies::{AttachedPolicy, RolePolicies};
pub use release::{Release, release_classes, stated_release};
pub use statements::{Settings, Statements, known_release, named_release, validate_features};
