//! Turns what people write in place of a value into symbols.

use std::rc::Rc;

use rolefit_syntax::text::{Span, Spelling, Text, TextBuilder, cut, symbol};
use rolefit_syntax::{Entry, Kind, Value};

/// The longest placeholder, in bytes. It keeps the search for a closing bracket short.
const MAX_LENGTH: usize = 120;
const REDACTIONS: &[&str] =
    &["redacted", "removed", "hidden", "masked", "censored", "snip", "omitted", "obfuscated", "sanitized", "scrubbed"];
/// Words that add nothing to a name, as in `${data.aws_region.current.name}` or `<your-aws-account-id>`.
const FILLERS: &[&str] = &[
    "aws", "amazon", "your", "my", "the", "var", "local", "data", "current", "default", "caller", "identity", "id",
    "name", "number", "num", "no", "code", "here", "env", "token", "values", "this", "eks", "cluster", "redacted",
];
/// An account or a region with one of these words in its name is not the one deployed to.
const ELSEWHERE: &[&str] = &["other", "target", "source", "remote", "hub", "spoke", "shared", "dns", "dest", "master"];
/// What EKS itself fills in, in `aws-auth` and access entries.
const EKS_TEMPLATES: &[&str] = &["EC2PrivateDNSName", "SessionName", "SessionNameRaw", "AccountID", "AccessKeyID"];
const NAME_ENDINGS: &[&str] = &["_NAME", "_ID", "_ARN", "_BUCKET", "_URL", "_ENDPOINT", "_PROVIDER", "_ISSUER"];

/// The tree with every placeholder (`${CLUSTER_NAME}`, `<account-id>`, `{redacted}`, `XXXX`) turned into a symbol.
pub fn with_symbols(value: &Value) -> Value {
    changed(value, "").unwrap_or_else(|| value.clone())
}

pub fn text_with_symbols(text: &Text) -> Text {
    changed_text(text, "name").unwrap_or_else(|| text.clone())
}

/// The symbol for a variable: the partition, the account or the region if its name spells one, else one shown as `shown`.
pub fn symbol_for(name: &str, shown: &str) -> String {
    well_known(name).unwrap_or_else(|| symbol::named(shown))
}

/// The value with symbols for its placeholders, or `None` if it has none. `key` is the key that it stands under.
fn changed(value: &Value, key: &str) -> Option<Value> {
    let kind = match &value.kind {
        Kind::Text(text) => Kind::Text(changed_text(text, key)?),
        Kind::Encoded(tree) => Kind::Encoded(Rc::new(changed(tree, key)?)),
        Kind::List(items) => {
            if let [only] = &items[..]
                && only.as_str().is_some_and(|word| REDACTIONS.contains(&word.to_ascii_lowercase().as_str()))
            {
                let symbol = Text::at(&symbol::fresh("[redacted]", value.defined), value.defined, Spelling::Escaped);
                return Some(Value { kind: Kind::Text(symbol), ..value.clone() });
            }
            let mut copy = None;
            for (index, item) in items.iter().enumerate() {
                if let Some(item) = changed(item, key) {
                    *copy.get_or_insert_with(|| items.to_vec()).get_mut(index)? = item;
                }
            }
            Kind::List(Rc::new(copy?))
        }
        Kind::Map(entries) => {
            let mut copy = None;
            for (index, Entry { key, value }) in entries.iter().enumerate() {
                if let Some(key) = changed_text(key, "name") {
                    copy.get_or_insert_with(|| entries.to_vec()).get_mut(index)?.key = key;
                }
                if let Some(value) = changed(value, key) {
                    copy.get_or_insert_with(|| entries.to_vec()).get_mut(index)?.value = value;
                }
            }
            Kind::Map(Rc::new(copy?))
        }
        Kind::Null | Kind::Bool(_) | Kind::Number(_) => return None,
    };
    Some(Value { kind, ..value.clone() })
}

