use super::*;

const WRAPPER: &str = "
# scaler/Chart.yaml
apiVersion: v2
name: karpenter
version: 0.1.0
dependencies: [{ name: karpenter, version: 1.6.0, alias: upstream, condition: upstream.enabled }]
# scaler/values.yaml
upstream: { settings: { clusterName: base } }
pools: [{ name: general, capacity: [on-demand] }]";

#[test]
fn a_wrapper_chart_is_checked_once_for_each_values_file() {
    assert_eq!(targets(&check_folder(WRAPPER)), ["karpenter@1.6.0 for base"]);
    let report = check_folder(&format!(
        "{WRAPPER}\n# scaler/values-dev.yaml\nupstream: {{ enabled: false }}\n# scaler/values-prod.yaml\nupstream: {{ settings: {{ clusterName: blue }} }}"
    ));
    assert_eq!(report.targets.len(), 1);
    assert_eq!(place_of(&report, "clusterName"), "scaler/values-prod.yaml:1");
}

const POOLS: &str = r#"
# scaler/templates/pools.yaml
{{- range $pool := .Values.pools }}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: {{ $pool.name | quote }}
  labels:
    {{- include "scaler.labels" $ | nindent 4 }}
spec:
  template:
    spec:
      requirements:
        - key: karpenter.sh/capacity-type
          operator: In
          {{- with .capacity }}
          values:
            {{- toYaml . | nindent 12 }}
          {{- else }}
          values: [spot]
          {{- end }}
{{- end }}"#;

#[test]
fn plain_templates_are_filled_in() {
    let report = check_folder(&format!("{WRAPPER}{POOLS}"));
    assert_eq!(report.targets[0].values["nodePool"].value, "general");
    assert!(!report.targets[0].features["spot"].on);
    assert!(gaps(&report).is_empty());
}

#[test]
fn a_template_that_needs_helm_is_named() {
    let report = check_folder(&format!("{WRAPPER}{}", POOLS.replace("toYaml .", "toYaml (.Files.Lines \"types\")")));
    assert_eq!(gaps(&report), ["the Helm template `scaler/templates/pools.yaml`"]);
}

#[test]
fn broken_values_are_an_error_only_where_they_concern_aws() {
    let errors = |key: &str| {
        let report = check_folder(&format!("\n# a/Chart.yaml\nname: a\n# a/values.yaml\n{key}: a\n  b: c: d"));
        report.findings.iter().filter(|finding| finding.rule == "syntax").count()
    };
    assert_eq!((errors("clusterName"), errors("colour")), (1, 0));
}

#[test]
fn a_helmfile_is_checked_for_each_environment() {
    let report = check_folder(
        r#"
# helmfile.yaml.gotmpl
environments:
  dev:
    values: [{ tag: 1.7.0 }]
  prod:
    values: [prod.yaml]
  local:
    values: [{ tag: 1.0.0 }]
---
releases:
  - name: karpenter
    chart: oci://public.ecr.aws/karpenter/karpenter
    version: {{ .Values.tag }}
    {{- if eq .Environment.Name "local" }}
    installed: false
    {{- end }}
    values:
      - values/{{`{{ .Release.Name }}`}}.yaml.gotmpl
    set:
      - { name: settings.clusterName, value: "eks-{{ .Environment.Name }}" }
# prod.yaml
tag: 1.5.0
# values/karpenter.yaml.gotmpl
serviceAccount:
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::{{ requiredEnv "ACCOUNT" }}:role/{{ .Release.Name }}-{{ .Environment.Name }}"#,
    );
    let expected = [
        "karpenter@1.5.0 as karpenter-prod for eks-prod in eks-prod",
        "karpenter@1.7.0 as karpenter-dev for eks-dev in eks-dev",
    ];
    assert_eq!(targets(&report), expected);
}

