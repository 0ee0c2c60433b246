//! A controller's catalog file, loaded. `docs/catalog-schema.md` describes the YAML.

use std::cell::OnceCell;
use std::rc::Rc;

use rolefit_syntax::text::{Span, Text};
use rolefit_types::Severity;

use super::notation::{self, ValueTest};
use super::{
    COMMON_VALUES, Credentials, Events, Mistake, MovedValue, Naming, Nodes, Pattern, Query, Range, ReferenceSite,
    Template, Test, Upload, Version, load,
};

/// What is needed to recognise a controller. The rest is loaded only when it is checked.
#[derive(Debug, Default)]
pub struct Controller {
    pub id: String,
    pub name: String,
    /// `owner/name` on GitHub, against which evidence of the form `path@tag` is resolved.
    pub repository: String,
    /// Oldest first. A managed service has the single release `current`.
    pub releases: Vec<Version>,
    /// What the file leaves out, in a sentence or two.
    pub limits: String,
    pub detect: Detect,
    pub service_account: Option<ServiceAccount>,
    pub symptoms: Vec<Symptom>,
    pub(super) facts: OnceCell<Facts>,
    /// The text of a built-in file, whose facts are not parsed yet.
    pub(super) source: &'static str,
}

impl Controller {
    pub fn facts(&self) -> &Facts {
        // A test loads every built-in file whole, so these have no errors to report.
        self.facts.get_or_init(|| load::facts(self.source).unwrap_or_default())
    }

    pub fn credentials(&self) -> &Credentials {
        &self.facts().credentials
    }

    /// The ids of the values that a caller can give.
    pub fn settable_values(&self) -> Vec<&str> {
        let own = self.facts().values.iter().filter(|value| value.cases.is_empty()).map(|value| value.id.as_str());
        COMMON_VALUES.into_iter().chain(own.filter(|id| !COMMON_VALUES.contains(id))).collect()
    }

    pub fn newest(&self) -> Version {
        self.releases.last().copied().unwrap_or(Version::CURRENT)
    }

    pub fn first_in(&self, range: &Range) -> Option<Version> {
        self.releases.iter().copied().find(|release| range.contains(*release))
    }

    /// The newest release before the first of a range.
    pub fn last_before(&self, range: &Range) -> Option<Version> {
        self.releases.iter().copied().take_while(|release| !range.contains(*release)).last()
    }

    /// The address of a piece of evidence: `path@tag`, `#123` and `commit/abc` are in the controller's repository.
    pub fn link(&self, evidence: &str) -> Option<String> {
        if evidence.starts_with("https://") {
            return Some(evidence.into());
        }
        let page = match (evidence.strip_prefix('#'), evidence.rsplit_once('@')) {
            _ if self.repository.is_empty() || evidence.contains(' ') => return None,
            (Some(number), _) => format!("issues/{number}"),
            (_, Some((path, tag))) => format!("blob/{tag}/{path}"),
            _ => evidence.starts_with("commit/").then_some(evidence)?.into(),
        };
        Some(format!("https://github.com/{}/{page}", self.repository))
    }
}