fn changed_text(text: &Text, key: &str) -> Option<Text> {
    if !may_hold_placeholder(text.as_bytes()) {
        return None;
    }
    // A value that SOPS has encrypted.
    if let Some(span) = text.span().filter(|_| text.starts_with("ENC[") && text.ends_with(']')) {
        return Some(Text::at(&symbol::fresh("<encrypted>", span), span, Spelling::Escaped));
    }
    let mut result = TextBuilder::default();
    let (mut copied, mut at) = (0, 0);
    while at < text.len() {
        let Some((before, rest)) = text.split_at_checked(at) else {
            at += 1;
            continue;
        };
        if let Some(length) = symbol::leading_length(rest) {
            at += length;
            continue;
        }
        let (length, name) = scan(before, rest, key);
        let range = at..at + length.max(1);
        at = range.end;
        if let Some(name) = name {
            let span = text.span_of(range.clone()).unwrap_or_default();
            result.push_slice(text, copied..range.start);
            let (written, after) = rest.split_at(length);
            let meaning = meaning(written, name, by_position(result.as_str(), after, key), span);
            result.push_at(&meaning, span, Spelling::Escaped);
            copied = at;
        }
    }
    (copied > 0).then(|| result.push_slice(text, copied..text.len()).finish())
}

/// Whether an ARN's partition, region and account all look real, so that none of them is a placeholder.
fn has_real_fields(arn: &[u8]) -> bool {
    let mut fields = arn.split(|byte| *byte == b':');
    let is_real = |field: Option<&[u8]>| {
        matches!(
            field,
            Some([] | [b'*'] | b"aws" | [b'a'..=b'z', b'a'..=b'z', b'-', .., b'0'..=b'9'] | [b'0'..=b'9', ..])
        )
    };
    is_real(fields.next()) && is_real(fields.nth(1)) && is_real(fields.next())
}

/// A quick test for a bracket, a mask, an upper-case word, an odd ARN or `redacted`. Most texts have none.
fn may_hold_placeholder(mut rest: &[u8]) -> bool {
    loop {
        while let [b'b' | b'c' | b'e'..=b'z' | b'*'..=b'/' | b':' | 0x80.., after @ ..] = rest {
            rest = after;
        }
        rest = match rest {
            [] => return false,
            [b'$' | b'{' | b'<' | b'[' | b'%' | b'#', ..]
            | [b'A'..=b'Z' | b'0'..=b'9', b'A'..=b'Z' | b'_', ..]
            | [b'd', b'a', b'c', b't', ..] => return true,
            [b'a', b'r', b'n', b':', fields @ ..] if !has_real_fields(fields) => return true,
            [_, after @ ..] => after,
        };
    }
}

/// The length of what `rest` begins with and, if that is a placeholder, the name in it.
fn scan<'a>(before: &str, rest: &'a str, key: &str) -> (usize, Option<&'a str>) {
    let between = |open: usize, close: &str| {
        let end = rest.as_bytes().windows(close.len()).take(MAX_LENGTH).position(|next| next == close.as_bytes())?;
        Some((end + close.len(), rest.get(open..end).filter(|name| !name.contains('\n'))?.trim()))
    };
    let is_phrase = |name: &str| {
        name.contains(char::is_alphabetic)
            && name.chars().all(|next| next.is_ascii_alphanumeric() || "_-. *".contains(next))
    };
    let word = |from: usize| {
        let length = rest.bytes().skip(from).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        (from + length, rest.get(from..from + length).unwrap_or_default())
    };
    // A candidate that fails the test is searched further with `only_if`, and skipped whole with `or_skip`.
    let only_if = |found: Option<(usize, &'a str)>, test: &dyn Fn(&str) -> bool| {
        found.filter(|(_, name)| test(name)).map_or((0, None), |(length, name)| (length, Some(name)))
    };
    let or_skip = |found: Option<(usize, &'a str)>, test: &dyn Fn(&str) -> bool| {
        found.map_or((0, None), |(length, name)| (length, Some(name).filter(|name| !name.is_empty() && test(name))))
    };
    match rest.as_bytes() {
        [b'$', b'{', b'{', ..] => or_skip(between(3, "}}"), &|_| true),
        [b'$', b'{', ..] => or_skip(between(2, "}"), &|name| !is_policy_variable(name)),
        [b'$', b'(', ..] => or_skip(between(2, ")"), &|_| true),
        [b'$', first, ..] if first.is_ascii_alphabetic() => only_if(Some(word(1)), &|name| name.len() > 2),
        [b'{', b'{', ..] => or_skip(between(2, "}}"), &|name| !EKS_TEMPLATES.contains(&name)),
        [b'{', ..] => only_if(between(1, "}"), &is_phrase),
        [b'<', b'<', ..] => only_if(between(2, ">>"), &is_phrase),
        [b'<', ..] => only_if(between(1, ">"), &|name| is_phrase(name) || is_mask(name)),
        [b'[', ..] => only_if(between(1, "]"), &|name| {
            is_phrase(name) && (is_redaction(name) || well_known(name).is_some() || name.contains("name"))
        }),
        [b'%', ..] => only_if(between_percents(rest), &is_upper_case_name),
        _ if before.ends_with(|last: char| last.is_ascii_alphanumeric()) => (0, None),
        _ => bare(before, rest, word(0).1, key),
    }
}

