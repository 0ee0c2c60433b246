use super::*;

#[test]
fn a_kustomization_that_includes_itself_is_named() {
    let report = check_folder("\n# a/kustomization.yaml\nresources: [../b]\n# b/kustomization.yaml\nresources: [../a]");
    assert_eq!(gaps(&report), ["`a/kustomization.yaml`, which includes itself or lies more than 32 levels deep"]);
}

#[test]
fn overlays_that_multiply_each_other_stop_at_the_limit() {
    let level =
        |at: usize| format!("\n# {at:02}/kustomization.yaml\nresources: [../{0:02}, ../{0:02}, ../{0:02}]", at + 1);
    let report =
        check_folder(&format!("{}\n# 30/kustomization.yaml\nresources: []", (0..30).map(level).collect::<String>()));
    assert!(gaps(&report).iter().all(|note| note.contains("limit of 200,000 steps")) && !gaps(&report).is_empty());
}

#[test]
fn loops_within_loops_stop_at_the_limit() {
    let loops = format!("{}x{}", "{{ range $.Values.all }}".repeat(20), "{{ end }}".repeat(20));
    let report = check_folder(&format!(
        "\n# a/Chart.yaml\nname: a\n# a/values.yaml\nall: [1, 2, 3]\n# a/templates/a.yaml\nkind: NodePool\nspec: {loops}"
    ));
    assert_eq!(gaps(&report), ["the Helm template `a/templates/a.yaml`"]);
}

#[test]
fn an_application_that_deploys_itself_under_new_names_ends() {
    let report = check_folder(
        "
# a/Chart.yaml
name: a
# a/values.yaml
name: a
# a/templates/a.yaml
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .Release.Name }}x
spec:
  source: { path: a }",
    );
    assert_eq!(gaps(&report), ["an Application or a Flux Kustomization that lies more than 32 levels deep"]);
}
