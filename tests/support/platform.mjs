// A repository whose clusters each call one module, which installs Karpenter and ExternalDNS under roles of their own.

import { folder, POLICY } from "./command.mjs";

const ISSUER = "oidc.eks.eu-west-1.amazonaws.com/id/AB12";
const document = (...Statement) => JSON.stringify({ Version: "2012-10-17", Statement }, null, 2);

export function trust(serviceAccount, operator = "StringEquals") {
  const Principal = { Federated: `arn:aws:iam::111122223333:oidc-provider/${ISSUER}` };
  const Condition = { [operator]: { [`${ISSUER}:sub`]: `system:serviceaccount:${serviceAccount}` } };
  return document({ Effect: "Allow", Action: "sts:AssumeRoleWithWebIdentity", Principal, Condition });
}

export const allowing = (Action, Resource = "*") => document({ Effect: "Allow", Action, Resource });
export const DNS_ACTIONS = ["route53:ChangeResourceRecordSets", "route53:ListHostedZones", "route53:ListResourceRecordSets"];

export const controller = (chart, version, policy, values = {}) => `resource "aws_iam_role" "${chart}" {
  name               = "\${var.name}-${chart}"
  assume_role_policy = <<EOF
${trust(`kube-system:${chart}`)}
EOF
}

resource "aws_iam_role_policy" "${chart}" {
  role   = aws_iam_role.${chart}.name
  policy = <<EOF
${policy.trim()}
EOF
}

resource "helm_release" "${chart}" {
  name      = "${chart}"
  namespace = "kube-system"
  chart     = "${chart}"
  version   = ${version}
  values = [<<EOF
${JSON.stringify({ ...values, serviceAccount: { annotations: { "eks.amazonaws.com/role-arn": `arn:aws:iam::111122223333:role/\${var.name}-${chart}` } } })}
EOF
  ]
}
`;

export const environment = (name, karpenter = "0.32.0") => `provider "aws" {
  region = "eu-west-1"
}

module "cluster" {
  source    = "../../modules/cluster"
  name      = "${name}"
  karpenter = "${karpenter}"
}
`;

export const KARPENTER_POLICY = POLICY.replaceAll("prod", "${var.name}");

export const platform = (names = ["dev", "prod"]) => ({
  "modules/cluster/variables.tf": 'variable "name" {}\nvariable "karpenter" {}\n',
  "modules/cluster/karpenter.tf": controller("karpenter", "var.karpenter", KARPENTER_POLICY, { settings: { clusterName: "${var.name}" } }),
  "modules/cluster/dns.tf": controller("external-dns", '"1.16.1"', allowing(DNS_ACTIONS)),
  ...Object.fromEntries(names.map((name) => [`envs/${name}/main.tf`, environment(name)])),
});

/** A folder whose files are committed on the branch `main`. */
export function repository(files) {
  const here = folder(files);
  const { git } = here;
  const commit = () => {
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch", "main");
  commit();
  return { ...here, commit, edit: (name, from, to) => here.write(name, here.read(name).replace(from, to)) };
}

/** ExternalDNS cannot change a record in any cluster. */
export const breakDns = (here) => here.edit("modules/cluster/dns.tf", '"route53:ChangeResourceRecordSets",', "");