#[test]
fn a_helmfile_follows_nested_files_and_names_what_it_cannot_fill_in() {
    let report = check_folder(
        r#"
# helmfile.yaml
helmfiles: ["releases/*.yaml"]
# releases/karpenter.yaml
releases:
  - name: karpenter
    chart: karpenter/karpenter
    version: 1.6.0
  {{- if env "DNS" }}
  - name: external-dns
    chart: external-dns/external-dns
  {{- end }}"#,
    );
    assert_eq!(targets(&report), ["karpenter@1.6.0"]);
    assert_eq!(gaps(&report), ["the templated parts of `releases/karpenter.yaml`"]);
}

#[test]
fn a_wrappers_values_are_recognised_away_from_their_chart() {
    let values = |key: &str| {
        format!(
            "\n# sites/blue.yaml\n{key}:\n  settings: {{ clusterName: blue }}\n  {}",
            service_account_values("scaler")
        )
    };
    assert_eq!(targets(&run(&given(&values("karpenter")))), ["karpenter as scaler for blue"]);
    assert!(run(&given(&values("shop"))).targets.is_empty());
    let chart = "\n# all/Chart.yaml\nname: all\ndependencies: [{ name: karpenter, version: 1.6.0, condition: karpenter.enabled }]\n# all/values.yaml\nkarpenter: { enabled: false }";
    assert_eq!(targets(&check_folder(&(values("karpenter") + chart))), ["karpenter@1.6.0 as scaler for blue"]);
}

#[test]
fn a_pasted_install_gives_the_release_with_its_values() {
    let command = r#"$ helm upgrade --install scaler oci://public.ecr.aws/karpenter/karpenter --version "1.6.0" \
  --wait -n kube-system --set "settings.clusterName=blue,replicas=1" -f values.yaml \
  --set serviceAccount.annotations."eks\.amazonaws\.com/role-arn"=arn:aws:iam::111122223333:role/scaler"#;
    let report = run(&given(&format!("\n# install.txt\n{command}\n# values.yaml\nsettings: {{ clusterName: red }}")));
    assert_eq!(targets(&report), ["karpenter@1.6.0 as scaler for blue"]);
    assert_eq!(gaps(&run(&given(&format!("\n# install.txt\n{command}")))), ["the values file `values.yaml`"]);
    let with_verb = |verb: &str| {
        let command = command.replace("helm upgrade", &format!("helm --kube-context blue --debug {verb}"));
        targets(&run(&given(&format!("\n# install.txt\n{command}"))))
    };
    assert_eq!(with_verb("upgrade"), ["karpenter@1.6.0 as scaler for blue"]);
    assert!(with_verb("lint").is_empty());
}

#[test]
fn a_template_that_includes_itself_or_doubles_a_list_ends() {
    let doubling = format!("{{{{ $a := list 1 }}}}{}{{{{ toYaml $a }}}}", "{{ $a = list $a $a }}".repeat(60));
    for body in [r#"{{ define "a" }}{{ include "a" . }}{{ include "a" . }}{{ end }}{{ include "a" . }}"#, &doubling] {
        let report = check_folder(&format!(
            "{WRAPPER}\n# scaler/templates/a.yaml\nkind: NodePool\n{body}\n{{{{ if .X }}}}{{{{ end }}}}"
        ));
        assert_eq!(gaps(&report), ["the Helm template `scaler/templates/a.yaml`"]);
    }
}

#[test]
fn a_service_account_is_rendered_where_its_pod_cannot_be() {
    let report = check_folder(
        r#"
# main.tf
resource "helm_release" "shop" {
  name      = "shop"
  namespace = "apps"
  chart     = "${path.module}/app"
}
# app/Chart.yaml
name: app
# app/values.yaml
role: arn:aws:iam::111122223333:role/own
summary: The pod {{ template "name" . }} is down.
# app/templates/account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-app
  annotations: { eks.amazonaws.com/role-arn: {{ .Values.role | quote }} }
# app/templates/pod.yaml
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      {{- if .Capabilities.APIVersions.Has "v2" }}
      hostUsers: false
      {{- end }}
      containers: []"#,
    );
    let accounts: Vec<_> =
        report.identities.iter().map(|it| (it.namespace.as_deref(), it.service_account.as_deref())).collect();
    assert_eq!(accounts, [(Some("apps"), Some("shop-app"))]);
}
