//! The pods that Crossplane runs for its packages, and the objects that configure them.

use rolefit_model::catalog::{Version, glob};
use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::service_account::{POD_ANNOTATION, ServiceAccount, environment};
use crate::resolve::Installation;
use crate::resolve::tree::{Slot, given, implied, unknown};

/// The part of a generated service account's name that changes with every version of the package.
pub const DIGEST: &str = "<package digest>";
/// Crossplane cuts a package's name to this length in the names that it generates.
const LONGEST_PACKAGE_NAME: usize = 50;
const POD: [&str; 4] = ["spec", "deploymentTemplate", "spec", "template"];

#[derive(Debug, Clone)]
pub struct Runtime<'a> {
    /// `None` where the inputs hold a configuration and no package.
    pub package: Option<&'a Object>,
    pub config: Option<&'a Object>,
    namespace: Option<&'a Value>,
}

pub fn configs(inventory: &Inventory) -> impl Iterator<Item = &Object> {
    inventory.objects.iter().filter(|object| matches!(object.kind(), "ControllerConfig" | "DeploymentRuntimeConfig"))
}

/// The kind and the name of the configuration that a package asks for.
pub fn reference(package: &Object) -> (&'static str, Option<&Value>) {
    match package.value.at(&["spec", "controllerConfigRef", "name"]) {
        Some(name) => ("ControllerConfig", Some(name)),
        None => ("DeploymentRuntimeConfig", package.value.at(&["spec", "runtimeConfigRef", "name"])),
    }
}

pub fn config_of<'a>(package: &Object, inventory: &'a Inventory) -> Option<&'a Object> {
    let (kind, name) = reference(package);
    let name = name.map_or("default", Value::str);
    configs(inventory).find(|config| config.kind() == kind && config.name().is_some_and(|theirs| theirs == name))
}

/// Crossplane's own namespace and version, where the inputs install it.
pub fn core<'a>(installation: &Installation<'a>) -> (Option<&'a Value>, Option<(Version, &'a Value)>) {
    let (inventory, Some(facts)) = (installation.inventory, &installation.controller.credentials().packages) else {
        return (None, None);
    };
    let versioned = |value: &'a Value| Some((Version::parse(value.str().rsplit(':').next()?)?, value));
    let is_chart = |chart: &Value| chart.str().rsplit('/').next() == Some(&facts.chart);
    if let Some(release) = inventory.helm_releases.iter().find(|release| release.chart.as_ref().is_some_and(is_chart)) {
        return (release.namespace.as_ref(), release.version.as_ref().and_then(versioned));
    }
    let running = inventory.objects.iter().find_map(|object| {
        let mut images = object.containers().iter().filter_map(|container| container.get("image"));
        let image = images.find(|image| glob(&facts.image, image.str()))?;
        Some((object.namespace_value(), versioned(image)))
    });
    running.unwrap_or_default()
}

/// One runtime for each package that calls AWS.
pub fn runtimes<'a>(installation: &Installation<'a>) -> Vec<Runtime<'a>> {
    let (inventory, Some(facts)) = (installation.inventory, &installation.controller.credentials().packages) else {
        return Vec::new();
    };
    let (namespace, _) = core(installation);
    if let ([], [only]) = (&installation.packages[..], &configs(inventory).collect::<Vec<_>>()[..]) {
        return vec![Runtime { package: None, config: Some(only), namespace }];
    }
    let calls_aws = |package: &&&Object| !glob(&facts.idle, package.value.str_at(&["spec", "package"]));
    let runtime =
        |package: &&'a Object| Runtime { package: Some(package), config: config_of(package, inventory), namespace };
    let calling: Vec<_> = installation.packages.iter().filter(calls_aws).map(runtime).collect();
    // Alone, the family's package stands for its members, which are likely to be set up like it.
    let is_alone =
        calling.is_empty() && inventory.objects.iter().filter(|object| object.kind() == "Provider").count() == 1;
    if is_alone { installation.packages.iter().map(runtime).collect() } else { calling }
}

impl Runtime<'_> {
    /// The service account that the pod template names, if that is not the one that Crossplane would create.
    pub fn foreign_service_account(&self) -> Option<Value> {
        let config = &self.config?.value;
        let named = given(config.at(&POD)?.at(&["spec", "serviceAccountName"]))?;
        (named.str() != config.str_at(&["spec", "serviceAccountTemplate", "metadata", "name"])).then_some(named)
    }

    pub fn service_account(&self) -> ServiceAccount {
        let Some(config) = self.config else { return self.named(None) };
        let tree = &config.value;
        if config.kind() == "ControllerConfig" {
            let naming = ["spec", "serviceAccountName"];
            return ServiceAccount {
                naming: Some(Slot::new(tree, &naming)),
                pod_role: given(tree.at(&["spec", "metadata", "annotations", POD_ANNOTATION])),
                environment: environment(tree.items_at(&["spec", "env"]).iter()),
                ..self.named(tree.at(&naming)).annotated(tree, &["metadata", "annotations"])
            };
        }
        let pod = tree.at(&POD).cloned().unwrap_or_default();
        let under = |key| ["spec", "serviceAccountTemplate", "metadata", key];
        let service_account = match self.foreign_service_account() {
            Some(name) => self.named(Some(&name)),
            None => ServiceAccount {
                naming: Some(Slot::new(tree, &under("name"))),
                ..self.named(tree.at(&under("name"))).annotated(tree, &under("annotations"))
            },
        };
        let variables = pod.items_at(&["spec", "containers"]).iter().flat_map(|container| container.items_at(&["env"]));
        let pod_role = given(pod.at(&["metadata", "annotations", POD_ANNOTATION]));
        ServiceAccount { pod_role, environment: environment(variables), ..service_account }
    }

    fn named(&self, name: Option<&Value>) -> ServiceAccount {
        if let Some(name) = given(name) {
            return ServiceAccount::new(self.namespace, name);
        }
        let has_known_config = |package: &&Object| self.config.is_some() || reference(package).1.is_none();
        let Some(package) =
            self.package.filter(has_known_config).and_then(|package| package.value.at(&["metadata", "name"]))
        else {
            let span = self.package.or(self.config).and_then(|it| it.name()?.span()).unwrap_or_default();
            return ServiceAccount::new(self.namespace, unknown("<service account>", span));
        };
        let start = package.str().get(..LONGEST_PACKAGE_NAME).filter(|start| start.is_ascii()).unwrap_or(package.str());
        let name = implied(&format!("{start}-{}", symbol::named(DIGEST)), package.span);
        let origin = Some("Crossplane names the service account after the package and its digest".to_owned());
        ServiceAccount { origin, ..ServiceAccount::new(self.namespace, name) }
    }
}
