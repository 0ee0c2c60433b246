use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::{Installation, Release};

pub static RULE: Rule = Rule {
    name: "release-not-known",
    summary: "Finds a release that the catalog does not list.",
    why: "A newer release may send requests that rolefit has not heard of, so a clean result says less.",
    bad: r#"apiVersion: apps/v1
kind: Deployment
metadata: { name: external-dns }
spec: { template: { spec: { containers: [{ name: dns, image: external-dns/external-dns:v9.0.0 }] } } }"#,
    good: r#"apiVersion: apps/v1
kind: Deployment
metadata: { name: external-dns }
spec: { template: { spec: { containers: [{ name: dns, image: external-dns/external-dns:v0.16.1 }] } } }"#,
    controller: "",
    limits: "It is checked as the last known release before it, and counts as partial. One older than the catalog is \
             not checked.",
};

pub fn check(installation: &Installation<'_>, release: Release) -> Option<Diagnostic> {
    let name = &installation.controller.name;
    let first = installation.controller.releases.first()?;
    let diagnostic = match release {
        Release::Known(_) => return None,
        Release::Newer { stated, checked } => RULE
            .advice(format!("{name} {stated} is not in the catalog, so it is checked as {checked}."))
            .help("Read its release notes for new permissions, and update rolefit or bring a newer catalog file."),
        Release::Older(stated) => RULE
            .advice(format!(
                "{name} {stated} is older than the catalog, which starts at {first}, so it is not checked."
            ))
            .help("To check the set-up for the release that you are moving to, name that release."),
    };
    Some(diagnostic.at(installation.release_values.first().map(|value| value.span), ""))
}
