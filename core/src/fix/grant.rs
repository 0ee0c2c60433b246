//! Allows requests with the least that works: a longer list in the closest statement, or else a scoped statement.

use std::rc::Rc;

use super::editor::{Editor, Site};
use super::statements::{Allowance, merge};
use crate::rules::wording::{distinct, quoted};
use rolefit_iam::{Arn, Failure, Part, Statement, Truth, like};
use rolefit_model::{Document, PolicyKind, role_name};
use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Text, is_same_name};
use rolefit_syntax::{Syntax, Value, to_json};

/// The characters of a managed policy, which is the tightest of IAM's limits.
pub const MANAGED_POLICY_SIZE: usize = 6144;

/// New items for one list of a statement.
struct Extension<'g> {
    statement: &'g Value,
    list: &'g Value,
    items: Vec<Value>,
    grants: Vec<&'g Grant>,
}

impl Editor<'_> {
    pub fn grant(&mut self, role: Option<&Text>, policies: &[Rc<Document>], grants: &[Grant]) -> Option<()> {
        self.bindings.clone_from(&grants.first()?.bindings);
        self.is_granting = true;
        let own: Vec<_> = policies.iter().filter(|document| !self.serves_another(document, role)).cloned().collect();
        let policies = own.as_slice();
        let mut rest: Vec<Grant> = Vec::new();
        let mut extensions: Vec<Extension<'_>> = Vec::new();
        for grant in grants {
            let Some(new) = extension(grant, grants) else {
                rest.push(grant.clone());
                continue;
            };
            match extensions.iter_mut().find(|known| known.list.span == new.list.span) {
                Some(known) => {
                    let is_new = |item: &&Value| known.items.iter().all(|known| known.text() != item.text());
                    known.items.extend(new.items.iter().filter(is_new).cloned().collect::<Vec<_>>());
                    known.grants.push(grant);
                }
                None => extensions.push(new),
            }
        }
        for extension in &extensions {
            if self.attempt(&mut |this| this.extend(extension, policies)).is_none() {
                rest.extend(extension.grants.iter().copied().cloned());
            }
        }
        let Some(first) = rest.first() else { return Some(()) };
        let service = first.request.action.split(':').next().unwrap_or_default();
        let mut candidates: Vec<_> = policies.iter().collect();
        let akin = |document: &Rc<Document>| {
            let actions = document
                .compiled
                .statements
                .iter()
                .filter(|statement| statement.allows)
                .flat_map(|statement| &statement.actions);
            actions.filter(|action| action.starts_with(service)).count()
        };
        candidates.sort_by_key(|document| std::cmp::Reverse(akin(document)));
        for document in candidates {
            if self.attempt(&mut |this| this.add_statements(document, &rest)).is_some() {
                return Some(());
            }
        }
        self.add_policy(self.inventory.role(role?)?, &rest)
    }

    /// Whether another role has the same text as a policy, so that a grant there would widen that role too.
    fn serves_another(&self, document: &Document, role: Option<&Text>) -> bool {
        let is_other = |other: &str| role.is_some_and(|role| !is_same_name(role_name(role), role_name(other)));
        let is_attached = |arn: &str| {
            let mut attachments = self.inventory.attachments.iter();
            attachments.any(|it| is_other(&it.role) && is_same_name(role_name(it.policy.str()), role_name(arn)))
        };
        let mut alike = self.inventory.policies.iter().filter(|it| it.document.value.defined == document.value.defined);
        alike.any(|policy| match &policy.kind {
            PolicyKind::Inline { role } => is_other(role),
            PolicyKind::Managed { arn } => is_attached(arn),
            _ => false,
        })
    }

    fn extend(&mut self, extension: &Extension<'_>, policies: &[Rc<Document>]) -> Option<()> {
        let Extension { statement, list, items, grants } = extension;
        let holds =
            |document: &&Rc<Document>| document.compiled.statements.iter().any(|own| own.value.span == statement.span);
        let is_taken = self.proposer.extended.iter().any(|(known, own)| *known == statement.span && *own != list.span);
        let document = policies.iter().find(holds).filter(|_| !is_taken)?;
        let site = self.site(statement.defined, statement.syntax)?;
        let items: Vec<_> = items
            .iter()
            .map(|item| Some(Value::from_text(self.writable(item.text()?, &site)?)))
            .collect::<Option<_>>()?;
        self.has_room(document, &items).then_some(())?;
        match (list.items(), &items[..]) {
            ([only], [all]) if all.as_str() == Some("*") => self.replace(only, all)?,
            _ => self.append(list, &items)?,
        }
        self.proposer.extended.push((statement.span, list.span));
        let actions = quoted(grants.iter().map(|grant| grant.request.action.as_str()));
        let added = quoted(items.iter().filter_map(Value::as_str));
        let resources = quoted(statement.items_at(&["Resource"]).iter().filter_map(Value::as_str));
        let allowed = match grants.first()?.closest.as_ref()?.1.first()?.part {
            Part::Condition { ref key, .. } => format!("{actions} on {resources}, where `{key}` is {added}"),
            Part::Resource => format!("{actions} on {added}"),
            _ => format!("{actions} on {resources}"),
        };
        let conditions = if statement.get("Condition").is_some() { ", under the statement's conditions" } else { "" };
        self.allows.push(symbol::spell_out(&(allowed + conditions)).into());
        Some(())
    }

    fn add_statements(&mut self, document: &Rc<Document>, grants: &[Grant]) -> Option<()> {
        let list = document.value.get("Statement")?;
        let site = self.site(list.defined, list.syntax)?;
        let sids: Vec<_> = list.items().iter().filter_map(|statement| statement.text_at(&["Sid"])).collect();
        let statements = self.statements(grants, &site, (!sids.is_empty()).then_some(&sids))?;
        self.has_room(document, &statements).then_some(())?;
        // The list of a document that was pasted as a lone statement has no brackets to add to.
        self.append(list, &statements).filter(|()| document.value.syntax != Syntax::Computed || list.is_list())
    }

    /// With `sids`, each statement gets a name that is not among them.
    pub(super) fn statements(
        &mut self,
        grants: &[Grant],
        site: &Site<'_>,
        sids: Option<&[&Text]>,
    ) -> Option<Vec<Value>> {
        let grants: Vec<_> = grants.iter().map(|grant| self.writable_grant(grant, site)).collect::<Option<_>>()?;
        let mut statements = Vec::new();
        for allowance in merge(&grants) {
            let name = format!("Allow{}", allowance.actions.first()?.rsplit(':').next().unwrap_or_default());
            let sid = sids.map(|taken| self.new_name(&name, &|name| taken.iter().any(|sid| **sid == name)));
            statements.push(allowance.statement(sid.as_deref()));
            self.allows.push(symbol::spell_out(&describe(&allowance)).into());
        }
        Some(statements)
    }

    pub(super) fn new_name(&mut self, wish: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let mut names = (1..).map(|number| if number == 1 { wish.to_owned() } else { format!("{wish}{number}") });
        let name = names.find(|name| !is_taken(name) && !self.proposer.names.contains(name)).unwrap_or_default();
        self.proposer.names.push(name.clone());
        name
    }

    /// Nothing where the file cannot spell a name that scopes the grant.
    fn writable_grant(&self, grant: &Grant, site: &Site<'_>) -> Option<Grant> {
        let condition = |condition: &GrantCondition| {
            let is_spelled = !condition.key.has_symbol()
                || (site.style.sub.is_none() && self.vocabulary(site).text(&condition.key).is_some());
            let Some(values) =
                condition.values.iter().map(|value| self.writable(value, site)).collect::<Option<Vec<_>>>()
            else {
                // Any value of the tag takes in other clusters, which is for the policy's author to have chosen.
                let exists =
                    || GrantCondition { operator: "Null", key: condition.key.clone(), values: vec!["false".into()] };
                return self.takes_any_value(&condition.key, site).then(exists);
            };
            let is_opened = condition.operator == "StringEquals" && values.iter().any(|value| value.contains('*'));
            let operator = if is_opened { "StringLike" } else { condition.operator };
            is_spelled.then(|| GrantCondition { operator, key: condition.key.clone(), values })
        };
        // What differs from call to call, such as a record's name, is limited as the closest statement limits it.
        let settled = |test: &GrantCondition| {
            let varies = test.operator.starts_with("ForAllValues:")
                && test.values.iter().any(|it| self.writable(it, site).is_none());
            if !varies {
                return Some(test.clone());
            }
            let (statement, failures) = grant.closest.as_ref()?;
            let tests = statement.get("Condition")?.entries();
            let theirs = tests.iter().find_map(|it| Some((&it.key, it.value.get(&test.key)?)))?;
            let fails = failures.iter().any(|it| {
                matches!(&it.part, Part::Condition { key, .. } if *key == test.key) && it.truth == Truth::False
            });
            let values = theirs.1.items().iter().filter_map(|value| value.text().cloned()).collect();
            let is_kept = !fails && theirs.0.starts_with("ForAllValues:String") && !theirs.0.contains("Not");
            Some(if is_kept { GrantCondition { values, ..test.clone() } } else { test.clone() })
        };
        let conditions =
            grant.conditions.iter().filter_map(settled).map(|test| condition(&test)).collect::<Option<_>>()?;
        Some(Grant { resource: self.writable(&grant.resource, site)?, conditions, ..grant.clone() })
    }

    /// Whether a policy in the file already allows requests whatever the value of this tag.
    fn takes_any_value(&self, key: &Text, site: &Site<'_>) -> bool {
        let Some((_, tag)) = key.split_once("Tag/").filter(|_| !key.has_symbol()) else { return false };
        let is_open = |statement: &Statement, operator: &str, any: &str| {
            let tests = statement.value.at(&["Condition", operator]).map(Value::entries).unwrap_or_default();
            let mut own = tests.iter().filter(|test| test.key.split_once("Tag/").is_some_and(|(_, it)| it == tag));
            own.any(|test| test.value.items().iter().any(|value| value.as_str() == Some(any)))
        };
        let documents = self.inventory.policies.iter().map(|policy| &policy.document);
        let statements =
            documents.filter(|it| it.value.defined.input == site.span.input).flat_map(|it| &it.compiled.statements);
        statements.filter(|it| it.allows).any(|it| is_open(it, "Null", "false") || is_open(it, "StringLike", "*"))
    }

    /// The text with `*` for each unknown that the file has no expression for. Nothing where that is a name.
    fn writable(&self, text: &Text, site: &Site<'_>) -> Option<Text> {
        let vocabulary = self.vocabulary(site);
        if !text.has_symbol() || vocabulary.text(text).is_some() {
            return (!is_any_name(text)).then(|| text.clone());
        }
        // In an ARN, only what follows the account is a name. A key's id stands for one key as a name does.
        let is_one = |arn: Arn<'_>| is_named(arn) || (arn.service, arn.resource_type()) == ("kms", "key");
        let name_start =
            Arn::parse(text).map_or(0, |arn| text.len() - if is_one(arn) { arn.resource.len() } else { 0 });
        let (mut open, mut at) = (String::new(), 0);
        for run in symbol::runs(text) {
            let (Run::Symbol(piece) | Run::Literal(piece)) = run;
            open += match run {
                Run::Symbol(one) if vocabulary.text(one).is_none() => match one {
                    _ if one == symbol::partition() || at == "arn:".len() => "aws",
                    _ if at < name_start || one == symbol::region() || one == symbol::account() => "*",
                    _ => return None,
                },
                _ => piece,
            };
            at += piece.len();
        }
        (!is_any_name(&open)).then(|| open.replace("**", "*").into())
    }

    fn has_room(&self, document: &Rc<Document>, more: &[Value]) -> bool {
        let is_managed = |kind: &PolicyKind| matches!(kind, PolicyKind::Managed { .. });
        let is_limited = self
            .inventory
            .policies
            .iter()
            .any(|policy| Rc::ptr_eq(&policy.document, document) && is_managed(&policy.kind));
        let size = |value: &Value| symbol::spell_out(&to_json(value)).len() + 1;
        !is_limited || size(&document.value) + more.iter().map(size).sum::<usize>() <= MANAGED_POLICY_SIZE
    }
}

