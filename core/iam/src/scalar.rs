//! Numbers, dates and addresses in conditions.

use std::net::IpAddr;

/// A whole part, and a fraction in units of 10^-18 with the same sign.
pub(super) type Decimal = (i64, i64);

const FRACTION_DIGITS: usize = 18;

fn digits(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn boolean(word: &str) -> Option<bool> {
    let is_true = word.eq_ignore_ascii_case("true");
    (is_true || word.eq_ignore_ascii_case("false")).then_some(is_true)
}

pub(super) fn number(text: &str) -> Option<Decimal> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let scale = 10_i64.pow(FRACTION_DIGITS.checked_sub(fraction.len())? as u32);
    Some((sign * digits(whole)?, sign * digits(fraction)? * scale))
}

/// Seconds since 1970, from such a count or from the W3C profile of ISO 8601.
pub(super) fn date(text: &str) -> Option<Decimal> {
    if let Some(seconds) = number(text) {
        return Some(seconds);
    }
    let (day, time) = text.split_once('T').unwrap_or((text, "00:00"));
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let offset = match zone.split_at_checked(1) {
        None | Some(("Z", "")) => 0,
        Some(("+", offset)) => seconds(offset)?,
        Some(("-", offset)) => -seconds(offset)?,
        Some(_) => return None,
    };
    Some((days(day)? * 86_400 + seconds(time)? - offset, number(&format!("0.{fraction}"))?.1))
}

fn seconds(time: &str) -> Option<i64> {
    let mut fields = time.splitn(3, ':');
    let mut next = |limit| fields.next().map_or(Some(0), digits).filter(|field| *field <= limit);
    Some(next(24)? * 3600 + next(59)? * 60 + next(60)?)
}

fn days(date: &str) -> Option<i64> {
    let mut fields = date.splitn(3, '-');
    let mut next = |limit| fields.next().map_or(Some(1), digits).filter(|field| (1..=limit).contains(field));
    let (year, month, day) = (next(9999)?, next(12)?, next(31)?);
    // With the year starting in March, the leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    Some(year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469)
}

pub(super) struct Network {
    /// From the highest bit down.
    bits: u128,
    width: u32,
    prefix: u32,
}

impl Network {
    /// A bare address is a network of one.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let (bits, width) = match address.parse().ok()? {
            IpAddr::V4(address) => (u128::from(address.to_bits()) << 96, 32),
            IpAddr::V6(address) => (address.to_bits(), 128),
        };
        let prefix = prefix.map_or(Some(width), |prefix| u32::try_from(digits(prefix)?).ok())?;
        (prefix <= width).then_some(Self { bits, width, prefix })
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.width == other.width && self.prefix <= other.prefix.min((self.bits ^ other.bits).leading_zeros())
    }
}
