// The arguments from which `module-oracle.mjs` generates calls. Each version is given those that it declares.

import { SOURCES } from "./samples.mjs";

/**
 * @typedef {object} Arguments
 * @property {Record<string, unknown>} fixed
 * @property {Record<string, unknown[]>} choices
 * @property {RegExp} [switches] Each call turns on one of the variables that this matches.
 * @property {string} [needs] Versions without this variable are left out.
 * @property {string[]} [except] Tags that are left out.
 * @property {boolean} [isUnnamed] rolefit leaves its role's name unknown.
 */
/** @typedef {import("./samples.mjs").Source & Arguments} Subject */

const issuer = "oidc.eks.eu-west-1.amazonaws.com/id/AB12";
const provider = `arn:aws:iam::111122223333:oidc-provider/${issuer}`;
const managed = "arn:aws:iam::aws:policy/ReadOnlyAccess";
const statement = { sid: "Own", effect: "Allow", actions: ["s3:GetObject"], resources: ["*"] };
const document = JSON.stringify({ Statement: [{ Effect: "Allow", Action: "s3:PutObject", Resource: "*" }] });
const condition = { test: "StringEquals", variable: "aws:SourceAccount", values: ["111122223333"] };
const zones = [["arn:aws:route53:::hostedzone/Z1"]];
/** @param {string[]} names */
const either = (...names) => Object.fromEntries(names.map((name) => [name, [true, false]]));
/** @param {string[]} names */
const on = (...names) => Object.fromEntries(names.map((name) => [name, [true]]));

/** @param {string} id @param {Subject["fixed"]} fixed @param {Subject["choices"]} choices @param {Partial<Subject>} [own] @returns {Subject} */
function subject(id, fixed, choices, own = {}) {
  const known = SOURCES.find((source) => source.id === id);
  return { repository: "terraform-aws-modules/terraform-aws-iam", majors: [5], samples: [], ...known, id, fixed, choices, ...own };
}

const role = {
  path: ["/team/"],
  role_path: ["/team/"],
  policies: [{ one: managed }],
  role_policy_arns: [{ one: managed }],
  ...either("use_name_prefix"),
};
const accounts = { main: { provider_arn: provider, namespace_service_accounts: ["apps:one", "apps:two"] } };
const serviceAccountRole = {
  ...role,
  ...on("attach_external_dns_policy", "attach_efs_csi_policy", "attach_cert_manager_policy"),
  ...either("create_policy"),
  external_dns_hosted_zone_arns: zones,
  permissions: [{ Own: statement }],
  source_policy_documents: [[document]],
  assume_role_condition_test: ["StringLike"],
  trust_condition_test: ["StringLike"],
};
const karpenter = {
  ...either("enable_irsa", "enable_pod_identity", "enable_spot_termination", "enable_v1_permissions", "enable_inline_policy"),
  ...either("iam_role_use_name_prefix", "node_iam_role_use_name_prefix", "node_iam_role_attach_cni_policy", "irsa_use_name_prefix"),
  iam_role_name: ["named"],
  node_iam_role_name: ["nodes"],
  iam_role_path: ["/team/"],
  queue_name: ["events"],
  iam_role_policies: [{ one: managed }],
  irsa_namespace_service_accounts: [["kube-system:karpenter"]],
};
const switches = /^attach_(aws_)?(ebs_csi|cluster_autoscaler|external_secrets|load_balancer_controller|lb_controller|node_termination_handler|velero|vpc_cni|karpenter_controller|mountpoint_s3_csi)_policy$/;
const cloudPosse = { name: "own", eks_cluster_oidc_issuer_url: `https://${issuer}`, service_account_name: "one", service_account_namespace: "apps" };
const forKarpenter = { cluster_name: "shop", irsa_oidc_provider_arn: provider };

