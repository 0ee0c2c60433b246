//! What expressions reach outside themselves for: files, modules, other roots' outputs and Terragrunt's functions.

use std::cell::{OnceCell, RefCell};

use rolefit_model::Problem;
use rolefit_syntax::hcl::{Block, Body};
use rolefit_syntax::text::{InputId, Text, symbol};
use rolefit_syntax::{Entry, Value};

use super::paths::{ancestors, joined};
use super::project::SourceKind;
use super::root::{Root, Roots};
use super::terragrunt::{REPOSITORY, Unit};
use crate::eval::terraform::{Config, Host};
use crate::terraform::remote;

pub struct ProjectHost<'a> {
    pub roots: &'a Roots<'a>,
    pub root: &'a Root<'a>,
    /// Where relative paths start.
    pub folder: &'a str,
    /// Present while a Terragrunt file is evaluated.
    pub unit: Option<Unit<'a>>,
    pub reached: &'a Reached,
}

/// What an evaluation reached outside its modules.
#[derive(Default)]
pub struct Reached {
    /// The names of the roots whose outputs were read.
    pub roots: RefCell<Vec<String>>,
    /// The URLs of the published policies that were fetched.
    pub urls: RefCell<Vec<Value>>,
    pub files: RefCell<Vec<InputId>>,
    pub problems: RefCell<Vec<Problem>>,
    /// A Terragrunt unit's `source`. Terraform runs in a copy of that folder, with the unit's files laid over it.
    pub source: OnceCell<Text>,
}

impl ProjectHost<'_> {
    /// Finds what a path names. The top of the repository is not known, so each folder above is tried for it.
    pub fn find<T>(&self, folder: &str, path: &str, at: &dyn Fn(&str) -> Option<T>) -> Option<T> {
        match path.strip_prefix(REPOSITORY) {
            Some(rest) => ancestors(folder).find_map(|top| at(&joined(top, &format!(".{rest}")))),
            None => at(&joined(folder, path)),
        }
    }

    /// The path of a role that is only looked up, where that is not `/`: AWS's own roles have one, and so may a declared one.
    fn role_path(&self, name: &str) -> Option<Value> {
        let unknown = |name: &str| Value::from_text(format!("/{}/", symbol::scoped("<path>", name)));
        if name.starts_with("AWSReservedSSO_") || name.starts_with("AWSServiceRoleFor") {
            return Some(unknown(name));
        }
        let project = self.roots.project;
        let declared = |role: &Block| {
            let (name, path) = (role.body.literal("name")?, role.body.get("path")?);
            Some((
                name.to_string(),
                path.literal().map_or_else(|| unknown(name), |path| Value::from_text(path.as_str())),
            ))
        };
        let paths = self.roots.role_paths.get_or_init(|| {
            let resources =
                project.of_kind(SourceKind::Module).flat_map(|source| project.config(source).blocks("resource"));
            resources.filter(|block| block.label(0) == "aws_iam_role").filter_map(declared).collect()
        });
        paths.get(name).cloned()
    }

    /// Where `terraform init` put a module, unless the call has since moved on to another version.
    fn installed(&self, key: &str, source: &str, version: &str) -> Option<String> {
        let manifest =
            self.roots.project.files.resolve("", &format!("/{}/.terraform/modules/modules.json", self.folder));
        let Some(manifest) = manifest.and_then(|file| file.documents().first()) else {
            let address = source.split('?').next()?.rsplit("://").next()?;
            return Some(format!(
                ".terraform/modules/{key}/{}",
                address.split_once("//").map_or("", |(_, folder)| folder)
            ));
        };
        let entry = manifest
            .items_at(&["Modules"])
            .iter()
            .find(|entry| entry.text_at(&["Key"]).is_some_and(|found| *found == key))?;
        let field = |name: &str| entry.text_at(&[name]).map_or("", Text::as_str);
        let reference = |source: &str| source.split_once("ref=").map(|(_, reference)| reference.to_owned());
        let pinned = version.trim_start_matches(['=', ' ', 'v']);
        let is_exact = pinned.split('.').count() == 3 && pinned.starts_with(|first: char| first.is_ascii_digit());
        let is_stale = (is_exact && pinned != field("Version")) || reference(source) != reference(field("Source"));
        (!is_stale).then(|| field("Dir").to_owned())
    }
}

impl<'a> Host<'a> for ProjectHost<'a> {
    fn file(&self, path: &str) -> Option<Text> {
        let project = self.roots.project;
        // Files that are pasted or dropped lose their folders.
        let by_name =
            || project.text(&joined(self.folder, super::paths::file_name(path))).filter(|_| self.root.is_excerpt);
        let at = |path: &str| self.find(self.folder, path, &|path| project.text(path));
        let in_source = || at(&format!("{}/{path}", self.reached.source.get()?));
        let text = at(path).or_else(in_source).or_else(by_name)?;
        self.reached.files.borrow_mut().extend(text.span().map(|span| span.input));
        Some(text)
    }

    fn files_under(&self, folder: &str) -> Vec<String> {
        self.roots.project.files.under(&joined(self.folder, folder)).map(str::to_owned).collect()
    }

    fn module(&self, caller: &Config, key: &str, source: &str, version: &str) -> Option<&'a Config> {
        let project = self.roots.project;
        if caller.is_outline {
            return project.outline(source.strip_prefix("./")?);
        }
        if source.starts_with(['.', '/']) {
            return self.find(&caller.folder, source, &|folder| project.module(folder));
        }
        let installed =
            self.installed(key, source, version).and_then(|folder| project.module(&joined(self.folder, &folder)));
        installed.or_else(|| project.outline(remote::KnownModule::at(source, version)?.outline))
    }

    fn version(&self, source: &str, written: &str, arguments: &Body) -> String {
        remote::narrowed_version(source, written, arguments).unwrap_or_else(|| written.to_owned())
    }

    fn fetched(&self, kind: &str, arguments: &Value) -> Vec<Entry> {
        let as_all = |keys: &[&str], value: Option<Value>| {
            keys.iter().filter_map(|key| Some(Entry::new(*key, value.clone()?))).collect()
        };
        match (kind, &self.unit) {
            ("data.http", _) => {
                let body = arguments.get("url").and_then(remote::response_body);
                self.reached.urls.borrow_mut().extend(arguments.get("url").filter(|_| body.is_some()).cloned());
                as_all(&["response_body", "body"], body)
            }
            ("data.aws_iam_role", _) => as_all(&["path"], self.role_path(arguments.str_at(&["name"]))),
            ("data.terraform_remote_state", _) => as_all(&["outputs"], self.remote_state(arguments)),
            ("data.tfe_outputs", _) => as_all(&["values", "nonsensitive_values"], self.remote_state(arguments)),
            (_, Some(unit)) => self.terragrunt_block(unit, kind, arguments),
            _ => Vec::new(),
        }
    }

    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        match &self.unit {
            Some(unit) => self.terragrunt_function(unit, name, arguments),
            None => remote::function(name, arguments),
        }
    }
}
