//! In the report, an identity has the wiring and its target has the policies. The picture shows both as one chain.

use rolefit_types::{Evidence, Identity, Link, LinkKind, LinkState, Report};

/// A role without a pod gets no row where the pod of the same target is drawn with that role.
pub fn with_policies(report: &Report) -> Vec<Identity> {
    let has_own_row = |role: &Identity| {
        let takes_it = |pod: &Identity| pod.role.is_none() && pod.target == role.target;
        role.has_pod || role.role.is_none() || role.target.is_none() || !report.identities.iter().any(takes_it)
    };
    report
        .identities
        .iter()
        .filter(|identity| has_own_row(identity))
        .map(|identity| with_whole_chain(identity, report))
        .collect()
}

fn with_whole_chain(identity: &Identity, report: &Report) -> Identity {
    let mut identity = identity.clone();
    let target = super::target_of(&identity, report);
    let policies = target.and_then(|target| target.chain.iter().find(|link| link.kind == LinkKind::Policies));
    let Some((target, mut policies)) = target.zip(policies.cloned()) else { return identity };
    // Nothing in the files binds the role, so it is known only as well as its policies are.
    if let (None, Some(role)) = (&identity.role, &target.role) {
        let is_it = |other: &&Identity| other.target == identity.target && other.role == target.role;
        let own = report.identities.iter().filter(is_it).flat_map(|other| &other.chain);
        let location = own.filter(|link| link.kind == LinkKind::Role).find_map(|link| link.location.clone());
        let note = policies.note.take_if(|_| policies.state == LinkState::Sound);
        let evidence = std::mem::replace(&mut policies.evidence, Evidence::Declared);
        identity.chain.push(Link {
            kind: LinkKind::Role,
            name: role.clone(),
            state: LinkState::Sound,
            evidence,
            note,
            location,
        });
        identity.role = Some(role.clone());
    }
    identity.chain.push(policies);
    identity
}
