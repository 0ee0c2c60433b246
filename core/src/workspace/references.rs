//! The paths that a file wants: local modules, files that Terraform reads, and what a kustomization builds on.

use rolefit_syntax::hcl::{self, Body, Expr, ExprKind, Part, Step};
use rolefit_syntax::text::{Span, Spelling, Text, find_all};
use rolefit_syntax::{Value, parse_yaml};

use super::paths::{file_name, is_absolute};

pub struct Reference {
    /// From the folder of the file that refers to it.
    pub path: String,
    /// Its place in that file, which has the id 0.
    pub span: Span,
    /// Which files are wanted, if it is a folder.
    pub wants: fn(&str) -> bool,
}

const FILE_FUNCTIONS: &[&str] = &["file", "templatefile", "filebase64", "fileexists", "read_terragrunt_config"];

fn is_module_file(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name.ends_with(".tf") || name.ends_with(".tofu")
}

fn is_kustomization(name: &str) -> bool {
    matches!(name, "kustomization.yaml" | "kustomization.yml" | "Kustomization")
}

pub fn references(path: &str, text: &str) -> Vec<Reference> {
    let name = file_name(path);
    let whole = || Text::at(text, Span::new(0, 0..text.len()), Spelling::Verbatim);
    let mut found = Vec::new();
    if is_kustomization(name) {
        for document in &parse_yaml(&whole()).documents {
            in_kustomization(document, &mut found);
        }
    } else if [".tf", ".tofu", ".hcl"].iter().any(|ending| name.ends_with(ending))
        && may_refer(text)
        && let Ok(body) = hcl::parse_body(&whole())
    {
        in_terraform(&body, &mut found);
    }
    found.retain(|reference| !reference.path.is_empty() && !is_absolute(&reference.path));
    found
}

/// Whether Terraform source has a function on files, or a `source` and a string that starts with a dot. Most files need no parsing.
fn may_refer(text: &str) -> bool {
    let is_call = |at: usize| {
        let rest = text.get(at..).unwrap_or_default();
        FILE_FUNCTIONS.iter().any(|name| rest.strip_prefix(name).is_some_and(|it| it.trim_start().starts_with('(')))
    };
    // Each of the functions has one of these in its name, and `templatefile` ends in another's.
    ["file", "read_terragrunt_config"].iter().any(|part| find_all(text, part).into_iter().any(is_call))
        || ["\".", "source"].iter().all(|part| !find_all(text, part).is_empty())
}

fn in_terraform(body: &Body, found: &mut Vec<Reference>) {
    let calls = body.blocks.iter().filter(|block| matches!(block.kind.as_str(), "module" | "terraform"));
    for source in calls.filter_map(|block| block.body.get("source")) {
        let local = source.literal().filter(|path| path.starts_with('.'));
        found.extend(local.map(|path| Reference { path: path.to_string(), span: source.span, wants: is_module_file }));
    }
    body.walk(&mut |expression| {
        if let ExprKind::Call { name, arguments, .. } = &expression.kind
            && FILE_FUNCTIONS.contains(&name.as_str())
            && let Some(argument) = arguments.first()
            && let Some(path) = written_path(argument)
        {
            found.push(Reference { path, span: argument.span, wants: |_| false });
        }
    });
}

/// A path that is written out, perhaps after `${path.module}`.
fn written_path(expression: &Expr) -> Option<String> {
    let part = |part: &Part| match part {
        Part::Literal(text) => Some(text.to_string()),
        Part::Interpolation(Expr { kind: ExprKind::Reference(root, steps), .. }, _) if root == "path" => {
            matches!(&steps[..], [Step::Attribute(name)] if name == "module" || name == "root").then(|| ".".into())
        }
        _ => None,
    };
    match &expression.kind {
        ExprKind::Template(parts) => parts.iter().map(part).collect(),
        _ => expression.literal().map(Text::to_string),
    }
}

/// Paths stand in lists, such as `resources`, and under the keys `path` and `valuesFile`.
fn in_kustomization(value: &Value, found: &mut Vec<Reference>) {
    for entry in value.entries() {
        // A JSON patch has a `path` too, which starts with a slash.
        let holds_paths = entry.value.is_list() || matches!(entry.key.as_str(), "path" | "valuesFile");
        for item in entry.value.items() {
            match item.text().filter(|text| holds_paths && !text.contains(['\n', ':'])) {
                Some(text) => {
                    let path = text.split_once('=').map_or(text.as_str(), |(_, file)| file).into();
                    found.push(Reference { path, span: item.span, wants: is_kustomization });
                }
                None => in_kustomization(item, found),
            }
        }
    }
}
