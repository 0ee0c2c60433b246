//! `format` and `formatlist`.

use rolefit_syntax::text::{Spelling, Text, TextBuilder};
use rolefit_syntax::{self, Kind, Value};

use super::super::budget::MAX_TEXT;
use super::super::collection::{identity, list};
use super::strings::text;
use super::{Failure, Outcome, position, whole_number};

pub fn format(template: &Text, values: &[Value]) -> Outcome {
    let (mut built, mut copied, mut next, mut used) = (TextBuilder::default(), 0, 0, 0);
    for (at, _) in template.match_indices('%') {
        let Some(rest) = template.get(at + 1..).filter(|_| at >= copied) else { continue };
        let length = rest.find(|c: char| c.is_ascii_alphabetic() || c == '%').ok_or(Failure::Invalid)?;
        let (mut flags, verb) = (rest.split_at(length).0, rest.as_bytes().get(length));
        let written = at..at + length + 2;
        built.push_slice(template, copied..at);
        copied = written.end;
        if verb == Some(&b'%') {
            built.push_decoded("%", template, written);
            continue;
        }
        if let Some((before, place)) = flags.strip_suffix(']').and_then(|flags| flags.split_once('[')) {
            (flags, next) =
                (before, place.parse::<usize>().ok().and_then(|place| place.checked_sub(1)).ok_or(Failure::Invalid)?);
        }
        let value = values.get(next).ok_or(Failure::Invalid)?;
        next += 1;
        used = next.max(used);
        let shown = match verb {
            Some(b'v') if flags == "#" => rolefit_syntax::to_json(value),
            Some(b'v') => padded(identity(value), flags)?,
            Some(b'q') => rolefit_syntax::to_json(&Value::from_text(text(value)?)),
            Some(b'd') if !value.is_unknown() => padded(whole_number(value)?.to_string().into(), flags)?,
            Some(b'x') if !value.is_unknown() => {
                padded(format!("{:x}", position(value).map_err(|_| Failure::Unknown)?).into(), flags)?
            }
            Some(b's') if flags.starts_with('.') => {
                let (whole, most) =
                    (text(value)?, flags.trim_start_matches('.').parse().map_err(|_| Failure::Unknown)?);
                whole.literal().ok_or(Failure::Unknown)?.chars().take(most).collect::<String>().into()
            }
            Some(b's' | b'd' | b't') => padded(text(value)?, flags)?,
            _ => return Err(Failure::Unknown),
        };
        match value.kind {
            Kind::Encoded(_) => built.push(&shown),
            _ => built.push_at(&shown, template.span_of(written).unwrap_or_default(), Spelling::Escaped),
        };
        if built.as_str().len() > MAX_TEXT {
            return Err(Failure::TooLarge);
        }
    }
    if used < values.len() {
        return Err(if template.has_symbol() { Failure::Unknown } else { Failure::Invalid });
    }
    Ok(Value::from_text(built.push_slice(template, copied..template.len()).finish()))
}

fn padded(text: Text, flags: &str) -> Outcome<Text> {
    if flags.is_empty() {
        return Ok(text);
    }
    // A sign goes before the zeros, which is not worked out here.
    let is_plain =
        !(text.has_symbol() || flags.starts_with(['+', '0']) && text.starts_with('-') || flags.starts_with('+'));
    let width: u8 = flags.trim_start_matches('-').parse().ok().filter(|_| is_plain).ok_or(Failure::Unknown)?;
    let fill =
        if flags.starts_with('0') { "0" } else { " " }.repeat(usize::from(width).saturating_sub(text.chars().count()));
    Ok(if flags.starts_with('-') { format!("{text}{fill}") } else { format!("{fill}{text}") }.into())
}

pub fn format_list(template: &Text, values: &[Value]) -> Outcome {
    let rows = values.iter().find(|value| value.is_list()).map_or(1, |first| first.items().len());
    if values.iter().any(|value| value.is_list() && value.items().len() != rows) {
        return Err(Failure::Invalid);
    }
    let (mut lines, mut size) = (Vec::new(), 0);
    for row in 0..rows {
        let cell =
            |value: &Value| value.items().get(if value.is_list() { row } else { 0 }).cloned().ok_or(Failure::Invalid);
        let line = format(template, &values.iter().map(cell).collect::<Outcome<Vec<Value>>>()?)?;
        size += line.text().map_or(0, |text| text.len()) + values.len();
        if size > MAX_TEXT {
            return Err(Failure::TooLarge);
        }
        lines.push(line);
    }
    Ok(list(lines))
}