sections! {
    /// Names are globs, matched against the end of an address at a `/`, so that any registry or mirror will do.
    #[derive(Default)]
    #[serde(default)]
    pub struct Detect {
        pub images: Vec<String>,
        pub charts: Vec<String>,
        /// Chart version and controller release, for a chart that is numbered differently.
        #[serde(deserialize_with = "notation::chart_versions")]
        #[cfg_attr(feature = "schema", schemars(with = "indexmap::IndexMap<String, Vec<notation::Run>>", skip_serializing))]
        pub chart_versions: Vec<(Version, Version)>,
        pub addons: Vec<String>,
        /// Queries for references such as `upbound/provider-aws-ec2:v1.10.0`, whose tag is the release.
        pub packages: Vec<Query>,
        /// Any one of these marks a values file that names no chart as this controller's.
        pub values: Vec<Test>,
        /// The settings that hold its configuration files, which `config:` then reads as it does those that it mounts.
        pub configs: Vec<Query>,
        /// The settings that name a Secret or a ConfigMap with such files.
        pub config_names: Vec<Query>,
        /// Any one of these shows that the cluster runs it, though not which release.
        pub signs: Vec<Query>,
        /// Any one of these shows that an installation does not talk to AWS.
        pub unless: Vec<Query>,
        /// An installation talks to AWS only where one of these matches.
        pub requires: Vec<Query>,
    }

    pub struct ServiceAccount {
        /// The namespace that its guide and its EKS add-on use.
        pub namespace: String,
        pub name: String,
        /// The user states that the service account is the workload's: any pod that runs as it is the workload, and no
        /// other is.
        #[serde(default, rename = "exact")]
        pub is_exact: bool,
        /// The path in Helm values of the map with `name`, `annotations` and `create`.
        #[serde(default = "usual_values_key", deserialize_with = "notation::dotted")]
        #[cfg_attr(feature = "schema", schemars(with = "String", skip_serializing))]
        pub values_key: Vec<String>,
        /// The name that the chart gives it by default. `{fullname}` is Helm's usual full name.
        #[serde(default = "usual_chart_name")]
        pub chart_name: String,
        /// The chart's name as its full name uses it, where that is not the controller's id.
        pub chart_base: Option<String>,
        /// The full name joins the release's name and the chart's unless they are equal, even where one holds the other.
        #[serde(default)]
        pub always_joins: bool,
        /// The path of a value that replaces the whole default name. `fullnameOverride` then has no other effect.
        pub overridden_by: Option<String>,
        /// The values that move it out of the release's namespace.
        #[serde(default = "usual_namespace_keys")]
        pub namespace_keys: Vec<String>,
        /// Where the chart cuts its full name, if that is before Kubernetes' limit.
        pub longest_full_name: Option<usize>,
        /// Where the chart cuts the name after it has added to the full name.
        pub longest_name: Option<usize>,
        pub earlier_chart_name: Option<EarlierName>,
        /// The top-level key of the values whose `name`, `annotations` and `create` hold where `valuesKey` has none.
        pub inherits: Option<String>,
        /// Another setting of the chart that becomes the role annotation.
        pub role: Option<Query>,
        /// Many installations need no role, or use the node's.
        #[serde(default, rename = "optional")]
        pub is_role_optional: bool,
    }

    /// The default name that older versions of a chart give. `{name}` is the chart's own, without the release's.
    pub struct EarlierName {
        pub charts: Range,
        pub name: String,
    }

    /// A property of the declared resources that settings name by a domain.
    pub struct Lookup {
        pub domains: Vec<Query>,
        pub at: Query,
        /// The property that has to be one of the domains, or below one.
        pub by: String,
        pub take: String,
    }

    /// The item that turns a feature on. `{}` in it stands for the value that a policy asks for.
    pub struct ListItem {
        /// The map that has the list.
        pub at: Query,
        pub list: String,
        pub item: String,
    }

    /// A message in a log that names no permission.
    pub struct Symptom {
        pub text: String,
        pub means: String,
        pub help: String,
        pub evidence: String,
        /// The action whose denial it is.
        pub denies: Option<String>,
    }

    /// A name that requests use as `{id}`. `partition`, `account` and `region` need an entry only to add `from`.
    #[derive(Default)]
    #[serde(default)]
    pub struct ValueSpec {
        #[serde(skip)]
        pub id: String,
        pub title: String,
        pub from: Vec<Query>,
        /// Requests repeat for each one found, as for buckets or zones.
        pub many: bool,
        /// Where nothing names it, a grant has `*` in its place.
        #[serde(rename = "optional")]
        pub is_optional: bool,
        /// The id of the value that stands in where nothing names this one.
        pub fallback: Option<String>,
        /// What the controller uses where its settings are shown and name none.
        pub default: Option<String>,
        /// It names a role, and stands in requests for the role's path and name.
        #[serde(rename = "role")]
        pub is_role: bool,
        /// Queries for instance profiles, whose role it is.
        pub profiles: Vec<Query>,
        /// Globs for prefixes to drop, in order, each as long as it can be: `["*:", "*/"]` leaves a queue's bare name.
        pub strip: Vec<String>,
        /// Each match of this in a setting is one value.
        pub extract: Option<Pattern>,
        /// It is a path that ends with a slash and does not start with one, or is empty.
        #[serde(rename = "folder")]
        pub is_folder: bool,
        /// It names a KMS key by its id, ARN or alias, and stands in requests for the key's ARN.
        #[serde(rename = "key")]
        pub is_key: bool,
        pub lookup: Option<Lookup>,
        /// For a value that follows from others: the first case that holds. Callers cannot set such a value.
        pub cases: Vec<Case>,
    }

    pub struct Case {
        /// Another value's id, and a glob for it.
        #[serde(default, deserialize_with = "value_test")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<ValueTest>", skip_serializing))]
        pub when: Option<(String, String)>,
        #[serde(default)]
        pub releases: Range,
        pub value: Template,
    }

    pub struct Feature {
        #[serde(skip)]
        pub id: String,
        /// A noun phrase, such as "spot instances".
        pub title: String,
        /// The releases in which it is on where no input says.
        #[serde(default = "Range::none")]
        pub default: Range,
        /// The releases that have the switch. In the others it stays at its default.
        #[serde(default)]
        pub releases: Range,
        /// A match in `on` wins over one in `off`.
        #[serde(default)]
        pub on: Vec<Query>,
        #[serde(default)]
        pub off: Vec<Query>,
        /// Where neither matches, a match here turns it off, but not for certain.
        #[serde(default)]
        pub likely_off: Vec<Query>,
        /// It makes the controller assume a role, so it is off under that role.
        #[serde(default)]
        pub ends_at_hop: bool,
        /// Earlier features. Unless the caller sets it, it is on when one of them is.
        #[serde(default)]
        pub any_of: Vec<String>,
        /// The setting that switches it, in the user's words.
        pub setting: Option<String>,
        /// The controller needs no role without it, so a generated policy has it on.
        #[serde(default, rename = "needsRole")]
        pub is_reason_for_role: bool,
        /// Users come to want it, so a generated policy has it on.
        #[serde(default, rename = "granted")]
        pub is_granted: bool,
        /// It is one of many kinds of object that the controller manages, so nothing is said of it while it is off.
        #[serde(default, rename = "kind")]
        pub is_kind: bool,
        pub turned_on_by: Option<ListItem>,
    }

    pub struct RoleSpec {
        /// `main` stands in for the pod's role, for a controller that has no pod.
        #[serde(skip)]
        pub id: String,
        pub title: String,
        #[serde(default)]
        pub from: Vec<Query>,
        /// The service that assumes it, and the `sts` actions that it sends.
        pub trusts: Template,
        #[serde(default)]
        pub trust_actions: Vec<String>,
    }

    /// A setting that makes the controller assume a second role, which then needs the permissions.
    pub struct Assume {
        pub role: Query,
        /// The key beside the role's that holds an external id.
        pub external_id: Option<String>,
        #[serde(default)]
        pub releases: Range,
    }
}

