//! Roles, what is attached to them, and whether that is all.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_iam::Arn;
use rolefit_model::{
    Attachment, Gap, InstanceProfile, Inventory, Listed, Listing, MayGrant, OidcProvider, Policy, PolicyKind, Role,
};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, shell_word};

use super::policies::{self, document};
use super::record::{Kind, Record, unseen};
use crate::{Files, policy_document, with_symbols};

/// How many roles a list that names none is tried against.
const MAX_GUESSES: usize = 100;

struct Reader<'a, 's> {
    files: &'a Files<'a>,
    inventory: &'s mut Inventory,
    /// Indexes of roles, by their names and by their ARNs.
    indexes: BTreeMap<String, usize>,
}

/// Which of a role's two lists of policies the outputs show in full.
#[derive(Default)]
struct WholeLists {
    inline: bool,
    attached: bool,
}

pub fn read<'a>(records: &[Record<'a>], files: &'a Files<'a>, inventory: &mut Inventory) {
    let mut reader = Reader { files, inventory, indexes: BTreeMap::new() };
    let of_kind = |kind| records.iter().filter(move |record| record.kind == kind);
    for record in of_kind(Kind::Role) {
        reader.role(record);
    }
    for record in records {
        match record.kind {
            Kind::InlinePolicy => reader.inline_policy(record),
            Kind::InstanceProfile => reader.instance_profile(record),
            Kind::Attachment => {
                let (role, policy) = (reader.named_role(record), record.get("PolicyArn"));
                reader.attach(role, policy);
            }
            _ => {}
        }
    }
    reader.lists(records);
    for record in of_kind(Kind::OidcProvider) {
        let client_ids = record.get("ClientIDList").unwrap_or_default();
        inventory.oidc_providers.extend(record.get("Url").map(|url| OidcProvider { url, client_ids }));
    }
    for record in of_kind(Kind::OidcProviders) {
        oidc_providers(record, inventory);
    }
    policies::read(records, files, inventory);
}