/// Whether users name such resources, so that `*` would take in those of other workloads. AWS makes up the others' ids.
fn is_named(arn: Arn<'_>) -> bool {
    matches!(
        (arn.service, arn.resource_type()),
        ("s3" | "sqs" | "secretsmanager", _)
            | ("iam", "role" | "user" | "group" | "policy")
            | ("eks", "cluster")
            | ("ssm", "parameter")
    )
}

/// Whether an ARN stands for every role, cluster, bucket, queue or secret.
fn is_any_name(text: &str) -> bool {
    Arn::parse(text).filter(|arn| is_named(*arn)).is_some_and(|arn| {
        let name = arn.resource.split_at(arn.resource_type().len()).1.trim_start_matches(['/', ':']);
        name.starts_with('*') && !name.contains(char::is_alphanumeric) && !symbol::occurs_in(name)
    })
}

/// What to add to the closest statement, if it then allows nothing that `all` do not ask for.
fn extension<'g>(grant: &'g Grant, all: &[Grant]) -> Option<Extension<'g>> {
    let (statement, failures) = grant.closest.as_ref()?;
    let [Failure { part, truth: Truth::False, request_has, .. }] = &failures[..] else { return None };
    let (actions, resources) = (statement.get("Action")?, statement.get("Resource")?);
    let is_asked = |action: &Value, test: &dyn Fn(&Grant) -> bool| {
        all.iter().any(|other| action.text() == Some(&other.request.action) && test(other))
    };
    let (list, texts) = match part {
        Part::Action => {
            let is_needed = |resource: &str, other: &Grant| {
                other.request.action == grant.request.action
                    && (resource != "*" || other.resource == "*")
                    && !is_any_name(resource)
                    && like(resource, &other.request.resource) != Truth::False
            };
            let fits = resources
                .items()
                .iter()
                .all(|resource| resource.text().is_some_and(|text| all.iter().any(|other| is_needed(text, other))));
            let is_scoped = grant.conditions.is_empty() || statement.get("Condition").is_some();
            (fits && is_scoped).then(|| (actions, vec![grant.request.action.clone()]))?
        }
        Part::Resource => {
            let fits = actions.items().iter().all(|action| is_asked(action, &|other| other.resource == grant.resource));
            fits.then(|| (resources, vec![like_its_siblings(&grant.resource, resources.items())]))?
        }
        Part::Condition { operator, key } => {
            let is_list =
                ["StringEquals", "ForAllValues:StringEquals", "ForAllValues:StringLike"].contains(&operator.as_str());
            let is_fixed = *key == "aws:TagKeys"
                || (!key.contains("Tag/")
                    && grant.conditions.iter().any(|own| own.key == *key && own.values == *request_has));
            let fits = is_list
                && is_fixed
                && !request_has.is_empty()
                && actions.items().iter().all(|action| is_asked(action, &|_| true));
            (statement.at(&["Condition", operator, key]).filter(|_| fits)?, request_has.clone())
        }
        Part::Principal => return None,
    };
    Some(Extension { statement, list, items: texts.into_iter().map(Value::from_text).collect(), grants: vec![grant] })
}

