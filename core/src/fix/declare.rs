//! New resources: a policy for a role that has none to extend, and what a rule finds missing.

use std::rc::Rc;

use super::editor::{Editor, Site};
use super::statements::{block, document};
use rolefit_model::Grant;
use rolefit_model::Role;
use rolefit_syntax::made::{list, map};
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::{Text, snake_case};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

fn expression(written: String) -> Value {
    Value { kind: Kind::Number(written.into()), ..Value::default() }
}

/// The name of the `module` block that a site is.
fn module_at<'a>(site: &Site<'a>) -> Option<&'a str> {
    site.page.trail(site.span.start).strip_prefix("module \"")?.split('"').next()
}

/// CloudFormation's properties as Terraform's arguments.
pub(super) fn arguments(properties: &Value) -> Vec<Entry> {
    let argument = |Entry { key, value }: &Entry| {
        Entry::new(snake_case(key), if value.is_map() { block(arguments(value)) } else { value.clone() })
    };
    properties
        .entries()
        .iter()
        .filter(|entry| !entry.value.items().iter().any(Value::is_map) || entry.value.is_map())
        .map(argument)
        .collect()
}

impl Editor<'_> {
    pub(super) fn add_policy(&mut self, role: &Role, grants: &[Grant]) -> Option<()> {
        let declaration = &role.declaration;
        let site = self.site(declaration.defined, declaration.syntax)?;
        self.nearby.push(declaration.clone());
        let policy = document(&self.statements(grants, &site, None)?);
        let wish = snake_case(grants.first()?.request.action.rsplit(':').next()?);
        let name = self.new_name(&wish, &|name| site.page.text.contains(name));
        let module = module_at(&site).map(|name| format!("module.{name}"));
        if declaration.syntax == Syntax::HclBlock || module.is_some() {
            // A role that `count` makes once or never may be another's in the next root that uses the module.
            let is_one_of_many = self.inventory.repeated.iter().any(|shared| shared.contains(declaration.defined));
            let (count, role) = match self.block_address(declaration, &site) {
                Some((address, None)) => (None, expression(format!("{address}.id"))),
                Some((address, Some("count"))) if !is_one_of_many => {
                    (Some(expression(format!("length({address})"))), expression(format!("{address}[count.index].id")))
                }
                _ => {
                    let counted = module.as_ref().filter(|_| site.page.sets(site.span, "count") && !is_one_of_many);
                    (counted.map(|module| expression(format!("length({module})"))), role.name.clone())
                }
            };
            let policy = Value { kind: Kind::Encoded(Rc::new(policy)), ..Value::default() };
            let body =
                map(vec![("name", Value::from_text(name.replace('_', "-"))), ("role", role), ("policy", policy)]);
            let body = count.map(|count| Entry::new("count", count)).into_iter().chain(body.entries().iter().cloned());
            // The outputs of modules differ, so the role goes by its name, which does not order the two.
            let after = module.map(|module| Entry::new("depends_on", expression(format!("[{module}]"))));
            return self.add_resource(&site, "aws_iam_role_policy", &name, body.chain(after).collect());
        }
        if site.page.is_template() {
            let properties = declaration.get("Properties").unwrap_or(declaration);
            let inline =
                [map(vec![("PolicyName", Value::from_text(name.replace('_', "-"))), ("PolicyDocument", policy)])];
            return match properties.get("Policies") {
                Some(policies) => self.append(policies, &inline),
                None => self.insert(properties, &["Policies".into()], &list(inline.to_vec())),
            };
        }
        let is_eksctl = site.page.text.contains("eksctl.io/") && declaration.get("attachPolicy").is_none();
        let key = if declaration.get("serviceAccountName").is_some() { "permissionPolicy" } else { "attachPolicy" };
        is_eksctl.then(|| self.insert(declaration, &[key.into()], &policy))?
    }

    pub fn declare(&mut self, beside: &Value, kind: &str, properties: &Value) -> Option<()> {
        let mut site = self.site(beside.defined, beside.syntax)?;
        if kind == "AWS::EKS::PodIdentityAssociation"
            && self.attempt(&mut |this| this.ask_for_association(properties)).is_some()
        {
            return Some(());
        }
        if beside.str_at(&["kind"]) == "ClusterConfig" {
            return self.declare_in_eksctl(beside, kind, properties);
        }
        let module = module_at(&site);
        let address = module.map(|name| format!("module.{name}")).or_else(|| self.address(beside, &site))?;
        let attribute = if module.is_some() { "cluster_name" } else { "name" };
        let is_beside = |value: &Value| {
            [beside.get("name"), beside.at(&["Properties", "Name"])]
                .into_iter()
                .flatten()
                .any(|name| name.text() == value.text())
        };
        let refer = |entry: &Entry| match site.style.notation {
            _ if !is_beside(&entry.value) && entry.key != "ClusterName" => entry.clone(),
            Notation::Hcl => Entry::new(entry.key.clone(), expression(format!("{address}.{attribute}"))),
            _ => Entry::new(entry.key.clone(), map(vec![("Ref", Value::from_text(address.as_str()))])),
        };
        let properties = Value::from_entries(properties.entries().iter().map(refer).collect(), properties.span);
        let wish = kind.rsplit(':').next()?;
        if site.style.notation == Notation::Hcl {
            return self.declare_in_terraform(&site, kind, &properties);
        }
        let subject =
            properties.str_at(&["AddonName"]).split('-').map(crate::rules::wording::capitalised).collect::<String>();
        let name = self.new_name(&format!("{}{wish}", if subject.is_empty() { "Node" } else { &subject }), &|name| {
            site.page.text.contains(name)
        });
        let resource =
            self.vocabulary(&site).tree(&map(vec![("Type", Value::from_text(kind)), ("Properties", properties)]))?;
        let printed = site.style.entry(&Entry::new(name, resource));
        let (colon, _) = site.page.mark_before(site.span.start)?;
        let indent = site.page.indent(colon);
        if site.is_yaml_block() {
            return self.add_line(&site, &format!("\n{printed}"), indent, true);
        }
        site.span.start = colon - (site.page.lead(colon).len() - indent.len()) as u32;
        self.add_with_comma(&site, &printed, false)
    }

    /// Terraform has a resource of its own for each access policy of an entry.
    fn declare_in_terraform(&mut self, site: &Site<'_>, kind: &str, properties: &Value) -> Option<()> {
        let kind = snake_case(kind).replace("oidcprovider", "openid_connect_provider");
        let is_taken = |name: &str| site.page.text.contains(&format!("\"{kind}\" \"{name}\""));
        let name = self.new_name(if properties.get("PrincipalArn").is_some() { "node" } else { "this" }, &is_taken);
        self.add_resource(site, &kind, &name, arguments(properties))?;
        let Some(policy) = properties.items_at(&["AccessPolicies"]).first() else { return Some(()) };
        self.add_association(site, &format!("{kind}.{name}"), &name, arguments(policy))
    }

    pub(super) fn add_association(
        &mut self,
        site: &Site<'_>,
        entry: &str,
        name: &str,
        policy: Vec<Entry>,
    ) -> Option<()> {
        let of_entry = |key: &str| Entry::new(key, expression(format!("{entry}.{key}")));
        let body = [vec![of_entry("cluster_name"), of_entry("principal_arn")], policy].concat();
        self.add_resource(site, "aws_eks_access_policy_association", name, body)
    }

    fn add_resource(&mut self, beside: &Site<'_>, kind: &str, name: &str, body: Vec<Entry>) -> Option<()> {
        self.add_block(beside, &Entry::new(Text::from(format!("resource \"{kind}\" \"{name}\"")), block(body)))
    }
}
