//! Each workload's example has one fault, and the statement that its comment holds fixes it.

use rolefit_core::types::{Origin, Report, Severity};
use rolefit_model::catalog::Catalog;

use super::scoped_policies::{alarm, grant, object};
use crate::demo::policy;
use crate::support::{self, alarms, check};

const LEFT_OUT: &str = "# - { Effect";

pub(super) fn example(id: &str) -> String {
    std::fs::read_to_string(format!("{}/catalog/examples/{id}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn fixed(id: &str) -> String {
    example(id).replace(LEFT_OUT, &LEFT_OUT[2..])
}

pub(super) fn run(text: &str) -> Report {
    check("", &[("example.yaml", text)])
}

#[test]
fn each_example_is_detected_and_fails_for_its_one_reason() {
    let mut faults = String::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/catalog/examples")).unwrap() {
        let id = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        let (broken, sound) = (run(&example(&id)), run(&fixed(&id)));
        if !broken.targets.iter().any(|target| target.controller == id) || alarms(&broken).is_empty() {
            faults += &format!("{id} is not found, or has no fault\n");
        }
        if !alarms(&sound).is_empty() {
            faults += &format!("{id}, fixed:\n{}", alarms(&sound));
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_workload_that_is_not_set_to_use_aws_is_no_target() {
    let rows = [
        ("loki", "type: s3", "type: gcs"),
        ("loki", "type: s3", "s3: { endpoint: 'http://minio:9000' }"),
        ("thanos-compactor", "compactor: { enabled: true }", "compactor: { enabled: false }"),
        ("thanos-compactor", "bucket: blocks,", "bucket: blocks, access_key: a,"),
        ("thanos-sidecar", "[sidecar,", "[query,"),
        ("fluent-bit", "cloudwatch_logs", "stdout"),
        ("keda", "type: aws-sqs-queue", "type: cron"),
        ("flux-source-controller", "provider: aws", "provider: generic"),
        ("prometheus", "aps-workspaces.eu-west-1.amazonaws.com", "mimir.example.com"),
    ];
    for (id, from, to) in rows {
        let report = run(&example(id).replace(from, to));
        assert!(report.targets.iter().all(|target| target.controller != id), "{id} with {to}");
        assert_eq!(alarms(&report), "", "{id} with {to}");
    }
}

#[test]
fn a_name_that_is_filled_in_later_is_not_taken_as_written() {
    for name in ["\"${BUCKET}\"", "\"{{ .Values.bucket }}\"", "$(BUCKET)"] {
        assert_eq!(alarms(&run(&fixed("tempo").replace("bucket: traces", &format!("bucket: {name}")))), "", "{name}");
    }
    assert!(alarms(&run(&fixed("tempo").replace("bucket: traces", "bucket: spans"))).contains("spans"));
}

#[test]
fn a_setting_that_keeps_the_role_from_being_used_is_an_error_with_a_fix() {
    let rows = [
        ("keda", "      authenticationRef: { name: aws }\n", "identityOwner"),
        ("cloudnative-pg", ", s3Credentials: { inheritFromIAMRole: true }", "inheritFromIAMRole"),
        ("secrets-store-csi-provider-aws", "    usePodIdentity: \"true\"\n", "usePodIdentity"),
    ];
    for (id, setting, key) in rows {
        let report = run(&fixed(id).replace(setting, ""));
        let finding = report.findings.iter().find(|it| it.rule == "workload-setting").expect(id);
        assert!(finding.severity == Severity::Error && finding.message.contains(key) && finding.fix.is_some(), "{id}");
    }
}

#[test]
fn each_pod_needs_only_the_classes_that_it_mounts() {
    let text = fixed("secrets-store-csi-provider-aws");
    let class =
        text.split("---\n").next().unwrap().replace("name: settings", "name: keys").replace("/shop/theme", "/bank/pin");
    assert_eq!(alarms(&run(&format!("{class}---\n{text}"))), "");
    let mounted = format!("{class}---\n{}", text.replace("secretProviderClass: settings", "secretProviderClass: keys"));
    assert!(alarms(&run(&mounted)).contains("bank/pin"));
}

#[test]
fn an_object_s_namespace_may_map_it_to_another_role() {
    let selector = |namespace: &str| {
        let spec = format!(
            "spec: {{ arn: 'arn:aws:iam::444455556666:role/team', namespaceSelector: {{ names: [{namespace}] }} }}"
        );
        let report = run(&(fixed("ack-sqs") + &object("services.k8s.aws/v1alpha1", "IAMRoleSelector", "team", &spec)));
        report.targets.iter().any(|target| target.role.as_ref().is_some_and(|role| role.ends_with("team")))
    };
    assert_eq!([selector("shop"), selector("bank")], [true, false]);
}

#[test]
fn a_derived_call_waits_for_the_setting_that_causes_it() {
    let with = |spec: &str| {
        let role = object("iam.services.k8s.aws/v1alpha1", "Role", "app", &format!("spec: {{ name: app, {spec} }}"));
        alarm("ack-iam@1.8.1", "iam:PutRolePolicy", &[&grant("iam:*Role", "*")], &[("role.yaml", &role)])
    };
    assert_eq!([with("inlinePolicies: { a: b }"), with("")], [Some(Severity::Warning), None]);
}

#[test]
fn every_managed_kind_has_a_call_that_it_cannot_do_without() {
    let catalog = Catalog::new(&[]).unwrap();
    let kinds = |id: &str| catalog.get(id).unwrap().facts().features.iter().filter(|it| it.is_kind).count();
    assert!(kinds("crossplane-provider-aws") >= 100);
    for controller in catalog.all().iter().filter(|controller| !controller.facts().manages.is_empty()) {
        let facts = controller.facts();
        for kind in facts.features.iter().filter(|feature| feature.is_kind) {
            let mut own = facts.needs.iter().filter(|need| need.gate.features.contains(&(kind.id.clone(), true)));
            assert!(
                own.any(|need| need.only_if.is_none() && need.severity == Severity::Error),
                "{} {}",
                controller.id,
                kind.id
            );
        }
    }
}

#[test]
fn saying_where_the_cluster_is_turns_on_no_feature() {
    let place = [("partition", "aws"), ("account", "111122223333"), ("region", "eu-west-1"), ("clusterName", "demo")];
    for controller in Catalog::new(&[]).unwrap().all() {
        let mut call = support::call(&controller.id, &[("policy.json", &policy(&[&grant("*", "*")]))]);
        call.values = place.map(|(id, value)| (id.into(), value.into())).into();
        let report = support::run(&call);
        let mut features = report.targets.iter().flat_map(|target| target.features.values());
        assert!(features.all(|feature| feature.origin != Origin::Caller), "{}", controller.id);
    }
}
