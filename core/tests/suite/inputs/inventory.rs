//! What readers tell the resolver: the same resources from every format, and what each gap may hide.

use rolefit_model::{GapKind, Inventory, MayGrant, NodeKind, OrgTargetKind, Scope};
use rolefit_syntax::text::symbol;

use super::outline::inventory_of;
use crate::support::call;
use crate::terraform::folder;

pub fn pasted(name: &str, text: &str) -> Inventory {
    inventory_of(&call("", &[(name, text)]))
}

pub fn walked(files: &[(&str, &str)]) -> Vec<Scope> {
    rolefit_core::read(&folder("", files))
}

const POLICY: &str = r#"{"Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}"#;

#[test]
fn every_format_gives_the_same_association() {
    let formats = [
        (
            "a.tf",
            "resource \"aws_eks_pod_identity_association\" \"a\" {\n cluster_name = \"shop\"\n namespace = \"n\"\n service_account = \"s\"\n role_arn = \"ROLE\"\n policy = jsonencode(POLICY)\n}",
        ),
        (
            "a.yaml",
            "Resources:\n  A:\n    Type: AWS::EKS::PodIdentityAssociation\n    Properties: {ClusterName: shop, Namespace: n, ServiceAccount: s, RoleArn: 'ROLE', Policy: 'POLICY'}",
        ),
        (
            "a.yaml",
            "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: PodIdentityAssociation\nspec: {clusterName: shop, namespace: n, serviceAccount: s, roleARN: 'ROLE', policy: 'POLICY'}",
        ),
        (
            "a.yaml",
            "apiVersion: eks.aws.upbound.io/v1beta1\nkind: PodIdentityAssociation\nspec:\n  forProvider: {clusterName: shop, namespace: n, serviceAccount: s, roleArn: 'ROLE', policy: 'POLICY'}",
        ),
        (
            "a.yaml",
            "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop}\niam:\n  podIdentityAssociations:\n  - {namespace: n, serviceAccountName: s, roleARN: 'ROLE', policy: 'POLICY'}",
        ),
        (
            "a.txt",
            "aws eks create-pod-identity-association --cluster-name shop --namespace n --service-account s --role-arn ROLE --policy 'POLICY'\n",
        ),
    ];
    let role = "arn:aws:iam::111122223333:role/r";
    for (name, text) in formats {
        let inventory = pasted(name, &text.replace("ROLE", role).replace("POLICY", POLICY));
        let [it] = &inventory.associations[..] else { panic!("no one association in {text}") };
        let read = [it.cluster.as_ref().unwrap(), &it.namespace, &it.service_account, &it.role_arn].map(|it| it.str());
        assert_eq!(read, ["shop", "n", "s", role], "{text}");
        let policy = it.policy.as_ref().unwrap_or_else(|| panic!("no session policy in {text}"));
        assert_eq!(policy.value.items_at(&["Statement"])[0].str_at(&["Action"]), "s3:GetObject");
    }
}

#[test]
fn an_scp_knows_its_targets() {
    let terraform = r#"
        data "aws_organizations_organization" "o" {}
        resource "aws_organizations_organizational_unit" "u" {}
        resource "aws_organizations_policy" "p" { content = jsonencode(POLICY) }
        resource "aws_organizations_policy" "tags" { type = "TAG_POLICY" }
        resource "aws_organizations_policy_attachment" "a" {
          for_each  = { a = data.aws_organizations_organization.o.roots[0].id, b = aws_organizations_organizational_unit.u.id, c = "111122223333" }
          policy_id = aws_organizations_policy.p.id
          target_id = each.value
        }"#;
    let template = "Resources:\n  P:\n    Type: AWS::Organizations::Policy\n    Properties: {Type: SERVICE_CONTROL_POLICY, Content: POLICY, TargetIds: [r-ab12, ou-ab12-cd, '111122223333']}";
    for (name, text) in [("a.tf", terraform), ("a.yaml", template)] {
        let inventory =
            pasted(name, &text.replace("(POLICY", &format!("({POLICY}")).replace(" POLICY", &format!(" {POLICY}")));
        let [scp] = &inventory.scps[..] else { panic!("no one policy in {name}") };
        let kinds: Vec<_> = scp.targets.iter().map(|target| target.kind).collect();
        assert_eq!(kinds, [OrgTargetKind::Root, OrgTargetKind::OrganizationalUnit, OrgTargetKind::Account]);
    }
}

