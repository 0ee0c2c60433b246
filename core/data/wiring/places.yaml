# Every place that refers to a role, an instance profile or a queue, and the form that it takes.
# A controller's own settings are in its catalog file, as `references`. docs/catalog.schema.json describes the fields.

- title: "`rolearn` in `aws-auth`"
  part: awsAuth
  takes: arn-without-path
  breaks: The mapping never matches, so the role cannot reach the cluster.

- title: an access entry
  part: accessEntry
  takes: principal
  breaks: EKS refuses the entry as an invalid principal.

- title: the annotation `eks.amazonaws.com/role-arn`
  part: roleAnnotation
  takes: arn
  pathIsUnverified: true
  breaks: STS refuses the pod's token, so the pod has no credentials.

- title: an add-on's service account role
  part: addon
  takes: arn
  pathIsUnverified: true
  breaks: The add-on gets no credentials.

- title: a Pod Identity association
  part: association
  takes: arn
  pathIsUnverified: true
  sameAccount: true
  breaks: EKS refuses the association.

- title: the cluster's role
  part: clusterRole
  takes: arn
  sameAccount: true
  breaks: EKS refuses the cluster.

- title: Auto Mode's `nodeRoleArn`
  part: nodeRole
  takes: arn
  sameAccount: true
  breaks: EKS refuses the compute configuration.

- title: a policy's attachment
  part: policyOwner
  takes: name
  breaks: IAM refuses to give the role the policy.

- title: an instance profile
  part: instanceProfile
  takes: name
  breaks: IAM refuses to add the role to the profile.

- title: a trust policy's `Principal`
  part: trustPrincipal
  takes: trusted
  breaks: IAM refuses the policy with `Invalid principal in policy`.

- title: the `Resource` of `iam:PassRole` or `sts:AssumeRole`
  part: roleResource
  takes: pattern
  warns: true
  breaks: The statement does not cover the role.

- title: a role to assume
  part: assumedRole
  takes: arn
  breaks: STS refuses the call.

- title: the annotation `iam.amazonaws.com/role`
  part: podAnnotation
  takes: path-and-name
  breaks: kube2iam asks STS for a role that does not exist.

- title: a NodeClass's `spec.role`
  at: NodeClass.eks.amazonaws.com:spec.role
  takes: name
  breaks: The NodeClass never becomes ready, and its node pools stay NotReady.

- title: a NodeClass's `spec.instanceProfile`
  at: NodeClass.eks.amazonaws.com:spec.instanceProfile
  of: instance profile
  takes: name
  breaks: The NodeClass never becomes ready, and its node pools stay NotReady.
