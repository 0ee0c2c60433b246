use rolefit_model::{Change, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::made::{map, text};

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::Installation;
use crate::resolve::credentials::package::{self, Runtime};
use crate::resolve::credentials::service_account::{POD_ANNOTATION, ROLE_ANNOTATION};
use crate::resolve::tree::search;

pub static RULE: Rule = Rule {
    name: "runtime-config",
    summary: "Finds a Crossplane provider that the configuration with its role does not reach.",
    why: "Each provider of a family has its own pod and its own reference, `ControllerConfig` is gone in Crossplane 2, \
          and a pod template that names another service account discards the annotated one.",
    bad: "apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: { name: irsa }
spec:
  serviceAccountTemplate:
    metadata:
      annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/crossplane' }
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: { name: provider-aws-s3 }
spec:
  package: upbound/provider-aws-s3:v1.21.0
",
    good: "apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: { name: irsa }
spec:
  serviceAccountTemplate:
    metadata:
      annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/crossplane' }
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: { name: provider-aws-s3 }
spec:
  package: upbound/provider-aws-s3:v1.21.0
  runtimeConfigRef: { name: irsa }
",
    controller: "",
    limits: "Crossplane's own version is read from its Helm release or its Deployment. An `ImageConfig` that assigns a \
             configuration is not followed, and silences the finding.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        for runtime in package::runtimes(installation) {
            let diagnostic =
                unsupported_kind(&runtime, installation).or_else(|| unreferenced(&runtime, wiring.inventory));
            diagnostics.extend(diagnostic.or_else(|| discarded_service_account(&runtime, wiring.inventory)));
        }
    }
}

/// Reports a kind of configuration that this version of Crossplane does not have.
fn unsupported_kind(runtime: &Runtime<'_>, installation: &Installation<'_>) -> Option<Diagnostic> {
    let (version, stated) = package::core(installation).1?;
    let reference = runtime.package.map(package::reference).and_then(|(kind, name)| Some((kind, name?)));
    let kind = runtime.config.map(Object::kind).or(reference.map(|(kind, _)| kind))?;
    let facts = installation.controller.credentials().packages.as_ref()?;
    let facts = facts.kinds.get(kind).filter(|facts| !facts.releases.contains(version))?;
    let message = format!(
        "Crossplane {version} has no `{kind}`: {}. The provider's pod gets none of its settings.",
        facts.history
    );
    let diagnostic = RULE.failure(message).at(runtime.config.and_then(|it| it.value.get("kind")).map(|it| it.span), "");
    let diagnostic = diagnostic.at(reference.map(|(_, name)| name.span), "the provider asks for it");
    let diagnostic = diagnostic.at(stated.span, "Crossplane's version").help(format!("Use {}.", facts.instead));
    Some(
        diagnostic
            .fix("Make it a `DeploymentRuntimeConfig`", converted(runtime, installation.inventory).unwrap_or_default()),
    )
}

/// The changes that turn a ControllerConfig into a DeploymentRuntimeConfig, if it holds nothing but its service
/// account's name and annotations.
fn converted(runtime: &Runtime<'_>, inventory: &Inventory) -> Option<Vec<Change>> {
    let config = runtime.config.filter(|config| config.kind() == "ControllerConfig")?;
    let value = &config.value;
    let metadata = config.value.get("metadata")?;
    let settings = value.get("spec").map_or(&[][..], Value::entries);
    if settings.iter().any(|setting| setting.key != "serviceAccountName") {
        return None;
    }
    let mut service_account: Vec<_> = settings.iter().map(|name| ("name", name.value.clone())).collect();
    service_account.push(("annotations", metadata.get("annotations")?.clone()));
    let spec = map(vec![("serviceAccountTemplate", map(vec![("metadata", map(service_account))]))]);
    let mut changes = vec![
        Change::replace(value.get("apiVersion")?, "pkg.crossplane.io/v1beta1"),
        Change::replace(value.get("kind")?, "DeploymentRuntimeConfig"),
        Change::Remove { map: metadata.clone(), key: metadata.entry("annotations")?.key.clone() },
        Change::Insert { map: value.clone(), path: vec!["spec".into()], value: spec },
    ];
    let uses_config = |it: &&Object| package::config_of(it, inventory).is_some_and(|its| std::ptr::eq(its, config));
    for spec in inventory.objects.iter().filter(uses_config).filter_map(|user| user.value.get("spec")) {
        if let Some(entry) = spec.entry("controllerConfigRef") {
            changes.push(Change::RenameKey {
                map: spec.clone(),
                key: entry.key.clone(),
                to: "runtimeConfigRef".into(),
            });
        }
    }
    Some(changes)
}

