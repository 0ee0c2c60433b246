//! A mount of EFS without the option `iam` is anonymous, which a file system admits only while its policy does.

use rolefit_iam::Principal;
use rolefit_model::{Change, Object, kinds};
use rolefit_syntax::made::{list, text};

use super::policy::Call;
use crate::diagnostic::Diagnostic;
use crate::resolve::ClusterContext;

const DRIVER: &str = "efs.csi.aws.com";
const OPTIONS: &str = "mountOptions";

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    cluster.inventory.objects.iter().filter_map(|object| refused(cluster, object)).collect()
}

fn refused(cluster: &ClusterContext<'_>, object: &Object) -> Option<Diagnostic> {
    let (holder, handle) = match object.kind() {
        "StorageClass" if object.value.str_at(&["provisioner"]) == DRIVER => {
            (&object.value, object.value.at(&["parameters", "fileSystemId"])?)
        }
        "PersistentVolume" if object.value.str_at(&["spec", "csi", "driver"]) == DRIVER => {
            (object.value.get("spec")?, object.value.at(&["spec", "csi", "volumeHandle"])?)
        }
        _ => return None,
    };
    if holder.items_at(&[OPTIONS]).iter().any(|option| option.str() == "iam" || option.is_unknown()) {
        return None;
    }
    let id = handle.str().trim_start_matches("efs:").split(':').next()?;
    let file_system = cluster.inventory.resource(kinds::FILE_SYSTEM, id).filter(|it| it.policy.is_some())?;
    let call = Call {
        caller: Principal::Anonymous("anonymous".into()),
        policies: None,
        resource: file_system,
        arn: file_system.arn().into(),
        actions: &["elasticfilesystem:ClientMount"],
        context: vec![("elasticfilesystem:AccessedViaMountTarget", "true".into())],
    };
    let refusal = call.refusal(cluster)?;
    let diagnostic = call.diagnostic(
        &refusal,
        "An anonymous mount, which is one without the option `iam`,",
        "The volume does not mount.",
    );
    let change = match holder.get(OPTIONS) {
        Some(options) => Change::Append { list: options.clone(), items: vec![text("iam")] },
        None => Change::Insert { map: holder.clone(), path: vec![OPTIONS.into()], value: list(vec![text("iam")]) },
    };
    let place = holder.get(OPTIONS).unwrap_or(handle).span;
    let help = "Add the mount option `iam`, so that the driver's node pod signs the mount, and let the policy admit that pod's role.";
    let about = object.name().map_or("", |name| name);
    Some(
        diagnostic
            .about(about)
            .at(place, "it mounts without `iam`")
            .help(help)
            .fix("Add the mount option `iam`", vec![change]),
    )
}
