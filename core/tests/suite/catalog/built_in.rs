//! Lints the built-in files. Each test lists every fault, so that one run shows all there is to mend.

use rolefit_core::types::Input;
use rolefit_iam::{Arn, aws};
use rolefit_model::catalog::{
    BUILT_IN, Catalog, Controller, Range, ReferenceSite, Segment, Template, Version, from_tree,
};

fn assert_no_faults(faults_of: impl Fn(&Controller, &mut Vec<String>)) {
    let mut all = Vec::new();
    for controller in Catalog::new(&[]).unwrap().all() {
        let mut faults = Vec::new();
        faults_of(&controller, &mut faults);
        faults.dedup();
        all.extend(faults.iter().map(|fault| format!("{}: {fault}", controller.id)));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

fn sample(template: &Template) -> String {
    let spell = |segment: &Segment| match segment {
        Segment::Value(id) if id == "profilePath" => "/".to_owned(),
        Segment::Literal(text) | Segment::Sample(text) | Segment::Value(text) => text.clone(),
    };
    template.0.iter().map(spell).collect()
}

#[test]
fn every_file_loads_whole_under_its_own_id() {
    for (id, text) in BUILT_IN {
        let catalog = Catalog::new(&[Input::new(*id, *text)]).unwrap_or_else(|error| panic!("{error}"));
        let (whole, lazy) = (catalog.get(id).unwrap(), Catalog::new(&[]).unwrap().get(id).unwrap());
        assert_eq!(whole.id, *id);
        assert_eq!(whole.facts().needs.len(), lazy.facts().needs.len());
    }
}

/// Reported denials name other resources for these than AWS's reference does.
const DISPUTED: [&str; 4] = [
    "iam:ListInstanceProfiles",
    "wafv2:DisassociateWebACL",
    "waf-regional:GetWebACLForResource",
    "waf-regional:DisassociateWebACL",
];
/// The module holds no list of this service's actions.
const UNLISTED: &str = "sagemaker:";

#[test]
fn actions_exist_and_take_their_resources() {
    assert_no_faults(|controller, faults| {
        for need in controller.facts().needs.iter().filter(|need| !need.action.starts_with(UNLISTED)) {
            let resource = sample(&need.resource);
            let Some(action) = aws::action(&need.action).filter(|action| need.action.ends_with(action.name)) else {
                faults.push(format!("AWS's data lacks {}", need.action));
                continue;
            };
            let fits = Arn::parse(&resource).is_none_or(|arn| action.shapes().any(|shape| shape.may_fit(&arn)));
            if !fits && !DISPUTED.contains(&action.name) {
                faults.push(format!("{} does not take {resource}", need.action));
            }
        }
    });
}

#[test]
fn ranges_and_evidence_name_known_releases() {
    assert_no_faults(|controller, faults| {
        let is_known = |release: Version| controller.releases.contains(&release);
        let holds_one = |range: &Range| controller.releases.iter().any(|release| range.contains(*release));
        let facts = controller.facts();
        for need in &facts.needs {
            let features =
                facts.features.iter().filter(|feature| need.gate.features.contains(&(feature.id.clone(), true)));
            let mut switchable = features.filter(|feature| feature.default == Range::none());
            let is_reachable = switchable.all(|feature| holds_one(&feature.releases.intersection(&need.gate.releases)));
            if !holds_one(&need.gate.releases) || !is_reachable {
                faults.push(format!("no release sends {}", need.action));
            }
            if need.gap.as_ref().is_some_and(|gap| !holds_one(&gap.releases) || !gap.fixed_in.is_none_or(is_known)) {
                faults.push(format!("the gap of {} names an unknown release", need.action));
            }
        }
        let symptoms = controller.symptoms.iter().map(|symptom| &symptom.evidence);
        for evidence in facts.needs.iter().map(|need| &need.evidence).chain(symptoms) {
            let tag = evidence.rsplit_once('@').map(|(_, tag)| tag.trim_start_matches(|c: char| !c.is_ascii_digit()));
            if controller.link(evidence).is_none() || !tag.is_none_or(|tag| Version::parse(tag).is_some_and(is_known)) {
                faults.push(format!("`{evidence}` leads nowhere"));
            }
        }
        let charts = &controller.detect.chart_versions;
        for (index, (chart, release)) in charts.iter().enumerate() {
            if !is_known(*release) || charts[..index].iter().any(|(earlier, _)| earlier == chart) {
                faults.push(format!("chart {chart} is listed twice, or its release {release} is unknown"));
            }
        }
    });
}

#[test]
fn nothing_is_unused_or_said_twice() {
    assert_no_faults(|controller, faults| {
        let facts = controller.facts();
        let tags = facts.tag_sets.iter().flat_map(|set| &set.tags).map(|tag| &tag.gate);
        let gates = facts.needs.iter().map(|need| &need.gate).chain(tags);
        let parts = facts.features.iter().flat_map(|feature| &feature.any_of);
        let used: Vec<_> = gates.flat_map(|gate| &gate.features).map(|(id, _)| id).chain(parts).collect();
        let unused = facts.features.iter().filter(|feature| !used.contains(&&feature.id));
        faults.extend(unused.map(|feature| format!("nothing depends on the feature {}", feature.id)));

        let identity = |need: &rolefit_model::catalog::Need| {
            let (tags, features) = ((&need.tags, &need.resource_tags), (&need.gate.features, &need.when, &need.unless));
            format!("{} {:?} {:?}", need.action, need.resource, (tags, features, &need.context, &need.role))
        };
        let identities: Vec<_> = facts.needs.iter().map(identity).collect();
        for (index, need) in facts.needs.iter().enumerate() {
            let mut twins =
                facts.needs[..index].iter().zip(&identities).filter(|(_, other)| **other == identities[index]);
            if twins.any(|(twin, _)| twin.gate.releases.intersection(&need.gate.releases) != Range::none()) {
                faults.push(format!("{} is there twice for one release", need.action));
            }
            if !need.denied.ends_with('.') {
                faults.push(format!("`{}` is no sentence", need.denied));
            }
        }
    });
}

#[test]
fn the_index_finds_every_sender_of_an_action() {
    let catalog = Catalog::new(&[]).unwrap();
    assert_no_faults(|controller, faults| {
        let lost =
            controller.facts().needs.iter().filter(|need| !catalog.senders(&need.action).contains(&*controller.id));
        faults.extend(lost.map(|need| format!("the index lacks {}", need.action)));
    });
    assert_eq!(Vec::from_iter(catalog.senders("Pricing:getproducts")), ["karpenter"]);
    assert!(catalog.senders("ec2:NoSuchCall").is_empty());
}

/// Otherwise the role of one would be taken for the other's, misplaced, and a fix would move it.
#[test]
fn workloads_of_one_chart_know_each_others_service_accounts() {
    let all = Catalog::new(&[]).unwrap().all();
    let key = |controller: &Controller| Some(controller.service_account.as_ref()?.values_key.join("."));
    assert_no_faults(|controller, faults| {
        let shares_chart =
            |other: &Controller| other.detect.charts.iter().any(|it| controller.detect.charts.contains(it));
        let Some(own) = key(controller).filter(|own| !own.is_empty()) else { return };
        for theirs in all.iter().filter(|other| shares_chart(other)).filter_map(|other| key(other)) {
            if !theirs.is_empty() && theirs != own && !controller.credentials().other_service_accounts.contains(&theirs)
            {
                faults.push(format!("otherServiceAccounts lacks {theirs}"));
            }
        }
    });
}

#[test]
fn each_place_says_where_it_is_and_what_breaks() {
    let table = rolefit_syntax::parse_yaml(&include_str!("../../../data/wiring/places.yaml").into());
    let general: Vec<ReferenceSite> = from_tree(&table.documents[0]).unwrap();
    let controllers = Catalog::new(&[]).unwrap().all();
    for place in general.iter().chain(controllers.iter().flat_map(|it| &it.facts().references).map(|it| &**it)) {
        assert!(place.breaks.ends_with('.'), "{}", place.title);
        assert_ne!(place.at.is_empty(), place.part.is_empty(), "{}", place.title);
    }
}
