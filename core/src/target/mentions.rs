//! What a set-up says of each role, found by name, so that trying every role takes linear time.

use std::collections::BTreeMap;

use rolefit_model::{Attachment, Inventory, Policy, PolicyKind, Role, role_name};

/// The entries that may be about one role. Namesakes in other accounts are among them.
#[derive(Default)]
pub struct Mentions<'a> {
    pub roles: Vec<&'a Role>,
    pub policies: Vec<&'a Policy>,
    pub attachments: Vec<&'a Attachment>,
}

impl<'a> Mentions<'a> {
    pub fn all(inventory: &'a Inventory) -> Self {
        Self {
            roles: inventory.roles.iter().collect(),
            policies: inventory.policies.iter().collect(),
            attachments: inventory.attachments.iter().collect(),
        }
    }

    pub fn role(&self, reference: &str) -> Option<&'a Role> {
        self.roles.iter().copied().find(|role| role.is_named_by(reference))
    }
}

#[derive(Default)]
pub struct MentionsByName<'a> {
    slots: BTreeMap<String, usize>,
    mentions: Vec<Mentions<'a>>,
}

impl<'a> MentionsByName<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let mut index = Self::default();
        for role in &inventory.roles {
            index.of(role.name()).roles.push(role);
        }
        for role in &inventory.roles {
            let slot = index.slot(role.name());
            for alias in &role.aliases {
                index.slots.entry(alias.to_ascii_lowercase()).or_insert(slot);
            }
        }
        for policy in &inventory.policies {
            if let PolicyKind::Inline { role } = &policy.kind {
                index.of(role).policies.push(policy);
            }
        }
        for attachment in &inventory.attachments {
            index.of(&attachment.role).attachments.push(attachment);
        }
        index
    }

    pub fn of(&mut self, reference: &str) -> &mut Mentions<'a> {
        let slot = self.slot(reference);
        &mut self.mentions[slot]
    }

    fn slot(&mut self, reference: &str) -> usize {
        let slot = *self.slots.entry(role_name(reference).to_ascii_lowercase()).or_insert(self.mentions.len());
        if slot == self.mentions.len() {
            self.mentions.push(Mentions::default());
        }
        slot
    }
}
