//! Controllers, their releases and features, and the requests that they send.

mod describe;
mod fields;
mod load_facts;
mod load_header;
mod load_needs;
mod model;
mod naming;
mod query;
mod template;
mod version;

use std::cell::OnceCell;
use std::rc::Rc;

pub use describe::controllers;
pub use load_facts::COMMON_VALUES;
pub use model::*;
pub use naming::Naming;
pub use query::{Query, Source, Test, glob};
use rolefit_types::Input;
pub use version::{Range, Version};

use self::fields::{Fault, Fields, Loaded};
use crate::CallError;
use rolefit_syntax::text::{Sources, Span, Spelling, Text};
use rolefit_syntax::{Value, parse_yaml};

/// The month in which the newest releases of the built-in files were current.
pub const DATE: &str = "August 2026";

/// Parts a built-in file's header from its facts, so that each is parsed only when it is needed.
const DIVIDER: &str = "\n---";

macro_rules! files {
    ($($id:literal)*) => {
        [$(($id, include_str!(concat!("../../../catalog/", $id, ".yaml")))),*]
    };
}

/// The id and the text of each built-in file.
pub static BUILT_IN: &[(&str, &str)] = &files!(
    "karpenter"
    "aws-load-balancer-controller"
    "aws-ebs-csi-driver"
    "aws-efs-csi-driver"
    "cluster-autoscaler"
    "external-dns"
    "cert-manager"
    "external-secrets"
    "vpc-cni"
    "velero"
    "aws-node-termination-handler"
    "mountpoint-s3-csi-driver"
    "eks-auto-mode"
    "crossplane-provider-aws"
);

thread_local! {
    static LOADED: Vec<OnceCell<Result<Rc<Controller>, CallError>>> = vec![OnceCell::new(); BUILT_IN.len()];
}

/// The built-in controllers and the caller's own.
pub struct Catalog {
    own: Vec<Rc<Controller>>,
}

impl Catalog {
    /// A fault in one of the caller's files is an error that names its line.
    pub fn new(files: &[Input]) -> Result<Self, CallError> {
        let mut own: Vec<Rc<Controller>> = Vec::new();
        for file in files {
            let controller = load_whole(&file.text).map_err(|fault| locate(fault, file))?;
            if own.iter().any(|earlier| earlier.id == controller.id) {
                return Err(CallError(format!("{}: another catalog file has the id `{}`", file.name, controller.id)));
            }
            own.push(Rc::new(controller));
        }
        Ok(Self { own })
    }

    /// Loads this controller alone. An unknown id is an error that names the valid ones.
    pub fn get(&self, id: &str) -> Result<Rc<Controller>, CallError> {
        if let Some(own) = self.own.iter().find(|own| own.id == id) {
            return Ok(own.clone());
        }
        let Some(index) = BUILT_IN.iter().position(|file| file.0 == id) else {
            return Err(CallError(format!("unknown controller `{id}`; choose from {}", self.ids().join(", "))));
        };
        LOADED.with(|loaded| loaded[index].get_or_init(|| load_built_in(BUILT_IN[index])).clone())
    }

    pub fn all(&self) -> Vec<Rc<Controller>> {
        self.ids().into_iter().filter_map(|id| self.get(id).ok()).collect()
    }

    fn ids(&self) -> Vec<&str> {
        let added = self.own.iter().map(|own| own.id.as_str()).filter(|id| BUILT_IN.iter().all(|file| file.0 != *id));
        BUILT_IN.iter().map(|file| file.0).chain(added).collect()
    }
}

impl Controller {
    pub fn facts(&self) -> &Facts {
        // A test loads every built-in file whole, so these have no faults to report.
        let load = || load_facts::facts(Fields(&parse(self.unparsed_facts).ok()?)).ok();
        self.facts.get_or_init(|| load().unwrap_or_default())
    }

    /// The ids of the values that a caller can give.
    pub fn settable_values(&self) -> Vec<&str> {
        let own = self.facts().values.iter().filter(|value| value.cases.is_empty()).map(|value| value.id.as_str());
        COMMON_VALUES.into_iter().chain(own.filter(|id| !COMMON_VALUES.contains(id))).collect()
    }

    pub fn newest(&self) -> Version {
        self.releases.last().copied().unwrap_or(Version::CURRENT)
    }

    /// The address of a piece of evidence: `path@tag`, `#123` and `commit/abc` are in the controller's repository.
    pub fn link(&self, evidence: &str) -> Option<String> {
        if evidence.starts_with("https://") {
            return Some(evidence.into());
        }
        let page = match (evidence.strip_prefix('#'), evidence.rsplit_once('@')) {
            _ if self.repository.is_empty() || evidence.contains(' ') => return None,
            (Some(number), _) => format!("issues/{number}"),
            (_, Some((path, tag))) => format!("blob/{tag}/{path}"),
            _ => evidence.starts_with("commit/").then_some(evidence)?.into(),
        };
        Some(format!("https://github.com/{}/{page}", self.repository))
    }
}

fn load_built_in((id, text): (&str, &'static str)) -> Result<Rc<Controller>, CallError> {
    let (header, unparsed_facts) = text.split_once(DIVIDER).unwrap_or((text, ""));
    let loaded = parse(header).and_then(|header| load_header::header(Fields(&header)));
    let controller = loaded.map_err(|fault| locate(fault, &Input::new(id, text)))?;
    Ok(Rc::new(Controller { unparsed_facts, ..controller }))
}

fn load_whole(text: &str) -> Loaded<Controller> {
    let file = parse(text)?;
    load_header::check_schema(&file)?;
    let file = Fields::of(&file, &[load_header::KEYS, load_facts::KEYS].join(" "))?;
    Ok(Controller { facts: load_facts::facts(file)?.into(), ..load_header::header(file)? })
}

/// The keys of all the documents, as one map.
fn parse(text: &str) -> Loaded<Value> {
    let start = if text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
    let whole = Span::new(0, start..text.len());
    let parsed = parse_yaml(&Text::at(&text[start..], whole, Spelling::Verbatim));
    if let Some(problem) = parsed.errors.into_iter().next() {
        return Err(Fault { span: problem.labels.first().map_or(whole, |label| label.span), message: problem.message });
    }
    let mut entries = Vec::new();
    for entry in parsed.documents.iter().flat_map(Value::entries) {
        if entry.key == "id" && entries.iter().any(|earlier: &rolefit_syntax::Entry| earlier.key == "id") {
            return Err(fields::fault(&entry.value, "a catalog file describes one controller"));
        }
        entries.push(entry.clone());
    }
    Ok(Value::from_entries(entries, whole))
}

fn locate(fault: Fault, file: &Input) -> CallError {
    let place = Sources::new(std::slice::from_ref(file)).locate(fault.span, None);
    let (line, column) = place.map_or((1, 1), |place| (place.line, place.column));
    CallError(format!("{}:{line}:{column}: {}", file.name, fault.message))
}
