//! The `images` of a kustomization, which replace a container's repository, tag or digest.

use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Kind, Syntax, Value};

use crate::tree::with;

/// The container under the first rule that names its image.
pub fn applied(container: &Value, rules: &[Value]) -> Value {
    let image = container.text_at(&["image"]).and_then(|old| rules.iter().find_map(|rule| replaced(old, rule)));
    image.map_or_else(|| container.clone(), |image| with(container, &["image"], &image))
}

fn repository_of(image: &str) -> &str {
    let image = image.split('@').next().unwrap_or(image);
    image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(image, |(repository, _)| repository)
}

/// The new image, if the rule names this one.
pub fn replaced(old: &Text, rule: &Value) -> Option<Value> {
    let repository = repository_of(old);
    // Argo CD writes a rule as `name=new:tag` or `name:tag`.
    if let Some(rule) = rule.text() {
        let (name, new) = rule.split_once('=').unwrap_or((rule, rule));
        return (repository_of(name) == repository).then(|| Value::from_text(rule.part(new)));
    }
    if repository_of(rule.text_at(&["name"])?) != repository {
        return None;
    }
    let mut image = TextBuilder::default();
    image.push(rule.text_at(&["newName"]).unwrap_or(&old.part(repository)));
    match (rule.text_at(&["newTag"]), rule.text_at(&["digest"])) {
        (Some(tag), _) => image.push_str(":").push(tag),
        (None, Some(digest)) => image.push_str("@").push(digest),
        (None, None) => image.push_slice(old, repository.len()..old.len()),
    };
    Some(Value::new(Kind::Text(image.finish()), rule.get("newTag").unwrap_or(rule).span, Syntax::Computed))
}
