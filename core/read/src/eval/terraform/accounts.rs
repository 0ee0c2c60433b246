//! The account that a resource is made in, where a provider with an alias names one.

use rolefit_iam::Arn;
use rolefit_syntax::Value;
use rolefit_syntax::hcl::{Block, Expr, ExprKind};
use rolefit_syntax::text::Text;

use super::config::address_of;
use super::{Evaluation, ROOT};

const DEFAULT: &str = "aws";

/// The account that a `provider` block allows, or assumes a role in.
pub fn stated_account(provider: &Value) -> Option<Text> {
    let role = provider.items_at(&["assume_role"]).last().and_then(|assumed| assumed.text_at(&["role_arn"]));
    match provider.items_at(&["allowed_account_ids"]) {
        [only] => only.text().cloned(),
        _ => role.and_then(|role| Some(role.part(Arn::parse(role)?.account))),
    }
}

/// Such as `aws.registry`.
fn provider_name(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Reference(root, steps) => Some(address_of(root, steps).0),
        _ => expr.literal().map(Text::to_string),
    }
}

impl Evaluation<'_, '_> {
    /// The first `aws` provider with no alias: the root's, or else one that a module configures for itself.
    pub fn default_provider(&mut self) -> Option<Value> {
        let (module, declaration) =
            (0..self.modules.len()).find_map(|module| Some((module, self.config(module)?.default_provider()?)))?;
        Some(self.instances(module, declaration, declaration.block.span)?.first()?.value.clone())
    }

    pub(super) fn account_of(&mut self, resource: &Block, mut module: usize) -> Option<String> {
        let mut name = resource.body.get("provider").and_then(provider_name).unwrap_or_else(|| DEFAULT.to_owned());
        while let Some((scope, call)) = &self.modules.get(module)?.caller {
            if let Some(Expr { kind: ExprKind::Object(passed), .. }) = call.body.get("providers") {
                let given = passed.iter().find(|(inner, _)| provider_name(inner).as_ref() == Some(&name));
                name = given.and_then(|(_, outer)| provider_name(outer)).unwrap_or(name);
            }
            module = scope.module;
        }
        let alias = name.strip_prefix("aws.")?;
        let mut providers = self.config(ROOT)?.aws_providers();
        let declaration = providers.find(|it| it.block.body.literal("alias").is_some_and(|own| *own == alias))?;
        // A provider's settings may come from a resource that is being evaluated, which is no cycle of the user's.
        let reported = self.problems.len();
        let provider = self.root_value(&declaration.address);
        self.problems.truncate(reported);
        stated_account(&provider?)?.literal().filter(|account| account.len() == 12).map(str::to_owned)
    }
}