fn usual_values_key() -> Vec<String> {
    vec!["serviceAccount".into()]
}

fn usual_namespace_keys() -> Vec<String> {
    vec!["namespaceOverride".to_owned()]
}

fn usual_chart_name() -> String {
    "{fullname}".into()
}

fn value_test<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<(String, String)>, D::Error> {
    serde::Deserialize::deserialize(deserializer).map(|ValueTest(id, glob)| Some((id, glob)))
}

#[derive(Debug, Default)]
pub struct Facts {
    pub credentials: Credentials,
    pub nodes: Option<Nodes>,
    /// Its settings that refer to a role, an instance profile or a queue.
    pub references: Vec<Rc<ReferenceSite>>,
    pub moved_values: Vec<MovedValue>,
    /// The names of the AWS managed policies that its documentation tells users to attach.
    pub managed_policies: Vec<String>,
    pub values: Vec<ValueSpec>,
    pub features: Vec<Feature>,
    pub tag_sets: Vec<TagSet>,
    /// Roles that no service account leads to, such as a node role.
    pub roles: Vec<RoleSpec>,
    /// The roles that the controller's own settings name. A role that an object names is in `credentials.clients`.
    pub assumes: Vec<Assume>,
    /// The objects for each of which the requests repeat, with that object's own values, features and tags.
    pub each: Vec<Query>,
    /// The same for the items of a list, so that one item's bucket is never paired with another's prefix.
    pub each_item: Option<Query>,
    /// Globs for the API groups whose every kind sends requests. A kind that no feature names is reported.
    pub manages: Vec<String>,
    /// Context that every request has.
    pub context: Vec<ContextEntry>,
    /// Groups are flattened, and lists of actions and resources multiplied out.
    pub needs: Vec<Need>,
    /// The KMS requests that the need at each index implies, if a customer managed key encrypts its resource.
    pub key_needs: Vec<(usize, Need)>,
    pub mistakes: Vec<Mistake>,
    pub events: Option<Events>,
    pub uploads: Vec<Upload>,
    pub naming: Naming,
}

impl Facts {
    /// Whether an AWS service sends the requests instead of a pod, as with Auto Mode.
    pub fn is_service(&self) -> bool {
        self.roles.iter().any(|spec| spec.id == "main")
    }

    /// Every query that bears on which requests are sent, or under which role.
    pub fn queries(&self) -> Vec<&Query> {
        let mut all: Vec<_> = self.each.iter().collect();
        all.extend(self.values.iter().flat_map(|value| value.from.iter().chain(&value.profiles)));
        all.extend(self.features.iter().flat_map(|it| it.on.iter().chain(&it.off).chain(&it.likely_off)));
        all.extend(self.tag_sets.iter().flat_map(|set| &set.from));
        all.extend(self.uploads.iter().flat_map(|upload| &upload.at));
        all.extend(self.roles.iter().flat_map(|role| &role.from));
        all.extend(self.assumes.iter().map(|assume| &assume.role));
        all.extend(self.credentials.clients.iter().map(|client| &client.at));
        all
    }

