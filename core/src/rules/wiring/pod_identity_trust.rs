use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_iam::{Statement, Truth};
use rolefit_model::{Association, Document};

use super::Wiring;
use super::denied_hop::DeniedHop;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{Caller, Hop, POD_IDENTITY, TAG_SESSION};
use crate::resolve::credentials::trust_policies;
use crate::resolve::tree::unknown;

pub static RULE: Rule = Rule {
    name: "pod-identity-trust",
    summary: "Finds a role that EKS Pod Identity may not assume and tag.",
    why: "The role must trust `pods.eks.amazonaws.com` for both `sts:AssumeRole` and `sts:TagSession`. A trust policy \
          that was written for IRSA does neither.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Principal": { "Service": "pods.eks.amazonaws.com" },
    "Action": "sts:AssumeRole"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Principal": { "Service": "pods.eks.amazonaws.com" },
    "Action": ["sts:AssumeRole", "sts:TagSession"]
  }
}"#,
    controller: "",
    limits: "Tests of the source's organisation are left undecided. Without an association, a missing \
             `sts:TagSession` is a warning, since an association can turn session tags off.",
};

const EFFECT: &str =
    "EKS Pod Identity cannot assume the role, so the association is refused or its pods get no credentials.";

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let mut checked = BTreeSet::new();
    for hop in wiring.hops.iter().filter(|hop| matches!(hop.caller, Caller::PodIdentity)) {
        let Some(evaluation) = hop.evaluate(wiring.inventory, wiring.stated) else { continue };
        checked.insert(evaluation.trust.value.span);
        diagnostics.extend(DeniedHop::of(hop, evaluation).map(|denied| denied.diagnostic(&RULE, EFFECT)));
    }
    let others = trust_policies(wiring.inventory).filter(|trust| !checked.contains(&trust.value.span));
    diagnostics.extend(others.filter_map(|trust| without_association(trust, wiring)));
}

/// Reports a trust policy for Pod Identity that lacks `sts:TagSession`, where the inputs show no association for it.
fn without_association(trust: &Rc<Document>, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let is_for_pods =
        |statement: &&Statement| statement.allows && statement.principals.iter().any(|it| it.name == POD_IDENTITY);
    let mut statements = trust.compiled.statements.iter().filter(is_for_pods).peekable();
    if statements.peek().is_none() || statements.any(|it| it.matches_action(TAG_SESSION) != Truth::False) {
        return None;
    }
    let any = unknown("<any>", trust.value.span);
    let role_arn = wiring.owner_of(trust);
    let association = Association { namespace: any.clone(), service_account: any, role_arn, ..Association::default() };
    let hop = Hop::by_association(&association, wiring.stated);
    let denied = DeniedHop::of(&hop, hop.against(trust, wiring.inventory, wiring.stated))?;
    Some(denied.diagnostic(&RULE, EFFECT).uncertain("This does not apply if its association turns session tags off."))
}
