//! Sets a resource's property, given by CloudFormation's name, in Terraform, a template or eksctl's file.

use rolefit_syntax::made::{list, map};
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::{Text, snake_case};
use rolefit_syntax::{Entry, Syntax, Value};

use super::declare::arguments;
use super::editor::Editor;

fn terraform_key(name: &str) -> Text {
    snake_case(name).into()
}

/// `PrincipalArn` as `principalARN`.
fn eksctl_key(name: &str) -> Text {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    (first.to_ascii_lowercase() + rest).replace("Arn", "ARN").replace("computeConfig", "autoModeConfig").into()
}

fn respelled(value: &Value, spell: fn(&str) -> Text) -> Value {
    let entry = |entry: &Entry| Entry::new(spell(&entry.key), respelled(&entry.value, spell));
    match value {
        _ if value.is_map() => Value::from_entries(value.entries().iter().map(entry).collect(), value.span),
        _ if value.is_list() => list(value.items().iter().map(|item| respelled(item, spell)).collect()),
        _ => value.clone(),
    }
}

impl Editor<'_> {
    pub(super) fn set_property(&mut self, resource: &Value, path: &[&str], value: &Value) -> Option<()> {
        let file = self.file(resource.defined)?;
        let (resource, spell): (_, fn(&str) -> Text) = match file.notation() {
            Notation::Hcl if path == ["Type"] && resource.syntax == Syntax::Computed => {
                return self.add_beside_principal(resource, "type", value);
            }
            Notation::Hcl if path == ["AccessPolicies"] => {
                return self.associate_policy(resource, value.items().first()?);
            }
            Notation::Hcl => (resource, terraform_key),
            _ if file.is_template() => (resource.get("Properties").unwrap_or(resource), |name| name.into()),
            _ => (resource, eksctl_key),
        };
        let path: Vec<_> = path.iter().map(|name| spell(name)).collect();
        self.add_to(resource, &path, &respelled(value, spell))
    }

    /// Sets a path, or adds to the list that is there.
    fn add_to(&mut self, tree: &Value, path: &[Text], value: &Value) -> Option<()> {
        match path.iter().try_fold(tree, |tree, key| tree.items().first()?.get(key)) {
            Some(old) if old.is_list() && value.is_list() => self.append(old, value.items()),
            _ => self.insert(tree, path, value),
        }
    }

    /// Terraform has a resource of its own for an entry's access policy, and terraform-aws-eks an argument.
    fn associate_policy(&mut self, entry: &Value, policy: &Value) -> Option<()> {
        if entry.syntax != Syntax::HclBlock {
            let policy = respelled(policy, terraform_key);
            return self.add_beside_principal(entry, "policy_associations", &map(vec![("node", policy)]));
        }
        let site = self.site(entry.defined, entry.syntax)?;
        let address = self.address(entry, &site)?;
        self.add_association(&site, &address, address.rsplit('.').next()?, arguments(policy))
    }

    /// eksctl's file has a section for each kind of resource.
    pub(super) fn declare_in_eksctl(&mut self, config: &Value, kind: &str, properties: &Value) -> Option<()> {
        let own = properties.entries().iter().filter(|entry| entry.key != "ClusterName").cloned().collect();
        let (path, value): (&[&str], _) = match kind {
            "AWS::EKS::AccessEntry" => (
                &["accessConfig", "accessEntries"],
                list(vec![respelled(&Value::from_entries(own, properties.span), eksctl_key)]),
            ),
            "AWS::EKS::Addon" => (&["addons"], list(vec![map(vec![("name", properties.get("AddonName")?.clone())])])),
            "AWS::EKS::PodIdentityAssociation" => {
                let keys =
                    [("namespace", "Namespace"), ("serviceAccountName", "ServiceAccount"), ("roleARN", "RoleArn")];
                let entries =
                    keys.into_iter().filter_map(|(key, property)| Some((key, properties.get(property)?.clone())));
                (&["iam", "podIdentityAssociations"], list(vec![map(entries.collect())]))
            }
            "AWS::IAM::OIDCProvider" => (&["iam", "withOIDC"], Value::from_bool(true)),
            _ => return None,
        };
        self.add_to(config, &path.iter().map(|key| Text::from(*key)).collect::<Vec<_>>(), &value)
    }
}