/// Reports a provider that does not refer to the configuration with the role.
fn unreferenced(runtime: &Runtime<'_>, inventory: &Inventory) -> Option<Diagnostic> {
    let package = runtime
        .package
        .filter(|_| runtime.config.is_none() && inventory.objects.iter().all(|it| it.kind() != "ImageConfig"))?;
    let (kind, asked) = package::reference(package);
    let is_for_pods = |config: &&Object| {
        let is_associated = |name: &str| inventory.associations.iter().any(|it| it.service_account.str() == name);
        !search(&config.value, &|key| key == ROLE_ANNOTATION || key == POD_ANNOTATION).is_empty()
            || is_associated(config.value.str_at(&["spec", "serviceAccountTemplate", "metadata", "name"]))
    };
    // A name that is not in the inputs may well be elsewhere, unless one that is there goes unused.
    let is_unused = |config: &Object| {
        !inventory.objects.iter().any(|it| {
            package::config_of(it, inventory)
                .is_some_and(|theirs| it.kind() == "Provider" && std::ptr::eq(theirs, config))
        })
    };
    let config = package::configs(inventory)
        .filter(is_for_pods)
        .find(|config| asked.is_none_or(|name| name.str() == "default") || is_unused(config))?;
    let own = package.value.at(&["metadata", "name"])?;
    let name = config.value.at(&["metadata", "name"])?;
    let key = if config.kind() == "ControllerConfig" { "controllerConfigRef" } else { "runtimeConfigRef" };
    let message = format!(
        "The provider `{}` takes the {kind} `{}`, but the role is in the {} `{}`. Its pod gets no role: each \
         provider needs its own `{key}`.",
        own.str(),
        asked.map_or("default", |name| name.str()),
        config.kind(),
        name.str()
    );
    let diagnostic = RULE
        .risk(message)
        .at(asked.unwrap_or(own).span, "")
        .at(name.span, "this has the role")
        .help(format!("Set `spec.{key}.name` to `{}`.", name.str()));
    let spec = package.value.get("spec")?;
    let mut changes = vec![Change::Insert {
        map: spec.clone(),
        path: vec![key.into()],
        value: map(vec![("name", text(name.str()))]),
    }];
    changes.extend(
        spec.entry("controllerConfigRef")
            .filter(|it| it.key != key)
            .map(|it| Change::Remove { map: spec.clone(), key: it.key.clone() }),
    );
    Some(diagnostic.fix(format!("Refer to `{}`", name.str()), changes))
}

fn discarded_service_account(runtime: &Runtime<'_>, inventory: &Inventory) -> Option<Diagnostic> {
    let named = runtime.foreign_service_account()?;
    let service_account = runtime.service_account().completed(inventory);
    let template = runtime.config?.value.at(&["spec", "serviceAccountTemplate", "metadata"])?;
    let role = template
        .at(&["annotations", ROLE_ANNOTATION])
        .filter(|_| service_account.role.is_none() && service_account.association(inventory).is_none())?;
    let message = format!(
        "The pod template's `serviceAccountName` is `{}`, which is not the name in `serviceAccountTemplate`. \
         Crossplane then creates no service account, and the role annotation goes nowhere.",
        named.str()
    );
    let diagnostic = RULE
        .failure(message)
        .at_value(&named, "")
        .at(role.span, "this is not applied")
        .help(format!("Set `serviceAccountTemplate.metadata.name` to `{}`.", named.str()));
    let change = Change::Insert { map: template.clone(), path: vec!["name".into()], value: text(named.str()) };
    Some(diagnostic.fix(format!("Name the service account `{}`", named.str()), vec![change]))
}
