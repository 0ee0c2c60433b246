//! New resources: a policy for a role that has none to extend, and what a rule finds missing.

use rolefit_model::Role;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::{Text, snake_case};
use rolefit_syntax::{Entry, Syntax, Value};

use super::editor::{Editor, Site};
use super::values::{block, encoded, verbatim};
use crate::rules::wording::capitalised;

/// The address of the `module` block that a site is.
fn module_at(site: &Site<'_>) -> Option<String> {
    let name = site.file.line_after(site.span.start).strip_prefix("module \"")?.split('"').next()?;
    Some(format!("module.{name}"))
}

/// CloudFormation's properties as Terraform's arguments. A list of maps is left out: Terraform has resources for those.
pub(super) fn arguments(properties: &Value) -> Vec<Entry> {
    let is_argument = |entry: &&Entry| entry.value.is_map() || !entry.value.items().iter().any(Value::is_map);
    let argument = |Entry { key, value }: &Entry| {
        Entry::new(snake_case(key), if value.is_map() { block(arguments(value)) } else { value.clone() })
    };
    properties.entries().iter().filter(is_argument).map(argument).collect()
}

/// The properties with `reference` for the name of the cluster, or of whatever else `beside` declares.
fn referring_to(beside: &Value, reference: &Value, properties: &Value) -> Value {
    let names = [beside.get("name"), beside.at(&["Properties", "Name"])];
    let entry = |entry: &Entry| {
        let refers = entry.key == "ClusterName" || names.iter().flatten().any(|name| name.text() == entry.value.text());
        Entry::new(entry.key.clone(), if refers { reference.clone() } else { entry.value.clone() })
    };
    Value::from_entries(properties.entries().iter().map(entry).collect(), properties.span)
}

impl Editor<'_> {
    /// Gives the role that is declared at `site` an inline policy, whose name starts with `stem`.
    pub(super) fn add_policy(&mut self, role: &Role, site: &Site<'_>, stem: &str, policy: Value) -> Option<()> {
        let declaration = &role.declaration;
        let label = self.proposer.unique_name(stem, |name| site.file.text.contains(name));
        let name = text(&label.replace('_', "-"));
        let module = module_at(site);
        if declaration.syntax == Syntax::HclBlock || module.is_some() {
            let (count, role) = self.role_reference(role, site);
            let mut body = Vec::from_iter(count.map(|count| Entry::new("count", count)));
            body.extend([Entry::new("name", name), Entry::new("role", role), Entry::new("policy", encoded(policy))]);
            // The outputs of modules differ, so the role goes by its name, which does not order the two.
            body.extend(module.map(|module| Entry::new("depends_on", verbatim(&format!("[{module}]")))));
            return self.add_resource(site, "aws_iam_role_policy", &label, body);
        }
        if site.file.is_template() {
            let properties = declaration.get("Properties").unwrap_or(declaration);
            let inline = vec![map(vec![("PolicyName", name), ("PolicyDocument", policy)])];
            return match properties.get("Policies") {
                Some(policies) => self.append(policies, &inline),
                None => self.insert(properties, &["Policies".into()], &list(inline)),
            };
        }
        if !site.file.text.contains("eksctl.io/") || declaration.get("attachPolicy").is_some() {
            return None;
        }
        let key = if declaration.get("serviceAccountName").is_some() { "permissionPolicy" } else { "attachPolicy" };
        self.insert(declaration, &[key.into()], &policy)
    }

    /// The `count` and the `role` of an `aws_iam_role_policy` for a role.
    fn role_reference(&self, role: &Role, site: &Site<'_>) -> (Option<Value>, Value) {
        // A role that `count` makes once or never may be another's in the next root that uses the module.
        let is_repeated = self.inventory.repeated.iter().any(|shared| shared.contains(role.declaration.defined));
        let is_optional = site.file.sets(site.span, "count") && !is_repeated;
        let length = |address: &str| verbatim(&format!("length({address})"));
        match self.resource_address(&role.declaration, site) {
            Some(address) if is_optional => (Some(length(&address)), verbatim(&format!("{address}[count.index].id"))),
            Some(address) if !site.file.has_instances(site.span) => (None, verbatim(&format!("{address}.id"))),
            _ => (module_at(site).filter(|_| is_optional).map(|module| length(&module)), role.name.clone()),
        }
    }

    pub fn declare(&mut self, beside: &Value, kind: &str, properties: &Value) -> Option<()> {
        let site = self.site(beside.defined, beside.syntax)?;
        if kind == "AWS::EKS::PodIdentityAssociation"
            && self.attempt(&mut |this| this.ask_for_association(properties)).is_some()
        {
            return Some(());
        }
        if beside.str_at(&["kind"]) == "ClusterConfig" {
            return self.declare_in_eksctl(beside, kind, properties);
        }
        if site.style.notation != Notation::Hcl {
            let reference = map(vec![("Ref", text(&self.address(beside, &site)?))]);
            return self.declare_in_template(site, kind, referring_to(beside, &reference, properties));
        }
        let reference = match module_at(&site) {
            Some(module) => format!("{module}.cluster_name"),
            None => format!("{}.name", self.address(beside, &site)?),
        };
        self.declare_in_terraform(&site, kind, &referring_to(beside, &verbatim(&reference), properties))
    }

    fn declare_in_template(&mut self, mut site: Site<'_>, kind: &str, properties: Value) -> Option<()> {
        let addon: String = properties.str_at(&["AddonName"]).split('-').map(capitalised).collect();
        let stem = format!("{}{}", if addon.is_empty() { "Node" } else { &addon }, kind.rsplit(':').next()?);
        let logical_id = self.proposer.unique_name(&stem, |name| site.file.text.contains(name));
        let resource = self.vocabulary(&site).tree(&map(vec![("Type", text(kind)), ("Properties", properties)]))?;
        let printed = site.style.entry(&Entry::new(logical_id, resource));
        let (colon, _) = site.file.char_before(site.span.start)?;
        let indent = site.file.indent(colon);
        if site.is_yaml_block() {
            return self.add_line(&site, &format!("\n{printed}"), indent);
        }
        // The neighbour is the whole entry, from its logical id on.
        site.span.start = colon - (site.file.line_before(colon).len() - indent.len()) as u32;
        self.add_after_comma(&site, &printed)
    }

    /// Terraform has a resource of its own for each access policy of an entry.
    fn declare_in_terraform(&mut self, site: &Site<'_>, kind: &str, properties: &Value) -> Option<()> {
        let kind = snake_case(kind).replace("oidcprovider", "openid_connect_provider");
        let is_taken = |name: &str| site.file.text.contains(&format!("\"{kind}\" \"{name}\""));
        let name =
            self.proposer.unique_name(if properties.get("PrincipalArn").is_some() { "node" } else { "this" }, is_taken);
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
        let of_entry = |key: &str| Entry::new(key, verbatim(&format!("{entry}.{key}")));
        let body = [vec![of_entry("cluster_name"), of_entry("principal_arn")], policy].concat();
        self.add_resource(site, "aws_eks_access_policy_association", name, body)
    }

    fn add_resource(&mut self, beside: &Site<'_>, kind: &str, name: &str, body: Vec<Entry>) -> Option<()> {
        self.add_block(beside, &Entry::new(Text::from(format!("resource \"{kind}\" \"{name}\"")), block(body)))
    }
}
