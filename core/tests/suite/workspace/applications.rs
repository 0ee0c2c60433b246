//! What the config says that an application needs.

use rolefit_core::types::{CheckCall, Input};

use super::rules;
use crate::support::run;

const CLUSTER: &str = r#"
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: shop
      serviceAccountName: orders
      roleName: orders
      permissionPolicy:
        Version: "2012-10-17"
        Statement: [{ Effect: Allow, Action: [s3:GetObject], Resource: "arn:aws:s3:::orders/new/*" }]
"#;

fn call(files: &[(&str, &str)]) -> CheckCall {
    let input = |(name, text): &(&str, &str)| Input { name: (*name).into(), text: (*text).into(), ..Input::default() };
    CheckCall { workspace: true, inputs: files.iter().map(input).collect(), ..CheckCall::default() }
}

fn with_entry(entry: &str) -> CheckCall {
    call(&[("cluster.yaml", CLUSTER), ("rolefit.json", &format!(r#"{{ "version": 1, "applications": [{entry}] }}"#))])
}

fn needing(service_account: &str, action: &str, resource: &str) -> CheckCall {
    let need = format!(r#"{{ "actions": ["{action}"], "resources": ["{resource}"] }}"#);
    with_entry(&format!(r#"{{ "serviceAccount": "{service_account}", "needs": [{need}] }}"#))
}

#[test]
fn an_applications_role_is_checked_against_its_needs() {
    let met = run(&needing("shop/orders", "s3:GetObject", "arn:{partition}:s3:::orders/new/*"));
    assert_eq!((met.targets[0].controller.as_str(), rules(&met)), ("app-shop-orders", vec![]));
    let wider = needing("shop/orders", "s3:GetObject", "arn:aws:s3:::orders/*");
    assert_eq!(rules(&run(&wider)), ["missing-permission"]);
    assert_eq!(rolefit_core::mend(&wider).unwrap().remaining, []);
}

#[test]
fn the_same_name_in_another_namespace_is_not_the_application() {
    assert_eq!(run(&needing("staging/orders", "s3:PutObject", "*")).targets, []);
}

#[test]
fn a_wrong_entry_is_refused_at_its_place_in_the_config() {
    for (call, words) in [
        (needing("orders", "s3:GetObject", "*"), "`shop/orders`"),
        (needing("shop/orders", "s3:Get*", "*"), "in full"),
        (needing("shop/orders", "s3:GetObject", "orders"), "neither an ARN"),
        (needing("shop/orders", "s3:GetObject", "arn:aws:s3:::{bucket}"), "neither an ARN"),
        (with_entry(r#"{ "serviceAccount": "shop/orders", "needs": [] }"#), "must have entries"),
    ] {
        let refusal = rolefit_core::check(&call).unwrap_err().0;
        assert!(refusal.starts_with("rolefit.json:1:") && refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_log_gives_the_entry() {
    let denial = |action| {
        format!(
            "User: arn:aws:sts::111122223333:assumed-role/orders/1 is not authorized to perform: {action} on \
             resource: arn:aws:dynamodb:eu-west-1:111122223333:table/orders because no identity-based policy allows it\n"
        )
    };
    let report = run(&call(&[("app.log", &(denial("dynamodb:Query") + &denial("dynamodb:PutItem")))]));
    let helps: String = report.findings.iter().filter_map(|finding| finding.help.as_deref()).collect();
    let entries: Vec<_> = helps.split('`').filter(|part| part.contains("serviceAccount")).collect();
    assert_eq!(entries.len(), 1, "{helps}");
    let report = run(&with_entry(&entries[0].replace("NAMESPACE/NAME", "shop/orders")));
    let denied = report.findings.iter().flat_map(|finding| &finding.requests).map(|it| it.action.as_str());
    assert_eq!(denied.collect::<Vec<_>>(), ["dynamodb:PutItem", "dynamodb:Query"]);
}
