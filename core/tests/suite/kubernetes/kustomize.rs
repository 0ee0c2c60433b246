use super::*;

fn overlay(lines: &str) -> Report {
    check_folder(&format!(
        "\n# base/app.yaml\n{DEPLOYMENT}\n# base/kustomization.yaml\nresources: [app.yaml]\n# prod/kustomization.yaml\nresources: [../base]\n{lines}"
    ))
}

#[test]
fn an_image_sets_the_release_only_where_its_name_fits() {
    let images = |name: &str| targets(&overlay(&format!("images: [{{ name: {name}, newTag: 1.7.0 }}]")));
    assert_eq!(images("public.ecr.aws/karpenter/controller"), ["karpenter@1.7.0 as base for base"]);
    assert_eq!(images("controller"), ["karpenter@1.5.0 as base for base"]);
}

#[test]
fn a_merge_patch_keeps_the_other_variables_and_its_own_place() {
    let report = overlay(
        "patchesStrategicMerge: [name.yaml]
# prod/name.yaml
kind: Deployment
metadata: { name: karpenter }
spec: { template: { spec: { containers: [{ name: controller, env: [{ name: CLUSTER_NAME, value: blue }] }] } } }",
    );
    assert_eq!(targets(&report), ["karpenter@1.5.0 as base for blue"]);
    assert_eq!(report.targets[0].values["queueName"].value, "events");
    assert_eq!(place_of(&report, "clusterName"), "prod/name.yaml:3");
}

#[test]
fn a_json_patch_changes_only_what_it_targets() {
    let patched = |target: &str| {
        let operation = "[{ op: replace, path: /spec/template/spec/containers/0/env/0/value, value: blue }]";
        targets(&overlay(&format!("patches:\n  - target: {{ kind: Deployment, {target} }}\n    patch: '{operation}'")))
    };
    for hit in
        ["name: karpenter", "name: 'karp.*'", "labelSelector: tier=system", "labelSelector: 'tier in (a, system),!old'"]
    {
        assert_eq!(patched(hit), ["karpenter@1.5.0 as base for blue"], "{hit}");
    }
    for miss in ["name: karp", "group: batch", "labelSelector: tier!=system", "labelSelector: 'tier notin (system)'"] {
        assert_eq!(patched(miss), ["karpenter@1.5.0 as base for base"], "{miss}");
    }
}

#[test]
fn a_namespace_and_a_prefix_reach_the_service_account() {
    let report = overlay("namespace: scaling\nnamePrefix: prod-");
    assert!(
        report.targets[0].chain.iter().any(|link| link.name == "scaling/prod-karpenter"),
        "{:?}",
        report.targets[0].chain
    );
    assert_eq!(report.targets[0].role.as_deref(), Some("base"));
}

#[test]
fn a_component_and_a_replacement_change_the_base() {
    let report = overlay(
        "components: [../roles]
configMapGenerator: [{ name: vars, literals: [ROLE=green] }]
# roles/kustomization.yaml
kind: Component
replacements:
  - source: { kind: ConfigMap, name: vars, fieldPath: data.ROLE }
    targets:
      - select: { kind: ServiceAccount }
        fieldPaths: ['metadata.annotations.[eks.amazonaws.com/role-arn]']
        options: { delimiter: /, index: 1 }",
    );
    assert_eq!(targets(&report), ["karpenter@1.5.0 as green for base"]);
}

#[test]
fn each_overlay_is_a_cluster_and_the_base_is_none() {
    let report = overlay("# dev/kustomization.yaml\nresources: [../base]");
    assert_eq!(
        targets(&report),
        ["karpenter@1.5.0 as base for base in dev", "karpenter@1.5.0 as base for base in prod"]
    );
}

