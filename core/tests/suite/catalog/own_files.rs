use rolefit_core::types::{CheckCall, Input};
use rolefit_model::catalog::{BUILT_IN, controllers};

use crate::support::{alarms, call, run};

const OWN: &str = r#"schema: 1
id: log-shipper
name: Log shipper
releases: [1.0.0..2, 2.0.0]
detect: { images: [acme/log-shipper] }
values:
  bucket: { title: bucket, from: env:BUCKET }
features:
  tagging: { title: object tags, releases: ">=2.0.0", on: arg:tag-objects }
requests:
  - resource: arn:{partition}:s3:::{bucket}/<2026/08/app.log>
    denied: Logs are lost.
    evidence: https://example.com/log-shipper
    requests:
      - { action: s3:PutObject }
      - { action: s3:PutObjectTagging, feature: tagging }
"#;

#[test]
fn a_controller_of_ones_own_is_detected_and_checked() {
    let deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: shipper }\nspec:\n  template:\n    spec:\n      \
        containers:\n        - image: ghcr.io/acme/log-shipper:2.0.0\n          args: [--tag-objects]\n          \
        env: [{ name: BUCKET, value: logs }]\n";
    let policy = r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::logs/*" } }"#;
    let check = |deployment: &str| {
        let files = [("deployment.yaml", deployment), ("policy.json", policy)];
        alarms(&run(&CheckCall { catalogs: vec![Input::new("own.yaml", OWN)], ..call("", &files) }))
    };
    insta::assert_snapshot!(check(deployment));
    assert_eq!(check(&deployment.replace("2.0.0", "1.0.2")), "");
}

#[test]
fn a_file_with_a_built_in_id_replaces_it() {
    let known = controllers(&[Input::new("own.yaml", OWN.replace("id: log-shipper", "id: velero"))]).unwrap();
    assert_eq!(known.len(), controllers(&[]).unwrap().len());
    assert_eq!(known.iter().find(|info| info.id == "velero").unwrap().releases, ["1.0.0", "1.0.1", "1.0.2", "2.0.0"]);
}

#[test]
fn a_fault_is_reported_at_its_line() {
    let faults = [
        ("schema: 1", "schema: 2"),
        ("schema: 1\n", ""),
        ("id: log-shipper", "id: Log Shipper"),
        ("1.0.0..2, 2.0.0", "2.0.0, 1.0.0"),
        ("1.0.0..2", "1.0.0..999999"),
        ("detect: { images", "detect: { image"),
        ("detect: {", "detect: { chartVersions: { 1.0.0..2: 0.1.0..1 },"),
        ("env:BUCKET", "environment:BUCKET"),
        ("arg:tag-objects", "\"arg:tags[key=a\""),
        (">=2.0.0", "newer"),
        ("{bucket}", "{buckets}"),
        ("{bucket}", "{bucket"),
        ("    denied: Logs are lost.\n", ""),
        ("s3:PutObject }", "s3:Put* }"),
        ("feature: tagging", "feature: tags"),
        ("feature: tagging", "tags: object"),
        ("feature: tagging", "severity: fatal"),
        ("s3:PutObject }", "s3:PutObject"),
        ("values:\n", "credentials: { clients: { at: Store:spec, sources: { key: a } } }\nvalues:\n"),
        ("values:\n", "credentials: { clients: { role: arn } }\nvalues:\n"),
        ("title: bucket,", "many: often,"),
        ("{ action: s3:PutObject }", "{ action: s3:PutObject, context: { s3:prefix: [a, \"{b}\"] } }"),
    ];
    let error =
        |(old, new): (&str, &str)| controllers(&[Input::new("own.yaml", OWN.replace(old, new))]).err().unwrap().0;
    insta::assert_snapshot!(faults.map(error).join("\n"));
}

#[test]
fn no_cut_of_a_file_panics() {
    let outcomes =
        (0..OWN.len()).map(|end| rolefit_model::catalog::Catalog::new(&[Input::new("own.yaml", &OWN[..end])]).is_ok());
    assert!(outcomes.filter(|is_ok| !is_ok).count() > OWN.len() / 2);
}

const ISSUER: &str = "apiVersion: cert-manager.io/v1\nkind: Issuer\nmetadata: { name: dns, namespace: shop }\n\
    spec: { acme: { solvers: [{ dns01: { route53: { region: eu-west-1 } } }] } }\n";

fn alarms_with(controller: &str, catalog: &str) -> String {
    let catalogs = Vec::from_iter((!catalog.is_empty()).then(|| Input::new("own.yaml", catalog)));
    alarms(&run(&CheckCall { catalogs, ..call(controller, &[("issuer.yaml", ISSUER)]) }))
}

#[test]
fn a_copy_under_another_id_follows_credentials_as_the_built_in_file_does() {
    let (_, text) = BUILT_IN.iter().find(|file| file.0 == "cert-manager").unwrap();
    let built_in = alarms_with("cert-manager@1.18.0", "");
    assert!(built_in.contains("[ambient-credentials]"), "{built_in}");
    assert_eq!(alarms_with("mine@1.18.0", &text.replace("id: cert-manager", "id: mine")), built_in);
}

/// The first release kept a built-in controller's credentials apart, so users' copies have no such section.
#[test]
fn a_file_with_a_built_in_id_keeps_the_credentials_that_it_leaves_out() {
    let copy = "schema: 1\nid: cert-manager\nreleases: 1.18.0\n---\n\
        assumes: { role: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53.role }\n";
    assert_eq!(alarms_with("cert-manager@1.18.0", copy).matches("[ambient-credentials]").count(), 1);
    assert!(
        !alarms_with("cert-manager@1.18.0", &format!("{copy}credentials: {{}}\n")).contains("[ambient-credentials]")
    );
}

#[test]
fn one_file_may_describe_several_controllers() {
    let two = format!("{OWN}---\n{}", OWN.replace("id: log-shipper", "id: other"));
    let known = controllers(&[Input::new("all.yaml", two)]).unwrap();
    assert_eq!(known.iter().rev().take(2).map(|info| &*info.id).collect::<Vec<_>>(), ["other", "log-shipper"]);
    let twice = controllers(&[Input::new("all.yaml", format!("{OWN}---\n{OWN}"))]);
    assert_eq!(twice.err().unwrap().0, "all.yaml: the id `log-shipper` is described twice");
}