    /// Every range of releases that the file states. Two releases that are on the same side of each behave alike.
    pub fn ranges(&self) -> Vec<&Range> {
        let mut all: Vec<_> = self.needs.iter().map(|need| &need.gate.releases).collect();
        all.extend(self.needs.iter().filter_map(|need| Some(&need.gap.as_ref()?.releases)));
        all.extend(self.tag_sets.iter().flat_map(|set| &set.tags).map(|tag| &tag.gate.releases));
        all.extend(self.features.iter().flat_map(|feature| [&feature.default, &feature.releases]));
        all.extend(self.values.iter().flat_map(|value| &value.cases).map(|case| &case.releases));
        all.extend(self.assumes.iter().map(|assume| &assume.releases));
        all.extend(self.references.iter().map(|place| &place.releases));
        all.extend(self.moved_values.iter().map(|moved| &moved.releases));
        all.extend(self.mistakes.iter().map(|mistake| &mistake.releases));
        all.extend(self.events.iter().flat_map(|events| &events.kinds).map(|kind| &kind.releases));
        all.extend(self.credentials.ranges());
        all.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}

/// When a fact holds: in these releases, with each of these features on (`spot`) or off (`!isolatedVpc`).
#[derive(Debug, Clone, Default)]
pub struct Gate {
    pub releases: Range,
    pub features: Vec<(String, bool)>,
}

#[derive(Debug, Default)]
pub struct TagSet {
    pub id: String,
    /// Includes the tags of included sets. A later entry replaces an earlier one with the same key.
    pub tags: Vec<Tag>,
    /// The user's own tags: maps, `key=value` strings, or several of those with commas or spaces between.
    pub from: Vec<Query>,
    /// Where the user sets those, such as "an EC2NodeClass's `spec.tags`".
    pub setting: Option<String>,
    /// The resource may have other tags as well, because the controller did not make it.
    pub is_open: bool,
    /// The keys that even an open set does not have.
    pub lacks: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Tag {
    pub key: Template,
    pub value: Template,
    pub gate: Gate,
    /// It marks the controller's own resources, so a least-privilege grant tests it.
    pub scopes: bool,
}

#[derive(Debug, Clone, Default)]
pub struct ContextEntry {
    pub key: Template,
    pub values: Vec<Template>,
    /// Written as a list, which makes it a multivalued key.
    pub is_set: bool,
}

/// One request that the controller sends, or that AWS makes on its behalf.
#[derive(Debug, Clone)]
pub struct Need {
    pub action: String,
    pub resource: Template,
    /// The sample that ends the resource is the id of something that the user has, so a policy may name it.
    pub is_nameable: bool,
    /// It is sent only once this other action has been denied.
    pub fallback_for: Option<String>,
    pub gate: Gate,
    /// A value's id and a glob: it is sent only where the value matches, or only where it does not.
    pub when: Option<(String, String)>,
    pub unless: Option<(String, String)>,
    /// Where the inputs hold what this reads, it is sent only if this matches.
    pub only_if: Option<Query>,
    /// A resource without a policy of its own allows it to everyone.
    pub is_open_by_default: bool,
    /// It uploads in parts, for which S3 also decrypts.
    pub is_multipart: bool,
    /// The id of a [`RoleSpec`], where it is not the controller's own role that sends it.
    pub role: Option<String>,
    pub context: Vec<ContextEntry>,
    /// The id of the tag set that the request sends.
    pub tags: Option<String>,
    /// The id of the tag set that the resource has. With none, its tags are unknown, unless the request makes it.
    pub resource_tags: Option<String>,
    /// The severity when its features are on. An unverified need is never more than a warning.
    pub severity: Severity,
    pub is_unverified: bool,
    /// The call for which AWS checks this on the caller's behalf.
    pub implied_by: Option<String>,
    /// When AWS began to require it of every release, such as "October 2024".
    pub required_since: Option<String>,
    /// The releases whose published policy lacks the request.
    pub gap: Option<UpstreamGap>,
    /// What breaks, as a sentence.
    pub denied: String,
    pub evidence: String,
}

impl Default for Need {
    fn default() -> Self {
        Self {
            action: String::new(),
            resource: Template::default(),
            is_nameable: false,
            fallback_for: None,
            gate: Gate::default(),
            when: None,
            unless: None,
            only_if: None,
            is_open_by_default: false,
            is_multipart: false,
            role: None,
            context: Vec::new(),
            tags: None,
            resource_tags: None,
            severity: Severity::Error,
            is_unverified: false,
            implied_by: None,
            required_since: None,
            gap: None,
            denied: String::new(),
            evidence: String::new(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct UpstreamGap {
    pub releases: Range,
    /// The first release whose published policy has it.
    pub fixed_in: Option<Version>,
}

impl Symptom {
    /// The span of the message in a log.
    pub fn place_in(&self, log: &Text) -> Option<Span> {
        log.find(&self.text).map(|at| log.span_of(at..at + self.text.len()).unwrap_or_default())
    }
}
