use super::*;

fn application(name: &str, spec: &str) -> String {
    format!("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{ name: {name} }}\nspec:\n  {spec}")
}

const CHART: &str = "repoURL: public.ecr.aws/karpenter, chart: karpenter, targetRevision: 1.6.0";

#[test]
fn parameters_win_over_inline_values_and_those_over_files() {
    let helm = "valueFiles: [$own/config/k.yaml, $own/config/lost.yaml], values: 'settings: { clusterName: inline, interruptionQueue: inline }', \
        parameters: [{ name: settings.clusterName, value: blue }]";
    let app = application(
        "karpenter",
        &format!("sources: [{{ {CHART}, helm: {{ {helm} }} }}, {{ repoURL: git, ref: own }}]"),
    );
    let report = check_folder(&format!(
        "\n# apps/k.yaml\n{app}\n# config/k.yaml\nsettings: {{ interruptionQueue: file }}\n{}",
        service_account_values("scaler")
    ));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as scaler for blue"]);
    assert_eq!(report.targets[0].values["queueName"].value, "inline");
    assert_eq!(gaps(&report), ["the values file `$own/config/lost.yaml`"]);
}

#[test]
fn a_values_file_that_is_pasted_beside_its_application_is_found() {
    let app =
        application("karpenter", &format!("sources: [{{ {CHART}, helm: {{ valueFiles: [$own/a/b/values.yaml] }} }}]"));
    let report = run(&given(&format!("\n# app.yaml\n{app}\n# values.yaml\n{}", service_account_values("scaler"))));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as scaler"]);
}

#[test]
fn an_app_of_apps_reads_its_folder_and_not_those_below() {
    let child = |version: &str| application("karpenter", &format!("source: {{ {} }}", CHART.replace("1.6.0", version)));
    let root = application("root", "source: { path: apps }");
    let report = check_folder(&format!(
        "\n# apps/root.yaml\n{root}\n# apps/k.yaml\n{}\n# apps/old/k.yaml\n{}",
        child("1.6.0"),
        child("1.2.0")
    ));
    assert_eq!(targets(&report), ["karpenter@1.2.0 in apps/old/k.yaml", "karpenter@1.6.0 in apps/root.yaml"]);
}

fn set(generator: &str, spec: &str) -> String {
    format!(
        "\n# set.yaml\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{ name: addons }}\nspec:\n  generators: [{generator}]\n  template:\n    metadata: {{ name: karpenter }}\n    spec: {{ {spec} }}"
    )
}

#[test]
fn a_matrix_of_a_list_gives_a_cluster_for_each_destination() {
    let generator = "{ matrix: { generators: [{ list: { elements: [{ cluster: blue, tag: 1.5.0 }, { cluster: green, tag: 1.7.0 }] } }, \
        { list: { elements: [{ chart: karpenter }] } }] } }";
    let report = check_folder(&set(
        generator,
        "destination: { name: '{{cluster}}' }, source: { chart: '{{ .chart }}', targetRevision: '{{tag}}' }",
    ));
    assert_eq!(targets(&report), ["karpenter@1.5.0 in set.yaml (blue)", "karpenter@1.7.0 in set.yaml (green)"]);
}

#[test]
fn a_git_generator_finds_folders_and_leaves_out_the_excluded() {
    let generator = "{ git: { directories: [{ path: 'sites/*' }, { path: sites/green, exclude: true }] } }";
    let helm = "helm: { valueFiles: ['$own/{{path}}/k.yaml'], parameters: [{ name: settings.clusterName, value: '{{path.basename}}' }] }";
    let listing = set(generator, &format!("source: {{ {CHART}, {helm} }}"));
    let report = check_folder(&format!(
        "{listing}\n# sites/blue/k.yaml\n{}\n# sites/green/k.yaml\nreplicas: 1",
        service_account_values("scaler")
    ));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as scaler for blue"]);
}

#[test]
fn what_a_cluster_generator_gives_stays_unknown() {
    let helm = "helm: { ignoreMissingValueFiles: true, valueFiles: ['$own/{{base}}default/k.yaml', '$own/sites/{{name}}/k.yaml'], \
        parameters: [{ name: settings.clusterName, value: '{{name}}' }] }";
    let listing = set(
        "{ clusters: { values: { tag: 1.4.0 } } }",
        &format!("source: {{ chart: karpenter, targetRevision: '{{{{values.tag}}}}', {helm} }}"),
    );
    let report = check_folder(&format!("{listing}\n# default/k.yaml\n{}", service_account_values("scaler")));
    assert_eq!(
        (report.targets[0].release.as_deref(), report.targets[0].role.as_deref()),
        (Some("1.4.0"), Some("scaler"))
    );
    assert_eq!(report.targets[0].values["clusterName"].value, "{{ name }}");
    assert!(gaps(&report).is_empty());
}

#[test]
fn a_selector_filters_what_is_known_and_notes_what_is_not() {
    let spec = "destination: { name: '{{cluster}}' }, source: { chart: karpenter, targetRevision: '{{tag}}' }";
    let list = "list: { elements: [{ cluster: blue, tag: 1.5.0, env: live }, { cluster: green, tag: 1.7.0 }] }";
    for (selector, release) in [
        ("matchLabels: { env: live }", "1.5.0"),
        ("matchExpressions: [{ key: env, operator: NotIn, values: [live] }]", "1.7.0"),
        ("matchExpressions: [{ key: env, operator: DoesNotExist }]", "1.7.0"),
    ] {
        let report = check_folder(&set(&format!("{{ {list}, selector: {{ {selector} }} }}"), spec));
        let releases: Vec<_> = report.targets.iter().map(|target| target.release.as_deref()).collect();
        assert_eq!((releases, gaps(&report)), (vec![Some(release)], vec![]), "{selector}");
    }
    let report = check_folder(&set("{ clusters: {}, selector: { matchLabels: { env: live } } }", spec));
    assert_eq!((report.targets.len(), gaps(&report)), (1, vec!["what this generator's `selector` tests"]));
}
