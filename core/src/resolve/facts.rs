//! What the caller or the inputs state of the cluster.

use std::collections::BTreeMap;

use rolefit_iam::Arn;
use rolefit_model::Inventory;
use rolefit_syntax::text::Text;

use super::credentials::trust_statements;

/// The start of a region's name, and its partition.
const PARTITIONS: [(&str, &str); 7] = [
    ("cn-", "aws-cn"),
    ("us-gov-", "aws-us-gov"),
    ("us-iso-", "aws-iso"),
    ("us-isob-", "aws-iso-b"),
    ("eu-isoe-", "aws-iso-e"),
    ("us-isof-", "aws-iso-f"),
    ("eusc-", "aws-eusc"),
];

/// Each value is a literal that is stated. None is assumed from a policy.
#[derive(Debug, Clone, Default)]
pub struct ClusterFacts {
    pub partition: Option<Text>,
    pub account: Option<Text>,
    pub region: Option<Text>,
    pub cluster_name: Option<Text>,
}

impl ClusterFacts {
    pub fn new(inventory: &Inventory, given: &BTreeMap<String, String>) -> Self {
        let cluster = if let [only] = &inventory.clusters[..] { Some(only) } else { None };
        let arn = cluster.and_then(|cluster| cluster.arn.as_ref());
        let field = |pick: fn(Arn<'_>) -> &str| arn.and_then(|arn| Some(arn.part(pick(Arn::parse(arn)?))));
        let find = |id: &str, in_cluster: Option<Text>| {
            let stated =
                [given.get(id).map(|value| value.as_str().into()), in_cluster, agreed_setting(inventory, id).cloned()];
            stated.into_iter().flatten().find(|value: &Text| !value.is_empty() && !value.has_symbol())
        };
        let region = find("region", field(|arn| arn.region));
        let of_region = || region.as_deref().map(|region| partition_of(region).into());
        Self {
            partition: find("partition", field(|arn| arn.partition))
                .or_else(of_region)
                .or_else(|| trusted_partition(inventory)),
            account: find("account", field(|arn| arn.account)),
            cluster_name: find("clusterName", cluster.and_then(|cluster| cluster.name.text().cloned())),
            region,
        }
    }

    /// By the id that the catalog and the caller use for it.
    pub fn get(&self, id: &str) -> Option<&Text> {
        match id {
            "partition" => self.partition.as_ref(),
            "account" => self.account.as_ref(),
            "region" => self.region.as_ref(),
            "clusterName" => self.cluster_name.as_ref(),
            _ => None,
        }
    }
}

/// The partition, account or region of the providers. Several that differ say nothing of where the cluster is.
pub(super) fn agreed_setting<'a>(inventory: &'a Inventory, id: &str) -> Option<&'a Text> {
    let mut values = inventory.settings.iter().filter(|setting| setting.id == id).map(|setting| &setting.value);
    values.next().filter(|first| !first.has_symbol() && values.all(|other| other == *first))
}

/// The partition of the OIDC provider that the roles trust. `aws` does not count, since it is what a copied ARN has.
fn trusted_partition(inventory: &Inventory) -> Option<Text> {
    let mut named: Vec<_> = inventory.roles.iter().filter_map(|role| role.partition.clone()).collect();
    let principals = inventory.roles.iter().flat_map(trust_statements).flat_map(|it| &it.principals);
    for trusted in principals.filter(|it| it.name.contains(":oidc-provider/")) {
        named.extend(Arn::parse(&trusted.name).map(|arn| trusted.name.part(arn.partition)));
    }
    named.retain(|partition| !partition.has_symbol());
    let first = named.first().filter(|first| PARTITIONS.iter().any(|(_, known)| *first == known))?;
    let is_only_sign = inventory.clusters.len() < 2
        && inventory.associations.is_empty()
        && inventory.settings.iter().all(|setting| setting.id == "account");
    (is_only_sign && named.iter().all(|other| other == first)).then(|| first.clone())
}

pub fn partition_of(region: &str) -> &'static str {
    PARTITIONS.iter().find(|(prefix, _)| region.starts_with(prefix)).map_or("aws", |(_, partition)| partition)
}
