//! The model of a user's set-up. Its parts name each other as AWS does, so two set-ups join by concatenation.
//!
//! A field that a finding may point at or a fix may edit is a [`Value`]; a name that only links is a [`Text`].

pub mod catalog;
mod change;
mod eks;
mod error;
mod gap;
mod iam;
mod indexed;
mod kubernetes;
mod observed;
mod problem;
mod resource;
mod scope;
mod upstream;

pub use change::*;
pub use eks::*;
pub use error::CallError;
pub use gap::*;
pub use iam::*;
pub use indexed::*;
pub use kubernetes::*;
pub use observed::*;
pub use problem::*;
pub use resource::*;
use rolefit_syntax::Value;
use rolefit_syntax::text::{InputId, Span, Text};
pub use scope::*;
pub use upstream::*;

#[derive(Debug, Clone, Default)]
pub struct Inventory {
    /// AWS resources other than roles and their policies. The lists of clusters, associations and so on derive from
    /// these.
    pub resources: Vec<Resource>,
    pub roles: Indexed<Role>,
    pub policies: Indexed<Policy>,
    pub attachments: Indexed<Attachment>,
    /// The role names written in policies and attachments, where AWS takes a bare name and no ARN.
    pub policy_role_names: Vec<Value>,
    pub instance_profiles: Vec<InstanceProfile>,
    pub oidc_providers: Vec<OidcProvider>,
    pub clusters: Vec<Cluster>,
    pub access_entries: Vec<AccessEntry>,
    pub associations: Indexed<Association>,
    pub addons: Vec<Addon>,
    pub fargate_profiles: Vec<FargateProfile>,
    pub node_roles: Vec<NodeRole>,
    pub node_groups: Vec<NodeGroup>,
    pub scps: Vec<Scp>,
    pub queues: Vec<Queue>,
    pub helm_releases: Vec<HelmRelease>,
    pub objects: Indexed<Object>,
    /// Deployed manifests that are not in the inputs: `owner/name:tag` on GitHub, or an image. Later entries win.
    pub remote_manifests: Vec<Value>,
    pub listings: Vec<Listing>,
    pub denials: Vec<LoggedDenial>,
    /// Denials in logs that name neither a permission nor a call.
    pub unnamed_denials: Vec<Span>,
    /// Logs and events, for the symptoms that name no permission.
    pub logs: Vec<Text>,
    /// The partition, account or region, as a provider block or a stack's environment states it.
    pub settings: Vec<Setting>,
    pub gaps: Vec<Gap>,
    pub assumptions: Vec<Assumption>,
    /// The variables that a reusable module's caller is assumed to set, such as `enable_dns = true`.
    pub assumed_variables: Vec<String>,
    /// The names of the service accounts that a command annotates with a role, which their manifests do not show.
    pub annotated_by_scripts: Vec<Text>,
    /// The places of the objects that a Composition may make, though the inputs do not show that it does.
    pub possible_objects: Vec<Span>,
    /// The spans of the gaps that stand for unread Kubernetes manifests.
    pub unread_manifests: Vec<Span>,
    /// Inputs that a program wrote, which no fix may edit.
    pub generated: Vec<InputId>,
    /// Text that serves several uses (a loop's body, a local used twice), which no fix may edit for one of them.
    pub repeated: Vec<Span>,
    /// Syntax errors and other problems in the text of the inputs.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone)]
pub struct Setting {
    /// `partition`, `account` or `region`.
    pub id: &'static str,
    pub value: Text,
}

impl Inventory {
    /// Whether the inventory holds anything to check, beyond problems with its text.
    pub fn declares_something(&self) -> bool {
        let iam = [self.roles.len(), self.policies.len(), self.attachments.len(), self.instance_profiles.len()];
        let eks = [self.clusters.len(), self.access_entries.len(), self.associations.len(), self.addons.len()];
        let others = [self.oidc_providers.len(), self.fargate_profiles.len(), self.queues.len()];
        let pods = [
            self.helm_releases.len(),
            self.objects.len(),
            self.remote_manifests.len(),
            self.denials.len(),
            self.logs.len(),
        ];
        iam.iter().chain(&eks).chain(&others).chain(&pods).any(|count| *count > 0)
            || self.gaps.iter().any(|gap| gap.grants.is_for_a_role())
    }

    pub fn is_annotated_by_script(&self, service_account: &str) -> bool {
        self.annotated_by_scripts.iter().any(|name| *name == *service_account)
    }

    pub fn extend(&mut self, other: Self) {
        macro_rules! append {
            ($($field:ident),*) => {
                let Self { $($field),* } = other;
                $(self.$field.extend($field);)*
            };
        }
        append!(
            resources,
            node_roles,
            node_groups,
            scps,
            roles,
            policies,
            attachments,
            policy_role_names,
            instance_profiles,
            oidc_providers,
            clusters,
            access_entries,
            associations,
            addons,
            fargate_profiles,
            queues,
            helm_releases,
            objects,
            remote_manifests,
            listings,
            denials,
            unnamed_denials,
            logs,
            settings,
            gaps,
            assumptions,
            assumed_variables,
            annotated_by_scripts,
            possible_objects,
            unread_manifests,
            generated,
            repeated,
            problems
        );
    }
}
