//! `compile` and `decide`. Policies live in numbered slots that the caller reuses, so there is nothing to free.

use std::cell::RefCell;

use rolefit_core::Compiled;
use rolefit_iam::{Context, KeyValue, Request};
use rolefit_syntax::text::{Text, cut};
use rolefit_types::Decision;
use wasm_bindgen::prelude::*;

thread_local! {
    static SLOTS: RefCell<Vec<Option<Compiled>>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
pub fn compile(slot: u8, call: JsValue) -> Result<(), String> {
    let compiled = Compiled::new(&crate::decode(call)?).map_err(|error| error.0)?;
    SLOTS.with_borrow_mut(|slots| {
        slots.resize_with(usize::from(u8::MAX) + 1, || None);
        if let Some(own) = slots.get_mut(usize::from(slot)) {
            *own = Some(compiled);
        }
    });
    Ok(())
}

/// Gives an index into allow, implicit deny, explicit deny, unknown.
///
/// The request is one string, which crosses the boundary far faster than an object. It has `count` fields, each ended
/// by a NUL: the action, the resource, and for each context key either `=key` and a value, or `[key` and any `,value`s.
#[wasm_bindgen]
pub fn decide(slot: u8, flat: &[u8], count: usize) -> Result<u8, String> {
    let request = unflatten(flat, count).ok_or("a request may not hold the NUL character")?;
    let decision = SLOTS.with_borrow(|slots| Some(slots.get(usize::from(slot))?.as_ref()?.decide_request(&request)));
    Ok(match decision.ok_or("nothing is compiled in this slot")? {
        Decision::Allow => 0,
        Decision::ImplicitDeny => 1,
        Decision::ExplicitDeny => 2,
        Decision::Unknown => 3,
    })
}

fn unflatten(flat: &[u8], count: usize) -> Option<Request> {
    let flat = Text::from(str::from_utf8(flat).ok()?);
    let (mut seen, mut rest) = (0, flat.as_str());
    let mut fields = std::iter::from_fn(|| {
        let field;
        (field, rest) = cut(rest, b'\0')?;
        seen += 1;
        Some(field)
    });
    let (action, resource) = (flat.part(fields.next()?), flat.part(fields.next()?));
    let mut keys: Vec<(Text, KeyValue)> = Vec::with_capacity(count / 2);
    while let Some(field) = fields.next() {
        let text = flat.part(field.get(1..)?);
        match (field.as_bytes(), keys.last_mut()) {
            ([b'=', ..], _) => keys.push((text, KeyValue::One(flat.part(fields.next()?)))),
            ([b'[', ..], _) => keys.push((text, KeyValue::Many(Vec::new()))),
            ([b',', ..], Some((_, KeyValue::Many(values)))) => values.push(text),
            _ => return None,
        }
    }
    let context = Context { keys, ..Context::default() };
    (seen == count).then_some(Request { action, resource, principal: None, context })
}
