//! A small controller of the tests' own, so that they do not move with the built-in catalog.

use rolefit_core::types::{CheckCall, Input};

const CATALOG: &str = r#"
schema: 1
id: demo
name: Demo
repository: example/demo
releases: [1.0.0, 1.1.0, 2.0.0]
detect:
  images: [example/demo]
  charts: [demo]
  values: [demo.cluster]
serviceAccount: { namespace: demo, name: demo, valuesKey: serviceAccount, chartName: "{fullname}" }
values:
  clusterName: { title: cluster name, from: [values:demo.cluster, cluster:name] }
  nodeRole: { title: node role, role: true, from: values:demo.role }
  queueName: { title: queue, from: values:demo.queue }
features:
  queue: { title: a queue, setting: "`demo.queue`", on: values:demo.queue }
  nodes: { title: nodes, on: values:demo.role }
tags:
  own:
    setting: "`demo.tags`"
    from: values:demo.tags
    tags: [{ key: demo/cluster, value: "{clusterName}", scopes: true }]
requests:
  - evidence: main.go@v1.0.0
    denied: Nothing works.
    requests:
      - { action: ec2:DescribeImages, resource: "*" }
      - { action: ec2:DescribeSubnets, resource: "*", releases: ">=1.1.0" }
      - { action: ec2:DescribeTags, resource: "*", releases: "<2.0.0" }
      - { action: pricing:GetProducts, resource: "*", releases: ">=2.0.0", severity: warning, denied: Prices age. }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:volume/<vol-0a1b2c3d>", tags: own }
      - action: ec2:CreateTags
        resource: "arn:{partition}:ec2:{region}:{account}:snapshot/<snap-0a1b2c3d>"
        tags: own
        releases: ">=2.0.0"
      - { action: sqs:ReceiveMessage, resource: "arn:{partition}:sqs:{region}:{account}:{queueName}", feature: queue }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{nodeRole}", feature: nodes }
"#;

/// A call on the demo controller, at `release` unless that is empty.
pub fn call(release: &str, files: &[(&str, &str)]) -> CheckCall {
    let controller = if release.is_empty() { "demo".to_owned() } else { format!("demo@{release}") };
    CheckCall { catalogs: vec![Input::new("demo.yaml", CATALOG)], ..crate::support::call(&controller, files) }
}

/// The same in the cluster `shop`, whose name a fix needs for the tag that scopes a grant.
pub fn in_shop(release: &str, files: &[(&str, &str)]) -> CheckCall {
    CheckCall { values: [("clusterName".into(), "shop".into())].into(), ..call(release, files) }
}

/// A policy of these statements, each given as JSON without its braces and its effect.
pub fn policy(statements: &[&str]) -> String {
    let effect = |statement: &str| if statement.contains("Effect") { "" } else { r#""Effect": "Allow", "# };
    let lines: Vec<_> =
        statements.iter().map(|statement| format!("    {{ {}{statement} }}", effect(statement))).collect();
    format!("{{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
}
