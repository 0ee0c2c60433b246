//! The policies that are handed to a module which makes the role, and which was not read.

use rolefit_model::{GapKind, PolicyKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;
use rolefit_types::Evidence;

use super::{Candidate, Finder};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::policies::managed;
use crate::resolve::{AttachedPolicy, RolePolicies};

impl<'a> Finder<'_, 'a> {
    pub(super) fn with_handed(&self, linked: &RolePolicies<'a>) -> Option<Candidate<'a>> {
        let (inventory, name) = (self.inventory(), linked.name.as_ref().filter(|_| linked.role.is_none())?);
        let module = inventory.gaps.iter().find(|gap| gap.kind == GapKind::Module && gap.is_source_of(name))?;
        let declared = inventory.policies.iter().filter(|policy| match &policy.kind {
            PolicyKind::Managed { arn } => module.mentions_name(arn),
            _ => false,
        });
        let of_aws = module.mentions.iter().filter(|arn| arn.contains(":iam::aws:policy/"));
        let written = module.documents.iter().map(|document| AttachedPolicy {
            document: document.clone(),
            span: document.value.span,
            link: Span::NOWHERE,
            upstream_name: None,
        });
        let handed: Vec<_> = (declared.map(AttachedPolicy::from).chain(written))
            .chain(of_aws.filter_map(|arn| managed(inventory, &Value::from_text(arn.clone()))))
            .collect();
        let text = "rolefit guessed that the module attaches the policies that it is given to the role that it makes.";
        let guess = Premise::new(Basis::GuessedLink, text, &module.instead).at(module.span);
        (!handed.is_empty()).then(|| {
            let policies = RolePolicies { identity: [linked.identity.clone(), handed].concat(), ..linked.clone() };
            Candidate::new(policies, Evidence::Guessed).guessed(guess)
        })
    }
}