/// The ARN with `*` for its region or its account, where the statement's other ARNs all have that.
fn like_its_siblings(resource: &Text, siblings: &[Value]) -> Text {
    let Some(arn) = Arn::parse(resource) else { return resource.clone() };
    let field = |own: &'_ str, pick: fn(Arn<'_>) -> &str| {
        let theirs = siblings
            .iter()
            .filter_map(|sibling| Arn::parse(sibling.text()?).map(pick))
            .filter(|field| !field.is_empty());
        if !own.is_empty() && distinct(theirs) == ["*"] { "*".to_owned() } else { own.to_owned() }
    };
    let (region, account) = (field(arn.region, |arn| arn.region), field(arn.account, |arn| arn.account));
    format!("arn:{}:{}:{region}:{account}:{}", arn.partition, arn.service, arn.resource).into()
}

fn describe(allowance: &Allowance) -> String {
    let names = |texts: &[Text]| texts.iter().map(|text| format!("`{text}`")).collect::<Vec<_>>().join(", ");
    let tests: Vec<_> =
        allowance.conditions.iter().map(|test| format!("`{}` is {}", test.key, names(&test.values))).collect();
    let conditions = if tests.is_empty() { String::new() } else { format!(", where {}", tests.join(" and ")) };
    format!("{} on {}{conditions}", names(&allowance.actions), names(&allowance.resources))
}
