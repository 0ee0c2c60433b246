//! What a release sends, and what changed between two, as data and as Markdown for a guide.

mod markdown;
mod sent;

use std::collections::BTreeSet;

use rolefit_model::catalog::{Catalog, Controller, Version};
use rolefit_types::{Changes, ChangesCall, Needs, NeedsCall};

use self::markdown::Page;
use self::sent::Sent;
use crate::CallError;
use crate::report::escape::prose;
use crate::resolve::known_release;
use crate::rules::wording::{capitalised, distinct, either};

/// Every request of a release, those of features that are off included. Without a release, the newest.
pub fn needs(call: &NeedsCall) -> Result<Needs, CallError> {
    let (id, release) = call.controller.split_once('@').unwrap_or((&call.controller, "latest"));
    let controller = Catalog::new(&call.catalogs)?.get(id)?;
    let release = known_release(&controller, release)?;
    let all = sent::in_release(&controller, release);
    let mut page = Page::new(&format!("What {} {release} asks of AWS", controller.name));
    page.paragraph(&prose(&controller.limits));
    let settings = role_settings(&controller, release);
    if !settings.is_empty() {
        page.paragraph(&prose(&format!(
            "With {} set, its own role needs only `sts:AssumeRole`, and the role named there needs the rest.",
            either(settings.iter().map(String::as_str))
        )));
    }
    for is_default in [true, false] {
        let chosen = || all.iter().filter(|sent| sent.is_default == is_default);
        for when in distinct(chosen().map(|sent| sent.when.as_str())) {
            let items =
                chosen().filter(|sent| sent.when == when).map(|sent| (sent, sent.details(&controller, release)));
            page.section(&capitalised(when), items.collect());
        }
    }
    Ok(Needs { needs: all.iter().map(|sent| sent.info(&controller)).collect(), markdown: page.finish() })
}

/// The settings that make the controller assume a second role.
fn role_settings(controller: &Controller, release: Version) -> Vec<String> {
    let assumes = controller.facts().assumes.iter().filter(|assume| assume.releases.contains(release));
    let clients = controller.credentials().clients.iter().filter(|client| client.releases.contains(release));
    let of_clients =
        clients.filter_map(|client| Some(format!("{}.{}", client.at.test.path().join("."), client.role.as_ref()?)));
    assumes.map(|assume| assume.role.test.path().join(".")).chain(of_clients).collect()
}

pub fn changes(call: &ChangesCall) -> Result<Changes, CallError> {
    let controller = Catalog::new(&call.catalogs)?.get(&call.controller)?;
    let from = known_release(&controller, &call.from)?;
    let to = known_release(&controller, &call.to)?;
    let before = sent::in_release(&controller, from);
    let after = sent::in_release(&controller, to);

    let (mut added, mut changed) = (Vec::new(), Vec::new());
    // A request may be sent in several forms. Those that both releases have say nothing about the others.
    let lacks_twin = |sent: &Sent, others: &[Sent]| {
        !others.iter().any(|other| other.is_same_request(sent) && sent.differences(other).is_empty())
    };
    let dropped: Vec<_> = before.iter().filter(|earlier| lacks_twin(earlier, &after)).collect();
    let mut paired = BTreeSet::new();
    for sent in after.iter().filter(|sent| lacks_twin(sent, &before)) {
        let forerunners = dropped.iter().enumerate().filter(|(_, earlier)| earlier.is_same_request(sent));
        let closest =
            forerunners.map(|(index, earlier)| (index, sent.differences(earlier))).min_by_key(|(_, all)| all.len());
        match closest {
            Some((index, differences)) => {
                paired.insert(index);
                changed.push((sent, differences.join(" ")));
            }
            None if before.iter().any(|earlier| earlier.is_same_request(sent)) => {
                changed.push((sent, format!("Now also sent {}. {}", sent.form(&before), sent.consequence())));
            }
            None => added.push((sent, format!("Sent {}. {}", prose(&sent.when), sent.details(&controller, to)))),
        }
    }
    for (index, earlier) in dropped.into_iter().enumerate() {
        if !paired.contains(&index) && after.iter().any(|sent| sent.is_same_request(earlier)) {
            changed.push((earlier, format!("Still sent, but no longer {}.", earlier.form(&after))));
        }
    }
    let is_gone = |earlier: &&Sent| !after.iter().any(|sent| sent.is_same_request(earlier));
    let removed: Vec<_> = before.iter().filter(is_gone).map(|earlier| (earlier, String::new())).collect();

    let infos = |items: &[(&Sent, String)]| items.iter().map(|(sent, _)| sent.info(&controller)).collect();
    let mut answer =
        Changes { added: infos(&added), removed: infos(&removed), changed: infos(&changed), markdown: String::new() };
    let mut page = Page::new(&format!("IAM changes in {} from {from} to {to}", controller.name));
    if added.len() + changed.len() + removed.len() == 0 {
        page.paragraph("Both releases send the same requests, so the role needs no change.");
    }
    page.section("New: allow these first", added);
    page.section("Changed", changed);
    page.section("No longer sent: remove these afterwards", removed);
    answer.markdown = page.finish();
    Ok(answer)
}
