//! Generated policies, read back by `check`.

use rolefit_core::generate;
use rolefit_core::types::{CheckCall, GenerateCall, Input, PolicyFormat};
use rolefit_model::catalog::{Catalog, Controller, Version};

use crate::support::{alarms, run};

const FORMATS: [PolicyFormat; 3] = [PolicyFormat::Json, PolicyFormat::Terraform, PolicyFormat::Cloudformation];

fn request(controller: &str, values: &[(&str, &str)]) -> GenerateCall {
    let values = values.iter().map(|(id, value)| ((*id).into(), (*value).into())).collect();
    GenerateCall { controller: controller.into(), values, ..GenerateCall::default() }
}

/// The errors and warnings that `check` reports for the generated files.
fn faults(call: &GenerateCall) -> String {
    let inputs: Vec<_> = generate(call).unwrap().into_iter().map(|file| Input::new(file.name, file.text)).collect();
    if inputs.is_empty() {
        return String::new();
    }
    let (controller, values, features) = (Some(call.controller.clone()), call.values.clone(), call.features.clone());
    let found = alarms(&run(&CheckCall { inputs, controller, values, features, ..CheckCall::default() }));
    if found.is_empty() { found } else { format!("{} {:?} {:?}\n{found}", call.controller, call.format, call.features) }
}

/// The first of each run of releases for which the catalog says the same.
fn distinct_releases(controller: &Controller) -> Vec<Version> {
    let ranges = controller.facts().ranges();
    let mut releases = controller.releases.clone();
    releases.dedup_by(|newer, older| ranges.iter().all(|range| range.contains(*newer) == range.contains(*older)));
    releases
}

#[test]
fn every_release_checks_clean() {
    let mut found = String::new();
    for controller in Catalog::new(&[]).unwrap().all() {
        for release in distinct_releases(&controller) {
            found += &faults(&request(&format!("{}@{release}", controller.id), &[]));
        }
    }
    assert!(found.is_empty(), "{found}");
}

#[test]
fn every_feature_and_format_checks_clean() {
    let mut found = String::new();
    for controller in Catalog::new(&[]).unwrap().all() {
        let key = controller.settable_values().contains(&"kmsKey").then_some(("kmsKey", "mrk-1234"));
        let key = Vec::from_iter(key);
        let newest = request(&format!("{}@{}", controller.id, controller.newest()), &key);
        let features = &controller.facts().features;
        for feature in features {
            let flipped = (feature.id.clone(), !feature.default.contains(controller.newest()));
            found += &faults(&GenerateCall { features: [flipped].into(), ..newest.clone() });
        }
        for format in FORMATS {
            let features = features.iter().map(|feature| (feature.id.clone(), true)).collect();
            found += &faults(&GenerateCall { format, features, ..newest.clone() });
        }
    }
    assert!(found.is_empty(), "{found}");
}

#[test]
fn each_format_names_what_was_not_given_in_its_own_way() {
    let text = |format| {
        generate(&GenerateCall { format, ..request("cluster-autoscaler@1.31.0", &[]) }).unwrap().remove(0).text
    };
    insta::assert_snapshot!(FORMATS.map(text).join("\n"));
}

#[test]
fn a_policy_is_of_no_use_to_another_cluster_or_region() {
    let values = [("account", "111122223333"), ("region", "eu-west-1"), ("clusterName", "prod"), ("nodeRole", "node")];
    let files = generate(&request("karpenter@1.7.0", &values)).unwrap();
    let inputs: Vec<_> = files.into_iter().map(|file| Input::new(file.name, file.text)).collect();
    let allowed_with = |id: &str, other: &str| {
        let mut call =
            CheckCall { inputs: inputs.clone(), controller: Some("karpenter@1.7.0".into()), ..CheckCall::default() };
        call.values = request("", &values).values;
        call.values.insert(id.into(), other.into());
        let allowed = run(&call).requests.into_iter().filter(|it| it.sent && !it.decision.is_denied());
        allowed.map(|it| it.action).collect::<Vec<_>>()
    };
    let writes = ["ec2:TerminateInstances", "ec2:CreateTags", "ec2:CreateLaunchTemplate", "iam:DeleteInstanceProfile"];
    assert!(allowed_with("clusterName", "staging").iter().all(|action| !writes.contains(&action.as_str())));
    assert!(allowed_with("region", "us-east-2").iter().all(|action| !action.starts_with("ec2:")));
    assert!(allowed_with("nodeRole", "admin").iter().all(|action| action != "iam:PassRole"));
}

