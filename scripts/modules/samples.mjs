// The arguments with which `module-facts.mjs` calls each module. `@name@` marks where a value ends up in a policy, and
// `ROLE` is the name by which the role is found again. The outlines in core/data/modules use the same names.

/**
 * @typedef {Record<string, unknown>} Arguments
 * @typedef {Record<string, [off: Arguments, on: Arguments]>} Choices
 * @typedef {{ policy: string, fixed: Arguments, flag?: string, choices?: Choices, isSized?: boolean }} Sample
 * @typedef {{ id: string, repository: string, folder?: string, calls?: string[], file?: string, majors: number[], samples: Sample[] }} Source
 */

/** @param {string[]} names @returns {Choices} */
const switches = (...names) => Object.fromEntries(names.map((name) => [name, [{ [name]: false }, { [name]: true }]]));
/** @param {string[]} names @returns {Choices} */
const lists = (...names) => Object.fromEntries(names.map((name) => [name, [{}, { [name]: [`@${name}@`] }]]));
/** @param {string[]} names @returns {Choices} */
const texts = (...names) => Object.fromEntries(names.map((name) => [name, [{}, { [name]: `@${name}@` }]]));

/** The choice that the script makes by itself, in the provider's region. @type {Choices} */
const china = { china: [{}, {}] };
const cluster = { cluster_name: "@cluster_name@" };
/** @type {Choices} */
const queue = { queue: [{ enable_spot_termination: false }, { queue_name: "@queue@" }] };
/** @param {string} name @returns {Choices} */
const cni = (name) => ({ cni: [{ [name]: false }, { [name]: true }] });

/** The policies that a role module attaches on request. @param {Record<string, Choices>} flags @returns {Sample[]} */
const attachable = (flags) =>
  Object.entries(flags).map(([name, choices]) => {
    const flag = `attach_${name}_policy`;
    return { policy: "role", flag, choices, fixed: { name: "ROLE", role_name: "ROLE", [flag]: true } };
  });

const secrets = lists("external_secrets_ssm_parameter_arns", "external_secrets_secrets_manager_arns", "external_secrets_kms_key_arns");
const everyRoleModule = {
  amazon_managed_service_prometheus: lists("amazon_managed_service_prometheus_workspace_arns"),
  cert_manager: lists("cert_manager_hosted_zone_arns"),
  external_dns: lists("external_dns_hosted_zone_arns"),
};
const serviceAccountRole = {
  ...everyRoleModule,
  cloudwatch_observability: {},
  cluster_autoscaler: lists("cluster_autoscaler_cluster_names", "cluster_autoscaler_cluster_ids"),
  ebs_csi: lists("ebs_csi_kms_cmk_ids", "ebs_csi_kms_cmk_arns"),
  efs_csi: {},
  external_secrets: { ...secrets, ...switches("external_secrets_secrets_manager_create_permission") },
  fsx_lustre_csi: lists("fsx_lustre_csi_service_role_arns"),
  load_balancer_controller: {},
  load_balancer_controller_targetgroup_binding_only: lists("load_balancer_controller_targetgroup_arns"),
  mountpoint_s3_csi: lists("mountpoint_s3_csi_bucket_arns", "mountpoint_s3_csi_path_arns", "mountpoint_s3_csi_kms_arns"),
  node_termination_handler: lists("node_termination_handler_sqs_queue_arns"),
  velero: lists("velero_s3_bucket_arns"),
  vpc_cni: switches("vpc_cni_enable_ipv4", "vpc_cni_enable_ipv6", "vpc_cni_enable_cloudwatch_logs"),
};

/** @param {string} policy @param {Choices} [choices] @param {Arguments} [fixed] @returns {Sample} */
const addon = (policy, choices = {}, fixed = {}) => ({
  policy,
  choices,
  fixed: { ...cluster, [`enable_${policy}`]: true, ...fixed, [policy]: { name: "ROLE", role_name: "ROLE", ...Object(fixed[policy]) } },
});

const eks = "terraform-aws-modules/terraform-aws-eks";
const iam = "terraform-aws-modules/terraform-aws-iam";
const compute = { enabled: true, node_pools: ["system"] };
/** @type {Choices} */
const autoMode = { auto_mode: [{}, { compute_config: compute, cluster_compute_config: compute }] };
const named = { name: "cluster", cluster_name: "cluster", attach_encryption_policy: false, attach_cluster_encryption_policy: false };
/** @param {boolean} on */
const nodeGroup = (on) => ({ eks_managed_node_groups: { one: { iam_role_name: "ROLE", iam_role_attach_cni_policy: on } } });
/** @param {string} id @param {string} file @param {number[]} majors @returns {Source} */
const published = (id, file, majors) => ({ id, repository: `kubernetes-sigs/${id}`, file, majors, samples: [] });

const OLD_ADDONS = ["aws_ebs_csi_driver", "aws_efs_csi_driver", "aws_load_balancer_controller", "cluster_autoscaler"];

