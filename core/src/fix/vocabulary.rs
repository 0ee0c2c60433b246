//! Writes new text with the expressions that the file already uses for its values.

use std::rc::Rc;

use super::editor::{Editor, Site};
use rolefit_model::{Role, role_name};
use rolefit_read::paths::parent;
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Span, Spelling, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// Bounds the work on a very large input.
const MOST_WORDS: usize = 200;

pub struct Vocabulary<'v> {
    editor: &'v Editor<'v>,
    site: &'v Site<'v>,
    /// A value, and how it is written inside a string. The longest value comes first.
    words: Vec<(String, String)>,
    is_hcl: bool,
}

impl Editor<'_> {
    pub(super) fn vocabulary<'v>(&'v self, site: &'v Site<'v>) -> Vocabulary<'v> {
        let mut vocabulary =
            Vocabulary { editor: self, site, words: Vec::new(), is_hcl: site.page.notation() == Notation::Hcl };
        let trusts = self.inventory.roles.iter().filter_map(|role| role.trust.as_ref());
        let documents =
            self.inventory.policies.iter().map(|policy| &policy.document).chain(trusts).map(|document| &document.value);
        let documents = documents.filter(|document| document.defined.input == site.span.input);
        self.nearby.iter().chain(documents).for_each(|value| vocabulary.learn(value));
        // JSON in a template takes expressions if it has some already, for then it is inside `Fn::Sub`.
        if site.style.sub.is_some() || (site.page.is_template() && !vocabulary.words.is_empty()) {
            for (common, parameter) in
                [(symbol::PARTITION, "Partition"), (symbol::REGION, "Region"), (symbol::ACCOUNT, "AccountId")]
            {
                vocabulary.add(&symbol::named(common), format!("${{AWS::{parameter}}}"));
            }
        }
        if vocabulary.is_hcl && self.is_granting {
            let names = self.inventory.clusters.iter().map(|cluster| &cluster.name);
            let settings = self.inventory.helm_releases.iter().map(|release| &release.values);
            let roles = self.inventory.roles.iter().map(|role| &role.name);
            names.chain(settings).chain(roles).for_each(|value| vocabulary.learn_variables(value));
        }
        if vocabulary.is_hcl || site.style.sub.is_some() {
            self.inventory.roles.iter().for_each(|role| vocabulary.learn_role(role));
        }
        vocabulary
    }

    /// How a resource is referred to from `site`: `aws_iam_role.node`, or a logical id.
    pub(super) fn address(&self, declaration: &Value, site: &Site<'_>) -> Option<String> {
        let (span, page) = (declaration.defined, self.page(declaration.defined)?);
        if declaration.syntax != Syntax::HclBlock {
            let key = page.before(span.start).trim_end().strip_suffix(':')?.trim_end_matches(['"', ' ']);
            let id = key.rsplit(|character: char| !character.is_ascii_alphanumeric()).next()?;
            return (page.input == site.page.input && page.is_template() && id != "Properties").then(|| id.to_owned());
        }
        self.block_address(declaration, site).filter(|(_, repeats)| repeats.is_none()).map(|(address, _)| address)
    }

    /// A Terraform resource's address, and `count` or `for_each` if it has one.
    pub(super) fn block_address(&self, declaration: &Value, site: &Site<'_>) -> Option<(String, Option<&'static str>)> {
        let (span, page) = (declaration.defined, self.page(declaration.defined)?);
        match page.trail(span.start).split('"').collect::<Vec<_>>()[..] {
            ["resource ", kind, _, name, _] if parent(page.name) == parent(site.page.name) => {
                Some((format!("{kind}.{name}"), ["count", "for_each"].into_iter().find(|key| page.sets(span, key))))
            }
            _ => None,
        }
    }
}