#[test]
fn what_nothing_deploys_is_named_and_not_judged() {
    let report = check_folder(&format!(
        "\n# base/app.yaml\n{DEPLOYMENT}\n# base/kustomization.yaml\nresources: [app.yaml]\n# app/kustomization.yaml\nresources: [github.com/acme/app]\n# app/old.yaml\n{DEPLOYMENT}"
    ));
    assert!(report.targets.is_empty());
    let mut notes = gaps(&report);
    notes.sort_unstable();
    let expected = [
        "`app/old.yaml`, which the kustomization beside it does not list",
        "the Kustomize base `base`, which no overlay in the inputs uses",
        "the Kustomize resource `github.com/acme/app`",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn inline_values_of_a_chart_win_over_its_file() {
    let report = check_folder(&format!(
        "
# app/kustomization.yaml
helmCharts:
  - {{ name: karpenter, version: 1.6.0, valuesFile: values.yaml, valuesInline: {{ settings: {{ clusterName: blue }} }} }}
# app/values.yaml
settings: {{ clusterName: base }}
{}",
        service_account_values("blue")
    ));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as blue for blue"]);
}

#[test]
fn a_remote_base_gives_the_release_in_its_address_or_its_image() {
    let remote = |address: &str, more: &str| {
        targets(&check_folder(&format!("\n# kustomization.yaml\nresources: ['{address}']\n{more}")))
    };
    let base = "https://github.com/kubernetes-sigs/external-dns.git//kustomize?ref=v0.15.0";
    assert_eq!(remote(base, ""), ["external-dns@0.15.0"]);
    assert_eq!(
        remote(base, "images: [{ name: registry.k8s.io/external-dns/external-dns, newTag: v0.16.1 }]"),
        ["external-dns@0.16.1"]
    );
    assert_eq!(
        remote("https://github.com/kubernetes-sigs/external-dns/releases/download/v0.17.0/external-dns.yaml", ""),
        ["external-dns@0.17.0"]
    );
    assert!(
        remote("https://github.com/kubernetes-sigs/external-dns/releases/download/v0.17.0/external-dns.crds.yaml", "")
            .is_empty()
    );
}

#[test]
fn a_patch_finds_an_object_by_what_its_base_made_of_it() {
    let cluster = |base: &str, target: &str| {
        let change = "[{ op: replace, path: /spec/template/spec/containers/0/env/0/value, value: blue }]";
        let report = check_folder(&format!(
            "\n# base/app.yaml\n{}\n# base/kustomization.yaml\nresources: [app.yaml]\n{base}\n# prod/kustomization.yaml\nresources: [../base]\npatches: [{{ patch: '{change}', target: {{ kind: Deployment, {target} }} }}]",
            DEPLOYMENT.replacen("labels:", "namespace: old, labels:", 1)
        ));
        report.targets[0].values["clusterName"].value.clone()
    };
    for (base, hit, miss) in [
        ("commonLabels: { app: nodes }", "labelSelector: app=nodes", "labelSelector: app=dns"),
        ("labels: [{ pairs: { app: nodes } }]", "labelSelector: app=nodes", "labelSelector: app=dns"),
        ("namePrefix: eu-", "name: eu-karpenter", "name: us-karpenter"),
        ("", "name: karp.+", "name: carp.+"),
        ("namespace: new", "namespace: old", "namespace: monitoring"),
    ] {
        assert_eq!([cluster(base, hit), cluster(base, miss)], ["blue", "base"], "{hit}");
    }
}

#[test]
fn a_transformer_plugin_or_a_missing_folder_leaves_the_check_partial() {
    let policy = r#"
# prod/main.tf
resource "aws_iam_role" "it" {
  name                = "base"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AdministratorAccess"]
}"#;
    let missing =
        |key: &str| overlay(&format!("{key}: [plugin.yaml]{policy}")).targets[0].missing.clone().unwrap_or_default();
    assert!(
        missing("transformers").contains("Kustomize plugin") && !missing("generators").contains("Kustomize plugin")
    );
    let is_noted =
        |path: &str| overlay(&format!("bases: [{path}]{policy}")).targets[0].missing.iter().any(|it| it.contains(path));
    assert!(is_noted("../classes") && !is_noted("github.com/acme/extras"));
}

#[test]
fn a_variable_is_read_after_the_last_overlay_has_patched_its_object() {
    let role = |reference: &str, literal: &str| {
        let report = check_folder(&format!(
            "\n# base/app.yaml\n{}
# base/kustomization.yaml
resources: [app.yaml]
configMapGenerator: [{{ name: settings, literals: [role=base] }}]
vars: [{{ name: ROLE, objref: {{ kind: ConfigMap, name: settings }}, fieldref: {{ fieldpath: data.role }} }}]
# prod/kustomization.yaml
resources: [../base]
configMapGenerator: [{{ name: settings, behavior: merge, literals: ['{literal}'] }}]",
            DEPLOYMENT.replace("role/base", &format!("role/{reference}")).replace("value: base", "value: $(ROLE)")
        ));
        targets(&report).concat()
    };
    assert_eq!(role("$(ROLE)-1", "role=blue"), "karpenter@1.5.0 as blue-1 for blue");
    assert_eq!(role("$(OTHER)", "role=blue"), "karpenter@1.5.0 as $(OTHER) for blue");
    assert!(role("$(ROLE)", "role=").contains(" as $(ROLE)"));
}

#[test]
fn local_config_feeds_a_replacement_and_is_not_deployed() {
    let built = |mark: &str| {
        let listing = format!(
            "\n# base/app.yaml
kind: ServiceAccount
metadata: {{ name: settings, annotations: {{ config.kubernetes.io/local-config: '{mark}' }} }}
---
kind: Pod
metadata: {{ name: app }}
# base/kustomization.yaml
resources: [app.yaml]
# prod/kustomization.yaml
resources: [../base]
replacements: [{{ source: {{ kind: ServiceAccount }}, targets: [{{ select: {{ kind: Pod }}, fieldPaths: [metadata.name] }}] }}]"
        );
        let objects = rolefit_core::read(&folder(&listing)).into_iter().flat_map(|scope| scope.inventory.objects);
        objects.map(|object| format!("{} {}", object.kind(), object.name().unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(built("true"), ["Pod settings"]);
    assert_eq!(built("false"), ["ServiceAccount settings", "Pod settings"]);
}

#[test]
fn an_unreadable_file_does_not_hide_the_note_on_an_unused_base() {
    let base = format!("\n# base/app.yaml\n{DEPLOYMENT}\n# base/kustomization.yaml\nresources: [app.yaml]");
    let report = check_folder(&format!("\n# a.yaml\n$ANSIBLE_VAULT;1.1\n# b.yaml\n$ANSIBLE_VAULT;1.1{base}"));
    assert!(gaps(&report).iter().any(|gap| gap.contains("which no overlay in the inputs uses")));
}
