//! Helm values that Terraform gives one at a time, with `set`.

use rolefit_model::HelmRelease;
use rolefit_syntax::made::{list, map};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Syntax, Value};

use super::editor::Editor;
use super::values::block;

fn dotted(path: &[Text]) -> String {
    path.iter().map(|key| key.replace('.', "\\.")).collect::<Vec<_>>().join(".")
}

fn path_to(wanted: &Value, tree: &Value) -> Option<Vec<Text>> {
    if (tree.span, tree.entries().as_ptr()) == (wanted.span, wanted.entries().as_ptr()) {
        return Some(Vec::new());
    }
    let within = |entry: &Entry| Some([vec![entry.key.clone()], path_to(wanted, &entry.value)?].concat());
    tree.entries().iter().filter(|entry| entry.value.is_map()).find_map(within)
}

impl<'a> Editor<'a> {
    /// The `helm_release` block among whose values a map is, and the path to that map.
    fn helm_block(&self, values: &Value) -> Option<(&'a Value, Vec<Text>)> {
        let is_block = |release: &&HelmRelease| release.declaration.syntax == Syntax::HclBlock;
        self.inventory
            .helm_releases
            .iter()
            .filter(is_block)
            .find_map(|release| Some((&release.declaration, path_to(values, &release.values)?)))
    }

    pub(super) fn add_helm_set(&mut self, values: &Value, path: &[Text], value: &Value) -> Option<()> {
        let (release, outer) = self.helm_block(values).filter(|_| value.as_str().is_some())?;
        let set = map(vec![("name", Value::from_text(dotted(&[&outer, path].concat()))), ("value", value.clone())]);
        match release.get("set") {
            Some(sets) => self.append(sets, &[set]),
            // `set` is a block before version 3 of the provider and a list from then on. `values` is the same in both.
            None if release.get("values").is_some() => None,
            None if self.file(release.defined)?.text.contains("set {") => {
                self.insert(release, &["set".into()], &block(set.entries().to_vec()))
            }
            None => self.insert(release, &["set".into()], &list(vec![set])),
        }
    }

    pub(super) fn nest_helm_sets(&mut self, values: &Value, key: &Text, to: &[Text]) -> Option<()> {
        let (release, outer) = self.helm_block(values)?;
        let key = std::slice::from_ref(key);
        let old = dotted(&[&outer, key].concat());
        let new = dotted(&[&outer, to, key].concat());
        let mut has_moved = false;
        for name in release.items_at(&["set"]).iter().filter_map(|set| set.get("name")) {
            if let Some(rest) = name.as_str()?.strip_prefix(&old)
                && (rest.is_empty() || rest.starts_with('.'))
            {
                self.replace(name, &Value::from_text(format!("{new}{rest}")))?;
                has_moved = true;
            }
        }
        has_moved.then_some(())
    }
}
