//! The security review of the same files. It is asked for only while it is on show.

use leptos::prelude::*;
use rolefit_types::{Report, Verdict};

use super::finding::article;
use crate::controls::in_page_terms;
use crate::engine::Channel;
use crate::host;
use crate::session::Session;
use crate::widgets::{Button, block, effect, live, maybe, prose};

const PAGE: usize = 25;

pub fn audit(session: Session) -> AnyView {
    let review = RwSignal::new(Err::<Report, _>(String::new()));
    let channel = Channel::new();
    let limit = RwSignal::new(PAGE);
    effect(move || {
        review.set(Err("Reviewing…".into()));
        channel.ask("audit", vec![host::encode(&*session.call.read())], move |answer| {
            review.set(answer.and_then(host::decode).map(in_page_terms));
        });
    });
    live(move || match &*review.read() {
        Err(reason) => prose("empty", reason),
        Ok(report) => {
            let mut parts = vec![prose("muted", summary(report))];
            parts.extend(report.findings.iter().take(limit.get()).map(|it| article(session, it, Vec::new())));
            let left = report.findings.len().saturating_sub(limit.get());
            let more = || Button::new("plain", &format!("Show more ({left} left)"));
            parts.push(maybe((left > 0).then(|| more().on_click(move || *limit.write() += 4 * PAGE))));
            block("stack", parts)
        }
    })
}

fn summary(report: &Report) -> &'static str {
    match report.verdict {
        _ if report.findings.iter().any(|finding| !finding.is_note()) => {
            "What the roles allow beyond their workloads' needs, and who else can get them. The verdict above leaves this out."
        }
        Verdict::Pass => "No privilege escalation, open trust policy or broad node role was found.",
        _ => "No danger was found in what rolefit could see, which is not every role and policy.",
    }
}
