//! Adds statements to the policy of a key, a bucket or a queue.

use std::rc::Rc;

use super::Proposal;
use super::editor::Editor;
use rolefit_model::{Resource, kinds};
use rolefit_read::paths::parent;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::print::{Notation, Style};
use rolefit_syntax::text::{Span, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

const OWN_ACCOUNT: &str = "${aws:ResourceAccount}";

fn document(statements: Vec<Value>) -> Value {
    let tree = map(vec![("Version", text("2012-10-17")), ("Statement", list(statements))]);
    Value { kind: Kind::Encoded(Rc::new(tree)), ..Value::default() }
}

fn with_texts(value: &Value, change: &dyn Fn(&str) -> String) -> Value {
    match &value.kind {
        Kind::Text(old) => text(&change(old)),
        Kind::List(items) => list(items.iter().map(|item| with_texts(item, change)).collect()),
        _ => {
            let entries = value.entries().iter().map(|it| Entry::new(it.key.clone(), with_texts(&it.value, change)));
            Value::from_entries(entries.collect(), Span::NOWHERE)
        }
    }
}

impl Editor<'_> {
    pub(super) fn admit(&mut self, resource: &Resource, statements: &[Value]) -> Option<()> {
        let own = resource.policy.as_ref().filter(|it| it.upstream.is_none()).and_then(|it| it.value.get("Statement"));
        let looked_up = self.with_data_sources(statements, resource.declaration.span);
        // Where nothing spells the account, IAM can fill in the resource's own.
        let by_variable =
            |old: &str| if old.contains(":iam:") { old.into() } else { old.replace(&symbol::account(), OWN_ACCOUNT) };
        let with_variable: Vec<_> = statements.iter().map(|it| with_texts(it, &by_variable)).collect();
        [statements, &looked_up, &with_variable].into_iter().find_map(|statements| {
            self.attempt(&mut |this| match resource.declaration.get("policy_argument").filter(|it| !it.is_null()) {
                Some(argument) => {
                    this.add_to_call(&resource.declaration, argument, &list(vec![document(statements.to_vec())]))
                }
                None => this.append(own?, statements),
            })
            .or_else(|| self.attempt(&mut |this| this.give_key_policy(resource, statements)))
        })
    }

    /// A policy replaces a key's default one, so it has to repeat that.
    fn give_key_policy(&mut self, key: &Resource, statements: &[Value]) -> Option<()> {
        let is_bare = key.kind == kinds::KEY && key.policy.is_none() && key.declaration.syntax == Syntax::HclBlock;
        let named = statements.first()?.str_at(&["Principal", "AWS"]);
        let (account, _) = named.split_once(":role/").filter(|_| is_bare && !key.is_partial)?;
        let root = map(vec![("AWS", text(&format!("{account}:root")))]);
        let default = map(vec![
            ("Effect", text("Allow")),
            ("Principal", root),
            ("Action", text("kms:*")),
            ("Resource", text("*")),
        ]);
        self.insert(&key.declaration, &["policy".into()], &document([&[default], statements].concat()))
    }

    /// The statements with the account and the partition as the folder's own data sources give them.
    fn with_data_sources(&self, statements: &[Value], place: Span) -> Vec<Value> {
        let folder = self.sources.input(place.input).map(|input| parent(&input.name));
        let lookup = |kind: &str, attribute: &str| {
            let mut beside = self.sources.inputs().iter().filter(|input| Some(parent(&input.name)) == folder);
            let name =
                beside.find_map(|input| input.text.split_once(&format!("data \"{kind}\" \""))?.1.split('"').next())?;
            Some(symbol::named(&format!("${{data.{kind}.{name}.{attribute}}}")))
        };
        let spellings = [
            (symbol::account(), lookup("aws_caller_identity", "account_id")),
            (symbol::partition(), lookup("aws_partition", "partition")),
        ];
        let change = |old: &str| {
            spellings.iter().fold(old.to_owned(), |text, (from, to)| text.replace(from, to.as_ref().unwrap_or(from)))
        };
        statements.iter().map(|statement| with_texts(statement, &change)).collect()
    }
}

pub(super) fn paste(statements: &[Value], is_foreign: bool) -> Proposal {
    let printed: Vec<_> = statements.iter().map(|statement| Style::new(Notation::Json).value(statement)).collect();
    let what = if statements.len() > 1 { "the statements" } else { "the statement" };
    let advice = match is_foreign {
        true => format!("That policy is another account's, so ask its owner to add {what} below."),
        false => format!("Add {what} below to that policy."),
    };
    Proposal::Paste { snippet: printed.join(",\n"), advice }
}
