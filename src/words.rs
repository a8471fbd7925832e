//! Numbers and names as they appear in messages, and names as the user types them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use crate::{Error, Result};

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// As [`grouped`], but with a power of ten once that is too long for a panel.
pub fn short(number: u128) -> String {
    if number < 10_u128.pow(15) { grouped(number) } else { format!("{:.3e}", number as f64) }
}

/// A number of things a second.
pub fn rate(rate: f64) -> String {
    if rate < 9.95 { format!("{rate:.1}") } else { short(rate.round() as u128) }
}

/// Reads a number of generations: `5000`, `5,000`, `2^20` or `1e12`.
pub fn generation(text: &str) -> Result<u64> {
    let plain = text.trim().replace([',', '_'], "");
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let number = match (plain.split_once('^'), plain.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => base.parse().ok().and_then(|base| power(base, exponent)),
        (_, Some((digits, exponent))) => {
            digits.parse().ok().zip(power(10, exponent)).and_then(|(a, b)| u64::checked_mul(a, b))
        }
        _ => plain.parse().ok(),
    };
    number.ok_or_else(|| {
        Error::input(format!(
            "`{text}` is not a whole number below 2^64, such as 5000, 2^20 or 1e12"
        ))
    })
}

/// `1 cell`, `1,024 cells`.
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Reads a time that is given in seconds.
pub fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Error::input("give a number of seconds, such as 30 or 0.5"))
}

/// An amount of memory in the largest binary unit that it fills.
pub fn memory(bytes: u128) -> String {
    const UNITS: [&str; 6] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = format!("{:.1}", bytes as f64 / (1_u64 << (10 * unit)) as f64);
    format!("{} {}", amount.trim_end_matches(".0"), UNITS[unit])
}

/// One line that is safe to show: control characters are spelt out, and a long middle is left out.
pub fn printable(text: &str) -> String {
    const START: usize = 300;
    const END: usize = 500;
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spelt = |part: &str| -> String {
        part.chars()
            .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() })
            .collect()
    };
    if text.len() <= START + END + "…".len() {
        return spelt(text);
    }
    let [start, end] = [text.floor_char_boundary(START), text.ceil_char_boundary(text.len() - END)];
    format!("{}…{}", spelt(&text[..start]), spelt(&text[end..]))
}

/// A line of a description, with blanks for control characters, and no longer than anyone would read.
pub fn plain(line: &str) -> String {
    line.chars().take(4000).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A message that may hold the user's text, made [`printable`]. Only a few indented lines, such as
/// those that show a place in a file, may follow its first, so none can pass for another message.
pub fn message(text: &str) -> String {
    const INDENT: &str = "\n    ";
    text.splitn(6, INDENT).map(printable).collect::<Vec<String>>().join(INDENT)
}

/// Reads a count as [`generation`] does, and refuses one that is out of `range`.
pub fn count<T: TryFrom<u64>>(
    range: RangeInclusive<u64>,
) -> impl Fn(&str) -> Result<T> + Clone + Send + Sync {
    move |text| {
        let number = within(generation(text)?, &range)?;
        number.try_into().map_err(|_| Error::input("it is too large"))
    }
}

/// Refuses a number that is out of `range`.
pub fn within(number: u64, range: &RangeInclusive<u64>) -> Result<u64> {
    let least = grouped(*range.start());
    match *range.end() {
        _ if range.contains(&number) => Ok(number),
        u64::MAX => Err(Error::input(format!("it must be at least {least}"))),
        most => Err(Error::input(format!("it must be from {least} to {}", grouped(most)))),
    }
}

/// Reads a number that need not be whole, and refuses one that is out of `range`.
pub fn amount<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone + Send + Sync
where
    T: FromStr + PartialOrd + Display + Clone + Send + Sync,
{
    move |text| {
        text.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            Error::input(format!("it must be a number from {} to {}", range.start(), range.end()))
        })
    }
}

/// Finds the choice that `text` names, in any case, or lists the choices.
pub fn choose<T: Copy>(
    text: &str,
    kind: &str,
    choices: &[T],
    name: impl Fn(T) -> &'static str,
) -> Result<T> {
    let found = choices.iter().find(|&&choice| name(choice).eq_ignore_ascii_case(text.trim()));
    found.copied().ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&choice| name(choice)).collect();
        Error::input(format!("`{text}` is not {kind}; choose from {}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(grouped(999_u32), "999");
        assert_eq!(grouped(1_000_000_u32), "1,000,000");
        assert_eq!(counted(1_u32, "cell"), "1 cell");
        assert_eq!(
            ["5,000", "2^20", "3e12"].map(generation),
            [Ok(5000), Ok(1 << 20), Ok(3_000_000_000_000)]
        );
        assert!(["2^64", "-1", "1.5", "e"].map(generation).iter().all(Result::is_err));
        assert_eq!(memory(0), "0 bytes");
        assert_eq!(memory(3 << 29), "1.5 GiB");
    }
}
