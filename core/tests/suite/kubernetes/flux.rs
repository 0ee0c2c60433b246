use super::*;

fn kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{ name: {name}, namespace: flux-system }}
spec:
  sourceRef: {{ kind: GitRepository, name: flux-system }}
  path: {path}
  {more}"
    )
}

const VARIABLES: &str = "postBuild: { substituteFrom: [{ kind: ConfigMap, name: vars }] }";

#[test]
fn each_cluster_fills_in_its_own_variables() {
    let cluster = |name: &str| {
        format!(
            "\n# clusters/{name}/flux-system/gotk-sync.yaml\n{}\n# clusters/{name}/apps.yaml\n{}\n# clusters/{name}/vars/vars.yaml\nkind: ConfigMap\nmetadata: {{ name: vars }}\ndata: {{ NAME: {name} }}",
            kustomization("flux-system", &format!("./clusters/{name}"), ""),
            kustomization("apps", "./apps", VARIABLES),
        )
    };
    let chart = release(&format!(
        "values: {{ settings: {{ clusterName: '${{NAME}}' }}, {} }}",
        service_account_values("${ROLE:=scaler}-${NAME}")
    ));
    let report = check_folder(&format!("{}{}\n# apps/karpenter.yaml\n{chart}", cluster("blue"), cluster("green")));
    let expected =
        ["karpenter@1.6.0 as scaler-blue for blue in blue", "karpenter@1.6.0 as scaler-green for green in green"];
    assert_eq!(targets(&report), expected);
}

#[test]
fn a_default_does_not_stand_for_a_variable_that_may_be_set_elsewhere() {
    let chart = release("values: { settings: { clusterName: '${NAME:=blue}' } }");
    let report =
        check_folder(&format!("\n# apps.yaml\n{}\n# apps/k.yaml\n{chart}", kustomization("apps", "./apps", VARIABLES)));
    assert_eq!(report.targets[0].values["clusterName"].value, "${NAME}");
}

#[test]
fn a_chart_reference_finds_a_source_elsewhere_in_the_cluster() {
    let report = check_folder(&format!(
        "
# clusters/blue/apps.yaml
{}
# clusters/blue/flux/sources.yaml
{}
# clusters/blue/sources/oci.yaml
kind: Namespace
metadata: {{ name: karpenter }}
# sources/oci.yaml
kind: OCIRepository
metadata: {{ name: scaler }}
spec: {{ url: 'oci://public.ecr.aws/karpenter/karpenter', ref: {{ tag: 1.4.0 }} }}
# apps/k.yaml
kind: HelmRelease
metadata: {{ name: karpenter }}
spec: {{ chartRef: {{ kind: OCIRepository, name: scaler }} }}",
        kustomization("apps", "./apps", ""),
        kustomization("sources", "./sources", ""),
    ));
    assert_eq!(targets(&report), ["karpenter@1.4.0"]);
}

#[test]
fn values_come_from_a_generated_config_map_under_the_inline_ones() {
    let chart = release(
        "valuesFrom: [{ kind: ConfigMap, name: own }, { kind: Secret, name: sealed }]\n  values: { settings: { clusterName: blue } }",
    );
    let report = check_folder(&format!(
        "\n# app/kustomization.yaml\nresources: [k.yaml]\nconfigMapGenerator: [{{ name: own, files: [values.yaml=own.yaml] }}]\n# app/k.yaml\n{chart}\n# app/own.yaml\nsettings: {{ clusterName: base }}\n{}",
        service_account_values("scaler")
    ));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as scaler for blue"]);
    assert_eq!(gaps(&report), ["the values in the Secret `sealed`"]);
}

#[test]
fn a_patch_raises_the_chart_and_a_leading_variable_means_the_nearest_folder() {
    let patch = "patches: [{ target: { kind: HelmRelease }, patch: 'spec: { chart: { spec: { version: 1.7.0 } } }' }]";
    let apps = kustomization("apps", "${CLUSTER_PATH}/apps", patch);
    let report =
        check_folder(&format!("\n# sites/blue/flux/apps.yaml\n{apps}\n# sites/blue/apps/k.yaml\n{}", release("")));
    assert_eq!(targets(&report), ["karpenter@1.7.0"]);
}

#[test]
fn the_root_of_another_repository_is_not_this_one() {
    let other = kustomization("other", "./", "").replace("name: flux-system }", "name: other }");
    assert_eq!(gaps(&check_folder(&format!("\n# other.yaml\n{other}"))), ["the Flux path `./`"]);
}

#[test]
fn broken_values_in_a_config_map_are_a_syntax_error() {
    let has_syntax_error = |values: &str| {
        let data = format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{ name: it, namespace: kube-system }}\ndata:\n  values.yaml: |\n{values}"
        );
        let report = run(&given(&format!(
            "\n# app.yaml\n{}\n---\n{data}",
            release("valuesFrom: [{ kind: ConfigMap, name: it }]")
        )));
        report.findings.iter().any(|finding| finding.rule == "syntax")
    };
    assert!(has_syntax_error("    settings:\n      clusterName: a\n       interruptionQueue: b"));
    assert!(!has_syntax_error("    settings:\n      clusterName: a\n      interruptionQueue: b"));
}
