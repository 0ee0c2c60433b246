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
    let (holder, handle) = match object.kind() {
        "StorageClass" if object.value.str_at(&["provisioner"]) == DRIVER => {
            (&object.value, object.value.at(&["parameters", "fileSystemId"])?)
        }
        "PersistentVolume" if object.value.str_at(&["spec", "csi", "driver"]) == DRIVER => {
            (object.value.get("spec")?, object.value.at(&["spec", "csi", "volumeHandle"])?)
        }
        _ => return None,
    };
    let has_option =
        |name: &str| holder.items_at(&[OPTIONS]).iter().any(|option| option.str() == name || option.is_unknown());
    let id = handle.str().trim_start_matches("efs:").split(':').next()?;
    let file_system =
        cluster.inventory.resource(kinds::FILE_SYSTEM, id).filter(|it| it.policy.is_some() && !has_option("iam"))?;
    let call = Call {
        context: vec![("elasticfilesystem:AccessedViaMountTarget", "true".into())],
        ..Call::new(cluster, Principal::Anonymous("anonymous".into()), file_system, &["elasticfilesystem:ClientMount"])
    };
    let diagnostic = match call.refusal() {
        Some(refusal) => signed(call.diagnostic(&refusal, ANONYMOUS, "The volume does not mount."), holder, handle),
        None => without_tls(&call, holder).or_else(|| {
            let is_read_only = has_option("ro")
                || holder.at(&["csi", "readOnly"]).and_then(Value::as_bool) == Some(true)
                || matches!(holder.items_at(&["accessModes"]), [only] if only.str() == "ReadOnlyMany");
            let write = Call { actions: &["elasticfilesystem:ClientWrite"], ..call.clone() };
            let diagnostic =
                write.diagnostic(&write.refusal().filter(|_| !is_read_only)?, ANONYMOUS, "The volume is read-only.");
            Some(Diagnostic { impact: Impact::Risk, ..signed(diagnostic, holder, handle) })
        })?,
    };
    Some(diagnostic.about(object.name().map_or("", |name| name)))
}

fn signed(diagnostic: Diagnostic, holder: &Value, handle: &Value) -> Diagnostic {
    let change = match holder.get(OPTIONS) {
        Some(options) => Change::Append { list: options.clone(), items: vec![text("iam")] },
        None => Change::Insert { map: holder.clone(), path: vec![OPTIONS.into()], value: list(vec![text("iam")]) },
    };
    diagnostic
        .at(holder.get(OPTIONS).unwrap_or(handle).span, "it mounts without `iam`")
        .help("Add the mount option `iam`, so that the driver's node pod signs the mount, and let the policy admit that pod's role.")
        .fix("Add the mount option `iam`", vec![change])
}

/// The driver uses TLS unless a volume says otherwise.
fn without_tls(call: &Call<'_>, holder: &Value) -> Option<Diagnostic> {
    let switch =
        holder.at(&["csi", "volumeAttributes", "encryptInTransit"]).filter(|it| it.as_bool() == Some(false))?;
    let mut plain = call.clone();
    plain.context.push(("aws:SecureTransport", "false".into()));
    let message = format!(
        "The policy of {} tests `aws:SecureTransport`, and this volume turns TLS off. It does not mount.",
        title(call.resource)
    );
    let diagnostic = plain.refusal()?.shown_in(RULE.failure(message).at(switch.span, ""));
    Some(
        diagnostic
            .help("Set `encryptInTransit` to `true`.")
            .fix("Encrypt in transit", vec![Change::replace(switch, "true")]),
    )
}
