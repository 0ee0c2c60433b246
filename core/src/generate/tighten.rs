//! Adds conditions that a fix to an existing policy leaves out, and drops the grants that others cover.

use rolefit_iam::{self as iam, KeyValue, Truth};
use rolefit_model::catalog::{Facts, Need, Segment};
use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::text::Text;

const REGION: &str = "aws:RequestedRegion";
const TAG_KEYS: &str = "aws:TagKeys";

pub fn tighten(grants: Vec<(Grant, Need)>, facts: &Facts) -> Vec<Grant> {
    let mut kept: Vec<Grant> = Vec::new();
    for (mut grant, need) in grants {
        grant.conditions.extend(region_test(&grant, &need, facts));
        grant.conditions.extend(tag_keys_test(&grant, &need, facts));
        if !kept.iter().any(|known| covers(known, &grant)) {
            kept.retain(|known| !covers(&grant, known));
            kept.push(grant);
        }
    }
    kept
}

fn covers(wide: &Grant, narrow: &Grant) -> bool {
    wide.request.action == narrow.request.action
        && iam::like(&wide.resource, &narrow.resource) == Truth::True
        && wide.conditions.iter().all(|condition| narrow.conditions.contains(condition))
}

fn sent<'g>(grant: &'g Grant, key: &str) -> Option<&'g KeyValue> {
    grant.request.context.keys.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
}

/// A call that takes no resource can still be kept to the cluster's region, if that is where it goes.
fn region_test(grant: &Grant, need: &Need, facts: &Facts) -> Option<GrantCondition> {
    let mut context = need.context.iter().chain(&facts.context);
    let goes_elsewhere = context.any(|entry| matches!(&entry.key.0[..], [Segment::Literal(key)] if key == REGION));
    if grant.resource != "*" || goes_elsewhere || crate::evaluate::is_global(&need.action) {
        return None;
    }
    let KeyValue::One(region) = sent(grant, REGION)? else { return None };
    Some(GrantCondition { operator: "StringEquals", key: REGION.into(), values: vec![region.clone()] })
}

/// Tagging what exists must not be a way to change the tags that the other grants rest on.
fn tag_keys_test(grant: &Grant, need: &Need, facts: &Facts) -> Option<GrantCondition> {
    let set = facts.tag_sets.iter().find(|set| Some(&set.id) == need.tags.as_ref())?;
    let KeyValue::Many(keys) = sent(grant, TAG_KEYS)? else { return None };
    let tested = grant.conditions.iter().filter_map(|condition| condition.key.strip_prefix("aws:ResourceTag/"));
    let guarded: Vec<Text> = tested.map(Text::from).filter(|tag| !keys.contains(tag)).collect();
    if guarded.is_empty() {
        return None;
    }
    let is_sample = |segment: &Segment| matches!(segment, Segment::Sample(_));
    let are_all_known = set.from.is_empty() && !set.tags.iter().flat_map(|tag| &tag.key.0).any(is_sample);
    let (operator, values) = if are_all_known {
        ("ForAllValues:StringEquals", keys.clone())
    } else {
        ("ForAllValues:StringNotEquals", guarded)
    };
    Some(GrantCondition { operator, key: TAG_KEYS.into(), values })
}
