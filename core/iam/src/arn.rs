//! ARNs, and the two ways in which IAM matches them.

use rolefit_syntax::text::{cut, symbol};

use super::Truth;
use super::pattern::{Mode, always_matches, compare, like};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arn<'a> {
    pub partition: &'a str,
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (partition, rest) = cut(text.strip_prefix("arn:")?, b':')?;
        let (service, rest) = cut(rest, b':')?;
        let (region, rest) = cut(rest, b':')?;
        let (account, resource) = cut(rest, b':')?;
        Some(Self { partition, service, region, account, resource })
    }

    /// The word before the resource's id, such as `instance`. It is empty for a queue or a bucket, which have none.
    pub fn resource_type(&self) -> &'a str {
        let end = self.resource.as_bytes().iter().position(|byte| matches!(byte, b'/' | b':'));
        end.filter(|_| self.service != "s3").map_or("", |end| &self.resource[..end])
    }
}

/// The first five fields, and the resource.
pub(super) fn split(arn: &str) -> Option<(&str, &str)> {
    let bytes @ [b'a', b'r', b'n', b':', ..] = arn.as_bytes() else { return None };
    let (mut colons, mut end) = (0, 0);
    while colons < 5 {
        colons += usize::from(*bytes.get(end)? == b':');
        end += 1;
    }
    Some((arn.get(..end - 1)?, arn.get(end..)?))
}

pub(super) fn starts_with_symbol(text: &str) -> bool {
    text.starts_with(symbol::is_reserved)
}

/// An entry of `Resource` against a request's resource.
pub(super) fn resource_like(pattern: &str, resource: &str) -> Truth {
    let parts = split(pattern);
    if let (Some(pattern), Some(resource)) = (parts, split(resource))
        && !resource.1.contains(':')
    {
        return fields_like(pattern, resource);
    }
    let is_short = parts.is_none() && pattern.starts_with("arn:");
    let padded = is_short.then(|| format!("{pattern}:*"));
    // AWS does not say whether a wildcard in the middle of a segment runs over a colon.
    let test = |pattern| {
        if segments_match(pattern, resource) { Truth::True } else { like(pattern, resource).at_most_unknown() }
    };
    test(pattern).or(|| padded.as_deref().map_or(Truth::False, test))
}

/// `ArnLike` and `ArnEquals`, which test the six fields apart.
pub(super) fn arn_like(pattern: &str, text: &str) -> Truth {
    match (split(pattern), split(text)) {
        (Some(pattern), Some(text)) => fields_like(pattern, text),
        _ if pattern == "*" || starts_with_symbol(pattern) => like(pattern, text),
        _ => like(pattern, text).at_most_unknown(),
    }
}

/// Both heads have four colons, so no wildcard in one can cross any.
fn fields_like(pattern: (&str, &str), text: (&str, &str)) -> Truth {
    // AWS does not say whether the case of a region matters.
    like(pattern.1, text.1)
        .and(|| like(pattern.0, text.0).or(|| compare(pattern.0, text.0, Mode::NAME_LIKE).at_most_unknown()))
}

/// Matches segment by segment. A `*` that ends a segment may take in those that follow.
fn segments_match(pattern: &str, text: &str) -> bool {
    let (mut wanted, mut found) = (pattern.split(':'), text.split(':'));
    let mut retry = None;
    loop {
        match (wanted.next(), found.next()) {
            (None, None) => return true,
            (Some(segment), Some(text)) if always_matches(segment, text, Mode::LIKE) => {
                if segment.ends_with('*') {
                    retry = Some((wanted.clone(), found.clone()));
                }
            }
            _ => {
                let Some(retry) = &mut retry else { return false };
                if retry.1.next().is_none() {
                    return false;
                }
                (wanted, found) = retry.clone();
            }
        }
    }
}

/// An entry of `Resource`, other than `*`, against an action that has no resource.
pub(super) fn covers_no_resource(pattern: &str, action: &str) -> Truth {
    let service = action.split(':').next().unwrap_or_default();
    let mut fields = pattern.split(':').skip(2);
    // AWS does not say whether an ARN that is all wildcards serves.
    let is_all_wildcards = pattern.starts_with("arn:")
        && fields.next().is_none_or(|theirs| always_matches(theirs, service, Mode::NAME_LIKE))
        && fields.all(|field| matches!(field, "" | "*"));
    if is_all_wildcards { Truth::Unknown } else { like(pattern, "*") }
}
