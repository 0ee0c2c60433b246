//! Calls to STS that a log shows. They name the caller where the other inputs do not.

use rolefit_iam::{Arn, Truth, equals};
use rolefit_model::{Inventory, LoggedDenial, role_name};

use super::hop::{ASSUME_ROLE, Caller, Hop, TAG_SESSION};
use super::service_account::ServiceAccount;
use super::{is_same_role, token};
use crate::resolve::tree::{implied, unknown};

/// Whether the call was made with a node's own credentials, whose session is named after the instance.
pub fn is_by_node(denial: &LoggedDenial) -> bool {
    denial.principal.as_ref().is_some_and(|it| it.rsplit('/').next().is_some_and(|it| it.starts_with("i-")))
}

/// Whether the caller may be the role of this name. One that is not known may be any.
pub fn may_be_by(denial: &LoggedDenial, role: Option<&str>) -> bool {
    let caller = denial.principal.as_deref().filter(|it| it.contains("role/")).map(role_name);
    let Some((caller, role)) = caller.zip(role.map(role_name)) else { return true };
    // eksctl's roles are named after their stack, with a suffix that CloudFormation makes up.
    let is_by_eksctl = caller.starts_with("eksctl-") && role.starts_with("eksctl-");
    is_by_eksctl || caller.eq_ignore_ascii_case(role) || equals(caller, role) != Truth::False
}

/// The hop of a role whose `sts:AssumeRole` or `sts:TagSession` was denied.
fn hop_of(denial: &LoggedDenial, inventory: &Inventory) -> Option<Hop> {
    let is_tagged = denial.action == TAG_SESSION;
    let role = denial.resource.as_ref().filter(|_| is_tagged || denial.action == ASSUME_ROLE)?;
    let session = denial.principal.as_ref().filter(|it| it.contains(":assumed-role/") && !is_by_node(denial))?;
    let Arn { partition, account, .. } = Arn::parse(session)?;
    let pathless = format!("arn:{partition}:iam::{account}:role/{}", role_name(session));
    // A session's ARN leaves out the role's path, so a principal of that name is taken to have it right.
    let trusts = inventory.roles.iter().filter_map(|role| role.trust.as_ref());
    let documents = trusts.chain(inventory.policies.iter().map(|policy| &policy.document));
    let statements = documents.flat_map(|document| &document.compiled.statements);
    let names = statements
        .flat_map(|it| it.principals.iter().map(|it| &it.name).chain(it.conditions.iter().flat_map(|it| &it.values)));
    let mut arns = names.map(|name| name.as_str()).filter(|name| name.contains(":role/"));
    let caller = arns.find(|arn| is_same_role(Some(arn), Some(&pathless))).unwrap_or(&pathless);
    Some(Hop {
        tagged_because: is_tagged.then_some("the log shows that the call sends session tags"),
        external_id: Some(unknown("<external id>", denial.span)),
        ..Hop::new(Caller::Role(implied(caller, denial.span)), &implied(role, denial.span))
    })
}

/// CloudTrail shows the subject of a token that was refused, but not its audience.
fn token_hop(denial: &LoggedDenial) -> Option<Hop> {
    let (namespace, name) = token::split_subject(denial.principal.as_ref()?)?;
    let service_account = ServiceAccount::new(Some(&implied(namespace, denial.span)), implied(name, denial.span));
    let audience = Some(unknown("<audience>", denial.span));
    Some(Hop::by_token(
        &ServiceAccount { audience, ..service_account },
        &implied(denial.resource.as_ref()?, denial.span),
    ))
}

/// Gives a caller to each hop that has none, and adds the hops that only a log shows.
pub fn complete(hops: &mut Vec<Hop>, inventory: &Inventory) {
    for logged in inventory.denials.iter().filter_map(token_hop) {
        if !hops.iter().any(|hop| is_same_role(hop.role.as_str(), logged.role.as_str())) {
            hops.push(logged);
        }
    }
    for logged in inventory.denials.iter().filter_map(|denial| hop_of(denial, inventory)) {
        let mut is_known = false;
        for hop in hops.iter_mut().filter(|hop| is_same_role(hop.role.as_str(), logged.role.as_str())) {
            if matches!(hop.caller, Caller::Unknown) {
                hop.caller = logged.caller.clone();
                hop.tagged_because = hop.tagged_because.or(logged.tagged_because);
            }
            is_known |= matches!(hop.caller, Caller::Role(_) | Caller::Node);
        }
        // Without the setting that asks for it, a role that assumes itself leaves nothing to point at.
        let is_own =
            matches!(&logged.caller, Caller::Role(caller) if is_same_role(caller.as_str(), logged.role.as_str()));
        if !is_known && !is_own {
            hops.push(logged);
        }
    }
}
