//! Service service accounts, as manifests, charts and add-ons name them.

use rolefit_iam::{Truth, equals};
pub use rolefit_model::ROLE_ANNOTATION;
use rolefit_model::catalog::ServiceAccount as UsualServiceAccount;
use rolefit_model::{Association, Indexed, Inventory, Named, Object};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Value};

use super::{chart, package};
use crate::resolve::tree::{Slot, given, implied, unknown};
use crate::resolve::{Installation, container};

pub const POD_ANNOTATION: &str = "iam.amazonaws.com/role";
pub const TOKEN_FILE: &str = "AWS_WEB_IDENTITY_TOKEN_FILE";

#[derive(Debug, Clone, Default)]
pub struct ServiceAccount {
    /// A symbol where the inputs do not say.
    pub namespace: Value,
    pub name: Value,
    /// What a chart's name for it has to contain, where the name of the Helm release is not known.
    pub stem: Option<String>,
    /// Why the service account has this name, where no input spells the name.
    pub origin: Option<String>,
    /// The value of its role annotation.
    pub role: Option<Value>,
    pub audience: Option<Value>,
    /// Where its annotations go. `None` where the inputs do not show all of them.
    pub annotations: Option<Slot>,
    /// Where it could be given another name.
    pub naming: Option<Slot>,
    /// The pod's own annotation, which kube2iam and kiam read.
    pub pod_role: Option<Value>,
    /// The pod's environment, as a map.
    pub environment: Value,
    /// False where the inputs do not show the service account, and it is only assumed to be the usual one.
    pub is_seen: bool,
}

impl ServiceAccount {
    pub fn new(namespace: Option<&Value>, name: Value) -> Self {
        let namespace = given(namespace).unwrap_or_else(|| unknown("<namespace>", name.span));
        Self { namespace, name, is_seen: true, ..Self::default() }
    }

    pub fn of_object(object: &Object) -> Self {
        let field = |key| object.value.at(&["metadata", key]);
        let name = given(field("name")).unwrap_or_else(|| unknown("<name>", object.value.span));
        Self::new(field("namespace"), name).annotated(&object.value, &["metadata", "annotations"])
    }

    pub fn of_association(association: &Association) -> Self {
        Self::new(Some(&association.namespace), association.service_account.clone())
    }

    pub fn of_workload(workload: &Object) -> Option<Self> {
        let pod = workload.pod()?;
        let named = given(pod.at(&["spec", "serviceAccountName"]).or(pod.at(&["spec", "serviceAccount"])));
        // A patch or a fragment has no selector, and says nothing by leaving the name out.
        let is_whole = workload.kind() == "Pod" || workload.value.at(&["spec", "selector"]).is_some();
        let is_seen = is_whole || named.is_some();
        let origin = (is_whole && named.is_none()).then(|| "the pod names no service account".to_owned());
        let place = workload.value.at(&["metadata", "name"]).unwrap_or(pod).span;
        let name = named
            .unwrap_or_else(|| if is_whole { implied("default", place) } else { unknown("<service account>", place) });
        let variables = workload.containers().iter().flat_map(|container| container.items_at(&["env"]));
        Some(Self {
            origin,
            is_seen,
            naming: Some(Slot::new(pod, &["spec", "serviceAccountName"])),
            pod_role: given(pod.at(&["metadata", "annotations", POD_ANNOTATION])),
            environment: environment(variables),
            ..Self::new(workload.namespace_value(), name)
        })
    }

    /// Takes the annotations at `path`.
    pub fn annotated(self, map: &Value, path: &[&str]) -> Self {
        let annotations = map.at(path).cloned().unwrap_or_default();
        let is_hidden = (0..=path.len())
            .any(|end| path.get(..end).and_then(|start| map.at(start)).is_some_and(Value::is_unknown))
            || annotations.entries().iter().any(|entry| entry.key.has_symbol());
        Self {
            role: given(annotations.get(ROLE_ANNOTATION)),
            audience: given(annotations.get("eks.amazonaws.com/audience")),
            annotations: (!is_hidden).then(|| Slot::new(map, path)),
            ..self
        }
    }

    /// Adds what the manifest of the same service account shows.
    pub fn completed(self, inventory: &Inventory) -> Self {
        let manifests = self.candidates(&inventory.objects).into_iter();
        let may_be_it =
            |object: &&Object| self.stem.is_some() || object.name().is_some_and(|name| name == self.name.str());
        let manifests =
            manifests.filter(|object| object.kind() == "ServiceAccount").filter(may_be_it).map(Self::of_object);
        let fit = |other: &Self| (self.is(other.namespace.str(), other.name.str()), other.role.is_some());
        let same = manifests.filter(|other| self.is_same(other)).max_by_key(fit);
        match same {
            Some(other) if self.role.is_none() => {
                let namespace = if self.namespace.is_unknown() { other.namespace } else { self.namespace };
                let name = if self.stem.is_some() { other.name } else { self.name };
                let Self { role, audience, annotations, .. } = other;
                Self { namespace, name, stem: None, role, audience, annotations, is_seen: true, ..self }
            }
            _ => self,
        }
    }

