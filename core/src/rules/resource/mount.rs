//! A mount of EFS without the option `iam` is anonymous, which a file system admits only while its policy does.

use rolefit_iam::Principal;
use rolefit_model::{Change, Object, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, text};

use super::call::Call;
use super::policy::{RULE, title};
use crate::diagnostic::{Diagnostic, Impact};
use crate::resolve::ClusterContext;

const DRIVER: &str = "efs.csi.aws.com";
const OPTIONS: &str = "mountOptions";
const ANONYMOUS: &str = "An anonymous mount, which is one without the option `iam`,";

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    cluster.inventory.objects.iter().filter_map(|object| refused(cluster, object)).collect()
}

fn refused(cluster: &ClusterContext<'_>, object: &Object) -> Option<Diagnostic> {
    let (volume, handle) = match object.kind() {
        "StorageClass" if object.value.str_at(&["provisioner"]) == DRIVER => {
            (&object.value, object.value.at(&["parameters", "fileSystemId"])?)
        }
        "PersistentVolume" if object.value.str_at(&["spec", "csi", "driver"]) == DRIVER => {
            (object.value.get("spec")?, object.value.at(&["spec", "csi", "volumeHandle"])?)
        }
        _ => return None,
    };
    let has_option =
        |name: &str| volume.items_at(&[OPTIONS]).iter().any(|option| option.str() == name || option.is_unknown());
    let id = handle.str().trim_start_matches("efs:").split(':').next()?;
    let file_system =
        cluster.inventory.resource(kinds::FILE_SYSTEM, id).filter(|it| it.policy.is_some() && !has_option("iam"))?;
    let call = Call {
        context: vec![("elasticfilesystem:AccessedViaMountTarget", "true".into())],
        ..Call::new(cluster, Principal::Anonymous("anonymous".into()), file_system, &["elasticfilesystem:ClientMount"])
    };
    let diagnostic = match call.denial() {
        Some(denial) => {
            with_iam_option(call.diagnostic(&denial, ANONYMOUS, "The volume does not mount."), volume, handle)
        }
        None => without_tls(&call, volume).or_else(|| {
            let is_read_only = has_option("ro")
                || volume.at(&["csi", "readOnly"]).and_then(Value::as_bool) == Some(true)
                || matches!(volume.items_at(&["accessModes"]), [only] if only.str() == "ReadOnlyMany");
            let write = Call { actions: &["elasticfilesystem:ClientWrite"], impact: Impact::Risk, ..call.clone() };
            let diagnostic =
                write.diagnostic(&write.denial().filter(|_| !is_read_only)?, ANONYMOUS, "The volume is read-only.");
            Some(with_iam_option(diagnostic, volume, handle))
        })?,
    };
    Some(diagnostic.about(object.name().map_or("", |name| name)))
}

fn with_iam_option(diagnostic: Diagnostic, volume: &Value, handle: &Value) -> Diagnostic {
    let change = match volume.get(OPTIONS) {
        Some(options) => Change::Append { list: options.clone(), items: vec![text("iam")] },
        None => Change::Insert { map: volume.clone(), path: vec![OPTIONS.into()], value: list(vec![text("iam")]) },
    };
    diagnostic
        .at(volume.get(OPTIONS).unwrap_or(handle).span, "it mounts without `iam`")
        .help(
            "Add the mount option `iam`, so that the driver's node pod signs the mount, and let the policy admit \
             that pod's role.",
        )
        .fix("Add the mount option `iam`", vec![change])
}

/// The driver uses TLS unless a volume says otherwise.
fn without_tls(call: &Call<'_>, volume: &Value) -> Option<Diagnostic> {
    let switch =
        volume.at(&["csi", "volumeAttributes", "encryptInTransit"]).filter(|it| it.as_bool() == Some(false))?;
    let mut plain = call.clone();
    plain.context.push(("aws:SecureTransport", "false".into()));
    let message = format!(
        "The policy of {} tests `aws:SecureTransport`, and this volume turns TLS off. It does not mount.",
        title(call.resource)
    );
    let diagnostic = plain.denial()?.shown_in(RULE.failure(message).at(switch.span, ""));
    Some(
        diagnostic
            .help("Set `encryptInTransit` to `true`.")
            .fix("Encrypt in transit", vec![Change::replace(switch, "true")]),
    )
}
