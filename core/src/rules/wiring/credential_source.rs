use rolefit_model::catalog::{ProviderSource, Range, Version};
use rolefit_model::{Change, Object};
use rolefit_syntax::{Entry, Value};

use super::removal;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::Target;
use crate::resolve::credentials::provider_config::Configs;
use crate::resolve::credentials::service_account::{self, ROLE_ANNOTATION, ServiceAccount, TOKEN_FILE};
use crate::resolve::credentials::{data, package};
use crate::resolve::tree::search;
use crate::rules::wording::either;

pub static RULE: Rule = Rule {
    name: "credential-source",
    summary: "Finds a Crossplane ProviderConfig whose source of credentials cannot work in this release of the \
              provider.",
    why: "Up to 1.2.1, `source: IRSA` took whatever the SDK found, kube2iam and the node's role included. From 1.3.0 \
          it demands a token file, and only 1.12.0 brought `source: PodIdentity` to take its place.",
    bad: "apiVersion: pkg.crossplane.io/v1alpha1
kind: ControllerConfig
metadata: { name: kube2iam }
spec:
  metadata:
    annotations: { iam.amazonaws.com/role: crossplane }
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: default }
spec:
  credentials: { source: IRSA }
",
    good: "apiVersion: pkg.crossplane.io/v1alpha1
kind: ControllerConfig
metadata: { name: kube2iam }
spec:
  metadata:
    annotations: { iam.amazonaws.com/role: crossplane }
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: default }
spec:
  credentials: { source: PodIdentity }
",
    controller: "crossplane-provider-aws@1.12.0",
    limits: "Where the provider's runtime configuration is not in the inputs, a missing token is at most a warning.",
};

const NO_TOKEN: &str = "token file name cannot be empty";

struct Provider<'p> {
    target: &'p Target<'p>,
    configs: Configs<'p>,
    service_accounts: Vec<ServiceAccount>,
}

pub fn check(target: &Target<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let Some(configs) = Configs::of(target.installation) else { return };
    let provider =
        Provider { target, configs, service_accounts: service_account::of_installation(target.installation) };
    // One fix for all the configurations, because they may share a change to the package.
    let (mut tokenless, mut too_new) = (Vec::new(), Vec::new());
    for config in provider.configs.all() {
        diagnostics.extend(provider.broken_chain(config));
        let Some((source, facts)) =
            provider.configs.source(config).filter(|(source, _)| source.str().starts_with(char::is_alphabetic))
        else {
            continue;
        };
        let Some(facts) = facts else {
            diagnostics.push(provider.unknown_source(source));
            continue;
        };
        if !target.is_in(&facts.releases) {
            too_new.push(source);
        } else if let Some(diagnostic) = provider.incomplete(config, source, facts) {
            diagnostics.push(diagnostic);
        } else if let Some(setting) =
            config.value.at(&["spec", "credentials", "webIdentity"]).and_then(|it| it.entry("tokenConfig"))
        {
            diagnostics.extend(provider.unknown_setting(setting).or_else(|| provider.half_set_variables(source)));
        } else if target.is_in(&facts.needs_token)
            || (source.str() == provider.configs.facts.token_source && provider.logs_no_token())
        {
            tokenless.push(source);
        }
    }
    diagnostics.extend(provider.no_token(&tokenless));
    diagnostics.extend(provider.too_new(&too_new));
}

