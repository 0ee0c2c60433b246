//! Asks what a file is that looks like a boundary or an SCP. Read as a grant, it could make a false pass.

use leptos::prelude::*;
use rolefit_types::PolicyUse;

use crate::session::Session;
use crate::widgets::{Button, block, live, nothing, prose};
use crate::workspace::Side;

pub fn question(session: Session, side: Side) -> AnyView {
    let names = Memo::new(move |_| {
        session.workspace.read().possible_guardrails(side).iter().map(|file| file.name.clone()).collect::<Vec<_>>()
    });
    live(move || {
        let all = names.get();
        let Some(name) = all.first() else { return nothing() };
        let others = if all.len() > 1 { format!(" ({} more to answer for.)", all.len() - 1) } else { String::new() };
        let mut parts =
            vec![prose("", &format!("`{name}` looks like a limit on a role, not a grant. What is it?{others}"))];
        let answers = [
            (Some(PolicyUse::Boundary), "A permissions boundary"),
            (Some(PolicyUse::Scp), "An SCP"),
            (None, "A grant"),
        ];
        parts.extend(answers.map(|(used_as, text)| {
            let name = name.clone();
            Button::new("plain", text).on_click(move || {
                session.change("the answer", |workspace| {
                    if let Some(file) = workspace.file_mut(side, &name) {
                        file.use_as(used_as);
                    }
                });
            })
        }));
        let leave_out = if all.len() > 1 { "Leave them all out" } else { "Leave it out" };
        parts.push(Button::new("link", leave_out).on_click(move || {
            session.change("the answer", |workspace| workspace.side_mut(side).retain(|file| !all.contains(&file.name)));
        }));
        block("question caution", parts)
    })
}