#[test]
fn every_node_role_is_listed_with_its_cluster() {
    let inventory = pasted(
        "main.tf",
        r#"
        module "eks" {
          source                   = "terraform-aws-modules/eks/aws"
          version                  = "21.1.0"
          name                     = "shop"
          compute_config           = { enabled = true, node_pools = ["system"] }
          eks_managed_node_groups  = { managed = {} }
          self_managed_node_groups = { own = {} }
          access_entries           = { admin = { principal_arn = "arn:aws:iam::111122223333:role/admin" } }
        }
        module "karpenter" {
          source       = "terraform-aws-modules/eks/aws//modules/karpenter"
          version      = "21.1.0"
          cluster_name = module.eks.cluster_name
        }"#,
    );
    let kinds: Vec<_> = inventory.node_roles.iter().map(|node| node.kind).collect();
    assert_eq!(kinds, [NodeKind::AutoMode, NodeKind::SelfManaged, NodeKind::Karpenter, NodeKind::ManagedGroup]);
    for node in &inventory.node_roles {
        assert_eq!(node.cluster.as_ref().unwrap().str(), "shop");
        assert!(inventory.role(node.role.str()).is_some());
    }
}

#[test]
fn an_unread_module_affects_what_it_is_told_of_whatever_its_label() {
    let root = |label: &str, arguments: &str| {
        let text = format!(
            "resource \"aws_iam_role\" \"r\" {{ name = \"dns\" }}\nresource \"aws_eks_cluster\" \"c\" {{ name = \"shop\" }}\n\
             module \"{label}\" {{\n source = \"acme/x/aws\"\n {arguments}\n}}\n\
             resource \"aws_sqs_queue\" \"q\" {{ name = \"a-${{lower(module.{label}.queues[0])}}\" }}"
        );
        walked(&[("main.tf", &text)]).remove(0).inventory
    };
    for label in ["dashboards", "eks_iam_roles"] {
        let apart = root(label, "tags = { Cluster = \"shop\" }");
        assert_eq!((apart.gaps[0].kind, &apart.gaps[0].grants), (GapKind::Module, &MayGrant::NoOne));
        assert!(apart.clusters[0].is_whole);
        assert!(apart.gaps[0].is_source_of(apart.queues[0].name.str()));
        assert!(!apart.gaps[0].is_source_of(&symbol::named(&format!("${{module.{label}_2.id}}"))));

        let told = root(label, "a = [aws_iam_role.r.arn]\n b = aws_eks_cluster.c.name");
        assert_eq!(told.gaps[0].grants, MayGrant::Role("dns".into()));
        assert!(!told.clusters[0].is_whole);
    }
}

#[test]
fn unknown_values_may_override_only_what_comes_before_them() {
    let text = "resource \"helm_release\" \"r\" {\n values = [yamlencode({ a = 1, b = 1 }), var.extra, yamlencode({ b = 2 })]\n set = [{ name = \"c.d\", value = 3 }]\n}";
    let inventory = pasted("main.tf", text);
    let (release, gap) = (&inventory.helm_releases[0], &inventory.gaps[0]);
    assert_eq!(gap.kind, GapKind::Values);
    let paths: [&[&str]; 4] = [&["a"], &["b"], &["c", "d"], &["c", "e"]];
    assert_eq!(paths.map(|path| release.may_override(path)), [Some(gap.span), None, None, Some(gap.span)]);
}

#[test]
fn variants_of_one_root_are_alternatives() {
    let root = "variable \"env\" {}\nresource \"aws_iam_role\" \"r\" { name = var.env }";
    let scopes = walked(&[
        ("a (1)/main.tf", root),
        ("a (1)/dev.tfvars", "env = \"dev\""),
        ("a (1)/prod.tfvars", "env = \"prod\""),
        ("b/main.tf", root),
    ]);
    assert_eq!(scopes.iter().map(|scope| scope.path.as_str()).collect::<Vec<_>>(), ["a (1)", "a (1)", "b"]);
    assert_eq!(
        scopes.iter().map(|scope| scope.is_alternative_of(&scopes[0])).collect::<Vec<_>>(),
        [false, true, false]
    );
}

#[test]
fn a_broken_file_counts_only_where_a_result_may_depend_on_it() {
    let is_depended_on =
        |files: &[(&str, &str)]| walked(files).iter().flat_map(|it| &it.inventory.problems).any(|it| it.is_depended_on);
    let broken = ("a/dash.tf", "resource \"grafana_dashboard\" \"d\" {\n x = \n}");
    assert!(!is_depended_on(&[broken]));
    assert!(is_depended_on(&[broken, ("a/iam.tf", "resource \"aws_iam_role\" \"r\" {}")]));
    assert!(is_depended_on(&[("a/iam.tf", "resource \"aws_iam_role\" \"r\" {\n x = \n}")]));

    let manifest = ("k/sa.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a: b\n");
    assert!(!is_depended_on(&[manifest]));
    assert!(is_depended_on(&[manifest, ("k/kustomization.yaml", "resources: [sa.yaml]")]));
}
