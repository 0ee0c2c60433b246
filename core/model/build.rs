//! Lists the files of `core/catalog`, and indexes the actions that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Lists show these first, and the rest by name.
const COMMONEST: [&str; 14] = [
    "karpenter",
    "aws-load-balancer-controller",
    "aws-ebs-csi-driver",
    "aws-efs-csi-driver",
    "cluster-autoscaler",
    "external-dns",
    "cert-manager",
    "external-secrets",
    "vpc-cni",
    "velero",
    "aws-node-termination-handler",
    "mountpoint-s3-csi-driver",
    "eks-auto-mode",
    "crossplane-provider-aws",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../catalog");
    let mut ids = Vec::new();
    for entry in fs::read_dir("../catalog")? {
        ids.extend(entry?.file_name().to_string_lossy().strip_suffix(".yaml").map(String::from));
    }
    ids.sort_by_key(|id| (COMMONEST.iter().position(|common| common == id).unwrap_or(usize::MAX), id.clone()));

    let mut code =
        String::from("/// The id and the text of each built-in file.\npub static BUILT_IN: &[(&str, &str)] = &[\n");
    let mut senders: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (index, id) in ids.iter().enumerate() {
        writeln!(code, r#"("{id}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../catalog/{id}.yaml"))),"#)?;
        for action in actions(&fs::read_to_string(format!("../catalog/{id}.yaml"))?) {
            senders.entry(action.to_ascii_lowercase()).or_default().insert(index);
        }
    }
    code += "];\n/// Each action in lower case, sorted, and the files that name it.\nstatic SENDERS: &[(&str, &[u16])] = &[\n";
    for (action, files) in senders {
        writeln!(code, "({action:?}, &{:?}),", Vec::from_iter(files))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("catalog.rs"), code + "];\n")?)
}

/// Every word that is spelled like an action. A few are condition keys, which no one looks up.
fn actions(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && !matches!(character, ':' | '-'));
    words.filter(|word| {
        word.split_once(':').is_some_and(|(_, call)| call.starts_with(|first: char| first.is_ascii_uppercase()))
    })
}
