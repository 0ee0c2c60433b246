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
    assert!(gaps(&report).iter().all(|note| note.contains("limit of 2 million values")) && !gaps(&report).is_empty());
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

#[track_caller]
fn assert_stops_at_the_limit(listing: &str) {
    let report = check_folder(listing);
    assert!(gaps(&report).iter().any(|gap| gap.contains("limit of 2 million values")), "{:?}", gaps(&report));
}

/// Sixteen overlays that each use the next twice, and then the start of the last one.
fn doubling_overlays(lines: &str, key: &str) -> String {
    let level = |at: usize| format!("\n# {at:02}/kustomization.yaml\n{lines}\n{key}: [../{0:02}, ../{0:02}]", at + 1);
    (1..17).map(level).collect::<String>() + "\n# 17/kustomization.yaml\n"
}

const SERVICE_ACCOUNT: &str = "kind: ServiceAccount\nmetadata: { name: a, annotations: { a: x-x } }";

#[test]
fn an_overlay_pays_for_the_size_of_what_it_repeats() {
    let large = format!("kind: A\nspec: [{}]", "x, ".repeat(5000));
    assert_stops_at_the_limit(&format!(
        "{}resources: [a.yaml]\n# 17/a.yaml\n{large}",
        doubling_overlays("", "resources")
    ));
    let variables = "A=b\n".repeat(3000);
    let generator = "configMapGenerator: [{ name: a, envs: [a.env] }]";
    assert_stops_at_the_limit(&format!("{}{generator}\n# 17/a.env\n{variables}", doubling_overlays("", "resources")));
    let components = doubling_overlays("kind: Component\nnamePrefix: p-", "components");
    let top =
        format!("\n# 00/kustomization.yaml\nresources: [a.yaml]\ncomponents: [../01]\n# 00/a.yaml\n{SERVICE_ACCOUNT}");
    assert_stops_at_the_limit(&format!("{top}{components}kind: Component"));
}

#[test]
fn a_field_that_is_copied_into_itself_stops_at_the_limit() {
    let overlay =
        |lines: String| format!("\n# a.yaml\n{SERVICE_ACCOUNT}\n# kustomization.yaml\nresources: [a.yaml]\n{lines}");
    let replacement = "
- source: { fieldPath: metadata.annotations.a }
  targets: [{ fieldPaths: [metadata.annotations.a], options: { delimiter: '+', index: -1 } }]";
    let long = format!("commonAnnotations: {{ a: {} }}\n", "x".repeat(100_000));
    assert_stops_at_the_limit(&overlay(format!("{long}replacements:{}", replacement.repeat(60))));
    assert!(gaps(&check_folder(&overlay(format!("{long}replacements:{}", replacement.repeat(3))))).is_empty());
    let copies = "{ op: copy, from: /metadata, path: /metadata/l }, { op: copy, from: /metadata, path: /metadata/r },";
    assert_stops_at_the_limit(&overlay(format!("patches: [{{ patch: '[{}]' }}]", copies.repeat(40))));
}

#[test]
fn a_composition_that_doubles_or_deepens_a_field_stops_at_the_limit() {
    let claimed = |patches: &str| {
        format!(
            "\n# a.yaml
kind: Composition
spec:
  compositeTypeRef: {{ apiVersion: a.io/v1, kind: X }}
  resources: [{{ base: {{ apiVersion: a.io/v1, kind: X, spec: {{ a: b }} }}, patches: [{patches}] }}]
---
apiVersion: a.io/v1
kind: X
spec: {{ a: b }}"
        )
    };
    let twice = "{ fromFieldPath: spec, toFieldPath: spec.l }, { fromFieldPath: spec, toFieldPath: spec.r }";
    assert_stops_at_the_limit(&claimed(twice));
    let deeper = "{ type: ToEnvironmentFieldPath, fromFieldPath: spec, toFieldPath: e }, \
                  { type: FromEnvironmentFieldPath, fromFieldPath: e, toFieldPath: spec.a.a.a.a.a.a.a.a.a.a },";
    assert_stops_at_the_limit(&claimed(&deeper.repeat(2000)));
}

#[test]
fn generators_pay_for_their_text_and_their_clusters() {
    let matrix = |lists: String| {
        format!(
            "\n# a.yaml
kind: ApplicationSet
spec:
  template: {{ spec: {{ destination: {{ name: '{{{{a}}}}' }} }} }}
  generators: [{{ matrix: {{ generators: [{{ list: {{ elements: [{{ a: x }}] }} }}, {lists}] }} }}]"
        )
    };
    let longer = "{ list: { elements: [{ a: '{{a}}{{a}}' }] } },";
    let more = "{ list: { elements: [{ a: '{{a}}1' }, { a: '{{a}}2' }] } },";
    assert_stops_at_the_limit(&matrix(longer.repeat(16) + &more.repeat(14)));
    assert_stops_at_the_limit(&matrix(more.repeat(12)));
    assert!(gaps(&check_folder(&matrix(more.repeat(8)))).is_empty());
}

#[test]
fn flux_variables_pay_for_what_they_expand_to() {
    assert_stops_at_the_limit(&format!(
        "\n# a.yaml
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
spec: {{ path: ./b, postBuild: {{ substitute: {{ A: {} }} }} }}
# b/a.yaml
kind: A
spec: [{}]",
        "x".repeat(100_000),
        "'${A}', ".repeat(20_000)
    ));
}

#[test]
fn a_template_pays_for_the_arguments_of_its_functions() {
    let doubled = format!("{{{{ $a := list 1 }}}}{}", "{{ $a = concat $a $a }}".repeat(14));
    let template = format!("kind: NodePool\n{doubled}spec: {{{{ concat {} }}}}", "$a ".repeat(20_000));
    let report = check_folder(&format!("\n# a/Chart.yaml\nname: a\n# a/templates/a.yaml\n{template}"));
    assert_eq!(gaps(&report), ["the Helm template `a/templates/a.yaml`"]);
}

#[test]
fn helmfiles_pay_for_their_templates_and_what_they_inherit() {
    let inherits = "{ template: t }, ".repeat(3000);
    let values = "{ a: b }, ".repeat(1000);
    assert_stops_at_the_limit(&format!(
        "\n# helmfile.yaml\ntemplates: {{ t: {{ values: [{values}] }} }}\nreleases: [{{ chart: a, inherit: [{inherits}] }}]"
    ));
    let loops = format!("{}{}", "{{ range list 1 2 3 4 5 6 7 8 }}".repeat(5), "{{ end }}".repeat(5));
    let bases = "b.yaml, ".repeat(1000);
    assert_stops_at_the_limit(&format!("\n# helmfile.yaml\nbases: [{bases}]\n# b.yaml\na: b{loops}"));
}

#[test]
fn a_start_that_is_never_finished_is_not_searched_again_and_again() {
    let comments = "{{ /* }}".repeat(100_000);
    let report =
        check_folder(&format!("\n# a/Chart.yaml\nname: a\n# a/templates/a.yaml\nkind: NodePool\nspec: {comments}"));
    assert_eq!(gaps(&report), ["the Helm template `a/templates/a.yaml`"]);
    let command = format!("\n# paste\n$ {}\n", "helm -a ".repeat(20_000));
    assert!(run(&given(&command)).targets.is_empty());
}
