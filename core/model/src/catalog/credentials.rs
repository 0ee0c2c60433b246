//! How a workload gets its AWS credentials.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{Assume, Query, Range, Test};

sections! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Credentials {
        /// Its pods never run on Fargate.
        #[serde(rename = "daemonSet")]
        pub is_daemon_set: bool,
        /// Its pods use the node's network, so they reach IMDS whatever the hop limit.
        pub host_network: bool,
        pub metadata: Option<MetadataUse>,
        /// It is one of ACK's controllers: a namespace may map to a role, and an EKS capability may run it.
        pub ack: bool,
        /// The objects whose pods send the requests, where those are not the controller's own.
        pub pods: Vec<PodSpec>,
        /// The name of a service account of its chart whose pods call no AWS API.
        pub idle_service_account: Option<String>,
        /// The paths in Helm values of the chart's other service accounts that may have a role.
        pub other_service_accounts: Vec<String>,
        pub without_pod_identity: Option<WithoutPodIdentity>,
        /// The settings by which its chart gives the pod access keys.
        pub access_keys: Vec<Query>,
        pub key_file: Option<KeyFile>,
        pub clients: Vec<Rc<ClientSpec>>,
        pub packages: Option<Packages>,
        pub provider_configs: Option<Rc<ProviderConfigs>>,
    }

    /// What it asks of IMDS even under a role of its own.
    pub struct MetadataUse {
        /// A noun phrase, such as "its VPC".
        pub asks_for: String,
        /// The settings that make the request to IMDS unnecessary.
        pub unless: Vec<Query>,
        /// The usual one of those, in the user's words.
        pub setting: String,
        /// What it logs without an answer.
        pub logs: Vec<String>,
        /// What breaks without an answer, as a sentence.
        pub breaks: String,
        pub evidence: String,
    }

    pub struct PodSpec {
        /// The map where the paths below start.
        pub at: Query,
        /// The path of its service account's name.
        pub service_account: String,
        /// The service account that its operator makes where it names none. `{name}` is the object's.
        pub default_name: Option<String>,
        /// The path of the annotations that this service account gets, or several with `|` between.
        pub annotations: Option<String>,
        /// It sends the requests of the objects that it names here, and without one it sends none.
        pub uses: Option<UsedObject>,
    }

    pub struct UsedObject {
        pub kind: String,
        pub name: Test,
    }

    /// A setting that keeps a workload from using its role.
    pub struct Mistake {
        pub at: Vec<Query>,
        #[serde(default)]
        pub releases: Range,
        /// It applies only where the client that the object names passes this test.
        pub client: Option<Test>,
        /// It applies only where a pod that uses the object gets its role from EKS Pod Identity.
        #[serde(default)]
        pub with_pod_identity: bool,
        /// The fault and its effect, as a sentence.
        pub breaks: String,
        pub help: String,
        /// The fix: values for paths that start at the setting.
        #[serde(default)]
        pub set: IndexMap<String, String>,
        /// The paths that the fix sets to `true`.
        #[serde(default)]
        pub enable: Vec<String>,
        pub evidence: String,
    }

    /// The releases that cannot take credentials from the EKS Pod Identity agent.
    pub struct WithoutPodIdentity {
        pub releases: Range,
        /// A clause, where an old AWS SDK is not the reason.
        pub because: Option<String>,
        #[serde(default)]
        pub evidence: Vec<String>,
    }

    /// A file of access keys that the chart mounts by default, and that comes before the role.
    pub struct KeyFile {
        #[serde(default)]
        pub releases: Range,
        /// The Helm value that turns it off, as `section.key`.
        pub switch: String,
        /// The settings that put keys in it.
        pub filled_by: Vec<Query>,
        #[serde(default)]
        pub evidence: Vec<String>,
    }

    /// A kind of object that gives one AWS client its own credentials, such as a store or an issuer.
    pub struct ClientSpec {
        /// The map with the client's settings. The paths and keys below start there.
        pub at: Query,
        #[serde(default)]
        pub releases: Range,
        /// The references to it from the objects whose requests it sends.
        #[serde(default)]
        pub referrers: Vec<Referrer>,
        /// An object that refers to no client with a role uses the pod's credentials.
        #[serde(default, rename = "optional")]
        pub is_optional: bool,
        /// A client that nothing refers to is not for AWS.
        #[serde(default)]
        pub only_with_referrers: bool,
        /// It offers the pod's token to `role` first, and assumes it with the pod's credentials if that fails.
        #[serde(default)]
        pub tries_token: bool,
        /// The first that is set gives the credentials. With none, the pod does.
        #[serde(default)]
        pub sources: Vec<CredentialSource>,
        /// The key of the roles that it assumes, in order, before `role`.
        pub earlier_roles: Option<String>,
        /// The path of the role that it assumes with those credentials.
        pub role: Option<String>,
        /// The key of the external id that it sends for `role`.
        pub external_id: Option<String>,
        /// The key of the session tags that it sends for `role`.
        pub session_tags: Option<String>,
        #[serde(default)]
        pub evidence: Vec<String>,
    }

    pub struct Referrer {
        /// The map that holds the reference. The keys below are in it.
        pub at: Query,
        pub name: String,
        /// Without it, a client that has a namespace is looked up in the referrer's.
        pub namespace: Option<String>,
        pub kind: Option<String>,
        /// The kind that is meant where the reference names none.
        pub default_kind: Option<String>,
    }

    pub enum CredentialSource {
        /// Any of these paths gives it access keys, or other credentials that cannot be followed.
        Keys(Vec<Test>),
        ServiceAccount(ServiceAccountSource),
        Pod(PodSource),
        Workload(WorkloadSource),
    }

    /// The client's role is the one in the annotation of a workload's service account.
    pub struct WorkloadSource {
        pub when: Vec<Test>,
        /// The path, in a referrer, of the workload's name.
        pub name: String,
    }

    /// The client presents another service account's token.
    pub struct ServiceAccountSource {
        /// The path of the map with its `name`.
        pub at: String,
        /// The token goes to the client's `role`, not to the role in the service account's annotation.
        #[serde(default)]
        pub takes_role: bool,
        /// A cluster-wide client that gives no namespace looks in each referrer's.
        #[serde(default)]
        pub in_referrers_namespace: bool,
    }

    /// One kind of client gets the pod's credentials only with a flag.
    pub struct PodSource {
        pub withheld_from: String,
        pub unless: Query,
    }

    /// A package manager, such as Crossplane, runs the workload's pods.
    pub struct Packages {
        /// The package manager's own chart.
        pub chart: String,
        /// A glob for the package manager's own image.
        pub image: String,
        /// A glob for the packages that call no AWS API.
        #[serde(default)]
        pub idle: String,
        /// The kinds that configure a package's pod.
        #[serde(default)]
        pub kinds: IndexMap<String, RuntimeKind>,
    }

    pub struct RuntimeKind {
        /// The package manager's releases that have the kind.
        pub releases: Range,
        /// A clause that says when it came or went.
        pub history: String,
        /// What to use in the other releases.
        pub instead: String,
    }

    /// Each managed resource names a `ProviderConfig`, whose `spec.credentials.source` gives its credentials.
    pub struct ProviderConfigs {
        pub group: String,
        pub namespaced_group: String,
        pub namespaced_releases: Range,
        /// The API group of another provider for AWS, with which it is confused.
        pub foreign_group: Option<String>,
        /// That provider's sources, each with a sentence for the user.
        #[serde(default)]
        pub foreign_sources: IndexMap<String, String>,
        /// The releases in which an `assumeRoleChain` of several roles fails.
        #[serde(default = "Range::none")]
        pub broken_chains: Range,
        /// The releases that read `webIdentity.tokenConfig`.
        #[serde(default)]
        pub token_config: Range,
        /// The source for a web identity token file.
        pub token_source: String,
        /// The source for anything else that the SDK finds by itself.
        pub ambient_source: String,
        pub sources: IndexMap<String, ProviderSource>,
    }

    pub struct ProviderSource {
        #[serde(default)]
        pub releases: Range,
        /// It takes the pod's credentials.
        #[serde(default)]
        pub uses_pod: bool,
        /// The releases in which the pod must have a web identity token.
        #[serde(default = "Range::none")]
        pub needs_token: Range,
        /// The path of a setting that must stand beside it.
        pub needs: Option<String>,
        /// Why it gives no credentials, as a sentence.
        pub gives_none: Option<String>,
    }
}