/** @type {Source[]} */
export const SOURCES = [
  {
    id: "eks",
    repository: eks,
    folder: "",
    calls: ["modules/eks-managed-node-group"],
    majors: [18, 19, 20, 21],
    samples: [
      { policy: "cluster", fixed: { ...named, iam_role_name: "ROLE" }, choices: { ...autoMode, ...switches("enable_auto_mode_custom_tags") } },
      { policy: "node", fixed: { ...named, ...autoMode.auto_mode?.[1], node_iam_role_name: "ROLE" } },
      { policy: "group", fixed: named, choices: { cni: [nodeGroup(false), nodeGroup(true)] } },
    ],
  },
  {
    id: "karpenter-19",
    repository: eks,
    folder: "modules/karpenter",
    majors: [18, 19],
    samples: [
      {
        policy: "controller",
        fixed: { ...cluster, irsa_name: "ROLE", create_iam_role: false, iam_role_arn: "@node_role@" },
        choices: {
          ...queue,
          ...texts("irsa_tag_key", "irsa_subnet_account_id"),
          ...lists("irsa_tag_values", "irsa_ssm_parameter_arns"),
          ...switches("enable_karpenter_instance_profile_creation"),
        },
      },
      { policy: "node", fixed: { ...cluster, iam_role_name: "ROLE" }, choices: cni("iam_role_attach_cni_policy") },
    ],
  },
  {
    id: "karpenter",
    repository: eks,
    folder: "modules/karpenter",
    majors: [20, 21],
    samples: [
      {
        policy: "controller",
        isSized: true,
        fixed: { ...cluster, iam_role_name: "ROLE", create_node_iam_role: false, node_iam_role_arn: "@node_role@" },
        choices: { ...queue, ...china, ...lists("ami_id_ssm_parameter_arns"), ...switches("enable_v1_permissions") },
      },
      { policy: "node", fixed: { ...cluster, node_iam_role_name: "ROLE" }, choices: cni("node_iam_role_attach_cni_policy") },
    ],
  },
  {
    id: "irsa-5",
    repository: iam,
    folder: "modules/iam-role-for-service-accounts-eks",
    majors: [5],
    samples: attachable({
      ...serviceAccountRole,
      karpenter_controller: {
        ...texts("karpenter_controller_cluster_name", "karpenter_controller_cluster_id", "karpenter_tag_key", "karpenter_sqs_queue_arn", "karpenter_subnet_account_id"),
        ...lists("karpenter_controller_node_iam_role_arns", "karpenter_controller_ssm_parameter_arns"),
        ...switches("enable_karpenter_instance_profile_creation"),
      },
    }),
  },
  { id: "irsa", repository: iam, folder: "modules/iam-role-for-service-accounts", majors: [6], samples: attachable(serviceAccountRole) },
  {
    id: "pod-identity",
    repository: "terraform-aws-modules/terraform-aws-eks-pod-identity",
    folder: "",
    majors: [1, 2],
    samples: attachable({
      ...everyRoleModule,
      aws_cloudwatch_observability: {},
      aws_ebs_csi: lists("aws_ebs_csi_kms_arns"),
      aws_efs_csi: {},
      aws_fsx_lustre_csi: lists("aws_fsx_lustre_csi_service_role_arns"),
      aws_lb_controller: {},
      aws_lb_controller_targetgroup_binding_only: lists("aws_lb_controller_targetgroup_arns"),
      aws_node_termination_handler: lists("aws_node_termination_handler_sqs_queue_arns"),
      aws_vpc_cni: switches("aws_vpc_cni_enable_ipv4", "aws_vpc_cni_enable_ipv6", "aws_vpc_cni_enable_cloudwatch_logs"),
      cluster_autoscaler: lists("cluster_autoscaler_cluster_names"),
      external_secrets: { ...secrets, ...switches("external_secrets_create_permission") },
      mountpoint_s3_csi: lists("mountpoint_s3_csi_bucket_arns", "mountpoint_s3_csi_bucket_path_arns"),
      velero: lists("velero_s3_bucket_arns", "velero_s3_bucket_path_arns", "velero_kms_arns"),
    }),
  },
  {
    id: "blueprints",
    repository: "aws-ia/terraform-aws-eks-blueprints-addons",
    folder: "",
    majors: [1],
    samples: [
      addon("aws_efs_csi_driver"),
      addon("aws_load_balancer_controller"),
      addon("aws_node_termination_handler", lists("aws_node_termination_handler_asg_arns"), { aws_node_termination_handler_sqs: { queue_name: "@queue@" } }),
      addon("cert_manager", lists("cert_manager_route53_hosted_zone_arns")),
      addon("cluster_autoscaler", {}, { cluster_version: "1.26" }),
      addon("external_dns", lists("external_dns_route53_zone_arns")),
      addon("external_secrets", secrets),
      addon(
        "karpenter",
        {
          queue: [{ karpenter_enable_spot_termination: false }, { karpenter_sqs: { queue_name: "@queue@" } }],
          ...switches("karpenter_enable_instance_profile_creation"),
        },
        { karpenter_node: { create_iam_role: false, iam_role_arn: "@node_role@" } },
      ),
      addon("velero", {}, { velero: { s3_backup_location: "arn:@partition@:s3:::@bucket@/@prefix@" } }),
      { policy: "node", fixed: { ...cluster, enable_karpenter: true, karpenter_node: { iam_role_name: "ROLE" } } },
    ],
  },
  {
    id: "blueprints-4",
    repository: "aws-ia/terraform-aws-eks-blueprints",
    folder: "modules/kubernetes-addons",
    calls: ["modules/irsa", ...["helm-addon", ...OLD_ADDONS].map((name) => `modules/kubernetes-addons/${name.replaceAll("_", "-")}`)],
    majors: [4],
    samples: OLD_ADDONS.map((policy) => {
      const name = policy === "aws_ebs_csi_driver" ? `self_managed_${policy}` : policy;
      return { policy, fixed: { eks_cluster_id: "ROLE@eks_cluster_id@", [`enable_${name}`]: true, [`${name}_helm_config`]: { name: "ROLE" } } };
    }),
  },
  published("aws-load-balancer-controller", "docs/install/iam_policy.json", [2, 3]),
  published("aws-ebs-csi-driver", "docs/example-iam-policy.json", [1]),
  published("aws-efs-csi-driver", "docs/iam-policy-example.json", [1, 2, 3]),
];
