use super::*;

const COMPOSITION: &str = r#"
# platform/all.yaml
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: { name: xidentities.example.org }
spec:
  group: example.org
  names: { kind: XIdentity }
  claimNames: { kind: Identity }
  versions: [{ schema: { openAPIV3Schema: { properties: { spec: { properties: { path: { default: /apps/ } } } } } } }]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: identity }
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XIdentity }
  pipeline:
    - input:
        resources:
          - base: { apiVersion: iam.aws.upbound.io/v1beta1, kind: Role }
            patches:
              - { fromFieldPath: spec.path, toFieldPath: spec.forProvider.path }
              - type: CombineFromComposite
                toFieldPath: metadata.annotations[crossplane.io/external-name]
                combine:
                  variables: [{ fromFieldPath: "metadata.labels[crossplane.io/claim-namespace]" }, { fromFieldPath: spec.account }]
                  string: { fmt: "%s-%s" }
          - base:
              apiVersion: iam.aws.upbound.io/v1beta1
              kind: RolePolicyAttachment
              spec: { forProvider: { roleSelector: { matchControllerRef: true } } }
            patches: [{ fromFieldPath: "spec.policies[0]", toFieldPath: spec.forProvider.policyArn, policy: { fromFieldPath: Required } }]"#;

/// Each role with its policies.
fn roles(claims: &[&str]) -> Vec<String> {
    let claim = |spec: &&str| {
        format!(
            "\n---\napiVersion: example.org/v1\nkind: Identity\nmetadata: {{ name: a, namespace: shop }}\nspec: {spec}"
        )
    };
    let inventory =
        rolefit_core::read(&folder(&(COMPOSITION.to_owned() + &claims.iter().map(claim).collect::<String>())))
            .remove(0)
            .inventory;
    let describe = |role: &rolefit_model::Role| {
        let own = inventory.attachments.iter().filter(|it| role.is_named_by(&it.role));
        format!("{}{} {:?}", role.path(), role.name(), own.map(|it| it.policy.str()).collect::<Vec<_>>())
    };
    inventory.roles.iter().map(describe).collect()
}

#[test]
fn each_claim_gets_the_role_that_its_composition_makes() {
    let claims = ["{ account: dns, policies: [one] }", "{ account: logs, path: /own/ }"];
    assert_eq!(roles(&claims), [r#"/apps/shop-dns ["one"]"#, "/own/shop-logs []"]);
}

#[test]
fn a_composition_that_nothing_uses_makes_nothing() {
    assert!(roles(&[]).is_empty());
    assert!(roles(&["{ account: dns, compositionRef: { name: another } }"]).is_empty());
}