impl Credentials {
    pub(super) fn ranges(&self) -> Vec<&Range> {
        let mut ranges: Vec<_> = self.clients.iter().map(|client| &client.releases).collect();
        ranges.extend(self.without_pod_identity.iter().map(|without| &without.releases));
        ranges.extend(self.key_file.iter().map(|file| &file.releases));
        if let Some(configs) = &self.provider_configs {
            ranges.extend([&configs.namespaced_releases, &configs.broken_chains, &configs.token_config]);
            ranges.extend(configs.sources.values().flat_map(|source| [&source.releases, &source.needs_token]));
        }
        ranges
    }
}

impl ClientSpec {
    /// The client that an entry of `assumes` stands for, where the role is named in an object.
    pub(super) fn of(assume: &Assume) -> Option<Self> {
        let (test, role) = assume.role.test.split_last()?;
        Some(Self {
            at: Query { source: assume.role.source.clone(), test },
            releases: assume.releases.clone(),
            referrers: Vec::new(),
            is_optional: false,
            only_with_referrers: false,
            tries_token: false,
            sources: Vec::new(),
            earlier_roles: None,
            role: Some(role.into()),
            external_id: assume.external_id.clone(),
            session_tags: None,
            evidence: Vec::new(),
        })
    }

    pub fn service_account(&self) -> Option<&ServiceAccountSource> {
        self.sources.iter().find_map(|source| match source {
            CredentialSource::ServiceAccount(source) => Some(source),
            _ => None,
        })
    }

    pub fn pod(&self) -> Option<&PodSource> {
        self.sources.iter().find_map(|source| match source {
            CredentialSource::Pod(source) => Some(source),
            _ => None,
        })
    }
}

impl PodSource {
    pub fn flag(&self) -> String {
        format!("--{}", self.unless.test.path().join("."))
    }
}
