//! Writes new text with the expressions that the file already uses for its values.

use std::collections::HashMap;
use std::rc::Rc;

use rolefit_model::{Role, role_name};
use rolefit_read::paths::parent;
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Span, Spelling, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::editor::{Editor, Site};

/// Bounds the work on a very large input.
const MOST_WORDS: usize = 200;

/// A shorter value would match by chance.
const SHORTEST_WORD: usize = 3;
/// A value longer than this is no coincidence at the start of a longer text.
const DISTINCTIVE_LENGTH: usize = 15;

const PSEUDO_PARAMETERS: [(&str, &str); 3] = [
    (symbol::PARTITION, "${AWS::Partition}"),
    (symbol::REGION, "${AWS::Region}"),
    (symbol::ACCOUNT, "${AWS::AccountId}"),
];

/// A value that the file has an expression for.
struct Word {
    value: String,
    /// As it is written inside a string, such as `${var.region}`.
    expression: String,
}

/// The expressions that are valid at one site.
pub struct Vocabulary<'v> {
    editor: &'v Editor<'v>,
    site: &'v Site<'v>,
    /// The longest value comes first.
    words: Vec<Word>,
    /// A role's `:role/path/name`, with the reference to its ARN, and its name, with the reference to that.
    roles: HashMap<String, String>,
    is_hcl: bool,
}

/// Whether a text is a plain Terraform reference, such as `module.eks[0].cluster_name`.
pub fn is_traversal(text: &str) -> bool {
    text.contains('.') && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.[]-".contains(&byte))
}

impl Editor<'_> {
    pub(super) fn vocabulary<'v>(&'v self, site: &'v Site<'v>) -> Vocabulary<'v> {
        let inventory = self.inventory;
        let is_hcl = site.file.notation() == Notation::Hcl;
        let mut vocabulary = Vocabulary { editor: self, site, words: Vec::new(), roles: HashMap::new(), is_hcl };
        let trusts = inventory.roles.iter().filter_map(|role| role.trust.as_ref());
        let documents = inventory.policies.iter().map(|policy| &policy.document).chain(trusts);
        let in_file = documents.map(|document| &document.value).filter(|value| value.defined.input == site.span.input);
        for value in self.nearby.iter().chain(in_file) {
            vocabulary.learn(value);
        }
        if vocabulary.is_in_sub() {
            for (name, parameter) in PSEUDO_PARAMETERS {
                vocabulary.add(&symbol::named(name), parameter.into());
            }
        }
        if is_hcl && self.is_granting {
            let clusters = inventory.clusters.iter().map(|cluster| &cluster.name);
            let settings = inventory.helm_releases.iter().map(|release| &release.values);
            for value in clusters.chain(settings).chain(inventory.roles.iter().map(|role| &role.name)) {
                vocabulary.learn_variables(value);
            }
        }
        if is_hcl || site.style.sub.is_some() {
            for role in &inventory.roles {
                vocabulary.learn_role(role);
            }
        }
        vocabulary
    }

    /// How a resource is referred to from `site`: `aws_iam_role.node`, or a logical id.
    pub(super) fn address(&self, declaration: &Value, site: &Site<'_>) -> Option<String> {
        let (span, file) = (declaration.defined, self.file(declaration.defined)?);
        if declaration.syntax != Syntax::HclBlock {
            let key = file.before(span.start).trim_end().strip_suffix(':')?.trim_end_matches(['"', ' ']);
            let id = key.rsplit(|character: char| !character.is_ascii_alphanumeric()).next()?;
            return (file.input == site.file.input && file.is_template() && id != "Properties").then(|| id.to_owned());
        }
        self.resource_address(declaration, site).filter(|_| !file.has_instances(span))
    }

    /// The address of a Terraform resource in the same module as `site`, without an index.
    pub(super) fn resource_address(&self, declaration: &Value, site: &Site<'_>) -> Option<String> {
        let file = self.file(declaration.defined).filter(|file| parent(file.name) == parent(site.file.name))?;
        match file.line_after(declaration.defined.start).split('"').collect::<Vec<_>>()[..] {
            ["resource ", kind, _, name, _] => Some(format!("{kind}.{name}")),
            _ => None,
        }
    }
}

