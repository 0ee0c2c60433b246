//! Patterns in the style of `.gitignore`.

use super::paths::{ancestors, file_name, under};

/// The patterns of one file, which hold below its folder.
pub struct Patterns {
    folder: String,
    patterns: Vec<Pattern>,
}

struct Pattern {
    glob: String,
    ignores: bool,
    only_folders: bool,
    /// It has no slash, so it is matched with the last name alone, at any depth.
    is_name: bool,
}

impl Pattern {
    fn parse(line: &str) -> Option<Self> {
        let line = if line.ends_with("\\ ") { line } else { line.trim_end() };
        let (line, ignores) = line.strip_prefix('!').map_or((line, true), |rest| (rest, false));
        let (line, only_folders) = line.strip_suffix('/').map_or((line, false), |rest| (rest, true));
        if line.is_empty() || (ignores && line.starts_with('#')) {
            return None;
        }
        // To Git, braces are ordinary characters.
        let glob = line.trim_start_matches('/').replace('{', "\\{");
        Some(Self { glob, ignores, only_folders, is_name: !line.contains('/') })
    }
}

impl Patterns {
    pub fn new<'l>(folder: &str, lines: impl Iterator<Item = &'l str>) -> Self {
        Self { folder: folder.into(), patterns: lines.filter_map(Pattern::parse).collect() }
    }

    /// Whether the path is ignored, if any pattern speaks of it.
    fn decide(&self, path: &str, is_folder: bool) -> Option<bool> {
        let inner = under(&self.folder, path).filter(|inner| !inner.is_empty())?;
        let name = file_name(inner);
        let matches = |pattern: &&Pattern| {
            (is_folder || !pattern.only_folders)
                && fast_glob::glob_match(&pattern.glob, if pattern.is_name { name } else { inner })
        };
        self.patterns.iter().rfind(matches).map(|pattern| pattern.ignores)
    }
}

/// Whether the path itself is ignored, whatever holds for the folders above it. The innermost file decides.
pub fn is_ignored(layers: &[impl AsRef<Patterns>], path: &str, is_folder: bool) -> bool {
    layers.iter().rev().find_map(|layer| layer.as_ref().decide(path, is_folder)).unwrap_or(false)
}

/// Whether a folder is ignored, or lies in one that is.
pub fn is_in_ignored(layers: &[impl AsRef<Patterns>], folder: &str) -> bool {
    ancestors(folder).any(|above| is_ignored(layers, above, true))
}
