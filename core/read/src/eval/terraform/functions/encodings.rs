//! Base64, URL encoding, and CSV without quotes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Entry, Value};

use super::super::collection::{list, map};
use super::strings::text;
use super::{Failure, Outcome, literal};

pub fn apply(name: &str, arguments: &[Value]) -> Outcome {
    let [value] = arguments else { return Err(Failure::OtherGroup) };
    let known = || literal(&Value::from_text(text(value)?)).map(str::to_owned);
    Ok(Value::from_text(match name {
        "base64encode" => BASE64_STANDARD.encode(known()?),
        "base64decode" => {
            let bytes = BASE64_STANDARD.decode(known()?.replace(['\r', '\n'], "")).map_err(|_| Failure::Invalid)?;
            String::from_utf8(bytes).map_err(|_| Failure::Invalid)?.replace(symbol::is_reserved, "\u{FFFD}")
        }
        "urlencode" => {
            let escaped = |byte: u8| match byte {
                b' ' => "+".to_owned(),
                _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).to_string(),
                _ => format!("%{byte:02X}"),
            };
            known()?.bytes().map(escaped).collect()
        }
        "strrev" if known()?.is_ascii() => known()?.chars().rev().collect(),
        "csvdecode" if !known()?.contains('"') => return rows(&known()?),
        _ => return Err(Failure::OtherGroup),
    }))
}

fn rows(table: &str) -> Outcome {
    let mut lines = table.lines().filter(|line| !line.is_empty()).map(|line| line.split(',').collect::<Vec<_>>());
    let header = lines.next().ok_or(Failure::Invalid)?;
    let row = |cells: Vec<&str>| {
        let entries = header.iter().zip(&cells).map(|(key, cell)| Entry::new(*key, Value::from_text(*cell)));
        if cells.len() == header.len() { Ok(map(entries.collect())) } else { Err(Failure::Invalid) }
    };
    lines.map(row).collect::<Outcome<_>>().map(list)
}
