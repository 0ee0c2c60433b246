//! Local charts and overlays against the answers of Helm and Kustomize, which `scripts/kubernetes-oracle.mjs` records.

use rolefit_model::Object;
use rolefit_syntax::{parse_yaml, to_json};

use crate::terraform::folder;

const CHART: [(&str, &str); 4] = [
    ("chart/Chart.yaml", include_str!("oracle/chart/Chart.yaml")),
    ("chart/values.yaml", include_str!("oracle/chart/values.yaml")),
    ("chart/templates/_helpers.tpl", include_str!("oracle/chart/templates/_helpers.tpl")),
    ("chart/templates/all.yaml", include_str!("oracle/chart/templates/all.yaml")),
];

/// What decides a pod's role and its release.
fn wiring(objects: &[Object]) -> Vec<String> {
    let describe = |object: &Object| {
        let namespace = object.value.str_at(&["metadata", "namespace"]);
        let Some(pod) = object.pod() else {
            let annotations = object.value.at(&["metadata", "annotations"]).map_or(&[][..], |it| it.entries()).iter();
            let annotations = annotations.filter(|it| !it.value.is_null());
            let mut annotations: Vec<_> = annotations.map(|it| format!("{}={}", it.key, to_json(&it.value))).collect();
            annotations.sort();
            return format!("account {namespace}/{} {}", object.name().unwrap(), annotations.join(" "));
        };
        let image = object.containers()[0].str_at(&["image"]);
        format!("pod {namespace}/{} {image}", pod.str_at(&["spec", "serviceAccountName"]))
    };
    let mut lines: Vec<_> = objects.iter().map(describe).collect();
    lines.sort();
    lines
}

fn agrees(cases: &str, more: &dyn Fn(&serde_json::Value) -> Vec<(&'static str, String)>) {
    let mut differences = Vec::new();
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let own = case["files"].as_object().unwrap().iter().map(|(name, text)| (name.as_str(), text.to_string()));
        let files: Vec<_> = own.chain(more(&case)).collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let scopes = rolefit_core::read(&folder("", &files));
        let ours = wiring(&scopes.into_iter().flat_map(|scope| scope.inventory.objects).collect::<Vec<_>>());
        let answer = parse_yaml(&case["answer"].as_str().unwrap().into()).documents.into_iter();
        let theirs = wiring(&answer.filter(|it| it.is_map()).map(|value| Object { value }).collect::<Vec<_>>());
        if ours != theirs {
            differences.push(format!("{}\n  gives {ours:?}\n  not   {theirs:?}", case["files"]));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_local_chart_is_rendered_as_helm_renders_it() {
    agrees(include_str!("oracle/helm.jsonl"), &|case| {
        let release = format!(
            "resource \"helm_release\" \"r\" {{\n name = {}\n namespace = \"apps\"\n chart = \"${{path.module}}/chart\"\n \
             values = [file(\"one.yaml\"), file(\"two.yaml\")]\n}}",
            case["release"]
        );
        CHART.iter().map(|(name, text)| (*name, text.to_string())).chain([("main.tf", release)]).collect()
    });
}

#[test]
fn an_overlay_is_built_as_kustomize_builds_it() {
    agrees(include_str!("oracle/kustomize.jsonl"), &|_| Vec::new());
}

#[test]
fn a_catalogued_chart_names_its_service_account_as_helm_does() {
    let mut differences = Vec::new();
    for line in include_str!("oracle/charts.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let release = serde_json::json!({ "resource": { "helm_release": { "r": {
            "name": case["release"], "namespace": "apps", "chart": case["chart"], "values": [case["values"].to_string()],
        } } } });
        let report =
            crate::support::check(case["controller"].as_str().unwrap(), &[("main.tf.json", &release.to_string())]);
        let identity = report.identities.iter().find(|identity| identity.role.as_deref() == Some("own"));
        let identity = identity.filter(|identity| identity.target.is_some()).expect(line);
        let ours =
            [&identity.namespace, &identity.service_account].map(|part| part.clone().unwrap_or_default()).join("/");
        differences.extend((ours != case["account"]).then(|| format!("{line}\n  gives {ours}")));
    }
    assert_eq!(differences.join("\n"), "");
}
