//! Finds the files of a folder that may be part of a set-up.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use super::config::CONFIG_NAME;
use super::file_system::{FileKind, FileSystem};
use super::ignore::{Patterns, is_ignored, is_in_ignored};
use super::paths::{ancestors, file_name, is_within, joined, parent, under};

const EXTENSIONS: &[&str] = &[
    "json", "jsonc", "jsonl", "ndjson", "yaml", "yml", "tf", "tofu", "tfvars", "hcl", "tpl", "tftpl", "tmpl",
    "template", "gotmpl", "policy", "env", "log", "txt", "sh", "bash",
];
const NOT_SET_UP: &[&str] = &["package.json", "package-lock.json", "pnpm-lock.yaml", ".terraform.lock.hcl"];
const USUAL_BASELINE: &str = "rolefit-baseline.json";
const NEVER_ENTERED: &[&str] = &[".git", "node_modules", ".terragrunt-cache", ".venv"];
pub const GITIGNORE: &str = ".gitignore";

/// Whether a workspace may want this file of a folder, or anything in this folder. It spares a caller that has to
/// load files beforehand, such as a web page, the others.
pub fn is_worth_reading(path: &str, is_folder: bool) -> bool {
    let name = file_name(path);
    !ancestors(path).any(is_never_read) && (is_folder || name == GITIGNORE || may_hold_set_up(name))
}

fn may_hold_set_up(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_known = name == "Kustomization" || EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    is_known && !NOT_SET_UP.contains(&name)
}

/// Other tools' folders, and what Terraform and CDK leave beside the modules and templates that matter.
fn is_never_read(path: &str) -> bool {
    let name = file_name(path);
    let is_in = |folder: &str| parent(path).split('/').any(|part| part == folder);
    NEVER_ENTERED.contains(&name)
        || (file_name(parent(path)) == ".terraform" && name != "modules")
        || (is_in("cdk.out") && (name.starts_with("asset.") || matches!(name, "tree.json" | ".cache")))
        || (is_in(".terraform") && matches!(name, "examples" | "tests" | "docs" | ".github"))
}

/// Git usually ignores these, and they hold the set-up all the same.
fn is_read_though_ignored(name: &str) -> bool {
    matches!(name, "cdk.out" | ".terraform") || name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

/// The root of the repository that a path lies in.
pub fn repository_of<'p>(system: &dyn FileSystem, path: &'p str) -> Option<&'p str> {
    ancestors(path).find(|folder| system.kind(&joined(folder, ".git")).is_some())
}

pub enum Found {
    File(String),
    Config(String),
    DanglingLink(String),
    /// A link that leads out of what may be read.
    Outside(String),
    UnreadFolder(String, String),
}

/// The files under `root`, in the order of their names. `may_read` says whether a link's target may be read.
pub fn walk(
    system: &dyn FileSystem,
    root: &str,
    excluded: &[Rc<Patterns>],
    may_read: &dyn Fn(&str) -> bool,
) -> Vec<Found> {
    // A folder that was asked for is read, whatever the patterns around it say of it.
    let spares_root = |layer: &Rc<Patterns>| !is_in_ignored(std::slice::from_ref(layer), root);
    let repository = repository_of(system, root);
    let mut walk = Walk {
        system,
        may_read,
        root,
        repository,
        excluded: excluded.iter().filter(|layer| spares_root(layer)).cloned().collect(),
        tracked: OnceCell::new(),
        found: Vec::new(),
    };
    let above: Vec<_> = ancestors(root).skip(1).filter(|up| repository.is_some_and(|top| is_within(top, up))).collect();
    let layers: Vec<_> = above.iter().rev().flat_map(|folder| walk.git_patterns(folder)).filter(spares_root).collect();
    walk.visit(root, &layers, false, None);
    walk.found
}

struct Walk<'a> {
    system: &'a dyn FileSystem,
    may_read: &'a dyn Fn(&str) -> bool,
    root: &'a str,
    repository: Option<&'a str>,
    excluded: Vec<Rc<Patterns>>,
    /// With the folders around them. Git ignores no file that it tracks.
    tracked: OnceCell<HashSet<String>>,
    found: Vec<Found>,
}

