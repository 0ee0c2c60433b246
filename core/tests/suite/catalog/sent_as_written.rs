//! Names that reach a request, defaults that a chart changes, and requests that are sent apart.

use rolefit_core::types::Severity;

use super::scoped_policies::{alarm, grant, object, secret, store};

const ERROR: Option<Severity> = Some(Severity::Error);
const CHANGE: &str = "route53:ChangeResourceRecordSets";

fn changes_if(key: &str, values: &str) -> String {
    format!(r#"{}, "Condition": {{ "ForAllValues:StringLike": {{ "{CHANGE}{key}": {values} }} }}"#, grant(CHANGE, "*"))
}

#[test]
fn a_challenge_has_a_name_of_its_own_unless_a_cname_is_followed() {
    let issuer = |more: &str| {
        let spec =
            format!("spec: {{ acme: {{ solvers: [{{ dns01: {{ {more} route53: {{ region: eu-west-1 }} }} }}] }} }}");
        object("cert-manager.io/v1", "ClusterIssuer", "public", &spec)
    };
    let with = |name: &str, more: &str| {
        let statement = changes_if("NormalizedRecordNames", &format!(r#"["{name}"]"#));
        alarm("cert-manager@1.18.0", CHANGE, &[&statement], &[("issuer.yaml", &issuer(more))])
    };
    assert_eq!(with("www.example.org", ""), ERROR);
    assert_eq!(with("_acme-challenge.*.example.org", ""), None);
    assert_eq!(with("acme.example.org", "cnameStrategy: Follow,"), None);
}

#[test]
fn a_challenge_is_written_and_removed_by_two_requests() {
    let [upsert, delete] = [r#"["UPSERT"]"#, r#"["DELETE"]"#].map(|actions| changes_if("Actions", actions));
    assert_eq!(alarm("cert-manager@1.18.0", CHANGE, &[&upsert, &delete], &[]), None);
    assert_eq!(alarm("cert-manager@1.18.0", CHANGE, &[&upsert], &[]), ERROR);
}

#[test]
fn external_dns_sends_only_the_changes_of_its_policy() {
    let with = |actions: &str, values: &str| {
        alarm("external-dns@0.18.0", CHANGE, &[&changes_if("Actions", actions)], &[("values.yaml", values)])
    };
    assert_eq!(with(r#"["CREATE", "UPSERT"]"#, "txtOwnerId: a"), None);
    assert_eq!(with(r#"["CREATE", "UPSERT"]"#, "txtOwnerId: a\npolicy: sync"), Some(Severity::Warning));
    assert_eq!(with(r#"["CREATE"]"#, "txtOwnerId: a"), ERROR);
    assert_eq!(with(r#"["CREATE"]"#, "txtOwnerId: a\npolicy: create-only"), None);
}

#[test]
fn a_search_reads_what_is_under_its_path() {
    let search = secret("dataFrom: [{ find: { path: team/, name: { regexp: '.*' } } }]");
    let with = |service: &str, action: &str, statement: String| {
        let objects = store("main", service) + &search;
        alarm("external-secrets@1.0.0", action, &[&statement], &[("secret.yaml", &objects)])
    };
    let read = "secretsmanager:GetSecretValue";
    let under = |path: &str| grant(read, &format!("arn:aws:secretsmanager:*:*:secret:{path}*"));
    assert_eq!(with("SecretsManager", read, under("team/")), None);
    assert_eq!(with("SecretsManager", read, under("other/")), ERROR);
    assert_eq!(with("ParameterStore", "ssm:GetParameter", grant("ssm:GetParametersByPath", "*")), None);
    assert_eq!(with("ParameterStore", "ssm:GetParameter", grant("ssm:DescribeParameters", "*")), ERROR);
}

#[test]
fn a_pushed_secret_gets_its_store_s_prefix() {
    let push = "spec: { data: [{ match: { remoteRef: { remoteKey: api } } }] }";
    let objects = store("main", "SecretsManager, prefix: team/")
        + &object("external-secrets.io/v1alpha1", "PushSecret", "api", push);
    let with = |name: &str| {
        let statement = grant("secretsmanager:*", &format!("arn:aws:secretsmanager:*:*:secret:{name}"));
        alarm("external-secrets@1.0.0", "secretsmanager:CreateSecret", &[&statement], &[("push.yaml", &objects)])
    };
    assert_eq!([with("team/api-*"), with("api-*")], [None, ERROR]);
}

#[test]
fn a_service_s_balancer_has_its_own_name_and_group() {
    let service = |annotations: &str| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{ annotations: {{ {annotations} }} }}\nspec: {{ type: LoadBalancer }}"
        )
    };
    let with = |action: &str, statement: String, annotations: &str| {
        let values = "clusterName: prod\nenableShield: false\nenableBackendSecurityGroup: false";
        let files = [("service.yaml", &*service(annotations)), ("values.yaml", values)];
        alarm("aws-load-balancer-controller@2.14.0", action, &[&statement], &files)
    };
    let create = "elasticloadbalancing:CreateLoadBalancer";
    let generated = || grant(create, "arn:aws:elasticloadbalancing:*:*:loadbalancer/*/k8s-*");
    assert_eq!(with(create, generated(), ""), None);
    assert_eq!(with(create, generated(), "service.beta.kubernetes.io/aws-load-balancer-name: front"), ERROR);
    let own_group = "service.beta.kubernetes.io/aws-load-balancer-security-groups: sg-1";
    assert_eq!(with("ec2:CreateSecurityGroup", generated(), ""), ERROR);
    assert_eq!(with("ec2:CreateSecurityGroup", generated(), own_group), None);
}

#[test]
fn the_chart_s_default_class_lets_volumes_grow() {
    let with = |enabled: bool| {
        let values = format!("defaultStorageClass: {{ enabled: {enabled} }}");
        alarm(
            "aws-ebs-csi-driver@1.50.0",
            "ec2:ModifyVolume",
            &[&grant("ec2:Describe*", "*")],
            &[("values.yaml", &values)],
        )
    };
    assert_eq!([with(true), with(false)], [ERROR, None]);
}

#[test]
fn mountpoint_writes_only_to_a_volume_that_may() {
    let with = |more: &str| {
        let spec =
            format!("spec: {{ {more} csi: {{ driver: s3.csi.aws.com, volumeAttributes: {{ bucketName: b }} }} }}");
        let volume = object("v1", "PersistentVolume", "data", &spec);
        let files = Vec::from_iter((!more.is_empty()).then_some(("volume.yaml", volume.as_str())));
        alarm("mountpoint-s3-csi-driver@2.0.0", "s3:PutObject", &[&grant("s3:GetObject", "*")], &files)
    };
    let modes = ["", "accessModes: [ReadOnlyMany],", "mountOptions: [read-only],", "accessModes: [ReadWriteMany],"];
    assert_eq!(modes.map(with), [None, None, None, ERROR]);
}
