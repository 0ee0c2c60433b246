// Where the chart of each catalogued workload is kept.

/**
 * @typedef {object} Chart
 * @property {string} controller
 * @property {string} repository
 * @property {string} path
 * @property {string} [key] Where its values have the service account.
 * @property {object} [needs] The values that it cannot render without.
 * @property {string} [library] The path of a library chart that it depends on.
 * @property {number} [probes] How many of the probes to try, where another chart has the same templates.
 */

const ACK = "acm cloudwatchlogs dynamodb ec2 ecr efs eks elasticache eventbridge iam kms lambda rds route53 s3 secretsmanager sns sqs".split(" ");
const THANOS = { compactor: "compactor", receive: "receive", ruler: "ruler", "store-gateway": "storegateway" };
const controllerKey = "controller.serviceAccount";
const argo = { repository: "argoproj+argo-helm", path: "charts/argo-cd" };
const efs = { repository: "kubernetes-sigs+aws-efs-csi-driver", path: "charts/aws-efs-csi-driver" };
const grafana = "grafana-community+helm-charts";
const prometheus = "prometheus-community+helm-charts";

/** @type {Chart[]} */
export const CHARTS = [
  ...ACK.map((service) => ({ controller: `ack-${service}`, repository: `aws-controllers-k8s+${service}-controller`, path: "helm", probes: service === "s3" ? undefined : 1 })),
  ...Object.entries(THANOS).map(([id, section]) => ({
    controller: `thanos-${id}`,
    repository: "bitnami+charts",
    path: "bitnami/thanos",
    library: "bitnami/common",
    key: `${section}.serviceAccount`,
    needs: { objstoreConfig: "type: S3", [section]: { enabled: true, ...(id === "ruler" && { alertmanagers: ["http://alerts"], config: "groups: []" }) } },
  })),
  {
    controller: "adot-collector",
    repository: "open-telemetry+opentelemetry-helm-charts",
    path: "charts/opentelemetry-collector",
    needs: { mode: "deployment", image: { repository: "collector" } },
  },
  { controller: "argo-cd", ...argo, key: controllerKey },
  { controller: "argo-cd-server", ...argo, key: "server.serviceAccount" },
  { controller: "aws-ebs-csi-driver", repository: "kubernetes-sigs+aws-ebs-csi-driver", path: "charts/aws-ebs-csi-driver", key: controllerKey },
  { controller: "aws-efs-csi-driver", ...efs, key: controllerKey },
  { controller: "aws-efs-csi-driver-node", ...efs, key: "node.serviceAccount" },
  { controller: "aws-for-fluent-bit", repository: "aws+eks-charts", path: "stable/aws-for-fluent-bit" },
  { controller: "aws-fsx-csi-driver", repository: "kubernetes-sigs+aws-fsx-csi-driver", path: "charts/aws-fsx-csi-driver", key: controllerKey },
  {
    controller: "aws-load-balancer-controller",
    repository: "kubernetes-sigs+aws-load-balancer-controller",
    path: "helm/aws-load-balancer-controller",
    needs: { clusterName: "shop", webhookTLS: { caCert: "a", cert: "b", key: "c" } },
  },
  {
    controller: "aws-node-termination-handler",
    repository: "aws+aws-node-termination-handler",
    path: "config/helm/aws-node-termination-handler",
    needs: { enableSqsTerminationDraining: true, queueURL: "https://sqs" },
  },
  { controller: "cert-manager", repository: "cert-manager+cert-manager", path: "deploy/charts/cert-manager" },
  {
    controller: "cluster-autoscaler",
    repository: "kubernetes+autoscaler",
    path: "cluster-autoscaler/charts/cluster-autoscaler",
    key: "rbac.serviceAccount",
    needs: { autoDiscovery: { clusterName: "shop" } },
  },
  { controller: "external-dns", repository: "kubernetes-sigs+external-dns", path: "charts/external-dns" },
  { controller: "external-dns", repository: "bitnami+charts", path: "bitnami/external-dns", library: "bitnami/common" },
  { controller: "external-secrets", repository: "external-secrets+external-secrets", path: "deploy/charts/external-secrets", needs: { installCRDs: false } },
  { controller: "fluent-bit", repository: "fluent+helm-charts", path: "charts/fluent-bit" },
  { controller: "karpenter", repository: "aws+karpenter-provider-aws", path: "charts/karpenter", needs: { settings: { clusterName: "shop" } } },
  { controller: "keda", repository: "kedacore+charts", path: "keda", key: "serviceAccount.operator" },
  {
    controller: "kube-prometheus-stack",
    repository: prometheus,
    path: "charts/kube-prometheus-stack",
    key: "prometheus.serviceAccount",
    needs: { defaultRules: { create: false }, grafana: { enabled: false }, nodeExporter: { enabled: false }, kubeStateMetrics: { enabled: false } },
  },
  {
    controller: "loki",
    repository: "grafana+loki",
    path: "production/helm/loki",
    needs: { loki: { useTestSchema: true, storage: { bucketNames: { chunks: "chunks", ruler: "rules", admin: "admin" } } } },
  },
  {
    controller: "mountpoint-s3-csi-driver",
    repository: "awslabs+mountpoint-s3-csi-driver",
    path: "charts/aws-mountpoint-s3-csi-driver",
    key: "node.serviceAccount",
    needs: { unsupportedDevInstall: true },
  },
  { controller: "prometheus", repository: prometheus, path: "charts/prometheus", key: "serviceAccounts.server" },
  { controller: "tempo", repository: grafana, path: "charts/tempo" },
  { controller: "tempo", repository: grafana, path: "charts/tempo-distributed", needs: { ingest: { kafka: { address: "kafka:9092" } } } },
  { controller: "velero", repository: "vmware-tanzu+helm-charts", path: "charts/velero", key: "serviceAccount.server" },
  { controller: "vpc-cni", repository: "aws+amazon-vpc-cni-k8s", path: "charts/aws-vpc-cni" },
];
