use rolefit_model::role_name;

use super::{Wiring, removal};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::{ASSUME_ROLE, Caller, Hop};
use crate::resolve::credentials::is_same_role;
use crate::resolve::credentials::trust::TrustDecision;

pub static RULE: Rule = Rule {
    name: "assume-own-role",
    summary: "Finds a controller that is told to assume the role that it already has.",
    why: "A `role` setting is for a second role. A role does not trust itself, so naming the pod's own makes every \
          call fail.",
    bad: "apiVersion: v1
kind: ServiceAccount
metadata:
  name: cert-manager
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/dns' }
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: public }
spec:
  acme:
    solvers:
      - dns01:
          route53: { region: eu-west-1, role: 'arn:aws:iam::111122223333:role/dns' }
",
    good: "apiVersion: v1
kind: ServiceAccount
metadata:
  name: cert-manager
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/dns' }
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: public }
spec:
  acme:
    solvers:
      - dns01:
          route53: { region: eu-west-1 }
",
    controller: "",
    limits: "Without the role's trust policy it is a warning, since that policy may name the role itself.",
};

pub fn is_own(hop: &Hop) -> bool {
    matches!(&hop.caller, Caller::Role(caller) if is_same_role(caller.as_str(), hop.role.as_str()))
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for hop in wiring.hops.iter().filter(|hop| is_own(hop)) {
        let (name, Caller::Role(own)) = (role_name(hop.role.str()), &hop.caller) else { continue };
        let start = format!("This makes the pod assume `{name}`, the role that it already has.");
        let is_logged =
            wiring.inventory.denials.iter().any(|it| is_same_role(it.resource.as_deref(), hop.role.as_str()));
        let diagnostic = match hop.evaluate(wiring.inventory, wiring.stated).map(|evaluation| evaluation.decision) {
            Some(TrustDecision::Denied(denial)) => RULE
                .failure(format!("{start} The role does not trust itself, so STS refuses `{ASSUME_ROLE}`."))
                .with_requests([denial.request.into()]),
            Some(_) => continue,
            None if is_logged => RULE.failure(format!(
                "{start} The log shows that STS refuses `{ASSUME_ROLE}`: a role does not trust itself."
            )),
            None => RULE.risk(format!(
                "{start} STS refuses `{ASSUME_ROLE}` unless the role's trust policy names the role itself."
            )),
        };
        let diagnostic =
            diagnostic.at_value(&hop.role, "").at(own.span, "the pod's own role").help("Leave the setting out.");
        diagnostics.push(
            diagnostic.fix("Leave the setting out", removal::of(&hop.role, wiring.inventory).into_iter().collect()),
        );
    }
}