export const SUBJECTS = [
  subject("eks", { name: "shop", cluster_name: "shop", create_cloudwatch_log_group: false, create_kms_key: false, attach_encryption_policy: false, attach_cluster_encryption_policy: false }, {
    ...either("iam_role_use_name_prefix", "enable_auto_mode_custom_tags"),
    iam_role_path: ["/team/"],
    compute_config: [{ enabled: true }, { enabled: true, node_pools: ["system"] }],
    cluster_compute_config: [{ enabled: true }, { enabled: true, node_pools: ["system"] }],
    eks_managed_node_groups: [{ one: {} }, { one: { name: "big", iam_role_use_name_prefix: false, iam_role_attach_cni_policy: false } }],
  }),
  subject("karpenter-19", forKarpenter, karpenter),
  subject("karpenter", forKarpenter, karpenter),
  subject("irsa-5", { role_name: "own", oidc_providers: accounts }, serviceAccountRole, { switches }),
  subject("irsa", { name: "own", oidc_providers: accounts }, serviceAccountRole, { switches }),
  subject("pod-identity", { name: "own" }, {
    ...role,
    ...on("attach_external_dns_policy", "attach_aws_efs_csi_policy", "attach_custom_policy"),
    external_dns_hosted_zone_arns: zones,
    additional_policy_arns: [{ one: managed }],
    policy_statements: [[statement]],
    source_policy_documents: [[document]],
    trust_policy_conditions: [[condition]],
  }, { switches }),
  subject("role", { name: "own" }, {
    ...role,
    ...either("enable_oidc", "create_inline_policy"),
    oidc_provider_urls: [[`https://${issuer}`]],
    oidc_subjects: [["system:serviceaccount:apps:one"]],
    oidc_wildcard_subjects: [["system:serviceaccount:apps:*"]],
    oidc_audiences: [["sts.amazonaws.com"]],
    trust_policy_permissions: [{ Pods: { actions: ["sts:AssumeRole"], principals: [{ type: "Service", identifiers: ["pods.eks.amazonaws.com"] }] } }],
    inline_policy_permissions: [{ Own: statement }],
  }, { folder: "modules/iam-role", majors: [6] }),
  subject("assumable", { create_role: true, role_name: "own", trusted_role_services: ["pods.eks.amazonaws.com"] }, {
    ...either("role_requires_mfa"),
    role_path: ["/team/"],
    trusted_role_actions: [["sts:TagSession"], ["sts:AssumeRole"]],
    role_sts_externalid: [["secret"]],
    custom_role_policy_arns: [[managed]],
    trust_policy_conditions: [[condition]],
  }, { folder: "modules/iam-assumable-role" }),
  subject("with-oidc", { create_role: true, role_name: "own", provider_url: `https://${issuer}` }, {
    role_path: ["/team/"],
    aws_account_id: ["444455556666"],
    role_policy_arns: [[managed]],
    oidc_fully_qualified_subjects: [["system:serviceaccount:apps:one"]],
    oidc_subjects_with_wildcards: [["system:serviceaccount:apps:*"]],
    oidc_fully_qualified_audiences: [["sts.amazonaws.com"]],
  }, { folder: "modules/iam-assumable-role-with-oidc" }),
  subject("addon", { name: "own", chart: "own", create_role: true, oidc_providers: { main: { provider_arn: provider, service_account: "one" } } }, {
    ...either("role_name_use_prefix", "create_policy"),
    role_name: ["named"],
    namespace: ["apps"],
    role_path: ["/team/"],
    role_policies: [{ one: managed }],
    policy_statements: [[statement]],
    source_policy_documents: [[document]],
    assume_role_condition_test: ["StringLike"],
  }, { repository: "aws-ia/terraform-aws-eks-blueprints-addon", folder: "", majors: [1] }),
  subject("blueprints", { cluster_name: "shop", cluster_endpoint: "https://shop", cluster_version: "1.30", oidc_provider_arn: provider }, {
    external_dns_route53_zone_arns: zones,
    cert_manager_route53_hosted_zone_arns: zones,
    aws_load_balancer_controller: [{ namespace: "apps" }, { role_name: "named", role_name_use_prefix: false }, { service_account_name: "own" }],
    external_secrets: [{ role_policies: { one: managed } }, { create_role: false }],
  }, { switches: /^enable_(aws_efs_csi_driver|aws_load_balancer_controller|cert_manager|cluster_autoscaler|external_dns|external_secrets)$/ }),
  subject("cloudposse-role", { ...cloudPosse, aws_iam_policy_document: [document] }, {
    aws_account_number: ["444455556666"],
    service_account_namespace_name_list: [["other:two"]],
    managed_policy_arns: [[managed]],
  }, { repository: "cloudposse/terraform-aws-eks-iam-role", folder: "", majors: [1, 2], isUnnamed: true }),
  subject("cloudposse-release", { ...cloudPosse, chart: "own", iam_role_enabled: true }, {
    ...either("iam_policy_enabled"),
    iam_policy_statements: [{ Own: statement }],
    iam_source_policy_documents: [[document]],
  }, { repository: "cloudposse/terraform-aws-helm-release", folder: "", majors: [0], isUnnamed: true }),
  subject("blueprints-4", { eks_cluster_id: "shop", eks_oidc_provider: issuer, enable_aws_efs_csi_driver: true }, {
    ...on("enable_cluster_autoscaler", "enable_aws_load_balancer_controller"),
    aws_efs_csi_driver_irsa_policies: [[managed]],
    irsa_iam_role_path: ["/team/"],
    // These two left the role's name to AWS by mistake. Its pods get it all the same.
  }, { needs: "eks_oidc_provider", except: ["v4.5.0", "v4.6.0"] }),
];
