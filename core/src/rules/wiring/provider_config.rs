use rolefit_iam::{Truth, equals};
use rolefit_model::{Change, Object};
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::symbol;

use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::Target;
use crate::resolve::credentials::provider_config::{Configs, serves};
use crate::resolve::tree::Slot;

pub static RULE: Rule = Rule {
    name: "provider-config",
    summary: "Finds a Crossplane managed resource that looks for another ProviderConfig than the one beside it.",
    why: "There are three kinds, with no fallback between them. A namespaced resource reads the \
          `ClusterProviderConfig` named `default` unless it says otherwise, and a cluster-scoped one reads only the \
          older API group.",
    bad: "apiVersion: aws.m.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: default, namespace: shop }
spec: { credentials: { source: PodIdentity } }
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata: { name: assets, namespace: shop }
spec:
  forProvider: { region: eu-west-1 }
",
    good: "apiVersion: aws.m.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: default, namespace: shop }
spec: { credentials: { source: PodIdentity } }
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata: { name: assets, namespace: shop }
spec:
  forProvider: { region: eu-west-1 }
  providerConfigRef: { kind: ProviderConfig, name: default }
",
    controller: "crossplane-provider-aws@2.1.0",
    limits: "The configuration that is asked for may exist outside the inputs, so a missing one is a warning beside a \
             likely one, and otherwise a note.",
};

pub fn check(target: &Target<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let installation = target.installation;
    let Some(configs) = Configs::of(installation) else { return };
    let is_ours = |resource: &&Object| {
        installation.packages.iter().any(|package| serves(package, resource))
            || !installation.inventory.objects.iter().any(|it| it.kind() == "Provider" && serves(it, resource))
    };
    let resources: Vec<_> = configs.resources().filter(is_ours).collect();
    let namespaced = resources.iter().copied().chain(configs.all()).find(|object| configs.is_namespaced(object));
    let releases = &configs.facts.namespaced_releases;
    if let Some(object) = namespaced.filter(|_| !target.is_in(releases)) {
        let message = format!(
            "The provider has the API group `{}` in {}, and not in {}.",
            object.group(),
            releases.describe(&installation.controller.releases),
            target.release()
        );
        let diagnostic = RULE.failure(message).at(object.value.get("apiVersion").map(|it| it.span), "");
        let help = format!(
            "Upgrade the provider and Crossplane to 2.0 or later, or use the cluster-scoped kinds of `{}`.",
            configs.group(false)
        );
        return diagnostics.push(diagnostic.at(installation.place(), "the release").help(help));
    }
    diagnostics.extend(configs.all().filter_map(|config| secret_elsewhere(config, &configs)));
    if configs.all().next().is_some() {
        let unresolved =
            resources.iter().filter(|resource| !configs.all().any(|config| configs.is_read_by(config, resource)));
        diagnostics.extend(unresolved.filter_map(|resource| not_found(resource, &configs)));
    } else {
        diagnostics.extend(resources.iter().find_map(|resource| of_other_provider(resource, &configs, target)));
    }
}

fn describe(config: &Object, configs: &Configs<'_>) -> String {
    let is_in_namespace = configs.is_namespaced(config) && config.kind() == "ProviderConfig";
    let namespace = config.namespace().filter(|_| is_in_namespace).map(|it| format!(" in the namespace `{it}`"));
    format!(
        "the `{}.{}` named `{}`{}",
        config.kind(),
        config.group(),
        config.value.str_at(&["metadata", "name"]),
        namespace.unwrap_or_default()
    )
}

fn not_found<'a>(resource: &'a Object, configs: &Configs<'a>) -> Option<Diagnostic> {
    let wanted = configs.wanted(resource);
    let reference = resource.value.at(&["spec", "providerConfigRef"]);
    if reference.is_some_and(|it| it.is_unknown()) || symbol::occurs_in(wanted.name) {
        return None;
    }

    let own_namespace = resource
        .namespace()
        .filter(|_| wanted.is_namespaced && wanted.kind == "ProviderConfig")
        .map(|it| format!(" in its own namespace `{it}`"));
    let start = format!(
        "The {} `{}` reads the `{}.{}` named `{}`{}",
        resource.kind(),
        resource.value.str_at(&["metadata", "name"]),
        wanted.kind,
        configs.group(wanted.is_namespaced),
        wanted.name,
        own_namespace.unwrap_or_default()
    );
    let (place, label) =
        reference.map_or((resource.value.get("kind")?.span, "this has no `providerConfigRef`"), |it| (it.span, ""));
    let Some(config) = likely_config(resource, configs) else {
        let diagnostic = RULE
            .advice(format!("{start}, which is not in the inputs, so its requests were not checked."))
            .at(place, label);
        return Some(diagnostic.help("Add the output of `kubectl get providerconfigs -A -o yaml`."));
    };
    let message = format!(
        "{start}, but the inputs have only {}. There is no fallback, so it is never created.",
        describe(config, configs)
    );
    let diagnostic = RULE.risk(message).at(place, label).at(config.value.get("kind")?.span, "this one is not read");
    if is_usable(config, resource, configs) {
        with_reference(diagnostic, config, resource, configs)
    } else {
        with_conversion(diagnostic, config, resource, configs)
    }
}

/// Whether the resource could refer to the configuration: both are namespaced or neither, and in one namespace.
fn is_usable<'a>(config: &Object, resource: &'a Object, configs: &Configs<'a>) -> bool {
    let is_namespaced = configs.wanted(resource).is_namespaced;
    let is_near = config.kind() != "ProviderConfig" || !is_namespaced || config.namespace() == resource.namespace();
    configs.is_namespaced(config) == is_namespaced && is_near
}

