//! Values and features: what was inferred, from where, and the means to correct it.

use leptos::prelude::*;
use rolefit_types::{ControllerInfo, FeatureInfo, Location, Origin, Target};

use crate::results::place_link;
use crate::session::Session;
use crate::widgets::{Button, Field, Icon, block, label, live, maybe, prose, switch};
use crate::words;
use crate::workspace::{SHARED_VALUES, accepted};

/// The id and title of each value, in the order of the page.
pub fn value_titles(controller: Option<&ControllerInfo>) -> Vec<(&str, &str)> {
    let mut titles = SHARED_VALUES.to_vec();
    for value in controller.iter().flat_map(|controller| &controller.values) {
        if !titles.iter().any(|(id, _)| *id == value.id) {
            titles.push((&value.id, &value.title));
        }
    }
    titles
}

pub fn settings(session: Session) -> AnyView {
    live(move || {
        let Some(controller) = session.controller() else {
            return prose("empty", "Pick a controller to see its values and features.");
        };
        let inferred = session.inferred();
        let rows = Rows { session, controller: &controller.id, inferred: inferred.as_ref() };
        let values = value_titles(Some(&controller)).iter().map(|(id, title)| rows.value(id, title)).collect();
        let features: Vec<_> = controller.features.iter().map(|feature| rows.feature(feature)).collect();
        let features = if features.is_empty() { vec![prose("muted", "This controller has none.")] } else { features };
        view! {
            <div class="settings">
                <h3>"Values"</h3>
                <p class="muted">"These fill in the requests. Type over one that is wrong."</p>
                {block("rows", values)}
                <h3>"Features"</h3>
                <p class="muted">"A feature that is on must have its requests allowed."</p>
                {block("rows", features)}
            </div>
        }
        .into_any()
    })
}

struct Rows<'a> {
    session: Session,
    controller: &'a str,
    inferred: Option<&'a Target>,
}

impl Rows<'_> {
    fn value(&self, id: &str, title: &str) -> AnyView {
        let session = self.session;
        let typed = session.workspace.read().value(self.controller, id).cloned();
        let inferred = self.inferred.and_then(|target| target.values.get(id).cloned());
        let (placeholder, origin, location) = inferred
            .map_or((String::new(), Origin::Unknown, None), |value| (value.value, value.origin, value.location));
        let controller = self.controller.to_owned();
        let key = id.to_owned();
        let what = format!("the change of {title}");
        let set =
            move |value: String| session.adjust(&what, |workspace| workspace.set_value(&controller, &key, &value));
        let reset = set.clone();
        let fault = typed.as_deref().and_then(|typed| accepted(id, typed).err());
        let from = match (&typed, fault) {
            (Some(_), Some(_)) => "not used",
            (Some(_), None) => words::origin(Origin::Caller),
            (None, _) if origin == Origin::Caller && session.shows_sample() => "the sample's",
            (None, _) => words::origin(origin),
        };
        let reset: Option<Reset> = if typed.is_some() { Some(Box::new(move || reset(String::new()))) } else { None };
        let field = Field { name: title, value: typed.as_deref().unwrap_or(""), placeholder: &placeholder };
        let parts = vec![
            label("", &words::capitalised(title)),
            field.on_input(set),
            source(session, title, from, location, reset),
            maybe(fault.map(|form| view! { <div class="refusal bad" role="alert">{prose("", form)}</div> }.into_any())),
        ];
        block("value-row", parts)
    }

    fn feature(&self, feature: &FeatureInfo) -> AnyView {
        let session = self.session;
        let chosen = session.workspace.read().feature(self.controller, &feature.id);
        let inferred = self.inferred.and_then(|target| target.features.get(&feature.id).cloned());
        let (on, origin, location) =
            inferred.map_or((feature.default, Origin::Default, None), |state| (state.on, state.origin, state.location));
        let controller = self.controller.to_owned();
        let id = feature.id.clone();
        let set = move |on: Option<bool>| {
            session.change(&format!("the switch of `{id}`"), |workspace| workspace.set_feature(&controller, &id, on));
        };
        let unset = set.clone();
        let reset: Option<Reset> = if chosen.is_some() { Some(Box::new(move || unset(None))) } else { None };
        let title = words::capitalised(&feature.title.replace('`', ""));
        let toggle = switch(&title, chosen.unwrap_or(on), move |on| set(Some(on)));
        let from = words::origin(if chosen.is_some() { Origin::Caller } else { origin });
        block("feature-row", vec![toggle, source(session, &feature.id, from, location, reset)])
    }
}

type Reset = Box<dyn Fn() + Send>;

/// Where a setting came from, with a link to that line or a button that resets it.
fn source(session: Session, name: &str, from: &str, location: Option<Location>, reset: Option<Reset>) -> AnyView {
    let action = match reset {
        Some(reset) => Some(Button::symbol(Icon::UNDO, &format!("Reset {name}")).on_click(reset)),
        None => location.map(|location| place_link(session, &location)),
    };
    block("source", vec![label("muted", from), maybe(action)])
}