fn between_percents(rest: &str) -> Option<(usize, &str)> {
    let length = rest.bytes().skip(1).take(MAX_LENGTH).position(|byte| byte == b'%')?;
    Some((length + 2, rest.get(1..=length)?))
}

/// A placeholder with no brackets: `XXXX`, `REDACTED`, `CLUSTER_NAME`, or `account-id` in an ARN.
fn bare<'a>(before: &str, rest: &'a str, word: &'a str, key: &str) -> (usize, Option<&'a str>) {
    let leading = |test: &dyn Fn(u8) -> bool| {
        rest.get(..rest.bytes().take(MAX_LENGTH).take_while(|byte| test(*byte)).count()).unwrap_or_default()
    };
    let after = |part: &str| rest.get(part.len()..).unwrap_or_default();
    let mask = leading(&|byte| matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'*' | b'#'));
    let field = match before.as_bytes() {
        [_, _, _, .., b':'] if cut(rest.get(..MAX_LENGTH).unwrap_or(rest), b':').is_some() => {
            leading(&|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'*' | b'#' | b'.'))
        }
        _ => "",
    };
    let is_field = !field.is_empty() && after(field).starts_with(':') && arn_field(before).is_some();
    let is_masked = || is_redaction(field) || field == "**" || field.to_ascii_lowercase().contains("xx");
    if is_field && (well_known(field).is_some() || is_masked()) {
        return (field.len(), Some(field));
    }
    if is_mask(mask) && !after(mask).starts_with(|next: char| next.is_ascii_alphabetic()) {
        return (mask.len(), Some(mask));
    }
    // By itself such a word may well be the name of an environment variable.
    let is_variable = after(word).starts_with('=')
        || (before.is_empty() && after(word).is_empty() && matches!(key, "name" | "key" | "Name"));
    let is_placeholder = REDACTIONS.first().is_some_and(|redacted| word.eq_ignore_ascii_case(redacted))
        || (is_upper_case_name(word) && !is_variable && !after(word).starts_with(": "));
    (word.len(), is_placeholder.then_some(word))
}

/// Whether a name is an IAM policy variable, such as `${aws:username}`, and not `${AWS::Region}` or the shell's
/// `${NAME:-default}`.
fn is_policy_variable(name: &str) -> bool {
    let has_key = |(service, key): (&str, &str)| !service.contains(['(', '"']) && key.starts_with(char::is_alphabetic);
    matches!(name, "*" | "?" | "$") || name.split_once(':').is_some_and(has_key)
}

fn is_upper_case_name(word: &str) -> bool {
    let is_upper_case = word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let says_so =
        || word.starts_with("YOUR_") || word == "CLUSTERNAME" || NAME_ENDINGS.iter().any(|end| word.ends_with(end));
    is_upper_case && word.len() > 5 && (says_so() || well_known(word).is_some())
}

