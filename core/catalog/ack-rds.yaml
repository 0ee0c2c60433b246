# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-rds
name: ACK's RDS controller
repository: aws-controllers-k8s/rds-controller
releases: [1.4.2..26, 1.5.0, 1.6.0..3, 1.7.0..12, 1.8.0..1, 1.9.0..4, 1.10.0..2, 1.11.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/rds-controller]
  charts: [rds-chart]
  values: [serviceAccount.name=ack-rds-controller]
  signs: ["*.rds.services.k8s.aws:kind"]
  requires: ["*.rds.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-rds-controller, chartName: ack-rds-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [rds.services.k8s.aws]
managedPolicies: [AmazonRDSFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }
  rdsCluster: { title: rds cluster, many: true, optional: true }
  rdsClusterEndpoint: { title: rds cluster-endpoint, many: true, optional: true }
  rdsClusterPg: { title: rds cluster-pg, many: true, optional: true,
    from: "DBClusterParameterGroup.rds.services.k8s.aws:spec.name" }
  rdsClusterSnapshot: { title: rds cluster-snapshot, many: true, optional: true }
  rdsDb: { title: rds db, many: true, optional: true }
  rdsDbProxy: { title: rds db-proxy, many: true, optional: true }
  rdsGlobalCluster: { title: rds global-cluster, many: true, optional: true }
  rdsOg: { title: rds og, many: true, optional: true }
  rdsPg: { title: rds pg, many: true, optional: true, from: "DBParameterGroup.rds.services.k8s.aws:spec.name" }
  rdsSnapshot: { title: rds snapshot, many: true, optional: true }
  rdsSubgrp: { title: rds subgrp, many: true, optional: true, from: "DBSubnetGroup.rds.services.k8s.aws:spec.name" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.rds.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.rds.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  dbCluster: { title: the kind DBCluster, kind: true, default: true, on: DBCluster.rds.services.k8s.aws:kind, off: &shown ["*.rds.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  dbClusterEndpoint: { title: the kind DBClusterEndpoint, kind: true, default: true, on: DBClusterEndpoint.rds.services.k8s.aws:kind, off: *shown }
  dbClusterParameterGroup: { title: the kind DBClusterParameterGroup, kind: true, default: true, on: DBClusterParameterGroup.rds.services.k8s.aws:kind, off: *shown }
  dbClusterSnapshot: { title: the kind DBClusterSnapshot, kind: true, default: true, on: DBClusterSnapshot.rds.services.k8s.aws:kind, off: *shown }
  dbInstance: { title: the kind DBInstance, kind: true, default: true, on: DBInstance.rds.services.k8s.aws:kind, off: *shown }
  dbParameterGroup: { title: the kind DBParameterGroup, kind: true, default: true, on: DBParameterGroup.rds.services.k8s.aws:kind, off: *shown }
  dbProxy: { title: the kind DBProxy, kind: true, default: true, on: DBProxy.rds.services.k8s.aws:kind, off: *shown }
  dbSnapshot: { title: the kind DBSnapshot, kind: true, default: true, on: DBSnapshot.rds.services.k8s.aws:kind, off: *shown }
  dbSubnetGroup: { title: the kind DBSubnetGroup, kind: true, default: true, on: DBSubnetGroup.rds.services.k8s.aws:kind, off: *shown }
  globalCluster: { title: the kind GlobalCluster, kind: true, default: true, on: GlobalCluster.rds.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.rds.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <rds-1.11.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: dbCluster
    denied: The DBCluster never syncs.
    evidence: pkg/resource/db_cluster/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBClusters, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", resourceTags: managed, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.snapshotIdentifier", tags: managed, resourceTags: managed, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.snapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{region}:{account}:og:{rdsOg}", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.snapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.snapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, tags: managed }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: managed }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{region}:{account}:og:{rdsOg}", feature: writes, tags: managed }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.monitoringRoleARN|monitoringRoleRef", impliedBy: rds:CreateDBCluster, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:ModifyDBCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: rds:DeleteDBCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", feature: writes, severity: warning, denied: It cannot be deleted. }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", releases: ">=1.4.5", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.sourceDBClusterIdentifier", tags: managed, resourceTags: managed, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", releases: ">=1.4.5", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.sourceDBClusterIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{region}:{account}:og:{rdsOg}", releases: ">=1.4.5", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.sourceDBClusterIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", releases: ">=1.4.5", feature: writes, if: "DBCluster.rds.services.k8s.aws:spec.sourceDBClusterIdentifier", tags: managed, unverified: true }
  - feature: dbClusterEndpoint
    denied: The DBClusterEndpoint never syncs.
    evidence: pkg/resource/db_cluster_endpoint/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBClusterEndpoints, resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBClusterEndpoint, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", releases: ">=1.4.17", feature: writes, tags: managed }
      - { action: rds:CreateDBClusterEndpoint, resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", feature: writes, tags: managed }
      - { action: rds:ModifyDBClusterEndpoint, resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBClusterEndpoint, resource: "arn:{partition}:rds:{region}:{account}:cluster-endpoint:{rdsClusterEndpoint}", releases: ">=1.4.17", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbClusterParameterGroup
    denied: The DBClusterParameterGroup never syncs.
    evidence: pkg/resource/db_cluster_parameter_group/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBClusterParameterGroups, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", resourceTags: managed, unverified: true }
      - { action: rds:DescribeDBClusterParameters, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", if: "DBClusterParameterGroup.rds.services.k8s.aws:spec.name", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBClusterParameterGroup, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: managed }
      - { action: [rds:ResetDBClusterParameterGroup, rds:ModifyDBClusterParameterGroup], resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, resourceTags: managed, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBClusterParameterGroup, resource: "arn:{partition}:rds:{region}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbClusterSnapshot
    denied: The DBClusterSnapshot never syncs.
    evidence: pkg/resource/db_cluster_snapshot/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBClusterSnapshots, resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBClusterSnapshot, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, tags: managed }
      - { action: rds:CreateDBClusterSnapshot, resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", feature: writes, tags: managed }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBClusterSnapshot, resource: "arn:{partition}:rds:{region}:{account}:cluster-snapshot:{rdsClusterSnapshot}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbInstance
    denied: The DBInstance never syncs.
    evidence: pkg/resource/db_instance/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBInstances, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", resourceTags: managed, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.dbSnapshotIdentifier", tags: managed, resourceTags: managed, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:og:{rdsOg}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.dbSnapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.dbSnapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.dbSnapshotIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.sourceDBInstanceIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.sourceDBInstanceIdentifier", tags: managed, resourceTags: managed, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{region}:{account}:og:{rdsOg}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.sourceDBInstanceIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.sourceDBInstanceIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.sourceDBInstanceIdentifier", tags: managed, unverified: true }
      - { action: rds:CreateDBInstance, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "DBInstance.rds.services.k8s.aws:spec.monitoringRoleARN|monitoringRoleRef", impliedBy: rds:CreateDBInstance, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:ModifyDBInstance, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBInstance, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbParameterGroup
    denied: The DBParameterGroup never syncs.
    evidence: pkg/resource/db_parameter_group/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBParameterGroups, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", resourceTags: managed, unverified: true }
      - { action: rds:DescribeDBParameters, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", if: "DBParameterGroup.rds.services.k8s.aws:spec.name", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBParameterGroup, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, tags: managed }
      - { action: [rds:ResetDBParameterGroup, rds:ModifyDBParameterGroup], resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, resourceTags: managed, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBParameterGroup, resource: "arn:{partition}:rds:{region}:{account}:pg:{rdsPg}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbProxy
    denied: The DBProxy never syncs.
    evidence: pkg/resource/db_proxy/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBProxies, resource: "arn:{partition}:rds:{region}:{account}:db-proxy:{rdsDbProxy}", resourceTags: managed }
      - { action: rds:CreateDBProxy, resource: "*", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "DBProxy.rds.services.k8s.aws:spec.roleARN|roleRef", impliedBy: rds:CreateDBProxy, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: rds:ModifyDBProxy, resource: "arn:{partition}:rds:{region}:{account}:db-proxy:{rdsDbProxy}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBProxy, resource: "arn:{partition}:rds:{region}:{account}:db-proxy:{rdsDbProxy}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbSnapshot
    denied: The DBSnapshot never syncs.
    evidence: pkg/resource/db_snapshot/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBSnapshots, resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:db:{rdsDb}", feature: writes, tags: managed }
      - { action: rds:CreateDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", feature: writes, tags: managed }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:ModifyDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBSnapshot, resource: "arn:{partition}:rds:{region}:{account}:snapshot:{rdsSnapshot}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dbSubnetGroup
    denied: The DBSubnetGroup never syncs.
    evidence: pkg/resource/db_subnet_group/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeDBSubnetGroups, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", resourceTags: managed }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", resourceTags: managed, unverified: true }
      - { action: rds:CreateDBSubnetGroup, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: managed }
      - { action: rds:ModifyDBSubnetGroup, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBSubnetGroup, resource: "arn:{partition}:rds:{region}:{account}:subgrp:{rdsSubgrp}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: globalCluster
    denied: The GlobalCluster never syncs.
    evidence: pkg/resource/global_cluster/sdk.go@v1.11.1
    requests:
      - { action: rds:DescribeGlobalClusters, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", resourceTags: managed }
      - { action: rds:CreateGlobalCluster, resource: "arn:{partition}:rds:{region}:{account}:cluster:{rdsCluster}", feature: writes, tags: managed }
      - { action: rds:CreateGlobalCluster, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", feature: writes, tags: managed }
      - { action: rds:ModifyGlobalCluster, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteGlobalCluster, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", releases: ">=1.9.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
