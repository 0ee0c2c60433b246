//! The report: the verdict on top, and under it findings, requests, the credential chain, the cluster, the audit or the settings.

mod audit;
mod chain;
mod finding;
mod fix;
mod guide;
mod question;
mod requests;
mod verdict;
mod why;

pub use chain::chain_list;
use leptos::prelude::*;
pub use question::question;
pub use requests::request_name;
use rolefit_types::{Link, LinkKind, LinkState, Location};
pub use verdict::{banner, files_in_words};

use crate::session::{Session, Showing};
use crate::widgets::{Button, Icon, badge, block, effect, label, live, maybe, switcher};
use crate::words::{self, Tone};
use crate::workspace::Side;

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Findings,
    Requests,
    Chain,
    Cluster,
    Audit,
    Settings,
}

pub fn results(session: Session) -> AnyView {
    let panel = RwSignal::new(Panel::Findings);
    // New files start at their findings. A repository without a fault to read starts at its picture.
    let mut reported = 0;
    effect(move || {
        let opened = session.opened.get();
        let report = session.report.read();
        let Some(report) = report.as_ref().filter(|_| reported != opened) else { return };
        reported = opened;
        let has_only_notes = report.findings.iter().all(|finding| finding.is_note());
        panel.set(if has_only_notes && session.identities.read_untracked().len() > 1 {
            Panel::Cluster
        } else {
            Panel::Findings
        });
    });
    let shown = Memo::new(move |_| panel.get());
    let content = move || match shown.get() {
        Panel::Findings => findings_panel(session, panel),
        Panel::Cluster => crate::cluster::cluster(session),
        Panel::Audit => audit::audit(session),
        Panel::Requests => requests::requests(session),
        Panel::Chain => live(move || chain::chain(session)),
        Panel::Settings => crate::target::settings(session),
    };
    block(
        "results",
        vec![
            verdict::verdict(session, move || panel.set(Panel::Settings)),
            live(move || panel_tabs(session, panel)),
            scroller("Report", live(content)),
        ],
    )
}

/// The part of a column that scrolls. It takes the focus, so that the keyboard can scroll it.
pub fn scroller(name: &'static str, content: AnyView) -> AnyView {
    view! { <div class="panel" role="group" aria-label=name tabindex="0">{content}</div> }.into_any()
}

/// A place in the files, which the editor goes to on a click.
pub fn place_link(session: Session, location: &Location) -> AnyView {
    let wanted = location.clone();
    Button::new("place", &words::place(location))
        .hint(&format!("Go to line {} of {}", location.line, location.input))
        .on_click(move || session.show(Side::Files, wanted.clone(), Showing::Select))
}

/// Whether the pod fails to get its role. A missing permission does not count: the findings show that.
fn chain_is_broken(session: Session) -> bool {
    let is_broken = |link: &Link| link.state == LinkState::Broken && link.kind != LinkKind::Policies;
    session.target.read().iter().flat_map(|target| &target.chain).any(is_broken)
}

fn panel_tabs(session: Session, panel: RwSignal<Panel>) -> AnyView {
    let report = session.report.read();
    let count = |count: usize| (count > 0).then(|| label("count", &count.to_string()));
    let requests = report.as_ref().map_or(0, |report| requests::of_target(report, &session.target.read()).count());
    let tabs = [
        (Panel::Findings, "Findings", count(session.read_findings(<[_]>::len))),
        (Panel::Requests, "Requests", count(requests)),
        (Panel::Chain, "Credentials", chain_is_broken(session).then(|| badge(Tone::Bad, "broken"))),
        (Panel::Cluster, "Cluster", count(session.identities.read().len())),
        (Panel::Audit, "Audit", None),
        (Panel::Settings, "Settings", None),
    ]
    .map(|(tab, text, extra)| {
        Button::new("", text).extra(extra).pressed(tab == panel.get()).on_click(move || panel.set(tab))
    });
    switcher("panel-tabs", "Parts of the report", tabs.into())
}

/// A broken chain explains the findings, so it stands with them.
fn findings_panel(session: Session, panel: RwSignal<Panel>) -> AnyView {
    let chain = move || maybe(chain_is_broken(session).then(|| chain::diagram(session)));
    let glance = move || {
        let all = session.identities.read();
        let identities: Vec<_> = all.iter().collect();
        let open = Button::new("plain", "See the cluster").icon(Icon::GRID).on_click(move || panel.set(Panel::Cluster));
        maybe(
            (identities.len() > 1)
                .then(|| block("fix-all", vec![label("muted", &crate::cluster::tally(&identities)), open])),
        )
    };
    block("stack", vec![live(glance), live(chain), finding::findings(session)])
}