/// The configuration that was likely meant: one of the wanted name, or else a usable one that no resource reads.
fn likely_config<'a>(resource: &'a Object, configs: &Configs<'a>) -> Option<&'a Object> {
    let wanted = configs.wanted(resource);
    let namesakes = || configs.all().filter(|config| config.name().is_some_and(|name| name == wanted.name));
    let has_reference = resource.value.at(&["spec", "providerConfigRef"]).is_some();
    let is_spare = |config: &'a Object| !has_reference && !configs.resources().any(|it| configs.is_read_by(config, it));
    namesakes()
        .find(|config| is_usable(config, resource, configs))
        .or_else(|| namesakes().next())
        .or_else(|| configs.all().find(|config| is_usable(config, resource, configs) && is_spare(config)))
}

/// Offers to turn the configuration into the kind that the resource asks for, unless another resource reads it.
fn with_conversion<'a>(
    diagnostic: Diagnostic,
    config: &'a Object,
    resource: &'a Object,
    configs: &Configs<'a>,
) -> Option<Diagnostic> {
    let wanted = configs.wanted(resource);
    let group = configs.group(wanted.is_namespaced);
    let diagnostic = diagnostic
        .at(config.value.get("apiVersion")?.span, "")
        .help(format!("Add a `{}` of `{group}` with the same credentials.", wanted.kind));
    if configs.resources().any(|it| configs.is_read_by(config, it)) {
        return Some(diagnostic);
    }
    Some(diagnostic.fix(format!("Make it a `{}` of `{group}`", wanted.kind), convert(config, resource, configs)))
}

/// Offers to name the configuration in the resource's `providerConfigRef`.
fn with_reference<'a>(
    diagnostic: Diagnostic,
    config: &Object,
    resource: &'a Object,
    configs: &Configs<'a>,
) -> Option<Diagnostic> {
    let wanted = configs.wanted(resource);
    let reference = resource.value.at(&["spec", "providerConfigRef"]);
    let mut entries = vec![("kind", text(config.kind())), ("name", text(config.name()?))];
    entries.retain(|(key, _)| wanted.is_namespaced || *key == "name");
    let change = match reference {
        Some(reference) => {
            Change::Insert { map: reference.clone(), path: vec!["kind".into()], value: text(config.kind()) }
        }
        None => Change::Insert {
            map: resource.value.clone(),
            path: vec!["spec".into(), "providerConfigRef".into()],
            value: map(entries),
        },
    };
    let diagnostic = diagnostic
        .help(format!("Name it in `spec.providerConfigRef`, or add the `{}` that is asked for.", wanted.kind));
    Some(diagnostic.fix(format!("Read {}", describe(config, configs)), vec![change]))
}

/// Reports a configuration that belongs to the other provider for AWS, which has no resource here.
fn of_other_provider<'a>(resource: &'a Object, configs: &Configs<'a>, target: &Target<'_>) -> Option<Diagnostic> {
    let foreign = configs.facts.foreign_group.as_ref()?;
    let wanted = configs.wanted(resource);
    let mut theirs =
        target.installation.inventory.objects.iter().filter(|object| object.group().ends_with(foreign.as_str()));
    if theirs.clone().any(|object| object.kind() != "ProviderConfig") {
        return None;
    }
    let config = theirs.find(|config| config.name().is_some_and(|name| name == wanted.name))?;
    let name = wanted.name;
    let group = configs.group(wanted.is_namespaced);
    let message = format!(
        "The {} `{}` reads the `{}.{group}` named `{name}`, but the one in the inputs is of `{foreign}`, which \
         belongs to the other AWS provider. So it is never created.",
        resource.kind(),
        resource.value.str_at(&["metadata", "name"]),
        wanted.kind
    );
    let diagnostic = RULE.risk(message).at(config.value.get("apiVersion")?.span, "");
    let diagnostic = diagnostic.at(resource.value.get("apiVersion")?.span, "the resource's provider");
    Some(diagnostic.help(format!("Write it for `{group}`, whose credential sources differ too.")))
}

/// Turns a configuration into the one that a resource asks for.
fn convert<'a>(config: &Object, resource: &'a Object, configs: &Configs<'a>) -> Vec<Change> {
    let wanted = configs.wanted(resource);
    let version = config.value.str_at(&["apiVersion"]).replace(config.group(), configs.group(wanted.is_namespaced));
    let namespace = resource.namespace().filter(|_| wanted.is_namespaced && wanted.kind == "ProviderConfig");
    let fields = [(&["apiVersion"][..], version.as_str()), (&["kind"], wanted.kind)];
    let fields =
        fields.into_iter().chain(namespace.map(|namespace| (&["metadata", "namespace"][..], namespace.as_str())));
    let differing = fields.filter(|(path, right)| config.value.str_at(path) != *right);
    differing.map(|(path, right)| Slot::new(&config.value, path).fill(text(right))).collect()
}

fn secret_elsewhere(config: &Object, configs: &Configs<'_>) -> Option<Diagnostic> {
    let own = config.namespace().filter(|_| configs.is_namespaced(config) && config.kind() == "ProviderConfig")?;
    let theirs = config.value.at(&["spec", "credentials", "secretRef", "namespace"])?;
    (equals(own, theirs.str()) == Truth::False).then(|| {
        let message = format!(
            "A namespaced ProviderConfig reads its Secret in its own namespace, `{own}`, and not in `{}`.",
            theirs.str()
        );
        let diagnostic = RULE.risk(message).at_value(theirs, "").at(own.span(), "its own namespace");
        diagnostic.help(format!("Put the Secret in `{own}`, or use a `ClusterProviderConfig`."))
    })
}