impl Walk<'_> {
    fn git_patterns(&self, folder: &str) -> Vec<Rc<Patterns>> {
        let read = |name| {
            let path = joined(folder, name);
            let text = (self.system.kind(&path)? == FileKind::File).then(|| self.system.read(&path))?.ok()?;
            Some(Rc::new(Patterns::new(folder, text.lines())))
        };
        let own = Some(GITIGNORE).filter(|name| (self.may_read)(&joined(folder, name)));
        [Some(".git/info/exclude"), own].into_iter().flatten().filter_map(read).collect()
    }

    fn is_tracked(&self, path: &str) -> bool {
        let Some(repository) = self.repository else { return false };
        let list = || {
            let files = self.system.tracked_though_ignored(repository);
            files.iter().flat_map(|file| ancestors(file)).map(|inner| joined(repository, inner)).collect()
        };
        self.tracked.get_or_init(list).contains(path)
    }

    /// `linked` has the folders behind one link, each of which is read once: that ends loops.
    fn visit(&mut self, folder: &str, outer: &[Rc<Patterns>], in_ignored: bool, mut linked: Option<&mut Vec<String>>) {
        let mut entries = match self.system.list(folder) {
            Ok(entries) => entries,
            Err(reason) => return self.found.push(Found::UnreadFolder(folder.into(), reason)),
        };
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        let mut layers = outer.to_vec();
        if entries.iter().any(|(name, _)| name == ".git" || name == GITIGNORE) {
            layers.extend(self.git_patterns(folder));
        }
        for (name, listed) in entries {
            let path = joined(folder, &name);
            let is_link = listed == FileKind::Link;
            let kind = if is_link { self.system.kind(&path) } else { Some(listed) };
            let is_folder = kind == Some(FileKind::Folder);
            let is_wanted = is_folder || (may_hold_set_up(&name) && name != USUAL_BASELINE);
            if !is_wanted || is_never_read(&path) || is_ignored(&self.excluded, &path, is_folder) {
                continue;
            }
            let (layers, in_ignored) =
                if is_read_though_ignored(&name) { (&[][..], false) } else { (&layers[..], in_ignored) };
            let ignored = in_ignored || is_ignored(layers, &path, is_folder);
            if ignored && !self.is_tracked(&path) {
                continue;
            }
            match kind {
                None => self.found.push(Found::DanglingLink(path)),
                Some(_) if is_link && !(self.may_read)(&path) => self.found.push(Found::Outside(path)),
                Some(FileKind::Folder) if is_link => {
                    let mut first = Vec::new();
                    let seen = linked.as_deref_mut().unwrap_or(&mut first);
                    if let Some(target) = self.unvisited_target(&path, layers).filter(|target| !seen.contains(target)) {
                        seen.push(target);
                        self.visit(&path, layers, ignored, Some(seen));
                    }
                }
                Some(FileKind::Folder) => self.visit(&path, layers, ignored, linked.as_deref_mut()),
                Some(FileKind::File) if name == CONFIG_NAME => self.found.push(Found::Config(path)),
                Some(FileKind::File) => self.found.push(Found::File(path)),
                Some(FileKind::Link | FileKind::Other) => {}
            }
        }
    }

    /// A linked folder is read as a copy, unless the walk reads it anyway or it leads back to the link.
    fn unvisited_target(&self, link: &str, layers: &[Rc<Patterns>]) -> Option<String> {
        let real = |path| self.system.real_path(path);
        let (target, root) = (real(link)?, real(self.root)?);
        let leads_back = is_within(&target, &root) || is_within(&target, &real(parent(link))?);
        let is_read_anyway = under(&root, &target).is_some_and(|inner| {
            let path = joined(self.root, inner);
            !is_in_ignored(layers, &path) && !is_in_ignored(&self.excluded, &path) && is_worth_reading(inner, true)
        });
        (!leads_back && !is_read_anyway).then_some(target)
    }
}
