//! Where a workspace's files come from. The core reads nothing by itself.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_types::Input;

use super::paths::{ancestors, file_name, normalized, parent};
use crate::CallError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A device, a pipe or a socket.
    Other,
}

/// Paths have `/` between folders. An error is the reason, such as "permission is denied".
pub trait FileSystem {
    /// The folder at which relative paths start.
    fn current_folder(&self) -> String;

    /// What is at the path, after links.
    fn kind(&self, path: &str) -> Option<FileKind>;

    /// The names in a folder, with links as links.
    fn list(&self, folder: &str) -> Result<Vec<(String, FileKind)>, String>;

    fn read(&self, path: &str) -> Result<String, String>;

    /// The text that a changed file had at the revision that the run compares with.
    fn read_before(&self, _path: &str) -> Result<String, String> {
        Err("it has no earlier revision".into())
    }

    /// The path with every link resolved.
    fn real_path(&self, path: &str) -> Option<String>;

    /// The files that Git tracks though a pattern matches them, from the repository's root.
    fn tracked_though_ignored(&self, _repository: &str) -> Vec<String> {
        Vec::new()
    }

    /// The name that the caller knows a file by, where the path does not spell it.
    fn name(&self, _path: &str) -> Option<String> {
        None
    }
}

/// The inputs of a call, as the files of a folder.
pub struct Memory<'a> {
    files: BTreeMap<String, &'a Input>,
    folders: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Memory<'a> {
    pub fn new(inputs: &'a [Input]) -> Result<Self, CallError> {
        let mut memory = Self { files: BTreeMap::new(), folders: BTreeMap::from([(String::new(), BTreeSet::new())]) };
        for input in inputs {
            let path = Self::path_of(input);
            for inner in ancestors(&path).take_while(|inner| !matches!(*inner, "" | "/")) {
                memory.folders.entry(parent(inner).into()).or_default().insert(inner.into());
            }
            if memory.files.insert(path, input).is_some() {
                return Err(CallError(format!("two inputs are named `{}`: give each a name of its own", input.name)));
            }
        }
        match memory.files.iter().find(|(path, _)| memory.folders.contains_key(*path)) {
            Some((_, input)) => Err(CallError(format!("the input `{}` has the name of a folder", input.name))),
            None => Ok(memory),
        }
    }

    pub fn path_of(input: &Input) -> String {
        normalized(&input.name.replace('\\', "/"))
    }
}

impl FileSystem for Memory<'_> {
    fn current_folder(&self) -> String {
        String::new()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        let folder = self.folders.get(path).map(|_| FileKind::Folder);
        folder.or(self.files.get(path).map(|_| FileKind::File))
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, FileKind)>, String> {
        let paths = self.folders.get(folder).into_iter().flatten();
        Ok(paths.filter_map(|path| Some((file_name(path).into(), self.kind(path)?))).collect())
    }

    fn read(&self, path: &str) -> Result<String, String> {
        self.files.get(path).map(|input| input.text.clone()).ok_or_else(|| "it is not among the inputs".into())
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.kind(path).map(|_| path.into())
    }

    fn name(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|input| input.name.clone())
    }
}