impl Vocabulary<'_> {
    fn add(&mut self, value: &str, written: String) {
        if let Some((_, bound)) =
            self.editor.bindings.iter().find(|(symbol, bound)| symbol == value && !bound.has_symbol())
        {
            self.add(bound, written.clone());
        }
        let is_loop_variable = ["each.", "count.", ".value", ".key"].iter().any(|part| written.contains(part));
        if value.len() > 2
            && !is_loop_variable
            && self.words.len() < MOST_WORDS
            && self.words.iter().all(|(known, _)| known != value)
        {
            let place = self.words.partition_point(|(known, _)| known.len() >= value.len());
            self.words.insert(place, (value.into(), written));
        }
    }

    fn learn(&mut self, value: &Value) {
        match &value.kind {
            Kind::Text(text) => {
                let written = self.site.page.at(value.span);
                let is_traversal = written.contains('.')
                    && written.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.[]-".contains(&byte));
                if self.is_hcl && is_traversal && (value.span != value.defined || value.syntax == Syntax::Computed) {
                    self.add(text, format!("${{{written}}}"));
                }
                self.learn_call(text, written);
                self.learn_text(text);
            }
            Kind::List(items) => items.iter().for_each(|item| self.learn(item)),
            _ => value.entries().iter().for_each(|entry| {
                self.learn_text(&entry.key);
                self.learn(&entry.value);
            }),
        }
    }

    /// A module's variables hold in each of its files, and give each caller its own names.
    fn learn_variables(&mut self, value: &Value) {
        value.entries().iter().for_each(|entry| self.learn_variables(&entry.value));
        let Kind::Text(text) = &value.kind else { return };
        let pieces = text.pieces().map(|piece| (text.get(piece.start as usize..piece.end as usize), piece.source));
        for (part, source) in pieces.chain([(Some(text.as_str()), value.span)]) {
            let sources = self.editor.sources;
            let is_beside =
                sources.input(source.input).is_some_and(|it| parent(&it.name) == parent(self.site.page.name));
            let written = sources.text(source).unwrap_or_default().trim_start_matches("${").trim_end_matches('}');
            let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if let Some(part) = part.filter(|_| is_beside && written.strip_prefix("var.").is_some_and(is_name)) {
                self.add(part, format!("${{{written}}}"));
            }
        }
    }

    /// CloudFormation's `!Ref X`, `!GetAtt X.Y` or `{ "Ref": "X" }`, as `Fn::Sub` spells it.
    fn learn_call(&mut self, value: &str, written: &str) {
        let words: Vec<_> =
            written.split([' ', '"', '{', '}', '\n', '\r']).filter(|word| !matches!(*word, "" | ":")).collect();
        if let (["!Ref" | "Ref" | "Ref:" | "!GetAtt", name], Some(_)) = (&words[..], self.site.style.sub) {
            self.add(value, format!("${{{name}}}"));
        }
    }

    fn learn_text(&mut self, text: &Text) {
        for piece in text.pieces().filter(|piece| piece.spelling != Spelling::Verbatim) {
            let (value, written) = (
                text.get(piece.start as usize..piece.end as usize).unwrap_or_default(),
                self.site.page.at(piece.source),
            );
            // A verb of `format`, such as `%s`, means nothing outside its call.
            let is_verb = self.is_hcl && written.starts_with('%');
            let is_foreign = is_verb || written.is_empty() || written.contains(['!', '"', '\n']);
            let is_placeholder = symbol::name_of(value).is_some() && !is_foreign;
            if (piece.spelling == Spelling::Expression && written.starts_with("${"))
                || (piece.spelling == Spelling::Escaped && is_placeholder)
            {
                self.add(value, written.into());
            } else {
                self.learn_call(value, written);
            }
        }
    }

    fn learn_role(&mut self, role: &Role) {
        let Some(address) = self.editor.address(&role.declaration, self.site) else { return };
        let (arn, name) = if self.is_hcl { (".arn", ".name") } else { (".Arn", "") };
        self.add(&format!(":role{}{}", role.path(), role.name()), format!("${{{address}{arn}}}"));
        self.add(&format!(":role:{}", role.name()), format!("${{{address}{name}}}"));
    }

    /// The tree with each expression as a symbol that is named by its own text.
    pub fn tree(&self, value: &Value) -> Option<Value> {
        let entry = |entry: &Entry| {
            // CloudFormation has no way to put an expression into a key.
            let key = if self.site.style.sub.is_some() { entry.key.literal()?.into() } else { self.text(&entry.key)? };
            Some(Entry::new(key, self.tree(&entry.value)?))
        };
        let kind = match &value.kind {
            Kind::Text(text) => Kind::Text(self.text(text)?),
            Kind::List(items) => Kind::List(Rc::new(items.iter().map(|item| self.tree(item)).collect::<Option<_>>()?)),
            Kind::Map(entries) => Kind::Map(Rc::new(entries.iter().map(entry).collect::<Option<_>>()?)),
            Kind::Encoded(tree) => Kind::Encoded(Rc::new(self.tree(tree)?)),
            other => other.clone(),
        };
        Some(Value { kind, span: Span::NOWHERE, ..*value })
    }

    pub fn text(&self, text: &str) -> Option<Text> {
        if let Some(role) = self.role(text) {
            return Some(Text::symbol(role));
        }
        if let Some(key) = self.key(text) {
            return Some(Text::symbol(&key));
        }
        let (mut spelled, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let before = text.split_at(text.len() - rest.len()).0;
            let fits = |(value, _): &&(String, String)| {
                rest.strip_prefix(value.as_str()).is_some_and(|after| stands_alone(before, value, after))
            };
            let (length, written) = match (self.words.iter().find(fits), symbol::runs(rest).next()) {
                (Some((value, written)), _) => (value.len(), symbol::named(written)),
                (_, Some(Run::Symbol(one))) => (one.len(), symbol::named(&self.by_name(one)?)),
                _ => (first.len_utf8(), first.into()),
            };
            spelled += &written;
            rest = rest.split_at(length).1;
        }
        Some(spelled.into())
    }

    /// The reference to a key that is declared nearby, where the text is its ARN.
    fn key(&self, text: &str) -> Option<String> {
        let (_, id) = text.split_once(":key/").filter(|_| self.is_hcl)?;
        let declaration = &self.editor.inventory.key(id)?.declaration;
        if let Some(address) =
            self.editor.address(declaration, self.site).filter(|_| declaration.syntax == Syntax::HclBlock)
        {
            return Some(format!("${{{address}.arn}}"));
        }
        let output = symbol::name_of(id)?.strip_suffix(".key_id}")?.to_owned();
        ["key_arn", "kms_key_arn"].iter().find_map(|name| self.by_name(&symbol::named(&format!("{output}.{name}}}"))))
    }

    /// The reference to a role that is declared nearby, where the text is its ARN or its name.
    fn role(&self, text: &str) -> Option<&str> {
        let wanted = match text.find(":role/").filter(|_| text.starts_with("arn:")) {
            Some(at) => text.split_at(at).1.to_owned(),
            None if self
                .editor
                .nearby
                .iter()
                .any(|old| old.as_str().is_some_and(|old| old != text && role_name(old) == text)) =>
            {
                format!(":role:{text}")
            }
            None => return None,
        };
        // A role's own block cannot refer to it.
        let is_within = |role: &Role| role.is_named_by(text) && role.declaration.defined.contains(self.site.span);
        let word = self.words.iter().find(|(value, _)| *value == wanted);
        word.filter(|_| !self.editor.inventory.roles.iter().any(is_within)).map(|(_, written)| written.as_str())
    }

    /// A symbol that no text nearby spells, where its name is an expression that holds here.
    fn by_name(&self, one: &str) -> Option<String> {
        let name = symbol::name_of(one)?;
        let in_sub = self.site.style.sub.is_some() || (self.site.page.is_template() && !self.words.is_empty());
        let expression = name.strip_prefix("${")?.strip_suffix('}').filter(|expression| !expression.contains("..."))?;
        let folder = parent(self.site.page.name);
        let mut inputs = self.editor.sources.inputs().iter().filter(|input| parent(&input.name) == folder);
        let holds = if self.is_hcl {
            // `var.x` may have been named after `var.x_arn`, while a module with the one output has the other too.
            let is_whole = |after: &str| !after.starts_with('_') || expression.starts_with("module.");
            let declaration = match expression.split('.').collect::<Vec<_>>()[..] {
                [kind, label, "id" | "arn"] => Some(format!("resource \"{kind}\" \"{label}\"")),
                _ => None,
            };
            let declares =
                |text: &str| self.editor.is_granting && declaration.as_ref().is_some_and(|it| text.contains(it));
            inputs.any(|input| declares(&input.text) || input.text.split(expression).skip(1).any(is_whole))
        } else {
            in_sub && self.site.page.text.contains(expression)
        };
        holds.then_some(name)
    }
}

/// Whether an occurrence of a value is that value, and not a part of some other word.
fn stands_alone(before: &str, value: &str, after: &str) -> bool {
    let is_partition = value == "aws" || value.starts_with("aws-") && before == "arn:";
    let starts = if is_partition {
        before == "arn:"
    } else {
        before.ends_with([':', '/', '-', '.']) || (before.is_empty() && (after.is_empty() || value.len() > 15))
    };
    let ends = after.is_empty()
        || after.starts_with([':', '/', '-', '_'])
        || (after.starts_with(".amazonaws") && before.ends_with('.'));
    let is_in_region = before.starts_with("arn:") && before.matches(':').count() == 3;
    let is_whole_field = before.ends_with(':') && after.starts_with(':');
    symbol::occurs_in(value) || (starts && ends && (is_whole_field || !is_in_region))
}
