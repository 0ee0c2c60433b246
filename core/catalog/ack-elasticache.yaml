# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-elasticache
name: ACK's ElastiCache controller
repository: aws-controllers-k8s/elasticache-controller
releases: [0.1.0..1, 0.2.0..6, 1.0.0..7, 1.1.0, 1.2.0..4, 1.3.0..5, 1.4.0..1, 1.5.0..2, 1.6.0, 1.7.0..1, 1.8.0]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/elasticache-controller]
  charts: [elasticache-chart]
  values: [serviceAccount.name=ack-elasticache-controller]
  signs: ["*.elasticache.services.k8s.aws:kind"]
  requires: ["*.elasticache.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-elasticache-controller, chartName: ack-elasticache-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [elasticache.services.k8s.aws]
managedPolicies: [AmazonElastiCacheFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  elasticacheCluster: { title: elasticache cluster, many: true, optional: true }
  elasticacheParametergroup: { title: elasticache parametergroup, many: true, optional: true,
    from: "CacheParameterGroup.elasticache.services.k8s.aws:spec.cacheParameterGroupName" }
  elasticacheReplicationgroup: { title: elasticache replicationgroup, many: true, optional: true }
  elasticacheServerlesscache: { title: elasticache serverlesscache, many: true, optional: true,
    from: "ServerlessCache.elasticache.services.k8s.aws:spec.serverlessCacheName" }
  elasticacheServerlesscachesnapshot: { title: elasticache serverlesscachesnapshot, many: true, optional: true,
    from: "ServerlessCacheSnapshot.elasticache.services.k8s.aws:spec.serverlessCacheSnapshotName" }
  elasticacheSnapshot: { title: elasticache snapshot, many: true, optional: true,
    from: "Snapshot.elasticache.services.k8s.aws:spec.snapshotName" }
  elasticacheSubnetgroup: { title: elasticache subnetgroup, many: true, optional: true,
    from: "CacheSubnetGroup.elasticache.services.k8s.aws:spec.cacheSubnetGroupName" }
  elasticacheUser: { title: elasticache user, many: true, optional: true }
  elasticacheUsergroup: { title: elasticache usergroup, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.elasticache.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.elasticache.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  cacheCluster: { title: the kind CacheCluster, kind: true, default: true, on: CacheCluster.elasticache.services.k8s.aws:kind, off: &shown ["*.elasticache.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  cacheParameterGroup: { title: the kind CacheParameterGroup, kind: true, default: true, on: CacheParameterGroup.elasticache.services.k8s.aws:kind, off: *shown }
  cacheSubnetGroup: { title: the kind CacheSubnetGroup, kind: true, default: true, on: CacheSubnetGroup.elasticache.services.k8s.aws:kind, off: *shown }
  replicationGroup: { title: the kind ReplicationGroup, kind: true, default: true, on: ReplicationGroup.elasticache.services.k8s.aws:kind, off: *shown }
  serverlessCache: { title: the kind ServerlessCache, kind: true, default: true, on: ServerlessCache.elasticache.services.k8s.aws:kind, off: *shown }
  serverlessCacheSnapshot: { title: the kind ServerlessCacheSnapshot, kind: true, default: true, on: ServerlessCacheSnapshot.elasticache.services.k8s.aws:kind, off: *shown }
  snapshot: { title: the kind Snapshot, kind: true, default: true, on: Snapshot.elasticache.services.k8s.aws:kind, off: *shown }
  user: { title: the kind User, kind: true, default: true, on: User.elasticache.services.k8s.aws:kind, off: *shown }
  userGroup: { title: the kind UserGroup, kind: true, default: true, on: UserGroup.elasticache.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.elasticache.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <elasticache-1.8.0> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: cacheCluster
    denied: The CacheCluster never syncs.
    evidence: pkg/resource/cache_cluster/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeCacheClusters, resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", resourceTags: managed }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", resourceTags: managed, unverified: true }
      - { action: elasticache:CreateCacheCluster, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyCacheCluster], resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteCacheCluster, resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: cacheParameterGroup
    denied: The CacheParameterGroup never syncs.
    evidence: pkg/resource/cache_parameter_group/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeCacheParameterGroups, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", resourceTags: managed }
      - { action: elasticache:DescribeCacheParameters, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", resourceTags: managed, unverified: true }
      - { action: elasticache:DescribeEvents, resource: "*", unverified: true }
      - { action: elasticache:CreateCacheParameterGroup, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, tags: managed }
      - { action: [elasticache:ResetCacheParameterGroup, elasticache:ModifyCacheParameterGroup], resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteCacheParameterGroup, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: cacheSubnetGroup
    denied: The CacheSubnetGroup never syncs.
    evidence: pkg/resource/cache_subnet_group/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeCacheSubnetGroups, resource: "arn:{partition}:elasticache:{region}:{account}:subnetgroup:{elasticacheSubnetgroup}", resourceTags: managed }
      - { action: elasticache:DescribeEvents, resource: "*", unverified: true }
      - { action: elasticache:CreateCacheSubnetGroup, resource: "arn:{partition}:elasticache:{region}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, tags: managed }
      - { action: elasticache:ModifyCacheSubnetGroup, resource: "arn:{partition}:elasticache:{region}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteCacheSubnetGroup, resource: "arn:{partition}:elasticache:{region}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: replicationGroup
    denied: The ReplicationGroup never syncs.
    evidence: pkg/resource/replication_group/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeReplicationGroups, resource: "arn:{partition}:elasticache:{region}:{account}:replicationgroup:{elasticacheReplicationgroup}", resourceTags: managed }
      - { action: [elasticache:ListAllowedNodeTypeModifications, elasticache:ListTagsForResource], resource: "arn:{partition}:elasticache:{region}:{account}:replicationgroup:{elasticacheReplicationgroup}", resourceTags: managed, unverified: true }
      - { action: elasticache:DescribeEvents, resource: "*", unverified: true }
      - { action: elasticache:DescribeCacheClusters, resource: "arn:{partition}:elasticache:{region}:{account}:cluster:{elasticacheCluster}", unverified: true }
      - { action: elasticache:CreateReplicationGroup, resource: "arn:{partition}:elasticache:{region}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{region}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyReplicationGroup, elasticache:IncreaseReplicaCount, elasticache:DecreaseReplicaCount, elasticache:ModifyReplicationGroupShardConfiguration], resource: "arn:{partition}:elasticache:{region}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteReplicationGroup, resource: "arn:{partition}:elasticache:{region}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: serverlessCache
    denied: The ServerlessCache never syncs.
    evidence: pkg/resource/serverless_cache/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeServerlessCaches, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", resourceTags: managed }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", resourceTags: managed, unverified: true }
      - { action: elasticache:CreateServerlessCache, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", feature: writes, tags: managed }
      - { action: elasticache:ModifyServerlessCache, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", feature: writes, if: "ServerlessCache.elasticache.services.k8s.aws:spec.cacheUsageLimits|dailySnapshotTime|description|engine|majorEngineVersion|securityGroupIDs|snapshotRetentionLimit|userGroupID", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:RemoveTagsFromResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteServerlessCache, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.0.7", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: serverlessCacheSnapshot
    denied: The ServerlessCacheSnapshot never syncs.
    evidence: pkg/resource/serverless_cache_snapshot/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeServerlessCacheSnapshots, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", resourceTags: managed }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", resourceTags: managed, unverified: true }
      - { action: elasticache:CreateServerlessCacheSnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscache:{elasticacheServerlesscache}", releases: ">=1.2.2", feature: writes, tags: managed }
      - { action: elasticache:CreateServerlessCacheSnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", feature: writes, tags: managed }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:RemoveTagsFromResource, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteServerlessCacheSnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:serverlesscachesnapshot:{elasticacheServerlesscachesnapshot}", releases: ">=1.2.2", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: snapshot
    denied: The Snapshot never syncs.
    evidence: pkg/resource/snapshot/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeSnapshots, resource: "arn:{partition}:elasticache:{region}:{account}:snapshot:{elasticacheSnapshot}", resourceTags: managed }
      - { action: elasticache:CopySnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:snapshot:{elasticacheSnapshot}", feature: writes, if: "Snapshot.elasticache.services.k8s.aws:spec.sourceSnapshotName", tags: managed, resourceTags: managed, unverified: true }
      - { action: elasticache:CreateSnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:snapshot:{elasticacheSnapshot}", feature: writes, tags: managed }
      - { action: elasticache:DeleteSnapshot, resource: "arn:{partition}:elasticache:{region}:{account}:snapshot:{elasticacheSnapshot}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: user
    denied: The User never syncs.
    evidence: pkg/resource/user/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeUsers, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", resourceTags: managed }
      - { action: elasticache:CreateUser, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", feature: writes, tags: managed }
      - { action: elasticache:ModifyUser, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteUser, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: userGroup
    denied: The UserGroup never syncs.
    evidence: pkg/resource/user_group/sdk.go@v1.8.0
    requests:
      - { action: elasticache:DescribeUserGroups, resource: "arn:{partition}:elasticache:{region}:{account}:usergroup:{elasticacheUsergroup}", resourceTags: managed }
      - { action: elasticache:CreateUserGroup, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", feature: writes }
      - { action: elasticache:CreateUserGroup, resource: "arn:{partition}:elasticache:{region}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, tags: managed }
      - { action: elasticache:ModifyUserGroup, resource: "arn:{partition}:elasticache:{region}:{account}:user:{elasticacheUser}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:ModifyUserGroup, resource: "arn:{partition}:elasticache:{region}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteUserGroup, resource: "arn:{partition}:elasticache:{region}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