    fn candidates<'a, T: Named>(&self, all: &'a Indexed<T>) -> Vec<&'a T> {
        match self.stem {
            Some(_) => all.iter().collect(),
            None => all.candidates(self.name.str(), Some(self.namespace.str())),
        }
    }

    pub fn is(&self, namespace: &str, name: &str) -> Truth {
        let may_be_named = self.stem.as_ref().is_some_and(|stem| name.contains(stem));
        let is_named = if may_be_named { Truth::Unknown } else { equals(self.name.str(), name) };
        equals(self.namespace.str(), namespace).min(is_named)
    }

    /// As [`Self::is_likely`].
    pub fn is_same(&self, other: &Self) -> bool {
        self.is_likely(other.namespace.str(), other.name.str())
    }

    /// Whether the names agree, and nothing shows the namespaces to differ.
    pub fn is_likely(&self, namespace: &str, name: &str) -> bool {
        (self.name.str() == name || self.stem.as_ref().is_some_and(|stem| name.contains(stem)))
            && self.is(namespace, name) != Truth::False
    }

    /// The Pod Identity association. Beside an annotation, only one that is surely for this service account counts.
    pub fn association<'a>(&self, inventory: &'a Inventory) -> Option<&'a Association> {
        let truth = |it: &&Association| self.is(it.namespace.str(), it.service_account.str());
        let likely = self
            .candidates(&inventory.associations)
            .into_iter()
            .filter(|it| self.is_likely(it.namespace.str(), it.service_account.str()));
        likely.max_by_key(truth).filter(|it| self.role.is_none() || truth(it) == Truth::True)
    }

    /// Whether the pod has a web identity token. The webhook gives none beside a Pod Identity association.
    pub fn has_token(&self, inventory: &Inventory) -> bool {
        self.environment.get(TOKEN_FILE).is_some() || (self.role.is_some() && self.association(inventory).is_none())
    }

    /// The variable with an access key, which the SDK takes before any role.
    pub fn access_key(&self) -> Option<&Entry> {
        self.environment.entry("AWS_ACCESS_KEY_ID").filter(|key| key.value.as_str() != Some(""))
    }

    /// `namespace/name`, or the name alone where nothing spells the namespace.
    pub fn title(&self) -> String {
        if self.namespace.is_unknown() && !self.namespace.defined.is_somewhere() {
            self.name.str().into()
        } else {
            format!("{}/{}", self.namespace.str(), self.name.str())
        }
    }
}

/// A list of `name` and `value`, as a map. A value that is kept elsewhere stands for itself.
pub fn environment<'v>(variables: impl Iterator<Item = &'v Value>) -> Value {
    let entry = |it: &Value| Some(Entry::new(it.text_at(&["name"])?.clone(), it.get("value").unwrap_or(it).clone()));
    Value::from_entries(variables.filter_map(entry).collect(), Span::NOWHERE)
}

/// The service accounts that a controller's pods run as. A controller without pods has none.
pub fn of_installation(installation: &Installation<'_>) -> Vec<ServiceAccount> {
    let inventory = installation.inventory;
    if let Some(known) = &installation.known_role {
        return known.path.service_account.iter().cloned().collect();
    }
    let mut service_accounts: Vec<_> =
        package::runtimes(installation).iter().map(package::Runtime::service_account).collect();
    if service_accounts.is_empty()
        && let Some(usual) = &installation.controller.service_account
    {
        let by_chart = installation.helm.map(|helm| chart::service_account(installation, helm, usual));
        let running = installation.workload.and_then(ServiceAccount::of_workload).filter(|running| {
            (running.is_seen || running.pod_role.is_some())
                && by_chart.as_ref().is_none_or(|chart| !chart.is_same(running))
        });
        let service_account = running.or(by_chart).unwrap_or_else(|| without_chart(installation, usual));
        service_accounts.push(ServiceAccount { environment: container::environment(installation), ..service_account });
    }
    service_accounts.into_iter().map(|service_account| service_account.completed(inventory)).collect()
}

/// The service account of an add-on, or of a controller whose installation the inputs do not show.
fn without_chart(installation: &Installation<'_>, usual: &UsualServiceAccount) -> ServiceAccount {
    let inventory = installation.inventory;
    let span = installation.addon.map(|addon| addon.name.span).unwrap_or_default();
    let (namespace, name) = (implied(&usual.namespace, span), implied(&usual.name, span));
    if let Some(addon) = installation.addon {
        let path: Vec<_> = usual.values_key.iter().map(String::as_str).chain(["annotations"]).collect();
        let service_account = ServiceAccount::new(Some(&namespace), name).annotated(&addon.values, &path);
        let origin = Some("the add-on runs as this service account".to_owned());
        let role = given(addon.role_arn.as_ref()).or(service_account.role.clone());
        // The add-on's role is not among its values, so no annotation is to be added there.
        return ServiceAccount { role, origin, annotations: None, ..service_account };
    }
    let manifests =
        inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount").map(ServiceAccount::of_object);
    let mut known = manifests.chain(inventory.associations.iter().map(ServiceAccount::of_association));
    let unseen = || ServiceAccount { is_seen: false, ..ServiceAccount::new(None, name) };
    known.find(|service_account| service_account.name.str() == usual.name).unwrap_or_else(unseen)
}