impl Vocabulary<'_> {
    /// Whether the site takes the expressions of `Fn::Sub`. JSON in a template's string does if it has some already.
    fn is_in_sub(&self) -> bool {
        self.site.style.sub.is_some() || (self.site.file.is_template() && !self.words.is_empty())
    }

    fn add(&mut self, value: &str, expression: String) {
        let mut bindings = self.editor.bindings.iter();
        if let Some((_, bound)) = bindings.find(|(symbol, bound)| symbol == value && !bound.has_symbol()) {
            self.add(bound, expression.clone());
        }
        let is_loop_variable = ["each.", "count.", ".value", ".key"].iter().any(|part| expression.contains(part));
        if value.len() < SHORTEST_WORD || is_loop_variable || self.words.len() >= MOST_WORDS {
            return;
        }
        if self.words.iter().all(|word| word.value != value) {
            let place = self.words.partition_point(|word| word.value.len() >= value.len());
            self.words.insert(place, Word { value: value.into(), expression });
        }
    }

    fn learn(&mut self, value: &Value) {
        match &value.kind {
            Kind::Text(text) => {
                let written = self.site.file.at(value.span);
                let is_reference = value.span != value.defined || value.syntax == Syntax::Computed;
                if self.is_hcl && is_reference && is_traversal(written) {
                    self.add(text, format!("${{{written}}}"));
                }
                self.learn_call(text, written);
                self.learn_text(text);
            }
            Kind::List(items) => items.iter().for_each(|item| self.learn(item)),
            _ => {
                for entry in value.entries() {
                    self.learn_text(&entry.key);
                    self.learn(&entry.value);
                }
            }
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
                sources.input(source.input).is_some_and(|it| parent(&it.name) == parent(self.site.file.name));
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
            let value = text.get(piece.start as usize..piece.end as usize).unwrap_or_default();
            let written = self.site.file.at(piece.source);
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
        let end_of_arn = format!(":role{}{}", role.path(), role.name());
        self.roles.entry(end_of_arn).or_insert_with(|| format!("${{{address}{arn}}}"));
        self.roles.entry(role.name().to_string()).or_insert_with(|| format!("${{{address}{name}}}"));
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

    /// The text with expressions for the values that have one. Nothing where an unknown has none.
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
            let fits = |word: &&Word| {
                rest.strip_prefix(word.value.as_str()).is_some_and(|after| stands_alone(before, &word.value, after))
            };
            let (length, written) = match (self.words.iter().find(fits), symbol::runs(rest).next()) {
                (Some(word), _) => (word.value.len(), symbol::named(&word.expression)),
                (_, Some(Run::Symbol(unknown))) => (unknown.len(), symbol::named(&self.by_name(unknown)?)),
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
        // A bare name is a role's only where it replaces that role's ARN.
        let is_its_arn = |old: &Value| old.as_str().is_some_and(|old| old != text && role_name(old) == text);
        let wanted = match text.find(":role/").filter(|_| text.starts_with("arn:")) {
            Some(at) => text.split_at(at).1,
            None if self.editor.nearby.iter().any(is_its_arn) => text,
            None => return None,
        };
        // A role's own block cannot refer to it.
        let holds_site = |role: &Role| role.is_named_by(text) && role.declaration.defined.contains(self.site.span);
        self.roles.get(wanted).filter(|_| !self.editor.inventory.roles.iter().any(holds_site)).map(String::as_str)
    }

    /// The name of an unknown that no text nearby spells, where that is an expression that is valid here.
    fn by_name(&self, unknown: &str) -> Option<String> {
        let name = symbol::name_of(unknown)?;
        let expression = name.strip_prefix("${")?.strip_suffix('}').filter(|expression| !expression.contains("..."))?;
        let is_valid = if self.is_hcl {
            self.is_in_module(expression)
        } else {
            self.is_in_sub() && self.site.file.text.contains(expression)
        };
        is_valid.then_some(name)
    }

    /// Whether a file of the site's module uses an expression or, for a grant, declares the resource that it refers to.
    fn is_in_module(&self, expression: &str) -> bool {
        // `var.x` may have been named after `var.x_arn`, while a module with the one output has the other too.
        let is_whole = |after: &str| !after.starts_with('_') || expression.starts_with("module.");
        let declaration = match expression.split('.').collect::<Vec<_>>()[..] {
            [kind, label, "id" | "arn"] if self.editor.is_granting => Some(format!("resource \"{kind}\" \"{label}\"")),
            _ => None,
        };
        let folder = parent(self.site.file.name);
        self.editor.sources.inputs().iter().filter(|input| parent(&input.name) == folder).any(|input| {
            declaration.as_ref().is_some_and(|declaration| input.text.contains(declaration))
                || input.text.split(expression).skip(1).any(is_whole)
        })
    }
}

/// Whether an occurrence of a value is that value, and not a part of some other word.
fn stands_alone(before: &str, value: &str, after: &str) -> bool {
    let starts = match before {
        "arn:" => true,
        // Anywhere else, as in `aws:RequestTag`, this is no partition.
        _ if value == "aws" => false,
        "" => after.is_empty() || value.len() > DISTINCTIVE_LENGTH,
        _ => before.ends_with([':', '/', '-', '.']),
    };
    let ends = after.is_empty()
        || after.starts_with([':', '/', '-', '_'])
        || (after.starts_with(".amazonaws") && before.ends_with('.'));
    let is_in_region = before.starts_with("arn:") && before.matches(':').count() == 3;
    let is_whole_field = before.ends_with(':') && after.starts_with(':');
    symbol::occurs_in(value) || (starts && ends && (is_whole_field || !is_in_region))
}