fn is_mask(word: &str) -> bool {
    word.len() >= 3
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'*' | b'#' | b'.'))
        && ["xxx", "XXX", "***", "####", "..."].iter().any(|mask| word.contains(mask))
}

fn is_redaction(name: &str) -> bool {
    is_mask(name) || REDACTIONS.contains(&name.to_ascii_lowercase().as_str())
}

/// The symbol for the partition, the account or the region, if a name spells one of them and otherwise only fillers.
fn well_known(name: &str) -> Option<String> {
    let letters: String =
        name.bytes().filter(u8::is_ascii_alphabetic).map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let mut rest = letters.as_str();
    let mut found = None;
    let kinds = [
        ("partition", symbol::PARTITION),
        ("account", symbol::ACCOUNT),
        ("acct", symbol::ACCOUNT),
        ("region", symbol::REGION),
    ];
    while !rest.is_empty() {
        let kind = kinds.iter().find(|(word, _)| rest.starts_with(word));
        found = kind.map(|(_, symbol)| *symbol).or(found);
        let word = kind.map(|(word, _)| word).or_else(|| FILLERS.iter().find(|word| rest.starts_with(**word)))?;
        rest = rest.get(word.len()..)?;
    }
    // `ACCOUNT_2` is a second one, and `ACCOUNT_NAME` no id. CDK numbers all its tokens.
    let is_numbered = name.ends_with(|last: char| last.is_ascii_digit());
    found.filter(|_| !is_numbered && !letters.contains("accountname")).map(symbol::named)
}

/// The symbol of the ARN's field that follows `before`, if that is its partition, region or account.
fn arn_field(before: &str) -> Option<&'static str> {
    let fields = before.as_bytes().get(before.len().saturating_sub(4 * MAX_LENGTH)..)?.rsplit(|byte| *byte == b':');
    match fields.take(5).position(|field| field.ends_with(b"arn"))? {
        1 => Some(symbol::PARTITION),
        3 => Some(symbol::REGION),
        4 => Some(symbol::ACCOUNT),
        _ => None,
    }
}

/// The well-known symbol that a placeholder must be, going by the text around it or by its key.
fn by_position(before: &str, after: &str, key: &str) -> Option<&'static str> {
    let is_under = |ending: &str| before.is_empty() && after.is_empty() && key.to_ascii_lowercase().ends_with(ending);
    if before.ends_with(':') && after.starts_with(':') {
        arn_field(before)
    } else if (before.ends_with("eks.") || before.ends_with("ecr.")) && after.starts_with(".amazonaws")
        || is_under("region")
    {
        Some(symbol::REGION)
    } else {
        (after.starts_with(".dkr.ecr") || is_under(":sourceaccount") || is_under(":resourceaccount"))
            .then_some(symbol::ACCOUNT)
    }
}

/// The symbol, or the text, that a placeholder stands for.
fn meaning(written: &str, name: &str, position: Option<&str>, span: Span) -> String {
    // The shell's `${NAME:-default}` and `$NAME` are the same as `${NAME}`.
    let name = [":-", ":="].iter().find_map(|mark| name.split_once(mark)).map_or(name, |(name, _)| name);
    let lower_case = name.to_ascii_lowercase();
    let is_elsewhere = ELSEWHERE.iter().any(|word| lower_case.contains(word))
        || (!is_mask(name) && ["1", "2", "_a", "_b", "-a", "-b"].iter().any(|end| lower_case.ends_with(end)));
    match position.filter(|_| !is_elsewhere) {
        Some(known) => symbol::named(known),
        None if lower_case.ends_with("urlsuffix") || lower_case.ends_with("dns_suffix") => "amazonaws.com".to_owned(),
        None if is_redaction(name) => symbol::fresh(written, span),
        None if written.starts_with('$') && !written.starts_with("$(") => symbol_for(name, &format!("${{{name}}}")),
        None if written.starts_with("{{") && !name.starts_with("resolve:") => {
            symbol_for(name, &format!("{{{{ {name} }}}}"))
        }
        None => symbol_for(name, written),
    }
}
