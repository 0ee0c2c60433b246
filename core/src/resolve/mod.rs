//! Decides what belongs to what: files to clusters, pods to roles, roles to policies. Each link says how it is known.

pub mod clusters;
pub mod credentials;
pub mod likeness;
pub mod resources;
pub mod tree;

mod candidates;
mod cluster_credentials;
mod container;
mod context;
mod detect;
mod facts;
mod guardrails;
mod identities;
mod installation;
mod known_role;
mod objects;
mod options;
mod podless;
mod pods;
mod policies;
mod release;

pub use candidates::{Candidate, CandidateSearch, worker_roles};
pub use cluster_credentials::{ClusterCredentials, PROFILE_ROLE};
pub use context::{ClusterContext, Target, shows_all};
pub use detect::Detection;
pub use facts::{ClusterFacts, partition_of};
pub use identities::{Identity, identities};
pub use installation::Installation;
pub use known_role::KnownRole;
pub use objects::{ObjectSet, visible_to_each};
pub use options::{Options, Settings, known_release, named_release, validate_features};
pub use policies::{AttachedPolicy, RolePolicies};
pub use release::{Release, release_classes, stated_release};