impl<'a> Reader<'a, '_> {
    fn role(&mut self, record: &Record<'a>) {
        let (Some(name), arn) = (record.get("RoleName"), record.get("Arn")) else { return };
        let arn_text = arn.as_ref().and_then(Value::text).cloned().unwrap_or_default();
        let key = name.str().to_owned();
        let seen = self.indexes.get(if arn_text.is_empty() { key.as_str() } else { &arn_text }).copied();
        let is_detailed = record.value.get("AttachedManagedPolicies").is_some();
        // AWS's own roles are no controller's, and an account has dozens.
        if is_detailed && arn_text.contains(":role/aws-service-role/") || seen.is_some() && !is_detailed {
            return;
        }
        let arn = Arn::parse(&arn_text);
        let path_in_arn = arn
            .and_then(|arn| arn.resource.strip_prefix("role")?.strip_suffix(&key))
            .map(|path| Value::from_text(arn_text.part(path)));
        let default_path =
            || if record.command.operation == "create-role" { Value::default() } else { unseen("<path>", name.span) };
        let role = Role {
            path: record.get("Path").or(path_in_arn).unwrap_or_else(default_path),
            name,
            account: arn.map(|arn| arn_text.part(arn.account)),
            partition: arn.map(|arn| arn_text.part(arn.partition)),
            trust: document(record, "AssumeRolePolicyDocument", self.files, self.inventory),
            boundary: record
                .at(&["PermissionsBoundary", "PermissionsBoundaryArn"])
                .or_else(|| record.get("PermissionsBoundary")),
            has_all_policies: record.is_whole("AttachedManagedPolicies") && record.is_whole("RolePolicyList"),
            declaration: record.value.clone(),
            ..Role::default()
        };
        let index = seen.unwrap_or(self.inventory.roles.len());
        match self.inventory.roles.get_mut(index) {
            Some(earlier) => *earlier = role,
            None => self.inventory.roles.push(role),
        }
        self.indexes.entry(key).or_insert(index);
        self.indexes.insert(arn_text.to_string(), index);
        self.details(record, index);
    }

    /// What `get-account-authorization-details` adds to a role.
    fn details(&mut self, record: &Record<'a>, index: usize) {
        let Some(role) = self.inventory.roles.get(index).map(Role::arn) else { return };
        for policy in record.value.items_at(&["RolePolicyList"]) {
            let Some(value) = policy.get("PolicyDocument") else { continue };
            let kind = PolicyKind::Inline { role: role.clone() };
            let document = policy_document(value, self.inventory);
            self.inventory.policies.push(Policy {
                kind,
                name: policy.get("PolicyName").cloned(),
                document,
                span: policy.span,
            });
        }
        self.attach_all(index, record.value.items_at(&["AttachedManagedPolicies"]));
        for name in record
            .value
            .items_at(&["InstanceProfileList"])
            .iter()
            .filter_map(|profile| profile.get("InstanceProfileName"))
        {
            self.inventory
                .instance_profiles
                .push(InstanceProfile { name: with_symbols(name), role: record.get("RoleName") });
        }
    }

    /// The role that a record names. One that no output describes is known by its name alone.
    fn named_role(&mut self, record: &Record<'_>) -> Option<usize> {
        Some(self.role_called(record.get("RoleName")?))
    }

    fn role_called(&mut self, name: Value) -> usize {
        let roles = &mut self.inventory.roles;
        *self.indexes.entry(name.str().to_owned()).or_insert_with(|| {
            roles.push(Role { path: unseen("<path>", name.span), declaration: name.clone(), name, ..Role::default() });
            roles.len() - 1
        })
    }

    fn reference(&self, index: usize) -> Text {
        self.inventory.roles.get(index).and_then(|role| role.name.text().cloned()).unwrap_or_default()
    }

    fn inline_policy(&mut self, record: &Record<'a>) {
        let Some(role) = self.named_role(record).map(|index| self.reference(index)) else { return };
        let Some(document) = document(record, "PolicyDocument", self.files, self.inventory) else { return };
        let kind = PolicyKind::Inline { role };
        let name = record.get("PolicyName");
        self.inventory.policies.push(Policy { kind, name, document, span: record.value.span });
    }

    fn attach(&mut self, role: Option<usize>, policy: Option<Value>) {
        if let (Some(role), Some(policy)) = (role, policy) {
            let role = self.reference(role);
            self.inventory.attachments.push(Attachment { role, policy });
        }
    }

    fn attach_all(&mut self, role: usize, attached: &[Value]) {
        for item in attached {
            self.attach(Some(role), item.get("PolicyArn").map(with_symbols));
        }
    }

    fn instance_profile(&mut self, record: &Record<'a>) {
        let described = record.value.items_at(&["Roles"]).first();
        if let Some(role) = described {
            self.role(&Record { kind: Kind::Role, value: role.clone(), command: record.command.clone(), ..*record });
        }
        let role = described.and_then(|role| role.get("RoleName")).map(with_symbols).or_else(|| record.get("RoleName"));
        self.inventory
            .instance_profiles
            .extend(record.get("InstanceProfileName").map(|name| InstanceProfile { name, role }));
    }

    /// The outputs of `list-attached-role-policies` and `list-role-policies`, which together show all of a role's.
    fn lists(&mut self, records: &[Record<'a>]) {
        let mut inline_policies = BTreeSet::new();
        for record in records.iter().filter(|record| record.kind == Kind::InlinePolicy) {
            let [role, name] = ["RoleName", "PolicyName"].map(|key| record.text(key).unwrap_or_default());
            inline_policies.insert(format!("{role}/{name}"));
        }
        let mut listed = BTreeMap::<usize, WholeLists>::new();
        // The last record of the same file that names a role.
        let mut naming: Option<&Record<'a>> = None;
        for record in records {
            naming = Some(record)
                .filter(|record| record.written("RoleName").is_some())
                .or(naming.filter(|earlier| earlier.file.id == record.file.id));
            if !matches!(record.kind, Kind::Attachments | Kind::InlinePolicyNames) {
                continue;
            }
            let Some(index) = naming.and_then(|naming| self.named_role(naming)).or_else(|| self.likely_role(record))
            else {
                let what = "a list of policies that does not say which role has them";
                let gap = Gap::new(what, "Paste the command above its output.", record.value.span);
                self.inventory.gaps.push(Gap { grants: MayGrant::AnyRole, ..gap });
                continue;
            };
            self.attach_all(index, record.value.items_at(&["AttachedPolicies"]));
            let role = self.reference(index);
            let names = record.value.items_at(&["PolicyNames"]).iter().filter_map(Value::text);
            let missing: Vec<_> = names.filter(|name| !inline_policies.contains(&format!("{role}/{name}"))).collect();
            self.inventory.gaps.extend(missing.iter().map(|name| missing_inline_policy(&role, name)));
            let whole = listed.entry(index).or_default();
            if record.kind == Kind::Attachments {
                whole.attached = missing.is_empty() && record.is_whole("AttachedPolicies");
            } else {
                whole.inline = missing.is_empty() && record.is_whole("PolicyNames");
            }
            if let Some(role) = self.inventory.roles.get_mut(index) {
                role.has_all_policies |= whole.inline && whole.attached;
            }
        }
    }

    /// The only role, or the one that the file is named after.
    fn likely_role(&mut self, record: &Record<'_>) -> Option<usize> {
        let roles = self.inventory.roles.iter().take(MAX_GUESSES).enumerate();
        match self.inventory.roles.len() {
            0 => Some(self.role_called(unseen("<role>", record.value.span))),
            1 => Some(0),
            _ => roles
                .filter(|(_, role)| record.file.name.contains(role.name()))
                .max_by_key(|(_, role)| role.name().len())
                .map(|(index, _)| index),
        }
    }
}

fn missing_inline_policy(role: &Text, name: &Text) -> Gap {
    let command =
        format!("aws iam get-role-policy --role-name {} --policy-name {}", shell_word(role), shell_word(name));
    let what = format!("the inline policy `{name}`");
    let gap = Gap::new(what, format!("Give the output of `{command}`."), name.span().unwrap_or_default());
    Gap { grants: MayGrant::Role(role.clone()), ..gap }
}

fn oidc_providers(record: &Record<'_>, inventory: &mut Inventory) {
    let described = inventory.oidc_providers.len().min(MAX_GUESSES);
    for arn in record
        .value
        .items_at(&["OpenIDConnectProviderList"])
        .iter()
        .filter_map(|item| item.get("Arn"))
        .map(with_symbols)
    {
        let Some(url) = arn.text().and_then(|arn| Some(arn.part(arn.split_once(":oidc-provider/")?.1))) else {
            continue;
        };
        if inventory.oidc_providers.iter().take(described).all(|provider| provider.url.text() != Some(&url)) {
            inventory.oidc_providers.push(OidcProvider { url: Value::from_text(url), client_ids: Value::default() });
        }
    }
    if record.is_whole("OpenIDConnectProviderList") {
        inventory.listings.push(Listing { of: Listed::OidcProviders, span: record.value.span });
    }
}