#[test]
fn what_is_too_large_for_one_policy_is_split() {
    let buckets: Vec<_> = (0..120).map(|number| format!("a-bucket-with-quite-a-long-name-{number}")).collect();
    let call = request("mountpoint-s3-csi-driver@2.0.0", &[("bucket", &buckets.join(","))]);
    let files = generate(&call).unwrap();
    assert!(files.len() > 1);
    assert!(files.iter().all(|file| file.text.split_whitespace().map(str::len).sum::<usize>() <= 6144));
    assert_eq!(faults(&call), "");
}

#[test]
fn other_partitions_follow_from_the_region() {
    let text = generate(&request("karpenter", &[("region", "cn-north-1")])).unwrap().into_iter().map(|file| file.text);
    let text: String = text.collect();
    assert!(text.contains("arn:aws-cn:") && text.contains("ec2.amazonaws.com.cn") && !text.contains("arn:aws:"));
}

#[test]
fn a_bad_call_names_the_choices() {
    let error = |call: GenerateCall| generate(&call).err().unwrap().0;
    let calls = [
        request("velero@0.1.0", &[]),
        request("velero@9.0.0", &[]),
        request("velero", &[("buckets", "a")]),
        GenerateCall { features: [("snapshot".into(), true)].into(), ..request("velero", &[]) },
    ];
    insta::assert_snapshot!(calls.map(error).join("\n"));
}

#[test]
fn policies_fit_whatever_the_length_of_the_names() {
    let mut found = String::new();
    for controller in ["karpenter@0.32.1", "karpenter@1.7.0", "aws-load-balancer-controller@3.5.0"] {
        for length in (1..=16).chain([25, 40, 64, 100]) {
            let name = "prod-eu-".repeat(13)[..length].to_owned();
            let role = format!("node-{}", &name[..length.min(59)]);
            let mut values =
                vec![("clusterName", name.as_str()), ("region", ["us-east-1", "ap-southeast-1"][length % 2])];
            values.extend((length % 3 > 0).then_some(("account", "111122223333")));
            values
                .extend((controller.starts_with("karpenter") && length % 4 < 2).then_some(("nodeRole", role.as_str())));
            for format in [PolicyFormat::Terraform, FORMATS[length % 2 * 2]] {
                found += &faults(&GenerateCall { format, ..request(controller, &values) });
            }
        }
    }
    assert!(found.is_empty(), "{found}");
}

fn text_of(call: GenerateCall) -> String {
    generate(&call).unwrap().into_iter().map(|file| file.text).collect()
}

#[test]
fn a_reference_or_a_placeholder_is_never_written_as_a_literal() {
    let values = [
        ("clusterName", "${var.cluster_name}"),
        ("nodeRole", "node-${local.env}"),
        ("amiParameter", "aws/service/<amiParameter>"),
    ];
    let [json, terraform, template] =
        FORMATS.map(|format| text_of(GenerateCall { format, ..request("karpenter@1.7.0", &values) }));
    assert!(terraform.contains("cluster/${var.cluster_name}") && terraform.contains("role/node-${local.env}\""));
    assert!(!terraform.contains("$${") && !terraform.contains("variable \""));
    assert!(json.contains("cluster/${CLUSTER_NAME}") && json.contains("role/${NODE_ROLE}"));
    assert!(template.contains("cluster/${ClusterName}") && template.contains("  NodeRole:\n"));
    assert!(!json.contains("var.") && !template.contains("var."));
    assert!([json, terraform, template].iter().all(|text| !text.contains('<')));
}

#[test]
fn a_reference_to_a_name_does_not_widen_the_grant() {
    let text = text_of(request("cert-manager", &[("hostedZone", "${aws_route53_zone.main.zone_id}")]));
    assert!(text.contains("hostedzone/${HOSTED_ZONE}"), "{text}");
}

#[test]
fn a_policy_lists_the_features_that_it_leaves_out() {
    let call = GenerateCall { format: PolicyFormat::Terraform, ..request("aws-ebs-csi-driver", &[]) };
    let file = generate(&call).unwrap().remove(0);
    assert!(file.text.contains("ec2:ModifyVolume") && file.text.contains("#   snapshots: "));
    assert!(file.leaves_out.contains(&"snapshots".into()) && !file.leaves_out.contains(&"resize".into()));
    let features = [("snapshots".into(), true), ("resize".into(), false)].into();
    let file = generate(&GenerateCall { features, ..call }).unwrap().remove(0);
    assert!(!file.leaves_out.contains(&"snapshots".into()) && file.leaves_out.contains(&"resize".into()));
}