impl Provider<'_> {
    /// The first release of a range, for a message.
    fn since(&self, range: Option<&Range>) -> String {
        range
            .and_then(|range| self.target.installation.controller.first_in(range))
            .map(|it| it.to_string())
            .unwrap_or_default()
    }

    fn ambient_releases(&self) -> Option<&Range> {
        Some(&self.configs.facts.sources.get(&self.configs.facts.ambient_source)?.releases)
    }

    /// The releases in which the source for a token file takes nothing else.
    fn token_releases(&self) -> Option<&Range> {
        Some(&self.configs.facts.sources.get(&self.configs.facts.token_source)?.needs_token)
    }

    fn has_ambient_source(&self) -> bool {
        self.ambient_releases().is_some_and(|releases| self.target.is_in(releases))
    }

    /// Only the releases that demand a token file log this, whichever release the manifests show.
    fn logs_no_token(&self) -> bool {
        self.target.installation.inventory.logs.iter().any(|log| log.contains(NO_TOKEN))
    }

    /// The source that gives the pod's own credentials in this release.
    fn source_for_pod(&self) -> &str {
        let facts = &self.configs.facts;
        if self.has_token() || !self.has_ambient_source() { &facts.token_source } else { &facts.ambient_source }
    }

    fn has_token(&self) -> bool {
        self.service_accounts
            .iter()
            .any(|service_account| service_account.has_token(self.target.installation.inventory))
    }

    /// Raises each package to the first release that has the ambient source.
    fn upgrade(&self) -> Vec<Change> {
        self.upgrade_to(&self.since(self.ambient_releases()))
    }

    fn upgrade_to(&self, release: &str) -> Vec<Change> {
        let raise = |value: &Value| {
            let (address, tag) = value.str().rsplit_once(':').filter(|(_, tag)| Version::parse(tag).is_some())?;
            let prefix = if tag.starts_with('v') { "v" } else { "" };
            Some(Change::replace(value, format!("{address}:{prefix}{release}")))
        };
        self.target.installation.release_values.iter().filter_map(raise).collect()
    }

    fn located(&self, diagnostic: Diagnostic, sources: &[&Value]) -> Diagnostic {
        let diagnostic = sources.iter().fold(diagnostic, |diagnostic, source| diagnostic.at_value(source, ""));
        diagnostic.at(self.target.installation.place(), format!("release {}", self.target.release()))
    }

    /// Reports sources that need a web identity token file, where the pod has none.
    fn no_token(&self, sources: &[&Value]) -> Option<Diagnostic> {
        let source = sources.first()?.str();
        let inventory = self.target.installation.inventory;
        let is_shown = |it: &ServiceAccount| {
            it.annotations.is_some() || it.pod_role.is_some() || it.association(inventory).is_some()
        };
        let is_unconfigured = |it: &ServiceAccount| it.origin.is_some() && package::configs(inventory).next().is_none();
        let service_account = self
            .service_accounts
            .iter()
            .find(|it| !it.has_token(inventory) && (is_shown(it) || is_unconfigured(it)))?;
        let (instead, place) = match (service_account.association(inventory), &service_account.pod_role) {
            (Some(association), _) => ("gets its credentials from EKS Pod Identity".into(), association.role_arn.span),
            (None, Some(role)) => ("gets its credentials from kube2iam or kiam".into(), role.span),
            (None, None) => (
                format!("has no `{ROLE_ANNOTATION}` on its service account, as far as the inputs show"),
                service_account.name.span,
            ),
        };
        let diagnostic = RULE.failure_if(is_shown(service_account), self.no_token_message(source, &instead)?);
        let diagnostic = self.located(diagnostic, sources).at(place, "the pod's credentials");
        // An annotation that is only in the wrong place has a fix of its own.
        let is_irsa_meant = place == service_account.name.span
            && package::configs(inventory).any(|it| !search(&it.value, &|key| key == ROLE_ANNOTATION).is_empty());
        let diagnostic = self.with_other_source(diagnostic, sources)?;
        Some(if is_irsa_meant { Diagnostic { fix: None, ..diagnostic } } else { diagnostic })
    }

    /// `instead` is a predicate on where the pod gets its credentials.
    fn no_token_message(&self, source: &str, instead: &str) -> Option<String> {
        let release = self.target.release();
        let strict = self.token_releases()?;
        let needs = format!("`source: {source}` needs a web identity token file");
        if source != self.configs.facts.token_source {
            return Some(format!(
                "{needs}, which the pod of release {release} lacks: it {instead}. Every resource fails."
            ));
        }
        let needs = format!("{needs} from {}", self.since(Some(strict)));
        let effect = format!("Every resource fails with `{NO_TOKEN}`.");
        Some(if self.target.is_in(strict) {
            format!("{needs}, which the pod of release {release} lacks: it {instead}. {effect}")
        } else {
            format!(
                "{needs}, which the pod lacks: it {instead}. {effect} The log shows that such a release runs, though \
                 the inputs have {release}."
            )
        })
    }

    /// Adds the help and the fix for a pod without a token file.
    fn with_other_source(&self, diagnostic: Diagnostic, sources: &[&Value]) -> Option<Diagnostic> {
        let facts = &self.configs.facts;
        let use_irsa = format!("annotate the provider's service account with `{ROLE_ANNOTATION}`");
        if sources.iter().any(|source| source.str() != facts.token_source) {
            return Some(diagnostic.help(format!("Set `webIdentity.tokenConfig`, or {use_irsa}.")));
        }
        let ambient = facts.ambient_source.as_str();
        let since = self.since(self.ambient_releases());
        let replaced = sources.iter().map(|source| Change::replace(source, ambient));
        if self.has_ambient_source() {
            let help = format!(
                "Use `source: {ambient}` (from {since}), which takes whatever the SDK finds, kube2iam and the node's \
                 role included. Or {use_irsa}."
            );
            return Some(diagnostic.help(help).fix(format!("Use `source: {ambient}`"), replaced.collect()));
        }
        let strict = self.since(self.token_releases());
        let last_lenient = self.target.installation.controller.last_before(self.token_releases()?);
        let go_back = last_lenient.map(|last| format!(" go back to {last},")).unwrap_or_default();
        let title = format!("Upgrade to {since} and use `source: {ambient}`");
        let diagnostic = diagnostic.help(format!(
            "No source works that way from {strict} until {since}. {title},{go_back} use a `Secret`, or {use_irsa}."
        ));
        let upgrade = self.upgrade();
        Some(if upgrade.is_empty() { diagnostic } else { diagnostic.fix(title, replaced.chain(upgrade).collect()) })
    }

    fn too_new(&self, sources: &[&Value]) -> Option<Diagnostic> {
        let source = sources.first()?.str();
        let releases =
            self.configs.facts.sources.get(source)?.releases.describe(&self.target.installation.controller.releases);
        let message = format!(
            "The provider has `source: {source}` in {releases}, and {} refuses the ProviderConfig.",
            self.target.release()
        );
        let diagnostic = self.located(RULE.failure(message), sources);
        let older = self.configs.facts.token_source.as_str();
        let since = self.since(self.ambient_releases());
        if source != self.configs.facts.ambient_source.as_str() {
            return Some(diagnostic.help("Upgrade the provider."));
        }
        let needs_token = self.target.is_in(self.token_releases()?);
        Some(if self.has_token() || !needs_token {
            let changes = sources.iter().map(|source| Change::replace(source, older)).collect();
            diagnostic
                .help(format!(
                    "Use `source: {older}`, which works for this pod in this release, or upgrade to {since}."
                ))
                .fix(format!("Use `source: {older}`"), changes)
        } else {
            diagnostic
                .help(format!("Upgrade to {since}: `source: {older}` needs a token file, which this pod lacks."))
                .fix(format!("Upgrade to {since}"), self.upgrade())
        })
    }

    fn unknown_source(&self, source: &Value) -> Diagnostic {
        let known = self.configs.facts.sources.keys().map(String::as_str);
        let respelt = known.clone().find(|it| it.eq_ignore_ascii_case(source.str()));
        let right = respelt.unwrap_or_else(|| self.source_for_pod());
        let whose = self.configs.facts.foreign_sources.get(source.str()).map(|it| format!(" {it}")).unwrap_or_default();
        let message =
            format!("This provider has no `source: {}`, and refuses the ProviderConfig.{whose}", source.str());
        let diagnostic = RULE
            .failure(message)
            .at_value(source, "")
            .help(format!("Use `{right}`. The provider takes {}.", either(known.take(4))));
        diagnostic.fix(format!("Use `source: {right}`"), vec![Change::replace(source, right)])
    }

    fn incomplete(&self, config: &Object, source: &Value, facts: &ProviderSource) -> Option<Diagnostic> {
        if let Some(reason) = &facts.gives_none {
            let right = self.source_for_pod();
            let diagnostic =
                RULE.risk(format!("`source: {}` gives no credentials. {reason}", source.str())).at_value(source, "");
            return Some(
                diagnostic
                    .help(format!("For the pod's own credentials, use `{right}`."))
                    .fix(format!("Use `source: {right}`"), vec![Change::replace(source, right)]),
            );
        }
        let needs = facts.needs.as_ref()?;
        let credentials = config.value.at(&["spec", "credentials"])?;
        let Some(setting) = data::dotted(credentials, needs) else {
            let diagnostic =
                RULE.failure(format!("`source: {}` needs `{needs}` beside it, so every resource fails.", source.str()));
            return Some(diagnostic.at_value(source, "").help(format!("Set `spec.credentials.{needs}`.")));
        };
        let is_it = |object: &&Object| {
            object.kind() == "Secret" && object.name().is_some_and(|name| name == setting.str_at(&["name"]))
        };
        let secret = self.target.installation.inventory.objects.iter().find(is_it)?;
        let profiles = secret.value.at(&["stringData", setting.str_at(&["key"])])?;
        let is_ini = profiles.str().to_ascii_lowercase().contains("aws_access_key_id");
        (is_ini && !profiles.str().contains("[default]")).then(|| {
            let diagnostic = RULE.failure(
                "The provider reads the profile `[default]` from its Secret, and this text has none, so every \
                 resource fails.",
            );
            diagnostic
                .at(profiles.span, "")
                .at(setting.span, "it is read here")
                .help("Put the keys under a line `[default]`.")
        })
    }

    fn unknown_setting(&self, setting: &Entry) -> Option<Diagnostic> {
        let since = self.since(Some(&self.configs.facts.token_config));
        (!self.target.is_in(&self.configs.facts.token_config)).then(|| {
            let message = format!(
                "The provider has `{}` from {since}, and {} does not read it.",
                setting.key,
                self.target.release()
            );
            let diagnostic = self.located(RULE.failure(message).at(setting.span(), ""), &[]);
            diagnostic.help(format!("Upgrade to {since}.")).fix(format!("Upgrade to {since}"), self.upgrade_to(&since))
        })
    }

    fn half_set_variables(&self, source: &Value) -> Option<Diagnostic> {
        let is_half_set = |it: &&ServiceAccount| it.role.is_none() && it.environment.get("AWS_ROLE_ARN").is_none();
        let file = self
            .service_accounts
            .iter()
            .filter(is_half_set)
            .find_map(|service_account| service_account.environment.get(TOKEN_FILE))?;
        let diagnostic = RULE.failure(format!(
            "With `tokenConfig`, the provider refuses a pod that has `{TOKEN_FILE}` without `AWS_ROLE_ARN`."
        ));
        let diagnostic = diagnostic.at(file.span, "").at(source.span, "").help("Remove the variable, or set both.");
        Some(
            diagnostic.fix(
                "Remove the variable",
                removal::of(file, self.target.installation.inventory).into_iter().collect(),
            ),
        )
    }

    fn broken_chain(&self, config: &Object) -> Option<Diagnostic> {
        let [_, second, ..] = config.value.items_at(&["spec", "assumeRoleChain"]) else { return None };
        let broken = &self.configs.facts.broken_chains;
        let releases = &self.target.installation.controller.releases;
        self.target.is_in(broken).then(|| {
            let message = format!(
                "An `assumeRoleChain` of more than one role is reported to fail in {}.",
                broken.describe(releases)
            );
            let fixed = releases
                .iter()
                .find(|it| **it > self.target.release() && !broken.contains(**it))
                .map(|it| it.to_string())
                .unwrap_or_default();
            self.located(RULE.risk(message), &[second])
                .help(format!("Upgrade to {fixed}."))
                .fix(format!("Upgrade to {fixed}"), self.upgrade_to(&fixed))
        })
    }
}
