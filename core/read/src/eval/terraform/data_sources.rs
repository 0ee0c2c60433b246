//! Data sources that read files and fill in templates, and blocks whose attributes the host knows.

use std::rc::Rc;

use rolefit_syntax::hcl::Block;
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Value};

use super::collection::{list, map};
use super::{Evaluation, Scope};

impl Evaluation<'_, '_> {
    /// A block's body with what it reads.
    pub(super) fn with_fetched(&mut self, kind: &str, block: &Block, scope: &Scope) -> Value {
        let mut arguments = self.body(&block.body, block.span, scope);
        let mut fetched = self.host.fetched(kind, &arguments);
        fetched.extend(self.read_locally(kind, &arguments, block.span, scope).unwrap_or_default());
        if let Kind::Map(entries) = &mut arguments.kind {
            Rc::make_mut(entries).extend(fetched);
        }
        arguments
    }

    fn read_locally(&mut self, kind: &str, arguments: &Value, span: Span, scope: &Scope) -> Option<Vec<Entry>> {
        let given = |key: &str| arguments.get(key).cloned().unwrap_or_default();
        let mut call = |function: &str, arguments: &[Value]| self.apply(function, arguments, span, scope);
        let texts = match kind {
            "data.template_file" => {
                return Some(vec![Entry::new(
                    "rendered",
                    call("templatestring", &[given("template"), given("vars")])?,
                )]);
            }
            "data.local_file" => return Some(vec![Entry::new("content", call("file", &[given("filename")])?)]),
            "data.kubectl_file_documents" => vec![given("content")],
            "data.kubectl_path_documents" => {
                let pattern = given("pattern");
                let (folder, glob) = pattern.as_str()?.rsplit_once('/').unwrap_or((".", pattern.as_str()?));
                let names =
                    call("fileset", &[Value::from_text(folder), Value::from_text(glob)]).filter(Value::is_list)?;
                let read = |name: &Value| {
                    let path = Value::from_text(format!("{folder}/{}", name.as_str()?));
                    match given("disable_template").as_bool() {
                        Some(true) => call("file", &[path]),
                        _ => call("templatefile", &[path, given("vars")]),
                    }
                };
                names.items().iter().map(read).collect::<Option<_>>()?
            }
            _ => return None,
        };
        let mut documents = Vec::new();
        for text in texts {
            documents.extend_from_slice(call("manifest_decode_multi", &[text])?.items());
        }
        let numbered = (0..).zip(&documents).map(|(place, document)| Entry::new(format!("{place}"), document.clone()));
        Some(vec![Entry::new("manifests", map(numbered.collect())), Entry::new("documents", list(documents))])
    }
}
