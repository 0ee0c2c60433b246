//! Auto Scaling launches a node group's instances, so its service-linked role uses the key of their volumes.

use rolefit_iam::Principal;
use rolefit_model::{NodeKind, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::policy::Call;
use crate::diagnostic::Diagnostic;
use crate::resolve::ClusterContext;

const ROLE: &str = "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling";
const VIA: &str = "kms:ViaService";

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let inventory = cluster.inventory;
    let is_enabled =
        |it: &rolefit_model::Resource| it.properties.get("Enabled").and_then(Value::as_bool) != Some(false);
    let default_key = inventory.resources_of(kinds::EBS_DEFAULT_KEY).find_map(|it| it.key());
    let default_key = default_key.filter(|_| inventory.resources_of(kinds::EBS_ENCRYPTION).any(is_enabled));
    let groups =
        inventory.node_groups.iter().filter(|it| matches!(it.kind, NodeKind::ManagedGroup | NodeKind::SelfManaged));
    let keys =
        groups.flat_map(|group| group.volume_keys.iter().chain(default_key.filter(|_| group.volume_keys.is_empty())));
    let refused = |reference: &Value| {
        let key = inventory.key(reference.str())?;
        let call = Call {
            caller: Principal::Role(format!("arn:{}:iam::{}:{ROLE}", symbol::partition(), symbol::account()).into()),
            policies: None,
            resource: key,
            arn: key.arn().into(),
            actions: &[
                "kms:GenerateDataKeyWithoutPlaintext",
                "kms:CreateGrant",
                "kms:Decrypt",
                "kms:ReEncryptFrom",
                "kms:ReEncryptTo",
            ],
            context: vec![
                (VIA, format!("ec2.{}.amazonaws.com", symbol::region())),
                ("kms:GrantIsForAWSResource", "true".into()),
            ],
        };
        // AWS's guide lists them all, and no instance launches without the first two.
        Call {
            actions: call.actions.get(..2)?,
            arn: call.arn.clone(),
            context: call.context.clone(),
            caller: call.caller.clone(),
            ..call
        }
        .refusal(cluster)?;
        let refusal = call.refusal(cluster)?;
        let who = "Auto Scaling's role `AWSServiceRoleForAutoScaling`";
        let diagnostic = call.diagnostic(&refusal, who, "The group's instances are terminated as they launch.");
        Some(call.admitted(diagnostic.at(reference.span, "the nodes' volumes use it"), &refusal, &[VIA]))
    };
    keys.filter_map(refused).collect()
}
