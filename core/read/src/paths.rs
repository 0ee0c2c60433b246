//! Paths as the inputs' names spell them, without `.` and without a slash at either end.

use rolefit_syntax::text::{cut_last, is_plain_path};

/// The path without `.`, and with each `..` taken against the folder before it.
pub fn normalized(path: &str) -> String {
    if is_plain_path(path) {
        return path.to_owned();
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn parent(path: &str) -> &str {
    cut_last(path, b'/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    cut_last(path, b'/').map_or(path, |(_, name)| name)
}

/// `path` as seen from `folder`. One that starts with a slash starts where the inputs' names do.
pub fn joined(folder: &str, path: &str) -> String {
    normalized(&if path.starts_with('/') { path.to_owned() } else { format!("{folder}/{path}") })
}

/// What is left of `path` under `folder`, if it is there or under it.
pub fn under<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The folder, and each one above it.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// The spellings of each common environment.
const ENVIRONMENTS: [&str; 8] = [
    "dev development develop",
    "staging stage stg",
    "prod production prd",
    "test testing",
    "qa",
    "uat",
    "sandbox",
    "preprod nonprod",
];

pub fn words(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// The environment that a path names last, such as `prod` in `clusters/production/apps.yaml`.
pub fn environment_of(path: &str) -> Option<&'static str> {
    words(path).rev().find_map(|word| ENVIRONMENTS.into_iter().find(|names| names.split(' ').any(|name| name == word)))
}
