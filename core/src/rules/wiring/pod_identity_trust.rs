use super::Wiring;
use super::denied_hop::DeniedHop;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{Caller, Hop, POD_IDENTITY, TAG_SESSION};
use crate::resolve::credentials::trust_policies;
use rolefit_iam::{Statement, Truth};
use rolefit_model::Association;

pub static RULE: Rule = Rule {
    name: "pod-identity-trust",
    summary: "Finds a role that EKS Pod Identity may not assume and tag.",
    why: "The role must trust `pods.eks.amazonaws.com` for both `sts:AssumeRole` and `sts:TagSession`. A trust policy \
          that was written for IRSA does neither.",
    bad: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow",
  "Principal": { "Service": "pods.eks.amazonaws.com" }, "Action": "sts:AssumeRole" } }"#,
    good: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow",
  "Principal": { "Service": "pods.eks.amazonaws.com" }, "Action": ["sts:AssumeRole", "sts:TagSession"] } }"#,
    controller: "",
    limits: "Tests of the source's organisation are left undecided. Without an association, a missing \
             `sts:TagSession` is a warning, since an association can turn session tags off.",
};

const EFFECT: &str =
    "EKS Pod Identity cannot assume the role, so the association is refused or its pods get no credentials.";

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics
        .extend(wiring.denied(|caller| matches!(caller, Caller::PodIdentity)).map(|it| it.diagnostic(&RULE, EFFECT)));
    let associated = wiring.hops.iter().filter(|hop| matches!(hop.caller, Caller::PodIdentity));
    let judged: Vec<_> =
        associated.filter_map(|hop| Some(hop.evaluate(wiring.inventory, wiring.stated)?.trust.value.span)).collect();
    for trust in trust_policies(wiring.inventory).filter(|trust| !judged.contains(&trust.value.span)) {
        let is_for_pods =
            |statement: &&Statement| statement.allows && statement.principals.iter().any(|it| it.name == POD_IDENTITY);
        let mut statements = trust.compiled.statements.iter().filter(is_for_pods).peekable();
        if statements.peek().is_none()
            || statements.any(|statement| statement.matches_action(TAG_SESSION) != Truth::False)
        {
            continue;
        }
        let any = crate::resolve::credentials::service_account::unknown("<any>", trust.value.span);
        let association = Association {
            namespace: any.clone(),
            service_account: any,
            role_arn: wiring.owner_of(trust),
            ..Association::default()
        };
        let hop = Hop::by_association(&association, wiring.stated);
        let diagnostic = DeniedHop::of(&hop, hop.against(trust, wiring.inventory, wiring.stated))
            .map(|it| it.diagnostic(&RULE, EFFECT));
        diagnostics.extend(diagnostic.map(|diagnostic| {
            diagnostic.unless_shown(false, "This does not apply if its association turns session tags off.")
        }));
    }
}
