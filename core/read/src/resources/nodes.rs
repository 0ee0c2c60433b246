//! Groups of nodes, with what decides whether a pod reaches IMDS and which keys their volumes use.

use rolefit_model::{Inventory, NodeGroup, NodeKind, Object, Resource, kinds};
use rolefit_syntax::Value;

use super::{all_within, loosely};

fn one_hop(cause: &Value) -> Value {
    Value::from_text("1").used_at(cause.span)
}

/// See [`NodeGroup::hop_limit`]. `default` holds where the settings give none.
fn hop_limit(launch: &Value, default: Option<Value>) -> Option<Value> {
    let option = |key: &str| loosely(launch, &format!("MetadataOptions.{key}"));
    if let Some(off) = option("HttpEndpoint").filter(|it| it.str() == "disabled") {
        return Some(Value::from_text("0").used_at(off.span));
    }
    let limit = option("HttpPutResponseHopLimit").cloned().or(default)?;
    let takes_v1 = option("HttpTokens").is_some_and(|it| it.str() != "required");
    (!takes_v1 || limit.str() != "1").then_some(limit)
}

/// A group whose settings are in `launch`, which has the keys of a launch template in any format's spelling.
pub fn node_group(
    role: Value,
    cluster: Option<Value>,
    kind: NodeKind,
    launch: &Value,
    declaration: &Value,
) -> NodeGroup {
    let volumes = loosely(launch, "BlockDeviceMappings").cloned().unwrap_or_default();
    let is_on = |setting: &&Value| setting.as_bool() == Some(true);
    let encrypts = |volume: &Value| {
        let switch = all_within(volume, "Encrypted").iter().find(is_on).cloned();
        switch.filter(|_| all_within(volume, "KmsKeyId").is_empty())
    };
    // A module takes them as a map.
    let mut each =
        volumes.entries().iter().map(|entry| &entry.value).chain(volumes.items().iter().filter(|_| volumes.is_list()));
    NodeGroup {
        role,
        cluster,
        kind,
        hop_limit: hop_limit(launch, None),
        volume_keys: all_within(&volumes, "KmsKeyId"),
        volume_sources: all_within(&volumes, "SnapshotId")
            .into_iter()
            .chain(loosely(launch, "ImageId").cloned())
            .collect(),
        default_key_encryption: each.find_map(encrypts),
        scaling_role: None,
        declaration: declaration.clone(),
    }
}

/// Adds the groups that resources and node classes make.
pub fn add(inventory: &mut Inventory) {
    let resources = inventory.resources.iter().filter_map(|resource| match resource.kind {
        "AWS::EKS::Nodegroup" => Some(managed(resource, inventory)),
        "AWS::AutoScaling::AutoScalingGroup" => self_managed(resource, inventory),
        "AWS::EKS::Cluster" => built_in_pools(resource),
        _ => None,
    });
    let groups: Vec<_> = resources.chain(inventory.objects.iter().filter_map(node_class)).collect();
    inventory.node_groups.extend(groups);
}

fn launch_data<'i>(group: &Resource, inventory: &'i Inventory) -> Option<&'i Value> {
    let paths = ["LaunchTemplate", "MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification"];
    let keys = ["Id", "LaunchTemplateId", "Name", "LaunchTemplateName"];
    let named = paths.iter().filter_map(|path| loosely(&group.properties, path));
    let reference = named.flat_map(|named| keys.iter().filter_map(move |key| loosely(named, key))).next()?.str();
    let is_meant =
        |it: &&Resource| it.name() == reference || it.properties.str_at(&["LaunchTemplateName"]) == reference;
    inventory.resources_of(kinds::LAUNCH_TEMPLATE).find(is_meant)?.properties.get("LaunchTemplateData")
}

fn managed(resource: &Resource, inventory: &Inventory) -> NodeGroup {
    let get = |key| resource.properties.get(key).cloned();
    let launch = launch_data(resource, inventory).cloned().unwrap_or_default();
    let role = get("NodeRole").unwrap_or_default();
    let group = node_group(role, get("ClusterName"), NodeKind::ManagedGroup, &launch, &resource.declaration);
    // https://docs.aws.amazon.com/eks/latest/userguide/al2023.html
    let has_no_template = resource.properties.items_at(&["LaunchTemplate"]).is_empty();
    let image = get("AmiType").filter(|image| image.str().starts_with("AL2023") && has_no_template);
    NodeGroup { hop_limit: group.hop_limit.or(image.as_ref().map(one_hop)), ..group }
}

/// An Auto Scaling group counts where its instances run under a role that a cluster admits as nodes.
fn self_managed(resource: &Resource, inventory: &Inventory) -> Option<NodeGroup> {
    let launch = launch_data(resource, inventory)?;
    let profile = ["IamInstanceProfile.Name", "IamInstanceProfile.Arn"].iter().find_map(|key| loosely(launch, key))?;
    let profile = rolefit_model::role_name(profile.str());
    let role = inventory.instance_profiles.iter().find(|known| known.name.str() == profile)?.role.as_ref()?;
    let nodes = inventory.node_roles.iter().find(|nodes| rolefit_model::role_name(nodes.role.str()) == role.str())?;
    let group =
        node_group(nodes.role.clone(), nodes.cluster.clone(), NodeKind::SelfManaged, launch, &resource.declaration);
    Some(NodeGroup { scaling_role: resource.properties.get("ServiceLinkedRoleARN").cloned(), ..group })
}

/// Auto Mode has no setting for the hop limit.
fn built_in_pools(cluster: &Resource) -> Option<NodeGroup> {
    let role = loosely(&cluster.properties, "ComputeConfig.NodeRoleArn")?;
    let name = cluster.properties.get("Name").cloned();
    let group = node_group(role.clone(), name, NodeKind::AutoMode, &Value::default(), &cluster.declaration);
    Some(NodeGroup { hop_limit: Some(one_hop(&cluster.declaration)), ..group })
}

fn node_class(object: &Object) -> Option<NodeGroup> {
    let spec = object.value.get("spec")?;
    let version = object.value.get("apiVersion").unwrap_or(&object.value);
    let group = |kind| node_group(spec.get("role").cloned().unwrap_or_default(), None, kind, spec, &object.value);
    match object.kind() {
        "EC2NodeClass" => {
            // The API's default was 2 until v1.
            let default = version.str().ends_with("/v1").then(|| one_hop(version));
            Some(NodeGroup { hop_limit: hop_limit(spec, default), ..group(NodeKind::Karpenter) })
        }
        "NodeClass" if object.group() == "eks.amazonaws.com" => {
            let volume_keys = Vec::from_iter(loosely(spec, "ephemeralStorage.kmsKeyID").cloned());
            Some(NodeGroup { hop_limit: Some(one_hop(version)), volume_keys, ..group(NodeKind::AutoMode) })
        }
        _ => None,
    }
}
