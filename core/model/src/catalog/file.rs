//! A catalog file as it is written. The comments on its fields are those of the JSON Schema.

use indexmap::IndexMap;
use rolefit_types::Severity;

use super::notation::{self, Action, Id, ValueTest};
use super::{
    Assume, Credentials, Detect, Events, Feature, Mistake, MovedValue, Nodes, Query, Range, ReferenceSite, RoleSpec,
    ServiceAccount, Symptom, Template, Upload, ValueSpec, Version,
};

sections! {
    /// What one workload asks of AWS, release by release, and how it gets its credentials.
    pub struct File {
        /// The version of this format, which is 1.
        #[expect(dead_code, reason = "it is tested before the rest is read")]
        pub schema: String,
        pub id: Id,
        /// The name in messages.
        pub name: Option<String>,
        /// `owner/name` on GitHub, in which evidence such as `path@tag` is looked up.
        #[serde(default)]
        pub repository: String,
        /// Oldest first. A managed service has the single release `current`.
        #[serde(deserialize_with = "notation::releases")]
        #[cfg_attr(feature = "schema", schemars(with = "Vec<notation::Run>"))]
        pub releases: Vec<Version>,
        /// What the file leaves out, in a sentence or two.
        #[serde(default)]
        pub limits: String,
        #[serde(default)]
        pub detect: Detect,
        pub service_account: Option<ServiceAccount>,
        #[serde(default)]
        pub symptoms: Vec<Symptom>,
        #[serde(default)]
        pub credentials: Credentials,
        pub nodes: Option<Nodes>,
        /// Its settings that refer to a role, an instance profile or a queue.
        #[serde(default)]
        pub references: Vec<ReferenceSite>,
        #[serde(default)]
        pub moved_values: Vec<MovedValue>,
        /// Settings that keep it from using its role, whatever that role is allowed.
        #[serde(default)]
        pub mistakes: Vec<Mistake>,
        pub events: Option<Events>,
        /// Where it is told how to have its uploads to S3 encrypted.
        #[serde(default)]
        pub uploads: Vec<Upload>,
        /// The AWS managed policies that its documentation tells users to attach.
        #[serde(default)]
        pub managed_policies: Vec<String>,
        /// The names that templates use, by id.
        #[serde(default)]
        pub values: IndexMap<String, ValueSpec>,
        #[serde(default)]
        pub features: IndexMap<String, Feature>,
        /// The objects for each of which all requests repeat, with that object's own settings.
        #[serde(default)]
        pub each: Vec<Query>,
        /// The items of a list, such as outputs, for each of which all requests repeat, with that item's own settings.
        pub each_item: Option<Query>,
        /// Globs for the API groups whose every kind sends requests. A kind that no feature names is reported.
        #[serde(default)]
        pub manages: Vec<String>,
        #[serde(default)]
        pub assumes: Vec<Assume>,
        /// The roles that no service account leads to, by id. `main` stands in for the pod's.
        #[serde(default)]
        pub roles: IndexMap<String, RoleSpec>,
        /// The condition keys of every request.
        #[serde(default)]
        pub context: Context,
        /// Sets of tags, by id.
        #[serde(default)]
        pub tags: IndexMap<String, TagSet>,
        #[serde(default)]
        pub requests: Vec<Request>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct TagSet {
        /// The ids of earlier sets.
        pub include: Vec<String>,
        pub tags: Vec<Tag>,
        /// The user's own tags: maps, or `key=value` strings with commas or spaces between.
        pub from: Vec<Query>,
        /// Where the user sets those, in words.
        pub setting: Option<String>,
        /// The resource may have other tags too.
        pub open: bool,
        /// The keys that the resource does not have, though the set is open.
        pub lacks: Vec<String>,
    }

    pub struct Tag {
        pub key: Template,
        pub value: Template,
        #[serde(default)]
        pub releases: Range,
        #[serde(default)]
        pub feature: Vec<String>,
        /// It marks the workload's own resources, so a least-privilege grant tests it.
        #[serde(default)]
        pub scopes: bool,
    }

    /// A request, or a group whose keys hold for the `requests` under it.
    #[derive(Default)]
    #[serde(default)]
    pub struct Request {
        /// Each action is sent on each resource.
        pub action: Option<Vec<Action>>,
        pub resource: Option<Vec<Template>>,
        pub releases: Range,
        /// The features that must be on, or with `!` in front, off.
        pub feature: Vec<String>,
        pub when: Option<ValueTest>,
        pub unless: Option<ValueTest>,
        /// Where the inputs hold what this reads, it is sent only if this matches.
        pub r#if: Option<Query>,
        /// A resource without a policy of its own allows it to everyone.
        pub open_by_default: Option<bool>,
        /// It uploads in parts, for which S3 also decrypts.
        pub multipart: Option<bool>,
        /// One of `roles`, where the workload's own role does not send it.
        pub role: Option<String>,
        /// A list makes the key multivalued.
        pub context: Context,
        /// The id of the tags that the request sends.
        pub tags: Option<String>,
        /// The id of the tags that the resource has.
        pub resource_tags: Option<String>,
        #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::severity"))]
        pub severity: Option<Severity>,
        /// It is inferred, so it is at most a warning.
        pub unverified: Option<bool>,
        /// The sample that ends the resource is the id of something that the user has, so a policy may name it.
        pub nameable: Option<bool>,
        /// It is sent only once this action has been denied.
        pub fallback_for: Option<Action>,
        /// The call as part of which AWS checks it.
        pub implied_by: Option<Action>,
        /// When AWS began to require it of every release, such as "October 2024".
        pub required_since: Option<String>,
        pub gap: Option<Gap>,
        /// What breaks, as a sentence.
        pub denied: Option<String>,
        /// A URL; or `path@tag`, `#123` or `commit/abc` in the `repository`.
        pub evidence: Option<String>,
        pub requests: Option<Vec<Request>>,
    }

    /// The policy that upstream publishes lacks the request.
    pub struct Gap {
        /// Left out, all those before `mended`.
        pub releases: Option<Range>,
        /// The first release whose policy has it.
        #[serde(rename = "mended")]
        pub fixed_in: Option<Version>,
    }
}

pub type Context = IndexMap<String, Vec<Template>>;
