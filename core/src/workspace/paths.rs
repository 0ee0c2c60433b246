//! Paths with `/` between folders. A path is what the file system takes, and a name is what the user is shown.

pub use rolefit_read::paths::file_name;
use rolefit_syntax::text::is_plain_path;

/// The path that stands for standard input.
pub const STDIN: &str = "<stdin>";

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

/// The path without `.`, with each `..` taken against the folder before it, and with no slash at its end.
pub fn normalized(path: &str) -> String {
    if is_plain_path(path.strip_prefix('/').unwrap_or(path)) {
        return path.to_owned();
    }
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => _ = parts.pop(),
            ("..", None) if path.starts_with('/') => {}
            _ => parts.push(part),
        }
    }
    // Two slashes start a Windows network path.
    let root = ["//", "/"].into_iter().find(|root| path.starts_with(root)).unwrap_or_default();
    format!("{root}{}", parts.join("/"))
}

/// What `path` leads to from `folder`.
pub fn joined(folder: &str, path: &str) -> String {
    if is_absolute(path) || folder.is_empty() {
        return normalized(path);
    }
    normalized(&format!("{}/{path}", folder.trim_end_matches('/')))
}

pub fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None => "",
    }
}

/// The path and each folder above it, innermost first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!matches!(*path, "" | "/")).then(|| parent(path)))
}

/// What is left of `path` under `folder`, if it is that folder or lies in it.
pub fn under<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if matches!(folder, "" | "/") || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_within(folder: &str, path: &str) -> bool {
    under(folder, path).is_some()
}

pub fn overlap(one: &str, other: &str) -> bool {
    is_within(one, other) || is_within(other, one)
}

/// `path` relative to `folder`. Where it cannot be, as between two drives, the path itself.
pub fn relative(folder: &str, path: &str) -> String {
    let found = ancestors(folder).enumerate().find_map(|(ups, above)| Some((ups, above, under(above, path)?)));
    match found {
        Some((ups, above, rest)) if !above.is_empty() || !is_absolute(path) => {
            let relative = normalized(&format!("{}{rest}", "../".repeat(ups)));
            if relative.is_empty() { ".".into() } else { relative }
        }
        _ => path.into(),
    }
}
